"""One request to the server: its stream, parted into reasoning and answer."""

import time
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from bot.model.reasoning import parted
from bot.model.server import Call, Chunk, Server, Totals

OnText = Callable[[str], object]


@dataclass
class Attempt:
    """A server counts reasoning towards its limit and stops inside it, so both are kept here."""

    call: Call
    most_tokens: int
    """Of the answer alone."""
    stop: Sequence[str]
    on_text: OnText
    on_reasoning: Callable[[], object]
    seconds_to_think: float | None
    may_leak: bool
    """The text may be reasoning that only a later mark gives away."""
    expects_reasoning: bool

    raw: str = ""
    answer: str = ""
    reasoning: str | None = None
    pieces: list[tuple[str, float]] = field(default_factory=list)
    totals: Totals = field(default_factory=Totals)
    cut_off: bool = False
    _apart: str = ""
    _tokens: int = 0
    _began: float = 0

    @property
    def held(self) -> bool:
        return self.may_leak and self.reasoning is None

    @property
    def is_in_doubt(self) -> bool:
        """It was cut off where it could still be reasoning."""
        return self.held and self.cut_off

    @property
    def lacks_answer(self) -> bool:
        return self.is_in_doubt or (self.cut_off and not self.answer.strip())

    async def run(self, server: Server) -> None:
        async with aclosing(server.chat(self.call)) as chunks:
            async for chunk in chunks:
                if not self._take(chunk):
                    break
        self._part(final=True)

    def _take(self, chunk: Chunk) -> bool:
        """Whether to read on."""
        self._began = self._began or time.monotonic()
        self._apart += chunk.reasoning
        self.raw += chunk.text
        if chunk.logprob is not None and chunk.text:
            self.pieces.append((chunk.text, chunk.logprob))
        if chunk.totals:
            self.totals, self.cut_off = chunk.totals, chunk.totals.cut_off
        shown = self.answer
        stopped = self._part(final=False)
        if self.held or not self.answer.strip():
            return self._may_think_on()
        self._tokens += bool(chunk.text)
        if (self.answer != shown and self.on_text(self.answer) is True) or stopped:
            return False
        self.cut_off |= self._tokens > self.most_tokens
        return not self.cut_off or bool(chunk.totals)

    def _part(self, *, final: bool) -> bool:
        """Whether a stop string has ended the answer."""
        opened = self.may_leak and not self._apart
        answer, inline = parted(self.raw, final=final, opened=opened)
        self.reasoning = self._apart or inline
        ends = [at for at in map(answer.find, self.stop) if at >= 0]
        self.answer = "" if self.held and not final else answer[: min(ends, default=None)]
        return bool(ends)

    def _may_think_on(self) -> bool:
        if self.reasoning is None and not (self.held and self.expects_reasoning):
            return True
        self.on_reasoning()
        if self.seconds_to_think and time.monotonic() - self._began > self.seconds_to_think:
            self.cut_off = True
        return not self.cut_off
