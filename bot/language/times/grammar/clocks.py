"""Times of day: "5pm", "17:30", "half past six", "in the morning", "London time"."""

from datetime import date, time
from typing import cast

from bot.core.translation import _
from bot.language.times.grammar.rule import NOT_A_COUNT, PART, Grip, Match, Rules
from bot.language.times.when import Part, When
from bot.language.times.zones import ABBREVIATIONS, find_zones

RULES = Rules()

_AT = "(?:at|by)(?: (?:about|around|like|exactly))?|around"
_HALF = "(?P<half>am|pm)"
_ISH = "(?:(?: -)? ish| sharp| exactly| or so)?"
_HOUR = r"(?P<hour>\d{1,2})"
_MINUTE = r"(?P<minute>\d\d)"
_SECOND = r"(?::(?P<second>[0-5]\d))?"
_NAMED = {"noon": 12, "lunchtime": 12, "lunch time": 12, "midnight": 0}


def _clock(match: Match, hour: int, minute: int, exact: bool = False) -> When:
    half = match.groupdict().get("half")
    if hour == 24 and minute == 0 and not half:
        return When(clock=time(0), midnight=True)
    if hour > 23 or minute > 59 or (half == "am" and hour > 12) or (half == "pm" and hour == 0):
        said = f"{hour}:{minute:02}{half or ''}"
        return When(fault=_("There's no such time as {clock}.", clock=said))
    second = int(match.groupdict().get("second") or 0)
    if half:
        return When(clock=time(hour % 12 + (12 if half == "pm" else 0), minute, second))
    open_half = not exact and 1 <= hour <= 12
    return When(clock=time(hour, minute, second), open_half=open_half or None)


@RULES.reads(
    rf"{_HOUR}(?:(?:[:.-]| | : ){_MINUTE}{_SECOND})?(?: oclock)? {_HALF}{_ISH}", Grip.PLAIN, _AT
)
@RULES.reads(rf"{_HOUR}{_MINUTE} {_HALF}", Grip.PLAIN, _AT)
@RULES.reads(rf"{_HOUR}:{_MINUTE}{_SECOND}(?: hour| oclock)?{_ISH}", Grip.PLAIN, _AT)
@RULES.reads(rf"{_HOUR}(?: oclock| o clock|(?: -)? ish){_ISH}", Grip.PLAIN, _AT)
@RULES.reads(rf"{_HOUR}(?:[.-]| : | , ){_MINUTE}{_ISH}", Grip.FOLLOWER, _AT)
@RULES.reads(rf"{_HOUR} (?P<minute>[0-5]\d)(?! (?:am|pm)){NOT_A_COUNT}", Grip.BARE, _AT)
@RULES.reads(
    rf"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5][05])(?: hour)?{NOT_A_COUNT}", Grip.FOLLOWER, _AT
)
@RULES.reads(rf"(?:at )?(?P<hour>\d)(?P<minute>[0-5][05]){NOT_A_COUNT}", Grip.FOLLOWER)
@RULES.reads(rf"{_HOUR}{_ISH}", Grip.FOLLOWER, _AT)
def _digits(match: Match, today: date) -> When | None:
    hour, minute = match["hour"], match.groupdict().get("minute")
    if int(hour) > 24 and minute is None and "half" not in match.groupdict():
        return None
    return _clock(match, int(hour), int(minute or 0), exact=hour.startswith("0"))


@RULES.reads(rf"at {_HOUR} hour(?: {_MINUTE})?", Grip.FIRM)
@RULES.reads(rf"{_HOUR} hour {_MINUTE}(?! minute)", Grip.BARE)
def _continental(match: Match, today: date) -> When | None:
    """17h30. Without "at", a small number is more likely an hour and a half."""
    hour = int(match["hour"])
    if hour < 6 and not match[0].startswith("at"):
        return None
    return _clock(match, hour, int(match["minute"] or 0), exact=True)


@RULES.reads(
    r"(?:(?:a )?(?P<fraction>quarter|half)|(?P<minutes>\d{1,2}(?= minute| past)|5|10|20|25)"
    r"(?: minute)?)(?: -)? (?P<way>past|after|to|until|before) "
    rf"(?P<hour>1[0-2]|[1-9]|noon|midnight)(?: oclock)?(?: {_HALF})?{NOT_A_COUNT}",
    Grip.PLAIN,
    _AT,
)
@RULES.reads(
    rf"(?P<fraction>half) (?P<hour>1[0-2]|[1-9])(?: {_HALF})?{NOT_A_COUNT}", Grip.PLAIN, _AT
)
def _past_or_to(match: Match, today: date) -> When | None:
    said = match.groupdict()
    minutes = {"quarter": 15, "half": 30}.get(said["fraction"]) or int(said["minutes"])
    named = match["hour"] in _NAMED
    whole = _clock(match, _NAMED[match["hour"]] if named else int(match["hour"]), 0, exact=named)
    if whole.clock is None or minutes > 59:
        return None
    if said.get("way") in ("to", "until", "before"):
        minutes = -minutes
    hour, minute = divmod((whole.clock.hour * 60 + minutes) % 1440, 60)
    return whole.but(clock=time(hour, minute))


@RULES.reads(r"(?:12(?::00)? (?:oclock )?)?(?P<name>noon|midnight|lunch ?time)", Grip.PLAIN, _AT)
def _named(match: Match, today: date) -> When:
    return When(clock=time(_NAMED[match["name"]]), midnight=match["name"] == "midnight" or None)


@RULES.reads(r"eod|cob|(?:the )?end of (?:the )?(?:work )?day", Grip.PLAIN, _AT)
def _end_of_day(match: Match, today: date) -> When:
    return When(clock=time(17))


@RULES.reads(
    rf"(?:(?:early|late|1º thing) )?(?:in the|at(?= night)) "
    rf"(?:(?:early|late) )?(?P<part>{PART})",
    Grip.PLAIN,
)
@RULES.reads(rf"(?:(?:early|late) )?(?P<part>{PART})", Grip.FOLLOWER)
@RULES.reads(rf"(?:on )?the (?P<part>{PART}) of", Grip.BARE)
def _part_of_day(match: Match, today: date) -> When:
    return When(part=cast(Part, match["part"]))


@RULES.reads(r"(?:in the )?(?P<half>am|pm)|1º thing", Grip.FOLLOWER)
def _half_of_day(match: Match, today: date) -> When:
    return When(part="afternoon" if match["half"] == "pm" else "morning")


_AFTER_CLOCK = r"(?:(?<=[ap]m )|(?<=\d )|(?<=noon ))"


@RULES.reads(rf"{_AFTER_CLOCK}(?P<place>(?:utc|gmt) [+-] \d{{1,2}}(?::\d\d)?)", Grip.PLAIN)
@RULES.reads(rf"{_AFTER_CLOCK}(?P<place>[+-] \d\d:\d\d|z)", Grip.PLAIN)
@RULES.reads(rf"{_AFTER_CLOCK}(?P<place>{'|'.join(ABBREVIATIONS)})(?: time)?", Grip.PLAIN)
@RULES.reads(r"(?:in )?(?P<place>[a-z]+) time", Grip.FOLLOWER)
@RULES.reads(r"(?:in )?(?P<place>[a-z]+ [a-z]+) time", Grip.FOLLOWER)
@RULES.reads(r"(?P<place>[a-z]+ / [a-z_]+)", Grip.FOLLOWER)
def _zone(match: Match, today: date) -> When | None:
    zones = find_zones(match["place"])
    if len(zones) > 1:
        return When(fault=_("That could be more than one time zone."))
    return When(zone=zones[0]) if zones else None
