"""The command line that the page and app benchmarks share."""

import argparse
import asyncio
import json
import statistics
from pathlib import Path

from bot.core.settings import Settings
from bot.model.engine import Engine
from bot.model.writer import Writer
from bot.pages.browser import Browser, find_browser


def run(description, names, measure):
    """Measure a range of cases, and report on every result that the output folder holds."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("out", type=Path, help="folder for pages, pictures and results")
    parser.add_argument("--cases", default=":", help="a range such as 0:5")
    parser.add_argument("--model", default="smollm2-1.7b")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    chosen = slice(*(int(end) if end else None for end in options.cases.split(":")))
    asyncio.run(_measure_all(names[chosen], measure, options))

    saved = [options.out / f"{name}.json" for name in names]
    results = {path.stem: json.loads(path.read_text()) for path in saved if path.exists()}
    for name, result in results.items():
        print(f"{name:14}", result)
    good = sum(result["ok"] for result in results.values())
    median = statistics.median(result["seconds"] for result in results.values())
    print(f"{good} of {len(results)} right, median {median:.1f} s")


async def _measure_all(names, measure, options):
    engine = Engine(Settings(ollama_model=options.model, num_ctx=4096))
    browser = Browser(find_browser(None))
    try:
        for name in names:
            writer = Writer(engine)
            result = await measure(name, writer, browser, options.out)
            result.update(seconds=round(result["seconds"], 1), inferences=writer.usage.inferences)
            (options.out / f"{name}.json").write_text(json.dumps(result))
    finally:
        await browser.aclose()
        await engine.aclose()
