"""Where words or cells can be read in several ways, each is worked out before anyone is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Doubt(Exception):
    question: str
    options: Sequence[str]
    strict: bool = False
    """A reading that finds no rows is still a reading."""

    @property
    def key(self) -> str:
        """What a pick is kept under."""
        return " | ".join([self.question, *self.options])


@dataclass
class Declined(Exception):
    reason: str
    words: Sequence[str] = ()
    """Those that could not be placed. With none, the words were read and no row fits them."""


@dataclass(frozen=True)
class Picks:
    made: Mapping[str, str]

    def choose(self, question: str, options: Mapping[str, T], *, strict: bool = False) -> T:
        if len(options) == 1:
            return next(iter(options.values()))
        doubt = Doubt(question, list(options), strict)
        if doubt.key not in self.made:
            raise doubt
        return options[self.made[doubt.key]]
