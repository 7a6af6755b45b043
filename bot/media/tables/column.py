"""One column: what its name and its cells say that it is. It is read only when needed."""

import operator
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, compress, count, islice

from bot.core.reply import excerpt
from bot.media.tables import cells as read
from bot.media.tables.cells import Numbers
from bot.media.tables.lexicon import (
    book,
    entries,
    folded,
    key,
    mentions,
    names,
    pattern_of,
    respelt,
    senses,
)

_MONEY = {"amount", "net", "paid", "owed", "due", "out", "in", "price", "tax", "part", "balance"}
_MONEY |= {"line"}  # Quantity × Price, beside an order's total
_BY_CELLS = {"kind": ["methods"], "status": ["paid", "unpaid", "pending", "cancelled"]}
SAMPLE, _FEW = 200, 50


class Column:
    def __init__(self, name: str, cells: Sequence[str], point: str = ".") -> None:
        self.name, self.cells, self.point = name, cells, point
        self.key = key(respelt(name, "columns"))
        self.short = key(re.sub(r"(?<=\S) *[(\[].*[)\]]", "", name))
        self.sample = [c for c in islice(filter(None, cells), SAMPLE) if not read.is_blank(c)]
        self.kind, self.role = self._kind(), ""
        self.parts = [self]  # and those that it is worked out from
        self.is_per_order = False
        self.role, self.rank = self._role()
        if self.role in ("", "name", "party") and self.kind == "text" and self._is_numbered:
            self.role = "label"  # A shop's export calls an order's number its Name.
        if not self.role and self.is_years:
            self.role = "level"
        if self.role == "label":
            self.kind = "text"
        elif self.kind == "number" and not self.is_money and self._has_a_currency:
            self.role, self.rank = "price" if self.role == "level" else "amount", (True, 10**6)

    def _kind(self) -> str:
        few, is_named = self.sample[:40], mentions(self.key, "dates")
        dates = sum(
            bool(read.read_date(c, counted=is_named) or read.read_date(c, False)) for c in few
        )
        if dates > 0.7 * len(few):
            return "date"
        is_number = sum(read.is_number(c) or read.is_clock(c) for c in few) > len(few) / 2
        return "number" if is_number else "text"

    def _role(self) -> tuple[str, tuple[int, int]]:
        if self.key.rpartition(" ")[2] in names("labels") and self.kind != "date":
            return "label", (True, 0)
        for role, lists in _BY_CELLS.items() if self.sample else ():
            if {*map(key, self.sample[:20])} <= {*chain(*map(names, lists))}:
                return role, (True, 0)  # Payment may say how, or whether.
        # A money column may be empty this month.
        is_side = not self.sample and any(mentions(self.key, f"money_{w}") for w in ("in", "out"))
        roles = book("columns")["numbers" if self.kind == "number" or is_side else "texts"]
        is_a_sum = any(re.search(r"[.,]\d\d$", cell) for cell in self.sample[:20])
        if self.kind == "number" and (is_a_sum or self.name.lower().endswith("s")):
            roles = [each for each in roles if each[0] != "label"]  # Receipts, beside Payments
        if self.short.rpartition(" ")[2] in names("charges"):  # Air time fee
            roles = [each for each in roles if each[0] != "time"]
        if self.kind == "number" and self.name.lower() in ("days", "weeks", "months"):
            return "time", (False, 0)
        for whole in (True, False) if self.kind != "date" else ():
            for place, (role, listed) in enumerate(roles):
                for rank, name in enumerate(entries(listed)):
                    if self.is_called(f"={name.lstrip('=')}" if whole else name):
                        is_loose = not whole and self.kind == "number"
                        return role, (is_loose, 200 * place + 100 * (not whole) + rank)
        is_people = self.kind == "text" and "people" in senses().get(self.short, ())
        return ("person", (True, 10**6)) if is_people else ("", (True, 0))

    @property
    def _is_numbered(self) -> bool:
        """Its cells are one prefix and a serial number, as #1001 and INV-07 are."""
        found = [re.fullmatch(r"([^\d\s]+)\d[\d/-]*\d", cell.strip()) for cell in self.sample]
        return all(found) and len({each[1] for each in found if each}) == 1

    @property
    def _has_a_currency(self) -> bool:
        return bool(re.search("[£$€₹¥]", " ".join([self.name, *self.sample[:20]])))

    @property
    def is_money(self) -> bool:
        is_a_length = self.key.rpartition(" ")[2] in ("hour", "minute")  # Estimate (h)
        return self.role in _MONEY and (self.role == "price" or not is_a_length)

    @property
    def may_be_money(self) -> bool:
        """Unless its heading says what it is, or gives a unit such as (MB)."""
        units = re.findall(r"\((\w+)\)", self.name)
        return self.is_money or not (self.role or any(len(unit) != 3 for unit in units))

    @property
    def is_usual(self) -> bool:
        return 2 * sum(map(bool, self.numbers.values)) > len(self.cells)

    @property
    def is_years(self) -> bool:
        is_a_year = re.compile(r"19[5-9]\d|20[0-4]\d").fullmatch
        return self.kind == "number" and not self.is_money and all(map(is_a_year, self.sample))

    @property
    def is_a_name(self) -> bool:
        return self.role in ("person", "name", "party", "item")

    @property
    def may_be_people(self) -> bool:
        """Billing Name may, and Activity Name or Team may not."""
        others = {*self.short.split()} - {"name", *names("of_people")}
        is_plain = all("people" in senses().get(word, ()) for word in others)
        is_other = self.is_called("team") or self.role in ("status", "kind", "category")
        return not is_other and (self.role != "name" or is_plain)

    @property
    def is_optional(self) -> bool:
        """It says whether something happened: by yes and no, or by a date and a blank."""
        return self.is_flag or (self.kind == "date" and "" in self.distinct)

    @property
    def is_clock(self) -> bool:
        return any(map(read.is_clock, self.sample))

    @property
    def is_a_percentage(self) -> bool:
        return "%" in "".join([self.name, *self.sample[:5]]) or "percent" in self.key

    @property
    def adds_up(self) -> bool:
        is_a_rate = self.role in ("price", "level", "shared") or self.is_a_percentage
        return not (is_a_rate or self.is_clock)

    def shown(self, row: int) -> str:
        return excerpt(self.cells[row], 60)

    def is_named(self, phrase: str) -> bool:
        """Also "check-ins" for Check-in, and "case price" for Price per case."""
        what, per, unit = self.short.partition(" per ")
        others = (self.short, f"{self.short}s", f"{unit} {what}" * bool(per))
        return phrase in others or phrase.replace(" ", "") == self.key.replace(" ", "")

    def is_called(self, name: str) -> bool:
        if name.startswith("="):
            return name[1:] in (self.key, self.short)
        own = (
            self.key if "per" in name.split() else self.key.partition(" per ")[0]
        )  # Rate per night
        return name == f"@{self.role}" or f" {name} " in f" {own} "

    @cached_property
    def numbers(self) -> Numbers:
        if self.is_clock:
            return read.read_clocks(self.name, self.cells)
        return read.read_numbers(self.name, self.cells, self.point)

    @cached_property
    def sizes(self) -> Numbers:
        """Its numbers, without the minus that an export puts on every fee."""
        numbers = self.numbers
        if self.role not in ("part", "tax") or any(value and value > 0 for value in numbers.values):
            return numbers
        return replace(numbers, values=[value and -value for value in numbers.values])

    @cached_property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self.cells))

    @cached_property
    def folded(self) -> list[str]:
        return folded(self.distinct)

    @cached_property
    def text(self) -> str:
        return "\n".join(self.folded)

    def having(self, phrase: str) -> tuple[list[str], list[str]]:
        """The different cells that have this `key` in them, and those of them that are just it."""
        if self._is_codes and not re.search(r"\d", phrase):
            return [], []
        if not all(word[:2] in self.text for word in phrase.split()):
            return [], []
        pattern = pattern_of(phrase)
        if not pattern.search(self.text):
            return [], []
        found = list(compress(count(), map(pattern.search, self.folded)))
        short = (at for at in found if len(self.folded[at]) < 2 * len(phrase) + 12)
        whole = [at for at in short if pattern.fullmatch(f" {self.folded[at].strip()} ")]
        return [self.distinct[at] for at in found], [self.distinct[at] for at in whole]

    @cached_property
    def _is_codes(self) -> bool:
        """Such as TX00012, in which no word need be looked for."""
        return sum(cell.isalnum() and not cell.isalpha() for cell in self.sample) == SAMPLE

    def among(self, name: str) -> list[str]:
        """The different cells that are one of these `names`, if it has few."""
        has_few = self.kind == "text" and len({*self.sample}) < _FEW and len(self.distinct) < _FEW
        return [cell for cell in self.distinct if key(cell) in names(name)] if has_few else []

    def rows_with(self, cells: Collection[str]) -> set[int]:
        return set(compress(count(), map(set(cells).__contains__, self.cells)))

    @cached_property
    def is_flag(self) -> bool:
        """It says yes or no."""
        said = {key(cell) for cell in self.sample}
        return said <= {*names("yes"), *names("no")} and not said <= {"a"}

    @cached_property
    def days(self) -> Sequence[str]:
        return read.without_times(self.cells)


def computed(one: Column, sign: str, other: Column, role: str) -> Column:
    """A column that the file lacks, known by its role alone."""
    column = Column(f"{one.name} {sign} {other.name}", [""] * len(one.cells))
    column.kind, column.role, column.key, column.short = "number", role, "", ""
    column.rank = (True, 0)
    column.parts += [*one.parts, *other.parts]
    join = {"×": operator.mul, "−": operator.sub, "+": operator.add}[sign]
    first = replace(one.sizes, units="") if sign == "×" else one.sizes
    if first.units != one.sizes.units and str(one.sizes.units).startswith(read.CLOCK):
        hour = 60 ** len(one.sizes.units)
        first = replace(first, values=[value and value / hour for value in first.values])
    column.numbers = first.joined(other.sizes, column.name, join)
    return column
