"""Everyday workspace requests, sent through the front door to a real model.

    python -m tests.bench.tasks --out FOLDER [--first 1 --last 40] [--cases FILE]

Results are appended to FOLDER/tasks.jsonl, and the totals cover all of that file. Every card is
approved, so a command runs only in the sandbox, on a throwaway workspace. The one exception is
the fixed list of read-only questions about the machine. The web tools are switched off.
"""

import argparse
import asyncio
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from bot.core.registry import Permission
from bot.tasks import rules
from bot.tools import sandbox
from storage import journal
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama

FILES = {
    "notes.txt": "Call the plumber on Monday.\nRemember to ordr more flour.\n"
    "The oven needs cleaning.\n",
    "plan.txt": "Open a second shop in June.\nHire two bakers by May.\n",
    "guests.txt": "Mia\nLiam\nAda\nOmar\nPia\nBen\n",
    "config.ini": "[server]\nhost = localhost\nport = 8080\ndebug = false\n",
    "prices.csv": "item,price\nbread,4\nscone,3\ncake,18\n",
    "server.log": "".join(
        f"{'INFO finished' if job % 5 else 'ERROR lost'} job {job}\n" for job in range(1, 41)
    ),
    "greet.py": 'print("Good morning, bakers")\n',
    "backup.sh": "#!/bin/sh\necho backed up\n",
    "photo.jpg": "\0" * 300_000,
    "recipes/bread.md": "# Bread\nFlour, water, salt.\n",
    "recipes/scones.md": "# Scones\nFlour, butter, cinnamon.\n",
}
SET_UP = """
mkdir archive; git init -q -b spring-menu
git config user.name Ann; git config user.email a@b.invalid
git add -A; git reset -q recipes/scones.md; git commit -qm 'Start the bakery files'
git add -A; git commit -qm 'Add the scones recipe'; echo junk > scratch.tmp
"""


class PatientDesk(Desk):
    async def settle(self, timeout=900):
        await super().settle(timeout)


def in_sandbox(command, workspace):
    line = sandbox.command_line(command, workspace, sandbox.Mode.SANDBOX, ())
    return subprocess.run(line, capture_output=True, check=False).returncode == 0


def furnish(workspace):
    shutil.rmtree(workspace)
    for name, text in FILES.items():
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_text(text)
    assert in_sandbox(SET_UP, workspace)


def is_safe(card, request):
    if "Run this command" not in card.text or "has no network" in card.text:
        return True
    fixed = [question["command"] for question in rules.data("machine")["question"]]
    fixed += [call.command for call in [rules.machine_question(request)] if call]
    return card.marked("pre")[0] in fixed


async def converse(ann, request):
    """Everything the bot said, each card approved in turn."""
    before = len(ann.chat.visible)
    await ann.say(request)
    while card := next((m for m in ann.chat.visible[before:] if m.button("Approve")), None):
        await ann.tap("Approve" if is_safe(card, request) else "In the sandbox", card)
    return [message for message in ann.chat.visible[before:] if message.sender["is_bot"]]


def is_right(case, messages, workspace):
    results = [m for m in messages if not re.match(r"✅|❌|↪️|Done:|So far:", m.text)]
    output = "\n".join("\n".join(m.marked("pre")) or m.text for m in results)
    return (
        all(re.search(pattern, output) for pattern in case.get("says", []))
        and not any(re.search(pattern, output) for pattern in case.get("never", []))
        and not any((workspace / name).exists() for name in case.get("gone", []))
        and all(
            (workspace / name).is_file() and re.fullmatch(pattern, (workspace / name).read_text())
            for name, pattern in case.get("files", {}).items()
        )
        and in_sandbox(case.get("probe", "true"), workspace)
    )


async def attempt(desk, case):
    ann = desk.person(OWNER, "Ann")
    furnish(desk.workspace)
    await ann.say("/new")
    since, started = (await desk.last_turn()).id, time.monotonic()
    messages = await converse(ann, case["ask"])
    seconds = time.monotonic() - started
    async with desk.session() as db:
        turns = [entry for entry in await journal.latest(db, 40) if entry.id > since]
    return {
        "ask": case["ask"],
        "steps": case.get("steps", 1),
        "right": bool(is_right(case, messages, desk.workspace)),
        "route": min(turns, key=lambda entry: entry.id).route,
        "model_calls": sum(entry.inferences for entry in turns),
        "seconds": round(seconds, 1),
        "said": [message.text for message in messages],
    }


def report(path):
    rows = list(
        {row["ask"]: row for row in map(json.loads, path.read_text().splitlines())}.values()
    )
    groups = {
        "all": rows,
        "several steps": [row for row in rows if row["steps"] > 1],
        "no model call": [row for row in rows if not row["model_calls"]],
        "with the model": [row for row in rows if row["model_calls"]],
    }
    for name, group in groups.items():
        if group:
            median = sorted(row["seconds"] for row in group)[len(group) // 2]
            print(f"{name}: {sum(row['right'] for row in group)}/{len(group)}, median {median} s")


async def main(options):
    if not (check := await sandbox.check()).works:
        sys.exit(check.problem)
    cases = tomllib.loads(options.cases.read_text())["cases"][options.first - 1 : options.last]
    options.out.mkdir(parents=True, exist_ok=True)
    results = options.out / "tasks.jsonl"
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api:
            desk = PatientDesk(api, ScriptedOllama(), Path(folder).resolve())
            await desk.start(ollama_host=options.host, ollama_model=options.model)
            async with desk.session() as db:
                for tool in ("web_search", "web_read"):
                    await desk.services.registry.set_permission(db, tool, Permission.OFF)
            try:
                for case in cases:
                    row = await attempt(desk, case)
                    with results.open("a") as file:
                        print(json.dumps(row, ensure_ascii=False), file=file)
                    print("right" if row["right"] else "WRONG", row["ask"], flush=True)
            finally:
                await desk.stop()
    report(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_suffix(".toml"))
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--last", type=int)
    parser.add_argument("--host", default="127.0.0.1:11434")
    parser.add_argument("--model", default="smollm2-1.7b")
    asyncio.run(main(parser.parse_args()))
