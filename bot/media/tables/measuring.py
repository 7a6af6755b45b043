"""Which numbers a question is about: the column, and the way that the money goes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise

from bot.media.tables.cells import Numbers
from bot.media.tables.doubt import Declined, Picks
from bot.media.tables.ledger import Ledger, ledger_of, rows_saying, says, side_of
from bot.media.tables.marks import ASKS, FLOWS, RANKS, Mark
from bot.media.tables.query import Bound
from bot.media.tables.question import Question
from bot.media.tables.table import Column, Table, computed

_WHICH = "Which column do you mean?"


@dataclass
class Measuring:
    question: Question
    table: Table
    picks: Picks

    @cached_property
    def ledger(self) -> Ledger | None:
        return ledger_of(self.table, self.picks, asks_out=self.question.has("out", "pay"))

    @cached_property
    def named(self) -> list[Column]:
        """The numeric columns that it names. Words such as "cost" or "sold" only hint at one."""
        question = self.question
        groups: list[tuple[Mark, list[Column]]] = []
        marks = filter(self._is_meant, question.measures)
        for mark in sorted(marks, key=lambda mark: (mark.hints, mark.has("much", *RANKS))):
            if shared := next((each for _, each in groups if {*each} & {*mark.numbers}), None):
                both = [column for column in mark.numbers if column in shared]
                shared[:] = both if mark.hints or mark.whole or mark.in_part else both[:1]
            elif not (groups and mark.hints) or self._adds_to(mark, [c[0] for _, c in groups]):
                groups.append((mark, mark.numbers))
        if not question.has("and", "minus", "versus"):
            firsts = [each[0] for _, each in groups]
            best = [(m, each) for m, each in groups if self._outranks(m, {*firsts} - {each[0]})]
            whole = [group for group in groups if group[0].whole or not group[0].in_part]
            is_money = all(column.is_money for column in firsts)  # "fees paid" is not Fee due
            groups = best or (whole if is_money else []) or groups
        return [self._one_of(mark, columns) for mark, columns in groups]

    def _adds_to(self, hint: Mark, others: Collection[Column]) -> bool:
        is_new = hint.has("money") and all(each.role in ("time", "quantity") for each in others)
        return is_new or self._outranks(hint, others)

    def _outranks(self, mark: Mark, others: Collection[Column]) -> bool:
        """ "Rent collected" is what was paid, and "what the hours cost" is money."""
        if mark.numbers[0].role in ("paid", "owed"):
            return bool(others) and all(column.role in ("amount", "due") for column in others)
        # With Gas kWh beside Power kWh, the one Cost is not what the gas cost.
        is_all = all([column] == self.table.called([f"@{column.role}"]) for column in others)
        is_counted = {column.role for column in others} in ({"quantity"}, {"time"})
        return mark.has("money") and is_counted and is_all

    def _is_meant(self, mark: Mark) -> bool:
        question = self.question
        if all(column.role == "quantity" for column in mark.numbers) and not question.has("count"):
            # "How much did we sell?" and "ticket revenue" ask for money.
            is_a_number = mark.has("stock") or (mark.whole and mark.has("sell"))
            is_paid = question.has(*FLOWS, "sell") and not is_a_number
            if question.has("money") or (question.has("much") and is_paid):
                return False
            return bool(mark.whole) or not mark.has("sell") or self._sold_in_units()
        return not (mark.has("priced") and question.ranked and question.ranked.is_a_row)

    def _sold_in_units(self) -> bool:
        """Goods sell best by the piece. A seller or a town may by either."""
        question = self.question
        noun = question.asked or question.ranked
        if question.has("unit") or not self.table.first("amount", "net"):
            return True
        is_goods = not noun or any(column.role in ("item", "category") for column in noun.texts)
        if is_goods or not question.has(*RANKS):
            return question.has(*RANKS)
        return self.picks.choose("By money or by units?", {"By money": False, "By units": True})

    def _one_of(self, mark: Mark, columns: list[Column]) -> Column:
        if self.question.has("count"):
            columns = [column for column in columns if not column.is_money] or columns
        if mark.hints or columns[0] not in mark.in_part:
            usual = self.usual if self.table.first("amount") in columns else None
            if usual and usual in columns:
                return usual
        if columns[0] not in mark.in_part or mark.has(*FLOWS - {"pay"}, "unit"):
            return columns[0]
        return self.picks.choose(_WHICH, {column.name: column for column in columns})

    @cached_property
    def usual(self) -> Column | None:
        """The column that a question means when it names none."""
        table, question = self.table, self.question
        numeric = [column for column in table.of_kind("number") if column.role != "balance"]
        wants_money = question.has("money", "in", "out", "pay") and not question.has("sell")
        paid = ["paid"] * (question.has("in") and bool(table.first("due")))
        roles = ["out", *paid, "amount", "net", "paid", "owed", *["score"] * (not wants_money)]
        if best := table.first(*roles):
            options = [c for c in numeric if (c.role, c.rank) == (best.role, best.rank)]
            is_taken_home = question.has("in", "get") and not question.has("money", "pay")
            if best.is_called("gross") and is_taken_home and not question.values:
                options += table.called(["@net"])
            if question.senses & (ASKS | FLOWS | {"money"}) == {"much"} and not table.dated:
                options += table.called(["@price"])  # "How much is the Malbec?"
        else:
            options = [c for c in numeric if c.is_money or not c.role or not wants_money]
            options = [column for column in options if column.role != "level"] or options
        return self.picks.choose(_WHICH, {c.name: c for c in options[:6]}) if options else None

    def bounded(self, bound: Bound) -> Column:
        """The column that a bound is about."""
        question, other = self.question, bound.other
        columns = [*bound.columns, *self.named]
        if other and other.role == "reorder":
            columns += self.table.called(["@quantity"])
        if bound.is_money:
            columns = [column for column in columns if column.is_money or not column.role]
        else:
            columns = [column for column in bound.columns if not column.is_money] or columns
            if question.has("people", "who") and not question.has(*FLOWS):
                columns += self.table.called(["age"])
        return next(iter(columns), None) or self._or_refuse(self.usual)

    def columns(self) -> list[Column]:
        named, question = self.named, self.question
        if named and named[0].is_money and self.ledger and {*named} <= {*self.ledger.columns}:
            named = named[:1]
        if named[1:] and question.has("minus", "versus"):
            return [*named, computed(named[0], "−", named[1], "part")]
        if named[1:] and question.has("total") and {c.role for c in named} <= {"part", "tax", ""}:
            return [*named, reduce(lambda one, two: computed(one, "+", two, "part"), named)]
        if question.part:
            return [
                self._adjusted(named[0] if named else self._or_refuse(self.usual), *question.part)
            ]
        for bound in question.bounds:
            if bound.other and question.has("much"):  # "How much over budget is the venue?"
                return [computed(self.bounded(bound), "−", bound.other, "part")]
        return named or [self._or_refuse(self.usual)]

    def _adjusted(self, column: Column, part: Column, is_wanted: bool) -> Column:
        """With or without the part. Another column may show whether it is in there."""
        less, more = (computed(column, sign, part, column.role) for sign in "−+")
        others = [other.numbers.values for other in self.table.of_kind("number")]
        is_in = less.numbers.values in others
        if not (is_in or more.numbers.values in others or column.is_called("price")):
            asked = f"Does {column.name} include {part.name}?"
            is_in = self.picks.choose(asked, {"Yes": True, "No": False})
        return column if is_in == is_wanted else less if is_in else more

    def _or_refuse(self, column: Column | None) -> Column:
        if column:
            return column
        if self.question.has("money", *FLOWS):
            raise self.question.refusal("money", *FLOWS)
        raise Declined(f"I find no column of numbers in {self.table.name}.")

    def numbers(self, column: Column, rows: Sequence[int], *, one: bool) -> list[Numbers]:
        """Its numbers, or on a statement those that go the way asked. `one` asks which way."""
        question, numbers = self.question, self.table.measure(column)
        if column.role not in ("amount", "out", "in", "net") or not (ledger := self.ledger):
            self._check_one_sided(column, rows)
            return [numbers]
        sides = ledger.sides
        if column not in ledger.columns:
            if not question.has("in", "out"):
                return [numbers]
            sides = {way: numbers.only(s.values, column.name, s.how) for way, s in sides.items()}
        if question.two_ways:
            wants_net = question.has("net", "minus", "versus")
            return [sides["in"], sides["out"], *([ledger.net] if wants_net else [])]
        if question.has("net"):
            if question.has("out") and not question.values:  # Wages are no refund.
                raise question.refusal("net")
            return [ledger.net]
        present = [way for way, side in sides.items() if any(map(side.values.__getitem__, rows))]
        found = [sides[way] for way in self._ways(present)]
        if present[1:] and not found[1:] and any(not each.negated for each in question.values):
            caveat = "Money also went the other way there, which I didn't set against it."
            found = [replace(found[0], caveats=[*found[0].caveats, caveat])]
        if one:
            options = {each.name: each for each in found}
            return [self.picks.choose("Do you mean money out or money in?", options)]
        return [*found, ledger.net] if found[1:] and not question.by else found

    def _ways(self, present: list[str]) -> Sequence[str]:
        question = self.question
        stated = question.senses | {m.numbers[0].role for m in question.measures if not m.hints}
        if firm := [way for way in ("in", "out") if way in stated]:
            return firm
        gets = question.has("get") and not question.has("row", "count")
        gets = gets and (question.has("i") or not question.asked)
        weak = "out" if question.has("pay") else "in" if gets else ""
        if weak and question.has("to_me"):
            return ["in"]
        if weak and (question.values or question.has("people", "who")) and not question.has("i"):
            # Someone else pays: "payments from Dana", "what did Dana send?"
            pairs = [*pairwise(question.marks)]
            verbs = [verb for mark, verb in pairs if mark.match or mark.has("people", "who")]
            is_theirs = any(verb.has("pay") and not verb.has("row", "money") for verb in verbs)
            is_from = any(one.has("from") and two.match for one, two in pairs)
            is_from |= is_theirs and not question.values
            weak = "in" if is_from else weak * (weak in present and not is_theirs)
        return [weak] if weak else present or ["out"]

    def _check_one_sided(self, column: Column, rows: Sequence[int]) -> None:
        """A list of sales can't say what was spent, nor what the profit was."""
        question, table = self.question, self.table
        if any(column in (*mark.whole, *mark.in_part) for mark in question.measures):
            return
        if question.has("net") and column.role != "net":
            raise question.refusal("net")
        if column.role not in ("amount", "") or not question.has("in", "out"):
            return
        side, values = side_of(table), column.numbers.values
        is_mixed = side != "in" and 0 < len(rows_saying(table, "income") & {*rows}) < len(rows)
        is_mixed |= bool(table.first("balance"))
        is_mixed |= len({value > 0 for row in rows if (value := values[row])}) > 1
        is_theirs = question.values or question.asked or question.by or question.has("people")
        is_opposite = side and side not in question.senses and not is_theirs
        if question.two_ways or is_mixed or is_opposite:
            raise Declined(f"Nothing in {table.name} tells money in from money out.")

    def check_stock(self) -> None:
        """What is in stock is not what was sold."""
        question, table = self.question, self.table
        is_stock, sold = says(table, "stock"), table.called(["sold", "=sale", "revenue"])
        if is_stock and not sold and not table.dated and question.has("sell", "in"):
            if not any(mark.whole or mark.in_part for mark in question.marks if mark.has("sell")):
                raise question.refusal("sell", "in")
        elif not is_stock and (sold or table.dated):
            left = [m for m in question.marks if m.has("stock") and not (m.whole or m.in_part)]
            if any(column.role == "quantity" for mark in left for column in mark.numbers[:1]):
                raise question.refusal("stock")
