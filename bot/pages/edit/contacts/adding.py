"""A contact detail that is new to the page, in the markup of its neighbours."""

import re
from html import escape

from bot.core.reply import excerpt
from bot.core.translation import _, speaking
from bot.pages.compose.plan import CHAT_BUTTON, row_of
from bot.pages.compose.section import Section, section
from bot.pages.contacts import label_of, shown
from bot.pages.edit import sections
from bot.pages.edit.contacts.finding import (
    LINKS,
    line_of,
    noun_of,
)
from bot.pages.edit.items import copy_of, slots_of
from bot.pages.edit.job import Change, Job
from bot.pages.edit.stated import regions_of, stated
from bot.pages.facts import (
    CONTACT,
    WHEN,
    Fact,
    Kind,
)
from bot.pages.head import labelled
from bot.pages.source import Node, Splice
from bot.pages.target import Target, find, section_target

_HOMES = {  # the sections of a composed page that may hold each kind, the best first
    **dict.fromkeys(CONTACT, ("contact", "booking", "rsvp", "form")),
    **dict.fromkeys(WHEN, ("details",)),
    Kind.ADDRESS: ("location", "details", "contact"),
}
_ICON_NAME = re.compile(
    r"(?<=\b(?:fa|bi)-)(?:twitter|facebook|instagram|linkedin|youtube|github)\S*"
)


def added(job: Job, fact: Fact, place: Target | None = None) -> Change:
    """In a composed page's list of facts, else like a neighbour, else as a plain line."""
    with speaking(job.page.language):
        source, row = job.page.source, row_of(fact, regions_of(job))
        made = section(_HOMES[fact.kind][0])
        made.items = [row]
        if fact.kind is Kind.WHATSAPP and row.link:
            made.link, made.action = row.link, _(CHAT_BUTTON)
    what = {"fact": noun_of(fact), "text": excerpt(row.title, 80)}
    summary = _("added {fact}, {text}", **what)
    if place:
        summary = _("added {fact}, {text}, to {part}", part=place.label, **what)
    if home := _list_for(job, fact, place):
        splices = _into_list(job, home, fact, made)
    elif sections.is_composed(job) and (not place or place.role == "section"):
        splices = sections.put_list(job, made, place)
    else:
        place = place or next(iter(find(job.outline, "contact section")), None)
        if icon := _like_the_icons(job, fact, row.link):
            return Change([icon], summary)
        splices = [
            _like_a_neighbour(job, fact, row.link, place) or _plain(job, fact, row.link, place)
        ]
    if fact.kind is Kind.DATE and '"@type": "Event"' in source.html and not source.select(".when"):
        for above in source.select("header h1, header .tagline")[-1:]:
            splices.append(source.insert_after(above, f'<p class="when">{escape(fact.text)}</p>'))
    return Change(splices, summary, says=row.title)


def _list_for(job: Job, fact: Fact, place: Target | None) -> Node | None:
    lists = job.page.source.select("section > ul.facts") if sections.is_composed(job) else []
    if place:
        return next((each for each in lists if place.nodes[0].holds(each)), None)
    homes = {each.parent.get("id"): each for each in lists if each.parent}
    if fact.kind is Kind.ADDRESS and not labelled(job.page.source, "When"):
        homes.pop("details", None)  # Only an event keeps its place there.
    return next((homes[name] for name in _HOMES[fact.kind] if name in homes), None)


def _into_list(job: Job, home: Node, fact: Fact, made: Section) -> list[Splice]:
    """It takes the place of the samples of its kind."""
    source, (row,) = job.page.source, sections.row_markup(made)
    labels = (
        ("Phone", "Email")
        if fact.kind in CONTACT
        else ("When" if fact.kind in WHEN else "Where", fact.label)
    )
    lines = (n for n in labelled(source, *labels) if any("sample" in c.classes for c in n.children))
    samples = [line.parent for line in lines if line.parent and home.holds(line)]
    splices = [source.remove([each]) for each in samples] + sections.without_notes(job, samples)
    if samples or (fact.kind in WHEN and home.children):
        before = (samples or home.children)[0]
        at = source.remove([before]).start
        lead = source.lead_in(before.start)
        splices.append(Splice(at, at, lead + row.replace("\n", lead)))
    else:
        splices.append(source.append(home, row))
    for note in source.select("#details .note") if samples and fact.kind not in CONTACT else ():
        with speaking(job.page.language):
            left = _("date") if fact.kind is Kind.ADDRESS else _("place")
            text = _("Sample {things}, to be replaced.", things=left)
        splices.append(Splice(note.inner_start, note.inner_end, escape(text)))
    return splices + (chat_button(job, home, made.link) if made.link else [])


def chat_button(job: Job, near: Node, href: str) -> list[Splice]:
    """Under a composed page's list of facts."""
    home = next((node for node in near.lineage() if "facts" in node.classes), None)
    with speaking(job.page.language):
        label = escape(_(CHAT_BUTTON))
    markup = f'<p class="action"><a class="button" href="{href}">{label}</a></p>'
    return (
        [job.page.source.insert_after(home, markup)] if home and sections.is_composed(job) else []
    )


def _like_the_icons(job: Job, fact: Fact, href: str) -> Splice | None:
    """Icon fonts name each network's picture after it, so a copy needs only the other name."""
    source, name = job.page.source, fact.network.lower()
    for link in reversed(job.outline.role("social") if name and href else []):
        icon = next((n for n in link.walk() if _ICON_NAME.search(n.get("class"))), None)
        if icon and job.page.shows(link) and not source.text(link):
            model = link.parent if link.parent and link.parent.tag == "li" else link
            edits = [
                source.set_attribute(link, "href", href),
                source.set_attribute(icon, "class", _ICON_NAME.sub(name, icon.get("class"))),
            ]
            return source.insert_after(model, copy_of(job, model, edits))
    return None


def _like_a_neighbour(job: Job, fact: Fact, href: str, place: Target | None) -> Splice | None:
    source, text = job.page.source, escape(shown(fact), quote=False)
    for each in reversed(stated(job.page, Kind.PHONE, Kind.EMAIL, Kind.WHATSAPP)):
        line = line_of(job, each)
        if not line or line.tag in ("footer", "body") or (place and not each.is_in(place.nodes)):
            continue
        own = (each.link.start, each.link.end) if each.link else each.span
        rest = [(s[0], min(s[1], own[0])) for s in slots_of(job, line) if s[0] < own[0]]
        label = _label_on(job, fact) + ":" * source.read(*rest[0]).endswith(":") if rest else ""
        text = text if rest or fact.kind in LINKS else f"{_label_on(job, fact)} {text}"
        opening = link_opening(href, each.link)
        edits = [Splice(*own, f"{opening}{text}</a>" if href else text)]
        edits += [Splice(*span, label + " " * (span[1] == own[0])) for span in rest[:1]]
        icons = (n for n in line.walk() if n.tag in ("i", "svg") and not source.text(n))
        edits += [source.remove([icon]) for icon in icons]
        return source.insert_after(line, copy_of(job, line, edits))
    return None


def _plain(job: Job, fact: Fact, href: str, place: Target | None) -> Splice:
    outline, text = job.outline, escape(shown(fact), quote=False)
    if not place and fact.kind not in WHEN and (footer := outline.first("footer")):
        place = Target((footer,), "the footer")
    elif not place and (title := outline.first("subtitle") or outline.first("title")):
        place = Target((title,), "the title")
    elif not place and outline.sections:
        place = section_target(outline, outline.sections[-1])
    like = next(reversed(outline.within("paragraph", place.nodes)), None) if place else None
    looks = f' class="{escape(like.get("class"))}"' if like and like.classes else ""
    inner = f"{link_opening(href)}{text}</a>" if href else text
    label = "" if fact.kind in (*WHEN, Kind.ADDRESS) else f"{_label_on(job, fact)}: "
    markup = f"<p{looks}>{label}{inner}</p>"
    source = job.page.source
    return sections.inside(job, markup, place) if place else source.append(source.body, markup)


def _label_on(job: Job, fact: Fact) -> str:
    with speaking(job.page.language):
        return label_of(fact)


def link_opening(href: str, like: Node | None = None) -> str:
    """A link with no model takes its line's colour, which is known to be readable."""
    looks = ' style="color: inherit"'
    if like:
        looks = f' class="{escape(like.get("class"))}"' if like.classes else ""
    return f'<a href="{escape(href)}"{looks}>'
