"""A file's bytes as rows of text: CSV as banks export it, or each sheet of a workbook."""

import csv
import datetime
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from bot.core.errors import PocketdeskError
from bot.core.text import decode_text
from bot.media.archives import check_archive

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
MOST_CELLS = 10_000_000
_MOST_UNPACKED = 500 * 2**20
_DELIMITERS = "\t;,|"
_ZIP, _OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"

Row = list[str]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    point: str = "."
    """The likelier decimal mark, for a number such as 1,234."""


def read_sheets(name: str, data: bytes) -> list[Sheet]:
    """By what the bytes are, since banks name text files .xls."""
    if data.startswith((_ZIP, _OLD_OFFICE)):
        return _from_workbook(name, data)
    text = decode_text(data, name).text
    if text.lstrip().startswith("<"):
        raise PocketdeskError(f"{name} is a web page inside. Open it and save it as xlsx or CSV.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\0", "").rstrip("\x1a")
    if hint := re.match(r'(?i)"?sep=(.)"?[^\n]*\n', text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:50_000], each))
    check_size(name, text.count(delimiter) + text.count("\n"))
    return [Sheet("", _from_text(name, text, delimiter), "," if delimiter == ";" else ".")]


def check_size(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise PocketdeskError(f"{name} has over {MOST_CELLS:,} cells, more than I work with.")


def _regularity(sample: str, delimiter: str) -> float:
    """How many lines split into the same number of cells, if more than one."""
    sample = _tightened(sample, delimiter)
    widths = Counter[int]()
    for strict in True, False:  # Lines count twice as far as their quotes close at it.
        rows = csv.reader(
            io.StringIO(sample), delimiter=delimiter, skipinitialspace=True, strict=strict
        )
        with suppress(csv.Error):
            widths.update(len(row) for row in islice(rows, 200) if len(row) > 1)
    return max((count + width / 1000 for width, count in widths.items()), default=0)


def _tightened(text: str, delimiter: str) -> str:
    """Spaces after a closing quote are harmless; a quote left open would swallow rows."""
    return re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.MULTILINE)


def _from_text(name: str, text: str, delimiter: str) -> list[Row]:
    text = _tightened(text, delimiter)
    # Tab-separated files often quote nothing, and write inches as 5".
    quote = None if delimiter == "\t" and text.count('"') % 2 else '"'
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True, quotechar=quote
    )
    rows: list[Row] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise PocketdeskError(
            f"{name} has a quotation mark out of place near line {len(rows) + 1}. "
            "Mend it, or export the file again."
        ) from error
    return rows


def _from_workbook(name: str, data: bytes) -> list[Sheet]:
    import python_calamine as calamine

    if data.startswith(_ZIP):
        check_archive(data, name, _MOST_UNPACKED)
    sheets, cells = [], 0
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for each in book.sheets_metadata:
            if each.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(each.name)
                check_size(name, cells := cells + sheet.height * sheet.width)
                sheets.append(Sheet(each.name, [list(map(_text, r)) for r in sheet.to_python()]))
    except calamine.PasswordError as error:
        raise PocketdeskError(f"{name} is locked with a password. Send an open copy.") from error
    except calamine.CalamineError as error:
        raise PocketdeskError(f"{name} is a damaged spreadsheet, so I can't read it.") from error
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = f"{cell:.15g}"  # What a spreadsheet shows: 0.3, not 0.30000000000000004.
        return text + "0" * (text[-4:-3] == ".")  # 1.234 could be read as over a thousand.
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell).strip()
