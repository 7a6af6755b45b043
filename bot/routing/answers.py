"""Whether a message answers an open question. If not, the question stays open."""

from dataclasses import replace

from bot.core.request import UNMARKED, Request
from bot.core.route import Asked, Layer
from bot.language.phrasing import backs_out, bare, is_question
from bot.routing.reading import Reading, Words
from bot.routing.rules import PHRASES

_LONGEST_TYPED_ANSWER = 100


def with_answer(words: Words, reading: Reading) -> Reading:
    """`reading` is what the words would be with no question open."""
    for asked in words.context.questions:
        if asked.kind in words.types and (answer := _answer(words, asked, reading)):
            return replace(reading, hunches=[answer, *reading.hunches], answers=asked)
    return reading


def _answer(words: Words, asked: Asked, reading: Reading) -> Request | None:
    text = words.text.strip()
    if asked.just_now and asked.never_mind and backs_out(text):
        return words.read("never_mind", {"say": [asked.never_mind]})
    if words.types[asked.kind].parsers()[asked.field].free:
        fits = _is_no_request(text, reading, asked) and not is_question(text)
        # "Pop some jam on it" answers "What should I add?" with only the words that are marked.
        own = next((each.marks for each in reading.requests if each.kind() == asked.kind), {})
        marks = own if {asked.field, UNMARKED} <= own.keys() else {asked.field: [text]}
    else:
        text = bare(PHRASES.without("hedge", text)) or text
        marks = {asked.field: [text]}
        # A lone number, some turns later, is likelier about something else.
        fits = len(text) <= _LONGEST_TYPED_ANSWER and (asked.just_now or not text.isdigit())
    return words.read(asked.kind, {**asked.marks, **marks}) if fits else None


def _is_no_request(text: str, reading: Reading, asked: Asked) -> bool:
    """Any words would do as a name or a note, so what else they could be decides."""
    if not asked.just_now:
        return reading.kind == "bare"
    cued = PHRASES.find("names_a_feature", text)
    plain = (each for each in reading.requests if not each.oblique and (cued or each.exact))
    return reading.by is not Layer.RULE and not any(plain)
