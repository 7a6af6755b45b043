"""A page as it is drawn: measured in the browser, or else worked out from its own CSS."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from bot.language.tongue import tongue
from bot.pages.browser import PHONE_WIDTH, WIDE_WIDTH, Browser
from bot.pages.colours import BLACK, WHITE, Colour, colours_in
from bot.pages.css import Rule, Stylesheet, linked_rule, pixels
from bot.pages.lexicon import data_file, table
from bot.pages.source import Node, Source, Splice, everything_in, splice

T = TypeVar("T")
INHERITED = re.compile(r"color.*|font-.*|text-(align|transform|shadow)|line-height|letter-spacing")
_DEFAULT_EM = {"h1": 2, "h2": 1.5, "h3": 1.17, "h5": 0.83, "h6": 0.67, "small": 0.83}
_DARK_CANVAS, _LINK_BLUE = Colour(0.07, 0.07, 0.07), Colour(0, 0, 0.93)
_NOT_DRAWN = frozenset({"script", "style", "template", "noscript", "link", "meta"})
_LONG_RUN, _DRAWN_OF_A_RUN = 400, 60  # neighbouring elements, such as a table's rows


@dataclass(frozen=True)
class View:
    """How a page is looked at."""

    width: int = PHONE_WIDTH
    only: tuple[str, ...] = ()  # the media query that new styles are kept to
    sought: tuple[str, ...] = ()  # words whose rows are drawn, however long their table


ON_A_PHONE = View()


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def area(self) -> int:
        return self.width * self.height


@dataclass(frozen=True)
class Drawn:
    """One element as the browser drew it."""

    style: dict[str, str]
    box: Box
    ink: Box  # around its contents
    text: str
    laid_out: bool
    faded: bool
    overlay: tuple[str, str] | None  # a pseudo-element that covers it, and that one's background


class Page:
    def __init__(self, html: str, view: View = ON_A_PHONE) -> None:
        self.html, self.view = html, view
        self.source = Source(html)
        self.drawn: dict[Node, Drawn] = {}
        self.script_errors: tuple[str, ...] = ()
        self.overflow = 0
        self.picture: bytes | None = None
        self.picture_top = 0
        self._linked: list[Rule] = []
        self._undrawn: dict[Node, Node] = {}  # each with the parent of its run
        self._contrasts: dict[Node, float] = {}
        self._inherited: dict[str, dict[Node | None, Any]] = {}

    @cached_property
    def sheet(self) -> Stylesheet:
        return Stylesheet(self.source, self._linked, self.view.width)

    @property
    def language(self) -> str:
        """The code in its `lang`, else that of the message in hand."""
        return self.source.root.get("lang")[:2].lower() or tongue()

    @property
    def is_wide(self) -> bool:
        return self.view.width > PHONE_WIDTH

    @property
    def is_responsive(self) -> bool:
        """Whether a computer's screen gets other rules than a phone's."""
        return any(r.holds_at(PHONE_WIDTH) != r.holds_at(WIDE_WIDTH) for r in self.sheet.every_rule)

    @property
    def body(self) -> Node:
        return self.source.body

    def style(self, node: Node, name: str) -> str:
        """The computed value. Without a browser, the declared one, which may be a shorthand."""
        if drawn := self.drawn.get(node):
            return drawn.style[name]
        if not INHERITED.fullmatch(name):
            return self.sheet.declared(node, name)

        def inherit(above: Node, from_parent: str) -> str:
            return self.sheet.declared(above, name).removeprefix("inherit") or from_parent

        return self._handed_down(name, node, inherit, "")

    def shows(self, node: Node) -> bool:
        if self.drawn:
            drawn = self.drawn.get(self._undrawn.get(node, node))
            return drawn is not None and drawn.laid_out

        def inherit(above: Node, parent_shows: bool) -> bool:
            hidden = above.tag in _NOT_DRAWN or "hidden" in above.element.attrs
            return parent_shows and not hidden and self.style(above, "display") != "none"

        return self._handed_down("shows", node, inherit, True)

    def wording(self, node: Node) -> str:
        """The text that lies directly in `node`, after scripts have run."""
        return self.drawn[node].text if node in self.drawn else self.source.own_text(node)

    @cached_property
    def worded(self) -> dict[Node, str]:
        """Every visible element that directly holds letters or digits, with its text."""
        texts = ((node, self.wording(node)) for node in self.source.nodes)
        return {n: text for n, text in texts if re.search(r"[^\W_]", text) and self.shows(n)}

    def worded_in(self, nodes: Iterable[Node]) -> list[Node]:
        return list(dict.fromkeys(n for top in nodes for n in top.walk() if n in self.worded))

    def font_size(self, node: Node) -> float:
        if node in self.drawn:
            return pixels(self.style(node, "font-size"))

        def inherit(above: Node, size: float) -> float:
            declared = pixels(self.sheet.declared(above, "font-size"), size)
            return declared or size * _DEFAULT_EM.get(above.tag, 1)

        return self._handed_down("pixels", node, inherit, 16.0)

    def is_boxed(self, node: Node) -> bool:
        return self.style(node, "border-left-width") not in ("", "0px") or bool(self.paint(node))

    def has_picture(self, node: Node) -> bool:
        """As its background."""
        return "url(" in self.style(node, "background-image")

    def beside(self, node: Node) -> list[Node]:
        """Its siblings that are drawn to its left or right."""
        if not (node.parent and node in self.drawn and self.shows(node)):
            return []
        own = self.drawn[node].box
        return [
            other
            for other in node.parent.children
            if other in self.drawn
            and (box := self.drawn[other].box).area
            and max(box.top, own.top) < min(box.top + box.height, own.top + own.height)
            and max(box.left, own.left) >= min(box.right, own.right) - 2
        ]

    def lays_out(self, node: Node | None, *ways: str) -> bool:
        """Whether its display is one of `ways`, such as "flex" or "grid"."""
        return node is not None and any(way in self.style(node, "display") for way in ways)

    def is_bold(self, node: Node) -> bool:
        weight = self.style(node, "font-weight") or ("bold" if node.tag[:1] == "h" else "")
        return re.search(r"\b(bold|[6-9]00)\b", weight) is not None

    def text_colour(self, node: Node) -> Colour:
        if node.tag == "a" and not self.drawn and not self.sheet.winner(node, "color"):
            return _LINK_BLUE
        inks = f"{self.style(node, '-webkit-text-fill-color')} {self.style(node, 'color')}"
        return next((colour for colour, _, _ in colours_in(inks)), BLACK)

    def paint(self, node: Node) -> list[Colour]:
        """The colours of its own background: one, a gradient's stops, or none."""
        return next((layer for layer in reversed(self._layers(node)) if layer), [])

    def backdrops(self, node: Node) -> list[Colour]:
        """The colours that its text may lie on; none when it lies on a picture."""

        def inherit(above: Node, below: list[Colour]) -> list[Colour]:
            if above.parent is None and self.style(above, "color-scheme") == "dark":
                below = [_DARK_CANVAS]
            for layer in filter(None, self._layers(above)):
                solid = [colour for colour in layer if colour.alpha > 0.9]
                below = list(dict.fromkeys(c.over(b) for c in layer for b in below or solid[:1]))
            return [] if self.has_picture(above) else below[:8]

        return self._handed_down("backdrops", node, inherit, [WHITE])

    def contrast(self, node: Node) -> float:
        """Of its text against the worst backdrop; infinite if either is a picture or gradient."""
        if node not in self._contrasts:
            colour = self.text_colour(node)
            is_gradient = not colour.alpha and any(map(self._is_lettered, node.lineage()))
            below = [] if is_gradient else self.backdrops(node)
            self._contrasts[node] = min(map(colour.contrast, below), default=math.inf)
        return self._contrasts[node]

    def contrast_needed(self, node: Node) -> float:
        """WCAG AA."""
        return 3 if self.font_size(node) >= (18.66 if self.is_bold(node) else 24) else 4.5

    @property
    def is_dark(self) -> bool:
        """Whether most of its text lies on a dark ground."""
        lengths = [(len(text), self.backdrops(node)) for node, text in self.worded.items()]
        return sum(n if below[0].is_dark else -n for n, below in lengths if below) > 0

    def numbered(self) -> str:
        """A copy in which each element carries its number, to be known again in the browser.

        The middle of a very long table or list is left out, as drawing it would take a minute."""
        source, splices = self.source, []
        for parent in (node for node in source.nodes if len(node.children) > _LONG_RUN):
            rows = self._not_worth_drawing(parent.children)
            self._undrawn |= dict.fromkeys(everything_in(rows), parent)
            splices += [Splice(row.start, row.end) for row in rows]
        marks = [(n, f' data-pd="{n.index}"') for n in source.nodes if n not in self._undrawn]
        marks += [(style, f' data-pd-end="{style.end}"') for style in source.select("style")]
        ends = ((node.start + 1 + len(node.tag), mark) for node, mark in marks if node.written)
        return splice(self.html, [*splices, *(Splice(at, at, mark) for at, mark in ends)])

    def _not_worth_drawing(self, run: list[Node]) -> list[Node]:
        middle = run[_DRAWN_OF_A_RUN:-10]
        texts = {row: self.source.words[row.start : row.end].lower() for row in middle}
        for word in self.view.sought:
            for row in [row for row, text in texts.items() if word in text][:10]:
                del texts[row]
        return [row for row in texts if row.written and row.tag not in _NOT_DRAWN]

    def _handed_down(self, key: str, node: Node, step: Callable[[Node, T], T], at_root: T) -> T:
        """A value that each element works out from its parent's, worked out once."""
        known: dict[Node | None, T] = self._inherited.setdefault(key, {None: at_root})
        if node not in known:
            for above in reversed([*takewhile(lambda n: n not in known, node.lineage())]):
                known[above] = step(above, known[above.parent])
        return known[node]

    def _is_lettered(self, node: Node) -> bool:
        """Whether its background paints only its letters."""
        prefixed = "" if self.drawn else self.sheet.declared(node, "-webkit-background-clip")
        return "text" in (self.style(node, "background-clip"), prefixed)

    def _layers(self, node: Node) -> list[list[Colour]]:
        if self._is_lettered(node):
            return []
        layers = [self.style(node, name) for name in ("background-color", "background-image")]
        return [[c for c, _, _ in colours_in(value) if c.alpha] for value in dict.fromkeys(layers)]

    def _record(self, report: dict[str, Any]) -> None:
        names, source = table("watched")["properties"], self.source
        styles = [dict(zip(names, style.split("\n"), strict=False)) for style in report["styles"]]
        written = {str(node.index): node for node in source.nodes if node.written}
        last = len(self.html)
        self._linked = [linked_rule(last if at is None else at, *r) for at, *r in report["linked"]]
        nodes: list[Node] = []
        for place, row in enumerate(report["rows"]):
            node = (source.root, source.body)[place] if place < 2 else None
            node = node or written.pop(row["number"], None) or self._unwritten(nodes, row)
            nodes.append(node)
            self.drawn[node] = Drawn(
                styles[row["style"]],
                Box(*row["box"]),
                Box(*row["ink"]),
                row["text"],
                row["laid_out"],
                row["faded"],
                row["overlay"] and tuple(row["overlay"]),
            )

    def _unwritten(self, nodes: list[Node], row: dict[str, Any]) -> Node:
        """An element that the parser implied, or that a script made."""
        parent: Node = nodes[row["parent"]]
        if row["tag"] in ("tbody", "tr", "colgroup"):
            for child in parent.children:
                if child.tag == row["tag"] and not child.written and child not in self.drawn:
                    return child
        named = {key: row[field] for key, field in (("id", "id"), ("class", "classes"))}
        tag = row["tag"] if re.fullmatch(r"[a-zA-Z][\w-]*", row["tag"]) else "span"
        return self.source.adopt(parent, tag, {k: v for k, v in named.items() if v}, row["text"])


async def look_at(
    html: str,
    browser: Browser,
    series: Hashable = None,
    picture_from: Callable[[Page], int] | None = None,
    view: View = ON_A_PHONE,
) -> Page:
    """`html` as the browser draws it, if there is one. `picture_from` says how far down.

    Blocks, for long on a hostile page, as does all that reads a `Page`: use it in `run_apart`.
    """
    page = Page(html, view)
    if not browser.available:
        return page
    async with browser.visit(page.numbered(), series, view.width) as tab:
        report = await tab.page.evaluate(data_file("look.js"), table("watched")["properties"])
        inspection = await tab.inspect()
        page.script_errors, page.overflow = inspection.script_errors, inspection.overflow
        page._record(json.loads(report))
        if picture_from:
            page.picture_top, _ = await tab.frame(picture_from(page))
            page.picture = await tab.picture(page.picture_top)
    return page
