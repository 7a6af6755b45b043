"""How many tokens a text takes and how fast they are read, corrected by the server's counts."""

import math
import re
from itertools import takewhile

from bot.model.prompt import Line, Prompt

# Short runs of letters are one token; digits, marks and other scripts are about one each.
_PIECE = re.compile(r"[A-Za-z]{1,7}|\n\s*|[^\sA-Za-z]")
_PER_LINE = 5
_PER_IMAGE = 800
_SLOW_CPU_TOKENS_A_SECOND = 30.0
_SMALLEST_SAMPLE = 12
_A_MOMENT = 0.25


def _rough(text: str) -> int:
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(_PIECE.findall(text)) + extra_bytes // 3


def _rough_prompt(prompt: Prompt) -> int:
    return sum(
        _rough(line.reasoning + line.text) + _PER_LINE + _PER_IMAGE * len(line.images)
        for line in prompt
    )


class Budget:
    def __init__(self) -> None:
        self.reading_speed = _SLOW_CPU_TOKENS_A_SECOND
        self._scale = 1.05
        self._cached: Prompt = ()

    def estimate(self, text: str | Prompt) -> int:
        rough = _rough(text) if isinstance(text, str) else _rough_prompt(text)
        return math.ceil(rough * self._scale)

    def unread(self, prompt: Prompt) -> int:
        """The tokens of this prompt that are not in the server's cache."""
        pairs = zip(prompt, self._cached, strict=False)
        shared = sum(1 for _ in takewhile(lambda pair: _same(*pair), pairs))
        return self.estimate(prompt[shared:])

    def learn(self, prompt: Prompt, counted: int, reading_seconds: float) -> None:
        if counted < _SMALLEST_SAMPLE or any(line.images for line in prompt):
            return
        # Long prompts say more about the tokenizer; short ones mostly measure the template.
        weight = min(0.7, counted / 1000)
        self._scale += weight * (min(max(counted / _rough_prompt(prompt), 0.5), 3) - self._scale)
        unread = self.unread(prompt)
        if unread >= _SMALLEST_SAMPLE and reading_seconds > 0:
            # An unknown cache hit looks fast, so only slowness is believed at once. A moment's
            # reading is mostly overhead, so it shows no slowness.
            speed, was = unread / reading_seconds, self.reading_speed
            if speed > was or reading_seconds > _A_MOMENT:
                self.reading_speed = min(speed, (was + speed) / 2, was * 5)

    def now_cached(self, prompt: Prompt) -> None:
        self._cached = prompt


def _same(one: Line, other: Line) -> bool:
    return one.role == other.role and one.text.strip() == other.text.strip()
