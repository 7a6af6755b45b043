"""Find the cells that a few words of a question mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.media.tables.doubt import Picks
from bot.media.tables.ledger import rows_saying, says
from bot.media.tables.lexicon import book, entries, key, meanings, root, senses_of
from bot.media.tables.query import Match
from bot.media.tables.table import Column, Table

SMALL = frozenset({"filler", "me", "not", "and", "each", "which", "who", "where", "back", "they"})
_SOFT = frozenset({"event", "special", "figure", "whole"})
_Hits = Mapping[Column, tuple[list[str], list[str]]]
"""For each column, the cells that have the words, and those that have nothing else."""


@dataclass
class Values:
    table: Table
    picks: Picks

    def find(
        self, said: str, meant: frozenset[str], before: str, leading: Sequence[Column], whole: bool
    ) -> Match | None:
        """`meant` is what the words mean anywhere, and `leading` the columns named just before."""
        phrase = key(said)
        if (meant & SMALL and not phrase[3:]) or (phrase.isdigit() and not phrase[2:]):
            # IT, US or 4 is a value in capitals, or after its column's name.
            is_loud = said.isupper() and said != "I" and before
            hits = self._hits([phrase], None if is_loud else leading, whole=True)
            return self._match(said, hits) if hits else None
        words = [frozenset() if "verb" in s else s for s in map(senses_of, phrase.split())]
        if words[1:] and all(each & SMALL for each in words):
            return None
        hits = self._hits([phrase], leading, whole=whole) or self._hits([phrase], whole=whole)
        is_whole = any(exact for _, exact in hits.values())
        if not hits or not (is_whole or self._fits_in_part(phrase, meant, words, hits)):
            return None
        match = replace(self._match(said, hits), is_loose=not is_whole)
        if is_whole:
            is_plain = not meant or bool(meant & {*_SOFT, "filler", "people", "unit", "named"})
            is_plain = is_plain or match.columns[0].role == "status"
        else:
            has_no_sense = not (meant or all(each - _SOFT for each in words))
            has_no_sense |= bool(words[1:]) and all(each & {"row", "event"} for each in words)
            is_plain = bool(meant & _SOFT) or has_no_sense or key(before) == "at"
        options = {f"Any {said}": None, match.label: match}
        return match if is_plain else self.picks.choose(f"What do you mean by “{said}”?", options)

    def _fits_in_part(
        self, phrase: str, meant: frozenset[str], words: Sequence[frozenset[str]], hits: _Hits
    ) -> bool:
        if "filler" in meant and not meant & _SOFT:
            return not words[1:] and any(c.role in ("kind", "status", "category") for c in hits)
        if meant:
            return bool(meant & {*_SOFT, "kind"} or (phrase == "payment" and self._repayments))
        cells = (cell for found, _ in hits.values() for cell in found[:50])
        is_a_noun = not words[0] - _SOFT or "people" in words[0]
        opens = is_a_noun or any(
            phrase in (key(c)[: len(phrase)], key(c)[-len(phrase) :]) for c in cells
        )
        return opens and not words[-1] & SMALL

    def in_other_words(self, said: str, meant: frozenset[str]) -> Match | None:
        """Salary for PAYROLL."""
        others = [book("columns").get(each, each) for each in meanings("values").get(key(said), ())]
        phrases = [name for listed in others for name in entries(listed)]
        if not (phrases or meant):  # "processed" for Processing
            states = (c for c in self.table.called(["@status", "@kind"]) if len(c.distinct) < 50)
            cells = (key(cell) for column in states for cell in column.distinct)
            phrases = [cell for cell in cells if root(cell) == root(key(said))]
        hits = self._hits(phrases, whole=bool(meant - {"money"}) and not meant & _SOFT)
        return self._anywhere(said, hits) if hits else None

    def _hits(
        self, phrases: Sequence[str], columns: Sequence[Column] | None = None, *, whole: bool
    ) -> _Hits:
        hits: dict[Column, tuple[list[str], list[str]]] = {}
        for column in self._searched if columns is None else columns:
            for phrase in phrases:
                cells, exact = column.having(phrase)
                is_short = len(phrase) < 2 + bool(phrases[1:])
                if cells := exact if whole or is_short or column.kind == "number" else cells:
                    known = hits.get(column, ([], []))
                    hits[column] = (known[0] + cells, known[1] + exact)
        return hits

    def _anywhere(self, said: str, hits: _Hits) -> Match:
        loose = [Match.of(column, cells, said) for column, (cells, _) in hits.items()]
        rows = set().union(*(each.rows for each in loose))
        anywhere = Match(f"“{said}”", rows, list(hits), partly=True)
        return next((each for each in loose if each.rows == rows), anywhere)

    def _match(self, said: str, hits: _Hits) -> Match:
        """A whole cell beats part of one, but Tesco may or may not take in Tesco Express."""
        options = [Match.of(column, cells, said) for column, (_, cells) in hits.items() if cells]
        if not options:
            hits = {column: hits[column] for column in hits if column.role == "person"} or hits
            options = [self._anywhere(said, hits)]
            if options[0].columns[1:]:
                options += [Match.of(column, cells, said) for column, (cells, _) in hits.items()]
        elif options[1:] or options[0].columns[0].role in ("party", "name"):
            options.append(self._anywhere(said, hits))
        unlike = {
            match.label: match
            for at, match in enumerate(options)
            if all(match.rows != other.rows for other in options[:at])
        }
        return self.picks.choose(f"Which rows do you mean by “{said}”?", unlike)

    @cached_property
    def _searched(self) -> list[Column]:
        columns = self.table.columns
        return [c for c in columns if (c.kind == "text" and not c.is_flag) or c.is_called("=year")]

    @cached_property
    def _repayments(self) -> set[int]:
        return rows_saying(self.table, "repayments")

    def is_topic(self, word: str) -> bool:
        """The file's name or title has it, so it is true of every row."""
        if key(word) == "card":
            return says(self.table, "card") or bool(self._repayments)
        return f" {key(word)} " in f" {self.table.topic} "
