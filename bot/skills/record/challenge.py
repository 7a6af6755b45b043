"""Answers questions about the last turn from the record, never from the model."""

from dataclasses import replace

from bot.core.record import Handling, Record, Status
from bot.core.reply import Button, Reply, Span, italic
from bot.core.route import Entrance, Route
from bot.core.translation import _
from bot.language.phrasing import spoken
from bot.skills.asking import expect
from bot.skills.outcome import Outcome, say
from bot.skills.record import phrases
from bot.skills.record.account import (
    EXPLAINED,
    account,
    handling,
    reason,
    recent,
    record_named,
    took_effect,
)
from bot.skills.record.redo import choices, may_redo, redo
from bot.skills.record.requests import Correction, Redo
from bot.skills.turn import Turn

_USUAL_SECOND_CHOICES = (Route.CHAT, Route.NOTE, Route.TODO, Route.REMINDER, Route.SEARCH)
_MOST_CHOICES = 4
# Closing or renaming a draft comes in by these, and is recorded on the same route as an edit.
_UNROUTED = (Entrance.CLAIM, Entrance.BUTTON, Entrance.COMMAND)
_CAME_TO_NOTHING = (Status.FAILED, Status.REFUSED)


async def why(turn: Turn) -> Outcome:
    if not (records := await recent(turn)):
        return _explanation(say(_("I have no earlier message on record in this conversation.")))
    subject = records[0]
    # "Why did you make that a task?" may come after a "huh?" or a "thanks".
    deed = next((each for each in records if each.route is not Route.CHAT), None)
    if deed and deed.route is phrases.deed_named(spoken(turn.text)):
        subject = deed
    return await _explain(turn, subject, [account(subject), reason(subject)])


async def agreed(turn: Turn, request: Redo) -> Outcome:
    return await redo(turn, await record_named(turn, request.turn_id), request.meant)


async def dispute(turn: Turn) -> Outcome | None:
    """A disputed answer is for the model to improve; only a disputed deed is for the record."""
    records = await recent(turn)
    if not records or records[0].handled_as is Handling.CONVERSATION:
        return None
    return await _explain(turn, records[0], [_("Sorry."), account(records[0])])


def _here(turn: Turn, route: Route | None) -> Route | None:
    """With no draft open, "the page" can only be a new one."""
    closed = turn.conversation.draft_id is None
    return Route.DRAFT_NEW if route is Route.DRAFT_EDIT and closed else route


async def correct(turn: Turn, request: Correction) -> Outcome | None:
    words, records = spoken(turn.text), await recent(turn)
    meant = _here(turn, request.meant or phrases.corrected_to(words))
    if not (meant and records) or records[0].route is meant or not may_redo(turn, records[0]):
        return None
    if records[0].route is Route.DRAFT_EDIT and phrases.PHRASES.find("may_be_on_the_page", words):
        return None
    return await redo(turn, records[0], meant)


async def confirm_or_deny(turn: Turn) -> Outcome:
    """Says yes or no only where the record settles it. An earlier turn may have done the thing."""
    if not (records := await recent(turn)):
        return await why(turn)
    words = spoken(turn.text)
    last, routes = records[0], phrases.could_have_done(words)
    deeds = [
        each for each in records if each.route in routes and each.status not in _CAME_TO_NOTHING
    ]
    if last not in deeds:
        sentences = [_("No, I didn't do that for your last message."), account(last)]
        sentences += [
            "\n\n" + _("Before that: {account}", account=account(deed)) for deed in deeds[:1]
        ]
    else:
        certain = routes == phrases.PAGE_CHANGES and took_effect(last) and last.by not in _UNROUTED
        sentences = [_("Yes, I did.") if certain else _("Here is what happened."), account(last)]
    wanted = None if last.route in routes else _here(turn, phrases.topic_of(words))
    return await _explain(turn, last, sentences, wanted)


async def _explain(
    turn: Turn, record: Record, sentences: list[str], wanted: Route | None = None
) -> Outcome:
    buttons = _offers(turn, record, wanted)
    told = " ".join(filter(None, sentences)).replace(" \n", "\n")
    text: list[str | Span] = [
        told,
        "\n\n",
        italic(_("On record: {handling}.", handling=handling(record))),
    ]
    if buttons:
        text.append("\n\n" + _("Shall I redo it another way?"))
        if buttons[0].data.endswith(f":{wanted}"):
            marks = {"turn_id": [str(record.turn_id)], "meant": [str(wanted)]}
            await expect(turn, Redo(marks=marks), "agreed", stays_open=False)
    rows = [buttons[at : at + 2] for at in range(0, len(buttons), 2)]
    if record.undo and took_effect(record):
        rows.append([Button(_("Just undo it"), record.undo)])
    return _explanation(Outcome([Reply(text, rows)], Handling.LOOKUP))


def _offers(turn: Turn, record: Record, wanted: Route | None) -> list[Button]:
    if not may_redo(turn, record):
        return []
    page = Route.DRAFT_EDIT if turn.conversation.draft_id is not None else None
    routes = [wanted, page, *_USUAL_SECOND_CHOICES]
    others = [route for route in routes if route and route is not record.route]
    return choices(turn, record.turn_id, others)[:_MOST_CHOICES]


def _explanation(outcome: Outcome) -> Outcome:
    return replace(outcome, summary=EXPLAINED)
