"""What the examples have taught of each language's words. `train.spelling` makes the weights."""

import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from bot.language.tongue import unaccented

if TYPE_CHECKING:
    from numpy.typing import NDArray

SPELLING_WEIGHTS = Path(__file__).with_name("spelling.npz")
ROWS = 2**17
FREE_TEXT = {"items", "about", "text"}


def are_english(words: list[str]) -> bool:
    return all(word in _words("english") for word in words)


def is_taught(kind: str) -> bool:
    """Whether any language beside English has examples of it."""
    return kind in _words("taught")


def is_asking(word: str, *, after_a_field: bool = False) -> bool:
    """Whether a request in such a language has it outside every field."""
    return unaccented(word.lower()) in _words("going_on" if after_a_field else "asking")


def rows_of(words: Iterable[str]) -> list[int]:
    """Where the weights of each word, and of its runs of letters, are."""
    return [
        crc32(word[at : at + size].encode(errors="replace")) % ROWS
        for word in (f" {each} " for each in words)
        for size in (1, 2, 3, 4, len(word))
        for at in range(len(word) - size + 1)
    ]


def chances_at(rows: list[int], weights: "NDArray[Any]") -> "NDArray[Any]":
    scores = weights[rows].sum(axis=0, dtype="float64") / len(rows) ** 0.5
    odds: NDArray[Any] = math.e ** (scores - scores.max())
    odds /= odds.sum()
    return odds


def chances_of(words: list[str]) -> dict[str, float]:
    chances = chances_at(rows_of(words), _stored("weights")).tolist()
    return dict(zip(_stored("languages").tolist(), chances, strict=True))


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(_stored(name).item().decode().split())


@cache
def _stored(name: str) -> Any:
    """Each array when it is first needed, since plain English needs only its own words."""
    import numpy as np  # It would slow the start.

    with np.load(SPELLING_WEIGHTS) as stored:
        return stored[name]
