"""Reads rules.toml and applies it."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from bot.core.request import Marks
from bot.core.route import Context
from bot.language.phrasebook import Phrasebook, pattern
from bot.language.phrasing import bare, single_spaced, spoken, tidy, without_opening
from bot.language.tongue import tongue
from bot.pages.telling import tells_a_fact
from bot.routing.pull import Pull, pull_of

PHRASES = Phrasebook(__package__)
_LONGEST_WITH_FIELDS = 1000
_FORMS: dict[str, Callable[[str], str]] = {
    "bare": lambda text: bare(single_spaced(text)),
    "opened": lambda text: without_opening(text).rstrip(),
    "polite": str.strip,
    "spoken": spoken,
}


@dataclass(frozen=True)
class Rule:
    request: str
    match: str
    unless: str = ""
    form: str = "bare"
    pull: str = "none"
    after: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    fact: bool = False
    whole: bool = False
    hunch: Literal["", "first", "last"] = ""
    guess: bool = False

    @property
    def _sources(self) -> tuple[str, str]:
        return _expanded(self.match, tongue()), _expanded(self.unless, tongue())

    def holds_in(self, context: Context) -> bool:
        return (
            pull_of(context) >= Pull[self.pull.upper()]
            and (not self.after or context.previous in self.after)
            and (not self.needs or any(fact in context.facts for fact in self.needs))
        )

    def marks(self, text: str, shaped: Callable[[str, bool], str]) -> Marks | None:
        """Fields are cut from the person's own words. A rule with none reads them tidied."""
        match, unless = pattern(self._sources[0]), self._sources[1]
        if match.groupindex and len(text) > _LONGEST_WITH_FIELDS and self.form != "opened":
            return None
        text = shaped(self.form, not match.groupindex)
        found = match.fullmatch(text.replace("’", "'"))
        if not found or (unless and pattern(unless).search(found[0])):
            return None
        return {name: [text[slice(*found.span(name))]] for name in match.groupindex if found[name]}


def matches(
    text: str, context: Context, wanted: Callable[[Rule], object]
) -> Iterator[tuple[str, Marks]]:
    """The kind and marks of each wanted rule that fits, in order."""
    shaped = cache(lambda form, tidied: _FORMS[form](tidy(text) if tidied else text))
    for rule in _rules():
        if wanted(rule) and rule.holds_in(context):
            marks = rule.marks(text, shaped)
            if marks is not None and (not rule.fact or tells_a_fact(text)):
                yield rule.request, marks


def compile_all() -> None:
    """So that the first message does not wait for it."""
    for rule in _rules():
        for source in rule._sources:
            pattern(source)


@cache
def _rules() -> list[Rule]:
    book = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Rule(**entry) for entry in book["rule"]]


@cache
def _expanded(source: str, language: str) -> str:
    """A language may have added to the entries that it names."""
    return PHRASES.expand(source)
