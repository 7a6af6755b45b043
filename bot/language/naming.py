"""Which items of a list "3", "the second one", "that" or a few words mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.language.gloss import in_english
from bot.language.phrasing import COMMON, unquoted
from bot.language.times.words import ORDINAL, read_words

LAST = -1
_MOST_NUMBERS = 200
_NOISE = {"the", "item", "items", "number", "numbers", "no", "task", "tasks", "#", ".", ",", "and"}


@dataclass(frozen=True)
class Target:
    numbers: tuple[int, ...] = ()
    by_position: bool = False  # "the second one", as opposed to the one labelled 2
    words: str = ""
    everything: bool = False

    @property
    def is_that(self) -> bool:
        return not (self.numbers or self.words or self.everything)


def read_target(text: str) -> Target:
    text = unquoted(text.strip(" ,:"))
    said = text if (english := in_english(text, "pick")) is None else english
    if COMMON.whole("that", said):
        return Target()
    if COMMON.whole("everything", said):
        return Target(everything=True)
    words = read_words(re.sub(r"(?i)(st|nd|rd|th|recent|bottom) one$", r"\1", said))
    spelled = " ".join(word.text for word in words if word.text not in _NOISE)
    if spelled in ("last", "latest", "newest", "most recent", "bottom"):
        return Target((LAST,), by_position=True)
    numbers: list[int] = []
    for part in re.sub(r" (?:to|through|-) ", "-", spelled).split():
        if not (span := re.fullmatch(rf"([0-9]{{1,6}}){ORDINAL}?(?:-([0-9]{{1,6}}))?", part)):
            return Target(words=text)
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)[: _MOST_NUMBERS + 1]
    if not 0 < len(numbers) <= _MOST_NUMBERS:
        return Target(words=text)
    return Target(tuple(dict.fromkeys(numbers)), by_position=ORDINAL in spelled)


def at_number(ids: Sequence[int], number: int) -> int | None:
    """The id that a list showed under this number."""
    if number == LAST:
        return ids[-1] if ids else None
    return ids[number - 1] if 1 <= number <= len(ids) else None
