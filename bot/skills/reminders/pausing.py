"""Skip some of a repeating reminder's rings, or pause any reminder until it is resumed."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.core.record import Status
from bot.core.reply import Button, Span, bold, filled
from bot.core.translation import _, pgettext
from bot.language.times.recurrence import instant
from bot.language.times.wording import calendar_day
from bot.skills.everyday.zone import today_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book
from bot.skills.reminders.fields import Period
from bot.skills.reminders.requests import PauseReminder, SkipReminder
from bot.skills.reminders.wording import next_ring
from bot.skills.turn import Turn
from storage.reminders import Reminder


async def skip(turn: Turn, found: Sequence[Reminder], request: SkipReminder) -> Outcome:
    pauses = isinstance(request, PauseReminder)
    if pauses and not (request.when and request.when.first):
        now = turn.now.timestamp()
        paused = [replace(each, paused_at=each.paused_at or now) for each in found]
        # Translators: completes “I …”.
        return await _keep(turn, found, paused, _("Paused {subject}."), _("paused a reminder"))
    if once := next((each for each in found if not each.repeat), None):
        message = _("{subject} rings only once, so I changed nothing. Move it, or cancel it?")
        text = filled(message, subject=bold(book.subject_of(once)))
        return say(text, [Button(_("Cancel it"), f"rem:{once.id}:cancel")], status=Status.WAITING)
    skipped = [_without(each, request.when or Period(), turn.now) for each in found]
    if skipped == list(found):
        message = _("{subject} doesn't ring then, so I changed nothing.")
        text = filled(message, subject=bold(book.subject_of(found[0])))
        following = next_ring(book.stated_time(found[0], turn.now))
        return say([*text, " ", *following], status=Status.REFUSED)
    today, period = await today_of(turn), request.when or Period()
    days = [calendar_day(day, today) for day in dict.fromkeys([period.first, period.last]) if day]
    when = days[0] if days else pgettext("how often a reminder is skipped", "once")
    if days[1:]:
        # Translators: from one date to another.
        when = _("{first_day} to {last_day}", first_day=days[0], last_day=days[1])
    if pauses:
        message, summary = _("Paused {subject} ({days})."), _("paused a reminder")
    else:
        message = _("Skipped {subject} ({days}).")
        # Translators: completes “I …”.
        summary = _("skipped a reminder")
    return await _keep(turn, found, skipped, message, summary, when)


def _without(reminder: Reminder, period: Period, now: datetime) -> Reminder:
    due, zone = book.due_of(reminder), ZoneInfo(reminder.zone)
    if due is None:
        return reminder
    start, end = due, due + timedelta(seconds=1)
    if period.first and period.last:
        days = (period.first, period.last + timedelta(1))
        start, end = (instant(datetime.combine(day, time()), zone) for day in days)
    first = due if due >= start else book.ring_after(reminder, start - timedelta(seconds=1))
    if first is None or first >= end:
        return reminder
    gaps = [gap for gap in json.loads(reminder.skips or "[]") if gap[1] > now.timestamp()]
    reminder = replace(
        reminder, skips=json.dumps(sorted([*gaps, [start.timestamp(), end.timestamp()]]))
    )
    following = book.ring_after(reminder, due) if first == due else due
    return (
        replace(reminder, due_at=following.timestamp())
        if following
        else replace(reminder, state="done")
    )


async def resume(turn: Turn, found: Sequence[Reminder]) -> Outcome:
    if not (held := [each for each in found if each.paused_at or each.skips]):
        text = filled(_("{subject} isn't paused."), subject=bold(book.subject_of(found[0])))
        return say(text, status=Status.REFUSED)
    running = [_resumed(each, turn.now) for each in held]
    # Translators: completes “I …”.
    return await _keep(turn, held, running, _("Resumed {subject}."), _("resumed a reminder"))


def _resumed(reminder: Reminder, now: datetime) -> Reminder:
    running, due = replace(reminder, paused_at=None, skips=None), reminder.due_at
    if following := book.ring_after(running, now):
        due = following.timestamp()
    elif due and reminder.paused_at and reminder.sort == "timer":
        due += now.timestamp() - reminder.paused_at
    return replace(running, due_at=due)


async def _keep(
    turn: Turn,
    old: Sequence[Reminder],
    new: Sequence[Reminder],
    message: str,
    summary: str,
    days: str = "",
) -> Outcome:
    text: list[str | Span] = []
    for before, after in zip(old, new, strict=True):
        await book.change(turn, before, after)
        following = next_ring(book.stated_time(after, turn.now))
        if after.paused_at:
            following = [_("Say “resume it” to go on.")]
        elif after.state != "waiting":
            following = [_("It has no rings left.")]
        told = filled(message, subject=bold(book.subject_of(after)), days=days)
        text += ["\n", "⏰ ", *told, " ", *following]
    return book.changed(turn, text[1:], summary)
