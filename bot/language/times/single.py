"""The moment of something that happens once, and the conventions that fill in what went unsaid."""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from bot.core.translation import _
from bot.language.times.answers import Choice, Due, Unsettled, in_an_hour
from bot.language.times.recurrence import instant, wall_clock
from bot.language.times.when import CLOCK_FIELDS, DAY_FIELDS, LAST, Span, When
from bot.language.times.wording import calendar_day, day_and_month, weekday_name

MAX_YEARS = 20
PART_HOURS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}
OFFERED_CLOCKS = tuple(time(hour) for hour in (9, 12, 15, 18, 20))
_WAKING_HOUR = 7
_NIGHT_ENDS = 5


def moved(moment: datetime, span: Span, zone: ZoneInfo) -> datetime:
    if span.months or span.days:
        moment = instant(wall_clock(moment, zone) + span.calendar, zone)
    return moment + timedelta(seconds=span.seconds)


def is_too_long(span: Span | None) -> bool:
    years = abs(span.months / 12 + (span.days + span.seconds / 86400) / 365.25) if span else 0
    return years > MAX_YEARS


def days_matching(when: When, since: date) -> Iterator[date]:
    """Every day from `since` on that fits what was said of the date."""
    for months in range(12 * (MAX_YEARS + 1)):
        year, month = divmod(since.year * 12 + since.month - 1 + months, 12)
        month += 1
        if when.year not in (None, year) or when.month not in (None, month):
            continue
        days = [date(year, month, day + 1) for day in range(monthrange(year, month)[1])]
        if when.day:
            days = days[-1:] if when.day == LAST else days[when.day - 1 : when.day]
        elif when.weekday is not None:
            days = [day for day in days if day.weekday() == when.weekday]
            days = [days[LAST if when.nth == LAST else when.nth - 1]] if when.nth else days
        yield from (day for day in days if day >= since)


def week_from(first: date) -> list[date]:
    return [first + timedelta(days) for days in range(7)]


class Single:
    def __init__(self, when: When, now: datetime, zone: ZoneInfo) -> None:
        self.now, self.zone = now.astimezone(UTC), zone
        self.wall = wall_clock(now, zone)
        self.today = self.wall.date()
        if when.same_time:
            when = when.but(clock=self.wall.time().replace(second=0, microsecond=0))
            if when.week and when.weekday is None:
                when = when.but(weekday=self.today.weekday())
        if when.hours and not when.repeat:  # "between 2 and 4" starts at 2
            when = when.but(clock=time(when.hours[0]), hours=None)
        self.when = when
        if when.fault:
            raise self.ask_when(when.fault, when.but(fault=None))
        spans = (when.span, when.shift, when.lasts)
        if any(map(is_too_long, spans)) or (when.year or 0) > self.today.year + MAX_YEARS:
            raise self.ask_when(_("I keep reminders up to {years} years ahead.", years=MAX_YEARS))

    def settle(self) -> Due:
        when = self.when
        if when.has_time or when.has_day:
            return self._on_the_calendar()
        if not when.span:
            raise self.ask_when()
        at = moved(moved(self.now, when.span, self.zone), when.shift or Span(), self.zone)
        if at <= self.now:
            raise self.ask_when(_("That time has passed."))
        return Due(at, self.zone)

    def _on_the_calendar(self) -> Due:
        when, days = self.when, self.days()
        if not when.has_time:
            raise self._ask_time(days)
        dated = when.has_day or when.span is not None
        if when.midnight and dated and days[0] > self.today and when.part != "night":
            nights = [datetime.combine(days[0] + timedelta(n), time(0)) for n in (0, 1)]
            raise self._ask_which(_("Which midnight?"), nights)
        clocks = self.clocks()
        moments = ((self._moment(day, clock), clock) for day in days for clock in clocks)
        ahead = [(at, clock) for at, clock in moments if at > self.now]
        if not ahead:
            raise self._ask_instead(days[0], clocks[0])
        if len(clocks) == 1:
            return Due(ahead[0][0], self.zone)
        # With no day, "at 7" is the next 7 o'clock, unless that is one that people sleep through.
        ahead = ahead if dated else sorted(ahead)
        at, clock = ahead[0]
        if clock.hour < _WAKING_HOUR and len(ahead) > 1:
            both = [wall_clock(moment, self.zone) for moment, _clock in ahead[:2]]
            raise self._ask_which(_("Which do you mean?"), both)
        others = (wall_clock(moment, self.zone) for moment, other in ahead if other != clock)
        offers = (
            replace(Choice.moment(wall, self.today), label=f"{wall:%H:%M}")
            for wall in others
            if not 0 < wall.hour < _NIGHT_ENDS
        )
        return Due(at, self.zone, other_half=next(offers, None))

    def _moment(self, day: date, clock: time) -> datetime:
        when = self.when
        # "Friday night at 1" is on Saturday, but at half past midnight "tonight" has begun.
        small_hours = when.midnight or (when.part == "night" and clock.hour < _NIGHT_ENDS)
        begun = day == self.today and self.wall.time() < clock
        if small_hours and not begun:
            day += timedelta(1)
        return moved(
            instant(datetime.combine(day, clock), self.zone), when.shift or Span(), self.zone
        )

    def clocks(self) -> list[time]:
        """The times of day that it could be, the likelier first."""
        clock, part = self.when.clock, self.when.part
        if clock is None:
            return [time(PART_HOURS[part or "morning"])]
        if not self.when.open_half:
            return [clock]
        am, pm = (clock.replace(hour=clock.hour % 12 + half) for half in (0, 12))
        if part == "morning" or (part == "night" and am.hour < _NIGHT_ENDS):
            return [am]
        if part:
            return [pm]
        return [am, pm] if am.hour >= _WAKING_HOUR else [pm, am]

    def days(self) -> list[date]:
        """The days that it could be, in order; a later one counts if the time has passed."""
        when = self.when
        if when.either:
            fitting = [day for day in when.either if day.weekday() == when.weekday] or when.either
            if len(fitting) > 1:
                raise self.ask_day(_("Which day do you mean?"), fitting)
            return list(fitting)
        if when.span or when.week:
            return [self._day_in_week()]
        if not when.has_day:
            return week_from(self.today)[:3]
        days = list(islice(days_matching(when, self.today), 31))
        if not days:
            raise self.ask_day(_("That day has passed, or doesn't exist. Which day?"))
        if when.day is None and when.weekday is None:
            raise self.ask_day(_("Which day?"), days[::7][:4])
        if when.day and when.weekday is not None and when.weekday != days[0].weekday():
            nearby = week_from(max(days[0] - timedelta(3), self.today))
            named = next(day for day in nearby if day.weekday() == when.weekday)
            # Translators: such as “3 March is a Wednesday.”
            text = _(
                "{date} is a {weekday}. Which day do you mean?",
                date=day_and_month(days[0].day, days[0].month),
                weekday=weekday_name(days[0]),
            )
            raise self.ask_day(text, sorted([days[0], named]))
        # Today's date with a time that has passed is a slip, not a plan for next year.
        return days[:1] if when.month else days[:2]

    def _day_in_week(self) -> date:
        when = self.when
        day = self.today + when.span.calendar if when.span else when.week or self.today
        week = week_from(day - timedelta(day.weekday()))
        if when.weekday is not None:
            return week[when.weekday]
        if when.span:
            return day
        raise self.ask_day(_("Which day?"), [day for day in week if day >= self.today])

    def ask_when(self, cause: str = "", known: When | None = None) -> Unsettled:
        evening = datetime.combine(self.today, time(PART_HOURS["evening"]))
        morning = datetime.combine(self.today + timedelta(1), time(PART_HOURS["morning"]))
        usual = [Choice.moment(wall, self.today) for wall in (evening, morning) if wall > self.wall]
        return _when_instead(cause, [in_an_hour(), *usual], (known or When()).but(shift=None))

    def ask_day(self, text: str, days: Sequence[date] = ()) -> Unsettled:
        choices = [Choice.day(day, self.today) for day in days or week_from(self.today)]
        return Unsettled(text, choices, self.when)

    def _ask_time(self, days: list[date]) -> Unsettled:
        day = (
            days[-1] if days[0] == self.today and self.wall.time() > OFFERED_CLOCKS[-1] else days[0]
        )
        shifted = day + (self.when.shift or Span()).calendar
        if shifted < self.today:
            return self.ask_when(_("That day has passed."))
        known = self.when.without(DAY_FIELDS | {"span"}).but(**When.on(day).said)
        choices = [Choice.clock(c) for c in OFFERED_CLOCKS if self._moment(day, c) > self.now]
        near = {0: _("What time today?"), 1: _("What time tomorrow?")}
        text = near.get((shifted - self.today).days) or _(
            "What time on {date}?", date=calendar_day(shifted, self.today)
        )
        return Unsettled(text, choices or [in_an_hour()], known)

    def _ask_which(self, text: str, walls: Sequence[datetime]) -> Unsettled:
        choices = [Choice.moment(wall, self.today) for wall in walls]
        return Unsettled(text, choices, self.when.but(shift=None, midnight=None))

    def _ask_instead(self, day: date, clock: time) -> Unsettled:
        when = self.when
        if day == self.today and when.clock is None and not when.shift:
            soon = [Choice(_("In 30 minutes"), "in 30 min"), in_an_hour()]
            return Unsettled(_("What time?"), soon, when)
        tomorrow = Choice.moment(datetime.combine(self.today + timedelta(1), clock), self.today)
        known = when.without(DAY_FIELDS | CLOCK_FIELDS | {"span", "shift"}).but(clock=clock)
        return _when_instead(_("That time has passed."), [tomorrow, in_an_hour()], known)


def _when_instead(cause: str, choices: Sequence[Choice], known: When) -> Unsettled:
    questions = _("When should I remind you?"), _("When should I do it?")
    text, for_routine = (f"{cause} {question}".strip() for question in questions)
    return Unsettled(text, choices, known, for_routine)
