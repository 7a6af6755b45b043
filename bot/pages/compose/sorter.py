"""Sort a request's clauses into sections, prices, hours, facts and wishes about style."""

import re
from dataclasses import replace
from itertools import chain

from bot.core.translation import _
from bot.pages.compose import opening
from bot.pages.compose.asking import asking_first
from bot.pages.compose.brief import Brief
from bot.pages.compose.clauses import (
    ADDING,
    ARTICLES,
    ASIDE,
    OFFERS,
    SECTION_WORD,
    STYLING,
    Clause,
    count_in,
    heading_in,
    is_a_heading,
    is_for_later,
    is_of_the_asking,
    is_talk,
    names_a_section,
)
from bot.pages.compose.library import any_of
from bot.pages.compose.opening import tidy
from bot.pages.compose.section import Item, Section, capitalised, design_named, designs, section
from bot.pages.compose.themes import STYLE_WORDS
from bot.pages.facts import (
    CONTACT,
    DAY,
    HIDDEN,
    NAME,
    NETWORK,
    WHATSAPP,
    WHEN,
    WHERE,
    Fact,
    Kind,
    cut_at_prices,
    facts_in,
    hide,
    name_beside,
)
from bot.pages.hours import ANY_DAY, hours_in
from bot.pages.prices import UNSAID, written

_GLUE = any_of(
    "a an the is are it its it's be will on at in from to for and or of us me my our we we're "
    "call phone tel telephone text whatsapp email e-mail mail number website web instagram "
    "contact reach find address located based date time when where venue location place held "
    "runs starts starting s i'm im am i were book booking order via by through message dm "
    "ring mobile landline shop follow find people can you also too with question enquiries handle "
    "page link button map add put include"
)
_FACT_NAMES = r"(?i)\b(?:phone|number|e-?mail|date|time|^details|^info)$"
_NAMED_AS_ONE = (
    r"(?i)(?<!web)(?<!\ba)(?<!one) (?:section|page|part|block|area)s?$"
    r"|\b(?:section|page|part|block|area)s? (?:about|on|for|called|with) "
)
_ADDRESS_LABEL = re.compile(r"(?i)(?:(?:our|my|the) )?address(?: is)? ?")
_ABOUT_US = re.compile(
    r"(?i)(?:(?:and|but) )?(?:we|our(?=.* (?:is|are|has|have|comes?|includes?) ))\b"
    r"(?!.*\b(?:it|want|need|like|page|\w*site|getting|used to"
    r"|yet)\b)"
)
_TO_THE_BOT = re.compile(
    r"(?i)\b(?:you|u|do us|asked|it should|thinking|says|tells|want|help|possible|simple|basic"
    r"|chance|pages?"
    r"|\w*site|sections)\b"
)
_GOES_ON = re.compile(
    r"(?i)(?:all that|but|so|if|as|like|or|where|because|just|not|never|my|been|got|will|hope"
    r"|any\w*"
    r"|\w+n['’]?t)\b"
)
_NO_DETAIL = re.compile(
    r"(?i)(?:(?:and|but|so) )?(?:thank|cheers|please|pls"
    r"|home|hero|header|footer|nav|nothing|something)"
)


def _is_timetable(text: str) -> bool:
    """Days and times that belong together, as in "classes mon 6-7pm and thursday 7-8pm"."""
    return any(ANY_DAY not in stretch.hours.days for stretch in hours_in(text))


class Sorter:
    """Sorts the clauses that follow the opening. A label or a verb sets how the next are read."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.listing_sections = False
        self.was_told = False  # that what follows are sections, whatever their names
        self.filling: Section | None = None
        self.into: list[Item] | None = None
        self.label = ""

    def read(self, clauses: list[Clause]) -> None:
        for clause in clauses:
            if clause.follows != "colon":
                self.label = ""
            if clause.follows == "stop" or clause.is_label:
                self.listing_sections, self.filling, self.into = False, None, None
                self.was_told = False
            if clause.follows == "with" and self.filling is None:
                self.listing_sections = True
            if clause.follows == "close" and self.filling:
                self.listing_sections, self.filling, self.into = True, None, None
            self._clause(clause)

    def _clause(self, clause: Clause) -> None:
        text = clause.text
        if called := opening.CALLED.search(text):
            self.brief.name = self.brief.name or opening.name_in(called)
            text = tidy(text.replace(called[0], " ")) if self.brief.name in called[0] else text
        if (says := opening.SELF.match(text)) and not self.brief.subject:
            self.brief.subject = tidy(text[says.end() :])
            return
        if (
            re.fullmatch(
                r"(?i)(?:an? )?(?:\w+ )?(?:page|website|site)?",
                asked := opening.without_asking(text),
            )
            and asked != text
        ):
            return
        if not self.was_told and is_for_later(text):
            return
        if WHATSAPP.search(text) and not facts_in(text) and not clause.is_label:
            self._whatsapp(text)
            return
        if offers := OFFERS.match(text):
            text, self.into = text[offers.end() :], self.brief.offered
        if ADDING.match(text) and not facts_in(text):
            self.listing_sections, self.filling, self.into = True, None, None
        if clause.is_label and not facts_in(text):
            self._label(text)
            return
        for part in chain.from_iterable(map(cut_at_prices, self._parts(text))):
            if not (self._as_style(part) or self._as_section(part)):
                self._as_detail(part, clause)
                self.listing_sections = False

    def _whatsapp(self, text: str) -> None:
        """Asked for with no number of its own, it is the phone's."""
        if not self.brief.given((Kind.WHATSAPP,)):
            phones = self.brief.given((Kind.PHONE,))
            self.brief.facts += [replace(phone, kind=Kind.WHATSAPP) for phone in phones[-1:]]
            self.brief.unused += [] if phones else [text]

    def _label(self, text: str) -> None:
        self.label = ""
        if all(map(names_a_section, self._parts(text.removeprefix("with ")))):
            text = text.removeprefix("with ")
        if not heading_in(text) or re.search(r"(?i)\b(?:these|following|include|with)\b", text):
            self.listing_sections, self.was_told = True, bool(SECTION_WORD.search(text))
            return
        *earlier, last = self._parts(text)
        for part in earlier:
            self._as_section(part)
        design = design_named(heading_in(last))
        # "Where: the barn" only labels a fact, but "a menu and where to find us: …" asks for more.
        asks_for_it = design and design.name == "location" and (earlier or " " in last)
        if design and design.name in ("details", "location", "contact") and not asks_for_it:
            self.label = last if design.name == "details" or last.lower() != "contact" else ""
            if last.lower().startswith("contact"):
                self.brief.need("contact").heading = capitalised(last)
        elif not design and self.brief.kind.name == "menu":
            self.brief.sections.append(course := section("menu", capitalised(last)))
            self.filling, self.into = course, course.items
        elif self._as_section(last) and self.brief.sections:
            self.filling = self.brief.sections[-1]
            self.into = self.filling.items
        else:
            self.label = last
        self.listing_sections = False

    def _parts(self, text: str) -> list[str]:
        """Split at "and" only between things of a list, not inside "fish and chips £8"."""
        masked = hide(text, facts_in(text))
        cuts = list(re.finditer(r"(?i)(?:^| )and ", masked))
        edges = zip(
            [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), None], strict=True
        )
        parts = [text[start:end].strip() for start, end in edges if text[start:end].strip()]
        all_have_facts = all(map(facts_in, parts)) and not _is_timetable(text)
        is_list = (self.listing_sections or self.into is not None) and not facts_in(text)
        if len(parts) < 2 or all_have_facts or is_list or any(map(names_a_section, parts)):
            return parts
        return [text]

    def _as_style(self, text: str) -> bool:
        bare = re.sub(r"(?i)\b(?:in|and|an?|very|please|nice|simple|all|if possible)\b", "", text)
        only_style = bare.strip() and not any_of(STYLE_WORDS).sub("", bare).strip(" ,")
        is_style = (STYLING.search(text) or only_style) and self.into is None and not self.label
        if is_style and not facts_in(text) and not SECTION_WORD.search(text):
            self.brief.style += f" {text}"
            return True
        return False

    def _as_section(self, text: str) -> bool:
        heading = heading_in(text)
        said_so = bool(SECTION_WORD.search(text))
        if (facts_in(text) and not said_so) or self.label:
            return False
        if self.into is not None and not said_so:
            return False
        if re.fullmatch(
            r"(?i)(?:home|hero|header|footer|nav\w*|title|call to action|cta)?", heading
        ):
            return True
        if names_a_section(text) and (design := design_named(heading)):
            name = design.name
        elif said_so or (self.listing_sections and len(heading.split()) <= 5):
            is_given = self.was_told or re.search(r"(?i)[\"“]|\bsection (?:about|on|called)", text)
            is_plain = re.search(_NAMED_AS_ONE, text) if said_so else not self.brief.is_chatty
            is_counted = not said_so and re.search(r"\d", text)
            if is_counted or not (is_given or (is_plain and is_a_heading(heading))):
                return False
            name = "other_list" if re.search(r"[^su']s$", heading) else "other_text"
        else:
            return False
        is_a_fact = name in ("contact", "details") and re.search(_FACT_NAMES, heading)
        added = section(name, "" if is_a_fact else capitalised(heading))
        added.count = count_in(ARTICLES.sub("", ADDING.sub("", text)))
        twins = [
            each
            for each in self.brief.sections
            if each.heading == added.heading
            or (each.design is added.design and not each.design.ask)
        ]
        for twin in twins:
            self.brief.sections.remove(added := twin)
        self.brief.sections.append(added)
        self.listing_sections = True
        return True

    def _as_detail(self, text: str, clause: Clause) -> None:
        priced, text = self._priced(text), text.replace(UNSAID, "")
        facts, brief = facts_in(text), self.brief
        kinds = {fact.kind for fact in facts}
        rest = tidy(re.sub(f"{HIDDEN}+", " ", hide(text, facts)), edges=False)
        is_bare = not re.search(r"\w", self._telling(rest))
        if kinds & set(WHERE) and re.match(r"(?i)(?:our |my |the )?(?:location|map)\b", rest):
            brief.need("location").heading = _("Location")
        is_taken = any(text == fact.text for fact in brief.given(CONTACT))
        if is_taken and not self._telling(self.label):
            return
        if not facts and (said := _ADDRESS_LABEL.match(f"{self.label} {text}".strip())):
            brief.facts.append(Fact(Kind.ADDRESS, text if self.label else text[said.end() :]))
        elif kinds <= set(WHEN) and self._is_about_hours(text):
            brief.need("hours").items.append(Item(capitalised(text)))
        elif priced:
            is_price_list = self.filling is not None and self.filling.design.layout == "prices"
            (self.into if is_price_list and self.into is not None else brief.priced).append(priced)
        elif _is_timetable(text) and not brief.kind.is_event:
            self._note(text, clause)
        elif facts and is_bare and Kind.PRICE not in kinds and not self._telling(self.label):
            brief.facts += [fact for fact in facts if fact.kind in WHEN + WHERE]
        elif kinds == {Kind.TIME} and len(facts) == 1 and not re.search("(?i)rsvp|open", text):
            what = re.sub(r"(?i)\b(?:at|from|is|starts?)$|^(?:and|then) ", "", rest or self.label)
            brief.timed.append(Item(capitalised(what.strip()), aside=facts[0].text))
        elif self.into is not None and not any(item.aside for item in self.into):
            self.into.append(Item(capitalised(ARTICLES.sub("", text))))
        else:
            self._as_remark(text, clause)

    def _as_remark(self, text: str, clause: Clause) -> None:
        brief = self.brief
        if brief.kind.is_event and re.fullmatch(NAME, text) and self._may_be_venue(text, clause):
            brief.facts.append(Fact(Kind.PLACE, text, brief.request.find(text)))
        elif self.label or facts_in(text) or _ABOUT_US.match(text):
            self._note(text, clause)
        elif is_of_the_asking(text) or (brief.is_chatty and not self._stands_alone(text)):
            is_idle = _NO_DETAIL.match(text) or _TO_THE_BOT.search(text) or " " not in text
            brief.unused += [text] * (text in brief.request and not is_idle)
        elif re.search(r"\d| [A-Z]\w", text) or not ASIDE.match(text):
            self._note(text, clause)
        elif not _NO_DETAIL.match(text):
            brief.unused.append(text)

    def _stands_alone(self, text: str) -> bool:
        """A detail such as "cash only" is a whole clause after the asking, and no sentence."""
        whole = rf"(?:[,.;:!(\n-] ?| with | and ){re.escape(text)}(?:[,.;!)\n]| and |$)"
        is_whole = re.search(whole, asking_first(self.brief.request)[0])
        return bool(is_whole) and not (is_talk(text) or _GOES_ON.match(text))

    def _telling(self, words: str) -> str:
        return _GLUE.sub("", re.sub(NETWORK, "", WHATSAPP.sub("", words))).strip(" /&.")

    def _may_be_venue(self, name: str, clause: Clause) -> bool:
        """A bare name that follows the date or another place: "5 pm, Town Hall, Leeds"."""
        before = self.brief.request.partition(name)[0].rstrip(", ")
        return not clause.follows and any(before.endswith(fact.text) for fact in self.brief.facts)

    def _is_about_hours(self, text: str) -> bool:
        """What no table can hold: "closed on bank holidays", "open until dusk"."""
        says_open = re.search(
            r"(?i)\b(?:open|closed)\b(?! (?:since|in \d{4}|mic|house|day|to|plan|air))", text
        )
        has_times = self.brief.hours.days or re.search(r"(?i)\d|day|daily|week|appointment", text)
        is_listed = self.filling is not None and self.filling.design.name == "hours"
        return bool(is_listed or (says_open and has_times and self.brief.kind.is_a_trade))

    def _priced(self, text: str) -> Item | None:
        facts = [fact for fact in facts_in(text) if fact.kind is not Kind.PLACE]
        if {fact.kind for fact in facts} != {Kind.PRICE}:
            return None
        whole = replace(facts[0], text=text[facts[0].start : facts[-1].end])  # "£3 or 4 for £10"
        what, price = name_beside(whole, text), whole.text.replace(UNSAID, "")
        if ASIDE.match(what) or len(what.split()) > 7:
            return None
        return Item(
            capitalised(what or self.label or _("Price")), aside=written(price, self.brief.sign)
        )

    def _note(self, text: str, clause: Clause) -> None:
        notes = self.brief.notes
        if self.brief.kind.is_a_trade:  # The remark stays whole, and the address gets its map.
            self.brief.facts += [fact for fact in facts_in(text) if fact.kind is Kind.ADDRESS]
        goes_on = re.match(rf"(?i)(?:an?|but|or|so|which|who|where) |{DAY}|\S+$|.* and ", text)
        if (
            notes
            and not clause.follows
            and goes_on
            and f"{notes[-1].title}, {text}".lower() in self.brief.request.lower()
        ):
            notes[-1].title += f", {text}"
            return
        claimant = next(
            (
                design.name
                for design in designs().values()
                if design.claims
                and any_of(design.claims).search(f"{self.label} {text}")
                and (design.layout == "facts" or self.brief.kind.name == "cv")
            ),
            None,
        )
        item = Item(
            capitalised(text), aside=capitalised(self.label), icon="💌" * (claimant == "rsvp")
        )
        (self.brief.need(claimant).items if claimant else notes).append(item)
