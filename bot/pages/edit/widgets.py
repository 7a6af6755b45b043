"""Ready-made working parts, which a small model would get wrong."""

import re
from html import escape

from bot.core.translation import N_, _, speaking
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.structure import placed
from bot.pages.edit.styler import add_css
from bot.pages.lexicon import table
from bot.pages.outline import Outline
from bot.pages.source import Node, Splice
from bot.pages.target import Target

_NAMES = {
    "dark-toggle": N_("a dark mode button"),
    "back-to-top": N_("a back-to-top link"),
    "share-button": N_("a share button"),
    "print-button": N_("a print button"),
    "search-box": N_("a search box"),
}


# Translators: these stand on a page's buttons and fields.
_ON_THE_PAGE = (
    *(N_("Switch between dark and light"), N_("Back to top"), N_("Share"), N_("Print")),
    *(N_("Copy this address:"), N_("Search")),
)


def widget_named(text: str) -> str | None:
    matching = (
        name for name, one in table("widgets").items() if re.search(one["match"], text, re.I)
    )
    return next(matching, None)


def button_class(outline: Outline) -> str:
    """The attribute that makes a new button look like the page's own."""
    attributes = (_first_class(node, ' class="{}"') for node in outline.role("button"))
    return next(filter(None, attributes), "")


def widget(job: Job) -> Change:
    source, recipe = job.page.source, table("widgets")[job.wish.other]
    name = _(_NAMES[job.wish.other])
    if source.select(f"#{job.wish.other}"):
        raise EditError(_("The page already has {thing}.", thing=name))
    markup = recipe["html"].strip().replace("{button}", button_class(job.outline))
    with speaking(job.page.language):
        for words in _ON_THE_PAGE:
            markup = re.sub(f'(?<=[">]){words}(?=["<])', escape(_(words), quote=False), markup)
    anchor, footer = job.target(), job.outline.first("footer")
    if recipe["place"] == "list":
        arrival = _above_a_list(job, anchor, markup)
    elif recipe["place"] == "foot" and not anchor.is_page:
        arrival = placed(job, markup, job.wish.detail, anchor)
    elif recipe["place"] == "foot" and footer:
        arrival = source.insert_before(footer, markup)
    else:
        arrival = source.append(source.body, markup)
    styles = [add_css(job.page, recipe["css"])] if "css" in recipe else []
    is_scripted = "onclick" in markup or "<script" in markup
    return Change([arrival, *styles], _("added {things}", things=name), rehearse=is_scripted)


def _above_a_list(job: Job, anchor: Target, markup: str) -> Splice:
    if not (items := job.outline.within("item", anchor.nodes) or job.outline.role("item")):
        raise EditError(_("There is no list or table on the page to search."))
    first = items[0]
    selector = (
        "tr:has(td)" if first.tag == "tr" else f"{first.tag}{_first_class(first, '.{}')}:not(nav *)"
    )

    def can_stand_before(node: Node) -> bool:
        in_a_list = node.parent and node.parent.tag in ("ul", "ol", "tbody", "table")
        return node.written and not in_a_list and not job.page.lays_out(node.parent, "grid", "flex")

    holder = next(filter(can_stand_before, first.lineage()), first)
    return job.page.source.insert_before(holder, markup.replace("{items}", selector))


def _first_class(node: Node, form: str) -> str:
    is_plain = node.classes and re.fullmatch(r"[a-zA-Z][\w-]*", node.classes[0])
    return form.format(node.classes[0]) if is_plain else ""
