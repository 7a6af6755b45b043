"""Where words or cells can be read in several ways, each is worked out before anyone is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

T = TypeVar("T")
Counts = Literal["figures", "sound", "all"]


@dataclass
class Doubt(Exception):
    question: str
    options: Sequence[str]
    counts: Counts = "figures"
    """Which readings count: only those with figures, also a sound "there are none", or all."""

    @property
    def key(self) -> str:
        """What a pick is kept under."""
        return " | ".join([self.question, *self.options])


@dataclass
class Declined(Exception):
    reason: str
    words: Sequence[str] = ()
    """Those that could not be placed. With none, the words were read and no row fits them."""
    is_sound: bool = False
    """The question makes sense, and its answer is that there are none."""


@dataclass(frozen=True)
class Picks:
    made: Mapping[str, str]

    def choose(self, question: str, options: Mapping[str, T], counts: Counts = "figures") -> T:
        if len(options) == 1:
            return next(iter(options.values()))
        doubt = Doubt(question, list(options), counts)
        if doubt.key not in self.made:
            raise doubt
        return options[self.made[doubt.key]]
