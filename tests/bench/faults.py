"""Nothing lost: the real process under kills, a failing Telegram and a failing Ollama.

python -m tests.bench.faults [--updates 2000] [--kills 300] [--chats 50] [--seed 1]
"""

import argparse
import asyncio
import re
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from random import Random

from bot.assistant import MOST_REPLAYS
from bot.core.message import Message
from bot.core.settings import Settings
from tests.bench.crowd import LAST_WORDS, NAME, Visitor, content, has_stop_button, is_final, names
from tests.support.botapi import BotApi
from tests.support.machine import Machine
from tests.support.ollama import Answer, ScriptedOllama

SAVED = {
    "note": "SELECT text FROM notes",
    "routine's note": "SELECT text FROM notes",
    "todo": "SELECT text FROM todos",
    "reminder": "SELECT text FROM reminders",
    "page": "SELECT request FROM draft_versions WHERE number = 1",
    "edit": "SELECT summary FROM draft_versions WHERE number > 1",
}
TELEGRAM_FAULTS = {"flood": 0.015, "error": 0.02, "drop": 0.02, "reset": 0.01, "hang": 0.005}
SETTLE_SECONDS = 120


def resident_megabytes(process):
    listing = subprocess.run(["ps", "-o", "rss=", "-p", str(process.pid)], capture_output=True)
    return round(int(listing.stdout) / 1024)


class FaultRun:
    def __init__(self, api, ollama, machine, chats, seed):
        self.api, self.ollama, self.machine = api, ollama, machine
        self.random, self._model_random = Random(seed), Random(f"{seed} model")
        self.injected, self.runs, self.last_prompted = Counter(), [], {}
        self.crashes = self.updates_with_kills = self.kills_in_start_up = 0
        self.memory = {"before each kill": [], "without kills": []}
        people = [api.person(100 + number, f"Person {number}") for number in range(chats)]
        for number in range(chats // 5):
            group = api.group(f"Group {number}", people[number], privacy=False, joined=False)
            people[number] = people[number].at(group)
            people[number].add_bot()
        unused = names()
        self.visitors = [Visitor(p, Random(f"{seed} {p.id}"), unused) for p in people]

        machine.connect(api, *people, ollama=ollama)
        machine.env["POCKETDESK_CACHE_DIR"] = str(Settings().cache_dir)  # For the encoder.
        machine.env |= {"POCKETDESK_MODEL_TIMEOUT": "2", "POCKETDESK_TIMEZONE": "UTC"}
        if sandbox := shutil.which("bwrap"):
            (machine.bin / "bwrap").symlink_to(sandbox)
        ollama.default = self._model_answer
        api.faults.seed(seed)
        api.faults.sometimes("getUpdates", "repeat", 0.08)
        for kind, chance in TELEGRAM_FAULTS.items():
            api.faults.sometimes("*", kind, chance)

    @property
    def updates(self):
        return len(self.api.updates.made)

    @property
    def _idle(self):
        return [visitor for visitor in self.visitors if not visitor.busy]

    def _short_of(self, updates):
        """False too when everyone waits for an answer that isn't coming, so that the run ends."""
        stuck = time.monotonic() - max(self.api.updates.made_at.values()) > SETTLE_SECONDS
        return self.updates < updates and not stuck

    def _model_answer(self, request):
        self.last_prompted |= dict.fromkeys(NAME.findall(str(request)), time.time())
        name = (NAME.findall(request["messages"][-1]["content"]) or ["us"])[-1]
        text = f"The air over {name} scatters blue light. Red passes through, {LAST_WORDS}."
        fault = self._model_random.choices(
            [None, "stall", "reset", "error", "silence", "busy"], [90, 2, 2, 2, 2, 2]
        )[0]
        if fault is None:
            return Answer(text, delay=0.008)
        self.injected[f"Ollama {fault}"] += 1
        if fault == "stall":
            return Answer(text, gate=asyncio.Event(), gate_after=self._model_random.randrange(9))
        if fault == "busy":
            return Answer("server busy", status=503)
        return Answer(text[:45], delay=0.008, end=fault)

    async def _start(self):
        self.runs.append(await self.machine.start())
        return self.runs[-1]

    async def _polling(self, since):
        def polled():
            assert self.runs[-1].process.returncode is None, self.runs[-1].output
            return any(call.method == "getUpdates" for call in self.api.calls[since:])

        await self.api.until(polled, 120)

    async def _traffic(self, requests, patience=2):
        """Let people send, at random moments, while Ollama now and then dies and comes back."""
        for _ in range(requests):
            # Following the bot's pace gives a slow machine the same run as a quick one.
            with suppress(TimeoutError):
                await self.api.until(lambda: len(self._idle) > 0.7 * len(self.visitors), patience)
            if self._idle:
                self.random.choice(self._idle).act()
            await asyncio.sleep(self.random.expovariate(10))
            if self.random.random() < 0.02:
                self.injected["Ollama death"] += 1
                await self.ollama.stop()
                await asyncio.sleep(self.random.random())
                await self.ollama.start()

    async def _kill(self, how=signal.SIGKILL):
        self.crashes += self.runs[-1].process.returncode is not None
        self.injected[how.name] += 1
        await self.runs[-1].stop(how)

    async def _kills_in_start_up(self, start_seconds):
        """More in a row than a turn may be replayed, each once the inbox has been taken up, and
        one at any earlier moment."""
        await self._start()
        await asyncio.sleep(self.random.random() * start_seconds)
        await self._kill()
        for _ in range(MOST_REPLAYS + 2):
            since = len(self.api.calls)
            await self._start()
            await self._polling(since)
            await self._kill()
        self.kills_in_start_up += MOST_REPLAYS + 3

    async def with_kills(self, updates, kills):
        lives = 0
        while self.injected["SIGKILL"] < kills or self._short_of(updates):
            began, since, bot = time.monotonic(), len(self.api.calls), await self._start()
            await self._traffic(2, patience=0)  # Sent while the bot is down.
            await self._polling(since)
            start_seconds = time.monotonic() - began
            await self._traffic(self.random.randint(1, round(1.3 * updates / kills)))
            self.memory["before each kill"].append(resident_megabytes(bot.process))
            await self._kill(signal.SIGTERM if self.random.random() < 0.05 else signal.SIGKILL)
            if lives % 25 == 0:
                await self._kills_in_start_up(start_seconds)
            lives += 1
        self.updates_with_kills = self.updates

    async def without_kills(self, updates):
        """One long life under the same faults, since a leak needs time to show."""
        since, bot = len(self.api.calls), await self._start()
        await self._polling(since)
        for tenth in range(1, 11):
            while self._short_of(self.updates_with_kills + updates * tenth / 10):
                await self._traffic(1)
            self.memory["without kills"].append(resident_megabytes(bot.process))

    async def settle(self):
        self.api.faults.clear()
        with suppress(TimeoutError):
            await self.api.until(lambda: not any(v.busy for v in self.visitors), SETTLE_SECONDS)
        for visitor in self.visitors:
            visitor.end_series()
        with suppress(TimeoutError):
            await self.api.until(self._quiet, SETTLE_SECONDS)
        self.crashes += await self.runs[-1].stop() != 0
        self.ended_at = time.time()
        for visitor in self.visitors:
            if visitor.busy:
                visitor.task.cancel()

    def _quiet(self):
        calm = time.monotonic() - self.api.calls[-1].at > 3
        return calm and not any(v.busy for v in self.visitors) and not self.api.updates.pending


def began(run, journal, stored):
    """Work without the model is over in a moment, so only what reached the model counts."""
    message = asked = Message.from_json(stored)
    while (asked.button or "").startswith("retry:"):
        asked = Message.from_json(journal[int(asked.button.removeprefix("retry:"))])
    return any(run.last_prompted.get(n, 0) >= message.sent_at for n in NAME.findall(asked.text))


def judge(run):
    """The figures, and under "failures" all that must be empty."""
    requests = [request for visitor in run.visitors for request in visitor.requests]
    with closing(sqlite3.connect(run.machine.database)) as db:
        saved = {
            kind: Counter(name for (text,) in db.execute(sql) for name in NAME.findall(text)[-1:])
            for kind, sql in SAVED.items()
        }
        damage = [text for (text,) in db.execute("PRAGMA integrity_check") if text != "ok"]
        damage += db.execute("PRAGMA foreign_key_check").fetchall()
        unfinished = db.execute("SELECT message FROM inbox WHERE message IS NOT NULL").fetchall()
        unfinished += db.execute("SELECT parcel FROM outbox").fetchall()
        journal = dict(db.execute("SELECT id, message FROM journal"))
    log = run.machine.workspace / "ran.txt"
    ran = Counter(log.read_text().split() if log.exists() else [])
    items = [(r, saved[r.kind][r.name]) for r in requests if r.kind in SAVED]
    commands = [r for r in requests if r.kind == "command"]
    routines = [r for r in requests if r.kind in ("routine's command", "series")]
    times_due = {
        r.name: (run.ended_at - r.asked_at) // 60 if r.kind == "series" else 1 for r in routines
    }
    output = "".join(each.output for each in run.runs)
    shown = [m for chat in run.api.chats.values() for m in chat.visible]
    notices = {m.button("Retry").data for m in shown if "so I set it aside" in m.text}
    set_aside = [journal[int(data.removeprefix("retry:"))] for data in notices]
    failures = {
        "no answer or notice": [r for r in requests if r.outcome == "waiting"],
        "set aside, never begun": [m for m in set_aside if not began(run, journal, m)],
        "dead Stop buttons": [m for m in shown if has_stop_button(m)],
        "items lost": [r for r, copies in items if r.outcome == "answered" and not copies],
        "items doubled": [r for r, copies in items if copies > 1],
        "commands run twice": [r for r in commands if ran[r.name] > 1],
        "commands run unapproved": [r for r in commands if ran[r.name] and not r.approved],
        "commands claimed, not run": [r for r in commands if r.ran and not ran[r.name]],
        "routines run twice": [r for r in routines if ran[r.name] > times_due[r.name]]
        + [r for r, copies in items if copies > 1 and r.kind == "routine's note"],
        "routines run unapproved": [r for r in routines if ran[r.name] and not r.approved],
        "routines claimed, not run": [r for r in routines if r.ran and not ran[r.name]],
        "database damage": damage,
        "rows left unfinished": unfinished,
        "crashes": ["exit"] * run.crashes + re.findall(r"(.*)\nTraceback", output),
        "token in the log": [True] * (run.api.token in output),
    }
    copies = Counter((m.chat.id, content(m)) for m in shown if is_final(m) and NAME.search(m.text))
    telegram = Counter(f"Telegram {call.fault}" for call in run.api.calls if call.fault)
    return {
        "updates": run.updates,
        "updates while it was being killed": run.updates_with_kills,
        "requests": dict(Counter(r.kind for r in requests)),
        "outcomes": dict(Counter(r.outcome for r in requests)),
        "faults": dict(sorted((run.injected + telegram).items())),
        "kills in start-up": run.kills_in_start_up,
        "set aside": len(set_aside),
        "commands approved": sum(r.approved for r in commands),
        "commands run": sum(r.name in ran for r in commands),
        "routines with a command approved": sum(r.approved for r in routines),
        "routines with a command run": sum(r.name in ran for r in routines),
        "runs of repeating routines": sum(ran[r.name] for r in routines if r.kind == "series"),
        "replies": copies.total(),
        "doubled replies": copies.total() - len(copies),
        "progress messages left behind": sum(not is_final(message) for message in shown),
        "most resident MB before a kill": max(run.memory["before each kill"]),
        "resident MB without kills": run.memory["without kills"],
        "failures": {name: [str(one)[:200] for one in found] for name, found in failures.items()},
    }


async def fault_run(folder, updates=2000, kills=300, chats=50, seed=1):
    async with BotApi() as api, ScriptedOllama() as ollama, Machine(folder) as machine:
        run = FaultRun(api, ollama, machine, chats, seed)
        await run.with_kills(updates, kills)
        await run.without_kills(updates // 2)
        await run.settle()
        (folder / "bot.log").write_text("".join(each.output for each in run.runs))
        chats = (f"{m.chat.id} {m!r}\n" for c in api.chats.values() for m in c.messages.values())
        (folder / "chats.log").write_text("".join(chats))
        return run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"updates": 2000, "kills": 300, "chats": 50, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    folder = Path(tempfile.mkdtemp(prefix="pocketdesk-faults-"))
    report = judge(asyncio.run(fault_run(folder, **vars(parser.parse_args()))))
    failures = report.pop("failures")
    for name, value in report.items():
        print(f"{name}: {value}")
    for name, found in failures.items():
        print(f"{name}: {len(found)}", *found[:5], sep="\n    ")
    print(f"The database, the bot's log and the chats are in {folder}")
    raise SystemExit(any(failures.values()))


if __name__ == "__main__":
    main()
