"""Hold a model's answer to its sources: keep what they bear out, and find where they say it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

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
_UNIT = r"minute|hour|day|night|week|month|year|annu[am]|per ?cent|%"
_MEASURE = rf"[ -](?:\w+ )??(?:{_UNIT}|pound|dollar|euro)s?\b"
_SENTENCE = re.compile(r"\s*```.*?(?:```|\Z)|\s*(?:\d\d?[.)] )?.+?(?:[.!?](?=\s)|(?=\n)|\Z)", re.S)
_NO_CLAIM = re.compile(r"^\s*\d\d?[.)] |\blines? \d+|(`+)[^`]*[(=][^`]*(?:\1|\Z)")
_CLAUSE = re.compile(r", |; | (?:and|but|while|whereas) ")
_ABOUT_COST = re.compile(r"(?i)\b(?:cheap|dear(?:er|est)|expensive|pric|cost|charg|how much)")
_RANKS = re.compile(
    r"(?i)\b(?<!no )(?:(?P<low>(?:cheap|low|short|small)(?:er|est)|less|(?<!at )least)"
    r"|(?:dear|prici|high|long|bigg|larg)(?:er|est)|(?:more|most) (?:expensive|costly)"
    r"|(?<=costs )more|(?<=charges )more)\b(?! than [£$€]?\d)"
)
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


def with_cost_words(text: str) -> str:
    """A quote does not say "cheaper"."""
    return f"{text} price cost total" if _ABOUT_COST.search(text) else text


def _has_figure(line: Passage) -> bool:
    return bool(figures(_NO_CLAIM.sub("", line.text)))


class Evidence:
    def __init__(
        self,
        read: Sequence[Passage],
        names: Sequence[str] = (),
        also: str = "",
        question: str = "",
        *,
        trusted: bool = False,
    ) -> None:
        """`names` are those of several sources. `also` may be drawn on, but is never quoted.

        A `trusted` model may rank the sources where the host cannot."""
        self._read, self._question, self._trusted = read, question, trusted
        everything = " ".join([also, *names, *(each.text for each in read)])
        self._values, self._currencies = _stated(everything), _currencies(everything)
        texts = [" ".join(each.text for each in self._of(at)) for at in range(len(names))]
        self._own_values = list(map(_stated, texts))
        self._called: dict[str, int] = {}
        for at, (name, text) in enumerate(zip(names, texts, strict=True)):
            # A source goes by its file's name, and by the names that it opens with.
            called = re.findall(r"\b[A-Z]\w+", "".join(sentences(text)[:1])[:100])
            own = set(terms(" ".join([name.rpartition(".")[0] or name, *called])))
            own -= set(
                terms(" ".join([*names[:at], *names[at + 1 :], *texts[:at], *texts[at + 1 :]]))
            )
            self._called |= dict.fromkeys(filter(str.isalpha, own), at)

    def _of(self, source: int) -> list[Passage]:
        return [each for each in self._read if each.source == source]

    def _lines(self, source: int) -> list[Passage]:
        return [
            replace(each, text=line) for each in self._of(source) for line in sentences(each.text)
        ]

    def _named_in(self, text: str) -> list[int]:
        return [self._called[word] for word in terms(text) if word in self._called]

    def borne_out(self, answer: str) -> str:
        """Without the sentences that have a figure, a currency or a ranking of their own."""
        return "".join(filter(self._holds, _SENTENCE.findall(answer))).strip()

    def _holds(self, sentence: str) -> bool:
        claim = _NO_CLAIM.sub(" ", sentence)
        if self._own_values and not self._ranks_rightly(claim):
            return False
        if not (said := figures(claim)):
            return True
        return (
            all(figure & self._values for figure in said)
            and _currencies(claim) <= self._currencies
            and not any(map(self._is_anothers, _CLAUSE.split(claim)))
        )

    def _is_anothers(self, clause: str) -> bool:
        """It names one source, and gives only figures from the others."""
        said, named = figures(clause), set(self._named_in(clause))
        if not said or len(named) != 1:
            return False
        return self._own_values[named.pop()].isdisjoint(chain(*said))

    def _ranks_rightly(self, claim: str) -> bool:
        """A small model will call the dearer of two quotes the cheaper."""
        for clause in _CLAUSE.split(claim):
            word = _RANKS.search(clause)
            if not word or any(clause.strip(" \n.") in each.text for each in self._read):
                continue
            at = claim.index(clause) + word.start()
            named = self._named_in(claim[:at])[-1:] or self._named_in(claim[at:])[:1]
            first = self.first_by(clause)
            first = self.first_by(f"{word[0]} {self._question}") if first is None else first
            is_checked = named and first is not None and not re.search(r"not\b|n['’]t", clause)
            if not (named == [first] if is_checked else self._trusted):
                return False
        return True

    def first_by(self, words: str) -> int | None:
        """The source that is "cheaper" or has "the longer guarantee", if each gives one figure
        for that, in the same units."""
        if not (rank := _RANKS.search(words)):
            return None
        subject = set(terms(with_cost_words(words))) - self._called.keys()
        found = []
        for source in range(len(self._own_values)):
            lines = [line for line in self._lines(source) if subject & line.terms.keys()]
            text = " ".join(_NO_CLAIM.sub("", line.text) for line in lines if _has_figure(line))
            if len(said := figures(text)) != 1:
                return None
            units = _currencies(text) | set(terms(" ".join(re.findall(_UNIT, text.lower()))))
            found.append((max(said.pop()), units))
        values = [value for value, units in found if units == found[0][1]]
        if len(set(values)) < len(found) or not found:
            return None
        return values.index(min(values) if rank["low"] else max(values))

    def quotes(self, answer: str, *, failed: bool) -> list[Passage]:
        """The sentences behind the answer, or those with the figures that it `failed` to give."""
        said, asked, words = (
            figures(answer),
            set(terms(with_cost_words(self._question))),
            set(terms(answer)),
        )

        def held(part: Passage) -> set[Figure]:
            stated = _stated(part.text)
            return {figure for figure in said if figure & stated}

        def nearness(part: Passage) -> float:
            mine = part.terms.keys()
            return 2 * len(held(part)) + len(mine & asked) + len(mine & words) / 2

        quoted = []
        for source in dict.fromkeys(each.source for each in self._read):
            lines = self._lines(source)
            near = [
                line
                for line in sorted(lines, key=nearness, reverse=True)
                if (nearness(line) >= 1 if _has_figure(line) else nearness(line) > 1 and not failed)
            ]
            chosen, shown = near[: 1 + failed], held(near[0]) if near else set()
            for line in near[len(chosen) :]:
                if held(line) - shown:
                    chosen.append(line)
                    shown |= held(line)
            quoted += sorted(chosen[:_MOST_QUOTED], key=lines.index)
            quoted += [max(self._of(source), key=nearness)] * (failed and not near)
        return quoted
