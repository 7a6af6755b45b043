"""Reminders as an iCalendar file, which calendar apps import with their repeats and alarms."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.language.times.recurrence import instant
from bot.skills.reminders import book
from storage.reminders import Reminder

_ZONE_YEARS = 25


def calendar_file(reminders: Iterable[Reminder], now: datetime) -> bytes:
    from icalendar import Alarm, Calendar, Event, vRecur

    calendar = Calendar()
    calendar.add("prodid", "-//Pocketdesk//Reminders//EN")
    calendar.add("version", "2.0")
    for reminder in reminders:
        if not (due := book.due_of(reminder)):
            continue
        event, alarm, schedule = Event(), Alarm(), book.schedule_of(reminder)
        event.add("uid", f"{reminder.id}-{int(reminder.created_at)}@pocketdesk")
        event.add("dtstamp", now.astimezone(UTC))
        event.add("summary", book.subject_of(reminder))
        # Only a repeat by the calendar follows a zone's clock changes.
        on_wall_clock = schedule and not schedule.repeat.elapses
        event.add("dtstart", due.astimezone(ZoneInfo(reminder.zone) if on_wall_clock else UTC))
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
    return bytes(calendar.to_ical())
