"""Times in the words that replies use."""

from datetime import date, datetime, timedelta

from bot.core.reply import listed
from bot.language.times.grammar.rule import WEEKDAYS
from bot.language.times.when import LAST, Repeat

_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}


def calendar_day(day: date, today: date) -> str:
    year = f" {day.year}" if day.year != today.year else ""
    return f"{day:%a} {day.day} {day:%b}{year}"


def day_name(day: date, today: date, on: bool = False) -> str:
    """A day for a button ("Tomorrow"), or with `on` for a sentence ("on Fri 5 Mar")."""
    if near := _NEAR_DAYS.get((day - today).days):
        return near if on else near.title()
    return f"{'on ' if on else ''}{calendar_day(day, today)}"


def short_moment(wall: datetime, today: date) -> str:
    return f"{day_name(wall.date(), today)} {wall:%H:%M}"


def full_moment(wall: datetime, today: date) -> str:
    near = _NEAR_DAYS.get((wall.date() - today).days)
    return f"{f'{near}, ' if near else ''}{calendar_day(wall.date(), today)} at {wall:%H:%M}"


def length(duration: timedelta) -> str:
    """A duration in its largest unit or two: "3 h 5 min"."""
    # A clock that was set back makes it negative.
    minutes, seconds = divmod(max(round(duration.total_seconds()), 0), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    counts = [
        (days, "day" if days == 1 else "days"),
        (hours, "h"),
        (minutes, "min"),
        (seconds, "s"),
    ]
    first = next((index for index, (count, _) in enumerate(counts) if count), 3)
    return (
        " ".join(f"{count} {unit}" for count, unit in counts[first : first + 2] if count) or "0 s"
    )


def repeat_name(repeat: Repeat, today: date) -> str:
    every = f"every {repeat.unit}" if repeat.every == 1 else f"every {repeat.every} {repeat.unit}s"
    days = _weekdays_name(repeat.weekdays)
    if repeat.nth:
        text = f"{every} on the {_ordinal(repeat.nth)} {days}"
    elif repeat.days and repeat.unit == "month":
        names = ["last day" if day == LAST else _ordinal(day) for day in repeat.days]
        text = f"{every} on the {listed(names)}"
    elif days and repeat.unit == "week" and repeat.every == 1:
        text = f"every {days}"
    elif days:
        text = f"{every} on {days}{'s' if len(repeat.weekdays) == 5 and ' ' not in days else ''}"
    else:
        text = every
    if repeat.hours:
        text += f" from {repeat.hours[0]:02}:00 to {repeat.hours[1]:02}:00"
    if repeat.until:
        hour = f" {repeat.until:%H:%M}" if repeat.elapses else ""
        text += f" until {calendar_day(repeat.until.date(), today)}{hour}"
    return text


def _weekdays_name(weekdays: tuple[int, ...]) -> str:
    if weekdays == (0, 1, 2, 3, 4):
        return "weekday"
    return listed([WEEKDAYS[day].title() for day in weekdays])


def _ordinal(number: int) -> str:
    if number == LAST:
        return "last"
    suffix = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
