"""A query may answer only if it does all that the question says. Other words are named."""

from collections.abc import Sequence
from itertools import pairwise

from bot.media.tables.column import Column
from bot.media.tables.conditions import relative_clause
from bot.media.tables.doubt import Declined
from bot.media.tables.ledger import says
from bot.media.tables.lexicon import key, meanings, mentions, names
from bot.media.tables.marks import ASKS, FLOWS, NOUNS, RANKS, TIMES, Mark
from bot.media.tables.query import Query
from bot.media.tables.question import Question
from bot.media.tables.table import Table

_HELD = ("quantity", "owed", "balance", "paid", "status")
_SPENT = ("time", "quantity", "rise")


def check(question: Question, queries: Sequence[Query], table: Table) -> None:
    done = _done(question, queries, table)
    if undone := [sense for sense in question.senses if not done.get(sense, True)]:
        raise question.refusal(*undone)
    measured = {part for query in queries if query.column for part in query.column.parts}
    picking = {column for query in queries for each in query.filters for column in each.columns}
    shown = {column for query in queries if query.operation == "list" for column in query.shown}
    groups = {each.name for query in queries for each in (query.by, query.per) if each}
    played = measured | picking | shown | {c for c in table.columns if c.name in groups}
    played |= {question.part[0]} if question.part else set()
    marks = question.marks[question.inherited :]
    idle = [
        mark
        for mark, following in pairwise([*marks, Mark("")])
        if _is_idle(mark, question, played, measured)
        and (
            mark.numbers or played.isdisjoint([*following.whole, *following.in_part])
        )  # "by plot size"
    ]
    if (ranked := question.ranked) and _needs_two_steps(ranked, queries[0]):
        idle.append(ranked)
    if not question.has("much", "when") and all(map(_only_repeats, queries)):
        idle += [question.asked] if question.asked else question.others
    is_whole = all(q.operation == "total" and not (q.by or q.filters) for q in queries)
    if not is_whole and any(column.role == "rise" for column in measured):
        raise Declined("From readings I can only work out the rise from the first to the last.")
    is_timed = any(q.by.in_order if q.by else q.operation == "list" for q in queries)
    if question.asked and question.asked.is_a_time and not is_timed:
        idle.append(question.asked)
    single = [f for f in question.values if f.is_one_value and not f.any_of[0].partly]
    fixed = {column.name for each in single for column in each.columns}
    is_named = question.asked or question.by or (ranked and ranked.names_groups)
    if all(
        q.order and q.by and (q.by.name in fixed or (not is_named and q.by.is_one(q.rows)))
        for q in queries
    ):
        raise question.refusal(*RANKS)  # There is one group, and nothing to rank.
    ways = [c for c in table.of_kind("text") if {*map(key, c.sample)} == {"in", "out"}]
    is_stock = any(query.column and query.column.role == "quantity" for query in queries)
    if ways and is_stock and ways[0] not in played:
        raise Declined(f"I can't add up what went both ways. Ask for it by {ways[0].name}.")
    unpaid = [c for c in table.called(names("settled")) if c.is_flag and c not in played]
    if unpaid and question.has("pay") and question.counted and question.counted.has("people"):
        raise question.refusal("pay")  # "paying members"
    idle += _dropped_condition(marks, queries, played)
    if question.by and not groups:
        idle.append(question.by)
    if question.top > 1 and all(query.top != question.top for query in queries):
        idle += [mark for mark in question.marks if mark.number]
    if idle:
        raise Declined("", [mark.text for mark in idle])


def cycles_of(query: Query, table: Table) -> Column | None:
    """The column that says that some of its amounts are for a month and others for a year."""
    column = query.column
    if not (column and column.is_money) or mentions(column.key, "cycles") or column.role == "paid":
        return None
    for each in table.of_kind("text"):
        few = each.sample[:20]
        said = [cell for cell in few if len(cell.split()) < 3 and mentions(cell, "cycles")]
        if 2 * len(said) > len(few) and len({key(each.cells[row]) for row in query.rows}) > 1:
            return each
    return None


def _dropped_condition(
    marks: Sequence[Mark], queries: Sequence[Query], played: set[Column]
) -> list[Mark]:
    """The words of a relative clause that picks no rows, no column and no way of the money."""
    clause = relative_clause(marks)
    is_placed = any(
        m.match or m.bound or played & {*m.whole, *m.in_part, *m.aliased} for m in clause
    )
    if is_placed or any(query.order or (query.measure and query.measure.how) for query in queries):
        return []
    return [mark for mark in clause[1:] if not mark.has("grammar")]


def _is_idle(mark: Mark, question: Question, played: set[Column], measured: set[Column]) -> bool:
    """It names or hints at columns, none of which plays a part, and has no other job."""
    named = [*mark.whole, *mark.in_part]
    if not mark.names_columns or not played.isdisjoint([*named, *mark.aliased]):
        return False
    if not mark.numbers:
        is_told = (mark.whole and mark is not question.ranked) or mark in question.others
        is_about_rows = mark.has(*NOUNS, "money", *FLOWS, "filler", "total", *TIMES)
        is_shown = mark.texts[0].kind == "date" or (mark.texts[0].is_a_name and mark.whole)
        return bool(is_told) and not (is_about_rows or is_shown)
    if mark is question.counted and not mark.whole and any(c.role == "quantity" for c in measured):
        return False  # "how many eggs did we sell", beside Eggs laid
    if mark.has("trade") and not mark.whole and question.has("count"):  # "miles claimed"
        return False
    if mark.has("physical"):
        return not any(column.role == mark.numbers[0].role for column in measured)
    # An amount is in play wherever money goes in or out, and "how many items" may count rows.
    roles = ("amount", "in", "out", *["due"] * any(c.role in ("paid", "owed") for c in measured))
    if all(column.role in roles for column in mark.numbers):
        return False
    if mark.has("stock") and all(column.role == "amount" for column in measured):
        return False
    if mark.has("sell") and question.has("count") and measured and not question.has("and"):
        return not any(column.role == "quantity" for column in measured)
    if mark.has("money", *FLOWS, "sell"):
        return bool(measured) and not any(c.is_money or c.role in _SPENT for c in measured)
    return not (mark.has("item", "filler", "stock", *NOUNS, *ASKS) and mark.hints)


def _needs_two_steps(ranked: Mark, query: Query) -> bool:
    """As in "the price of the one with most stock" and "the fee on the biggest payment"."""
    if not (query.order and query.column) or query.column in ranked.numbers:
        return False
    if ranked.numbers and ranked.numbers[0] in ranked.whole:
        return not ranked.numbers[0].is_money
    return ranked.has("row") and query.column.role in ("part", "tax")


def _only_repeats(query: Query) -> bool:
    """It would say that the Team whose Team is Rovers is Rovers."""
    fixed = [each.columns for each in query.filters if not each.negated]
    if query.operation != "list" or query.order or fixed != [{*query.shown}]:
        return False
    return len({query.shown[0].cells[row] for row in query.rows}) == 1


def _done(question: Question, queries: Sequence[Query], table: Table) -> dict[str, bool]:
    """For each word of an operation, whether some query does it."""
    does = {each for query in queries for each in (query.operation, query.order)}
    columns = {query.column for query in queries if query.column}
    picking = {column for query in queries for each in query.filters for column in each.columns}
    counts = bool(does & {"count", "distinct"})
    ranks = bool(does & {"highest", "lowest"})
    is_grouped = any(query.by for query in queries)
    has_sides = len(queries) > 1 or any(q.compares for q in queries)
    is_chosen = bool(question.asked or question.ranked or question.by) or question.has("which")
    is_money = any(column.may_be_money for column in columns)
    is_vague = {*map(key, question.saying("money"))} == {"amount"}  # "the amount of rain"
    roles = {column.role for column in columns}
    has_money = counts or any(c.may_be_money for c in table.of_kind("number"))
    picks_money = has_money and bool(question.bounds or not columns)
    noun = question.counted or Mark("")
    is_tallied = bool(columns & {*noun.whole, *noun.in_part})
    is_counted = question.has("count", "sell") and "score" not in roles
    pieces = table.first("quantity")
    is_a_line_total = pieces and roles & {"amount", "net", "paid"} and pieces.distinct != ["1"]
    spenders = [mark for mark in question.marks if mark.has("in", "out", "pay")]
    is_plain = not columns and bool(question.values or any(c.is_money for c in table.columns))
    is_spent = is_money or is_plain or any(columns & {*m.numbers} for m in spenders)
    is_spent = is_spent or bool(columns and columns <= {*table.called(names("lengths"))})
    is_of_rows = question.has("total") or any(m.is_a_row and not m.numbers for m in question.marks)
    # A status says that it was paid, and the invoice's date doesn't say when.
    is_paid = any(key(mark.text) in ("pay", "paid") for mark in question.marks)
    is_paid = is_paid and any(column.among("paid") for column in table.called(["@status"]))
    has_days = bool(table.called(["paid"]) if is_paid else table.dated or table.called(TIMES))
    is_banked = any(q.measure and (q.measure.how or q.measure.name == "Net") for q in queries)
    is_banked |= all(m.names_columns for m in question.marks if m.has("banking")) or not columns
    # Who bought "both" or "only" these is not who bought either.
    is_of_whom = "distinct" in does or (question.asked and "list" in does and not ranks)
    # "How far" needs a distance, or a column that the question itself names.
    sizes = [m for m in question.marks if m.has("physical") and key(m.text) in meanings("columns")]
    is_measured = all(mark.numbers for mark in sizes)
    is_measured |= not (any(roles) or all(mark.hints for mark in question.measures))
    return {
        **{word: word in does for word in ("average", "median")},
        **dict.fromkeys(RANKS, ranks or has_sides),
        "first": "first" in does or any(q.measure and "Opening" in q.measure.name for q in queries),
        "last": "last" in does,
        "share": "share" in does and any(query.filters or query.by for query in queries),
        "count": counts or is_tallied or not all(c.is_money for c in columns) or "share" in does,
        "different": "distinct" in does or "list" in does or is_grouped,
        "versus": has_sides or (is_chosen if ranks else is_grouped),
        "than": has_sides,
        "cash": is_money or not columns or is_tallied or not question.has("much"),
        "often": ranks or any(mark.senses >= {"often", "count"} for mark in question.marks),
        "manner": has_sides or is_grouped or ranks or question.has("chart", "total", "list"),
        "single": ranks or not does <= {"total", ""} or is_grouped,
        "banking": is_banked,
        "all_of": not (is_of_whom and question.values) or table.lists_people,
        "minus": has_sides and not any(query.parts for query in queries[1:]),
        "when": ("list" in does or is_grouped) and has_days,
        "priced": (not is_a_line_total or is_of_rows)
        and not any(mentions(column.key, "earned") for column in columns),
        "stock": says(table, "stock")
        or any(c.role in _HELD or c.is_called("due") for c in columns | picking),
        **dict.fromkeys(("in", "out", "pay"), is_spent or is_counted),
        "physical": is_measured and not all(column.is_money for column in columns),
        "much": bool(columns) or "share" in does or any(query.measure for query in queries),
        "money": is_money or is_vague or is_tallied or picks_money,
    }
