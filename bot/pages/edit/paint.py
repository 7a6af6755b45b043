"""Colouring one part, and keeping text readable on it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.core.translation import _
from bot.pages import labels
from bot.pages.colour_names import calm_colour, family, named_colour
from bot.pages.colours import BLACK, WHITE, Colour, colours_in
from bot.pages.compose.themes import theme_of
from bot.pages.edit import palette
from bot.pages.edit.errors import EditError
from bot.pages.edit.inherit import holders, origin
from bot.pages.edit.job import IT, Change, Job
from bot.pages.edit.sizes import size
from bot.pages.edit.styler import Styler
from bot.pages.lexicon import table
from bot.pages.page import Page
from bot.pages.source import Node, Splice, everything_in
from bot.pages.target import Target, find

LEAST_CONTRAST = 3
_FILL = "-webkit-text-fill-color"  # outranks `color`, and is how gradient text is made
_NEAR_BLACK = Colour(0.07, 0.07, 0.07)
_NEXT_COLOUR = {"blue": "forest green", "green": "purple", "purple": "teal", "teal": "burgundy"}


def colour(job: Job) -> Change:
    target, wish = job.target(), job.wish
    on_background = _means_background(job.page, target, wish.detail)
    if not wish.amount:
        summary = _("removed the background of {part}", part=target.label)
        return _background(job, target, None, "none", summary)
    if target.is_page and _means_main_colour(job, target):
        return palette.recolour(job)
    now = _current(job.page, target, on_background)
    name = wish.value or _NEXT_COLOUR.get(family(now), "navy")
    wanted, css = (calm_colour if on_background else named_colour)(name) or (now, now.css)
    if wish.other:
        each = find(job.outline, wish.other)
        colours = {_current(job.page, one, _means_background(job.page, one, "")) for one in each}
        like = each[0] if len(colours) == 1 else job.find(wish.other)
        wanted = _current(job.page, like, _means_background(job.page, like, ""))
        css, name = wanted.css, _("the colour of {part}", part=like.label)
    if not on_background:
        return _text(job, target, wanted, css, name)
    subject = _("the page background") if target.is_page else target.label
    return _background(job, target, wanted, css, labels.made(subject, name))


def shade(job: Job) -> Change:
    target, wish = job.target(), job.wish
    word = "lighter" if wish.amount > 0 else "darker"
    whole_scheme = wish.detail in ("dark", "light") and (target.is_page or wish.where == IT)
    crosses_over = (
        target.is_page and job.page.is_dark == (wish.amount > 0) and abs(wish.amount) >= 1
    )
    if (whole_scheme or crosses_over) and not wish.other and target.role != "text":
        return palette.scheme(job)
    on_background = _means_background(job.page, target, wish.other)
    if on_background and (pictured := [*filter(job.page.has_picture, _surfaces(job.page, target))]):
        return _veiled(job, replace(target, nodes=tuple(pictured)), word)
    now = _current(job.page, target, on_background)
    lightness = now.hsl[2] + 0.12 * wish.amount
    if wish.detail in ("dark", "light"):
        lightness = min(lightness, 0.16) if wish.amount < 0 else max(lightness, 0.9)
    wanted = now.with_lightness(lightness)
    if on_background:
        return _background(job, target, wanted, wanted.css, labels.made(target.label, word))
    return _text(job, target, wanted, wanted.css, word)


def _veiled(job: Job, target: Target, word: str) -> Change:
    """A background picture stays, under a shadow that fills its box."""
    styler, shadow = Styler(job.page), job.page.style(target.nodes[0], "box-shadow")
    now = next((veil for veil, *_span in colours_in(shadow) if "inset" in shadow), BLACK.faded(0))
    level = now.alpha * (-1 if now.is_dark else 1) + 0.3 * job.wish.amount
    veil = (WHITE if level > 0 else BLACK).faded(min(0.85, abs(level)))
    styler.set(target.nodes, "box-shadow", f"inset 0 0 0 200vmax {veil.css}")
    return Change(styler.splices(), labels.made(target.label, word), target)


def gradient(job: Job) -> Change:
    page, wish, target = job.page, job.wish, job.target()
    if wish.amount <= 0:
        return _flattened(page, target)
    if target.is_page and wish.where != "page" and "background" not in wish.gist:
        target = job.find("header")
    stops = [named[0] for name in wish.other.split(",") if (named := named_colour(name))]
    first = stops[0] if stops else _current(page, target, on_background=True)
    hue, saturation, lightness = first.hsl
    rest = stops[1:] or [Colour.from_hsl(hue + 30, max(saturation, 0.4), lightness - 0.1)]
    css = f"linear-gradient(135deg, {', '.join(stop.css for stop in (first, *rest))})"
    return _background(job, target, None, css, _("gave {part} a gradient", part=target.label))


def _flattened(page: Page, target: Target) -> Change:
    painted, styler = filter(page.paint, everything_in(target.nodes)), Styler(page)
    graded = tuple(node for node in painted if "gradient" in page.style(node, "background-image"))
    if not graded:
        raise EditError(_("There is no gradient on {part}.", part=target.label))
    styler.set(graded, "background", lambda n: (page.backdrops(n) or page.paint(n))[0].css)
    summary = _("replaced the gradient with a flat colour")
    return Change(styler.splices(), summary, replace(target, nodes=graded))


def hover(job: Job) -> Change:
    target = job.target()
    target = job.find("buttons") if target.is_page else target
    styler = Styler(job.page)
    if not (named := named_colour(job.wish.value)):
        styler.set(target.nodes, "transform", "translateY(-2px)", state=":hover")
        styler.set(target.nodes, "filter", "brightness(1.12)", state=":hover")
    elif _means_background(job.page, target, ""):
        styler.set(target.nodes, "background", named[1], state=":hover")
        styler.set(target.nodes, "color", _ink_for([named[0]]).css, state=":hover")
    else:
        styler.set(target.nodes, "color", named[1], state=":hover")
    remark = _("It shows under a mouse pointer, so not in the picture.")
    return Change(
        styler.splices(),
        _("gave {part} a hover effect", part=target.label),
        target,
        remark,
        rehearse=True,
    )


def contrast(job: Job) -> Change:
    """Answers "it's hard to read": stronger text where it is weak, or else larger."""
    target, page = job.target(), job.page
    weak = [node for node in page.worded_in(target.nodes) if page.contrast(node) < 7]
    splices = strengthened(page, weak, 9)
    if not splices or job.attempt:
        return size(replace(job, wish=replace(job.wish, amount=0.5), attempt=0))
    return Change(splices, _("raised the contrast of {part}", part=target.label), target)


def strengthened(page: Page, nodes: Sequence[Node], ratio: float = 4.5) -> list[Splice]:
    """Make the text of `nodes` readable on what lies behind it, keeping its hue if it has one."""
    by_origin: dict[Node, list[Colour]] = defaultdict(list)
    for node in nodes:
        by_origin[origin(page, node, "color")] += page.backdrops(node)
    groups = defaultdict(list)
    for node, backdrops in by_origin.items():
        now = page.text_colour(node)
        tinted = now.readable_on(backdrops, ratio)
        keeps_hue = now.chroma > 0.25 and tinted.chroma > 0.15 and not page.paint(node)
        groups[(tinted if keeps_hue else _ink_for(backdrops)).css].append(node)
    styler = Styler(page)
    for css, group in groups.items():
        styler.set(group, "color", css)
    return styler.splices()


def like_their_neighbours(before: Page, after: Page) -> list[Splice]:
    """No contrast can be worked out on a picture, so new text there follows the old."""
    styler, old = Styler(after), set(before.worded.values())
    pictured = [node for node in after.drawn if node in after.worded and not after.backdrops(node)]
    for node in (each for each in pictured if after.worded[each] not in old):
        picture = next(filter(after.has_picture, node.lineage()), after.body)
        if peers := [n for n in pictured if after.worded[n] in old and picture.holds(n)]:
            ink = after.text_colour(max(peers, key=after.font_size))
            if ink.is_dark != after.text_colour(node).is_dark:
                styler.set([node], "color", ink.css)
    return styler.splices()


def _ink_for(backdrops: Sequence[Colour]) -> Colour:
    return max((WHITE, _NEAR_BLACK, BLACK), key=lambda ink: min(4.5, *map(ink.contrast, backdrops)))


def _means_main_colour(job: Job, target: Target) -> bool:
    """A strong colour for "it" or "everything" replaces the page's own; a pale one is a ground."""
    if job.wish.detail or job.wish.where == "page" or target.role == "text":
        return False
    named = named_colour(job.wish.value)
    is_strong = not named or (named[0].chroma > 0.12 and named[0].hsl[2] < 0.8)
    return is_strong and palette.main_colour(job.outline) is not None


def _means_background(page: Page, target: Target, aspect: str) -> bool:
    if aspect:
        return aspect == "background"
    if target.role == "text":
        return False
    first = target.nodes[0]
    is_bare_heading = len(target.nodes) == 1 and first.tag in ("h1", "h2") and not page.paint(first)
    is_surface = table("words")["roles"].get(target.role, {}).get("surface", False)
    is_box = bool(page.paint(first)) or first.tag == "canvas" or len(page.worded_in([first])) > 2
    return not is_bare_heading and (is_surface or (is_box and target.role in ("", "item", "label")))


def _current(page: Page, target: Target, on_background: bool) -> Colour:
    if on_background:
        return (page.backdrops(_surfaces(page, target)[-1]) or [WHITE])[0]
    first = (page.worded_in(target.nodes) or target.nodes)[0]
    return page.text_colour(first).over((page.backdrops(first) or [BLACK])[0])


def _surfaces(page: Page, target: Target) -> list[Node]:
    """The target's elements, and whatever inside them is painted over most of one."""

    def hides(node: Node, top: Node) -> bool:
        if not (page.paint(node) or page.has_picture(node)):
            return False
        if node.parent is top and top.tag == "tr":
            return True
        if node not in page.drawn or top not in page.drawn:
            return page.source.text(node) == page.source.text(top)
        inner, outer = page.drawn[node].box, page.drawn[top].box
        ground = page.backdrops(top)[:1]
        plain_band = top is page.body and any(
            c.distance(g) < 0.2 for c in page.paint(node) for g in ground
        )
        return inner.width >= outer.width * 0.97 and (inner.area > outer.area * 0.7 or plain_band)

    inside = [n for top in target.nodes for n in top.walk() if n is not top and hides(n, top)]
    return [*target.nodes, *inside]


def _background(job: Job, target: Target, wanted: Colour | None, css: str, summary: str) -> Change:
    page, styler = job.page, Styler(job.page)
    if target.is_page and wanted and theme_of(page.html):
        if wanted.is_dark != page.is_dark:
            palette.flip(page, styler, to_dark=wanted.is_dark)
        band = wanted.with_lightness(wanted.hsl[2] - 0.04)
        styler.set([page.source.root], "--bg", css)
        styler.set([page.source.root], "--soft", band.css)
        return Change(styler.splices(), summary, target, paints=wanted)
    surfaces = _surfaces(page, target)
    if target.is_page and page.paint(page.source.root):
        surfaces.append(page.source.root)
    styler.set(surfaces, "background", css)
    rimmed = [node for node in surfaces if wanted and _has_its_colour_as_a_rim(job, node)]
    styler.set(rimmed, "border-color", css)
    for node in surfaces:
        if overlay := node in page.drawn and page.drawn[node].overlay:
            alphas = [found.alpha for found, *_span in colours_in(overlay[1])]
            if "url(" in overlay[1] or min(alphas[1:] or alphas, default=0) > 0.3:
                styler.set([node], "background", "none", state=overlay[0])
    remark = _("That takes the place of its background picture.") * any(
        map(page.has_picture, surfaces)
    )
    return Change(styler.splices(), summary, target, remark, paints=wanted)


def _has_its_colour_as_a_rim(job: Job, node: Node) -> bool:
    page = job.page
    rims = [rim for rim, *_span in colours_in(page.style(node, "border-top-color")) if rim.alpha]
    if not rims or page.style(node, "border-top-width") in ("", "0px"):
        return False
    return job.outline.is_in(node, "button") or any(
        rims[0].distance(c) < 0.1 for c in page.paint(node)
    )


def _text(job: Job, target: Target, wanted: Colour, css: str, name: str) -> Change:
    page, styler, named = job.page, Styler(job.page), set(target.nodes)

    def takes_it(node: Node) -> bool:
        """Buttons keep their own colours, and so do bands that the new one would not suit."""
        if node in named or page.backdrops(node) == page.backdrops(target.nodes[0]):
            return True
        suits = min(map(wanted.contrast, page.backdrops(node)), default=0) >= 4.5
        return suits and not job.outline.is_in(node, "button")

    by_shade: dict[Colour | None, list[Node]] = defaultdict(list)
    for node in filter(takes_it, holders(page, target.nodes, "color")):
        by_shade[_readable(page, node, wanted, name)].append(node)
    if not any(by_shade):
        raise EditError(
            _(
                "{colour} text would be hard to read on that background. Pick another colour, "
                "or change the background in the same message.",
                colour=labels.look_called(name).capitalize(),
            )
        )
    for found in filter(None, by_shade):
        styler.set(by_shade[found], "color", css if found == wanted else found.css)
        filled = [node for node in by_shade[found] if page.sheet.winner(node, _FILL)]
        styler.set(filled, _FILL, "currentColor")
    remark = ""
    if None in by_shade:
        remark = _("Where that would be hard to read, I used the old colour.")
    elif by_shade.keys() - {wanted}:
        remark = _("Where that would be hard to read, I used the nearest shade that isn't.")
    is_surface = job.wish.detail == "text" and target.role != "text"
    summary = labels.made(
        _("the text of {part}", part=target.label) if is_surface else target.label, name
    )
    return Change(styler.splices(), summary, target, remark, chose_text_colour=True)


def _readable(page: Page, node: Node, wanted: Colour, name: str) -> Colour | None:
    """`wanted`, or for a named colour its nearest readable shade; None if there is none."""
    texts = [n for n in page.worded_in([node]) if page.text_colour(n) == page.text_colour(node)]
    backdrops = list({below for text in texts or [node] for below in page.backdrops(text)})
    is_an_icon = not (texts or page.source.text(node) or node.tag in ("input", "textarea"))
    if not backdrops or (is_an_icon and min(map(wanted.contrast, backdrops)) > 1.3):
        return wanted
    if name[0] == "#" or "(" in name or family(wanted) in ("white", "black"):
        return wanted if min(map(wanted.contrast, backdrops)) >= LEAST_CONTRAST else None
    needed = max(map(page.contrast_needed, texts or [node]))
    nearest = wanted.readable_on(backdrops, needed)
    washed_out = nearest.chroma < 0.2 < wanted.chroma
    return wanted.readable_on(backdrops, LEAST_CONTRAST) if washed_out else nearest
