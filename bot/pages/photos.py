"""Put photos into a page, changing nothing else in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

from bot.core.errors import PocketdeskError
from bot.core.translation import N_, _, ngettext
from bot.media.apart import lend, run_apart
from bot.media.photos import Photo
from bot.pages import labels, target
from bot.pages.browser import Browser
from bot.pages.edit.checks import refuse_damage
from bot.pages.edit.job import Change
from bot.pages.outline import Outline
from bot.pages.page import Page, look_at
from bot.pages.source import Node, Splice, splice
from bot.pages.target import Target

MAX_PAGE_BYTES = 10_000_000

_WIDE = "display:block;width:100%;height:auto;margin:1rem 0;border-radius:var(--radius,8px)"
_BANNER = f"{_WIDE};max-height:22rem;object-fit:cover"
_LOGO = "width:auto;height:auto;max-width:60%;max-height:8rem;margin:0 0 1rem"
_TILE = "display:block;width:100%;height:auto;aspect-ratio:1;object-fit:cover"
_GRID = "display:grid;gap:12px;grid-template-columns:repeat(auto-fit,minmax(140px,1fr))"
_SHADE = "background:linear-gradient(#0009,#0009)"
# What names the photos or the act, and so is no part of the page.
_NOT_A_PLACE = re.compile(r"\b(?:photo|picture|pic|image)s?\b|^\w+\b|\b(?:page|draft|site)\b")


@dataclass(frozen=True)
class Placed:
    html: str
    summary: str
    """Completes "I …"."""
    picture: bytes | None


async def place_photos(
    html: str, photos: Sequence[Photo], request: str, browser: Browser
) -> Placed | None:
    """Put them where the request says. None means that it names no place in this page."""
    job = partial(_place, html, photos, request, lend(browser))
    return await run_apart(job, what="that page", warm=True)


async def _place(
    html: str, photos: Sequence[Photo], request: str, browser: Browser
) -> Placed | None:
    before = await look_at(html, browser)
    edit = _plan(Outline(before), photos, request.casefold())
    if edit is None:
        return None
    result = splice(html, edit.splices)
    if len(result) > MAX_PAGE_BYTES:
        raise PocketdeskError(
            _(
                "That would take the page over {most} MB. Remove some photos first.",
                most=MAX_PAGE_BYTES // 10**6,
            )
        )
    first = min(change.start for change in edit.splices)

    def shown(page: Page) -> Node | None:
        holders = page.source.select("img[src^='data:'], [style*='url(data:']")
        ours = (n for n in holders if photos[0].data_url in n.get("src") + n.get("style"))
        return next((node for node in ours if node.end > first and page.shows(node)), None)

    def top(page: Page) -> int:
        drawn = page.drawn.get(shown(page) or page.body)
        return max(drawn.box.top - 200, 0) if drawn else 0

    after = await look_at(result, browser, picture_from=top)
    if not shown(after):
        raise PocketdeskError(_("The photo wouldn't show there, so I left the page as it was."))
    refuse_damage(before, after, edit)
    return Placed(result, edit.summary, after.picture)


def _plan(outline: Outline, photos: Sequence[Photo], words: str) -> Change | None:
    if re.search(r"\b(?:background|backdrop|behind)\b", words):
        return _behind_header(outline, _only(photos, N_("background")))
    if re.search(r"\blogo\b", words):
        return _in_header(outline, _only(photos, N_("logo")), "logo")
    if re.search(r"\b(?:gallery|album)\b", words):
        return _in_gallery(outline, photos)
    found = target.mentioned(outline, _NOT_A_PLACE.sub(" ", words))
    place = found[0] if len(found) == 1 and not found[0].is_page else None
    is_up_top = re.search(r"\b(?:header|hero|banner|cover|top|main)\b", words)
    if is_up_top and not (place and place.role == "section"):
        return _in_header(outline, _only(photos, N_("header image")), "header image")
    return _beside(outline, photos, place, words) if place else None


def _only(photos: Sequence[Photo], role: str) -> Photo:
    if len(photos) > 1:
        raise PocketdeskError(
            _("The {role} is one photo. Reply to the one you want, and ask again.", role=_(role))
        )
    return photos[0]


def _image(photo: Photo, alt: str, rules: str, name: str = "photo") -> str:
    return (
        f'<img class="{name}" alt="{escape(alt)}" width="{photo.width}" height="{photo.height}"'
        f' style="{rules}" src="{photo.data_url}">'
    )


def _swap(old: Node, markup: str) -> Splice:
    # A <picture>'s other sources would win over the new image.
    old = old.parent if old.parent and old.parent.tag == "picture" else old
    return Splice(old.start, old.end, markup)


def _in_header(outline: Outline, photo: Photo, role: str) -> Change:
    source, is_logo = outline.source, role == "logo"
    name = role.replace(" ", "-")
    markup = _image(photo, role.capitalize(), _LOGO if is_logo else _BANNER, name)
    tops = [*source.select(f"img.{name}"), *outline.role("hero"), *outline.role("header")]
    inside = [node for top in tops for node in top.walk() if node.written]
    if old := next((n for n in inside if n.tag == "img" and _is_logo(n) == is_logo), None):
        return Change(
            [_swap(old, markup)],
            _("replaced the logo") if is_logo else _("replaced the header image"),
        )
    if stand_in := next((node for node in inside if "hero-art" in node.classes), None):
        change = _swap(stand_in, markup)
    elif title := outline.first("title"):
        eyebrows = [node for node in inside if "eyebrow" in node.classes]
        change = source.insert_before(min([*eyebrows, title], key=lambda node: node.start), markup)
    else:
        change = Splice(source.body.inner_start, source.body.inner_start, markup)
    return Change([change], _("added the logo") if is_logo else _("added the header image"))


def _is_logo(image: Node) -> bool:
    named = " ".join(node.get("class") + node.get("id") for node in image.lineage())
    return "logo" in f"{named} {image.get('alt')}".lower()


def _behind_header(outline: Outline, photo: Photo) -> Change:
    header = outline.first("hero") or outline.first("header")
    if header is None or not header.written:
        raise PocketdeskError(
            _("This page has no header to put it behind. Try “put it at the top”.")
        )
    page, source = outline.page, outline.source

    def styled(node: Node, rules: str) -> Splice:
        own = re.sub(rf";?{re.escape(_SHADE)}.*?;color:#fff", "", node.get("style")).rstrip("; ")
        return source.set_attribute(node, "style", f"{own};{rules}".lstrip(";"))

    # Words that stand on the header's own ground must now stand out from a dark one.
    unreadable = [
        node
        for node in page.worded_in([header])
        if node is not header and node.written and page.text_colour(node).is_dark
        if not any(page.paint(n) for n in node.lineage() if n is not header and header.holds(n))
    ]
    changes = [styled(header, f"{_SHADE},url({photo.data_url}) center/cover;color:#fff")]
    changes += [styled(node, "color:#fff") for node in unreadable]
    return Change(
        changes, _("put the photo behind the header, darkened so that the words stay readable")
    )


def _in_gallery(outline: Outline, photos: Sequence[Photo]) -> Change:
    source, count = outline.source, len(photos)
    added = ngettext("added {n} photo to the gallery", "added {n} photos to the gallery", count)
    grid = next(iter(source.select("div.gallery, div.photos")), None)
    named = target.find(outline, "the gallery section")
    if grid:
        # Stand-ins give way to real photos, along with the note that asks for them.
        stale = [n for n in grid.children if any("placeholder" in i.classes for i in n.walk())]
        if stale and grid.parent:
            stale += [node for node in grid.parent.children if "note" in node.classes]
        changes = [source.append(grid, _tiles(photos)), *(source.remove([n]) for n in stale)]
        return Change(changes, added)
    if named and named[0].heading:
        return Change([source.insert_after(named[0].heading, _grid(photos))], added)
    markup = f'<section id="gallery">\n<h2>Gallery</h2>\n{_grid(photos)}\n</section>'
    if outline.sections:
        change = source.insert_after(outline.sections[-1].nodes[-1], markup)
    elif footer := outline.first("footer"):
        change = source.insert_before(footer, markup)
    else:
        change = source.append(source.body, markup)
    added = ngettext("added {n} photo in a new gallery", "added {n} photos in a new gallery", count)
    return Change([change], added)


def _tiles(photos: Sequence[Photo]) -> str:
    return "\n".join(
        f'<figure style="margin:0">{_image(p, "Photo", _TILE)}</figure>' for p in photos
    )


def _grid(photos: Sequence[Photo], name: str = "gallery") -> str:
    return f'<div class="{name}" style="{_GRID}">\n{_tiles(photos)}\n</div>'


def _beside(outline: Outline, photos: Sequence[Photo], place: Target, words: str) -> Change:
    source, first, last = outline.source, place.nodes[0], place.nodes[-1]
    alt = outline.name(place.heading or first)
    markup = _image(photos[0], alt, _WIDE) if len(photos) == 1 else _grid(photos, "photo-grid")
    images = [node for top in place.nodes for node in top.walk() if node.tag == "img"]
    if len(images) == 1 and re.search(r"\b(?:replace|swap|change|instead)\b", words):
        return Change(
            [_swap(images[0], markup)], _("replaced the photo in {part}", part=place.label)
        )
    is_under = re.search(r"\b(?:under|below|beneath|after)\b", words)
    if re.search(r"\b(?:above|before|over|bottom$)\b", words):
        change, where = source.insert_before(first, markup), "above"
    elif place.heading and place.role == "section" and not is_under:
        change, where = source.insert_after(place.heading, markup), "to"
    elif is_under or not last.children or re.fullmatch(r"p|h\d|ul|ol|table", last.tag):
        change, where = source.insert_after(last, markup), "under"
    else:
        change, where = source.append(last, markup), "to"
    where = labels.located(where, place.label)
    return Change(
        [change],
        ngettext("added {n} photo {where}", "added {n} photos {where}", len(photos), where=where),
    )
