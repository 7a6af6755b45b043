"""How the edits of a message bear on each other, and on the last change."""

from collections.abc import Sequence
from typing import Any

from bot.pages.edit import english
from bot.pages.edit.requests import (
    CorrectEdit,
    Edit,
    FaultPart,
    LinkPart,
    Remark,
    Restyle,
    SetWords,
)
from bot.pages.edit.styles import read_style
from bot.pages.edit.wish import IT
from bot.pages.lexicon import says, words_of

Note = dict[str, Any]


def in_sequence(edits: Sequence[Edit]) -> list[Edit]:
    """Without the words that ask for nothing. A fault goes if the next edit says what to do."""
    kept: list[Edit] = []
    for edit in edits:
        if kept and isinstance(kept[-1], FaultPart) and edit.part in ("", IT, kept[-1].part):
            edit = _about(edit, kept.pop().part)
        if kept and _lacks_its_number(kept[-1], edit):
            kept[-1] = kept[-1].model_copy(update={"new": getattr(edit, "new", "")})
        if kept and _is_where_it_leads(edit, kept[-1]):
            edit = LinkPart(part=IT, link=getattr(edit, "new", ""), words=edit.words)
        if kept and _takes_the_same_words(edit, kept[-1]):
            edit = edit.model_copy(update={"new": getattr(kept[-1], "new", "")})
        if not (isinstance(edit, Remark) or (isinstance(edit, CorrectEdit) and not edit.part)):
            kept.append(edit)
    return kept or [Edit(words=edits[0].words)]


def takes_back(edits: Sequence[Edit], note: Note | None) -> bool:
    """Whether the message says that the last edit was misread, and does not build on it."""
    first, *rest = edits
    if not (isinstance(first, CorrectEdit) and note and (last := note.get("wish"))):
        return False
    if any(isinstance(each, SetWords) and each.old for each in rest):
        return False
    if first.part or len(set(words_of(first.words))) > 1:
        return True
    # A bare "no" may only be a change of mind, unless the same thing is asked of another part.
    return any(
        isinstance(each, Restyle)
        and each.part not in ("", IT, last["where"])
        and any(wish.kind == last["kind"] for wish in read_style(each.style).wishes)
        for each in rest[:1]
    )


def afresh(edits: Sequence[Edit], note: Note) -> tuple[list[Edit], Note]:
    """For the page as it was before, where the note's elements lie elsewhere."""
    where = note["wish"]["where"]
    where = note["label"] if where == IT else where
    return [_about(each, where) for each in edits], note | {"nodes": []}


def _lacks_its_number(edit: Edit, following: Edit) -> bool:
    """In "call or WhatsApp me on 555 0142", one number is for both."""
    if not (isinstance(edit, SetWords) and isinstance(following, SetWords)) or edit.new:
        return False
    return says("by_phone", english.gist(edit.fact, english.FACT)) and says("phone", following.new)


def _is_where_it_leads(edit: Edit, earlier: Edit) -> bool:
    """As in "the button should say Book and email jo@example.com"."""
    is_of_a_button = isinstance(earlier, SetWords) and "button" in earlier.part
    has_a_verb = isinstance(edit, SetWords) and edit.fact in ("email", "ring", "call", "dial")
    return (
        is_of_a_button and has_a_verb and edit.words.partition(" ")[2] == getattr(edit, "new", "")
    )


def _takes_the_same_words(edit: Edit, earlier: Edit) -> bool:
    """As in "… and also where it says Acme"."""
    if not (isinstance(edit, SetWords) and isinstance(earlier, SetWords)) or edit.new:
        return False
    return bool(edit.old and earlier.old) and not says("spelling", edit.gist)


def _about(edit: Edit, part: str) -> Edit:
    points_back = edit.part == IT or (isinstance(edit, Restyle) and not edit.part)
    return edit.model_copy(update={"part": part}) if points_back else edit
