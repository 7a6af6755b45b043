"""The bot's connection to Telegram, and the one layer that retries."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar, cast

import httpx
from telegram import Bot
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
    TimedOut,
)
from telegram.request import BaseRequest, HTTPXRequest

from bot.core.errors import SettingsError
from bot.core.logs import redact
from bot.core.reply import excerpt
from bot.core.settings import Settings

log = logging.getLogger(__name__)

Result = TypeVar("Result")

REFUSALS = (BadRequest, ChatMigrated, Forbidden)
"""Faults that trying the same call again would not mend."""

_UPDATE_KINDS = ["message", "edited_message", "callback_query", "my_chat_member"]
_LONGEST_PAUSE = 15
_CONNECTIONS = 8
_STALL_SECONDS = 10


class Connection(Bot):
    __slots__ = ()

    async def raw_updates(self, offset: int | None, seconds: int) -> list[dict[str, Any]]:
        """Unparsed, so that one update which the library cannot read does not block the rest."""
        updates = await self._post(
            "getUpdates",
            {"offset": offset, "timeout": seconds, "allowed_updates": _UPDATE_KINDS},
            read_timeout=seconds + _STALL_SECONDS,
        )
        return cast(list[dict[str, Any]], updates)

    async def send_for_id(self, **message: Any) -> int:
        """sendMessage. Parsing the echoed message would cost a tenth of a quick turn."""
        return int(cast(dict[str, Any], await self._post("sendMessage", message))["message_id"])


class _Lines(BaseRequest):
    """Clients of one connection each: httpx's own pool checks them all for every request."""

    __slots__ = ("_all", "_free")

    def __init__(self, make: Callable[[], HTTPXRequest]) -> None:
        self._all = [make() for _ in range(_CONNECTIONS)]
        self._free = asyncio.LifoQueue[HTTPXRequest]()  # The last one used is still open.
        for line in self._all:
            self._free.put_nowait(line)

    @property
    def read_timeout(self) -> float | None:
        return self._all[0].read_timeout

    async def initialize(self) -> None:
        for line in self._all:
            await line.initialize()

    async def shutdown(self) -> None:
        for line in self._all:
            await line.shutdown()

    async def do_request(self, *arguments: Any, **named: Any) -> tuple[int, bytes]:
        line = await self._free.get()
        try:
            return await line.do_request(*arguments, **named)
        finally:
            self._free.put_nowait(line)


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[Connection]:
    """Makes no call; `initialize` does the first."""
    shared = {"verify": httpx.create_ssl_context()}
    line = partial(HTTPXRequest, connection_pool_size=1, httpx_kwargs=shared)
    calls = _Lines(partial(line, read_timeout=20, write_timeout=20, media_write_timeout=120))
    polls = line()
    try:
        yield Connection(
            settings.token,
            base_url=f"{settings.telegram_api_url}/bot",
            base_file_url=f"{settings.telegram_api_url}/file/bot",
            request=calls,
            get_updates_request=polls,
        )
    except InvalidToken:
        raise SettingsError(
            "TELEGRAM_BOT_TOKEN was refused by Telegram. Copy it again from @BotFather."
        ) from None
    finally:
        await calls.shutdown()
        await polls.shutdown()


def flood_seconds(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def in_plain_words(error: TelegramError) -> str:
    if isinstance(error, RetryAfter):
        return "Telegram asked for a flood wait"
    if isinstance(error, Conflict):
        return "another program is polling with this token (409 conflict); stop one of the two"
    if isinstance(error, TimedOut):
        return "the request stalled and timed out"
    return f"Telegram can't be reached ({excerpt(redact(error.message), 120)})"


async def persistently(what: str, call: Callable[[], Awaitable[Result]]) -> Result:
    """Repeat a call through outages and flood waits, until it works or is refused."""
    pause, failed = 0.25, False
    while True:
        try:
            result = await call()
        except (*REFUSALS, InvalidToken):
            raise
        except TelegramError as error:
            wait = flood_seconds(error) if isinstance(error, RetryAfter) else pause
            log.warning("%s: %s. Trying again in %g s.", what, in_plain_words(error), wait)
            await asyncio.sleep(wait)
            pause, failed = min(pause * 2, _LONGEST_PAUSE), True
        else:
            if failed:
                log.info("%s works again.", what)
            return result
