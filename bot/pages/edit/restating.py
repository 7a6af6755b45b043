"""A line of the page said again with a difference: "Pro has 10 users now" beside "5 users"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from bot.pages.edit import focus
from bot.pages.edit.text_search import Span, occurrences, text_span
from bot.pages.facts import Kind, facts_in
from bot.pages.lexicon import idle_words, stems
from bot.pages.outline import Outline
from bot.pages.source import Node

_YEAR = r"(?:19|20)\d\d"
_FIGURE = re.compile(
    rf"(?i)(?<![\w.,:/#$£€-])(?:(?P<years>{_YEAR}(?P<to> ?[-–—] ?| to | until )(?:{_YEAR}|present))"
    rf"|(?P<year>{_YEAR})|(?P<decimal>\d+\.\d+)|\d[\d,]*(?<!,)(?P<unit>[a-z]{{1,3}}|%)?)(?![\w:/-])"
)
_NAME = re.compile(r"(?<= )[A-Z][a-z]+(?: (?:(?:of|and|&) )?[A-Z][a-z]+)+")
_OTHER_FACTS = (Kind.PRICE, Kind.TIME, Kind.PHONE, Kind.ADDRESS, Kind.DATE)
_BESIDE, _ALIKE, _MOST_LINES = 3, 0.5, 2000


@dataclass(frozen=True)
class Restated:
    spans: list[Span]
    new: str
    known: set[str]
    """The words of those lines and of their item's name."""


def restated(outline: Outline, said: str) -> Restated | None:
    return _figure_in(outline, said) if re.search(r"\d", said) else _name_in(outline, said)


def _name_in(outline: Outline, said: str) -> Restated | None:
    """The message's one name that the page lacks, and the line that it grew out of."""
    source, named = outline.source, focus.named_in(outline, said)
    given = [name for name in _NAME.findall(said) if not occurrences(source, name)]
    lines = outline.blocks([named[0]]) if named else outline.all_blocks[:_MOST_LINES]
    if len(given) != 1 or not (line := most_alike(outline, lines, given[0])) or not line.written:
        return None
    known = stems(f"{given[0]} {source.text(named[1]) if named else ''}")
    return Restated([text_span(source, line)], given[0], set(known))


def _figure_in(outline: Outline, said: str) -> Restated | None:
    """The message's one figure, and those on the page that have its form and its neighbours."""
    given = list(_FIGURE.finditer(said))
    if len(given) != 1 or any(fact.kind in _OTHER_FACTS for fact in facts_in(said)):
        return None
    source, named, words = outline.source, focus.named_in(outline, said), _telling(said)
    lines = outline.blocks([named[0]]) if named else outline.all_blocks[:_MOST_LINES]
    beside, alike, known = {}, {}, set(stems(source.text(named[1])) if named else ())
    for line in (each for each in lines if each.written and re.search(r"\d", source.text(each))):
        for old in _FIGURE.finditer(source.words, *text_span(source, line)):
            before, after = source.read(line.start, old.start()), source.read(old.end(), line.end)
            around = _telling(" ".join([*before.split()[-_BESIDE:], *after.split()[:_BESIDE]]))
            if _form(old) == _form(given[0]):
                alike[old.span()] = old
                if around & words:
                    beside[old.span()] = old
                    known |= set(stems(source.text(line)))
    found = beside or (alike if named and _form(given[0]) and len(alike) == 1 else {})
    if not found or any(_is_kept_by_a_script(outline, start) for start, end in found):
        return None
    first, new = next(iter(found.values())), given[0]
    text = new[0].replace(new["to"], first["to"]) if new["to"] else new[0]
    text = text.replace(new["unit"], first["unit"]) if new["unit"] else text
    return Restated([*found], text, known | set(stems(new[0])))


def most_alike(outline: Outline, lines: Sequence[Node], new: str) -> Node | None:
    """The one line that the new words plainly grew out of."""

    def likeness(line: Node) -> float:
        old = outline.source.text(line)
        was, now = _telling(old), _telling(new)
        if not re.search(r"[^\W\d]{3}", old + new.replace(" until ", "")):
            return float(len(re.findall(r"\d+", old)) == len(re.findall(r"\d+", new)) > 0)
        by_words = 2 * len(was & now) / (len(was) + len(now) or 1)
        is_short = max(len(old), len(new)) < 30
        by_letters = SequenceMatcher(None, old.lower(), new.lower()).ratio() * is_short
        return max(by_words, by_letters if by_letters > 0.7 else 0)

    scores = sorted(((likeness(line), at) for at, line in enumerate(lines)), reverse=True)
    is_plain = scores and scores[0][0] >= _ALIKE and (not scores[1:] or scores[1][0] < scores[0][0])
    return lines[scores[0][1]] if is_plain else None


def _is_kept_by_a_script(outline: Outline, offset: int) -> bool:
    """A score's figure is the code's to change."""
    source = outline.source
    name = source.node_at(offset).get("id")
    return bool(name) and any(name in source.inner(script) for script in source.scripts)


def _form(figure: re.Match[str]) -> str:
    """Empty for a plain whole number."""
    kind = next((name for name in ("years", "year", "decimal") if figure[name]), "")
    return kind or (figure["unit"] or "").lower()


def _telling(text: str) -> set[str]:
    return {word for word in stems(text) if not word[0].isdigit()} - idle_words()
