"""The last query with one part replaced or added: "and in York?", "what about Friday?"."""

import re
from datetime import date

from bot.language.phrasebook import Phrasebook, pattern
from bot.language.times.phrases import Spelling, find_runs

_PHRASES = Phrasebook(__package__)


def varied(query: str, change: str, today: date) -> str:
    query, old_time = _without_time(query.rstrip("?!. "), today)
    change, new_time = _without_time(change, today)
    return " ".join(f"{_with(query, change) if change else query} {new_time or old_time}".split())


def _without_time(text: str, today: date) -> tuple[str, str]:
    spelling = Spelling(text)
    if not (runs := find_runs(spelling.text, today)):
        return text, ""
    start, end = spelling.source(runs[-1][0].start, runs[-1][-1].end)
    return " ".join(f"{text[:start]} {text[end:]}".split()), text[start:end]


def _with(query: str, change: str) -> str:
    """A part takes the place of the last one that looks like it."""
    parts = _all("governed", query)
    if new := _PHRASES.start("governed", change):
        spans = [part.span() for part in parts if _role(part) == _role(new)]
    elif change[0].isupper():
        named = [part for part in parts if part["object"][0].isupper()]
        spans = [part.span("object") for part in named or _all("name", query) or parts]
    else:
        alike = [part for part in parts if part["object"].islower() == change.islower()]
        spans = [part.span("object") for part in alike if not change.startswith("the ")]
    start, end = spans[-1] if spans else (len(query), len(query))
    return f"{query[:start]} {change}{query[end:]}"


def _all(name: str, text: str) -> list[re.Match[str]]:
    return list(pattern(_PHRASES.source(name)).finditer(text))


def _role(part: re.Match[str]) -> tuple[str, bool]:
    preposition = part["preposition"].lower()
    return "in" if _PHRASES.whole("where", preposition) else preposition, part["object"].isdigit()
