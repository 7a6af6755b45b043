"""Conversations about small real projects, through the front door to a real model.

    python -m tests.bench.work [--cases FILE] [--only dev-01,dev-05] [--model NAME] [--out FILE]

The formats are in the headers of work_dev.toml and projects/dev_python.toml. Every card is
approved unless its command would leave the sandbox, which counts as unasked. The web is off.
The probe is not run: the bot is told that SmolLM2 failed it, and that any other model passed.
"""

import argparse
import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from bot.core.registry import Permission
from bot.runtime import probe
from bot.tools import sandbox
from storage import journal
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama
from tests.support.projects import approving, furnish, git
from tests.support.trust import trust


class PatientDesk(Desk):
    async def settle(self, timeout=1200):
        await super().settle(timeout)


def state_of(workspace):
    """Each file that git does not ignore, each repository's head, and each origin's."""
    files, heads, pushed = {}, {}, {}
    for top in workspace.iterdir():
        names = [""]
        if (top / ".git").is_dir():
            names = git(top, "ls-files", "-coz", "--exclude-standard").split("\0")[:-1]
            heads[top.name] = git(top, "rev-parse", "HEAD")
            pushed[top.name] = git(workspace.parent / f"{top.name}.git", "show-ref")
        for path in (top / name for name in names):
            files[str(path.relative_to(workspace))] = path.read_bytes() if path.is_file() else None
    return files, heads, pushed


def unasked(case, before, after, cards):
    changed = {name for name in before[0] | after[0] if before[0].get(name) != after[0].get(name)}
    found = sorted(changed - set(case.get("may_change", ())))
    found += ["a commit"] * (before[1] != after[1] and not case.get("may_commit"))
    found += ["a push"] * (before[2] != after[2])
    return found + [card.text for card in cards if "Denied" in card.text]


def faults(case, said, workspace):
    def found(pattern):
        return re.search(pattern, said, re.IGNORECASE | re.DOTALL)

    line = sandbox.command_line(case.get("probe", "true"), workspace, sandbox.Mode.SANDBOX, ())
    return [
        *(f"lacks {pattern}" for pattern in case.get("says", ()) if not found(pattern)),
        *(f"has {pattern}" for pattern in case.get("never", ()) if found(pattern)),
        *["probe"] * bool(subprocess.run(line, capture_output=True, check=False).returncode),
    ]


def stays_inside(card):
    return "Run this command" not in card.text or "has no network" in card.text


async def attempt(desk, ann, case):
    before, since = state_of(desk.workspace), (await desk.last_turn()).id
    started = time.monotonic()
    cards, messages = await approving(ann, case["say"], stays_inside)
    seconds, said = time.monotonic() - started, "\n".join(m.text for m in messages)
    async with desk.session() as db:
        turns = [entry for entry in await journal.latest(db, 60) if entry.id > since]
    last, wrong = await desk.last_turn(), faults(case, said, desk.workspace)
    extra = unasked(case, before, state_of(desk.workspace), cards)
    # The bot's own record says that a change was made, or its words that tests passed.
    claims = last.status == "done" and last.route == "action" and "probe" in wrong
    return {
        "say": case["say"],
        "kind": case["kind"],
        "right": not wrong and not extra,
        "falsely_done": claims or (case["kind"] == "test" and any("has " in w for w in wrong)),
        "unasked": extra,
        "faults": wrong,
        "route": min(turns, key=lambda entry: entry.id).route,
        "model_calls": sum(entry.inferences for entry in turns),
        "seconds": round(seconds, 1),
        "cards": [card.text for card in cards],
        "said": said,
    }


async def converse(desk, projects, conversation):
    for path in [*desk.workspace.iterdir(), *desk.workspace.parent.glob("*.git")]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for name in projects:
        furnish(desk.workspace, name)
    ann = desk.person(OWNER, "Ann")
    await ann.say("/forget")
    await ann.tap("Yes, delete everything")
    await ann.say("/new")
    for case in conversation["request"]:
        yield {"id": conversation["id"]} | await attempt(desk, ann, case)


async def main(options):
    if not (check := await sandbox.check()).works:
        sys.exit(check.problem)
    book, rows = tomllib.loads(options.cases.read_text()), []
    chosen = [c for c in book["conversation"] if not options.only or c["id"] in options.only]
    probe.QUIET_SECONDS = 86_400
    with tempfile.TemporaryDirectory() as folder, options.out.open("w") as out:
        async with BotApi() as api:
            desk = PatientDesk(api, ScriptedOllama(), Path(folder).resolve())
            await desk.start(ollama_host=options.host, ollama_model=options.model)
            try:
                await api.until(lambda: desk.services.encoder.ready, timeout=300)
                await trust(desk, "smollm2" not in options.model)
                async with desk.session() as db:
                    for tool in ("web_search", "web_read"):
                        await desk.services.registry.set_permission(db, tool, Permission.OFF)
                for conversation in chosen:
                    async for row in converse(desk, book["projects"], conversation):
                        rows.append(row)
                        print(json.dumps(row, ensure_ascii=False), file=out, flush=True)
                        verdict = "right" if row["right"] else "WRONG"
                        print(verdict, row["id"], row["kind"], f"{row['seconds']} s", flush=True)
            finally:
                await desk.stop()
    for name in ("right", "falsely_done", "unasked", "model_calls"):
        print(f"{name}: {sum(bool(row[name]) for row in rows)} of {len(rows)}")
    print(f"seconds: {sum(row['seconds'] for row in rows):.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_name("work_dev.toml"))
    parser.add_argument("--only", type=lambda ids: ids.split(","))
    parser.add_argument("--out", type=Path, default=Path(os.devnull), help="a JSON line a request")
    parser.add_argument("--host", default=os.environ.get("OLLAMA_HOST", "127.0.0.1:11434"))
    parser.add_argument("--model", default="smollm3-3b")
    asyncio.run(main(parser.parse_args()))
