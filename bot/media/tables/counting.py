"""What "how many" counts: rows, different values, or the figures of a column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.media.tables.cells import Numbers
from bot.media.tables.marks import TIMES, Mark
from bot.media.tables.query import Filter, Grouping, Match, Query, select
from bot.media.tables.selecting import Selecting
from bot.media.tables.table import Column


class Counting(Selecting):
    def counted_up(self) -> list[Column]:
        """The columns that "how many" adds up, where it doesn't count rows."""
        question, noun = self.question, self.question.counted
        bounded = [*map(self.bounded, question.bounds)]
        counted = noun.numbers[:1] if noun else []
        is_a_measure = noun and any(
            not c.is_money and (c in noun.whole or not noun.has("row", "item")) for c in counted
        )
        named = [c for c in self.named if not c.is_money and (is_a_measure or c not in bounded)]
        is_one_row = question.values and len(select(self.table.size, self.filters)) == 1
        if named and (is_a_measure or is_one_row):
            return named
        added = named or self.table.called(["@quantity"])[:1]
        if not added or question.has("different"):
            return []
        if bounded and (noun or not (question.values or question.has("sell"))):
            return []
        if noun and not noun.has("item"):  # "how many products did we sell?"
            is_goods = all(column.role == "item" for column in noun.texts[:1])
            is_sold = question.has("sell") and not noun.has("row", "people", *TIMES)
            return added if is_sold and is_goods else []
        said = [m for m in question.measures if m is not noun and not m.numbers[0].is_money]
        roles = {column.role for each in question.values for column in each.columns}
        if question.has("often"):
            if all(mark.hints for mark in said):
                return []
        elif said or question.has("sell") or (noun and added[0].is_called("sold")):
            return added
        elif not (noun or (roles and roles <= {"status", "kind", "person"})):
            return added if roles else []
        options = {f"Add up {added[0].name}": added, "Count the rows": []}
        return self.picks.choose("How should I count them?", options)

    def counts(self, noun: Mark | None) -> Iterator[Query]:
        per, tests = self._different(noun), list(self._tests())
        measures: Sequence[Numbers | None] = [None]
        amount, question = self.table.first("out", "amount"), self.question
        has_money = any(column.is_money for column in self.table.columns)
        if question.has("pay") and not (question.values or has_money or self.named):
            raise question.refusal("pay")
        if question.has("in", "out", "pay") and amount:
            found = self.numbers(amount, select(self.table.size, self.filters), one=True)
            measures = found if self.ledger else measures
        for measure in measures:
            yield replace(self.query("distinct" if per else "count", measure, *tests), per=per)

    def _different(self, noun: Mark | None) -> Grouping | None:
        """What is counted once however many rows it has: a customer, a day, an order."""
        is_different = self.question.has("different")
        fixed = {c for each in self.filters if each.is_one_value for c in each.columns}
        noun = None if noun and noun.whole and not is_different and fixed & {*noun.whole} else noun
        if noun and (noun.has(*TIMES) or (noun.texts and (is_different or names_things(noun)))):
            return self.grouping(noun)
        if noun and noun.text.lower().startswith("order"):
            for column in self.table.of_kind("text"):  # A shop's export has a row for each item.
                if column.sample and all(re.fullmatch(r"#\d+", cell) for cell in column.sample):
                    return Grouping(column.name, column.cells)
        return self.grouping(None) if is_different or self.table.layout.unfolded else None

    def _tests(self) -> Iterator[Filter]:
        """ "How many have paid" counts the rows with something in that column."""
        question = self.question
        bounded = {*map(self.bounded, question.bounds)}
        is_second = question.has("and") and question.has("total", "much")
        named = [c for c in self.named if c.is_money or not bounded]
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
    if not noun.has("row", "event", "unit"):
        return True
    is_numbered = column.role == "label" or all(re.search(r"\d", cell) for cell in column.sample)
    return is_numbered and column in (*noun.whole, *noun.in_part)
