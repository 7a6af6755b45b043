"""/model: pick one of the installed models."""

import json
from hashlib import sha256

from bot.core.errors import PocketdeskError
from bot.core.record import Handling
from bot.core.reply import Button, Reply, bold
from bot.core.route import Route
from bot.core.settings import Settings
from bot.skills.everyday.turns import tapped_message
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.skill import Command, Skill
from bot.skills.turn import Turn
from storage import preferences
from storage.database import Database

_KEY = "model"
_MOST_BUTTONS = 50


def same_model(one: str, other: str) -> bool:
    return one.removesuffix(":latest") == other.removesuffix(":latest")


def _digest(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:16]  # A name can outgrow a button's 64 bytes.


async def chosen_model(database: Database, settings: Settings) -> str:
    """A model picked in chat holds until OLLAMA_MODEL is changed."""
    async with database.session() as db:
        stored = await preferences.get(db, _KEY)
    if stored and (choice := json.loads(stored))["instead_of"] == settings.ollama_model:
        return str(choice["name"])
    return settings.ollama_model


async def _installed(turn: Turn) -> list[str]:
    await turn.queue(Lane.MEDIA)
    return await turn.services.engine.ollama.installed()


async def offer(turn: Turn) -> Outcome:
    current, installed = turn.services.engine.name, await _installed(turn)
    if named := [name for name in installed if same_model(name, turn.text.strip())]:
        return await _switch(turn, named[0])
    if not installed:
        return say(f"Ollama has no models yet. Run “ollama pull {current}” on its machine.")
    rows = [
        [Button(("✓ " if same_model(name, current) else "") + name, f"model:{_digest(name)}")]
        for name in installed[:_MOST_BUTTONS]
    ]
    return say(["I'm set to ", bold(current), ". Pick a model:"], *rows)


async def picked(turn: Turn) -> Outcome:
    for name in await _installed(turn):
        if _digest(name) == turn.argument:
            return await _switch(turn, name)
    raise PocketdeskError("That model is no longer installed. /model shows those that are.")


async def _switch(turn: Turn, name: str) -> Outcome:
    engine = turn.services.engine
    info = await engine.ollama.show(name)
    if "completion" not in info.capabilities:
        raise PocketdeskError(f"{name} can't hold a conversation. Pick a chat model.")
    choice = {"name": name, "instead_of": turn.services.settings.ollama_model}
    await preferences.put(turn.db, _KEY, json.dumps(choice))
    engine.name = name
    note = " It runs in Ollama's cloud, so your messages leave this machine." * info.remote
    reply = Reply(["Now using ", bold(name), "." + note], replaces=tapped_message(turn))
    return Outcome([reply], Handling.ACTION, summary=f"switched the model to {name}")


SKILL = Skill(
    route=Route.STATUS,
    commands=[Command("model", "Pick the model", offer)],
    buttons={"model": picked},
    owners_only=True,
)
