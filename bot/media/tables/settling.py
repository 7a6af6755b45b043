"""What is to be worked out: a question becomes one query, or one for each figure that it wants."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from bot.media.tables.cells import Numbers
from bot.media.tables.doubt import Declined
from bot.media.tables.marks import ASKS, FLOWS, RANKS, TIMES, Mark
from bot.media.tables.query import Filter, Grouping, Match, Operation, Query, select
from bot.media.tables.selecting import NAMES, Selecting
from bot.media.tables.table import Column, computed

_ORDERS = {"highest": ("highest", "most", "rank"), "lowest": ("lowest", "least")}
_STATISTICS: tuple[Operation, ...] = ("average", "median", "share")
_A_FEW, _ALL = 5, 10**9


class Settler(Selecting):
    def queries(self) -> list[Query]:
        self.check_stock()
        queries = list(self._queries())
        return list(map(self._drawable, queries)) if self.question.has("chart") else queries

    def _queries(self) -> Iterator[Query]:
        question = self.question
        if self._balance:
            yield from self._balances(self._balance)
        elif self._orders and not question.compares:
            for order in self._orders:
                yield from self._ranking(order)
        elif question.has("first", "last"):
            yield from self._at_an_end()
        else:
            operations = [each for each in _STATISTICS if question.has(each)]
            is_one = question.has("average", "median") and not question.has("and")
            if question.has("count") and is_one and not self.named:  # "the average number of rows"
                raise question.refusal("count")
            if self._is_a_headcount or (question.has("count") and not is_one):
                yield from self._counts(question.counted, self._counted_up())
            # "How many times, and what did it come to?"
            is_second = question.has("and") and question.has("total", "much")
            if is_second or not (operations or question.has("count") or self._is_a_headcount):
                yield from self._list() if self._lists else self._measured("total")
            for operation in operations:
                yield from self._measured(operation)

    @property
    def _is_a_headcount(self) -> bool:
        """As in "members by type"."""
        question, first = self.question, self.question.marks[0]
        is_open = not (self.named or question.has(*ASKS - {"breakdown"}, *FLOWS, "money"))
        return bool(question.by and is_open and first.has("people") and first is not question.by)

    @cached_property
    def _orders(self) -> list[str]:
        orders = [order for order, senses in _ORDERS.items() if self.question.has(*senses)]
        return orders[-1:] if self.question.has("rank") else orders

    def _query(self, operation: Operation, measure: Numbers | None, *more: Filter) -> Query:
        question, filters = self.question, [*self.filters, *more]
        rows = select(self.table.size, filters)
        if measure:
            values = measure.values
            rows = [row for row in rows if values[row] is not None]
        shown = [mark.texts[0] for mark in question.others]
        if question.asked and not question.asked.is_a_time:
            shown.insert(0, self.text_column(question.asked))
        by = self.grouping(question.by) if question.by else None
        return Query(operation, measure, filters, rows, by, shown=shown, compares=question.compares)

    def _each(self, operation: Operation, *, one: bool = False) -> Iterator[Query]:
        """One for each column and each way of the money."""
        question, rows = self.question, select(self.table.size, self.filters)
        quantity = self.table.first("quantity", "time")
        is_a_sum = operation == "total" and question.has("total")
        for column in self.columns():
            if is_a_sum and column.role == "price" and quantity:
                column = computed(quantity, "×", column, "part")
            for measure in self.numbers(column, rows, one=one):
                query = self._query(operation, measure)
                adds_up = column.adds_up or (column.is_clock and column.role == "time")
                if operation == "total" and query.rows[1:] and not adds_up:
                    if not self.named:
                        raise Declined(f"It makes no sense to add up {column.name}.")
                    query = replace(query, operation="average" if query.by else "list")
                yield replace(query, adds_up=adds_up)

    # Totals and averages

    def _measured(self, operation: Operation) -> Iterator[Query]:
        question = self.question
        if operation == "share" and not (self.filters or question.by):
            raise question.refusal("share")
        if operation == "share" and not (self.named or question.has("money", *FLOWS - {"pay"})):
            yield self._query("share", None)
            return
        others = [mark for mark in question.others if mark.texts[0].kind == "text"]
        groups = [mark for mark in others if mark.texts[0].role not in NAMES]  # "category totals"
        vague = [mark for mark in others if not mark.whole and not question.values and self.ledger]
        if unplaced := vague or groups[0 if question.by else 1 :]:
            raise Declined("", [mark.text for mark in unplaced])
        noun = question.asked or next(iter([] if question.has("every") else groups), None)
        for query in self._each(operation, one=operation != "total"):
            if not query.by and (noun or question.has("breakdown")):
                yield replace(query, by=self.grouping(noun, "each"))
            elif query.by and operation == "average":
                yield self._average_per(query, query.by)
            elif operation == "average" and self._things:
                yield replace(query, per=self._things)
            else:
                yield query

    @cached_property
    def _things(self) -> Grouping | None:
        """The orders, where it speaks of one and each has a row for each of its items."""
        nouns = (m for m in self.question.marks if m.is_a_row and m.texts and _names_things(m))
        return next((each for each in map(self.grouping, nouns) if each.repeats), None)

    def _average_per(self, query: Query, by: Grouping) -> Query:
        """The average per month is one figure, and the average order by month is several."""
        question = self.question
        is_of_rows = any(mark.is_a_row for mark in question.marks) and not by.in_order
        if is_of_rows or question.has("by") or not query.adds_up or self.table.first("score"):
            return query
        whole = replace(query, by=None, per=replace(by, in_order=()))
        if not by.repeats:
            return whole
        if not by.in_order:
            options = {f"One for each {by.name}": query, "One over all of them": whole}
            return self.picks.choose("Which average do you mean?", options)
        within = select(self.table.size, [each for each in query.filters if each.is_period])
        seen = {by.keys[row] for row in within}
        places = [at for at, name in enumerate(by.in_order) if name in seen] or [0]
        every = replace(whole, per=replace(by, in_order=by.in_order[places[0] : places[-1] + 1]))
        options = {f"Count every {by.name}": every, "Only those with a figure": whole}
        return self.picks.choose(f"Should a {by.name} with nothing in it count?", options)

    # Lists

    @property
    def _lists(self) -> bool:
        question = self.question
        if question.has("total", "breakdown", "chart") or question.by or question.compares:
            return False
        if question.asked or question.has("when"):
            return True
        is_named = not question.bounds and any(not mark.hints for mark in question.measures)
        if question.has("much", "net") or is_named:
            return question.has("list", "file") and not question.has("much", "net")
        is_of_rows = question.has("which") and question.has("row", "sell")
        is_of_rows |= bool(question.bounds) and (
            question.has("any")
            or question.marks[0].is_a_row
            or (question.has("which") and not question.has(*FLOWS))
        )
        has_no_numbers = not self.table.of_kind("number")
        return bool(question.others or question.has("list", "file") or is_of_rows or has_no_numbers)

    def _list(self) -> Iterator[Query]:
        question = self.question
        is_bounded = any(bound.columns for bound in question.bounds)
        if question.asked and question.asked.is_a_time:
            by = self.grouping(question.asked)
            yield from (replace(query, by=by) for query in self._each("total"))
        elif self.named or (
            self.table.first("amount", "out")
            and (
                question.has("money", *FLOWS)
                or not (question.asked or question.others or is_bounded)
            )
        ):
            for query in self._each("list"):
                assert query.measure
                if (
                    question.asked and not question.bounds
                ):  # "Who owes money?" is only those who do.
                    query = replace(query, rows=[r for r in query.rows if query.measure.values[r]])
                if question.has("net") or not (self.ledger and query.measure is self.ledger.net):
                    yield query
        else:
            bounded = [self.table.measure(self.bounded(bound)) for bound in question.bounds]
            yield replace(self._query("list", None), measure=next(iter(bounded), None))

    def _at_an_end(self) -> Iterator[Query]:
        question = self.question
        is_a_row = question.has("row", "event", "when", "people") or question.values or self.named
        if not (self.dated and is_a_row) or question.has(*ASKS - {"much"}) or question.by:
            raise question.refusal("first", "last")
        queries = list(self._list())
        if self.ledger and queries[1:] and not question.two_ways:
            queries = [self._query("list", self.ledger.net)]
        for order in filter(question.has, ("first", "last")):
            for query in queries:
                yield replace(
                    query, rows=self.in_time(query.rows), order=order, top=question.top or 1
                )

    # Counts

    def _counted_up(self) -> Column | None:
        """The column that "how many" adds up, where it doesn't count rows."""
        question, noun = self.question, self.question.counted
        named = [column for column in self.named if not column.is_money and column.adds_up]
        quantity = next(iter(named), None) or self.table.first("quantity")
        if not quantity or question.has("often", "different"):
            return None
        if noun and noun.numbers and (noun.numbers[0] in noun.whole or not noun.has("row", "item")):
            return quantity if named else None
        if question.bounds and (noun or not (question.values or question.has("sell"))):
            return None
        if noun and not noun.has("item"):  # "how many products did we sell?"
            is_goods = all(column.role == "item" for column in noun.texts[:1])
            is_sold = question.has("sell") and not noun.has("row", "people", *TIMES)
            return quantity if is_sold and is_goods else None
        is_named = any(m is not noun and not m.numbers[0].is_money for m in question.measures)
        if is_named or question.has("sell") or (noun and quantity.is_called("sold")):
            return quantity
        roles = {column.role for each in question.values for column in each.columns}
        if noun or (roles and roles <= {"status", "kind", "person"}):
            options = {f"Add up {quantity.name}": quantity, "Count the rows": None}
            return self.picks.choose("How should I count them?", options)
        return quantity if roles else None

    def _counts(self, noun: Mark | None, added: Column | None) -> Iterator[Query]:
        if added:
            yield self._query("total", self.table.measure(added))
            return
        per, tests = self._different(noun), list(self._tests())
        measures: Sequence[Numbers | None] = [None]
        amount, question = self.table.first("out", "amount"), self.question
        if question.has("pay") and not (
            question.values or any(c.is_money for c in self.table.columns)
        ):
            raise question.refusal("pay")
        if self.question.has("in", "out", "pay") and amount:
            found = self.numbers(amount, select(self.table.size, self.filters), one=True)
            measures = found if self.ledger else measures
        for measure in measures:
            yield replace(self._query("distinct" if per else "count", measure, *tests), per=per)

    def _different(self, noun: Mark | None) -> Grouping | None:
        """What is counted once however many rows it has: a customer, a day, an order."""
        is_different = self.question.has("different")
        noun = None if noun and any(column.is_flag for column in noun.texts[:1]) else noun
        if noun and noun.has("people") and not noun.texts and self.table.first("person", "name"):
            return self.grouping(None, "who")
        if noun and (noun.has(*TIMES) or (noun.texts and (is_different or _names_things(noun)))):
            return self.grouping(noun)
        if noun and noun.text.lower().startswith("order"):
            for column in self.table.of_kind("text"):  # A shop's export has a row for each item.
                if column.sample and all(re.fullmatch(r"#\d+", cell) for cell in column.sample):
                    return Grouping(column.name, column.cells)
        return self.grouping(None) if is_different or self.table.layout.unfolded else None

    def _tests(self) -> Iterator[Filter]:
        """ "How many have paid" counts the rows with something in that column."""
        bounded = {self.bounded(bound) for bound in self.question.bounds}
        for column in () if self.question.has("and") else self.named:
            if column not in bounded and column.role not in ("amount", "in", "out", "price"):
                rows = {row for row, value in enumerate(column.numbers.values) if value}
                debt = self.debt("Paid something", owes=False) if column.role == "paid" else None
                yield Filter([debt or Match(f"with a figure in {column.name}", rows)])

    # The highest and the lowest

    def _ranking(self, order: str) -> Iterator[Query]:
        question, ranked = self.question, self.question.ranked
        is_unplaced = question.has("versus") and not (question.asked or ranked)
        if is_unplaced or question.has("first", "last", "share"):
            raise question.refusal("first", "last", "share", "versus")
        is_most = question.has("most", "least", "rank")
        # "The biggest customer" names the groups, and "the most customers" what is counted.
        is_free = not (is_most and (question.asked or question.by))
        of_groups = ranked if ranked and ranked.names_groups and is_free else None
        noun = of_groups or question.asked or (question.by if is_most else None)
        is_plural = ranked and ranked.text.lower().endswith("s") and not question.asked
        is_several = is_plural and not is_most and (of_groups or (ranked and ranked.is_a_row))
        top = question.top or (_ALL if question.has("rank") else _A_FEW if is_several else 1)
        if self._ranks_by_count(is_most and not of_groups) and (
            (by := self.grouping(noun)).repeats or self.ledger
        ):
            counted = ranked if is_most and ranked is not noun else None
            yield from (
                replace(q, by=by, order=order, top=top) for q in self._counts(counted, None)
            )
            return
        for query in self._each("list", one=True):
            if query.by and noun is not question.by:  # "the biggest expense in each month"
                if noun or question.top:
                    raise question.refusal("each")
                yield replace(query, operation="highest" if order == "highest" else "lowest")
            elif self._ranks_groups(query, noun, is_most):
                operation: Operation = "average" if question.has("average") else "total"
                yield replace(
                    query, operation=operation, by=self.grouping(noun), order=order, top=top
                )
            elif self._things and not noun and query.adds_up:
                yield replace(query, operation="total", by=self._things, order=order, top=top)
            elif top > 1 and question.has("average"):
                raise question.refusal("average")
            else:
                adds_up = query.adds_up and question.has("total")  # "the top three together"
                yield replace(query, order=order, top=top, adds_up=adds_up)

    def _ranks_by_count(self, is_most: bool) -> bool:
        question, ranked = self.question, self.question.ranked
        if question.has("single") or any(not mark.hints for mark in question.measures):
            return False
        if is_most and ranked and not ranked.numbers and not ranked.has("money", *TIMES):
            return ranked.is_a_row or bool(ranked.texts)
        return not self.named and (
            question.has("count", "often") or not self.table.of_kind("number")
        )

    def _ranks_groups(self, query: Query, noun: Mark | None, is_most: bool) -> bool:
        question, ranked = self.question, self.question.ranked
        if question.has("average") and noun:
            return True
        is_a_time = bool(noun and noun.has(*TIMES))
        is_a_row = ranked and ranked.is_a_row and ranked is not noun and not is_most
        if not query.adds_up or is_a_row or (question.has("single") and not is_a_time):
            return False
        if is_most or not noun:
            return is_most and not question.has("when")
        by = self.grouping(noun)
        is_one_each = len({by.keys[row] for row in query.rows}) == len(query.rows)
        return (
            is_one_each
            or is_a_time
            or noun is ranked
            or question.has("total", "in", "out")
            or self.adds(by)
        )

    # Balances

    @cached_property
    def _balance(self) -> Column | None:
        return next((column for column in self.named if column.role == "balance"), None)

    def _balances(self, column: Column) -> Iterator[Query]:
        """A running balance is read at a moment, never added up."""
        question, numbers = self.question, self.table.measure(column)
        is_a_sum = question.has("count", "minus", "versus", *_STATISTICS) or self.named[1:]
        if is_a_sum or question.bounds or (question.has("first") and not self.ledger):
            raise Declined(
                f"{column.name} is a running balance. "
                "Ask what it was on a day, or at its highest or lowest."
            )
        query = self._query("last", numbers)
        query = replace(query, rows=self.in_time(query.rows))
        for order in self._orders:
            yield replace(query, operation="list", order=order, top=question.top or 1)
        if question.has("first") and self.ledger:
            before = numbers.joined(self.ledger.net, f"Opening {column.name}", operator.sub)
            yield replace(query, measure=before, rows=query.rows[::-1])
        if question.has("last") or not question.has("first", *RANKS):
            yield query if query.rows else self._on_a_still_day(query, numbers)

    def _on_a_still_day(self, query: Query, numbers: Numbers) -> Query:
        last = self.filters[0].any_of[0].last if len(self.filters) == 1 else None
        if not last or last > max(filter(None, self.days)):
            return query
        every = self.in_time([row for row, value in enumerate(numbers.values) if value is not None])
        return replace(query, rows=[row for row in every if (self.days[row] or date.max) <= last])

    def _drawable(self, query: Query) -> Query:
        """With the groups that suit it, where it would be a single bar."""
        if query.by or (query.measure and (query.top > 1 or query.parts)):
            return query if query.top > 1 else replace(query, order="")
        times = [self.over_time(length) for length in ("month", "day") if self.dated]
        names = [self.grouping(None, "each")] if self.table.of_kind("text") or not times else []
        groupings = [*times[:1], *names, *times[1:]] if self.question.values else [*names, *times]
        groupings = (times[1:] or names) if self._balance else groupings
        fitting = (each for each in groupings if len({each.keys[row] for row in query.rows}) > 1)
        operation = query.operation
        if operation == "list":
            operation = "last" if self._balance else "total" if query.measure else "count"
        return replace(query, operation=operation, by=next(fitting, groupings[-1]), order="")


def _names_things(noun: Mark) -> bool:
    """Its column tells such things apart, as Order ID does and Payment (card, cash) doesn't."""
    column = noun.texts[0]
    if not noun.has("row", "event", "unit"):
        return True
    is_numbered = column.role == "label" or all(re.search(r"\d", cell) for cell in column.sample)
    return is_numbered and column in (*noun.whole, *noun.in_part)
