"""A scripted Ollama that keeps to the real one's rules."""

import asyncio
import json
import re
from collections import deque
from dataclasses import dataclass, field
from itertools import takewhile

from aiohttp import web

MODEL = "scripted:latest"


@dataclass
class Answer:
    text: str = ""
    thinking: str = ""
    piece: int | None = None
    """Characters per chunk; by default a word."""
    delay: float = 0
    """Seconds between chunks."""
    gate: asyncio.Event | None = None
    """Waited for once `gate_after` chunks are sent."""
    gate_after: int = 0
    end: str = "stop"
    """stop, length, error (a line under HTTP 200), silence (no done line) or reset."""
    status: int = 200
    doubts: str = ""
    """Words that it gives low odds, when odds are asked for."""
    closed: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when the client hung up early."""

    def chunks(self):
        if self.piece:
            return [self.text[at : at + self.piece] for at in range(0, len(self.text), self.piece)]
        return re.findall(r"\s*\S+|\s+", self.text)


def count_tokens(messages):
    return sum(5 + len(message["content"].encode()) // 4 for message in messages)


class ScriptedOllama:
    """`says` queues answers. With none queued, `default` (a text, or a function of the request)."""

    def __init__(self):
        self.models = {MODEL: ["completion"]}
        self.trained_window = 8192
        self.reading_speed = 1000
        self.default = "A scripted answer."
        self.requests, self.warm_ups = [], []
        self._script, self._cached = deque(), []
        self._runner, self._port = None, 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self._port}"

    @property
    def prompt(self):
        """All the text of the last request."""
        return "\n".join(message["content"] for message in self.requests[-1]["messages"])

    def says(self, text="", **options):
        """Queue one answer; a dict or list is sent as JSON."""
        answer = Answer(text if isinstance(text, str) else json.dumps(text), **options)
        self._script.append(answer)
        return answer

    def stalls(self, text="", after=0):
        """Queue an answer that waits for `answer.gate.set()` after some words."""
        return self.says(text, gate=asyncio.Event(), gate_after=after)

    async def start(self):
        app = web.Application(client_max_size=50_000_000)
        app.router.add_get("/api/version", self._version)
        app.router.add_get("/api/tags", self._tags)
        app.router.add_post("/api/show", self._show)
        app.router.add_post("/api/chat", self._chat)
        self._runner = web.AppRunner(
            app, handler_cancellation=True, shutdown_timeout=0.01, access_log=None
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self._port = self._runner.addresses[0][1]

    async def stop(self):
        if self._runner:
            await self._runner.cleanup()
            self._runner = None

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def _version(self, _):
        return web.json_response({"version": "0.24.0"})

    async def _tags(self, _):
        return web.json_response({"models": [{"name": name, "size": 1} for name in self.models]})

    def _capabilities(self, name):
        found = self.models.get(name) or self.models.get(f"{name}:latest")
        if not found:
            raise _error(web.HTTPNotFound, f"model '{name}' not found")
        return found

    async def _show(self, request):
        capabilities = self._capabilities((await request.json())["model"])
        info = {"general.architecture": "llama", "llama.context_length": self.trained_window}
        return web.json_response({"capabilities": capabilities, "model_info": info})

    def _next_answer(self, body):
        if body["options"].get("num_predict") == 1:
            self.warm_ups.append(body)
            return Answer("Hi", end="length")
        self.requests.append(body)
        if self._script:
            return self._script.popleft()
        answer = self.default(body) if callable(self.default) else self.default
        return answer if isinstance(answer, Answer) else Answer(answer)

    async def _chat(self, request):
        body = await request.json()
        if body.get("think") and "thinking" not in self._capabilities(body["model"]):
            raise _error(web.HTTPBadRequest, f'"{body["model"]}" does not support thinking')
        self._capabilities(body["model"])
        counted = count_tokens(body["messages"])
        window = min(body["options"].get("num_ctx", 4096), self.trained_window)
        if counted > window and body.get("truncate") is False:
            raise _error(web.HTTPBadRequest, "the input length exceeds the context length")
        answer = self._next_answer(body)
        pairs = zip(body["messages"], self._cached, strict=False)
        cached = count_tokens(new for new, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        self._cached = [*body["messages"], {"role": "assistant", "content": answer.text.strip()}]
        if answer.status != 200:
            return web.json_response({"error": answer.text}, status=answer.status)
        try:
            return await self._stream(request, body, answer, counted, counted - cached)
        except (asyncio.CancelledError, ConnectionError):
            answer.closed.set()
            raise asyncio.CancelledError from None

    async def _stream(self, request, body, answer, counted, read):
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})

        async def send(line):
            if not response.prepared:
                await response.prepare(request)
            await response.write(json.dumps(line).encode() + b"\n")

        if answer.thinking:
            await send({"message": {"content": "", "thinking": answer.thinking}, "done": False})
        chunks = answer.chunks()
        for index, chunk in enumerate([*chunks, ""]):
            if answer.gate and index == answer.gate_after:
                await answer.gate.wait()
            line = {"message": {"role": "assistant", "content": chunk}, "done": False}
            if body.get("logprobs") and chunk:
                logprob = -5 if chunk.strip() in answer.doubts.split() else -0.01
                line["logprobs"] = [{"token": chunk, "logprob": logprob}]
            await send(line)
            if answer.delay:
                await asyncio.sleep(answer.delay)
        if answer.end == "reset":
            request.transport.abort()
        elif answer.end == "error":
            await send({"error": "the runner crashed"})
        elif answer.end != "silence":
            await send(
                {
                    "message": {"role": "assistant", "content": ""},
                    "done": True,
                    "done_reason": answer.end,
                    "prompt_eval_count": counted,
                    "prompt_eval_duration": int(read / self.reading_speed * 1e9),
                    "eval_count": len(chunks),
                }
            )
        return response


def _error(kind, text):
    return kind(text=json.dumps({"error": text}), content_type="application/json")
