"""How the rest of the bot asks the model for words."""

import math
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from bot.core.errors import ModelError, TooLongError
from bot.model.engine import Engine, Profile
from bot.model.ollama import Chunk
from bot.model.prompt import Prompt, assistant
from bot.model.reasoning import answer_in, has_unopened_reasoning

Shape = TypeVar("Shape", bound=BaseModel)
OnText = Callable[[str], object]

_MARGIN = 32
_REASONING_TOKENS = 2048


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    """The token limit ended it, not the model."""
    pieces: tuple[tuple[str, float], ...] = ()
    """The text as it came, each piece with its log-probability, if `with_odds` asked for them."""

    def sureness(self, phrase: str) -> float:
        """The chance that the model, having begun the phrase, would finish it so; 1 if unknown.

        A name that it knows runs on with near certainty, and one that it makes up does not.
        """
        return math.exp(sum(self._logprobs(phrase)[1:]))

    def fluency(self, phrase: str) -> float:
        """The mean chance (geometric) of the phrase's pieces; 1 if unknown. Nonsense is low."""
        return math.exp(fmean(self._logprobs(phrase) or [0]))

    def _logprobs(self, phrase: str) -> list[float]:
        found = re.search(re.escape(phrase), "".join(text for text, _ in self.pieces), re.I)
        ends = accumulate(len(text) for text, _ in self.pieces)
        return [
            logprob
            for end, (text, logprob) in zip(ends, self.pieces, strict=True)
            if found and end > found.start() and end - len(text) < found.end()
        ]


@dataclass
class Usage:
    inferences: int = 0
    estimated_tokens: int = 0
    prompt_tokens: int = 0
    answer_tokens: int = 0
    first_words_at: float | None = None


class Writer:
    """One turn's use of the model. On its own: `Writer(Engine(settings))`."""

    def __init__(
        self,
        engine: Engine,
        conversation: Hashable = None,
        before_use: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self.usage = Usage()
        self._engine, self._conversation, self._before_use = engine, conversation, before_use
        self._holding = False

    @property
    def window(self) -> int:
        return self._engine.window()

    @property
    def reading_speed(self) -> float:
        """Prompt tokens a second, as measured."""
        return self._engine.profile().budget.reading_speed

    def estimate(self, text: str | Prompt) -> int:
        return self._engine.profile().budget.estimate(text)

    def unread(self, prompt: Prompt) -> int:
        """The tokens that the model would have to read now. Ask while holding it."""
        return self._engine.profile().budget.unread(prompt)

    def room(self, prompt: Prompt) -> int:
        """The tokens that this prompt leaves for its answer."""
        return self.window - self.estimate(prompt) - _MARGIN

    @asynccontextmanager
    async def hold(self) -> AsyncIterator[None]:
        """Keep the model, and so its cache, across several short calls."""
        if self._before_use:
            await self._before_use()
        if self._holding:
            yield
            return
        async with self._engine.slot(self._conversation):
            self._holding = True
            try:
                yield
            finally:
                self._holding = False

    async def write(
        self,
        prompt: Prompt,
        *,
        max_tokens: int,
        temperature: float = 0.3,
        stop: Sequence[str] = (),
        on_text: OnText | None = None,
        schema: dict[str, Any] | None = None,
        model: str | None = None,
        with_odds: bool = False,
        **options: float,
    ) -> Completion:
        """Raises TooLongError unless the window holds the prompt and `max_tokens` more.

        `on_text` gets the whole answer so far, without reasoning; by returning True it ends
        the answer there. `options` are Ollama's, such as `seed` or `repeat_penalty`.
        """
        async with self.hold():
            profile = await self._engine.described(model)
            window, needed = self._engine.window(model), profile.budget.estimate(prompt)
            room = window - needed - _MARGIN
            if room < max_tokens:
                raise TooLongError(
                    f"That is too long for the model: about {needed:,} tokens, and beside its "
                    f"answer there is room for {max(window - max_tokens - _MARGIN, 0):,}. "
                    "Send it in parts."
                )
            while True:
                # Ollama ignores a schema when a thinking model is told not to think.
                thinks = bool(profile.always_thinks or (schema and profile.can_think))
                limit = min(room, max_tokens + _REASONING_TOKENS * thinks)
                request = self._engine.request(
                    profile.name, prompt, num_predict=limit, temperature=temperature, **options
                )
                request["think"] = thinks and profile.can_think
                if stop:
                    request["options"]["stop"] = list(stop)
                if schema:
                    request["format"] = schema
                if with_odds:
                    request["logprobs"] = True
                completion, reasoned = await self._stream(profile, prompt, request, on_text)
                if not thinks and (reasoned or not completion.cut_off):
                    profile.always_thinks = reasoned
                if not (reasoned and completion.cut_off and not completion.text.strip()):
                    return completion
                if thinks:
                    raise ModelError("The model used all its room thinking and gave no answer.")

    async def fill(
        self, prompt: Prompt, shape: type[Shape], *, max_tokens: int, temperature: float = 0
    ) -> Shape:
        """An answer bound to a schema. The model does not see the schema, so describe it."""
        completion = await self.write(
            prompt, max_tokens=max_tokens, temperature=temperature, schema=shape.model_json_schema()
        )
        try:
            return shape.model_validate_json(completion.text)
        except ValidationError as error:
            fault = "was cut off" if completion.cut_off else "wasn't in the form I asked for"
            raise ModelError(f"The model's answer {fault}.") from error

    async def _stream(
        self, profile: Profile, prompt: Prompt, request: dict[str, Any], on_text: OnText | None
    ) -> tuple[Completion, bool]:
        """The answer, and whether reasoning came with it."""
        self.usage.inferences += 1
        self.usage.estimated_tokens += profile.budget.estimate(prompt)
        held = profile.may_leak and not request["think"]
        raw, shown, thought, last = "", "", False, Chunk()
        pieces: list[tuple[str, float]] = []
        try:
            async with aclosing(self._engine.ollama.chat(request)) as chunks:
                async for last in chunks:
                    raw += last.message.content
                    if last.logprobs:
                        logprob = sum(token.logprob for token in last.logprobs)
                        pieces.append((last.message.content, logprob))
                    thought = thought or bool(last.message.thinking)
                    held = held and not thought and not has_unopened_reasoning(raw)
                    if held or (answer := answer_in(raw, final=False)) == shown:
                        continue
                    shown = answer
                    self.usage.first_words_at = self.usage.first_words_at or time.monotonic()
                    if on_text and on_text(shown) is True:
                        break
            profile.budget.learn(prompt, last.prompt_eval_count, last.prompt_eval_duration / 1e9)
        finally:
            profile.budget.now_cached([*prompt, assistant(raw)])
        self.usage.prompt_tokens += last.prompt_eval_count
        self.usage.answer_tokens += last.eval_count
        cut_off = last.done_reason == "length"
        if held and cut_off:  # It may all be reasoning whose closing mark never came.
            return Completion("", cut_off), True
        answer = answer_in(raw, final=True)
        return Completion(answer, cut_off, tuple(pieces)), thought or answer != raw
