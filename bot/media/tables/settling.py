"""What is to be worked out: a question becomes one query, or one for each figure that it wants."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import takewhile

from bot.media.tables.cells import Numbers
from bot.media.tables.checking import check, cycles_of
from bot.media.tables.column import Column, computed
from bot.media.tables.counting import Counting, names_things
from bot.media.tables.doubt import Declined
from bot.media.tables.ledger import NAMES, side_of
from bot.media.tables.lexicon import names
from bot.media.tables.marks import ASKS, FLOWS, NOUNS, RANKS, TIMES, Mark
from bot.media.tables.query import Filter, Grouping, Match, Operation, Query, select
from bot.media.tables.question import OUTPUTS

_ORDERS = {"highest": ("highest", "most", "rank"), "lowest": ("lowest", "least")}
_STATISTICS: tuple[Operation, ...] = ("average", "median", "share")
_OPPOSITE = {"highest": "lowest", "lowest": "highest"}
_FIGURES: dict[str, Operation] = {"The average": "average", "The total": "total"}
_OF_ROWS = OUTPUTS | {"row", "event", "first", "last", "when"}
_OF_MONEY = FLOWS | {"money", "sell", "judges", "rank"}
_A_FEW, _ALL = 5, 10**9


class Settler(Counting):
    def queries(self) -> list[Query]:
        self.check_stock()
        queries = list(map(self._like_with_like, self._queries()))
        queries = list(map(self._described, queries))
        check(self.question, queries, self.table)
        if not queries[1:] and not self.question.has(*OUTPUTS):
            queries += self._other_readings(queries[0])
        return list(map(self._drawable, queries)) if self.question.has("chart") else queries

    def _queries(self) -> Iterator[Query]:
        question = self.question
        if self._balance:
            yield from self._balances(self._balance)
        elif self._orders and not (question.compares or self._compares_columns):
            for order in self._orders:
                yield from self._ranking(order)
        elif question.has("first", "last"):
            yield from self._at_an_end()
        else:
            operations = [each for each in _STATISTICS if question.has(each)]
            is_one = question.has("average", "median") and not question.has("and")
            if noun := self._bare_rows:  # "Petco visits" may be how many, or what they cost.
                yield from self.counts(noun)
            counts = self._is_a_headcount or (question.has("count") and not is_one)
            if self._is_a_headcount and question.marks[0].is_a_row:
                yield from self.counts(question.marks[0])
            elif counts and (added := self.counted_up()):
                yield from self._each("total", added)
            elif counts:
                yield from self.counts(question.counted)
            # "How many times, and what did it come to?"
            is_second = question.has("and") and question.has("total", "much")
            if is_second or not (operations or counts):
                yield from self._list() if self._lists else self._measured("total")
            for operation in operations:
                yield from self._measured(operation)

    def _like_with_like(self, query: Query) -> Query:
        """A monthly and a yearly price are neither added nor ranked. Past payments are."""
        cycles = cycles_of(query, self.table)
        if not cycles or (self.table.is_a_diary and max(filter(None, self.days)) <= self.today):
            return query
        is_apart = query.by.name == cycles.name if query.by else query.operation == "list"
        if query.order or not is_apart:
            raise Declined(
                f"Those amounts are for different lengths of time. Ask for them by {cycles.name}."
            )
        return replace(query, adds_up=False)

    def _described(self, query: Query) -> Query:
        """With what its row was for, if that is asked and no column of items says so already."""
        is_a_row = query.operation == "list" and query.order and self.question.asks_what_for
        if not is_a_row or self.table.called(["@item"]):
            return query
        texts = [c for c in self.table.of_kind("text") if c.role in ("category", "")]
        return replace(query, shown=[*query.shown, *[c for c in texts if not c.is_flag][:2]])

    def _other_readings(self, query: Query) -> Iterator[Query]:
        """A sum is given again without refunded or unpaid rows, and less what came back."""
        question, ledger, measure = self.question, self.ledger, query.measure
        if query.operation != "total" or query.by or query.parts or not measure:
            return
        picked = {column for each in question.filters for column in each.columns}
        is_received = question.has("in", "get", "pay") and not question.has("money")
        states = ["refunded", *["pending"] * bool(ledger or question.has("in", "out", "get"))]
        states += ["unpaid"] * is_received
        for column in (c for c in self.table.called(["@status", "paid"]) if c not in picked):
            cells = [cell for name in states for cell in column.among(name)]
            paid = column.among("yes" if column.is_flag else "paid") if is_received else []
            if cells := paid or cells:
                unsure = Filter([Match.of(column, cells, " or ".join(cells))], negated=not paid)
                rest = self.query("total", measure, unsure)
                yield from [rest] * (0 < len(rest.rows) < len(query.rows))
        way = next((each for each in ("out", "in") if measure.name == NAMES[each]), "")
        is_picked = way == "out" and not all(each.negated for each in question.values)
        is_all = ledger and not ledger.columns[1:] and way == side_of(self.table)
        if not (ledger and way and (is_picked or is_all)):
            return
        back = ledger.sides["in" if way == "out" else "out"]
        came = sum(back.values[row] or 0 for row in select(self.table.size, self.filters))
        if 0 < came <= sum(measure.values[row] or 0 for row in query.rows):
            less = measure.joined(back, f"{measure.name} less {back.name.lower()}", operator.sub)
            yield self.query("total", replace(less, how="of money out or in"))

    @property
    def _compares_columns(self) -> bool:
        return self.question.has("versus") and not self.question.asked and len(self.named) > 1

    @property
    def _is_a_headcount(self) -> bool:
        """As in "members by type" and "orders per month"."""
        question, first = self.question, self.question.marks[0]
        is_open = not (self.named or question.has(*ASKS - {"breakdown"}, *FLOWS, "money"))
        is_of_rows = first.is_a_row and not (first.has("cash") or self.ledger)
        is_counted = first.has("people") or is_of_rows
        return bool(question.by and is_open and is_counted and first is not question.by)

    @property
    def _bare_rows(self) -> Mark | None:
        """The rows that it names, where no word says what to work out."""
        question = self.question
        if self._lists or self.named or question.has(*ASKS, *_OF_MONEY, "cash", *OUTPUTS):
            return None
        nouns = (m for m in question.marks if m.is_a_row and m.is_plural)
        return None if question.by or question.compares else next(nouns, None)

    @cached_property
    def _orders(self) -> list[str]:
        orders = [order for order, senses in _ORDERS.items() if self.question.has(*senses)]
        return orders[-1:] if self.question.has("rank") else orders

    def _each(
        self, operation: Operation, columns: Sequence[Column] = (), *, one: bool = False
    ) -> Iterator[Query]:
        """One for each column and each way of the money."""
        question, rows = self.question, select(self.table.size, self.filters)
        quantity = self.table.first("quantity", "time")
        is_a_sum = operation == "total" and question.has("total")
        for column in columns or self.columns():
            if is_a_sum and column.role == "price" and quantity:
                column = computed(quantity, "×", column, "part")
            for measure in self.numbers(column, rows, one=one):
                query = self.query(operation, measure)
                adds_up = column.adds_up or (column.is_clock and column.role == "time")
                adds_up = adds_up and (is_a_sum or not question.has("trait"))
                if operation == "total" and query.rows[1:] and not adds_up:
                    if not self.named or column.role == "shared" or (is_a_sum and not query.by):
                        raise Declined(f"It makes no sense to add up {column.name}.")
                    is_a_mean = query.by or column.key.startswith("average ")
                    query = replace(query, operation="average" if is_a_mean else "list")
                    if question.has("now") and self.dated and not query.by:
                        query = replace(self.by_date(query), order="last")
                is_open = operation == "total" and not is_a_sum and bool(query.rows[1:])
                if is_open and adds_up and not query.by and self._is_shared(column):
                    options = {"Added up": query, "For one": replace(query, operation="highest")}
                    asked = f"Do you mean {column.name} for one row, or added up?"
                    query = self.picks.choose(asked, options)
                is_open = is_open and bool(question.values) and not question.has("count")
                yield replace(query, column=column, adds_up=adds_up, may_be_one=is_open)

    def _is_shared(self, column: Column) -> bool:
        """Most rows have its top figure, as with a race's Laps, so it may be said of them all."""
        if column.is_money or (self.table.is_a_diary and len({*self.days}) > 1):
            return False
        values = [*filter(None, column.numbers.values)]
        return max(values, default=0) > 1 and 2 * values.count(max(values)) > len(values)

    # Totals and averages

    def _measured(self, operation: Operation) -> Iterator[Query]:
        question = self.question
        is_of_money = question.has("pay") and not question.has("row", "event", "people")
        is_of_money |= question.has("money", *FLOWS - {"pay"})
        is_of_money &= any(m.has("money", *FLOWS) and not m.texts for m in question.marks)
        if operation == "share" and not (self.named or is_of_money):
            yield self.query("share", None)
            is_of_rows = question.has(*NOUNS) or any(f.any_of[0].is_a_test for f in self.filters)
            if is_of_rows or not self.table.first("amount", "out"):
                return  # Otherwise "what share is the venue?" may be of either.
        named = [mark for mark in question.others if mark.whole or not self.ledger]
        groups = [m for m in named if m.texts[0].kind == "text" and not m.texts[0].is_a_name]
        noun = question.asked or next(iter(groups), None)
        for query in self._each(operation, one=operation != "total"):
            if operation == "average" and len(query.rows) == 1 and self.table.lists_people:
                raise question.refusal("average")  # It would be over a person's several columns.
            if not query.by and (noun or question.has("breakdown")):
                is_split = question.has("breakdown", "versus", "minus")
                if noun in groups and operation == "average" and not is_split:
                    yield query  # No word asked for the groups.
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
        nouns = [m for m in self.question.marks if m.is_a_row and m.texts and names_things(m)]
        nouns = [noun for noun in nouns if noun.has("basket") or noun.texts[0].role == "label"]
        is_a_basket = any(m.has("basket") and m.is_a_row for m in self.question.marks)
        found = [*map(self.grouping, nouns), self.baskets if is_a_basket else None]
        return next((each for each in found if each and each.repeats), None)

    def _average_per(self, query: Query, by: Grouping) -> Query:
        """The average per month is one figure, and the average order by month is several."""
        question = self.question
        is_of_rows = any(mark.is_a_row for mark in question.marks) and not by.in_order
        whole = replace(query, by=None, per=replace(by, in_order=()))
        if by.is_one_each(query.rows) and not (by.in_order or question.has("by")):
            return whole  # Each group's average would only repeat its row.
        if is_of_rows or question.has("by") or not query.adds_up or self.table.first("score"):
            return query
        if not (by.repeats or self.ledger):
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
        is_bare = question.has("row", "event") and not question.has("i")
        picks = question.has("any") or (question.has("which") and not question.has(*FLOWS))
        is_of_rows |= bool(question.bounds) and (picks or is_bare)
        is_of_rows |= bool(question.values) and question.has("any") and not question.has("not")
        states = (c for f in question.values for c in f.columns if c.is_flag or c.role == "status")
        is_of_rows |= question.has("which") and not question.has("i", "money") and any(states)
        is_of_rows |= self._is_one_by_number and not question.has(*ASKS, *FLOWS)
        is_listed = question.others or question.has("list", "file") or is_of_rows
        return bool(is_listed) or not (self._has_figures or self.named)

    @property
    def _is_one_by_number(self) -> bool:
        """As in "what was bill 17 for?"."""
        is_numbered = any(c.role == "label" for each in self.filters for c in each.columns)
        return is_numbered and len(select(self.table.size, self.filters)) == 1

    @property
    def _has_figures(self) -> bool:
        return any(c.is_money or c.is_usual for c in self.table.of_kind("number"))

    def _list(self) -> Iterator[Query]:
        question = self.question
        is_bounded = any(bound.columns for bound in question.bounds)
        is_plain = not (question.asked or question.others or is_bounded)
        has_amounts = self.table.first("amount", "out", "net")
        if question.asked and question.asked.is_a_time:
            by = self.grouping(question.asked)
            yield from (replace(query, by=by) for query in self._each("total"))
        elif self.named or (has_amounts and (is_plain or question.has("money", *FLOWS))):
            for query in self._each("list"):
                if question.asked and query.measure and not question.bounds:  # Who owes money?
                    query = replace(query, rows=[r for r in query.rows if query.measure.values[r]])
                    by = self.grouping(question.asked)
                    is_a_sum = question.asked.has("who", "people") and not question.has(*_OF_ROWS)
                    if is_a_sum and query.adds_up and not by.is_one_each(query.rows):
                        query = replace(query, operation="total", by=by)
                if question.has("net") or not (self.ledger and query.measure is self.ledger.net):
                    yield self._in_full(query) if is_plain and self._is_one_by_number else query
        else:
            bounded = (self.table.measure(self.bounded(bound)) for bound in question.bounds)
            query = replace(self.query("list", None), measure=next(bounded, None))
            yield self._in_full(query) if is_plain and not query.measure else query

    def _in_full(self, query: Query) -> Query:
        """All that its row says, if it has just one."""
        said = {c for each in self.question.filters for c in each.columns if c.role != "status"}
        said |= {*self.table.of_kind("number")} if query.measure else set()
        rest = [c for c in self.table.columns if c.sample and c not in said]
        return replace(query, shown=rest[:_A_FEW]) if len(query.rows) == 1 else query

    def _at_an_end(self) -> Iterator[Query]:
        question = self.question
        has_a_subject = question.asked or question.values or self.named
        is_a_row = has_a_subject or question.has(*NOUNS, "when", "who")
        if not (self.dated and is_a_row) or question.has(*ASKS - {"much"}) or question.by:
            raise question.refusal("first", "last")
        queries = list(self._list())
        if self.ledger and queries[1:] and not question.two_ways:
            queries = [replace(self.query("list", self.ledger.net), column=queries[0].column)]
        for order in filter(question.has, ("first", "last")):
            for query in queries:
                yield replace(self.by_date(query), order=order, top=question.top or 1)

    # The highest and the lowest

    def _ranking(self, order: str) -> Iterator[Query]:
        question, ranked = self.question, self.question.ranked
        is_most = question.has("most", "least", "rank")
        # "The biggest customer" names the groups, and "the most customers" what is counted.
        is_free = not (is_most and (question.asked or question.by))
        if ranked and ranked.has("people") and question.asked and question.asked.has("who"):
            is_free |= not ranked.is_plural  # "who is the most generous donor"
        elif question.asked and question.asked.has("who") and ranked and not ranked.has("people"):
            is_free = False  # "who has the biggest plot"
        of_groups = ranked if ranked and ranked.names_groups and is_free else None
        noun = of_groups or question.asked or (question.by if is_most else None)
        is_plural = ranked and ranked.is_plural and not question.asked
        is_several = is_plural and not is_most and (of_groups or (ranked and ranked.is_a_row))
        top = question.top or (_ALL if question.has("rank") else _A_FEW if is_several else 1)
        if self._ranks_by_count(is_most and not of_groups) and (
            (by := self.grouping(noun)).repeats or self.ledger
        ):
            counted = ranked if is_most and ranked is not noun else None
            yield from (replace(q, by=by, order=order, top=top) for q in self.counts(counted))
            return
        if self.named[1:] and not question.lists_measures:  # "the age of the top scorer"
            raise Declined("", [mark.text for mark in question.measures])
        queries = self._each("list", one=True)
        for query, end in [(each, end) for each in queries for end in self._ends(each, order)]:
            if query.by and noun is not question.by:  # "the biggest expense in each month"
                if noun or question.top:
                    raise question.refusal("each")
                yield replace(query, operation="highest" if end == "highest" else "lowest")
            elif self._ranks_groups(query, noun, is_most):
                by = self.grouping(noun)
                # Groups that nobody named are one reading at most, and one group is no ranking.
                is_one = not noun and by.is_one(query.rows)
                if is_one or (not noun and self._may_be_a_sum and not by.is_one_each(query.rows)):
                    yield replace(query, order=end, top=top, adds_up=False)
                if not is_one:
                    operation = self._for_each_group(query, by)
                    yield replace(query, operation=operation, by=by, order=end, top=top)
            elif self._things and not noun and query.adds_up:
                yield replace(query, operation="total", by=self._things, order=end, top=top)
            else:
                adds_up = query.adds_up and question.has("total")  # "the top three together"
                yield replace(query, order=end, top=top, adds_up=adds_up)

    @property
    def _may_be_a_sum(self) -> bool:
        """ "What is the most Jo spent?" may, and "what did Jo spend most on?" asks for a name."""
        question = self.question
        before = takewhile(lambda mark: not mark.has("most", "least"), question.marks)
        is_first = all(mark.has("which", "grammar") for mark in before)
        is_of_names = question.has("rank", "sell", "often", "versus", "minus")
        return (is_first or not question.has("which")) and not is_of_names

    def _for_each_group(self, query: Query, by: Grouping) -> Operation:
        """The best class has the best average, though a bigger one may have more marks."""
        question = self.question
        if question.has("average") or not query.adds_up:
            return "average"
        is_open = self.table.lists_people and by.repeats and not question.has("total", "in", "out")
        if is_open and question.has("judges"):
            return self.picks.choose("By which figure?", _FIGURES)
        return "total"

    def _ends(self, query: Query, said: str) -> list[str]:
        """The best time is the lowest. The best price is either, so both ends are given."""
        column, measure, table = query.column, query.measure, self.table
        if not (column and measure and self.question.has("judges")):
            return [said]
        if self.ledger and column in self.ledger.columns:
            return [_OPPOSITE[said] if measure.name == NAMES["out"] else said]
        is_a_deal = column in self.named or side_of(table) != "in"
        if is_a_deal and not column.parts[1:] and column in table.called(names("two_sided")):
            return [said] if self._orders[1:] else [*_OPPOSITE]
        is_bad = side_of(table) == "out" and column.role == "amount"
        is_bad |= column.is_clock or column in table.called(names("lowest_best"))
        return [_OPPOSITE[said] if is_bad else said]

    def _ranks_by_count(self, is_most: bool) -> bool:
        question, ranked = self.question, self.question.ranked
        if is_most and ranked and ranked.is_a_time and ranked.is_plural:
            return True  # "who worked the most days"
        if question.has("single") or any(not mark.hints for mark in question.measures):
            return False
        if is_most and ranked and not ranked.numbers and not ranked.has("money", *TIMES):
            return ranked.is_a_row or bool(ranked.texts)
        if self.named or question.has("count", "often") or not self._has_figures:
            return not self.named
        is_open = is_most and question.asked and not (ranked or question.has(*_OF_MONEY))
        if is_open and question.has("verb", "event", "i") and self.table.first("amount", "out"):
            options = {"The highest figure": False, "The most rows": True}  # "where I shop most"
            return self.picks.choose("What do you mean by most?", options)
        return False

    def _ranks_groups(self, query: Query, noun: Mark | None, is_most: bool) -> bool:
        question, ranked = self.question, self.question.ranked
        if question.has("average") and noun:
            return True
        is_a_time = bool(noun and noun.has(*TIMES))
        is_a_row = ranked and ranked.is_a_row and ranked is not noun and not is_most
        is_a_group = noun and any(column.role == "category" for column in noun.texts[:1])
        if is_a_group and question.has("priced") and query.adds_up and not is_a_row:
            return True  # "the dearest category"
        if is_a_row or (question.has("single") and not is_a_time):
            return False
        if not query.adds_up:  # "The best genre" is by average, and "who was fastest" by one row.
            is_a_kind = noun and noun.texts and not noun.texts[0].is_a_name and not is_a_time
            options = {"Its average": True, "Single rows": False}
            is_open = is_a_kind and self.grouping(noun).repeats and not question.has("physical")
            return bool(is_open) and self.picks.choose("Should I go by the average?", options)
        if is_most or not noun:
            return is_most and not question.has("when")
        by = self.grouping(noun)
        is_added = is_a_time or noun is ranked or question.has("total", "in", "out", "judges")
        is_added = is_added and (is_a_time or question.has("total") or not question.has("physical"))
        return by.is_one_each(query.rows) or is_added or self.adds(by)

    # Balances

    @cached_property
    def _balance(self) -> Column | None:
        return next((column for column in self.named if column.role == "balance"), None)

    def _balances(self, column: Column) -> Iterator[Query]:
        """A running balance is read at a moment, never added up."""
        question, numbers = self.question, self.table.measure(column)
        if question.bounds or question.has("count", *_STATISTICS):
            raise Declined(
                f"{column.name} is a running balance. "
                "Ask what it was on a day, or at its highest or lowest."
            )
        is_added = question.has("total") and all(mark.hints for mark in question.measures)
        if (is_added or question.has("in", "out")) and not question.has("after"):
            raise Declined(f"Do you mean the money that came in or went out, or the {column.name}?")
        query = self.query("last", numbers)
        if question.has("after") and query.rows[1:]:
            raise question.refusal("after")
        query = replace(self.by_date(query), column=column)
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
        kinds = [self.grouping(None, "each")] if self.table.of_kind("text") or not times else []
        groupings = [*times[:1], *kinds, *times[1:]] if self.question.values else [*kinds, *times]
        groupings = (times[1:] or kinds) if self._balance else groupings
        fitting = (each for each in groupings if len({each.keys[row] for row in query.rows}) > 1)
        operation = query.operation
        if operation == "list":
            operation = "last" if self._balance else "total" if query.measure else "count"
        return replace(query, operation=operation, by=next(fitting, groupings[-1]), order="")
