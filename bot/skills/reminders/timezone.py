"""/timezone: each person's own clock."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, counted, excerpt
from bot.language.times.answers import Due
from bot.language.times.zones import find_zones, similar_zones, zone_label
from bot.skills.everyday.paging import in_rows
from bot.skills.everyday.phrasing import bare
from bot.skills.everyday.turns import tapped_message
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book
from bot.skills.reminders.sentences import PHRASES
from bot.skills.turn import Turn
from storage import reminders

_LONGEST_NAME = 80
_HOW = "Send /timezone with a city or a zone, like /timezone Berlin or /timezone America/Chicago."


async def command(turn: Turn) -> Outcome:
    return await _choose(turn, turn.text.strip())


async def on_button(turn: Turn) -> Outcome:
    return await _choose(turn, turn.argument)


async def claim(turn: Turn) -> Outcome | None:
    """ "Set my time zone to Lisbon" and "what's my time zone?"."""
    request = bare(turn.text)
    if PHRASES.whole("which_zone", request):
        return await _choose(turn, "")
    named = PHRASES.whole("set_zone", request)
    return await _choose(turn, named["place"]) if named else None


async def _choose(turn: Turn, name: str) -> Outcome:
    current = await zone_of(turn)
    if not name:
        return say([*_described(turn, current), f"\n{_HOW}"])
    zones = find_zones(name[:_LONGEST_NAME])
    if len(zones) == 1:
        return await _set(turn, current, ZoneInfo(zones[0]))
    offered = zones or similar_zones(name[:_LONGEST_NAME])
    unknown = f"I don't know the time zone of “{excerpt(name)}”."
    text = "Which one?" if zones else f"{unknown} {'Is it one of these?' if offered else _HOW}"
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
        if due := schedule.next_after(turn.now):
            await book.keep(turn, book.timed(reminder, Due(due, new, schedule)))
            moved += 1
    text = _described(turn, new)
    # A count over every chat would tell a group about this person's private reminders.
    if moved and not turn.place.is_group:
        text.append(f"\n{counted(moved, 'repeating reminder')} now on this clock.")
    waiting = await reminders.waiting(turn.db, turn.place.chat_id)
    if old != new and any(
        r.due_at and not r.repeat and r.user_id == turn.sender.id for r in waiting
    ):
        text.append("\nOne-off reminders still ring at the same moment; /reminders shows when.")
    reply = Reply(text, replaces=tapped_message(turn))
    return Outcome([reply], Handling.ACTION, tool=book.ABILITY, summary="set your time zone")


def _described(turn: Turn, zone: ZoneInfo) -> list[str | Span]:
    clock = f"{turn.now.astimezone(zone):%H:%M on %A}"
    return ["Your time zone is ", bold(zone_label(zone.key)), f", where it is {clock}."]
