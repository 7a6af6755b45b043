"""From a request in plain words to one exact call."""

from collections.abc import Sequence

from bot.core.errors import CloudError, ModelError, PocketdeskError
from bot.core.registry import Permission
from bot.core.reply import excerpt, listed
from bot.core.request import Request
from bot.core.route import Route
from bot.skills.connected.arguments import (
    checked,
    is_repository,
    path_in,
    repository_argument,
    repository_for,
)
from bot.skills.connected.choosing import Chooser, open_arguments, unused_numbers
from bot.skills.connected.nearness import PHRASES, address_in, masked
from bot.skills.connected.shortlist import Shortlist, is_for_the_bot, shortlist
from bot.skills.everyday.zone import zone_of
from bot.skills.gated import servers_of
from bot.skills.turn import Turn
from bot.tools.connected import McpCall
from bot.tools.mcp.servers import Offer

PATIENCE = 10


class UntrustedError(PocketdeskError):
    def __init__(self, offers: Sequence[Offer]) -> None:
        names = ", ".join(each.name for each in offers[:3])
        super().__init__(
            "This model hasn't shown that it can fill in a tool's call (/model), but you can make "
            f"one yourself with /tools. Nearest to your request: {names}."
        )
        self.nearest = offers[0]


async def call_for(turn: Turn, text: str, requests: Sequence[Request], by: str) -> McpCall | None:
    """None leaves the message to the bot's own skills. Nothing is written or run."""
    services, servers = turn.services, servers_of(turn.services)
    names = [server.name for server in servers]
    address = address_in(text, names, servers.offers)
    if is_for_the_bot(text, requests, by, address):
        return None
    if not address and _goes_on_with_a_job(turn, text):
        return None
    if address and not (address.server and servers.named(address.server).offers):
        turn.step_aside()
        await servers.refresh(PATIENCE)
        address = address_in(text, names, servers.offers)
    if address and address.server:
        servers.named(address.server).check()
    offers = servers.offers
    if not address:  # A tool that is named and off gets the gate's refusal.
        permissions = await services.registry.permissions(turn.db)
        off = {each.name for each, set_to in permissions.items() if set_to is Permission.OFF}
        offers = [each for each in offers if each.name not in off]
    workspace = services.settings.workspace
    few = await shortlist(text, requests, by, address, offers, services.encoder, workspace)
    if few is None or (few.is_ours_too and services.engine.is_full):
        return None
    try:
        call = await _propose(turn, few, is_named=bool(address and address.tool))
    except (ModelError, CloudError, UntrustedError):
        if few.is_ours_too:
            return None
        raise
    if call is None and address and address.opens:
        raise PocketdeskError("I found no tool for that, so I called none. /tools lists them.")
    return call


def _goes_on_with_a_job(turn: Turn, text: str) -> bool:
    """As "commit that" does. Only the bot's own tools know what "that" is."""
    previous = turn.conversation.previous
    was_a_job = previous and previous.route is Route.ACTION and "." not in (previous.tool or ".")
    return bool(was_a_job and PHRASES.find("points_back", masked(text, "dictated")))


async def _propose(turn: Turn, few: Shortlist, *, is_named: bool) -> McpCall | None:
    nearest = offer = few.offers[0]
    words, path = few.words, path_in(few.words)
    if path and is_repository(path) and all(repository_argument(o.properties) for o in few.offers):
        words = words.replace(str(path), "the repository")  # The host supplies it.
    chooser = Chooser(turn.model, words)
    needs_the_model = not is_named or open_arguments(offer)
    if needs_the_model and not (await turn.services.engine.described()).reads_requests:
        raise UntrustedError(few.offers)
    # In the servers' own order, as a small model favours whatever comes first.
    names = {each.name for each in few.offers}
    in_order = [each for each in servers_of(turn.services).offers if each.name in names]
    async with turn.model.hold():
        if not is_named:
            if (picked := await chooser.pick(in_order)) is None:
                return None
            offer = picked
        repository = repository_argument(offer.properties)
        supplied = {repository: str(repository_for(turn, offer, few.words))} if repository else {}
        arguments, invented = await chooser.fill(offer, (await zone_of(turn)).key)
    unused = [] if invented else unused_numbers(words, supplied | arguments)
    if unused and few.is_ours_too:  # such as a sum of three, for a tool that adds two
        return None
    cautions = [f"This call doesn't use your {listed(unused)}."] if unused else []
    if few.left_out:
        cautions.append(
            f"I make one call at a time, so this is left out: “{excerpt(few.left_out)}”."
        )
    if invented:
        cautions.append(f"Check what the model wrote for: {listed(invented)}.")
    elif offer.server != nearest.server:  # One server's descriptions must not set off another's.
        cautions.append(f"The model chose this over the nearer {nearest.name}.")
    call = await checked(offer, supplied | arguments)
    return call.model_copy(update={"cautions": tuple(cautions)})
