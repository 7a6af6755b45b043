"""Removing, moving and swapping parts."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.text_search import rewritten, text_span
from bot.pages.lexicon import idle_words, stems
from bot.pages.outline import FACTS
from bot.pages.source import Excerpt, Node, Source, Splice, outermost
from bot.pages.target import Target, section_target

BEFORE = re.compile(r"above|before|over|ahead of|in front of|on top of")
AFTER = re.compile(r"below|under|underneath|beneath|after|next to|beside")
START = re.compile(r".*(?:first|top|start|beginning|front)")


def remove(job: Job) -> Change:
    source, target = job.page.source, job.target()
    nodes = outermost(job.in_source(target.nodes))
    if target.is_page or len(job.page.worded_in(nodes)) == len(job.page.worded) > 0:
        raise EditError("That would leave the page empty. Name the part to remove.")
    if sentence := _sentence(job, target):
        return sentence
    if target.role in FACTS:  # "Phone:" would be left standing without its number
        nodes = [_line_of(job, node, target) for node in nodes]
    anchors = {f"#{inner.get('id')}" for node in nodes for inner in node.walk() if inner.get("id")}
    links = [n for n in source.select("nav a") if n.get("href") in anchors]
    links = [n.parent if n.parent and n.parent.tag == "li" else n for n in links]
    splices = [source.remove([node]) for node in (*nodes, *links)]
    return Change(splices, f"removed {target.label}" + " and its link in the menu" * bool(links))


def move(job: Job) -> Change:
    source, place = job.page.source, job.wish.detail
    target = job.target()
    if target.is_page:
        raise EditError("Which part should I move? Name it, as in “move the hours to the top”.")
    markup = _markup(source, job.in_source(target.nodes))
    if job.wish.other and not (anchor := job.find(job.wish.other, allow_all=False)).is_page:
        if any(node.holds(anchor.nodes[0]) for node in target.nodes):
            raise EditError("I can't move a part beside or into itself.")
        if target.role == "section" and (part := job.outline.section_of(anchor.nodes[0])):
            anchor = section_target(job.outline, part)
        arrival, where = placed(job, markup, place, anchor), f"{place} {anchor.label}"
    else:
        arrival, where = _among_its_peers(job, target, markup)
    departure = source.remove(target.nodes)
    if departure.start <= arrival.start <= departure.end:
        raise EditError(f"{target.label[0].upper()}{target.label[1:]} is already there.")
    return Change([departure, arrival], f"moved {target.label} {where}", keeps_words=True)


def swap(job: Job) -> Change:
    source = job.page.source
    pair = [job.find(phrase, allow_all=False) for phrase in (job.wish.where, job.wish.other)]
    first, second = (job.in_source(target.nodes) for target in pair)
    if first[0].start < second[-1].end and second[0].start < first[-1].end:
        raise EditError("One of those is inside the other, so they can't change places.")
    splices = [
        Splice(a[0].start, a[-1].end, _markup(source, b))
        for a, b in ((first, second), (second, first))
    ]
    return Change(splices, f"swapped {pair[0].label} and {pair[1].label}", keeps_words=True)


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


def _line_of(job: Job, node: Node, target: Target) -> Node:
    row = job.outline.item_of(node)
    is_all_it_holds = row and target.role != "price" and len(job.outline.blocks([row])) <= 2
    return row if row and is_all_it_holds else job.outline.block(node)


def _among_its_peers(job: Job, target: Target, markup: str) -> tuple[Splice, str]:
    source, place, node = job.page.source, job.wish.detail, target.nodes[0]
    siblings = [
        n for n in (node.parent.children if node.parent else []) if n.written and job.page.shows(n)
    ]
    if target.role == "section":
        peers = [part.nodes for part in job.outline.sections]
    else:
        items = [n for n in siblings if n in job.outline.role("item")]
        peers = [(n,) for n in (items if node in items else siblings)]
    at = next((at for at, peer in enumerate(peers) if peer[0] is node), 0)
    one_step = place in ("up", "higher", "earlier", "down", "lower", "later")
    if place in ("up", "higher", "earlier") or START.match(place):
        peer = peers[max(0, at - 1) if one_step else 0]
        return source.insert_before(peer[0], markup), "up" if one_step else "to the top"
    peer = peers[min(len(peers) - 1, at + 1) if one_step else -1]
    return source.insert_after(peer[-1], markup), "down" if one_step else "to the end"


def _markup(source: Source, nodes: Sequence[Node]) -> str:
    """The source of neighbouring elements, to be put elsewhere as it is."""
    if any(source.read(a.end, b.start) or a.parent is not b.parent for a, b in pairwise(nodes)):
        raise EditError("Those parts aren't next to each other. Move them one at a time.")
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
    return Change([*rewritten(source, span, ""), gap], f"removed “{source.read(*span)[:80]}”")
