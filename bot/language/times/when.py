"""What somebody said about a time, before it is settled into a moment."""

from datetime import date, time
from typing import Any, Literal, Self

from dateutil.relativedelta import relativedelta
from pydantic import BaseModel, ConfigDict, NaiveDatetime

Unit = Literal["minute", "hour", "day", "week", "month", "year"]
Part = Literal["morning", "afternoon", "evening", "night"]
LAST = -1  # as a day of the month, or as the nth weekday of one

DAY_FIELDS = frozenset({"year", "month", "day", "weekday", "nth", "week", "either"})
CLOCK_FIELDS = frozenset({"clock", "open_half", "part", "midnight", "same_time"})


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Span(_Value):
    """Months and days move the calendar and keep the wall clock; seconds really elapse."""

    months: int = 0
    days: int = 0
    seconds: int = 0

    @property
    def calendar(self) -> relativedelta:
        return relativedelta(months=self.months, days=self.days)

    def __neg__(self) -> "Span":
        return Span(months=-self.months, days=-self.days, seconds=-self.seconds)


class Repeat(_Value):
    unit: Unit
    every: int = 1
    weekdays: tuple[int, ...] = ()
    nth: int | None = None  # the nth such weekday of the month
    days: tuple[int, ...] = ()  # of the month
    hours: tuple[int, int] | None = None  # an hourly repeat's first and last hour of the day
    until: NaiveDatetime | None = None  # on the wall clock

    @property
    def elapses(self) -> bool:
        """Whether it counts real time, and so needs no time of day."""
        return self.unit in ("minute", "hour") and self.hours is None


class When(_Value):
    """Each field is one thing that was said; None means that it was not."""

    span: Span | None = None  # from now: "in 20 minutes"
    shift: Span | None = None  # from the rest: "an hour before", "a week from"
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    nth: int | None = None
    week: date | None = None  # the Monday of "next week"
    either: tuple[date, ...] | None = None  # what "03/04" could mean
    clock: time | None = None
    open_half: bool | None = None  # "at 7": neither am nor pm was said
    midnight: bool | None = None
    same_time: bool | None = None  # "this time tomorrow"
    part: Part | None = None
    repeat: Repeat | None = None
    hours: tuple[int, int] | None = None  # "from 9 to 5"
    skip: tuple[int, ...] | None = None  # "except Sunday"
    until: "When | None" = None  # when a repeat stops
    lasts: Span | None = None  # "for ten days"
    zone: str | None = None
    fault: str | None = None  # why it cannot be a time, as a sentence

    @classmethod
    def on(cls, day: date) -> "When":
        return cls(year=day.year, month=day.month, day=day.day, weekday=day.weekday())

    @property
    def said(self) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None}

    @property
    def has_day(self) -> bool:
        return bool(DAY_FIELDS & self.said.keys())

    @property
    def has_time(self) -> bool:
        return self.clock is not None or self.part is not None

    def without(self, names: frozenset[str]) -> "When":
        return self.but(**dict.fromkeys(names))

    def join(self, other: "When") -> "When | None":
        """Both at once, or None if they cannot describe one time."""
        mine, theirs = self.said, other.said
        repeat = _join_repeats(self.repeat, other.repeat)
        if repeat:
            mine["repeat"] = theirs["repeat"] = repeat
        if any(mine[name] != theirs[name] for name in mine.keys() & theirs.keys()):
            return None
        both = self.but(**theirs)
        span = both.span
        if span and (both.day or both.either or both.week):
            return None
        if span and span.seconds and (both.has_day or both.has_time or both.hours):
            return None
        if both.hours and both.clock:
            return None
        return both

    def amended(self, answer: "When") -> "When":
        """This, with whatever an answer or a correction says in place of what it contradicts."""
        dropped = {"fault"}
        if answer.span:
            dropped |= DAY_FIELDS | CLOCK_FIELDS | {"shift"}
        if answer.has_day or (answer.repeat and (answer.repeat.weekdays or answer.repeat.days)):
            names_day_only = answer.said.keys() & DAY_FIELDS <= {"day", "weekday"}
            narrows = names_day_only and self.day is None and self.weekday is None
            dropped |= {"span", "either"} if narrows else DAY_FIELDS | {"span"}
        if answer.has_time:
            dropped |= CLOCK_FIELDS - {"part"} if answer.open_half else CLOCK_FIELDS
            dropped |= {"span"} if self.span and self.span.seconds else set()
        return self.without(frozenset(dropped)).but(**answer.said)


def _join_repeats(first: Repeat | None, second: Repeat | None) -> Repeat | None:
    """Narrow one repeat by another: "every other week" and "on Mondays"."""
    if not (first and second):
        return None
    for broad, narrow in ((first, second), (second, first)):
        if broad.weekdays or broad.days or narrow.every > 1:
            continue
        if broad.unit == narrow.unit:
            return narrow.but(every=broad.every)
        if narrow.weekdays and broad.unit == "day" and broad.every == 1:
            return narrow
        if narrow.weekdays and broad.unit == "hour":
            return broad.but(weekdays=narrow.weekdays)
        if narrow.unit == "day" and broad.unit == "hour":
            return broad
    return None
