"""What a table holds: for its owner, and row by row for a model."""

from collections.abc import Sequence
from decimal import Decimal

from bot.core.reply import counted, excerpt
from bot.media.tables.column import Column
from bot.media.tables.doubt import Doubt, Picks
from bot.media.tables.figures import compute, left_out
from bot.media.tables.ledger import ledger_of
from bot.media.tables.periods import named
from bot.media.tables.query import Operation, Query
from bot.media.tables.table import Table

_MOST_COLUMNS, _MOST_TABLES, _MOST_READ = 15, 5, 1000


def overview(tables: Sequence[Table]) -> str:
    shown = [f"{f'{t.name}: ' * bool(tables[1:])}{_overview(t)}" for t in tables[:_MOST_TABLES]]
    more = len(tables) - _MOST_TABLES
    return "\n\n".join([*shown, *[f"…and {counted(more, 'more sheet')}."] * (more > 0)])


def _overview(table: Table) -> str:
    columns = [column for column in table.columns if not column.parts[1:]]
    lines = [f"{counted(table.size, 'row')}, {counted(len(columns), 'column')}."]
    ledger = ledger_of(table, Picks({}), asks_out=False)
    caveats = left_out(table)
    for column in columns[:_MOST_COLUMNS]:
        adds = not ledger and column.role not in ("balance", "price", "level")
        lines.append(f"• {excerpt(column.name, 40)}: {_described(table, column, adds)}")
        caveats += column.numbers.caveats if column.kind == "number" else ()
    if (more := len(columns) - _MOST_COLUMNS) > 0:
        lines.append(f"…and {counted(more, 'more column')}.")
    for side in ledger.sides.values() if ledger else ():
        if rows := [row for row, value in enumerate(side.values) if value is not None]:
            total = compute(table, Query("total", side, [], rows)).text
            lines.append(f"{total}, from {counted(len(rows), 'row')} {side.how}.")
    return "\n".join(lines + caveats)


def _described(table: Table, column: Column, adds: bool) -> str:
    if column.kind == "number" and column.sample:
        numbers = table.measure(column)
        rows = [row for row, value in enumerate(numbers.values) if isinstance(value, Decimal)]
        operations: tuple[Operation, ...] = ("lowest", "highest", "total")
        figures = [compute(table, Query(each, numbers, [], rows)).whole for each in operations]
        return "; ".join(
            f"{low.figure} to {high.figure}"
            + f", total {total.figure}" * (adds and low.unit != "%")
            for low, high, total in list(zip(*figures, strict=True))[:_MOST_TABLES]
        )
    if column.kind == "date":
        try:
            if days := [*filter(None, table.dates(column, Picks({})))]:
                return named(min(days), max(days))
        except Doubt:
            pass  # Its cells are shown as they are.
    seen = [cell for cell in column.distinct if cell.strip()]
    more = f" and {len(seen) - 3:,} more" * (len(seen) > 3)
    return ", ".join(excerpt(cell, 24) for cell in seen[:3]) + more or "empty"


def as_text(tables: Sequence[Table]) -> tuple[str, str]:
    """The first rows, each cell under its column's name, and a caveat if there are more."""
    lines = [
        excerpt(", ".join(f"{c.name}: {c.cells[row]}" for c in table.columns if c.cells[row]), 600)
        for table in tables
        for row in range(min(table.size, _MOST_READ // len(tables) + 1))
    ]
    is_cut = len(lines) < sum(table.size for table in tables)
    caveat = f"The model sees only the first {len(lines):,} rows; my own sums use all." * is_cut
    return "\n".join(lines) + "\n", caveat
