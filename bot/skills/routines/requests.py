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
        text, condition = _without_condition(words, marks.get("condition", ()))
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


def _without_condition(text: str, marked: Sequence[str]) -> tuple[str, str]:
    """The words that are left, with a NUL in the gap, and the condition."""
    blanked = re.sub(PHRASES.source("quoted"), lambda quote: "_" * len(quote[0]), text)
    found = PHRASES.find("begins_a_condition", blanked)
    start, end = found.start() if found else len(text), len(text)
    if marked:
        start, end = min(start, text.rfind(marked[0])), text.rfind(marked[-1]) + len(marked[-1])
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
        places = list(re.finditer(rf"(?<![\w-]){re.escape(time)}(?!\w)", text))
        if places:  # If a command repeats its words, the time is the one at an end.
            at = min(places, key=lambda place: min(place.start(), len(text) - place.end()))
            text = f"{text[: at.start()]}\0{text[at.end() :]}"
    pieces = [each for each in text.split("\0") if not marked or any(m in each for m in marked)]
    if marked and pieces:
        pieces[0] = pieces[0][max(pieces[0].find(marked[0]), 0) :]
    about = " ".join(each.strip(" ,:;") for each in pieces).strip()
    ending = PHRASES.find("reports_back", bare(about))
    return without_opening(bare(about)[: ending.start()] if ending else about).rstrip(" ,?!")
