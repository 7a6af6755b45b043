"""Cuts a message into its requests, reads each, and names what it cannot place."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bot.core.request import UNMARKED, Request
from bot.core.route import Context, Layer, Route
from bot.language.phrasebook import pattern
from bot.language.phrasing import keywords, without_opening
from bot.routing.answers import with_answer
from bot.routing.pull import DRAFT_WORK
from bot.routing.reading import CHAT, EDIT, REVISE, Reading, Words
from bot.routing.rules import PHRASES
from bot.skills.reminders.requests import Remind

if TYPE_CHECKING:
    from bot.routing.tagger import Tagged

# Talk that deserves the model's answer even beside a request.
_ANSWERABLE = ("question", "draft_talk", "reword", "search")
_MOST_JOINTS, _LONGEST_LOOKED_AT_TWICE = 4, 200
_MOST_BREAKS, _PEELED = 8, 400  # looked at, from the end of a message
_ONE_QUESTION = 0.9
_LONGEST_SEARCHED = 4096
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# The second, right after the first, only adds to it.
_GOES_ON = (("new_page", EDIT), (CHAT, REVISE))


@dataclass(frozen=True)
class Cutter:
    """Its readings are None where the message is one request after all."""

    whole: Words
    tag: Callable[[str], "Tagged"]
    read: Callable[[Words, "Tagged"], Reading]

    def cut(self) -> Reading | None:
        head, tails = self._peeled(self.whole.text, verbatim=False)
        if not (tails or PHRASES.find("joint", head)) and self.whole.certain:
            return None
        wholes = [self.tag(text) for text in (head, *tails)]
        return self._several([s for w in wholes for part in w.cut() for s in self._closer(part, w)])

    def after_a_label(self) -> Reading | None:
        """What follows "note:" is kept whole, but for certain, harmless requests at its end."""
        head, tails = self._peeled(self.whole.text, verbatim=True)
        return self._several([self.tag(text) for text in (head, *tails)]) if tails else None

    def _peeled(self, text: str, verbatim: bool) -> tuple[str, list[str]]:
        """The start of the text, and the requests that stand by themselves after breaks in it."""
        whole, tails, starts = text, list[str](), list[int]()
        breaks = pattern(PHRASES.source("a_break")).finditer(text, max(len(text) - _PEELED, 0))
        for found in reversed(list(breaks)[-_MOST_BREAKS:]):
            head, tail = text[: found.start()], own_words(text[found.end() :])
            follows_a_word = (
                found[0] != " " or keywords(head.rpartition(" ")[2]) or not found["weak"]
            )
            if tail and own_words(head) and follows_a_word and self._is_new(tail, found, verbatim):
                text, tails, starts = head, [tail, *tails], [len(text), *starts]
        if tails and not verbatim and self._only_leads_in(text):
            return whole[: starts[0]], tails[1:]
        return text, tails

    def _is_new(self, tail: str, after: re.Match[str], verbatim: bool) -> bool:
        if after["strong"] and not verbatim:
            return True
        words = replace(self.whole, text=tail)
        reading = words.certain
        is_a_note = self.whole.certain and self.whole.certain.requests[0].kind() == "save_note"
        may_guess = not (reading or verbatim or is_a_note or after["weak"])
        if may_guess and PHRASES.find("gives_an_order", tail) and not self._is_one_question():
            reading = self.read(words, self.tag(tail))
        if not (reading and reading.requests) or reading.unread:
            return False
        request = reading.requests[0]
        if verbatim:
            return request.quick and not request.erases and tail[0].isalpha()
        # "…, so add it to the list" and "…, remind me an hour before" finish what came first.
        leans: object = PHRASES.find("leans_on_the_last", tail)
        if request.kind() == "save_note":  # "save it" keeps the answer; "note that…" guides it
            leans = PHRASES.whole("notes.pointer", request.marks.get("text", [""])[0]) is None
            leans = leans and self._is_one_question()
        leans = leans or (isinstance(request, Remind) and not request.about)
        return request.quick and _says_what(request) and not leans

    def _is_one_question(self) -> bool:
        """Its "remind him to…" or "add a timer" is then part of what the model is asked."""
        return self.tag(self.whole.text).kinds()["question"] > _ONE_QUESTION

    def _only_leads_in(self, head: str) -> bool:
        words = replace(self.whole, text=own_words(head))
        reading = self.read(words, self.tag(head))
        is_lost = reading.options or _is_idle(reading)
        return (
            bool(is_lost) and reading.kind != "cannot" and not with_answer(words, reading).answers
        )

    def _closer(self, stretch: "Tagged", tagged: "Tagged") -> list["Tagged"]:
        """A second look at a stretch that may still hold two requests."""
        text = own_words(stretch.text)
        sentences = _SENTENCE_END.split(text, _MOST_BREAKS)
        if sentences[1:] and self._buries_a_request(sentences, stretch):
            return [self.tag(each) for each in sentences if each]
        if stretch.text != tagged.text and (peeled := self._peeled(text, verbatim=False))[1]:
            return [self.tag(each) for each in (peeled[0], *peeled[1])]
        joints = list(pattern(PHRASES.source("between_requests")).finditer(text))
        if not 0 < len(joints) <= _MOST_JOINTS or len(text) > _LONGEST_LOOKED_AT_TWICE:
            return [stretch]
        if stretch.text != tagged.text and len(alone := self.tag(text).cut()) > 1:
            return alone
        reading = self._read(text, stretch)
        rest = [words for each in reading.requests for words in each.marks.get(UNMARKED, ())]
        for joint in joints:
            head, tail = text[: joint.start()], own_words(text[joint.end() :])
            unplaced = reading.unread or any(words.endswith(tail) for words in rest)
            if not (head.strip() and tail and unplaced):
                continue
            # Read beside the head, a tail with no verb of its own gets the head's.
            if reading.unread and self._stand_alone(*stretch.halves(tail)):
                return stretch.halves(tail)
            if self._stand_alone(self.tag(head), self.tag(tail)):
                return [self.tag(head), self.tag(tail)]
        return [stretch]

    def _buries_a_request(self, sentences: Sequence[str], stretch: "Tagged") -> bool:
        """Whether words that come to nothing hold a sentence that a rule reads."""
        reading = self._read(own_words(stretch.text), stretch)
        certain = (replace(self.whole, text=each).certain for each in sentences)
        is_lost = not reading.requests or (reading.is_talk and not self._is_one_question())
        return is_lost and any(each and each.requests[0].quick for each in certain)

    def _stand_alone(self, head: "Tagged", tail: "Tagged") -> bool:
        first, last = (self._read(own_words(each.text), each) for each in (head, tail))
        is_whole = any(r.quick and not r.points_back and _says_what(r) for r in last.requests)
        return (
            is_whole
            and bool(first.requests)
            and not (first.unread or last.unread or _is_idle(first))
        )

    def _read(self, text: str, stretch: "Tagged") -> Reading:
        return self.read(replace(self.whole, text=text), stretch)

    def _several(self, stretches: Sequence["Tagged"]) -> Reading | None:
        if len(stretches) < 2:
            return None
        requests: list[Request] = []
        unread: list[str] = []
        context, settles, beyond_us = self.whole.context, None, False
        for stretch in (each for each in stretches if own_words(each.text)):
            words = Words(own_words(stretch.text), context, self.whole.types)
            part = self.read(words, stretch)
            answer = with_answer(words, part) if not (requests or settles) else part
            if answer.answers:
                settles, part = answer.answers, Reading(answer.hunches[:1])
            unread += part.unread
            if part.is_talk and part.by is Layer.RULE:  # thanks need no answer
                continue
            if part.options or _is_idle(part):
                unread.append(words.text)
                beyond_us |= part.kind == "cannot"
            elif part.requests:
                request = _another(words, stretch.text, requests, part.requests[0])
                requests = _joined(requests, request, self.whole.text)
                context = _after(part.route_in(context), context)
        only_talk = all(request.kind() in (CHAT, REVISE) for request in requests)
        # A rule that holds for all of it also places what was left: "remind me to eat and call Al".
        is_placed = self.whole.certain and (
            not beyond_us or any(isinstance(r, Remind) for r in requests)
        )
        if is_placed and requests and _cut_inside_a_time(requests):
            return None
        takes_it_all = len(requests) == 1 and (_carries_words(requests[0]) or is_placed)
        return (
            None if only_talk or takes_it_all else Reading(requests, unread=unread, settles=settles)
        )


def order_inside(request: Request) -> str:
    """Words that it would store, and that read like a further request."""
    if request.looks or request.erases:
        return ""
    for name in (name for name, parse in request.parsers().items() if parse.free):
        value = getattr(request, name)
        for text in value if isinstance(value, list | tuple) else [value]:
            found = isinstance(text, str) and PHRASES.find("order_inside", text[:_LONGEST_SEARCHED])
            if found and (isinstance(request, Remind) or not found["time"]):
                return found["order"] or found["item"] or found["time"]
    return ""


def own_words(stretch: str) -> str:
    text = pattern(PHRASES.source("bullet")).sub("", stretch.lstrip(",;.?!&+ \n"))
    return without_opening(text + " ").strip(" ,;\n")


def _is_idle(part: Reading) -> bool:
    return part.is_talk and part.kind not in _ANSWERABLE


def _says_what(request: Request) -> bool:
    """Unlike the "update my list" that only rounds off a request."""
    return (
        not request.marks or bool(request.marks.keys() - {UNMARKED, "list_name"}) or request.looks
    )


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


def _cut_inside_a_time(requests: Sequence[Request]) -> bool:
    """As at the comma of "remind me at 8, 1 May to pay"."""
    first = requests[0]
    is_bare = type(first) is Remind and not first.about
    return is_bare and all(each.kind() in ("remind", "move_reminder") for each in requests)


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
