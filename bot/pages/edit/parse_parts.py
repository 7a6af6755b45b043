"""Reading additions, removals and moves out of a clause. Each reader gives a wish, or None."""

import re

from bot.pages.edit.job import IT, Wish
from bot.pages.edit.parse_content import literal, unquoted, where_or_it
from bot.pages.edit.parse_style import names_a_style, style_wishes
from bot.pages.edit.text_search import occurrences
from bot.pages.lexicon import first_group, pattern, says, table, words_of
from bot.pages.outline import Outline
from bot.pages.target import find, mentioned

_AFTER_ANCHOR = re.compile(r"( for | at | about | with |, | - )")


def swap(outline: Outline, clause: str) -> Wish | None:
    if not (match := pattern("swap").match(clause)):
        return None
    first, second = match["where"], match["other"]
    if set(words_of(first)[-1:]) & table("words")["ordinals"].keys():  # "the 2nd and 3rd cards"
        second = second.removesuffix("s")
        first += " " + second.split()[-1]
    return (
        Wish("swap", first, other=second)
        if find(outline, first) and find(outline, second)
        else None
    )


def move(outline: Outline, clause: str) -> Wish | None:
    match, adds = pattern("move").match(clause), pattern("add").match(clause)
    if not match or (adds and not adds["put"]) or says("not_a_move", clause):
        return None
    where = where_or_it(match["where"])
    if style_wishes(where) or not (where == IT or find(outline, where)):
        return None
    place = (match["place"] or match["way"]).lower()
    return Wish("move", where, detail=place, other=match["other"] or "")


def removal(outline: Outline, clause: str) -> Wish | None:
    if not (match := pattern("remove").search(clause)):
        return None
    what, earlier = first_group(match).strip(), clause[: match.start()]
    if names_a_style(what) or any(wish.kind == "declare" for wish in style_wishes(what)):
        return None  # "no bold headings" keeps the headings
    if where_or_it(what) == IT:
        return Wish("remove", earlier if mentioned(outline, earlier) else IT, loose=True)
    if re.fullmatch(r"(?i)(?:all )?(?:the )?emojis?", what):
        return Wish("remove_emoji")
    names_words = re.match(r"(?i)the (?:words?|phrase) ", what) and occurrences(
        outline.source, literal(what)
    )
    if names_words or pattern("quoted").fullmatch(what):
        return Wish("remove_text", other=literal(what))
    return Wish("remove", unquoted(pattern("the_bit_about").sub("", what)))


def addition(outline: Outline, clause: str) -> Wish | None:
    """As in "add a note under the form saying …": what, where, and any given words."""
    if not (match := pattern("add").search(clause)):
        return None
    what, words = _apart(first_group(match).strip())
    # "I want a green header" restyles the one that is there.
    styles = [] if words or match["what"] else style_wishes(clause)
    restyles = styles and (match["put"] or not styles[0].where or find(outline, styles[0].where))
    if restyles or (not words and (names_a_style(what) or says("a_look", what))):
        return None
    if not words and (one := pattern("only_one").match(what)) and find(outline, one[1]):
        # "write a better tagline": a page has only one.
        return Wish("reword", one[1], detail="reword")
    what, place, anchor = _placed(outline, what)
    if words and not place and not says("quoted", clause):
        words, place, anchor = _placed(outline, words)
    return Wish("add", anchor, words, detail=place, other=what)


def _apart(text: str) -> tuple[str, str]:
    """The description of the new thing, and the words that it is to show."""
    if quote := pattern("quoted").search(text):
        rest = f" {text[: quote.start()]} {text[quote.end() :]} "
        return pattern("saying").sub(" ", rest).strip(), first_group(quote)
    if not (saying := pattern("saying").search(text)):
        return text, ""
    what, words = text[: saying.start()], text[saying.end() :]
    if linked := pattern("linking_to").search(words):
        what, words = what + linked[0], words[: linked.start()]
    is_an_address = re.match(r"\S*[@./]\w", words)
    return what, words if is_an_address else words[:1].upper() + words[1:]


def _placed(outline: Outline, text: str) -> tuple[str, str, str]:
    """Splits "a note under the form" into the thing, the kind of place, and its anchor."""
    for place in pattern("place").finditer(text):
        thing, tail = text[: place.start()].strip(), text[place.end() :].strip(" .!?")
        anchor, *more = _AFTER_ANCHOR.split(tail, maxsplit=1)
        found, is_definite = find(outline, anchor), re.match("(?i)(?:the|my|our|each) ", anchor)
        # "In", "on" and "to" are as often part of the thing: "a section on parking".
        is_surely_a_place = len(place[0]) > 2
        is_page_edge = not anchor and "the" in place[0]
        if (
            is_page_edge
            or (is_surely_a_place and is_definite)
            or (found and (is_surely_a_place or is_definite or found[0].role == "section"))
        ):
            return thing + "".join(more), place[0].lower(), anchor
    return text.strip(" .!?"), "", ""
