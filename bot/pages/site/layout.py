"""The markup that makes composed pages one site: its header, navigation, footer and links."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from urllib.parse import quote, unquote

from bot.core.errors import PocketdeskError
from bot.core.translation import _, pgettext, speaking
from bot.pages.compose.language import language_of
from bot.pages.compose.section import slug, unique_id
from bot.pages.head import kept_true
from bot.pages.source import Node, Source, Splice, splice
from storage.drafts import Page, Stored

CONTACT_LINKS = "a:is([href^='tel:'], [href^='mailto:'], [href*='wa.me/'])"
_FRAME = ("title", "style", "header", "header nav", "h1", "main", "footer")
_CSS = """
body { display: flex; flex-direction: column; min-height: 100vh; }
main { flex: 1; }
nav a[aria-current] { text-decoration: underline; text-underline-offset: 0.4em; }
.brief { padding-bottom: 3rem; }
:where(.brief) nav { margin-bottom: 1.25rem; }
footer a { display: inline-block; padding: 0.3rem 0; color: inherit; }
"""


@dataclass(frozen=True)
class NewPage:
    name: str
    moved: Sequence[str] = ()
    """The ids of the home page's sections that go to it."""
    html: str = ""
    css: str = ""


def stem_of(name: str) -> str:
    return slug(name) or "page"


def survey(home: Page) -> tuple[str, dict[str, str], set[str]]:
    """What the site is about, its home page's headings by id, and what its other pages take."""
    source = _framed(home.html)
    about = " - ".join(source.text(node) for node in source.select("h1, .tagline"))
    own = {
        n.parent.get("id"): source.text(n) for n in source.select("main > [id] > h2") if n.parent
    }
    taken = {posixpath.splitext(posixpath.basename(path))[0] for path in home.paths}
    for path in home.paths[1:]:
        taken |= {node.get("id") for node in Source(home.at(path).html).select("main > [id]")}
    return about, own, taken


def spread(home: Page, new: Sequence[NewPage]) -> Page:
    """The site with these pages added, all of them linked from every page."""
    folder, home_file = posixpath.split(home.path)
    taken = {posixpath.splitext(posixpath.basename(path))[0] for path in home.files}
    files = [f"{unique_id(stem_of(each.name), taken)}.html" for each in new]
    links = dict(zip(files, (each.name for each in new), strict=True))
    pages = {path: home.at(path).html for path in home.paths}
    if len(pages) == 1:
        with speaking(language_of(home.html)):
            links = {home_file: pgettext("page", "Home"), **links}
        pages[home.path] = _as_a_site(_framed(home.html))
    source = _framed(pages[home.path])
    sections = {node.get("id"): node for node in source.select("main > [id]")}
    for file, each in zip(files, new, strict=True):
        markup = [source.outer(sections[at]) for at in each.moved if at in sections]
        pages[posixpath.join(folder, file)] = _inner(source, each, [*markup, each.html])
    moved = [sections[at] for each in new for at in each.moved if at in sections]
    pages[home.path] = splice(source.html, [source.remove([node]) for node in moved])
    sources = {path: Source(html) for path, html in pages.items()}
    places = {
        node.get("id"): quote(posixpath.basename(path))
        for path in sources
        for node in sources[path].select("main [id]")
    }
    site = replace(home, others={**dict.fromkeys(pages, Stored(b"", "utf-8")), **home.others})
    for path, source in sources.items():
        splices = [
            *_navigation(source, posixpath.basename(path), links),
            *_relinked(source, places),
        ]
        site = site.at(path).with_html(kept_true(splice(source.html, splices)))
    return site.at(home.path)


def without_page(site: Page, path: str) -> Page:
    """The site without that page, or the links to it. Its home page is then in view."""
    for each in site.paths:
        site = site.at(each)
        source = Source(site.html)
        links = [node for node in source.select("a[href]") if leads_to(each, node) == path]
        site = site.with_html(splice(site.html, [_unlinked(source, node) for node in links]))
    site = site.at(site.paths[0])
    return replace(site, others={at: each for at, each in site.others.items() if at != path})


def leads_to(path: str, link: Node) -> str:
    """The path that a link on the page at `path` leads to."""
    href = unquote(link.get("href").partition("#")[0].partition("?")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), href)).lstrip("/")


def _unlinked(source: Source, link: Node) -> Splice:
    """A link in a sentence leaves its words."""
    if link.parent is None or source.own_text(link.parent):
        return Splice(link.start, link.end, source.inner(link))
    is_alone = link.parent.tag == "li" and len(link.parent.children) == 1
    return source.remove([link.parent if is_alone else link])


def _framed(html: str) -> Source:
    source = Source(html)
    if lost := [part for part in _FRAME if not source.select(part)]:
        raise PocketdeskError(
            # Translators: {tag} is the name of an HTML element.
            _("I can't add pages, as the home page has lost its {tag}.", tag=lost[0])
        )
    return source


def _frame(source: Source) -> list[Node]:
    return [source.select(part)[0] for part in _FRAME]


def _as_a_site(source: Source) -> str:
    """With the ways to get in touch in its footer, which every page will have."""
    _title, style, *_between, footer = _frame(source)
    there = {node.get("href") for node in source.select("footer a")}
    reach = {
        node.get("href"): source.text(node)
        for node in reversed(source.select(f"main {CONTACT_LINKS}"))
        if node.get("href") not in there and "sample" not in node.classes
    }
    lines = [f'<p><a href="{escape(to)}">{escape(reach[to])}</a></p>' for to in reversed(reach)]
    css = Splice(style.inner_end, style.inner_end, _CSS)
    return splice(source.html, [css, *(source.append(footer, line) for line in lines)])


def _inner(home: Source, page: NewPage, sections: Sequence[str]) -> str:
    """The home page with a smaller header, and other sections."""
    title, style, header, nav, name, main, _footer = _frame(home)
    ornaments = [node for node in header.children if not (node.holds(nav) or node.holds(name))]
    css = "" if page.css in home.html else page.css
    body = "".join(f"\n\n{each}" for each in sections if each)
    return splice(
        home.html,
        [
            Splice(title.inner_start, title.inner_start, f"{escape(page.name)} · "),
            Splice(style.inner_end, style.inner_end, css),
            home.set_attribute(header, "class", f"{header.get('class')} brief".strip()),
            *(home.remove([node]) for node in ornaments),
            Splice(main.inner_start, main.inner_end, f"{body}\n\n"),
        ],
    )


def _navigation(source: Source, here: str, links: dict[str, str]) -> list[Splice]:
    """Links to pages take the place of links to sections."""
    splices = [source.remove([node]) for node in source.select("header nav > a[href^='#']")]
    for node in source.select(f"header nav a[aria-current]:not([href='{quote(here)}'])"):
        splices += source.drop_attribute(node, "aria-current")
    current = {here: ' aria-current="page"'}
    markup = "".join(
        f'\n    <a href="{quote(file)}"{current.get(file, "")}>{escape(name)}</a>'
        for file, name in links.items()
    )
    for nav in source.select("header nav")[:1]:
        end = nav.inner_start + len(source.inner(nav).rstrip())
        splices.append(Splice(end, end, markup))
    return splices


def _relinked(source: Source, places: dict[str, str]) -> list[Splice]:
    """Links to a section follow it to its page."""
    own, splices = {node.get("id") for node in source.select("[id]")}, []
    for link in source.select("a[href*='#']"):
        file, _mark, at = link.get("href").partition("#")
        if at in places and at not in own and ":" not in file:
            splices.append(source.set_attribute(link, "href", f"{places[at]}#{at}"))
    return splices
