"""What understanding gives, and the steps that every reader takes to make it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.core.request import Marks, Request
from bot.core.route import Asked, Context, Entrance, Layer, Route
from bot.core.translation import ENGLISH
from bot.language.tongue import tongue
from bot.routing import rules
from bot.routing.rules import Rule

CHAT, REVISE, EDIT, DECLINE = "chat", "revise", "edit_page", "decline"
Wanted = Callable[[Rule], object]


@dataclass(frozen=True)
class Reading:
    requests: Sequence[Request] = ()
    by: Layer | Entrance = Layer.CLASSIFIER
    unread: Sequence[str] = ()
    options: tuple[Route, ...] = ()
    """With no request: the likeliest routes, to offer as buttons."""
    hunches: Sequence[Request] = ()
    """To try first, in order. Each may be declined."""
    answers: Asked | None = None
    """The question that the first hunch answers."""
    settles: Asked | None = None
    """The question that the first of several requests answers."""
    kind: str = ""
    """What the tagger took the words for, whatever the context."""

    def route_in(self, context: Context) -> Route:
        if not self.requests:
            return Route.UNSURE if self.options else Route.CHAT
        return self.requests[0].route or context.previous or Route.CHAT

    @property
    def is_talk(self) -> bool:
        return [request.kind() for request in self.requests] in ([CHAT], [REVISE])

    @property
    def is_unsure(self) -> bool:
        """The tagger would ask, or could not place the words of what may be one request."""
        is_in_doubt = bool(self.options or self.unread) and len(self.requests) < 2
        return is_in_doubt and self.by is Layer.CLASSIFIER and tongue() == ENGLISH

    @property
    def is_vague(self) -> bool:
        """A question that saved data answers must reach neither the model nor a search engine."""
        searches = [request.route for request in self.requests] == [Route.SEARCH]
        return self.is_talk or not self.requests or (searches and self.by is Layer.CLASSIFIER)


@dataclass(frozen=True)
class Words:
    """Text to be read, with its context and the requests that it could be, by kind."""

    text: str
    context: Context
    types: Mapping[str, type[Request]]

    def read(self, kind: str, marks: Marks) -> Request | None:
        known = self.types.get(kind)
        return known.read(self.text, marks, self.context.today) if known else None

    def taken_as(self, kind: str, by: Layer | Entrance = Layer.CLASSIFIER) -> Reading:
        request = self.types[kind].from_words(self.text, self.context.today)
        return Reading([request], by) if request else Reading(by=by, unread=[self.text])

    @cached_property
    def certain(self) -> Reading | None:
        return self.by_rule(lambda rule: not rule.guess)

    def by_rule(self, wanted: Wanted) -> Reading | None:
        request = next(self._ruled(lambda rule: not rule.hunch and wanted(rule)), None)
        return Reading([request], Layer.RULE) if request else None

    def hunches(self, wanted: Wanted) -> list[Request]:
        return [as_hunch(each) for each in self._ruled(lambda rule: rule.hunch and wanted(rule))]

    def _ruled(self, wanted: Wanted) -> Iterator[Request]:
        found = rules.matches(self.text, self.context, wanted)
        return filter(None, (self.read(kind, marks) for kind, marks in found))


def as_hunch(request: Request) -> Request:
    return request.model_copy(update={"hunch": True})
