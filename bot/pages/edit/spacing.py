"""Space inside and between things, and between lines and letters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from bot.core.translation import N_, _
from bot.pages import labels
from bot.pages.css import pixels, scale_lengths
from bot.pages.edit.inherit import holders
from bot.pages.edit.job import Change, Job
from bot.pages.edit.styler import Styler
from bot.pages.page import Page
from bot.pages.source import Node, is_inline
from bot.pages.target import Target

_SIDES = ("top", "right", "bottom", "left")
_SIDE_NAMED = {
    "above": "top",
    "before": "top",
    "below": "bottom",
    "after": "bottom",
    "under": "bottom",
}
_SHORTHAND_ORDER = {1: (0, 0, 0, 0), 2: (0, 1, 0, 1), 3: (0, 1, 2, 1)}
_VALUE = re.compile(r"(?:[^\s(]|\((?:[^()]|\([^()]*\))*\))+")
_LEAST_GROWTH = 12  # pixels, so that growth from next to nothing shows


@dataclass
class Spacer:
    page: Page
    styler: Styler
    factor: float
    exact: str = ""  # a length to use in place of scaling

    def scale(self, nodes: Sequence[Node], box: str, *sides: str) -> None:
        """Scale padding or margin, keeping a shorthand a shorthand where the page has one."""
        sheet = self.page.sheet
        written = {
            n
            for n in nodes
            if (won := sheet.winner(n, box)) and won.name == box and sheet.declared(n, box)
        }
        self.styler.set(
            [n for n in nodes if n in written], box, partial(self._shorthand, box, sides)
        )
        for name in (f"{box}-{side}" for side in sides):
            self.styler.set(
                [n for n in nodes if n not in written], name, partial(self._stepped, name)
            )

    def set_apart(self, nodes: Sequence[Node]) -> None:
        """Grids have gaps; anything else has margins."""
        grids, in_line, stacked = [], [], []
        for node in nodes:
            if node.parent and self.page.lays_out(node.parent, "grid", "flex"):
                grids.append(node.parent)
            elif self.page.lays_out(node, "inline") or is_inline(node):
                in_line.append(node)
            else:
                stacked.append(node)
        factor = None if self.exact else self.factor
        self.styler.set(grids, "gap", partial(self._stepped, "column-gap"), factor=factor)
        self.styler.set(in_line, "margin-right", partial(self._stepped, "margin-right"))
        self.scale(stacked, "margin", *(("top", "bottom") if len(nodes) > 1 else ("bottom",)))

    def _shorthand(self, box: str, sides: Sequence[str], node: Node) -> str:
        given = _VALUE.findall(self.page.sheet.declared(node, box))
        order = _SHORTHAND_ORDER.get(len(given), range(4))
        values = {side: given[at] for side, at in zip(_SIDES, order, strict=True)}
        for side in sides:
            scales = pixels(values[side]) >= 6 and not self.exact
            scaled = scale_lengths(values[side], self.factor)
            values[side] = scaled if scales else self._stepped(f"{box}-{side}", node)
        top, right, bottom, left = values.values()
        kept = 4 if left != right else 3 if bottom != top else 2 if right != top else 1
        return " ".join((top, right, bottom, left)[:kept])

    def _stepped(self, name: str, node: Node) -> str:
        now = pixels(self.page.style(node, name))
        least = now + _LEAST_GROWTH if self.factor > 1 else 0
        return self.exact or f"{round(max(now * self.factor, least))}px"


def spacing(job: Job) -> Change:
    target, where, styler = job.target(), job.wish.detail, Styler(job.page)
    factor = job.factor(step=1.56) if job.wish.amount else 0
    spacer, nodes = Spacer(job.page, styler, factor, job.length), target.nodes
    side = _SIDE_NAMED.get(where)
    is_inside = where in ("padding", "inside", "around") or len(nodes) == 1
    if target.is_page and where in ("sides", "margin"):
        spacer.scale(nodes, "padding", "left", "right")
    elif target.is_page or (target.role == "section" and not side):
        _space_sections(job, spacer, target)
    elif side:
        spacer.scale(
            nodes[:1] if target.role == "section" and side == "top" else nodes, "margin", side
        )
    elif where in ("between", "margin") or not is_inside:
        spacer.set_apart(nodes[:1] if " and " in job.wish.where else nodes)
        where = "between" if len(nodes) > 1 else "around"
    else:
        spacer.scale(nodes, "padding", *_SIDES)
        where = "inside"
    summary = N_("left more space {where}") if factor > 1 else N_("left less space {where}")
    summary = summary if factor else N_("left no space {where}")
    summary = N_("left {length} space {where}") if job.length else summary
    place = where if side or where in ("between", "around", "inside") else "in"
    summary = _(summary, length=job.length, where=labels.located(place, target.label))
    return Change(styler.splices(), summary, target, moves=True)


def leading(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    given = re.search(r"\b[12](?:\.\d+)?\b", job.wish.gist)

    def line_height(node: Node) -> str:
        written = page.style(node, "line-height")
        now = float(written) if re.fullmatch(r"\d\.?\d*", written) else _in_em(page, node, written)
        return given[0] if given else f"{max(1, (now or 1.2) + 0.25 * job.wish.amount):.2g}"

    headings = job.outline.levels.keys() - target.nodes
    nodes = [node for node in holders(page, target.nodes, "line-height") if node not in headings]
    styler.set(nodes, "line-height", line_height)
    summary = _("tightened the line spacing of {part}", part=target.label)
    if job.wish.amount > 0:
        summary = _("opened up the line spacing of {part}", part=target.label)
    return Change(styler.splices(), summary, target, moves=True)


def tracking(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)

    def gap(node: Node) -> str:
        now = _in_em(page, node, page.style(node, "letter-spacing"))
        return job.length or f"{round(now + 0.05 * job.wish.amount, 2) if job.wish.amount else 0}em"

    styler.set(holders(page, target.nodes, "letter-spacing"), "letter-spacing", gap)
    summary = _("tightened the letter spacing of {part}", part=target.label)
    if job.wish.amount > 0:
        summary = _("opened up the letter spacing of {part}", part=target.label)
    return Change(styler.splices(), summary, target, moves=True)


def _space_sections(job: Job, spacer: Spacer, target: Target) -> None:
    page = job.page
    parts = [p.nodes for p in job.outline.sections if target.is_page or p.nodes[0] in target.nodes]
    for_margin = [nodes[0] for nodes in parts if len(nodes) > 1]  # a bare heading and its text
    for_padding = [_padded(page, nodes[0]) for nodes in parts if len(nodes) == 1]
    spacer.scale(for_padding if parts else target.nodes, "padding", "top", "bottom")
    spacer.scale(for_margin, "margin", "top")
    if target.is_page:
        spacer.set_apart(job.outline.role("card"))


def _padded(page: Page, section: Node) -> Node:
    """A section's padding is often on the one wrapper inside it."""
    is_bare = not pixels(page.style(section, "padding-top"))
    return section.children[0] if is_bare and len(section.children) == 1 else section


def _in_em(page: Page, node: Node, length: str) -> float:
    size = page.font_size(node) or 16
    return pixels(length, size) / size * (-1 if length.startswith("-") else 1)
