"""The size of text and of boxes."""

import re
from dataclasses import replace
from functools import partial

from bot.core.translation import _
from bot.pages import labels
from bot.pages.css import pixels
from bot.pages.edit.errors import EditError
from bot.pages.edit.inherit import holders
from bot.pages.edit.job import Change, Job
from bot.pages.edit.spacing import Spacer
from bot.pages.edit.styler import Styler
from bot.pages.page import Page
from bot.pages.source import Node, everything_in, is_inline, outermost
from bot.pages.target import Target

_PICTURES = ("img", "svg", "canvas", "video", "iframe")
_PADDED = ("button", "card", "header", "hero", "footer")
_WORDS = {"width": ("narrower", "wider"), "height": ("shorter", "taller")}
_SMALLEST_TEXT = 9


def size(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    inside, icons = everything_in(target.nodes), set(job.outline.role("icon"))
    pictures = outermost(node for node in inside if node.tag in _PICTURES)
    has_text = any(page.wording(node) or node.tag == "input" for node in inside)
    has_glyphs = not icons.isdisjoint(inside)
    if pictures and (not has_text or set(target.nodes) <= set(pictures)):
        is_wrapper = target.role in ("logo", "icon", "social", "link")
        boxes = tuple(pictures) if is_wrapper else target.nodes
        return replace(_box(job, replace(target, nodes=boxes), "width", "height"), target=target)
    if not (has_text or has_glyphs):
        return _box(job, target, "width", "height")
    nodes, named = holders(page, target.nodes, "font-size"), set(outermost(target.nodes))
    if job.length:
        named.update(job.outline.role("paragraph"))
        plain = [n for n in nodes if n in named or not (target.is_page or n in job.outline.levels)]
        styler.set(plain, "font-size", job.length)
        return Change(
            styler.splices(),
            _("set {part} to {new}", part=target.label, new=job.length),
            target,
            moves=True,
        )
    factor = job.factor(step=1.14 if target.is_page else 1.25)
    if max(map(page.font_size, nodes)) * factor < _SMALLEST_TEXT:
        raise EditError(_("Any smaller and it couldn't be read."))

    def follows_its_parent(node: Node) -> bool:
        return bool(re.search(r"\d(em|%)", page.sheet.declared(node, "font-size")))

    def scaled(node: Node) -> str:
        return f"{round(page.font_size(node) * factor)}px"

    nodes = [node for node in nodes if node in named or not follows_its_parent(node)]
    styler.set(nodes, "font-size", scaled, factor=factor)
    if target.role == "logo":
        styler.set(pictures, "width", partial(_resized, page, "width", factor), factor=factor)
        styler.set(pictures, "height", "auto")
    if target.role in _PADDED:
        padded = [node for node in target.nodes if page.sheet.winner(node, "padding")]
        Spacer(page, styler, factor).scale(padded, "padding", "top", "bottom")
    label = _("the text") if target.is_page else target.label
    summary = labels.made(label, "bigger" if factor > 1 else "smaller")
    return Change(styler.splices(), summary, target, moves=True)


def width(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    if not target.is_page:
        return _box(job, target, "width")
    factor = job.factor()
    if limited := [n for n in page.source.nodes if pixels(page.style(n, "max-width")) > 450]:
        styler.set(
            limited, "max-width", job.length or "44rem", factor=None if job.length else factor
        )
    elif factor < 1 or job.length:
        styler.set_all(target.nodes, {"max-width": job.length or "44rem", "margin-inline": "auto"})
    summary = labels.made(_("the page"), _WORDS["width"][factor > 1])
    return Change(styler.splices(), summary, target, _("A phone is too narrow to show it."))


def height(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    first, factor = target.nodes[0], job.factor(step=1.56)
    if job.wish.value == "100vh":
        styler.set_all(target.nodes, {"min-height": "100vh", "box-sizing": "border-box"})
        return Change(
            styler.splices(),
            _("made {part} fill the screen", part=target.label),
            target,
            moves=True,
        )
    is_fixed = page.sheet.winner(first, "height") or page.sheet.winner(first, "min-height")
    if is_fixed or first.tag in _PICTURES or job.length:
        return _box(job, target, "height")
    Spacer(page, styler, factor).scale(target.nodes, "padding", "top", "bottom")
    summary = labels.made(target.label, _WORDS["height"][factor > 1])
    return Change(styler.splices(), summary, target, moves=True)


def _box(job: Job, target: Target, *dimensions: str) -> Change:
    page, styler, factor, nodes = job.page, Styler(job.page), job.factor(), target.nodes
    exact = "100%" if job.wish.value == "100%" else job.length
    boxes = [node for node in nodes if node.tag not in _PICTURES]
    for dimension in dimensions:
        has_least = dimension == "height" and page.sheet.winner(nodes[0], "min-height")
        name = "min-height" if has_least else dimension
        if dimension != dimensions[0] and not boxes:
            styler.set(nodes, name, "auto")  # a picture keeps its proportions
        elif exact:
            styler.set(nodes, name, exact)
        else:
            styler.set(nodes, name, partial(_resized, page, dimension, factor), factor=factor)
    inline = [n for n in boxes if is_inline(n) and page.style(n, "display") in ("", "inline")]
    styler.set(inline, "display", "inline-block")
    styler.set(boxes, "box-sizing", "border-box")
    if "width" in dimensions and (factor > 1 or exact):
        styler.set(nodes, "max-width", "100%")
        frames = [
            n.parent for n in nodes if n.tag == "img" and n.parent and not n.parent.children[1:]
        ]
        for name in ("max-width", "width", "height"):
            fixed = [n for n in frames if page.sheet.declared(n, name).endswith("px")]
            grown = partial(_resized, page, name.removeprefix("max-"), factor)
            styler.set(fixed, name, grown, factor=factor)
        styler.set([n for n in nodes if page.sheet.winner(n, "max-height")], "max-height", "none")
    words = _WORDS[dimensions[0]] if len(dimensions) == 1 else ("smaller", "bigger")
    word = exact.replace("100%", "full width") or words[factor > 1]
    return Change(styler.splices(), labels.made(target.label, word), target, moves=True)


def _resized(page: Page, dimension: str, factor: float, node: Node) -> str:
    if node in page.drawn:
        now = getattr(page.drawn[node].box, dimension)
    else:
        now = pixels(page.style(node, dimension) or f"{node.get(dimension)}px") or 200
    return f"{round(now * factor)}px"
