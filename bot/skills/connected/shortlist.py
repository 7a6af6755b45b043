"""Whether a message is for a server at all, given what the readers made of it."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.core.request import Request
from bot.core.route import Layer, Route
from bot.language.phrasebook import pattern
from bot.language.phrasing import bare, tidy
from bot.model.encoder import Encoder
from bot.skills.connected.arguments import is_repository, path_in, repository_argument
from bot.skills.connected.nearness import (
    MOST_SHOWN,
    PHRASES,
    Address,
    Match,
    closeness,
    masked,
    matches,
)
from bot.tools.mcp.servers import Offer

_LONGEST_UNADDRESSED = 300
_NEAR, _VERY_NEAR, _NEVER = 0.45, 0.6, float("inf")
_WORTH_OF_A_REPOSITORY, _FAR_BEHIND = 0.3, 0.45
_TALK = ("chat", "search", "revise")
# The host does these at once, but a server that does the same was connected to be used.
_RECKONING = ("tell_time", "convert_time", "calculate")


@dataclass(frozen=True)
class Shortlist:
    offers: Sequence[Offer]
    """Nearest first."""
    words: str
    left_out: str = ""
    """A second order, which one call cannot carry out."""
    is_ours_too: bool = False
    """The bot has a way of its own to do it."""


def is_for_the_bot(
    text: str, requests: Sequence[Request], by: str, address: Address | None
) -> bool:
    """A typed command, a question about a tool, or a note or reminder that only mentions one."""
    timed = {
        each.kind()
        for each in requests
        if each.route is Route.REMINDER and getattr(each, "when", None)
    }
    if "routine" in timed:
        return True
    if address and address.opens:
        return False
    routes = {each.route for each in requests}
    is_command = by == Layer.RULE and PHRASES.find("a_command", text) and Route.ACTION in routes
    keeps = routes - {Route.ACTION, Route.SEARCH, Route.CHAT}
    only_talks = "how_to" if address and address.is_means else "general"
    return bool(
        is_command
        or timed
        or PHRASES.find(only_talks, tidy(bare(masked(text[:_LONGEST_UNADDRESSED]))))
        or (keeps and (by == Layer.RULE or requests[1:] or PHRASES.find("our_own", text[:600])))
    )


async def shortlist(
    text: str,
    requests: Sequence[Request],
    by: str,
    address: Address | None,
    offers: Sequence[Offer],
    encoder: Encoder,
    workspace: Path,
) -> Shortlist | None:
    if not address and len(text) > _LONGEST_UNADDRESSED:
        return None
    offers = [each for each in offers if not address or address.covers(each)]
    for_repositories = {each for each in offers if repository_argument(each.properties)}
    path = path_in(text) if for_repositories else None
    repository = path if path and is_repository(path) else None
    is_ours = not address and not (repository and not repository.is_relative_to(workspace))
    first, left_out = _first_order(text, address)
    if is_ours and (left_out or requests[1:] or (repository and PHRASES.find("a_command", text))):
        return None
    plain = masked(address.rest.replace(bare(left_out), "") if address else bare(first), "dictated")
    plain = PHRASES.without("a_file", plain).replace("_", " ")
    request = requests[0] if requests else None
    kind = request.kind() if request else ""
    if kind in _RECKONING:
        plain = f"{plain} ({kind.replace('_', ' ')})"
    found = matches(plain, offers)
    least = {m.offer: -1 if address or repository else _least(m, request, by) for m in found}
    if all(each == _NEVER for each in least.values()):  # as for chat, which so costs no encoding
        return None
    scores = await asyncio.to_thread(closeness, plain, found, encoder)
    if all(scores[each] < least[each] for each in offers):
        return None
    for each in for_repositories if repository else ():
        scores[each] += _WORTH_OF_A_REPOSITORY
    nearest = sorted(offers, key=lambda each: -scores[each])[:MOST_SHOWN]
    if not address:
        nearest = [each for each in nearest if scores[each] >= scores[nearest[0]] - _FAR_BEHIND]
    return Shortlist(nearest, first, left_out, is_ours and kind not in ("", *_TALK))


def _least(match: Match, request: Request | None, by: str) -> float:
    """How near a tool must be to be worth a model's call, when the message names none."""
    if request is None:
        return _NEAR if match.words else _NEVER
    if request.kind() in _RECKONING:
        has_fields = any(request.marks.get(name) for name in request.parsers())
        return _VERY_NEAR if has_fields and match.has_whole_name else _NEVER
    if request.route is Route.ACTION and (by != Layer.RULE or match.names_server):
        return _NEAR if match.words else _NEVER if match.names_server else _VERY_NEAR
    if by == Layer.RULE:
        return _NEVER
    # The tagger knows no server's tools, so it takes their requests for whatever is least unlike.
    is_ours = match.words < 2 or PHRASES.find("our_own", request.words)
    if is_ours and request.kind() not in _TALK:
        return _NEVER
    # One shared word is chance in chat, unless it is an order: "echo hello".
    is_pointed = match.opens_with_name or match.names_server or request.route is Route.SEARCH
    is_named = match.has_whole_name and (is_pointed or match.words > 1)
    is_mostly = (match.words > 1 and match.share > 0.5) or (match.words > 2 and match.has_name_word)
    return _VERY_NEAR if is_named or is_mostly else _NEVER


def _first_order(text: str, address: Address | None) -> tuple[str, str]:
    for cut in pattern(PHRASES.source("second_order")).finditer(masked(text[:600], "dictated")):
        is_first = address and re.match(re.escape(text[cut.end() :][:12]), address.rest)
        if not is_first:
            return text[: cut.start()], text[cut.end() :]
    return text, ""
