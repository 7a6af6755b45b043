"""Sort a request's clauses into sections, prices, hours, facts and wishes about style."""

import re

from bot.pages.compose import opening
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
    names_a_section,
)
from bot.pages.compose.facts import (
    CONTACT,
    DAYS,
    HIDDEN,
    NAME,
    WHEN,
    WHERE,
    Fact,
    Kind,
    facts_in,
    hide,
)
from bot.pages.compose.library import any_of
from bot.pages.compose.opening import tidy
from bot.pages.compose.section import Item, Section, capitalised, design_named, designs, section
from bot.pages.compose.themes import STYLE_WORDS

_GLUE = any_of(
    "a an the is are it its it's be will on at in from to for and or of us me my our we we're "
    "call phone tel telephone text whatsapp email e-mail mail number website web instagram "
    "contact reach find address located based date time when where venue location place held "
    "starts starting s i'm am i"
)
_PRICE_GLUE = re.compile(r"(?i)^(?:and|an?|the|for) |\b(?:is|are|costs?|at|for|only|just)\W*$")


class Sorter:
    """Sorts the clauses that follow the opening. A label or a verb sets how the next are read."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.listing_sections = False
        self.filling: Section | None = None
        self.into: list[Item] | None = None
        self.label = ""

    def read(self, clauses: list[Clause]) -> None:
        for clause in clauses:
            if clause.follows != "colon":
                self.label = ""
            if clause.follows == "stop" or clause.is_label:
                self.listing_sections, self.filling, self.into = False, None, None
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
        if offers := OFFERS.match(text):
            text, self.into = text[offers.end() :], self.brief.offered
        if ADDING.match(text) and not facts_in(text):
            self.listing_sections, self.filling, self.into = True, None, None
        if clause.is_label and not facts_in(text):
            self._label(text)
            return
        for part in self._parts(text):
            if not (self._as_style(part) or self._as_section(part)):
                self._as_detail(part, clause)
                self.listing_sections = False

    def _label(self, text: str) -> None:
        self.label = ""
        if all(map(names_a_section, self._parts(text.removeprefix("with ")))):
            text = text.removeprefix("with ")
        if not heading_in(text) or re.search(r"(?i)\b(?:these|following|include|with)\b", text):
            self.listing_sections = True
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
        all_have_facts = all(map(facts_in, parts))
        is_list = (self.listing_sections or self.into is not None) and not facts_in(text)
        if len(parts) < 2 or all_have_facts or is_list or any(map(names_a_section, parts)):
            return parts
        return [text]

    def _as_style(self, text: str) -> bool:
        bare = re.sub(r"(?i)\b(?:in|and|an?|very|please|nice|simple|all)\b", "", text)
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
            if not said_so and re.search(r"\d", text):
                return False
            name = "other_list" if re.search(r"[^su']s$", heading) else "other_text"
        else:
            return False
        added = section(name, capitalised(heading))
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
        facts, brief = facts_in(text), self.brief
        kinds = {fact.kind for fact in facts}
        rest = tidy(re.sub(f"{HIDDEN}+", " ", hide(text, facts)), edges=False)
        is_bare = not re.search(r"\w", _GLUE.sub("", rest))
        brief.facts += [fact for fact in facts if fact.kind in CONTACT]
        if kinds & set(WHERE) and re.match(r"(?i)(?:our |my |the )?(?:location|map)\b", rest):
            brief.need("location").heading = "Location"
        if kinds <= set(WHEN) and self._is_hours(text):
            self.filling = brief.need("hours")
            self.filling.items.append(Item(capitalised(text), icon="🕒"))
        elif priced := self._priced(text, facts):
            is_price_list = self.filling is not None and self.filling.design.layout == "prices"
            (self.into if is_price_list and self.into is not None else brief.priced).append(priced)
        elif (
            facts and is_bare and Kind.PRICE not in kinds and not _GLUE.sub("", self.label).strip()
        ):
            brief.facts += [fact for fact in facts if fact.kind in WHEN + WHERE]
        elif kinds == {Kind.TIME} and len(facts) == 1 and not re.search("(?i)rsvp|open", text):
            what = re.sub(r"(?i)\b(?:at|from|is|starts?)$|^(?:and|then) ", "", rest or self.label)
            brief.timed.append(Item(capitalised(what.strip()), aside=facts[0].text))
        elif self.into is not None:
            self.into.append(Item(capitalised(ARTICLES.sub("", text))))
        elif brief.kind.is_event and re.fullmatch(NAME, text) and self._may_be_venue(text, clause):
            brief.facts.append(Fact(Kind.PLACE, text, brief.request.find(text)))
        elif self.label or facts or re.search(r"\d| [A-Z]\w", text) or not ASIDE.match(text):
            self._note(text, clause)

    def _may_be_venue(self, name: str, clause: Clause) -> bool:
        """A bare name that follows the date or another place: "5 pm, Town Hall, Leeds"."""
        before = self.brief.request.partition(name)[0].rstrip(", ")
        return not clause.follows and any(before.endswith(fact.text) for fact in self.brief.facts)

    def _is_hours(self, text: str) -> bool:
        has_times = re.search(rf"(?i)\d|{DAYS}|day", text)
        says_open = re.search(
            r"(?i)\b(?:open|closed|hours)\b(?! (?:since|in \d{4}|mic|house))", text
        )
        is_weekly = re.search(rf"(?i){DAYS}", text) and re.search(r"\d ?(?:[-–]|to|[ap]m)", text)
        is_shop = not self.brief.kind.is_event and self.brief.kind.titled_by == "name"
        goes_on = self.filling is not None and self.filling.design.name == "hours"
        return bool(has_times and (goes_on or (is_shop and (says_open or is_weekly))))

    def _priced(self, text: str, facts: list[Fact]) -> Item | None:
        prices = [fact.text for fact in facts if fact.kind is Kind.PRICE]
        in_price_list = self.filling is not None and self.filling.design.layout == "prices"
        if not facts and (
            bare := re.search(r"(?<= )\d+[.,]\d\d$" + r"|(?<= )\d+$" * in_price_list, text)
        ):
            prices = [bare[0]]
        if len(prices) != 1 or len(facts) > 1:
            return None
        price = next(re.finditer(rf"(?i)(?:from )?{re.escape(prices[0])}", text))[0]
        what = tidy(_PRICE_GLUE.sub("", tidy(text.replace(price, " "), edges=False)), edges=False)
        if ASIDE.match(what) or len(what.split()) > 7:
            return None
        return Item(capitalised(what or self.label or "Price"), aside=price)

    def _note(self, text: str, clause: Clause) -> None:
        notes = self.brief.notes
        goes_on = re.match(r"(?i)(?:an?|but|or|so|which|who|where) |\S+$|.* and ", text)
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
