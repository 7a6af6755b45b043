"""Today's date and the time, which a model could only guess."""

import re

from bot.core.route import Route
from bot.language.times.zones import zone_label
from bot.skills.everyday.phrasing import bare
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome, say
from bot.skills.skill import Skill
from bot.skills.turn import Turn

_ASKS = re.compile(
    r"(?:what (?:time|day|date|month|year)(?: of the week)? is (?:it|today)"
    r"|(?:what(?:['’]?s| is)|tell me) (?:the |today['’]?s )(?:current )?(?:time|date|day))"
    r"(?: (?:right )?now| today)?\W*",
    re.IGNORECASE,
)


async def tell_the_time(turn: Turn) -> Outcome | None:
    if not _ASKS.fullmatch(bare(turn.text)):
        return None
    zone = await zone_of(turn)
    now = turn.now.astimezone(zone)
    return say(f"It's {now:%H:%M} on {now:%A} {now.day} {now:%B %Y} ({zone_label(zone.key)}).")


SKILL = Skill(route=Route.CHAT, before_routing=tell_the_time)
