"""Find the phrases of time in a text, and group the neighbours that describe one time."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate, islice

from bot.language.times.grammar import RULES
from bot.language.times.grammar.rule import Grip
from bot.language.times.when import When
from bot.language.times.words import read_words

MOST_PHRASES = 40
_GLUE = re.compile(r" (?:(?:[-,(]|\)|of|the|for|from|at|on) ){0,2}")
_AND = re.compile(r" (?:, )?and (?:(?:again|then|also) )?| , ")
_UNTIL = re.compile(r" (?:, )?(?:until|through|ending(?: on)?) ")


class Spelling:
    """A text in the grammar's spelling, with the way back to the original."""

    def __init__(self, original: str) -> None:
        self._words = read_words(original)
        self._starts = list(accumulate((len(word.text) + 1 for word in self._words), initial=0))
        self.text = " ".join(word.text for word in self._words)

    def position(self, original: int) -> int:
        return self._starts[bisect_left(self._words, original, key=lambda word: word.start)]

    def source(self, start: int, end: int) -> tuple[int, int]:
        first, last = (bisect_right(self._starts, index) - 1 for index in (start, end - 1))
        return self._words[first].start, self._words[last].end


@dataclass(frozen=True)
class Phrase:
    when: When
    grip: Grip
    start: int
    end: int
    another: bool = False  # follows "and": the start of a second time


def find_runs(text: str, today: date) -> list[list[Phrase]]:
    """None at all in a text so full of times that choosing among them would be a guess."""
    phrases = list(islice(_phrases(text, today), MOST_PHRASES + 1))
    runs: list[list[Phrase]] = []
    for phrase in phrases if len(phrases) <= MOST_PHRASES else ():
        if runs and _extend(runs[-1], phrase, text[runs[-1][-1].end : phrase.start]):
            continue
        if not phrase.when.said.keys() & {"zone", "skip", "lasts"}:
            runs.append([phrase])
        elif phrase.when.lasts:  # with no repeat before it, "for 2 days" says how long from now
            runs.append([replace(phrase, when=When(span=phrase.when.lasts))])
    return runs


def _phrases(text: str, today: date) -> Iterator[Phrase]:
    read_to = 0
    for word in re.finditer(r"\S+", text):
        if word.start() < read_to:
            continue
        found = [
            Phrase(when, rule.grip_of(match), *match.span())
            for rule in RULES
            if (match := rule.regex.match(text, word.start()))
            and (when := rule.build(match, today))
        ]
        if found:
            yield (longest := max(found, key=lambda phrase: (phrase.end, phrase.grip)))
            read_to = longest.end


def _extend(run: list[Phrase], phrase: Phrase, gap: str) -> bool:
    """Add the phrase to the run if it goes on describing the same reminder."""
    latest = max((index for index, known in enumerate(run) if known.another), default=0)
    so_far = When()
    for known in run[latest:]:
        so_far = so_far.join(known.when) or so_far
    repeats = any(known.when.repeat for known in run)
    if repeats and _UNTIL.fullmatch(gap) and not so_far.until:
        run.append(replace(phrase, when=When(until=phrase.when), grip=Grip.PLAIN))
    elif phrase.when.said.keys() & {"skip", "lasts"} and not repeats:
        return False
    elif _GLUE.fullmatch(gap) and so_far.join(phrase.when) and not _is_subject(gap, so_far):
        run.append(phrase)
    elif _AND.fullmatch(gap) and _same_kind(run, phrase, gap):
        run.append(replace(phrase, another=True))
    else:
        return False
    return True


def _is_subject(gap: str, so_far: When) -> bool:
    """In "at 5 for tomorrow's trip" or "tomorrow of the 3pm call", the subject has begun."""
    return "for" in gap or ("of" in gap and so_far.day is None and so_far.weekday is None)


def _same_kind(run: list[Phrase], phrase: Phrase, gap: str) -> bool:
    when = phrase.when
    if when.has_time:
        return any(known.when.has_time for known in run)
    if when.has_day:
        return any(known.when.has_day for known in run) and ("and" in gap or not when.day)
    return "and" in gap and phrase.grip == Grip.FIRM
