"""Which route a remark about the last turn names."""

import re

from bot.core.route import Route
from bot.language.phrasebook import Phrasebook
from bot.language.phrasing import spoken

PHRASES = Phrasebook(__package__)
_LONGEST_REMARK = 200
PAGE_CHANGES = frozenset({Route.DRAFT_EDIT, Route.DRAFT_UNDO})
_PAGE_WORK = PAGE_CHANGES | {Route.DRAFT_NEW, Route.DRAFT_SHARE}
_NO_DEED = {Route.CHAT, Route.UNSURE, Route.STATUS, Route.CAPABILITIES, Route.DRAFT_MULTI}

# Nouns come before verbs: "did you save the reminder?" is about a reminder.
_TOPICS = (
    (Route.DRAFT_NEW, r"\b(?:a|new|another|separate) (?:new )?(?:web ?)?(?:page|site|draft)"),
    (Route.REMINDER, r"remind|alarm"),
    (Route.TODO, r"task|to-? ?do\b|list"),
    (Route.NOTE, r"note"),
    (Route.ACTION, r"file|command|terminal|workspace|computer"),
    (Route.DRAFT_SHARE, r"\b(?:sen[dt]|shared?|post(?:ed)?)\b"),
    (Route.DRAFT_EDIT, r"page|site|draft|html"),
    (Route.SEARCH, r"search|\bweb\b|online|google|look"),
    (Route.ACTION, r"\b(?:run|ran|execute)"),
    (Route.DRAFT_EDIT, r"edit"),
    (Route.CHAT, r"question|asking|chat|talking|wondering|answer"),
)


def topic_of(words: str) -> Route | None:
    return next((route for route, pattern in _TOPICS if re.search(pattern, words)), None)


def deed_named(words: str) -> Route | None:
    """The route of the deed that a "why did you…" or "what did you change" takes for granted."""
    if re.search(r"\b(?:didn't|not)\b", words):
        return None
    return Route.DRAFT_EDIT if "you change" in words else topic_of(words)


def could_have_done(words: str) -> frozenset[Route]:
    """The routes on which the deed that is asked about may have happened."""
    topic = topic_of(words)
    if topic is Route.DRAFT_EDIT and re.search(
        r"(?:edit|chang|updat|touch|modif).* (?:the|my) ", words
    ):
        return PAGE_CHANGES
    if topic in _PAGE_WORK:
        return _PAGE_WORK | {Route.ACTION}  # saving or sending a page is a workspace job too
    return frozenset({topic} if topic else set(Route) - _NO_DEED)


def corrected_to(words: str) -> Route | None:
    """The route that "no, I meant the page" and its like ask for."""
    found = PHRASES.whole("correction", words)
    return topic_of(next(filter(None, found.groups()))) if found else None


def chosen_route(text: str) -> Route | None:
    """The answer to "Which is it?", typed instead of tapped."""
    return topic_of(spoken(text)) if PHRASES.whole("choice", spoken(text)) else None


def agrees(text: str) -> bool | None:
    return True if PHRASES.whole("agreement", spoken(text)) else None


def needs_grounding(text: str) -> bool:
    """Whether the speaker seems confused about the bot, or asks what it can do."""
    return len(text) <= _LONGEST_REMARK and bool(PHRASES.find("confusion", spoken(text)))
