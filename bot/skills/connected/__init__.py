"""The tools of MCP servers, reached by /tools or in plain words."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bot.core.errors import PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Reply
from bot.core.request import Request
from bot.core.route import Layer, Route
from bot.core.translation import N_
from bot.language.phrasing import bare
from bot.skills.actions import propose
from bot.skills.connected import command
from bot.skills.connected.arguments import (
    REPOSITORY,
    WhichRepositoryError,
    is_repository,
    repository_argument,
)
from bot.skills.connected.nearness import PHRASES
from bot.skills.connected.plain_words import PATIENCE, UntrustedError, call_for
from bot.skills.gated import servers_of
from bot.skills.outcome import Outcome, say
from bot.skills.record.redo import model_button
from bot.skills.skill import Command, Skill
from bot.skills.turn import Turn
from bot.tools.connected import McpCall

_ASKED = "mcp question"


async def tools(turn: Turn) -> Outcome:
    found = await _typed(turn, turn.text)
    if isinstance(found, Reply):
        return Outcome([found], Handling.LOOKUP, summary="showed the connected tools")
    return await _propose(turn, found)


async def _typed(turn: Turn, text: str) -> McpCall | Reply:
    servers = servers_of(turn.services)
    if not any(servers):
        raise PocketdeskError(
            servers.trouble
            or "No MCP server is connected. Name a file of servers in POCKETDESK_MCP_CONFIG."
        )
    name, brace, rest = (part.strip() for part in text.partition("{"))
    turn.step_aside()
    if not any(name in (each.name, each.tool) for each in servers.offers):
        await servers.refresh(PATIENCE)
    shown = [each for each in servers if command.key(name) in ("", command.key(each.name))]
    if shown and not brace:
        return command.listing(shown)
    offer = command.offer_named(turn, name)
    if offer.required and not brace:
        return await command.usage(turn, offer)
    return await command.typed_call(turn, offer, brace + rest)


async def exact_call(
    turn: Turn, words: str, requests: Sequence[Request], by: str
) -> McpCall | None:
    """The call that these words ask for, if any, for a skill that will run it later."""
    if not turn.services.settings.mcp_config:
        return None
    if words.startswith("/tools "):
        if isinstance(found := await _typed(turn, words.removeprefix("/tools ")), Reply):
            raise PocketdeskError("Give the tool's arguments too: /tools NAME {json}.")
        return found
    return await call_for(turn, words, requests, by)


async def instead(turn: Turn, requests: Sequence[Request], by: str) -> Outcome | None:
    if not turn.services.settings.mcp_config or by == Layer.CORRECTION:
        return None
    text = turn.text
    if answered := _with_its_repository(turn):
        text, requests, by = answered, (), Layer.CLASSIFIER
    try:
        call = await call_for(turn, text, requests, by)
    except WhichRepositoryError as question:
        await turn.remember(_ASKED, {"text": text, "names": question.names})
        return say(str(question), status=Status.WAITING)
    except UntrustedError as error:
        usage = await command.usage(turn, error.nearest, str(error))
        usage = replace(usage, buttons=[*usage.buttons, [model_button(turn)]])
        return Outcome([usage], status=Status.REFUSED)
    return await _propose(turn, call) if call else None


def _with_its_repository(turn: Turn) -> str | None:
    """The request before this message, if this one answers "Which repository?"."""
    if not (asked := turn.recall(_ASKED, just_now=True)):
        return None
    said = bare(turn.text).removeprefix("in ")
    is_answer = said.lower() in map(str.lower, asked["names"]) or PHRASES.whole("a_path", said)
    return f"in {said}, {asked['text']}" if is_answer else None


async def _propose(turn: Turn, call: McpCall) -> Outcome:
    outcome = await propose(turn, call)
    name = repository_argument(call.arguments)
    if name and is_repository(Path(str(call.arguments[name]))):
        await turn.remember(REPOSITORY, str(call.arguments[name]))
    return outcome


SKILL = Skill(
    route=Route.ACTION,
    commands=[Command("tools", N_("List or call the tools of MCP servers"), tools, True)],
    instead=instead,
    owners_only=True,
)
