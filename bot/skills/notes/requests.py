"""A note's own words are cut out of the message, never rewritten."""

from datetime import date
from typing import Annotated, Self

from bot.core.request import UNMARKED, Marks, Parse, Request
from bot.core.route import Route
from bot.language.naming import Target, read_target
from bot.language.phrasebook import Phrasebook
from bot.language.phrasing import keywords, without_closing

PHRASES = Phrasebook(__package__)
_LONGEST_NAME = 300


def read_which(text: str) -> Target:
    target = read_target(PHRASES.without("around_a_name", text[:_LONGEST_NAME]))
    return Target(everything=True) if target.is_that and "notes" in text.lower() else target


Which = Annotated[Target, Parse(read_which, free=True)]


class _NoteRequest(Request):
    route = Route.NOTE


class SaveNote(_NoteRequest):
    text: str = ""

    @classmethod
    def read(cls, words: str, marks: Marks, today: date) -> Self | None:
        """Unmarked words after the text's start that are no way of asking belong to the text."""
        start = words.find(marks["text"][0]) if "text" in marks else -1
        later = " ".join(each for each in marks.get(UNMARKED, ()) if 0 <= start < words.rfind(each))
        if len(keywords(PHRASES.without("way_of_asking", without_closing(later)))) > 1:
            marks = {"text": [without_closing(words[start:])]}
        return super().read(words, marks, today)

    @classmethod
    def from_words(cls, words: str, today: date) -> Self | None:
        return cls(words=words, text=words)


class FindNotes(_NoteRequest):
    looks = True

    about: str = ""


class Recall(_NoteRequest):
    """A question that a note might answer."""


class OpenNote(_NoteRequest):
    continues = ("pick",)

    which: Which = Target()


class DeleteNote(_NoteRequest):
    erases = True
    continues = ("drop",)

    which: Which = Target()


class EditNote(_NoteRequest):
    erases = True

    which: Which = Target()
    text: str = ""


class AppendNote(EditNote):
    erases = False
