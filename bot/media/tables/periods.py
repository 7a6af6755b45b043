"""The days that a question names. They lie in the past, and the table says in which year."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from dateutil.relativedelta import relativedelta

from bot.language.times.grammar.rule import WEEKDAYS
from bot.language.times.words import read_words
from bot.media.tables.cells import month_of
from bot.media.tables.column import Column
from bot.media.tables.doubt import Picks
from bot.media.tables.lexicon import PHRASES
from bot.media.tables.table import Table

_DAY = timedelta(1)
_LONGEST = 14
_LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
_WEEKDAYS = {"weekend": (5, 6), "weekday": range(5)} | {n: (at,) for at, n in enumerate(WEEKDAYS)}
Span = tuple[date, date]


@dataclass(frozen=True)
class Period:
    label: str
    holds: Callable[[date], bool]
    last: date | None = None


def start_of(day: date, length: str) -> date:
    months = {"month": 1, "quarter": 3, "year": 12}.get(length)
    if months:
        return date(day.year, day.month - (day.month - 1) % months, 1)
    return day - timedelta(day.weekday() * (length == "week"))


def named(first: date, last: date) -> str:
    def day(each: date) -> str:
        return f"{each.day} {each:%b %Y}"

    if first == date.min or last == date.max:
        return f"up to {day(last)}" if first == date.min else f"from {day(first)}"
    for length, form in ("month", "%B %Y"), ("year", "%Y"):
        if (first, last) == _around(first, length):
            return f"{first:{form}}"
    return day(first) if first == last else f"{day(first)} to {day(last)}"


def _around(day: date, length: str) -> Span:
    first = start_of(day, length)
    return first, first + _LENGTHS[length] - _DAY


@dataclass
class Calendar:
    table: Table
    column: Column
    today: date
    picks: Picks

    @cached_property
    def _days(self) -> Sequence[date]:
        return sorted(filter(None, set(self.table.dates(self.column, self.picks))))

    def at_start(self, text: str) -> tuple[Period, int] | None:
        """The longest period that the text opens with, and how many characters say it."""
        words = read_words(text)[:_LONGEST]
        for size in range(len(words), 0, -1):
            said = " ".join(word.text for word in words[:size]).removesuffix("'s")
            is_bare_ordinal = words[size - 1].spelled_out and re.fullmatch(r"(the )?\d+º", said)
            try:
                period = None if is_bare_ordinal else self._period(said)
            except (ValueError, OverflowError):  # no such date
                return None
            if period:
                return period, words[size - 1].end
        return None

    def _period(self, said: str) -> Period | None:
        if found := PHRASES.whole("weekdays", said):
            return self._weekdays(found)
        if found := PHRASES.whole("all_of_it", said):
            fits = self._days[-1] < self._days[0] + _LENGTHS[found["length"]] * int(
                found["count"] or 1
            )
            return Period("", lambda _: True) if fits else None
        span = self._span(said) or self._range(said) or self._open(said)
        day = not span and said.startswith("from ") and self._span(said.removeprefix("from "))
        if day and day[0] == day[1]:
            options = {"That day": day, "From then on": (day[0], date.max)}
            span = self.picks.choose(f"What do you mean by “from {named(*day)}”?", options)
        if not span or PHRASES.whole("edge", said):  # That is a day only as the end of a range.
            return None
        return Period(named(*span), lambda day: span[0] <= day <= span[1], span[1])

    def _weekdays(self, found: re.Match[str]) -> Period:
        name, days = found["name"], _WEEKDAYS[found["name"]]
        if found["last"]:
            last = self.today - timedelta((self.today.weekday() - days[-1] - 1) % 7 + 1)
            first = last - timedelta(len(days) - 1)
            return Period(named(first, last), lambda day: first <= day <= last, last)
        return Period(f"{name.title()}s", lambda day: day.weekday() in days)

    def _range(self, said: str) -> Span | None:
        found = PHRASES.whole("range", said)
        if not found or (" and " in said and not said.startswith("between")):
            return None
        first, last = found["first"], found["last"]
        bare_first, bare_last = (
            re.fullmatch(r"(?:the )?(\d\d?)º?", each) for each in (first, last)
        )
        if bare_last and not bare_first:  # "February 10 to 20"
            start = self._span(first)
            return start and (start[0], start[0].replace(day=int(bare_last[1])))
        if not (bare_first or PHRASES.whole("period", first)) or not (end := self._span(last)):
            return None
        if bare_first:
            return end[1].replace(day=int(bare_first[1])), end[1]
        start = self._span(first, before=end[1])
        return start and (start[0], end[1])

    def _open(self, said: str) -> Span | None:
        found = PHRASES.whole("open", said)
        if not found or not (span := self._span(found["period"])):
            return None
        ends = {
            "since": (span[0], date.max),
            "after": (span[1] + _DAY, date.max),
            "before": (date.min, span[0] - _DAY),
            "until": (date.min, span[1]),
        }
        return next(ends[way] for way in ends if way in found.groupdict())

    def _span(self, said: str, before: date | None = None) -> Span | None:
        if found := PHRASES.whole("edge", said):
            whole = self._span(found["whole"])
            return whole and (whole[found["edge"] == "end"],) * 2
        if (found := PHRASES.whole("part", said)) and (whole := self._span(found["whole"])):
            return _part(whole, found["which"], found["part"])
        if not (found := PHRASES.whole("period", said)):
            return None
        parts = {name: value for name, value in found.groupdict().items() if value is not None}
        if "back" in parts:
            length = parts.get("length", "day" if parts["back"] else "year")
            back = parts["back"] in ("last", "previous", "yesterday")
            return _around(self.today - _LENGTHS[length] * back, length)
        if "length" in parts:
            size = _LENGTHS[parts["length"]] * int(parts.get("count", 1))
            start = start_of(self.today, parts["length"])
            spans = [(self.today - size, self.today), (start - size, start - _DAY)]
            options = {named(*span): span for span in spans[: 1 + (parts["length"] == "month")]}
            return self.picks.choose(f"Which “{said}” do you mean?", options)
        spans = self._every(parts, before)
        if before:
            return max((span for span in spans if span[0] <= before), default=None)
        seen = [s for s in spans if s[0] <= self._days[-1] and s[1] >= self._days[0]]
        options = {named(*span): span for span in seen[::-1][:6] or spans[-1:]}
        return self.picks.choose(f"Which “{said.replace('º', '')}” do you mean?", options)

    def _every(self, parts: dict[str, str], before: date | None) -> list[Span]:
        """Each time that such a day, month or quarter comes round in the table's years."""
        years = sorted({day.year for day in self._days})
        if year := parts.get("year"):
            years = [
                int(year) % 2000 + 2000 * (not year.startswith("19") or len(year) < 4)
                if year.isdigit()
                else self.today.year - year.startswith("last")
            ]
        elif before:
            years = [before.year - 1, before.year]
        if "one" in parts:
            pair = [parts["one"], parts["other"]]
            is_day_first = int(pair[0]) > 12 or (int(pair[1]) <= 12 and self._typed_day_first(pair))
            parts["day"], parts["month"] = pair if is_day_first else pair[::-1]
        if "quarter" in parts:
            return [_around(date(year, 3 * int(parts["quarter"]), 1), "quarter") for year in years]
        if "day" not in parts:
            length, month = ("month", parts["month"]) if "month" in parts else ("year", "1")
            return [_around(date(year, month_of(month), 1), length) for year in years]
        months = [(year, month_of(parts["month"])) for year in years if "month" in parts]
        months = months or sorted({(day.year, day.month) for day in self._days})
        return [(date(*month, int(parts["day"].rstrip("º"))),) * 2 for month in months]

    def _typed_day_first(self, pair: list[str]) -> bool:
        if re.match(r"\d\d?[-/.]\d", self.column.sample[0]):
            return self.table.day_first(self.picks)
        question = f"Does {'/'.join(pair)} have the day or the month first?"
        return self.picks.choose(question, {"Day first": True, "Month first": False})


def _part(whole: Span, which: str, part: str) -> Span:
    first, last = whole
    if part != "half":
        size = timedelta(7 if part == "week" else int(part.split()[0]))
        start = last - size + _DAY if which == "last" else first + size * (int(which[0]) - 1)
        return start, start + size - _DAY
    months = (last - first).days // 60
    middle = first + (relativedelta(months=months) if months > 1 else (last - first + _DAY) // 2)
    return (first, middle - _DAY) if which == "1º" else (middle, last)
