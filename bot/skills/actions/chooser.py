"""The model picks one step for a clause that no rule knows, from a few tools and near examples."""

import asyncio
import functools
import json
import math
import operator
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError, create_model

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.model.encoder import Encoder
from bot.model.prompt import Line, assistant, exchanges, system, user
from bot.model.writer import Writer
from bot.skills.actions import shell
from bot.skills.actions.phrase import Phrase
from bot.skills.actions.rules import data
from bot.skills.actions.task import STEP, Compose, Explain, Mistake, Revise, Step
from bot.tools.browsing import WebRead, WebSearch
from bot.tools.catalog import Local
from bot.tools.commands import RunCommand
from bot.tools.sandbox import Mode

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SHOWN = 4
MOST_MISTAKES = 3
_INSTRUCTION = (
    "Turn the request into one tool call in JSON. A command is one line of bash, run in the "
    "user's folder. Use the request's own names, words and numbers."
)
_MODELS: dict[str, type[BaseModel]] = {
    model.model_fields["tool"].default: model
    for model in (*get_args(Local), Revise, Explain, Compose, WebSearch, WebRead)
}
_PERMISSION = {
    "revise_file": "edit_file",
    "explain_file": "read_file",
    "compose_file": "write_file",
}
_CHANGES = ("revise_file", "compose_file", "move_file")
_QUESTION = re.compile(r"(?:what|which|who|when|where|how|is|are|does|do|show|tell)\b", re.I)
ABOUT_THE_WEB = re.compile(r"\b(?:web|online|internet|google|look up|links?|url|https?)\b", re.I)
_SLOT = re.compile(r"\{([abcd])\}")


@dataclass(frozen=True)
class Example:
    ask: str
    tool: str
    arguments: dict[str, str]

    @property
    def slots(self) -> frozenset[str]:
        return frozenset(_SLOT.findall(self.ask))

    @property
    def gist(self) -> str:
        """The request without names, which would otherwise decide what counts as near."""
        general = _SLOT.sub(lambda slot: "the folder" if slot[1] == "d" else "the file", self.ask)
        return re.sub("[«»]", "", general)

    @property
    def permission(self) -> str:
        return _PERMISSION.get(self.tool, self.tool)

    def suits(self, request: str) -> bool:
        """Nothing tempts the model to delete unasked, or to answer a question with a change."""
        if self.tool == "delete_file" or shell.removes(self.arguments.get("command", "")):
            return shell.asks_to_remove(request)
        if self.tool.startswith("web_"):
            return bool(ABOUT_THE_WEB.search(request))
        return not (self.tool in _CHANGES and _QUESTION.match(request))

    def lines(self, names: dict[str, str]) -> list[Line]:
        quote = shlex.quote if self.tool == "run_command" else str
        arguments = {
            key: _SLOT.sub(lambda slot: quote(names[slot[1]]), value)
            for key, value in self.arguments.items()
        }
        ask = _SLOT.sub(lambda slot: names[slot[1]] + "/" * (slot[1] == "d"), self.ask)
        answer = _compact({"tool": self.tool, **arguments})
        return exchanges([(re.sub("[«»]", "", ask), answer)])


@functools.cache
def examples() -> list[Example]:
    return [
        Example(ask, tool, {"command": given} if isinstance(given, str) else given)
        for tool, entries in data("examples").items()
        for ask, given in entries.items()
    ]


class Chooser:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, NDArray[np.float32]] = {}

    async def choose(
        self,
        model: Writer,
        phrase: Phrase,
        usable: Collection[str],
        earlier_output: str,
        mistakes: Sequence[Mistake],
    ) -> Step:
        """`usable` names the tools that are on. `mistakes` are this clause's failed calls."""
        request, paths = phrase.spelled_out(), phrase.paths()
        names = dict(zip("abc", (path for path in paths if not path.endswith("/")), strict=False))
        names |= zip("d", (path[:-1] for path in paths if path.endswith("/")), strict=False)
        near = await asyncio.to_thread(self._nearest, phrase, frozenset(names), usable)
        if not near:
            raise PocketdeskError("The tools for that are switched off. /permissions shows them.")
        tools = {example.tool for example in near} | ({"run_command"} & set(usable))
        shape = _shape(sorted(tools), paths)
        prompt = [system(_INSTRUCTION)]
        prompt += [line for example in reversed(near) for line in example.lines(names)]
        context = f"Output so far:\n{earlier_output[:600]}\n\n" if earlier_output else ""
        prompt.append(user(context + request))
        mistakes = list(mistakes)
        while len(mistakes) < model.profile.steps(MOST_MISTAKES):
            corrections = [
                line
                for mistake in mistakes
                for line in (assistant(mistake.answer), user(f"{mistake.fault} Again: {request}"))
            ]
            completion = await model.write(
                prompt + corrections, max_tokens=120, temperature=0, schema=shape.json_schema()
            )
            try:
                step = STEP.validate_python(shape.validate_json(completion.text).model_dump())
            except ValidationError as error:
                fault: str | None = f"That is not a valid call: {error.errors()[0]['msg']}."
                answer = completion.text
            else:
                step = _tidied(step)
                answer = as_answer(step)
                fault = await asyncio.to_thread(_fault_in, step, context + request, paths, near)
                if any(answer == mistake.answer for mistake in mistakes):
                    break
                if fault is None:
                    return step
            mistakes.append(Mistake(answer=answer, fault=fault or ""))
        raise PocketdeskError(
            f"I couldn't work out how to do “{excerpt(phrase.as_typed(phrase.text))}”. "
            "Say it another way, or give me the command, as in: run ls -la"
        )

    def _nearest(
        self, phrase: Phrase, slots: frozenset[str], usable: Collection[str]
    ) -> list[Example]:
        """Among examples about as many files and folders as the request is."""
        gist = phrase.without_names()
        on = [each for each in examples() if each.permission in usable and each.suits(gist)]
        fitting = [each for each in on if each.slots == slots]
        if len(fitting) < 2:
            fitting = [each for each in on if each.slots <= slots]
        gists = [each.gist for each in fitting]
        scores = map(operator.add, _shared_words(gist, gists), self._shared_meaning(gist, gists))
        ranked = sorted(zip(scores, fitting, strict=True), key=lambda pair: -pair[0])
        distinct: dict[str, Example] = {}
        for _, example in ranked:
            distinct.setdefault(f"{example.tool}{example.arguments}", example)
        return list(distinct.values())[:SHOWN]

    def _shared_meaning(self, request: str, gists: list[str]) -> list[float]:
        if not self._encoder.ready:
            return [0] * len(gists)
        new = [gist for gist in gists if gist not in self._vectors]
        wanted, *vectors = self._encoder.encode([request, *new])
        self._vectors |= zip(new, vectors, strict=True)
        return [float(self._vectors[gist] @ wanted) for gist in gists]


def _shared_words(request: str, gists: list[str]) -> list[float]:
    """A small bonus for each rare word in common, which embeddings tend to blur."""
    theirs = [set(re.findall(r"\w+", gist.lower())) for gist in gists]
    ours = set(re.findall(r"\w+", request.lower()))
    bonus = {word: 0.05 / math.sqrt(sum(word in each for each in theirs) or 1) for word in ours}
    return [sum(bonus[word] for word in ours & each) for each in theirs]


def as_answer(step: BaseModel) -> str:
    return _compact(step.model_dump(exclude={"mode"}))


def _compact(call: dict[str, Any]) -> str:
    """Spaces cost tokens, and a small model that copies them badly garbles what follows."""
    return json.dumps(call, ensure_ascii=False, separators=(",", ":"))


def _shape(tools: Sequence[str], paths: Sequence[str]) -> TypeAdapter[BaseModel]:
    """The offered tools' own arguments, with every path held to one that the user named."""
    named: Any = Literal[tuple(paths or ["."])]
    shapes = []
    for tool in tools:
        fields: dict[str, Any] = {"tool": (Literal[tool], ...)}
        for name, field in _MODELS[tool].model_fields.items():
            if name in ("path", "to") or field.is_required():
                fields[name] = (named if name in ("path", "to") else field.annotation, ...)
        shapes.append(create_model(tool, **fields))
    return TypeAdapter(functools.reduce(operator.or_, shapes))


def _fault_in(step: Step, request: str, paths: Sequence[str], near: list[Example]) -> str | None:
    answer = as_answer(step).lower()
    for word in (word for example in near for word in re.findall("«(.+?)»", example.ask)):
        is_copied = re.search(rf"(?<![a-z\d]){re.escape(word.lower())}(?!\d)", answer)
        if is_copied and word.lower() not in request.lower():
            return f"I did not say {word}."
    return shell.fault_in(step.command, request, paths) if isinstance(step, RunCommand) else None


def _tidied(step: Step) -> Step:
    """Drop a copied prompt sign and doubled spaces, and choose where the command runs."""
    if not isinstance(step, RunCommand):
        return step
    command = re.sub(r"""('[^']*'|"[^"]*")| +""", lambda m: m[1] or " ", step.command)
    command = command.lstrip("$?#> ").rstrip() or step.command
    mode = Mode.OUTSIDE if shell.is_about_the_machine(command) else None
    return RunCommand(command=command, mode=mode)
