"""Sort a request's clauses. What is not understood goes on the page as typed, or is reported."""

import re
from dataclasses import replace

from bot.language.phrasing import without_closing
from bot.pages.compose.brief import Brief
from bot.pages.compose.clauses import Clause
from bot.pages.compose.foreign.opening import name_given, read_opening
from bot.pages.compose.foreign.wording import (
    after,
    clauses_of,
    design_in,
    has,
    heading_in,
    is_style,
    parts_of,
    stated,
    trimmed,
    unasked,
)
from bot.pages.compose.language import PHRASES, gist, uninflected
from bot.pages.compose.opening import PageKind
from bot.pages.compose.section import Item, Section, capitalised, section
from bot.pages.compose.themes import theme_named
from bot.pages.facts import CONTACT, HIDDEN, NETWORK, WHATSAPP, WHEN, Fact, Kind, hide
from bot.pages.hours import Hours, hours_in

_NO_SECTION = ("", "home", "page", "pages")
_BARE_PRICE = re.compile(r"(.+?)[ :=–-]+(\d{1,5}(?:[.,]\d\d)?)")


def read_request(request: str) -> Brief:
    asked = unasked(request)
    if late := PHRASES.whole("late_subject", asked):
        asked = f"{late[1]}{late[3]}{late[2]}{late[4]}" if has("page", late[1]) else asked
    first, *rest = clauses_of(asked) or [Clause("", "stop", False)]
    brief = read_opening(request, first.text)
    if rest and _completes(brief, rest[0]):
        more = rest.pop(0).text
        if brief.name:
            kind = read_opening(request, f"{first.text} {more}").kind
            brief.kind, brief.subject = kind, trimmed(more)
        else:
            brief.name = more
    elif rest and not (brief.name or brief.subject) and _is_the_subject(rest[0]):
        brief = replace(read_opening(request, rest.pop(0).text), style=brief.style)
    _Sorter(brief, is_listing=first.is_label).read(rest)
    return brief


def read_addition(request: str, kind: PageKind) -> Brief:
    brief = Brief(request, kind)
    clauses = clauses_of(unasked(request))
    clauses[:1] = [replace(each, follows="with") for each in clauses[:1]]
    _Sorter(brief, is_listing=True).read(clauses)
    return brief


def _completes(brief: Brief, clause: Clause) -> bool:
    """A name after its description, or a description after a name."""
    if clause.follows or clause.is_label or design_in(heading_in(clause.text)[0]):
        return False
    if not brief.name:
        return bool(PHRASES.whole("name", clause.text))
    is_described = brief.subject or brief.kind.titled_by != "name"
    is_a_job = brief.kind.voice == "I" and not stated(clause.text) and not has("wish", clause.text)
    return not is_described and (is_a_job or after("{own}{gap}", clause.text) != clause.text)


def _is_the_subject(clause: Clause) -> bool:
    """As in "a page with the five best novels"."""
    is_a_part = design_in(heading_in(clause.text)[0]) or has("section", clause.text)
    return clause.follows == "with" and not (is_a_part or is_style(clause.text) or clause.is_label)


class _Sorter:
    def __init__(self, brief: Brief, *, is_listing: bool) -> None:
        self.brief, self.is_listing = brief, is_listing
        self.filling: Section | None = None
        self.label = ""
        brief.facts += [fact for fact in stated(brief.request) if fact.kind in CONTACT]

    def read(self, clauses: list[Clause]) -> None:
        for clause in clauses:
            if clause.follows != "colon":
                self.label = ""
            if clause.follows in ("stop", "with"):
                self.is_listing, self.filling = clause.follows == "with", None
            self._clause(clause)

    def _clause(self, clause: Clause) -> None:
        text = clause.text.rstrip(".!")
        text = text if stated(text) else without_closing(text)
        if not self.brief.name and has("called", text):
            self.brief.name, text = name_given(text)
        asked = after("{with}{gap}", unasked(after("{and} ", text)))
        if not asked or not (trimmed(asked) or clause.is_label):
            return
        lead = text.partition(asked)[0]
        is_asking = (has("asking", lead) or has("with", lead)) and not has("negation", lead)
        if is_asking and not stated(text) and not has("statement", asked):
            if self._as_opening(asked):
                return
            text, self.is_listing, self.filling = asked, True, None
        if clause.is_label and not stated(text):
            self._label(text)
            return
        for part in self._parts(text):
            if not (self._as_wish(part) or self._as_section(part)):
                self._as_detail(part)
                self.is_listing = False

    def _as_opening(self, text: str) -> bool:
        """The asking, after a sentence about the business."""
        lead, brief = PHRASES.start("lead_in", text), self.brief
        if not lead or trimmed(lead["before"]) or design_in(heading_in(text)[0]):
            return False
        more = read_opening(brief.request, text)
        brief.name, brief.subject = brief.name or more.name, brief.subject or more.subject
        brief.style += f" {more.style}"
        brief.facts += more.facts
        kept = f"{brief.name} {brief.subject}"
        brief.unused += [*more.unused, *(n for n in (more.name, more.subject) if n not in kept)]
        return True

    def _label(self, text: str) -> None:
        self.filling, self.is_listing = None, True
        *earlier, last = parts_of(text) or [""]
        if not all(design_in(heading_in(part)[0]) for part in earlier):
            earlier, last = [], text
        for part in earlier:
            self._as_section(part)
        heading = heading_in(last)[0]
        if gist(heading) in _NO_SECTION or is_style(heading):
            return
        design = design_in(heading)
        is_a_section = design.layout != "facts" if design else has("section", last)
        if is_a_section and self._as_section(last):
            self.filling = self.brief.sections[-1]
        elif not design and self.brief.kind.name == "menu":
            self.brief.sections.append(course := section("menu", capitalised(heading)))
            self.filling = course
        else:
            self.label = last
        self.is_listing = False

    def _parts(self, text: str) -> list[str]:
        parts = parts_of(text)
        is_list = (self.is_listing or self.filling) and not stated(text)
        is_asked = (design_in(heading_in(part)[0]) or has("wish", part) for part in parts)
        are_facts = all(any(f.kind not in WHEN for f in stated(part)) for part in parts)
        is_one = self.label or (has("statement", parts[0]) if parts else True)
        return parts if are_facts or (not is_one and (is_list or any(is_asked))) else [text]

    def _as_wish(self, text: str) -> bool:
        """About the page itself, so never to be shown on it."""
        if self.label or stated(text) or (self.filling and not has("wish", text)):
            return False
        is_refusal = after("{negation}{gap}", text) != text
        if is_style(text) or has("wish", text):
            if theme_named(gist(text)) and not has("negation", text):
                self.brief.style += f" {gist(text)}"
                return True
        elif not is_refusal:
            return False
        self.brief.unused.append(text)
        return True

    def _as_section(self, text: str) -> bool:
        said_so = has("section", text)
        if self.label or (not said_so and (self.filling or stated(text) or has("statement", text))):
            return False
        heading, count = heading_in(text)
        if gist(heading) in _NO_SECTION:
            return True
        design = design_in(heading)
        is_listed = self.is_listing and len(heading.split()) <= 4 and not re.search(r"\d", text)
        if not (said_so or is_listed or (design and not re.search(r"\d", heading))):
            return False
        other = "other_list" if count else "other_text"
        added = section(design.name if design else other, capitalised(uninflected(heading)))
        added.count = count
        for twin in list(self.brief.sections):
            if twin.heading == added.heading or (twin.design is design and not twin.design.ask):
                self.brief.sections.remove(added := twin)
        self.brief.sections.append(added)
        self.is_listing = True
        return True

    def _as_detail(self, text: str) -> None:
        brief, facts = self.brief, stated(text)
        kinds = {fact.kind for fact in facts}
        rest = re.sub(f"{HIDDEN}+", " ", hide(text, facts))
        into = self.filling
        layout = into.design.layout if into else ""
        if self._is_about_hours(text, kinds, goes_on=layout == "hours"):
            self.filling = brief.need("hours")
            if not self._as_table_rows(text):
                self.filling.items.append(Item(capitalised(text)))
        elif priced := self._priced(text, facts, rest, may_be_bare=layout == "prices"):
            (into.items if into and layout == "prices" else brief.priced).append(priced)
        elif facts and Kind.PRICE not in kinds and _says_nothing(f"{self.label} {rest}"):
            brief.facts += [fact for fact in facts if fact.kind not in CONTACT]
        elif gist(trimmed(self.label)) == "address":
            brief.facts.append(Fact(Kind.ADDRESS, text))
        elif into and into.design.ask and not any(item.aside for item in into.items):
            into.items.append(Item(capitalised(text)))
        else:
            brief.notes.append(Item(capitalised(text), aside=capitalised(self.label)))
            brief.facts += [fact for fact in facts if fact.kind is Kind.ADDRESS]

    def _is_about_hours(self, text: str, kinds: set[Kind], *, goes_on: bool) -> bool:
        has_times = kinds or re.search(r"(?<!\d)\d\d?(?!\d)", text)
        says_so = goes_on or (has("open", text) and self.brief.kind.is_a_trade)
        return bool(says_so and has_times) and kinds <= set(WHEN)

    def _as_table_rows(self, text: str) -> bool:
        """Only where the table would say all that the words do."""
        known, stretches = self.brief.hours, hours_in(text)
        if len(stretches) != 1:
            return False
        first = stretches[0]
        if not first.hours.is_complete or first.hours.days.keys() & known.days:
            return False
        rest = PHRASES.without("open", f"{text[: first.start]} {text[first.end :]}")
        if is_all := _says_nothing(rest):
            is_24_hour = known.is_24_hour or first.hours.is_24_hour
            self.brief.hours = Hours(known.days | first.hours.days, is_24_hour)
        return is_all

    def _priced(self, text: str, facts: list[Fact], rest: str, *, may_be_bare: bool) -> Item | None:
        if may_be_bare and not facts and (bare := _BARE_PRICE.fullmatch(text)):
            return Item(capitalised(trimmed(bare[1])), aside=bare[2])
        what = trimmed(rest) or self.label
        is_one_price = [fact.kind for fact in facts] == [Kind.PRICE]
        if not (is_one_price and 0 < len(what.split()) <= 7) or has("statement", what):
            return None
        return Item(capitalised(what), aside=facts[0].text)


def _says_nothing(words: str) -> bool:
    """Beside a fact, as "call us on" or "we are at" does."""
    words = re.sub(NETWORK, "", WHATSAPP.sub("", words))
    return not re.search(r"\w", PHRASES.without("idle", words))
