"""Work a query out, and say how."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from bot.core.reply import counted, excerpt
from bot.media.tables.cells import CLOCK, written
from bot.media.tables.query import Query, select
from bot.media.tables.table import Table

MOST_LINES = 31
_ORDERS = {"first": "Earliest", "last": "Latest"}
_FUNCTIONS: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "total": lambda values: sum(values, Decimal()),
    "average": lambda values: sum(values, Decimal()) / len(values),
    "median": statistics.median,
    "highest": max,
    "lowest": min,
    "last": lambda values: values[-1],
}


class Entry(NamedTuple):
    label: str
    value: Decimal | None
    unit: str = ""

    @property
    def figure(self) -> str:
        return "" if self.value is None else written(self.value, self.unit)


@dataclass
class Figures:
    query: Query
    heading: str
    whole: list[Entry] = field(default_factory=list)
    """One for each currency."""
    parts: list[Entry] = field(default_factory=list)
    rows: Sequence[int] = ()
    each: str = ""
    """The figure that every row has, since "how much is the fee?" may ask for just that."""

    @property
    def text(self) -> str:
        head = " and ".join(each.figure for each in self.whole)
        column = self.query.column
        sizes = {CLOCK * 2: 3600, "": 60 * bool(column and column.is_called("minute"))}
        hours = [e.value / size for e in self.whole if e.value and (size := sizes.get(e.unit))]
        head += "".join(f", or {written(each)} hours" for each in hours if each >= 1)
        head += f", at {self.each} each" * bool(self.each)
        lines = [": ".join(filter(None, [each.label, each.figure])) for each in self.parts]
        if not head and len(lines) == 1:
            return f"{self.heading}: {lines[0]}"
        if self.query.compares and self.query.by and len(self.query.parts) == len(lines) == 2:
            one, other = self.parts
            against = f"against {other.figure} for {other.label}"
            return f"{self.heading}: {one.label} has {one.figure}, {against}"
        more = len(lines) - MOST_LINES
        rest = [f"…and {more:,} more. Say “as a spreadsheet” for all of them."] * (more > 0)
        bullets = [f"• {line}" for line in lines[:MOST_LINES]]
        return "\n".join([f"{self.heading}: {head}".strip(), *bullets, *rest])


def compute(table: Table, query: Query) -> Figures:
    """Each currency is worked out by itself."""
    figures = Figures(query, _heading(query), rows=query.rows)
    measure = query.measure
    counts = query.operation in ("count", "distinct")
    if not measure or counts or isinstance(measure.units, str):
        units = {measure.unit(0) if measure and not counts else "": query.rows}
    else:
        units = dict(_grouped(query.rows, measure.units))
    picked: list[int] = []
    for unit, rows in units.items():
        if query.by:
            figures.parts += (groups := _groups(table, query, rows, unit))
            is_a_sum = query.operation == "total" and query.adds_up
            if is_a_sum and groups[1:] and not (query.order or query.compares):
                figures.whole.append(_entry(table, query, "", rows, unit))
        elif query.operation == "list":
            picked += (rows := _picked(query, rows))
            figures.rows = picked
            figures.parts += _listed(table, query, rows, unit)
            if query.adds_up and rows[1:] and (query.top > 1 or not query.order):
                total = replace(query, operation="total")
                figures.whole.append(_entry(table, total, "", rows, unit))
        else:
            if not (query.compares and query.parts):
                figures.whole.append(_entry(table, query, "", rows, unit))
            figures.parts += _parts(table, query, rows, unit)
            if measure and query.may_be_one and len({measure.values[row] for row in rows}) == 1:
                figures.each = Entry("", measure.values[rows[0]], unit).figure * (len(units) == 1)
    return figures


def difference(found: Sequence[Figures]) -> Iterator[str]:
    """Between the first and the last, or the highest and the lowest."""
    ends = [each.parts[0] for each in found if each.query.order and each.parts]
    values = [each.value for each in ends if each.value is not None]
    if len(found) == len(values) == 2 and ends[0].unit == ends[1].unit:
        yield f"Difference: {written(abs(values[0] - values[1]), ends[0].unit)}"


def _grouped(rows: Sequence[int], keys: Sequence[str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for row in rows:
        groups[keys[row]].append(row)
    return groups


def _entry(table: Table, query: Query, label: str, rows: Sequence[int], unit: str) -> Entry:
    per, measure = query.per, query.measure
    if query.operation == "share":
        base = select(table.size, query.base)
        if not measure:
            return Entry(label, Decimal(100 * len(rows)) / len(base), "%")
        whole = sum(measure.values[row] or 0 for row in base if measure.unit(row) == unit)
        part = sum((measure.values[row] or 0 for row in rows), Decimal())
        return Entry(label, 100 * part / whole if whole else None, "%")
    names = {per.keys[row] for row in rows} - {"(blank)", "(no date)", ""} if per else ()
    if not measure or query.operation in ("count", "distinct"):
        return Entry(label, Decimal(len(names if per else rows)))
    values = [value for row in rows if (value := measure.values[row]) is not None]
    if per:
        return Entry(label, sum(values, Decimal()) / (len(per.in_order or names) or 1), unit)
    is_defined = values or query.operation == "total"
    return Entry(label, _FUNCTIONS[query.operation](values) if is_defined else None, unit)


def _parts(table: Table, query: Query, rows: Sequence[int], unit: str) -> list[Entry]:
    """ "Tesco and Aldi" gives each as well as both."""
    parts = [_entry(table, query, m.name, sorted(m.rows & {*rows}), unit) for m in query.parts]
    values = [each.value for each in parts if each.value is not None]
    if query.compares and len(parts) == len(values) == 2:
        parts.sort(key=lambda each: -(each.value or 0))
        parts.append(Entry("Difference", abs(values[0] - values[1]), parts[0].unit))
    return parts


def _groups(table: Table, query: Query, rows: Sequence[int], unit: str) -> list[Entry]:
    assert query.by
    groups = _grouped(rows, query.by.keys)
    entries = [_entry(table, query, name, members, unit) for name, members in groups.items()]
    if query.by.in_order and not query.order:
        places = {name: at for at, name in enumerate(query.by.in_order)}
        return sorted(entries, key=lambda each: places.get(each.label, len(places)))
    entries = [each for each in entries if not (query.order and each.label == "(blank)")] or entries
    entries.sort(key=lambda each: each.value or 0, reverse=query.order != "lowest")
    return entries[: _with_ties([e.value for e in entries], query.top) if query.order else None]


def _with_ties(ranked: Sequence[Decimal | None], top: int) -> int:
    while top < len(ranked) and ranked[top] == ranked[top - 1]:
        top += 1
    return top


def _picked(query: Query, rows: Sequence[int]) -> Sequence[int]:
    if query.order in ("first", "last"):
        return rows[:: -1 if query.order == "last" else 1][: query.top]
    if not (query.order and query.measure):
        return rows
    values = query.measure.values
    ranked = sorted(rows, key=lambda row: values[row] or 0, reverse=query.order == "highest")
    return ranked[: _with_ties([values[row] for row in ranked], query.top)]


def _listed(table: Table, query: Query, rows: Sequence[int], unit: str) -> list[Entry]:
    named = [c for c in table.called(["@item", "@person", "@name", "@party"]) if c.sample][:2]
    worded = [c for c in table.of_kind("text") if any(map(str.isalpha, "".join(c.sample[:5])))]
    named = named or [column for column in worded if column.role != "label"][:2] or worded[:1]
    columns = [*query.shown, *named, *table.dated[:1]]
    if query.shown and not query.order:
        is_named = query.shown[0].is_a_name or query.shown[0].role == "category" or not rows[1:]
        columns = [*named[: not is_named], *query.shown]

    def label(row: int) -> str:
        cells = {each.casefold(): each for c in reversed(columns) if (each := c.shown(row))}
        return ", ".join(reversed(cells.values()))

    values = query.measure.values if query.measure else None
    entries = [Entry(label(row), values[row] if values else None, unit) for row in rows]
    return entries if values else list(dict.fromkeys(entries))


def _heading(query: Query) -> str:
    name = query.measure.name if query.measure else "Rows"
    is_a_way = bool(query.measure and query.measure.how) or name == "Net"
    inner = name.lower() if is_a_way else name
    if query.operation == "count":
        what = f"Rows of {inner}" if is_a_way else "Number of rows"
    elif query.operation == "distinct" and query.per:
        is_plain = query.per.is_one_each(query.rows)
        what = "Number of rows" if is_plain else f"Different values of {query.per.name}"
        what = f"Number of {query.per.name.lower()}s" if query.per.in_order else what
    elif query.operation in ("list", "last") or (
        query.operation == "total" and (is_a_way or len(query.rows) == 1 or "total" in name.lower())
    ):
        what = query.shown[0].name if query.shown and not query.measure else name
    else:
        what = f"{query.operation.title()}{' of' * (query.operation == 'share')} {inner}"
        what += f" per {query.per.name}" if query.per else ""
    if query.order:
        what = inner if what == name else what[0].lower() + what[1:]
        what = f"{_ORDERS.get(query.order, query.order.title())} {what}"
    by = f" by {query.by.name}" if query.by else ""
    where = f" ({'; '.join(each.label for each in query.filters)})" if query.filters else ""
    return f"{what}{by}{where}"


def how_counted(table: Table, all_figures: Sequence[Figures]) -> str:
    """The rows behind each figure, and what was left out or assumed."""
    said = []
    for query in (figures.query for figures in all_figures):
        how = f" {query.measure.how}" if query.measure and query.measure.how else ""
        if query.operation == "last":
            said.append("The running balance is read from one row, not added up.")
        elif query.measure and query.measure.name == "Net" and not table.called(["=net"]):
            said.append("Net is money in less money out.")
        else:
            said.append(f"From {counted(len(query.rows), 'row')}{how}.")
        if query.per and query.operation == "average":
            size = len(query.per.in_order or {query.per.keys[row] for row in query.rows})
            said.append(f"Divided by {size:,}, one for each {query.per.name}.")
        for match in (match for each in query.filters for match in each.any_of):
            if match.is_period and table.dated[1:]:
                said.append(f"Days are those in {match.columns[0].name}.")
            if match.partly and len(match.columns) == 1:
                cells = [*dict.fromkeys(map(match.columns[0].shown, sorted(match.rows)[:50]))]
                said.append(f"I took {match.name} as {excerpt(', '.join(cells), 90)}.")
        said += [*_voids(table, query), *(query.measure.caveats if query.measure else ())]
        said += gaps(table, query)
    return " ".join(dict.fromkeys([*said, *left_out(table)]))


def gaps(table: Table, query: Query) -> Iterator[str]:
    """The rows that might have counted, but lack the figure or the date that would say."""
    measure = query.measure
    if measure and not measure.how and query.operation != "last":
        rows = select(table.size, query.filters)
        if count := sum(measure.values[row] is None for row in rows):
            yield f"I left out {counted(count, 'row')} with no figure in {measure.name}."
    if query.undated:
        yield f"I left out {counted(query.undated, 'row')} with no date."
    for each in query.filters:
        if unknown := each.any_of[0].unknown:
            rows = select(table.size, [other for other in query.filters if other is not each])
            if count := len(unknown.intersection(rows)):
                way = "counted" if each.negated else "left out"
                name = each.any_of[0].columns[0].name
                yield f"I {way} {counted(count, 'row')} where {name} is blank or unreadable."


def _voids(table: Table, query: Query) -> Iterator[str]:
    named = {column for each in query.filters if not each.negated for column in each.columns}
    for column in table.called(["@status"]):
        cells = [
            c for name in ("failed", "cancelled", "refunded", "pending") for c in column.among(name)
        ]
        for cell in cells if column not in named else ():
            if count := len(column.rows_with([cell]).intersection(query.rows)):
                yield f"That includes {counted(count, 'row')} where {column.name} is {cell}."


def left_out(table: Table) -> list[str]:
    rows, said = table.layout.left_out, [table.layout.caveat.strip()] * bool(table.layout.caveat)
    if not rows:
        return said
    first = excerpt(next((c for c in rows[0] if any(map(str.isalpha, c))), " ".join(rows[0])), 40)
    if len(rows) == 1:
        return [*said, f"I left out the row “{first}”."]
    return [*said, f"I left out {len(rows):,} rows of totals or notes, such as “{first}”."]
