"""A page's own language, which need not be the chat's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.translation import ENGLISH, languages, speaking
from bot.language.tongue import reading

_LANG = re.compile(r"(?i)<html\b[^<>]{0,500}?\slang=[\"']?([a-z]{2,3})\b")


def language_of(html: str) -> str:
    """By its `lang`. English if it has none, or one that has no catalog."""
    found = _LANG.search(html)
    return found[1].lower() if found and found[1].lower() in languages() else ENGLISH


@contextmanager
def written_in(language: str) -> Iterator[None]:
    """For a page's words: labels come from this catalog, and text is read as this language."""
    with speaking(language), reading(language):
        yield
