"""Tell money in from money out: by two columns, a column of DR and CR, or the sign."""

import operator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from bot.media.tables.cells import Numbers
from bot.media.tables.column import Column
from bot.media.tables.doubt import Picks
from bot.media.tables.lexicon import book, entries, mentions, names
from bot.media.tables.table import Table

NAMES = {"out": "Money out", "in": "Money in", "net": "Net"}
_MOSTLY = 0.7


@dataclass
class Ledger:
    sides: dict[str, Numbers]
    """Under "out" and "in", the size of each row's amount if it goes that way."""
    columns: list[Column]

    @cached_property
    def net(self) -> Numbers:
        return self.sides["in"].joined(self.sides["out"], NAMES["net"], operator.sub)

    @cached_property
    def either(self) -> Numbers:
        return self.sides["in"].joined(self.sides["out"], "Amount", operator.add)


def ledger_of(table: Table, picks: Picks, *, asks_out: bool) -> Ledger | None:
    """None for a table of amounts that all go one way."""
    out, into = table.first("out"), table.first("in")
    if out and into:
        sides = {"out": _side(table, out, "out"), "in": _side(table, into, "in")}
        return Ledger(sides, [out, into, *table.called(["=amount"])])
    if not (amount := table.first("amount", "net")):
        return None
    numbers = table.measure(amount)
    below = [value is not None and value.is_signed() and bool(value) for value in numbers.values]
    share = sum(below) / (sum(map(bool, numbers.values)) or 1)
    if share < 0.1 and (marked := _by_marks(table, amount)):
        return marked
    if not share:
        return None
    ways = {"a negative": below, "a positive": list(map(operator.not_, below))}
    order = ("out", "in")[:: -1 if _spends_upwards(table, below, share, picks, asks_out) else 1]
    sides = {
        way: numbers.only(rows, NAMES[way], f"with {sign} {amount.name}")
        for way, (sign, rows) in zip(order, ways.items(), strict=True)
    }
    return Ledger(sides, [amount])


def side_of(table: Table) -> str:
    """Which way its amounts go, if its name or its columns say."""
    amount = table.first("amount")
    spends = mentions(f"{table.topic} {amount.key if amount else ''}", "spending")
    earns = says(table, "earning")
    return "" if spends == earns else "out" if spends else "in"


def says(table: Table, name: str) -> bool:
    return bears_out(table, book("columns")[name])


def bears_out(table: Table, listed: str) -> bool:
    """Whether its name, its title or a column has one of the words."""
    said = " ".join(["", table.topic, *(column.key for column in table.columns), ""])
    return any(f" {each} " in said for each in entries(listed))


def rows_saying(table: Table, name: str) -> set[int]:
    return {
        row
        for column in table.of_kind("text")
        for phrase in names(name)
        if (cells := column.having(phrase)[0])
        for row in column.rows_with(cells)
    }


def _side(table: Table, column: Column, way: str) -> Numbers:
    """Some banks write debits as negative. One against the column's usual sign is a reversal."""
    numbers = table.measure(column)
    given = [value for value in numbers.values if value]
    sign = Decimal(-1 if sum(value < 0 for value in given) > len(given) / 2 else 1)
    values = [value * sign if value else None for value in numbers.values]
    return replace(numbers, name=NAMES[way], values=values, how=f"with a figure in {column.name}")


def _by_marks(table: Table, amount: Column) -> Ledger | None:
    for column in table.of_kind("text"):
        marks = {way: column.among(f"money_{way}") for way in ("out", "in")}
        if not any(marks.values()):
            continue
        rows = {way: column.rows_with(cells) for way, cells in marks.items()}
        marked = sum(map(len, rows.values())) / table.size
        # Letters mark money only as a pair: D and C can be grades, S a size.
        letters = [cell.strip().lower() for cells in marks.values() for cell in cells]
        is_clear = all(len(each) > 1 for each in letters) or {*letters} in ({*"dc"}, {*"sh"})
        if column.role == "category" and marks["in"] and is_clear and not marks["out"]:
            marks["out"], rows["out"] = ["anything else"], set(range(table.size)) - rows["in"]
        elif not is_clear or marked < (_MOSTLY if all(marks.values()) else 1):
            continue
        if column.role == "kind" and column.is_called("method"):  # debit and credit cards
            continue
        sides = {
            way: table.measure(amount).only(
                [row in rows[way] for row in range(table.size)],
                NAMES[way],
                f"where {column.name} is {''.join(marks[way][:1]).strip()}",
            )
            for way in marks
        }
        return Ledger(sides, [amount, column])
    return None


def _spends_upwards(
    table: Table, below: list[bool], share: float, picks: Picks, asks_out: bool
) -> bool:
    """A card's statement, or a list of expenses, shows what was spent as positive."""
    if share >= 0.5:
        return False
    if any(below[row] for row in rows_saying(table, "repayments")):
        return True
    bought = {row for c in table.called(["@kind"]) for row in c.rows_with(c.having("purchase")[1])}
    if bought and not any(below[row] for row in bought):
        return True
    if wages := rows_saying(table, "income"):
        return all(below[row] for row in wages) and share < 1 - _MOSTLY and side_of(table) != "in"
    if says(table, "card") or side_of(table) == "out":
        return True
    if share > 1 - _MOSTLY or table.first("balance") or not asks_out:
        return False
    options = {"The negative ones": False, "The positive ones": True}
    return picks.choose("Which amounts are money going out?", options)
