"""Days: "tomorrow", "next friday", "3 March", "03/04", "the last day of the month"."""

from calendar import monthrange
from datetime import date, timedelta
from typing import cast

from dateutil.relativedelta import relativedelta

from bot.core.translation import _
from bot.language.times.grammar.rule import (
    FULL_WEEKDAY,
    MONTH,
    NOT_A_COUNT,
    PART,
    SHORT_WEEKDAY,
    WEEKDAY,
    Grip,
    Match,
    Rules,
    month_number,
    weekday_number,
)
from bot.language.times.when import LAST, Part, Span, When
from bot.language.times.wording import day_and_month

RULES = Rules()

_ON = "on|by|starting(?: on| from)?|beginning"
_BY = "by|starting(?: from)?|beginning"
_DAY = r"(?P<day>\d{1,2})º?"
_YEAR = r"(?:(?: ,| -| of)? (?P<year>20[1-9]\d))?"
_NOT_A_CLOCK = r"(?! (?:am|pm|oclock))"
_WHICH_MONTH = rf"(?:(?:the )?(?P<which>this|next)|the) month|month|(?P<month>{MONTH})"
_HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
    "new years eve": (12, 31),
    "new year eve": (12, 31),
    "new year's day": (1, 1),
    "new year day": (1, 1),
    "valentine's day": (2, 14),
    "valentines day": (2, 14),
    "halloween": (10, 31),
}


def coming(weekday: int, today: date) -> date:
    """The first such weekday from today on."""
    return today + timedelta((weekday - today.weekday()) % 7)


def _monday(today: date, weeks_on: int) -> date:
    return today + timedelta(7 * weeks_on - today.weekday())


def _starts(match: Match) -> bool:
    return match[0].startswith(("starting", "beginning"))


def _calendar_day(year: int | None, month: int, day: int) -> When:
    if not 1 <= month <= 12:
        return When(fault=_("There's no such date."))
    if not 1 <= day <= monthrange(year or 2000, month)[1]:
        name = f"{day_and_month(day, month)} {year or ''}".strip()
        # Translators: such as “There's no 30 February.”
        return When(fault=_("There's no {date}.", date=name))
    return When(year=year, month=month, day=day)


def _month_named(match: Match, today: date) -> When:
    if match["month"]:
        return When(month=month_number(match["month"]))
    if not match["which"]:
        return When()
    month = today + relativedelta(months=match["which"] == "next")
    return When(year=month.year, month=month.month)


@RULES.reads(r"(?:later |early )?(?P<name>today|tomorrow)", Grip.FIRM, _BY)
@RULES.reads(r"(?:the )?(?P<name>day after tomorrow|overmorrow)", Grip.FIRM, _ON)
@RULES.reads(r"(?P<name>yesterday)", Grip.BARE)
def _near_day(match: Match, today: date) -> When:
    days = {"yesterday": -1, "today": 0, "tomorrow": 1}.get(match["name"], 2)
    return When.on(today + timedelta(days))


@RULES.reads(rf"(?:later |late |early )?(?:tonight|this (?P<part>{PART}))", Grip.FIRM, _BY)
def _part_of_today(match: Match, today: date) -> When:
    return When.on(today).but(part=cast(Part, match["part"] or "night"))


@RULES.reads(r"(?:this|the same|same) time(?= (?:tomorrow|next|on))", Grip.PLAIN, "at")
def _this_time(match: Match, today: date) -> When:
    return When(same_time=True)


@RULES.reads(rf"(?:this coming|this|the coming|coming) (?P<name>{WEEKDAY})", Grip.FIRM, _ON)
@RULES.reads(rf"(?P<name>{FULL_WEEKDAY})", Grip.PLAIN, _ON)
@RULES.reads(rf"(?P<name>{SHORT_WEEKDAY})", Grip.BARE, _ON)
def _weekday(match: Match, today: date) -> When:
    return When(weekday=weekday_number(match["name"]))


@RULES.reads(rf"(?:the )?next (?P<name>{WEEKDAY})", Grip.FIRM, _ON)
def _next_weekday(match: Match, today: date) -> When:
    """Some mean the coming one and some the one in next week; often those are the same day."""
    weekday = weekday_number(match["name"])
    nearest = coming(weekday, today + timedelta(1))
    in_next_week = _monday(today, 1) + timedelta(weekday)
    if nearest == in_next_week or nearest == today + timedelta(1):
        return When.on(in_next_week)
    return When(either=(nearest, in_next_week))


@RULES.reads(rf"(?:the )?(?P<name>{WEEKDAY}) (?:after next|week)", Grip.FIRM, _ON)
def _weekday_week(match: Match, today: date) -> When:
    return When.on(coming(weekday_number(match["name"]), today + timedelta(1)) + timedelta(7))


@RULES.reads(r"tomorrow week", Grip.FIRM)
def _tomorrow_week(match: Match, today: date) -> When:
    return When.on(today).but(shift=Span(days=8))


@RULES.reads(rf"last (?P<name>{WEEKDAY})", Grip.BARE, _ON)
def _last_weekday(match: Match, today: date) -> When:
    return When.on(coming(weekday_number(match["name"]), today) - timedelta(7))


@RULES.reads(
    r"(?:early |later )?(?P<which>this|next) week|the week after next", Grip.PLAIN, f"{_BY}|of"
)
def _week(match: Match, today: date) -> When:
    monday = _monday(today, {"this": 0, "next": 1}.get(match["which"], 2))
    return When.on(max(monday, today)) if _starts(match) else When(week=monday)


@RULES.reads(r"(?P<which>this|next|(?:at|on|over) the) weekend", Grip.PLAIN)
def _weekend(match: Match, today: date) -> When:
    saturday = _monday(today, match["which"] == "next") + timedelta(5)
    return When(either=tuple(day for day in (saturday, saturday + timedelta(1)) if day >= today))


@RULES.reads(r"(?:the )?end of (?:the |this |(?P<next>next) )?week", Grip.PLAIN, "at|by")
def _end_of_week(match: Match, today: date) -> When:
    return When(weekday=4, week=_monday(today, 1) if match["next"] else None)


@RULES.reads(
    rf"(?:the )?(?P<which>this|next) month|(?:in|next) (?P<month>{MONTH})", Grip.PLAIN, f"{_BY}|of"
)
def _month(match: Match, today: date) -> When:
    return _month_named(match, today).but(day=1 if _starts(match) else None)


@RULES.reads(r"(?P<which>this|next) year", Grip.PLAIN, "of")
def _year(match: Match, today: date) -> When:
    return When(year=today.year + (match["which"] == "next"))


@RULES.reads(
    rf"(?:the )?{_DAY}(?: day)?(?: of| -| \.| /)? (?P<month>{MONTH}){_YEAR}", Grip.PLAIN, _ON
)
@RULES.reads(rf"(?P<month>{MONTH})(?: the| -)? {_DAY}{_NOT_A_CLOCK}{_YEAR}", Grip.PLAIN, _ON)
def _day_and_month(match: Match, today: date) -> When:
    year = int(match["year"]) if match["year"] else None
    return _calendar_day(year, month_number(match["month"]), int(match["day"]))


@RULES.reads(r"(?P<year>[12]\d{3})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", Grip.PLAIN, _ON)
def _year_first(match: Match, today: date) -> When:
    return _calendar_day(int(match["year"]), int(match["month"]), int(match["day"]))


_A, _B = r"(?P<a>\d\d?)", r"(?P<b>\d\d?)"


@RULES.reads(rf"(?:the )?{_A}[-/.]{_B}[-/.](?P<year>\d\d|[12]\d{{3}})", Grip.PLAIN, _ON)
@RULES.reads(rf"(?:the )?(?!24/7){_A}/{_B}(?! (?:of|cup|an?)\b){NOT_A_COUNT}", Grip.BARE, _ON)
@RULES.reads(rf"on (?:the )?{_A}[-.]{_B}{_NOT_A_CLOCK}(?: \.)?", Grip.PLAIN)
@RULES.reads(rf"{_A}[-.]{_B}(?: \.)?(?= (?:at \d|\d\d?:\d\d))", Grip.FOLLOWER)
def _digits(match: Match, today: date) -> When:
    """Day first or month first, whichever is a date; both are offered if both are."""
    digits = match.groupdict().get("year")
    year = int(digits) + (2000 if len(digits) == 2 else 0) if digits else None
    a, b = int(match["a"]), int(match["b"])
    orders = {
        (month, day) for month, day in ((a, b), (b, a)) if not _calendar_day(year, month, day).fault
    }
    if not orders:
        return When(fault=_("There's no such date."))
    if len(orders) == 1:
        return _calendar_day(year, *orders.pop())
    days = [
        date(year or today.year + (order < (today.month, today.day)), *order) for order in orders
    ]
    return When(either=tuple(sorted(days)))


@RULES.reads(r"(?:the )?(?P<day>\d{1,2})º(?: day)?(?: of the month)?", Grip.BARE, f"{_ON}|at")
@RULES.reads(rf"on (?:the )?(?P<day>\d{{1,2}}){_NOT_A_CLOCK}{NOT_A_COUNT}", Grip.BARE)
@RULES.reads(r"(?P<day>\d{1,2})(?= , \d\S* [ap]m)", Grip.FOLLOWER)
@RULES.reads(r"(?<=day )(?:the )?(?P<day>\d{1,2})(?= at \d)", Grip.FOLLOWER)
def _day_of_month(match: Match, today: date) -> When:
    day = int(match["day"])
    if not 1 <= day <= 31:
        return When(fault=_("No month has a day {day}.", day=day))
    return When(day=day)


@RULES.reads(
    rf"(?:the )?(?P<edge>last day|last|end|start|beginning) of (?:{_WHICH_MONTH})",
    Grip.PLAIN,
    f"{_ON}|at",
)
def _edge_of_month(match: Match, today: date) -> When:
    return _month_named(match, today).but(
        day=1 if match["edge"] in ("start", "beginning") else LAST
    )


@RULES.reads(
    rf"(?:the )?(?:(?P<nth>[1-4])º|last) (?P<name>{WEEKDAY}) (?:of|in) (?:{_WHICH_MONTH})",
    Grip.PLAIN,
    _ON,
)
def _nth_weekday(match: Match, today: date) -> When:
    weekday = weekday_number(match["name"])
    return _month_named(match, today).but(weekday=weekday, nth=int(match["nth"] or LAST))


@RULES.reads(f"(?P<name>{'|'.join(_HOLIDAYS)})", Grip.BARE, "on")
def _holiday(match: Match, today: date) -> When:
    return _calendar_day(None, *_HOLIDAYS[match["name"]])
