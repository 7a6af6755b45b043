"""The one card, row or entry that a request names in passing: "I was promoted at Stark"."""

import re
from collections import defaultdict
from collections.abc import Sequence

from bot.pages.lexicon import idle_words, is_a_noun, stems, table
from bot.pages.looks import is_a_look
from bot.pages.outline import Outline
from bot.pages.source import Node

_A_NAME, _FIRST_LINES, _MOST_ITEMS = 5, 4, 300
# A name that is no more than a usual word counts with a capital, an "'s" or its noun: "free plan".
_AS_A_NAME = r"\b(?=[A-Z])(?i:{0})|(?i:\b{0}(?:['’]s\b|s? (?:plan|one|card|box|tier|package)\b))"


def names_of(outline: Outline, item: Node) -> list[Node]:
    """Its short lines at the start."""
    lines = outline.blocks([item])[:_FIRST_LINES]
    return [
        n for n in lines if len(outline.stems_of(n)) <= _A_NAME and not outline.is_in(n, "button")
    ]


def named_in(outline: Outline, said: str) -> tuple[Node, Node] | None:
    """The item and the line that names it. None unless the words point to one alone."""
    words, holders = set(stems(said)), defaultdict(set)
    items = [
        n
        for n in outline.role("item")[:_MOST_ITEMS]
        if not outline.is_in(n, "form", "footer", "popup")
    ]
    lines = {line: item for item in items for line in names_of(outline, item)}
    own = {line: _telling(outline.stems_of(line)) for line in lines}
    for line, item in lines.items():
        for word in own[line]:
            holders[word].add(item)
    found: dict[Node, Node] = {}
    for line, item in lines.items():
        shared = own[line] & words
        is_whole = words.issuperset(outline.stems_of(line)) and len(outline.blocks([item])) > 1
        rare = [word for word in shared if len(holders[word]) == 1]
        if any(
            is_whole or re.search(_AS_A_NAME.format(word), said[1:]) or _opens(said, word)
            for word in rare
        ):
            found.setdefault(item, line)
    return next(iter(found.items())) if len(found) == 1 else None


def _opens(said: str, word: str) -> bool:
    return re.match(rf"(?i){word}(?:['’]s)?\b", said) is not None


def _telling(words: Sequence[str]) -> set[str]:
    usual = {*idle_words(), *table("words")["ordinals"]}
    plain = (word for word in words if word.isalpha() and len(word) > 2 and word not in usual)
    return {word for word in plain if not (is_a_noun(word) or is_a_look(word))}


def nearest(outline: Outline, mark: Node, others: Sequence[Node]) -> int | None:
    """The place of the only one that shares a card, or another small part of the page, with it."""
    for above in mark.lineage():
        if 2 * len(outline.page.worded_in([above])) > len(outline.page.worded):
            break
        if inside := [at for at, node in enumerate(others) if above.holds(node)]:
            return None if inside[1:] else inside[0]
    return None
