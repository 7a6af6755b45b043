"""A stretch of a question, with all that it can be in this table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.media.tables.column import Column
from bot.media.tables.query import Bound, Match

RANKS = frozenset({"highest", "lowest", "most", "least"})
ASKS = RANKS | {"total", "much", "count", "average", "median", "share", "breakdown", "rank"}
FLOWS = frozenset({"in", "out", "net", "pay", "get"})
NOUNS = frozenset({"row", "event", "unit", "people"})
TIMES = ("weekday", "day", "week", "month", "quarter", "year")
_IDLE = frozenset({"filler", "me", "i", "any", "from", "article", "only", "state", "every"})
_IDLE |= {
    "activity",
    "grammar",
    "now",
    "leads",
    "verb",
    "future",
    "to_me",
    "topic",
    "manner",
    "but",
    "all_of",
}


@dataclass(eq=False)
class Mark:
    text: str
    senses: frozenset[str] = frozenset()
    whole: Sequence[Column] = ()
    """The columns that have just this name."""
    in_part: Sequence[Column] = ()
    aliased: Sequence[Column] = ()
    match: Match | None = None
    bound: Bound | None = None
    number: int = 0
    used: bool = field(default=False, init=False)

    def has(self, *wanted: str) -> bool:
        return not self.senses.isdisjoint(wanted)

    def of_kind(self, *kinds: str) -> list[Column]:
        tiers = (self.whole, self.in_part, self.aliased)
        return next(filter(None, ([c for c in tier if c.kind in kinds] for tier in tiers)), [])

    @property
    def names_columns(self) -> bool:
        return bool(self.whole or self.in_part or self.aliased)

    @property
    def numbers(self) -> list[Column]:
        """None if it is the very name of a column of words, unless that is Item."""
        is_text = any(column.kind != "number" for column in self.whole) and not self.has("unit")
        return [] if is_text else self.of_kind("number")

    @property
    def texts(self) -> list[Column]:
        found = self.of_kind("text", "date")
        return [column for column in found if column.role != "label"] or found

    @property
    def hints(self) -> bool:
        """It has a meaning of its own, and only hints at its column."""
        has_meaning = self.senses - {
            "event",
            "special",
            "people",
            "stock",
            "owing",
            "figure",
            "whole",
        }
        if self.has("event") and not (self.whole or self.in_part):  # "games won"
            return True
        return bool(has_meaning) and (not self.whole or self.has("filler", "item"))

    @property
    def is_plural(self) -> bool:
        text = self.text.lower()
        return text.endswith("s") and not text.endswith(("'s", "’s", "ss", "us"))

    @property
    def is_idle(self) -> bool:
        return bool(self.senses) and self.senses <= _IDLE

    @property
    def is_a_value(self) -> bool:
        return bool(self.match and not self.match.is_period)

    @property
    def is_a_name(self) -> bool:
        return bool(self.match and any(column.is_a_name for column in self.match.columns))

    @property
    def is_stray(self) -> bool:
        return not (self.senses or self.names_columns or self.match or self.bound)

    @property
    def is_a_row(self) -> bool:
        """ "Order" or "trip", but not "sales" beside a column of them."""
        is_money = self.has("money") and self.is_plural and self.has("in")
        return self.has("row", "event") and not is_money and not (self.whole and self.numbers)

    @property
    def is_a_unit(self) -> bool:
        return not self.names_groups and any(c.role in ("quantity", "time") for c in self.numbers)

    @property
    def is_a_time(self) -> bool:
        return self.has(*TIMES) and all(column.kind == "date" for column in self.whole)

    @property
    def names_groups(self) -> bool:
        is_named = bool(self.whole or self.in_part) if self.has("item") else not self.numbers
        is_text = self.texts and is_named and not self.is_a_row
        is_text = is_text and not (self.text.endswith("ed") and self.texts[0].kind == "date")
        return bool(is_text) or (self.has(*TIMES) and not self.numbers)
