"""Taking a contact detail off a page."""

import re
from dataclasses import replace

from bot.core.reply import excerpt, listed
from bot.core.translation import _
from bot.pages.contacts import label_of
from bot.pages.edit import sections
from bot.pages.edit.contacts.finding import (
    identity,
    leading_like,
    line_of,
    links_of,
    noun_of,
    place_of,
    spots_of,
)
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.stated import Stated, kind_called, stated
from bot.pages.edit.wording import chosen
from bot.pages.facts import (
    Fact,
    Kind,
    networks_in,
)
from bot.pages.head import labelled
from bot.pages.source import Node, Splice, outermost

_SEPARATOR = r"[\s\0]*(?:[·|•,;/–—-][\s\0\2]*|\b(?:or|and)\b[\s\0]*)?"
_LABEL = (
    r"(?:(?:e-?mail|(?:tele)?phone|tel|call|ring|text|mobile|whatsapp|address|instagram|facebook"
    r"|[etm](?=:))(?: (?:us|me))?(?: (?:on|at))?[:.]?[\s\0]*)?"
)


def remove_contact(job: Job) -> Change:
    """It goes with its label and its buttons. Whatever shares its line stays."""
    source, label = job.page.source, job.wish.detail
    fact = Fact(kind_called(label) or Kind.PHONE, "", network="".join(networks_in(label)[:1]))
    spots, links = spots_of(job, fact, samples=True), links_of(job, fact)
    if job.wish.other:
        spots = [
            s for s in spots if identity(s.fact) == identity(replace(fact, text=job.wish.other))
        ]
        links = leading_like(links, spots)
    if "button" in label and (buttons := [a for a in links if job.outline.is_in(a, "button")]):
        return Change(
            [source.remove([_alone(job, a)]) for a in buttons],
            _("removed the {label} button", label=label_of(fact)),
        )
    if (near := _beside(job, spots)) or (place := place_of(job)):
        spots = near or [each for each in spots if place and each.is_in(place.nodes)]
        links = [] if near else [a for a in links if place and any(n.holds(a) for n in place.nodes)]
    elif len({identity(each.fact) for each in spots}) > 1:
        picked = chosen(job, [each.span for each in spots])
        spots = [each for each in spots if each.span in picked]
        links = leading_like(links, spots)
    rows = [row for node in labelled(source, fact.label) if (row := job.outline.item_of(node))]
    rows = [] if spots or job.wish.where else rows
    buttons = [a for a in links if a.tag == "a" and all(each.link is not a for each in spots)]
    if not (spots or rows or buttons):
        raise EditError(_("I couldn't find {fact} there.", fact=noun_of(fact)))
    splices = [one for each in spots for one in _cut(job, each)]
    splices += [source.remove([node]) for node in (*rows, *(_alone(job, a) for a in buttons))]
    what = listed([*dict.fromkeys(each.fact.text for each in spots)]) if spots else ""
    return Change(splices, _("removed {part}", part=f"{noun_of(fact)} {excerpt(what, 80)}".strip()))


def _beside(job: Job, spots: list[Stated]) -> list[Stated]:
    """Those that share a line with the fact that the wish names, as in "the address line"."""
    kind = kind_called(job.wish.where)
    blocks = [other.block for other in stated(job.page, kind)] if kind else []
    return [each for each in spots if each.block in blocks]


def _cut(job: Job, each: Stated) -> list[Splice]:
    source, block = job.page.source, each.block
    if line := line_of(job, each):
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
