"""Read a column's numbers and dates by the one convention that fits all of it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from bot.language.times.grammar.rule import MONTHS
from bot.media.tables.lexicon import book, sign_of

CLOCK = ":"
"""The unit of a length of time such as 1:32:05, whose value counts its last part."""
_BLANK = re.compile(r"(?i)\s*(?:[£$€]? *[-–—?.]+|#?n/?a|nan|null|none|nil|\\n)?\s*")
_SHAPE = str.maketrans("12345678", "99999999")
_ZERO = Decimal()


@dataclass(frozen=True)
class Numbers:
    name: str
    values: Sequence[Decimal | None]
    """One for each row."""
    units: str | Sequence[str] = ""
    """One for all rows, or one for each."""
    caveats: Sequence[str] = ()
    how: str = ""
    """Which rows have a value, as in "with a negative Amount"."""

    def unit(self, row: int) -> str:
        return self.units if isinstance(self.units, str) else self.units[row]

    def joined(
        self, other: "Numbers", name: str, join: Callable[[Decimal, Decimal], Decimal]
    ) -> "Numbers":
        """Row by row. A blank beside a number counts as nought."""
        values = [
            None if one is None and two is None else join(one or _ZERO, two or _ZERO)
            for one, two in zip(self.values, other.values, strict=True)
        ]
        units = self.units or other.units
        if other.units and other.units != units:
            mine = enumerate(self.values)
            units = [(self if value else other).unit(row) for row, value in mine]
        return Numbers(name, values, units, [*dict.fromkeys([*self.caveats, *other.caveats])])

    def only(self, rows: Sequence[object], name: str, how: str) -> "Numbers":
        """The sizes of the values in the rows that are true."""
        pairs = zip(self.values, rows, strict=True)
        values = [abs(value) if value and kept else None for value, kept in pairs]
        return replace(self, name=name, values=values, how=how)


class _Form(NamedTuple):
    digits: slice
    sign: str
    unit: str
    points: str
    """The decimal marks with which it is a number."""
    side: str


@cache
def _amount() -> re.Pattern[str]:
    unit = r"[A-Z]{0,2}[$€£¥₹₽₩₺]|%|(?:" + "|".join(book("columns")["units"].split()) + r")\.?"
    side = r"[(\[]?(?i:[DC]R|DB|debit|credit)\.?[)\]]?"
    return re.compile(
        rf"""\s*(?:='?"|')?(?:(?P<led>{side})\ ?)?
        (?P<before>[-+(]?)\ ?(?P<prefix>{unit})?\ ?(?P<sign>[-+(]?)
        (?P<digits>(?P<plain>[.,]?[09](?:[09.,' ]{{0,30}}[09])?)\.?(?:[eE][-+]?[09]{{1,2}})?)
        \)?\ ?(?P<suffix>{unit})?(?P<after>[-)]?)\ *(?P<side>{side})?\.?"?\s*""",
        re.VERBOSE,
    )


@lru_cache(4096)
def _form(shape: str) -> _Form | None:
    """`shape` is a cell with 9 for each digit but 0, which many cells share."""
    if len(shape) > 60 or not (found := _amount().fullmatch(shape)):
        return None
    points = ""
    for point, group in (".", "[, ']"), (",", "[. ']"):
        # Groups of two are India's lakhs and crores.
        whole = rf"\d*|9\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
        points += point * bool(re.fullmatch(rf"(?:{whole})(?:[{point}]\d*)?", found["plain"]))
    is_negative = set("-(") & {found["before"], found["sign"], found["after"]}
    unit = found["prefix"] or found["suffix"] or ""
    side = (found["side"] or found["led"] or "").lstrip("([")[:1].upper()
    form = _Form(slice(*found.span("digits")), "-" * bool(is_negative), unit, points, side)
    return form if points else None


def _plain(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "")
    return text.replace("−", "-").replace("–", "-").replace("’", "'")


def is_blank(cell: str) -> bool:
    return len(cell) < 20 and _BLANK.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return _form(_plain(cell).translate(_SHAPE)) is not None


def is_currency(word: str) -> bool:
    return bool(sign_of(word)) or word in book("columns")["units"].split()


def is_clock(cell: str) -> bool:
    return re.fullmatch(r"\s*\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,6})?\s*", cell) is not None


def read_numbers(name: str, cells: Sequence[str], likely_point: str) -> Numbers:
    """DR and CR after a number become its sign. `likely_point` settles a case like 1,234."""
    text = _plain("\0".join(cells))
    # As bytes, because a £ makes the same work on text ten times slower.
    nines = text.encode(errors="replace").translate(bytes.maketrans(b"12345678", b"9" * 8))
    shapes = nines.decode().split("\0")
    counts = Counter(shapes)
    forms = {shape: form for shape in counts if (form := _form(shape))}
    fits = {p: sum(counts[shape] for shape, f in forms.items() if p in f.points) for p in ".,"}
    point = max(".,", key=lambda each: (fits[each], each == likely_point))
    others = {s for s, form in forms.items() if point not in form.points and not form.side}
    forms = {shape: form for shape, form in forms.items() if point in form.points}
    # Where only one side is marked, the unmarked amounts are the other.
    sides = {form.side for form in forms.values()}
    out = {"D"} if "D" in sides else {""} if "C" in sides else set()
    cut = {s: ("-" if f.side in out else f.sign, f.digits) for s, f in forms.items()}
    bare = text.replace("," if point == "." else ".", "_").replace(",", ".")
    bare = bare.replace(" ", "_").replace("'", "_")  # Decimal passes over underscores.
    values = [
        Decimal(form[0] + cell[form[1]]) if form else None
        for cell, form in zip(bare.split("\0"), map(cut.get, shapes), strict=True)
    ]
    # A workbook has 141.99 as a number, beside "2 150,00" that was typed as text.
    for at in (at for at, shape in enumerate(shapes) if shape in others) if others else ():
        values[at] = read_numbers(name, [cells[at]], likely_point).values[0]
    unread = [s for s in counts if s not in forms and s not in others and not is_blank(s)]
    odd = [cells[shapes.index(shape)] for shape in unread[:4]]
    caveats = _unreadable(name, odd)
    unsure = next((shape for shape in forms if re.search(r"[.,]\d", shape)), None)
    if fits["."] == fits[","] and unsure and (point in unsure or "." in unsure):
        role = "the decimal point" if point in unsure else "a thousands separator"
        caveats.append(f"In {name} I took the mark in “{cells[shapes.index(unsure)]}” as {role}.")
    units = {form.unit for form in forms.values()} - {""}
    if len(units) > 1:
        return Numbers(name, values, [forms[s].unit if s in forms else "" for s in shapes], caveats)
    return Numbers(name, values, "".join(units), caveats)


def read_clocks(name: str, cells: Sequence[str]) -> Numbers:
    def value(cell: str) -> Decimal:
        parts = enumerate(reversed(cell.split(":")))
        return sum((Decimal(part) * 60**place for place, part in parts), _ZERO)

    odd = [cell for cell in dict.fromkeys(cells) if not (is_clock(cell) or is_blank(cell))]
    unit = CLOCK * max(cell.count(":") for cell in cells if is_clock(cell))
    values = [value(cell) if is_clock(cell) else None for cell in cells]
    return Numbers(name, values, unit, _unreadable(name, odd))


def _unreadable(name: str, odd: Sequence[str]) -> list[str]:
    shown = ", ".join(f"“{cell[:20]}”" for cell in odd[:3]) + ", …" * (len(odd) > 3)
    return [f"In {name} I left out what I can't read as a number: {shown}."] if odd else []


def written(value: Decimal, unit: str = "") -> str:
    if unit.startswith(CLOCK):
        minutes, seconds = divmod(round(value, 2), 60)
        head = f"{minutes // 60}:{minutes % 60:02}" if unit[1:] and minutes > 59 else f"{minutes}"
        return f"{head}:{seconds:05.2f}".removesuffix(".00")
    places = 2 if abs(value) >= 1 or not value else min(2 - value.adjusted(), 12)
    rounded = Context(prec=300, rounding=ROUND_HALF_UP).quantize(value, Decimal(10) ** -places)
    digits = re.sub(r"(\.\d\d\d*?)0+$", r"\1", f"{abs(rounded):,f}").removesuffix(".00")
    sign = "-" * (value < 0)
    if unit == "%" or unit[-1:].isalpha():
        return f"{sign}{digits}{' ' * (unit != '%')}{unit}"
    return f"{sign}{unit}{digits}"


_NAMED = "|".join(f"{month[:3]}(?:{month[3:]}|t)?" for month in MONTHS)
_YEAR = r"(?P<year>(?:19|20)?\d\d)"
_NUMERIC = re.compile(rf"(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)[-/.]{_YEAR}")
_DATES = [
    re.compile(each, re.IGNORECASE)
    for each in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
        rf"(?P<day>\d\d?)(?:st|nd|rd|th)?[-/. ]*(?P<month>{_NAMED})[-/., ']*{_YEAR}",
        rf"(?P<month>{_NAMED})[-/. ]+(?P<day>\d\d?)(?:st|nd|rd|th)?[-/, ]+{_YEAR}",
        rf"(?P<month>{_NAMED})[-/. ']+{_YEAR}",
    )
]
_AROUND = re.compile(
    r"^[\s']*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?|(?:,? |T| at )\d\d?:\d\d.*|\s+$",
    re.IGNORECASE,
)


def without_times(cells: Sequence[str]) -> Sequence[str]:
    """So that a long column has few different cells."""
    text = "\0".join(cells)
    return re.sub(r":\d\d[^\0]*", ":00", text).split("\0") if ":" in text else cells


@lru_cache(4096)
def read_date(cell: str, day_first: bool = True, *, counted: bool = False) -> date | None:
    """`counted` allows 20270131, and a spreadsheet's count of days."""
    cell = _AROUND.sub("", _plain(cell[:60]))
    if counted and re.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?", cell):
        return date(1899, 12, 30) + timedelta(int(cell[:5]))
    if counted and re.fullmatch(r"(?:19|20)\d{6}", cell):
        cell = f"{cell[:4]}-{cell[4:6]}-{cell[6:]}"
    if found := _NUMERIC.fullmatch(cell):
        day, month = found.group(*(("one", "other") if day_first else ("other", "one")))
    elif found := next(filter(None, (each.fullmatch(cell) for each in _DATES)), None):
        day, month = found.groupdict().get("day", "1"), found["month"]
    else:
        return None
    year = int(found["year"])
    try:
        return date(year + (year < 100) * (2000 if year < 60 else 1900), month_of(month), int(day))
    except ValueError:
        return None


def month_of(word: str) -> int:
    return int(word) if word.isdigit() else [m[:3] for m in MONTHS].index(word[:3].lower()) + 1


def date_orders(cells: Collection[str]) -> tuple[list[bool], str]:
    """Whether the day comes first: one answer, or both with a date that shows the doubt."""
    found = [each for cell in cells if (each := _NUMERIC.fullmatch(_AROUND.sub("", cell[:60])))]
    day_first = any(int(each["one"]) > 12 for each in found)
    month_first = any(int(each["other"]) > 12 for each in found)
    doubt = next((each for each in found if int(each["one"]) != int(each["other"])), None)
    if doubt and day_first == month_first and doubt["mark"] != ".":
        return [True, False], doubt[0]
    return [day_first or not month_first], ""
