"""What the parts of a page are, whether it says so with tags, class names or only its looks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from bot.core.reply import excerpt
from bot.pages.lexicon import name_stems, pattern, stems, table, words_of
from bot.pages.page import Page
from bot.pages.source import Node, is_inline, outermost

FACTS = ("price", "email", "phone", "date", "time", "address")
_A_SMALL_BOX = 4  # lines
_BUTTONS = (
    "button, input[type=submit], input[type=button], [role=button]:not(nav a), .btn, .button,"
    " a[class*=btn], a[class*=button], a[class*=cta], [onclick]:not(a, li, td, input, canvas)"
)
_SIDEBARS = "aside, :is([class*=sidebar i], [id*=sidebar i], [class*=sidenav i], [id*=sidenav i])"
_NETWORK = re.compile(
    r"(?i)twitter|facebook|instagram|linkedin|youtube|github|tiktok|pinterest|dribbble"
)
_LATIN = re.compile(
    r"(?i)\b(?:lorem|ipsum|consectetur|adipi\w+|eget|nulla|amet|quis|enim|neque|vitae)\b"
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
        text = text or ("" if self.page.shows(node) else self.source.text(node))
        labels = (node.get(name) for name in ("alt", "aria-label", "placeholder", "value", "id"))
        file = node.get("src").rpartition("/")[2] if node.get("src")[:5] != "data:" else ""
        return excerpt(text or next((n for n in labels if words_of(n)), file or node.tag), length)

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
        tagged = [node for node in tagged if not self.is_in(node, "popup")] or tagged
        if len(tagged) > 1:
            return self._untagged_title(tagged) | {node: int(node.tag[1]) for node in tagged}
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

    def _untagged_title(self, tagged: list[Node]) -> dict[Node, float]:
        """Text above the first heading that is drawn larger than any of them."""
        size = self.page.font_size
        above = takewhile(lambda node: node.start < tagged[0].start, self.all_blocks)
        largest = max((n for n in above if len(self.stems_of(n)) > 1), key=size, default=None)
        if largest is None or any(node.tag == "h1" for node in tagged):
            return {}
        return {largest: 1} if size(largest) > max(map(size, tagged)) else {}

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

    def box_around(self, node: Node) -> Node:
        """The nearest element that holds it and some other text, unless that is much."""
        own = len(self.blocks([node]))
        box = next((n for n in node.lineage() if len(self.blocks([n])) > own), node)
        return box if len(self.blocks([box])) <= _A_SMALL_BOX else node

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
            "name": self._names_of_the_site,
            "band": self._bands,
            "backdrop": lambda: [n for n in self.page.drawn if self.page.has_picture(n)],
            "sidebar": self._sidebar,
            "stars": self._stars,
            "social": self._social_links,
            "copyright": lambda: self._saying(re.compile(r"(?i)©|copyright|rights reserved")),
            "quote": lambda: self.source.select("blockquote") or self._saying(re.compile('^["“]')),
            "filler": lambda: self._saying(_LATIN),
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
        worded = [n for n in self.levels if not pattern("a_figure").fullmatch(self.source.text(n))]
        return [min(worded or self.levels, key=self.levels.__getitem__)] if self.levels else []

    def _names_of_the_site(self) -> list[Node]:
        """The title, and the logo if that says something else."""
        logos = [node for node in self.role("logo")[:1] if self.page.worded_in([node])]
        titles = [n for n in self.role("title") if not (logos and n in self.role("filler"))]
        return [*{self.source.text(n): n for n in (*logos, *titles)}.values()]

    def _saying(self, words: re.Pattern[str]) -> list[Node]:
        return [node for node in self.all_blocks if words.search(self.source.text(node))]

    def _stars(self) -> list[Node]:
        typed = (n for n in self.source.nodes if re.search("[★☆]", self.source.own_text(n)))
        drawn = (n for n, names in self.names.items() if any("star" in name for name in names))
        return outermost([*typed, *(node for node in drawn if not self.source.text(node))])

    def _social_links(self) -> list[Node]:
        links = [node for node in self.source.select("a") if len(self.stems_of(node)) < 3]
        return [link for link in links if _NETWORK.search(self.source.outer(link))]

    def _bands(self) -> list[Node]:
        """What is painted across most of the screen."""
        page, least = self.page, self.page.view.width * 0.7
        wide = [n for n, drawn in page.drawn.items() if drawn.box.width > least and n.index > 0]
        painted = [n for n in wide if n.parent and page.backdrops(n) != page.backdrops(n.parent)]
        smaller = [n for n in painted if len(page.worded_in([n])) < 0.8 * len(page.worded)]
        return outermost(node for node in smaller if node.tag not in _FIELDS)

    def _sidebar(self) -> list[Node]:
        """A column of some length beside a much wider one, or whatever is called so."""
        page, narrow = self.page, self.page.view.width * 0.36

        def is_main(node: Node) -> bool:
            return len(page.worded_in([node])) > 0.3 * len(page.worded)

        columns = [
            node
            for node, drawn in page.drawn.items()
            if page.is_wide and 60 < drawn.box.width < narrow and drawn.box.height > 300
            if any(
                page.drawn[n].box.width > 1.7 * drawn.box.width and is_main(n)
                for n in page.beside(node)
            )
        ]
        named = [n for n in self.source.select(_SIDEBARS) if n.index > 0 and n.tag not in _FIELDS]
        named = [node for node in named if 0 < len(page.worded_in([node])) < 0.8 * len(page.worded)]
        return outermost([node for node in columns if page.worded_in([node])] or named)

    def _subtitle(self) -> list[Node]:
        found = self.named("tagline", "subtitle", "slogan", "subhead", "subheading", "strapline")
        if found := [node for node in found if not self.section_of(node)]:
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
        inner = set(self.source.select(":is(section, article, li, .card, nav, .modal) *"))
        found = [n for n in self.named("header", "masthead") if n not in inner and n.index > 0]
        return found[:1] or self.role("hero") or self.source.select("tr:has(> th)")[:1]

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
        inner = set(self.source.select(":is(blockquote, figure, li, .card, .modal) *"))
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
        boxes = [
            node
            for node in self.source.select("div, article, figure, section")
            if node not in wrappers and (node.classes or len(node.children) > 1)
        ]
        forms = {node: self._form(node) for node in boxes if self.page.worded_in([node])}
        counts = Counter(forms.values())
        repeated = [node for node in forms if counts[forms[node]] > 1]
        # A grid's row that holds cards is not itself an item, though it has others beside it.
        parents = {node.parent for node in (*rows, *repeated)}
        rich = Counter(
            (parent, tuple(inner.tag for inner in child.walk()))
            for parent in filter(None, parents)
            for child in parent.children[:20]
            if len(self.blocks([child])) > 1
        )
        grids = {above for (parent, _), n in rich.items() if n > 1 for above in parent.lineage()}
        grids |= {node for node in repeated if self._is_a_row_of_labels(node)}
        # Nor is a column that holds nothing but its share of a list.
        grids |= {node for node in repeated if [n.tag for n in node.children] == ["ul"]}
        return outermost(node for node in (*rows, *repeated) if node not in grids)

    def _is_a_row_of_labels(self, node: Node) -> bool:
        """Such as three skills side by side, where a card's lines each have a form of their own."""
        forms = {tuple((n.tag, *n.classes[:1]) for n in child.walk()) for child in node.children}
        is_even = len(forms) == 1 and len(node.children) == len(self.blocks([node])) > 1
        return is_even and node.children[0].tag == "div" and bool(node.children[0].classes)

    def _form(self, node: Node) -> tuple[object, ...]:
        heading = next((inner.tag for inner in node.walk() if inner in self.levels), "")
        return node.parent, node.tag, heading, *node.classes[:1]

    def _members(self, role: str) -> frozenset[Node]:
        if role not in self._sets:
            self._sets[role] = frozenset(self.role(role))
        return self._sets[role]

    def _cards(self) -> list[Node]:
        cards = self.source.select(".card, [class$=-card], [class*='-card ']")
        named = cards or self.source.select(":is(.tile, .box):not(:has(.tile, .box))")
        named = [node for node in named if len(self.blocks([node])) > 1] or named
        items = [node for node in self.role("item") if node.tag not in ("tr", "li")]
        return named or [node for node in self.role("item") if self.page.is_boxed(node)] or items

    def _paragraphs(self) -> list[Node]:
        def is_prose(node: Node) -> bool:
            words = self.page.worded_in([node])
            return not (words and all(self.is_in(each, "button") for each in words))

        written = [node for node in self.source.select("p") if self.source.text(node)]
        return [*filter(is_prose, written)] or [
            node
            for node in self.blocks([self.page.body])
            if len(self.source.text(node)) > (60 if node in self.levels else 20)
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
