"""Corners, shadows and borders."""

import re
from dataclasses import replace

from bot.core.reply import listed
from bot.core.translation import N_, _
from bot.pages import labels
from bot.pages.colour_names import named_colour
from bot.pages.css import pixels
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.palette import main_colour
from bot.pages.edit.styler import Styler
from bot.pages.source import Node, everything_in
from bot.pages.target import Target

_TEXT_ROLES = ("title", "heading", "subheading", "subtitle", "text", "paragraph", "link", "price")
_PILL = "999px"


def corners(job: Job) -> Change:
    page, wish, styler = job.page, job.wish, Styler(job.page)
    target = _boxes(job, "card", "button", "image", "input")

    def written(node: Node) -> str:
        return page.style(node, "border-top-left-radius")

    def radius(node: Node) -> str:
        now = min(pixels(written(node)), 40)
        if (
            node.tag == "img"
            and wish.amount > 0
            and (wish.value == _PILL or wish.detail == "round")
        ):
            return "50%"
        if wish.amount > 0:
            return job.length or f"{round(max(now * 1.6, now + 10 * wish.amount))}px"
        return f"{round(now / 2)}px" if wish.amount else "0"

    # What is a pill or a circle already can get no rounder.
    rounder = wish.amount > 0 and not wish.value
    nodes = [n for n in target.nodes if not (rounder and re.search("99|50%", written(n)))]
    styler.set(nodes, "border-radius", radius)
    summary = (
        N_("rounded the corners of {part}")
        if wish.amount > 0
        else N_("tightened the corners of {part}")
    )
    summary = summary if wish.amount else N_("squared the corners of {part}")
    return Change(styler.splices(), _(summary, part=target.label), target)


def shadow(job: Job) -> Change:
    page, wish, styler = job.page, job.wish, Styler(job.page)
    if not wish.amount:
        return _without(job, N_("removed the shadows from {part}"), "box-shadow", "text-shadow")
    target = _boxes(job, "card", "button", "image")
    first, on_text = target.nodes[0], target.role in _TEXT_ROLES
    name = "text-shadow" if on_text else "box-shadow"
    if wish.value == "glow":
        own = page.text_colour(first) if on_text else main_colour(job.outline)
        styler.set(target.nodes, name, f"0 0 16px {_tint(job) or (own.css if own else 'gold')}")
        return Change(styler.splices(), _("made {part} glow", part=target.label), target)
    blur, summary = 6.0 if on_text else 14.0, N_("gave {part} a shadow")
    if lengths := re.findall(r"([\d.]+)px", page.style(first, name)):
        blur = max(8, *map(float, lengths)) * 1.5**wish.amount
        summary = (
            N_("gave {part} a stronger shadow")
            if wish.amount > 0
            else N_("gave {part} a softer shadow")
        )
    alpha = 0.4 if on_text else min(0.4, max(0.08, 0.12 + 0.08 * wish.amount))
    ink = _tint(job) or f"rgba(0, 0, 0, {alpha:.2f})"
    styler.set(target.nodes, name, f"0 {round(blur / 3)}px {round(blur)}px {ink}")
    return Change(styler.splices(), _(summary, part=target.label), target)


def border(job: Job) -> Change:
    page, wish, styler = job.page, job.wish, Styler(job.page)
    if not wish.amount:
        return _without(job, N_("removed the borders from {part}"), "border")
    target, said, tint = _boxes(job, "card"), wish.gist.lower(), _tint(job)
    tables = [node for node in target.nodes if node.tag == "table"]
    cells = [node for node in everything_in(tables) if node.tag in ("td", "th")]
    line = re.search("dashed|dotted", said)

    def stroke(node: Node) -> str:
        now = pixels(page.style(node, "border-top-width"))
        if re.search("thick|big|wide|strong|more", said):
            width = now + 2
        elif now and not (tint or line):
            width = now + (1 if wish.amount > 0 else -1)
        else:
            width = now or (2 if tint else 1)
        old = page.style(node, "border-top-color") if now and page.drawn else "currentColor"
        size = job.length or f"{max(1, round(width))}px"
        return f"{size} {line[0] if line else 'solid'} {tint or old}"

    side = re.search(r"\b(?:(top|above)|bottom|below|under\w*)\b", said)
    name = "border" if not side else "border-top" if side[1] else "border-bottom"
    styler.set(cells or target.nodes, name, stroke)
    styler.set(tables, "border-collapse", "collapse")
    summary = _("gave {part} a border", part=target.label)
    if tint:
        colour = ",".join(map(labels.look_called, wish.other.split(",")))
        summary = _("gave {part} a {colour} border", part=target.label, colour=colour)
    return Change(styler.splices(), summary, target)


def _without(job: Job, summary: str, *names: str) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    for name in names:
        inside = everything_in(target.nodes)
        having = [n for n in inside if page.sheet.declared(n, name) not in ("", "none", "0")]
        styler.set(
            having or [n for n in target.nodes if n.tag in ("button", "input")], name, "none"
        )
    return Change(styler.splices(), _(summary, part=target.label), target)


def _tint(job: Job) -> str:
    named = named_colour(job.wish.other.partition(",")[0])
    return named[1] if named else ""


def _boxes(job: Job, *roles: str) -> Target:
    """The target; for the whole page, the things on it that have edges."""
    target = job.target()
    if not target.is_page or target.role == "text":
        return target
    present = [role for role in roles if job.outline.role(role)]
    nodes = [node for role in present for node in job.outline.role(role)]
    nodes = nodes or [node for node in job.page.source.nodes[1:] if job.page.paint(node)]
    if not nodes:
        raise EditError(_("The page has no cards, buttons or pictures. Name the part you mean."))
    first, *others = [labels.called(role, plural=True) for role in present or ["box"]]
    label = listed([first, *map(labels.bare, others)])
    return replace(target, nodes=tuple(nodes), label=label, role="card")
