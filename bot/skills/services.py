from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol, TypeVar, cast

from bot.core.clock import Clock
from bot.core.front import Front
from bot.core.registry import Registry
from bot.core.request import Request
from bot.core.route import Route
from bot.core.settings import Settings
from bot.model.encoder import Encoder
from bot.model.engine import Engine
from bot.pages.browser import Browser
from storage.database import Database

Shared = TypeVar("Shared")


class Listed(Protocol):
    """What one skill may know of the others."""

    @property
    def owners_only(self) -> bool: ...

    @property
    def commands(self) -> Sequence[Any]: ...

    @property
    def requests(self) -> Mapping[type[Request], Any]: ...

    def serves(self, route: Route) -> bool: ...


@dataclass
class Services:
    """What lives as long as the process."""

    settings: Settings
    clock: Clock
    database: Database
    front: Front
    skills: Sequence[Listed]
    registry: Registry
    engine: Engine
    encoder: Encoder
    """Loaded in the background at start. Check `ready`."""
    browser: Browser
    cleanup: AsyncExitStack
    started_at: datetime
    _shared: dict[object, Any] = field(default_factory=dict)

    def shared(self, make: Callable[["Services"], Shared]) -> Shared:
        """A skill's own long-lived object, made on first use. `cleanup` can close it."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(Shared, self._shared[make])
