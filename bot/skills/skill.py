from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.core.registry import Ability
from bot.core.request import Request
from bot.core.route import Route
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn

Handler = Callable[[Turn], Awaitable[Outcome]]
Claim = Callable[[Turn], Awaitable[Outcome | None]]
"""Handles the turn, or returns None having changed nothing."""
Doer = Callable[[Turn, Any], Awaitable[Outcome | None]]
"""Carries out a request, or declines it in the same way."""


def in_words(handler: Claim) -> Doer:
    """For a request with no fields, whose handler needs only the turn."""
    return lambda turn, _: handler(turn)


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    handler: Handler
    owners_only: bool = False


@dataclass(frozen=True)
class Skill:
    """Every way into one skill."""

    route: Route | None = None
    """What its commands, buttons and claims are recorded as."""
    abilities: Sequence[Ability] = ()
    routes: Mapping[Route, Handler] = field(default_factory=dict)
    """Takes every message of a route, in place of the requests on it."""
    commands: Sequence[Command] = ()
    buttons: Mapping[str, Handler] = field(default_factory=dict)
    """By the data's prefix; `turn.argument` is what follows the colon."""
    signals: Mapping[str, Handler] = field(default_factory=dict)
    """Timers and receipts, by prefix in the same way."""
    on_attachment: Claim | None = None
    """Offered each message that has attachments."""
    before_routing: Claim | None = None
    """Offered every text, so keep it cheap and certain: the answer to its own question."""
    before_chat: Claim | None = None
    """Offered text that is about to be chat, a guessed search, or asked about as unsure."""
    owners_only: bool = False
    """Covers its requests, commands and buttons; its claims are offered owners' messages alone."""
    requests: Mapping[type[Request], Doer] = field(default_factory=dict)
    instead: Callable[[Turn, Sequence[Request], str], Awaitable[Outcome | None]] | None = None
    """Offered each text with its requests and their reader, for what no reader can be taught."""

    def serves(self, route: Route) -> bool:
        return route in self.routes or any(each.route is route for each in self.requests)
