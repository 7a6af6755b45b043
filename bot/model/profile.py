"""All that the bot believes about one model, and the caps that follow from it."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from bot.model.budget import Budget
from bot.model.prompt import Prompt
from bot.model.server import Call, ModelInfo, Think, Totals

USUAL_WINDOW = 4096
USUAL_ANSWER = 2048
_WINDOWS = (USUAL_WINDOW, 8192, 16_384, 32_768)
_REASONING_TOKENS = 2048
_SLOW_CPU_WRITING_SPEED = 8.0
_SMALLEST_SAMPLE = 8
_MOST_SCALE = 4
_LEAST_OF_A_SOURCE = 600
# How long a person is made to wait, in seconds. On a CPU a long prompt slows every token, even
# when it comes from the cache.
_REREADING_HISTORY, _WHOLE_PROMPT = 12, 30
_THINKING_FOR_A_LINE, _THINKING_FOR_AN_ANSWER = 15, 60
_FIRST_TOKEN, _LATER_TOKEN = 600, 120


class Score(BaseModel):
    right: int = 0
    wrong: int = 0
    """Of the others, those that the host's checks would not have caught."""
    of: int = 0

    @property
    def passes(self) -> bool:
        return 3 * self.right >= 2 * self.of > 0 and 10 * self.wrong <= self.of


class Findings(BaseModel):
    """What the probe measured."""

    reading_speed: float
    writing_speed: float
    always_thinks: bool
    requests: Score
    instructions: Score


@dataclass
class Profile:
    name: str
    set_window: int | None = None
    """POCKETDESK_NUM_CTX."""
    set_timeout: float | None = None
    info: ModelInfo = field(default_factory=ModelInfo)
    is_described: bool = False
    findings: Findings | None = None
    budget: Budget = field(default_factory=Budget)
    writing_speed: float = _SLOW_CPU_WRITING_SPEED
    always_thinks: bool | None = None
    """Whether it reasons even when told not to; None until an answer has shown that."""
    schema_needs_thinking: bool = False
    """Before 0.31.2, Ollama holds some models to a schema only after they have reasoned."""
    _loaded: int = USUAL_WINDOW
    _ceiling: int = _WINDOWS[-1]
    _speed_before_growing: float = 0

    def describe(self, info: ModelInfo) -> None:
        self.info, self.is_described = info, True
        if info.thinking_values and False not in info.thinking_values:
            self.always_thinks = True
        elif not info.may_reason:
            self.always_thinks = False

    def adopt(self, findings: Findings) -> None:
        self.findings, self.always_thinks = findings, findings.always_thinks
        self.budget.reading_speed, self.writing_speed = (
            findings.reading_speed,
            findings.writing_speed,
        )

    def learn(self, prompt: Prompt, totals: Totals) -> None:
        self.budget.learn(prompt, totals.prompt_tokens, totals.reading_seconds)
        if totals.answer_tokens >= _SMALLEST_SAMPLE and totals.writing_seconds > 0:
            speed = totals.answer_tokens / totals.writing_seconds
            self.writing_speed = min(speed, (self.writing_speed + speed) / 2)
            if speed < self._speed_before_growing / 3:  # It no longer fits the GPU.
                self.shrink()

    # Trust

    @property
    def reads_requests(self) -> bool:
        return bool(self.findings and self.findings.requests.passes)

    @property
    def has_failed_the_probe(self) -> bool:
        return self.findings is not None and not self.reads_requests

    @property
    def follows_instructions(self) -> bool:
        """Until the probe shows it, the model gets a small model's repairs."""
        return bool(self.findings and self.findings.instructions.passes)

    # The window

    @property
    def window(self) -> int:
        """The setting; else 4,096 tokens, or what a long-window model reads in half a minute."""
        longest = self.info.longest_window
        if self.set_window or not longest:
            return min(self.set_window or USUAL_WINDOW, longest or 2**31)
        if not (self.info.window_is_fixed or longest >= _WINDOWS[-1]):
            return min(USUAL_WINDOW, longest)
        affordable = min(self._ceiling, self.budget.reading_speed * _WHOLE_PROMPT)
        return min(longest, max([self._loaded, *(n for n in _WINDOWS if n <= affordable)]))

    def load_for(self, tokens: int) -> int:
        """The window to ask for. A new one reloads the model, so it grows only when it must."""
        if self.set_window or self.info.window_is_fixed:
            return self.set_window or self.window
        wanted = min(next((n for n in _WINDOWS if n >= tokens), self.window), self.window)
        if wanted > self._loaded:
            self._loaded, self._speed_before_growing = wanted, self.writing_speed
            self.budget.now_cached(())
        return self._loaded

    def shrink(self) -> None:
        """Give up a window that the bot chose and the machine cannot hold."""
        if self._loaded > USUAL_WINDOW:
            self._loaded = self._ceiling = self._loaded // 2
            self._speed_before_growing = 0

    # Caps, in tokens unless they say otherwise

    def scaled(self, cap: int) -> int:
        """A cap that suits a slow model at 4,096 tokens, raised as window and speed allow."""
        scale = min(self.window / USUAL_WINDOW, self.writing_speed / _SLOW_CPU_WRITING_SPEED)
        return int(cap * min(max(scale, 1), _MOST_SCALE))

    def steps(self, usual: int) -> int:
        """Steps or tries: more only help a model that does as it is told."""
        return min(self.scaled(usual), 2 * usual) if self.follows_instructions else usual

    @property
    def history_while_cached(self) -> float:
        return self.budget.reading_speed * _WHOLE_PROMPT

    @property
    def history_to_reread(self) -> float:
        return self.budget.reading_speed * _REREADING_HISTORY

    def source_text(self, seconds: float) -> int:
        return max(_LEAST_OF_A_SOURCE, int(seconds * self.budget.reading_speed))

    def seconds_to_wait(self, prompt_tokens: int) -> tuple[float, float]:
        """For the first token and for a later one: ten times what they should take, or more."""
        first = max(_FIRST_TOKEN, 10 * prompt_tokens / self.budget.reading_speed)
        return self.set_timeout or first, max(_LATER_TOKEN, 10 / self.writing_speed)

    # Thinking

    def thinks_for(self, call: Call) -> bool:
        return bool(self.always_thinks or (call.schema and self.schema_needs_thinking))

    @property
    def think(self) -> Think:
        """The least that can be asked for when it has to reason."""
        return next(filter(None, self.info.thinking_values), True)

    @property
    def reasoning_room(self) -> int:
        """Kept free of any prompt."""
        return min(self.window // 8, _REASONING_TOKENS) if self.always_thinks else 0

    @property
    def most_reasoning(self) -> int:
        return self.scaled(_REASONING_TOKENS)

    def seconds_to_think(self, answer_tokens: int) -> float:
        """Short answers come many to a job, so each gets less."""
        return _THINKING_FOR_A_LINE if answer_tokens < 256 else _THINKING_FOR_AN_ANSWER
