"""Closes the gaps in a tagger's marks, for languages that it has had few examples of."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.core.request import UNMARKED
from bot.language.gloss import glossed, in_english
from bot.language.phrasing import word_list
from bot.routing.rules import PHRASES
from bot.routing.spelling import FREE_TEXT, is_asking

_TOPICS = {"when": "time", "length": "time", "sum": "sum", "amount": "measure"}
_LONGEST_HOLE = 2


def mended(
    message: str, spans: Sequence[tuple[int, int]], marks: Sequence[str], fields: Collection[str]
) -> list[str]:
    """`marks` has the field of each word, and `fields` those that the request may have."""
    words = _Words(message, spans, list(marks))
    for field, topic in _TOPICS.items():
        if field in marks:
            words.mend_value(field, topic)
    if len(free := FREE_TEXT.intersection(fields)) == 1:
        words.mend_text(*free)
    if "place" in fields:
        words.mend_place()
    return words.marks


@dataclass
class _Words:
    message: str
    spans: Sequence[tuple[int, int]]
    marks: list[str]

    def mend_value(self, field: str, topic: str) -> None:
        """It takes in the unmarked words that the language's table can place with it."""
        own = self._of(field)
        for first, last in [(own[0], own[-1]), *pairwise(own)]:
            if in_english(self._said(first, last), topic) is not None:
                self._mark(first, last, field)
        first, *later = self._of(field)
        if later and later[0] > first + 1 and self._is_small(first):  # the "a" of "a timer"
            self.marks[first], first = UNMARKED, later[0]
        last = later[-1] if later else first
        while self._goes_with(first - 1, first - 1, last, topic):
            first -= 1
            self.marks[first] = field
        while self._goes_with(last + 1, first, last + 1, topic):
            last += 1
            self.marks[last] = field

    def mend_text(self, field: str) -> None:
        """No word of what is to be saved may get lost in a hole, or beside another field."""
        for first, last in pairwise(self._of(field)):
            hole = range(first + 1, last)
            is_a_word = all(self._said(at, at).isalnum() for at in hole)
            is_a_joint = PHRASES.find("joint", self._said(first + 1, last - 1))
            if len(hole) <= _LONGEST_HOLE and is_a_word and not is_a_joint:
                self._mark(first, last, field)
        marked = [at for at, each in enumerate(self.marks) if each]
        for before, after in pairwise([*marked, len(self.marks)]):
            rest = [self._said(at, at) for at in range(before + 1, after)]
            are_new = all(w.isalpha() and not is_asking(w, after_a_field=True) for w in rest)
            is_beside = self.marks[after : after + 1] == [field] or field not in self.marks
            if is_beside and rest and are_new:
                self._mark(before + 1, after - 1, field)
        first = marked[0] if marked and self.marks[marked[0]] == field else 0
        if first > 1 and self._is_new(first - 1) and not self._is_new(first - 2):
            self.marks[first - 1] = field

    def mend_place(self) -> None:
        """The time "in Montréal" is never the time here."""
        for at in range(1, len(self.marks)):
            if self._is_small(at - 1) and self._is_new(at) and "place" not in self.marks:
                self.marks[at] = "place"

    def _is_new(self, at: int) -> bool:
        word = self._said(at, at)
        return word.isalpha() and not (self.marks[at] or is_asking(word) or self._is_small(at))

    def _goes_with(self, at: int, first: int, last: int, topic: str) -> bool:
        if not 0 <= at < len(self.marks) or self.marks[at] or self._is_small(at):
            return False
        word = glossed(self._said(at, at), "", digits=True)
        is_placed = word.isalpha() and in_english(self._said(first, last), topic) is not None
        return is_placed or (word.isdigit() and word != "1" and at == first)

    def _is_small(self, at: int) -> bool:
        return self._said(at, at).lower() in word_list("stop_words")

    def _of(self, field: str) -> list[int]:
        return [at for at, each in enumerate(self.marks) if each == field]

    def _mark(self, first: int, last: int, field: str) -> None:
        if set(self.marks[first : last + 1]) <= {field, UNMARKED}:
            self.marks[first : last + 1] = [field] * (last + 1 - first)

    def _said(self, first: int, last: int) -> str:
        return self.message[self.spans[first][0] : self.spans[last][1]]
