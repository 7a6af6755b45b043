"""What one step of an edit is to do."""

from dataclasses import dataclass, field, replace
from typing import Literal

IT = "it"
Screen = Literal["", "phone", "wide"]


@dataclass(frozen=True)
class Wish:
    """Each version's note stores one, so a field is never removed."""

    kind: str  # as listed in steps.py
    where: str = ""  # the words for the part; IT for the last one edited; empty if unsaid
    value: str = ""
    amount: float = 1  # above 0 for more, below for less, 0 for none
    detail: str = ""  # which aspect of the part, or where to put it
    other: str = ""  # the words for a second part, or the text to replace
    loose: bool = False  # `where` is a whole sentence that mentions the part somewhere
    screen: Screen = ""  # the only width that it is for
    keep: str = ""  # the words for what must stay as it is
    everywhere: bool = False  # all that fit are meant, so there is no need to ask which
    doubted: bool = False  # no word of the message bears out that this is what it asks
    guessed: bool = field(default=False, compare=False)  # so it is shown before it is made
    said: str = field(default="", compare=False)
    english: str = field(default="", compare=False)  # `said` respelled, if it was not English
    written: dict[str, str] = field(default_factory=dict, compare=False)  # by its English

    @property
    def gist(self) -> str:
        """The words in which to look for an English cue."""
        return self.english or self.said

    def as_written(self, phrase: str) -> str:
        return self.written.get(phrase, phrase)

    def on(self, where: str) -> "Wish":
        """For that part. "White text on navy" has already said that it means the text."""
        return replace(self, where=where or self.where)
