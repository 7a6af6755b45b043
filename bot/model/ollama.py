"""Ollama's native HTTP API. Every fault leaves here as a ModelError."""

import asyncio
import json
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx
from pydantic import BaseModel, ValidationError

from bot.core.errors import ModelError, TooLongError
from bot.core.reply import excerpt

_QUICK_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 120


class _Delta(BaseModel):
    content: str = ""
    thinking: str = ""


class _Token(BaseModel):
    logprob: float = 0


class Chunk(BaseModel):
    message: _Delta = _Delta()
    logprobs: list[_Token] | None = None
    done: bool = False
    done_reason: str = ""
    error: str = ""
    prompt_eval_count: int = 0
    prompt_eval_duration: int = 0
    eval_count: int = 0


@dataclass(frozen=True)
class ModelInfo:
    capabilities: frozenset[str]
    trained_window: int | None
    template: str
    remote: bool


class Ollama:
    def __init__(self, host: str, first_token_seconds: float = 600) -> None:
        self.host = host
        self._first_token_seconds = first_token_seconds
        # A proxy set for the internet must not receive prompts meant for a local server.
        self._http = httpx.AsyncClient(
            base_url=host, timeout=_QUICK_SECONDS, trust_env=False, verify=host.startswith("https")
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    async def installed(self) -> list[str]:
        listing = await self._ask("GET", "/api/tags")
        return [each["name"] for each in listing.get("models") or ()]

    async def show(self, model: str) -> ModelInfo:
        shown = await self._ask("POST", "/api/show", {"model": model})
        facts = shown.get("model_info") or {}
        return ModelInfo(
            frozenset(shown.get("capabilities") or ("completion",)),
            facts.get(f"{facts.get('general.architecture')}.context_length"),
            shown.get("template") or "",
            bool(shown.get("remote_host")),
        )

    async def chat(self, request: dict[str, Any]) -> AsyncGenerator[Chunk]:
        """Stream an answer. Closing the generator closes the connection, which stops the model."""
        outgoing = self._http.build_request(
            "POST", "/api/chat", json=request, timeout=httpx.Timeout(_QUICK_SECONDS, read=None)
        )
        patience = self._first_token_seconds
        with self._translated():
            async with asyncio.timeout(patience):
                response = await self._http.send(outgoing, stream=True)
            try:
                await _check(response, request["model"])
                lines = _lines(response)
                while line := await _within(patience, lines):
                    chunk = Chunk.model_validate_json(line)
                    if chunk.error:
                        raise _refusal(chunk.error)
                    yield chunk
                    if chunk.done:
                        return
                    patience = min(patience, _LONGEST_PAUSE_SECONDS)
            finally:
                await response.aclose()
        raise ModelError("The model broke off before it finished, perhaps stuck on one word.")

    async def _ask(self, method: str, path: str, body: dict[str, str] | None = None) -> Any:
        with self._translated():
            response = await self._http.request(method, path, json=body)
            await _check(response, (body or {}).get("model"))
            return response.json()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ModelError(
                "I can't reach Ollama, so the model can't answer. Start it with “ollama serve”; "
                "“pocketdesk doctor” tells more."
            ) from error
        except (TimeoutError, httpx.TimeoutException) as error:
            raise ModelError(
                "The model took too long to answer. The machine may be busy; "
                "/model offers the other installed models."
            ) from error
        except httpx.HTTPError as error:
            raise ModelError("The connection to Ollama broke before the answer ended.") from error
        except (ValidationError, json.JSONDecodeError) as error:
            raise ModelError(
                "What answers at OLLAMA_HOST doesn't speak like Ollama. Check that setting."
            ) from error


async def _within(seconds: float, lines: AsyncGenerator[bytes]) -> bytes:
    async with asyncio.timeout(seconds):  # wait_for() can swallow a cancellation on Python 3.11.
        return await anext(lines, b"")


async def _lines(response: httpx.Response) -> AsyncGenerator[bytes]:
    # Not aiter_lines(): it also splits at U+0085, which JSON leaves unescaped.
    pending = b""
    async for data in response.aiter_bytes():
        *complete, pending = (pending + data).split(b"\n")
        for line in filter(bytes.strip, complete):
            yield line
    if pending.strip():
        yield pending


async def _check(response: httpx.Response, model: str | None) -> None:
    if response.is_success:
        return
    await response.aread()
    if response.status_code == httpx.codes.NOT_FOUND and model:
        raise ModelError(
            f"The model {model} isn't installed. Run “ollama pull {model}”, "
            "or pick another with /model."
        )
    try:
        reason = str(response.json()["error"])
    except (ValueError, KeyError, TypeError):
        reason = f"HTTP {response.status_code}"
    raise _refusal(reason)


def _refusal(reason: str) -> ModelError:
    if "exceeds the context length" in reason:
        return TooLongError("That is too long for the model to read at once. Send it in parts.")
    return ModelError(f"Ollama reported an error: {excerpt(reason, 200)}")
