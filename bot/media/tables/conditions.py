"""The values, periods and bounds that pick a question's rows, and the words that negate them."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from bot.media.tables.doubt import Declined, Picks
from bot.media.tables.lexicon import PHRASES, key, mentions
from bot.media.tables.marks import ASKS, FLOWS, RANKS, Mark
from bot.media.tables.query import Bound, Filter, Match
from bot.media.tables.question import Question

_BETWEEN = ("row", "future", "they", "get")
_IS_OR_HAS = ("is", "are", "was", "were", "has", "have")


def relative_clause(marks: Sequence[Mark]) -> Sequence[Mark]:
    """The "who have paid" of "the ones who have paid", or a "that are …"."""
    for at, (noun, word, verb) in enumerate(zip(marks, marks[1:], marks[2:], strict=False), 1):
        is_a_noun = noun.is_a_value or noun.has("row", "people") or noun.text.lower() == "those"
        is_said_of = word.text.lower() in ("that", "which") and verb.text.lower() in _IS_OR_HAS
        if is_a_noun and (is_said_of or word.text.lower() == "who"):
            return [*takewhile(lambda mark: not mark.has("and", *ASKS), marks[at:])]
    return []


def take_filters(question: Question, telling: list[Mark]) -> None:
    pending: Mark | None = None
    last: Filter | None = None
    joined = False
    for at, mark in enumerate(telling):
        if mark.has("any") and mark.has("not") and at and telling[at - 1].numbers:  # "paid nothing"
            mark.used = _has_none(question, telling[at - 1])
        elif key(mark.text) in ("minus", "less") and _leaves_out(question, mark, telling[at + 1 :]):
            pending, last = mark, None
            mark.senses, question.senses = frozenset({"not"}), question.senses - mark.senses
        elif _adds_a_part(question, mark, telling[at + 1 :]):
            mark.used = _take_column(question, mark, telling[at + 1])
        elif mark.has("not", "including"):
            pending, last = mark, None
        elif mark.match:
            if at and {*telling[at - 1].numbers} & {*mark.match.columns}:  # "in grade 5"
                telling[at - 1].used = True
            pending = pending if pending and _reaches(question, pending, mark) else None
            last = _take_match(question, mark.match, pending, last, joined)
            mark.used = (pending or mark).used = True
            pending, joined = None, False
        elif pending and mark.names_columns and not mark.used:
            pending.used, pending = _take_column(question, pending, mark), None
        else:
            joined |= mark.has("and", "minus")
            last = last if joined or question.has("versus", "and") or mark.is_a_row else None
            last = None if last and last.negated and mark.has(*ASKS, "which", "who") else last


def _adds_a_part(question: Question, word: Mark, rest: Sequence[Mark]) -> bool:
    """ "Sales with tax" does, and "orders with a discount" or "with tax over 5" doesn't."""
    is_a_figure = rest and rest[0].numbers and not any(mark.bound for mark in rest)
    is_of_rows = question.has("count", "list", *RANKS) or question.asked
    if not (key(word.text) == "with" and is_a_figure) or is_of_rows:
        return False
    word.senses = frozenset({"including"})
    return True


def _reaches(question: Question, word: Mark, mark: Mark) -> bool:
    """Whether a "not" or an "including" is surely about the mark. If not, it stays unread."""
    at, said = question.marks.index(word), key(word.text)
    before = question.marks[at - 1] if at else Mark("")
    gap = [m for m in question.marks[at + 1 : question.marks.index(mark)] if not m.has("article")]
    is_of_rows = bool(question.asked) or question.has("count", "list")
    if any(m.bound or m.has("and", "only", *ASKS) or mentions(m.text, "minding") for m in gap):
        return False  # "not just Tesco", "I don't know how much at Tesco"
    if word.has("never") and said not in ("not", "never") and (not at or before.has("and")):
        return False  # "Didn't I pay Tesco?"
    if not mark.match:
        return True
    if word.has("including"):  # "Orders that include a latte" are only some.
        is_a_state = any(column.role == "status" for column in mark.match.columns)
        is_beside = any(not mark.match.rows & m.rows for f in question.filters for m in f.any_of)
        return is_a_state or not (is_of_rows or is_beside or key(before.text) in ("that", "which"))
    if said == "no" or (word.has("any") and not word.has("never")):  # "Nothing from Tesco?"
        return said == "no" and before.has("with", "and") and not gap
    if word.has("twofold"):  # "setting aside the rent", but not "for the rent"
        return not gap
    # What was "not paid on the mortgage" is not all the rest.
    return word.has("except") or is_of_rows or not any(m.has(*FLOWS, "money") for m in gap)


def _leaves_out(question: Question, word: Mark, rest: Sequence[Mark]) -> bool:
    """ "Spending minus rent" does. "Income minus rent" and "less on rent" don't."""
    after = [m for m in question.marks[question.marks.index(word) + 1 :] if not m.has("article")]
    is_next = any(mark.is_a_value for mark in after[:1])
    is_a_choice = question.has("in") or question.values or any(m.has("and") for m in rest[1:2])
    return is_next and question.has("out") and not is_a_choice


def _take_column(question: Question, word: Mark, mark: Mark) -> bool:
    """After "without" or "including": a part of the sum, or rows with nothing in that column."""
    is_of_rows = question.has("count", "list") or question.asked
    if not _reaches(question, word, mark):
        return False
    if any(column.role in ("part", "tax", "") for column in mark.numbers[:1]) and not is_of_rows:
        question.part, mark.used = (mark.numbers[0], word.has("including")), True
        return True
    is_a_flag = not mark.numbers and mark.texts[0].is_flag
    is_of_cells = not word.has("except") or is_a_flag
    return is_of_cells and not word.has("including") and _has_none(question, mark)


def _take_match(
    question: Question, match: Match, pending: Mark | None, last: Filter | None, joined: bool
) -> Filter:
    """Values in a row are alternatives if "and" joins them or no row has both."""
    if last and match.is_period == last.is_period:
        other = last.any_of[-1]
        are_apart, are_alike = not match.rows & other.rows, {*match.columns} & {*other.columns}
        if (are_alike and joined) or (are_apart and (are_alike or joined)):
            last.any_of.append(match)
            return last
    found = Filter([match], negated=bool(pending and pending.has("not")))
    if not (pending and pending.has("including")):
        question.filters.append(found)
    return found


def _has_none(question: Question, mark: Mark) -> bool:
    if mark.numbers:
        question.bounds.append(Bound({"at_most": Decimal()}, columns=mark.numbers[:1]))
    else:
        question.filters.append(Filter([Match.filled(mark.texts[0])], negated=True))
    mark.used = True
    return True


def done_or_not(question: Question, each: Filter, picks: Picks) -> Filter:
    """Who "needs to return" it has not. Other words of what is due may mean either."""
    column = each.any_of[0].columns[0]
    is_a_state = column.role == "status" or (column.is_optional and not each.is_period)
    if each.negated or not is_a_state or PHRASES.find("due", f"{column.name} {each.label}"):
        return each
    marks = question.marks
    named = [m for m in marks if m.match in each.any_of or (not m.match and column in m.texts)]
    before = marks[: marks.index(named[0])] if named else []
    small = [*takewhile(lambda m: m.is_idle or m.has(*_BETWEEN), before[::-1])]
    said = " ".join(mark.text for mark in reversed(small))
    is_past = column.role != "status" and PHRASES.find("done", column.name)
    owed = [m.text for m in marks if m.has("not") and PHRASES.find("lacking", m.text)]
    if is_past and owed:  # An outstanding form is not an unpaid fee.
        raise Declined("", owed)
    if not (PHRASES.find("due", said) or (is_past and "still" in said.lower())):
        return each
    other = replace(each, negated=True)
    if is_past and PHRASES.find("to_do", said):
        return other
    return picks.choose("Which rows do you mean?", {f.label: f for f in (other, each)}, "all")


def take_bounds(question: Question, telling: list[Mark]) -> None:
    """A bound is about the column right after it, else the nearest before it."""
    named = [mark for mark in telling if mark.numbers and not mark.used]
    firm = [mark for mark in named if not mark.hints or mark.has("unit", "sell")]
    for at, mark in enumerate(telling):
        if mark.number and not mark.used and any(m in firm for m in telling[at + 1 : at + 2]):
            is_a_value = str(mark.number) in telling[at + 1].numbers[0].distinct  # "2 bedrooms"
            mark.bound = Bound({"exactly": Decimal(mark.number)}) if is_a_value else None
        if mark.bound:
            after = [each for each in telling[at + 1 : at + 2] if each in firm]
            before = [each for each in telling[:at][-2:] if each in named]
            before = [each for each in before if each is not question.counted]
            about = next(iter(after or before[::-1]), None)
            if about and (after or named[1:] or question.has("with")):
                about.used = True
            # Bounds hold together, so neither "under 5 or over 9" nor "over 70 in A and B" is read.
            is_either = bool(question.bounds) and key(telling[at - 1].text) == "or"
            rest = telling[at + 2 : at + 5]
            is_shared = after and len(rest) == 2 and rest[0].has("and") and rest[1] in firm
            bound = replace(mark.bound, columns=about.numbers if about else ())
            if after and key(after[0].text) == "hour" and bound.columns[0].is_called("minute"):
                limits = {way: 60 * n for way, n in bound.limits.items() if isinstance(n, Decimal)}
                bound = replace(bound, limits=limits or bound.limits)
            question.bounds.append(bound)
            mark.used = not (is_either or is_shared)
