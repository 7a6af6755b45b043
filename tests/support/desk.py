"""The whole bot in the test's process, reached over HTTP, so that tests read as conversations.

async def test_a_greeting(ann, ollama):
    ollama.says("Hello, Ann.")
    assert (await ann.say("hi")).text == "Hello, Ann."
"""

import asyncio
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta

from bot.core.clock import Clock
from bot.core.settings import Settings
from bot.telegram.service import serving
from storage import journal, people
from tests.support.ollama import MODEL

OWNER = 1001


class MovableClock(Clock):
    """Follows real time until it is set; from then on it moves only when told to."""

    def __init__(self):
        self.fixed = None

    def now(self):
        return self.fixed or datetime.now(UTC)


class Seen(list):
    """The messages that the bot sent or changed in one chat, and the toast after a tap."""

    toast = None

    @property
    def text(self):
        return "\n".join(message.text for message in self if message.text)

    @property
    def buttons(self):
        return [button.text for message in self for button in message.buttons]

    def files(self, kind):
        return [m.file for m in self if m.file and m.file.kind == kind]

    @property
    def document(self):
        (file,) = self.files("document")
        return file


class Talker:
    """A `botapi.Person` whose actions wait for the bot and return what was Seen in the chat.

    `raw` acts without waiting, for a turn that is meant to still be running.
    """

    def __init__(self, desk, person):
        self.desk, self.raw = desk, person

    def at(self, chat, **options):
        return Talker(self.desk, self.raw.at(chat, **options))

    def __getattr__(self, name):
        action = getattr(self.raw, name)
        if not callable(action):
            return action

        async def act(*arguments, **options):
            if name == "tap" and arguments[0] == "Stop":
                await self.sees_stop_button()
            async with self.desk.watching(self.raw.chat) as seen:
                update = action(*arguments, **options)
            if name in ("tap", "forge"):
                await self.desk.api.until(lambda: update in self.desk.api.answers)
                seen.toast = self.desk.api.answers[update]
            return seen

        return act

    async def sees_stop_button(self):
        """A progress message gets it a moment after it is sent."""
        await self.desk.api.until(lambda: any(m.button("Stop") for m in self.raw.chat.visible))

    async def sees(self, words, timeout=20):
        """Wait for a message with these words, whether or not the bot is still busy."""
        return await self.desk.api.until(
            lambda: next((m for m in reversed(self.raw.chat.visible) if words in m.text), None),
            timeout=timeout,
        )


class Desk:
    def __init__(self, api, ollama, folder):
        self.api, self.ollama, self.clock = api, ollama, MovableClock()
        self.workspace = folder / "workspace"
        self.workspace.mkdir()
        self.settings = {
            "telegram_bot_token": api.token,
            "telegram_api_url": api.url,
            "telegram_allowed_users": str(OWNER),
            "ollama_host": ollama.url,
            "ollama_model": MODEL,
            "data_dir": folder / "data",
            "workspace": self.workspace,
            "timezone": "UTC",
            "pacing": False,
            "searxng_url": api.url,  # It answers 404, and no test reaches a real search engine.
            "cdn_hosts": "",  # Nor a real CDN.
        }
        self.pairing_links = []
        self.runtime = self._task = None

    @property
    def services(self):
        return self.runtime.services

    def session(self):
        return self.services.database.session()

    async def start(self, **settings):
        self.settings |= settings
        ready = asyncio.get_running_loop().create_future()

        async def serve():
            configured = Settings(**self.settings)
            async with serving(configured, self.pairing_links.append, self.clock) as self.runtime:
                ready.set_result(None)
                await asyncio.Event().wait()

        task = asyncio.create_task(serve())
        await asyncio.wait([task, ready], return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            task.result()
        self._task = task

    async def stop(self):
        """Cut the bot off wherever it is."""
        if task := self._task:
            self._task = None
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def restart(self, **settings):
        await self.stop()
        await self.start(**settings)

    async def settle(self, timeout=90):
        """Wait until every update is taken, every turn has ended and every reply is out."""
        async with asyncio.timeout(timeout):
            calm = 0
            while calm < 2:
                if self._task.done():
                    self._task.result()
                calm = calm + 1 if self.runtime.idle and not self.api.updates.pending else 0
                await asyncio.sleep(0.005)

    @asynccontextmanager
    async def watching(self, chat, timeout=90):
        """Yields a Seen that is filled in once the block has ended and the bot has settled."""

        def shown():
            return {id(m): (m.text, list(m.buttons)) for m in chat.visible}

        before, seen = shown(), Seen()
        yield seen
        await self.settle(timeout)
        after = shown()
        seen += [m for m in chat.visible if before.get(id(m)) != after[id(m)]]

    async def advance(self, **span):
        """Move the clock, and let what falls due be delivered if the bot is running."""
        self.clock.fixed = self.clock.now() + timedelta(**span)
        if self._task:
            await self.runtime.fire_timers()
            await self.settle()

    def person(self, user_id, name, **details):
        """A stranger in private, and a member in any served group."""
        return Talker(self, self.api.person(user_id, name, **details))

    async def member(self, user_id, name, **details):
        """`language_code="es"` gives their app a language."""
        async with self.session() as db:
            await people.save_person(db, people.Person(user_id, name, "member"))
        return self.person(user_id, name, **details)

    async def group(self, title, adder, *others, **options):
        """A group to which `adder` has just added the bot."""
        chat = self.api.group(title, adder.raw, *(o.raw for o in others), joined=False, **options)
        await adder.at(chat).add_bot()
        return chat

    async def last_turn(self):
        async with self.session() as db:
            return next(e for e in reversed(await journal.latest(db, 20)) if not e.background)
