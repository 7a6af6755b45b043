"""/status: what the host knows about itself, without asking the model."""

import asyncio

from bot.core.errors import ModelError
from bot.core.registry import Ability
from bot.core.reply import Span, bold
from bot.core.request import Spoken
from bot.core.route import Route
from bot.core.translation import N_, _, figure, pgettext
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
        return _("working")
    try:
        async with asyncio.timeout(_OLLAMA_WAIT_SECONDS):
            installed = [each.name for each in await engine.server.installed()]
    except (ModelError, TimeoutError):
        return _("{server} isn't answering", server=_(engine.server.label))
    return (
        _("ready")
        if any(same_model(name, engine.name) for name in installed)
        else _("not installed")
    )


async def _open_draft(turn: Turn) -> str:
    if turn.lanes.busy(Lane.DRAFT):
        return _("being worked on")
    draft_id = turn.conversation.draft_id
    draft = await drafts.get(turn.db, turn.place.chat_id, draft_id) if draft_id else None
    return (
        _("{title}, version {number}", title=draft.title, number=draft.version)
        if draft
        else pgettext("open draft", "none")
    )


async def status(turn: Turn) -> Outcome:
    engine, running = turn.services.engine, len(turn.lanes.turns) - 1
    queue = _(
        "{running} in hand here, {waiting} waiting for the model",
        running=running,
        waiting=engine.waiting,
    )
    pending = await approvals.count_pending(turn.db, turn.place.chat_id, turn.now.timestamp())
    state, window = await _model_state(engine), engine.profile().window
    facts = {
        _("Model"): _(
            "{model} ({state}), {tokens}-token window",
            model=engine.name,
            state=state,
            tokens=figure(f"{window:,}"),
        ),
        _("Queue"): queue if running or engine.waiting else pgettext("queue", "empty"),
        _("Open draft"): await _open_draft(turn),
        _("Pending approvals"): str(pending or pgettext("pending approvals", "none")),
        # Translators: heads how long the bot has been running.
        _("Up for"): length(turn.now - turn.services.started_at),
    }
    text: list[str | Span] = []
    for name, value in facts.items():
        text += [bold(f"{name}: "), f"{value}\n"]
    return say(text)


class Status(Spoken):
    route = Route.STATUS


SKILL = Skill(
    route=Route.STATUS,
    abilities=[
        Ability("status", N_("Status"), N_("tell you my model and queue"), topics=("health",))
    ],
    requests={Status: in_words(status)},
    commands=[Command("status", N_("Model, queue, draft and approvals"), status)],
)
