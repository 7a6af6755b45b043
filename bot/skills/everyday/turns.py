"""Small steps that each everyday skill takes in the same way."""

from collections.abc import Mapping

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Status
from bot.skills.outcome import Outcome, say, toast
from bot.skills.skill import Handler
from bot.skills.turn import STALE_BUTTON, Turn


def by_action(handlers: Mapping[str, Handler]) -> Handler:
    """One handler for buttons whose data is `prefix:numbers…:action`."""

    async def handle(turn: Turn) -> Outcome:
        handler = handlers.get(turn.argument.rpartition(":")[2])
        if handler is None:
            raise NotAllowedError(STALE_BUTTON)
        return await handler(turn)

    return handle


def tapped_message(turn: Turn) -> int | None:
    """The message to update in place. An undo that was typed has none."""
    return turn.message.message_id if turn.message.tap_id else None


def decline(turn: Turn, reason: str) -> Outcome:
    return toast(reason) if turn.message.tap_id else say(reason, status=Status.REFUSED)


def check_length(text: str, limit: int, what: str) -> None:
    if len(text) > limit:
        raise PocketdeskError(
            f"That is {len(text):,} characters, and {what} holds up to {limit:,}. "
            "Nothing was saved."
        )
