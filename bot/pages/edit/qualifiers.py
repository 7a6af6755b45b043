"""Holding a step to "only on phones" and to "but keep the …"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.core.reply import excerpt
from bot.core.translation import _
from bot.pages.browser import PHONE_WIDTH, WIDE_WIDTH
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import IT, Job
from bot.pages.edit.styler import Styler
from bot.pages.edit.styles import read_style
from bot.pages.lexicon import singular, words_of
from bot.pages.page import INHERITED, Page, View
from bot.pages.source import Node, Splice, everything_in
from bot.pages.target import find, mentioned

_SCREENS = {
    "": (PHONE_WIDTH, ()),
    "phone": (PHONE_WIDTH, ("@media (max-width: 767px)",)),
    "wide": (WIDE_WIDTH, ("@media (min-width: 768px)",)),
}
_THE_REST = re.compile(r"(?i)\b(?:else|rest|others?)\b")
_LOOKS = (
    *("color", "background-color", "text-align", "text-transform"),
    *("font-size", "font-family", "font-weight", "font-style"),
)


def view_for(job: Job) -> View:
    """Fitting a phone is for phones as it is."""
    width, only = _SCREENS["" if job.wish.kind == "fit" else job.wish.screen]
    return replace(job.page.view, width=width, only=only)


def in_words(job: Job, summary: str) -> str:
    if job.page.view.only and job.page.is_wide:
        summary = _("{done} on computers only", done=summary)
    elif job.page.view.only:
        summary = _("{done} on phones only", done=summary)
    return (
        _("{done}, and left {part} alone", done=summary, part=_kept(job)) if job.kept else summary
    )


def _kept(job: Job) -> str:
    return excerpt(job.wish.as_written(job.wish.keep), 40)


def require_the_same(before: Page, after: Page, places: Sequence[int]) -> None:
    """Of the page at the width that an edit was not for."""

    def state(page: Page) -> list[object]:
        nodes = everything_in(page.source.at_places(places))
        looks = [page.drawn[node].style for node in nodes if node in page.drawn]
        return [page.source.text(page.body), len(page.source.nodes), looks]

    if state(before) != state(after):
        raise EditError(
            _(
                "I can't keep that change to one kind of screen. Ask again without the screen, "
                "and I'll make it on all."
            )
        )


def kept_parts(job: Job) -> tuple[Node, ...]:
    """None if what is to stay is an aspect, such as "the font", or simply all the rest."""
    wish = job.wish
    if not wish.keep or _THE_REST.search(wish.keep):
        return ()
    noun = singular([*words_of(wish.where)[-1:], "one"][0])
    phrase = re.sub(r"(?i)\bone(?=s?\b)", noun, wish.keep)
    found = find(job.outline, phrase) or mentioned(job.outline, phrase)
    if not (found or read_style(phrase).rest):
        return ()
    nodes = [node for target in found or [job.find(phrase)] for node in target.nodes]
    named = [job.last] if wish.where == IT and job.last else find(job.outline, wish.where)
    changing = [node for target in named for node in target.nodes] or [job.page.body]
    return tuple(node for node in nodes if node.index and not all(map(node.holds, changing)))


def restoring(job: Job, after: Page) -> list[Splice]:
    """Give what is kept the looks that it had, where a change around it has reached it."""
    styler = Styler(after)
    for node, name, value in _changed_looks(job, after):
        styler.set([node], name, value)
    return styler.splices()


def require_kept(job: Job, after: Page) -> None:
    source = job.page.source
    texts = after.source.text(after.body) if job.kept else ""
    is_there = all(
        source.text(n) in texts if source.text(n) else n.get("src") in after.html for n in job.kept
    )
    if not is_there or any(_changed_looks(job, after)):
        raise EditError(_("I can't do that without changing {part} too.", part=_kept(job)))


def _changed_looks(job: Job, after: Page) -> Iterator[tuple[Node, str, str]]:
    before = job.page
    if len(before.source.nodes) != len(after.source.nodes) or job.wish.kind in ("move", "swap"):
        return
    for old in everything_in(job.kept):
        new, is_top = after.source.nodes[old.index], old in job.kept
        for name in _LOOKS:
            was, now = before.style(old, name), after.style(new, name)
            follows = not is_top and INHERITED.fullmatch(name) and not after.sheet.winner(new, name)
            if was != now and not follows:
                yield new, name, was or "initial"
        if is_top and not before.paint(old) and before.backdrops(old) != after.backdrops(new):
            yield from ((new, "background-color", each.css) for each in before.backdrops(old)[:1])
