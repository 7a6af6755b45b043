"""The wishes of a request that gives or takes away facts. None means that it is about words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.pages.compose.section import capitalised, design_named
from bot.pages.compose.themes import theme_of
from bot.pages.edit import hours, rows
from bot.pages.edit.facts import A_CHANGE, amount_of, read
from bot.pages.edit.stated import kind_called, stated, when_lines
from bot.pages.edit.statements import (
    POSTCODE,
    Told,
    end_of_a_day,
    row_added,
    rows_in,
    told_among_other_words,
    words_for,
)
from bot.pages.edit.text_search import occurrences
from bot.pages.edit.wish import IT, Wish
from bot.pages.facts import (
    A_POSTCODE,
    CALENDAR,
    CLOCK,
    CONTACT,
    NAME,
    WHEN,
    Fact,
    Kind,
    facts_in,
    has_a_date,
    hide,
    networks_in,
)
from bot.pages.hours import ANY_DAY, hours_in, readings_of, taken_from
from bot.pages.lexicon import idle_words, says, words_of
from bot.pages.outline import Outline
from bot.pages.prices import SIGN
from bot.pages.target import find

_HOURS = re.compile(r"(?i)\b(?:hours|open|opening|times|timings?|work|clos\w+|shut)\b")
_BESIDE_A_LABEL = {"link", "button", "page", "icon", "table", "new", "chat", "handle", "contact"}
_HAS_OWN_WORDS = ("title", "subtitle", "heading", "subheading", "button")
_OF_ROWS = (Kind.PRICE, Kind.DATE)
_STARTS_OR_ENDS = re.compile(r"(?i)\b(?:ends?|finish\w*|starts?|begins?|kicks? off|until|till?)\b")
_ANSWER = re.compile(r"(?i)\b(?:rsvp|reply|book|register|enter|entries|order|pay|sign up)\b")
_OF_TEXT = "button|link|heading|banner|bullet"
_REACHES = (*CONTACT, Kind.ADDRESS)
# One part of an event, beside the time of the whole: "doors open at 6pm".
_AT_A_TIME = re.compile(
    rf"(?i)(?!.*\b(?:it|we|i|now|not|starts?|ends?|finish\w*|time|actually|sorry)\b)"
    rf"(?:\w+ ){{1,4}}{CLOCK}\.?"
)
_PRICED = re.compile(
    r"(?i)^(?:the|our|my) | (?:fee|rate|charge|tier|price|ticket|option|membership|one|row|line)s?$"
)


@dataclass(frozen=True)
class Giving:
    outline: Outline
    said: str

    def setting(self, part: str, label: str, old: str, new: str) -> list[Wish]:
        wishes = (
            self._renaming(part or label, old, new)
            or self._retiming(old, new)
            or self._setting(part, label or self._unsaid_label(new), old, new)
        )
        return [self._unless_a_deadline(wish) for wish in wishes]

    def _unless_a_deadline(self, wish: Wish) -> Wish:
        """The date to answer by is not the event's."""
        by = re.search(rf"(?i)\b(?:by|before) (?:the )?{re.escape(wish.value)}", self.said)
        source = self.outline.source
        if wish.other or not (by and has_a_date(wish.value) and when_lines(source)):
            return wish
        if re.search(rf"(?i)\bby {CALENDAR}", source.text(source.body)):
            return wish  # The page has one, which this may change.
        verb = _ANSWER.search(self.said)
        line = capitalised(f"{verb[0]} {by[0]}") if verb else ""
        return Wish("add", value=line, other="a line") if line else Wish("unclear")

    def _unsaid_label(self, new: str) -> str:
        """In "it ends at 5 not 4" the numbers are no prices."""
        is_a_time = readings_of(new) and _STARTS_OR_ENDS.search(self.said)
        return "time" if is_a_time and when_lines(self.outline.source) else ""

    def _setting(self, part: str, label: str, old: str, new: str) -> list[Wish]:
        if not label and _is_a_label(part) and not says("to_be_said", self.said):
            part, label = "", part
        if not label and _is_a_label(old) and [kind_called(old)] == [f.kind for f in read("", new)]:
            label, old = old, ""
        if old and not re.search(r"\d", old) and self._is_a_value_for(old, new):
            part, old = old, ""
        elif old and not occurrences(self.outline.source, old):  # "from 12pm to 4pm" is one time
            whole = (f.text for f in facts_in(self.said) if old in f.text and f.text.endswith(new))
            old, new = next((("", text) for text in whole), (old, new))
        elif old and not (label or re.search(r"\d|@", old) or hours_in(old)):
            return []  # The page's own words are replaced, whatever the new ones look like.
        if not label and (self._role(part) in _HAS_OWN_WORDS or not new):
            return []
        wish = Wish("fact", part, new, detail=label, other=old)
        is_of_days = not part or label or not hours.is_telling(part)
        if is_of_days and self._gives_hours(label, f"{part} {new}"):
            return [replace(wish, detail="hours")]
        if not (old or says("to_be_said", self.said)) and (
            listed := self._listed(part, label, new)
        ):
            return listed
        found = read(label, new)
        if not (
            kind_called(label)
            or "year" in label
            or (_is_all(found, new) and self._fits(found[0], wish))
        ):
            return []
        if [fact.kind for fact in found] == [Kind.PRICE] and new and self._has_no_row(wish):
            name = re.sub(r"(?i)^(?:the|an?|my|our) |['’]s$", "", " ".join(part.split()))
            return [Wish("row", value=found[0].text, other=name)]
        if kind_called(label) is Kind.WHATSAPP and found and says("for_calls_too", self.said):
            return [replace(wish, detail="phone"), wish]
        return _each(wish, found)

    def adding(self, thing: str, new: str, link: str, anchor: str, place: str) -> list[Wish]:
        if thing and not (new or link) and set(words_of(thing)) <= _BESIDE_A_LABEL | idle_words():
            thing = " ".join([*filter(kind_called, words_of(self.said)), thing])
        inside = facts_in(thing)
        label = hide(thing, inside) if thing else ""
        value = " ".join(filter(None, [*(fact.text for fact in inside), new, link]))
        wish = Wish("fact", anchor, value, detail=" ".join(words_of(label)))
        if thing and not _is_a_label(label):
            is_text = says("new_prose", label) or re.search(_OF_TEXT, label)
            is_its_value = re.fullmatch(rf"(?:[Tt]he )?{NAME}", thing) and not rows_in(new)
            row = f"{thing} {new}".strip() if is_its_value else new or thing
            return [] if is_text else self._rows(row, anchor, place)
        if value and self._gives_hours(wish.detail, value) and (thing or _is_only_hours(value)):
            return [replace(wish, detail="hours")]
        found, kind = read(wish.detail, value), kind_called(label)
        if found and found[0].kind in _REACHES and (_is_all(found, value) or (kind and not value)):
            return [] if found[0].kind is Kind.WEB and not kind else _each(wish, found)
        if kind in WHEN and value:
            return _each(wish, found)
        return self._rows(value, anchor, place)

    def unless_unclear(self, wishes: list[Wish]) -> list[Wish]:
        """Where the marks came to nothing, the facts in the words may still be plain."""
        if [wish.kind for wish in wishes] != ["unclear"] or wishes[0].english:
            return wishes
        return [
            replace(wish, said=words_for(wish.value, self.said)) for wish in self.stating()
        ] or wishes

    def stating(self) -> list[Wish]:
        """For words of no known kind that give hours or other facts."""
        _hours, rest = taken_from(self.said, is_a_shop=True)
        if says("negated", self.said) or "?" in self.said:
            return []
        if rest != self.said and not hours.is_telling(rest):
            return [Wish("fact", value=self.said, detail="hours")]
        if one_end := self._retiming("", ""):
            return one_end
        if row := row_added(self.said):
            return [Wish("row", value=row[1], other=row[0])]
        if told := told_among_other_words(self.said):
            return self.telling(told)
        is_a_time = [fact.kind for fact in facts_in(self.said)] == [Kind.TIME]
        if is_a_time and when_lines(self.outline.source) and _AT_A_TIME.fullmatch(self.said):
            return [Wish("add", value=capitalised(self.said), other="a line")]
        return []

    def telling(self, told: Sequence[Told]) -> list[Wish]:
        return [self._row(each) if each.name else self._fact(each) for each in told]

    def _fact(self, told: Told) -> Wish:
        if told.label != POSTCODE:
            return Wish("fact", value=told.value, detail=told.label)
        there = [
            each.fact.text for each in stated(self.outline.page, Kind.ADDRESS) if not each.sample
        ]
        street = re.sub(rf",? {A_POSTCODE}$", "", there[0]) if len(set(there)) == 1 else ""
        value = f"{street} {told.value.upper()}"
        return (
            Wish("fact", value=value, detail="address", other=there[0])
            if street
            else Wish("unclear")
        )

    def _row(self, told: Told) -> Wish:
        change = Wish("fact", told.name, told.value)
        if [f.kind for f in read("", told.value)] == [Kind.PRICE] and not self._has_no_row(change):
            return change
        design = design_named(told.label)
        is_a_list = design and design.layout == "prices" and " " not in told.label
        is_there = told.label and self._role(told.label) == "section"
        return Wish("row", told.label * bool(is_a_list or is_there), told.value, other=told.name)

    def _renaming(self, part: str, old: str, new: str) -> list[Wish]:
        """A composed page has its name in several places."""
        source = self.outline.source
        is_the_name = re.fullmatch(r"(?i)(?:(?:the|our|my|its) )?(?:\w+ )?name", part)
        if (
            not (is_the_name and new and theme_of(source.html))
            or old
            or self._role(part) == "input"
        ):
            return []
        is_of_the_page = self._role(part) in (None, "name", "title")
        titles = source.select("h1") if is_of_the_page else []
        return [Wish("replace", value=new, other=source.text(title)) for title in titles[:1]]

    def _retiming(self, old: str, new: str) -> list[Wish]:
        """One end of some days' hours: "6pm not 5", "Monday's class now starts at 7"."""
        one_end = "" if old or says("to_be_said", self.said) else end_of_a_day(self.said)
        there = hours.on_the_page(self.outline.page) if one_end or re.match(r"\d", old) else []
        said = (one_end or hours.retimed(there[0].hours, old, new, self.said)) if there else ""
        return [Wish("fact", value=said, detail="hours")] if said else []

    def removing(self, part: str, anchor: str) -> list[Wish]:
        found = read("", part)
        if _is_all(found, part) and found[0].kind in _REACHES:
            return [Wish("remove_fact", anchor, detail=found[0].label, other=found[0].text)]
        label, place = [*re.split(r" (?:in|from|on|at|off) (?=the |my )", part, maxsplit=1), ""][:2]
        if _is_a_label(label) and kind_called(label) in _REACHES and "map" not in label:
            if len(networks := networks_in(label)) > 1:
                return [Wish("remove_fact", anchor or place, detail=each) for each in networks]
            return [Wish("remove_fact", anchor or place, detail=label)]
        is_of_prices = self._role(anchor) == "price"  # "drop tea from the prices" is all its row
        if (is_of_prices or self._role(part) in (None, "price")) and (row := self.row_called(part)):
            where = "" if is_of_prices else anchor
            return [Wish("remove", f"the {row.name} row", other=where)] * bool(row.nodes)
        return []

    def row_called(self, phrase: str) -> rows.Row | None:
        """The "Couples" of "the couples rate"."""
        listed = [*rows.rows_on(self.outline, Kind.PRICE), *rows.rows_on(self.outline, Kind.DATE)]
        found, is_sure = rows.resembling(listed, _PRICED.sub("", phrase))
        is_whole = (
            len(found) == 1 and is_sure and not re.search(r"(?i)^the price| prices?$", phrase)
        )
        return found[0] if is_whole else None

    def is_priced(self, name: str, new: str) -> bool:
        """Whether it is a row of a price list, or would be a new one."""
        there = rows.rows_on(self.outline, Kind.PRICE)
        return bool(rows.resembling(there, name)[0] or (there and says("price", new)))

    def _role(self, phrase: str) -> str | None:
        is_bare = re.search(rf"(?i)(?<!the ){re.escape(phrase)}\W+{SIGN}\d", self.said)
        if phrase and is_bare and not phrase.lower().startswith("the "):
            return None  # In a price list, "Buttons - $3" are for sale.
        found = find(self.outline, phrase) if phrase not in ("", IT) else []
        return found[0].role if found else None

    def _is_a_value_for(self, name: str, new: str) -> bool:
        """Whether the new words are a price or a date, and a row of that name has one."""
        found = read("", new)
        is_a_value = [fact.text for fact in found] == [new] and found[0].kind in _OF_ROWS
        there = rows.rows_on(self.outline, found[0].kind) if is_a_value else []
        return bool(rows.resembling(there, name)[0])

    def _listed(self, part: str, label: str, new: str) -> list[Wish]:
        """Rows whose names came with their values, as in "Tickets: Adults $12"."""
        if kind_called(label) in _REACHES or _is_all(read(label, new), new):
            return []
        if kind_called(label) in WHEN and len(rows_in(new)) == 1 and not part:
            return []
        if len(rows_in(f"{part} {new}")) > max(1, len(rows_in(new))):
            return self._rows(f"{part} {new}", "", "")
        if self._role(part) not in (None, "section", "price", "list", "table"):
            return []
        return self._rows(new if kind_called(label) else f"{label} {new}".strip(), part, "")

    def _rows(self, text: str, anchor: str, place: str) -> list[Wish]:
        if self._role(anchor) in ("header", "hero", "footer", *_HAS_OWN_WORDS):
            return []
        return [
            Wish("row", anchor, value, detail=place, other=name) for name, value in rows_in(text)
        ]

    def _gives_hours(self, label: str, value: str) -> bool:
        """On an event's page, "Saturday 2-5pm" is its date and time."""
        stretches = hours_in(value) or hours_in(self.said)
        has_days = any(ANY_DAY not in each.hours.days for each in stretches)
        is_one_day = has_a_date(self.said) and not has_days
        if (is_one_day or when_lines(self.outline.source)) and not hours.on_the_page(
            self.outline.page
        ):
            return has_days and bool(_HOURS.search(label))
        if label:
            return bool(_HOURS.search(label)) or (has_days and kind_called(label) in (None, *WHEN))
        return has_days or bool(stretches and _HOURS.search(self.said))

    def _fits(self, fact: Fact, wish: Wish) -> bool:
        """Whether a value that nothing names can only be the fact that it looks like."""
        prices = rows.rows_on(self.outline, Kind.PRICE) if fact.kind is Kind.PRICE else []
        if wish.other and fact.kind is Kind.PRICE:
            return amount_of(wish.other) in {amount_of(row.value.fact.text) for row in prices}
        if wish.other:
            return fact.kind in [each.kind for each in read("", wish.other)]
        if fact.kind is not Kind.PRICE:
            return fact.kind is not Kind.WEB and not says("to_be_said", self.said)
        if rows.resembling(prices, wish.where)[0]:
            return True
        if facts_in(fact.text):
            return self._role(wish.where) in (None, "", "item", "price", "card")
        return bool(prices) and not self._role(wish.where) and not says("year", fact.text)

    def _has_no_row(self, wish: Wish) -> bool:
        """Settled before any is added, so that "cut £14, kids cut £10" are two."""
        if wish.other or wish.where == IT or not rows.name_words(wish.where):
            return False
        found, _ = rows.resembling(rows.rows_on(self.outline, Kind.PRICE), wish.where)
        return not found or (all(map(rows.is_made_up, found)) and not A_CHANGE.search(self.said))


def _each(wish: Wish, found: list[Fact]) -> list[Wish]:
    if len(found) < 2:
        return [wish]
    return [replace(wish, value=fact.text, detail=fact.label) for fact in found]


def _is_a_label(words: str) -> bool:
    """As "my phone number" and "a whatsapp link" are, and "an email form" is not."""
    telling = set(words_of(words)) - idle_words() - _BESIDE_A_LABEL
    return telling not in (set(), {"text"}) and all(
        kind_called(w) or _HOURS.match(w) for w in telling
    )


def _is_all(found: list[Fact], text: str) -> bool:
    rest = text
    for fact in found:
        rest = rest.replace(fact.text.lstrip("@"), " ")
    return bool(found) and all(w in idle_words() or kind_called(w) for w in words_of(rest))


def _is_only_hours(text: str) -> bool:
    return any(not hours.is_telling(text[: first.start]) for first in hours_in(text)[:1])
