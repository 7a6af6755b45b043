"""When a repeating reminder is next due."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from bot.language.times.when import LAST, Repeat

_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_FREQUENCY = {
    "minute": "MINUTELY",
    "hour": "HOURLY",
    "day": "DAILY",
    "week": "WEEKLY",
    "month": "MONTHLY",
    "year": "YEARLY",
}


def instant(wall: datetime, zone: ZoneInfo) -> datetime:
    """The moment a wall clock shows `wall`, in UTC.

    A time that the clocks skip comes an hour later; one that they show twice is the first.
    """
    return wall.replace(tzinfo=zone).astimezone(UTC)


def wall_clock(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None)


@dataclass(frozen=True)
class Schedule:
    """A time on a zone's wall clock, and how it repeats from there."""

    start: datetime
    zone: ZoneInfo
    repeat: Repeat

    def next_after(self, moment: datetime) -> datetime | None:
        """The first time strictly after `moment`, or None once the repeat has ended."""
        due = self._by_elapsed_time(moment) if self.repeat.elapses else self._by_calendar(moment)
        until = self.repeat.until
        return None if due is None or (until and due > instant(until, self.zone)) else due

    def _by_elapsed_time(self, moment: datetime) -> datetime:
        step = timedelta(minutes=self.repeat.every * (60 if self.repeat.unit == "hour" else 1))
        first = instant(self.start, self.zone)
        return first + step * max(0, (moment - first) // step + 1)

    def _by_calendar(self, moment: datetime) -> datetime | None:
        # Start a day early: around a clock change, wall-clock order is not the order of moments.
        since = wall_clock(moment, self.zone) - timedelta(days=1)
        walls = rrulestr(self.rule(), dtstart=self.start).xafter(since)
        return next((due for wall in walls if (due := instant(wall, self.zone)) > moment), None)

    def rule(self) -> str:
        """The repeat as an iCalendar RRULE, without its end."""
        repeat = self.repeat
        parts: dict[str, object] = {"FREQ": _FREQUENCY[repeat.unit], "INTERVAL": repeat.every}
        if repeat.hours:
            hours = range(repeat.hours[0], repeat.hours[1] + 1, repeat.every)
            parts = {"FREQ": "DAILY", "BYHOUR": ",".join(map(str, hours))}
        if repeat.weekdays:
            parts["BYDAY"] = ",".join(_CODES[day] for day in repeat.weekdays)
        if repeat.nth:
            parts["BYSETPOS"] = repeat.nth
        if repeat.unit == "year":
            parts["BYMONTH"] = self.start.month
        if len(repeat.days) == 1 and repeat.days[0] > 28:
            # "The 31st" falls on the last day of a shorter month, instead of skipping it.
            parts["BYMONTHDAY"] = ",".join(map(str, range(28, repeat.days[0] + 1)))
            parts["BYSETPOS"] = LAST
        elif repeat.days:
            parts["BYMONTHDAY"] = ",".join(str(LAST if day == 31 else day) for day in repeat.days)
        return ";".join(f"{name}={value}" for name, value in parts.items())
