"""Judges an edit in the browser, independently of the editor's own checks."""

import re
from pathlib import Path

from bot.pages.browser import PHONE_WIDTH

_HELPERS = Path(__file__).with_name("judge.js").read_text()


async def observe(browser, html, expression, was=None, width=PHONE_WIDTH):
    """The page's health, and the value of a JavaScript expression that may use `was`."""
    async with browser.visit(html, width=width) as tab:
        health, value = await tab.page.evaluate(
            f"""async was => {{ {_HELPERS}
            const before = health();
            try {{ return [before, await ({expression})] }} catch {{ return [before, null] }} }}""",
            was,
        )
        return health | {"errors": len(set(tab.script_errors))}, value


async def judge(browser, before, after, case, width=PHONE_WIDTH):
    """Whether the case's `check` holds, and a list of any damage.

    `was` is measured on the page before; `loses` matches the text that may go."""
    old, was = await observe(browser, before, case.get("was", "null"), width=width)
    new, right = await observe(browser, after, case["check"], was, width)
    if old["overflow"] > 0:  # Longer words may widen a page that was too wide already.
        old["overflow"] = old["overflow"] * 1.5 + 40
    damage = [fault for fault in ("faint", "overflow", "errors") if new[fault] > max(old[fault], 0)]
    kept = " ".join(new["lines"])
    may_go = re.compile(case.get("loses", "(?!)"))
    damage += [f"lost {x!r}" for x in old["lines"] if x not in kept and not may_go.search(x)]
    if new["controls"] < old["controls"] and "loses" not in case:
        damage.append("lost a control")
    return right is True, damage
