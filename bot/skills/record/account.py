"""Tells what the journal says about a turn."""

from bot.core.record import Handling, Record, Status
from bot.core.reply import excerpt
from bot.core.route import Layer, Route
from bot.skills.turn import Turn
from storage import journal

EXPLAINED = "explained an earlier turn"
_LOOK_BACK = 20

_TAKEN_AS = {
    Route.CHAT: "conversation",
    Route.CAPABILITIES: "a question about what I can do",
    Route.STATUS: "a question about how I'm running",
    Route.NOTE: "a request about your notes",
    Route.TODO: "a to-do request",
    Route.REMINDER: "a reminder request",
    Route.DRAFT_NEW: "a request for a new page",
    Route.DRAFT_MULTI: "a request for several pages",
    Route.DRAFT_EDIT: "a change to the page",
    Route.DRAFT_UNDO: "a request for another version of the page",
    Route.DRAFT_SHARE: "a request to share the page",
    Route.SEARCH: "a web search",
    Route.ACTION: "a job for the workspace or terminal",
}
_ENDING = {
    Status.WAITING: "I left it waiting for your answer.",
    Status.REFUSED: "It did not go ahead.",
    Status.FAILED: "It failed.",
    Status.STOPPED: "It was stopped before it finished.",
    Status.RUNNING: "It is still running.",
}
_REASON: dict[str, str] = {
    Layer.RULE: "Its wording matched one of my rules.",
    Layer.CLASSIFIER: "That was my best guess from its wording.",
    Layer.MODEL: "I was unsure of its wording, and that is how the model read it.",
    Layer.FALLBACK: "That was a rough guess: my sentence encoder isn't loaded.",
    Layer.CORRECTION: "You once told me to take a message like it that way.",
}


async def recent(turn: Turn) -> list[Record]:
    """Earlier turns, newest first, without the explanations. The sender's own, if they have any."""
    place = turn.place
    entries = await journal.before(turn.db, place.chat_id, place.topic_id, turn.id, _LOOK_BACK)
    records = [Record.of(entry) for entry in entries if entry.summary != EXPLAINED]
    running = [each.running_record() for each in turn.lanes.turns if each.id < turn.id]
    unique = {each.turn_id: each for each in [*running, *records] if each}
    records = [unique[turn_id] for turn_id in sorted(unique, reverse=True)]
    return [each for each in records if each.message.sender.id == turn.sender.id] or records


def still_running(turn: Turn, turn_id: int) -> Turn | None:
    return next((each for each in turn.lanes.turns if each.id == turn_id != turn.id), None)


async def record_named(turn: Turn, turn_id: int) -> Record:
    other = still_running(turn, turn_id)
    return (other and other.running_record()) or await turn.record_of(turn_id)


def took_effect(record: Record) -> bool:
    return record.handled_as is Handling.ACTION and record.status is Status.DONE


async def last_deed(turn: Turn) -> str:
    """The account of the previous turn if it did something, else nothing."""
    records = await recent(turn)
    return account(records[0]) if records and took_effect(records[0]) else ""


def account(record: Record) -> str:
    """What was asked, how it was taken and what came of it."""
    sentences = [_reading(record)]
    if record.handled_as is Handling.CONVERSATION and record.route is Route.CHAT:
        sentences.append("I only talked: nothing was saved, changed or run.")
    elif record.summary:
        sentences.append(f"I {record.summary.rstrip('.')}.")
    return " ".join(filter(None, [*sentences, _ENDING.get(record.status)]))


def reason(record: Record) -> str:
    return _REASON.get(record.by, "") if record.route is not Route.UNSURE else ""


def handling(record: Record) -> str:
    tool = f" using {record.tool}" if record.tool else ""
    return f"handled as {record.handled_as}{tool}, status {record.status}"


def _reading(record: Record) -> str:
    message = record.message
    if message.button is not None:
        return "You tapped a button."
    if message.command:
        return f"You sent /{message.command}."
    said = f"“{excerpt(message.text)}”" if message.text else "what you sent"
    if record.route is Route.UNSURE:
        return f"I wasn't sure what {said} was for, so I asked."
    return f"I took {said} as {_TAKEN_AS[record.route]}." if record.route else f"I got {said}."
