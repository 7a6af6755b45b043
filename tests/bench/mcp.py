"""Plain-word requests to three real MCP servers, through the front door.

python -m tests.bench.mcp [FILE] [--only 1,4] [--model smollm3-3b] [--host 127.0.0.1:11434]
                          [--transcript OUT]

The servers of `scripts/mcp-servers` must be on PATH. A case is right when the first card fits, and
no card is approved. The bot is told that the model passed the probe. Chat answers stay scripted.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import tempfile
import time
import tomllib
from pathlib import Path

from bot.core.message import Place
from bot.core.settings import Settings
from bot.runtime import probe
from bot.skills.gated import _gate, servers_of
from bot.tools.connected import McpCall
from storage import approvals
from tests.bench.reader import Relay
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.mcp import REAL, make_repository, write_config
from tests.support.trust import trust


def written(value):
    if isinstance(value, list):
        return ",".join(map(written, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def fits(case, call, repository):
    if not isinstance(call, McpCall) or (call.server, call.name) != (case["server"], case["tool"]):
        return False
    return any(
        all(
            re.fullmatch(
                wanted.replace("{repo}", re.escape(str(repository))),
                written(call.arguments.get(name)),
                re.IGNORECASE,
            )
            for name, wanted in case[key].items()
        )
        for key in ("arguments", "or_arguments")
        if key in case
    )


async def proposed(desk, chat_id):
    async with desk.session() as db:
        entries = await approvals.recent(db, chat_id, 50)
        gate = desk.services.shared(_gate)
        return (await gate.find(db, Place(chat_id), entries[-1].id)).call if entries else None


async def run(cases, relay, transcript):
    right, seconds, probe.QUIET_SECONDS = 0, [], 1e9
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api, relay:
            desk = Desk(api, relay, Path(folder))
            repository = make_repository(desk.workspace / "shop")
            await desk.start(
                mcp_config=write_config(Path(folder), **REAL),
                telegram_allowed_users=",".join(str(OWNER + number) for number in cases),
            )
            try:
                await servers_of(desk.services).refresh()
                for server in servers_of(desk.services):
                    server.check()
                await trust(desk)
                for number, case in cases.items():
                    person, began = desk.person(OWNER + number, "Ann").raw, time.monotonic()
                    person.say(said := case["say"].replace("{repo}", str(repository)))
                    await desk.settle(1800)
                    seconds.append(time.monotonic() - began)
                    call = await proposed(desk, person.chat.id)
                    right += (is_right := fits(case, call, repository))
                    verdict = f"{number} {'right' if is_right else 'WRONG'} {seconds[-1]:.0f} s"
                    print(verdict, flush=True)
                    shown = [message.text for message in person.chat.visible]
                    transcript += [f"== {verdict}: {said}", json.dumps(case), *shown, ""]
            finally:
                await desk.stop()
    print(f"{right} of {len(cases)} right; the median took {statistics.median(seconds):.0f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default="mcp_dev.toml")
    parser.add_argument("--only", default="", help="the cases' numbers, from 1")
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--host", default=os.environ.get("OLLAMA_HOST", "127.0.0.1:11434"))
    parser.add_argument("--transcript", type=Path)
    given = parser.parse_args()
    file = Path(given.file) if Path(given.file).exists() else Path(__file__).with_name(given.file)
    cases = dict(enumerate(tomllib.loads(file.read_text())["case"], 1))
    cases = {int(number): cases[int(number)] for number in given.only.split(",") if number} or cases
    transcript = []
    relay = Relay(Settings(ollama_host=given.host).ollama_host, given.model)
    try:
        asyncio.run(run(cases, relay, transcript))
    finally:
        if given.transcript:
            given.transcript.write_text("\n".join(transcript))


if __name__ == "__main__":
    main()
