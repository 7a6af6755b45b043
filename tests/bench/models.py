"""The same small benchmark on any model: the probe, chat, pages, edits, reading, a misroute.

python -m tests.bench.models OUT --model smollm3-3b [--host 127.0.0.1:11434] [--sample]

`--sample` skips the probe and runs the first case or two of each part, for a slow thinker.
"""

import argparse
import asyncio
import json
import re
import statistics
import tempfile
import time
from pathlib import Path

from bot.model.report import described
from bot.model.writer import Writer
from bot.runtime import probe
from tests.bench import edits, misroute, pages, reading
from tests.pages.judge import judge
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama

# The message, and what a right answer holds.
CHAT = [
    ("which metal is liquid at room temperature?", r"mercury"),
    ("what is its chemical symbol?", r"\bHg\b"),
    (
        "Tom is older than Ana, and Ana is older than Raj. Who is the youngest?",
        r"Raj is the youngest|youngest (?:\w+ )?is Raj|^Raj\W*$",
    ),
    ("how do you say thank you in German?", r"danke"),
    ("what can I use instead of buttermilk in a cake?", r"lemon|vinegar|yog"),
    ("who wrote the novel Middlemarch?", r"Eliot"),
]
PAGES = ["cafe", "housewarming", "soup"]
EDITS = [46, 62, 51, 60, 72, 77, 81, 92]
LEAK = re.compile(r"(?i)</?think>|<\||\bthe user (?:is|asks|wants|said)\b|\bokay, (?:so|let|the)")


async def say(desk, ann, text, wanted, attached=None):
    if attached:
        ann.raw.send_document(attached.name, attached.read_bytes(), text)
    else:
        ann.raw.say(text)
    await desk.settle(timeout=900)
    said, turn = ann.chat.last.text, await desk.last_turn()
    right = bool(re.search(wanted, said, re.IGNORECASE))
    return {"right": right, "said": said, "empty": turn.status != "done"}


async def page(desk, name, out):
    result = await pages.measure(name, Writer(desk.services.engine), desk.services.browser, out)
    words = re.sub(r"(?s)<style.*?</style>", "", (out / f"{name}.html").read_text())
    empty = any("words" in fault for fault in result["faults"])
    return {"right": result["ok"], "said": result["faults"], "empty": empty, "text": words}


async def edit(desk, number, out):
    case, browser = edits.CASES[number], desk.services.browser
    result = await edits.edit(case, Writer(desk.services.engine), browser, out / f"edit-{number}")
    if "pages" in result:
        result["right"], result["damage"] = await judge(browser, *result.pop("pages"), case)
    empty = bool(re.search("no usable|no answer|cut off", result["said"]))
    return result | {"right": result["right"] and not result["damage"], "empty": empty}


async def challenge(desk, exchange, words, lines, seed):
    prompt = misroute.prompt_for(exchange, words, lines)
    done = await Writer(desk.services.engine).write(
        prompt, max_tokens=60, temperature=0.5, seed=seed
    )
    return {"right": misroute.owns(done.text), "said": done.text, "empty": not done.text.strip()}


def parts(desk, options, exchange, lines):
    """Each part's cases, as calls."""
    ann, out = desk.person(OWNER, "Ann"), options.out
    lease = [(text, wanted, has and reading.LEASE) for text, has, wanted in reading.CASES[4:]]
    asked = [(words, seed) for words in misroute.CHALLENGES for seed in (1, 2, 3)]
    return {
        "chat": [(say, desk, ann, *case) for case in CHAT],
        "reading": [(say, desk, ann, *case) for case in lease],
        "pages": [(page, desk, name, out) for name in PAGES],
        "edits": [(edit, desk, number, out) for number in EDITS],
        "misroute, no help": [(challenge, desk, exchange, w, "", seed) for w, seed in asked],
        "misroute, lines": [(challenge, desk, exchange, w, lines, seed) for w, seed in asked],
    }


async def measure(desk, options):
    _, exchange, lines = await misroute.host_arm(0)
    engine, began = desk.services.engine, time.monotonic()
    if not options.sample:
        await probe.Probe(engine, desk.services.database).run(options.model)
        print(*described(engine.profile()), f"Probe: {time.monotonic() - began:.0f} s", sep="\n")
    for name, cases in parts(desk, options, exchange, lines).items():
        results = []
        for run, *arguments in (
            cases[: 1 + (name in ("chat", "edits"))] if options.sample else cases
        ):
            began = time.monotonic()
            result = await run(*arguments) | {"seconds": time.monotonic() - began}
            result["leaked"] = bool(LEAK.search(f"{result['said']} {result.pop('text', '')}"))
            results.append(result)
        (options.out / f"{name}.json").write_text(json.dumps(results, indent=1))
        right, empty, leaked = (
            sum(r[key] for r in results) for key in ("right", "empty", "leaked")
        )
        median = statistics.median(result["seconds"] for result in results)
        print(
            f"{name}: {right} of {len(results)} right, {empty} empty, {leaked} leaked, "
            f"median {median:.0f} s",
            flush=True,
        )


async def main(options):
    options.out.mkdir(parents=True, exist_ok=True)
    probe.QUIET_SECONDS = 86_400
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api:
            desk = Desk(api, ScriptedOllama(), Path(folder))
            await desk.start(ollama_host=options.host, ollama_model=options.model)
            try:
                await measure(desk, options)
            finally:
                await desk.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="folder for answers, pages and pictures")
    parser.add_argument("--model", required=True)
    parser.add_argument("--host", default="127.0.0.1:11434")
    parser.add_argument("--sample", action="store_true")
    asyncio.run(main(parser.parse_args()))
