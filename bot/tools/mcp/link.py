"""One connection to a server, bounded in time and in what the server may send."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import anyio
import httpx2
from mcp import Client, MCPError, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage

from bot.core.errors import PocketdeskError
from bot.core.logs import redact
from bot.core.parts import in_one_line
from bot.core.reply import excerpt
from bot.tools import sandbox, terminal
from bot.tools.mcp.config import Entry

T = TypeVar("T")

MOST_BYTES = 16 * 2**20
"""For one request, or in one minute between requests."""
_LEAST_MESSAGE = 4096  # What each message counts for, as many small ones are a flood too.
_INHERITED = ("PATH", "HOME", "USER", "LOGNAME")
_FLOODS = f"It sent more than I take at once ({MOST_BYTES // 2**20} MB, or 4,000 messages)."


class LinkError(PocketdeskError):
    """What went wrong, as a sentence about "it"."""


class Link:
    """A task of its own holds the client, which must be entered and left in the same one."""

    def __init__(self, entry: Entry) -> None:
        self._entry, self._fault = entry, ""
        self._heard, self._heard_since = 0, time.monotonic()
        self._status = 200
        self._client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._holding = asyncio.create_task(self._hold())

    async def ask(self, request: Callable[[Client], Awaitable[T]], seconds: float) -> T:
        """Whatever fails, but for a refusal in good form, ends the link."""

        async def asked() -> T:
            return await request(await asyncio.shield(self._client))

        self._heard, asking, is_sound = 0, asyncio.create_task(asked()), False
        try:
            both: list[asyncio.Future[Any]] = [asking, self._holding]
            await asyncio.wait(both, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            ended = [task for task in both if task.done() and not task.cancelled()]
            error = next(filter(None, (task.exception() for task in ended)), None)
            is_sound = asking in ended and (error is None or type(error) is MCPError)
            if is_sound and error is None:
                return asking.result()
            late = f"It gave no answer in {seconds:g} s."
            raise LinkError(self._fault or (self._explained(error) if error else late))
        finally:
            asking.cancel()
            if not is_sound:
                await self.close()

    async def close(self) -> None:
        self._fail("The connection has ended.")
        await asyncio.wait([self._holding], timeout=3)
        self._holding.cancel()  # Ends a farewell that gets no answer.
        await asyncio.gather(self._holding, return_exceptions=True)

    async def _hold(self) -> None:
        transport = self._over_http() if self._entry.url else self._over_pipes()
        async with Client(transport, cache=None, validate_tool_results=False) as client:
            self._client.set_result(client)
            await asyncio.Event().wait()

    def _fail(self, fault: str) -> None:
        if not self._fault:
            self._fault = fault
            self._holding.cancel()

    def _explained(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, LinkError):
            return str(error)
        if self._status in (401, 403):
            return f'It answers HTTP {self._status}. Put its key in the entry\'s "headers".'
        if self._status >= 300:
            return f'It answers HTTP {self._status}. Check the entry\'s "url".'
        if type(error) is MCPError:
            return f"It refused: “{excerpt(error.message, 300)}”."
        return f"The connection failed ({redact(in_one_line(error))})."

    def _count(self, received: bytes) -> None:
        if time.monotonic() - self._heard_since > 60:
            self._heard, self._heard_since = 0, time.monotonic()
        self._heard += max(len(received), _LEAST_MESSAGE * max(1, received.count(b'"jsonrpc"')))
        if self._heard > MOST_BYTES:
            self._fail(_FLOODS)

    @asynccontextmanager
    async def _over_http(self) -> AsyncIterator[Any]:
        url = self._entry.url

        async def watch(response: httpx2.Response) -> None:
            if response.request.method == "POST" or is_old:
                self._status = response.status_code
            response.stream = _Counted(response.stream, self._count)

        def client(*_: object, **__: object) -> httpx2.AsyncClient:
            return httpx2.AsyncClient(
                headers=self._entry.headers | {"Accept-Encoding": "identity"},
                timeout=None,
                event_hooks={"response": [watch]},
                trust_env=url.startswith("https"),  # Plain HTTP is local, so no proxy leads there.
            )

        if is_old := (self._entry.type or url.rpartition("/")[2]) == "sse":
            async with sse_client(
                url, httpx_client_factory=client, max_sse_event_size=None
            ) as streams:
                yield streams
        else:
            async with (
                client() as http,
                streamable_http_client(url, http_client=http, max_sse_event_size=None) as streams,
            ):
                yield streams

    @asynccontextmanager
    async def _over_pipes(self) -> AsyncIterator[Any]:
        """The package's own transport reads a line of any length, and outlives a killed bot."""
        process = await _start(self._entry)
        assert process.stdin and process.stdout and process.stderr
        stdin, stdout, stderr, said = (
            process.stdin,
            process.stdout,
            process.stderr,
            terminal.Output(),
        )
        to_client, incoming = anyio.create_memory_object_stream[SessionMessage]()
        outgoing, from_client = anyio.create_memory_object_stream[SessionMessage]()

        async def read() -> None:
            try:
                while line := await stdout.readline():
                    self._count(line)
                    await asyncio.sleep(0)
                    with suppress(ValueError):  # Many a server prints a banner.
                        message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
                        await to_client.send(SessionMessage(message))
            except ValueError:
                self._fail(_FLOODS)
                return
            code = await process.wait()
            last = excerpt(redact(said.tail(2000))[-300:], 300)
            self._fail(
                f"It ended with exit code {code}." + f" Its last words: “{last}”" * bool(last)
            )

        async def write() -> None:
            async for each in from_client:
                line = each.message.model_dump_json(by_alias=True, exclude_unset=True)
                stdin.write(f"{line}\n".encode())

        logging = asyncio.create_task(terminal.collect(stderr, said))
        pumps = [asyncio.create_task(read()), asyncio.create_task(write())]
        try:
            with to_client, incoming, outgoing, from_client:
                yield incoming, outgoing
        finally:
            stdin.close()
            for pump in pumps:
                pump.cancel()
            await asyncio.gather(*pumps, return_exceptions=True)
            await asyncio.gather(logging, terminal.collect(stdout, said), process.wait())


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: Any, count: Callable[[bytes], None]) -> None:
        self._stream, self._count = stream, count

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._count(chunk)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _start(entry: Entry) -> asyncio.subprocess.Process:
    usual = sandbox.environment(sandbox.Mode.OUTSIDE)
    env = {name: usual[name] for name in _INHERITED if name in usual} | entry.env
    if not Path(entry.cwd).is_dir():
        raise LinkError(f"Its folder, {entry.cwd}, does not exist.")
    wanted = Path(entry.cwd, entry.command) if "/" in entry.command else entry.command
    if not (program := shutil.which(wanted, path=env["PATH"])):
        raise LinkError(
            f"There is no program “{entry.command}”. Install it, or give its full path."
        )
    return await asyncio.create_subprocess_exec(
        *(*terminal.KEEPER, "--relay", program, *entry.args),
        cwd=entry.cwd,
        env=env,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        limit=MOST_BYTES,
        start_new_session=True,
    )
