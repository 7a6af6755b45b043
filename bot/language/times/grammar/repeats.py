"""Repeats: "every weekday", "every other week", "on the 1st of every month", "except Sunday"."""

import re
from datetime import date
from typing import cast

from bot.core.translation import _
from bot.language.times.grammar.rule import (
    FULL_WEEKDAY,
    MONTH,
    PART,
    WEEKDAY,
    Grip,
    Match,
    Rules,
    weekday_number,
)
from bot.language.times.grammar.spans import LENGTH, span_of
from bot.language.times.when import LAST, Part, Repeat, Unit, When

RULES = Rules()

_AND = "(?: , and| ,| and| /| \\+)?"
_RANGE = "(?:-|to|through|thru|until)"
_DAY_SET = rf"(?:{WEEKDAY}s?|week ?days?|weekends?|(?:work|working|business) day)"
_DAYS = rf"(?P<days>{WEEKDAY} {_RANGE} {WEEKDAY}|{_DAY_SET}(?:{_AND} {_DAY_SET}){{0,6}})"
_OTHER = r"(?:(?P<other>other|2º|alternate) )?"
_MONTH_DAY = r"(?:\d{1,2}º(?: day)?|last day|last|end)"
_MONTH_DAYS = rf"(?P<days>{_MONTH_DAY}(?:{_AND} (?:the )?{_MONTH_DAY}){{0,5}})"
_NTH = rf"(?:(?P<nth>[1-4])º|last) (?P<days>{_DAY_SET})"
_ADVERBS: dict[str, tuple[Unit, int]] = {
    "hourly": ("hour", 1),
    "daily": ("day", 1),
    "weekly": ("week", 1),
    "fortnightly": ("week", 2),
    "biweekly": ("week", 2),
    "monthly": ("month", 1),
    "quarterly": ("month", 3),
    "yearly": ("year", 1),
    "annually": ("year", 1),
}
_LONGEST_STEP = 1000


def _weekdays(text: str) -> tuple[int, ...]:
    named = [weekday_number(name) for name in re.findall(rf"\b{WEEKDAY}", text)]
    if re.search(f" {_RANGE} ", text):
        return tuple(sorted((named[0] + n) % 7 for n in range((named[1] - named[0]) % 7 + 1)))
    if re.search(r"weekday| day", text):
        named += range(5)
    if "weekend" in text:
        named += (5, 6)
    return tuple(sorted(set(named)))


@RULES.reads(
    rf"(?:once )?every (?:single )?{_OTHER}(?P<unit>minute|hour|day|week|fortnight|month|year)",
    Grip.FIRM,
)
@RULES.reads(r"once (?:an?|per) (?P<unit>hour|day|week|fortnight|month|year)", Grip.FIRM)
@RULES.reads(r"every(?P<unit>day)", Grip.PLAIN)
@RULES.reads(r"every (?P<count>[3-9])º (?P<unit>day|week|month)(?! of)", Grip.FIRM)
def _every_unit(match: Match, today: date) -> When:
    said = match.groupdict()
    every = 2 if said.get("other") else int(said.get("count", 1))
    if match["unit"] == "fortnight":
        return When(repeat=Repeat(unit="week", every=2 * every))
    return When(repeat=Repeat(unit=cast(Unit, match["unit"]), every=every))


@RULES.reads(rf"(?:once )?every {LENGTH}", Grip.FIRM)
def _every_length(match: Match, today: date) -> When:
    span = span_of(match["length"])
    if sum(map(bool, (span.months, span.days, span.seconds))) > 1 or span.seconds % 60:
        return When(fault=_("I repeat in whole minutes, hours, days, weeks, months or years."))
    steps: list[tuple[Unit, int, int]] = [
        ("year", span.months, 12),
        ("month", span.months, 1),
        ("week", span.days, 7),
        ("day", span.days, 1),
        ("hour", span.seconds, 3600),
        ("minute", span.seconds, 60),
    ]
    for unit, length, size in steps:
        if length % size == 0 and 0 < length // size <= _LONGEST_STEP:
            return When(repeat=Repeat(unit=unit, every=length // size))
    return When(fault=_("I can't repeat at that interval."))


@RULES.reads(f"(?P<adverb>{'|'.join(_ADVERBS)})", Grip.PLAIN)
def _adverb(match: Match, today: date) -> When:
    unit, every = _ADVERBS[match["adverb"]]
    return When(repeat=Repeat(unit=unit, every=every))


@RULES.reads(rf"every {_OTHER}(?P<part>{PART})", Grip.FIRM)
@RULES.reads(rf"{_OTHER}(?:(?P<part>{PART})s|nightly)", Grip.BARE, "in the")
def _every_part(match: Match, today: date) -> When:
    repeat = Repeat(unit="day", every=2 if match["other"] else 1)
    return When(repeat=repeat, part=cast(Part, match["part"] or "night"))


@RULES.reads(rf"every {_OTHER}{_DAYS}", Grip.FIRM, "on")
@RULES.reads(
    rf"(?=(?:{FULL_WEEKDAY}|weekday|weekend)s|{WEEKDAY} {_RANGE} {WEEKDAY}){_DAYS}",
    Grip.PLAIN,
    "on|at|from",
)
@RULES.reads(rf"{_DAYS}(?= {PART}s)", Grip.PLAIN, "on")
@RULES.reads(rf"(?:every {_OTHER}(?:(?P<count>[1-9]\d?) )?week|weekly) on {_DAYS}", Grip.FIRM)
def _on_weekdays(match: Match, today: date) -> When:
    said = match.groupdict()
    every = 2 if said.get("other") else int(said.get("count") or 1)
    return When(repeat=Repeat(unit="week", every=every, weekdays=_weekdays(match["days"])))


@RULES.reads(rf"(?:the )?{_MONTH_DAYS} (?:of )?every month", Grip.FIRM, "on|at")
@RULES.reads(rf"every {_MONTH_DAYS} of (?:the|a|every) month", Grip.FIRM, "on")
@RULES.reads(rf"every (?!last|end){_MONTH_DAYS}(?! (?:of )?{MONTH})", Grip.PLAIN, "on")
@RULES.reads(rf"(?:every month|monthly) on the {_MONTH_DAYS}(?! {WEEKDAY})", Grip.FIRM)
def _on_month_days(match: Match, today: date) -> When:
    days = {int(day or LAST) for day in re.findall(r"(\d+)|last|end", match["days"])}
    if not all(day == LAST or 1 <= day <= 31 for day in days):
        return When(fault=_("No month has such a day."))
    return When(repeat=Repeat(unit="month", days=tuple(sorted(days))))


@RULES.reads(rf"(?:the )?{_NTH} (?:of |in )?every month", Grip.FIRM, "on")
@RULES.reads(rf"every {_NTH} (?:of|in) (?:the|a|every) month", Grip.FIRM, "on")
@RULES.reads(rf"every (?!2º){_NTH}", Grip.FIRM, "on")
@RULES.reads(rf"(?:every month|monthly) on the {_NTH}", Grip.FIRM)
def _on_nth_weekday(match: Match, today: date) -> When:
    nth = int(match["nth"] or LAST)
    return When(repeat=Repeat(unit="month", weekdays=_weekdays(match["days"]), nth=nth))


@RULES.reads(rf"(?:except(?: for)?|excluding|but not|but|apart from)(?: on)? {_DAYS}", Grip.PLAIN)
def _except(match: Match, today: date) -> When:
    return When(skip=_weekdays(match["days"]))


@RULES.reads(
    r"(?:from|between) (?P<first>\d\d?)(?::00)?(?: (?P<first_half>am|pm))? (?:to|and|until|-) "
    r"(?P<last>\d\d?)(?::00)?(?: (?P<last_half>am|pm))?",
    Grip.BARE,
)
def _between_hours(match: Match, today: date) -> When | None:
    first, last = (
        int(match[end]) % 12 + 12 * (half == "pm")
        if (half := match[f"{end}_half"])
        else int(match[end])
        for end in ("first", "last")
    )
    if not match["first_half"] and 0 < first < 6:
        first += 12
    if not match["last_half"] and last <= first:
        last += 12
    return When(hours=(first, last)) if first < last < 24 else None


@RULES.reads(r"(?:twice|\d{1,2} times|\d{1,2} x) (?:an? \w+|per \w+|daily|weekly)", Grip.PLAIN)
def _times_a_day(match: Match, today: date) -> When:
    return When(fault=_("Tell me each time, like “every day at 8am and 8pm”."))


@RULES.reads(rf"for (?:the next )?{LENGTH}", Grip.FOLLOWER)
def _for_a_while(match: Match, today: date) -> When | None:
    span = span_of(match["length"])
    return None if span.seconds else When(lasts=span)


@RULES.reads(rf"every(?= {MONTH} \d| \d+º? (?:of )?{MONTH})", Grip.FIRM)
def _every_date(match: Match, today: date) -> When:
    return When(repeat=Repeat(unit="year"))
