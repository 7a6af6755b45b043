"""What "how many" counts: rows, different values, or the figures of a column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.media.tables.cells import Numbers
from bot.media.tables.column import Column
from bot.media.tables.doubt import Declined
from bot.media.tables.ledger import bears_out
from bot.media.tables.lexicon import dictionary, fold, key, mentions
from bot.media.tables.marks import NOUNS, RANKS, TIMES, Mark
from bot.media.tables.query import Filter, Grouping, Match, Query, select
from bot.media.tables.selecting import Selecting


class Counting(Selecting):
    def counted_up(self) -> list[Column]:
        """The columns that "how many" adds up, where it doesn't count rows."""
        question, noun = self.question, self.question.counted
        bounded = [*map(self.bounded, question.bounds)]
        is_one_row = question.values and len(select(self.table.size, self.filters)) == 1
        if noun and noun.numbers:
            column = noun.numbers[0]
            is_a_sum = any(bound.is_money for bound in question.bounds)
            if column in bounded and (is_a_sum or not (noun.whole or noun.is_plural)):
                return []  # "how many weigh over 10 kg"
            if noun.text.endswith("ed") and column.role == "time" and not is_one_row:
                return self._either([column])  # "how many worked on Friday"
            if not column.is_money and (column in noun.whole or not noun.has("row", "item")):
                is_of_rows = column.role == "level" and not is_one_row  # "how many readings"
                return [] if is_of_rows else [c for c in self.named if not c.is_money]
            is_alone = all(column in mark.numbers for mark in question.measures)
            if is_alone and column.role == "paid" and not (noun.senses or noun.whole):
                return [column]  # Eggs collected
            if is_one_row and column in noun.whole and not noun.is_a_row and not self.dated:
                return [column]
            is_plural = column in noun.whole and column.name.lower().endswith("s")
            if is_plural and not bounded and all(map(str.isdigit, column.sample)):
                return self._either([column])  # Deliveries may be a number of them, or their cost.
        named = [c for c in self.named if not c.is_money and c not in bounded]
        if named and is_one_row and not (noun and noun.has(*TIMES, "people")):
            return named
        if named or self.table.first("quantity"):
            added = named or self.table.called(["@quantity"])[:1]
            added = [column for column in added if column not in bounded]
            return self._pieces(added, named, is_bounded=bool(bounded))
        unknown = [c for c in self.table.of_kind("number") if self._may_be_a_quantity(c)][:1]
        return self._either(unknown) if self._pieces(unknown, [], is_bounded=bool(bounded)) else []

    def _may_be_a_quantity(self, column: Column) -> bool:
        """Whole numbers under a heading that says nothing to me, or of goods that were sold."""
        is_whole = all(cell.strip().isdecimal() for cell in column.sample)
        if column.role or self.table.lists_people or not (is_whole and column.may_be_money):
            return False
        steps = {int(b) - int(a) for a, b in pairwise(column.sample)}
        if steps in ({1}, {-1}, {0, 1}, {0, -1}) and len({*column.sample}) > 3:
            return False  # Invoices are numbered so.
        is_goods = any(c.role == "item" for each in self.question.values for c in each.columns)
        is_foreign = (word not in dictionary() for word in fold(column.name).split())
        return is_goods or self.question.has("sell") or any(is_foreign)

    def _pieces(
        self, added: list[Column], named: list[Column], *, is_bounded: bool
    ) -> list[Column]:
        """The quantity, where the things that are counted are goods."""
        question, noun = self.question, self.question.counted
        if not added or question.has("different"):
            return []
        if is_bounded and (noun or not (question.values or question.has("sell"))):
            return []
        is_a_verb = noun and (noun.has("sell") or noun.text.endswith("ed")) and not noun.has(*NOUNS)
        if noun and is_a_verb and any(mark.is_a_name for mark in question.marks):
            return added if noun.has("sell") else self._either(added)  # beside Sold for
        if noun and not noun.has("item"):  # "how many products did we sell?"
            picked = {column for each in question.values for column in each.columns}
            is_goods = all(c.role == "item" or c in picked for c in noun.texts[:1])
            is_sold = any(mark.has("sell") and mark is not noun for mark in question.marks)
            is_sold = is_sold and not noun.has("row", "people", *TIMES)
            is_a_crowd = mentions(noun.text, "crowds") and bears_out(self.table, "ticket, seat")
            if is_a_crowd or (noun.has("topic") and self.table.first("quantity")):  # eggs.csv
                return self._either(added)
            is_open = is_goods and noun.texts and named and not is_sold  # "how many books on loan"
            if is_open and not all(mark.hints for mark in question.measures):
                return self._either(added)
            return added if is_sold and is_goods else []
        said = [m for m in question.measures if m is not noun and not m.numbers[0].is_money]
        if question.has("often"):
            return [] if all(mark.hints for mark in said) else self._either(added)
        roles = {column.role for each in question.values for column in each.columns}
        # "How many lattes" counts pieces, and "how many used the coupon" may count rows.
        is_of_goods = any(a.has("count") and b.is_a_value for a, b in pairwise(question.marks))
        is_of_goods |= any(mark.is_a_name for mark in question.marks)
        if noun:
            is_sure = said or added[0].is_called("sold") or "label" in roles  # "items in order 17"
        else:
            is_sure = said and (is_of_goods or added[0].role == "quantity" or question.has("stock"))
            is_sure = is_sure or (is_of_goods and bool(roles - {"status", "kind", "person"}))
        return added if is_sure or question.has("sell") else self._either(added)

    def _either(self, added: list[Column]) -> list[Column]:
        options = {f"Add up {added[0].name}": added, "Count the rows": []}
        return self.picks.choose("How should I count them?", options)

    def counts(self, noun: Mark | None) -> Iterator[Query]:
        per, tests = self._different(noun), list(self._tests())
        measures: Sequence[Numbers | None] = [None]
        amount, question = self.table.first("out", "amount"), self.question
        self._check_countable(noun)
        if question.has("in", "out", "pay") and amount:
            found = self.numbers(amount, select(self.table.size, self.filters), one=True)
            measures = found if self.ledger else measures
        for measure in measures:
            query = replace(self.query("distinct" if per else "count", measure, *tests), per=per)
            rows = replace(query, operation="count", per=None)
            if not (per and self._may_be_rows(noun)) or per.is_one_each(query.rows):
                yield query
            elif question.has(*RANKS):
                options = {"Each row": rows, f"Each different {per.name}": query}
                yield self.picks.choose("What counts as one?", options)
            else:
                yield from [query, rows]

    def _check_countable(self, noun: Mark | None) -> None:
        question, table = self.question, self.table
        has_money = any(column.is_money for column in table.columns)
        if question.has("pay") and not (question.values or has_money or self.named):
            raise question.refusal("pay")
        is_sold = {"sell", "sold"} & {*map(key, question.saying("sell"))}
        if is_sold and self.ledger and any(m.match and m.match.is_loose for m in question.marks):
            raise question.refusal("sell")  # One line of an account may be for many tickets.
        if question.has("often") and question.values and table.lists_people:
            raise question.refusal("often")
        is_one = any(column.role == "label" for each in self.filters for column in each.columns)
        unknown = {
            "item": self.ledger and not (table.first("item") or question.bounds),  # in the bag
            "basket": table.layout.unfolded,  # A month's cell is no sale.
            "unit": noun and not (noun.has("item") or noun.names_columns),
            **dict.fromkeys(TIMES, is_one),  # "how many days overdue is INV-7"
        }
        if noun and any(map(unknown.get, noun.senses)):
            raise Declined("", [noun.text])

    def _may_be_rows(self, noun: Mark | None) -> bool:
        """Under a heading such as Treatment, each row may be one, or each name."""
        if not (noun and noun.whole) or noun.senses or noun.whole[0].role or self.question.by:
            return False
        is_open = self.table.is_a_diary and not mentions(noun.text, "places")
        return is_open and not self.question.has("different")

    def _different(self, noun: Mark | None) -> Grouping | None:
        """What is counted once however many rows it has: a customer, a day, an order."""
        is_different = self.question.has("different") and not (noun and noun.has("row"))
        fixed = {c for each in self.filters if each.is_one_value for c in each.columns}
        if noun and noun.has("basket") and not is_different and (baskets := self.baskets):
            return baskets
        noun = None if noun and noun.whole and not is_different and fixed & {*noun.whole} else noun
        if noun and noun.has("people") and any(column.is_flag for column in noun.texts[:1]):
            return self.grouping(None, "who")
        if noun and (noun.has(*TIMES) or (noun.texts and (is_different or names_things(noun)))):
            return self.grouping(noun)
        is_named = noun and any(c.kind != "date" and not c.is_money for c in noun.whole[:1])
        if noun and is_named and not noun.has("row", "unit"):
            each = self.grouping(noun)  # Meal or Table may name a row, or what several rows share.
            options = {"Each row": None, f"Each different {each.name}": each}
            is_open = noun.numbers or not self.question.values
            return self.picks.choose("What counts as one?", options) if is_open else None
        jobs = self.table.called(["=role", "job", "=position", "=grade"])
        if not noun and fixed & {*jobs} and not self.question.has("often"):  # "how many nurses"
            return self.grouping(None, "who")
        if (
            self.question.has("often")
            and not self.question.has(*RANKS)
            and (days := self._visits())
        ):
            return days
        is_marked = any(column.is_flag for each in self.filters for column in each.columns)
        if self.table.layout.unfolded and not is_marked:
            is_a_day = noun and noun.has("event") and self.dated
            return self.over_time("day") if is_a_day else self.grouping(None)
        return self.grouping(None) if is_different else None

    def _visits(self) -> Grouping | None:
        """With a row for each item, "how many times" may be the days."""
        picked = {column.role for each in self.filters for column in each.columns}
        if not (self.dated and self.table.first("item")) or "item" in picked:
            return None
        options = {"Each row": None, "Each day": self.over_time("day")}
        return self.baskets or self.picks.choose("What counts as one time?", options)

    @property
    def baskets(self) -> Grouping | None:
        orders = self.table.orders
        return Grouping(orders.name, orders.cells) if orders else None

    def _tests(self) -> Iterator[Filter]:
        """ "How many have paid" counts the rows with something in that column."""
        question = self.question
        bounded = {*map(self.bounded, question.bounds)}
        is_second = question.has("and") and question.has("total", "much")
        named = [c for c in self.named if c.is_money or not bounded]
        if (noun := question.counted) and noun.has("item"):
            named = [c for c in named if c not in noun.numbers or question.has("stock")]
        for column in () if is_second else named:
            if column not in bounded and column.role not in ("amount", "in", "out", "price"):
                debt = self.debt(column, "Paid something", owes=False)
                yield Filter([debt or Match.filled(column)])
        for mark in question.others:
            if "" in mark.texts[0].distinct and not mark.texts[0].is_a_name:
                yield Filter([Match.filled(mark.texts[0])])


def names_things(noun: Mark) -> bool:
    """Its column tells such things apart, as Order ID does and Payment (card, cash) doesn't."""
    column = noun.texts[0]
    if column.kind == "date":  # Two check-ins may be on one day.
        return False
    is_shared = noun.has("lasting") and column in (*noun.whole, *noun.in_part)
    if is_shared or not noun.has("row", "event", "unit"):
        return True
    is_numbered = column.role == "label" or all(re.search(r"\d", cell) for cell in column.sample)
    return is_numbered and column in (*noun.whole, *noun.in_part)
