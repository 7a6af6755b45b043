"""What the parts of a page are, whether it says so with tags, class names or only its looks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.core.reply import excerpt
from bot.pages.lexicon import name_stems, pattern, stems, table, words_of
from bot.pages.page import Page
from bot.pages.source import Node, is_inline, outermost

FACTS = ("price", "email", "phone", "date", "time", "address")
_BUTTONS = (
    "button, input[type=submit], input[type=button], [role=button], .btn, .button,"
    " a[class*=btn], a[class*=button], a[class*=cta], [onclick]:not(a, li, td, input, canvas)"
)
_FIELDS = frozenset({"a", "button", "input", "select", "textarea", "script", "style", "br"})


@dataclass(frozen=True)
class Part:
    """One element, or a heading and the neighbours that follow it."""

    nodes: tuple[Node, ...]
    heading: Node | None = None


class Outline:
    def __init__(self, page: Page) -> None:
        self.page, self.source = page, page.source
        self._roles: dict[str, list[Node]] = {}
        self._held: dict[float, Counter[Node]] = {}
        self._sets: dict[str, frozenset[Node]] = {}
        self._stems: dict[Node, list[str]] = {}

    def role(self, name: str) -> list[Node]:
        """The elements in one of the roles of words.toml, in page order."""
        if name not in self._roles:
            if selector := table("words")["roles"][name].get("select"):
                found = self.source.select(selector)
            elif name in (*FACTS, "number"):
                found = self._facts(name)
            else:
                found = self._finders[name]()
            in_body = (node for node in dict.fromkeys(found) if node.index >= 0)
            self._roles[name] = sorted(in_body, key=lambda node: (node.start, node.index))
        return self._roles[name]

    def first(self, role: str) -> Node | None:
        return next(iter(self.role(role)), None)

    def within(self, role: str, scope: Sequence[Node]) -> list[Node]:
        inside = {node for top in scope for node in top.walk()}
        return [node for node in self.role(role) if node in inside]

    def is_in(self, node: Node, *roles: str) -> bool:
        return any(not self._members(role).isdisjoint(node.lineage()) for role in roles)

    def name(self, node: Node, length: int = 30) -> str:
        """Its first words, to tell it from others."""
        first = next(iter(self.page.worded_in([node])), None)
        text = (
            self.source.text(self.block(first, node)) or self.page.wording(first) if first else ""
        )
        labels = (node.get(name) for name in ("alt", "aria-label", "placeholder", "value", "id"))
        return excerpt(text or next(filter(None, labels), node.tag), length)

    def block(self, node: Node, top: Node | None = None) -> Node:
        """The paragraph or the like that a piece of inline text belongs to."""
        while is_inline(node) and node is not top and node.parent in self.page.worded:
            node = node.parent or node
        return node

    def blocks(self, nodes: Sequence[Node]) -> list[Node]:
        """The separate pieces of text in `nodes`."""
        pieces = (self.block(n, top) for top in nodes for n in self.page.worded_in([top]))
        return list(dict.fromkeys(pieces))

    @cached_property
    def all_blocks(self) -> list[Node]:
        return self.blocks([self.page.body])

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(words_of(" ".join(self.page.worded.values())[:50_000]))

    def stems_of(self, node: Node) -> list[str]:
        if node not in self._stems:
            self._stems[node] = stems(self.source.text(node) or self.page.wording(node))
        return self._stems[node]

    @property
    def about(self) -> str:
        """One line on what the page is, for a prompt."""
        lines = [*self.role("title"), *self.source.select(".eyebrow")[:1], *self.role("subtitle")]
        return excerpt(" - ".join(self.source.text(node) for node in lines), 140)

    @cached_property
    def levels(self) -> dict[Node, float]:
        """Each heading's rank; the lower, the grander."""
        page = self.page
        tagged = [n for n in self.source.select("h1, h2, h3, h4, h5, h6") if self.source.text(n)]
        if len(tagged) > 1:
            return {node: int(node.tag[1]) for node in tagged}
        usual = page.font_size(page.body)
        large = [
            node
            for node in self.blocks([page.body])
            if len(text := self.source.text(node)) < 80
            and re.search(r"[^\W\d_]{2}", text)
            and node.tag not in _FIELDS
            and page.font_size(node) >= 1.2 * usual
            and (page.is_bold(node) or page.font_size(node) >= 1.35 * usual)
        ]
        return {node: -page.font_size(node) for node in large} | dict.fromkeys(tagged, -1000)

    @cached_property
    def sections(self) -> list[Part]:
        ends = ("title", "header", "hero", "footer", "nav")
        headings = [node for node in self.levels if not self.is_in(node, *ends)]
        level = min((self.levels[node] for node in headings), default=0)
        parts = [self.headed_by(node) for node in headings if self.levels[node] == level]
        taken = {above for part in parts for above in part.nodes[0].lineage()}
        taken |= {node for part in parts for top in part.nodes for node in top.walk()}
        bare = [n for n in self.source.select("section") if n not in taken and n.written]
        parts += [Part((node,)) for node in outermost(bare) if not self.is_in(node, *ends)]
        return sorted(parts, key=lambda part: part.nodes[0].start)

    def headed_by(self, heading: Node) -> Part:
        """All that a heading stands over."""
        level = self.levels[heading]
        held = self._headings_held(level)
        top = heading
        while top.parent and held[top.parent] == 1 and top.parent.tag not in ("main", "body"):
            if self.page.worded_in([top.parent])[3:].count(heading):
                break  # too much comes before the heading for this to be its wrapper
            top = top.parent
        run = [top]
        is_bare = top.tag not in ("section", "article") and self.source.text(
            top
        ) == self.source.text(heading)
        if top.parent and is_bare:
            for sibling in top.parent.children[top.parent.children.index(top) + 1 :]:
                if held[sibling] or sibling.tag in ("script", "footer") or not sibling.end:
                    break
                run.append(sibling)
        return Part(tuple(node for node in run if node.script_text is None) or (top,), heading)

    def _headings_held(self, level: float) -> Counter[Node]:
        """How many headings of this rank or grander each element holds."""
        if level not in self._held:
            headings = (node for node, rank in self.levels.items() if rank <= level)
            self._held[level] = Counter(above for node in headings for above in node.lineage())
        return self._held[level]

    def section_of(self, node: Node) -> Part | None:
        above = set(node.lineage())
        return next((part for part in self.sections if not above.isdisjoint(part.nodes)), None)

    def item_of(self, node: Node) -> Node | None:
        """The card, row or bullet that `node` is in."""
        return next((above for above in node.lineage() if above in self._members("item")), None)

    def named(self, *names: str) -> list[Node]:
        """Elements whose tag is one of `names`, or whose id or a class ends in one."""
        return [node for node, own in self.names.items() if any(n[-1] in names for n in own)]

    @cached_property
    def names(self) -> dict[Node, list[list[str]]]:
        """The words in each element's tag, id and classes."""
        return {
            node: list(filter(None, map(name_stems, (node.tag, node.get("id"), *node.classes))))
            for node in self.source.nodes
        }

    @cached_property
    def _finders(self) -> dict[str, Callable[[], list[Node]]]:
        return {
            "page": lambda: [self.page.body],
            "text": lambda: [self.page.body],
            "title": self._title,
            "heading": lambda: list(self.levels),
            "subheading": lambda: [part.heading for part in self.sections if part.heading],
            "subtitle": self._subtitle,
            "intro": self._intro,
            "header": self._header,
            "hero": self._hero,
            "footer": self._footer,
            "section": lambda: [node for part in self.sections for node in part.nodes],
            "item": self._items,
            "card": self._cards,
            "paragraph": self._paragraphs,
            "button": self._buttons,
            "link": lambda: [n for n in self.source.select("a") if not self.is_in(n, "button")],
        }

    def _title(self) -> list[Node]:
        return [min(self.levels, key=self.levels.__getitem__)] if self.levels else []

    def _subtitle(self) -> list[Node]:
        if found := self.named("tagline", "subtitle", "slogan", "subhead", "strapline"):
            return found[:1]
        title = self.first("title")
        later = [n for n in self.blocks([self.page.body]) if title and n.start >= title.end]
        is_control = later and (later[0].tag in _FIELDS or self.is_in(later[0], "nav"))
        opens_section = later and later[0] in self.levels and not self.is_in(later[0], "hero")
        return [] if is_control or opens_section else later[:1]

    def _intro(self) -> list[Node]:
        long = [node for node in self.role("paragraph") if len(self.source.text(node)) > 50]
        return (self.named("intro", "lead") or long or self.role("subtitle"))[:1]

    def _header(self) -> list[Node]:
        inner = set(self.source.select(":is(section, article, li, .card) *"))
        found = [n for n in self.named("header", "masthead") if n not in inner]
        return found[:1] or self.role("hero")

    def _hero(self) -> list[Node]:
        if found := self.named("hero", "banner", "jumbotron"):
            return found[:1]
        title = self.first("title")
        if title is None:
            return []
        others = {a for n in self.levels if n.parent is not title.parent for a in n.lineage()}
        around = [
            node
            for node in title.lineage()
            if node.index > 0
            and node not in others
            and (node.tag == "header" or len(self.blocks([node])) < len(self.page.worded) * 0.7)
        ]
        return around[-1:] or [title]

    def _footer(self) -> list[Node]:
        inner = set(self.source.select(":is(blockquote, figure, li, .card) *"))
        if found := [node for node in self.named("footer") if node not in inner]:
            return outermost(found)[-1:]
        last = next((node for node in reversed(self.page.worded) if node.written), None)
        headed = {above for heading in self.levels for above in heading.lineage()}
        around = [n for n in last.lineage() if n.index > 0 and n not in headed] if last else []
        if not around or not last or around[-1].tag in _FIELDS:
            return []
        small = self.page.font_size(last) < self.page.font_size(self.page.body)
        return around[-1:] if small or self.page.paint(around[-1]) or "©" in self.name(last) else []

    def _items(self) -> list[Node]:
        """List items, table rows, and whatever else is repeated in one form."""
        rows = [*self.source.select(":is(li, tr:has(td), details, blockquote):not(nav *)")]
        wrappers = {above for part in self.sections for above in part.nodes[0].lineage()}
        for parent in self.source.nodes:
            children = [n for n in parent.children if n not in wrappers and n.tag not in _FIELDS]
            forms = Counter((child.tag, *child.classes[:1]) for child in children)
            rows += [
                child
                for child in children
                if forms[child.tag, *child.classes[:1]] > 1
                and child.tag in ("div", "article", "figure", "section")
                and (child.classes or len(child.children) > 1)
                and self.page.worded_in([child])
            ]
        return outermost(rows)

    def _members(self, role: str) -> frozenset[Node]:
        if role not in self._sets:
            self._sets[role] = frozenset(self.role(role))
        return self._sets[role]

    def _cards(self) -> list[Node]:
        named = self.source.select(".card, .tile, .box, [class$=-card], [class*='-card ']")
        items = [node for node in self.role("item") if node.tag not in ("tr", "li")]
        return named or [node for node in self.role("item") if self.page.is_boxed(node)] or items

    def _paragraphs(self) -> list[Node]:
        return [node for node in self.source.select("p") if self.source.text(node)] or [
            node
            for node in self.blocks([self.page.body])
            if node not in self.levels and len(self.source.text(node)) > 20
        ]

    def _buttons(self) -> list[Node]:
        painted = [link for link in self.source.select("a") if self.page.paint(link)]
        return outermost([*self.source.select(_BUTTONS), *painted])

    def _facts(self, kind: str) -> list[Node]:
        found = [node for node, text in self.page.worded.items() if pattern(kind).search(text)]
        labels = {"address": ("where", "address", "location"), "date": ("when", "date")}.get(
            kind, (kind,)
        )
        labelled = [
            n.parent
            for n, text in self.page.worded.items()
            if text.lower().strip(":") in labels and is_inline(n) and n.parent
        ]
        return found or outermost(self.named(kind)) or labelled
