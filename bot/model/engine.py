"""The one owner of the model: which it is, what is known of it, and whose turn it is."""

import logging
from collections.abc import AsyncIterator, Hashable
from contextlib import aclosing, asynccontextmanager

from bot.core.errors import CloudError, ModelError
from bot.core.fair import FairLock
from bot.core.settings import DEFAULT_MODEL, Settings
from bot.core.translation import _
from bot.model.compatible import CompatibleServer
from bot.model.ollama import Ollama
from bot.model.profile import Findings, Profile
from bot.model.prompt import Prompt
from bot.model.server import Call, Server

log = logging.getLogger(__name__)

MOST_WAITING = 250


def server_of(settings: Settings) -> Server:
    if settings.model_url:
        return CompatibleServer(settings.model_url, settings.server_key)
    return Ollama(settings.ollama_host, settings.server_key, settings.keep_alive)


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.server = server_of(settings)
        self.name = settings.ollama_model
        self.findings: dict[str, Findings] = {}
        """By the model's digest."""
        self.approved: set[tuple[str, str]] = set()
        """Each cloud model, with "text" or "photos", to which the owner lets those go."""
        self._settings = settings
        self._profiles: dict[str, Profile] = {}
        self._lock = FairLock(settings.model_parallel)

    async def aclose(self) -> None:
        await self.server.aclose()

    @property
    def busy(self) -> bool:
        return self._lock.in_use > 0

    @property
    def is_full(self) -> bool:
        return self._lock.locked

    @property
    def waiting(self) -> int:
        return self._lock.waiting

    def profile(self, name: str | None = None) -> Profile:
        name, settings = name or self.name, self._settings
        if name not in self._profiles:
            given = settings.model_fields_set
            self._profiles[name] = Profile(
                name,
                settings.num_ctx if "num_ctx" in given else None,
                settings.model_timeout if "model_timeout" in given else None,
            )
        return self._profiles[name]

    async def described(self, name: str | None = None, *, afresh: bool = False) -> Profile:
        """`afresh` notices a model that was replaced under its name."""
        if not name and self.name == DEFAULT_MODEL and self._settings.model_url:
            self.name = next((each.name for each in await self.server.installed()), self.name)
        profile = self.profile(name)
        if afresh or not profile.is_described:
            info = await self.server.show(profile.name)
            if profile.is_described and info != profile.info:
                del self._profiles[profile.name]
                profile = self.profile(profile.name)
            if not profile.is_described:
                profile.describe(info)
        if (found := self.findings.get(profile.info.digest)) and found != profile.findings:
            profile.adopt(found)
        return profile

    def check_approval(self, profile: Profile, prompt: Prompt) -> None:
        what = "photos" if any(line.images for line in prompt) else "text"
        if profile.info.remote and (profile.name, what) not in self.approved:
            raise CloudError(profile.name, what)

    @asynccontextmanager
    async def slot(self, conversation: Hashable) -> AsyncIterator[None]:
        """One of the requests that may be in flight. Conversations take turns."""
        if self.waiting >= MOST_WAITING:
            raise ModelError(
                _("{most} requests are already waiting for the model.", most=MOST_WAITING)
            )
        await self._lock.acquire(conversation)
        try:
            yield
        finally:
            self._lock.release()

    async def warm_up(self, prompt: Prompt) -> None:
        """Load the model and cache the start that every chat prompt shares."""
        try:
            async with self.slot("warm-up"):
                profile = await self.described()
                if not (profile.info.remote or self._settings.model_url):
                    window, seconds = profile.load_for(0), profile.seconds_to_wait(0)
                    think = profile.think if profile.always_thinks else False
                    call = Call(profile.name, profile.info, prompt, window, 1, seconds, think)
                    async with aclosing(self.server.chat(call)) as chunks:
                        async for chunk in chunks:
                            if chunk.totals:
                                profile.learn(prompt, chunk.totals)
                    profile.budget.now_cached(prompt)
        except ModelError as error:
            log.warning("%s Whatever needs no model still works.", error)
            return
        log.info("The model %s is ready.", profile.name)
