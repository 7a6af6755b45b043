"""Telling parts apart by how people describe them: "grey", "big", "three"."""

from collections import Counter

from bot.pages.colour_names import family, might_be_called, named_colour
from bot.pages.colours import BLACK
from bot.pages.lexicon import table
from bot.pages.page import Page
from bot.pages.source import Node

LARGE = frozenset({"big", "large", "huge", "giant", "biggest", "largest"})
_SMALL = frozenset({"small", "tiny", "smaller", "thin", "short", "long", "wide"})
_UNCHECKED = frozenset({"bright", "pale", "plain", "square", "circular"})
TEXTS = ("text", "paragraph", "subtitle", "intro")
BOXES = ("section", "card", "hero", "header", "footer", "band")


def is_a_look(word: str) -> bool:
    known = (LARGE, _SMALL, _UNCHECKED, table("words")["counts"], ("dark", "light"))
    return any(word in each for each in known) or named_colour(word) is not None


def looking(page: Page, nodes: list[Node], looks: set[str], role: str) -> list[Node]:
    """Those of that colour, of that size, and in a group of that number."""
    counts = table("words")["counts"]

    def size(node: Node) -> float:
        is_measured = node in page.drawn and role not in (*TEXTS, "heading", "title")
        return page.drawn[node].box.area if is_measured else page.font_size(node)

    for word in looks - LARGE - _SMALL - _UNCHECKED - counts.keys():
        name = family(named[0]) if (named := named_colour(word)) else word
        nodes = [node for node in nodes if name in _hues(page, node, role)]
    if looks & (LARGE | {"small", "tiny"}) and (sizes := [*map(size, nodes)]):
        most, is_large = 0.9 * max(sizes), bool(looks & LARGE)
        nodes = [
            n for n, own in zip(nodes, sizes, strict=True) if (own >= most) == is_large
        ] or nodes
    for count in (counts[word] for word in looks & counts.keys()):
        depths = Counter(node.depth for node in nodes)
        nodes = [node for node in nodes if count in (depths[node.depth], len(nodes))]
    return nodes


def _hues(page: Page, node: Node, role: str) -> set[str]:
    first = (page.worded_in([node]) or [node])[0]
    below = page.backdrops(first)
    if role in BOXES or role == "nav":
        colours = page.backdrops(node) if page.paint(node) else below
    else:
        ink = page.text_colour(first).over((below or [BLACK])[0])
        colours = [ink] if role in TEXTS and node.tag != "hr" else page.paint(node) or [ink]
    return {name for colour in colours for name in might_be_called(colour)}
