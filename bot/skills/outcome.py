from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.message import Message
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Text
from bot.core.route import Route


@dataclass(frozen=True)
class Outcome:
    """A turn's replies, and the truth about it for the record."""

    replies: Sequence[Reply] = ()
    handled_as: Handling = Handling.FIXED
    status: Status = Status.DONE
    tool: str | None = None
    """The registry name of what was used."""
    summary: str = ""
    """Completes "I …": "saved a note"."""
    undo: str | None = None
    """The data of a button that takes it back, pressed when the turn proves a misroute."""
    route: Route | None = None
    """For the record, where that is not the route that led here."""
    correction: bool = False
    """This turn mended a misroute."""
    toast: str = ""
    """After a tap: a short line that only the person who tapped sees."""
    parts: Sequence[Message] = ()
    """The message's requests, which are in the inbox under the ids that follow this turn's."""


def say(text: Text, *buttons: Sequence[Button], status: Status = Status.DONE) -> Outcome:
    """One fixed reply, with any rows of buttons."""
    return Outcome([Reply(text, buttons)], status=status)


def toast(text: str) -> Outcome:
    """Turn a tap down without a message in the chat."""
    return Outcome(status=Status.REFUSED, toast=text)
