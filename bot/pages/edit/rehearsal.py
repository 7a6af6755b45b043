"""Using both versions of a page in the browser, to see what new code really does."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.core.reply import excerpt
from bot.core.translation import _
from bot.pages.browser import Browser
from bot.pages.edit.errors import EditError
from bot.pages.lexicon import data_file
from bot.pages.page import Page
from bot.pages.source import Node


@dataclass(frozen=True)
class Moment:
    """The page after one step of rehearse.js."""

    action: str  # "open", "tap" and a label, "touch", "enter" or "keys"
    typed: str  # what the fields were given beforehand
    agrees: bool  # the answer that a confirmation gets
    dialogs: list[str]
    text: str
    marks: str  # its classes and inline styles
    changed: bool
    fields: list[str]
    stored: list[str]


Use = Sequence[Moment]


@dataclass(frozen=True)
class Expectation:
    """Something that a request asks for and a rehearsal can show."""

    seen: str  # completes "When I tried it, …"
    hint: str  # for the model
    holds: Callable[[Use, Use], bool]  # given the old page's use and the new one's


async def rehearse(
    browser: Browser,
    series: Hashable,
    before: Page,
    after: Page,
    focus: Sequence[Node],
    expected: Sequence[Expectation] = (),
) -> None:
    """Type in both versions, tap their buttons and hover over the target: they must differ."""
    old_hover, old, old_errors = await _use(browser, series, before, focus)
    new_hover, new, new_errors = await _use(browser, series, after, focus)
    if fresh := [error for error in new_errors if error not in old_errors]:
        raise EditError(
            _("The new code fails when the page is used ({error}).", error=excerpt(fresh[0], 100))
        )
    if (old_hover, old) == (new_hover, new) and not after.source.select("canvas"):
        raise EditError(_("When I tried the page, it behaved just as before."))
    for working in (_with_any_effect, _with_new_words):
        if dead := working(old) & {moment.action for moment in new} - working(new):
            raise EditError(
                _("That would stop the “{text}” button working.", text=min(dead)[len("tap ") :])
            )
    if _shows_what_was_typed(old) and not _shows_what_was_typed(new):
        raise EditError(_("When I tried the model's code, what I typed no longer showed up."))
    if debris := _debris(new) - _debris(old):
        raise EditError(
            _("When I tried the model's code, the page showed “{text}”.", text=min(debris))
        )
    for expectation in expected:
        if not expectation.holds(old, new):
            raise EditError(
                _("I tried the model's code, and didn't see that {seen}.", seen=expectation.seen)
            )


def _debris(use: Use) -> set[str]:
    """What shows where code mistakes a value. Words in a field for numbers rightly give NaN."""
    shown = " ".join(" ".join([m.text, *m.dialogs]) for m in use if m.typed == "12" or not m.fields)
    return set(re.findall(r"\[object \w+\]|\bundefined\b|\bNaN\b", shown))


def _with_any_effect(use: Use) -> set[str]:
    """The taps that did something, at one time or another."""
    return {m.action for m in use if m.action.startswith("tap ") and (m.changed or m.dialogs)}


def _with_new_words(use: Use) -> set[str]:
    return {b.action for a, b in pairwise(use) if b.action.startswith("tap ") and a.text != b.text}


def _shows_what_was_typed(use: Use) -> bool:
    return any(m.typed.isalpha() and m.typed.lower() in m.text.lower() for m in use)


async def _use(
    browser: Browser, series: Hashable, page: Page, focus: Sequence[Node]
) -> tuple[str, Use, list[str]]:
    async with browser.visit(page.numbered(), series) as tab:
        hovered = ""
        for node in focus[:1]:
            element = tab.page.locator(f"[data-pd='{node.index}']").first
            if await element.is_visible():
                await element.hover(force=True)
                await tab.settle()
                hovered = await element.evaluate("e => [...e.computedStyleMap()].join()")
        steps = await tab.page.evaluate(data_file("rehearse.js"))
        return hovered, [Moment(**step) for step in steps], tab.script_errors
