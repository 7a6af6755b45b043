"""Find the table in a sheet: its header, its rows, and the titles and totals around them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise, takewhile

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.language.times.grammar.rule import MONTHS, WEEKDAYS
from bot.media.tables.cells import is_blank, is_clock, is_number, read_date, read_numbers
from bot.media.tables.lexicon import book, entries, key, mentions, names
from bot.media.tables.sheets import Row, Sheet, check_size

_SAMPLE, _FOOT, _LONGEST_RUN = 200, 8, 500


@dataclass(frozen=True)
class Layout:
    name: str
    title: str
    header: Row
    rows: list[Row]
    """None is shorter than the header."""
    left_out: Sequence[Row]
    point: str
    caveat: str = ""
    unfolded: bool = False
    """A row stands for one month's or day's cell of a row in the file."""


def find_layouts(file: str, sheet: Sheet) -> list[Layout]:
    """A sheet may hold several tables, one under the other or side by side."""
    blocks = [part for block in _stacked(sheet.rows) for part in _side_by_side(block)]
    found = [each for block in blocks if (each := _layout(file, sheet, block)).rows]
    if not found[1:]:
        return found
    return [
        replace(each, name=excerpt(each.title, 30) or f"{each.name} table {at}".strip())
        for at, each in enumerate(found, 1)
    ]


def _stacked(rows: list[Row]) -> list[list[Row]]:
    """After a gap, another header over figures starts a new table."""
    if not (filled := list(filter(any, rows))):
        return []
    header = filled[start := _header_index(filled)]
    if len(filled) == len(rows):  # With no gap, a header is known by a name that it shares.
        shared = {*_filled(header)}
        ends = [at for at in range(start + 2, min(len(rows), _SAMPLE)) if shared & {*rows[at]}]
        for at in reversed(ends):
            while at > start + 2 and not any(map(_is_value, rows[at - 1])):
                at -= 1
            rows = [*rows[:at], [], *rows[at:]]
    blocks = [list(run) for is_filled, run in groupby(rows, any) if is_filled]
    tables, has_begun = [blocks[0]], header in blocks[0]
    for block in blocks[1:]:
        if has_begun and _could_be_a_header(header) and _is_a_table(block, header):
            tables.append(block)
        else:
            tables[-1] += block
        has_begun = has_begun or header in block
    return tables


def _is_a_table(block: list[Row], header: Row) -> bool:
    """It opens with a full row of names: under a title, or new ones that columns often have."""
    *titles, top = [*takewhile(lambda row: not any(map(_is_value, row)), block[:6])] or [[]]
    under = block[len(titles) + 1 :][:1]
    if not (under and _filled(top)[1:] and all(map(str.strip, top[1 : _reach(under[0])]))):
        return False
    usual = {name.lstrip("=") for _, each in book("columns")["numbers"] for name in entries(each)}
    is_known = {*_filled(top)} & {*header} or usual & {*key(" ".join(top)).split()}
    return bool(titles or (is_known and _filled(top) != _filled(header)))


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """An empty column parts two tables, if names repeat beyond it or one table is longer."""
    start = _header_index(rows)
    header = rows[start]
    for gap in (at for at in range(2, _reach(header) - 2) if not header[at].strip()):
        if any(row[gap : gap + 1] not in ([], [""]) for row in rows):
            continue
        left = [row[:gap] for row in rows if any(row[:gap])]
        right = [row[gap + 1 :] for row in rows if any(row[gap + 1 :])]
        repeats = {*_filled(header[:gap])} & {*header[gap:]}
        is_uneven = abs(len(left) - len(right)) > start + 1
        if _could_be_a_header(header) and (repeats or is_uneven):
            return [left, *_side_by_side(right)]
    return [rows]


def _layout(file: str, sheet: Sheet, rows: list[Row]) -> Layout:
    start = _header_index(rows)
    header, body = [" ".join(cell.split()) for cell in rows[start]], rows[start + 1 :]
    if not _could_be_a_header(header):
        header, body = [""] * len(header), rows[start:]
    width = _width(file, header, body)
    header = (header + [""] * width)[:width]
    if body and min(map(len, body)) < width:
        body = [row + [""] * (width - len(row)) for row in body]
    title = " ".join(chain.from_iterable(row for row in rows[:start] if len(_filled(row)) == 1))
    # With no header, nothing proves that the figures above the first full row are not data.
    above = [row for row in rows[:start] if not any(header) and any(map(is_number, row))]
    layout = Layout(sheet.name, title, header, body, above, sheet.point)
    return _by_weekday(file, _unfolded(_carried_down(_without_asides(layout, rows[start]))))


def _carried_down(layout: Layout) -> Layout:
    """A day or a heading that is written once, or in a merged cell, holds for the rows below."""
    cells = [row[0].strip() for row in layout.rows[:_SAMPLE]]
    given = [*filter(None, cells)]
    is_sparse = 1 < len(given) < 0.8 * len(cells) and cells[0] and len({*given}) == len(given)
    if not (is_sparse and layout.header[0]) or any(map(is_number, given)):
        return layout
    rows, last = [], ""
    for row in layout.rows:
        rows.append([last := row[0].strip() or last, *row[1:]])
    return replace(layout, rows=rows, caveat=f"I took a blank {layout.header[0]} as the one above.")


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell.strip()]


def _reach(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell.strip()), default=0)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_clock(cell) or _is_date(cell)


def _is_date(cell: str) -> bool:
    return bool(read_date(cell) or read_date(cell, False))


def _header_index(rows: Sequence[Row]) -> int:
    """Past titles, comments, "Account: 1234" lines and a summary above the table."""
    sizes = [len(_filled(row)) for row in rows[:_SAMPLE]]
    usual = max(Counter(sizes).items(), key=lambda pair: pair[0] ** 2 * pair[1])[0]
    full = [
        index
        for index, row in enumerate(rows[:40])
        # The corner above the rows' names is often empty.
        if sizes[index] + (not row[0] and _reach(row) >= usual > 1) >= usual
        and not (re.match(r"#\s|//", row[0]) and _reach(row) < usual)
    ]
    for at, following in pairwise(full[:6]):
        is_narrow = _reach(rows[at]) < _reach(rows[following])
        is_a_label = rows[at][0].rstrip().endswith(":")
        if not (is_a_label or (is_narrow and _could_be_a_header(rows[following]))):
            return at
    return full[:6][-1] if full else 0


def _could_be_a_header(row: Row) -> bool:
    """It has no values, unless those are years, or the days of a register."""
    values = [cell for cell in row if _is_value(cell)]
    are_years = all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in values)
    return are_years or (len(values) > 1 and all(map(_is_date, values)))


def _width(file: str, header: Row, body: Sequence[Row]) -> int:
    width = max(map(len, [header, *body]))
    check_size(file, width * len(body))
    long = [row for row in body if any(row[len(header) :])] if width > len(header) else []
    if 0 < len(long) < len(body) and any(header):
        raise PocketdeskError(
            f"In {file}, the row “{excerpt(', '.join(long[0]))}” has {len(long[0])} cells, but the "
            f"header has {len(header)}. Put quotes round any cell that holds the separator."
        )
    return width if long else len(header)


def _without_asides(layout: Layout, header_row: Row) -> Layout:
    """Totals, notes, units and repeated headers go, and headings become a column."""
    header, rows = layout.header, layout.rows
    sample = [row for row in rows[:_SAMPLE] if len(_filled(row)) > 1]
    if not sample:
        kept = [row for row in rows if key(row[0]) not in names("totals")]
        totals_only = [row for row in rows if key(row[0]) in names("totals")]
        return replace(layout, rows=kept, left_out=[*layout.left_out, *totals_only])
    lone = [at for at, row in enumerate(rows) if len(row) - row.count("") == 1]
    lone = [at for at in lone if not any(map(_is_value, rows[at])) or len(header) > 2]
    totals = set(_totals(rows, sample, layout.point))
    lone = [at for at in lone if at not in totals]
    headings = [at for at in lone if at + 1 < len(rows) and at + 1 not in lone]
    is_headed = len(headings) > 1 and headings[0] == 0
    # In a narrow table, a name alone is a row whose number is missing.
    ends = next((at for at in reversed(range(len(rows))) if at not in {*lone[-_FOOT:]}), 0)
    gone = totals | {at for at in lone if len(header) > 3 or at > ends or rows[at][0][:1] == "#"}
    foot = range(len(rows))[: -_SAMPLE - 1 : -1]
    undated = [*takewhile(lambda at: not any(map(_is_date, rows[at])), foot)]
    above = rows[: min(len(rows) - len(undated), _SAMPLE)]
    if above[2:] and all(_is_date(row[0]) for row in above):  # a summary under a diary
        gone.update(undated)
    if _is_units(rows[0]) and any(map(is_number, sample[-1])):
        gone.add(0)
    left_out = [rows[at] for at in sorted(gone) if not (is_headed and at in headings)]
    if is_headed:
        header, gone = ["Section", *header], gone | {*headings}
        spans = pairwise([*headings, len(rows)])
        rows = [[_filled(rows[at])[0], *row] for at, end in spans for row in rows[at:end]]
    if gone or (any(header) and header_row in rows):
        repeated = header_row if any(header) else None
        rows = [row for at, row in enumerate(rows) if at not in gone and row != repeated]
    return replace(layout, header=header, rows=rows, left_out=[*layout.left_out, *left_out])


def _is_units(row: Row) -> bool:
    is_unnamed = not row[0] or row[0][0] in "-(["
    return is_unnamed and all(len(cell) <= 8 and not re.search(r"\d", cell) for cell in row)


def _totals(rows: Sequence[Row], sample: Sequence[Row], point: str) -> Iterator[int]:
    def labels(row: Row) -> Row:
        return [cell for cell in row if not (is_blank(cell) or is_number(cell))]

    fewest = sorted(len(labels(row)) for row in sample)[len(sample) // 3]
    is_dated = sum(any(map(_is_date, row)) for row in sample[:20]) > len(sample[:20]) / 2
    foot = range(max(len(rows) - _FOOT, 0), len(rows))
    small = {*names("totals"), *names("last_lines"), *names("beside_totals")}
    for at in sorted({*_with_a_word(rows, names("totals")), *foot}):
        cells = labels(rows[at])
        said = [
            c for c in cells if mentions(c, "totals") or (at in foot and mentions(c, "last_lines"))
        ]
        words = [word for cell in said for word in key(cell).split() if word.isalpha()]
        is_plain = bool(said) and small.issuperset(set(words) - {*MONTHS})
        if is_dated and any(map(_is_date, cells)):
            # A shop may be called Total.
            is_total = is_plain and len(words) > 1 and "net" not in words[:1]
        elif said:
            is_total = is_plain and said[0] == cells[0]  # Elsewhere it may be a category.
            is_total = is_total or len(cells) < fewest or _adds_up(rows, at, point)
        else:
            is_total = fewest > 0 and not cells and at in foot and _adds_up(rows, at, point)
        if is_total:
            yield at


def _with_a_word(rows: Sequence[Row], words: Sequence[str]) -> Iterator[int]:
    lines = list(map(" ".join, rows))
    text = " ".join(lines).lower()
    for word in filter(text.__contains__, words):
        yield from (at for at, line in enumerate(lines) if word in line.lower())


def _adds_up(rows: Sequence[Row], at: int, point: str) -> bool:
    """Whether one of its numbers is the sum of those just above it, or of all."""
    above = rows[: at + 1] if at >= len(rows) - _FOOT else rows[max(at - _LONGEST_RUN, 0) : at + 1]
    place = max((place for place, cell in enumerate(rows[at]) if is_number(cell)), default=None)
    if place is None:
        return False
    *values, rest = read_numbers("", [row[place] for row in above], point).values
    for value in filter(None, reversed(values)):
        if rest is not None and not (rest := rest - value):
            return True
    return False


def _unfolded(layout: Layout) -> Layout:
    """A column for each month becomes a Month and an Amount, as if each cell had its own row."""
    header = layout.header
    months = [at for at, name in enumerate(header) if key(name) in MONTHS or _is_date(name)]
    cells = [row[at] for row in layout.rows[:_SAMPLE] for at in months if not is_blank(row[at])]
    is_a_register = {*map(key, cells[:_SAMPLE])} <= {*names("yes"), *names("no")}
    if len(months) < 2 or not (is_a_register or sum(map(is_number, cells)) > len(cells) / 2):
        return layout
    kept = [
        at
        for at in range(len(header))
        if at not in months and not any(is_number(row[at]) for row in layout.rows[:_SAMPLE])
    ]
    others = [header[at] for at in range(len(header)) if at not in (*kept, *months) and header[at]]
    rows = [
        [*(row[at] for at in kept), header[month], row[month]]
        for row in layout.rows
        for month in months
    ]
    caveat = f"I counted the columns of each month or day, not {', '.join(others)}." * bool(others)
    caveat = f"{layout.caveat} {caveat}".strip()
    when = "Month" if any(key(header[at]) in MONTHS for at in months) else "Date"
    header = [*(header[at] for at in kept), when, "Present" if is_a_register else "Amount"]
    return replace(layout, header=header, rows=rows, caveat=caveat, unfolded=True)


def _by_weekday(file: str, layout: Layout) -> Layout:
    """A rota with a column for each day becomes a row for each shift, if nothing is lost."""
    header, sample = layout.header, layout.rows[:_SAMPLE]
    days = [at for at, name in enumerate(header) if key(name).partition(" ")[0] in WEEKDAYS]
    others = [at for at in range(len(header)) if at not in days]
    rates = [at for at in others if "rate" in key(header[at]).split()]  # They hold for each day.
    sums = [at for at in others if days[2:] and any(is_number(row[at]) for row in sample)]
    sums = [at for at in sums if at not in rates]
    if not days[2:] or not all(mentions(header[at], "totals") for at in sums) or sums[1:]:
        return layout
    kept = [at for at in others if at not in sums]
    cells = [row[at] for row in sample for at in days if not is_blank(row[at])]
    name = "Present" if {*map(key, cells)} <= {*names("yes"), *names("no")} else "Shift"
    if sum(map(is_number, cells)) > len(cells) / 2:
        is_hours = rates or mentions(" ".join([file, layout.title, *header]), "hours")
        name = "Hours" if is_hours else "Amount"
    rows = [
        [*(row[at] for at in kept), header[day], row[day]]
        for row in layout.rows
        for day in days
        if row[day].strip(" 0.-") and (name != "Hours" or is_number(row[day]))
    ]
    return replace(layout, header=[*(header[at] for at in kept), "Day", name], rows=rows)


def together(layouts: Sequence[Layout], what: str) -> Layout | None:
    """Sheets or files with the same columns as one table, unless they repeat each other's rows."""
    first = layouts[0]
    if len({key(" ".join(each.header)) for each in layouts}) > 1:
        return None
    rows = [set(map(tuple, each.rows)) for each in layouts]
    if any(mentions(each.name, "totals") or key(each.name) == "summary" for each in layouts) or (
        sum(map(len, rows)) > len(set().union(*rows)) and any(map(_is_date, chain(*first.rows[:5])))
    ):
        return None
    return replace(
        first,
        name="",
        header=[*first.header, what],
        rows=[[*row[: len(first.header)], each.name] for each in layouts for row in each.rows],
        left_out=[row for each in layouts for row in each.left_out],
        caveat=f"I read {', '.join(each.name for each in layouts)} as one table. {first.caveat}",
    )
