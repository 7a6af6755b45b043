"""Lengths of time: "in an hour and a half", "1d 2h", "ten minutes before"."""

import re
from datetime import date

from bot.language.times.grammar.rule import UNIT, WEEKDAY, Grip, Match, Rules
from bot.language.times.when import Span, When

RULES = Rules()

_AMOUNT = (
    r"(?:(?:a |[13] )?quarter(?: of)?(?: an?)?|(?:a )?half(?: of)?(?: an?| -)?"
    r"|(?:a )?couple(?: of)?|(?:\d{1,2} )?[13]/[24](?: an?)?|\d{1,3} , \d{1,3}"
    r"|\d{1,9}(?:\.\d{1,3})?(?: and a half| ½)?|\. \d|½|an?)"
)
_TERM = rf"({_AMOUNT})(?: more| -)? ({UNIT})( and a half)?"
_ONE = rf"{_AMOUNT}(?: more| -)? {UNIT}(?: and a half)?"
_LOOSE_MINUTES = rf"(?:(?<=hour)(?: and)? [0-5]\d(?! {UNIT}))?"  # "1h30"
LENGTH = rf"(?P<length>{_ONE}(?:(?: ,)?(?: and)? {_ONE}){{0,4}}{_LOOSE_MINUTES})"
_ROUGHLY = "(?:(?:about|around|like|exactly|another|just|the next) )?"
_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "year": 12}


def span_of(length: str) -> Span:
    months = days = seconds = 0.0
    for amount, unit, and_a_half in re.findall(_TERM, length):
        count = _amount(amount) + (0.5 if and_a_half else 0)
        seconds += count * _SECONDS.get(unit, 0)
        days += count * _DAYS.get(unit, 0)
        months += count * _MONTHS.get(unit, 0)
    if minutes := re.search(r"hour(?: and)? (\d\d)$", length):
        seconds += int(minutes[1]) * 60
    days += months % 1 * 30
    return Span(months=int(months), days=int(days), seconds=round(seconds + days % 1 * 86400))


def _amount(text: str) -> float:
    if "quarter" in text:
        return 0.75 if text.startswith("3") else 0.25
    if "couple" in text:
        return 2
    if fraction := re.match(r"(?:(\d+) )?(\d)/(\d)", text):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    # A comma groups thousands before three digits, and is a decimal point otherwise.
    text = re.sub(r" , (?=\d{3})", "", text).replace(" , ", ".").replace(". ", "0.")
    number = re.match(r"[\d.]+", text)
    half = 0.5 if "half" in text or "½" in text else 0
    return float(number[0]) + half if number else half or 1


@RULES.reads(rf"(?:in|within|\+) {_ROUGHLY}{LENGTH}(?:(?: ')? time| from now| or so)?", Grip.FIRM)
@RULES.reads(rf"after {_ROUGHLY}{LENGTH}", Grip.PLAIN)
@RULES.reads(rf"{_ROUGHLY}{LENGTH} (?:from now|later|hence)", Grip.FIRM)
@RULES.reads(LENGTH, Grip.FOLLOWER)
def _from_now(match: Match, today: date) -> When:
    return When(span=span_of(match["length"]))


@RULES.reads(r"in (\d{1,2})(?= (?:to|about|that|please|[,.!?])|$)", Grip.BARE)
def _minutes_unsaid(match: Match, today: date) -> When:
    return When(span=Span(seconds=int(match[1]) * 60))


@RULES.reads(r"in (\d{1,2}):([0-5]\d)(?: hour)?(?! [ap]m)", Grip.PLAIN)
def _hours_and_minutes(match: Match, today: date) -> When:
    return When(span=Span(seconds=int(match[1]) * 3600 + int(match[2]) * 60))


@RULES.reads(r"in (\d{1,2}) (?:business day|working day|work day|weekdays?)", Grip.FIRM)
def _working_days(match: Match, today: date) -> When:
    days, left = 0, int(match[1])
    while left:
        days += 1
        left -= (today.weekday() + days) % 7 < 5
    return When(span=Span(days=days))


@RULES.reads(rf"{LENGTH} ago", Grip.BARE)
def _ago(match: Match, today: date) -> When:
    return When(span=-span_of(match["length"]))


_BEFORE = "(?:before(?:hand)?|earlier|early|sooner|ahead(?: of)?|in advance(?: of)?|prior(?: to)?)"


@RULES.reads(rf"{LENGTH} {_BEFORE}", Grip.PLAIN)
def _before(match: Match, today: date) -> When:
    return When(shift=-span_of(match["length"]))


@RULES.reads(
    rf"(?:in )?{LENGTH} (?:after|from(?= (?:today|tomorrow|next|this|{WEEKDAY})))", Grip.PLAIN
)
@RULES.reads(rf"(?=a week){LENGTH}(?= (?:today|tomorrow|on {WEEKDAY}))", Grip.PLAIN)
def _after(match: Match, today: date) -> When:
    return When(shift=span_of(match["length"]))


@RULES.reads(r"the (?P<unit>day|night|evening|week) (?P<way>before|after)", Grip.PLAIN, lead="on")
def _the_day_before(match: Match, today: date) -> When:
    days = (7 if match["unit"] == "week" else 1) * (-1 if match["way"] == "before" else 1)
    evening = match["unit"] in ("night", "evening")
    return When(shift=Span(days=days), part="evening" if evening else None)
