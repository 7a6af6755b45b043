"""Reminders as an iCalendar file, which calendar apps import with their repeats and alarms."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import islice

from dateutil.rrule import rrulestr

from bot.language.times.recurrence import instant
from bot.skills.reminders import book
from storage.reminders import Reminder

_ZONE_YEARS = 25
_MOST_SKIPPED = 1000  # A calendar must list each one, so a longer silence counts as a pause.


def calendar_file(reminders: Iterable[Reminder], now: datetime) -> tuple[bytes, int]:
    """The file, and how many reminders it leaves out as paused."""
    from icalendar import Alarm, Calendar, Event, vRecur

    calendar, left_out = Calendar(), 0
    calendar.add("prodid", "-//Pocketdesk//Reminders//EN")
    calendar.add("version", "2.0")
    for reminder in reminders:
        if not (due := book.due_of(reminder)):
            continue
        schedule = book.schedule_of(reminder)
        # Only a repeat by the calendar follows a zone's clock changes.
        zone = schedule.zone if schedule and not schedule.repeat.elapses else UTC
        skipped = list(islice(_skipped(reminder, due, zone), _MOST_SKIPPED + 1))
        if reminder.paused_at or len(skipped) > _MOST_SKIPPED:
            left_out += 1
            continue
        event, alarm = Event(), Alarm()
        event.add("uid", f"{reminder.id}-{int(reminder.created_at)}@pocketdesk")
        event.add("dtstamp", now.astimezone(UTC))
        event.add("summary", book.subject_of(reminder))
        event.add("dtstart", due.astimezone(zone))
        if skipped:
            event.add("exdate", skipped)
        if schedule:
            until = schedule.repeat.until
            end = f";UNTIL={instant(until, schedule.zone):%Y%m%dT%H%M%SZ}" if until else ""
            event.add("rrule", vRecur.from_ical(schedule.rule() + end))
        alarm.add("action", "DISPLAY")
        alarm.add("description", book.subject_of(reminder))
        alarm.add("trigger", timedelta(0))
        event.add_component(alarm)
        calendar.add_component(event)
    first, last = now.date() - timedelta(366), now.date() + timedelta(366 * _ZONE_YEARS)
    calendar.add_missing_timezones(first, last)
    return bytes(calendar.to_ical()), left_out


def _skipped(reminder: Reminder, due: datetime, zone: tzinfo) -> Iterator[datetime]:
    """The times after the next ring at which the series stays silent."""
    if not (schedule := book.schedule_of(reminder)):
        return
    for start, end in json.loads(reminder.skips or "[]"):
        first = schedule.next_after(max(due, datetime.fromtimestamp(start - 1, UTC)))
        for moment in rrulestr(schedule.rule(), dtstart=first.astimezone(zone)) if first else ():
            if moment.timestamp() >= end:
                break
            yield moment
