"""Removing, moving and swapping parts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from bot.core.translation import N_, _, pgettext
from bot.pages import labels
from bot.pages.edit.errors import EditError, Unseen
from bot.pages.edit.job import IT, Change, Job
from bot.pages.edit.styler import Styler
from bot.pages.edit.text_search import rewritten, text_span
from bot.pages.lexicon import idle_words, pattern, says, stems
from bot.pages.outline import FACTS
from bot.pages.page import Page
from bot.pages.source import Excerpt, Node, Source, Splice, outermost
from bot.pages.target import Target, find, section_target

BEFORE = re.compile(r"above|before|over|ahead of|in front of|on top of")
AFTER = re.compile(r"below|under|underneath|beneath|after|next to|beside")
START = re.compile(r".*(?:first|top|start|beginning|front)")
_WRAPPERS = ("div", "span", "p", "a", "li", "figure", "picture")


def remove(job: Job) -> Change:
    page, source, target = job.page, job.page.source, _with_what_it_heads(job, _to_remove(job))
    if target.role == "backdrop":
        (styler := Styler(page)).set(target.nodes, "background-image", "none")
        return Change(styler.splices(), _("removed {part}", part=target.label), target)
    nodes = _less_what_is_kept(job, outermost(job.in_source(target.nodes)))
    if says("only_one_of_them", job.wish.gist) and len({*map(source.text, nodes)}) == 1:
        nodes, target = nodes[-1:], replace(target, label=f"“{job.outline.name(nodes[-1])}”")
    if target.is_page or len(page.worded_in(nodes)) == len(page.worded) > 0:
        raise EditError(_("That would leave the page empty. Name the part to remove."))
    if page.view.only:
        hidden = replace(target, nodes=tuple(_whole(page, nodes)))
        (styler := Styler(page)).set(hidden.nodes, "display", "none")

        def are_gone(after: Page) -> bool:
            return not any(map(after.shows, after.source.at_places(n.index for n in nodes)))

        return Change(
            styler.splices(), _("hid {part}", part=target.label), hidden, shows=are_gone, hides=True
        )
    if sentence := _sentence(job, target):
        return sentence
    if target.role in FACTS:  # "Phone:" would be left standing without its number
        nodes = [_line_of(job, node, target) for node in nodes]
    if target.role in ("input", "search"):
        nodes = [with_its_label(page, node) for node in nodes]
    nodes = [*nodes, *_in_other_menus(job, nodes)]
    anchors = {f"#{inner.get('id')}" for node in nodes for inner in node.walk() if inner.get("id")}
    links = [n for n in source.select("nav a") if n.get("href") in anchors]
    links = [link for link in links if not job.outline.is_in(link, "logo")]
    links = links if page.worded_in(nodes) or target.role == "section" else []
    splices = [
        source.remove([node]) for node in _whole(page, [*_ruled(_whole(page, nodes)), *links])
    ]
    summary = N_("removed {part} and its link in the menu") if links else N_("removed {part}")
    return Change(splices, _(summary, part=target.label))


def move(job: Job) -> Change:
    page, source, place = job.page, job.page.source, job.wish.detail
    target = _as_one_block(job, _with_what_it_heads(job, job.target()))
    if target.is_page:
        raise EditError(_("Which part should I move? Name it, as in “move the hours to the top”."))
    is_sideways = place in ("left", "right") or (not place and target.role == "sidebar")
    if is_sideways and (moved := across(job, place)):
        return moved
    if not place or place in ("left", "right"):
        raise EditError(
            _("Where should {part} go? Say, for example, “above the footer”.", part=target.label)
        )
    nodes = _ruled(_whole(page, job.in_source(target.nodes)))
    if anchor := _anchor(job, target):
        # What goes above the search box goes above the card that holds it.
        peer = [n for n in anchor.nodes[0].lineage() if n.parent is nodes[0].parent]
        is_lifted = peer and not anchor.nodes[1:] and target.role in ("item", "card")
        beside = _ruled(_whole(page, peer if is_lifted else anchor.nodes))
        are_peers = beside[0].parent is nodes[0].parent or {target.role, anchor.role} <= {
            "item",
            "card",
        }
        if are_peers and (BEFORE.fullmatch(place) or AFTER.fullmatch(place)):
            anchor = replace(anchor, nodes=tuple(beside))
        elif target.role != "section":
            nodes = list(target.nodes)
        arrival = placed(job, _markup(source, nodes), place, anchor)
        where = labels.located(place, anchor.label)
    else:
        arrival, where = _among_its_peers(job, target, nodes)
    departure = source.remove(nodes)
    if departure.start <= arrival.start <= departure.end:
        raise EditError(
            _("{part} is already there.", part=target.label[0].upper() + target.label[1:])
        )
    return Change(
        [departure, arrival],
        _("moved {part} {where}", part=target.label, where=where),
        keeps_words=True,
    )


def across(job: Job, side: str) -> Change | None:
    """Put a column on the left or right of those beside it; None if it is no column."""
    page, source, target = job.page, job.page.source, job.target()
    column = _whole(page, job.in_source(target.nodes))[0]
    if not (others := page.beside(column)):
        if (
            page.is_responsive
            and not page.is_wide
            and column.parent
            and "col" in column.get("class")
        ):
            raise Unseen(_("{part} has nothing beside it.", part=target.label.capitalize()))
        return None
    left = page.drawn[column].box.left
    is_on_the_left = all(left < page.drawn[other].box.left for other in others)
    side = side or ("right" if is_on_the_left else "left")
    markup, is_first = source.excerpt(column), column.start < others[0].start
    arrival = (
        source.insert_after(others[-1], markup)
        if is_first
        else source.insert_before(others[0], markup)
    )

    def has_crossed(after: Page) -> bool:
        twins = (n for n in after.drawn if n.tag == column.tag and after.source.outer(n) == markup)
        shift = next((after.drawn[node].box.left - left for node in twins), 0)
        return shift > 0 if side == "right" else shift < 0

    where = _("to the left") if side == "left" else _("to the right")
    summary = _("moved {part} {where}", part=target.label, where=where)
    return Change([source.remove([column]), arrival], summary, shows=has_crossed, keeps_words=True)


def swap(job: Job) -> Change:
    source = job.page.source
    pair = [job.find(phrase, allow_all=False) for phrase in (job.wish.where, job.wish.other)]
    first, second = (job.in_source(target.nodes) for target in pair)
    one, other = _whole(job.page, first), _whole(job.page, second)
    first, second = (one, other) if one[0].parent is other[0].parent else (first, second)
    if first[0].start < second[-1].end and second[0].start < first[-1].end:
        raise EditError(_("One of those is inside the other, so they can't change places."))
    splices = [
        Splice(a[0].start, a[-1].end, _markup(source, b))
        for a, b in ((first, second), (second, first))
    ]
    return Change(
        splices,
        _("swapped {part} and {other}", part=pair[0].label, other=pair[1].label),
        keeps_words=True,
    )


def placed(job: Job, markup: str, place: str, anchor: Target) -> Splice:
    """`markup` before, after or inside the anchor."""
    source, nodes = job.page.source, job.in_source(anchor.nodes)
    if BEFORE.fullmatch(place):
        return source.insert_before(nodes[0], markup)
    children = [child for child in nodes[0].children if child.written and child.tag != "script"]
    if START.match(place) and (anchor.heading or children):
        return (
            source.insert_after(anchor.heading, markup)
            if anchor.heading
            else source.insert_before(children[0], markup)
        )
    is_container = len(nodes) == 1 and (
        nodes[0].tag not in ("p", "a", "button", "img", "table", "ul", "ol")
        and nodes[0] not in job.outline.levels
    )
    if AFTER.fullmatch(place) or not is_container:
        return source.insert_after(nodes[-1], markup)
    return source.append(nodes[0], markup)


def _to_remove(job: Job) -> Target:
    """`other` says where it lies. A loose word for that, such as "the list", says nothing."""
    wish = job.wish
    places = find(job.outline, wish.other) if wish.other and wish.where != IT else []
    if not places or places[0].is_page or places[0].role == "list":
        return job.target()
    joint = "" if re.search(r"\b(?:in|on|under|above|below|from|of)$", wish.where) else "in "
    return job.sparing(job.find(f"{wish.where} {joint}{wish.other}"))


def _in_other_menus(job: Job, nodes: Sequence[Node]) -> list[Node]:
    """Templates often have one menu for phones and another for computers."""
    outline, source = job.outline, job.page.source
    links = [n for n in source.select("a") if outline.is_in(n, "nav") and source.text(n)]
    links = [link for link in links if not outline.is_in(link, "footer")]
    going = [link for link in links if any(node.holds(link) for node in nodes)]
    named = {(source.text(link), link.get("href")) for link in going if len(going) <= len(nodes)}
    return [n for n in links if n not in going and (source.text(n), n.get("href")) in named]


def _with_what_it_heads(job: Job, target: Target) -> Target:
    """A part that is named by its heading's words is more than that heading."""
    outline, node = job.outline, target.nodes[0]
    is_called_one = re.search(r"(?i)\b(?:head\w+|title|line|words?|text)\b", job.wish.where)
    heading = next((above for above in node.lineage() if above in outline.levels), None)
    if target.role or target.nodes[1:] or is_called_one or not heading or job.wish.where == IT:
        return target
    if outline.is_in(heading, "header", "hero", "title"):
        return target
    part = outline.headed_by(heading)
    return (
        section_target(outline, part)
        if part in outline.sections
        else replace(target, nodes=part.nodes, role="item")
    )


def _as_one_block(job: Job, target: Target) -> Target:
    """Pictures or cards that each lie in a box of their own move as the gallery that they make."""
    page, first = job.page, target.nodes[0]
    if len({node.parent for node in _whole(page, target.nodes)}) == 1:
        return target
    common = next(above for above in first.lineage() if all(map(above.holds, target.nodes)))
    part = job.outline.section_of(common)
    if part:
        return section_target(job.outline, part)
    has_sections = any(common.holds(each.nodes[0]) for each in job.outline.sections)
    if has_sections or common.index == 0:
        return target
    around = takewhile(
        lambda n: n.index and page.source.text(n) == page.source.text(common), common.lineage()
    )
    return replace(target, nodes=([*around][-1],), role="section")


def _less_what_is_kept(job: Job, nodes: Sequence[Node]) -> list[Node]:
    return [
        part
        for node in nodes
        if not job.is_kept(node)
        for part in (
            _less_what_is_kept(job, node.children) if any(map(node.holds, job.kept)) else [node]
        )
    ]


def _whole(page: Page, nodes: Sequence[Node]) -> list[Node]:
    """With the bare wrappers that hold nothing else, such as a card's column."""
    chosen = set(nodes)
    while wrappers := {
        parent
        for parent in {node.parent for node in chosen} - chosen
        if parent and parent.tag in _WRAPPERS and chosen.issuperset(parent.children)
        if not (parent.get("id") or page.source.own_text(parent) or page.has_picture(parent))
    }:
        chosen |= wrappers
    return outermost(sorted(chosen, key=lambda node: node.index))


def with_its_label(page: Page, field: Node) -> Node:
    def is_only_its(node: Node) -> bool:
        others = [n for n in node.walk() if n.tag in ("input", "textarea", "select", "button")]
        return node.tag != "form" and others == [field] and len(page.worded_in([node])) < 3

    return [*takewhile(is_only_its, field.lineage())][-1]


def _ruled(nodes: Sequence[Node]) -> list[Node]:
    """With the rule under it, in a list whose items each have one."""
    siblings = nodes[-1].parent.children if nodes[-1].parent else []
    following = siblings[siblings.index(nodes[-1]) + 1 :][:1]
    rules = [node for node in siblings if node.tag == "hr"]
    return [*nodes, *(node for node in following if node in rules and rules[1:])]


def _anchor(job: Job, target: Target) -> Target | None:
    """What it is to go beside or into. "The top of the list" is a place among its own kind."""
    wish = job.wish
    is_beside = BEFORE.fullmatch(wish.detail) or AFTER.fullmatch(wish.detail)
    if not wish.other or (not is_beside and stems(wish.other)[-1:] == ["list"]):
        return None
    if not is_beside and pattern("its_peers").fullmatch(wish.other):
        return None
    places = find(job.outline, wish.other)
    is_at_an_end = wish.detail in ("at the top of", "at the end of")
    if is_at_an_end and target.role == "item" and not any(each.role for each in places):
        return None  # "First in the team", where nothing is headed so.
    anchor = job.find(wish.other, allow_all=False)
    if any(node.holds(anchor.nodes[0]) for node in target.nodes) and not anchor.is_page:
        raise EditError(_("I can't move a part beside or into itself."))
    is_inside = any(node.holds(target.nodes[0]) for node in anchor.nodes)
    if anchor.is_page or (is_inside and not is_beside):
        return None
    part = job.outline.section_of(anchor.nodes[0]) if target.role == "section" else None
    return section_target(job.outline, part) if part else anchor


def _line_of(job: Job, node: Node, target: Target) -> Node:
    row = job.outline.item_of(node)
    is_all_it_holds = row and target.role != "price" and len(job.outline.blocks([row])) <= 2
    return row if row and is_all_it_holds else job.outline.block(node)


def _among_its_peers(job: Job, target: Target, nodes: list[Node]) -> tuple[Splice, str]:
    source, place, node = job.page.source, job.wish.detail, nodes[0]
    markup = _markup(source, nodes)
    siblings = [
        n for n in (node.parent.children if node.parent else []) if n.written and job.page.shows(n)
    ]
    if target.role == "section":
        peers = [_ruled(_whole(job.page, part.nodes)) for part in job.outline.sections]
    else:
        items = [n for n in siblings if n in job.outline.role("item")]
        peers = [_ruled([n]) for n in (items if node in items else siblings)]
    at = next((at for at, peer in enumerate(peers) if peer[0] is node), 0)
    one_step = place in ("up", "higher", "earlier", "down", "lower", "later")
    if place in ("up", "higher", "earlier") or START.match(place) or BEFORE.fullmatch(place):
        peer = peers[max(0, at - 1) if one_step else 0]
        return source.insert_before(peer[0], markup), pgettext("moved", "up") if one_step else _(
            "to the top"
        )
    peer = peers[min(len(peers) - 1, at + 1) if one_step else -1]
    return source.insert_after(peer[-1], markup), pgettext("moved", "down") if one_step else _(
        "to the end"
    )


def _markup(source: Source, nodes: Sequence[Node]) -> str:
    """The source of neighbouring elements, to be put elsewhere as it is."""
    if any(source.read(a.end, b.start) or a.parent is not b.parent for a, b in pairwise(nodes)):
        raise EditError(_("Those parts aren't next to each other. Move them one at a time."))
    return Excerpt(source.html[nodes[0].start : nodes[-1].end])


def _sentence(job: Job, target: Target) -> Change | None:
    """When the words were found in a longer text, only their sentence goes."""
    source, node = job.page.source, target.nodes[0]
    if target.role or len(target.nodes) > 1 or not source.own_text(node):
        return None
    start, end = text_span(source, node)
    sentences = list(re.finditer(r"\S.*?(?:[.!?](?=\s)|$)\s*", source.words[start:end], re.S))
    wanted = set(stems(job.wish.where)) - idle_words()
    hit = next((one for one in sentences if wanted <= set(stems(one[0]))), None)
    if len(sentences) < 2 or not hit:
        return None
    span = start + hit.start(), start + hit.end()
    gap = Splice(span[0] + len(hit[0].rstrip()), span[1])
    return Change(
        [*rewritten(source, span, ""), gap],
        _("removed {part}", part=f"“{source.read(*span)[:80]}”"),
    )
