"""Asking which route was meant, and running a message again on it."""

from collections.abc import Iterable
from dataclasses import replace

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Record, Status, deed
from bot.core.reply import Button, Reply, excerpt
from bot.core.route import Route
from bot.core.translation import N_, _
from bot.skills.asking import expect
from bot.skills.outcome import Outcome, say
from bot.skills.record.account import record_named, still_running, took_effect
from bot.skills.record.requests import Correction
from bot.skills.turn import STALE_BUTTON, Turn
from storage import corrections

LABELS = {
    Route.DRAFT_EDIT: N_("Change the page"),
    Route.DRAFT_NEW: N_("Make a new page"),
    Route.DRAFT_MULTI: N_("Make several pages"),
    Route.DRAFT_UNDO: N_("Undo the last edit"),
    Route.DRAFT_SHARE: N_("Share the page"),
    Route.NOTE: N_("Notes"),
    Route.TODO: N_("To-do list"),
    Route.REMINDER: N_("Reminder"),
    Route.SEARCH: N_("Search the web"),
    Route.ACTION: N_("Files or terminal"),
    Route.STATUS: N_("Show my status"),
    Route.CAPABILITIES: N_("Show what I can do"),
    Route.CHAT: N_("Just chat"),
}
_LONGEST_REMEMBERED = 300


def may_use(turn: Turn, route: Route) -> bool:
    return any(
        skill.serves(route) and (turn.sender.is_owner or not skill.owners_only)
        for skill in turn.services.skills
    )


def may_redo(turn: Turn, record: Record) -> bool:
    """Only a person's own typed or spoken words are run again."""
    message = record.message
    plain = not (message.command or message.button or message.signal or message.attachments)
    return plain and bool(message.text) and not message.forwarded and _is_own(turn, record)


def choices(turn: Turn, turn_id: int, routes: Iterable[Route]) -> list[Button]:
    return [
        Button(_(LABELS[route]), f"meant:{turn_id}:{route}")
        for route in dict.fromkeys(routes)
        if may_use(turn, route)
    ]


def model_button(turn: Turn) -> Button:
    return Button(_("Ask the model instead"), f"note:{turn.id}:model")


async def ask_which(turn: Turn, options: Iterable[Route]) -> Outcome:
    buttons = choices(turn, turn.id, options)
    if len(buttons) < 2:
        return await turn.handle(turn.message, Route.CHAT)
    await expect(turn, Correction(), "meant", stays_open=False)
    question = _("I'm not sure what you'd like for “{text}”. Which is it?", text=excerpt(turn.text))
    return say(question, *([button] for button in buttons), status=Status.WAITING)


async def chosen(turn: Turn) -> Outcome:
    record = await record_named(turn, *turn.numbers(1))
    if not _is_own(turn, record):
        raise NotAllowedError(_("Only the person who asked can choose that."))
    route = next((each for each in LABELS if turn.argument == f"{record.turn_id}:{each}"), None)
    if route is None or route is record.route or not may_redo(turn, record):
        raise NotAllowedError(STALE_BUTTON)
    return await redo(turn, record, route)


async def redo(turn: Turn, record: Record, route: Route) -> Outcome:
    """Take back what can be taken back, learn the lesson, and run the message on `route`."""
    if not may_use(turn, route):
        turn.require_owner()
        raise NotAllowedError(STALE_BUTTON)
    if other := still_running(turn, record.turn_id):
        await other.stop()
        record = await turn.record_of(record.turn_id)
    await turn.rerun_once(record)
    text = record.message.text
    if len(text) <= _LONGEST_REMEMBERED:
        await corrections.add(turn.db, turn.place.chat_id, turn.sender.id, text, route)
    spent_buttons = [Reply(replaces=turn.message.message_id)] if turn.message.button else []
    # Committed now, since either step below may have to wait for the model or the browser.
    await turn.checkpoint(*spent_buttons)
    await turn.checkpoint(*await _take_back(turn, record))
    await turn.load()
    outcome = await turn.handle(record.message, route)
    return replace(outcome, correction=record.route is not Route.UNSURE)


async def _take_back(turn: Turn, record: Record) -> list[Reply]:
    done = deed(record.summary or _("acted on it"))
    stays = [Reply(_("My mistake. {deed}, and I couldn't take that back.", deed=done), silent=True)]
    if not record.undo:
        return stays if took_effect(record) else []
    tap = replace(turn.message, text="", button=record.undo, message_id=None)
    try:
        undone = await turn.handle(tap)
    except PocketdeskError:
        await turn.db.rollback()
        undone = Outcome(status=Status.FAILED)
    if undone.status is Status.FAILED or (undone.status is Status.REFUSED and not undone.replies):
        return stays if took_effect(record) else []
    # A restored page or an updated card is worth showing; the undo's own words would repeat ours.
    shown = [replace(each, silent=True) for each in undone.replies if each.file or each.replaces]
    return [
        *shown,
        Reply(_("My mistake. {deed}, and I've taken that back.", deed=done), silent=True),
    ]


def _is_own(turn: Turn, record: Record) -> bool:
    return record.message.sender.id == turn.sender.id
