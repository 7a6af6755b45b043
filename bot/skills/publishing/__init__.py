"""Getting a draft out: as a PDF, or online. And who changed it on the way."""

from bot.core.route import Route
from bot.skills.outcome import Outcome
from bot.skills.publishing.requests import AsPdf, Publish, TakeDown, WhereLive, WhoChanged
from bot.skills.skill import Skill, in_words
from bot.skills.turn import Turn


async def _declined(turn: Turn) -> Outcome | None:
    return None


SKILL = Skill(
    route=Route.DRAFT_SHARE,
    requests=dict.fromkeys((AsPdf, Publish, TakeDown, WhereLive, WhoChanged), in_words(_declined)),
)
