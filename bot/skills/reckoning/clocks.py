"""The time here and elsewhere, which a model could only guess."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.core.request import Marks, Parse, Request
from bot.core.route import Route
from bot.core.translation import N_, _
from bot.language.times.exonyms import place_in_english
from bot.language.times.when import CLOCK_FIELDS, DAY_FIELDS, When
from bot.language.times.wording import long_date, short_date, so_many, weekday_name
from bot.language.times.zones import region_in, similar_zones, zone_label, zones_across
from bot.skills.asking import ask_for
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome
from bot.skills.reckoning.answers import answer, any_of, meant, points_back
from bot.skills.reckoning.days import day_of, read_when
from bot.skills.turn import Turn

_LONGEST_NAME = 80
_OWN = re.compile(
    r"(?i)(?:(?:over |right )?here|me|mine|home|where i am|(?:my|our|local|my local|my own)"
    r"(?: time)?(?: ?zone| place| location| area| city)?)?"
)
_ELSEWHERE = re.compile(r"(?i)\b[io]n (?!(?:the|my|your|this|here|an?)\b)([^\W\d][\w ]*)")
_WHERE = N_("Which place? A city, a country or a time zone will do.")


def read_clock(text: str, today: date) -> When | None:
    when = read_when(text, today)
    known = DAY_FIELDS | CLOCK_FIELDS | {"zone"}
    return when if when and when.clock is not None and when.said.keys() <= known else None


def _clock(text: str, today: date) -> str | None:
    return text if points_back(text) or read_clock(text, today) else None


class TellTime(Request):
    route = Route.CHAT
    place: Annotated[str, Parse(place_in_english, free=True)] = ""

    @classmethod
    def read(cls, words: str, marks: Marks, today: date) -> Self | None:
        """The time here is no answer to a question about a place that was left unmarked."""
        if "place" not in marks and (elsewhere := _ELSEWHERE.search(words[-_LONGEST_NAME:])):
            marks = {"place": [elsewhere[1]]}
        return super().read(words, marks, today)


class TellZone(Request):
    route = Route.CHAT
    place: str = ""


class TimeDifference(Request):
    route = Route.CHAT
    place: str = ""
    to: str = ""


class ConvertTime(Request):
    route = Route.CHAT
    exact = True
    when: Annotated[str | None, Parse(_clock, dated=True)] = None
    place: str = ""
    to: str = ""


async def tell_time(turn: Turn, request: TellTime) -> Outcome:
    if (place := meant(turn, request.place, "place")) is None:
        return await ask_for(turn, request, "place", _(_WHERE))
    zones, lines = await _zones(turn, place)
    for now in map(turn.now.astimezone, zones):
        lines.append(
            _(
                "It's {clock} on {date} ({zone}).",
                clock=f"{now:%H:%M}",
                date=long_date(now),
                zone=_name(now),
            )
        )
    # Translators: completes “I …”.
    return await answer(turn, request, "\n".join(lines), _("told the time"), place=place)


async def tell_zone(turn: Turn, request: TellZone) -> Outcome:
    if not (place := meant(turn, request.place, "place")):
        return await ask_for(turn, request, "place", _(_WHERE))
    zones, lines = await _zones(turn, place)
    for now in map(turn.now.astimezone, zones):
        offset = f"UTC{now:%z}"
        names = [name for name in (f"{now:%Z}",) if name.isalpha()] + [f"{offset[:6]}:{offset[6:]}"]
        zone = f"{_name(now)} ({', '.join(names)})"
        lines.append(
            # Translators: {weekday} is in its dictionary form.
            _(
                "{zone}, where it is {clock} on {weekday}.",
                zone=zone,
                clock=f"{now:%H:%M}",
                weekday=weekday_name(now),
            )
        )
    # Translators: completes “I …”.
    return await answer(turn, request, "\n".join(lines), _("named a time zone"), place=place)


async def time_difference(turn: Turn, request: TimeDifference | ConvertTime) -> Outcome:
    place, to = meant(turn, request.place, "place"), meant(turn, request.to, "place")
    if place is None or to is None or not (place or to):
        return await ask_for(turn, request, "to" if to is None else "place", _(_WHERE))
    (firsts, notes), (seconds, more) = (
        await _zones(turn, place or to),
        await _zones(turn, place and to),
    )
    lines = notes + more
    for one in map(turn.now.astimezone, firsts):
        lines += [_compared(one, other) for other in map(turn.now.astimezone, seconds)]
    return await answer(
        turn,
        request,
        "\n".join(lines),
        # Translators: completes “I …”.
        _("compared two clocks"),
        place=place or to,
    )


def _compared(one: datetime, other: datetime) -> str:
    gap = one.replace(tzinfo=None) - other.replace(tzinfo=None)
    if gap > timedelta():
        # Translators: such as “Asia/Tokyo (18:00) is 9 hours ahead of UTC (09:00).”
        message = _("{zone} is {gap} ahead of {other_zone}.")
    elif gap:
        message = _("{zone} is {gap} behind {other_zone}.")
    else:
        message = _("{zone} is on the same time as {other_zone}.")
    first, second = (f"{_name(each)} ({each:%H:%M})" for each in (one, other))
    return message.format(zone=first, gap=_hours(abs(gap)), other_zone=second)


async def convert_time(turn: Turn, request: ConvertTime) -> Outcome:
    if not request.when and request.place and request.to:
        return await time_difference(turn, request)
    said = meant(turn, request.when or "", "moment") or ""
    today = turn.now.astimezone(await zone_of(turn)).date()
    when = read_clock(said, today)
    if not when:
        return await ask_for(turn, request, "when", _("Which time? For example: 3pm."))
    place, to = when.zone or meant(turn, request.place, "place"), meant(turn, request.to, "place")
    if when.zone and request.place and not to:
        to = request.place
    if place is None or to is None or not (place or to):
        return await ask_for(turn, request, "place" if place is None else "to", _(_WHERE))
    (sources, notes), (targets, more) = await _zones(turn, place), await _zones(turn, to)
    moments = [moment for zone in sources for moment in moments_of(when, turn.now.astimezone(zone))]
    lines = notes + more
    lines += [
        # Translators: one moment on two clocks: “15:00 on Wed 3 Mar (UTC) is 16:00 on …”.
        _("{moment} is {elsewhere}.", moment=_moment(m), elsewhere=_moment(m.astimezone(to)))
        for m in moments
        for to in targets
    ]
    results = {"moment": f"{moments[0].astimezone(ZoneInfo('UTC')):%Y-%m-%d %I:%M %p} utc"}
    results = results if len(moments) == 1 else {}
    # Translators: completes “I …”.
    return await answer(turn, request, "\n".join(lines), _("converted a time"), place=to, **results)


def moments_of(when: When, now: datetime) -> list[datetime]:
    """Each moment that it could be on that clock: "7 o'clock" is two."""
    clock = when.clock or time()
    hours = [clock.hour]
    if when.open_half:
        am, pm = clock.hour % 12, clock.hour % 12 + 12
        by_part = {None: [am, pm], "morning": [am], "night": [am if am < 5 else pm]}
        hours = by_part.get(when.part, [pm])
    days = when.either or [day_of(when, now.date()) if when.has_day else now.date()]
    late = timedelta(bool(when.midnight or (when.part == "night" and hours[0] < 5)))
    return [
        datetime.combine(day + late, clock.replace(hour=hour), now.tzinfo)
        for day in days
        for hour in hours
    ]


async def _zones(turn: Turn, place: str) -> tuple[list[ZoneInfo], list[str]]:
    """A place's different clocks, and any line that should come before them."""
    name = re.sub(r"(?i)^(?:in|at) ", "", place.strip(" ?.!")[:_LONGEST_NAME])
    if _OWN.fullmatch(name):
        return [await zone_of(turn)], []
    keys, notes = zones_across(name), []
    if not keys and (region := region_in(name)):
        keys = zones_across(region)
        notes.append(
            _(
                "I don't know “{place}”, so I went by {region}.",
                place=excerpt(name),
                region=region.title(),
            )
        )
    if not keys:
        unknown = _("I don't know the time zone of “{place}”.", place=excerpt(name))
        hint = _("Try a large city near it, or the country.")
        if similar := similar_zones(name):
            hint = _("Did you mean {zones}?", zones=any_of(similar))
        raise PocketdeskError(f"{unknown} {hint}")
    clocks: dict[timedelta | None, ZoneInfo] = {}
    for zone in map(ZoneInfo, keys):
        clocks.setdefault(turn.now.astimezone(zone).utcoffset(), zone)
    if len(clocks) > 1:
        notes.append(_("There is more than one time zone for “{place}”.", place=excerpt(name)))
    return list(clocks.values()), notes


def _name(moment: datetime) -> str:
    return zone_label(str(moment.tzinfo))


def _moment(moment: datetime) -> str:
    day = short_date(moment, year=False)
    return _("{clock} on {date} ({zone})", clock=f"{moment:%H:%M}", date=day, zone=_name(moment))


def _hours(gap: timedelta) -> str:
    hours, minutes = divmod(gap // timedelta(minutes=1), 60)
    return " ".join(so_many(n, unit) for n, unit in ((hours, "hour"), (minutes, "minute")) if n)
