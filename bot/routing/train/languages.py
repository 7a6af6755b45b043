"""Makes messages in every language that has examples, mixed with English ones."""

import hashlib
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

from bot.core.request import UNMARKED
from bot.core.translation import ENGLISH, LANGUAGES
from bot.language.tongue import OTHER, unaccented
from bot.routing.tagger import ANSWER, EDIT_WEIGHTS, LANGUAGE_WEIGHTS
from bot.routing.train.edit_examples import EditExamples
from bot.routing.train.examples import Examples, Piece

ANSWERS = ("claim", "ghostwriting", "telling")
"""The kinds of a model's sentences."""
_JOINING = ("glued_kinds", "leading_kinds", "joined_kinds")


class InOneLanguage(Examples):
    """Its lines see only its own slots."""

    def __init__(self, chance: random.Random, lines: Path, slots: Path) -> None:
        self._paths = [lines], [slots]
        super().__init__(chance)

    def _sources(self) -> tuple[list[Path], list[Path]]:
        return self._paths

    def _hurried(self, pieces: list[Piece], aside: bool) -> list[Piece]:
        """Many type no accents, and dictation has no punctuation."""
        if pieces[0].kind in ANSWERS:
            return [replace(p, words=[(ANSWER, UNMARKED), *p.words]) for p in pieces]
        pieces, roll = super()._hurried(pieces, aside), self.chance.random
        if roll() < 0.2:
            pieces = [replace(p, words=[(_plain(w), f) for w, f in p.words]) for p in pieces]
        if roll() < 0.3:
            spoken = ([(w, f) for w, f in p.words if f or w not in "¿?¡!.,:"] for p in pieces)
            pieces = [replace(p, words=w or p.words) for p, w in zip(pieces, spoken, strict=True)]
        return pieces


def _plain(word: str) -> str:
    return unaccented(word) if unaccented(word).isascii() else word


class _Mixed(Examples):
    def __init__(self, english: Examples, lines: str, slots: str, english_share: float) -> None:
        self.chance, self._english_share = english.chance, english_share
        self.others = {
            path.parent.name: InOneLanguage(self.chance, path, path.with_name(slots))
            for path in sorted(LANGUAGES.glob(f"*/{lines}"))
        }
        self.each: Mapping[str, Examples] = {ENGLISH: english, **self.others}
        self.lines = {
            kind: [line for each in self.each.values() for line in each.lines.get(kind, ())]
            for kind in chain.from_iterable(each.lines for each in self.each.values())
        }
        self.kinds = sorted({kind for each in self.each.values() for kind in each.kinds})
        self.fields = sorted({field for each in self.each.values() for field in each.fields})

    def messages(self, count: int) -> Iterator[list[Piece]]:
        shares = [(1 - self._english_share) / len(self.others) for _ in self.others]
        drawn = self.chance.choices(list(self.each), [self._english_share, *shares], k=count)
        made = {code: each.messages(drawn.count(code)) for code, each in self.each.items()}
        for code in drawn:
            if pieces := next(made[code], None):
                yield [replace(piece, language=code) for piece in pieces]


def _fingerprint(examples: Mapping[str, Examples]) -> str:
    return hashlib.sha256("".join(e.fingerprint for e in examples.values()).encode()).hexdigest()


class AllEdits(_Mixed):
    weights, cased = EDIT_WEIGHTS, True

    def __init__(self, chance: random.Random) -> None:
        super().__init__(EditExamples(chance), "edits.txt", "edit_slots.toml", 0.7)
        self.fingerprint = _fingerprint(self.each)
        for each in self.others.values():
            each._slots["glued_kinds"] = ["restyle", "set_words", "remove_part", "add_part"]


class AllLanguages(_Mixed):
    """English is among them for the sake of its many wordings."""

    weights = LANGUAGE_WEIGHTS

    def __init__(self, chance: random.Random) -> None:
        english = Examples(chance)
        del english.lines["foreign"]
        english.kinds.remove("foreign")
        super().__init__(english, "examples.txt", "slots.toml", 0.22)
        self.fingerprint = _fingerprint(self.others)
        for code in self.others.keys() - {OTHER}:
            self.others[code]._slots |= {name: english._slots[name] for name in _JOINING}
