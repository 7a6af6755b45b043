"""Describe a table, and answer questions of arithmetic about it."""

import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.core.reply import counted, excerpt
from bot.media.passages import terms
from bot.media.tables.cells import MONTHS, Numbers, month_named, read_months
from bot.media.tables.table import Column, Table

_MOST_LINES = 15
_FUNCTIONS: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "Total": lambda values: sum(values, Decimal()),
    "Average": statistics.mean,
    "Median": statistics.median,
    "Highest": max,
    "Lowest": min,
}
_EXTREMES = ("Highest", "Lowest")
_ASKS = {
    "Highest": r"highest|largest|biggest|greatest|max(?:imum)?|most(?: expensive)?|top",
    "Lowest": r"lowest|smallest|min(?:imum)?|least|cheapest|fewest",
    "Average": r"average|mean|avg",
    "Median": r"median",
    "Count": r"how many|count|number of",
    "Total": r"total|sum|add up|altogether|how much",
}
_IDLE_WORDS = set(
    terms(
        "row line entry entries record item column value file csv table sheet spreadsheet data "
        "spend spent spending pay paid cost overall calculate find work list listed contain "
        "sell sold buy bought make made earn header field"
    )
)
_BOUND = (
    r"(?:(?P<over>over|above|more than|greater than)|under|below|less than) "
    r"(?P<limit>-?[^\w\s.,-]?-?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+))"
)
# Small words that `terms` passes over, though they narrow the question.
_NARROWING = (
    r"\b(?:not|no|without|except|other|but|before|after|until|between|or|may(?! i\b)|\w+n['’]t)\b"
)


def overview(table: Table) -> str:
    lines = [f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}."]
    caveats = [*table.caveats]
    for column in table.columns[:_MOST_LINES]:
        lines.append(f"• {excerpt(column.name, 40)}: {_describe(column)}")
        caveats += column.numbers.caveats if column.numbers else ()
    if (more := len(table.columns) - _MOST_LINES) > 0:
        lines.append(f"…and {counted(more, 'more column')}.")
    return "\n".join(lines + caveats)


def _describe(column: Column) -> str:
    if (numbers := column.numbers) and numbers.comparable:
        values = [value for value in numbers.values if value is not None]
        total, mean, low, high = (
            _shown(_FUNCTIONS[name](values), numbers)
            for name in ("Total", "Average", "Lowest", "Highest")
        )
        gaps = len(column.cells) - len(values)
        return (
            f"{low} to {high}, average {mean}"
            + f", total {total}" * (numbers.unit != "%")
            + f" ({counted(gaps, 'row')} without a number)" * bool(gaps)
        )
    seen = list(_groups([row for row, cell in enumerate(column.cells) if cell], column))
    more = f" and {len(seen) - 3:,} more" * (len(seen) > 3)
    return ", ".join(excerpt(cell, 24) for cell in seen[:3]) + more or "empty"


def _shown(value: Decimal, numbers: Numbers) -> str:
    places = 2 if abs(value) >= 1 or not value else min(2 - value.adjusted(), 12)
    digits = f"{abs(value):,.{places}f}".removesuffix(".00")
    digits = re.sub(r"(\.\d\d\d*?)0+$", r"\1", digits)
    unit, sign = numbers.unit, "-" * (value < 0)
    if unit == "%" or unit[-1:].isalpha():
        return f"{sign}{digits}{' ' * (unit != '%')}{unit}"
    return f"{sign}{unit}{digits}"


@dataclass
class _Question:
    """A question being taken apart. What is understood leaves `rest`."""

    rest: str
    rows: list[int]
    conditions: list[str]
    bounded: bool = False

    @property
    def where(self) -> str:
        return f" ({', '.join(self.conditions)})" if self.conditions else ""

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.rest):
            self.rest = f"{self.rest[: found.start()]} {self.rest[found.end() :]}"
        return found

    def keep(self, condition: str, test: Callable[[int], object]) -> None:
        self.rows = [row for row in self.rows if test(row)]
        self.conditions.append(condition)


def compute(table: Table, text: str) -> str | None:
    """The exact answer, or None unless every word of the question is accounted for."""
    question = _Question(" ".join(text.casefold().split()), list(range(len(table))), [])
    by = next((c for c in table.columns if question.take(_grouping(c))), None)
    filtered = _take_values(table, question, text)
    by_length = sorted(table.columns, key=lambda column: -len(column.name))
    named = [column for column in by_length if question.take(_naming(column))]
    asks = [name for name, words in _ASKS.items() if question.take(words)]
    if not asks and by and named:
        asks = ["Total"]
    _take_dates(table, question)
    measured = [column for column in named if column.numbers]
    columns = measured or [column for column in table.columns if column.numbers]
    if len(columns) == 1:
        _take_bounds(columns[0], question)
    unexplained = set(terms(question.rest)) - _IDLE_WORDS or re.search(_NARROWING, question.rest)
    if unexplained:
        return None
    if re.search(r"\b(?:columns|headers|fields)\b", question.rest):
        return overview(table)
    others = [each for each in named if not each.numbers and each not in filtered]
    if asks[:1] == ["Count"] and (not measured or question.bounded):
        return "\n".join([*_count(question, by, others), *table.caveats])
    asks = list(dict.fromkeys("Total" if ask == "Count" else ask for ask in asks))
    lines = []
    for column in columns[:_MOST_LINES] if asks else ():
        lines += _measure(table, column, question, asks, by or next(iter(others), None))
    return "\n".join([*lines, *table.caveats]) if lines else None


def _naming(column: Column) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=\w) *\(.*\)", "", column.name).casefold())
    stem = r"[\W_]*".join(words) or re.escape(column.name)
    return re.sub(r"y$", "(?:y|ie)", stem.removesuffix("s")) + "(?:e?s)?"


def _grouping(column: Column) -> str:
    return r"(?!)" if column.numbers else rf"(?:by|per|each|every) {_naming(column)}"


def _take_values(table: Table, question: _Question, typed: str) -> list[Column]:
    """Keep the rows whose cells the question names, and return those cells' columns."""
    filtered = []
    for column in table.columns:
        cells = {} if column.numbers else {_key(cell): cell for cell in column.cells}
        mentioned = [cell for cell in cells if cell in question.rest and _is_meant(cell, typed)]
        mentioned.sort(key=len)
        if wanted := [cell for cell in reversed(mentioned) if question.take(re.escape(cell))]:
            matching = {row for row, cell in enumerate(column.cells) if _key(cell) in wanted}
            names = " or ".join(cells[cell] for cell in wanted)
            question.keep(f"{column.name} is {names}", matching.__contains__)
            filtered.append(column)
    return filtered


def _is_meant(cell: str, typed: str) -> bool:
    """A value such as IT, US or May is also a small word, so it needs a capital or "for"."""
    if terms(cell) or not cell.isalnum():
        return bool(terms(cell))
    capital = rf"(?<=\w )(?!I\b)(?=[A-Z])(?i:{cell})\b"
    governed = rf"(?i:\b(?:for|in|during|from) (?:the )?{cell}(?=\W*$| (?:in|for|by|per)\b))"
    return bool(re.search(f"{capital}|{governed}", typed))


def _take_dates(table: Table, question: _Question) -> None:
    periods = re.finditer(r"\b(?:in|for|during) ([a-z]+\b)? ?((?:19|20)\d\d\b)?", question.rest)
    found = next((p for p in periods if (month_named(p[1]) if p[1] else p[2])), None)
    if not found:
        return
    month = month_named(found[1] or "")
    year = int(found[2] or 0)
    for column in table.columns:
        if not column.numbers and (dates := read_months(column.name, column.cells)):
            matching = {
                row
                for row, date in enumerate(dates)
                if date and year in (0, date[0]) and month in (None, date[1])
            }
            period = f"{MONTHS[month - 1].title() if month else ''} {year or ''}".strip()
            question.keep(f"{column.name} in {period}", matching.__contains__)
            question.take(re.escape(found[0].strip()))
            return


def _take_bounds(column: Column, question: _Question) -> None:
    values = column.numbers.values if column.numbers else ()
    while bound := question.take(_BOUND):
        digits = re.sub(r"[^\d.]", "", bound["limit"])
        limit = -Decimal(digits) if "-" in bound["limit"] else Decimal(digits)
        word, sign = ("over", 1) if bound["over"] else ("under", -1)
        matching = {r for r, v in enumerate(values) if v is not None and sign * (v - limit) > 0}
        question.keep(f"{column.name} {word} {limit}", matching.__contains__)
        question.bounded = True


def _key(cell: str) -> str:
    """The same for "Food", "FOOD" and "food."."""
    return cell.casefold().rstrip(".")


def _groups(rows: Sequence[int], by: Column) -> dict[str, list[int]]:
    spelling: dict[str, str] = {}
    groups = defaultdict(list)
    for row in rows:
        cell = by.cells[row] or "(blank)"
        groups[spelling.setdefault(_key(cell), cell)].append(row)
    return groups


def _listed(heading: str, lines: Sequence[str]) -> list[str]:
    more = [f"…and {len(lines) - _MOST_LINES:,} more."] * (len(lines) > _MOST_LINES)
    return [heading, *(f"• {line}" for line in lines[:_MOST_LINES]), *more]


def _count(question: _Question, by: Column | None, named: Sequence[Column]) -> list[str]:
    rows, where = question.rows, question.where
    if by:
        groups = sorted(_groups(rows, by).items(), key=lambda group: -len(group[1]))
        return _listed(f"Rows by {by.name}{where}:", [f"{k}: {len(v):,}" for k, v in groups])
    different = [
        f"{column.name} has {counted(len(_groups(rows, column)), 'different value')}."
        for column in named
    ]
    return [f"{counted(len(rows), 'row')}{where}.", *different]


def _measure(
    table: Table, column: Column, question: _Question, asks: list[str], by: Column | None
) -> list[str]:
    numbers, name, where = column.numbers, column.name, question.where
    assert numbers
    values = {row: value for row in question.rows if (value := numbers.values[row]) is not None}
    if not values or not numbers.comparable:
        return [*numbers.caveats] if values else [f"No row has a number in {name}{where}."]
    lines = []
    groups = _groups(list(values), by) if by else {}
    sums = [ask for ask in asks if ask not in _EXTREMES]
    # "Which shop had the highest amount" may mean one row or a shop's total, so give both.
    if by and (sums or len(groups) < len(values)):
        ask = sums[0] if sums else "Total"
        figures = {key: _FUNCTIONS[ask]([values[r] for r in rows]) for key, rows in groups.items()}
        ranked = sorted(figures, key=figures.__getitem__, reverse="Lowest" not in asks)
        shown = [f"{key}: {_shown(figures[key], numbers)}" for key in ranked]
        lines += _listed(f"{ask} {name} by {by.name}{where}:", shown)
        asks = [] if sums else asks
    for ask in asks:
        figure = _FUNCTIONS[ask](list(values.values()))
        over = counted(len(values), "row")
        lines.append(f"{ask} {name}{where}: {_shown(figure, numbers)}, from {over}.")
        if ask in _EXTREMES:
            holders = [row for row, value in values.items() if value == figure]
            lines += [f"• {excerpt(table.row(row), 300)}" for row in holders[:3]]
    return [*lines, *numbers.caveats]
