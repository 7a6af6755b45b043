"""Respells a field's words in English, so that one grammar reads every language.

A language has a table for each topic. Its keys are patterns over whole words in lower case, applied
in order, and its values are English in CAPITALS. So no rule mistakes English for its own language,
a later rule can rearrange what earlier ones wrote, and a small letter at the end is a word unread.
`BEFORE(8)` is the hour before eight, and `MONTH(3)` is March.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

from bot.core.translation import ENGLISH
from bot.language.spelled import with_digits, with_english_marks
from bot.language.tongue import OTHER, loosened, tongue, words_of

LONGEST = 600
_WITH_AMOUNTS = ("sum", "measure")
_HOUR_BEFORE = re.compile(r"BEFORE\((\d{1,2})\)")
_MONTH = re.compile(r"MONTH\((0?[1-9]|1[0-2])\)")
_MONTHS = "JAN FEB MARCH APR MAY JUN JUL AUG SEP OCT NOV DEC"


def in_english(text: str, topic: str) -> str | None:
    """None unless every word has its place. English comes back as it is."""
    if tongue() == ENGLISH:
        return text
    if len(text) > LONGEST:
        return None
    said = _rewritten(text, topic, digits=True)
    return None if any(map(str.islower, said)) else said.lower()


def glossed(text: str, topic: str, *, digits: bool = False) -> str:
    """In lower case, with the words that the table lacks left as they are."""
    return text if tongue() == ENGLISH else _rewritten(text[:LONGEST], topic, digits).lower()


def respelled(topic: str, parser: Callable[..., Any]) -> Callable[..., Any]:
    """An English parser, for any language. It must refuse a word that it cannot place."""

    def parse(text: str, *more: object) -> Any:
        return parser(text if len(text) > LONGEST else glossed(text, topic, digits=True), *more)

    return parse


def _rewritten(text: str, topic: str, digits: bool) -> str:
    language = tongue()
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'")
    text = _applied(" ".join(re.sub("[¿¡]", " ", text).split()), language, "spelling")
    if topic in _WITH_AMOUNTS and language != OTHER:
        text = with_english_marks(text, language)
    text = _applied(with_digits(text, language) if digits else text, language, topic)
    text = _HOUR_BEFORE.sub(lambda hour: str(int(hour[1]) - 1 or 12), text)
    text = _MONTH.sub(lambda month: _MONTHS.split()[int(month[1]) - 1], text)
    return re.sub(r"(?<=\d)[ºª]", "TH", text)


def _applied(text: str, language: str, topic: str) -> str:
    for pattern, english in _rules(language, topic):
        text, changes = pattern.subn(english, text)
        text = " ".join(text.split()) if changes else text
    return text


@cache
def _rules(language: str, topic: str) -> list[tuple[re.Pattern[str], str]]:
    """A key may start or end beside a sign, or between a number and a word: "5min", "l'heure"."""
    edge = r"(?:(?<![^\W\d])|(?![^\W\d]))(?:(?<!\d)|(?!\d))"
    return [
        (re.compile(f"{edge}(?:{loosened(source)}){edge}"), f" {english} ")
        for source, english in words_of(language).get(topic, {}).items()
    ]
