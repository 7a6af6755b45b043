"""The installed models, what is known of each, and switching."""

import asyncio

from bot.core.errors import ModelError, PocketdeskError
from bot.core.record import Handling
from bot.core.reply import Button, Reply, bold, filled
from bot.core.translation import _
from bot.model.engine import Engine
from bot.model.report import described
from bot.model.server import same_model
from bot.skills.everyday.turns import tapped_message
from bot.skills.lanes import Lane
from bot.skills.models import cloud, stored
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn

_MOST_SHOWN = 50


async def _installed(turn: Turn) -> list[str]:
    await turn.queue(Lane.MEDIA)
    return [each.name for each in await turn.services.engine.server.installed()]


async def offer(turn: Turn) -> Outcome:
    engine, installed = turn.services.engine, await _installed(turn)
    if named := [name for name in installed if same_model(name, turn.text.strip())]:
        return await _switch(turn, named[0])
    if not installed:
        return say(
            _("There are no models yet. {advice}", advice=engine.server.missing(engine.name))
        )
    await stored.restore(turn.db, engine)
    names = [engine.name if same_model(n, engine.name) else n for n in installed[:_MOST_SHOWN]]
    text = filled(_("I'm set to {model}. Pick a model:"), model=bold(engine.name))
    accounts = await asyncio.gather(*(_account(engine, name) for name in names))
    for name, account in zip(names, accounts, strict=True):
        text += ["\n\n", bold(name), f"\n{account}"]
    rows = [
        [Button("✓ " * same_model(name, engine.name) + name, f"model:{stored.short_name(name)}")]
        for name in installed[:_MOST_SHOWN]
    ]
    rows += [[Button(_("Withdraw cloud approvals"), "cloud-off")]] if engine.approved else []
    return say(text, *rows)


async def _account(engine: Engine, name: str) -> str:
    try:
        return "\n".join(described(await engine.described(name, afresh=True)))
    except ModelError as error:
        return str(error)


async def picked(turn: Turn) -> Outcome:
    for name in await _installed(turn):
        if stored.short_name(name) == turn.argument:
            return await _switch(turn, name)
    raise PocketdeskError(_("That model is no longer installed. /model shows those that are."))


async def _switch(turn: Turn, name: str) -> Outcome:
    engine = turn.services.engine
    info = (await engine.described(name, afresh=True)).info
    if "completion" not in info.capabilities:
        raise PocketdeskError(_("{name} can't hold a conversation. Pick a chat model.", name=name))
    await stored.save_choice(turn.db, turn.services.settings, name)
    engine.name = name
    replies = [
        Reply(filled(_("Now using {model}."), model=bold(name)), replaces=tapped_message(turn))
    ]
    if info.remote and (name, "text") not in engine.approved:
        replies.append(cloud.card(name, "text"))
    return Outcome(replies, Handling.ACTION, summary=_("switched the model to {name}", name=name))
