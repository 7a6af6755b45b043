"""Questions about tables, and a strict judge of answers. See tests/bench/table_sets/dev.toml."""

import csv
import io
import re
import tomllib
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from tests.support.sheets import WRITERS

TODAY = date(2027, 3, 2)
SETS = Path(__file__).parents[1] / "bench" / "table_sets"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DATE = rf"\d+[-/]\d+[-/]\d+( [\d:]+)?|\d+\.\d+\.\d+|(?:\d\d?[ -])?{_MONTH}[ -]\d+"
_CONDITIONS = re.compile(r" \((?:[^()]|\([^()]*\))*\)(?=:|$)", re.MULTILINE)


def tables_in(path):
    """Of one set, or of each in a folder."""
    paths = sorted(path.glob("*.toml")) if path.is_dir() else [path]
    return [table for each in paths for table in tomllib.loads(each.read_text("utf-8"))["table"]]


def saved_as(table, form):
    """Its name and bytes. A workbook has numbers and dates where a spreadsheet would see them."""
    name, text = table["name"], table["text"]
    if form == "csv":
        return name, text.encode()
    delimiter = max(",;\t", key=text.count)
    rows = list(csv.reader(io.StringIO(text), delimiter=delimiter))
    forms = ["%Y-%m-%d", "%d.%m.%y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%y"]
    forms += ["%d/%m/%Y"] * bool(re.search(r"\b(?:1[3-9]|[23]\d)/\d\d/", text))
    forms += ["%m/%d/%Y"] * bool(re.search(r"\b\d\d/(?:1[3-9]|[23]\d)/", text))
    one_currency = len(set(re.findall("[£$€]", text))) < 2

    def typed(cell):
        for each in forms:
            with suppress(ValueError):
                return datetime.strptime(cell, each).date()
        digits = cell.translate(str.maketrans(",.", ".,")) if delimiter == ";" else cell
        digits = re.sub(
            r"^\((.*)\)$", r"-\1", re.sub("[£$€]", "", digits) if one_currency else digits
        )
        is_number = re.fullmatch(
            r"[-+]?(?:0|[1-9]\d{0,9})(?:,\d{2,3})*(?<!,\d\d)(?:\.\d+)?", digits
        )
        return float(digits.replace(",", "")) if is_number else cell

    return f"{Path(name).stem}.{form}", WRITERS[form]({"Sheet1": [[*map(typed, r)] for r in rows]})


def judge(case, answer, *, declines):
    """ "right", "asked" or "wrong". `answer` is without the line that says how it counted.

    A figure counts only after a colon, outside dates and the conditions in brackets. Lines beyond
    those wanted make it wrong, so that a list can't hold the answer by luck."""
    if declines:
        return "right" if case.get("ask") else "asked"
    lines = _CONDITIONS.sub("", answer).splitlines() or [""]
    given = [_figures(line) for line in lines]
    wanted, words = (
        {abs(Decimal(str(each))) for each in case.get("figures", ())},
        case.get("words", ()),
    )
    has_all = wanted <= set().union(*given)
    has_all &= all(word.casefold() in "\n".join(lines).casefold() for word in words)
    bullets = [line for line in lines if line.startswith("•")]
    is_headline = wanted and wanted <= given[0]
    # Ties repeat a figure, and a comparison has its two sides.
    is_tight = is_headline or len(bullets) <= max(len(wanted), len(words), 1) + 2 * bool(wanted)
    is_tight = is_tight or all(any(w.casefold() in b.casefold() for w in words) for b in bullets)
    return "right" if has_all and is_tight and not case.get("ask") else "wrong"


def _figures(line):
    found = re.findall(r"\d[\d,]*(?:\.\d+)?", re.sub(_DATE, "", line).rpartition(": ")[2])
    return {round(Decimal(each.replace(",", "")), 2) for each in found if ": " in line}
