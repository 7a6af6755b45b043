"""Small steps that each everyday skill takes in the same way."""

from collections.abc import Mapping
from typing import Literal

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Status
from bot.core.translation import _, figure, spoken
from bot.language.tongue import tongue
from bot.skills.outcome import Outcome, say, toast
from bot.skills.skill import Handler
from bot.skills.turn import STALE_BUTTON, Turn

Holder = Literal["note", "list item", "list message", "reminder", "timer", "routine"]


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


def language_of_that(turn: Turn) -> str:
    """What to read `turn.that` in: the bot's own words are in the language that it speaks."""
    quote = turn.message.quote
    return tongue() if quote and not quote.from_bot else spoken()


def check_length(text: str, limit: int, holder: Holder) -> None:
    if len(text) <= limit:
        return
    message = {
        "note": _("That is {length} characters, and a note holds up to {limit}."),
        "list item": _("That is {length} characters, and a list item holds up to {limit}."),
        "list message": _(
            "That is {length} characters, and a message to a list holds up to {limit}."
        ),
        "reminder": _("That is {length} characters, and a reminder holds up to {limit}."),
        "timer": _("That is {length} characters, and a timer holds up to {limit}."),
        "routine": _("That is {length} characters, and a routine holds up to {limit}."),
    }[holder].format(length=figure(f"{len(text):,}"), limit=figure(f"{limit:,}"))
    raise PocketdeskError(message + " " + _("Nothing was saved."))
