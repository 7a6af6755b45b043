"""Whether a message answers an open question. If not, the question stays open."""

from dataclasses import replace

from bot.core.request import Request
from bot.core.route import Asked, Layer
from bot.language.phrasing import backs_out, bare, is_question
from bot.routing.kinds import FRAGMENTS
from bot.routing.reading import Reading, Words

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
        fits = _is_no_request(reading, asked) and not is_question(text)
    else:
        text = bare(text) or text
        # A lone number, some turns later, is likelier about something else.
        fits = len(text) <= _LONGEST_TYPED_ANSWER and (asked.just_now or not text.isdigit())
    return words.read(asked.kind, {**asked.marks, asked.field: [text]}) if fits else None


def _is_no_request(reading: Reading, asked: Asked) -> bool:
    """Any words would do as a name or a note, so what else they could be decides."""
    if not asked.just_now:
        return reading.kind == "bare"
    is_plain = reading.by is Layer.RULE or not all(each.oblique for each in reading.requests)
    return reading.kind in FRAGMENTS or not is_plain
