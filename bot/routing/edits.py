"""The edits that a message about a page asks for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from bot.core.request import UNMARKED, Marks
from bot.pages.edit import english
from bot.pages.edit.rejoining import rejoined
from bot.pages.edit.requests import EDITS, Edit, Remark, Restyle, RewordPart, SetWords
from bot.pages.edit.styles import read_style
from bot.pages.edit.told import stated_facts
from bot.pages.lexicon import pattern, says
from bot.routing.cutting import own_words
from bot.routing.rules import PHRASES

if TYPE_CHECKING:
    from bot.routing.tagger import Tagged

_TYPES = {each.kind(): each for each in EDITS}
_SURE, _SURELY_A_REMARK, _SURE_OF_THE_MARKS = 0.5, 0.8, 0.03
_A_RIVAL, _A_GUESS, _FAR_AHEAD = 0.002, 0.1, 4
_A_PASSAGE, _STAND_IN = 15, "“Come and say hello”"
# An address or a price is several words to the tagger.
_POSTCODE = re.compile(r"(?i)\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b")
_IN_A_FILE = re.compile(r"(?i)(?P<asked>.+) in (?:my |the )?(?P<file>[\w-]+\.(?:html?|zip))\W*")
_ONE = re.compile(r"(?i)\bones?\b")
_UNSPACED = re.compile(r"[\w@#£$€+<(]\S*[\w%/€>)]")


def edits_in(text: str, tag: Callable[[str], "Tagged"]) -> list[Edit]:
    """Words that fit no kind are a plain Edit, which is reported as not followed."""
    if (given := PHRASES.find("dictated", text)) and len(given["text"].split()) >= _A_PASSAGE:
        # Its own clauses ask for nothing, so the tagger gets a stand-in.
        start, end = given.span("text")
        return [
            _restored(each, given["text"])
            for each in edits_in(f"{text[:start]}{_STAND_IN}{text[end:]}", tag)
        ]
    if named := _IN_A_FILE.fullmatch(text):
        asked = edits_in(named["asked"], tag)
        return [each.model_copy(update={"page": named["file"], "rivals": ()}) for each in asked]
    if rows := stated_facts(text) or _price_list(text):
        return rows
    whole = (
        m.span() for each in (_UNSPACED, _POSTCODE, pattern("quoted")) for m in each.finditer(text)
    )
    # The tagger sees no white space, and a new line parts things as a semicolon does.
    tagged = replace(tag(text.replace("\n", ";")), message=text).holding_together(whole)
    edits: list[Edit] = []
    for stretch in tagged.cut():
        if edits and stretch.is_abridged:
            return edits + edits_in(text[stretch.spans[0][0] :], tag)
        read = list(_read(stretch)) if own_words(stretch.text) else []
        if edits and read and (same := _named_again(edits[-1], read[0], stretch)):
            edits[-1], read = same, read[1:]
        edits += read
    return rejoined(edits, text) or [Edit(words=text)]


def _price_list(text: str) -> list[Edit]:
    """A line for each thing and its price, under a heading or none. Its layout says it all."""
    first, *rest = [line.strip() for line in text.strip().splitlines() if line.strip()] or [""]
    is_a_heading = not re.search(r"(?i)\d|\bpage\b", first) and not english.is_foreign()
    rows = [pattern("priced_line").fullmatch(line) for line in [first] * (not is_a_heading) + rest]
    if not (rows[1:] and all(rows)) or says("takes_away", first * is_a_heading):
        return []
    edits = [SetWords(part=row[1], new=row[2], words=row[0]) for row in rows if row]
    return [] if any(says("more_than_a_name", each.part) for each in edits) else [*edits]


def _named_again(first: Edit, second: Edit, stretch: "Tagged") -> Edit | None:
    """In "remove the last section, the one about dogs" both name one part."""
    noun, is_alone = first.part.split()[-1:], own_words(stretch.text).rstrip(".!") == second.part
    if not (noun and is_alone and type(first) is type(second) and _ONE.search(second.part)):
        return None
    before = stretch.message[: stretch.spans[-1][1]].rpartition(second.part)[0]
    if not before.rstrip().endswith((",", "-", "(")) or " and " in stretch.message[len(before) :]:
        return None
    words = f"{first.words}, {second.words}"
    return first.model_copy(update={"part": _ONE.sub(noun[0], second.part, 1), "words": words})


def _restored(edit: Edit, passage: str) -> Edit:
    if _STAND_IN not in edit.words:
        return edit
    words = edit.words.replace(_STAND_IN, passage)
    if getattr(edit, "new", "") != _STAND_IN:
        return Edit(words=words)
    return edit.model_copy(update={"words": words, "new": passage})


def plain_edit(text: str) -> Edit:
    """Without the tagger: a quoted replacement, or a style whose other words name the part."""
    quotes = [quote[0] for quote in pattern("quoted").finditer(text)]
    is_a_swap = len(quotes) == 2 and PHRASES.find("gives_an_order", text)
    marks: Marks = {"old": quotes[:1], "new": quotes[1:]} if is_a_swap else {"style": [text]}
    return (SetWords if is_a_swap else Restyle).read(text, marks, date.min) or Edit(words=text)


def _read(stretch: "Tagged") -> Iterator[Edit]:
    chances, words = stretch.kinds(), own_words(stretch.text)
    kind = _TYPES[max(chances, key=chances.__getitem__)]
    (marks, odds), *others = stretch.whole_marks(kind.parsers(), repeatable=("style", "keep"))
    lacks_its_style = kind is Restyle and (english.is_foreign() or "style" not in marks)
    if (kind is RewordPart or lacks_its_style) and (plain := _plainly_a_style(stretch)):
        yield plain
        return
    marks = _completed(marks, stretch.text)
    is_sure = chances[kind.kind()] >= (_SURELY_A_REMARK if kind is Remark else _SURE)
    # Every marking of a long clause is unlikely, so one that stands out will do.
    stands_out = all(_FAR_AHEAD * its <= odds for _marks, its in others)
    is_sure = is_sure and (odds >= _SURE_OF_THE_MARKS or stands_out or not kind.exact)
    if not (is_sure and (edit := kind.read(words, marks, date.min))):
        yield Edit(words=words)
        return
    unmarked = marks.get(UNMARKED, ()) if kind.exact else ()
    if not edit.screen and kind is not SetWords and any(map(_names_a_screen, unmarked)):
        yield Edit(words=words)  # Done at every width, it would be wrong.
        return
    if edit.screen and re.search(
        rf"(?i)(?:\bnot|n['’]t) on {re.escape(marks['screen'][0])}", words
    ):
        yield Edit(words=words)  # Its "not" lies outside the mark.
        return
    rivals = (kind.read(words, each, date.min) for each, its in others if its >= _A_RIVAL * odds)
    is_a_guess = kind.exact and chances[kind.kind()] * odds < _A_GUESS
    yield edit.model_copy(update={"rivals": tuple(filter(None, rivals)), "guessed": is_a_guess})
    for rest in unmarked:
        is_last = stretch.text.endswith(rest) and rest != stretch.text
        if re.search(r"\d", rest) or (is_last and _asks_for_more(rest)):
            yield Edit(words=own_words(rest))


def _plainly_a_style(stretch: "Tagged") -> Edit | None:
    """A part after words that are all style, as in "enlarge the title", is never reworded."""
    marks, _ = stretch.whole_marks(("part",), repeatable=())[0]
    verb, *more = marks.get(UNMARKED, [""])
    said = english.whole(verb, english.STYLE) if "part" in marks and not more else None
    if not said or says("shorter", said) or says("longer", said):
        return None
    if not (style := read_style(said)).wishes or style.rest:
        return None
    return Restyle.read(own_words(stretch.text), {"part": marks["part"], "style": [verb]}, date.min)


def _completed(marks: Marks, text: str) -> Marks:
    """A style keeps its "no", a part is never just "the", and new words keep a last "24/7"."""
    style, *more = marks.get("style", [""])
    if style and re.search(rf"(?i)\b(?:no|without) {re.escape(style)}", text):
        return {**marks, "style": [f"no {style}", *more]}
    for rest in marks.get(UNMARKED, ()):
        is_a_code = " " not in rest and re.search(r"[^\w.,!?'’]\w", rest) and text.endswith(rest)
        for field, said in marks.items():
            is_cut = {"part": said[-1:] == ["the"], "new": is_a_code}.get(field)
            if is_cut and f"{said[-1]} {rest}" in text:
                others = [each for each in marks[UNMARKED] if each != rest]
                return {**marks, field: [*said[:-1], f"{said[-1]} {rest}"], UNMARKED: others}
    return marks


def _names_a_screen(rest: str) -> bool:
    if not english.is_foreign():
        return says("on_a_screen", rest)
    words = english.gist(rest, "edit_screen")
    return says("small_screen", words) or says("wide_screen", words)


def _asks_for_more(rest: str) -> bool:
    if english.is_foreign():
        has_a_style = read_style(english.gist(rest, english.STYLE)).wishes
        return bool(has_a_style or PHRASES.find("further_edit", english.gist(rest)))
    goes_on = re.match(r"(?i)\W*(?:and|then|also)\b", rest) and read_style(rest).wishes
    return bool(goes_on or PHRASES.find("further_edit", rest))
