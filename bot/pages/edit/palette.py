"""Changing colours across the page, where they are written: dark or light, one hue for another."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from bot.core.translation import _
from bot.pages import labels
from bot.pages.colour_names import calm_colour, family, might_be_called, named_colour
from bot.pages.colours import Colour, colours_in, parse_colour
from bot.pages.css import Declaration, Rule, variables_in
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.styler import Styler
from bot.pages.outline import Outline
from bot.pages.page import Page
from bot.pages.source import Splice, splice
from bot.pages.target import whole_page

Recolouring = Callable[[Colour], Colour]
_CHANNELS = re.compile(r"\d{1,3}(,? ?)\b\d{1,3}\1\b\d{1,3}")  # a variable for rgb(var(--x))
_SLATE = Colour(0.28, 0.33, 0.41)


def scheme(job: Job) -> Change:
    page, to_dark = job.page, job.wish.amount < 0
    if page.is_dark == to_dark:
        raise EditError(
            _("The page is already dark.") if to_dark else _("The page is already light.")
        )
    styler = Styler(page)
    flip(page, styler, to_dark=to_dark)
    return Change(
        styler.splices(),
        _("switched the page to dark colours")
        if to_dark
        else _("switched the page to light colours"),
        whole_page(job.outline),
        shows=lambda after: after.is_dark == to_dark,
    )


def flip(page: Page, styler: Styler, *, to_dark: bool) -> None:
    """Turn light grounds dark and their text light, or the reverse. Strong colours stay."""
    sheet, root = page.sheet, page.source.root
    ways = _darkening if to_dark else _lightening
    uses: dict[str, dict[str, list[tuple[Rule, Declaration]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for rule, declaration in sheet.declarations():
        if role := _role(page, rule, declaration, ways("ground")):
            _apply(styler, rule, declaration, declaration.value, ways(role))
            for name in variables_in(declaration.value):
                uses[name][role].append((rule, declaration))
    for rule, declaration in sheet.declarations():
        if not (roles := uses.get(declaration.name)):
            continue
        # A variable follows its main use; any other use gets the colour it needs spelt out.
        main = max(roles, key=lambda role: (role != "kept", len(roles[role])))
        value = _resolved(page, rule, declaration)
        _apply(styler, rule, declaration, value, ways(main))
        for role, users in roles.items():
            if _mapped(value, ways(role)) != _mapped(value, ways(main)):
                for user, used in users:
                    styler.rewrite(user, used, _mapped(_resolved(page, user, used), ways(role)))
    styler.set([root], "color-scheme", "dark" if to_dark else "light")
    if to_dark and not (page.paint(page.body) or page.paint(root)):
        styler.set([page.body], "background", "#16181d")
    if to_dark and not (sheet.winner(page.body, "color") or sheet.winner(root, "color")):
        styler.set([page.body], "color", "#e8eaed")


def recolour(job: Job) -> Change:
    """One hue for another; the old one is the page's main colour unless it is named."""
    wish, styler = job.wish, Styler(job.page)
    old, new = named_colour(wish.other), calm_colour(wish.value)
    main = old[0] if old else main_colour(job.outline)
    own = main_colour(job.outline) if old else None
    main = own if own and wish.other in might_be_called(own) else main  # A reddish orange is both.
    wanted = new[0] if new else _SLATE if old or not main else _turned(main)
    name = wish.value or ("slate grey" if wanted == _SLATE else family(wanted))
    was = labels.look_called(wish.other)
    if not recolour_into(job.outline, styler, main, wanted) and old:
        raise EditError(_("I can't find any {colour} in the page's colours.", colour=was))
    summary = labels.made(_("the main colour"), name)
    if old:
        summary = _("changed the {colour} to {new}", colour=was, new=labels.look_called(name))
    return Change(styler.splices(), summary, whole_page(job.outline))


def greyscale(job: Job) -> Change:
    """Each colour becomes the grey of the same luminance, so every contrast stays as it was."""
    page, target, styler = job.page, job.target(), Styler(job.page)

    def grey(colour: Colour) -> Colour:
        level = max(0, 1.055 * colour.luminance ** (1 / 2.4) - 0.055)
        return Colour(level, level, level, colour.alpha) if colour.chroma else colour

    for rule, declaration in page.sheet.declarations() if target.is_page else ():
        if _holds_colours(declaration):
            _apply(styler, rule, declaration, declaration.value, grey)
    styler.set(
        job.outline.role("image") if target.is_page else target.nodes, "filter", "grayscale(1)"
    )
    return Change(styler.splices(), labels.made(target.label, "black and white"), target)


def recolour_into(outline: Outline, styler: Styler, old: Colour | None, new: Colour) -> bool:
    """Whether the page had the old colour. Without one, headings and buttons take the new."""
    page = outline.page
    if old is None:
        styler.set(outline.role("heading"), "color", new.css)
        styler.set(outline.role("button"), "background", new.css)
        return False
    written = Counter(found for found in _written(page) if _is_like(found, old))
    if not written:
        return False
    strongest = max(written, key=lambda found: (found.chroma > 0.2, written[found]))
    anchor = old if old in written else strongest
    hue, saturation, lightness = new.hsl

    def shifted(found: Colour) -> Colour:
        if not _is_like(found, old):
            return found
        _hue, own_saturation, own = found.hsl
        is_tint = not 0.17 < own < 0.8 and found != anchor
        own = own if is_tint else min(0.8, max(0.15, lightness + (own - anchor.hsl[2]) * 0.6))
        strength = min(own_saturation, saturation) if is_tint else saturation
        return new if found == anchor else Colour.from_hsl(hue, strength, own, found.alpha)

    for rule, declaration in page.sheet.declarations():
        if _holds_colours(declaration):
            _apply(styler, rule, declaration, declaration.value, shifted)
    return True


def main_colour(outline: Outline) -> Colour | None:
    page = outline.page
    painted = (
        c
        for role in ("hero", "header", "button")
        for n in outline.role(role)
        for c in page.paint(n)
    )
    inked = (page.text_colour(node) for node in outline.role("heading"))
    candidates = [*painted, *inked, *_written(page)]
    return next((found for found in candidates if found.chroma > 0.12 and found.alpha == 1), None)


def _turned(colour: Colour) -> Colour:
    hue, saturation, lightness = colour.hsl
    return Colour.from_hsl(hue + 140, saturation, lightness)


def _is_like(found: Colour, old: Colour) -> bool:
    if old.chroma < 0.045:
        return family(found) == family(old) and found.alpha == 1
    return found.chroma > 0.03 and (family(found) == family(old) or found.hue_gap(old) < 18)


def _holds_colours(declaration: Declaration) -> bool:
    prefixes = ("--", "background", "border", "outline", "fill", "stroke")
    name = declaration.name
    return "font" not in name and (name.startswith(prefixes) or name.endswith(("color", "shadow")))


def _written(page: Page) -> Iterator[Colour]:
    for _rule, declaration in page.sheet.declarations():
        if _holds_colours(declaration):
            yield from (found for found, *_span in colours_in(declaration.value))


def _role(page: Page, rule: Rule, declaration: Declaration, ground: Recolouring) -> str:
    """What a declaration colours. Text on a ground that stays is "kept"."""
    if declaration.name.startswith("background"):
        return "ground"
    if declaration.name.startswith(("border", "outline")):
        return "line"
    if declaration.name != "color":
        return ""
    below = [b for node in page.sheet.reach(rule) for b in page.backdrops(node) or [_SLATE]]
    return "kept" if below and all(ground(found) == found for found in below) else "text"


def _darkening(role: str) -> Recolouring:
    def change(colour: Colour) -> Colour:
        hue, saturation, light = colour.hsl
        pale = light > 0.75 and colour.chroma < 0.3 and colour.alpha > 0.5
        if role in ("ground", "line") and pale:
            level = max(0.08, 0.15 - (1 - light) * 1.2) if role == "ground" else 0.26
            return Colour.from_hsl(hue, min(saturation, 0.22), level, colour.alpha)
        if role == "text" and colour.luminance < 0.3:
            return colour.with_lightness(max(1 - light * 0.7, 0.72))
        return colour

    return change


def _lightening(role: str) -> Recolouring:
    def change(colour: Colour) -> Colour:
        hue, saturation, light = colour.hsl
        dim = light < 0.3 and colour.chroma < 0.2 and colour.alpha > 0.5
        if role in ("ground", "line") and dim:
            level = 1 - light * 0.35 if role == "ground" else 0.85
            return Colour.from_hsl(hue, min(saturation, 0.4), level, colour.alpha)
        if role == "text" and colour.luminance > 0.16:
            return colour.with_lightness(min(1.05 - light, 0.34))
        return colour

    return change


def _resolved(page: Page, rule: Rule, declaration: Declaration) -> str:
    node = next(iter(page.sheet.reach(rule)), page.source.root)
    return page.sheet.resolve(node, declaration.value) or declaration.value


def _mapped(value: str, change: Recolouring) -> str:
    if (channels := _CHANNELS.fullmatch(value)) and (old := parse_colour(f"rgb({value})")):
        return channels[1].join(str(round(part * 255)) for part in change(old)[:3])
    swaps = ((change(found), found, start, end) for found, start, end in colours_in(value))
    return splice(value, (Splice(a, b, new.css) for new, old, a, b in swaps if new != old))


def _apply(
    styler: Styler, rule: Rule, declaration: Declaration, value: str, change: Recolouring
) -> None:
    if (new := _mapped(value, change)) != value:
        styler.rewrite(rule, declaration, new)
