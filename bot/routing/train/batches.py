"""Messages and their labels as arrays."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bot.language.tongue import OTHER
from bot.model.encoder import END, START
from bot.routing.tagger import word_tokens
from bot.routing.train.examples import BY_ROUTE, Examples, Piece, kinds_of

NONE = -1
_SORTED_AT_ONCE = 5000

Row = tuple[list[Piece], list[list[int]]]
"""A message, and the tokens of each of its words."""


@dataclass(frozen=True)
class Batch:
    """A row for each message, padded with NONE."""

    tokens: NDArray[np.int64]
    words: NDArray[np.int64]
    """The word that each token is part of."""
    labels: NDArray[np.int64]
    """For each word: its piece, whether it opens that, its kind and its field."""
    right: NDArray[np.bool_]
    """For each piece, the kinds that would be right."""


def batches(
    examples: Examples, tokens_of: Callable[[str], list[int]], messages: int, size: int
) -> list[Batch]:
    """Each has about `size` tokens."""
    tokens = cache(lambda word: word_tokens(word, tokens_of, cased=examples.cased))
    rows = [
        (pieces, [tokens(word) for piece in pieces for word, _ in piece.words])
        for pieces in examples.messages(messages)
    ]
    return [_arrays(each, examples) for each in _grouped(rows, examples.chance, size)]


def _length(row: Row) -> int:
    return 2 + sum(map(len, row[1]))


def _grouped(rows: list[Row], chance: random.Random, size: int) -> Iterator[list[Row]]:
    """Messages of like length go together, since padding costs as much as words."""
    for start in range(0, len(rows), _SORTED_AT_ONCE):
        groups: list[list[Row]] = [[]]
        for row in sorted(rows[start : start + _SORTED_AT_ONCE], key=_length):
            if len(groups[-1]) * _length(row) > size:
                groups.append([])
            groups[-1].append(row)
        yield from chance.sample(groups, len(groups))


def _arrays(rows: list[Row], examples: Examples) -> Batch:
    tokens = np.full((len(rows), max(map(_length, rows))), NONE)
    words = np.full_like(tokens, NONE)
    labels = np.full((len(rows), max(len(each) for _, each in rows), 4), NONE)
    right: list[list[bool]] = []
    for row, (pieces, spelt) in enumerate(rows):
        flat = [START, *(token for word in spelt for token in word), END]
        tokens[row, : len(flat)] = flat
        words[row, 1 : len(flat) - 1] = [at for at, word in enumerate(spelt) for _ in word]
        at = 0
        for piece in pieces:
            own = labels[row, at : at + len(piece.words)]
            own[:, :2] = len(right), 0
            own[0, 1] = at > 0
            if piece.kind not in BY_ROUTE:
                own[:, 2] = examples.kinds.index(piece.kind)
            if piece.kind not in BY_ROUTE and piece.language != OTHER:
                own[:, 3] = [examples.fields.index(field) for _, field in piece.words]
            right.append([kind in kinds_of(piece.kind) for kind in examples.kinds])
            at += len(piece.words)
    return Batch(tokens, words, labels, np.array(right))
