"""What a question says, and how a follow-up goes on from it."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from bot.media.tables.column import Column
from bot.media.tables.doubt import Declined
from bot.media.tables.lexicon import key
from bot.media.tables.marks import ASKS, FLOWS, NOUNS, RANKS, Mark
from bot.media.tables.query import Bound, Filter

OUTPUTS = frozenset({"chart", "file", "csv", "shape"})
PLUS = ("plus", "+")
_OPERATIONS = ASKS | {"often", "different", "list", "first", "last", "single", "versus"}
_OPERATIONS |= {"who", "where", "when"}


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
    part: tuple[Column, bool] | None = None
    """The Tip of "takings without tips", and whether it is to be included."""
    top: int = 0
    others: list[Mark] = field(default_factory=list)
    """Columns of words that it names besides."""
    inherited: int = 0
    """How many of the marks are those of earlier questions."""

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
    def lists_measures(self) -> bool:
        """As in "goals and assists"."""
        pairs = pairwise(self.marks)
        return not self.has("versus") and any(a.has("and") and b in self.measures for a, b in pairs)

    @property
    def asks_what_for(self) -> bool:
        """As in "the amount and what for" and "what was the smallest claim for"."""
        words = [mark.text.lower() for mark in self.marks]
        is_beside = any({*pair} in ({"what", "for"}, {"what", "and"}) for pair in pairwise(words))
        return is_beside or ("what" in words and words[-1] in ("for", "on"))

    @property
    def two_ways(self) -> bool:
        gets = self.has("in") or (self.has("get") and self.has("than") and not self.filters)
        return gets and self.has("out", "pay") and self.has("and", "minus", "versus")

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
        swaps |= "everything" in map(key, self.saying("all"))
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
            part=self.part or old.part,
            top=self.top or base.top,
            others=self.others,
            inherited=len(old.marks),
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
