"""Fit a question's marks together. A word that finds no place stops the answer."""

from collections.abc import Sequence
from itertools import pairwise

from bot.media.tables.conditions import done_or_not, take_bounds, take_filters
from bot.media.tables.doubt import Picks
from bot.media.tables.ledger import bears_out, ledger_of
from bot.media.tables.lexicon import key, meanings, mentions, sign_of
from bot.media.tables.marks import ASKS, FLOWS, NOUNS, RANKS, TIMES, Mark
from bot.media.tables.query import Filter, Match, select
from bot.media.tables.question import PLUS, Question
from bot.media.tables.table import Table

_IN_A_NOUN = {"article", "different", "single", "total", "average", "often", "money"}
_IN_A_NOUN |= {"in", "out", "pay"}
_IN_ONE = ("in one", "in a", "in an", "on one")


def fit(marks: list[Mark], table: Table, picks: Picks) -> Question:
    marks = _compounded(marks)
    question = Question(marks, {sense for mark in marks for sense in mark.senses})
    for at in range(len(marks)):
        _take_noun(question, at)
    telling = [mark for mark in marks if not mark.is_idle or (mark.whole and mark.numbers)]
    take_filters(question, telling)
    take_bounds(question, telling)
    for at, mark in enumerate(marks):
        if _is_loose(mark) and not _names_the_rows(question, at, table, picks):
            mark.used = False
        elif mark.number and not mark.used and at and marks[at - 1].has("article", "every"):
            mark.used = mark.number == len(select(table.size, question.filters))  # "my two visits"
        elif not mark.used:
            mark.used = _takes_the_rest(question, mark, table)
    question.filters = [done_or_not(question, each, picks) for each in question.filters]
    return question


def _compounded(marks: list[Mark]) -> list[Mark]:
    """ "Membership type" is the Membership, whatever else may be a type."""
    ends = [b for a, b in pairwise(marks) if b.has("sort") and a.whole and a.texts and not b.whole]
    ends = [b for b in ends if not marks[marks.index(b) - 1].texts[0].is_a_name]
    return [mark for mark in marks if mark not in ends]


def is_added(mark: Mark, marks: Sequence[Mark]) -> bool:
    """Whether "plus" or "and" joins it to a column of numbers."""
    words = [each for each in marks if each is mark or not each.has("article")]
    at = words.index(mark)
    sides = words[at + 1 : at + 3], words[:at][::-1][:2]
    return any(s[1:] and key(s[0].text) in (*PLUS, "and") and s[1].numbers for s in sides)


def _noun(marks: Sequence[Mark], *, takes_a_flag: bool) -> Mark | None:
    """The noun that they open with: "category" in "the expense category"."""
    found = None
    for at, mark in enumerate(marks):
        is_noun = mark.has(*NOUNS, *TIMES) or (mark.names_columns and not mark.has(*ASKS, *FLOWS))
        is_noun = is_noun or bool(mark.whole and not mark.has(*ASKS))
        if not found and any(column.is_flag for column in mark.texts[:1]) and not takes_a_flag:
            continue  # "billable hours"
        if found and takes_a_flag and found.is_a_time and mark.has("row", "event"):
            break  # "monthly sales"
        if found:
            is_plural = mark.has("row", "event") and mark.is_plural
            is_weak = found.names_groups and mark.senses and not (mark.whole or mark.is_a_time)
            rest = [each for each in marks[at + 1 :] if not each.has("article")]
            is_a_verb = any(m.has("most", "least") for m in rest[:1])  # "which city orders most"
            is_head = (is_plural and not is_a_verb) or (mark.names_groups and not is_weak)
            if not is_noun or not is_head or mark.is_idle or found.is_plural:
                break
        if is_noun:
            found = mark
        elif mark.bound or not (mark.match or mark.number or mark.has(*_IN_A_NOUN)):
            break
    return found


def _take_noun(question: Question, at: int) -> None:
    """For a word that leads a noun: "per", "how many", "biggest", "which"."""
    mark, before, after = question.marks[at], question.marks[:at][-1:], question.marks[at + 1 :]
    if mark.number and any(m.has(*RANKS, "first", "last", "which") for m in before + after[:1]):
        question.top, mark.used = mark.number, True
    is_one = any(key(f"{m.text} {mark.text}") in _IN_ONE for m in before)
    if is_one and question.has(*RANKS) and any(m.is_a_row for m in after[:1]):
        question.senses.add("single")  # "the most in one order"
    leads = mark.has("each", "count", "which", *RANKS)
    noun = _noun(after, takes_a_flag=mark.has("each")) if leads else None
    if mark.has("by") and after and after[0].has("article"):  # "scored by the team"
        mark.used = True
    elif mark.has("each") and noun and noun.has(*TIMES) and any(m.has(*RANKS) for m in before):
        question.asked, mark.used, noun.used = noun, True, True  # "my highest monthly spend"
    elif mark.has("each"):
        mark.used = _take_grouping(question, mark, noun)
    elif mark.has("count") and after and sign_of(after[0].text):  # "how many euros"
        question.senses = question.senses - {"count"} | {"much"}
    elif mark.has("count") and not mark.has("often"):
        named = (m for m in question.marks[:at] if m.is_a_row and not after)  # "…, just the count"
        question.counted = question.counted or noun or next(named, None)
    elif mark.has(*RANKS):
        question.ranked = question.ranked or noun
    elif mark.has("who") or (mark.has("where") and all(m.has("and", "list", "me") for m in before)):
        question.asked = question.asked or mark
    elif noun and mark.has("which") and not after[0].has("article"):
        is_a_name = noun.texts or noun.has(*TIMES) or _is_a_level(noun)
        question.asked = noun if is_a_name else question.asked
    if noun and not mark.has("each") and (noun.names_groups or noun is question.asked):
        noun.used = noun is question.asked or not (noun.numbers or mark.has("which"))


def _is_a_level(mark: Mark) -> bool:
    return any(column.role == "level" for column in mark.numbers)


def _take_grouping(question: Question, each: Mark, noun: Mark | None) -> bool:
    if not noun and key(each.text) == "per" and not question.has("average"):  # "per hoodie"
        return False
    if not noun:  # "What did they each pay?"
        is_plain = each.has("by") or any(mark.match for mark in question.marks)
        question.senses |= set() if is_plain else {"breakdown"}
    elif noun.is_a_unit and any(c.role == "price" for m in question.marks for c in m.numbers[:1]):
        noun.used = True  # "the price per bottle"
    elif noun.numbers and not (each.has("by") or noun.names_groups or _is_a_level(noun)):
        return False  # "Goals per game" is a ratio, which no query gives.
    elif noun.is_a_row and key(each.text) == "per" and question.has("average"):
        noun.used = True
    elif (
        noun.names_groups
        or (noun.texts and (noun.whole or (each.has("by") and noun.in_part)))
        or (_is_a_level(noun) and not question.has(*RANKS))
    ):
        is_first, question.by, noun.used = question.by is None, noun, True
        return is_first
    elif noun.is_a_row and not each.has("by"):  # "per trip", "each trip"
        is_open = not question.has(*RANKS, "list", "average")
        question.senses |= {"average" if key(each.text) == "per" else "list"} if is_open else set()
        noun.used = True
    else:
        return each.has("by") and not noun.has("special")
    return True


def _is_loose(mark: Mark) -> bool:
    """It names a kind of row, and no column or cell bears it out."""
    has_a_column = any(column.role not in ("amount", "quantity") for column in mark.numbers)
    is_borne_out = mark.whole or mark.in_part or has_a_column
    return mark.has("event", "people", "kind", "trade", "whole") and not is_borne_out


def _names_the_rows(question: Question, at: int, table: Table, picks: Picks) -> bool:
    """ "Uber rides" and "how many bookings" do. "On meals" would pick some, and no cell has it."""
    mark, earlier = question.marks[at], [m for m in question.marks[:at] if not m.has("article")]
    later = question.marks[at + 1 : at + 3]
    named = earlier[-1:] + (later[1:] if later and key(later[0].text) in ("to", "from") else [])
    if any(each.is_a_value for each in named):
        return True
    leads = ("on", "for", "at", "to") if mark.has("whole", "people") else ("on", "for")
    is_an_object = earlier and key(earlier[-1].text).endswith(leads) and question.has("out", "pay")
    # A table of several kinds of row would say so, if they were all lessons.
    is_one_of_several = table.first("category") and not bears_out(table, mark.text)
    is_a_source = mark.has("event") and any(each.has("from") for each in earlier[-1:])
    is_an_object = is_an_object or bool(is_a_source and is_one_of_several)
    if mark.has("whole"):  # "the cellar"
        is_led = any(each.has("leads", "on", "from") for each in earlier[-1:])
        return not (is_an_object or (is_led and ledger_of(table, picks, asks_out=False)))
    is_listed = question.values and any(m.has("and", "not") for m in earlier[-1:])  # "and bills"
    sports = table.called(["activity", "sport"])
    is_a_kind = mark.has("sport") and any(column.distinct[1:] for column in sports)
    if mark.has("special") or is_an_object or is_listed or is_a_kind:
        return False
    needs = meanings("rows").get(key(mark.text))
    if needs and mark is question.counted and not bears_out(table, needs[0]):
        return bool(question.values and ledger_of(table, picks, asks_out=False))
    if mark.has("people"):
        is_asked = mark in (question.counted, question.ranked)
        is_asked |= any(each.has("which") for each in earlier[-1:])
        return bool(mark.texts) or not is_asked
    return mark.has("kind") or bool(question.values) or not ledger_of(table, picks, asks_out=False)


def _takes_the_rest(question: Question, mark: Mark, table: Table) -> bool:
    if mark.has("not", "including", "each", "talk", "change"):
        return False
    later = [m for m in question.marks[question.marks.index(mark) + 1 :] if not m.is_idle]
    if mark.has("but") and mark is not question.marks[0]:  # "food but takeaways"
        following = question.marks[question.marks.index(mark) + 1 :]
        return not any(m.match for m in later[:1]) or following[0].has("only")
    is_open = mark.has("activity") and not (question.values or mark.whole or mark.in_part)
    if is_open and table.called(["@kind", "@category", "activity", "sport"]):
        return False
    if key(mark.text) in ("over", "under"):  # "over the year", but not "over the deposit"
        return not any(m.numbers and not m.hints for m in later[:1])
    if mark.has("source", "after"):  # "off Vinted", but not "days off"
        has_balance = any(c.role == "balance" for m in question.marks for c in m.numbers[:1])
        is_led = any(m.match for m in later[: 1 + has_balance])
        return is_led and (has_balance or mark.has("source"))
    if mark.numbers:
        question.measures.append(mark)
        return True
    if mark.has(*TIMES):
        return _takes_a_time(question, mark)
    if mark.senses == {"figure"}:  # "the maths mark"
        return any(each.numbers for each in question.marks)
    earlier = question.marks[: question.marks.index(mark)][-1:]
    is_a_sum = any(m.has("much", "total") for m in earlier) and mentions(mark.text, "extras")
    if is_a_sum and mark.texts:  # "How much VAT", where the column says only yes or no
        return False
    is_words = mark.texts and not (mark.senses or mark.texts[0].is_flag)
    if is_words and question.has("total", "much") and is_added(mark, question.marks):
        return False  # Words can't be added, and no grouping was asked for.
    if mark.texts and not (mark.is_idle and not mark.texts[0].is_flag):
        _take_text(question, mark)
    return bool(mark.senses or mark.texts)


def _takes_a_time(question: Question, mark: Mark) -> bool:
    if question.has(*RANKS):  # "the most I spent in one day"
        question.asked = question.asked or mark
    at = question.marks.index(mark)
    is_repeated = any(
        m.match and m.match.is_period for m in question.marks[max(at - 1, 0) : at + 2]
    )
    return question.asked is mark or is_repeated or (bool(mark.texts) and key(mark.text) == "date")


def _take_text(question: Question, mark: Mark) -> None:
    column = mark.texts[0]
    is_split = question.has("breakdown") or "totals" in map(str.lower, question.saying("total"))
    is_dated = any(each.is_period for each in question.filters)
    following = question.marks[question.marks.index(mark) + 1 :][:1]
    is_picked = question.bounds and mark.whole and mark.is_plural and mark.names_groups
    if column.is_flag or (column.is_optional and not is_dated):
        if not any(column in each.columns for each in question.values):  # "returned the form"
            question.filters.append(Filter([Match.filled(column)]))
    elif is_split and mark.names_groups and not (question.by or question.values):
        question.by = mark  # "customer totals"
    elif mark.has("people") and mark.whole and question.has("who") and not question.has(*ASKS):
        question.asked = mark  # "who is Jo's parent"
    elif (mark.has("people", "unit") or is_picked) and not question.has(*ASKS):
        if question.has("list") or not question.has(*FLOWS, "money", "each", "first", "last"):
            question.asked = question.asked or mark
    elif column.role == "label" and any(m.numbers and not m.hints for m in following):
        return  # "the average plot size"
    elif not (mark.senses or any({*mark.texts} & each.columns for each in question.filters)):
        question.others.append(mark)
