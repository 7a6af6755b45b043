"""A reminder in another language: its time is respelled in English, and its subject is not."""

from collections.abc import Iterator
from datetime import date

from bot.core.request import UNMARKED, Marks
from bot.language.gloss import glossed, in_english
from bot.language.phrasing import bare, keywords, unquoted, word_list
from bot.language.times.sentence import find_time
from bot.language.times.when import When
from bot.skills.reminders.fields import PHRASES

Times = tuple[When, ...]
_MOST_WORDS = 12


def subject_and_times(words: str, marks: Marks, today: date) -> tuple[str, Times, Times]:
    """What it is about, when it is for, and the times to offer if none is sure."""
    about, said = " ".join(marks.get("about", ())), list(marks.get("when", ()))
    if UNMARKED not in marks and not said:  # a command, a button, or the answer to a question
        about, said = _parted(about or PHRASES.without("cue", bare(words)), today)
        about = (
            about[len(lead[0]) :] if (lead := PHRASES.start("before_a_subject", about)) else about
        )
    for stretch in marks.get(UNMARKED, ()):  # a time that was not marked is a time all the same
        said += _parted(stretch, today)[1]
    about, when = unquoted(about.strip(" ,:.")), " ".join(sorted(said, key=words.find))
    if not (times := next(filter(None, (_times(each, today) for each in _trimmed(when))), ())):
        return (f"{about} ({when})" if about and when else about), (), ()
    # "At five to pay the rent tomorrow": whose tomorrow is it?
    for inside in _parted(about, today)[1]:
        fuller = _times(f"{when} {inside}", today)
        if fuller and not times[0].span and _gaps(fuller[0]) < _gaps(times[0]):
            return about, (), (fuller[0], times[0])
    return about, times, ()


def _gaps(when: When) -> int:
    return (not when.has_time) + (not (when.has_day or when.repeat))


def _times(said: str, today: date) -> Times:
    """None unless every word is part of them."""
    english = glossed(said, "time", digits=True)
    reading = find_time(english, today)
    for start, end in reversed(reading.spans):
        english = english[:start] + english[end:]
    return () if keywords(english) else reading.times


def _trimmed(said: str) -> Iterator[str]:
    """A mark may have taken in the small word beside it."""
    words = said.split()
    yield said
    for at, rest in ((0, words[1:]), (-1, words[:-1])):
        if rest and words[at].lower() in word_list("stop_words"):
            yield " ".join(rest)


def _parted(text: str, today: date) -> tuple[str, list[str]]:
    """The middle of a text, and the times at its two ends."""
    words, said = text.split(), []
    for at_the_start in (True, False):
        for size in range(min(len(words), _MOST_WORDS), 0, -1):
            end = " ".join(words[:size] if at_the_start else words[-size:])
            if _is_a_time(end, today):
                words = words[size:] if at_the_start else words[:-size]
                said.append(end)
                break
    return " ".join(words), said


def _is_a_time(text: str, today: date) -> bool:
    """In many languages "a" is also "one", so a number needs a word of time beside it."""
    english = in_english(text, "time") or ""
    has_a_word = any(map(str.isalpha, keywords(english)))
    is_a_clock = ":" in english or (" at " in f" {english} " and english.split()[-1] != "1")
    return (has_a_word or is_a_clock) and bool(_times(text, today))
