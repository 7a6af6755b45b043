"""Runs the Telegram bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable
from contextlib import suppress

from bot.core.clock import Clock
from bot.core.logs import start_logging
from bot.core.settings import Settings
from bot.telegram.service import serving

log = logging.getLogger(__name__)


async def run_bot(settings: Settings, on_pairing: Callable[[str], None]) -> None:
    start_logging(settings.log_level, settings.token)
    stop, started = asyncio.Event(), False

    async def serve() -> None:
        nonlocal started
        async with serving(settings, on_pairing, Clock()):
            started = True
            # What is loaded by now lives for good, so the collector need not scan it again.
            gc.freeze()
            await stop.wait()

    task = asyncio.create_task(serve())

    def on_signal() -> None:
        if stop.is_set() or not started:  # Still connecting, or asked twice.
            task.cancel()
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    with suppress(asyncio.CancelledError):
        await task
    log.info("Stopped. Anything unfinished will be taken up at the next start.")
