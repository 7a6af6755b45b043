import re
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Self

from bot.core.request import UNMARKED, Marks, Parse
from bot.language.phrasebook import Phrasebook
from bot.language.phrasing import bare, without_opening
from bot.language.times.sentence import find_time
from bot.language.times.when import When
from bot.skills.reminders import fields
from bot.skills.reminders.requests import MAX_LENGTH, ReminderRequest

PHRASES = Phrasebook(__package__)
_MOST_WORDS_IN_A_TIME = 12


class Routine(ReminderRequest):
    """The assistant does `about` at that time, where a reminder would have the person do it."""

    about: Annotated[str, Parse()] = ""
    when: tuple[When, ...] = ()
    condition: Annotated[str, Parse()] = ""

    @classmethod
    def read(cls, words: str, marks: Marks, today: date) -> Self:
        """The request is what the time and the condition leave, so a command stays as typed."""
        if len(words) > MAX_LENGTH:
            return cls(words=words)  # to be refused
        said = list(marks.get("when", ()))
        for stretch in marks.get(UNMARKED, ()):  # a time that was not marked is a time all the same
            said += [stretch[start:end] for start, end in find_time(stretch, today).spans]
        text, condition = _without_condition(words, marks)
        said = [each for each in said if each in _masked(text)]
        said = sorted(said or _times_at_the_ends(text, today), key=text.find)
        about = _request_in(text, said, marks.get("about", ()))
        if named := PHRASES.whole("to_be_run", about):  # "schedule backup.sh to run…"
            about = f"run {named['what']}" if "run" not in named["what"].split() else about
        times = tuple(fields.hinted(each, words) for each in _times(" ".join(said), today))
        return cls(words=words, marks=marks, about=about, when=times, condition=condition)


class AgreeInWords(ReminderRequest):
    """ "Yes" to a routine's card, which the model would answer as if that settled it."""

    yes: Annotated[bool, Parse(lambda text: PHRASES.whole("agrees", text) and True)] = False


def _times(text: str, today: date) -> tuple[When, ...]:
    """Nothing unless every word is read."""
    stray, times, _ = fields.subject_and_times(f"remind me {text}", today)
    return () if stray else times


def _masked(text: str) -> str:
    """What is quoted holds neither the time nor the condition."""
    return re.sub(PHRASES.source("quoted"), lambda quote: "_" * len(quote[0]), text)


def _without_condition(text: str, marks: Marks) -> tuple[str, str]:
    """The words that are left, with a NUL in the gap, and the condition."""
    masked = _masked(text)
    found = PHRASES.find("begins_a_condition", masked)
    start, end = found.start() if found else len(text), len(text)
    if marked := marks.get("condition"):
        first, last = text.rfind(marked[0]), text.rfind(marked[-1]) + len(marked[-1])
        start = first if PHRASES.find("supposes", masked[first : min(start, last)]) else start
        others = (
            text.find(each, last) for each in (*marks.get("when", ()), *marks.get("about", ()))
        )
        end = min((at for at in others if at > start), default=end)
    return f"{text[:start]}\0{text[end:]}", text[start:end].strip(" ,.;!?")


def _times_at_the_ends(text: str, today: date) -> list[str]:
    """Where nothing is marked: the most words at each end that are a time together."""
    words = without_opening(text).replace("\0", "").split()
    sizes = range(min(len(words), _MOST_WORDS_IN_A_TIME), 0, -1)
    starts = (" ".join(words[:size]) for size in sizes)
    head = next((each for each in starts if _times(each, today)), "")
    ends = (" ".join(words[-size:]) for size in sizes if size < len(words) - len(head.split()))
    is_open = not any(each.clock or each.span for each in _times(head, today))
    fitting = (e for e in ends if PHRASES.start("timed", e) or e.startswith(("in ", "on ", "at ")))
    tail = next((each for each in fitting if is_open and _times(f"{head} {each}", today)), "")
    return [each for each in (head, tail) if each]


def _request_in(text: str, times: Sequence[str], marked: Sequence[str]) -> str:
    for time in times:
        if places := list(re.finditer(rf"(?<![\w-]){re.escape(time)}(?!\w)", _masked(text))):
            # If a command repeats its words, the time is the one at an end.
            at = min(places, key=lambda place: min(place.start(), len(text) - place.end()))
            text = f"{text[: at.start()]}\0{text[at.end() :]}"
    # Only the words before it are mere asking: "set up a routine to…".
    opening = re.search(rf"(?<!\w){re.escape(marked[0].split()[0])}", text) if marked else None
    pieces = text[opening.start() if opening else 0 :].split("\0")
    about = " ".join(filter(None, (each.strip(" ,:;") for each in pieces if bare(each))))
    ending = PHRASES.find("rounds_off", bare(about))
    return without_opening(bare(about)[: ending.start()] if ending else about).rstrip(" ,?!")
