"""The bot's connection to Telegram, and the one layer that retries."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any, TypeVar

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
from telegram.request import HTTPXRequest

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


class _Polls(HTTPXRequest):
    """Leaves updates unparsed, since one that the library cannot read would fail its batch."""

    __slots__ = ()

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        answer = HTTPXRequest.parse_json_payload(payload)
        updates = answer.get("result", ())
        return answer | {"result": [{"update_id": u["update_id"], "raw": u} for u in updates]}


async def raw_updates(bot: Bot, offset: int | None, seconds: int) -> list[dict[str, Any]]:
    updates = await bot.get_updates(
        offset,
        timeout=timedelta(seconds=seconds),
        allowed_updates=_UPDATE_KINDS,
        read_timeout=_STALL_SECONDS,  # The library adds the poll's own time.
    )
    return [update.api_kwargs["raw"] for update in updates]


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[Bot]:
    """Makes no call; `initialize` does the first."""
    shared = {"verify": httpx.create_ssl_context()}
    calls = HTTPXRequest(
        connection_pool_size=_CONNECTIONS,
        pool_timeout=None,
        read_timeout=20,
        write_timeout=20,
        media_write_timeout=120,
        httpx_kwargs=shared,
    )
    polls = _Polls(connection_pool_size=1, httpx_kwargs=shared)
    try:
        yield Bot(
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
