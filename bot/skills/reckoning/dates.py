"""Which day something is, and how long until it."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from bot.core.errors import PocketdeskError
from bot.core.request import Parse, Request
from bot.core.route import Route
from bot.core.translation import _, joined, ngettext
from bot.language.gloss import respelled
from bot.language.times.when import When
from bot.language.times.wording import length, long_date, near_day, short_date, so_many
from bot.language.times.zones import zone_label
from bot.skills.asking import ask_for
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome
from bot.skills.reckoning.answers import answer, any_of, meant, points_back
from bot.skills.reckoning.clocks import TellTime, moments_of, read_clock, tell_time
from bot.skills.reckoning.days import read_days
from bot.skills.turn import Turn

_UNITS = {"sleep": "day", "night": "day"} | {
    unit: unit for unit in ("second", "minute", "hour", "day", "week", "month", "year")
}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600}


def _day(text: str, today: date) -> str | None:
    """The words are kept, since which year they mean depends on the rest of the request."""
    try:
        return text if points_back(text) or read_days(text, today, today) else None
    except PocketdeskError:  # 30 February: the handler says what is wrong with it
        return text


def _day_or_time(text: str, today: date) -> str | None:
    return text if read_clock(text, today) else _day(text, today)


def _unit(text: str) -> str | None:
    return _UNITS.get(text.lower().removesuffix("s"))


class TellDate(Request):
    route = Route.CHAT
    exact = True
    when: Annotated[str | None, Parse(respelled("time", _day), dated=True)] = None


class CountDays(Request):
    route = Route.CHAT
    exact = True
    when: Annotated[str | None, Parse(respelled("time", _day_or_time), dated=True)] = None
    since: Annotated[str | None, Parse(respelled("time", _day), dated=True)] = None
    unit: Annotated[str | None, Parse(respelled("time", _unit))] = None


async def tell_date(turn: Turn, request: TellDate) -> Outcome:
    if not request.when:
        return await tell_time(turn, TellTime(words=request.words))
    today = turn.now.astimezone(await zone_of(turn)).date()
    past = bool(re.search(r"(?i)\b(?:was|did)\b", request.words))
    said = meant(turn, request.when, "day") or ""
    days = read_days(said, today, today, past)
    if len(days) != 1:
        return await _which(turn, request, "when", days)
    day, gap = days[0], (days[0] - today).days
    if gap < 0:
        away = near_day(day, today) or ngettext("{n} day ago", "{n} days ago", -gap)
        # Translators: {away} is “yesterday” or “3 days ago”.
        text = _("That was {date} ({away}).", date=long_date(day), away=away)
    else:
        away = near_day(day, today) or ngettext("in {n} day", "in {n} days", gap)
        # Translators: {away} is “today”, “tomorrow” or “in 3 days”.
        text = _("That is {date} ({away}).", date=long_date(day), away=away)
    # Translators: completes “I …”.
    return await answer(turn, request, text, _("worked out a date"), day=day.isoformat())


async def count_days(turn: Turn, request: CountDays) -> Outcome:
    now = turn.now.astimezone(await zone_of(turn))
    today = now.date()
    if not (request.when or request.since):
        return await _which(turn, request, "when", [])
    when, since = (
        meant(turn, said or "now", "day") or "" for said in (request.when, request.since)
    )
    clock = None if request.since else read_clock(when, today)
    if clock:
        # Translators: completes “I …”.
        return await answer(turn, request, _until(clock, now), _("counted the time"))
    if re.search(r"(?i)\b(?:left|remain(?:ing)?) (?:in|of)\b", request.words):
        when = f"end of {when}" if read_days(f"end of {when}", today, today) else when
    ends = read_days(when, today, today)
    starts = read_days(since, today, ends[0] if ends else today, past=True)
    if len(starts) != 1:
        return await _which(turn, request, "since", starts)
    ends = read_days(when, today, starts[0])
    if len(ends) != 1:
        return await _which(turn, request, "when", ends)
    first, last = sorted([starts[0], ends[0]])
    if request.unit in _SECONDS:
        moments = [
            now if d == today else datetime.combine(d, time(), now.tzinfo) for d in (first, last)
        ]
        seconds = int(moments[1].timestamp() - moments[0].timestamp())
        span = so_many(seconds // _SECONDS[request.unit], request.unit)
    else:
        span = _span(first, last, request.unit or "day")
    text = _between(span, first, last, today)
    day = (first if last == today else last).isoformat()
    number = str((last - first).days) if request.unit in (None, "day") else ""
    # Translators: completes “I …”.
    return await answer(turn, request, text, _("counted the days"), day=day, number=number)


def _between(span: str, first: date, last: date, today: date) -> str:
    if first == last == today:
        return _("{date} is today.", date=short_date(today))
    if first == today:
        # Translators: a whole answer, such as “12 days until Wed 3 Mar 2027”.
        return _("{span} until {date}", span=span, date=short_date(last))
    if last == today:
        # Translators: a whole answer, such as “12 days since Wed 3 Mar 2027”.
        return _("{span} since {date}", span=span, date=short_date(first))
    # Translators: a whole answer: how long it is between two dates.
    return _(
        "{span} from {first} to {last}", span=span, first=short_date(first), last=short_date(last)
    )


def _until(when: When, now: datetime) -> str:
    now = now.astimezone(ZoneInfo(when.zone)) if when.zone else now
    moments = moments_of(when, now) + moments_of(when, now + timedelta(1))
    if not (ahead := [moment for moment in moments if moment > now]):
        raise PocketdeskError(_("That time has passed."))
    due = min(ahead)
    gap = length(due.astimezone(UTC) - now.astimezone(UTC))
    return _(
        "{span} until {clock} on {date} ({zone})",
        span=gap,
        clock=f"{due:%H:%M}",
        date=short_date(due),
        zone=zone_label(str(due.tzinfo)),
    )


def _span(first: date, last: date, unit: str) -> str:
    days, gap = (last - first).days, relativedelta(last, first)
    parts = {
        "day": {"day": days},
        "week": {"week": days // 7, "day": days % 7},
        "month": {"month": gap.years * 12 + gap.months, "day": gap.days},
        "year": {"year": gap.years, "month": gap.months, "day": gap.days},
    }[unit]
    return joined([so_many(n, name) for name, n in parts.items() if n] or [so_many(0, "day")])


async def _which(turn: Turn, request: Request, field: str, days: list[date]) -> Outcome:
    names = any_of([short_date(day) for day in days])
    question = _("Do you mean {dates}?", dates=names) if days else _("Which date?")
    return await ask_for(turn, request, field, question)
