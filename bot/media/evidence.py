"""Hold a model's answer to its sources: keep what they bear out, and find where they say it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from bot.language import numbers
from bot.language.times.words import NUMBERS
from bot.media.layout import STRUCK_OUT
from bot.media.passages import Passage, sentences, terms

Figure = frozenset[Fraction]
"""Each value that it can have: 1.150 is two."""

_SCALES = {
    "k": 10**3,
    "thousand": 10**3,
    "m": 10**6,
    "million": 10**6,
    "bn": 10**9,
    "billion": 10**9,
}
_IN_DIGITS = re.compile(rf"(?i)(\d{{1,30}}(?:[.,]\d{{1,30}}){{0,9}})(?: ?({'|'.join(_SCALES)})\b)?")
_SPACED = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3}\b)")
_WORD = "|".join([*filter(lambda word: NUMBERS[word].isdigit(), NUMBERS), "hundred", "thousand"])
_IN_WORDS = rf"\b(?:{_WORD})(?:[ -](?:and )?(?:{_WORD}|million)){{0,9}}\b"
_MEASURE = (
    r"[ -](?:\w+ )??(?:minute|hour|day|night|week|month|year|per ?cent|pound|dollar|euro)s?\b"
)
_SENTENCE = re.compile(r"\s*```.*?(?:```|\Z)|\s*(?:\d\d?[.)] )?.+?(?:[.!?](?=\s)|(?=\n)|\Z)", re.S)
_NO_CLAIM = re.compile(r"^\s*\d\d?[.)] |\blines? \d+|(`+)[^`]*[(=][^`]*(?:\1|\Z)")
_CLAUSE = re.compile(r", |; | (?:and|but|while|whereas) ")
_MOST_QUOTED = 3


def figures(text: str, spelled: str = rf"{_IN_WORDS}(?={_MEASURE})") -> set[Figure]:
    """A number in words counts where it measures something, unlike that of "the two quotes"."""
    found = {figure for each in _IN_DIGITS.findall(text) for figure in _values(*each)}
    said = map(numbers.read_number, re.findall(spelled, text, re.IGNORECASE))
    return found | {frozenset([value]) for value in said if value is not None}


def _values(digits: str, scale: str) -> Iterator[Figure]:
    values = {
        Fraction(digits.replace(comma, "").replace(point, "."))
        for comma, point in (",.", ".,")
        if re.fullmatch(
            rf"(?:\d+|\d{{1,3}}(?:[{comma}]\d\d\d?)*[{comma}]\d{{3}})(?:[{point}]\d+)?", digits
        )
    }
    if not values:  # a date, a clause's number or a row of cells
        yield from (frozenset([Fraction(part)]) for part in re.split("[.,]", digits))
    else:
        scaled = {value * _SCALES.get(scale.lower(), 1) for value in values}
        yield frozenset(scaled if scale[2:] else scaled | values)  # "5 m" may be metres.


def _stated(text: str) -> set[Fraction]:
    text = re.sub(rf"(?i)\ban?(?={_MEASURE})", "1", STRUCK_OUT.sub(" ", text))
    found = figures(f"{text}\n{_SPACED.sub('', text)}", _IN_WORDS)
    return {value for figure in found for value in figure}


def _currencies(text: str) -> set[str]:
    signs = numbers.table("numbers")["currencies"]
    return {signs[word] for word in re.findall(r"[a-z]+|\S", text.lower()) if word in signs}


class Evidence:
    def __init__(self, read: Sequence[Passage], names: Sequence[str] = (), also: str = "") -> None:
        """`names` are those of several sources. `also` may be drawn on, but is never quoted."""
        self._read = read
        texts = [
            " ".join([name, *(each.text for each in read if each.source == source)])
            for source, name in enumerate(names)
        ]
        everything = " ".join([also, *names, *(each.text for each in read)])
        self._values, self._currencies = _stated(everything), _currencies(everything)
        self._called: list[tuple[set[str], set[Fraction]]] = []
        for source, name in enumerate(names):
            others = terms(" ".join(texts[:source] + texts[source + 1 :]))
            own = set(terms(name.rpartition(".")[0] or name)).difference(others)
            self._called.append(({word for word in own if word.isalpha()}, _stated(texts[source])))

    def borne_out(self, answer: str) -> str:
        """Without the sentences that have a figure or a currency of their own."""
        return "".join(filter(self._holds, _SENTENCE.findall(answer))).strip()

    def _holds(self, sentence: str) -> bool:
        claim = _NO_CLAIM.sub(" ", sentence)
        if not (said := figures(claim)):
            return True
        return (
            all(figure & self._values for figure in said)
            and _currencies(claim) <= self._currencies
            and not any(map(self._is_anothers, _CLAUSE.split(claim)))
        )

    def _is_anothers(self, clause: str) -> bool:
        """It names one source, and gives only figures from the others."""
        said, words = figures(clause), set(terms(clause))
        named = [values for called, values in self._called if called & words]
        return bool(said) and len(named) == 1 and not any(figure & named[0] for figure in said)

    def quotes(self, answer: str, question: str, *, failed: bool) -> list[Passage]:
        """Each source's sentences behind the answer; if that `failed`, its nearest passage."""
        said, asked, words = figures(answer), set(terms(question)), set(terms(answer))

        def held(part: Passage) -> set[Figure]:
            stated = _stated(part.text)
            return {figure for figure in said if figure & stated}

        def nearness(part: Passage) -> float:
            mine = part.terms.keys()
            return 2 * len(held(part)) + len(mine & asked) + len(mine & words) / 2

        quoted = []
        for source in dict.fromkeys(each.source for each in self._read):
            parts = [each for each in self._read if each.source == source]
            if not failed:
                parts = [
                    replace(each, text=line) for each in parts for line in sentences(each.text)
                ]
            best, *others = sorted(parts, key=nearness, reverse=True)
            chosen, shown = [best] if failed or nearness(best) >= 1.5 else [], held(best)
            for other in others:
                if chosen and not failed and held(other) - shown:
                    chosen.append(other)
                    shown |= held(other)
            quoted += sorted(chosen[:_MOST_QUOTED], key=parts.index)
        return quoted
