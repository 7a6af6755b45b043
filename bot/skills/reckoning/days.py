"""Days in the past as well as the future, on top of the grammar that reminders use."""

import re
import tomllib
from calendar import monthrange
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from typing import Any

from dateutil.easter import easter

from bot.core.errors import PocketdeskError
from bot.core.translation import N_, _
from bot.language.times.grammar.rule import MONTH, month_number
from bot.language.times.grammar.spans import LENGTH, span_of
from bot.language.times.phrases import Spelling, find_runs
from bot.language.times.when import DAY_FIELDS, LAST, When

_LONGEST = 100
_NO_SUCH_DATE = N_("There's no such date.")
_SHIFTS = (
    rf"(?:in )?{LENGTH} (?P<way>after|from|on|before) (?P<base>.+)",
    rf"{LENGTH}(?P<way>) (?P<base>today|tomorrow|yesterday|\w+day)",
    rf"(?P<base>.+) (?P<way>plus|minus|\+|-) {LENGTH}",
    rf"(?P<base>)(?:in |after )?{LENGTH}(?:(?: ')? time| later| (?P<way>ago|back))?",
)


def read_when(text: str, today: date) -> When | None:
    """What the grammar makes of a text, if it takes every word of it as one time."""
    return _whole(_spelled(text), today)


def read_days(text: str, today: date, near: date, past: bool = False) -> list[date]:
    """The day that is meant, two that it could be, or none if the words are not a day.

    One that comes round again is the first from `near` on, or with `past` the last until then."""
    try:
        return _days(_spelled(text), today, near, past)
    except (ValueError, OverflowError):
        raise PocketdeskError(_("That is outside the calendar that I know.")) from None


def day_of(when: When, near: date, past: bool = False) -> date:
    if when.year:
        near, past = date(when.year, 1, 1), False
    when = when.but(day=1) if when.said.keys() & DAY_FIELDS <= {"year", "month"} else when
    leap_day = (when.month, when.day, when.year, when.weekday) == (2, 29, None, None)
    for count in range(366 * (8 if leap_day else 1)):
        if _fits(when, day := near + timedelta(-count if past else count)):
            return day
    raise PocketdeskError(_(_NO_SUCH_DATE))


def _spelled(text: str) -> str:
    spelled = Spelling(text.strip(" ?.!")).text if len(text) <= _LONGEST else ""
    spelled = re.sub(r"^(?:on|for) |(?:(?<=today)|(?<=tomorrow)|(?<=yesterday))'?s$", "", spelled)
    spelled = re.sub(r"(?<=day|eek|nth|ear)'s(?= time$)", "", spelled)
    spelled = spelled.replace("the weekend", "this weekend")
    spelled = re.sub(r"(?<!\d )\b(?:a|1) hundred (?=day|week|month|year)", "100 ", spelled)
    return re.sub(r"^(?:the )?(?=(?:day|week) (?:before|after) (?!next))", "1 ", spelled)


def _whole(text: str, today: date) -> When | None:
    runs = find_runs(text, today)
    if len(runs) != 1 or runs[0][0].start or runs[0][-1].end < len(text):
        return None
    when: When | None = When()
    for phrase in runs[0]:
        when = when.join(phrase.when) if when and not phrase.another else None
    return when


def _days(text: str, today: date, near: date, past: bool) -> list[date]:
    if text in ("", "now"):
        return [today] if text else []
    for pattern in _SHIFTS:
        if said := re.fullmatch(pattern, text):
            span = span_of(said["length"])
            span = -span if said["way"] in ("before", "ago", "back", "minus", "-") else span
            bases = _days(said["base"] or "now", today, near, past)
            return [] if span.seconds else [day + span.calendar for day in bases]
    dated = re.fullmatch(r"(?:(.+?)(?: ,| of| in)? )??(?:(\d{4})|(last|this|next) year)", text)
    if dated and (dated[1] or dated[3] != "this"):
        year = int(dated[2] or today.year + ("last", "this", "next").index(dated[3]) - 1)
        if dated[1] in ("end", "the end"):
            return [date(year, 12, 31)]
        days = _named(dated[1] or "1 january", today, date(year, 1, 1), False)
        if any(day.year != year for day in days):
            raise PocketdeskError(_(_NO_SUCH_DATE))
        return days
    days = _named(text, today, near, past)
    if not days and (said := re.fullmatch(r"(last|this|next) (.+)", text)):
        step = {"last": -1, "this": 0, "next": 1}[said[1]]
        return _named(said[2], today, today + timedelta(step), step < 0)
    return days


def _named(text: str, today: date, near: date, past: bool) -> list[date]:
    if (offset := _feast("easter", text)) is not None:
        days = [easter(near.year + step) + timedelta(offset) for step in (-1, 0, 1)]
        return [max(d for d in days if d <= near) if past else min(d for d in days if d >= near)]
    when = _feast_day(text) or _whole(re.sub("^(?=(the|this) month$)", "end of ", text), today)
    if when and when.fault:
        raise PocketdeskError(when.fault)
    if when and when.span and not when.span.seconds and len(when.said) == 1:  # working days
        return [today + when.span.calendar]
    if not when or not when.has_day or not when.said.keys() <= DAY_FIELDS:
        return []
    if "weekend" in text and when.either:
        return [when.either[0]]
    if when.either and re.fullmatch(r"(?:the )?\d+\D\d+", text):
        return sorted(day_of(When(month=d.month, day=d.day), near, past) for d in when.either)
    days = list(when.either or [day_of(when, near, past)])
    if re.search(r"\b\d\d?\D\d\d?\D\d\d$", text):  # 04/11/92 is not in 2092
        return [d.replace(year=d.year - 100) if d.year > today.year + 20 else d for d in days]
    return days


def _feast_day(text: str) -> When | None:
    if fixed := _feast("fixed", text):
        return When(month=fixed[0], day=fixed[1])
    if moving := _feast("weekdays", text):
        return When(month=moving[0], weekday=moving[1], nth=moving[2])
    return When(month=month_number(text)) if re.fullmatch(MONTH, text) else None


def _feast(kind: str, text: str) -> Any:
    return next((day for name, day in _feasts()[kind].items() if re.fullmatch(name, text)), None)


@cache
def _feasts() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("days.toml").read_text("utf-8"))


def _fits(when: When, day: date) -> bool:
    left = monthrange(day.year, day.month)[1] - day.day
    return (
        when.year in (None, day.year)
        and when.month in (None, day.month)
        and when.day in (None, day.day, None if left else LAST)
        and when.weekday in (None, day.weekday())
        and when.nth in (None, (day.day + 6) // 7, LAST if left < 7 else None)
        and when.week in (None, day - timedelta(day.weekday()))
    )
