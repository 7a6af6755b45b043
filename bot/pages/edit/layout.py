"""Where things sit: alignment, columns, sticking to the top, and fitting a phone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.core.translation import N_, _, ngettext
from bot.pages.browser import PHONE_WIDTH
from bot.pages.css import pixels, written_style
from bot.pages.edit.errors import EditError
from bot.pages.edit.inherit import holders
from bot.pages.edit.job import Change, Job
from bot.pages.edit.structure import across
from bot.pages.edit.styler import Styler, add_css
from bot.pages.page import Page
from bot.pages.source import Node, Splice, everything_in, is_inline
from bot.pages.target import whole_page

_COUNTS = {"one": 1, "single": 1, "stack": 1, "two": 2, "three": 3, "four": 4}
_MARGINS = {"center": "auto", "left": "0 auto", "right": "auto 0"}
_FLOAT_MARGINS = {"left": "0 1rem 0.5rem 0", "right": "0 0 0.5rem 1rem"}
_FLEX = {"center": "center", "left": "flex-start", "right": "flex-end"}
_ALIGNED = {
    "center": N_("centred {part}"),
    "justify": N_("justified {part}"),
    "left": N_("aligned {part} to the left"),
    "right": N_("aligned {part} to the right"),
}
_PICTURES = ("img", "canvas", "video", "iframe", "svg")
_VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'


def align(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    side = job.wish.value if job.wish.amount > 0 else "left"
    is_to_move = target.role == "sidebar" or re.search(r"(?i)\b(?:move|put)\b", job.wish.gist)
    if side in _FLOAT_MARGINS and is_to_move and (moved := across(job, side)):
        return moved
    may_move = side in _MARGINS and target.role != "text"
    boxes = [node for node in target.nodes if may_move and _is_a_box(page, node)]
    if (
        side in _FLOAT_MARGINS
        and boxes[:1]
        and boxes[0].tag == "img"
        and "align" not in job.wish.gist
    ):
        beside_text = {"float": side, "max-width": "48%", "height": "auto"}
        styler.set_all(boxes, beside_text | {"margin": _FLOAT_MARGINS[side]})
    elif boxes:
        _align_boxes(page, styler, boxes, side)
    lines = [n.parent if is_inline(n) and n.parent else n for n in target.nodes if n not in boxes]
    inner_buttons = set(job.outline.role("button")) - set(lines)
    texts = [node for node in holders(page, lines, "text-align") if node not in inner_buttons]
    styler.set(texts, "text-align", side)
    if side in _FLEX:
        flexes = [node for node in everything_in(lines) if page.lays_out(node, "flex")]
        rows = [node for node in flexes if page.style(node, "flex-direction") != "column"]
        styler.set(rows, "justify-content", _FLEX[side])
    summary = _(_ALIGNED[side], part=target.label)
    return Change(styler.splices(), summary, target, moves=True)


def columns(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    items: Sequence[Node] = target.nodes
    if len(items) == 1:
        items = job.outline.within("item", items) or items[0].children
    if len(items) < 2:
        raise EditError(
            _("There is only one thing in {part}, so it can't take columns.", part=target.label)
        )
    count = 3 if len(items) == 3 else 2
    if asked := re.match("|".join([r"\d", *_COUNTS]), job.wish.detail):
        count = _COUNTS.get(asked[0]) or int(asked[0])
    grids = tuple(dict.fromkeys(node.parent for node in items if node.parent))
    tracks = f"repeat({count}, minmax(0, 1fr))"
    styler.set_all(grids, {"display": "grid", "grid-template-columns": tracks})
    styler.set([grid for grid in grids if not page.sheet.winner(grid, "gap")], "gap", "0.75rem")
    others = {child for grid in grids for child in grid.children if page.shows(child)} - set(items)
    styler.set(sorted(others, key=lambda node: node.index), "grid-column", "1 / -1")
    if count > 1:
        styler.set([n for n in items if page.lays_out(n, "flex")], "flex-direction", "column")
    summary = ngettext(
        "laid {part} out in one column", "laid {part} out in {n} columns", count, part=target.label
    )
    return Change(styler.splices(), summary, replace(target, nodes=grids), moves=True)


def sticky(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    if target.is_page or "menu" in job.wish.where:
        target = job.find("nav" if job.outline.role("nav") else "header")
    node = target.nodes[0]
    if job.wish.amount <= 0:
        styler.set([node], "position", "static")
        return Change(
            styler.splices(), _("let {part} scroll with the page", part=target.label), target
        )
    edge = "bottom" if target.role == "footer" else "top"
    style = {"position": "sticky", edge: "0", "z-index": "10"}
    if not page.paint(node) and page.backdrops(node):
        style["background"] = page.backdrops(node)[0].css
    summary = _("made {part} stay at the top while scrolling", part=target.label)
    if edge == "bottom":
        summary = _("made {part} stay at the bottom while scrolling", part=target.label)
    # Sticky holds only within the parent, so a bar inside a header has to leave it.
    most = len(page.source.text(page.body)) * 0.8
    holder = next(
        n for n in node.lineage() if not n.parent or len(page.source.text(n.parent)) >= most
    )
    if holder is not node:
        return Change(_lifted_out(job, node, holder, style), summary, keeps_words=True)
    styler.set_all([node], style)
    return Change(styler.splices(), summary, target)


def fit(job: Job) -> Change:
    page, source, styler = job.page, job.page.source, Styler(job.page)
    needing: dict[tuple[str, str], list[Node]] = {}
    for node in filter(lambda node: _too_wide(page, node), source.nodes):
        for holder, declaration in _remedies(page, node):
            needing.setdefault(declaration, []).append(holder)
    for (name, value), nodes in needing.items():
        styler.set(nodes, name, value)
    splices = styler.splices()
    if source.head.children and not source.select("meta[name=viewport]"):
        splices.append(source.append(source.head, _VIEWPORT))
    if not splices:
        raise EditError(
            _(
                "At phone width ({width} px) I can't see anything that runs off the screen. "
                "Tell me which part, such as “more space under the title”.",
                width=PHONE_WIDTH,
            )
        )
    summary = _("made the page fit a phone's width")
    return Change(splices, summary, whole_page(job.outline), shows=lambda after: not after.overflow)


def _align_boxes(page: Page, styler: Styler, boxes: list[Node], side: str) -> None:
    def as_a_block(node: Node) -> str:
        return page.style(node, "display").partition("inline-")[2] or "block"

    styler.set([n for n in boxes if page.style(n, "float") not in ("", "none")], "float", "none")
    styler.set([node for node in boxes if node.tag != "table"], "display", as_a_block)
    would_stretch = [n for n in boxes if is_inline(n) and not page.sheet.winner(n, "width")]
    styler.set(would_stretch, "width", "fit-content")
    styler.set(boxes, "margin-inline", _MARGINS[side])


def _lifted_out(job: Job, node: Node, holder: Node, style: dict[str, str]) -> list[Splice]:
    """Put `node` just before `holder`, with the looks that it had from being inside."""
    page, source = job.page, job.page.source
    style = style | {
        "margin": "0",
        "padding": "0.5rem 1rem",
        "color": page.text_colour(node).css,
        "text-align": page.style(node, "text-align") or "left",
    }
    job.in_source([node])
    marked = source.set_attribute(node, "class", " ".join([*node.classes, "stuck"]))
    return [
        add_css(page, f"{node.tag}.stuck {{ {written_style(style)}; }}"),
        source.remove([node]),
        source.insert_before(holder, source.excerpt(node, [marked])),
    ]


def _remedies(page: Page, node: Node) -> Iterator[tuple[Node, tuple[str, str]]]:
    """Declarations, for it or for what holds it, that bring a too-wide element in."""
    style: dict[str, str] = {}
    if node.tag in _PICTURES or page.sheet.winner(node, "width"):
        style |= {"max-width": "100%", "box-sizing": "border-box"}
    if node.tag in ("img", "canvas"):
        style["height"] = "auto"
    if page.sheet.winner(node, "min-width"):
        style["min-width"] = "0"
    if page.sheet.declared(node, "white-space") == "nowrap":
        style["white-space"] = "normal"
    if node.tag in ("table", "pre"):
        style |= {"display": "block", "overflow-x": "auto"}
    elif node in page.worded and not any(above.tag == "table" for above in node.lineage()):
        style["overflow-wrap"] = "anywhere"
    yield from ((node, declaration) for declaration in style.items())
    if node.parent and page.lays_out(node.parent, "flex"):
        yield node.parent, ("flex-wrap", "wrap")
    if node.parent and page.lays_out(node.parent, "grid"):
        tracks = "repeat(auto-fit, minmax(min(14rem, 100%), 1fr))"
        yield node.parent, ("grid-template-columns", tracks)


def _is_a_box(page: Page, node: Node) -> bool:
    """Whether it is narrower than its line, so that the box must move and not its text."""
    if node.tag in (*_PICTURES, "button", "input", "table") or page.lays_out(node, "inline-"):
        return True
    return bool(page.sheet.winner(node, "width") or (node.tag == "a" and page.paint(node)))


def _too_wide(page: Page, node: Node) -> bool:
    if drawn := page.drawn.get(node):
        is_off_left = drawn.box.left < -1 < drawn.box.right  # on a right-to-left page
        return is_off_left or max(drawn.box.right, drawn.ink.right) > PHONE_WIDTH + 1
    widths = (page.sheet.declared(node, name) for name in ("width", "min-width"))
    return max(map(pixels, widths)) > PHONE_WIDTH
