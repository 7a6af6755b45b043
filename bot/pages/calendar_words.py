"""Days, months and hours in another language, respelled word by word so that each has its place."""

import re
from functools import lru_cache

from bot.language.gloss import glossed
from bot.language.tongue import tongue, words_of

_TOPIC = "edit_time"
_WORD = re.compile(r"([^\W\d_]+|(?<=\d)\.(?= [^\W\d]))( ?)")  # A point may mark an ordinal.


class InEnglish:
    def __init__(self, original: str) -> None:
        self.text, self._places = original, None
        if _TOPIC not in words_of(tongue()):
            return
        pieces, places, at = [], list[int](), 0
        for word in _WORD.finditer(original):
            english = _english(word[1], tongue())
            if english != word[1]:
                places += range(at, word.start())
                places += [word.start()] * (len(english) - 1) + [word.end(1) - 1] * bool(english)
                pieces += [original[at : word.start()], english]
                is_spaced = original[word.start() - 1 : word.start()] in ("", " ")
                at = word.end() if is_spaced and not english else word.end(1)
        self.text = "".join([*pieces, original[at:]])
        self._places = [*places, *range(at, len(original))]

    def source(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the English lies in the original."""
        if self._places is None:
            return start, end
        return self._places[start], self._places[end - 1] + 1


@lru_cache(maxsize=4096)
def _english(word: str, language: str) -> str:
    english = "" if word == "." else glossed(word, _TOPIC)
    return word if english == word.lower() else english
