"""A query may answer only if it does all that the question says. Other words are named."""

from collections.abc import Sequence

from bot.media.tables.doubt import Declined
from bot.media.tables.lexicon import key
from bot.media.tables.marks import RANKS, Mark
from bot.media.tables.query import Query
from bot.media.tables.question import Question
from bot.media.tables.table import Column


def check(question: Question, queries: Sequence[Query], named: Sequence[Column]) -> None:
    """`named` are the columns of numbers that it asks about."""
    done = _done(question, queries)
    if undone := [sense for sense in question.senses if not done.get(sense, True)]:
        raise question.refusal(*undone)
    measured = {part for query in queries if query.column for part in query.column.parts}
    picking = {column for query in queries for each in query.filters for column in each.columns}
    shown = {column for query in queries if query.operation == "list" for column in query.shown}
    groups = {each.name for query in queries for each in (query.by, query.per) if each}
    played = measured | picking | shown
    # An amount is in play wherever money goes in or out, and "how many items" may count rows.
    unplayed = {column for column in named if column.role not in ("amount", "in", "out")} - played
    asked = [m for m in question.measures if not (m is question.counted and m.has("item"))]
    idle = [mark for mark in asked if {*mark.numbers} & unplayed and not {*mark.numbers} & played]
    idle += [
        mark
        for mark in question.others
        if not any(column in played or column.name in groups for column in mark.texts)
        and not ((mark.texts[0].is_a_name and mark.whole) or mark.texts[0].kind == "date")
    ]
    if (ranked := question.ranked) and _needs_two_steps(ranked, queries[0]):
        idle.append(ranked)
    if all(map(_only_repeats, queries)):
        idle += [question.asked] if question.asked else question.others
    if question.by and not groups:
        idle.append(question.by)
    if question.top > 1 and all(query.top != question.top for query in queries):
        idle += [mark for mark in question.marks if mark.number]
    if idle:
        raise Declined("", [mark.text for mark in idle])


def _needs_two_steps(ranked: Mark, query: Query) -> bool:
    """As in "the price of the one with most stock" and "the fee on the biggest payment"."""
    if not (query.order and query.column) or query.column in ranked.numbers:
        return False
    if ranked.numbers and ranked.numbers[0] in ranked.whole:
        return not ranked.numbers[0].is_money
    return ranked.has("row") and query.column.role in ("part", "tax")


def _only_repeats(query: Query) -> bool:
    """It would say that the Team whose Team is Rovers is Rovers."""
    is_bare = query.operation == "list" and not query.measure and len(query.rows) == 1
    return is_bare and [each.columns for each in query.filters if not each.negated] == [
        {*query.shown}
    ]


def _done(question: Question, queries: Sequence[Query]) -> dict[str, bool]:
    """For each word of an operation, whether some query does it."""
    does = {each for query in queries for each in (query.operation, query.order)}
    columns = {query.column for query in queries if query.column}
    counts = bool(does & {"count", "distinct"})
    ranks = bool(does & {"highest", "lowest"})
    is_grouped = any(query.by for query in queries)
    has_sides = len(queries) > 1 or any(q.compares for q in queries)
    is_money = any(column.is_money or not column.role for column in columns)
    is_vague = {*map(key, question.saying("money"))} == {"amount"}  # "the amount of rain"
    return {
        **{word: word in does for word in ("average", "median")},
        **dict.fromkeys(RANKS, ranks or has_sides),
        "first": "first" in does or any(q.measure and "Opening" in q.measure.name for q in queries),
        "last": "last" in does,
        "share": "share" in does and any(query.filters or query.by for query in queries),
        "count": counts or not all(column.is_money for column in columns) or "share" in does,
        "different": "distinct" in does or "list" in does or is_grouped,
        "versus": has_sides or is_grouped or bool(ranks and (question.asked or question.ranked)),
        "minus": has_sides and not any(query.parts for query in queries[1:]),
        "when": "list" in does or is_grouped,
        "money": is_money or bool(question.bounds) or not columns or is_vague,
    }
