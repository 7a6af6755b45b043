"""How the words of a reminder's fields become values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from bot.language.naming import Target, read_target
from bot.language.phrasebook import Phrasebook
from bot.language.phrasing import keywords, unquoted, without_closing, without_opening
from bot.language.times.sentence import find_time, read_time
from bot.language.times.single import days_matching, is_too_long, week_from
from bot.language.times.when import Part, Span, When
from storage.reminders import Sort

PHRASES = Phrasebook(__package__)
_HINTED_PARTS: tuple[Part, ...] = ("morning", "evening")
_LONGEST_FIELD = 200


@dataclass(frozen=True)
class Which(Target):
    sort: Sort | None = None


@dataclass(frozen=True)
class Period:
    """Whole days. With none, only the next ring."""

    first: date | None = None
    last: date | None = None


def read_which(text: str) -> Which:
    sorts: tuple[Sort, ...] = ("timer", "alarm", "routine")
    target = read_target(PHRASES.without("around_a_name", text[:_LONGEST_FIELD]))
    if target.is_that and PHRASES.find("several", text):
        target = Target(everything=True)
    return Which(**vars(target), sort=next((s for s in sorts if PHRASES.find(s, text)), None))


def read_length(text: str, today: date) -> Span | None:
    words = PHRASES.without("around_a_length", text[:_LONGEST_FIELD])
    if not words.strip():
        return None
    when = read_time(f"in {words}", today) or read_time(f"in one {words}", today)
    return when.span if when and len(when.said) == 1 else None


def read_new_time(text: str, today: date) -> When | None:
    """ "to Friday", or a move from where it stands: "back an hour"."""
    new = PHRASES.whole("new_time", text) if len(text) < _LONGEST_FIELD else None
    if not new or not new["time"]:
        return None
    when = read_time(new["time"], today) or read_time(
        PHRASES.without("around_a_length", text), today
    )
    if when and when.span and (new["way"] or new["link"] == "by" or text.lower().endswith("later")):
        return When(shift=-when.span if new["way"] in ("up", "earlier") else when.span)
    return when


def read_day(text: str, today: date) -> When:
    """Asking about a day that cannot be read shows every day."""
    reading = find_time(text[:_LONGEST_FIELD].replace("'s", ""), today)
    return next((when for when in reading.times or reading.guesses if when.has_day), When())


def read_period(text: str, today: date) -> Period | None:
    if PHRASES.whole("just_once", text):
        return Period()
    until = PHRASES.whole("until", text)
    when = read_time((until["day"] if until else text)[:_LONGEST_FIELD].replace("'s", ""), today)
    if when and when.span and not when.span.seconds and not is_too_long(when.span):
        return Period(today, today + when.span.calendar - timedelta(1))
    days = days_of(when, today) if when and when.has_day else []
    if days and until:
        return Period(today, days[-1] if until["through"] else days[0] - timedelta(1))
    return Period(days[0], days[-1]) if days else None


def days_of(when: When, today: date) -> Sequence[date]:
    if when.week:
        return [day for day in week_from(when.week) if when.weekday in (None, day.weekday())]
    days = list(islice(days_matching(when, today), 31))
    return when.either or (days[:1] if when.day or when.weekday is not None else days)


def subject_and_times(text: str, today: date) -> tuple[str, tuple[When, ...], tuple[When, ...]]:
    """What "remind me …" is about, when it is for, and the times to offer if none is sure."""
    text = without_opening(text)
    cue = PHRASES.find("cue", text)
    start, end = cue.span() if cue else (0, 0)
    reading = find_time(text, today, (start, end))
    for first, last in reading.spans:
        text = text[:first] + "\0" * (last - first) + text[last:]
    before, after = _subject(text[:start]), _subject(text[end:])
    turned = PHRASES.whole("occasion_first", text[end:].replace("\0", "").strip())
    if cue and turned:
        after = f"{_subject(turned['subject'])} ({turned['occasion']})"
    return (
        before if keywords(before) and read_target(after).is_that else after,
        reading.times,
        reading.guesses,
    )


def _subject(text: str) -> str:
    """What is left once the time is blanked out, less the words that only joined the two."""
    text = re.sub(r"[ ,]{0,3}\0[\0 ,]*", " ", text).strip()
    lead = PHRASES.start("before_a_subject", text)
    text = without_closing(text[lead.end() if lead else 0 :]) + " "
    tail = PHRASES.find("after_a_subject", text)
    text = unquoted(text[: tail.start() if tail else None])
    return "" if PHRASES.whole("no_subject", text) else text


def hinted(when: When, words: str) -> When:
    """Nobody means the morning by "dinner at 7"."""
    for part in _HINTED_PARTS:
        if when.open_half and not when.part and PHRASES.find(part, words):
            return when.but(part=part)
    return when
