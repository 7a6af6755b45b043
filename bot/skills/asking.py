"""A request that lacks a field waits in the conversation's memory for the answer."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.record import Status
from bot.core.reply import Button, Text
from bot.core.request import UNMARKED, Request
from bot.core.route import Asked
from bot.core.translation import N_, _
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn

_OPEN_FOR_SECONDS = 3600
_LEFT = N_("All right, I left it.")


class NeverMind(Request):
    say: str = _LEFT


async def never_mind(turn: Turn, request: NeverMind) -> Outcome:
    return say(_(request.say))


async def ask_for(
    turn: Turn,
    request: Request,
    field: str,
    question: Text,
    *buttons: Sequence[Button],
    never_mind: str = _LEFT,
) -> Outcome:
    """Ask. The answer comes back as this request with the field filled."""
    await expect(turn, request, field, never_mind)
    return say(question, *buttons, status=Status.WAITING)


async def expect(
    turn: Turn, request: Request, field: str, never_mind: str = _LEFT, *, stays_open: bool = True
) -> None:
    """What is known waits as its marks. A question takes the place of its older twin."""
    marks = {name: words for name, words in request.marks.items() if name not in (field, UNMARKED)}
    for old in _all(turn):
        if not _is_open(turn, old) or (old.kind, old.marks) == (request.kind(), marks):
            await turn.remember(old.key, None)
    until = turn.now.timestamp() + _OPEN_FOR_SECONDS * stays_open
    asked = {"kind": request.kind(), "field": field, "marks": marks, "never_mind": never_mind}
    await turn.remember(f"{_prefix(turn)}{turn.id}", asked | {"until": until})


async def close(turn: Turn, kind: type[Request]) -> None:
    """For a question that a button has answered."""
    for asked in _all(turn):
        if asked.kind == kind.kind():
            await turn.remember(asked.key, None)


def open_questions(turn: Turn) -> list[Asked]:
    return [asked for asked in _all(turn) if _is_open(turn, asked)]


def _is_open(turn: Turn, asked: Asked) -> bool:
    return asked.just_now or turn.now.timestamp() < asked.until


def _all(turn: Turn) -> list[Asked]:
    memory, previous = turn.conversation.memory, turn.conversation.previous
    # All that the parts of one message asked was asked just now.
    part = previous.message.part if previous else None
    last = part.of if part else previous.turn_id if previous else None
    keys = sorted(
        (key for key in memory if key.startswith(_prefix(turn))), key=lambda k: -memory[k][0]
    )
    return [
        replace(
            Asked(**memory[key][1]), key=key, just_now=last is not None and last <= memory[key][0]
        )
        for key in keys
    ]


def _prefix(turn: Turn) -> str:
    return f"asked {turn.sender.id} "
