"""The words around a request, and how a few words name one saved thing among many."""

import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cache
from typing import TypeVar

from bot.language.phrasebook import Phrasebook, pattern, words_in
from bot.language.tongue import tongue, unaccented, words_of

Thing = TypeVar("Thing")

COMMON = Phrasebook(__package__)
_LONGEST_CLOSING = 60
_LONGEST_TIDIED = 600
_TYPOGRAPHY = str.maketrans("’‘“”", "''\"\"")
_LONE_WORD = re.compile(r"(?<!\S)[a-z']+(?![^\s?!,.])")
_SHORTHAND = {
    "u": "you",
    "ur": "your",
    "r": "are",
    "pls": "please",
    "plz": "please",
    "wat": "what",
    "wanna": "want to",
    **{f"{word}s": f"{word}'s" for word in ("what", "that")},
    **{f"{word}'d": f"{word} did" for word in ("what", "why")},
    **{f"{verb}nt": f"{verb}n't" for verb in ("do", "did", "was", "is", "have", "ca")},
}


def single_spaced(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", text).strip()


def opening_of(text: str) -> str:
    opening = COMMON.start("opening", text)
    return text[: opening.end() if opening else 0]


def without_opening(text: str) -> str:
    return text.removeprefix(opening_of(text))


def without_closing(text: str) -> str:
    closing = COMMON.find("closing", text[-_LONGEST_CLOSING:])
    return text[: len(text) - len(closing[0])] if closing else text


def bare(text: str) -> str:
    """A request without its greeting, its "could you" and its "please"."""
    return without_closing(without_opening(text))


def is_courteous(text: str) -> bool:
    return bool(COMMON.find("addresses_the_bot", opening_of(text)))


def is_question(text: str) -> bool:
    """Whether it asks something. "Can you add milk?" does not."""
    asks = COMMON.start("question", without_opening(text))
    return bool(asks) or (text.rstrip().endswith("?") and not is_courteous(text))


def backs_out(text: str) -> bool:
    return bool(COMMON.whole("never_mind", bare(text) or spoken(text)))


def unquoted(text: str) -> str:
    quoted = re.fullmatch(r"[\"“'‘]([^\"“”]+)[\"”'’]", text.strip())
    return quoted[1] if quoted else text.strip()


def word_list(name: str) -> frozenset[str]:
    return _word_list(name, tongue())


@cache
def _word_list(name: str, language: str) -> frozenset[str]:
    added = words_of(language).get("lists", {}).get(name, "")
    return frozenset([*words_in(name), *added.split(), *unaccented(added).split()])


def keywords(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"['’](?:s|t|ve|d|m|re|ll)\b", "", text.lower()))
    return list(dict.fromkeys(word for word in words if word not in word_list("stop_words")))


def best_matches(
    name: str, things: Iterable[Thing], text_of: Callable[[Thing], str]
) -> list[Thing]:
    """The things with exactly this name; else with all its keywords; else despite a typo."""
    things = list(things)
    exact = [thing for thing in things if text_of(thing).casefold() == name.casefold()]
    wanted = stems(name)
    if exact or not wanted:
        return exact
    stemmed = [(thing, stems(text_of(thing))) for thing in things]
    return (
        [thing for thing, has in stemmed if wanted == has]
        or [thing for thing, has in stemmed if wanted <= has]
        or [thing for thing, has in stemmed if all(_nearly_in(word, has) for word in wanted)]
    )


def stems(text: str) -> set[str]:
    ending = pattern(rf"(?<=\w{{3}}){COMMON.source('ending')}$")
    return {unaccented(ending.sub("", word)) for word in keywords(text)}


def _nearly_in(word: str, words: set[str]) -> bool:
    if word in words or len(word) < 5 or not word.isalpha():
        return word in words
    alike = (other for other in words if other[0] == word[0] and abs(len(other) - len(word)) < 3)
    return any(SequenceMatcher(None, word, other).ratio() >= 0.85 for other in alike)


def tidy(text: str) -> str:
    """Lower case on one line, with shorthand spelt out. A long message is known by its start."""
    flat = " ".join(text[:_LONGEST_TIDIED].lower().translate(_TYPOGRAPHY).split())
    return _LONE_WORD.sub(lambda word: _SHORTHAND.get(word[0], word[0]), flat)


def spoken(text: str) -> str:
    """The tidied words alone, without punctuation."""
    return " ".join(re.findall(r"\w+(?:['-]\w+)*", tidy(text)))
