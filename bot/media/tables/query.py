"""A question about a table as a typed value. Every answer is computed from one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import filterfalse
from typing import Literal, Self

from bot.core.reply import excerpt
from bot.media.tables.cells import Numbers, is_blank
from bot.media.tables.column import Column
from bot.media.tables.lexicon import key

Operation = Literal[
    "total", "count", "distinct", "average", "median", "highest", "lowest", "share", "list", "last"
]


@dataclass(frozen=True)
class Match:
    """The rows with one value, in one period or within one bound."""

    name: str
    rows: set[int]
    columns: Sequence[Column] = ()
    last: date | None = None
    """A period's last day."""
    partly: bool = False
    """Its cells differ, and have the words in common."""
    is_loose: bool = False
    """The words are only part of a cell."""
    is_a_test: bool = False
    """Its name is a whole condition, as in "Amount over 50"."""
    unknown: frozenset[int] = frozenset()
    """The rows that have no date or number to test."""

    @classmethod
    def of(cls, column: Column, cells: Sequence[str], said: str) -> Self:
        is_one = len(cells) < 5 and len(cells[0]) <= 40 and len(set(map(key, cells))) == 1
        name = excerpt(cells[0], 40) if is_one else f"“{said}”"
        return cls(name, column.rows_with(cells), [column], partly=not is_one)

    @classmethod
    def filled(cls, column: Column) -> Self:
        if column.kind == "number":
            rows = {row for row, value in enumerate(column.numbers.values) if value}
            return cls(f"with a figure in {column.name}", rows, [column], is_a_test=True)
        cells = column.among("yes") if column.is_flag else [*filterfalse(is_blank, column.distinct)]
        name = f"{column.name} is {'yes' if column.is_flag else 'filled in'}"
        return cls(name, column.rows_with(cells), [column], is_a_test=True)

    @property
    def is_period(self) -> bool:
        return not self.is_a_test and any(column.kind == "date" for column in self.columns)

    @property
    def label(self) -> str:
        if self.is_period or self.is_a_test:
            return self.name
        where = " or ".join(column.name for column in self.columns)
        return f"{where} {'has' if self.partly else 'is'} {self.name}"


@dataclass
class Filter:
    any_of: list[Match]
    negated: bool = False

    @property
    def label(self) -> str:
        first, *others = self.any_of
        rest = (each.name if each.columns == first.columns else each.label for each in others)
        labels = " or ".join([first.label, *rest])
        return f"except {'' if first.is_period else 'where '}{labels}" if self.negated else labels

    @property
    def columns(self) -> set[Column]:
        return {column for match in self.any_of for column in match.columns}

    @property
    def is_period(self) -> bool:
        return self.any_of[0].is_period

    @property
    def is_one_value(self) -> bool:
        return not (self.negated or self.any_of[1:])


def select(size: int, filters: Sequence[Filter]) -> Sequence[int]:
    kept: set[int] | None = None
    for each in sorted(filters, key=lambda each: each.negated):
        rows = set().union(*(match.rows for match in each.any_of))
        if each.negated:
            kept = (set(range(size)) if kept is None else kept) - rows
        else:
            kept = rows if kept is None else kept & rows
    return range(size) if kept is None else sorted(kept)


@dataclass(frozen=True)
class Bound:
    limits: Mapping[str, Decimal | Column]
    """Under "over", "under", "at_least", "at_most" or "exactly"."""
    is_money: bool = False
    is_percent: bool = False
    columns: Sequence[Column] = ()
    """What it may be about, if the question says."""

    @property
    def other(self) -> Column | None:
        return next((each for each in self.limits.values() if isinstance(each, Column)), None)

    @property
    def is_nought(self) -> bool:
        return self.limits == {"at_most": 0}


@dataclass(frozen=True)
class Grouping:
    name: str
    keys: Sequence[str]
    """One for each row."""
    in_order: Sequence[str] = ()
    """All of them, where they are times."""

    @property
    def repeats(self) -> bool:
        return len(set(self.keys)) < len(self.keys)

    def is_one(self, rows: Sequence[int]) -> bool:
        return len({self.keys[row] for row in rows}) == 1

    def is_one_each(self, rows: Sequence[int]) -> bool:
        return len({self.keys[row] for row in rows}) == len(rows)


@dataclass(frozen=True)
class Query:
    operation: Operation
    measure: Numbers | None
    filters: Sequence[Filter]
    rows: Sequence[int]
    """Those that pass the filters and have a value of the measure."""
    column: Column | None = None
    """Where the measure comes from."""
    by: Grouping | None = None
    per: Grouping | None = None
    """What is counted by "distinct", or what an average is taken over in place of rows."""
    order: str = ""
    """ "highest", "lowest", "first" or "last" picks the `top` groups, or else rows."""
    top: int = 1
    shown: Sequence[Column] = ()
    compares: bool = False
    may_be_one: bool = False
    """Nothing says whether one row's figure is wanted, or the sum of several."""
    base: Sequence[Filter] = ()
    """What a share is a share of."""
    adds_up: bool = False
    """A total of the measure makes sense."""
    undated: int = 0
    """How many rows could not be put in order of time."""

    @property
    def parts(self) -> Sequence[Match]:
        """Tesco and Aldi, in "Tesco and Aldi together"."""
        return next((f.any_of for f in self.filters if f.any_of[1:] and not f.negated), ())
