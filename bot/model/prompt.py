from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Line:
    """One message of a prompt."""

    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[bytes, ...] = ()
    reasoning: str = ""
    """Closed reasoning, after which the model goes on with this message."""


Prompt = Sequence[Line]


def system(text: str) -> Line:
    return Line("system", text)


def user(text: str, *images: bytes) -> Line:
    return Line("user", text, images)


def assistant(text: str) -> Line:
    return Line("assistant", text)


def exchanges(pairs: Iterable[tuple[str, str]]) -> list[Line]:
    """Questions and their answers, as turns."""
    return [line for asked, answer in pairs for line in (user(asked), assistant(answer))]
