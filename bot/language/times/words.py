"""Spell a text one way, so that the grammar stays small, and remember where each word was."""

import re
import tomllib
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

ORDINAL = "º"  # "first", "1st" and the mistyped "1th" all become "1º"

_TOKEN = re.compile(
    r"""(?P<opaque>https?://\S+|\w+@\w+\.\w+|"[^"\n]*"|“[^”\n]*”)
      | (?P<meridiem>(?<![a-z])[ap]\.\ ?m\b\.?|(?<=[0-9]\ )[ap]\ m\b)
      | \b2(?:day|nite|moro|morrow)\b
      | (?P<ordinal>[0-9]{1,2})(?:st|nd|rd|th)\b
      | [0-9]+(?:[:./-][0-9]+)*
      | (?<=[0-9])[^\W\d]+
      | \w+(?:['’]\w+)*
      | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
NUMBERS = {
    **{word: str(value) for value, word in enumerate(_SMALL.split())},
    **{word: str(value * 10) for value, word in enumerate(_TENS.split(), 2)},
    **{word: f"{value}{ORDINAL}" for value, word in enumerate(_ORDINALS.split(), 1)},
    "thirtieth": f"30{ORDINAL}",
    "fourty": "40",
}
_AFTER_NUMBER = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "y": "year"}
_ON_NUMBER = {"a": "am", "p": "pm", "t": "at"}  # 8:45a, 9p, 2027-03-04T09:00
_OFTEN_MISTYPED = ("tomorrow", "tuesday", "wednesday", "thursday", "saturday", "february")


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    spelled_out: bool = False


def read_words(text: str) -> list[Word]:
    words: list[Word] = []
    for match in _TOKEN.finditer(text):
        word = Word(_spelling(match), *match.span())
        if word.text in NUMBERS:
            _add_number(words, word)
        elif not (word.text == "." and words and _is_abbreviation(words[-1], text)):
            words.append(_after_number(words[-1], word) if words else word)
    return words


def _spelling(match: re.Match[str]) -> str:
    if match["opaque"]:
        return "…"
    if match["meridiem"]:
        return match[0][0].lower() + "m"
    if match["ordinal"]:
        return f"{int(match['ordinal'])}{ORDINAL}"
    word = match[0].lower().replace("’", "'").replace("–", "-").replace("—", "-")
    if word in _spellings():
        return _spellings()[word]
    if 7 <= len(word) <= 10 and word[0] in "twsf" and not word.endswith("s"):
        return next(iter(get_close_matches(word, _OFTEN_MISTYPED, n=1, cutoff=0.85)), word)
    return word


@cache
def _spellings() -> dict[str, str]:
    table = tomllib.loads(files(__package__).joinpath("spellings.toml").read_text("utf-8"))
    return {typed: word for word, others in table.items() for typed in [word, *others.split()]}


def _is_abbreviation(word: Word, text: str) -> bool:
    """Whether a full stop after this word only shortens it, as in "Feb. 2"."""
    typed = text[word.start : word.end].lower()
    return typed != word.text and len(typed) <= 4 and word.text.startswith(typed)


def _after_number(previous: Word, word: Word) -> Word:
    if not previous.text[-1].isdigit():
        return word
    letters = _AFTER_NUMBER | _ON_NUMBER if previous.end == word.start else _AFTER_NUMBER
    return replace(word, text=letters.get(word.text, word.text))


def _add_number(words: list[Word], word: Word) -> None:
    """Add a number that is written out, joining "twenty-five" and "oh five" into one word."""
    if len(words) > 1 and words[-1].text == "-" and words[-2].spelled_out:
        words.pop()
    value = NUMBERS[word.text]
    before = [earlier.text for earlier in words[-2:]]
    last = before[-1] if before else ""
    one_digit = len(value.rstrip(ORDINAL)) == 1
    after_tens = bool(re.fullmatch("[2-9]0", last)) and words[-1].spelled_out
    counted = last.isdigit() or last in ("a", "per")
    if word.text == "second" and counted and (not after_tens or before[0] == "in"):
        words.append(word)
    elif one_digit and (after_tens or last in ("oh", "o")):
        tens = last[0] if after_tens else "0"
        words[-1] = Word(tens + value, words[-1].start, word.end, spelled_out=True)
    else:
        words.append(Word(value, word.start, word.end, spelled_out=True))
