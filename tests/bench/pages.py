"""Content pages on a real model, each checked in a browser at phone width.

python -m tests.bench.pages OUT [--cases 0:5]
"""

import re
import time
import tomllib
from pathlib import Path

from bot.pages.compose.page import compose
from bot.pages.wishes import is_free_form
from tests.bench.pagebench import run

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SECTIONS = """() => [...document.querySelectorAll("section")].map(section => {
  const heading = section.querySelector("h2")?.textContent ?? "";
  return [heading, section.textContent.replace(heading, "")];
})"""


def shown(fact, text):
    """Exactly, but for the capital that begins a line."""
    return fact in text or fact[0].upper() + fact[1:] in text


async def measure(name, writer, browser, out):
    case = CASES[name]
    started = time.monotonic()
    composed = await compose(writer, case["request"], lambda _: None)
    async with browser.visit(composed.html) as tab:
        picture = await tab.picture()
        seconds = time.monotonic() - started
        overflow = (await tab.inspect()).overflow
        text = await tab.page.text_content("body")
        sections = await tab.page.evaluate(SECTIONS)
    (out / f"{name}.html").write_text(composed.html, encoding="utf-8")
    (out / f"{name}.jpg").write_bytes(picture)
    faults = [
        *(f"fact: {fact}" for fact in case["facts"] if not shown(fact, text)),
        *(
            f"section: {wanted}"
            for wanted in case["sections"]
            if not any(re.search(wanted, heading, re.I) for heading, _ in sections)
        ),
        *(f"no words: {heading}" for heading, words in sections if len(words.split()) < 3),
        *composed.caveats,
        *["overflow"] * bool(overflow),
        *["taken for an app"] * is_free_form(case["request"]),
    ]
    return {"ok": not faults, "faults": faults, "seconds": seconds}


if __name__ == "__main__":
    run(__doc__, list(CASES), measure)
