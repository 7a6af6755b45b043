"""Where a link or a button leads."""

from html import escape

from bot.core.reply import excerpt
from bot.core.translation import _
from bot.pages import labels
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.wording import href_for
from bot.pages.lexicon import pattern
from bot.pages.page import Page
from bot.pages.source import Node, Splice, is_inline
from bot.pages.target import find


def link(job: Job) -> Change:
    source, target, url = job.page.source, job.target(), address_of(job, job.wish.value)
    if target.is_page:
        target = job.find("link" if job.outline.role("link") else "button")
    nodes = job.in_source(target.nodes)[: 1 if target.role == "section" else None]
    splices, anchors = [], dict.fromkeys(filter(None, map(_anchor_of, nodes)))
    for node in (node for node in nodes if not _anchor_of(node)):
        wraps = node.tag in ("button", "img") or is_inline(node)
        start, end = (node.start, node.end) if wraps else (node.inner_start, node.inner_end)
        splices += [Splice(start, start, f'<a href="{escape(url)}">'), Splice(end, end, "</a>")]

    def is_linked(after: Page) -> bool:
        return any(n.get("href") == url and after.shows(n) for n in after.source.select("a"))

    return Change(
        [*splices, *(source.set_attribute(anchor, "href", url) for anchor in anchors)],
        _("linked {part} to {link}", part=target.label, link=url),
        None if splices else target,
        shows=is_linked,
    )


def address_of(job: Job, given: str) -> str:
    """A page beside this one, any kind of address, or a section of this page."""
    if href := given if pattern("local_link").fullmatch(given) else href_for(given):
        return href
    parts = [each.nodes[0] for each in find(job.outline, given) if each.role == "section"]
    if len(parts) == 1 and parts[0].get("id"):
        return f"#{parts[0].get('id')}"
    raise EditError(
        _(
            "I couldn't read “{text}” as the {label}. Check it for a slip.",
            text=excerpt(given, 40),
            label=labels.bare(labels.called("link")),
        )
    )


def _anchor_of(node: Node) -> Node | None:
    return next((each for each in (*node.lineage(), *node.walk()) if each.tag == "a"), None)
