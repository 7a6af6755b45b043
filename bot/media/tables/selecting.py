"""Which rows a question is about, and the groups that they fall into."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from bot.core.reply import excerpt
from bot.media.tables.cells import Numbers, written
from bot.media.tables.column import Column
from bot.media.tables.doubt import Declined
from bot.media.tables.ledger import says
from bot.media.tables.lexicon import PHRASES, folded, key, names
from bot.media.tables.marks import FLOWS, RANKS, TIMES, Mark
from bot.media.tables.measuring import Measuring
from bot.media.tables.periods import start_of
from bot.media.tables.query import Bound, Filter, Grouping, Match, Operation, Query, select

_USUAL = {
    "who": ("@person", "@name", "@party"),
    "whom": ("@party", "@person", "@name"),
    "what": ("@item", "@category", "@party", "@name", "@person"),
    "each": ("@category", "@person", "@item", "@party", "@name", "@kind"),
}
_TESTS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "over": operator.gt,
    "under": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
    "exactly": operator.eq,
}
_TIME_FORMS = {"day": "%A %-d %b %Y", "week": "From %-d %b %Y", "month": "%B %Y", "year": "%Y"}
_MOST_DAYS = 40_000


@dataclass
class Selecting(Measuring):
    dated: Column | None
    today: date

    @cached_property
    def filters(self) -> list[Filter]:
        question = self.question
        picked = {column for each in question.filters for column in each.columns}
        unread = {*self.table.called(["@status", *names("settled")])}
        unread -= {column for column in picked if column.role != "person"}
        is_open = unread or (not picked and question.has("who")) or not says(self.table, "debts")
        is_shown = any(mark.has("owing") and mark.numbers for mark in question.marks)
        if question.has("owing") and not is_shown and (is_open or self.ledger):
            raise question.refusal("owing")
        if question.has("future") and (self.ledger or question.has("out")):
            raise Declined("I work out what the table records, not what will or should happen.")
        if question.has("coin") and question.has("all", "back"):
            raise Declined("I don't convert between currencies. Ask for a total for each.")
        filters = [*map(self._of_all_rows, question.filters), *self._void(), *self._so_far()]
        bounds = [bound for bound in question.bounds if not (bound.other and self.is_a_gap)]
        return filters + [Filter([self.within(bound, filters)]) for bound in bounds]

    def _of_all_rows(self, each: Filter) -> Filter:
        """Who isn't on Monday has no row for Monday, whatever other rows they have."""
        question = self.question
        noun = question.asked or question.counted
        is_a_state = any(c.role == "status" or c.is_optional for c in each.columns)
        if not (each.negated and question.has("never")) or is_a_state or question.has(*RANKS):
            return each
        if not noun or not (
            noun.has("who", "people") or (noun.names_groups and not noun.is_a_time)
        ):
            return each
        keys = self.grouping(noun).keys
        found = {keys[row] for match in each.any_of for row in match.rows}
        rows = {row for row, name in enumerate(keys) if name in found}
        if rows == set().union(*(match.rows for match in each.any_of)):
            return each
        if question.filters[1:]:
            raise question.refusal("never")
        return Filter([replace(match, rows=rows) for match in each.any_of], negated=True)

    def query(self, operation: Operation, measure: Numbers | None, *more: Filter) -> Query:
        question, filters = self.question, [*self.filters, *more]
        rows = select(self.table.size, filters)
        if measure:
            values = measure.values
            rows = [row for row in rows if values[row] is not None]
        shown = [mark.texts[0] for mark in question.others]
        if question.asked and not question.asked.is_a_time:
            shown.insert(0, self.text_column(question.asked))
        if question.has("when") and self.dated and self.table.dated[1:]:
            shown.append(self.dated)
        by = self.grouping(question.by) if question.by else None
        query = Query(operation, measure, filters, rows, by=by, shown=shown)
        base = self._base() if operation == "share" else ()
        return replace(query, compares=question.compares, base=base)

    def _base(self) -> list[Filter]:
        """All but the one condition whose share is asked: Jo, in "of Jo's hours, billable"."""
        question = self.question
        tests = [each for each in self.filters if each.any_of[0].is_a_test]
        parts = [*question.values, *(each for each in tests if each not in question.values)]
        parts = parts or ([] if question.by else question.filters)
        options = {each.label: each for each in parts[::-1]}
        part = self.picks.choose("Whose share do you mean?", options) if options else None
        return [each for each in self.filters if each is not part]

    def _void(self) -> Iterator[Filter]:
        """A payment that failed moved no money. Whether a cancelled order counts, I ask."""
        question = self.question
        named = {column for each in question.filters for column in each.columns}
        named |= {column for mark in question.marks for column in mark.texts}
        is_of_rows = question.has("count") and not (question.measures or question.has("sell"))
        for column in self.table.called(["=shift"]):  # A day off is no shift.
            is_picked = any(column in each.columns for each in question.filters)
            if (cells := column.among("off")) and not is_picked:
                yield Filter([Match.of(column, cells, " or ".join(cells))], negated=True)
        noun = question.counted  # An order that came in has arrived, and a payment was made.
        arrives = noun and noun.is_a_row and not (noun.has(*FLOWS, "money", "cash") or self.ledger)
        is_paid = question.has("out", "pay") or (question.has("in") and not arrives)
        if question.has("including") or (is_of_rows and not is_paid):
            return
        for column in self.table.called(["@status"]):
            for name in ("failed", "cancelled") if column not in named else ():
                if cells := column.among(name):
                    void = Filter([Match.of(column, cells, " or ".join(cells))], negated=True)
                    options = {"Leave them out": [void], "Count them": []}
                    asked = f"Should I count the rows where {void.any_of[0].label}?"
                    is_sure = name == "failed" and not is_of_rows
                    yield from [void] if is_sure else self.picks.choose(asked, options)

    def _so_far(self) -> Iterator[Filter]:
        """A schedule's later rows have not happened yet."""
        question = self.question
        is_past = any(PHRASES.whole("so_far", mark.text) for mark in question.marks)
        if not (is_past and self.dated and self.table.is_a_diary) or question.filters:
            return
        if question.has("pay", "out") and max(filter(None, self.days)) > self.today:
            rows = {row for row, day in enumerate(self.days) if day and day <= self.today}
            past = Filter([Match("up to today", rows, [self.dated], self.today)])
            options = {"Only up to today": [past], "Count them": []}
            yield from self.picks.choose("Should I count the rows that are dated later?", options)

    def within(self, bound: Bound, filters: Sequence[Filter]) -> Match:
        column = self.bounded(bound)
        if column.is_clock:
            raise Declined("", [mark.text for mark in self.question.marks if mark.bound])
        numbers = column.sizes
        is_signed = any(isinstance(each, Decimal) and each <= 0 for each in bound.limits.values())
        if is_signed and (debt := self.debt(column, "Paid nothing", owes=True)):
            return debt
        if not is_signed and self.ledger and column in self.ledger.columns:
            numbers = self.ledger.either
        values, name = numbers.values, numbers.name
        if not is_signed and (group := self._totalled_by(column)):
            totals, rows = dict.fromkeys(group.keys, Decimal()), select(self.table.size, filters)
            values = self.numbers(column, rows, one=True)[0].values
            for row in rows:
                totals[group.keys[row]] += values[row] or 0
            values, name = [totals[each] or None for each in group.keys], f"total {name}"
        if bound.is_nought:
            values = [value or Decimal() for value in values]
        kept, labels = set(range(self.table.size)), []
        for way, limit in bound.limits.items():
            limits = limit.numbers.values if isinstance(limit, Column) else [limit] * len(values)
            test, pairs = _TESTS[way], enumerate(zip(values, limits, strict=True))
            kept &= {row for row, (a, b) in pairs if a is not None and b is not None and test(a, b)}
            shown = limit.name if isinstance(limit, Column) else written(limit)
            labels.append(f"{way.replace('_', ' ')} {shown}")
        label = f"no {name}" if bound.is_nought else f"{name} {' and '.join(labels)}"
        cells = enumerate(column.sizes.values)
        unknown = frozenset(row for row, cell in cells if cell is None and values[row] is None)
        return Match(label, kept, column.parts, is_a_test=True, unknown=unknown)

    def debt(self, paid: Column, literally: str, *, owes: bool) -> Match | None:
        """Has someone who paid half paid? None if the words are to be taken literally."""
        if (
            paid.role != "paid"
            or self.question.has("any")
            or not (owed := self.table.first("owed"))
        ):
            return None
        values = owed.numbers.values
        rows = {row for row, value in enumerate(values) if ((value or 0) > 0) is owes}
        name = "Not paid in full" if owes else "Paid in full"
        options = {literally: None, name: Match(name.lower(), rows, [owed, paid], is_a_test=True)}
        return self.picks.choose("Some have paid a part. Which do you mean?", options)

    def _totalled_by(self, column: Column) -> Grouping | None:
        """In "who spent over 100" the bound may be on one row, or on all of a person's."""
        question = self.question
        noun = question.asked or question.counted
        if not (noun and column.adds_up and (noun.texts or noun.has("who", "where", *TIMES))):
            return None
        if any(mark.is_a_row for mark in question.marks) or question.has("single"):
            return None
        group = self.grouping(noun)
        if not group.repeats:
            return None
        return group if question.has("total") or noun.has(*TIMES) or self.adds(group) else None

    def adds(self, group: Grouping) -> bool:
        question = f"Do you mean the rows of each {group.name} added up, or single rows?"
        return self.picks.choose(question, {"Added up": True, "Single rows": False})

    def text_column(self, mark: Mark | None, usual: str = "what") -> Column:
        question, table = self.question, self.table
        sides = [each.columns for each in question.values if each.any_of[1:] and question.compares]
        if mark and not mark.names_columns and sides and len(sides[0]) == 1:  # "who, Jo or Al"
            return next(iter(sides[0]))
        if mark and (options := mark.texts or mark.numbers):
            are_equal = not mark.whole and (options[0] in mark.in_part or not options[0].role)
            options = options if are_equal else options[:1]
            said = {key(each.text) for each in question.marks}  # "tickets by type"
            options = [c for c in options if {*c.key.split()} <= said] or options
        else:
            usual = next((word for word in ("who", "where") if mark and mark.has(word)), usual)
            if usual == "who" and question.has("i") and question.has("pay", "out"):
                usual = "whom"
            options = table.called(_USUAL.get(usual) or [*names("places"), "@name"])
            options = [column for column in options if not column.is_flag]  # Member: yes
            if usual != "where":
                options = options or [c for c in table.of_kind("text") if not (c.role or c.is_flag)]
                options = options or [c for c in table.of_kind("text") if c.role != "label"]
            if usual == "who":
                options = [column for column in options if column.may_be_people] or options
                own = [c for c in options if not c.role and len(c.distinct) == table.size]
                options = own if own and not options[0].role else options  # Angler, not Class
            options = [column for column in options if column.kind == "text" and column.sample]
            options = [column for column in options if column.distinct[1:]] or options
            options = [c for c in options if c.role != "party" or "" not in c.distinct] or options
            fixed = {c for each in question.filters if each.is_one_value for c in each.columns}
            options = [c for c in options if c not in fixed or c.role == "party"] or options
            is_open = ("person", "") if usual in ("who", "whom") else ("person",)
            options = [c for c in options if c.role == options[0].role in is_open] or options[:1]
        if question.has("item") and usual == "what" and not (mark and mark.names_columns):
            options = [column for column in options if column.role != "person"]
        if not options:
            raise Declined(f"I find no column of names in {table.name}.")
        return self.picks.choose("Which names do you mean?", {c.name: c for c in options})

    def grouping(self, mark: Mark | None, usual: str = "what") -> Grouping:
        length = next((each for each in TIMES if mark and mark.has(each)), None)
        if length and mark and mark.is_a_time:
            is_named = any(self.dated in each.texts for each in self.question.marks)
            if not self.dated or not (self.table.is_a_diary or is_named):
                raise Declined("", [mark.text])
            return self.over_time(length)
        column = self.text_column(mark, usual)
        if column.kind == "text" and all(
            re.search(r"\d[.,]\d\d\b(?!\.\d)", c) for c in column.sample
        ):
            raise Declined(f"I can't read {column.name} as numbers or as names.")
        cells = [unicodedata.normalize("NFKC", cell) for cell in column.distinct]
        if column.role in ("party", "name") and self.dated and self.ledger:
            cells = [PHRASES.without("reference", cell) for cell in cells]
        spelt: dict[str, str] = {}
        labels = {
            cell: spelt.setdefault(" ".join(plain.split()), excerpt(name, 60) or "(blank)")
            for cell, name, plain in zip(column.distinct, cells, folded(cells), strict=True)
        }
        keys = list(map(labels.__getitem__, column.cells))
        return Grouping(column.name, keys, [*spelt.values()] if length else ())

    def over_time(self, length: str) -> Grouping:
        def label(day: date) -> str:
            if length == "quarter":
                return f"Q{(day.month + 2) // 3} {day.year}"
            return start_of(day, length).strftime(_TIME_FORMS.get(length, "%A"))

        known = sorted(filter(None, set(self.days)))
        size = min((known[-1] - known[0]).days, _MOST_DAYS)
        span = [known[0] + timedelta(n) for n in range(size)]
        every = sorted(known, key=date.weekday) if length == "weekday" else [*span, *known]
        labels = {day: label(day) if day else "(no date)" for day in set(self.days)}
        keys = list(map(labels.__getitem__, self.days))
        return Grouping(length, keys, [*dict.fromkeys(map(label, every))])

    @cached_property
    def days(self) -> Sequence[date | None]:
        return self.table.dates(self.dated, self.picks) if self.dated else []

    def by_date(self, query: Query) -> Query:
        rows = self.in_time(query.rows)
        return replace(query, rows=rows, undated=len(query.rows) - len(rows))

    def in_time(self, rows: Sequence[int]) -> list[int]:
        """Oldest first. The rows of one day keep the file's order, whichever way that runs."""
        if not (known := [*filter(None, self.days)]):
            return [*rows]
        rows = [row for row in rows if self.days[row]][:: -1 if known[0] > known[-1] else 1]
        return sorted(rows, key=lambda row: self.days[row] or date.min)
