"""Which part of a page a phrase means: "the header", "second card", "links in the footer"."""

import re

from bot.pages.lexicon import idle_words, respelled, words_of
from bot.pages.outline import Outline
from bot.pages.source import Node
from bot.pages.target.by_relation import Finder
from bot.pages.target.parts import Target, section_target, together, whole_page
from bot.pages.target.vocabulary import names_a_topic, role_names, same_topic

__all__ = [
    "Target",
    "find",
    "find_within",
    "mentioned",
    "names_a_topic",
    "role_names",
    "same_topic",
    "section_target",
    "together",
    "whole_page",
]

_UNNAMEABLE = frozenset({"except", "apart", "besides", "unless"})
_MOST_WORDS = 20


def find(outline: Outline, phrase: str, it: Target | None = None) -> list[Target]:
    """What the phrase could mean: nothing, one target, or several to choose from."""
    phrase = re.sub(
        r"(?i)\b(?:up|down(?: the)?|along the|across the) (?=top|bottom)", "at the ", phrase
    )
    phrase = re.sub(r"(?i)(?<!the )\bright (?=(?:at|under|above|below|after|next)\b)", "", phrase)
    phrase = re.sub(r",(?= .*\band\b)(?! and\b)", " and", phrase)
    phrase = re.sub(r"^(.+)['’]s (?:job|role|position)$", r"job title of \1", phrase)
    words = words_of(phrase)
    if len(words) > _MOST_WORDS or _UNNAMEABLE.intersection(words):
        return []
    finder = Finder(outline, it=it)
    return finder.find(words) or finder.find(words_of(respelled(phrase)))


def find_within(
    outline: Outline, phrase: str, item: Node, name: Node | None = None
) -> list[Target]:
    return Finder(outline).within(
        words_of(phrase), Target((item,), f"“{outline.name(item)}”", "item", name)
    )


def mentioned(outline: Outline, text: str) -> list[Target]:
    """The part that the longest run of words in a looser sentence names."""
    words, finder = words_of(respelled(text))[:40], Finder(outline, strict=True)
    if _UNNAMEABLE.intersection(words):
        return []
    idle = idle_words() - {"about"}
    for length in range(min(len(words), 7), 0, -1):
        runs = [words[at : at + length] for at in range(len(words) - length + 1)]
        runs = [run for run in runs if idle.isdisjoint((run[0], run[-1]))]
        found = list(filter(None, map(finder.find, runs)))
        if found:
            return min(found, key=lambda targets: (targets[0].is_page, len(targets)))
    return []
