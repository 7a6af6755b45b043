"""Whether a change did what it set out to do, and nothing else."""

import io
import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from bot.core.reply import excerpt
from bot.core.translation import N_, _
from bot.pages.colours import Colour
from bot.pages.edit.errors import EditError, Unseen
from bot.pages.edit.job import Change
from bot.pages.edit.paint import LEAST_CONTRAST
from bot.pages.freeform.source import ends_mid_tag
from bot.pages.lexicon import table, words_of
from bot.pages.page import INHERITED, Drawn, Page
from bot.pages.source import Node, everything_in

NO_DIFFERENCE = N_("That made no difference that I can see; it may be like that already.")
HIDDEN = N_("That part is hidden when the page opens, so I can't check a change to it.")
SLIGHT = 40  # pixels of overflow
_WORD = re.compile(r"<\w+>|\w+")
_OF_TEXT = frozenset(
    name
    for name in table("watched")["properties"]
    if INHERITED.fullmatch(name) or re.match("-webkit-text|border.*color", name)
)
_THINGS = {
    "img": N_("a picture"),
    "input": N_("a field"),
    "button": N_("a button"),
    "canvas": N_("the canvas"),
    "video": N_("a video"),
}


def refuse_damage(before: Page, after: Page, change: Change) -> None:
    if new := [error for error in after.script_errors if error not in before.script_errors]:
        raise EditError(_("That broke the page's script ({error}).", error=excerpt(new[0], 100)))
    if ends_mid_tag(after.html) and not ends_mid_tag(before.html):
        raise EditError(_("That left the page's markup unfinished."))
    if _is_wider(before, after, change):
        raise EditError(_("That would push the page off the side of a phone's screen."))
    if lost := _lost(before, after, change):
        raise EditError(_("That would have made {thing} disappear.", thing=lost))
    if faint := [node for node in weakened(before, after) if after.contrast(node) < LEAST_CONTRAST]:
        raise EditError(
            _("That would make “{text}” hard to read.", text=excerpt(after.worded[faint[0]], 30))
        )


def require_effect(before: Page, after: Page, change: Change, focus: Sequence[Node]) -> None:
    was = change.target.nodes if change.target else [before.body]
    now = focus if change.target else [after.body]
    if change.shows:
        took = change.shows(after)
    elif change.says:
        texts = (after.source.text(node) or after.worded[node] for node in after.worded_in(now))
        took = "".join(words_of(change.says)) in "".join(words_of(" ".join(texts)))
        took = took and any(map(after.shows, focus))
    elif not after.drawn or change.rehearse:
        took = True
    else:
        took = _appearance(before, was) != _appearance(after, now)
        took = took and (not change.moves or _geometry(before, was) != _geometry(after, now))
    if not took:
        raise Unseen(_(NO_DIFFERENCE if any(map(before.shows, was)) else HIDDEN))
    first = next(filter(after.shows, focus), focus[0])
    if change.paints and after.picture and not _is_in_picture(after, first, change.paints):
        raise EditError(_("The new colour doesn't show: something else is painted over it."))


def weakened(before: Page, after: Page) -> list[Node]:
    """Text that the change left short of WCAG AA, and worse than it was."""
    short = [
        n
        for n in after.worded
        if _is_seen(after, n)
        and after.contrast(n) < 4.5
        and after.contrast(n) < after.contrast_needed(n)
    ]
    was: dict[tuple[str, str], float] = {}
    for node, text in before.worded.items() if short else ():
        if _is_seen(before, node):
            for key in ((node.tag, text), (node.tag, f".{node.get('class')}")):
                was[key] = min(before.contrast(node), was.get(key, math.inf))

    def earlier(node: Node) -> float:
        """Its contrast before; if its words are new, that of whatever stood in its place."""
        if (key := (node.tag, after.worded[node])) in was:
            return was[key]
        same_shape = len(before.source.nodes) == len(after.source.nodes)
        if same_shape:
            return before.contrast(before.source.nodes[node.index])
        if node.script_text is None:  # New words must be readable, however faint their neighbours.
            return LEAST_CONTRAST + 0.05
        return min(LEAST_CONTRAST, was.get((node.tag, f".{node.get('class')}"), math.inf))

    return [node for node in short if after.contrast(node) < earlier(node) - 0.05]


def _is_seen(page: Page, node: Node) -> bool:
    """Not in the middle of a very long table, which is checked by its ends."""
    return node in page.drawn or not page.drawn


def _is_wider(before: Page, after: Page, change: Change) -> bool:
    """On a page that already scrolls sideways, new words are not what made it too wide."""
    if before.overflow > SLIGHT and not change.moves:
        return False
    if before.overflow > 1:
        return after.overflow > before.overflow * 1.5 + SLIGHT * (not change.moves)
    return after.overflow > before.overflow + 1 or len(_cut_off(after)) > len(_cut_off(before))


def _lost(before: Page, after: Page, change: Change) -> str:
    """Something that was on show, lies outside the splices, and is on show no longer."""
    cuts = [] if change.keeps_words else sorted(s for s in change.splices if s.end > s.start)
    ends = list(accumulate((cut.end for cut in cuts), max))

    def is_cut(node: Node) -> bool:
        spans = before.source.own_spans(node) or [(node.start, node.start + 1)]
        nearest = ((bisect_right(ends, start), end) for start, end in spans)
        return any(at < len(cuts) and cuts[at].start < end for at, end in nearest)

    hidden = set(everything_in(change.target.nodes)) if change.target and change.hides else set()
    seen = _contents(before, before.drawn or before.source.nodes)
    kept = [(node, text) for node, text in seen if not (node in hidden or is_cut(node))]
    missing = _tally(kept) - _tally(_contents(after, after.drawn or after.source.nodes))
    if missing:  # It may only have moved out of the part that is drawn.
        missing = _tally(kept) - _tally(_contents(after, after.source.nodes))
    for node, text in kept if missing else ():
        if not missing.keys().isdisjoint(_WORD.findall(text)):
            return _(_THINGS[node.tag]) if text == f"<{node.tag}>" else f"“{excerpt(text, 30)}”"
    drew, draws = (any(n.script_text is not None for n in page.drawn) for page in (before, after))
    is_removal = change.hides or not any(one.text for one in change.splices)
    return _("what the script draws") if drew and not draws and not is_removal else ""


def _contents(page: Page, among: Iterable[Node]) -> list[tuple[Node, str]]:
    """The written text, pictures and controls that are on show."""
    faded = {node for node, drawn in page.drawn.items() if drawn.faded}
    nodes = [node for node in among if node.script_text is None and node not in faded]
    texts = [(node, page.source.own_text(node)) for node in nodes if node in page.worded]
    return [*texts, *((n, f"<{n.tag}>") for n in nodes if n.tag in _THINGS and page.shows(n))]


def _tally(contents: list[tuple[Node, str]]) -> Counter[str]:
    return Counter(word for _node, text in contents for word in _WORD.findall(text))


def _cut_off(page: Page) -> list[Node]:
    """Text across an edge of the screen that can't be scrolled to, as the page hides overflow."""
    inks = ((node, drawn.ink) for node, drawn in page.drawn.items() if node in page.worded)
    edges = (-2, page.view.width + 2)
    beyond = (node for node, ink in inks if any(ink.left < edge < ink.right for edge in edges))
    return [
        n
        for n in beyond
        if not any(page.style(a, "overflow-x") in ("auto", "scroll") for a in n.lineage())
    ]


def _shown_in(page: Page, tops: Iterable[Node]) -> list[Node]:
    return [node for top in tops for node in top.walk() if node in page.drawn and page.shows(node)]


def _appearance(page: Page, tops: Iterable[Node]) -> list[object]:
    """A text style on a wrapper counts only where some text takes it."""

    def telling(node: Node, drawn: Drawn) -> object:
        has_border = any(drawn.style[f"border-{side}-width"] != "0px" for side in ("top", "bottom"))
        if drawn.text or has_border or not node.children:
            return drawn
        return replace(drawn, style={k: v for k, v in drawn.style.items() if k not in _OF_TEXT})

    return [telling(node, page.drawn[node]) for node in _shown_in(page, tops)]


def _geometry(page: Page, tops: Iterable[Node]) -> list[object]:
    """Margins move a part's neighbours, so the page's own height counts too."""
    nodes = [page.source.root, *_shown_in(page, tops)]
    return [(page.drawn[node].box, page.drawn[node].ink) for node in nodes]


def _is_in_picture(page: Page, node: Node, wanted: Colour) -> bool:
    """Whether enough of the element, as photographed, is that colour."""
    from PIL import Image

    if wanted.alpha < 1 or not page.picture or node not in page.drawn:
        return True
    picture, box = Image.open(io.BytesIO(page.picture)), page.drawn[node].box
    scale, top = picture.width / page.view.width, box.top - page.picture_top
    edges = (box.left, top, box.right, top + box.height)
    left, top, right, bottom = (
        min(max(0, round(edge * scale)), limit)
        for edge, limit in zip(edges, picture.size * 2, strict=True)
    )
    if right <= left or bottom <= top:
        return True
    grid = picture.resize((30, 40), Image.Resampling.NEAREST, (left, top, right, bottom)).tobytes()
    seen = [Colour(*(part / 255 for part in grid[at : at + 3])) for at in range(0, len(grid), 3)]
    share = sum(colour.distance(wanted) < 0.1 for colour in seen) / len(seen)
    return share >= (0.01 if node is page.body else 0.15)
