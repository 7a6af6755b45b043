"""A scripted Ollama that keeps to the real one's rules."""

import asyncio
import json
import re
from collections import deque
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import takewhile

from aiohttp import web

MODEL = "scripted:latest"


@dataclass
class Answer:
    text: str = ""
    thinking: str = ""
    """Comes apart when thinking is on. A model in `always_thinks` otherwise puts it in the text."""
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

    def tokens(self, text):
        if self.piece:
            return [text[at : at + self.piece] for at in range(0, len(text), self.piece)]
        return re.findall(r"\s*\S+|\s+", text)


def within_limits(tokens, options):
    """The tokens that are sent, and why they end early. Reasoning counts like any other."""
    limit, sent = options.get("num_predict", len(tokens)), []
    raw = "".join(text for _, text in tokens[:limit])
    stop = min((at for at in map(raw.find, options.get("stop", ())) if at >= 0), default=None)
    left = len(raw) if stop is None else stop
    for kind, text in tokens[:limit]:
        sent += [(kind, text[:left])] if left > 0 else []
        left -= len(text)
    return sent, "stop" if stop is not None else "length" if len(tokens) > limit else None


def count_tokens(messages):
    return sum(5 + len(message["content"].encode()) // 4 for message in messages)


class ScriptedOllama:
    """`says` queues answers. With none queued, `default` (a text, or a function of the request)."""

    def __init__(self):
        self.models = {MODEL: ["completion"]}
        self.trained_window = 8192
        self.reading_speed, self.writing_speed = 1000, 50
        self.version = "0.24.0"
        self.shown = {}
        """More of what /api/show says, by model."""
        self.always_thinks, self.has_parser, self.in_the_cloud = set(), set(), set()
        """Sets of models. Before 0.31.2, one with a parser keeps to a schema only if it thinks."""
        self.authorization = None
        """The header that a proxy in front of it demands."""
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
        @web.middleware
        async def guarded(request, handler):
            if self.authorization not in (None, request.headers.get("Authorization")):
                raise _error(web.HTTPUnauthorized, "unauthorized")
            return await handler(request)

        app = web.Application(client_max_size=50_000_000, middlewares=[guarded])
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
        return web.json_response({"version": self.version})

    async def _tags(self, _):
        return web.json_response({"models": [self._listed(name) for name in self.models]})

    def _listed(self, name):
        digest = sha256(repr((name, self.models[name])).encode()).hexdigest()
        remote = {"remote_host": "https://ollama.com:443"} if name in self.in_the_cloud else {}
        return {"name": name, "size": 1, "digest": digest, **remote}

    def _since(self, *version):
        return tuple(map(int, self.version.split("."))) >= version

    def _capabilities(self, name):
        found = self.models.get(name) or self.models.get(f"{name}:latest")
        if not found:
            raise _error(web.HTTPNotFound, f"model '{name}' not found")
        return found

    async def _show(self, request):
        name = (await request.json())["model"]
        info = {"general.architecture": "llama", "llama.context_length": self.trained_window}
        shown = {"capabilities": self._capabilities(name), "model_info": info}
        return web.json_response(shown | self.shown.get(name, {}))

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
            newer = {"error": {"code": 400, "message": "it exceeds the available context"}}
            older = "the input length exceeds the context length"
            raise _error(web.HTTPBadRequest, json.dumps(newer) if self._since(0, 30) else older)
        is_unbound = body["model"] in self.has_parser and not (
            body["think"] or self._since(0, 31, 2)
        )
        if "format" in body and is_unbound:
            self.requests.append(body)
            answer = Answer("Here is some prose.")
        else:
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

        thought = answer.tokens(answer.thinking)
        if body.get("think"):
            tokens = [("thinking", token) for token in thought]
        else:
            leaks = thought and body["model"] in self.always_thinks
            tokens = [("content", token) for token in [*thought, "</think>"] if leaks]
        tokens += [("content", token) for token in answer.tokens(answer.text)]
        tokens, early = within_limits(tokens, body["options"])
        for index, (kind, chunk) in enumerate([*tokens, ("content", "")]):
            if answer.gate and index == answer.gate_after:
                await answer.gate.wait()
            line = {"message": {"role": "assistant", "content": "", kind: chunk}, "done": False}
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
                    "done_reason": early or answer.end,
                    "prompt_eval_count": counted,
                    "prompt_eval_duration": int(read / self.reading_speed * 1e9),
                    "eval_count": len(tokens),
                    "eval_duration": int(len(tokens) / self.writing_speed * 1e9),
                }
            )
        return response


def _error(kind, text):
    return kind(text=json.dumps({"error": text}), content_type="application/json")
