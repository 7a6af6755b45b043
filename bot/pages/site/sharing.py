"""What pages have in common, and making one page's change to it on another.

It parses them, so use it in `run_apart`."""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import takewhile

from bot.pages.browser import Browser
from bot.pages.edit import checks
from bot.pages.edit.errors import EditError
from bot.pages.edit.follow_up import recalled
from bot.pages.edit.glance import Glance
from bot.pages.edit.job import Change
from bot.pages.edit.requests import Edit, RemovePart, SetWords
from bot.pages.head import kept_true
from bot.pages.outline import Outline
from bot.pages.page import Page, look_at
from bot.pages.site.layout import CONTACT_LINKS
from bot.pages.source import Node, Splice, everything_in, outermost, splice

_FRAME = ("nav", "header", "footer", "sidebar")
_KINDS = ("heading", "subheading", "paragraph", "link", "button", "card")
_TOKEN = re.compile(r"<?[^<>{};\n]*[>{};\n]?")
_CONTEXTS = ((6, 6), (0, 4), (4, 0), (1, 1), (0, 0))  # tokens before and after a change


class _Framed:
    """A page as its frame, which others may share, and the rest."""

    def __init__(self, html: str) -> None:
        self.outline = Outline(Page(html))
        self.source = self.outline.source
        self.frame = {role: node for role in _FRAME if (node := self.outline.first(role))}
        self.tops = {r: n for r, n in self.frame.items() if n in outermost(self.frame.values())}

    @cached_property
    def rest(self) -> str:
        cuts = [Splice(0, self.source.body.inner_start)]
        return splice(
            self.source.html, cuts + [self.source.remove([n]) for n in self.tops.values()]
        )

    @cached_property
    def content(self) -> list[object]:
        """All but its looks."""
        scripts = [self.source.outer(node) for node in self.source.scripts]
        return [self.source.text(self.source.body), len(self.source.nodes), scripts]

    @cached_property
    def marks(self) -> set[str]:
        """The words and pictures in its frame, and its ways to get in touch."""
        nodes = [node for node in everything_in(self.tops.values()) if not node.children]
        return {self.mark(n) for n in nodes if self.mark(n) != f"{n.tag} "} | self.contacts

    @cached_property
    def contacts(self) -> set[str]:
        return {node.get("href") for node in self.source.select(CONTACT_LINKS)}

    def mark(self, node: Node) -> str:
        return f"{node.tag} {self.source.text(node)}{node.get('src')}"

    def markup(self, part: str) -> str:
        """Of the head, without the tags that only repeat the page's own words."""
        if part != "head":
            return self.source.outer(self.tops[part])
        repeats = self.source.select("head > :is(meta[content], #page-facts)")
        return self.source.excerpt(self.source.head, [self.source.remove([n]) for n in repeats])

    def wording(self, role: str) -> str | None:
        return self.source.text(self.frame[role]) if role in self.frame else None


def sharers(
    edit: Edit, before: str, after: str, note: dict[str, object], others: dict[str, str]
) -> list[str]:
    """Those of `others`, by path, that also have what the edit changed."""
    was, now = _Framed(before), _Framed(after)
    pages = ((path, _Framed(html)) for path, html in others.items())
    is_in_frame = was.rest == now.rest
    if gone := was.marks - now.marks:
        in_frame_too = any(was.wording(role) != now.wording(role) for role in was.frame)
        is_new_contact = bool(now.contacts - was.contacts)
        is_shared = is_in_frame or (
            isinstance(edit, SetWords | RemovePart) and (in_frame_too or is_new_contact)
        )
        return [path for path, page in pages if gone & page.marks] if is_shared else []
    if was.content != now.content:
        role = next((r for r in was.frame if was.wording(r) != now.wording(r)), None)
        if not (is_in_frame and role):
            return []
        return [path for path, page in pages if page.wording(role) == was.wording(role)]
    _, target = recalled(now.outline.page, note)
    if target is None or target.is_page:
        return [*others]
    if target.role in _KINDS and edit.part.endswith("s") and Glance(now.outline).is_role(edit.part):
        return [path for path, page in pages if page.outline.role(target.role)]
    if role := next((r for r, node in now.frame.items() if node in target.nodes), None):
        return [path for path, page in pages if role in page.frame]
    if not set(target.nodes) <= set(everything_in(now.tops.values())):
        return []
    mark = now.mark(target.nodes[0])
    return [p for p, page in pages if mark in map(page.mark, everything_in(page.tops.values()))]


async def carried(
    before: str, after: str, other: str, browser: Browser, series: Hashable
) -> str | None:
    """`other` with the very same change, if that fits it and passes the editor's checks."""
    was, now, page = _Framed(before), _Framed(after), _Framed(other)
    if was.rest != now.rest or was.tops.keys() != now.tops.keys():
        return None
    splices = []
    for part in ("head", *was.tops):
        old, new = (each.markup(part) for each in (was, now))
        if old != new:
            node = page.source.head if part == "head" else page.frame.get(part)
            if not (node and (found := _same_change(old, new, page.source.outer(node)))):
                return None
            splices.append(Splice(node.start + found.start, node.start + found.end, found.text))
    html = kept_true(splice(other, splices))
    if (was.marks - now.marks) & _Framed(html).marks:
        return None  # It has that phone number in other places too.
    seen = [await look_at(each, browser, series) for each in (other, html)]
    try:
        checks.refuse_damage(seen[0], seen[1], Change(splices, ""))
        checks.require_effect(seen[0], seen[1], Change(splices, ""), [seen[1].body])
    except EditError:
        return None
    return html


def _same_change(before: str, after: str, other: str) -> Splice | None:
    """What differs between two texts, at the one place in a third that has its surroundings."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    start = _alike(old, new)
    end = len(old) - _alike(reversed(old[start:]), reversed(new[start:]))
    cut, text = "".join(old[start:end]), "".join(new[start : end + len(new) - len(old)])
    for behind, ahead in _CONTEXTS:
        lead = "".join(old[max(0, start - behind) : start])
        sought = lead + cut + "".join(old[end : end + ahead])
        if sought.strip() and other.count(sought) == 1:
            at = other.index(sought) + len(lead)
            return Splice(at, at + len(cut), text)
    return None


def _alike(one: Iterable[str], other: Iterable[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))
