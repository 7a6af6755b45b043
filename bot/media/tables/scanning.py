"""Cut a question into marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.language.numbers import read_number
from bot.media.tables.column import Column
from bot.media.tables.doubt import Picks
from bot.media.tables.lexicon import (
    PHRASES,
    entries,
    key,
    meanings,
    mentions,
    root,
    senses_of,
    sign_of,
)
from bot.media.tables.marks import ASKS, NOUNS, TIMES, Mark
from bot.media.tables.periods import Calendar
from bot.media.tables.query import Bound, Match
from bot.media.tables.table import Table
from bot.media.tables.values import SMALL, Values

_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|[£$€₹¥%<>=≤≥+&,]")
_BEFORE_THAT = ("which", "much", "chart", "file", "list", "and", "pay", "breakdown", "versus")
_LONGEST = 8


@dataclass
class Scanner:
    table: Table
    calendar: Calendar | None
    picks: Picks

    def __post_init__(self) -> None:
        self.values = Values(self.table, self.picks)

    def scan(self, text: str, *, expands: bool = True) -> list[Mark]:
        """At each word, the longest stretch that means something wins."""
        ends = [token.end() for token in _TOKEN.finditer(text)]
        marks, at = [_idle("")], 0
        while token := _TOKEN.search(text, at):
            start = token.start()
            found = self._special(text[start:])
            at = start + len(found[0].text) if found else token.end()
            for end in reversed([end for end in ends if end >= at][:_LONGEST]):
                stretch = self._stretch(text[start:end], marks[-1], text[end:], expands)
                # "Under 12" may be a value, but May is a month wherever there are dates.
                is_a_name = stretch and (stretch[0].whole or stretch[0].match)
                if stretch and (end > at or not found or (is_a_name and found[0].bound)):
                    found, at = stretch, end
                    break
            marks += found or [_stray(token[0])]
        return marks[1:]

    def _special(self, text: str) -> list[Mark]:
        """The period or the bound that the text opens with. The first mark has all its words."""
        period, bound = self._period(text), self._bound(text)
        if period and (said := period[0].text).isalpha() and (named := self.values.person(said)):
            options = {"The date": period, named.label: [Mark(said, match=named)]}  # June, Jan
            return self.picks.choose(f"What do you mean by “{said}”?", options, "sound")
        if not (period and bound):
            return period or bound
        is_empty = period[0].match and not period[0].match.rows  # "between 2000 and 2050"
        return period if len(period[0].text) - bool(is_empty) >= len(bound[0].text) else bound

    def _period(self, text: str) -> list[Mark]:
        if not (self.calendar and (found := self.calendar.at_start(text))):
            return []
        period, length = found
        if not period.label:
            return [_idle(text[:length])]
        days = self.table.dates(self.calendar.column, self.picks)
        seen = set(days)
        wanted = {day for day in seen if day and period.holds(day)}
        rows = {row for row, day in enumerate(days) if day in wanted}
        undated = frozenset(row for row, day in enumerate(days if None in seen else ()) if not day)
        match = Match(period.label, rows, [self.calendar.column], period.last, unknown=undated)
        return [Mark(text[:length], match=match)]

    def _bound(self, text: str) -> list[Mark]:
        if said := PHRASES.start("bound", text):
            parts = {name: words for name, words in said.groupdict().items() if words}
            about = self.scan(parts.pop("of", ""))
            if self.table.called(["km"]) and not text[said.end() :].strip(" ?."):  # A 10k is a run.
                parts = {way: words.removesuffix("k") for way, words in parts.items()}
            limits = {way: each for way in parts if (each := _limit(parts[way])) is not None}
            signs = [word for word in _TOKEN.findall(said[0]) if sign_of(word)]
            coins = [coin for word in signs[:1] if (coin := self._coin(word)) and coin.match]
            bound = Mark(said[0], bound=Bound(limits, bool(signs), "%" in said[0]))
            return [bound, *about, *coins] if len(limits) == len(parts) else []
        if said := PHRASES.start("beside", text):
            following = self.scan(" ".join(text[said.end() :].split()[:3]))
            other = next((m for m in following if not (m.is_idle or m.has("they"))), None)
            if other and other.numbers and other.numbers[0].role in ("due", "reorder"):
                end = text.find(other.text, said.end()) + len(other.text)
                return [Mark(text[:end], bound=Bound({str(said.lastgroup): other.numbers[0]}))]
        return []

    def _stretch(self, said: str, before: Mark, rest: str, expands: bool) -> list[Mark] | None:
        phrase = key(said)
        if said == ",":
            return [Mark(said, frozenset({"and"}))]
        if said[0] == "," and before.is_a_row and self._named(Mark(said)):
            return None  # "The biggest bill, supplier and amount" has no "bill supplier".
        if said[-1] == "," or len(phrase.split()) < len(_TOKEN.findall(said.replace(",", " "))):
            return None
        meant = frozenset() if "," in said else senses_of(phrase)
        verb = senses_of(phrase.removesuffix(" in")) if phrase.endswith(" in") else frozenset()
        if verb & {"pay", "total", "money", "get"} and not PHRASES.start("after_in", rest):
            return None
        meant = _in_its_place(said, meant, before)
        is_a_card = phrase in ("credit", "debit") and key(rest).split()[:1] == ["card"]
        if is_a_card or (phrase == "that" and not (before.is_idle or before.has(*_BEFORE_THAT))):
            return [_idle(said)]  # "orders that shipped"
        if coin := self._coin(said, before):
            return [coin]
        mark = self._with_columns(Mark(said, meant), before, rest)
        is_owed = meanings("means").get(phrase) == ["not paid"]
        if is_owed and not mark.numbers and (match := self.values.unpaid(said)):
            return [Mark(said, meant & {"money"}, match=match)]
        if match := self._value(mark, before, rest):
            return [Mark(said, match=match)]
        if expands and not mark.names_columns and "," not in said and phrase in meanings("means"):
            marks = self.scan(meanings("means")[phrase][0], expands=False)
            # The "not" of "unpaid" is about a Paid in the table, never about the next word.
            if not (meant or marks[0].has("not")) or any(m.match or m.names_columns for m in marks):
                return [replace(each, text=said) for each in marks]
        return [mark] if not mark.is_stray or phrase in meanings("columns") else None

    def _named(self, mark: Mark) -> list[Column]:
        """The columns that have just this name, or its initials or roots."""
        phrase, columns = key(mark.text), self.table.columns
        whole = [column for column in columns if column.is_named(phrase)]
        whole = [column for column in whole if column.name.lower() == mark.text.lower()] or whole
        if whole or " " not in phrase:
            return whole
        initials = "".join(word[0] for word in phrase.split()).upper()  # SR for "strike rate"
        if not any(map(senses_of, phrase.split())):
            whole = [c for c in columns if c.name == initials and c.kind == "number"]
        roots = [*map(root, phrase.split())]  # Checked in for "check in"
        return whole or [c for c in columns if [*map(root, c.short.split())] == roots]

    def _with_columns(self, mark: Mark, before: Mark, rest: str) -> Mark:
        phrase, columns, whole = key(mark.text), self.table.columns, self._named(mark)
        if mark.has("which", "where") or (mark.has(*SMALL) and not mark.text[3:]):  # A, For, What
            is_listed = key(rest).startswith(("and ", "plus ")) and not mark.has("which", "me")
            in_part = [c for c in columns if is_listed and c.name.startswith(f"{phrase.upper()} ")]
            whole = [c for c in whole if mark.text == c.name and before.text]
            return Mark(mark.text, in_part=in_part) if in_part else replace(mark, whole=whole)
        if whole and mark.has(*ASKS):
            whole = whole if self._is_a_column(mark, whole[0], before, rest) else []
        if mark.has(*TIMES) and before.has("each", "which") and self.calendar and not whole:
            columns = [column for column in columns if column.kind != "number"]  # Day kWh
        if mark.has("day") and self.calendar:  # A Day beside a Date holds the day of the week.
            columns = [c for c in columns if not c.is_called("=day") or c.name.lower() == "days"]
            whole = [column for column in whole if column in columns]
        ends = senses_of(phrase.split()[0]) | senses_of(phrase.split()[-1])
        is_a_noun = (
            not ends & (SMALL | ASKS)
            or phrase.startswith("per ")
            or (before.has("each", "which") and mark.is_idle)
        )
        in_part = [c for c in columns if is_a_noun and c.is_called(phrase) and _is_about(c, mark)]
        if all(c.kind == "number" and c.key != phrase for c in (*whole, *in_part)) and in_part[1:]:
            whole = []  # Gas (kWh) beside Gas cost
        listed = [name for each in meanings("columns").get(phrase, ()) for name in entries(each)]
        aliased = self.table.called(listed + ["@person", "@name", "@party"] * mark.has("people"))
        if mark.has("people") and phrase != "name":  # A team is no player.
            others = "serving" if mentions(phrase, "served") else "served"
            is_sided = mentions(phrase, "served") or mentions(phrase, "serving")
            aliased = [c for c in aliased if c.may_be_people]
            aliased = [c for c in aliased if not (is_sided and mentions(c.key, others))]
        if mark.has("sort") and not (whole or in_part):
            aliased = self._sorts(aliased)
        is_small = mark.has(*SMALL, *ASKS, *NOUNS) and not mark.has("verb", "state")
        if not (whole or in_part or is_small or (aliased and mark.senses)) and phrase[2:]:
            rooted = [c for c in columns if root(phrase) in map(root, c.key.split())]
            doers = [c for c in rooted if c.kind == "number" and c.key.endswith("er")]
            rooted = [c for c in rooted if not (c in doers and mark.has("event"))]  # ride, Riders
            in_part = [c for c in rooted if c.kind != "text" or " " not in c.key or c.is_flag]
            if mark.is_idle:  # "use" for Gas used
                kinds = ["number"] * mark.has("verb")
                in_part = [c for c in in_part if c.is_optional or c.kind in kinds]
        if mark.has("special") and not (whole or in_part):  # "a refund", beside Refunded?
            in_part = [c for c in columns if c.sample and c.is_flag and root(c.key) == root(phrase)]
        if PHRASES.whole("due", phrase):  # Not all that is needed is the lift of Needs lift.
            in_part = [column for column in in_part if not column.is_flag]
        mark = replace(mark, whole=whole, in_part=in_part, aliased=aliased)
        return replace(mark, senses=_beside_its_columns(mark, before))

    def _sorts(self, named: Sequence[Column]) -> list[Column]:
        """A way of paying is no type. A heading that I don't know may be, if its cells repeat."""
        unknown = [c for c in self.table.of_kind("text") if not (c.role or c.is_flag)]
        known = [column for column in named if not column.among("methods")]
        return known or [column for column in unknown if len(column.distinct) < self.table.size]

    def _is_a_column(self, mark: Mark, column: Column, before: Mark, rest: str) -> bool:
        """For Total, Group or Max, which are also things to do."""
        if mark.has("total"):
            return bool(self._bound(rest.lstrip())) or before.has("with", "by", "average")
        if column.kind != "number" or before.has(*ASKS, "each", "which"):
            return not key(rest).startswith("by ")
        options = {f"The column {column.name}": True, "Work it out": False}
        return self.picks.choose(f"What do you mean by “{mark.text}”?", options)

    def _value(self, mark: Mark, before: Mark, rest: str) -> Match | None:
        """The rows that the words pick out, unless they are better read as a column or as words."""
        columns = [column for column in mark.whole or mark.in_part if column.kind == "number"]
        is_led = mark.names_columns and before.has("which", "each", "different")
        if is_led or (mark.whole and (mark.senses or not columns)):
            return None
        leading = before.of_kind("text", "number") or self.table.called([f"={key(before.text)}"])
        following = self.table.called(f"={word}" for word in key(rest).split()[:1])
        leading = leading or [c for c in following if c.kind == "text"]  # "high priority"
        is_a_measure = bool(columns or (mark.numbers and before.has("count")))
        match = self.values.find(mark.text, mark.senses, before.text, leading, whole=is_a_measure)
        is_placed = mark.whole or mark.in_part or (mark.aliased and mark.senses)
        if not match and (not is_placed or (mark.has("young", "trade") and not mark.whole)):
            return self.values.in_other_words(mark.text, mark.senses)
        if match and columns:
            options = {columns[0].name: None, match.label: match}
            return self.picks.choose(f"What do you mean by “{mark.text}”?", options)
        if match and mark.has("event", "named") and before.match and before.is_a_value:
            is_apart = match.is_loose or not match.rows & before.match.rows
            return None if is_apart else match  # "the Octopus bill"
        return match

    def _coin(self, said: str, before: Mark | None = None) -> Mark | None:
        """A currency picks rows where there are several, and is never converted to."""
        amount = self.table.first("amount", "out", "net", "price")
        if not (sign := sign_of(said)) or not amount:
            return None
        units = self.table.measure(amount).units
        numeric = self.table.of_kind("number")
        named = [column for column in numeric if sign in map(sign_of, _TOKEN.findall(column.name))]
        options = {column.name: True for column in named[:1]} | {"Only the rows in it": False}
        asked = f"What do you mean by “{said}”?"
        if not isinstance(units, str) and not self.picks.choose(asked, options):
            fits = {unit for unit in set(units) if sign_of(unit) == sign}
            rows = {row for row, unit in enumerate(units) if unit in fits}
            column = self.table.first("currency") or amount
            match = Match(" or ".join(sorted(fits)), rows, [column])
            return Mark(said, frozenset({"money", "coin"}), match=match) if rows else Mark(said)
        may_be = sign_of(str(units)) == sign if units else not all(c.is_money for c in numeric)
        if before and key(before.text) in ("in", "to", "into") and not (named or may_be):
            return Mark(said)
        return Mark(said, frozenset({"money"}), in_part=named)


def _in_its_place(said: str, meant: frozenset[str], before: Mark) -> frozenset[str]:
    """The senses that a word keeps after the one before it."""
    is_a_noun = not said.endswith("ed") and (not before.text or before.has(*ASKS))
    if "verb" in meant and (is_a_noun or before.has("leads", "on") or before.text == "one"):
        meant -= {"verb", "filler", "activity"}  # "on swimming"
    if said.lower() == "time" and key(before.text) in ("on", "in", "full", "part"):
        return frozenset()
    meant = frozenset() if "twofold" in meant and before.has("leads") else meant  # "my ex"
    is_plural = said.lower().endswith("s") and before.has("count", "most", "least")
    meant = frozenset() if is_plural and meant == {"filler"} else meant  # "the most tries"
    if not (before.has("article") or key(before.text) in ("", "this", "whole", "entire")):
        meant -= {"whole"}
    return meant


def _beside_its_columns(mark: Mark, before: Mark) -> frozenset[str]:
    """The senses that a word keeps where it names a column."""
    is_small = (mark.is_idle or mark.has("talk")) and not mark.has("grammar")
    if is_small and any(column.is_optional for column in mark.in_part):
        return frozenset()  # "read", beside a Date Read with gaps
    if mark.whole and (mark.has(*ASKS, "chart") or not mark.senses):  # Shares, Plot
        return senses_of(key(mark.text).split()[0]) & {"out"}  # as in Spending Category
    if mark.in_part and mark.has("file"):
        return frozenset()
    if before.has("each", "which", "different", "often") and mark.of_kind("text") and mark.aliased:
        return mark.senses - {"event"}  # "which shop"
    return mark.senses


def _idle(text: str) -> Mark:
    return Mark(text, frozenset({"filler"}))


def _stray(word: str) -> Mark:
    number = read_number(word) or 0
    return Mark(word, number=int(number) if number.denominator == 1 and 0 < number < 1000 else 0)


def _is_about(column: Column, mark: Mark) -> bool:
    """Shipping Country is a country and not shipping, and Unit Price is no unit."""
    if column.kind == "date" or column.is_flag:
        return not mark.has(*NOUNS)
    if column.kind == "number" and not mark.has("unit", "people", "row"):
        is_a_rate = column.role == "price" and mark.has(*TIMES)
        is_a_rate |= column.role == "level" and key(mark.text) == "time"  # Start time
        is_a_rate |= (  # Day kWh has no number of days.
            mark.has(*TIMES) and mark.is_plural and f"{key(mark.text)} " in column.name.lower()
        )
        return not (is_a_rate or (mark.has("stock") and column.role == "amount"))
    return column.short.endswith((key(mark.text), " name")) or column.role == "label"


def _limit(words: str) -> Decimal | None:
    words = " ".join(word for word in words.split() if not (word.isalpha() and sign_of(word)))
    number = read_number(re.sub(r"(?i)rs\.|%|-(?=[£$€₹¥])", "", words))
    sign = -1 if re.match("-[£$€₹¥]", words) else 1
    return None if number is None else sign * Decimal(number.numerator) / number.denominator
