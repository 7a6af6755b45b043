"""Proofreading. A small model misses slips and adds its own, so a dictionary has the last word."""

import re
from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_WORD = re.compile(r"(?<![\w@/.'’-])[A-Za-z]{3,}(?![\w@/'’-]|\.\w)")
# The dictionary is American, and these endings are no mistakes.
_BRITISH = (
    (r"our(?=s?$|ed|ing|it|ful|abl|hood|less|er)", "or"),
    (r"(?<=[iy])s(?=e[sdr]?s?$|ing|ation)", "z"),
    (r"(?<=[tb])re(?=s?$)", "er"),
    (r"ll(?=ed|ing|er|or|ous)", "l"),
    (r"ence(?=s?$)", "ense"),
    (r"(?<=m)me(?=s?$)", ""),
    (r"(?<=og)ue(?=s?$)", ""),
    (r"^tyre", "tire"),
    (r"^cos(?=[yi])", "coz"),
    (r"^jewellery$", "jewelry"),
)
_COMMON = 2e-6  # A rarer neighbour is no likelier than a word that the dictionary lacks.


class Speller:
    """One proofreading's. It is not kept, as its dictionary is large."""

    @cached_property
    def _dictionary(self) -> "SpellChecker":
        from spellchecker import SpellChecker

        return SpellChecker(distance=1)

    def corrected(self, text: str, suggestion: str = "") -> str:
        """`text` with its slips mended, and with what is sound of the model's `suggestion`."""
        words = _WORD.findall(text)
        if 2 * len(self.doubtful(text)) >= len(words) > 3:  # It is not English.
            return text
        offered = _changes(words, _WORD.findall(suggestion))
        sound = {at: new for at, new in offered.items() if self._knows(new)}
        # One real word for another is grammar, and more than a few are a rewrite.
        grammar = [at for at in sound if self._knows(words[at])]
        if len(grammar) > 1 + len(words) // 15:
            sound = {at: new for at, new in sound.items() if at not in grammar}
        places = iter(range(len(words)))

        def mended(match: re.Match[str]) -> str:
            at, word = next(places), match[0]
            if word[0].isupper() and not re.search(r"(?:^|[.!?]\s+)$", text[: match.start()]):
                return word  # a name
            return sound.get(at) or (self._nearest(word) if word.islower() else word)

        return _WORD.sub(mended, text)

    def doubtful(self, text: str) -> list[str]:
        return [word for word in _WORD.findall(text) if word.islower() and not self._knows(word)]

    def _knows(self, word: str) -> bool:
        word = word.lower()
        forms = [word, *(re.sub(ending, american, word) for ending, american in _BRITISH)]
        return bool(self._dictionary.known(forms))

    def _nearest(self, word: str) -> str:
        if self._knows(word):
            return word
        usage = self._dictionary.word_usage_frequency
        near = [each for each in self._dictionary.candidates(word) or () if usage(each) >= _COMMON]
        return str(max((each for each in near if _is_a_slip(word, each)), key=usage, default=word))


def differences(old: str, new: str) -> list[str]:
    """As in "stpo → stop"."""
    pairs = zip(_WORD.findall(old), _WORD.findall(new), strict=False)
    return [f"{was} → {now}" for was, now in pairs if was != now]


def _is_a_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, one left out or one doubled. Any other is as likely a word that the
    dictionary lacks: "wifi" is no "wife"."""
    if len(typed) == len(meant):
        return sorted(typed) == sorted(meant)
    if len(typed) < len(meant):
        return meant.isalpha() and len(typed) > 3 and (typed[0], typed[-1]) == (meant[0], meant[-1])
    return any(typed.replace(letter * 2, letter, 1) == meant for letter in typed)


def _changes(words: list[str], answer: list[str]) -> dict[int, str]:
    """By place, the words that the answer has in another spelling."""
    return {
        at: new
        for kind, start, end, first, last in SequenceMatcher(None, words, answer).get_opcodes()
        if kind == "replace" and end - start == last - first
        for at, new in enumerate(answer[first:last], start)
        if SequenceMatcher(None, words[at], new).ratio() > 0.6 and new.lower() != words[at].lower()
    }
