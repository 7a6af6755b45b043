"""Which elements need a text style so that all the text in a part takes it."""

from collections.abc import Sequence

from bot.pages.page import Page
from bot.pages.source import Node, everything_in, outermost

# Browsers style these themselves, so they do not inherit the property.
_CONTROLS = ("button", "input", "select", "textarea")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "th", "b", "strong")
_OWN_BY_DEFAULT = {
    "color": ("a", *_CONTROLS),
    "font-weight": (*_HEADINGS, *_CONTROLS),
    "text-decoration": ("a", *_CONTROLS),
    "text-align": ("th",),
}


def sets_its_own(page: Page, node: Node, name: str) -> bool:
    if declared := page.sheet.declared(node, name):
        return declared != "inherit"
    return node.tag in _OWN_BY_DEFAULT.get(name, _CONTROLS)


def holders(page: Page, nodes: Sequence[Node], name: str) -> list[Node]:
    """`nodes`, and those inside them that would not inherit the property."""
    tops = outermost(nodes)
    texts = [
        node
        for node in everything_in(tops)
        if node in page.worded
        or node.tag in _CONTROLS
        or (not page.shows(node) and page.source.own_text(node))  # as in a closed menu
    ]
    with_text = {above for node in texts for above in node.lineage()}
    inside = [node for top in tops for node in top.walk() if node in with_text and node is not top]
    return [*tops, *(node for node in inside if sets_its_own(page, node, name))]


def origin(page: Page, node: Node, name: str) -> Node:
    """The element that `node` has the property from, looking no further than its backdrop."""
    return next(
        above
        for above in node.lineage()
        if above is page.body or page.paint(above) or sets_its_own(page, above, name)
    )
