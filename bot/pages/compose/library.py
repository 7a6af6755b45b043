"""The files that composed pages are made from: word lists, styles and templates."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def table(name: str) -> dict[str, Any]:
    entries = tomllib.loads((FOLDER / "data" / f"{name}.toml").read_text(encoding="utf-8"))
    entries.pop("translated", None)  # It names the keys that go into the catalogs.
    return entries


@cache
def style(name: str) -> str:
    return (FOLDER / "styles" / f"{name}.css").read_text(encoding="utf-8")


@cache
def any_of(phrases: str) -> re.Pattern[str]:
    """Match any of the space-separated phrases, or its plural. `_` joins a phrase's words."""
    longest_first = sorted(phrases.split(), key=len, reverse=True)
    choices = "|".join(re.escape(phrase).replace("_", "[ -]") for phrase in longest_first)
    # Looking at one letter first spares most places in a text the whole list.
    initial = "".join({re.escape(phrase[0]) for phrase in longest_first}) or r"\s\S"
    return re.compile(rf"(?<!\w)(?=[{initial}])(?:{choices})(?:e?s)?(?!\w)", re.IGNORECASE)
