"""The one reading of a message: an open question's answer, corrections, rules, tagger, model."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from bot.core.message import Part
from bot.core.request import UNMARKED, Request
from bot.core.route import Context, Entrance, Layer, Route
from bot.core.translation import ENGLISH
from bot.language.phrasing import is_question, keywords, tidy
from bot.language.tongue import OTHER, tongue
from bot.model.encoder import Encoder
from bot.model.writer import Writer
from bot.pages.edit.requests import Edit
from bot.routing import kinds, proposing
from bot.routing.answers import with_answer
from bot.routing.corrections import repeated, resembling
from bot.routing.cutting import Cutter
from bot.routing.edits import edits_in, plain_edit
from bot.routing.forms import Saved
from bot.routing.languages import is_surely_english, language_of
from bot.routing.reading import CHAT, EDIT, Reading, Words
from bot.routing.rules import PHRASES
from bot.routing.weighing import weigh, weigh_on
from bot.tasks.job import FIELDS, Job

if TYPE_CHECKING:
    from bot.routing.tagger import Tagged, Tagger

ROUTINE, ABOUT_FILES, AFTER_TABLE = "routine", "about_machine", "after_table"


class Reader:
    def __init__(self, encoder: Encoder, types: Iterable[type[Request]]) -> None:
        self._encoder = encoder
        self._types = {each.kind(): each for each in types}

    def language_of(self, text: str, usual: str = ENGLISH) -> str:
        """The methods below take their text to be in `tongue()`."""
        if not self._encoder.ready:
            return usual
        return language_of(text, usual, lambda words: self._language_tagger.tag(words))

    def may_be_foreign(self, text: str) -> bool:
        return self._encoder.ready and not is_surely_english(text)

    def kinds_of_answer(self, sentence: str) -> dict[str, float]:
        """How likely a model's sentence, in any language, is a claim, ghostwriting or talk."""
        from bot.routing.tagger import ANSWER

        if not self._encoder.ready:
            return {}
        return self._language_tagger.tag(f"{ANSWER} {sentence}").kinds()

    def understand(self, text: str, context: Context) -> Reading:
        words = Words(text, context, self._types)
        if route := repeated(text, context):
            reading = self._on_route(route, words, Layer.CORRECTION)
        elif routine := self._routine(words):
            hunches = words.hunches(lambda rule: rule.request == AFTER_TABLE)  # "Aldi each month"
            return with_answer(words, replace(routine, hunches=[*hunches, *routine.hunches]))
        elif cut := self._cut(words, ruled := words.by_rule(lambda rule: rule.whole)):
            return with_answer(words, replace(cut, hunches=words.hunches(lambda rule: rule.whole)))
        else:
            reading = ruled or self._one(words)
        return _in_context(words, reading)

    def understand_part(self, part: Part, text: str, context: Context) -> Reading:
        """A request that was cut from a longer message, now that those before it are done."""
        words = Words(text, context, self._types)
        request = words.read(part.kind, part.marks)
        reading = Reading([request], Layer(part.by)) if request else Reading(unread=[text])
        is_settled = request and request.quick and "when" not in request.continues
        return reading if is_settled else _in_context(words, reading)

    def understand_as(self, route: Route, text: str, context: Context) -> Reading:
        """The message read again, after a correction or a button has settled its route."""
        return self._on_route(route, Words(text, context, self._types), Entrance.CHOICE)

    def last_hunches(self, text: str, context: Context) -> list[Request]:
        return Words(text, context, self._types).hunches(lambda rule: rule.hunch == "last")

    def job_in(self, clause: str) -> Job:
        if not (self._encoder.ready and clause.strip()):
            return Job()
        tagged = self._tagger.tag(clause)
        return Job.read(tagged.kinds(), tagged.marks(FIELDS))

    def edits_in(self, text: str) -> list[Edit]:
        """What the words of an `edit_page` request ask of the page."""
        if not (self._encoder.ready and text.strip()):
            return [plain_edit(text)]
        return edits_in(text, self._edit_tagger.tag)

    async def ask_the_model(
        self, writer: Writer, text: str, context: Context, unsure: Reading, saved: Saved
    ) -> Request | None:
        """What a model makes of the words, if that places all that the other readers found."""
        words = Words(text, context, self._types)
        chances = self._tagger.tag(text).kinds()
        likeliest = proposing.likeliest(kinds.shares(chances, words))
        request = await proposing.propose(writer, words, likeliest, saved, proposing.MOST_OFFERED)
        return request if request and _covers(request, unsure) else None

    def _on_route(self, route: Route, words: Words, by: Layer | Entrance) -> Reading:
        fitting = {kind for kind, each in self._types.items() if each.route is route}
        reading = None
        if route is not Route.CHAT and self._types[kinds.USUAL[route]].parsers():
            reading = words.by_rule(lambda rule: rule.request in fitting)
            if not reading and (tagged := self._tag(words)):
                reading = weigh_on(route, words, tagged)
        return replace(reading or words.taken_as(kinds.USUAL[route]), by=by)

    def _cut(self, words: Words, ruled: Reading | None) -> Reading | None:
        if not (self._encoder.ready and words.text.strip()) or tongue() == OTHER:
            return None
        cutter = Cutter(words, self._tagger.tag, self._one)
        if not ruled:
            return cutter.cut()
        return cutter.after_a_label() if ruled.requests[0].marks else None

    def _one(self, words: Words, tagged: "Tagged | None" = None) -> Reading:
        if reading := (tagged and self._routine(words)) or words.certain:
            return reading
        if not (tagged := tagged or self._tag(words)):
            otherwise = words.taken_as(EDIT if words.context.replying_to_draft else CHAT)
            return replace(words.by_rule(lambda rule: rule.guess) or otherwise, by=Layer.FALLBACK)
        if route := resembling(words.text, words.context):
            return self._on_route(route, words, Layer.CORRECTION)
        return weigh(words, tagged)

    def _routine(self, words: Words) -> Reading | None:
        """A rule would run "run x.py every night" now, so the tagger goes first."""
        if not PHRASES.find("routines.timed", PHRASES.without("routines.quoted", tidy(words.text))):
            return None
        ruled = words.certain.requests[0] if words.certain else None
        if ruled and ruled.route not in (Route.ACTION, Route.SEARCH) and ruled.kind() != ROUTINE:
            return None
        if not (tagged := self._tag(words)) or any(
            "when" in later.marks(["when"]) or later.kinds().get(ROUTINE, 0) < 0.5
            for later in tagged.cut()[1:]
        ):
            return None
        reading = weigh(words, tagged)
        return reading if [each.kind() for each in reading.requests] == [ROUTINE] else None

    def _tag(self, words: Words) -> "Tagged | None":
        return self._tagger.tag(words.text) if self._encoder.ready and words.text.strip() else None

    @property
    def _tagger(self) -> "Tagger":
        return self._english_tagger if tongue() == ENGLISH else self._language_tagger

    @cached_property
    def _english_tagger(self) -> "Tagger":
        from bot.routing.tagger import Tagger  # numpy would slow the start

        return Tagger(self._encoder)

    @cached_property
    def _language_tagger(self) -> "Tagger":
        from bot.routing.tagger import LANGUAGE_WEIGHTS, Tagger

        return Tagger(self._encoder, LANGUAGE_WEIGHTS)

    @cached_property
    def _edit_tagger(self) -> "Tagger":
        from bot.routing.tagger import EDIT_WEIGHTS, Tagger

        return Tagger(self._encoder, EDIT_WEIGHTS)


def _covers(request: Request, unsure: Reading) -> bool:
    if request.kind() == CHAT:  # A model would guess at a sum that did not parse.
        return not (unsure.requests or any(PHRASES.find("number", each) for each in unsure.unread))
    quoted = set(keywords(" ".join(each for said in request.marks.values() for each in said)))
    parts = [*unsure.unread, *(each.words for each in unsure.requests)] if unsure.requests else []
    return all(quoted.intersection(keywords(part)) for part in parts)


def _may_ask_of_a_file(words: Words, reading: Reading) -> bool:
    """After an invitation was read, "what time does it start" is not for the clock."""
    is_bare = [set(request.marks) <= {UNMARKED} for request in reading.requests] == [True]
    is_guessed = reading.by is Layer.CLASSIFIER and is_bare and is_question(words.text)
    return is_guessed and words.context.previous is Route.ACTION is not reading.requests[0].route


def _may_ask_of_a_table(words: Words, reading: Reading) -> bool:
    """After a table, "when is the next one due" is for reminders only if one bears it out."""
    is_bare = [set(each.marks) <= {UNMARKED, "about"} for each in reading.requests] == [True]
    is_in_hand = "reading" in words.context.facts
    return is_in_hand and reading.by is Layer.CLASSIFIER and is_bare and is_question(words.text)


def _in_context(words: Words, reading: Reading) -> Reading:
    """Adds what only the conversation's open questions and saved data could make of the words."""
    hunches = words.hunches(lambda rule: rule.hunch == "first")
    if reading.is_vague:
        hunches += words.hunches(lambda rule: rule.hunch == "last")
    elif _may_ask_of_a_file(words, reading):
        hunches += words.hunches(lambda rule: rule.hunch == "last" and rule.request == ABOUT_FILES)
    elif _may_ask_of_a_table(words, reading):
        both = reading.requests[0].kind(), AFTER_TABLE
        hunches += words.hunches(lambda rule: rule.hunch == "last" and rule.request in both)
    return with_answer(words, replace(reading, hunches=[*hunches, *reading.hunches]))
