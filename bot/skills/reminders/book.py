"""Keep a reminder's row and its timer in step, and say what a row means."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.core.errors import NotAllowedError
from bot.core.message import Place
from bot.core.record import Handling
from bot.core.reply import Button, Reply, Span, Text, filled, local_moment, stated_moment
from bot.core.translation import _, pgettext
from bot.language.times.answers import Due
from bot.language.times.recurrence import Schedule, wall_clock
from bot.language.times.when import Repeat
from bot.language.times.wording import calendar_day, full_moment, length, repeat_name
from bot.language.times.zones import zone_label
from bot.skills.outcome import Outcome
from bot.skills.reminders.wording import sort_name
from bot.skills.turn import Turn
from storage import people, reminders
from storage.reminders import Reminder

ABILITY = "reminders"
MAX_WAITING = 1000
_SOON_HOURS = 3


async def keep(turn: Turn, reminder: Reminder) -> Reminder:
    if not turn.message.signal:
        reminder = replace(reminder, by_known_person=await is_known(turn, reminder.user_id))
    reminder = await reminders.save(turn.db, reminder, turn.id, turn.now.timestamp())
    if reminder.state == "waiting" and not reminder.paused_at and (due := due_of(reminder)):
        await ring_at(turn, reminder, due)
    else:
        await turn.cancel_timer(signal_of(reminder))
    return reminder


async def is_known(turn: Turn, user_id: int) -> bool:
    """Whether this person has access of their own, and not only through a group."""
    owners = turn.services.settings.telegram_allowed_users
    return await people.role_of(turn.db, user_id, owners) is not None


async def change(turn: Turn, old: Reminder, new: Reminder) -> Reminder:
    """Keep a change that `undo_button` takes back."""
    require_right(turn, old)
    new = await keep(
        turn, replace(new, earlier=json.dumps(vars(replace(old, earlier=None, said=None))))
    )
    await note_as_latest(turn, new)
    return new


def undo_button(turn: Turn) -> Button:
    return Button(_("Undo"), f"rem:{turn.id}:restore")


def changed(turn: Turn, text: Text, summary: str, replaces: int | None = None) -> Outcome:
    undo = undo_button(turn)
    reply = Reply(text, [[undo]], replaces=replaces)
    return Outcome([reply], Handling.ACTION, tool=ABILITY, summary=summary, undo=undo.data)


async def ring_at(turn: Turn, reminder: Reminder, moment: datetime) -> None:
    """Sets the timer alone, so the reminder still says when it was due."""
    await turn.set_timer(signal_of(reminder), moment, Place(reminder.chat_id, reminder.topic_id))


def signal_of(reminder: Reminder) -> str:
    return f"{'due' if reminder.plan else 'ring'}:{reminder.id}"


def timed(reminder: Reminder, due: Due) -> Reminder:
    schedule = due.schedule
    return replace(
        reminder,
        state="waiting",
        due_at=due.at.timestamp(),
        zone=due.zone.key,
        repeat=schedule.repeat.model_dump_json(exclude_defaults=True) if schedule else None,
        repeats_from=schedule.start.isoformat() if schedule else None,
        said=None,
        sent_at=None,
        paused_at=None,
    )


def due_of(reminder: Reminder) -> datetime | None:
    return None if reminder.due_at is None else datetime.fromtimestamp(reminder.due_at, UTC)


def schedule_of(reminder: Reminder) -> Schedule | None:
    if not (reminder.repeat and reminder.repeats_from):
        return None
    start = datetime.fromisoformat(reminder.repeats_from)
    return Schedule(start, ZoneInfo(reminder.zone), Repeat.model_validate_json(reminder.repeat))


def ring_after(reminder: Reminder, moment: datetime) -> datetime | None:
    """The next ring of a repeating reminder that is not skipped."""
    if not (schedule := schedule_of(reminder)):
        return None
    due = schedule.next_after(moment)
    for start, end in json.loads(reminder.skips or "[]"):
        if due and start <= due.timestamp() < end:
            due = schedule.next_after(datetime.fromtimestamp(end - 1, UTC))
    return due


def subject_of(reminder: Reminder) -> str:
    return reminder.text or sort_name(reminder.sort)


def time_of(reminder: Reminder, now: datetime, zone: ZoneInfo) -> list[str | Span]:
    """ "tomorrow, Wed 3 Mar at 09:00, then every day"."""
    due, today = due_of(reminder), now.astimezone(zone).date()
    if due is None:
        # Translators: stands in place of a reminder's time.
        return [_("no time yet")]
    if reminder.paused_at:
        return [pgettext("in place of a reminder's time", "paused")]
    first = stated_moment(full_moment(wall_clock(due, zone), today), due)
    if not (schedule := schedule_of(reminder)):
        return [first]
    return filled(
        # Translators: such as “Wed 3 Mar at 09:00, then every day”.
        _("{time}, then {repeat}"),
        time=first,
        repeat=repeat_name(schedule.repeat, today),
    )


def stated_time(reminder: Reminder, now: datetime) -> list[str | Span]:
    """The day, time and zone, as a confirmation gives them."""
    text = [*time_of(reminder, now, ZoneInfo(reminder.zone)), f" ({zone_label(reminder.zone)})"]
    due = due_of(reminder)
    soon = due and 0 < (due - now).total_seconds() < _SOON_HOURS * 3600 and not reminder.repeat
    if due and soon:
        # Translators: such as “today, Wed 3 Mar at 09:00 (UTC), in 20 min”.
        return filled(_("{time}, in {length}"), time=text, length=length(due - now))
    return text


async def readers_time(turn: Turn, due: datetime) -> list[str | Span]:
    """A line for readers whose zone is not known: a group's, and a member who never named one."""
    sender = turn.sender
    if not turn.place.is_group and (sender.is_owner or await reminders.zone(turn.db, sender.id)):
        return []
    utc = due.astimezone(UTC)
    words = f"{calendar_day(utc.date(), turn.now.date())} {utc:%H:%M} UTC"
    return ["\n", *filled(_("Your time: {time}"), time=local_moment(words, due))]


def may_change(turn: Turn, reminder: Reminder) -> bool:
    sender = turn.sender
    return reminder.user_id == sender.id or (sender.is_owner and not sender.anonymous)


def require_right(turn: Turn, reminder: Reminder) -> None:
    if not may_change(turn, reminder):
        raise NotAllowedError(_("Only the person who set that reminder can change it."))


async def tapped(turn: Turn) -> Reminder:
    """The reminder that a button names, if it is this chat's and this person may change it."""
    reminder = await reminders.get(turn.db, turn.place.chat_id, turn.numbers(1)[0])
    if reminder is None:
        raise NotAllowedError(_("That reminder is gone."))
    require_right(turn, reminder)
    return reminder


async def note_as_latest(turn: Turn, reminder: Reminder, key: str = "set") -> None:
    await turn.remember(f"reminder {key} {turn.sender.id}", reminder.id)


async def latest(turn: Turn, *keys: str, just_now: bool = False) -> Reminder | None:
    """What "it" means: the reminder replied to, else this person's last "set" or "rung" one."""
    quote = turn.message.quote
    prefix, _colon, number = ((quote and quote.ref) or "").partition(":")
    if prefix == "reminder":
        return await reminders.get(turn.db, turn.place.chat_id, int(number.partition(":")[0]))
    names = [f"reminder {key} {turn.sender.id}" for key in keys]
    known = [name for name in names if turn.recall(name, just_now=just_now)]
    if not known:
        return None
    newest = max(known, key=lambda name: turn.conversation.memory[name][0])
    return await reminders.get(turn.db, turn.place.chat_id, turn.recall(newest))
