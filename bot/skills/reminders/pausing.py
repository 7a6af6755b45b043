"""Skip some of a repeating reminder's rings, or pause any reminder until it is resumed."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.core.record import Status
from bot.core.reply import Button, Span, bold
from bot.language.times.recurrence import instant
from bot.language.times.wording import calendar_day
from bot.skills.everyday.zone import today_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book
from bot.skills.reminders.fields import Period
from bot.skills.reminders.requests import PauseReminder, SkipReminder
from bot.skills.turn import Turn
from storage.reminders import Reminder


async def skip(turn: Turn, found: Sequence[Reminder], request: SkipReminder) -> Outcome:
    pauses = isinstance(request, PauseReminder)
    if pauses and not (request.when and request.when.first):
        now = turn.now.timestamp()
        paused = [replace(each, paused_at=each.paused_at or now) for each in found]
        return await _keep(turn, found, paused, "Paused")
    if once := next((each for each in found if not each.repeat), None):
        text: list[str | Span] = [
            bold(book.subject_of(once)),
            " rings only once, so I changed nothing. Move it, or cancel it?",
        ]
        return say(text, [Button("Cancel it", f"rem:{once.id}:cancel")], status=Status.WAITING)
    skipped = [_without(each, request.when or Period(), turn.now) for each in found]
    if skipped == list(found):
        text = [bold(book.subject_of(found[0])), " doesn't ring then, so I changed nothing. "]
        return say([*text, "Next: ", *book.stated_time(found[0], turn.now)], status=Status.REFUSED)
    today, period = await today_of(turn), request.when or Period()
    days = dict.fromkeys(calendar_day(day, today) for day in (period.first, period.last) if day)
    when = f" ({' to '.join(days) or 'once'})"
    return await _keep(turn, found, skipped, "Paused" if pauses else "Skipped", when)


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
        return say([bold(book.subject_of(found[0])), " isn't paused."], status=Status.REFUSED)
    return await _keep(turn, held, [_resumed(each, turn.now) for each in held], "Resumed")


def _resumed(reminder: Reminder, now: datetime) -> Reminder:
    running, due = replace(reminder, paused_at=None, skips=None), reminder.due_at
    if following := book.ring_after(running, now):
        due = following.timestamp()
    elif due and reminder.paused_at and reminder.sort == "timer":
        due += now.timestamp() - reminder.paused_at
    return replace(running, due_at=due)


async def _keep(
    turn: Turn, old: Sequence[Reminder], new: Sequence[Reminder], verb: str, when: str = ""
) -> Outcome:
    text: list[str | Span] = []
    for before, after in zip(old, new, strict=True):
        await book.change(turn, before, after)
        following = ["Next: ", *book.stated_time(after, turn.now)]
        if after.paused_at or after.state != "waiting":
            following = [
                "Say “resume it” to go on." if after.paused_at else "It has no rings left."
            ]
        text += ["\n", f"⏰ {verb} ", bold(book.subject_of(after)), f"{when}. ", *following]
    return book.changed(turn, text[1:], f"{verb.lower()} a reminder")
