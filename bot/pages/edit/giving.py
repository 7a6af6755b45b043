"""The wishes of a request that gives or takes away facts. None means that it is about words."""

import re
from dataclasses import dataclass, replace

from bot.pages.edit import hours, rows
from bot.pages.edit.facts import A_CHANGE, amount_of, read
from bot.pages.edit.stated import kind_called, stated, when_lines
from bot.pages.edit.text_search import occurrences
from bot.pages.edit.wish import IT, Wish
from bot.pages.facts import (
    CONTACT,
    WHEN,
    Fact,
    Kind,
    cut_at_prices,
    facts_in,
    has_a_date,
    hide,
    name_beside,
)
from bot.pages.hours import ANY_DAY, hours_in, taken_from
from bot.pages.lexicon import idle_words, says, words_of
from bot.pages.outline import Outline
from bot.pages.prices import SIGN
from bot.pages.target import find

_HOURS = re.compile(r"(?i)\b(?:hours|open|opening|times|timings?|work|clos\w+|shut)\b")
_BESIDE_A_LABEL = {"link", "button", "page", "icon", "table", "new", "chat", "handle", "contact"}
_HAS_OWN_WORDS = ("title", "subtitle", "heading", "subheading", "button")
_REACHES = (*CONTACT, Kind.ADDRESS)
_MOST_WORDS_IN_A_NAME = 7


@dataclass(frozen=True)
class Giving:
    outline: Outline
    said: str

    def setting(self, part: str, label: str, old: str, new: str) -> list[Wish]:
        if not label and _is_a_label(part) and not says("to_be_said", self.said):
            part, label = "", part
        if not label and _is_a_label(old) and [kind_called(old)] == [f.kind for f in read("", new)]:
            label, old = old, ""
        if old and not re.search(r"\d", old) and self._is_a_price_for(old, new):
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
            is_text = says("new_prose", label) or re.search("button|link|heading|banner", label)
            return [] if is_text else self._rows(new or thing, anchor, place)
        if value and self._gives_hours(wish.detail, value) and (thing or _is_only_hours(value)):
            return [replace(wish, detail="hours")]
        found, kind = read(wish.detail, value), kind_called(label)
        if found and found[0].kind in _REACHES and (_is_all(found, value) or (kind and not value)):
            return [] if found[0].kind is Kind.WEB and not kind else _each(wish, found)
        if kind in WHEN and value:
            return _each(wish, found)
        return self._rows(value, anchor, place)

    def stating(self) -> list[Wish]:
        """For words of no known kind that are nothing but hours or contact details."""
        found, (_, rest) = read("", self.said), taken_from(self.said, is_a_shop=True)
        if says("negated", self.said) or "?" in self.said:
            return []
        if rest != self.said and not hours.is_telling(rest):
            return [Wish("fact", value=self.said, detail="hours")]
        if _is_all(found, self.said) and all(fact.kind in _REACHES for fact in found):
            return [Wish("fact", value=fact.text, detail=fact.label) for fact in found]
        if (
            _is_all(found, self.said)
            and {f.kind for f in found} <= {*WHEN}
            and has_a_date(self.said)
        ):
            return self.setting("", "date", "", self.said[found[0].start : found[-1].end])
        return []

    def removing(self, part: str, anchor: str) -> list[Wish]:
        found = read("", part)
        if _is_all(found, part) and found[0].kind in _REACHES:
            return [Wish("remove_fact", anchor, detail=found[0].label, other=found[0].text)]
        label, place = [*re.split(r" (?:in|from|on|at|off) (?=the |my )", part, maxsplit=1), ""][:2]
        if _is_a_label(label) and kind_called(label) in _REACHES and "map" not in label:
            return [Wish("remove_fact", anchor or place, detail=label)]
        return []

    def _role(self, phrase: str) -> str | None:
        is_bare = re.search(rf"(?i)(?<!the ){re.escape(phrase)}\W+{SIGN}\d", self.said)
        if phrase and is_bare and not phrase.lower().startswith("the "):
            return None  # In a price list, "Buttons - $3" are for sale.
        found = find(self.outline, phrase) if phrase not in ("", IT) else []
        return found[0].role if found else None

    def _is_a_price_for(self, name: str, new: str) -> bool:
        is_a_price = [(fact.kind, fact.text) for fact in read("", new)] == [(Kind.PRICE, new)]
        there = rows.rows_on(self.outline, Kind.PRICE) if is_a_price else []
        return bool(rows.resembling(there, name)[0])

    def _listed(self, part: str, label: str, new: str) -> list[Wish]:
        """Rows whose names came with their values, as in "Tickets: Adults $12"."""
        if kind_called(label) in _REACHES or _is_all(read(label, new), new):
            return []
        if kind_called(label) in WHEN and len(_rows_in(new)) == 1 and not part:
            return []
        if len(_rows_in(f"{part} {new}")) > max(1, len(_rows_in(new))):
            return self._rows(f"{part} {new}", "", "")
        if self._role(part) not in (None, "section", "price", "list", "table"):
            return []
        return self._rows(new if kind_called(label) else f"{label} {new}".strip(), part, "")

    def _rows(self, text: str, anchor: str, place: str) -> list[Wish]:
        if self._role(anchor) in ("header", "hero", "footer", *_HAS_OWN_WORDS):
            return []
        return [
            Wish("row", anchor, value, detail=place, other=name) for name, value in _rows_in(text)
        ]

    def _gives_hours(self, label: str, value: str) -> bool:
        """On an event's page, "Saturday 2-5pm" is its date and time."""
        stretches = hours_in(value) or hours_in(self.said)
        has_days = any(ANY_DAY not in each.hours.days for each in stretches)
        if when_lines(self.outline.source) and not hours.on_the_page(self.outline.page):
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


def belonging(outline: Outline, wish: Wish) -> int:
    """How well a page of a site suits a fact or a row: the higher the better, 0 for not at all."""
    has_contact = bool(find(outline, "contact section"))
    if wish.kind == "fact" and wish.detail == "hours":
        return 2 if hours.on_the_page(outline.page) else has_contact
    label = wish.detail if wish.kind == "fact" else ""
    found = read(label, wish.value) if wish.kind in ("fact", "row") else []
    if not found:
        return 0
    if found[0].kind in _REACHES:
        there = stated(outline.page, found[0].kind)
        is_there = any(not outline.is_in(each.node, "footer") for each in there)
        return 0 if wish.where else 2 * is_there or has_contact
    listed = rows.rows_on(outline, found[0].kind)
    if rows.resembling(listed, wish.where if wish.kind == "fact" else wish.other)[0]:
        return 3
    return 2 * bool(listed) or (
        found[0].kind is Kind.DATE and bool(find(outline, "events section"))
    )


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


def _rows_in(text: str) -> list[tuple[str, str]]:
    """The names and prices or dates of a text that is nothing but a list of them."""
    found = []
    ends = [fact.end for fact in facts_in(text) if fact.kind in (Kind.PRICE, Kind.DATE)]
    cuts = [end for end in ends if re.match(r"[,;\n]| and ", text[end:])]
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        for piece in cut_at_prices(text[start:end].strip(" ,;\n")):
            facts = [fact for fact in facts_in(piece) if fact.kind is not Kind.PLACE]
            if len(facts) != 1 or not (facts[0].kind is Kind.PRICE or has_a_date(piece)):
                return []
            name = name_beside(facts[0], piece)
            is_in_a_sentence = facts[0].start and piece[facts[0].end :].strip(" .")
            is_a_name = 0 < len(name.split()) <= _MOST_WORDS_IN_A_NAME
            if is_in_a_sentence or not is_a_name or says("before_an_amount", name):
                return []
            found.append((" ".join(name.split()), " ".join(facts[0].text.split())))
    return found
