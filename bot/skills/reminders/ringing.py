"""Deliver a reminder that has fallen due, and answer its Done and Snooze."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.core.errors import NotAllowedError
from bot.core.message import TERMINAL_CHAT, Message, Place
from bot.core.record import Handling
from bot.core.reply import Button, Reply, bold, filled, local_moment, strike
from bot.core.reply import Span as Styled
from bot.core.translation import N_, _
from bot.language.times.answers import Due
from bot.language.times.recurrence import wall_clock
from bot.language.times.resolve import resolve
from bot.language.times.when import Span, When
from bot.language.times.wording import full_moment
from bot.skills.everyday.turns import decline, tapped_message
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome
from bot.skills.reminders import book, setting
from bot.skills.reminders.wording import next_ring
from bot.skills.turn import STALE_BUTTON, Turn
from storage import inbox, people, reminders
from storage.database import Session
from storage.reminders import Reminder

LATE_AFTER = timedelta(seconds=30)
# A clock that is set back by less than this was only drifting.
CLOCK_SLACK = timedelta(minutes=15)
# Access that comes back through TELEGRAM_ALLOWED_USERS brings no message that could `resume`.
_HELD_FOR = timedelta(days=1)
_SNOOZES = (
    (N_("Snooze 10 min"), Span(seconds=600)),
    (
        # Translators: a button that snoozes a reminder for that long.
        N_("1 hour"),
        Span(seconds=3600),
    ),
    (N_("Tomorrow"), Span(days=1)),
)


async def take_if_due(turn: Turn) -> tuple[Reminder, datetime] | None:
    """What a timer names, and when it was due. What must not ring now is timed again."""
    reminder = await reminders.get(turn.db, turn.place.chat_id, turn.numbers(1)[0])
    due = book.due_of(reminder) if reminder else None
    if not (reminder and due) or reminder.state != "waiting" or reminder.paused_at:
        return None
    # It was changed while its timer was on the way, or the clock was set back.
    if due > turn.now or turn.message.signal != book.signal_of(reminder):
        await book.keep(turn, reminder)
        return None
    if not await _has_access(turn, reminder):
        await book.ring_at(turn, reminder, turn.now + _HELD_FOR)
        return None
    return reminder, due


def is_late(turn: Turn, due: datetime) -> bool:
    return due < turn.services.started_at <= turn.now or turn.now - due > LATE_AFTER


async def ring(turn: Turn) -> Outcome:
    if not (found := await take_if_due(turn)):
        return Outcome()
    reminder, due = found
    following = book.ring_after(reminder, turn.now)
    rung = replace(reminder, sent_at=reminder.due_at, said=None)
    rung = replace(rung, due_at=following.timestamp()) if following else replace(rung, state="sent")
    await book.keep(turn, rung)
    await book.note_as_latest(turn, rung, "rung")
    late = is_late(turn, due)
    reply = _delivery(turn, rung, due, late)
    receipt = None if late else f"rang:{_name(rung)}"
    return Outcome(
        [replace(reply, receipt=receipt)],
        tool=book.ABILITY,
        # Translators: completes “I …”.
        summary=_("sent a reminder"),
    )


async def resume(turn: Turn) -> None:
    """Ring now what fell due while this chat, or its person, had no access."""
    person = None if turn.place.is_group else turn.sender.id
    for each in await reminders.overdue(turn.db, turn.place.chat_id, person, turn.now.timestamp()):
        await book.ring_at(turn, each, turn.now)


async def _has_access(turn: Turn, reminder: Reminder) -> bool:
    if not turn.place.is_group:
        return reminder.chat_id == TERMINAL_CHAT or await book.is_known(turn, reminder.chat_id)
    group = await people.group(turn.db, reminder.chat_id)
    is_removed = reminder.by_known_person and not await book.is_known(turn, reminder.user_id)
    return group is not None and group.served and not is_removed


async def notice_clock_set_back(db: Session, now: datetime, *, terminal: bool) -> None:
    """Have `rewind` run for each reminder that a clock which ran ahead has put off or used up."""
    soon = now + CLOCK_SLACK
    found = await reminders.timed_by_a_later_clock(
        db, soon.timestamp(), (soon + _HELD_FOR).timestamp(), terminal=terminal
    )
    for reminder, last_change in found:
        place, signal = Place(reminder.chat_id, reminder.topic_id), f"rewind:{reminder.id}"
        message = Message(place, Message.from_json(last_change).sender, signal=signal)
        await inbox.set_timer(db, place.chat_id, signal, now.timestamp(), message.to_json())


async def rewind(turn: Turn) -> Outcome:
    reminder = await reminders.get(turn.db, turn.place.chat_id, turn.numbers(1)[0])
    if not reminder or reminder.due_at is None or reminder.state not in ("waiting", "sent"):
        return Outcome()
    if not reminder.repeat:
        await book.keep(turn, replace(reminder, state="waiting", sent_at=None))
    elif following := book.ring_after(reminder, turn.now):
        due_at = following.timestamp()
        if reminder.state == "waiting":  # One that is held stays overdue.
            due_at = min(due_at, reminder.due_at)
        await book.keep(turn, replace(reminder, state="waiting", due_at=due_at))
    return Outcome()


async def on_delivered(turn: Turn) -> Outcome:
    """Mark a reminder late that left on time but waited for Telegram to come back."""
    reminder_id, sent_at = turn.numbers(2)
    reminder = await reminders.get(turn.db, turn.place.chat_id, reminder_id)
    due, refused = datetime.fromtimestamp(sent_at, UTC), bool(turn.text)
    if refused or turn.now - due <= 2 * LATE_AFTER or not (reminder and reminder.sent_at):
        return Outcome()
    reply = _delivery(turn, replace(reminder, sent_at=sent_at), due, late=True)
    return Outcome([replace(reply, replaces=reply.ref)])


def _name(reminder: Reminder) -> str:
    """Names one delivery, so that its buttons work once."""
    return f"{reminder.id}:{int(reminder.sent_at or 0)}"


def _delivery(turn: Turn, reminder: Reminder, due: datetime, late: bool) -> Reply:
    zone, name = ZoneInfo(reminder.zone), _name(reminder)
    named = turn.place.is_group and turn.sender.id == reminder.user_id
    text: list[str | Styled] = ["🔔 ", bold(book.subject_of(reminder))]
    if named:
        text += ["\n", _("Set by {name}.", name=turn.sender.name)]
    if late:
        was_due = full_moment(wall_clock(due, zone), turn.now.astimezone(zone).date())
        # Translators: {time} is like “tomorrow, Wed 3 Mar at 09:00”.
        sorry = _("Sorry, this is late: it was due {time}.")
        text += ["\n", *filled(sorry, time=local_moment(was_due, due))]
    snoozes = [Button(_(each[0]), f"rem:{name}:{n}:snooze") for n, each in enumerate(_SNOOZES)]
    first_row = [Button(_("✓ Done"), f"rem:{name}:done")]
    if reminder.repeat and reminder.state == "waiting":
        first_row.append(Button(_("Stop repeating"), f"rem:{reminder.id}:cancel"))
    return Reply(text, [first_row, snoozes], ref=f"reminder:{name}")


async def on_done_button(turn: Turn) -> Outcome:
    reminder = await book.tapped(turn)
    if _is_current(turn, reminder):
        return await finish(turn, reminder)
    if reminder.repeat:  # an earlier day's delivery: only its message is left to tidy
        return _finished(turn, reminder)
    return decline(turn, _("That one is already dealt with."))


async def on_snooze_button(turn: Turn) -> Outcome:
    reminder, choice = await book.tapped(turn), turn.numbers(3)[2]
    if not 0 <= choice < len(_SNOOZES):
        raise NotAllowedError(STALE_BUTTON)
    if not _is_current(turn, reminder):
        return decline(turn, _("That one is already dealt with."))
    return await snooze(turn, reminder, When(span=_SNOOZES[choice][1]))


def _is_current(turn: Turn, reminder: Reminder) -> bool:
    return reminder.sent_at is not None and int(reminder.sent_at) == turn.numbers(2)[1]


async def finish(turn: Turn, reminder: Reminder) -> Outcome:
    """A repeating reminder goes on; done ahead of time, it skips its next ring."""
    before = reminder
    schedule, due = book.schedule_of(reminder), book.due_of(reminder)
    if schedule and due and not reminder.sent_at:
        due = book.ring_after(reminder, due)
    if schedule and due and reminder.state == "waiting":
        reminder = replace(reminder, due_at=due.timestamp())
    else:
        reminder = replace(reminder, state="done")
    return replace(
        _finished(turn, await book.change(turn, before, replace(reminder, sent_at=None))),
        undo=None if before.sent_at else book.undo_button(turn).data,
    )


def _finished(turn: Turn, reminder: Reminder) -> Outcome:
    text = filled(_("✓ Done: {subject}"), subject=strike(book.subject_of(reminder)))
    if reminder.state == "waiting":
        text += ["\n", *next_ring(book.stated_time(reminder, turn.now))]
    reply = Reply(text, replaces=tapped_message(turn))
    # Translators: completes “I …”.
    return Outcome([reply], Handling.ACTION, tool=book.ABILITY, summary=_("marked a reminder done"))


async def snooze(turn: Turn, reminder: Reminder, until: When | None) -> Outcome:
    """Ring once more. A repeating reminder keeps its schedule, and a copy rings instead."""
    book.require_right(turn, reminder)
    if reminder.repeat and reminder.state == "waiting":
        await book.keep(turn, replace(reminder, sent_at=None))
        reminder = replace(reminder, id=0)
    once = replace(
        reminder, repeat=None, repeats_from=None, state="waiting", due_at=None, sent_at=None
    )
    until = until or When(span=_SNOOZES[0][1])
    due = resolve(until, turn.now, await zone_of(turn))
    if isinstance(due, Due):
        # Translators: {time} is like “tomorrow, Wed 3 Mar at 09:00”.
        outcome = await setting.confirm(turn, once, due, _("Snoozed until {time}"))
        # Translators: completes “I …”.
        return replace(outcome, summary=_("snoozed a reminder"))
    return await setting.settle(turn, once, until)
