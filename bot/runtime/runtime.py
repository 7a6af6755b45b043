"""Starts the parts that both front ends share, and keeps them running."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import datetime
from typing import Any

from bot.assistant import Assistant
from bot.core.clock import Clock
from bot.core.errors import PocketdeskError
from bot.core.front import Front
from bot.core.parts import loading
from bot.core.registry import Registry
from bot.core.settings import Settings
from bot.model.encoder import Encoder
from bot.model.engine import Engine
from bot.pages.browser import Browser, find_browser
from bot.routing import rules
from bot.routing.pull import bare_context
from bot.runtime import tidying
from bot.runtime.courier import Courier
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.patience import until_stored
from bot.runtime.probe import Probe
from bot.skills import catalog, chat
from bot.skills.gated import servers_of
from bot.skills.models import stored
from bot.skills.notes.search import fill_in_vectors
from bot.skills.reminders import ringing
from bot.skills.services import Services
from storage import inbox, outbox
from storage.database import Database

log = logging.getLogger(__name__)

_ENCODER_WAIT_SECONDS = 10
_LAST_SENDS_SECONDS = 2


class _ShutDownError(Exception):
    """Raised into the task group to cancel all that it runs."""


class Runtime:
    def __init__(self, services: Services, tasks: asyncio.TaskGroup, *, terminal: bool) -> None:
        self.services, self._tasks, self._terminal = services, tasks, terminal
        self._encoder_settled = asyncio.Event()
        self._last_tick: datetime | None = None
        self._courier = Courier(services, tasks, self.collect)
        assistant = Assistant(catalog.SKILLS, services.encoder, self._encoder_settled)
        self._reader = assistant.reader
        self._probe = Probe(services.engine, services.database)
        self._dispatcher = Dispatcher(
            services, assistant, tasks, self._courier.wake, terminal=terminal
        )

    @property
    def idle(self) -> bool:
        return self._dispatcher.idle and self._courier.idle

    async def until_idle(self) -> None:
        while not self.idle:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.create_task(work)

    async def collect(self) -> None:
        """Call after committing rows to the inbox."""
        self._probe.give_way()
        await until_stored(self._dispatcher.collect)

    async def resume_deliveries(self) -> None:
        """Call after committing rows to the outbox outside a turn."""
        async with self.services.database.session() as db:
            for chat_id in await outbox.chats_waiting(db, terminal=self._terminal):
                self._courier.wake(chat_id)

    async def fire_timers(self) -> None:
        now = self.services.clock.now()
        async with self.services.database.session() as db:
            if self._last_tick is None or now < self._last_tick - ringing.CLOCK_SLACK:
                await ringing.notice_clock_set_back(db, now, terminal=self._terminal)
            fired = await inbox.fire_timers(db, now.timestamp(), terminal=self._terminal)
        self._last_tick = now
        if fired:
            await self.collect()

    async def start(self) -> None:
        await self.services.database.check()
        services = self.services
        async with services.database.session() as db:
            services.engine.name = await stored.chosen_model(db, services.settings)
            await stored.restore(db, services.engine)
        self.spawn(services.engine.warm_up(chat.OPENING))
        await self.resume_deliveries()
        await until_stored(self._dispatcher.resume)
        self.spawn(self._keep_time())
        self.spawn(self._keep_tidy())
        self.spawn(self._load_encoder())
        if services.settings.mcp_config:
            self.spawn(self._start_servers())
        self.spawn(self._probe.run_when_idle(lambda: self._dispatcher.idle))

    async def finish_sending(self) -> None:
        """A send that is cut off would be repeated at the next start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_SENDS_SECONDS):
                while not self._courier.idle:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)

    async def _load_encoder(self) -> None:
        await asyncio.sleep(0.05)  # Its imports would hold up the first poll.
        loop, loaded = asyncio.get_running_loop(), asyncio.Event()
        database, encoder = self.services.database, self.services.encoder

        def load() -> None:
            try:
                rules.compile_all()
                encoder.load()
                # So that the first message is read as quickly as any other.
                with loading("The tagger"):
                    self._reader.understand("hello there", bare_context(False, None))
            except PocketdeskError as error:
                encoder.ready = False
                log.warning("%s", error)
            finally:
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(loaded.set)

        # A daemon, so that a slow download never holds up stopping.
        threading.Thread(target=load, daemon=True).start()
        # Turns wait for it to open, but not for a download.
        loop.call_later(_ENCODER_WAIT_SECONDS if encoder.cached else 0, self._encoder_settled.set)
        await loaded.wait()
        self._encoder_settled.set()
        if encoder.ready:
            await until_stored(lambda: fill_in_vectors(database, encoder))

    async def _start_servers(self) -> None:
        await self._encoder_settled.wait()  # Their start would slow the first message's reading.
        await servers_of(self.services).refresh()

    async def _keep_time(self) -> None:
        # Short sleeps against the wall clock notice a laptop's sleep; one long one would not.
        while True:
            await until_stored(self.fire_timers)
            await asyncio.sleep(0.5)

    async def _keep_tidy(self) -> None:
        while True:
            await until_stored(self.tidy)
            await asyncio.sleep(3600)

    async def tidy(self) -> None:
        await tidying.tidy(self.services.database, self.services.clock.now())


@asynccontextmanager
async def running(
    settings: Settings, database: Database, front: Front, clock: Clock, *, terminal: bool = False
) -> AsyncIterator[Runtime]:
    """Turns that are unfinished when the block ends stay in the inbox for the next start."""
    async with AsyncExitStack() as cleanup:
        services = Services(
            settings=settings,
            clock=clock,
            database=database,
            front=front,
            skills=catalog.SKILLS,
            registry=Registry(each for skill in catalog.SKILLS for each in skill.abilities),
            engine=Engine(settings),
            encoder=Encoder(settings.cache_dir),
            browser=Browser(find_browser(settings.browser)),
            cleanup=cleanup,
            started_at=clock.now(),
        )
        cleanup.push_async_callback(services.engine.aclose)
        cleanup.push_async_callback(services.browser.aclose)
        try:
            async with asyncio.TaskGroup() as tasks:
                runtime = Runtime(services, tasks, terminal=terminal)
                await runtime.start()
                yield runtime
                await runtime.finish_sending()
                raise _ShutDownError
        except ExceptionGroup as ended:
            if not isinstance(cause := ended.exceptions[0], _ShutDownError):
                raise cause from cause.__cause__
