"""/tools: the list, one tool's arguments, or a call with no model."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from bot.core.errors import PocketdeskError
from bot.core.reply import Reply, block, bold, code, copy_buttons, counted, excerpt, listed
from bot.language.phrasing import best_matches
from bot.skills.connected.arguments import checked, is_zone, repository_argument, repository_for
from bot.skills.everyday.zone import zone_of
from bot.skills.gated import servers_of
from bot.skills.turn import Turn
from bot.tools.connected import McpCall
from bot.tools.mcp.config import json_object
from bot.tools.mcp.servers import Offer, Server
from bot.tools.tool import Words, visible

_MOST_DESCRIBED = 40


def listing(servers: Sequence[Server]) -> Reply:
    is_short = sum(len(each.offers or ()) for each in servers) <= _MOST_DESCRIBED or not servers[1:]
    text: Words = []
    for server in servers:
        offers = (server.offers or {}).values()
        state = "still starting" if server.offers is None else counted(len(offers), "tool")
        text += [bold(server.name), f": {f'⚠️ {server.trouble}' if server.trouble else state}"]
        for offer in offers:
            about = excerpt(visible(offer.description[:500]), 70) if is_short else ""
            text += ["\n", code(offer.name), f" {about}".rstrip()]
        text.append("\n\n")
    return Reply([*text, "Ask in plain words, or call one with ", code("/tools NAME {json}"), "."])


def key(name: str) -> str:
    """People type git.git_log, git/git_log, or git git-log."""
    return re.sub(r"[\W_]", "", name.lower())


def offer_named(turn: Turn, name: str) -> Offer:
    servers = servers_of(turn.services)
    offers = servers.offers
    found = [each for each in offers if name in (each.name, each.tool)] or [
        each for each in offers if key(name) in (key(each.name), key(each.tool))
    ]
    if len(found) == 1:
        return found[0]
    if not found and any(name.split()[0] in (each.name, each.tool) for each in offers if name):
        raise PocketdeskError('Give its arguments as JSON: /tools NAME {"argument": "value"}')
    for server in servers:
        if not found and key(name).startswith(key(server.name)):
            server.check()
    if near := found or best_matches(name, offers, lambda each: each.name):
        raise PocketdeskError(f"Which tool? I have {listed([each.name for each in near[:8]])}.")
    raise PocketdeskError(f"There is no tool “{excerpt(name)}”. /tools lists them.")


async def typed_call(turn: Turn, offer: Offer, typed: str) -> McpCall:
    if '"' not in typed:  # A phone curls each quotation mark.
        typed = re.sub("[“”„]", '"', typed)
    given = json_object(typed or "{}", "What follows the tool's name")
    return await checked(offer, await _known(turn, offer) | given)


async def usage(turn: Turn, offer: Offer, lead: str = "") -> Reply:
    """How to call it, with a line to copy."""
    known = await _known(turn, offer)
    example = {name: known.get(name, "…") for name in offer.required}
    line = f"/tools {offer.name} {json.dumps(example, ensure_ascii=False)}"
    about = excerpt(visible(offer.description[:900]), 400)
    text: Words = [f"{lead}\n\n" if lead else "", bold(offer.name), f" {about}"]
    for name, schema in offer.properties.items():
        kind = "|".join(map(str, schema.get("enum") or ())) or schema.get("type")
        notes = [kind, name not in offer.required and "optional", schema.get("description")]
        text += ["\n• ", code(name), f": {excerpt(', '.join(map(str, filter(None, notes))), 200)}"]
    return Reply([*text, "\n", block(line)], [row for row in [copy_buttons("Copy", line)] if row])


async def _known(turn: Turn, offer: Offer) -> dict[str, Any]:
    """The required arguments that the host can supply. Of two time zones it supplies neither."""
    known: dict[str, Any] = {}
    if len(zones := [*filter(is_zone, offer.required)]) == 1:
        known[zones[0]] = (await zone_of(turn)).key
    if (name := repository_argument(offer.properties)) and name in offer.required:
        with suppress(PocketdeskError):
            said = "" if turn.message.command else turn.text
            known[name] = str(repository_for(turn, offer, said))
    return known
