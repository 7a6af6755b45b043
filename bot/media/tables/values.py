"""Find the cells that a few words of a question mean."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.media.tables.column import Column
from bot.media.tables.doubt import Picks
from bot.media.tables.ledger import rows_saying, says
from bot.media.tables.lexicon import (
    book,
    dictionary,
    entries,
    fold,
    key,
    meanings,
    mentions,
    root,
    senses_of,
)
from bot.media.tables.query import Match
from bot.media.tables.table import Table

SMALL = frozenset({"filler", "me", "not", "and", "each", "which", "who", "where", "back", "they"})
_SOFT = frozenset({"event", "special", "figure", "whole"})
_GIVE_WAY = _SOFT | {"people", "unit", "named", "state", "source", "often", "single"}
_LOOSE = _SOFT | {"kind", "activity"}
_NO_NAME = SMALL - {"filler"} | {"grammar"}
_BEFORE_A_NAME = ("did", "has", "doe", "pay", "paid", "from", "by")
_LEADING = frozenset({"leads", "except", "and", "versus", "minus"})
_BEFORE_A_VERB = ("", "you", "u", "please", "pls", "to", "just", "quick")
_CLOSED = ("paid", "methods", "cancelled", "refunded", "failed", "dropped", "yes")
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
        if (meant & _NO_NAME and not phrase[3:]) or (phrase.isdigit() and not phrase[2:]):
            # IT, US or 4 is a value in capitals, or after its column's name.
            is_loud = said.isupper() and said != "I" and before
            hits = self._hits([phrase], None if is_loud else leading, whole=True)
            return self._match(said, hits) if hits else None
        words = [frozenset() if "verb" in s else s for s in map(senses_of, phrase.split())]
        if words[1:] and all(each & _NO_NAME for each in words):
            return None
        hits = self._hits([phrase], leading, whole=whole) or self._hits([phrase], whole=whole)
        if not hits:
            return None if meant or whole else self._shortened(said)
        is_whole = any(exact for _, exact in hits.values())
        is_sure = self._is_a_name(said, meant, key(before), hits)
        if is_whole:
            is_plain = not meant or bool(meant & _GIVE_WAY)
            is_plain |= key(before) in ("on", "for", "at") and " " in phrase  # "on going out"
            is_plain |= "filler" in meant and key(before) not in _BEFORE_A_VERB
            is_plain |= any(c.role == "status" or c in leading for c in hits) and phrase != "ok"
        elif self._fits_in_part(phrase, meant, words, hits):
            has_no_sense = not (meant or all(each - _SOFT for each in words))
            has_no_sense |= bool(words[1:]) and all(each & {"row", "event"} for each in words)
            has_no_sense |= bool(words[1:]) and "special" in words[-1]  # "account fees"
            is_plain = bool(meant & _SOFT) or has_no_sense or key(before) == "at"
        elif is_sure is None:
            return None
        else:
            is_plain = False
        match = replace(self._match(said, hits), is_loose=not is_whole)
        if not is_whole and (kin := self._hits([*_synonyms(said), *self._akin(said)], whole=True)):
            other = self._anywhere(said, kin)  # "Run" is Running sooner than it is Long run.
            ways = [other] if other.rows >= match.rows else [other, match]
            options = {each.label: each for each in ways}
            match = self.picks.choose(f"Which rows do you mean by “{said}”?", options)
        is_a_row = "event" in meant and not (is_whole or "special" in meant)
        if is_a_row and not any(column.role for column in hits) and said.lower().endswith("s"):
            is_plain = False  # "bookings", beside Booking.com
        if (is_a_row or mentions(said, "processors")) and self.is_topic(said):
            return None if is_a_row else self.in_doubt(said, match)  # It may be whose export it is.
        return match if is_plain or is_sure else self.in_doubt(said, match)

    def in_doubt(self, said: str, match: Match) -> Match | None:
        is_a_noun = senses_of(key(said)) & {"row", "money"}
        idle = f"Any {said}" if is_a_noun else "Nothing in particular"
        options = {idle: None, match.label: match}
        return self.picks.choose(f"What do you mean by “{said}”?", options, "sound")

    def _is_a_name(self, said: str, meant: frozenset[str], before: str, hits: _Hits) -> bool | None:
        """For Will, Max or Gap, which mean something else too: surely, perhaps, or None for no."""
        if not meant or meant & _NO_NAME or " " in said:
            return None
        opens = re.compile(rf"(?:^| to | from | at ){re.escape(key(said))}\b").search
        names = [c for c in hits if c.is_a_name or (hits[c][1] and not c.role)]
        names = [c for c in names if any(opens(key(cell)) for cell in hits[c][0][:50])]
        is_a_person = any(column.role in ("person", "") for column in names)
        is_placed = before in _BEFORE_A_NAME and (is_a_person or "filler" in meant)
        if names and (before == "at" or is_placed or (before and said.istitle())):
            return True
        is_led = (
            names
            and "article" not in senses_of(before)
            and (before in (*_BEFORE_A_NAME, "to") or senses_of(before) & _LEADING)
        )
        return False if is_a_person or is_led or "filler" in meant else None

    def _shortened(self, said: str) -> Match | None:
        """Banks drop vowels, and people hyphens: WHOLEFDS, AMZN, CO-OP."""
        letters = fold(said).replace(" ", "")
        if len(letters) < 4 or not letters.isalpha() or senses_of(key(said).split()[-1]):
            return None
        vowels = "aeiou" * (len(letters) > 5)
        rest = "".join(f" *{letter}{'?' * (letter in vowels)}" for letter in letters[1:])
        short = re.compile(f" ({letters[0]}{rest})s? ")
        names = self.table.called(["@party", "@name", "@item", "@category"])
        words = [key(found[1]) for column in names if (found := short.search(column.text))]
        words = [word for word in words if " " in word or (word[3:] and word not in dictionary())]
        return self._anywhere(said, hits) if (hits := self._hits(words, whole=False)) else None

    def _fits_in_part(
        self, phrase: str, meant: frozenset[str], words: Sequence[frozenset[str]], hits: _Hits
    ) -> bool:
        if "filler" in meant and not meant & _SOFT:
            return bool(words[1:]) or any(c.role in ("kind", "status", "category") for c in hits)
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
        phrases = _synonyms(said) or (self._akin(said) if not meant or "verb" in meant else [])
        hits = self._hits(phrases, whole=bool(meant - {"money"}) and not meant & _LOOSE)
        match = self._anywhere(said, hits) if hits else None
        return self.in_doubt(said, match) if match and "kind" in meant else match

    def _akin(self, said: str) -> list[str]:
        """Processing for "processed", in a column of kinds."""
        kinds = (c for c in self.table.called(["@status", "@kind"]) if len(c.distinct) < 50)
        cells = (key(cell) for column in kinds for cell in column.distinct)
        return [cell for cell in cells if root(cell) == root(key(said))]

    def unpaid(self, said: str) -> Match | None:
        """Overdue and Sent are unpaid too, and Cancelled is not."""
        for column in self.table.called(["@status", "paid", "payment"]):
            if column.among("paid") or column.among("unpaid"):
                closed = {cell for name in _CLOSED for cell in column.among(name)}
                closed |= self._credits(column) - {*column.among("unpaid")}
                cells = [cell for cell in column.distinct if cell not in closed]
                ways = [cells, [cell for cell in cells if key(cell) == key(said)]]
                found = [Match.of(column, each, " or ".join(each)) for each in ways if each]
                asked = f"Which rows do you mean by “{said}”?"
                return self.picks.choose(asked, {m.label: m for m in found}) if found else None
        return None

    def _credits(self, status: Column) -> set[str]:
        """The states that only credit notes have, among invoices."""
        amount = self.table.first("amount")
        pairs = zip(status.cells, amount.numbers.values if amount else (), strict=False)
        charged = {cell for cell, value in pairs if (value or 0) >= 0}
        return {*status.distinct} - charged if charged & {*status.among("unpaid")} else set()

    def person(self, said: str) -> Match | None:
        hits = self._hits([key(said)], self.table.called(["@person", "@name"]), whole=False)
        names = [cell for cells, _ in hits.values() for cell in cells]
        is_named = any(fold(cell).split()[0] == fold(said) for cell in names)
        return self._anywhere(said, hits) if is_named else None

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
        return [c for c in columns if (c.kind == "text" and not c.is_flag) or c.is_years]

    @cached_property
    def _repayments(self) -> set[int]:
        return rows_saying(self.table, "repayments")

    def is_topic(self, word: str) -> bool:
        """The file's name or title has it, so it is true of every row."""
        if key(word) == "card":
            return says(self.table, "card") or bool(self._repayments)
        return any(f" {each} " in f" {self.table.topic} " for each in (key(word), *_synonyms(word)))


def _synonyms(said: str) -> list[str]:
    listed = [book("columns").get(each, each) for each in meanings("values").get(key(said), ())]
    return [name for each in listed for name in entries(each)]
