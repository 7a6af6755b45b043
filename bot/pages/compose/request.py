"""Read a request for the sections that it names and the facts that it gives."""

import re

from bot.core.translation import ENGLISH, _, speaking
from bot.language.tongue import tongue
from bot.pages.compose import introduction, opening
from bot.pages.compose.asking import talk
from bot.pages.compose.brief import Brief
from bot.pages.compose.clauses import (
    ASIDE,
    OFFERS,
    STYLING,
    Clause,
    clauses_of,
    heading_in,
    is_talk,
    names_a_section,
)
from bot.pages.compose.foreign import sorter as foreign
from bot.pages.compose.introduction import Introduction, is_vague
from bot.pages.compose.language import gist, is_foreign, is_known, language_asked
from bot.pages.compose.library import any_of
from bot.pages.compose.opening import PageKind, tidy
from bot.pages.compose.plan import topic_of
from bot.pages.compose.section import Design, design_named
from bot.pages.compose.sorter import Sorter
from bot.pages.contacts import regions_for
from bot.pages.facts import CONTACT, NAME, Fact, Kind, facts_in, hide
from bot.pages.hours import Hours, taken_from
from bot.pages.prices import with_prices_marked

_A_NAME = f"(?:the )?{NAME}"
_AS_A_PAGE = re.compile(r"(?i)(?<=\w) as an? (?:web ?)?(?:page|site)\b")


def read_request(request: str, region: str = "") -> Brief:
    """`region` is the person's country, as in "GB", if it is known."""
    language, asked = language_asked(request)
    with speaking(language):
        brief = foreign.read_request(asked) if is_foreign() else _read_request(asked, region)
        return _settled(brief, language, region)


def read_addition(request: str, kind: PageKind, region: str = "", language: str = ENGLISH) -> Brief:
    """A request for one more section: "add an FAQ", "add prices: tea £2, cake £4"."""
    with speaking(language):
        if is_foreign():
            return _settled(foreign.read_addition(request, kind), language, region)
        return _settled(_read_addition(request, kind, region), language, region)


def _settled(brief: Brief, language: str, region: str) -> Brief:
    """A section that was named in another language than the page's gets its usual heading."""
    brief.language, brief.tongue = language, tongue() if is_foreign() else ENGLISH
    brief.regions = brief.regions or regions_for(brief.request, region)
    for each in brief.sections:
        is_borrowed = is_foreign() and not is_known(each.heading)
        usual_names = any_of(" ".join([each.design.name, *each.design.words.split()[:2]]))
        if (language != brief.tongue or is_borrowed) and usual_names.fullmatch(gist(each.heading)):
            each.heading = _(each.design.heading)
    return brief


def _read_request(request: str, region: str) -> Brief:
    told = introduction.read(_AS_A_PAGE.sub("", request))
    asked = _subject_first(told.text)
    first, *rest = _clauses(asked)
    # "Ledgerly, an invoicing app" says what it is only in its second clause.
    says_what = bool(rest) and (_says_what_it_is(rest[0]) or _explains_name(first, rest[0]))
    kind = _kind_of(f"{first.text}, {rest[0].text}" if says_what else first.text, told)
    hours = Hours()
    if kind.is_a_trade:
        hours, asked = taken_from(asked, is_a_shop=kind.name != "club")
    first, *rest = _clauses(_with_its_prices(asked, kind))
    head = opening.read_opening(first.text, kind, is_named=bool(told.name))
    brief = Brief(request, kind, told.name or head.name, head.subject, head.style)
    brief.subject = tidy(brief.subject.replace(told.name, "")) if told.name else brief.subject
    is_a_scrap = is_talk(brief.subject) or any(
        talk(words).fullmatch(brief.subject) for words in ("not_a_subject", "never_begins_a_name")
    )
    is_unfit = is_vague(brief.subject) or (is_a_scrap and kind.titled_by != "subject")
    if told.subject or (is_unfit and (brief.name or told.person or told.is_chatty)):
        brief.subject = told.subject
    brief.is_chatty = told.is_chatty
    brief.hours, brief.beside_hours, brief.regions = hours, asked, regions_for(request, region)
    brief.facts += [fact for fact in facts_in(asked) if fact.kind in CONTACT]
    if (design := design_named(head.sort)) and kind.name in ("business", "trade", "club"):
        brief.need(design.name)
    if kind.titled_by != "subject":
        brief.facts += [fact for fact in facts_in(first.text) if _is_news(fact, head.name)]
    if rest and (says_what or _completes_opening(brief, rest[0])):
        words = rest.pop(0).text
        more = opening.read_opening(words, kind)
        if brief.name and (says_what or not told.name):
            brief.subject = tidy(opening.without_facts(words))
        else:
            brief.name, brief.subject = more.name, brief.subject or more.subject
        brief.facts += [fact for fact in facts_in(words) if _is_news(fact, "")]
    Sorter(brief).read(rest)
    if kind.is_a_trade or kind.voice == "I":
        brief.name = brief.name or told.person * (kind.name != "club")
    return brief


def _kind_of(first: str, told: Introduction) -> PageKind:
    kind = opening.kind_of(f"{first}, {told.subject}" + f" for {told.name}" * bool(told.name))
    is_unsure = kind.is_event if told.sort == "trade" else kind.name in ("business", "cause")
    return opening.kinds()[told.sort] if told.sort and is_unsure else kind


def _read_addition(request: str, kind: PageKind, region: str) -> Brief:
    brief = Brief(request, kind)
    words = re.sub(r"(?i)^(?:add|insert|include|put(?: in)?) ", "", opening.without_asking(request))
    where = r"(?:at|to|on) the (?:end|top|bottom|page)|(?:after|before|under|below|above) [^:,.]*"
    words = re.sub(rf"(?i) (?:{where})\b", "", words)
    brief.hours, words = taken_from(words, is_a_shop=False)
    brief.facts += [fact for fact in facts_in(words) if fact.kind in CONTACT]
    brief.regions = regions_for(request, region)
    marked = with_prices_marked(words, hide(words, facts_in(words)))
    Sorter(brief).read(list(clauses_of(marked, first_follows="with")))
    return brief


def _clauses(text: str) -> list[Clause]:
    return list(clauses_of(text)) or [Clause("", "stop", False)]


def _is_news(fact: Fact, name: str) -> bool:
    """Contact details are read once, from the whole request."""
    return fact.kind not in CONTACT and fact.text not in name


def _with_its_prices(text: str, kind: PageKind) -> str:
    """With bare prices marked, and a comma between the name and a price list that runs on."""
    if not (kind.is_a_trade or (kind.is_event and re.search("(?i)ticket|entry|price", text))):
        return text
    first = _clauses(text)[0].text
    prices = [fact for fact in facts_in(first) if fact.kind is Kind.PRICE]
    name = opening.read_opening(first[: prices[0].start], kind).name if prices else ""
    end = text.find(name or first) + len(name or first)
    head, tail = text[:end], ", " * bool(name) + text[end:]
    return head + with_prices_marked(tail, hide(tail, facts_in(tail)))


def _section_in(clause: Clause) -> Design | None:
    return design_named(heading_in(clause.text)) if names_a_section(clause.text) else None


def _says_what_it_is(clause: Clause) -> bool:
    """ "A bike repair shop" does, and "a shop" or "our story" asks for a section."""
    if clause.follows or not re.match(r"(?i)(?:an?|my|our) ", clause.text):
        return False
    if design := _section_in(clause):
        return design.name == "products" and len(heading_in(clause.text).split()) > 1
    return clause.text[0] in "aA" or bool(topic_of(clause.text))


def _explains_name(first: Clause, clause: Clause) -> bool:
    """As in "a page for Rota, scheduling software", which has no article to tell it by."""
    text = clause.text
    if clause.follows or not re.search(rf"(?:page|site) for {NAME}$", first.text):
        return False
    if _section_in(clause) or ASIDE.match(text) or STYLING.search(text) or re.search(r"\d", text):
        return False
    is_a_trade = topic_of(text) or opening.kind_of(text).name != "business"
    return bool(is_a_trade) and text[0].islower() and not OFFERS.match(text)


def _subject_first(text: str) -> str:
    """Turn "a site with a menu for my cafe" into "a site for my cafe, with a menu"."""
    late = re.match(
        r"(?i)(.{0,40}?(?:site|page))((?: with|:) [^.]*?)( for (?:my|our) [^,.:]+)(.*)", text, re.S
    )
    return f"{late[1]}{late[3]},{late[2]}{late[4]}" if late else text


def _completes_opening(brief: Brief, clause: Clause) -> bool:
    """A name after its description, or a job after a name."""
    design = _section_in(clause)
    is_a_job = design and design.name == "team" and brief.kind.voice == "I"  # "maths teacher"
    if clause.follows == "with" or clause.is_label or (design and not is_a_job):
        return False
    if any(fact.kind is not Kind.PLACE for fact in facts_in(clause.text)):
        return False
    if not brief.name:
        return clause.follows != "stop" and bool(re.fullmatch(_A_NAME, clause.text.strip('"“”')))
    is_person = brief.kind.voice == "I" and not brief.subject
    return is_person and not clause.follows and not re.search(r"\d", clause.text)
