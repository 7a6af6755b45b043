"""How the rest of the bot asks the model for words."""

import math
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from statistics import fmean
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from bot.core.errors import ModelError, NoAnswerError, TooLongError
from bot.core.translation import _, figure
from bot.model.attempt import Attempt, OnText
from bot.model.engine import Engine
from bot.model.profile import USUAL_ANSWER, Profile
from bot.model.prompt import Line, Prompt, assistant, user
from bot.model.server import Call

Shape = TypeVar("Shape", bound=BaseModel)

_MARGIN = 32
LEAST_ANSWER = 256
# After reasoning that just breaks off, a model starts a new turn, with its template's marks.
_WINDING_UP = " ...\n\nI have thought enough, and will now give the answer.\n"
_A_NEW_TURN = "<|"
_REASONING_KEPT = 1500  # characters
_TRIVIAL_QUESTION = (user("Say OK."),)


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
        found = re.search(re.escape(phrase), "".join(text for text, _rest in self.pieces), re.I)
        ends = accumulate(len(text) for text, _rest in self.pieces)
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
        on_reasoning: Callable[[], object] = lambda: None,
        on_held: Callable[[], Awaitable[None]] | None = None,
        model: str | None = None,
    ) -> None:
        self.usage = Usage()
        self._on_reasoning, self._on_held, self._model = on_reasoning, on_held, model
        self._engine, self._conversation, self._before_use = engine, conversation, before_use
        self._holding = False

    @property
    def profile(self) -> Profile:
        """The source of every cap. It is whole once the model has been held."""
        return self._engine.profile(self._model)

    @property
    def window(self) -> int:
        return self.profile.window

    @property
    def reading_speed(self) -> float:
        """Prompt tokens a second, as measured."""
        return self.profile.budget.reading_speed

    def estimate(self, text: str | Prompt) -> int:
        return self.profile.budget.estimate(text)

    def unread(self, prompt: Prompt) -> int:
        """The tokens that the model would have to read now. Ask while holding it."""
        return self.profile.budget.unread(prompt)

    def room(self, prompt: Prompt) -> int:
        """The tokens that this prompt leaves for its answer."""
        return self.window - self.estimate(prompt) - _MARGIN - self.profile.reasoning_room

    @asynccontextmanager
    async def hold(self) -> AsyncIterator[None]:
        """Keep the model, and so its cache, across several short calls."""
        if self._holding:
            yield
            return
        if self._before_use:
            await self._before_use()
        async with self._engine.slot(self._conversation):
            self._holding = True
            try:
                if self._on_held:
                    await self._on_held()
                yield
            finally:
                self._holding = False

    async def write(
        self,
        prompt: Prompt,
        *,
        max_tokens: int | None,
        temperature: float = 0.3,
        stop: Sequence[str] = (),
        on_text: OnText | None = None,
        schema: dict[str, Any] | None = None,
        model: str | None = None,
        with_odds: bool = False,
        **options: float,
    ) -> Completion:
        """Raises TooLongError unless the window holds the prompt and `max_tokens` more.

        With None the answer is as long as the profile allows. `on_text` gets the whole answer so
        far, without reasoning; by returning True it ends the answer there. `options` are the
        server's, such as `seed` or `repeat_penalty`.
        """
        async with self.hold():
            profile = await self._engine.described(model or self._model)
            self._engine.check_approval(profile, prompt)
            needed, least = profile.budget.estimate(prompt), max_tokens or LEAST_ANSWER
            if needed + least + _MARGIN > profile.window:
                raise TooLongError(
                    _(
                        "That is too long for the model: about {needed} tokens, and beside its "
                        "answer there is room for {room}. Send it in parts.",
                        needed=figure(f"{needed:,}"),
                        room=figure(f"{max(profile.window - least - _MARGIN, 0):,}"),
                    )
                )
            window = profile.load_for(
                needed + (max_tokens or USUAL_ANSWER) + _MARGIN + profile.reasoning_room
            )
            call = Call(
                profile.name,
                profile.info,
                prompt,
                min(window, profile.window),
                max_tokens or profile.scaled(USUAL_ANSWER),
                profile.seconds_to_wait(needed),
                stop=stop,
                schema=schema,
                with_odds=with_odds,
                options={"temperature": temperature, **options},
            )
            done = await self._answer(profile, call, on_text or (lambda _text: None))
        # Where the server took no schema, words or a fence may stand around the JSON.
        found = re.search(r"(?s)\{.*\}", done.answer) if schema else None
        return Completion(found[0] if found else done.answer, done.cut_off, tuple(done.pieces))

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
            if completion.cut_off:
                raise ModelError(_("The model's answer was cut off.")) from error
            raise ModelError(_("The model's answer wasn't in the form I asked for.")) from error

    async def _answer(self, profile: Profile, call: Call, on_text: OnText) -> Attempt:
        """`call` is as for a model that does not reason."""
        thinks = profile.thinks_for(call)
        done = await self._attempt(profile, call, on_text, thinks=thinks)
        if not thinks:
            await self._learn_how_it_thinks(profile, call, done)
            if profile.thinks_for(call) and (done.lacks_answer or profile.schema_needs_thinking):
                return await self._answer(profile, call, on_text)
        elif done.lacks_answer:
            # Out of time or room: its reasoning is closed for it, and it answers from there.
            so_far = done.reasoning or done.raw
            if done.totals.cut_off:  # Otherwise it fits whole, and is still in the cache.
                so_far = so_far[-_REASONING_KEPT:]
            closed = Line("assistant", "", reasoning=so_far + _WINDING_UP)
            call = replace(call, prompt=[*call.prompt, closed], stop=[*call.stop, _A_NEW_TURN])
            done = await self._attempt(profile, call, on_text, thinks=True)
            if not done.answer.strip():
                raise NoAnswerError(_("The model used all its room thinking and gave no answer."))
        elif done.held and not profile.info.thinking_values:
            profile.always_thinks = None  # The block that taught it may have been asked for.
        return done

    async def _learn_how_it_thinks(self, profile: Profile, call: Call, done: Attempt) -> None:
        if done.reasoning and done.reasoning.strip():
            profile.always_thinks = True
        elif call.schema:
            ignored = "{" not in done.answer and "thinking" in profile.info.capabilities
            profile.schema_needs_thinking = ignored and not profile.info.remote
        elif done.is_in_doubt:
            # A trivial question's answer ends, so it shows the mark if there is one.
            trivial = replace(call, prompt=_TRIVIAL_QUESTION, limit=USUAL_ANSWER // 2, stop=())
            shown = await self._attempt(profile, trivial, lambda _text: True, thinks=False)
            profile.always_thinks = bool(shown.reasoning and shown.reasoning.strip())
        elif call.prompt[-1].role != "assistant":
            profile.always_thinks = False

    async def _attempt(
        self, profile: Profile, call: Call, on_text: OnText, *, thinks: bool
    ) -> Attempt:
        needed, last = profile.budget.estimate(call.prompt), call.prompt[-1]
        goes_on = last.role == "assistant"
        unmarked = thinks and "thinking" not in profile.info.capabilities
        held = (unmarked or profile.always_thinks is None) and not (goes_on or call.schema)
        limit = min(call.limit + profile.most_reasoning * thinks, call.window - needed - _MARGIN)
        sent = replace(
            call,
            limit=max(limit, 1),
            think=thinks and not (call.schema and goes_on) and profile.think,
            stop=() if thinks or held else call.stop,
        )

        def show(text: str) -> object:
            self.usage.first_words_at = self.usage.first_words_at or time.monotonic()
            return on_text(text)

        seconds = None if goes_on or not thinks else profile.seconds_to_think(call.limit)
        attempt = Attempt(
            sent, call.limit, call.stop, show, self._on_reasoning, seconds, held, unmarked
        )
        self.usage.inferences += 1
        self.usage.estimated_tokens += needed
        try:
            await attempt.run(self._engine.server)
            profile.learn(call.prompt, attempt.totals)
        except ModelError as error:
            if "memory" in str(error):
                profile.shrink()
            raise
        finally:
            profile.budget.now_cached([*call.prompt, assistant(attempt.raw)])
        self.usage.prompt_tokens += attempt.totals.prompt_tokens
        self.usage.answer_tokens += attempt.totals.answer_tokens
        return attempt
