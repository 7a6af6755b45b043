"""Cuts a message into requests, names each and marks its fields. `train` makes the weights."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, pairwise, takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.core.request import UNMARKED, Marks
from bot.language.times.words import NUMBERS
from bot.model.encoder import Encoder

WEIGHTS = Path(__file__).with_name("tagger.npz")
WORD = re.compile(r"\d+(?:[.,:/]\d+)*\w*|\w+(?:['’]\w+)*|\S")
# A long message is known by its two ends.
_FIRST_WORDS, _LAST_WORDS = 64, 16
_MOST_TOKENS_IN_A_WORD, _MOST_TOKENS = 5, 160
_JOINTS = (",", ".", ";", "and", "then", "also")
_WHERE_THE_KIND_TURNS = 2.5  # added to the log odds that a request begins
_COUNTED = ("length", "amount", "sum", "items")
_WORD_OPENS = 6  # a token of its own before punctuation

Floats = NDArray[np.float32]


def word_tokens(word: str, tokens_of: Callable[[str], list[int]]) -> list[int]:
    tokens = tokens_of(word.lower().replace("’", "'")) or [_WORD_OPENS]
    return tokens[len(tokens) > 1 and tokens[0] == _WORD_OPENS :][:_MOST_TOKENS_IN_A_WORD]


@dataclass(frozen=True)
class Tagged:
    """A stretch of a message, with the tagger's scores for each of its words."""

    message: str
    spans: Sequence[tuple[int, int]]
    opens: Floats
    kind_scores: Floats
    field_scores: Floats
    kind_names: Sequence[str]
    field_names: Sequence[str]

    @property
    def text(self) -> str:
        return self.message[self.spans[0][0] : self.spans[-1][1]]

    def cut(self) -> list["Tagged"]:
        """One stretch for each request."""
        starts, kinds = [0], self.kind_scores.argmax(axis=1)
        turns = (kinds != np.roll(kinds, 1)) & (kinds == np.roll(kinds, -1))
        for at in np.flatnonzero(self.opens + _WHERE_THE_KIND_TURNS * turns > 0).tolist():
            if at > starts[-1] + (len(starts) > 1):  # a joining word alone is no request
                starts.append(at)
        return [self._slice(slice(*ends)) for ends in pairwise([*starts, len(self.spans)])]

    def halves(self, tail: str) -> list["Tagged"]:
        """Cut before these, its last words."""
        at = sum(start < self.spans[0][0] + self.text.rfind(tail) for start, _ in self.spans)
        return [self._slice(slice(at)), self._slice(slice(at, None))]

    def kinds(self) -> dict[str, float]:
        chances = _softmax(self.kind_scores.mean(axis=0)).tolist()
        return dict(zip(self.kind_names, chances, strict=True))

    def marks(self, fields: Collection[str]) -> Marks:
        """The words of each of these fields, and under UNMARKED the rest."""
        usable = [name in fields or name == UNMARKED for name in self.field_names]
        best = np.where(usable, self.field_scores, -np.inf).argmax(axis=1).tolist()
        words = [self.message[start:end].lower() for start, end in self.spans]
        for at, word in reversed(list(enumerate(words[:-1]))):
            is_number = (word.isdigit() or word in NUMBERS) and word != "one"
            if is_number and not best[at] and self.field_names[best[at + 1]] in _COUNTED:
                best[at] = best[at + 1]  # "25 minutes" is never just "minutes"
        joining = len(list(takewhile(_JOINTS.__contains__, words)))
        best[:joining] = [0] * joining
        marks: dict[str, list[str]] = {}
        for field, run in groupby(zip(best, self.spans, strict=True), key=lambda pair: pair[0]):
            spans = [span for _, span in run]
            if stretch := self.message[spans[0][0] : spans[-1][1]].strip(" ,;"):
                said = marks.setdefault(self.field_names[field], [])
                said += [stretch] if not said or re.search(r"\w", stretch) else []
        return marks

    def _slice(self, words: slice) -> "Tagged":
        scores = self.opens[words], self.kind_scores[words], self.field_scores[words]
        return Tagged(self.message, self.spans[words], *scores, self.kind_names, self.field_names)


class Tagger:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        with np.load(WEIGHTS) as stored:
            self._kinds, self._fields = stored["kinds"].tolist(), stored["fields"].tolist()
            self._head, self._bias = stored["head"].astype(np.float32), stored["bias"]
            self._adapter = {
                name: stored[name].astype(np.float32)
                for name in stored
                if name.endswith((".down", ".up"))
            }
        # Cutting a message looks at some of its stretches more than once.
        self.tag = lru_cache(maxsize=32)(self._tag)

    def _tag(self, message: str) -> Tagged:
        """The message must hold more than white space."""
        spans = [word.span() for word in WORD.finditer(message)]
        read = spans[:_FIRST_WORDS] + spans[_FIRST_WORDS:][-_LAST_WORDS:]
        words = [word_tokens(message[start:end], self._encoder.tokens) for start, end in read]
        if sum(map(len, words)) > _MOST_TOKENS:  # no prose, but it must be as quick
            words = [word[: _MOST_TOKENS // len(words)] for word in words]
        states = self._encoder.states([token for word in words for token in word], self._adapter)
        sizes = [len(word) for word in words]
        sums = np.add.reduceat(states[1:-1], [0, *accumulate(sizes[:-1])])
        scores = sums / np.array(sizes, np.float32)[:, None] @ self._head + self._bias
        if len(read) < len(spans):  # the middle goes with the word before it
            read[_FIRST_WORDS - 1] = read[_FIRST_WORDS - 1][0], spans[-_LAST_WORDS - 1][1]
            scores[:, 0] = -np.inf
        opens, kinds, fields = np.split(scores, [1, 1 + len(self._kinds)], axis=1)
        return Tagged(message, read, opens[:, 0], kinds, fields, self._kinds, self._fields)


def _softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds
