"""Reads the example files, and makes messages of them as people would send them.

The format is described in docs/routing.md.
"""

import hashlib
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

from bot.core.request import UNMARKED
from bot.core.route import Route
from bot.routing.tagger import WEIGHTS, WORD

ROUTING = Path(__file__).parents[1]
SEVERAL = "several"
BY_ROUTE = {
    "note": Route.NOTE,
    "todo": Route.TODO,
    "reminder": Route.REMINDER,
    "new": Route.DRAFT_NEW,
    "multi": Route.DRAFT_MULTI,
    "edit": Route.DRAFT_EDIT,
    "undo": Route.DRAFT_UNDO,
    "share": Route.DRAFT_SHARE,
}
"""Lines under these names have no marks, and teach only their route."""
_SLOT = re.compile(r"\{(\w+)\}")
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_MARK = re.compile(r"\[([a-z_]+): ?([^\[\]]*)\]")
_OPENS = re.compile(r"<([a-z_]+)>")


@dataclass(frozen=True)
class Piece:
    """One request of a message: its kind, and each word with its field."""

    kind: str
    words: list[tuple[str, str]]
    language: str = ""


@cache
def kinds_of(name: str) -> set[str]:
    """The kinds that are right for a line under this name."""
    if name not in BY_ROUTE:
        return {name}
    from bot.skills.catalog import SKILLS

    requests = (each for skill in SKILLS for each in skill.requests)
    return {each.kind() for each in requests if each.route is BY_ROUTE[name]}


def _files(pattern: str) -> list[Path]:
    return sorted(ROUTING.parent.glob(f"skills/**/*{pattern}"))


class Examples:
    """Those of the tagger that finds a message's requests."""

    weights, cased = WEIGHTS, False

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.lines: dict[str, list[str]] = defaultdict(list)
        self._slots: dict[str, list[str]] = defaultdict(list)
        lines, slots = self._sources()
        for path in slots:
            for name, values in tomllib.loads(path.read_text(encoding="utf-8")).items():
                self._slots[name] += values
        for path in lines:
            kind = path.stem
            for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
                if line.startswith("== "):
                    kind = line[3:]
                elif line and not line.startswith("# "):
                    self.lines[kind].append(line)
        self.kinds = sorted(self.lines.keys() - {SEVERAL, *BY_ROUTE})
        written = "\n".join(chain(*self.lines.values(), *self._slots.values()))
        self.fields = [UNMARKED, *sorted({mark[1] for mark in _MARK.finditer(written)})]
        self.fingerprint = hashlib.sha256(written.encode() + repr(self.kinds).encode()).hexdigest()
        """Changes with the examples, so that a test can tell stale weights."""

    def _sources(self) -> tuple[list[Path], list[Path]]:
        """The files of lines, and of slots."""
        shared = ROUTING / "examples"
        lines = _files("examples.txt") + sorted(shared.glob("*.txt"))
        return lines, _files("slots.toml") + sorted(shared.glob("*.toml"))

    def stored(self) -> dict[str, object]:
        """What is kept with the weights."""
        return {name: getattr(self, name) for name in ("kinds", "fields", "cased", "fingerprint")}

    def fields_of(self, kind: str) -> set[str]:
        return {mark[1] for line in self.lines[kind] for mark in _MARK.finditer(line)}

    def filled(self, kind: str, line: str) -> list[Piece]:
        first, *rest = _OPENS.split(self._chosen(line))
        named = zip(rest[::2], rest[1::2], strict=True) if kind == SEVERAL else [(kind, first)]
        pieces = (Piece(name, list(_marked(text))) for name, text in named)
        return [piece for piece in pieces if piece.words]

    def plain(self, line: str) -> str:
        return " ".join(_MARK.sub(r"\2", self._chosen(line)).split())

    def messages(self, count: int) -> Iterator[list[Piece]]:
        pool = [(kind, line) for kind, lines in self.lines.items() for line in lines]
        weights = [self._weight(kind, line) for kind, line in pool]
        gluable = set(self._slots["glued_kinds"])
        glued = [(kind in gluable) * w for (kind, _), w in zip(pool, weights, strict=True)]
        others = iter(self.chance.choices(pool, glued, k=2 * count) if any(glued) else ())
        leading = set(self._slots["leading_kinds"])
        joined = gluable | leading | set(self._slots["joined_kinds"])
        for kind, line in self.chance.choices(pool, weights, k=count):
            pieces = self.filled(kind, line)
            for odds in (0.2, 0.2):
                if kind not in joined or self.chance.random() > odds:
                    break
                at = self.chance.randint(kind in leading, len(pieces))
                twin = kind in gluable and self.chance.random() < 0.2
                other = (kind, self.chance.choice(self.lines[kind])) if twin else next(others)
                pieces[at:at] = self.filled(*other)
            if kind != SEVERAL:
                pieces[1:] = [self._around(piece, "joint") for piece in pieces[1:]]
            if kind == "question" and not pieces[1:] and self.chance.random() < 0.3:
                pieces = [self._with_background(piece) for piece in pieces]
            if pieces:
                yield self._hurried(pieces, aside=kind in gluable)

    def _weight(self, kind: str, line: str) -> float:
        """A line counts for more if it has many fillings, is long talk, or its kind has few."""
        fillings = min(len(re.findall(r"[{(]", line)), 4) / 2
        long_talk = 3 * (kind == "question" and line.count(" ") > 14)
        return float((1 + fillings + long_talk) / len(self.lines[kind]) ** 0.2)

    def _with_background(self, question: Piece) -> Piece:
        """A remark or two beside a question is part of the question."""
        words = question.words
        for _ in range(self.chance.randint(1, 2)):
            line = self.chance.choice(
                self._slots["background"] if self.chance.random() < 0.6 else self.lines["smalltalk"]
            )
            remark, stop = (
                list(_marked(self._chosen(line))),
                [(self.chance.choice("..,"), UNMARKED)],
            )
            words = remark + stop + words if self.chance.random() < 0.7 else words + stop + remark
        return replace(question, words=words)

    def _hurried(self, pieces: list[Piece], aside: bool) -> list[Piece]:
        """With the greetings, remarks and slips of a real message."""
        roll = self.chance.random
        if roll() < 0.22:
            pieces[0] = self._around(pieces[0], "aside" if aside and roll() < 0.3 else "opener")
        if roll() < 0.35:
            pieces[-1] = self._around(pieces[-1], "closer", after=True)
        return [replace(p, words=[(self._slip(w), f) for w, f in p.words]) for p in pieces]

    def _around(self, piece: Piece, slot: str, after: bool = False) -> Piece:
        extra = list(_marked(self._chosen(f"{{{slot}}}")))
        return replace(piece, words=piece.words + extra if after else extra + piece.words)

    def _slip(self, word: str) -> str:
        if "'" in word and self.chance.random() < 0.3:
            return word.replace("'", "")
        if len(word) < 4 or not word.isalpha() or self.chance.random() > 0.025:
            return word
        at = self.chance.randrange(1, len(word) - 1)
        swapped = word[at] * self.chance.randrange(2)
        return word[:at] + word[at + 1] + swapped + word[at + 2 :]

    def _chosen(self, line: str) -> str:
        pick = self.chance.choice
        while True:
            line, choices = _CHOICE.subn(lambda choice: pick(choice[1].split("|")), line)
            line, slots = _SLOT.subn(lambda slot: pick(self._slots[slot[1]]), line)
            if not (choices or slots):
                return line


def _marked(text: str) -> Iterator[tuple[str, str]]:
    end = 0
    for mark in _MARK.finditer(text):
        yield from ((word, UNMARKED) for word in WORD.findall(text, end, mark.start()))
        yield from ((word, mark[1]) for word in WORD.findall(mark[2]))
        end = mark.end()
    yield from ((word, UNMARKED) for word in WORD.findall(text, end))
