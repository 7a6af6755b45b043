"""Keeps a model's reasoning out of its answer, however the reasoning is marked."""

import re
from typing import NamedTuple

_TAGS = ("think", "thinking", "thought", "reasoning", "reflection", "scratchpad", "seed:think")
_MARKS = {f"<{tag}>": f"</{tag}>" for tag in _TAGS} | {
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
_OPENING, _CLOSING = ("|".join(map(re.escape, marks)) for marks in (_MARKS, _MARKS.values()))
# Code comes first, so that a mark inside it is passed over. It may not have ended yet.
_CODE = r"(?P<fence>`{3,}+|~{3,}+).*?(?:(?P=fence)|\Z)|(?<!`)`[^`\n]*+(?:`|\Z)"
_FLAGS = re.IGNORECASE | re.ASCII | re.DOTALL
_NEXT = re.compile(f"{_CODE}|(?P<opening>{_OPENING})|(?P<closing>{_CLOSING})", _FLAGS)
_OPENING_MARK = re.compile(_OPENING, _FLAGS)
_OPENED_BY_TEMPLATES = re.compile(r"(?<!`)</(?:seed:)?think>", _FLAGS)
_BEGINNINGS = {mark[:end] for mark in (*_MARKS, *_MARKS.values()) for end in range(1, len(mark))}
_LONGEST = max(map(len, _BEGINNINGS))


class Parted(NamedTuple):
    answer: str
    reasoning: str | None
    """What it thought before it began to answer, if it did."""


def parted(text: str, *, final: bool, opened: bool = False) -> Parted:
    """Until the text is final, an end that may become a mark is held.

    With `opened`, the prompt may hold the opening mark, so the first closing one counts even
    after a fence that the reasoning left open."""
    answer, reasoning, at = "", None, 0
    closing = _OPENED_BY_TEMPLATES.search(text) if opened else None
    if closing and not _OPENING_MARK.search(text, 0, closing.start()):
        reasoning, at = text[: closing.start()], closing.end()
    while mark := _NEXT.search(text, at):
        before, leads = text[at : mark.start()], not (answer + text[at : mark.start()]).strip()
        at = mark.end()
        if mark["opening"]:
            closer = re.compile(re.escape(_MARKS[mark[0].lower()]), re.IGNORECASE)
            closing = closer.search(text, at)
            if closing or leads or not final:
                thought = text[at : closing.start() if closing else None]
                answer, at = answer + before, closing.end() if closing else len(text)
                reasoning = thought if leads else reasoning
                continue
        elif mark["closing"] and reasoning is None and not _is_talked_of(mark[0], answer + before):
            answer, reasoning = "", answer + before
            continue
        answer += before + mark[0]
    answer += text[at:]
    answer = answer if reasoning is None else answer.lstrip()
    if not final:
        for length in range(min(_LONGEST, len(answer)), 0, -1):
            if answer[-length:].lower() in _BEGINNINGS:
                return Parted(answer[:-length], reasoning)
    return Parted(answer, reasoning)


def _is_talked_of(closing: str, before: str) -> bool:
    """Its opening mark stood in code, or it is a word of its sentence."""
    opening = next(mark for mark, closer in _MARKS.items() if closer == closing.lower())
    return opening in before.lower() or bool(re.search(r"\w \Z", before[-2:]))
