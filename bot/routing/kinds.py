"""What the tagger's kinds mean in a given context.

The tagger reads the words alone. "and eggs" is the same kind of message after a to-do and after a
menu page; only the context says which of the two it continues.
"""

from collections import defaultdict
from collections.abc import Mapping

from bot.core.route import Route
from bot.core.translation import ENGLISH
from bot.language.phrasing import bare, is_question, tidy
from bot.language.tongue import OTHER, tongue
from bot.routing.pull import DRAFT_WORK, Pull, pull_of
from bot.routing.reading import CHAT, DECLINE, EDIT, REVISE, Words
from bot.routing.rules import PHRASES
from bot.routing.spelling import is_taught
from bot.tasks.job import Kind

USUAL = {
    Route.CHAT: CHAT,
    Route.CAPABILITIES: "capabilities",
    Route.STATUS: "status",
    Route.NOTE: "save_note",
    Route.TODO: "add_items",
    Route.REMINDER: "remind",
    Route.DRAFT_NEW: "new_page",
    Route.DRAFT_MULTI: "several_pages",
    Route.DRAFT_EDIT: EDIT,
    Route.DRAFT_UNDO: "change_version",
    Route.DRAFT_SHARE: "send_draft",
    Route.SEARCH: "search",
    Route.ACTION: "action",
}
"""What a message is taken for when only its route is known."""

FRAGMENTS = ("reword", "item", "when", "pick", "drop", "done", "again", "mend", "failure")
JOBS = frozenset(Kind) - {Kind.AGAIN, Kind.REMARK}
"""One request to the router. The task tells them apart, clause by clause."""
# Fragments that may name something saved, whatever the last turn was.
_STRAY = ("when", "drop", "done")
_ON_THE_DRAFT = (
    EDIT,
    "change_version",
    "close_draft",
    "rename_draft",
    "send_draft",
    "send_it",
    "take_back",
)
# These may name a draft that is not open.
_ON_ANY_DRAFT = ("as_pdf", "publish", "take_down", "where_live", "who_changed")
_LISTS = (Route.NOTE, Route.TODO, Route.REMINDER, Route.SEARCH, Route.ACTION)
_UNDOABLE = (Route.NOTE, Route.TODO, Route.REMINDER)

# A plain question must not go to a search engine, or to the workspace for a name that looks like
# a project's. A real project or failure is still found, by the hunch that looks there.
_NEEDS_A_CUE = {"search": "points_to_the_web", Kind.WHY.value: "speaks_of_a_fault"}

# How much likelier than in the examples a kind is, in its context.
_BY_PULL = {Pull.NONE: 0.15, Pull.FADED: 0.15, Pull.NEAR: 0.6, Pull.FOCUS: 2.0}
_SAME_SKILL_AGAIN = 2.0
_EXPECTED_FOLLOW_UP = 6.0
_STRAY_FOLLOW_UP = 0.4
_MERE_QUESTION = 0.05


def shares(chances: Mapping[str, float], words: Words) -> dict[str, float]:
    """Each request's probability in this context, likeliest first."""
    text, context = words.text, words.context
    weights: dict[str, float] = defaultdict(float)
    unfounded = {kind for kind, cue in _NEEDS_A_CUE.items() if not PHRASES.find(cue, tidy(text))}
    unfounded -= {Kind.WHY.value} if tongue() != ENGLISH else set()  # There it is declined.
    only_asks = PHRASES.start("only_asks", bare(tidy(text)) + "?" * ("?" in text))
    goes_on = pull_of(context) is Pull.FOCUS and PHRASES.start("adds_to_a_page", bare(tidy(text)))
    for kind, chance in chances.items():
        name, weight = _meaning(CHAT if kind in unfounded else kind, words)
        fits = name in (CHAT, *_ON_THE_DRAFT, *_ON_ANY_DRAFT)
        fits = fits and (kind != "question" or is_question(text))
        if context.replying_to_draft and not fits:  # an order given to a draft is for the draft
            name = EDIT
        if name == "new_page" and goes_on:
            name = EDIT
        if only_asks and words.types[name].route in DRAFT_WORK:
            weight *= _MERE_QUESTION
        weights[name] += chance * weight
    total = sum(weights.values())
    return {name: weights[name] / total for name in sorted(weights, key=lambda n: -weights[n])}


def strays(chances: Mapping[str, float], words: Words) -> list[str]:
    """The requests that a fragment could be if saved data bore it out: "cancel yoga"."""
    likely = {kind for kind in _STRAY if chances[kind] > 0.5}
    return [kind for kind, each in words.types.items() if likely.intersection(each.continues)]


def _meaning(kind: str, words: Words) -> tuple[str, float]:
    pull, previous, types = pull_of(words.context), words.context.previous, words.types
    if tongue() != ENGLISH and (request := _in_another_language(kind, words)):
        return request, 1.0
    is_a_job = kind in JOBS or (kind == "who_changed" and previous is Route.ACTION)
    kind = Kind.OTHER.value if is_a_job else kind
    if kind == "send_it" and previous in (Route.NOTE, Route.TODO):
        return kind, 1.0
    if kind in _ON_THE_DRAFT:
        return (kind if pull else CHAT), _BY_PULL[pull]
    if kind in types:
        again = types[kind].route is previous and previous in _LISTS
        return kind, _SAME_SKILL_AGAIN if again else 1.0
    if kind in FRAGMENTS and pull is Pull.FOCUS:
        return EDIT, _BY_PULL[pull] if kind == "reword" else 1.0
    if kind == "reword":  # After a search too, "shorter" is about the answer's words.
        if previous in (Route.CHAT, Route.SEARCH):
            return REVISE, _SAME_SKILL_AGAIN
        return (EDIT if pull is Pull.NEAR else CHAT), _STRAY_FOLLOW_UP
    for name, each in types.items():
        if kind in each.continues and each.route is previous:
            return name, _EXPECTED_FOLLOW_UP if kind in FRAGMENTS else 1.0
    if kind in FRAGMENTS:
        return (USUAL[Route.TODO] if kind == "item" else CHAT), _STRAY_FOLLOW_UP
    return CHAT, 1.0


def _in_another_language(kind: str, words: Words) -> str | None:
    if kind == "cannot" or not is_taught(kind):  # a model would say that it had done it
        return DECLINE
    if kind in _ON_THE_DRAFT and tongue() == OTHER:  # even with no draft to make it likely
        return DECLINE
    follows_a_deed = words.context.previous in _UNDOABLE and not pull_of(words.context)
    return "undo" if kind == "change_version" and follows_a_deed else None
