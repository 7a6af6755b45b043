"""Ollama's native HTTP API."""

import base64
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from bot.core.errors import ModelError
from bot.core.translation import N_, _
from bot.model.prompt import Line
from bot.model.server import Call, Chunk, Installed, ModelInfo, Server, Totals, same_model

# Before servers listed `thinking.values`, this family alone took levels, and it ignores "off".
_LEVELS = {"gptoss": ("low", "medium", "high"), "gpt-oss": ("low", "medium", "high")}
# Ollama's default until 0.32.10. With none, a small model goes in circles.
_REPEAT_PENALTY = 1.1


class Ollama(Server):
    label, setting, how_to_start = "Ollama", "OLLAMA_HOST", N_("Start it with “ollama serve”")

    def __init__(self, host: str, key: str = "", keep_alive: int | str = "5m") -> None:
        super().__init__(host, key)
        self._keep_alive = keep_alive

    async def version(self) -> str:
        with self._translated():
            return str((await self._ask("GET", "/api/version"))["version"])

    async def installed(self) -> list[Installed]:
        with self._translated():
            return [
                Installed(
                    each["name"],
                    each.get("digest") or each["name"],
                    bool(each.get("remote_host")) or _is_cloud(each["name"]),
                )
                for each in (await self._ask("GET", "/api/tags")).get("models") or ()
            ]

    async def show(self, model: str) -> ModelInfo:
        # ollama.com describes a cloud model as if it were local, so the listing decides.
        listed = (each for each in await self.installed() if same_model(each.name, model))
        entry = next(listed, Installed(model, model, _is_cloud(model)))
        with self._translated():
            shown = await self._ask("POST", "/api/show", {"model": model})
            facts = shown.get("model_info") or {}
            family = facts.get("general.architecture", "")
            capabilities = frozenset(shown.get("capabilities") or ("completion",))
            values = (shown.get("thinking") or {}).get("values") or _LEVELS.get(family, ())
            remote = entry.remote or bool(shown.get("remote_host"))
            return ModelInfo(
                capabilities,
                facts.get(f"{family}.context_length"),
                window_is_fixed=remote,
                thinking_values=sorted(values, key=lambda each: each not in (False, "low")),
                may_reason="thinking" in capabilities or "<think>" in shown.get("template", ""),
                sets_repeat_penalty="repeat_penalty" in shown.get("parameters", ""),
                remote=remote,
                digest=entry.digest,
            )

    async def chat(self, call: Call) -> AsyncGenerator[Chunk]:
        with self._translated():
            async with aclosing(self._stream("/api/chat", self._body(call), call)) as lines:
                async for line in lines:
                    event = json.loads(line)
                    if event.get("error"):
                        raise self._refusal(event["error"])
                    yield _chunk(event)
                    if event.get("done"):
                        return

    def missing(self, model: str) -> ModelError:
        return ModelError(
            _(
                "The model {model} isn't installed. Run “ollama pull {model}”, or pick another "
                "with /model.",
                model=model,
            )
        )

    def _body(self, call: Call) -> dict[str, Any]:
        options: dict[str, Any] = {"num_ctx": call.window, "num_predict": call.limit}
        if not call.info.sets_repeat_penalty:
            options["repeat_penalty"] = _REPEAT_PENALTY
        if call.stop:
            options["stop"] = list(call.stop)
        body: dict[str, Any] = {
            "model": call.model,
            "messages": [_message(line) for line in call.prompt],
            "stream": True,
            "think": "thinking" in call.info.capabilities and call.think,
            "truncate": False,
            "shift": False,
            "keep_alive": self._keep_alive,
            "options": {**options, **call.options},
        }
        if call.schema and call.info.remote:  # The cloud takes no schema, so it is asked for.
            wanted = f"Answer with JSON alone, to this schema: {json.dumps(call.schema)}"
            body["messages"].insert(0, {"role": "system", "content": wanted})
        elif call.schema:
            body["format"] = call.schema
        if call.with_odds:
            body["logprobs"] = True
        return body


def _is_cloud(name: str) -> bool:
    return name.lower().endswith((":cloud", "-cloud"))


def _message(line: Line) -> dict[str, Any]:
    message: dict[str, Any] = {"role": line.role, "content": line.text}
    if line.images:
        message["images"] = [base64.b64encode(image).decode() for image in line.images]
    if line.reasoning:
        message["thinking"] = line.reasoning
    return message


def _chunk(event: dict[str, Any]) -> Chunk:
    message, odds = event.get("message") or {}, event.get("logprobs")
    totals = Totals(
        event.get("done_reason") == "length",
        event.get("prompt_eval_count", 0),
        event.get("prompt_eval_duration", 0) / 1e9,
        event.get("eval_count", 0),
        event.get("eval_duration", 0) / 1e9,
    )
    return Chunk(
        message.get("content", ""),
        message.get("thinking", ""),
        sum(token.get("logprob", 0) for token in odds) if odds else None,
        totals if event.get("done") else None,
    )
