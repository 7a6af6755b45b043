"""Applies what this person has said earlier messages were really for."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bot.core.route import Context, Route
from bot.language.phrasing import bare, tidy
from bot.routing.pull import DRAFT_WORK, pull_of

_SHARED_WORDS = 0.6
_NEED_A_DRAFT = DRAFT_WORK - {Route.DRAFT_NEW}


def repeated(text: str, context: Context) -> Route | None:
    """The route chosen for these very words, politeness and punctuation aside."""
    words = _words(text)
    return next((route for known, route in _usable(context) if known == words), None)


def resembling(text: str, context: Context) -> Route | None:
    """The route chosen for a message that opens the same way and shares most of its words."""
    words = _words(text)
    for known, route in _usable(context):
        shared = len({*known} & {*words}) / len({*known, *words})
        if known[:1] == words[:1] and shared >= _SHARED_WORDS:
            return route
    return None


def _usable(context: Context) -> Iterator[tuple[tuple[str, ...], Route]]:
    if context.replying_to_draft:
        return
    for text, route in context.corrections:
        if (words := _words(text)) and (pull_of(context) or route not in _NEED_A_DRAFT):
            yield words, route


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", bare(tidy(text))))
