"""The part of a text that someone names, word for word."""

import re
from itertools import groupby
from typing import NamedTuple

from bot.media.layout import PAGE_BREAK
from bot.media.passages import sentences, terms

_BULLET = re.compile(r"\s*[-*•☐☒] ")
_NUMBERED = r"^(?:[A-Za-z]+ )?(?={})(?:\d+(?:\.\d+)+\.?|\d+[.):])\s"
_LONGEST_HEADING = 60


class Section(NamedTuple):
    heading: str
    body: str

    @property
    def items(self) -> str:
        """Its bullets, else its first paragraph."""
        bullets = filter(_BULLET.match, self.body.splitlines())
        return "\n".join(bullets) or self.body.partition("\n\n")[0]


def on_page(text: str, number: int) -> str:
    return "".join(text.split(PAGE_BREAK)[number - 1 : number]) if PAGE_BREAK in text else ""


def numbered(text: str, number: str) -> str:
    """Clause 4 runs up to the next number that is not 4.something."""
    own = re.escape(number)
    start, end = _NUMBERED.format(rf"{own}[.):]?\s"), _NUMBERED.format(rf"(?!{own}\.\d)")
    found = re.search(rf"(?ms){start}.*?(?={end}|\Z)", text.replace(PAGE_BREAK, "\n"))
    return found[0].strip() if found else ""


def headed(text: str, subject: str, *, exactly: bool = False) -> Section | None:
    wanted = set(terms(subject))
    fitting = [
        (len(words), section)
        for section in _sections(text)
        if (words := {word for word in terms(section.heading) if word.isalpha()}) >= wanted
        and (wanted and section.body and (words == wanted or not exactly))
    ]
    return min(fitting, key=lambda each: each[0])[1] if fitting else None


def mentioning(text: str, subject: str) -> list[str]:
    """The sentences that have all of its words."""
    wanted = set(terms(subject))
    return [each for each in sentences(text) if wanted and wanted.issubset(terms(each))]


def _sections(text: str) -> list[Section]:
    """A heading is short and no sentence, and follows a gap, a sentence or a list."""
    marked, count, before, is_open = [], 0, "", False
    for line in map(str.strip, text.splitlines()):
        stands_apart = not before or before[-1] in ".!?" or _BULLET.match(before)
        is_short = 0 < len(line) <= _LONGEST_HEADING and line[-1] not in ".!?,;"
        is_marked = line.startswith("#") or line.endswith(":")
        if is_short and not _BULLET.match(line) and (is_marked or (stands_apart and not is_open)):
            count, is_open = count + 1, count > 0  # A title may stand right above a heading.
        elif line:
            is_open = False
        marked.append((count, line))
        before = line
    runs = ([line for _, line in run] for key, run in groupby(marked, lambda m: m[0]) if key)
    return [Section(lines[0], "\n".join(lines[1:]).strip()) for lines in runs]
