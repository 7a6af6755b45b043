"""A table's columns, and what each is for beside the others."""

import operator
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property, reduce
from itertools import chain, pairwise, permutations
from unicodedata import normalize

from bot.media.tables import cells as read
from bot.media.tables.cells import Numbers
from bot.media.tables.column import SAMPLE, Column, computed
from bot.media.tables.doubt import Picks
from bot.media.tables.layout import Layout
from bot.media.tables.lexicon import key, mentions, names, senses_of


class Table:
    def __init__(self, file: str, layout: Layout) -> None:
        self.layout, self.size = layout, len(layout.rows)
        self.name = f"{file} ({layout.name})" if layout.name else file
        about = f"{file.rpartition('.')[0]} {layout.name} {layout.title[:200]}"
        self.topic = key(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", about) + f" {about}")
        self.columns = []
        self._dates: dict[tuple[Column, bool], list[date | None]] = {}
        for at, name in enumerate(layout.header):
            cells = list(map(operator.itemgetter(at), layout.rows))
            if name or any(cells):
                self.columns.append(Column(name or f"column {at + 1}", cells, layout.point))
        self.dated = sorted(self.of_kind("date"), key=lambda c: mentions(c.key, "side_dates"))
        self._settle_roles()

    def of_kind(self, kind: str) -> list[Column]:
        return [column for column in self.columns if column.kind == kind]

    def called(self, listed: Iterable[str]) -> list[Column]:
        """By names and "@roles", best first."""
        ranked = sorted(self.columns, key=lambda column: column.rank)
        return list(dict.fromkeys(c for name in listed for c in ranked if c.is_called(name)))

    def first(self, *roles: str) -> Column | None:
        return next(iter(self.called(f"@{role}" for role in roles)), None)

    @property
    def lists_people(self) -> bool:
        people = self.first("person", "name")
        return bool(people and not self.is_a_diary and len(people.distinct) == self.size)

    @property
    def is_a_diary(self) -> bool:
        return not all(mentions(column.key, "life_dates") for column in self.dated)

    def _settle_roles(self) -> None:
        """What a name leaves open, the other columns decide."""
        if not any(column.is_a_name for column in self.columns):
            for column in self.called(["=detail"]):
                column.role = column.role.replace("kind", "party")
        self._find_what_is_not_added()
        self._find_balance()
        if not (self.first("out") and self.first("in")):
            for column in self.called(["@out", "@in"]):
                main = self.first("amount", "score")
                is_a_part = (main and _go_together(column, main)) or not column.sample
                is_a_part = is_a_part or mentions(column.key, "extras")
                column.role = "part" if is_a_part else "amount"
        for column in self.called(["@out", "@in"]):
            column.kind = "number"
        self._find_amount()
        self._find_product()
        parts = self.called(["@part"])
        parts = [column for column in parts if column.is_called("total")] or parts
        if len(parts) == 1 and not self.first("amount", "out", "due", "net", "price", "score"):
            # A club's Fee is no part of something else, and a small one beside Paid is.
            is_small = any(2 * _largest(parts[0]) < _largest(c) for c in self.called(["@paid"]))
            parts[0].role = "part" if is_small else "amount"
        self._add_products()
        self._settle_orders()
        self._add_rises()
        if (heads := [c for c in self.called(names("heads")) if c.kind == "number"])[1:]:
            self.columns.append(reduce(lambda a, b: computed(a, "+", b, "tally"), heads))
            self.columns[-1].key = "people"
        given, family = self.called(["=first name"]), self.called(["=last name", "=surname"])
        if given and family:
            whole = map(" ".join, zip(given[0].cells, family[0].cells, strict=True))
            self.columns.append(Column("Name", list(whole)))
            given[0].role = family[0].role = ""

    def _find_what_is_not_added(self) -> None:
        for column in self.of_kind("number"):
            is_an_index = column.name.startswith("column ") and any(
                column.sample == [str(n + s) for n in range(len(column.sample))] for s in (0, 1)
            )
            is_time_of_day = self.dated and column.is_called("=time") and ":" in column.sample[0]
            if is_an_index or (is_time_of_day and not self.called(["distance", "km", "mile"])):
                column.kind, column.role = "text", "label"
            elif column in self.called(names("times_of_day")) and column.is_clock:
                column.role = "level"
        if self.dated and not any(all(c.cells[:SAMPLE]) for c in self.of_kind("text")):
            for column in self.called(["weight"]):
                column.role = "level"  # With nothing else named, it is one body's.
        if any(len(team.distinct) == self.size for team in self.called(["=team", "=player"])):
            for column in self.called(names("shared")):
                column.role = "shared"

    def _find_product(self) -> None:
        """Where one column is another times the quantity, the headings needn't say so."""
        roles = ("", "amount", "net", "price")
        numeric = [column for column in self.of_kind("number")[:10] if column.role in roles]
        unknown = [c for c in numeric if not c.role and all(map(str.isdigit, c.sample))]
        for times in [*self.called(["@quantity", "@time"]), *unknown][:3]:
            for price, whole in permutations(numeric, 2):
                rows = [*filter(all, zip(*map(_few, (times, price, whole)), strict=True))]
                is_product = all(abs(a * b - c) < 0.011 for a, b, c in rows)
                if is_product and price.is_money and any(row[0] != 1 for row in rows):
                    price.role, times.role = "price", times.role or "quantity"
                    whole.role = "net" if whole.role == "net" else "amount"

    def _find_balance(self) -> None:
        """A running balance is never added up, but what each member owes is."""
        numeric = self.of_kind("number")
        is_account = self.dated and len(numeric) > 1 and not self.first("due", "paid")
        for column in numeric:
            runs = (_runs(column, other) for other in numeric[:8] if other is not column)
            if column.role == "balance" and not (is_account or any(runs)):
                column.role = "owed"
            elif self.dated and column.role in ("", "owed") and any(runs):
                column.role = "balance"

    def _find_amount(self) -> None:
        """With no header or a foreign one, a statement's amounts are the column that has signs."""
        unknown = [column for column in self.of_kind("number") if not column.role]
        signed = [c for c in unknown if self.dated and any("-" in cell for cell in c.sample)]
        found = signed or ([] if any(self.layout.header) else unknown)
        if len(found) == 1 and not self.first("amount", "out"):
            found[0].role = "amount"

    def _tell_price_from_sum(self) -> None:
        """A lone Price or Cost is for one piece if it stays the same whatever the quantity."""
        money = self.called(["@price", "@amount"])
        item, quantity = self.first("item", "name", "party"), self.first("quantity")
        if [c.role for c in money] == ["price", "amount"] and quantity and money[1].short == "cost":
            is_a_sum = (
                computed(quantity, "×", money[0], "").numbers.values == money[1].numbers.values
            )
            money[1].role = "amount" if is_a_sum or self.is_a_diary else "price"
        if len(money) != 1 or not (item and quantity) or money[0].short not in ("price", "cost"):
            return
        rows = zip(
            item.cells[:SAMPLE], quantity.numbers.values, money[0].numbers.values, strict=False
        )
        sales = [(name, size, value) for name, size, value in rows if size and value]
        as_prices = len({(name, value) for name, _, value in sales})
        as_sums = len({(name, round(value / size, 2)) for name, size, value in sales})
        if as_prices != as_sums:
            money[0].role = "price" if as_prices < as_sums else "amount"
        elif mentions(f"{self.topic} {quantity.key}", "stock") or any(
            value * 100 % size
            for _, size, value in sales  # No price would give that sum.
        ):
            money[0].role = "price"

    def _add_products(self) -> None:
        self._tell_price_from_sum()
        price, amount = self.first("price"), self.first("amount", "net")
        due, paid = self.first("due"), self.first("paid") or amount
        per = self.called([f"={price.key.partition(' per ')[2]}"]) if price else []
        times = next((c for c in per if c.kind == "number"), self.first("quantity", "time"))
        if price and not amount and times:
            # Stock is worth either price, and what was sold has one.
            prices = [price] if self.dated or times.is_called("sold") else self.called(["@price"])
            self.columns += [computed(times, "×", each, "amount") for each in prices]
        is_bare = price and price.short in ("price", "price paid", "purchase price")
        if price and is_bare and not (amount or self.first("quantity")):
            price.role = "amount"  # Beside Miles or Nights it may be the whole price, so I ask.
            for column in self.called(["@amount"]):
                column.rank = price.rank
        if not due and amount and self.first("paid") and self.first("paid") is not amount:
            due = amount
        if due and paid and due.role == "due":  # Due may be what is left.
            wholes = [c for c in self.of_kind("number") if c not in (due, paid)]
            rests = ([*map(operator.sub, _few(whole), _few(paid))] for whole in wholes)
            due.role = "owed" if _few(due) in rests else due.role
        owed = next(iter(self.called(names("debts_left"))), None)
        if amount and owed and owed.role == "owed" and not (due or self.first("paid")):
            self.columns.append(computed(amount, "−", owed, "paid"))
        elif due and paid and not self.first("owed"):
            self.columns.append(computed(due, "−", paid, "owed"))

    @cached_property
    def orders(self) -> Column | None:
        """The order's number, where a shop's export has a row for each item."""
        for column in self.of_kind("text"):
            is_numbered = all(re.fullmatch(r"#\d+", cell) for cell in column.sample)
            is_named = column.role == "label" and "basket" in senses_of(column.key.split()[0])
            repeats = len({*column.sample}) < len(column.sample)
            if repeats and (is_numbered or is_named) and "" not in column.distinct:
                return column
        return None

    def _settle_orders(self) -> None:
        """An order's total counts once, and its status or buyer holds for all of its rows."""
        price, quantity = self.first("price"), self.first("quantity")
        if not (self.first("item") and self.orders):
            return
        heads: dict[str, int] = {}
        firsts = [heads.setdefault(cell, row) for row, cell in enumerate(self.orders.cells)]
        later = [(row, first) for row, first in enumerate(firsts) if row != first]
        for at, column in enumerate(self.columns):
            cells = column.cells
            is_once = bool(column.sample) and not any(cells[row].strip() for row, _ in later)
            is_repeated = all(cells[row] == cells[first] for row, first in later)
            is_repeated = is_repeated and mentions(column.key, "per_order")
            if column.kind == "text" and is_once and column.role != "item":
                self.columns[at] = Column(column.name, [cells[first] for first in firsts])
            elif column.is_money and column.sample and (is_once or is_repeated):
                cells = [cells[row] * (row == first) for row, first in enumerate(firsts)]
                self.columns[at] = once = Column(column.name, cells, self.layout.point)
                once.role, once.is_per_order = column.role, True
        if price and quantity and any(column.is_per_order for column in self.columns):
            self.columns.append(computed(quantity, "×", price, "line"))

    def _add_rises(self) -> None:
        """What a meter or an odometer went up by, where no column says what was used."""
        if self.called(["used", "usage", "consumption", "distance", "=miles", "=km", "=units"]):
            return
        for meter in self.called(["reading", "odometer"]):
            values = meter.numbers.values if meter.kind == "number" else []
            known = [value for value in values if value is not None]
            if known[1:] and sorted(known) in (known, known[::-1]):
                rise = computed(meter, "−", meter, "rise")
                rise.name = f"Rise in {meter.name}"
                unit = "mile km distance" if meter.is_called("odometer") else "used usage"
                rise.key = f"{meter.key.replace('reading', '')} {unit}"
                steps = iter([Decimal(), *(abs(b - a) for a, b in pairwise(known))])
                rises = [None if value is None else next(steps) for value in values]
                rise.numbers = Numbers(rise.name, rises)
                self.columns.append(rise)

    def measure(self, column: Column) -> Numbers:
        """Its numbers, each in the currency that its cell, its header or its row gives."""
        numbers = column.sizes
        if not isinstance(numbers.units, str) or (column.role and not column.is_money):
            return numbers
        own = set(column.key.split())
        if named := next(filter(read.is_currency, re.findall(r"[A-Z]{3}|\W", column.name)), None):
            return replace(numbers, units=numbers.units or named)
        currencies = [each for each in self.called(["@currency"]) if each.sample]
        if not currencies:
            return numbers
        currency = max(currencies, key=lambda each: len(own.intersection(each.key.split())))
        codes = {cell: normalize("NFKC", cell).strip(" .").upper() for cell in currency.distinct}
        if len(found := set(codes.values())) == 1:
            return replace(numbers, units=numbers.units or found.pop())
        return replace(numbers, units=list(map(codes.__getitem__, currency.cells)))

    def day_first(self, picks: Picks) -> bool:
        orders, doubt = self._orders
        options = {"Day first" if order else "Month first": order for order in orders}
        return picks.choose(f"Does {doubt} have the day or the month first?", options, "all")

    @cached_property
    def _orders(self) -> tuple[list[bool], str]:
        return read.date_orders(dict.fromkeys(chain(*(each.days for each in self.dated))))

    def dates(self, column: Column, picks: Picks) -> list[date | None]:
        if (known := (column, self.day_first(picks))) not in self._dates:
            days = {day: read.read_date(day, known[1], counted=True) for day in set(column.days)}
            self._dates[known] = list(map(days.__getitem__, column.days))
        return self._dates[known]


def _few(column: Column) -> list[Decimal]:
    values = read.read_numbers("", column.cells[:20], column.point).values
    return [value or Decimal() for value in values]


def _go_together(one: Column, other: Column) -> bool:
    """Where no row has both, neither is a part of the other."""
    return any(map(all, zip(one.numbers.values, other.numbers.values, strict=True)))


def _largest(column: Column) -> Decimal:
    return max(map(abs, _few(column)))


def _runs(column: Column, other: Column) -> bool:
    """Whether it moves from row to row by the other's amounts, up the page or down."""
    levels, steps = (
        read.read_numbers("", each.cells[:20], each.point).values for each in (column, other)
    )
    moves = [
        abs(after - before) in {abs(step) for step in steps[at : at + 2] if step}
        for at, (before, after) in enumerate(pairwise(levels))
        if before is not None and after is not None
    ]
    return len(moves) > 2 and sum(moves) > 0.7 * len(moves)
