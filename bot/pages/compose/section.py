"""A section of a page: its entry in the library, and the words that fill it."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import count

from bot.core.translation import _
from bot.pages.compose.library import any_of, table


@dataclass(frozen=True)
class Design:
    """One entry of `data/sections.toml`, which explains the fields."""

    name: str
    heading: str
    layout: str
    words: str = ""
    ask: str = ""
    ask_each: tuple[str, ...] = ()
    describe: str = ""
    explain: str = ""
    count: int = 3
    is_knowledge: bool = False
    in_sentences: bool = False
    claims: str = ""
    sample: str = ""
    stand_in: str = ""
    intro: str = ""
    action: str = ""
    invitation: str = ""


@dataclass
class Item:
    title: str
    text: str = ""
    aside: str = ""
    """A price, a time, or a label."""
    icon: str = ""
    link: str = ""
    is_sample: bool = False
    """The aside, or in a list of facts the title, only stands in for the real one."""
    label: str = ""
    """The English of a label that the host gave it, by which the row is found again."""


@dataclass(eq=False)
class Section:
    design: Design
    heading: str
    id: str = ""
    text: str = ""
    items: list[Item] = field(default_factory=list)
    count: int = 0
    """How many items the request asked for, if it said."""
    link: str = ""
    """Where its button leads."""
    action: str = ""
    """What its button says, if not the design's words."""
    is_made_up: bool = False
    """The person gave none of its items."""
    to_fill_in: str = ""
    """What in it is only a sample, in English: "prices"."""
    unwritten: bool = False
    """The model gave no usable words for it."""


@cache
def designs() -> dict[str, Design]:
    return {
        name: Design(name, **{"heading": ""} | entry) for name, entry in table("sections").items()
    }


def section(name: str, heading: str = "") -> Section:
    return Section(designs()[name], heading or _(designs()[name].heading))


def design_named(words: str) -> Design | None:
    """The design that a few words name. The longest match wins, then the last: "photo tips"."""
    matches = [
        (match[0].count(" "), match.end(), design)
        for design in designs().values()
        if design.words
        for match in any_of(design.words).finditer(words)
        # "free parking info" is about parking, but "how to join" and "about me" lead.
        if match.end() == len(words) or (match.start() == 0 and " " in match[0])
    ]
    best = max(matches, key=lambda match: match[:2], default=None)
    if best and best[2].name == "details" and not any_of(best[2].words).fullmatch(words):
        return design_named(words.rpartition(" ")[0])
    return best[2] if best else None


def capitalised(words: str) -> str:
    words = re.sub(r"(?i)\b(faq|rsvp|cv|q&a)(?=s?\b)", lambda match: match[0].upper(), words)
    return words if words[1:2].isupper() else words[:1].upper() + words[1:]


def unique_id(words: str, taken: set[str]) -> str:
    """An id made of the words, which is then taken too."""
    stem = slug(words) or "text"
    choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    taken.add(chosen := next(choice for choice in choices if choice not in taken))
    return chosen


def slug(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", words.lower())))[:48].strip("-")
