"""Whose clock a time is read on."""

from datetime import date
from zoneinfo import ZoneInfo

from bot.language.times.zones import country_code, host_zone
from bot.skills.turn import Turn
from storage import reminders


async def zone_of(turn: Turn) -> ZoneInfo:
    """The sender's own zone, else the one in the settings, else the host's."""
    chosen = await reminders.zone(turn.db, turn.sender.id)
    return ZoneInfo(chosen or turn.services.settings.timezone or host_zone())


async def today_of(turn: Turn) -> date:
    return turn.now.astimezone(await zone_of(turn)).date()


async def region_of(turn: Turn) -> str:
    """The country of the sender's zone, as in "GB"; empty for a zone such as UTC."""
    return country_code((await zone_of(turn)).key) or ""
