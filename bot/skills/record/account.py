"""Tells what the journal says about a turn."""

from bot.core import labels
from bot.core.record import Handling, Record, Status, deed
from bot.core.reply import excerpt
from bot.core.route import Layer, Route
from bot.core.translation import N_, _
from bot.skills.turn import Turn
from storage import journal

EXPLAINED = "explained an earlier turn"
"""Stored as it is in every language, since such turns are known by it."""
_LOOK_BACK = 20

_TAKEN_AS = {
    # Translators: {said} is a quoted message, or “what you sent”.
    Route.CHAT: N_("I took {said} as conversation."),
    Route.CAPABILITIES: N_("I took {said} as a question about what I can do."),
    Route.STATUS: N_("I took {said} as a question about how I'm running."),
    Route.NOTE: N_("I took {said} as a request about your notes."),
    Route.TODO: N_("I took {said} as a to-do request."),
    Route.REMINDER: N_("I took {said} as a reminder request."),
    Route.DRAFT_NEW: N_("I took {said} as a request for a new page."),
    Route.DRAFT_MULTI: N_("I took {said} as a request for several pages."),
    Route.DRAFT_EDIT: N_("I took {said} as a change to the page."),
    Route.DRAFT_UNDO: N_("I took {said} as a request for another version of the page."),
    Route.DRAFT_SHARE: N_("I took {said} as a request to share the page."),
    Route.SEARCH: N_("I took {said} as a web search."),
    Route.ACTION: N_("I took {said} as a job for the workspace or terminal."),
}
_ENDING = {
    Status.WAITING: N_("I left it waiting for your answer."),
    Status.REFUSED: N_("It did not go ahead."),
    Status.FAILED: N_("It failed."),
    Status.STOPPED: N_("It was stopped before it finished."),
    Status.RUNNING: N_("It is still running."),
}
_REASON: dict[str, str] = {
    Layer.RULE: N_("Its wording matched one of my rules."),
    Layer.CLASSIFIER: N_("That was my best guess from its wording."),
    Layer.MODEL: N_("I was unsure of its wording, and that is how the model read it."),
    Layer.FALLBACK: N_("That was a rough guess: my sentence encoder isn't loaded."),
    Layer.CORRECTION: N_("You once told me to take a message like it that way."),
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
        sentences.append(_("I only talked: nothing was saved, changed or run."))
    elif record.summary:
        sentences.append(f"{deed(record.summary)}.")
    return " ".join(filter(None, [*sentences, _(_ENDING.get(record.status, ""))]))


def reason(record: Record) -> str:
    return _(_REASON.get(record.by, "")) if record.route is not Route.UNSURE else ""


def handling(record: Record) -> str:
    how, status = labels.of_handling(record.handled_as), labels.of_status(record.status)
    if record.tool:
        return _(
            "handled as {how} using {tool}, status {status}",
            how=how,
            tool=record.tool,
            status=status,
        )
    return _("handled as {how}, status {status}", how=how, status=status)


def _reading(record: Record) -> str:
    message = record.message
    if message.button is not None:
        return _("You tapped a button.")
    if message.command:
        return _("You sent /{command}.", command=message.command)
    said = _("“{words}”", words=excerpt(message.text)) if message.text else _("what you sent")
    if record.route is Route.UNSURE:
        return _("I wasn't sure what {said} was for, so I asked.", said=said)
    return _(_TAKEN_AS[record.route], said=said) if record.route else _("I got {said}.", said=said)
