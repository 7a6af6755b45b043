"""What the model is told when a confused message reaches it all the same."""

from collections.abc import Iterable

from bot.core.record import Record
from bot.core.registry import Ability
from bot.core.translation import ENGLISH, speaking
from bot.skills.record import phrases
from bot.skills.record.account import handling, recent
from bot.skills.turn import Turn


async def prompt_lines(turn: Turn) -> str:
    """Lines for the end of the prompt. An ordinary turn gets none."""
    if not phrases.needs_grounding(turn.text):
        return ""
    abilities = await turn.services.registry.usable_by(turn.db, turn.sender)
    return grounding(next(iter(await recent(turn)), None), abilities)


def grounding(previous: Record | None, abilities: Iterable[Ability]) -> str:
    lines = []
    if previous:
        deed = f" You {previous.summary.rstrip('.')}." if previous.summary else ""
        with speaking(ENGLISH):
            lines.append(f"PREVIOUS TURN: {handling(previous)}.{deed}")
        lines.append("That is what happened. Do not deny it, and claim nothing else.")
    kinds = dict.fromkeys(ability.kind.lower() for ability in abilities)
    return "\n".join([*lines, f"APP ABILITIES: {', '.join(kinds)}."])
