"""A contact detail in place of the old one, or beside it."""

import re
from dataclasses import replace

from bot.core.reply import excerpt
from bot.core.translation import _
from bot.language.times.zones import find_zones, towns_called
from bot.pages.compose.plan import SAMPLE_EMAIL
from bot.pages.contacts import chat_remark, label_of, link_of, shown
from bot.pages.edit import sections
from bot.pages.edit.contacts.adding import added, chat_button, link_opening
from bot.pages.edit.contacts.finding import (
    identity,
    leading_like,
    links_of,
    noun_of,
    place_of,
    spots_of,
)
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.stated import Stated, kind_called, regions_of
from bot.pages.edit.text_search import rewritten
from bot.pages.edit.wording import chosen
from bot.pages.facts import (
    Fact,
    Kind,
)
from bot.pages.labels import bare
from bot.pages.outline import FACTS
from bot.pages.page import Page
from bot.pages.source import Node, Splice
from bot.pages.target import Target

_ONE_MORE = re.compile(r"(?i)\b(?:add|also|another|second|as ?well|too)\b")


def set_contact(job: Job, fact: Fact) -> Change:
    """With no text, the page's own is meant: it is linked, or shown in one more place."""
    place = place_of(job) or _beside_another(job, fact)
    fact = fact if fact.text else _known(job, fact)
    spots, links = spots_of(job, fact), links_of(job, fact)
    is_new = all(identity(each.fact) != identity(fact) for each in spots)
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


def _beside_another(job: Job, fact: Fact) -> Target | None:
    """For a number that is to go "under the email", the line that has the email."""
    place = sections.place_named(job)
    if not place or place.role not in FACTS or kind_called(place.role) is fact.kind:
        return None
    line = job.outline.block(place.nodes[0])
    return None if sections.is_composed(job) else replace(place, nodes=(line,), role="paragraph")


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


def _known(job: Job, fact: Fact) -> Fact:
    spots = spots_of(job, fact)
    if fact.kind is Kind.WHATSAPP and not spots:
        misled = [
            a.get("href")[4:] for a in links_of(job, fact) if a.get("href").startswith("tel:")
        ]
        if misled:
            return replace(fact, text=misled[0])
        spots = spots_of(job, Fact(Kind.PHONE, ""))
    is_wrong = re.search(r"(?i)\b(?:wrong|old|out of date|not)\b", job.wish.gist)
    if not spots or (is_wrong and fact.kind is not Kind.WHATSAPP):
        names = {"fact": noun_of(fact), "label": label_of(fact).lower()}
        raise EditError(_("What is {fact}? Send it as “{label} is …”.", **names))
    unique = list({identity(each.fact): each.span for each in spots}.values())
    return replace(fact, text=job.page.source.read(*chosen(job, unique)[0]))


def _replaced(job: Job, fact: Fact, spots: list[Stated], links: list[Node]) -> Change:
    source, href, new = job.page.source, link_of(fact, regions_of(job)), shown(fact)
    if len({identity(each.fact) for each in spots}) > 1:
        given = {identity(fact), identity(replace(fact, text=job.wish.other))}
        picked = [each.span for each in spots if identity(each.fact) in given]
        picked = picked or chosen(job, [each.span for each in spots])
        meant = {identity(each.fact) for each in spots if each.span in picked}
        spots = [each for each in spots if identity(each.fact) in meant]
        links = leading_like(links, spots)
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
            splices += [Splice(start, start, link_opening(href)), Splice(end, end, "</a>")]
    noun, olds = noun_of(fact), [s.fact.text for s in spots if identity(s.fact) != identity(fact)]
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
        splices += chat_button(job, spots[0].node, href)
    return Change(
        splices, _("made {fact} open {link}", fact=noun, link=excerpt(href, 80)), shows=is_linked
    )


def _posted_to(job: Job, form: Node, fact: Fact) -> list[Splice]:
    samples = [node for node in (form.parent or form).walk() if "sample" in node.classes]
    action = job.page.source.set_attribute(form, "action", link_of(fact))
    return [action, *sections.without_notes(job, [form, *samples])]
