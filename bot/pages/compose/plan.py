"""From a brief to a page's plan: every section chosen, and every given fact in its place."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from bot.core.translation import ENGLISH, N_, _, pgettext
from bot.pages.compose.brief import Brief
from bot.pages.compose.clauses import count_in, is_talk
from bot.pages.compose.language import gist
from bot.pages.compose.library import any_of, table
from bot.pages.compose.section import Item, Section, capitalised, designs, unique_id
from bot.pages.compose.subject import occasion_of, stated_theme
from bot.pages.compose.themes import theme_named
from bot.pages.contacts import link_of, shown
from bot.pages.facts import CONTACT, WHEN, WHERE, Fact, Kind, facts_in
from bot.pages.prices import written

MOST_SECTIONS = 12
SAMPLE_EMAIL = "hello@example.com"
_ICONS = {
    Kind.PHONE: "📞",
    Kind.WHATSAPP: "💬",
    Kind.EMAIL: "✉️",
    Kind.WEB: "🌐",
    Kind.HANDLE: "🔗",
    **dict.fromkeys(WHEN, "🗓️"),
    **dict.fromkeys(WHERE, "📍"),
}
CHAT_BUTTON = N_("Message on WhatsApp")
# Translators: each is the label of a row of facts on a page.
_LABELS = (N_("When"), N_("Where"), N_("Address"), N_("Place"), N_("Date"), N_("Time"))
_LABELS_OF_CONTACT = (N_("Phone"), N_("Email"), N_("Web"), N_("Social"), N_("Price"))
_FIRST = ("about", "story", "mission", "details", "experience", "ingredients", "method")
_LAST = ("meetings", "hours", "location", "rsvp", "booking", "form", "contact")


@dataclass
class Plan:
    title: str
    theme: str
    icons: list[str]
    sections: list[Section]
    name: str = ""
    """What a sentence calls the page's subject."""
    offer: str = ""
    """The section that holds what such a business offers."""
    eyebrow: str = ""
    tagline: str = ""
    when: str = ""
    to_fill_in: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """The headings of sections past the limit."""
    schema: str = "Article"
    language: str = ENGLISH


def plan_page(brief: Brief) -> Plan:
    kind, title = brief.kind, _title(brief)
    is_a_trade = kind.titled_by == "name" and kind.name != "menu" and not kind.is_notice
    own, request = brief.gist(f"{brief.subject} {brief.name}"), brief.gist(brief.request)
    topic = topic_of(own, request.partition("\n\nsections:")[0] if is_a_trade else "")
    offer = topic.get("offer", "services")
    _add_usual_sections(brief, offer)
    _keep_stray_facts(brief, title)
    fill_details(brief)
    extra = [each for each in brief.sections if each.design.ask and not each.items][MOST_SECTIONS:]
    sections = sorted(
        (each for each in brief.sections if each not in extra),
        key=lambda each: position(each.design.name),
    )
    name = _name_in_a_sentence(brief, title)
    finish(sections, brief, name)
    usual_theme = kind.theme if kind.name == "cv" or kind.is_notice else topic.get("theme")
    about = f"{brief.style} {brief.gist(f'{brief.name} {brief.subject}')}"
    is_a_label = brief.language == brief.tongue and not is_talk(brief.subject)
    what = brief.subject if brief.name and is_a_label else ""
    return Plan(
        title,
        theme_named(brief.style) or usual_theme or kind.theme,
        icons_for(about, topic.get("icons", ""), kind.icons),
        sections,
        name,
        offer,
        capitalised(" · ".join(filter(None, [_(kind.eyebrow), what]))),
        when=" · ".join(fact.text for fact in brief.given(WHEN)) if kind.is_event else "",
        to_fill_in=[N_("the name")] if not brief.name and not kind.is_event else [],
        left_out=[each.heading for each in extra],
        schema=kind.schema,
        language=brief.language,
    )


def topic_of(*texts: str) -> dict[str, str]:
    topics = table("topics").values()
    found = (topic for text in texts for topic in topics if any_of(topic["words"]).search(text))
    return next(found, {})


def icons_in(text: str) -> list[str]:
    """The pictures that a text's words call for, in the order of those words."""
    found = [(any_of(words).search(text), icon) for icon, words in table("icons").items()]
    return [icon for _at, icon in sorted((match.start(), icon) for match, icon in found if match)]


def icons_for(text: str, of_topic: str, otherwise: str) -> list[str]:
    """The header's two pictures. A stated theme, such as dinosaurs, comes before the topic's."""
    themed = stated_theme(text)
    own = icons_in(themed) if themed else [] if of_topic else icons_in(text)[:1]
    main, small = (of_topic or otherwise).split()
    return [own[0], small] if own else [main, small]


def place_given(brief: Brief, offer: str) -> None:
    """Put given prices, wares and times into the section that suits them."""
    lists = [each for each in brief.sections if each.design.layout == "prices"]
    kind = brief.kind
    if brief.hours.days:
        brief.need("hours").items[:0] = [
            Item(days, aside=said) for days, said in brief.hours.rows()
        ]
    if brief.priced and (lists or ((kind.is_a_trade or kind.is_event) and brief.priced[1:])):
        name = "menu" if kind.name == "menu" else offer
        name = "tickets" if kind.is_event else name if name in ("menu", "products") else "pricing"
        home = lists[0] if lists else brief.need(name)
        home.items += brief.priced
    else:
        brief.notes += [Item(item.aside, aside=item.title, icon="🏷️") for item in brief.priced]
    if brief.offered:
        (lists[0] if lists else brief.need(offer)).items += brief.offered
    if len(brief.timed) > 1 or (brief.timed and brief.find("schedule")):
        brief.need("schedule").items += brief.timed
    else:
        brief.notes += [Item(item.aside, aside=item.title, icon="🕒") for item in brief.timed]


def finish(sections: list[Section], brief: Brief, name: str, taken: Collection[str] = ()) -> None:
    """Give each section its id, and fill those that the host writes."""
    ids = {"top", *taken}
    for each in sections:
        is_own = each.design.name.startswith("other")
        each.id = unique_id(each.heading if is_own else each.design.name, ids)
        intro = brief.kind.contact if each.design.name == "contact" else each.design.intro
        each.text = _(intro, name=name)
        if each.design.name == "hours" and not each.items:
            each.to_fill_in = N_("opening hours")
            samples = {_("Weekdays"): _("9am–5pm"), _("Weekend"): _("10am–4pm")}
            each.items = [Item(days, aside=said, is_sample=True) for days, said in samples.items()]
        elif each.design.name == "location":
            each.items += [_where(brief)] if brief.given(WHERE) else []
            if not each.items:
                _stand_in(each, N_("address"), Address=("📍", _("Your street and town")))
        elif each.design.action:
            _fill_contact(each, brief)


def dress(each: Section, brief: Brief, *, was_given: bool) -> None:
    """Once a section has its words, add its pictures and mark what only stands in."""
    if each.design.name == "products" and not any(item.aside for item in each.items):
        each.design = replace(each.design, layout="cards")
    design, each.is_made_up = each.design, not was_given
    if not was_given:
        is_knowledge = brief.kind.titled_by == "subject" and design.name.startswith("other")
        each.to_fill_in = "" if is_knowledge else design.sample
    missing = "" if was_given else _(design.stand_in)
    if design.layout == "prices":
        # Translators: a sample price on a page. “$” is the sign where no other is known.
        missing = _("{sign}0.00", sign=brief.sign or pgettext("currency sign", "$"))
        each.to_fill_in = "" if all(item.aside for item in each.items) else N_("prices")
    if design.name == "experience" and was_given and len(each.items) == 1:
        each.items[0].text = each.items[0].text or capitalised(brief.subject)
    used: set[str] = set()
    for item in each.items:
        if missing and not item.aside:
            item.aside, item.is_sample = missing, True
        fitting = icons_in(gist(item.title))
        fitting += [] if design.is_knowledge else icons_in(gist(item.text))
        item.icon = next((icon for icon in fitting if icon not in used), "")
        used.add(item.icon)
    if design.layout == "cards":
        _even_out_icons(each)


def spread_talks(each: Section, brief: Brief) -> None:
    """A sample schedule's sessions are the talks that the page already lists."""
    talks = speakers.items if (speakers := brief.find("speakers")) else []
    sessions = [item for item in each.items if item.is_sample and item.title.endswith("session")]
    for number, item in enumerate(sessions):
        item.text = " · ".join(talk.title for talk in talks[number :: len(sessions)])


def _even_out_icons(each: Section) -> None:
    """Cards all have pictures or all have numbers; a mix looks like a mistake."""
    bare = [item for item in each.items if not item.icon]
    is_ranking = each.design.name == "entries"
    for item in each.items:
        if each.design.name == "team":
            item.icon = "👤"
        else:
            item.icon = "" if len(bare) > 1 or is_ranking else item.icon or "✨"


def _add_usual_sections(brief: Brief, offer: str) -> None:
    """A request that names its sections gets little else; one that names none, its kind's."""
    kind = brief.kind
    asked_for = [each for each in brief.sections if each.design.ask and not each.items]
    place_given(brief, offer)
    title = brief.gist(brief.name).removeprefix("the ")
    has_offer = any(each.design.layout in ("prices", "cards") for each in brief.sections)
    needless = {
        "offer": has_offer,
        "about": len(asked_for) > 2 or brief.find("story") or brief.find("mission"),
        "contact": brief.find("booking") or brief.find("rsvp") or brief.find("form"),
    }
    for name in kind.always if asked_for else kind.sections:
        if not needless.get(name) and not brief.find(name):
            added = brief.need(offer if name == "offer" else name)
            added.heading = _(kind.about) if name == "about" else added.heading
            added.count = count_in(title) if name == "entries" else 0
    if kind.name == "guide" and not brief.find("sights") and (things := brief.find("highlights")):
        things.design = designs()["sights"]  # Asked for things to do, a model invents festivals.


def _name_in_a_sentence(brief: Brief, title: str) -> str:
    if {brief.language, brief.tongue} != {ENGLISH}:
        return title
    if brief.kind.is_event and brief.subject and not brief.name:
        return f"the {brief.subject}"
    name = occasion_of(brief) or title
    if brief.kind.titled_by == "subject" and name not in brief.request:
        return name[0].lower() + name[1:]
    return re.sub("^Our ", "our ", name)


def _title(brief: Brief) -> str:
    is_theirs = re.search(rf"(?i)\b(?:my|our) {re.escape(brief.subject[:200])}", brief.request)
    is_unnamed = brief.subject and not brief.name and not brief.kind.is_notice
    if is_theirs and is_unnamed and brief.language == ENGLISH:
        return f"{'My' if brief.kind.voice == 'I' else 'Our'} {brief.subject}"
    return brief.name or capitalised(brief.subject) or _("Welcome")


def position(name: str) -> int:
    """The user's order, with the introduction first and the ways to get in touch last."""
    if name in _LAST:
        return 10 + _LAST.index(name)
    return _FIRST.index(name) if name in _FIRST else len(_FIRST)


def _keep_stray_facts(brief: Brief, title: str) -> None:
    """Whatever the reading missed still goes on the page."""
    items = [*brief.notes, *(item for each in brief.sections for item in each.items)]
    placed = " ".join(
        [title, brief.subject]
        + [fact.text for fact in brief.given(CONTACT + WHEN + WHERE)]
        + [each.heading for each in brief.sections]
        + [f"{item.title} {item.aside}" for item in items]
    ).lower()
    for fact in facts_in(brief.beside_hours):
        spellings = (fact.text, written(fact.text, brief.sign) if fact.kind is Kind.PRICE else "")
        if not any(each and each.lower() in placed for each in spellings):
            brief.notes.append(_labelled(Item(fact.text), fact.kind.value))


def fill_details(brief: Brief) -> None:
    rows = []
    if when := brief.given(WHEN):
        rows.append(row_of(Fact(Kind.DATE, ", ".join(fact.text for fact in when))))
    has_home = brief.find("location") or (brief.find("contact") and not brief.kind.is_event)
    if brief.given(WHERE) and not has_home:
        rows.append(_where(brief))
    if rows or brief.notes or brief.find("details") or brief.kind.is_event:
        details = brief.need("details")
        if brief.kind.is_event or not (rows or brief.notes):
            given = " ".join(item.title for item in brief.notes)
            kinds = {fact.kind for fact in [*brief.facts, *facts_in(given)]}
            missing = {"When": ("🗓️", _("Date and time")), "Where": ("📍", _("Place and address"))}
            for label, of in (("When", WHEN), ("Where", WHERE)):
                if kinds & set(of):
                    del missing[label]
            alone = {"When": N_("date"), "Where": N_("place")}
            what = (
                N_("date and place")
                if len(missing) == 2
                else "".join(map(alone.__getitem__, missing))
            )
            _stand_in(details, what, **missing)
        details.items = [*rows, *details.items, *brief.notes]
    if brief.given(CONTACT) and not any(each.design.action for each in brief.sections):
        brief.need("contact")


def row_of(fact: Fact, regions: Sequence[str] = ()) -> Item:
    """A fact as a row of a list of facts."""
    label = "When" if fact.kind in WHEN else "Where" if fact.kind in WHERE else fact.label
    return _labelled(Item(shown(fact), icon=_ICONS[fact.kind], link=link_of(fact, regions)), label)


def _labelled(item: Item, label: str) -> Item:
    """A network's name is the same in every language."""
    is_ours = label in (*_LABELS, *_LABELS_OF_CONTACT)
    return replace(item, aside=_(label) if is_ours else label, label=label)


def _where(brief: Brief) -> Item:
    """Only a street address is sure to lead a map to the right place."""
    given = brief.given(WHERE)
    parts = [f.text for f in given if not any(f.text in o.text != f.text for o in given)]
    return row_of(Fact(Kind.ADDRESS if brief.given(WHERE[:1]) else Kind.PLACE, ", ".join(parts)))


def _fill_contact(each: Section, brief: Brief) -> None:
    given = brief.given(CONTACT)
    if each.design.layout == "form":
        email = next((fact for fact in given if fact.kind is Kind.EMAIL), None)
        each.link = link_of(email) if email else f"mailto:{SAMPLE_EMAIL}"
        each.to_fill_in = "" if email else N_("email address")
        if brief.find("contact"):
            return
    said = " ".join(item.title for item in each.items)
    rows = {fact: row_of(fact, brief.regions) for fact in given}
    each.items += [rows[f] for f in given if f.text not in said or f.kind is Kind.WHATSAPP]
    if each.design.layout != "form":
        chat = next((rows[f].link for f in given if f.kind is Kind.WHATSAPP), "")
        each.link = chat or next((row.link for row in rows.values() if row.link), "")
        each.action = _(CHAT_BUTTON) if chat else ""
    if not given and not each.items and each.design.layout != "form":
        _stand_in(
            each,
            N_("contact details"),
            Email=("✉️", SAMPLE_EMAIL),
            Phone=("📞", _("Your phone number")),
        )
    shown_elsewhere = brief.find("location") or brief.kind.is_event
    if each.design.name == "contact" and brief.given(WHERE) and not shown_elsewhere:
        each.items.append(_where(brief))


def _stand_in(each: Section, what: str, **rows: tuple[str, str]) -> None:
    each.to_fill_in = what
    each.items += [
        _labelled(Item(text, icon=icon, is_sample=True), label)
        for label, (icon, text) in rows.items()
    ]
