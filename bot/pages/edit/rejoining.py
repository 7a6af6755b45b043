"""The reader sometimes cuts at the "and" of a list. Neither half is then a whole edit."""

import re
from collections.abc import Sequence

from bot.core.request import UNMARKED
from bot.pages.edit.requests import AddPart, Edit, RemovePart, Restyle, SetWords

_JOINT = re.compile(r"(?i),? (?:and |or )?")


def rejoined(edits: Sequence[Edit], text: str) -> list[Edit]:
    done: list[Edit] = []
    for edit in edits:
        pair = _completed(done[-1], edit, text) if done and type(done[-1]) is type(edit) else None
        done = [*done[:-1], *pair] if pair else [*done, edit]
    return done


def _completed(first: Edit, second: Edit, text: str) -> list[Edit] | None:
    start = text.find(first.words)
    at = text.find(second.words, start + len(first.words))
    joint, words = text[start + len(first.words) : at], text[start : at + len(second.words)]
    if min(start, at) < 0 or not _JOINT.fullmatch(joint):
        return None
    ours, its = _given(first), _given(second)
    if isinstance(first, SetWords) and isinstance(second, SetWords):
        goes_on = first.words.endswith(first.new) and second.words.startswith(second.new)
        is_a_list = first.part.endswith("s") or ", " in first.new
        if its.keys() == {"new"} and "new" in ours and goes_on and is_a_list:
            return [_with(first, words=words, new=f"{first.new}{joint}{second.new}")]
        if ours.keys() == {"new"} and its.keys() == {"old"}:
            return [_with(first, words=words, old=second.old)]
    if isinstance(first, AddPart) and len({"new", "part"} & ours.keys() & its.keys()) == 0:
        is_one = "new" not in ours or not its.keys() & {"new", "part"}
        has_an_order = re.search(r"(?i)\b(?:add|put)\b", " ".join(second.marks.get(UNMARKED, ())))
        if is_one and not has_an_order:
            return [_with(first, words=words, **(its | ours))]
    if isinstance(first, Restyle) and its.keys() == {"part"} and second.words == second.part:
        return [_with(first, words=words, part=f"{first.part} and {second.part}")]
    is_bare = first.words.endswith(first.part) and second.words.startswith(second.part)
    if isinstance(first, RemovePart) and ours.keys() == {"part"} and is_bare:
        return [_with(first, **(its | ours)), second]
    return None


def _given(edit: Edit) -> dict[str, str]:
    return {name: value for name in edit.parsers() if (value := getattr(edit, name))}


def _with(edit: Edit, **fields: str) -> Edit:
    return edit.model_copy(update={**fields, "rivals": ()})
