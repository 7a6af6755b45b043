"""/status: what the host knows about itself, without asking the model."""

import asyncio

from bot.core.errors import ModelError
from bot.core.registry import Ability
from bot.core.reply import Span, bold
from bot.core.request import Spoken
from bot.core.route import Route
from bot.language.times.wording import length
from bot.model.engine import Engine
from bot.model.server import same_model
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.skill import Command, Skill, in_words
from bot.skills.turn import Turn
from storage import approvals, drafts

_OLLAMA_WAIT_SECONDS = 1.5


async def _model_state(engine: Engine) -> str:
    if engine.busy:
        return "working"
    try:
        async with asyncio.timeout(_OLLAMA_WAIT_SECONDS):
            installed = [each.name for each in await engine.server.installed()]
    except (ModelError, TimeoutError):
        return f"{engine.server.label} isn't answering"
    return "ready" if any(same_model(name, engine.name) for name in installed) else "not installed"


async def _open_draft(turn: Turn) -> str:
    if turn.lanes.busy(Lane.DRAFT):
        return "being worked on"
    draft_id = turn.conversation.draft_id
    draft = await drafts.get(turn.db, turn.place.chat_id, draft_id) if draft_id else None
    return f"{draft.title}, version {draft.version}" if draft else "none"


async def status(turn: Turn) -> Outcome:
    engine, running = turn.services.engine, len(turn.lanes.turns) - 1
    queue = f"{running} in hand here, {engine.waiting} waiting for the model"
    pending = await approvals.count_pending(turn.db, turn.place.chat_id, turn.now.timestamp())
    state, window = await _model_state(engine), engine.profile().window
    facts = {
        "Model": f"{engine.name} ({state}), {window:,}-token window",
        "Queue": queue if running or engine.waiting else "empty",
        "Open draft": await _open_draft(turn),
        "Pending approvals": str(pending or "none"),
        "Up for": length(turn.now - turn.services.started_at),
    }
    text: list[str | Span] = []
    for name, value in facts.items():
        text += [bold(f"{name}: "), f"{value}\n"]
    return say(text)


class Status(Spoken):
    route = Route.STATUS


SKILL = Skill(
    route=Route.STATUS,
    abilities=[Ability("status", "Status", "tell you my model and queue", topics=("health",))],
    requests={Status: in_words(status)},
    commands=[Command("status", "Model, queue, draft and approvals", status)],
)
