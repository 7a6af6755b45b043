"""What a site's owner should hear before strangers see it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from bot.core.reply import excerpt, listed
from bot.core.translation import _
from bot.pages.freeform.faults import in_words
from bot.pages.source import Source, outermost
from storage.drafts import Page

_MOST_NAMED = 4
_STANDS_IN = re.compile(r"(?i)\blorem ipsum\b|^Sample .{1,60}, to be replaced\.$")
_OWN_FILE = re.compile(r"(?![\w+.-]+:|//)([^?#]+)")


def warnings(site: Page, *, online: bool) -> list[str]:
    samples: list[str] = []
    missing: list[str] = []
    files = set(site.files)
    for path in site.paths:
        source = Source(site.at(path).html)
        samples += _samples(source)
        missing += _missing(source, path, files) if online else ()
    found = []
    if quotes := _named(f"“{excerpt(each, 40)}”" for each in samples):
        found.append(_("⚠️ It still has sample text: {quotes}", quotes=quotes))
    if names := _named(map(excerpt, missing)):
        found.append(_("⚠️ It links to files that won't be there: {names}", names=names))
    if site.fault:
        found.append(_("⚠️ This page is incomplete: {fault}", fault=in_words(site.fault)))
    return found


def _samples(source: Source) -> list[str]:
    plain = (node for node in source.nodes if _STANDS_IN.search(source.own_text(node)))
    return list(
        filter(
            None,
            map(
                source.text, outermost([*source.select(".sample, .note[data-sample-note]"), *plain])
            ),
        )
    )


def _missing(source: Source, path: str, files: set[str]) -> Iterator[str]:
    """A link from the root is among them, since the site goes into a folder."""
    for node in source.select("a[href], link[href], [src]"):
        if own := _OWN_FILE.match((node.get("href") or node.get("src")).strip()):
            file = posixpath.join(posixpath.dirname(path), unquote(own[1]))
            if files.isdisjoint(map(posixpath.normpath, (file, f"{file}/index.html"))):
                yield own[1]


def _named(things: Iterable[str]) -> str:
    names = list(dict.fromkeys(things))
    more = len(names) - _MOST_NAMED
    # Translators: ends a list, as in “a, b and 3 more”.
    return listed(names[:_MOST_NAMED] + [_("{count} more", count=more)] * (more > 0))
