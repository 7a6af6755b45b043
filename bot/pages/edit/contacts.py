"""A phone number, WhatsApp, email, address or account: set, added, linked or taken off."""

import re
from dataclasses import replace
from html import escape

from bot.core.reply import excerpt, listed
from bot.core.translation import _, speaking
from bot.language.times.zones import find_zones, towns_called
from bot.pages.compose.plan import CHAT_BUTTON, SAMPLE_EMAIL, row_of
from bot.pages.compose.section import Section, section
from bot.pages.contacts import chat_remark, label_of, link_of, shown
from bot.pages.edit import sections
from bot.pages.edit.errors import EditError
from bot.pages.edit.items import copy_of, slots_of
from bot.pages.edit.job import Change, Job
from bot.pages.edit.stated import CHAT_LINK, Stated, kind_called, regions_of, stated
from bot.pages.edit.text_search import rewritten
from bot.pages.edit.wording import chosen
from bot.pages.facts import (
    CONTACT,
    WHATSAPP,
    WHEN,
    Fact,
    Kind,
    network_at,
    networks_in,
)
from bot.pages.head import labelled
from bot.pages.labels import bare, called
from bot.pages.lexicon import idle_words, words_of
from bot.pages.outline import FACTS
from bot.pages.page import Page
from bot.pages.source import BREAK_MARK, Node, Splice, outermost
from bot.pages.target import Target, find, section_target

_NOUNS = {
    Kind.PHONE: "phone number",
    Kind.WHATSAPP: "WhatsApp number",
    Kind.EMAIL: "email address",
    Kind.WEB: "web address",
    Kind.ADDRESS: "address",
    Kind.DATE: "date",
    Kind.TIME: "time",
}
_LINKS = {Kind.PHONE: "^tel:", Kind.EMAIL: "^mailto:", Kind.ADDRESS: r"\bmaps?\b"}
_HOMES = {  # the sections of a composed page that may hold each kind, the best first
    **dict.fromkeys(CONTACT, ("contact", "booking", "rsvp", "form")),
    **dict.fromkeys(WHEN, ("details",)),
    Kind.ADDRESS: ("location", "details", "contact"),
}
_ICON_NAME = re.compile(
    r"(?<=\b(?:fa|bi)-)(?:twitter|facebook|instagram|linkedin|youtube|github)\S*"
)
_ONE_MORE = re.compile(r"(?i)\b(?:add|also|another|second|as ?well|too)\b")
_SEPARATOR = r"[\s\0]*(?:[·|•,;/–—-][\s\0\2]*|\b(?:or|and)\b[\s\0]*)?"
_LABEL = (
    r"(?:(?:e-?mail|(?:tele)?phone|tel|call|ring|text|mobile|whatsapp|address|instagram|facebook"
    r"|[etm](?=:))(?: (?:us|me))?(?: (?:on|at))?[:.]?[\s\0]*)?"
)
_MORE_ADDRESS = re.compile(
    r"(?:,?\s*\x01+\s*(?!(?i:phone|tel|e-?mail|call|open|mon|fax))[A-Z][\w'’ ,.-]{1,40}"
    r"(?=\s*\x01))*"
)


def noun_of(fact: Fact) -> str:
    if fact.kind in _NOUNS:
        return called(_NOUNS[fact.kind])
    return _("the {network} link", network=fact.label)


def set_contact(job: Job, fact: Fact) -> Change:
    """With no text, the page's own is meant: it is linked, or shown in one more place."""
    place = _place(job) or _beside_another(job, fact)
    fact = fact if fact.text else _known(job, fact)
    spots, links = _spots(job, fact), _links(job, fact)
    is_new = all(_same(each.fact) != _same(fact) for each in spots)
    if place:
        spots = [each for each in spots if each.is_in(place.nodes)]
        links = [link for link in links if any(node.holds(link) for node in place.nodes)]
    is_one_more = spots and is_new and _is_one_more(job, spots[0])
    if not is_one_more and (spots or (links and fact.kind is not Kind.ADDRESS)):
        change = _replaced(job, _with_its_place(job, fact, spots), spots, links)
    else:
        change = added(job, fact, place)
    forms = job.page.source.select(f"form[action='mailto:{SAMPLE_EMAIL}']")
    more = [s for form in forms if fact.kind is Kind.EMAIL for s in _posted_to(job, form, fact)]
    remark = chat_remark(fact, regions_of(job)) if fact.kind is Kind.WHATSAPP else ""
    if fact.kind is Kind.HANDLE and not link_of(fact):
        remark = _("To link it, send me the address of that page.")
    return replace(change, splices=[*change.splices, *more], remark=remark or change.remark)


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


def remove_contact(job: Job) -> Change:
    """It goes with its label and its buttons. Whatever shares its line stays."""
    source, label = job.page.source, job.wish.detail
    fact = Fact(kind_called(label) or Kind.PHONE, "", network="".join(networks_in(label)[:1]))
    spots, links = _spots(job, fact, samples=True), _links(job, fact)
    if job.wish.other:
        spots = [s for s in spots if _same(s.fact) == _same(replace(fact, text=job.wish.other))]
        links = _leading_like(links, spots)
    if "button" in label and (buttons := [a for a in links if job.outline.is_in(a, "button")]):
        return Change(
            [source.remove([_alone(job, a)]) for a in buttons],
            _("removed the {label} button", label=label_of(fact)),
        )
    if (near := _beside(job, spots)) or (place := _place(job)):
        spots = near or [each for each in spots if place and each.is_in(place.nodes)]
        links = [] if near else [a for a in links if place and any(n.holds(a) for n in place.nodes)]
    elif len({_same(each.fact) for each in spots}) > 1:
        picked = chosen(job, [each.span for each in spots])
        spots = [each for each in spots if each.span in picked]
        links = _leading_like(links, spots)
    rows = [row for node in labelled(source, fact.label) if (row := job.outline.item_of(node))]
    rows = [] if spots or job.wish.where else rows
    buttons = [a for a in links if a.tag == "a" and all(each.link is not a for each in spots)]
    if not (spots or rows or buttons):
        raise EditError(_("I couldn't find {fact} there.", fact=noun_of(fact)))
    splices = [one for each in spots for one in _cut(job, each)]
    splices += [source.remove([node]) for node in (*rows, *(_alone(job, a) for a in buttons))]
    what = listed([*dict.fromkeys(each.fact.text for each in spots)]) if spots else ""
    return Change(splices, _("removed {part}", part=f"{noun_of(fact)} {excerpt(what, 80)}".strip()))


def _is_one_more(job: Job, old: Stated) -> bool:
    wish = job.wish
    if wish.other or re.search(r"(?i)\b(?:new|now|chang\w+|wrong|instead|should)\b", wish.gist):
        return wish.amount > 1 and not wish.other
    if wish.amount > 1 or _ONE_MORE.search(wish.gist):
        return True
    if not re.search("(?i)mobile|cell|landline", wish.detail):
        return False
    both = Target((job.page.body,), _("Keep both numbers"))
    instead = Target((old.node,), _("Replace {text}", text=old.fact.text))
    return job.choose([instead, both], allow_all=False) is both


def _place(job: Job) -> Target | None:
    place = sections.place_named(job)
    is_the_fact = place and (place.role in FACTS or kind_called(job.wish.where))
    return None if is_the_fact and place and place.role not in ("section", "footer") else place


def _beside_another(job: Job, fact: Fact) -> Target | None:
    """For a number that is to go "under the email", the line that has the email."""
    place = sections.place_named(job)
    if not place or place.role not in FACTS or kind_called(place.role) is fact.kind:
        return None
    line = job.outline.block(place.nodes[0])
    return None if sections.is_composed(job) else replace(place, nodes=(line,), role="paragraph")


def _same(fact: Fact) -> str:
    """Equal for two spellings of one detail."""
    if fact.kind in (Kind.PHONE, Kind.WHATSAPP):
        return re.sub(r"\D", "", fact.text)[-9:]
    return "".join(words_of(shown(fact)))


def _spots(job: Job, fact: Fact, *, samples: bool = False) -> list[Stated]:
    found = [
        _whole_address(job, each)
        for each in stated(job.page, fact.kind)
        if each.fact.network == fact.network and (samples or not each.sample)
    ]
    if fact.kind is Kind.WEB:  # Any other is a link to somebody else.
        return [each for each in found if each.is_in(labelled(job.page.source, fact.label))]
    if fact.kind is Kind.PHONE:  # An order or an account has a number too.
        return [s for s in found if s.link or s.fact.text[0] in "+(0" or _is_labelled(job, s)]
    return found


def _is_labelled(job: Job, each: Stated) -> bool:
    before = job.page.source.read(max(0, each.span[0] - 300), each.span[0])
    return kind_called(before[-30:]) is Kind.PHONE or each.block.tag in ("footer", "address")


def _whole_address(job: Job, each: Stated) -> Stated:
    """With the lines that follow it in the same paragraph."""
    words, (start, end) = job.page.source.words, each.span
    if each.fact.kind is not Kind.ADDRESS or not any(n.tag == "br" for n in each.block.children):
        return each
    more = _MORE_ADDRESS.match(words[end : each.block.inner_end] + BREAK_MARK)
    end += len(more[0].rstrip()) if more else 0
    fact = replace(each.fact, text=job.page.source.read(start, end))
    return replace(each, fact=fact, span=(start, end))


def _links(job: Job, fact: Fact) -> list[Node]:
    """Those that lead to this kind of thing, or that are named for it and lead nowhere yet."""
    source = job.page.source

    def is_one(node: Node) -> bool:
        href, markup = node.get("href") or node.get("action"), source.outer(node)[:600]
        if fact.kind is Kind.WHATSAPP:
            is_misled = re.match("tel:|#!?$", href) and WHATSAPP.search(markup)
            return bool(CHAT_LINK.search(href) or is_misled)
        if fact.kind is Kind.HANDLE:
            is_empty = href in ("", "#", "#!") and fact.network in networks_in(markup)
            return is_empty or (network_at(href) == fact.network != "" and "share" not in href)
        return bool(re.search(_LINKS.get(fact.kind, "$^x"), href)) and SAMPLE_EMAIL not in href

    found = list(filter(is_one, source.select("a, form[action^='mailto:']")))
    # A template has a row of such icons for each member of its team.
    return [
        n for n in found if not (found[1:] and n.get("href")[:1] == "#" and job.outline.item_of(n))
    ]


def _with_its_place(job: Job, fact: Fact, spots: list[Stated]) -> Fact:
    """A street address adds to a town or a venue that stood alone, unless they have moved."""
    old = spots[0].fact.text if spots and fact.kind is Kind.ADDRESS else "0"
    street, comma, town = old.partition(",")
    if comma and street.lower().split()[1:] == fact.text.lower().split()[1:] != []:
        return replace(fact, text=f"{fact.text},{town}")  # Only the number was wrong.
    has_moved = re.search(r"(?i)\b(?:moved?|venue|new|now|not|instead)\b", job.wish.gist)
    if (
        has_moved
        or re.search(r"\d", old)
        or old.lower() in fact.text.lower()
        or not fact.text[0].isdigit()
    ):
        return fact
    if find_zones(old) or towns_called(old):
        return fact if "," in fact.text else replace(fact, text=f"{fact.text}, {old}")
    return replace(fact, text=f"{old}, {fact.text}")


def _leading_like(links: list[Node], spots: list[Stated]) -> list[Node]:
    own = {each.link.get("href") for each in spots if each.link}
    return [link for link in links if link.get("href") in own]


def _known(job: Job, fact: Fact) -> Fact:
    spots = _spots(job, fact)
    if fact.kind is Kind.WHATSAPP and not spots:
        misled = [a.get("href")[4:] for a in _links(job, fact) if a.get("href").startswith("tel:")]
        if misled:
            return replace(fact, text=misled[0])
        spots = _spots(job, Fact(Kind.PHONE, ""))
    is_wrong = re.search(r"(?i)\b(?:wrong|old|out of date|not)\b", job.wish.gist)
    if not spots or (is_wrong and fact.kind is not Kind.WHATSAPP):
        names = {"fact": noun_of(fact), "label": label_of(fact).lower()}
        raise EditError(_("What is {fact}? Send it as “{label} is …”.", **names))
    unique = list({_same(each.fact): each.span for each in spots}.values())
    return replace(fact, text=job.page.source.read(*chosen(job, unique)[0]))


def _replaced(job: Job, fact: Fact, spots: list[Stated], links: list[Node]) -> Change:
    source, href, new = job.page.source, link_of(fact, regions_of(job)), shown(fact)
    if len({_same(each.fact) for each in spots}) > 1:
        given = {_same(fact), _same(replace(fact, text=job.wish.other))}
        picked = [each.span for each in spots if _same(each.fact) in given]
        picked = picked or chosen(job, [each.span for each in spots])
        meant = {_same(each.fact) for each in spots if each.span in picked}
        spots = [each for each in spots if _same(each.fact) in meant]
        links = _leading_like(links, spots)
    links = [*dict.fromkeys([*links, *(each.link for each in spots if each.link)])]
    if links and not href and fact.kind is Kind.HANDLE:
        raise EditError(_("Send me the address of that page, and I'll change the link."))
    splices = [one for each in spots for one in rewritten(source, each.span, new)]
    splices += [
        source.set_attribute(link, "href" if link.tag == "a" else "action", href)
        if href
        else source.drop_attribute(link, "href")[0]
        for link in links
        if href or link.get("href")
    ]
    wants_link = (
        fact.kind is not Kind.ADDRESS
        or sections.is_composed(job)
        or "map" in job.wish.gist + job.wish.detail
    )
    for each in spots if href and wants_link else ():
        if not each.link and source.node_at(each.span[1] - 1) is each.node:
            start, end = each.span
            splices += [Splice(start, start, _opening(href)), Splice(end, end, "</a>")]
    noun, olds = noun_of(fact), [s.fact.text for s in spots if _same(s.fact) != _same(fact)]
    if olds:
        summary = _(
            "changed {part} from {old} to {new}",
            part=noun,
            old=excerpt(olds[0], 80),
            new=excerpt(new, 80),
        )
        has_map = fact.kind is Kind.ADDRESS and source.select("iframe[src*=map]")
        remark = _("The embedded map still shows the old place.") if has_map else ""
        return Change(splices, summary, remark=remark, says=new)
    if not href and fact.kind is Kind.WHATSAPP:
        raise EditError(chat_remark(fact, regions_of(job)))
    if links and all(href in (link.get("href"), link.get("action")) for link in links):
        if fact.kind is Kind.WHATSAPP:
            raise EditError(
                _("That link already opens a chat, at {link}. Only a phone link rings.", link=href)
            )
        raise EditError(
            _(
                "The page already has that {fact}, and a tap on it opens {link}.",
                fact=bare(noun),
                link=href,
            )
        )

    def is_linked(after: Page) -> bool:
        return any(a.get("href") == href and after.shows(a) for a in after.source.select("a"))

    if fact.kind is Kind.WHATSAPP and not links:
        splices += _button(job, spots[0].node, href)
    return Change(
        splices, _("made {fact} open {link}", fact=noun, link=excerpt(href, 80)), shows=is_linked
    )


def _posted_to(job: Job, form: Node, fact: Fact) -> list[Splice]:
    samples = [node for node in (form.parent or form).walk() if "sample" in node.classes]
    action = job.page.source.set_attribute(form, "action", link_of(fact))
    return [action, *sections.without_notes(job, [form, *samples])]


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
    return splices + (_button(job, home, made.link) if made.link else [])


def _button(job: Job, near: Node, href: str) -> list[Splice]:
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
        line = _line(job, each)
        if not line or line.tag in ("footer", "body") or (place and not each.is_in(place.nodes)):
            continue
        own = (each.link.start, each.link.end) if each.link else each.span
        rest = [(s[0], min(s[1], own[0])) for s in slots_of(job, line) if s[0] < own[0]]
        label = _label_on(job, fact) + ":" * source.read(*rest[0]).endswith(":") if rest else ""
        text = text if rest or fact.kind in _LINKS else f"{_label_on(job, fact)} {text}"
        opening = _opening(href, each.link)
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
    inner = f"{_opening(href)}{text}</a>" if href else text
    label = "" if fact.kind in (*WHEN, Kind.ADDRESS) else f"{_label_on(job, fact)}: "
    markup = f"<p{looks}>{label}{inner}</p>"
    source = job.page.source
    return sections.inside(job, markup, place) if place else source.append(source.body, markup)


def _label_on(job: Job, fact: Fact) -> str:
    with speaking(job.page.language):
        return label_of(fact)


def _opening(href: str, like: Node | None = None) -> str:
    """A link with no model takes its line's colour, which is known to be readable."""
    looks = ' style="color: inherit"'
    if like:
        looks = f' class="{escape(like.get("class"))}"' if like.classes else ""
    return f'<a href="{escape(href)}"{looks}>'


def _line(job: Job, each: Stated) -> Node | None:
    """The row, card or paragraph that holds nothing but it and its label."""
    source, item = job.page.source, job.outline.item_of(each.node)
    for node in filter(None, [item, each.block]):
        rest = f"{source.read(node.start, each.span[0])} {source.read(each.span[1], node.end)}"
        words = set(words_of(rest)) - idle_words() - {"where", "find"}
        if all(kind_called(word) for word in words):
            return node
    return None


def _beside(job: Job, spots: list[Stated]) -> list[Stated]:
    """Those that share a line with the fact that the wish names, as in "the address line"."""
    kind = kind_called(job.wish.where)
    blocks = [other.block for other in stated(job.page, kind)] if kind else []
    return [each for each in spots if each.block in blocks]


def _cut(job: Job, each: Stated) -> list[Splice]:
    source, block = job.page.source, each.block
    if line := _line(job, each):
        return [source.remove([line]), *sections.without_notes(job, [line] if each.sample else [])]
    is_all_of_link = each.link and source.text(each.link) == source.read(*each.span)
    start, end = (each.link.start, each.link.end) if each.link and is_all_of_link else each.span
    words = source.words
    lead = re.search(
        rf"(?i){_SEPARATOR}\b{_LABEL}$|{_SEPARATOR}$",
        words[max(block.inner_start, start - 200) : start],
    )
    first, last = start - len(lead[0] if lead else ""), end
    if not source.read(block.inner_start, first):
        tail = re.match(_SEPARATOR, words[end : block.inner_end])
        last += len(tail[0] if tail else "")
    # Only text goes, and elements that then hold nothing.
    texts = re.finditer(r"[^\0\1]+", words[first:last])
    gone = outermost(n for n in block.walk() if first <= n.start and n.end <= last)
    return [Splice(first + m.start(), first + m.end()) for m in texts] + [
        Splice(node.start, node.end) for node in gone
    ]


def _alone(job: Job, link: Node) -> Node:
    """A button, with the paragraph or bullet that is only there to hold it."""
    parent, text = link.parent, job.page.source.text
    is_wrapped = parent and parent.tag in ("p", "li") and text(parent) == text(link)
    return parent if parent and is_wrapped and len(parent.children) == 1 else link
