"""Makes messages of the examples of page edits."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import capwords

from bot.routing.tagger import EDIT_WEIGHTS
from bot.routing.train.examples import ROUTING, SEVERAL, Examples, Piece

_FOLDER = ROUTING / "edit_examples"
_QUALIFIED = ("restyle", "set_words", "remove_part", "add_part", "move_part", "change_look")
# Each slot that may follow such an edit, and how often it does.
_QUALIFIERS = {"screen": 0.05, "scope": 0.04, "on_page": 0.04, "keep": 0.05, "as_is": 0.015}
_OWN_WORDS = re.compile(r"\[(old|new): [A-Z][A-Za-z' ]+\]")
_ALONE = ("correct_edit", "change_behaviour", SEVERAL)


class EditExamples(Examples):
    weights, cased = EDIT_WEIGHTS, True

    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance)
        # A page may say anything, so its words must be known by their place in the sentence.
        talk = Examples(random.Random(0))
        for line in talk.lines["question"] * 8:
            words = re.findall(r"\w[\w']*", talk.plain(line)) or ["any"]
            at = chance.randrange(len(words))
            run = " ".join(words[at : at + chance.choice((1, 2, 2, 3, 3, 4, 5, 6))])
            self._slots["any_words"].append(chance.choice((capwords(run), run.capitalize())))

    def _sources(self) -> tuple[list[Path], list[Path]]:
        borrowed = [
            *sorted(ROUTING.glob("examples/*.toml")),
            ROUTING.parent / "skills/draft_edit/slots.toml",
        ]
        return sorted(_FOLDER.glob("*.txt")), [*borrowed, _FOLDER / "slots.toml"]

    def messages(self, count: int) -> Iterator[list[Piece]]:
        pool = [(kind, line) for kind, lines in self.lines.items() for line in lines]
        weights = [self._weight(kind, line) for kind, line in pool]
        drawn, roll = iter(self.chance.choices(pool, weights, k=3 * count)), self.chance.random
        for _ in range(count):
            kind, line = next(drawn)
            pieces = self._qualified(self.filled(kind, self._reworded(line)))
            for odds in (0.25, 0.25):
                other, line = next(drawn)
                if roll() > odds or kind in _ALONE[:2] or other in _ALONE:
                    break
                first, *rest = self._qualified(self.filled(other, line))
                pieces += [self._around(first, "then"), *rest]
            if roll() < 0.12 and pieces[0].kind != "correct_edit":
                pieces[0] = self._around(pieces[0], "praise")
            yield self._typed(self._hurried(pieces, aside=False))

    def _reworded(self, line: str) -> str:
        """Now and then with other words in its marks, so that the sentence must show the fields."""
        return _OWN_WORDS.sub(
            lambda mark: f"[{mark[1]}: {{text}}]" if self.chance.random() < 0.2 else mark[0], line
        )

    def _qualified(self, pieces: list[Piece]) -> list[Piece]:
        if pieces[-1].kind in _QUALIFIED:
            for slot, odds in [*_QUALIFIERS.items(), ("reason", 0.1)]:
                if self.chance.random() < odds:
                    pieces[-1] = self._around(pieces[-1], slot, after=True)
            if self.chance.random() < 0.04:
                pieces[0] = self._around(pieces[0], "first_qualifier")
        return pieces

    def _typed(self, pieces: list[Piece]) -> list[Piece]:
        """All in lower case, without punctuation, or with the first capital that a phone adds."""
        if self.chance.random() < 0.45:
            pieces = [replace(p, words=[(w.lower(), f) for w, f in p.words]) for p in pieces]
        if self.chance.random() < 0.1:
            spoken = ([(w, f) for w, f in p.words if f or w not in ".,!?"] for p in pieces)
            pieces = [replace(p, words=w or p.words) for p, w in zip(pieces, spoken, strict=True)]
        if self.chance.random() < 0.4:
            word, field = pieces[0].words[0]
            pieces[0].words[0] = word.capitalize(), field
        return pieces
