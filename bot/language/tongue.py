"""The language that the message in hand is written in, and that language's words."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from bot.core.translation import ENGLISH, LANGUAGES

OTHER = "other"
"""Any language that has no folder."""

_tongue = ContextVar("tongue", default=ENGLISH)


def tongue() -> str:
    """Replies may be in another language, if the chat has fixed one."""
    return _tongue.get()


@contextmanager
def reading(language: str) -> Iterator[None]:
    token = _tongue.set(language)
    try:
        yield
    finally:
        _tongue.reset(token)


@cache
def words_of(language: str) -> dict[str, Any]:
    """The tables of all the files in its `words` folder. English has none."""
    tables: dict[str, Any] = {}
    for path in sorted((LANGUAGES / language / "words").glob("*.toml")):
        for name, table in tomllib.loads(path.read_text("utf-8")).items():
            tables[name] = tables.get(name, {}) | table
    return tables


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def loosened(source: str) -> str:
    """A pattern that also takes its letters without their accents, as people type them."""

    def either(found: re.Match[str]) -> str:
        if found["class"]:
            return f"{found[0][:-1]}{unaccented(''.join(c for c in found[0] if not c.isascii()))}]"
        plain = unaccented(found[0])
        return found[0] if plain == found[0] else f"[{found[0]}{plain}]"

    return re.sub(r"\\.|(?P<class>\[(?:\\.|[^\]])+\])|[^\x00-\x7f]", either, source)
