"""The one pattern dialect. A package keeps its patterns as data in `phrases.toml`.

An entry is a regular expression or a list of them, tried in order and ignoring case. `{name}`
stands for another entry, of the same file or of this package's, and `{skill.name}` for a skill's.
Line breaks and the spaces around them are ignored. Another language adds its own wording to an
entry under `[phrases.NAME]`, where NAME is the last part of the package's name.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files

from bot.language.tongue import loosened, tongue, words_of

_NAME = re.compile(r"\{([a-z_.]+)\}")
_WORD_LISTS = ("task_verbs",)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, which keeps start-up quick."""
    return re.compile(source, re.IGNORECASE | re.DOTALL)


class Phrasebook:
    def __init__(self, package: str) -> None:
        self._package = package
        self._expansions = cache(self._expanded)

    def whole(self, name: str, text: str) -> re.Match[str] | None:
        text = _straight(text)
        return next(filter(None, (each.fullmatch(text) for each in self._patterns(name))), None)

    def start(self, name: str, text: str) -> re.Match[str] | None:
        return next(
            filter(None, (each.match(_straight(text)) for each in self._patterns(name))), None
        )

    def find(self, name: str, text: str) -> re.Match[str] | None:
        return pattern(self.source(name)).search(_straight(text))

    def without(self, name: str, text: str) -> str:
        """The text with every such phrase taken out."""
        return " ".join(pattern(self.source(name)).sub(" ", _straight(text)).split())

    def source(self, name: str) -> str:
        return f"(?:{'|'.join(self._sources(name))})"

    def _patterns(self, name: str) -> Iterator[re.Pattern[str]]:
        return map(pattern, self._sources(name))

    def _sources(self, name: str) -> list[str]:
        return self._expansions(name, tongue())

    def _expanded(self, name: str, language: str) -> list[str]:
        skill, _, entry = name.rpartition(".")
        if skill:
            return Phrasebook(f"bot.skills.{skill}")._sources(entry)
        books = words_of(language).get("phrases", {})
        own, common = (books.get(p.rpartition(".")[2], {}) for p in (self._package, __package__))
        added = own.get(name) or common.get(name) or []
        lines = map(loosened, [added] if isinstance(added, str) else added)
        return [self.expand(line) for line in (*lines, *self._entries[name])]

    def expand(self, source: str) -> str:
        return _NAME.sub(lambda used: self.source(used[1]), re.sub(r"\s*\n\s*", "", source))

    @cached_property
    def _entries(self) -> dict[str, list[str]]:
        entries: dict[str, list[str]] = {}
        for package in dict.fromkeys([__package__, self._package]):
            table = tomllib.loads(files(package).joinpath("phrases.toml").read_text("utf-8"))
            entries |= {name: [v] if isinstance(v, str) else v for name, v in table.items()}
        return entries | {name: ["|".join(words_in(name))] for name in _WORD_LISTS}


def words_in(name: str) -> list[str]:
    lines = files(__package__).joinpath(f"{name}.txt").read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def _straight(text: str) -> str:
    """The same text at the same length, with the apostrophe that entries are written with."""
    return text.replace("’", "'")
