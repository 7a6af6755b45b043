"""The facts that a page states, each with its place, and what people call them."""

import re
from bisect import bisect_right
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.core.translation import ENGLISH
from bot.language.tongue import reading, tongue
from bot.pages.contacts import regions_for
from bot.pages.edit.job import Job
from bot.pages.edit.text_search import Span
from bot.pages.facts import WHATSAPP, Fact, Kind, facts_in, network_at, networks_in
from bot.pages.head import labelled
from bot.pages.page import Page
from bot.pages.prices import FREE
from bot.pages.source import BREAK_MARK, ENTITY_MARK, INLINE_MARK, Node, Source, is_inline

CHAT_LINK = re.compile(r"wa\.me/|whatsapp")
_CALLED = {
    Kind.EMAIL: r"e-?mail|mail",
    Kind.WEB: r"website|web address|url",
    Kind.ADDRESS: r"address|location|venue|map|moved|based|^at$|^place$",
    Kind.PRICE: r"prices?|costs?|fees?|entry|charge",
    Kind.PHONE: r"(?:tele)?phone|number|mobile|cell|landline|tel|call|ring|text",
    Kind.DATE: r"date|day|deadline",
    Kind.TIME: r"time|start\w*|begins?|ends?|finish\w*|doors",
}
_LINE = re.compile(f"[^{BREAK_MARK}]+")
_SEEN = re.compile(rf"[^\s{INLINE_MARK}{ENTITY_MARK}]|\s[\s{INLINE_MARK}{ENTITY_MARK}]*")
_MAY_HOLD_ONE = re.compile(r"(?i)[\d@]|\.[a-z]|day\b|noon")
_LONGEST_LINE, _LONGEST_LABEL = 4000, 24


@dataclass(frozen=True)
class Stated:
    fact: Fact
    span: Span
    node: Node

    @property
    def link(self) -> Node | None:
        return next((node for node in self.node.lineage() if node.tag == "a"), None)

    @property
    def sample(self) -> Node | None:
        return next((node for node in self.node.lineage() if "sample" in node.classes), None)

    @property
    def block(self) -> Node:
        return next(node for node in self.node.lineage() if not is_inline(node))

    def is_in(self, nodes: "list[Node] | tuple[Node, ...]") -> bool:
        return any(node.start <= self.span[0] < node.end for node in nodes)


def kind_called(label: str) -> Kind | None:
    if WHATSAPP.search(label):
        return Kind.WHATSAPP
    if networks_in(label):
        return Kind.HANDLE
    return next((k for k in _CALLED if re.search(rf"(?i)\b(?:{_CALLED[k]})\b", label)), None)


def when_lines(source: Source) -> list[Node]:
    """Where a composed page says when its event is."""
    return [*labelled(source, "When"), *source.select(".when")]


def regions_of(job: Job) -> list[str]:
    source = job.page.source
    dialled = (re.match(r"tel:\+(\d+)|.*wa\.me/(\d+)", a.get("href")) for a in source.select("a"))
    numbers = ", ".join(f"+{found[1] or found[2]}" for found in dialled if found)
    return regions_for(f"{numbers}, {source.text(source.body)}", job.region)


def stated(page: Page, *kinds: Kind) -> list[Stated]:
    with reading_the(page):
        return [each for each in _all(page) if each.fact.kind in kinds]


def reading_the(page: Page) -> AbstractContextManager[None]:
    """A template says that it is English, whatever has been written in it since."""
    return reading(tongue() if page.language == ENGLISH else page.language)


@lru_cache(maxsize=1)
def _all(page: Page) -> list[Stated]:
    source, label, found = page.source, "", []
    texts = sorted((span, node.index) for node in page.worded for span in source.own_spans(node))
    for line in _LINE.finditer(source.words, source.body.start):
        if not line[0].strip():
            continue
        seen = list(_SEEN.finditer(line[0][:_LONGEST_LINE]))
        text = "".join(" " if each[0][0].isspace() else each[0] for each in seen)
        for fact in facts_in(label + text) if _MAY_HOLD_ONE.search(text) else ():
            if fact.start < len(label):
                continue
            start = line.start() + seen[fact.start - len(label)].start()
            end = line.start() + seen[fact.end - len(label) - 1].end()
            at = bisect_right(texts, end, key=lambda each: each[0][0] + 1)
            first = bisect_right(texts, start, key=lambda each: each[0][1])
            if first < at:  # else it is hidden
                found.append(_as_linked(Stated(fact, (start, end), source.nodes[texts[first][1]])))
        # A heading such as "WhatsApp" says what the number under it is.
        is_label = len(text.strip()) < _LONGEST_LABEL and not re.search(r"\d", text)
        label = f"{text.strip()}: " if is_label else ""
    for node in source.select(".prices .price"):
        if source.text(node) == FREE:
            found.append(Stated(Fact(Kind.PRICE, FREE), source.own_spans(node)[0], node))
    found.sort(key=lambda each: each.span)
    for line_node in labelled(source, "Where"):  # whatever its words
        inner = [span for n in line_node.walk() for span in source.own_spans(n)]
        if value := sorted(span for span in inner if span[0] >= line_node.children[0].end):
            span = value[0][0], value[-1][1]
            found = [each for each in found if not each.is_in([line_node])]
            fact = Fact(Kind.ADDRESS, source.read(*span))
            found.append(Stated(fact, span, source.node_at(span[0])))
    return found


def _as_linked(each: Stated) -> Stated:
    """Where a number or a name leads says best what it is."""
    href, fact = each.link.get("href") if each.link else "", each.fact
    if fact.kind is Kind.PHONE and CHAT_LINK.search(href):
        fact = replace(fact, kind=Kind.WHATSAPP)
    elif fact.kind is Kind.HANDLE:
        fact = replace(fact, network=network_at(href) or fact.network)
    return replace(each, fact=fact)
