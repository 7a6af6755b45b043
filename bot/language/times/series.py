"""Where a repeat starts, which days it keeps to, and when it ends."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from bot.core.translation import _
from bot.language.times.answers import Choice, Due, Unsettled
from bot.language.times.recurrence import Schedule, wall_clock
from bot.language.times.single import OFFERED_CLOCKS, Single, days_matching
from bot.language.times.when import DAY_FIELDS, Repeat, When

_DAY_ENDS = time(23, 59)


class Series:
    def __init__(self, when: When, now: datetime, zone: ZoneInfo) -> None:
        self.first = Single(when, now, zone)
        self.now, self.zone, self.today = now, zone, self.first.today
        self.when = self.first.when = self._with_period_as_ends(self.first.when)

    def settle(self, repeat: Repeat) -> Due:
        repeat = self._narrowed(repeat)
        other_half = None
        if repeat.elapses:
            start = self._first_moment()
        elif repeat.hours:
            start = datetime.combine(self._first_day(repeat), time(repeat.hours[0]))
        else:
            day = self._first_day(repeat)
            repeat = _pinned(repeat, day)
            if not self.when.has_time:
                choices = [Choice.clock(clock) for clock in OFFERED_CLOCKS]
                raise Unsettled(_("What time?"), choices, self.when)
            clock, *others = self.first.clocks()
            start = self._first_ahead(day, clock, repeat)
            other_half = next(map(Choice.clock, others), None)
        schedule = Schedule(start, self.zone, repeat.but(until=self._end(start)))
        first = schedule.next_after(self.now)
        if first is None:
            raise self.first.ask_when(_("That would end before it starts."))
        return Due(first, self.zone, schedule, other_half)

    def _with_period_as_ends(self, when: When) -> When:
        """A repeat within a period ("every day next week", "every hour today") ends with it."""
        if when.until or not when.repeat or when.repeat.unit in ("month", "year"):
            return when
        if when.week and when.weekday is None:
            first, last = max(when.week, self.today), when.week + timedelta(6)
        elif when.month and not (when.day or when.nth):
            first = next(
                days_matching(When(year=when.year, month=when.month), self.today), self.today
            )
            last = first + relativedelta(day=31)
        elif (
            when.repeat.elapses
            and when.has_day
            and not when.has_time
            and self.first.days() == [self.today]
        ):
            return when.without(DAY_FIELDS).but(until=When.on(self.today))
        else:
            return when
        return when.without(DAY_FIELDS).but(**When.on(first).said, until=When.on(last))

    def _narrowed(self, repeat: Repeat) -> Repeat:
        """Fold "on the 1st", "except Sunday" and "from 9 to 5" into the repeat."""
        when = self.when
        repeat = repeat.but(hours=when.hours or repeat.hours)
        if when.nth and repeat.unit == "month":
            repeat = repeat.but(weekdays=(when.weekday,), nth=when.nth)
        elif when.day and repeat.unit in ("month", "year") and not (repeat.days or repeat.weekdays):
            repeat = repeat.but(days=(when.day,))
        if when.skip:
            kept = tuple(day for day in repeat.weekdays or range(7) if day not in when.skip)
            daily = (repeat.unit, repeat.every) == ("day", 1)
            repeat = repeat.but(weekdays=kept, unit="week" if daily else repeat.unit)
        if (
            (repeat.hours and repeat.unit != "hour")
            or (repeat.elapses and repeat.weekdays)
            or (when.skip and not (repeat.weekdays and repeat.unit in ("hour", "week")))
            or (when.nth and repeat.unit != "month")
        ):
            raise self.first.ask_when(_("I can't repeat in that pattern."))
        return repeat

    def _first_day(self, repeat: Repeat) -> date:
        if self.when.has_day or self.when.span:
            return self.first.days()[0]
        if repeat.unit in ("week", "month", "year") and not (repeat.weekdays or repeat.days):
            raise self.first.ask_day(_("Starting which day?"))
        return self.today

    def _first_moment(self) -> datetime:
        if self.when.has_time or self.when.has_day or self.when.span:
            return wall_clock(self.first.settle().at, self.zone)
        return self.first.wall.replace(microsecond=0)

    def _first_ahead(self, day: date, clock: time, repeat: Repeat) -> datetime:
        """ "Every other Monday" counts from the first Monday that is still to come."""
        start = datetime.combine(day, clock)
        if shift := self.when.shift:
            start += shift.calendar + timedelta(seconds=shift.seconds)
            if start.date() != day:
                raise self.first.ask_when(_("Tell me the day that it should repeat on."))
        first = Schedule(start, self.zone, repeat.but(every=1, until=None)).next_after(self.now)
        return (
            datetime.combine(wall_clock(first, self.zone).date(), start.time()) if first else start
        )

    def _end(self, start: datetime) -> datetime | None:
        until, repeat = self.when.until, self.when.repeat
        if self.when.lasts:
            end = start + self.when.lasts.calendar
            return (
                end
                if repeat and repeat.elapses
                else datetime.combine(end - timedelta(1), _DAY_ENDS)
            )
        if until is None:
            return repeat.until if repeat else None
        try:
            said = until if until.has_time else until.but(clock=_DAY_ENDS)
            return wall_clock(Single(said, self.now, self.zone).settle().at, self.zone)
        except Unsettled:
            raise self.first.ask_when(_("I couldn't tell when it should stop.")) from None


def _pinned(repeat: Repeat, first: date) -> Repeat:
    """Name the day that a weekly, monthly or yearly repeat only implied."""
    if repeat.weekdays or repeat.days or repeat.unit == "day":
        return repeat
    if repeat.unit == "week":
        return repeat.but(weekdays=(first.weekday(),))
    return repeat.but(days=(first.day,))
