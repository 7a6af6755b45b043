"""Edits against the real model and browser, and whole-page rewrites of a sample for comparison.

python -m tests.bench.edits OUT [--cases 0:20] [--only host|model|rewrites]

Cases that have a result in OUT are skipped, so a long run can be made in slices.
"""

import argparse
import asyncio
import json
import os
import statistics
import time
import tomllib
from pathlib import Path

from bot.core.errors import PocketdeskError
from bot.core.settings import Settings
from bot.model.engine import Engine
from bot.model.writer import Writer
from bot.pages.browser import Browser, find_browser
from bot.pages.edit.job import Ambiguous
from bot.pages.edit.rewrite import whole_page_prompt
from bot.pages.edit.script import TRY_IT
from bot.pages.freeform.source import page_in
from tests.pages.editing import WordEditor
from tests.pages.judge import judge
from tests.pages.samples import sample

CASES = tomllib.loads(Path(__file__).with_name("edits.toml").read_text(encoding="utf-8"))["case"]
# The first case on each of three of the smaller pages, where a rewrite is at its quickest.
REWRITTEN = [
    next(number for number, case in enumerate(CASES) if case["page"] == page)
    for page in ("bakery", "invitation", "gym")
]


async def edit(case, writer, browser, stem):
    editor, html, last = WordEditor(browser, writer), sample(case["page"]), None
    started = time.monotonic()
    try:
        for request in case.get("first", ()):
            earlier = await editor.edit(html, request, last=last)
            html, last = earlier.html, earlier.note
        started = time.monotonic()
        try:
            edited = await editor.edit(html, case["say"], last=last)
        except Ambiguous as doubt:
            picks = [at for at, text in enumerate(doubt.choices) if case.get("pick", "\0") in text]
            if not picks:
                raise PocketdeskError(f"Asked: {doubt.choices}") from None
            edited = await editor.edit(html, case["say"], last=last, picks=picks[:1])
    except PocketdeskError as error:
        return {
            "said": str(error),
            "seconds": time.monotonic() - started,
            "right": False,
            "damage": [],
        }
    seconds = time.monotonic() - started
    stem.with_suffix(".jpg").write_bytes(edited.picture)
    said = f"{edited.summary}. {edited.remark}"
    outcome = "unconfirmed" if TRY_IT in edited.remark else "done"
    return {outcome: True, "said": said, "seconds": seconds, "pages": [html, edited.html]}


async def rewrite(case, writer, browser, stem):
    html = sample(case["page"])
    prompt, started = whole_page_prompt(html, case["say"]), time.monotonic()
    room = min(writer.room(prompt), 2 * writer.estimate(html))
    new = page_in((await writer.write(prompt, max_tokens=room, stop=["\n```\n"])).text)
    stem.with_suffix(".jpg").write_bytes(await browser.picture(new))
    return {"seconds": time.monotonic() - started, "pages": [html, new]}


async def measure(options):
    host = os.environ.get("OLLAMA_HOST", "127.0.0.1:11434")
    engine = Engine(Settings(ollama_host=host, ollama_model=options.model, num_ctx=4096))
    browser = Browser(find_browser(None))
    ends = (int(end) if end else None for end in options.cases.split(":"))
    chosen = range(len(CASES))[slice(*ends)]
    jobs = [("model" if CASES[n].get("model") else "host", n, edit) for n in chosen]
    jobs += [("rewrites", n, rewrite) for n in chosen if n in REWRITTEN]
    try:
        await browser.inspect("<p>A running bot has its browser started.")
        for kind, number, run in jobs:
            writer, path = Writer(engine), options.out / f"{run.__name__}-{number:02}.json"
            if options.only in (None, kind) and not path.exists():
                result = await run(CASES[number], writer, browser, path)
                result |= {"number": number, "inferences": writer.usage.inferences}
                path.write_text(json.dumps(result))
        for path in options.out.glob("*.json"):
            if "right" not in (result := json.loads(path.read_text())):
                right, damage = await judge(browser, *result["pages"], CASES[result["number"]])
                path.write_text(json.dumps(result | {"right": right, "damage": damage}))
    finally:
        await browser.aclose()
        await engine.aclose()


def report(out):
    edits, rewrites = (
        [json.loads(p.read_text()) for p in sorted(out.glob(f"{kind}-*.json"))]
        for kind in ("edit", "rewrite")
    )
    for one in edits:
        if not one["right"] or one["damage"]:
            case = CASES[one["number"]]
            print(
                f"{one['number']:2} {case['page']}: {case['say']}\n   {one['said']} "
                f"{one['damage'] or ''}"
            )
    groups = {
        "all edits": edits,
        "no inference": [one for one in edits if not one["inferences"]],
        "with inference": [one for one in edits if one["inferences"]],
        "written as needing the model": [one for one in edits if CASES[one["number"]].get("model")],
        "whole-page rewrites": rewrites,
    }
    medians = {
        name: statistics.median(r["seconds"] for r in group)
        for name, group in groups.items()
        if group
    }
    for name, median in medians.items():
        group, slow = groups[name], medians.get("whole-page rewrites")
        unconfirmed = [one["right"] for one in group if one.get("unconfirmed")]
        print(
            f"{name}: {sum(one['right'] for one in group)} of {len(group)} right, "
            f"{sum(bool(one['damage']) for one in group)} damaged, "
            f"{sum(one.get('done', False) and not one['right'] for one in group)} "
            "wrongly called done, "
            f"{len(unconfirmed)} sent as unconfirmed ({unconfirmed.count(False)} of them wrong), "
            f"median {median:.1f} s" + (f" ({slow / median:.0f}x a rewrite)" if slow else "")
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="folder for pages, pictures and results")
    parser.add_argument("--cases", default=":", help="a range such as 0:20")
    parser.add_argument("--only", choices=("host", "model", "rewrites"))
    parser.add_argument("--model", default="smollm2-1.7b")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    asyncio.run(measure(options))
    report(options.out)


if __name__ == "__main__":
    main()
