"""A request as a model fills it in: the schema that it is held to, and the checks after it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from bot.core.errors import PocketdeskError
from bot.core.request import Request
from bot.language.numbers import NUMERAL, split
from bot.language.phrasing import keywords
from bot.language.times.sentence import find_time
from bot.routing.reading import Words
from bot.routing.rules import PHRASES

SAVED = {"item": "on the list", "reminder": "a saved reminder", "note": "a saved note"}
Saved = Mapping[str, str]
"""Of each sort, the text of the one that shares most with the message."""
_LONGEST_VALUE = 7  # words
_ARTICLES = {"a", "an", "the", "my", "your", "to"}
_NUMBER = re.compile(rf"({NUMERAL})( %| per ?cent)?")
_WORD = re.compile(r"[^\s,;!?]*[^\s,;!?.:]")


@dataclass(frozen=True)
class Form:
    kind: str
    means: str
    also: Sequence[str] = ()
    unless: Sequence[str] = ()
    fields: Mapping[str, str | list[str]] = field(default_factory=dict)

    @property
    def asked(self) -> list[str]:
        return [name for name, sort in self.fields.items() if str(sort) not in SAVED]

    def schema(self, words: Words, saved: Saved) -> dict[str, Any] | None:
        """None if the message holds no value, or names nothing saved, for one of its fields."""
        properties: dict[str, Any] = {"request": {"const": self.kind}}
        needed = {sort for sort in SAVED if sort in self.fields.values()}
        if needed - saved.keys() or saved.keys() & self.unless:
            return None
        for name in self.asked:
            sort = self.fields[name]
            choices = self._values(name, words) if sort == "value" else sort
            if not choices:
                return None
            properties[name] = {"type": "string"} if isinstance(choices, str) else {"enum": choices}
        return {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }

    def read(self, given: Mapping[str, object], words: Words, saved: Saved) -> Request | None:
        """None unless each field comes from the message, and no number or time is left over."""
        marks, rest = {}, words.text
        for name, sort in self.fields.items():
            value = str(given.get(name, "")).strip()
            if isinstance(sort, list):
                value = value if value in sort else ""
            elif sort in SAVED:
                value = saved[sort]
            elif sort == "sum":
                value, rest = (value, "") if _has_the_numbers(value, rest) else ("", rest)
            else:
                value, rest = _quoted(value, rest)
            if value:
                marks[name] = [value]
            elif sort != "words?":
                return None
        request = words.read(self.kind, marks)
        if not request or not self.fields or request.looks:
            return request
        is_timed = request.exact or "when" in marks
        left_over = any(PHRASES.find(name, rest) for name in ("number", "further_order")) or (
            find_time(rest, words.context.today).times
            or (is_timed and PHRASES.find("quantity", rest))
        )
        return None if left_over else request

    def _values(self, name: str, words: Words) -> list[str]:
        """The longest stretches that give this field alone, less the words that add nothing."""
        spans = [word.span() for word in _WORD.finditer(words.text)]

        def stretch(first: int, last: int) -> str:
            return words.text[spans[first][0] : spans[last][1]] if first <= last else ""

        def is_idle(at: int) -> bool:
            return not keywords(stretch(at, at))

        @cache
        def value(first: int, last: int) -> object:
            return _value_of(words.types[self.kind], name, stretch(first, last), words)

        found, reach = [], 0
        for first in range(len(spans)):
            ends = range(max(first, reach), min(first + _LONGEST_VALUE, len(spans)))
            if (last := next((n for n in reversed(ends) if value(first, n)), None)) is None:
                continue
            start, reach = first, last + 1
            while is_idle(start) and value(start + 1, last) == value(start, last):
                start += 1
            while is_idle(last) and value(start, last - 1) == value(start, last):
                last -= 1
            found.append(stretch(start, last))
        return list(dict.fromkeys(found))


def _value_of(kind: type[Request], name: str, stretch: str, words: Words) -> object:
    with suppress(PocketdeskError):
        request = keywords(stretch) and kind.read(stretch, {name: [stretch]}, words.context.today)
        if request and not getattr(request, "about", ""):
            return getattr(request, name)
    return None


def _quoted(value: str, text: str) -> tuple[str, str]:
    """The stretch of the text that the value copies or rewords, and the text without it."""
    wanted = set(_WORD.findall(value.lower())) - _ARTICLES
    same = [word.span() for word in _WORD.finditer(text) if word[0].lower() in wanted]
    exact = value and re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.IGNORECASE)
    start, end = exact.span() if exact else (same[0][0], same[-1][1]) if same else (0, 0)
    is_most = 2 * len(keywords(text[start:end])) >= len(keywords(value)) > 0
    return (text[start:end], f"{text[:start]}, {text[end:]}") if is_most else ("", text)


def _has_the_numbers(sum_: str, text: str) -> bool:
    """All of the text's and no others, however written: 20% may be 0.2, 1.2 or 0.8."""
    used, said = (_NUMBER.findall(split(each.replace("/", " / "))) for each in (sum_, text))
    spellings = [
        {n, n / 100, 1 + n / 100, 1 - n / 100} if is_percent else {n}
        for n, is_percent in ((Fraction(number), percent) for number, percent in said)
    ]
    numbers = {Fraction(number) for number, _ in used}
    return all(each & numbers for each in spellings) and numbers <= set().union(*spellings)


@cache
def book() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("proposals.toml").read_text(encoding="utf-8"))


@cache
def forms() -> dict[str, Form]:
    return {kind: Form(kind, **entry) for kind, entry in book()["form"].items()}
