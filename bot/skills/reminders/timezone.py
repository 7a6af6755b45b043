"""/timezone: each person's own clock."""

import re
from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, excerpt, filled
from bot.core.translation import ENGLISH, N_, _, ngettext
from bot.language.times.answers import Due
from bot.language.times.wording import weekday_name
from bot.language.times.zones import find_zones, similar_zones, towns_called, zone_label
from bot.language.tongue import reading
from bot.skills.asking import ask_for
from bot.skills.everyday.paging import in_rows
from bot.skills.everyday.turns import tapped_message
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book
from bot.skills.reminders.requests import SetZone
from bot.skills.turn import Turn
from storage import reminders

_LONGEST_NAME = 80
_HOW = N_(
    "Send /timezone with a city or a zone, like /timezone Berlin or /timezone America/Chicago."
)


async def command(turn: Turn) -> Outcome:
    return await _choose(turn, turn.text.strip())


async def on_button(turn: Turn) -> Outcome:
    with reading(ENGLISH):
        return await _choose(turn, turn.argument)


async def show(turn: Turn) -> Outcome:
    return await _choose(turn, "")


async def set_zone(turn: Turn, request: SetZone) -> Outcome | None:
    is_meant = re.search(r"(?i)time|zone|clock", request.words)
    if request.place == request.words.strip() or (request.place and is_meant):
        return await _choose(turn, request.place)
    if is_meant:
        return await ask_for(turn, request, "place", _("Which city or time zone?"))
    # "I'm in Lisbon" may be only news.
    zones = find_zones(request.place[:_LONGEST_NAME])
    buttons = in_rows([Button(zone, f"zone:{zone}") for zone in zones], 2)
    question = _("Shall I change your time zone?")
    return say(question, *buttons, status=Status.WAITING) if zones else None


async def _choose(turn: Turn, name: str) -> Outcome:
    current = await zone_of(turn)
    if not name:
        return say([*_described(turn, current), "\n", _(_HOW)])
    zones = find_zones(name[:_LONGEST_NAME]) or towns_called(name[:_LONGEST_NAME])
    if len(zones) == 1:
        return await _set(turn, current, ZoneInfo(zones[0]))
    offered = zones or similar_zones(name[:_LONGEST_NAME])
    unknown = _("I don't know the time zone of “{place}”.", place=excerpt(name))
    hint = _("Is it one of these?") if offered else _(_HOW)
    text = _("Which one?") if zones else f"{unknown} {hint}"
    buttons = [Button(zone, f"zone:{zone}") for zone in offered]
    return say(text, *in_rows(buttons, 2), status=Status.WAITING)


async def _set(turn: Turn, old: ZoneInfo, new: ZoneInfo) -> Outcome:
    await reminders.set_zone(turn.db, turn.sender.id, new.key)
    repeating = (
        await reminders.repeating_for(turn.db, turn.sender.id, old.key) if old != new else []
    )
    moved = 0
    for reminder in repeating:
        schedule = book.schedule_of(reminder)
        if not schedule or schedule.repeat.elapses:
            continue
        schedule = replace(schedule, zone=new)
        if due := book.ring_after(replace(reminder, zone=new.key), turn.now):
            here = book.timed(reminder, Due(due, new, schedule))
            await book.keep(turn, replace(here, paused_at=reminder.paused_at))
            moved += 1
    text = _described(turn, new)
    # A count over every chat would tell a group about this person's private reminders.
    if moved and not turn.place.is_group:
        text += [
            "\n",
            ngettext(
                "{n} repeating reminder now on this clock.",
                "{n} repeating reminders now on this clock.",
                moved,
            ),
        ]
    waiting = await reminders.waiting(turn.db, turn.place.chat_id)
    if old != new and any(
        r.due_at and not r.repeat and r.user_id == turn.sender.id for r in waiting
    ):
        text += ["\n", _("One-off reminders still ring at the same moment; /reminders shows when.")]
    reply = Reply(text, replaces=tapped_message(turn))
    # Translators: completes “I …”.
    return Outcome([reply], Handling.ACTION, tool=book.ABILITY, summary=_("set your time zone"))


def _described(turn: Turn, zone: ZoneInfo) -> list[str | Span]:
    now = turn.now.astimezone(zone)
    return filled(
        # Translators: {weekday} is in its dictionary form.
        _("Your time zone is {zone}, where it is {clock} on {weekday}."),
        zone=bold(zone_label(zone.key)),
        clock=f"{now:%H:%M}",
        weekday=weekday_name(now),
    )
