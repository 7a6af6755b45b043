"""How a turn was handled, as the journal keeps it."""

from dataclasses import dataclass
from enum import StrEnum

from bot.core.message import Message
from bot.core.reply import Span, Text, filled, plain
from bot.core.route import Route
from bot.core.translation import _
from storage.journal import Entry


class Handling(StrEnum):
    FIXED = "a fixed reply"
    LOOKUP = "a saved-data lookup"
    ACTION = "an action"
    CONVERSATION = "conversation"


class Status(StrEnum):
    DONE = "done"
    WAITING = "waiting"
    """For an approval or an answer."""
    REFUSED = "refused"
    FAILED = "failed"
    STOPPED = "stopped"
    RUNNING = "running"


def styled_deed(summary: Text) -> list[str | Span]:
    """A summary as the start of a sentence: "saved a note" gives "I saved a note"."""
    # Translators: a summary tells what the bot did, and starts in lower case: “saved a note”.
    # Translate each summary as a whole first-person clause, with its pronoun if one is needed,
    # and this frame as just “{summary}”. The bot adds the capital.
    first, *rest = filled(_("I {summary}"), summary=summary) or [""]
    return [first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest]


def deed(summary: str) -> str:
    return plain(styled_deed(summary.rstrip(".")))


@dataclass(frozen=True)
class Record:
    turn_id: int
    message: Message
    route: Route | None
    by: str
    handled_as: Handling
    status: Status
    tool: str | None = None
    summary: str = ""
    undo: str | None = None

    @staticmethod
    def of(entry: Entry) -> "Record":
        return Record(
            entry.id,
            Message.from_json(entry.message),
            Route(entry.route) if entry.route else None,
            entry.decided_by,
            Handling(entry.handled_as),
            Status(entry.status),
            entry.tool,
            entry.summary,
            entry.undo,
        )
