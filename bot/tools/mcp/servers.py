"""The servers that the owner has configured, and their tools' entries in the registry."""

import asyncio
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from bot.core.errors import PocketdeskError
from bot.core.parts import loading
from bot.core.registry import Ability, Permission, Registry
from bot.core.settings import Settings
from bot.tools.mcp.config import Entry, read_config

if TYPE_CHECKING:
    from mcp import Client, types

    from bot.tools.mcp.link import Link

log = logging.getLogger(__name__)

START_SECONDS, CALL_SECONDS, MOST_TOOLS = 30.0, 60.0, 500
_ALIVE_SECONDS = 10
_LONGEST_NAME = 50  # bytes; a button of /permissions carries it


def full_name(server: str, tool: str) -> str:
    """The tool's name in the registry and in /tools."""
    name = f"{server}.{tool}"
    if re.fullmatch(r"[\w.-]+", name) and len(name.encode()) <= _LONGEST_NAME:
        return name
    start = re.sub(r"[^\w.-]", "_", name).encode()[: _LONGEST_NAME - 9].decode(errors="ignore")
    return f"{start}-{zlib.crc32(name.encode(errors='replace')):08x}"


@dataclass(frozen=True, eq=False)
class Offer:
    """A tool as its server describes it."""

    server: str
    tool: str
    description: str
    schema: dict[str, Any]

    @property
    def name(self) -> str:
        return full_name(self.server, self.tool)

    @property
    def properties(self) -> dict[str, dict[str, Any]]:
        given = self.schema.get("properties")
        pairs = given.items() if isinstance(given, dict) else ()
        return {name: each if isinstance(each, dict) else {} for name, each in pairs}

    @property
    def required(self) -> list[str]:
        given = self.schema.get("required")
        return list(map(str, given)) if isinstance(given, list) else []


class Server:
    """Takes one call at a time, so that ending it after a fault fails that call alone."""

    def __init__(self, name: str, entry: Entry | str, registry: Registry) -> None:
        self.name, self._registry = name, registry
        self.entry = entry if isinstance(entry, Entry) else None
        self.trouble = entry if isinstance(entry, str) else ""
        self.offers: dict[str, Offer] | None = None
        """None until it has listed them."""
        self._link: Link | None = None
        self._lock = asyncio.Lock()

    def register(self, tool: str) -> None:
        name = full_name(self.name, tool)
        does = f"call {name.removeprefix(f'{self.name}.')}"
        kind = f"{self.name} (MCP)"
        self._registry.add(
            Ability(name, kind, does, default=Permission.ASK, is_tool=True, owners_only=True)
        )

    async def refresh(self) -> None:
        """Start it if it is down, and list its tools. A failure is left in `trouble`."""
        async with self._lock:
            try:
                await self._list()
            except PocketdeskError as error:
                self.trouble = str(error)
                log.warning("%s", self.failure())

    async def call(
        self, tool: str, arguments: dict[str, Any], most: float
    ) -> "types.CallToolResult":
        async with self._lock:
            try:
                link = await self._list()
                if tool in (self.offers or ()):
                    seconds = min(self._seconds or CALL_SECONDS, most)
                    return await link.ask(lambda client: client.call_tool(tool, arguments), seconds)
            except PocketdeskError as error:
                self.trouble = str(error)
                raise self.failure() from None
        raise PocketdeskError(f"The server “{self.name}” no longer has that tool.")

    def failure(self) -> PocketdeskError:
        return PocketdeskError(f"The MCP server “{self.name}” failed. {self.trouble}")

    def check(self) -> None:
        """Raises if it has no tools to offer yet."""
        if self.offers is None:
            starting = PocketdeskError(f"The MCP server “{self.name}” is still starting.")
            raise self.failure() if self.trouble else starting

    async def aclose(self) -> None:
        if self._link:
            await self._link.close()

    @property
    def _seconds(self) -> float:
        """Some programs count the entry's timeout in seconds, and others in milliseconds."""
        timeout = self.entry.timeout if self.entry else 0
        return timeout / 1000 if timeout >= 1000 else timeout

    async def _list(self) -> "Link":
        """Before each call too: a server that has gone since is then started, not failed on."""
        if self.entry is None:
            raise PocketdeskError(self.trouble)
        with loading("The mcp package"):
            links = await asyncio.to_thread(import_module, "bot.tools.mcp.link")
        tools = None
        if self._link:
            with suppress(PocketdeskError):
                tools = await self._link.ask(_all_tools, _ALIVE_SECONDS)
        if tools is None or self._link is None:
            await self.aclose()
            self._link = links.Link(self.entry)
            tools = await self._link.ask(_all_tools, max(START_SECONDS, self._seconds))
        if len(tools) > MOST_TOOLS:
            raise PocketdeskError(f"It lists more than {MOST_TOOLS} tools.")
        self.trouble, self.offers = "", {}
        for each in tools:
            if each.name not in self.entry.disabled_tools:
                about = each.description or each.title or ""
                self.offers[each.name] = Offer(self.name, each.name, about, each.input_schema)
                self.register(each.name)
        ours = {each.name for each in self._registry if each.name.startswith(f"{self.name}.")}
        for name in ours - {each.name for each in self.offers.values()}:
            self._registry.remove(name)
        return self._link


async def _all_tools(client: "Client") -> "list[types.Tool]":
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor and len(tools) <= MOST_TOOLS:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


class Servers:
    """Empty without POCKETDESK_MCP_CONFIG. Nothing is started until `refresh`, or a call."""

    def __init__(self, settings: Settings, registry: Registry) -> None:
        self.trouble = ""
        """What is wrong with the file as a whole."""
        try:
            entries = read_config(settings.mcp_config, settings) if settings.mcp_config else {}
        except PocketdeskError as error:
            entries, self.trouble = {}, str(error)
            log.warning("No MCP server is connected. %s", error)
        self._servers = {name: Server(name, each, registry) for name, each in entries.items()}
        self._refreshing: dict[Server, asyncio.Task[None]] = {}

    def __iter__(self) -> Iterator[Server]:
        return iter(self._servers.values())

    @property
    def offers(self) -> list[Offer]:
        return [offer for server in self for offer in (server.offers or {}).values()]

    def named(self, name: str) -> Server:
        if name not in self._servers:
            raise PocketdeskError(self.trouble or f"The MCP server “{name}” is no longer set up.")
        return self._servers[name]

    async def refresh(self, patience: float | None = None) -> None:
        """Those that take longer than `patience` go on in the background."""
        for server in self:
            if server not in self._refreshing or self._refreshing[server].done():
                self._refreshing[server] = asyncio.create_task(server.refresh())
        if self._refreshing:
            await asyncio.wait(self._refreshing.values(), timeout=patience)

    async def aclose(self) -> None:
        for task in self._refreshing.values():
            task.cancel()
        await asyncio.gather(*self._refreshing.values(), return_exceptions=True)
        await asyncio.gather(*(server.aclose() for server in self))
