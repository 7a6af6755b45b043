"""One spelling for questions, headers and cells, and the word lists that are read in it."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from bot.language.numbers import table
from bot.language.phrasebook import Phrasebook
from bot.language.times.grammar.rule import MONTHS, WEEKDAYS

if TYPE_CHECKING:
    from spellchecker import SpellChecker

PHRASES = Phrasebook(__package__)
_SHORT = {name[:size]: name for name in (*MONTHS, *WEEKDAYS) for size in (3, 4)}
_SPELT = {"hr": "hour", "hrs": "hour", "mins": "minute", "amt": "amount", "avg": "average"}
_SPELT |= {"bal": "balance", "dept": "department"}
_SMALL = ("grammar", "now", "verb", "leads", "state", "future", "to_me")
_BYTES = bytes(
    ord(chr(byte).lower()) if byte < 128 and chr(byte).isalnum() else byte if byte > 127 else 32
    for byte in range(256)
).replace(b" ", b"\0", 1)


def folded(texts: Iterable[str]) -> list[str]:
    """Each in lower case between spaces, without accents or punctuation. Many at once is quick."""
    text = " " + " \0 ".join(texts).replace("&", " and ") + " "
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold()
        text = re.sub("[–—“”]", " ", re.sub("[\u0300-\u036f\u200b‘’]", "", text))
    return text.encode(errors="replace").translate(_BYTES, b"'").decode().split("\0")


def fold(text: str) -> str:
    return " ".join(" ".join(folded([text])).split())


def _singular(word: str) -> str:
    if word in _SHORT or word in _SPELT or len(word) < 4:
        return _SHORT.get(word) or _SPELT.get(word, word)
    word = re.sub(r"(?<=el|al|ar|oa|ea)ves$", "f", re.sub(r"(?<=\w\w)ies?$", "y", word))
    return re.sub(r"(?:(?<=ch|sh|ss)|(?<=\w\w[xo]))es?$|(?<![su])(?<!thi)s$", "", word)


@lru_cache(4096)
def key(text: str) -> str:
    """The same for "Fig Candles" and "fig candle". A sign is its own key."""
    return " ".join(map(_singular, fold(text).split())) or text.strip()


def pattern_of(phrase: str) -> re.Pattern[str]:
    """Finds a `key` in `folded` text, in the singular or the plural."""

    def forms(word: str) -> str:
        if word in _SPELT.values():
            return f"(?:{word}s?|{'|'.join(each for each in _SPELT if _SPELT[each] == word)})"
        if word in _SHORT.values():
            return f"{word[:3]}(?:{word[3:]}|{word[3:4]})?"
        if len(word) > 2 and word.endswith("y"):
            return f"{word[:-1]}(?:ys?|ies?)"
        if len(word) > 3 and word.endswith("f"):
            return f"{word[:-1]}(?:fs?|ves)"
        return re.escape(word) + ("(?:es?|s)?" if re.search("(?:[cs]h|ss|x|o)$", word) else "s?")

    return re.compile(f" {' *'.join(map(forms, phrase.split()))} ")


def root(word: str) -> str:
    """The same for "donated" and "donation"."""
    word = re.sub(r"^us(?:ed|ing|age)$", "use", word)
    word = re.sub(r"([bgmnpt])\1(?=(?:ing|ed|er)$)", r"\1", word)
    return re.sub(r"(?<=\w{3})(?:ation|ated?|ance|ity|ing|ed|er|e)$", "", word)


@cache
def book(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


@cache
def entries(listed: str) -> tuple[str, ...]:
    """The keys of a list, each with its "=" or "@" if it has one."""
    parts = [part.strip() for part in listed.split(",")]
    return tuple(part[0] * (part[0] in "=@") + key(part) for part in parts)


def respelt(text: str, name: str) -> str:
    """With the patterns under `plainly` in that book applied."""
    for said, plain in book(name)["plainly"].items():
        text = re.sub(said, plain, text, flags=re.IGNORECASE)
    return text


def names(name: str) -> tuple[str, ...]:
    return entries(book("columns")[name])


def mentions(text: str, name: str) -> bool:
    """Whether a text has one of the `names`."""
    spaced = f" {key(text)} "
    return any(f" {each} " in spaced for each in names(name))


def _forms(verb: str) -> set[str]:
    """Some are no words, which does no harm."""
    stems = verb.removesuffix("e"), verb + verb[-1], re.sub("y$", "i", verb)
    return {verb, *(stem + ending for stem in stems for ending in ("ed", "ing"))}


@cache
def senses() -> Mapping[str, frozenset[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for sense, listed in book("words")["senses"].items():
        for phrase in entries(listed):
            for form in _forms(phrase) if sense in ("verb", "activity") else [phrase]:
                found[form] |= {sense, "filler"} if sense in _SMALL else {sense}
                found[form] |= {"verb", "filler"} if sense == "activity" else set()
    return {phrase: frozenset(each) for phrase, each in found.items()}


def senses_of(phrase: str) -> frozenset[str]:
    """ "Costed" and "spended" are words of money too."""
    past = senses().get(phrase.removesuffix("ed"), frozenset()) & {"in", "out", "pay", "sell"}
    return senses().get(phrase, past)


def sign_of(word: str) -> str | None:
    """£ for "quid" and for "GBP"."""
    signs: dict[str, str] = table("numbers")["currencies"]
    coins = book("columns")["coins"].items()
    others = (sign for sign, listed in coins if key(word) in entries(listed))
    return signs.get(word.lower().rstrip(".")) or next(others, None)


@cache
def meanings(section: str) -> Mapping[str, list[str]]:
    """For each phrase on the left in a section of words.toml, what stands on the right."""
    found = defaultdict(list)
    for listed, meaning in book("words")[section].items():
        for phrase in entries(listed):
            found[phrase].append(meaning)
    return dict(found)


@cache
def dictionary() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()
