"""A result, and what "that" means after it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.request import Request
from bot.core.translation import ENGLISH, joined, spoken
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn

_RESULT = "reckoned"
_POINTERS = ("that", "it", "this", "there", "then", "the answer", "the result")


async def answer(turn: Turn, request: Request, text: str, summary: str, **results: str) -> Outcome:
    await turn.remember_answer(text, asked=request.words)
    await turn.remember(_RESULT, {"text": text, **results})
    return replace(say(text), summary=summary)


def points_back(words: str) -> bool:
    return words.strip().lower() in _POINTERS


def last(turn: Turn, result: str) -> str | None:
    """A result of the answer that "that" means. An older one would be a wrong guess."""
    kept: dict[str, str] = turn.recall(_RESULT) or {}
    return kept.get(result) if kept.get("text") == turn.that else None


def meant(turn: Turn, words: str, result: str) -> str | None:
    """The words themselves, or the result that they point back to."""
    return last(turn, result) if points_back(words) else words


def any_of(names: Sequence[str]) -> str:
    """As in "a or b or c"."""
    return " or ".join(names) if spoken() == ENGLISH else joined(names, "or")
