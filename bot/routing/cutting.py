"""Reads each stretch of a message that the tagger has cut, and names those it cannot place."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.core.request import Request
from bot.core.route import Context, Layer, Route
from bot.language.phrasing import without_opening
from bot.routing.answers import with_answer
from bot.routing.pull import DRAFT_WORK
from bot.routing.reading import CHAT, EDIT, REVISE, Reading, Words
from bot.routing.rules import PHRASES
from bot.skills.reminders.requests import Remind

if TYPE_CHECKING:
    from bot.routing.tagger import Tagged

# Talk that deserves the model's answer even beside a request.
_ANSWERABLE = ("question", "draft_talk", "reword", "search")
# The second, right after the first, only adds to it.
_GOES_ON = (("new_page", EDIT), (CHAT, REVISE))


def several(
    whole: Words, stretches: Sequence["Tagged"], read: Callable[[Words, "Tagged"], Reading]
) -> Reading | None:
    """None if the message is one request after all."""
    requests: list[Request] = []
    unread: list[str] = []
    context = whole.context
    for stretch in stretches:
        text = without_opening(stretch.text.lstrip(",;.?!&+ ") + " ").strip(" ,;")
        if not text:
            continue
        words = Words(text, context, whole.types)
        part = read(words, stretch)
        unread += part.unread
        if part.is_talk and part.by is Layer.RULE:  # thanks need no answer
            continue
        is_idle = part.is_talk and part.kind not in _ANSWERABLE
        if part.options or (is_idle and not with_answer(words, part).answers):
            unread.append(text)
        elif part.requests:
            request = _another(words, stretch.text, requests, part.requests[0])
            requests = _joined(requests, request, whole.text)
            context = _after(part.route_in(context), context)
    only_talk = all(request.kind() in (CHAT, REVISE) for request in requests)
    # A rule that holds for all of it also places what was left: "remind me to eat and call Al".
    takes_it_all = len(requests) == 1 and (_carries_words(requests[0]) or whole.by_rule())
    return None if only_talk or takes_it_all else Reading(requests, unread=unread)


def _after(route: Route, context: Context) -> Context:
    """The context that the next request will find."""
    draft_open = context.draft_open or route is Route.DRAFT_NEW
    turns = 0 if route in DRAFT_WORK else context.turns_since_draft + 1
    seconds = context.seconds_since_draft if turns else 0
    return replace(
        context,
        previous=route,
        draft_open=draft_open,
        turns_since_draft=turns,
        seconds_since_draft=seconds,
    )


def _another(words: Words, said: str, requests: Sequence[Request], new: Request) -> Request:
    """A mere time after "alarm at 8" is a second one like it, unless it is a correction."""
    last = requests[-1] if requests else None
    is_a_time = "when" in new.marks and "which" not in new.marks and not getattr(new, "about", "")
    follows = type(new) is type(last) or "when" in new.continues
    if not (isinstance(last, Remind) and is_a_time and follows):
        return new
    marks = {"about": [last.about], "when": new.marks["when"]}
    is_correction = PHRASES.find("reminders.corrects", said)
    return new if is_correction else last.read(words.text, marks, words.context.today)


def _carries_words(request: Request) -> bool:
    return request.oblique and not request.quick


def _joined(requests: list[Request], new: Request, text: str) -> list[Request]:
    """Clauses for the same model, page or job go back together."""
    last = requests[-1] if requests else new
    same = type(last) is type(new) or (last.kind(), new.kind()) in _GOES_ON
    if not (requests and same and _carries_words(last)):
        return [*requests, new]
    start = text.find(last.words)
    words = text[start : text.find(new.words, start + len(last.words)) + len(new.words)]
    return [*requests[:-1], last.model_copy(update={"words": words})]
