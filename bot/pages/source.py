"""A page's elements with their places in its text, so that an edit is a splice and nothing else."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape, unescape

import turbohtml

DATA_URI = re.compile(r"data:[\w.+/-]*(?:;[\w=.+-]+)*,(?:[\w+/=%]{20,}(?=[\s\"')>]|$)|[^\"]{20,})")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_UNREAD = re.compile("script|style|template|noscript|iframe|head")
_INLINE = re.compile("a|abbr|b|code|em|font|i|mark|s|small|span|strong|sub|sup|time|u")
_NOT_TEXT = re.compile(r"<!--.*?(?:-->|$)|<[!/?a-zA-Z][^>]*>?|&#?\w+;", re.S)

# In `Source.words`, markup is blanked to these marks, so that offsets still match the source.
INLINE_MARK, BREAK_MARK, ENTITY_MARK = "\0", "\1", "\2"
_UNMARK = {0: None, 1: " ", 2: None}


class Excerpt(str):
    """Markup cut from the page itself, which keeps its own indent wherever it is put."""

    __slots__ = ()


@dataclass(frozen=True, order=True)
class Splice:
    """Put `text` in place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str = ""


def splice(html: str, splices: Iterable[Splice]) -> str:
    """Apply splices that were all measured against `html`. One inside another is dropped."""
    return "".join(text for text, _ in _pieces(html, splices))


def written_spans(html: str, splices: Iterable[Splice]) -> list[tuple[int, int]]:
    """Where each splice's text lies in the result of `splice`."""
    spans, position = [], 0
    for text, is_new in _pieces(html, splices):
        if is_new:
            spans.append((position, position + len(text)))
        position += len(text)
    return spans


def _pieces(html: str, splices: Iterable[Splice]) -> Iterator[tuple[str, bool]]:
    position = 0
    for one in sorted(dict.fromkeys(splices), key=lambda s: (s.start, s.end > s.start, -s.end)):
        if one.start >= position or one.end > position:
            yield html[position : one.start], False
            yield one.text, True
            position = one.end
    yield html[position:], False


def without_data(text: str) -> str:
    """`text` with embedded files cut down to a stub, fit for a prompt."""
    return DATA_URI.sub("data:,", text)


@dataclass(eq=False)
class Node:
    """One element: `start <tag> inner_start … inner_end </tag> end`."""

    element: turbohtml.Element
    parent: Node | None
    children: list[Node] = field(default_factory=list, repr=False)
    index: int = -1  # place in `Source.nodes`
    start: int = 0
    inner_start: int = 0
    inner_end: int = 0
    end: int = 0
    script_text: str | None = None  # set on an element that a script made, which has no source

    @cached_property
    def tag(self) -> str:
        return self.element.tag

    @cached_property
    def classes(self) -> list[str]:
        return self.get("class").split()

    @cached_property
    def depth(self) -> int:
        return sum(1 for _ in self.lineage())

    @property
    def written(self) -> bool:
        """Whether it has a tag in the source; `<tbody>` and even `<body>` may be implied."""
        return self.inner_start > self.start

    def get(self, attribute: str) -> str:
        value = self.element.attrs.get(attribute) or ""
        return value if isinstance(value, str) else " ".join(value)

    def attribute_span(self, attribute: str) -> tuple[int, int] | None:
        location = self.element.source_location
        span = location.attrs.get(attribute) if location else None
        return (span.start_offset, span.end_offset) if span else None

    def lineage(self) -> Iterator[Node]:
        """This node, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator[Node]:
        """This node, then its descendants in page order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def holds(self, other: Node) -> bool:
        return self in other.lineage()


def is_inline(node: Node) -> bool:
    return _INLINE.fullmatch(node.tag) is not None


def everything_in(nodes: Iterable[Node]) -> list[Node]:
    """`nodes` and all their descendants."""
    return [node for top in nodes for node in top.walk()]


def outermost(nodes: Iterable[Node]) -> list[Node]:
    """Those of `nodes` that lie inside no other."""
    unique = dict.fromkeys(nodes)
    return [n for n in unique if not (n.parent and any(a in unique for a in n.parent.lineage()))]


class Source:
    """Parses as a browser does. Methods return splices; the source itself never changes."""

    def __init__(self, html: str) -> None:
        self.html = html
        self.newline = "\r\n" if "\r\n" in html else "\n"
        # The parser folds CRLF, which would shift every offset after it.
        same_length = html.replace("\r", " ").replace("\ufeff", " ")
        self._document = turbohtml.parse(same_length, source_locations=True, scripting=True)
        self._nodes: dict[turbohtml.Node | None, Node] = {}
        self._selected: dict[str, list[Node]] = {}
        for element in self._document.iter_elements():
            self._link(element, self._nodes.get(element.parent))
        self.root = next(iter(self._nodes.values()))
        self.head, self.body = self.root.children[0], self.root.children[-1]
        self.nodes = list(self.body.walk())
        for index, node in enumerate(self.nodes):
            node.index = index
        self._measure()

    def select(self, selector: str) -> list[Node]:
        """Elements matching a CSS selector; none if it is not one that can be matched."""
        if selector not in self._selected:
            try:
                found = self._document.select(selector)
            except (ValueError, RecursionError):
                found = []
            self._selected[selector] = [self._nodes[e] for e in found if e in self._nodes]
        return self._selected[selector]

    @property
    def scripts(self) -> list[Node]:
        """Those that run, unlike schema.org data."""
        return self.select("script:not([type*=json])")

    def at_places(self, indexes: Iterable[int]) -> tuple[Node, ...]:
        return tuple(self.nodes[index] for index in indexes if index < len(self.nodes))

    def adopt(self, parent: Node, tag: str, attributes: dict[str, str], text: str) -> Node:
        """Add an element that a script made, so that selectors and descriptions can find it."""
        element = turbohtml.Element(tag, attributes)
        parent.element.append(element)
        node = self._link(element, parent)
        node.start = node.inner_start = node.inner_end = node.end = parent.inner_end
        node.script_text, node.index = text, len(self.nodes)
        self.nodes.append(node)
        self._selected.clear()
        return node

    @cached_property
    def words(self) -> str:
        """The source with entities decoded and all but its text blanked, at the same offsets."""
        blanks = []
        for node in self._nodes.values():
            mark = INLINE_MARK if is_inline(node) else BREAK_MARK
            spans = [(node.start, node.inner_start), (node.inner_end, node.end)]
            if _UNREAD.fullmatch(node.tag):
                spans = [(node.start, node.end)]
            blanks += [Splice(a, b, mark * (b - a)) for a, b in spans if b > a]
        return _NOT_TEXT.sub(_blank, splice(self.html, blanks))

    def read(self, start: int, end: int) -> str:
        return " ".join(self.words[start:end].translate(_UNMARK).split())

    def text(self, node: Node) -> str:
        return node.script_text or self.read(node.inner_start, node.inner_end)

    def own_spans(self, node: Node) -> list[tuple[int, int]]:
        """The stretches of text that lie directly in `node`, without their outer white space."""
        edges = [edge for c in node.children if c.end for edge in (c.start, c.end)]
        edges = [node.inner_start, *edges, node.inner_end]
        spans = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            stretch = self.words[start:end]
            if inner := stretch.strip(" \t\r\n\ufeff" + INLINE_MARK + BREAK_MARK):
                first = start + stretch.index(inner)
                spans.append((first, first + len(inner)))
        return spans

    def own_text(self, node: Node) -> str:
        return node.script_text or " ".join(self.read(*span) for span in self.own_spans(node))

    def node_at(self, offset: int) -> Node:
        at = bisect_right(self._by_start, offset, key=lambda node: node.start)
        around = self._by_start[at - 1].lineage() if at else ()
        return next((n for n in around if n.index > 0 and n.start <= offset < n.end), self.body)

    @cached_property
    def _by_start(self) -> list[Node]:
        return sorted((n for n in self.nodes if n.end > n.start), key=lambda node: node.start)

    def outer(self, node: Node) -> str:
        return self.html[node.start : node.end]

    def excerpt(self, node: Node, edits: Iterable[Splice] = ()) -> Excerpt:
        """The markup of `node`, with splices that lie inside it applied."""
        moved = (Splice(e.start - node.start, e.end - node.start, e.text) for e in edits)
        return Excerpt(splice(self.outer(node), moved))

    def inner(self, node: Node) -> str:
        return self.html[node.inner_start : node.inner_end]

    def lead_in(self, offset: int) -> str:
        """The line break and indent before `offset`; empty in the middle of a line."""
        match = re.search(r"\r?\n[ \t]*\Z", self.html[max(0, offset - 200) : offset])
        return match[0] if match else ""

    def remove(self, nodes: Sequence[Node]) -> Splice:
        """Take out neighbouring elements, and the line they stood on."""
        start = nodes[0].start
        return Splice(start - len(self.lead_in(start)), nodes[-1].end)

    def insert_before(self, node: Node, markup: str) -> Splice:
        return Splice(node.start, node.start, self._fit(markup, node) + self.lead_in(node.start))

    def insert_after(self, node: Node, markup: str) -> Splice:
        return Splice(node.end, node.end, self.lead_in(node.start) + self._fit(markup, node))

    def append(self, parent: Node, markup: str) -> Splice:
        """Add `markup` as the last thing inside `parent`."""
        end = parent.inner_start + len(self.inner(parent).rstrip())
        last = next((child for child in reversed(parent.children) if child.written), parent)
        return Splice(end, end, self.lead_in(last.start) + self._fit(markup, last))

    def set_attribute(self, node: Node, name: str, value: str) -> Splice:
        text = f'{name}="{escape(value, quote=False).replace(chr(34), "&quot;")}"'
        if span := node.attribute_span(name):
            return Splice(*span, text)
        after_name = node.start + 1 + len(node.tag)
        return Splice(after_name, after_name, f" {text}")

    def drop_attribute(self, node: Node, name: str) -> list[Splice]:
        span = node.attribute_span(name)
        return [Splice(span[0] - 1, span[1])] if span else []

    def _fit(self, markup: str, neighbour: Node) -> str:
        """New lines of markup take the page's line ends and their neighbour's indent."""
        if isinstance(markup, Excerpt):
            return markup
        return re.sub(r"\r?\n", self.lead_in(neighbour.start) or self.newline, markup)

    def _link(self, element: turbohtml.Element, parent: Node | None) -> Node:
        node = self._nodes[element] = Node(element, parent)
        if parent:
            parent.children.append(node)
        return node

    def _measure(self) -> None:
        located = [(node, node.element.source_location) for node in self._nodes.values()]
        tags = [t.start_offset for _, at in located if at for t in (at.start_tag, at.end_tag) if t]
        tags += [match.start() for match in re.finditer(r"(?i)</(?:body|html)\b", self.html)]
        tags = sorted([*tags, len(self.html)])
        for node, at in reversed(located):  # children before their parents
            inside = [child for child in node.children if child.end]
            if at:
                node.start, node.inner_start = at.start_tag.start_offset, at.start_tag.end_offset
            elif inside:
                node.start = node.inner_start = min(child.start for child in inside)
            last = max([node.inner_start, *(child.end for child in inside)])
            if at and at.end_tag:
                node.inner_end, node.end = at.end_tag.start_offset, at.end_tag.end_offset
            elif node is self.body or (at and not self._stands_alone(node)):
                last = last or len(self.html)  # an implied body of bare text
                following = tags[bisect_left(tags, last)]
                node.inner_end = node.end = last + len(self.html[last:following].rstrip())
            else:
                node.inner_end = node.end = last
        self._place_implied_parts()

    def _place_implied_parts(self) -> None:
        head, body = self.head, self.body
        if not head.end:
            opening = re.match(r"(?is)\ufeff?\s*(?:<!--.*?-->\s*)*<!doctype[^>]*>", self.html)
            edge = self.root.inner_start if self.root.written else opening.end() if opening else 0
            head.start = head.inner_start = head.inner_end = head.end = edge
        if not body.written:
            body.start = body.inner_start = head.end
            body.inner_end = body.end = max(body.end, head.end)

    def _stands_alone(self, node: Node) -> bool:
        foreign = node.element.namespace != turbohtml.Namespace.HTML
        closed = foreign and self.html.endswith("/>", 0, node.inner_start)
        return closed or _VOID.fullmatch(node.tag) is not None


def _blank(match: re.Match[str]) -> str:
    if match[0][0] == "&":
        return unescape(match[0]).ljust(len(match[0]), ENTITY_MARK)
    return INLINE_MARK * len(match[0])
