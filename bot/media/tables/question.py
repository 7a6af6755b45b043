"""Fit a question's marks together. A word that finds no place stops the answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from bot.media.tables.doubt import Declined
from bot.media.tables.lexicon import key, sign_of
from bot.media.tables.marks import ASKS, FLOWS, NOUNS, RANKS, TIMES, Mark
from bot.media.tables.query import Bound, Filter, Match
from bot.media.tables.table import Column

OUTPUTS = frozenset({"chart", "file", "csv", "shape"})
_OPERATIONS = ASKS | {"often", "different", "list", "first", "last", "single", "versus"}
_OPERATIONS |= {"who", "where", "when"}
_IN_A_NOUN = ("article", "different", "single", "in", "out", "total", "average", "often", "money")


@dataclass
class Question:
    """What was said, before the table's usual choices fill the gaps."""

    marks: list[Mark]
    senses: set[str]
    filters: list[Filter] = field(default_factory=list)
    bounds: list[Bound] = field(default_factory=list)
    measures: list[Mark] = field(default_factory=list)
    by: Mark | None = None
    asked: Mark | None = None
    """The shop of "which shop", or "who"."""
    counted: Mark | None = None
    ranked: Mark | None = None
    """The noun after "biggest" or "most"."""
    top: int = 0
    others: list[Mark] = field(default_factory=list)
    """Columns of words that it names besides."""

    def has(self, *wanted: str) -> bool:
        return not self.senses.isdisjoint(wanted)

    def saying(self, *wanted: str) -> list[str]:
        return [mark.text for mark in self.marks if mark.has(*wanted)]

    def refusal(self, *senses: str) -> Declined:
        return Declined("I can't work that out from this table.", self.saying(*senses))

    @property
    def values(self) -> list[Filter]:
        return [each for each in self.filters if not each.is_period]

    @property
    def unread(self) -> list[str]:
        return [mark.text for mark in self.marks if not mark.used]

    @property
    def two_ways(self) -> bool:
        return self.has("in") and self.has("out", "pay") and self.has("and", "minus", "versus")

    @property
    def compares(self) -> bool:
        """As in "more in January or February" and "more in than out"."""
        has_parts = any(each.any_of[1:] and not each.negated for each in self.filters)
        is_open = self.has("most", "least") and not (self.asked or self.ranked)
        is_versus = self.has("versus", "minus")
        return (has_parts and (is_versus or is_open)) or (self.two_ways and is_versus)

    def after(self, old: "Question") -> "Question":
        """As a follow-up: what it leaves unsaid stays as it was."""
        if self.has("versus") and len(self.filters) == 1 and not self.compares:
            return self._beside(old)
        operations = self.senses & _OPERATIONS - ({"list"} if self.has(*OUTPUTS) else set())
        keeps = not (operations or self.asked) or (old.has(*RANKS) and operations == {"much"})
        turns = self.has(*FLOWS) and old.has(*FLOWS) and self.has("in") != old.has("in")
        stale = {*OUTPUTS, "and", *(() if keeps else _OPERATIONS | NOUNS)}
        stale |= FLOWS if self.has(*FLOWS) else set()
        renewed = {column for each in self.filters if not each.negated for column in each.columns}
        # "And at Aldi?" leaves Groceries behind, and "of those, at Aldi" doesn't.
        swaps = any(not each.negated for each in self.values) and not self.has("back", "only")
        kept = [
            each
            for each in old.filters
            if not each.columns & renewed
            and (each.is_period or not (turns or (swaps and not each.negated)))
        ]
        base = old if keeps else self
        return replace(
            base,
            marks=[*old.marks, *self.marks],
            senses=old.senses - stale | self.senses - (set() if self.filters[1:] else {"and"}),
            filters=[*kept, *self.filters],
            bounds=self.bounds or old.bounds,
            measures=self.measures or ([] if turns else old.measures),
            by=self.by or (old.by if keeps or self.has("average", "count") else None),
            top=self.top or base.top,
            others=self.others,
        )

    def _beside(self, old: "Question") -> "Question":
        """ "Is that more than in January?" sets the new value beside the old."""
        (new,) = self.filters
        twin = next((each for each in old.filters if each.is_period == new.is_period), None)
        if not twin or (self.has(*FLOWS) and self.has("in") != old.has("in")):
            raise self.refusal("versus")
        both = replace(twin, any_of=[*twin.any_of, *new.any_of])
        filters = [both if each is twin else each for each in old.filters]
        return replace(old, senses=old.senses - OUTPUTS | {"versus"}, filters=filters)


def fit(marks: list[Mark], is_a_statement: Callable[[], bool]) -> Question:
    question = Question(marks, {sense for mark in marks for sense in mark.senses})
    for at in range(len(marks)):
        _take_noun(question, at)
    telling = [mark for mark in marks if not mark.is_idle]
    _take_filters(question, telling)
    _take_bounds(question, telling)
    for at, mark in enumerate(marks):
        if _is_loose(mark) and not _names_the_rows(question, at, is_a_statement):
            mark.used = False
        elif not mark.used:
            mark.used = _takes_the_rest(question, mark)
    return question


def _noun(marks: Sequence[Mark]) -> Mark | None:
    """The noun that they open with: "category" in "the expense category"."""
    found = None
    for mark in marks:
        is_noun = mark.has(*NOUNS, *TIMES) or (mark.names_columns and not mark.has(*ASKS, *FLOWS))
        is_noun = is_noun or bool(mark.whole and not mark.has(*ASKS))
        if found:
            is_plural = mark.has("row", "event") and mark.text.lower().endswith("s")
            is_head = is_plural or (mark.names_groups and not (found.names_groups and mark.senses))
            if not is_noun or not is_head or mark.is_idle or found.text.lower().endswith("s"):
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
    noun = _noun(after) if mark.has("each", "count", "which", *RANKS) else None
    if mark.has("by") and after and after[0].has("article"):  # "scored by the team"
        mark.used = True
    elif mark.has("each"):
        mark.used = _take_grouping(question, mark, noun)
    elif mark.has("count") and after and sign_of(after[0].text):  # "how many euros"
        question.senses = question.senses - {"count"} | {"much"}
    elif mark.has("count") and not mark.has("often"):
        question.counted = question.counted or noun
    elif mark.has(*RANKS):
        question.ranked = question.ranked or noun
    elif mark.has("who") or (mark.has("where") and all(m.has("and", "list", "me") for m in before)):
        question.asked = question.asked or mark
    elif noun and mark.has("which") and not after[0].has("article"):
        is_a_name = noun.texts or noun.has(*TIMES) or _is_a_level(noun)
        question.asked = noun if is_a_name else question.asked
    if noun and not mark.has("each") and (noun.names_groups or noun is question.asked):
        is_a_flag = any(column.is_flag for column in noun.texts[:1])
        noun.used = noun is question.asked or not (is_a_flag or noun.numbers or mark.has("which"))


def _is_a_level(mark: Mark) -> bool:
    return any(column.role == "level" for column in mark.numbers)


def _take_grouping(question: Question, each: Mark, noun: Mark | None) -> bool:
    if not noun:  # "What did they each pay?"
        is_plain = each.has("by") or any(mark.match for mark in question.marks)
        question.senses |= set() if is_plain else {"breakdown"}
    elif noun.is_a_row and key(each.text) == "per" and question.has("average"):
        noun.used = True
    elif (
        noun.names_groups
        or (noun.texts and noun.whole)
        or (_is_a_level(noun) and not question.has(*RANKS))
    ):
        is_first, question.by, noun.used = question.by is None, noun, True
        return is_first
    elif noun.is_a_row and not each.has("by"):  # "per trip", "each trip"
        is_open = not question.has(*RANKS, "list", "average")
        question.senses |= {"average" if key(each.text) == "per" else "list"} if is_open else set()
        noun.used = True
    else:
        return each.has("by")  # "Cost per mile" is a ratio, which no query gives.
    return True


def _take_filters(question: Question, telling: list[Mark]) -> None:
    pending: Mark | None = None
    last: Filter | None = None
    joined = False
    for at, mark in enumerate(telling):
        if mark.has("any") and mark.has("not") and at and telling[at - 1].numbers:  # "paid nothing"
            mark.used = _has_none(question, telling[at - 1])
        elif mark.has("not", "including"):
            pending, last = mark, None
        elif mark.match:
            last = _take_match(question, mark.match, pending, last, joined)
            mark.used = (pending or mark).used = True
            pending, joined = None, False
        elif pending and pending.has("not") and mark.names_columns and not mark.used:
            pending.used, pending = not pending.has("except") and _has_none(question, mark), None
        else:
            joined |= mark.has("and")
            pending = None if mark.bound else pending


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
        question.filters.append(Filter([_filled(mark.texts[0])], negated=True))
    mark.used = True
    return True


def _filled(column: Column) -> Match:
    cells = column.among("yes") if column.is_flag else [*filter(str.strip, column.distinct)]
    name = "yes" if column.is_flag else "filled in"
    return Match(f"{column.name} is {name}", column.rows_with(cells))


def _take_bounds(question: Question, telling: list[Mark]) -> None:
    """A bound is about the column right after it, else the nearest before it."""
    named = [mark for mark in telling if mark.numbers and not mark.used]
    firm = [mark for mark in named if not mark.hints or mark.has("unit", "sell")]
    for at, mark in enumerate(telling):
        if mark.bound:
            after = [each for each in telling[at + 1 : at + 2] if each in firm]
            before = [each for each in telling[:at][-2:] if each in named]
            before = [each for each in before if each is not question.counted]
            about = next(iter(after or before[::-1]), None)
            if about and (after or named[1:] or question.has("with")):
                about.used = True
            question.bounds.append(replace(mark.bound, columns=about.numbers if about else ()))
            mark.used = True


def _is_loose(mark: Mark) -> bool:
    """It names a kind of row, and no column or cell bears it out."""
    has_a_column = any(column.role not in ("amount", "quantity") for column in mark.numbers)
    is_borne_out = mark.whole or mark.in_part or has_a_column
    return mark.has("event", "people", "kind", "trade") and not is_borne_out


def _names_the_rows(question: Question, at: int, is_a_statement: Callable[[], bool]) -> bool:
    """ "Uber rides" and "how many bookings" do. "On meals" would pick some, and no cell has it."""
    mark, earlier = question.marks[at], [m for m in question.marks[:at] if not m.has("article")]
    if earlier and earlier[-1].match and not earlier[-1].match.is_period:
        return True
    is_an_object = earlier and key(earlier[-1].text) in ("on", "for") and question.has("out", "pay")
    if mark.has("special") or is_an_object:
        return False
    return mark.has("kind", "people") or bool(question.values) or not is_a_statement()


def _takes_the_rest(question: Question, mark: Mark) -> bool:
    if mark.has("not", "including", "each", "talk"):
        return False
    if mark.numbers:
        question.measures.append(mark)
        return True
    if mark.has(*TIMES):
        if question.has(*RANKS) and not question.asked:  # "the most I spent in one day"
            question.asked = mark
        return question.asked is mark or (bool(mark.texts) and key(mark.text) == "date")
    if mark.senses == {"figure"}:  # "the maths mark"
        return any(each.numbers for each in question.marks)
    if not mark.texts or (mark.is_idle and not mark.texts[0].is_flag):
        return bool(mark.senses)
    column = mark.texts[0]
    is_dated = any(each.is_period for each in question.filters)
    if column.is_flag or (column.kind == "date" and "" in column.distinct and not is_dated):
        question.filters.append(Filter([_filled(column)]))
    elif mark.senses:
        is_listed = question.has("list") and mark.has("people", "unit") and not question.has(*ASKS)
        question.asked = question.asked or (mark if is_listed else None)
    elif not any({*mark.texts} & each.columns for each in question.filters):
        question.others.append(mark)
    return True
