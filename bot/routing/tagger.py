"""Cuts a message into requests, names each and marks its fields. `train` makes the weights."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from heapq import nlargest
from itertools import accumulate, groupby, pairwise, takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.core.request import UNMARKED, Marks
from bot.core.translation import ENGLISH
from bot.language.times.words import NUMBERS
from bot.language.tongue import tongue
from bot.model.encoder import Encoder
from bot.routing.mending import mended

WEIGHTS = Path(__file__).with_name("tagger.npz")
EDIT_WEIGHTS = Path(__file__).with_name("edits.npz")
LANGUAGE_WEIGHTS = Path(__file__).with_name("languages.npz")
WORD = re.compile(
    r"""[\u0e00-\u0eff\u3040-\u9fff]{1,6}  # scripts without spaces
      | [\u0900-\u0963\u0970-\u0dff]+  # and those whose vowels are not letters
      | \d+(?:[.,:/]\d+)*\w*
      | \w+(?:['’](?![aeiouhy\xe0-\xff])\w+)*  # "don't" is one word, and "l'eau" two
      | \S""",
    re.VERBOSE | re.IGNORECASE,
)
ANSWER = "§"
"""Goes before a sentence of the model's, which has kinds of its own."""
# A long message is known by its two ends.
_FIRST_WORDS, _LAST_WORDS = 64, 16
_MOST_TOKENS_IN_A_WORD, _MOST_TOKENS = 5, 160
_JOINTS = (",", ".", ";", "and", "then", "also")
_WHERE_THE_KIND_TURNS = 2.5  # added to the log odds that a request begins
_COUNTED = ("length", "amount", "sum", "items")
_BEAM = 12
_WORD_OPENS = 6  # a token of its own before punctuation
_CAPITAL = 13331  # "^", put before a word that has one

Floats = NDArray[np.float32]


def word_tokens(word: str, tokens_of: Callable[[str], list[int]], *, cased: bool) -> list[int]:
    tokens = tokens_of(word.lower().replace("’", "'")) or [_WORD_OPENS]
    tokens = tokens[len(tokens) > 1 and tokens[0] == _WORD_OPENS :][:_MOST_TOKENS_IN_A_WORD]
    return [_CAPITAL] * (cased and word[:1].isupper()) + tokens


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

    @property
    def is_abridged(self) -> bool:
        """Whether it holds the middle of a long message, which was not read."""
        return len(self.spans) < len(WORD.findall(self.text))

    def cut(self) -> list["Tagged"]:
        """One stretch for each request."""
        starts, kinds = [0], self.kind_scores.argmax(axis=1)
        turns = (kinds != np.roll(kinds, 1)) & (kinds == np.roll(kinds, -1))
        for at in np.flatnonzero(self.opens + _WHERE_THE_KIND_TURNS * turns > 0).tolist():
            if at > starts[-1] + (len(starts) > 1):  # a joining word alone is no request
                starts.append(at)
        return [self._slice(slice(*ends)) for ends in pairwise([*starts, len(self.spans)])]

    def holding_together(self, stretches: Iterable[tuple[int, int]]) -> "Tagged":
        """With no cut inside any of these, and one field for all the words of each."""
        opens, fields = self.opens.copy(), self.field_scores.copy()
        starts = [start for start, _ in self.spans]
        for start, end in stretches:
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            opens[first + 1 : last] = -np.inf
            words = [at for at in range(first, last) if self.message[starts[at]].isalnum()]
            fields[first:last] = fields[words or slice(first, last)].sum(axis=0)
        return replace(self, opens=opens, field_scores=fields)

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
        if tongue() != ENGLISH:
            named = [self.field_names[each] for each in best]
            best = [*map(self.field_names.index, mended(self.message, self.spans, named, fields))]
        for at, word in reversed(list(enumerate(words[:-1]))):
            is_number = (word.isdigit() or word in NUMBERS) and word != "one"
            if is_number and not best[at] and self.field_names[best[at + 1]] in _COUNTED:
                best[at] = best[at + 1]  # "25 minutes" is never just "minutes"
            is_a_hole = at and best[at - 1] == best[at + 1] and word not in _JOINTS
            if is_a_hole and self.field_names[best[at + 1]] == "list_name":  # "books to read"
                best[at] = best[at + 1]
        joining = len(list(takewhile(_JOINTS.__contains__, words)))
        best[:joining] = [0] * joining
        return self._marked(best)

    def whole_marks(
        self, fields: Collection[str], repeatable: Collection[str]
    ) -> list[tuple[Marks, float]]:
        """The likeliest markings that leave no hole in a field, each with its probability."""
        usable = [at for at, name in enumerate(self.field_names) if name in (*fields, UNMARKED)]
        free = {at for at in usable if self.field_names[at] in (*repeatable, UNMARKED)}
        beam: list[tuple[float, list[int]]] = [(1.0, [])]
        for scores in self.field_scores[:, usable]:
            longer = (
                (odds * chance, [*path, field])
                for field, chance in zip(usable, _softmax(scores).tolist(), strict=True)
                for odds, path in beam
                if field in free or field not in path or field == path[-1]
            )
            beam = nlargest(_BEAM, longer)
        return [(self._marked(path), odds) for odds, path in beam]

    def _marked(self, best: Sequence[int]) -> Marks:
        marks: dict[str, list[str]] = {}
        for field, run in groupby(zip(best, self.spans, strict=True), key=lambda pair: pair[0]):
            spans = [span for _, span in run]
            if stretch := self.message[spans[0][0] : spans[-1][1]].strip(" ,;\n"):
                said = marks.setdefault(self.field_names[field], [])
                said += [stretch] if not said or re.search(r"\w", stretch) else []
        return marks

    def _slice(self, words: slice) -> "Tagged":
        scores = self.opens[words], self.kind_scores[words], self.field_scores[words]
        return Tagged(self.message, self.spans[words], *scores, self.kind_names, self.field_names)


class Tagger:
    def __init__(self, encoder: Encoder, weights: Path = WEIGHTS) -> None:
        self._encoder, self._cuts_long_messages = encoder, weights == EDIT_WEIGHTS
        with np.load(weights) as stored:
            self._tokens = partial(
                word_tokens, tokens_of=encoder.tokens, cased=stored["cased"].item()
            )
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
        words = [self._tokens(message[start:end]) for start, end in read]
        if sum(map(len, words)) > _MOST_TOKENS:  # no prose, but it must be as quick
            words = [word[: _MOST_TOKENS // len(words)] for word in words]
        states = self._encoder.states([token for word in words for token in word], self._adapter)
        sizes = [len(word) for word in words]
        sums = np.add.reduceat(states[1:-1], [0, *accumulate(sizes[:-1])])
        scores = sums / np.array(sizes, np.float32)[:, None] @ self._head + self._bias
        if len(read) < len(spans):  # the middle goes with the word before it
            read[_FIRST_WORDS - 1] = read[_FIRST_WORDS - 1][0], spans[-_LAST_WORDS - 1][1]
            scores[:, 0] -= 0 if self._cuts_long_messages else np.inf
        opens, kinds, fields = np.split(scores, [1, 1 + len(self._kinds)], axis=1)
        return Tagged(message, read, opens[:, 0], kinds, fields, self._kinds, self._fields)


def _softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds
