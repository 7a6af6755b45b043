"""A server with OpenAI's chat API: llama.cpp, vLLM, LM Studio."""

import base64
import json
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from hashlib import sha256
from typing import Any

from bot.core.errors import ModelError
from bot.core.translation import N_, _
from bot.model.prompt import Line
from bot.model.server import Call, Chunk, Installed, ModelInfo, Server, Totals


class CompatibleServer(Server):
    label, setting, how_to_start = N_("the model server"), "POCKETDESK_MODEL_URL", N_("Start it")

    async def installed(self) -> list[Installed]:
        with self._translated():
            return [Installed(each["id"], self._digest(each)) for each in await self._models()]

    async def show(self, model: str) -> ModelInfo:
        with self._translated():
            entry = next((each for each in await self._models() if each["id"] == model), None)
            if entry is None:
                raise self.missing(model)
            own = await self._llama_cpp_facts() if entry.get("owned_by") == "llamacpp" else {}
            window = entry.get("max_model_len") or own.get("default_generation_settings", {}).get(
                "n_ctx"
            )
            sees = own.get("modalities", {}).get("vision")
            return ModelInfo(
                frozenset({"completion", "vision"} if sees else {"completion"}),
                window or None,
                window_is_fixed=True,
                may_reason="think" in own.get("chat_template", "think"),
                digest=self._digest(entry),
            )

    async def chat(self, call: Call) -> AsyncGenerator[Chunk]:
        began, first = time.monotonic(), 0.0
        usage: dict[str, int] = {}
        ending = ""
        with self._translated():
            async with aclosing(self._stream("/chat/completions", _body(call), call)) as lines:
                async for line in lines:
                    name, _colon, data = (part.strip() for part in line.partition(b":"))
                    if data == b"[DONE]":
                        break
                    event = json.loads(data) if name in (b"data", b"error") else {}
                    if name == b"error" or event.get("error"):
                        raise self._refusal(event.get("error", event))
                    usage = event.get("usage") or usage
                    for choice in event.get("choices") or ():
                        ending = choice.get("finish_reason") or ending
                        chunk = _chunk(choice)
                        if chunk.text or chunk.reasoning:
                            first = first or time.monotonic()
                            yield chunk
        # This API gives no durations.
        first = first or began
        read, written = usage.get("prompt_tokens", 0), usage.get("completion_tokens", 0)
        totals = Totals(ending == "length", read, first - began, written, time.monotonic() - first)
        yield Chunk(totals=totals)

    def missing(self, model: str) -> ModelError:
        return ModelError(
            _("The model server doesn't offer {model}. Pick another with /model.", model=model)
        )

    async def _models(self) -> list[dict[str, Any]]:
        return list((await self._ask("GET", "/models"))["data"])

    async def _llama_cpp_facts(self) -> dict[str, Any]:
        """They stand beside /v1, where a proxy may not pass them on."""
        response = await self._http.get(self._http.base_url.join("../props"))
        return dict(response.json()) if response.is_success else {}

    def _digest(self, entry: dict[str, Any]) -> str:
        facts = [self.address, entry["id"], entry.get("root"), entry.get("meta", {}).get("size")]
        return sha256(json.dumps(facts).encode()).hexdigest()


def _body(call: Call) -> dict[str, Any]:
    goes_on = call.prompt[-1].role == "assistant"
    thinks = bool(call.think) and not goes_on  # llama.cpp refuses the two together.
    body: dict[str, Any] = {
        "model": call.model,
        "messages": [_message(line) for line in call.prompt],
        "stream": True,
        "stream_options": {"include_usage": True},
        "max_tokens": call.limit,
        # Each template reads the one that it knows.
        "chat_template_kwargs": {"enable_thinking": thinks, "reasoning_effort": "low"},
        **call.options,
    }
    if goes_on:
        body |= {"continue_final_message": True, "add_generation_prompt": False}
    if call.stop:
        body["stop"] = list(call.stop)
    if call.schema:
        shape = {"name": "answer", "schema": call.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": shape}
    if call.with_odds:
        body["logprobs"] = True
    return body


def _message(line: Line) -> dict[str, Any]:
    pictures = [
        {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{encoded.decode()}"}}
        for encoded in map(base64.b64encode, line.images)
    ]
    content = [{"type": "text", "text": line.text}, *pictures] if pictures else line.text
    message = {"role": line.role, "content": content}
    return message | {"reasoning_content": line.reasoning} if line.reasoning else message


def _chunk(choice: dict[str, Any]) -> Chunk:
    delta, odds = choice.get("delta") or {}, (choice.get("logprobs") or {}).get("content")
    return Chunk(
        delta.get("content") or "",
        delta.get("reasoning_content") or delta.get("reasoning") or "",
        sum(token["logprob"] for token in odds) if odds else None,
    )
