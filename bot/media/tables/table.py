"""Find the table in a CSV file as spreadsheets and banks export it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from bot.core.errors import PocketdeskError
from bot.core.reply import counted, excerpt
from bot.media.tables.cells import Numbers, is_number, read_numbers

MOST_CELLS = 3_000_000
_DELIMITERS = "\t;,|"
_TOTAL = re.compile(r"(?i)(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt):?")
# Numbers that name something; their total means nothing.
_LABEL = re.compile(r"(?i)(?:^|[ _])(?:id|no\.?|#|zip|postcode|code|phone|year|date|sku|isbn)$")
# Full-width letters and digits, and the zero-width space.
_AS_TYPED = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)} | {0x200B: ""}

Row = list[str]


@dataclass(frozen=True)
class Column:
    name: str
    cells: Sequence[str]
    numbers: Numbers | None


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    caveats: Sequence[str]

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def row(self, index: int) -> str:
        cells = ((column.name, column.cells[index]) for column in self.columns)
        return ", ".join(f"{name}: {cell}" for name, cell in cells if cell)

    def rows(self) -> list[str]:
        """Each as a line for the model."""
        return [excerpt(self.row(index), 600) + "\n" for index in range(len(self))]


def read_table(text: str, name: str) -> Table:
    """Blocks on a large file."""
    text = unicodedata.normalize("NFC", text)
    if hint := re.match(r'(?i)"?sep=(.)"?[^\n]*\n', text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:50_000], each))
    rows = _rows(text, delimiter, name)
    if not rows:
        raise PocketdeskError(f"{name} has no rows.")
    start = _header_index(rows)
    header, body = rows[start], rows[start + 1 :]
    if any(map(is_number, header)) and not all(map(_could_be_a_name, header)):
        header, body = [""] * max(map(len, rows[start:])), rows[start:]
    body, caveats = _data_rows(header, body, name)
    width = max(map(len, [header, *body]))
    if width * len(body) > MOST_CELLS:
        raise PocketdeskError(f"{name} has over {MOST_CELLS:,} cells, more than I work with.")
    columns = []
    for index, title in enumerate(header + [""] * (width - len(header))):
        cells = [row[index] if index < len(row) else "" for row in body]
        if title or any(cells):
            counts = cells in ([str(n + first) for n in range(len(cells))] for first in (0, 1))
            is_label = _LABEL.search(title) or (counts and not title)
            title = title or f"column {index + 1}"
            point = "," if delimiter == ";" else "."
            numbers = None if is_label else read_numbers(title, cells, point)
            columns.append(Column(title, cells, numbers))
    return Table(columns, caveats)


def _regularity(sample: str, delimiter: str) -> float:
    """How many lines split into the same number of cells, if more than one."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(reader, 200) if len(row) > 1)
    return max((count + width / 1000 for width, count in widths.items()), default=0)


def _rows(text: str, delimiter: str, name: str) -> list[Row]:
    """The rows that hold anything, without their trailing empty cells."""
    # Spaces after a closing quote are harmless; a quote left open would swallow rows.
    text = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.MULTILINE)
    # Tab-separated files often quote nothing, and write inches as 5".
    quote = None if delimiter == "\t" and text.count('"') % 2 else '"'
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True, quotechar=quote
    )
    rows, line = [], 0
    try:
        for raw in reader:
            line = reader.line_num
            row = [" ".join(cell.translate(_AS_TYPED).split()) for cell in raw]
            while row and not row[-1]:
                row.pop()
            if row:
                rows.append(row)
    except csv.Error as error:
        raise PocketdeskError(
            f"{name} has a quotation mark out of place near line {line + 1}. "
            "Mend it, or export the file again."
        ) from error
    return rows


def _header_index(rows: Sequence[Row]) -> int:
    """Skip titles, comments and "Account: 1234" lines above the table."""
    widest = max(Counter(map(len, rows[:200])).items(), key=lambda pair: pair[0] * pair[1] ** 1.5)
    for index, row in enumerate(rows[:30]):
        filled = sum(map(bool, row))
        is_comment = re.match(r"#.|//", row[0]) and len(row) != widest[0]
        if len(row) >= widest[0] and filled > widest[0] / 2 and not is_comment:
            return index
    return 0


def _could_be_a_name(cell: str) -> bool:
    return not is_number(cell) or re.fullmatch(r"(?:19|20)\d\d", cell) is not None


def _is_units(row: Row) -> bool:
    is_unnamed = not row[0] or row[0][0] in "-(["
    return is_unnamed and all(len(cell) <= 8 and not re.search(r"\d", cell) for cell in row)


def _data_rows(header: Row, body: Sequence[Row], name: str) -> tuple[list[Row], list[str]]:
    kept: list[Row] = []
    skipped: list[str] = []
    if len(body) > 1 and _is_units(body[0]) and any(map(is_number, body[1])):
        skipped, body = [" ".join(filter(None, body[0]))], body[1:]
    end = len(body)
    if len(header) > 1 and sum(len(row) > 1 for row in body) > len(body) / 2:
        while end and len(body[end - 1]) == 1:
            end -= 1
    for index, row in enumerate(body):
        words = [cell for cell in row if cell and not is_number(cell)]
        is_total = len(words) == 1 and _TOTAL.fullmatch(words[0])
        if index >= end or is_total or (len(row) == 1 < len(header) and row[0].startswith("#")):
            skipped.append(" ".join(filter(None, row)))
        elif row != header:
            kept.append(row)
    long = [row for row in kept if len(row) > len(header)]
    if 0 < len(long) < len(kept):
        raise PocketdeskError(
            f"In {name}, the row “{excerpt(', '.join(long[0]))}” has {len(long[0])} cells, but the "
            f"header has {len(header)}. Put quotes round any cell that holds the separator."
        )
    if not skipped:
        return kept, []
    what = counted(len(skipped), "line")
    return kept, [
        f"I left out {what} of totals, units or notes, such as “{excerpt(skipped[0], 40)}”."
    ]
