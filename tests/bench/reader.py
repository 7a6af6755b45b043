"""A real model as the last reader, on messages that the rules and the tagger leave unsure.

python -m tests.bench.reader dev|held [--model smollm3-3b] [--host 127.0.0.1:11434] [--misses]

The running bot is judged as in `requests.py`. It is told that the model passed the probe, so a
model that would be kept from the job can be measured too. Chat answers stay scripted.
"""

import argparse
import asyncio
import logging
import statistics
import time

import httpx
from aiohttp import web

from bot.core.settings import Settings
from tests.bench import requests
from tests.support.ollama import ScriptedOllama
from tests.support.trust import trust


class Relay(ScriptedOllama):
    """Passes each request that has a schema on to the real model."""

    def __init__(self, host, model):
        super().__init__()
        self._host, self._model, self.seconds = host, model, []

    async def _chat(self, request):
        if "format" not in (body := await request.json()):
            return await super()._chat(request)
        began = time.monotonic()
        answer = await self.ask(body | {"model": self._model})
        self.seconds.append(time.monotonic() - began)
        return web.Response(body=answer)

    async def ask(self, body):
        async with httpx.AsyncClient(timeout=None, trust_env=False) as client:
            return (await client.post(f"{self._host}/api/chat", json=body)).content


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", choices=["dev", "held"])
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--host", default="127.0.0.1:11434")
    parser.add_argument("--misses", action="store_true", help="list the cases that are not right")
    arguments = parser.parse_args()
    if arguments.cases == "held":
        if arguments.misses:
            parser.error("these cases are held out, so their misses are not shown")
        logging.disable()
    cases = requests.cases_in(f"reader_{arguments.cases}.toml")
    relay = Relay(Settings(ollama_host=arguments.host).ollama_host, arguments.model)
    judgements = asyncio.run(requests.run(cases, relay, trust, at_once=1))
    if arguments.misses:
        requests.list_misses(cases, judgements)
    requests.report(cases, judgements)
    first, *later = relay.seconds
    print(f"{1 + len(later)} calls: the first {first:.0f} s, then {statistics.median(later):.1f} s")


if __name__ == "__main__":
    main()
