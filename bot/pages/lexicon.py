"""The word lists and scripts in data/, and the plain handling of words that they need."""

import re
import tomllib
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from bot.pages.facts import CALENDAR, CLOCK, Kind, pattern_of
from bot.pages.prices import PRICE, SIGN

_FOLDER = Path(__file__).parent / "data"
_LONGEST_WORD = 24
_FACTS = {"email": Kind.EMAIL, "phone": Kind.PHONE, "url": Kind.WEB, "address": Kind.ADDRESS}
_PARTS = {"{price}": PRICE, "{sign}": SIGN, "{date}": CALENDAR, "{clock}": CLOCK}


@cache
def data_file(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(data_file(f"{name}.toml"))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """A fact's regular expression, or one from phrases.toml, less its line breaks."""
    if name in _FACTS:
        return pattern_of(_FACTS[name])
    source = table("phrases")[name].replace("\n", "")
    return re.compile(re.sub(r"\{[a-z]+}", lambda part: _PARTS[part[0]], source), re.I | re.S)


def says(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


def first_group(match: re.Match[str]) -> str:
    return next(filter(None, match.groups()))


def listed(commas: str) -> list[str]:
    return [entry.strip() for entry in commas.split(",")]


@cache
def idle_words() -> frozenset[str]:
    return frozenset(listed(table("words")["idle"]))


@cache
def _nouns() -> frozenset[str]:
    words = table("words")
    lists = [words["units"], words["priced"], *(role["words"] for role in words["roles"].values())]
    return frozenset(singular(name.split()[-1]) for each in lists for name in listed(each))


def is_a_noun(word: str) -> bool:
    """Whether the name of a kind of part may end in it."""
    return singular(word) in _nouns()


@cache
def _spellings() -> dict[str, str]:
    pairs = table("words")["spellings"].items()
    return {other: word for word, others in pairs for other in listed(others)}


def respelled(text: str) -> str:
    """Lower case, without apostrophes, and with one spelling for each word."""
    text = re.sub("['’]", "", text.lower())
    return re.sub(r"[^\W\d_]+", lambda word: _spellings().get(word[0], word[0]), text)


def words_of(text: str) -> list[str]:
    bare = unicodedata.normalize("NFKD", re.sub("['’]", "", text.lower()))
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", bare))


@lru_cache(maxsize=4096)
def singular(word: str) -> str:
    if len(word) < 4 or word.endswith(("ss", "us", "is", "canvas")):
        return word
    return re.sub(r"(?<=[^aeiou])ies$", "y", re.sub(r"(?<=x|s|h)es$|(?<!ie)s$", "", word))


def stems(text: str) -> list[str]:
    return [singular(word) for word in words_of(text)]


def name_stems(identifier: str) -> list[str]:
    """The words in a class, id or function name, such as `addItem` or `site-footer`."""
    return stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", identifier))


def nearest_word(word: str, known: Collection[str]) -> str:
    """The known word that is one slip of the finger away, else `word` itself."""
    if not 4 <= len(word) <= _LONGEST_WORD or word in known:
        return word
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    letters = "etaoinshrdlcumwfgypbvkjxqz"
    slips = [
        *(left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1),
        *(left + letter + right for left, right in cuts for letter in letters),
        *(left + right[1:] for left, right in cuts),
        *(left + x + right[1:] for left, right in cuts[1:] for x in letters if len(word) > 5),
    ]
    return next((slip for slip in slips if slip in known and len(slip) > 2), word)
