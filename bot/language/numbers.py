"""Numbers as people write and say them, read exactly and written back for a reply."""

import re
import tomllib
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

from bot.language.times.words import NUMBERS, ORDINAL

LONGEST = 300
NUMERAL = r"\d[\d./]*"
"""How `split` spells every number: 1250.5 or 2/3."""

_TOKEN = re.compile(
    r"""(?<![\d./^*,])\d+/[1-9]\d*(?![\d/!%]|[.,]\d|\ ?\*\*|\ ?\^)
      | (?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[+-]?\d\d?\b)?
      | (?<![\w.])\.\d+ | [a-z]+ | \*\* | \S""",
    re.VERBOSE | re.ASCII,
)
_SMALL = {word: int(value) for word, value in NUMBERS.items() if value.isdigit()}
ORDINALS = {word: int(value[:-1]) for word, value in NUMBERS.items() if ORDINAL in value}
_PARTS = {word: n for word, n in ORDINALS.items() if n > 2} | {"half": 2, "halve": 2, "quarter": 4}
_Read = tuple[Fraction, int]
"""A value, and the position of the word after it."""


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def split(text: str) -> str:
    """The text's words and signs with a space between them, and each number as a `NUMERAL`.

    Empty for a text too long to be a sum or a measure."""
    if len(text) > LONGEST or any(letter.isdecimal() and not letter.isascii() for letter in text):
        return ""
    text = text.lower().translate(str.maketrans(table("numbers")["signs"]))
    text = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text)
    words = [*_TOKEN.findall(text.strip().rstrip("?.= ")), "", "", ""]
    spelled, at = [], 0
    while words[at]:
        value, end = _number(words, at) or (None, at + 1)
        if value is None or (end == at + 1 and "/" in words[at]):
            spelled.append(words[at])
        else:
            spelled.append(str(value) if _part(words, at) else numeral(value))
        at = end
    return " ".join(spelled)


def priced(text: str) -> tuple[str, str]:
    """Like `split`, with "2k" as a number and the currency taken out. Empty if there are two."""
    currencies = table("numbers")["currencies"]
    spelled = split(re.sub(r"(?i)(?<=\d) ?k\b", " thousand", text))
    signs = {currencies[word] for word in spelled.split() if word in currencies}
    name = "|".join(map(re.escape, currencies))
    spelled = re.sub(
        rf"(?<!\S)(\d+) (?:{name}) (?:(?:and )?(\d\d?) (?:cents?|pence|p)|(\d\d))(?!\S)",
        lambda said: f"{said[1]}.{int(said[2] or said[3]):02}",
        spelled,
    )
    spelled = re.sub(rf"(?<!\S)(?:{name}) (?=\d)|(?<=\d) (?:{name})(?!\S)", "", spelled)
    return (spelled, "".join(signs)) if len(signs) < 2 else ("", "")


def read_number(text: str) -> Fraction | None:
    said = re.fullmatch(rf"(- |minus |negative )?({NUMERAL})", priced(text)[0])
    return Fraction(said[2]) * (-1 if said[1] else 1) if said else None


def numeral(value: Fraction) -> str:
    decimal = Context(prec=60).divide(value.numerator, value.denominator)
    return f"{decimal:f}" if decimal == value else str(value)


def written(value: Fraction, places: int = 6, digits: int = 6) -> tuple[str, bool]:
    """To so many decimal places, or more to keep so many digits; and whether that is exact."""
    context = Context(prec=60, rounding=ROUND_HALF_UP)
    decimal = context.divide(value.numerator, value.denominator)
    if decimal and not -10 < decimal.adjusted() < 24:
        shown = Context(prec=10).normalize(decimal)
        return f"{shown:e}".replace("e+", "e").replace("e", " × 10^"), shown == value
    last = Decimal(10) ** min(-places, decimal.adjusted() + 1 - digits)
    shown = context.normalize(context.quantize(decimal, last))
    return f"{shown:,f}", shown == value


def _number(words: list[str], start: int) -> _Read | None:
    scales = table("numbers")["scales"]
    read = _part(words, start) or _whole(words, start, list(scales))
    value, at = read or (Fraction(0), start)
    if words[at] == "point" and value.denominator == 1:
        end = at + 1
        while words[end].isdecimal() or words[end] == "oh" or _SMALL.get(words[end], 10) < 10:
            end += 1
        if digits := "".join(str(_SMALL.get(w, w)) for w in words[at + 1 : end]):
            value, at = value + Fraction("0." + digits.replace("oh", "0")), end
    elif read and value.denominator == 1 and (words[at] == "and" or "/" in words[at]):
        part = _part(words, at + (words[at] == "and"))
        if part and part[0] < 1:  # "a million and a half" is half a million more
            value, at = value + part[0] * scales.get(words[at - 1], 1), part[1]
    if at == start:
        return None
    skip = next((len(a) for a in (["a"], ["of", "a"]) if words[at : at + len(a)] == a), 0)
    if words[at + skip] in scales and value.denominator > 1 and value < (1 if skip else 1000):
        if "/" in words[start] and value.denominator > 4:  # is 1/8 million a division?
            return value, at
        return value * scales[words[at + skip]], at + skip + 1
    return value, at


def _part(words: list[str], at: int) -> _Read | None:
    """A fraction: 3/4, "half", "two thirds"."""
    word, following = words[at], words[at + 1]
    if "/" in word[1:]:
        return Fraction(word), at + 1
    if word in ("half", "quarter"):
        return Fraction(1, _PARTS[word]), at + 1
    count = 1 if word in ("a", "an") else _SMALL.get(word, int(word) if word.isdecimal() else 0)
    size = _PARTS.get(following.removesuffix("s"))
    if size and count and (count < 10 or following.endswith("s")):  # not "twenty fifth"
        return Fraction(count, size), at + 2
    return None


def _whole(words: list[str], at: int, scales: list[str]) -> _Read | None:
    """A number that uses no scale but these, which are given largest first."""
    if not scales:
        return _small(words, at)
    head = _whole(words, at, scales[1:])
    if not head or words[head[1]] != scales[0]:
        return head
    size = table("numbers")["scales"][scales[0]]
    value, at = head[0] * size, head[1] + 1
    rest = at + (words[at] == "and")
    tail = words[rest].isalpha() and not _part(words, rest) and _whole(words, rest, scales[1:])
    if tail and tail[0] < size and words[tail[1]] != scales[0]:
        return value + tail[0], tail[1]
    return value, at


def _small(words: list[str], at: int) -> _Read | None:
    word, following = words[at], words[at + 1]
    if re.match(r"\.?\d", word):
        return Fraction(word.replace(",", "")), at + 1
    if word == "a" and following in table("numbers")["scales"]:
        return Fraction(1), at + 1
    if _SMALL.get(word, 0) >= 20 and 0 < _SMALL.get(following, 0) < 10:
        return Fraction(_SMALL[word] + _SMALL[following]), at + 2
    return (Fraction(_SMALL[word]), at + 1) if word in _SMALL else None
