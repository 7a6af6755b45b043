"""How the marked words of an edit become its fields. None means that they do not."""

import re

from bot.pages.edit import english
from bot.pages.edit.wish import IT, Screen
from bot.pages.lexicon import first_group, pattern, says, table


def screen_of(words: str) -> Screen | None:
    words = english.whole(words, "edit_screen") or ""
    small, wide = says("small_screen", words), says("wide_screen", words)
    if small == wide:
        return "" if small else None
    return "phone" if small != says("negated", words) else "wide"


def place_of(written: str) -> str | None:
    """In the words that the steps know."""
    if (words := english.whole(written, "edit_place")) is None:
        return None
    places = table("cues")["places"].items()
    return next((name for name, cue in places if re.search(rf"(?i)\b(?:{cue})\b", words)), "in")


def scope_of(written: str) -> str | None:
    words = english.whole(written, "edit_scope")
    return words and (words if says("all_of_them", words) else "")


def page_of(written: str) -> str:
    """A page is known by what its menu calls it, unless all are meant, or the first."""
    words = english.gist(written, "edit_scope")
    return words if says("all_of_them", words) or "home" in words else written


def part_of(words: str) -> str:
    plain = english.gist(words, english.PART)
    if pattern("article").fullmatch(plain):
        return ""
    return IT if pattern("only_a_pronoun").fullmatch(plain) else words


def unquoted(text: str) -> str:
    """What is in quotes, if the text is a quotation; else the text as typed."""
    match = pattern("quoted").fullmatch(text.strip().rstrip(".,"))
    return first_group(match) if match else text.strip()


def one_line(text: str) -> str:
    return " ".join(text.split())


def literal(phrase: str) -> str:
    """The page's own words in a phrase such as: the word "fresh"."""
    return unquoted(pattern("before_literal").sub("", phrase))
