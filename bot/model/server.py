"""What the bot needs of a model server, and the HTTP that every kind shares.

Every fault leaves here as a ModelError.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

import httpx

from bot.core.errors import ModelError, TooLongError
from bot.core.logs import redact
from bot.core.reply import excerpt
from bot.core.translation import _
from bot.model.prompt import Prompt

_QUICK_SECONDS = 10
_OVERFLOWS = ("the context length", "the available context", "maximum context length")

Think = bool | str
"""Off, on, or a level such as "low"."""


@dataclass(frozen=True)
class Installed:
    name: str
    digest: str
    """Changes when the model does."""
    remote: bool = False


@dataclass(frozen=True)
class ModelInfo:
    capabilities: frozenset[str] = frozenset({"completion"})
    longest_window: int | None = None
    window_is_fixed: bool = False
    """The server chose it, and has its memory already."""
    thinking_values: Sequence[Think] = ()
    """What `think` may be, least first, where that is known."""
    may_reason: bool = False
    sets_repeat_penalty: bool = False
    remote: bool = False
    """It runs in Ollama's cloud."""
    digest: str = ""


@dataclass(frozen=True)
class Call:
    model: str
    info: ModelInfo
    prompt: Prompt
    window: int
    limit: int
    """Tokens to write, reasoning included."""
    seconds: tuple[float, float]
    """The longest waits for the first token and for a later one."""
    think: Think = False
    stop: Sequence[str] = ()
    schema: Mapping[str, Any] | None = None
    with_odds: bool = False
    options: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Totals:
    cut_off: bool = False
    prompt_tokens: int = 0
    reading_seconds: float = 0
    answer_tokens: int = 0
    writing_seconds: float = 0


@dataclass(frozen=True)
class Chunk:
    text: str = ""
    reasoning: str = ""
    logprob: float | None = None
    totals: Totals | None = None
    """On the last chunk."""


def same_model(one: str, other: str) -> bool:
    return one.lower().removesuffix(":latest") == other.lower().removesuffix(":latest")


def authorization(key: str) -> dict[str, str]:
    """A name and password in the address need no header: httpx sends those."""
    return {"Authorization": f"Bearer {key}"} if key else {}


class Server(ABC):
    label: ClassVar[str]
    setting: ClassVar[str]
    how_to_start: ClassVar[str]

    def __init__(self, host: str, key: str = "") -> None:
        self.address = redact(host)
        self._key = key
        # A proxy set for the internet must not receive prompts meant for a local server.
        self._http = httpx.AsyncClient(
            base_url=host,
            headers=authorization(key),
            timeout=_QUICK_SECONDS,
            trust_env=False,
            verify=host.startswith("https") and httpx.create_ssl_context(),
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    @abstractmethod
    async def installed(self) -> list[Installed]: ...

    @abstractmethod
    async def show(self, model: str) -> ModelInfo: ...

    @abstractmethod
    def chat(self, call: Call) -> AsyncGenerator[Chunk]:
        """Stream an answer. Closing the generator closes the connection, which stops the model."""

    @abstractmethod
    def missing(self, model: str) -> ModelError: ...

    async def _ask(self, method: str, path: str, body: dict[str, str] | None = None) -> Any:
        response = await self._http.request(method, path, json=body)
        await self._check(response, (body or {}).get("model"))
        return response.json()

    async def _stream(self, path: str, body: dict[str, Any], call: Call) -> AsyncGenerator[bytes]:
        """The answer's lines. Its reader stops at the last, so running out of them is a fault."""
        outgoing = self._http.build_request(
            "POST", path, json=body, timeout=httpx.Timeout(_QUICK_SECONDS, read=None)
        )
        patience = call.seconds[0]
        async with asyncio.timeout(patience):
            response = await self._http.send(outgoing, stream=True)
        try:
            await self._check(response, call.model)
            lines = _lines(response)
            while line := await _within(patience, lines):
                yield line
                patience = min(call.seconds)
        finally:
            await response.aclose()
        raise ModelError(_("The model broke off before it finished, perhaps stuck on one word."))

    async def _check(self, response: httpx.Response, model: str | None) -> None:
        if response.is_success:
            return
        await response.aread()
        if response.status_code == httpx.codes.NOT_FOUND and model:
            raise self.missing(model)
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise ModelError(
                _(
                    "I was refused a sign-in by {label}. Check POCKETDESK_MODEL_KEY, or the name "
                    "and password in {setting}. For a cloud model, run “ollama signin”.",
                    label=_(self.label),
                    setting=self.setting,
                )
            )
        try:
            reason = response.json()["error"]
        except (ValueError, KeyError, TypeError):
            reason = f"HTTP {response.status_code}"
        raise self._refusal(reason)

    def _refusal(self, error: Any) -> ModelError:
        reason = str(error.get("message", error) if isinstance(error, dict) else error)
        if any(words in reason for words in _OVERFLOWS):
            return TooLongError(
                _("That is too long for the model to read at once. Send it in parts.")
            )
        label = _(self.label)[0].upper() + _(self.label)[1:]
        return ModelError(
            _(
                "{server} reported an error: {reason}",
                server=label,
                reason=excerpt(redact(reason, self._key), 200),
            )
        )

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ModelError(
                _(
                    "I can't reach {label}, so the model can't answer. {how_to_start}; "
                    "“pocketdesk doctor” tells more.",
                    label=_(self.label),
                    how_to_start=_(self.how_to_start),
                )
            ) from error
        except (TimeoutError, httpx.TimeoutException) as error:
            raise ModelError(
                _(
                    "The model took too long to answer. The machine may be busy; /model offers "
                    "the other installed models."
                )
            ) from error
        except httpx.HTTPError as error:
            raise ModelError(
                _("The connection to {label} broke before the answer ended.", label=_(self.label))
            ) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(
                _(
                    "What answers at {setting} doesn't speak like {label}. Check that setting.",
                    setting=self.setting,
                    label=_(self.label),
                )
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
