"""Which numbers a question is about: the column, and the way that the money goes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise

from bot.media.tables.cells import Numbers
from bot.media.tables.column import Column, computed
from bot.media.tables.doubt import Declined, Picks
from bot.media.tables.ledger import Ledger, ledger_of, rows_saying, says, side_of
from bot.media.tables.lexicon import entries, key, meanings, mentions, names, root
from bot.media.tables.marks import ASKS, FLOWS, NOUNS, RANKS, TIMES, Mark
from bot.media.tables.query import Bound
from bot.media.tables.question import PLUS, Question
from bot.media.tables.table import Table

_MOVES = ("sell", "in", "out", "often")
_WHICH = "Which column do you mean?"


def _equals(best: Column, columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if (column.role, column.rank) == (best.role, best.rank)]


@dataclass
class Measuring:
    question: Question
    table: Table
    picks: Picks

    @cached_property
    def ledger(self) -> Ledger | None:
        asks_out = self.question.has("out") or self.question.senses & {"pay", "in"} == {"pay"}
        return ledger_of(self.table, self.picks, asks_out=asks_out)

    @cached_property
    def named(self) -> list[Column]:
        """The numeric columns that it names. Words such as "cost" or "sold" only hint at one."""
        question = self.question
        groups: list[tuple[Mark, list[Column]]] = []
        marks = self._valued([*filter(self._is_meant, question.measures)])
        for mark in sorted(marks, key=lambda m: (m.hints, m.has("much", "event", *RANKS))):
            if shared := next((each for _, each in groups if {*each} & {*mark.numbers}), None):
                both = [column for column in mark.numbers if column in shared]
                is_named = mark.whole or mark.in_part or mark.has("money", "unit")
                shared[:] = both if is_named else self._by_the_same_name(mark, both)
            elif not (groups and mark.hints) or self._adds_to(mark, [c[0] for _, c in groups]):
                groups.append((mark, mark.numbers))
        if not question.has("and", "minus", "versus"):
            firsts = [each[0] for _, each in groups]
            best = [(m, each) for m, each in groups if self._outranks(m, {*firsts} - {each[0]})]
            whole = [group for group in groups if group[0].whole or not group[0].in_part]
            is_money = all(column.is_money for column in firsts)  # "fees paid" is not Fee due
            groups = best or (whole if is_money else []) or groups
        return [self._one_of(mark, columns) for mark, columns in groups]

    def _valued(self, marks: list[Mark]) -> list[Mark]:
        """ "Worth at cost" and "retail value" name the product with that price."""
        prices = [m for m in marks if m.numbers[0].role == "price" and (m.whole or m.in_part)]
        for mark in (m for m in marks if prices and m not in prices):
            products = [c for c in mark.numbers if all({*c.parts} & {*p.numbers} for p in prices)]
            if products and mark.has("money"):
                rest = [each for each in marks if each not in (mark, *prices)]
                return [Mark(mark.text, mark.senses, in_part=products), *rest]
        return marks

    def _adds_to(self, hint: Mark, others: Collection[Column]) -> bool:
        is_new = hint.has("money") and all(each.role in ("time", "quantity") for each in others)
        is_new = is_new and (self.question.has("and") or not self.question.has("count"))
        return is_new or self._outranks(hint, others)

    def _outranks(self, mark: Mark, others: Collection[Column]) -> bool:
        """ "Rent collected" is what was paid, and "what the hours cost" is money."""
        if mark.numbers[0].role in ("paid", "owed"):
            return bool(others) and all(column.role in ("amount", "due") for column in others)
        # With Gas kWh beside Power kWh, the one Cost is not what the gas cost.
        is_all = all([column] == self.table.called([f"@{column.role}"]) for column in others)
        is_counted = {column.role for column in others} in ({"quantity"}, {"time"})
        is_asked = self.question.has("much", "total") or not self.question.has("count")
        return mark.has("money") and is_counted and is_all and is_asked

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
        if self.question.has("count") or "use" in map(root, self.question.saying("verb")):
            columns = [column for column in columns if not column.is_money] or columns
        elif self.question.has("money", "out", "pay") and not self.table.called(["hour"]):
            columns = [column for column in columns if column.is_money] or columns
        if self.question.has("much", "total", "most", "least") and not self.question.has("last"):
            columns = [column for column in columns if column.role != "level"] or columns
        amount, is_a_hint = self.table.first("amount"), mark.hints and not mark.has("priced")
        if amount and is_a_hint and columns[0].role == "price" and self.question.has(*RANKS):
            if self.question.has("total"):  # What costs most may go by the piece or by the line.
                return amount
            if not amount.parts[1:]:
                return self.picks.choose(_WHICH, {c.name: c for c in (columns[0], amount)})
        is_open = {"amount", "net"} <= {column.role for column in columns if column in mark.in_part}
        if (mark.hints or columns[0] not in mark.in_part) and not is_open:
            usual = self.usual if self.table.first("amount") in columns else None
            if usual and usual in columns:
                return usual
        if columns[0] not in mark.in_part:
            columns = self._by_the_same_name(mark, columns)
        elif mark.has(*FLOWS - {"pay"}, "unit") and not is_open:
            columns = _equals(columns[0], columns)
        columns = [column for column in columns if column.is_called("total")] or columns
        return self.picks.choose(_WHICH, {column.name: column for column in columns})

    def _by_the_same_name(self, mark: Mark, columns: list[Column]) -> list[Column]:
        """Of the columns that a word may mean, the best and any that fit it just as well."""
        listed = (
            name for each in meanings("columns").get(key(mark.text), ()) for name in entries(each)
        )
        name = next(filter(columns[0].is_called, listed), "@")
        if name.startswith("@") and (name != "@quantity" or not columns[0].rank[0]):
            return _equals(columns[0], columns)
        return [column for column in columns if column.is_called(name)]

    @cached_property
    def usual(self) -> Column | None:
        """The column that a question means when it names none."""
        table, question = self.table, self.question
        numeric = [column for column in table.of_kind("number") if column.role != "balance"]
        wants_money = question.has("money", "in", "out", "pay") and not question.has("sell")
        paid = ["paid"] * (question.has("in") and bool(table.first("due")))
        roles = ["out", *paid, "amount", "net", "paid", "owed", *["score"] * (not wants_money)]
        if best := table.first(*roles):
            options = _equals(best, numeric)
            if not mentions(best.key, "foremost") and best.role in ("amount", "score"):
                options = self._rivals(best, numeric)
            if best.role == "paid" and not question.has(*FLOWS):
                options += table.called(["@due"])
            is_taken_home = question.has("in", "get") and not question.has("money", "pay")
            if best.is_called("gross") and is_taken_home and not question.values:
                options += table.called(["@net"])
            if question.has("get"):  # What was made may be the takings or the profit.
                options += [c for c in table.called(["profit", "gain"]) if c.adds_up]
            if question.senses & (ASKS | FLOWS | {"money"}) == {"much"} and not table.dated:
                options += table.called(["@price"])  # "How much is the Malbec?"
        else:
            money = [c for c in numeric if c.is_money] or [c for c in numeric if c.may_be_money]
            options = money if wants_money else numeric
            options = [column for column in options if column.role != "level"] or options
            # A column that few rows use, such as Fine, is meant only where a word points to it.
            is_pointed = wants_money or question.has("total", "much", "average", "median")
            options = [column for column in options if is_pointed or column.is_usual]
        return self.picks.choose(_WHICH, {c.name: c for c in options[:6]}) if options else None

    def _rivals(self, best: Column, numeric: Sequence[Column]) -> list[Column]:
        """Revenue and Cost, or Goals and Assists: only the way of the money can tell them apart."""
        roles = ("amount",) if best.is_money else ("score", "")
        rivals = [best, *(c for c in numeric if c.role in roles and c is not best)]
        spent = [column for column in rivals if mentions(column.key, "spending")]
        if self.question.has("in", "get", "sell"):
            return [column for column in rivals if column not in spent] or rivals
        spent = spent or [column for column in rivals if mentions(column.key, "charges")]
        return (spent if self.question.has("out") else []) or rivals

    def _unnamed(self) -> list[Column]:
        """Where no word says money, hours or pieces are as likely. A plain total gives each."""
        question, pairs = self.question, pairwise(self.question.marks)
        is_stuff = any(a.has("much") and (b.is_a_value or b.has("topic")) for a, b in pairs)
        is_stuff |= question.has("sell") and not question.has(*ASKS, "which")  # "lattes sold"
        if self._held and (is_stuff or question.has("i", "most", "least") or question.bounds):
            return [self._held]
        sizes = [c for c in self.table.called(names("sizes")) if c.kind == "number"]
        is_a_thing = question.ranked and not question.ranked.has(*NOUNS, *TIMES, "money")
        is_sized = question.has("sized") and not question.has("money", *FLOWS - {"get"})
        if sizes and is_a_thing and is_sized:
            return [self.picks.choose(_WHICH, {column.name: column for column in sizes})]
        usual = self._or_refuse(self.usual)
        is_money = question.has("money", "in", "net", "judges")
        is_money |= any(bound.is_money for bound in question.bounds)
        is_money |= bool(question.by and any(c.role == "currency" for c in question.by.texts))
        is_money |= question.has(*FLOWS, "row") and not (is_stuff or self._spends_time)
        roles = ["@time", *["@quantity"] * (is_stuff or question.has("most", "least"))]
        others = [] if is_money or not usual.is_money else self.table.called(roles)
        found = [usual, *(c for c in others if c.adds_up and not self.ledger)]
        found += sizes * (question.has("sized") and not is_money)
        if question.has("judges") and not question.has("money", "sell", *FLOWS):
            found += [c for c in self.table.called(names("merits")) if c.kind == "number"]
        if question.by or question.asked or question.has(*ASKS - {"much", "total"}, "chart"):
            return [self.picks.choose(_WHICH, {column.name: column for column in found})]
        return found

    @property
    def _held(self) -> Column | None:
        """In a list of stock, a question with no word of money is about how many there are."""
        is_money = self.question.has("money", "in", "out", "pay")
        is_money |= any(bound.is_money for bound in self.question.bounds)
        return None if is_money or not says(self.table, "stock") else self.table.first("quantity")

    @property
    def _spends_time(self) -> bool:
        is_timed = self.table.called(["hour", "minute"]) and self.table.first("price")
        return bool(is_timed) and self.question.has("out")

    def bounded(self, bound: Bound) -> Column:
        """The column that a bound is about."""
        question, other = self.question, bound.other
        columns = [*bound.columns, *self.named]
        if other and other.role == "reorder":
            columns += self.table.called(["@quantity"])
        if bound.is_percent:
            rates = [c for c in [*columns, *self.table.of_kind("number")] if c.is_a_percentage]
            if not (columns := rates or [*bound.columns]):
                raise Declined("", [mark.text for mark in question.marks if mark.bound])
        elif bound.is_money:
            columns = [column for column in columns if column.may_be_money]
        else:
            columns = [column for column in bound.columns if not column.is_money] or columns
            if not question.has(*FLOWS, "money", "row"):
                columns += self.table.called(["age"])
        return next(iter(columns), None) or self._held or self._or_refuse(self.usual)

    @property
    def is_a_gap(self) -> bool:
        """ "How much over budget is the venue?" and "are we over budget?" pick no rows."""
        question = self.question
        picks_rows = question.has("which", "count", "list", "any", *RANKS, *NOUNS)
        return not question.asked and (question.has("much") or not picks_rows)

    def columns(self) -> list[Column]:
        """An order's total belongs to none of its items, so for those it is each line's."""
        question, columns = self.question, self._columns()
        about = {column for each in question.filters for column in each.columns}
        about |= {
            c for m in (question.by, question.asked, question.ranked) if m for c in m.texts[:1]
        }
        is_itemised = question.has("which") and not (question.asked or question.has(*ASKS))
        is_itemised = is_itemised and (question.has("sell") or question.marks[-1].is_a_row)
        is_itemised = is_itemised or any(c.role == "item" for c in about)
        if not is_itemised or not any(c.is_per_order for c in columns):
            return columns
        if columns[1:] or columns[0].role not in ("amount", "net") or not self.table.first("line"):
            raise Declined(f"{columns[0].name} is given for whole orders, not for their items.")
        return self.table.called(["@line"])

    def _columns(self) -> list[Column]:
        named, question = self.named, self.question
        if named and named[0].is_money and self.ledger and {*named} <= {*self.ledger.columns}:
            named = named[:1]
        if named[1:] and not (question.has("and", "minus", "versus") or question.bounds):
            raise Declined("", [mark.text for mark in question.measures])
        if named[1:] and question.has("minus", "versus"):
            return [*named, computed(named[0], "−", named[1], "part")]
        are_alike = len({column.short.rpartition(" ")[2] for column in named}) == 1
        are_alike = are_alike or {column.role for column in named} <= {"part", "tax", ""}
        is_plus = any(key(word) in PLUS for word in question.saying("and"))
        is_one_kind = all(c.is_money for c in named) or len({c.role for c in named}) == 1
        is_plus = is_plus and is_one_kind and all(c.adds_up and c.role != "time" for c in named)
        if named[1:] and (is_plus or (question.has("total") and are_alike)):
            return [*named, reduce(lambda one, two: computed(one, "+", two, "part"), named)]
        if question.part:
            return [
                self._adjusted(named[0] if named else self._or_refuse(self.usual), *question.part)
            ]
        for bound in question.bounds:
            if bound.other and (self.is_a_gap or question.has(*RANKS)):
                sides = [self.bounded(bound), bound.other]
                one, other = sides[:: 1 if {"over", "at_least"} & {*bound.limits} else -1]
                return [computed(one, "−", other, "part")]
        return named or self._unnamed()

    def _adjusted(self, column: Column, part: Column, is_wanted: bool) -> Column:
        """With or without the part. Another column may show whether it is in there."""
        less, more = (computed(column, sign, part, column.role) for sign in "−+")
        table = self.table
        others = [other.numbers.values for other in table.of_kind("number")]
        parts = [c for c in table.called(["@part", "@tax"]) if c is not part]
        rests = [less, *(computed(less, sign, each, "") for each in parts for sign in "−+")]
        is_in = any(rest.numbers.values in others for rest in rests)
        price, quantity = table.first("price"), table.first("quantity", "time")
        is_out = more.numbers.values in others or column.is_called("price")
        if price and quantity:
            is_out |= computed(quantity, "×", price, "").numbers.values == column.numbers.values
        if not (is_in or is_out):
            is_all = is_wanted and (column.is_called("=total") or column.is_called("=gross"))
            asked = f"Does {column.name} include {part.name}?"
            is_in = is_all or self.picks.choose(asked, {"Yes": True, "No": False})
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
        if one:
            options = {each.name: each for each in found}
            return [self.picks.choose("Do you mean money out or money in?", options)]
        return [*found, ledger.net] if found[1:] and not question.by else found

    def _ways(self, present: list[str]) -> Sequence[str]:
        question = self.question
        stated = question.senses | {m.numbers[0].role for m in question.measures if not m.hints}
        pairs = [*pairwise(question.marks)]
        led = {key(one.text) for one, two in pairs if two.is_a_value}
        is_mine = any(one.has("i") and "receiv" in two.text for one, two in pairs) or "from" in led
        is_about = any(not each.negated for each in question.values) and not question.has("coin")
        if question.has("either") and is_about and present and not is_mine:
            return present  # Into my account, or into the savings?
        if "to" in led and not question.has(*FLOWS):
            return ["out"]
        if firm := [way for way in ("in", "out") if way in stated]:
            return firm
        gets = question.has("get") and not question.has("row", "count")
        gets = gets and (question.has("i", "makes") or not question.asked)
        weak = "out" if question.has("pay") else "in" if gets else ""
        if weak and question.has("to_me"):
            return ["in"]
        if weak and (question.values or question.has("people", "who")) and not question.has("i"):
            # Someone else pays: "payments from Dana", "what did Dana send?"
            verbs = [verb for mark, verb in pairs if mark.match or mark.has("people", "who")]
            is_theirs = any(v.has("pay", "get") and not v.has("row", "money") for v in verbs)
            is_from = any(one.has("from") and two.match for one, two in pairs)
            is_from |= is_theirs and not (question.has("get") or question.values)
            is_theirs |= any(one.has("by") and two.is_a_name for one, two in pairs)
            weak = (
                "in" if is_from and "in" in present else weak * (weak in present and not is_theirs)
            )
        return [weak] if weak else present or ["out"]

    def _check_one_sided(self, column: Column, rows: Sequence[int]) -> None:
        """A list of sales can't say what was spent, nor what the profit was."""
        question, table = self.question, self.table
        naming = [mark for mark in question.measures if column in (*mark.whole, *mark.in_part)]
        if question.has("net") and column.role != "net" and not any(m.has("net") for m in naming):
            raise question.refusal("net")
        if naming:
            return
        side, values = side_of(table), column.numbers.values
        is_mine = any(
            (
                one.has("i")
                and two.has("pay", "out")
                and not two.has("money", "sell")
                and " to" not in two.text
            )
            or (key(one.text) in ("cost", "charge", "charged") and two.has("me"))
            for one, two in pairwise(question.marks)
        )
        is_mine |= "cost" in map(key, question.saying("pay")) and not question.has(
            "priced", "count"
        )
        is_mine &= not question.has("count", "cash")  # "invoices that I sent"
        if side == "in" and is_mine and column.role in ("amount", "net"):
            raise Declined(f"{table.name} shows money that came in, not what was spent.")
        if column.role not in ("amount", "") or not question.has("in", "out"):
            return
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
        if is_stock and not sold and not table.is_a_diary and question.has(*_MOVES):
            if not any(mark.whole or mark.in_part for mark in question.marks if mark.has("sell")):
                raise question.refusal(*_MOVES)
        elif not is_stock and (sold or table.dated):
            left = [m for m in question.marks if m.has("stock") and not (m.whole or m.in_part)]
            if any(column.role == "quantity" for mark in left for column in mark.numbers[:1]):
                raise question.refusal("stock")
