"""The gate, as skills reach it."""

import asyncio

from bot.core.errors import PocketdeskError
from bot.skills.services import Services
from bot.skills.turn import Turn
from bot.tools.gate import Gate
from bot.tools.mcp.servers import Servers
from bot.tools.tool import Result, Tool
from storage import approvals, conversations


def _gate(services: Services) -> Gate:
    gate = Gate(services.settings, services.registry, services.clock)
    services.cleanup.push_async_callback(gate.servers.aclose)
    return gate


def servers_of(services: Services) -> Servers:
    return services.shared(_gate).servers


def gate_of(turn: Turn) -> Gate:
    return turn.services.shared(_gate)


async def run_allowed(turn: Turn, call: Tool, seconds: float | None = None) -> Result:
    """Run a call that is set to allow and is harmless to repeat. Raises if it fails.

    It has a session of its own, so that calls can run side by side, and /audit keeps each one
    even if the turn fails."""
    gate, sender = gate_of(turn), turn.sender
    async with turn.services.database.session() as db:
        call, preview = await gate.inspect(db, call, sender)
        await conversations.ensure_chat(db, turn.place.chat_id)
        request = await gate.submit(db, call, preview, turn.place, sender, None)
        request = await gate.waive(db, request, reads_allowed=False) or request
        _, result = await gate.run(
            db, request, sender, db.commit, lambda _: None, lambda: turn.stopped, seconds
        )
        await approvals.drop_details(db, request.approval.id)
    if turn.stopped:
        raise asyncio.CancelledError
    if not result.ok:
        raise PocketdeskError(result.error)
    return result
