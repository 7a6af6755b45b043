"""What the model made up for a composed page gives way to the owner's own rows and words."""

import re
from collections.abc import Sequence

from bot.pages.compose.render import MADE_UP, mark_of
from bot.pages.edit import sections
from bot.pages.edit.job import Job
from bot.pages.facts import Kind
from bot.pages.source import Node, Source, Splice
from bot.pages.target import Target, section_target

_OFFERS = ("services", "classes", "products")
_SPEAKS_OF = {
    r"(?i)\b(?:prices?|costs?|tickets?|fees?|pay\w*|cash|deposit|discount\w*)\b": ".prices",
    r"(?i)\b(?:open|closed|holidays?|appointments?)\b": ".hours",
    "": "#details .facts, .prose",
}


def untouched_in(source: Source, place: Node) -> list[Node]:
    """Its cards or its paragraph, if the model made them up and nobody has changed a word."""
    marked = [node for node in place.walk() if node.get(MADE_UP)]
    return [node for node in marked if node.get(MADE_UP) == mark_of(source.outer(node))]


def home_of_rows(job: Job, kind: Kind) -> Target | None:
    """For a page's first prices, the offer that was made up; on a page of one section, that one."""
    source = job.page.source
    parts = source.select("main > section")
    is_own_page = len(parts) == 1 and source.select("header.brief")
    for part in parts:
        is_the_offer = kind is Kind.PRICE and part.get("id") in _OFFERS
        if (
            (is_own_page or is_the_offer)
            and untouched_in(source, part)
            and part.get("id") != "about"
        ):
            return _target(job, part)
    return None


def home_of_words(job: Job, words: str) -> Target | None:
    """Where a sentence with no stated place belongs on a composed page."""
    selectors = (css for cue, css in _SPEAKS_OF.items() if re.search(cue, words))
    for selector in selectors if sections.is_composed(job) else ():
        for node in job.page.source.select(selector)[-1:]:
            return _target(job, node)
    return None


def giving_way(job: Job, place: Sequence[Node], *, only_samples: bool = False) -> list[Splice]:
    """`only_samples` spares what no note calls a sample."""
    source = job.page.source
    gone = [node for part in place for node in untouched_in(source, part)]
    notes = sections.without_notes(job, gone)
    is_prose = all("prose" in node.classes for node in gone)
    return (
        []
        if only_samples and not (notes and is_prose)
        else [*notes, *(source.remove([n]) for n in gone)]
    )


def _target(job: Job, node: Node) -> Target | None:
    part = job.outline.section_of(node)
    return section_target(job.outline, part) if part else None
