"""The model picks one of a few tools, or none, and fills in its arguments."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.core.errors import ModelError
from bot.core.reply import excerpt
from bot.language import numbers
from bot.language.phrasing import keywords, stems
from bot.model.prompt import Line, assistant, system, user
from bot.model.writer import Writer
from bot.skills.connected.arguments import as_zone, is_zone, repository_argument
from bot.tools.mcp.servers import Offer

_INSTRUCTION = system("You turn the user's request into one tool call. Answer in JSON.")
_NONE = "none"
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_MOST_ARGUMENTS = 20
# Servers refuse a grammar with some of these. The host checks them afterwards.
_UNBOUND = ("pattern", "format", "maxLength", "maxItems", "description", "title", "$schema")


def open_arguments(offer: Offer) -> dict[str, dict[str, Any]]:
    """Those that the host does not supply, the required ones first."""
    names = sorted(offer.properties, key=lambda name: name not in offer.required)
    left = [name for name in names if name != repository_argument(offer.properties)]
    return {name: offer.properties[name] for name in left[:_MOST_ARGUMENTS]}


class Chooser:
    """The second prompt goes on from the first, so the model reads nothing twice."""

    def __init__(self, model: Writer, words: str) -> None:
        self._model, self._words = model, words
        self._prompt: list[Line] = [_INSTRUCTION]

    async def pick(self, offers: Sequence[Offer]) -> Offer | None:
        tools = [each.tool for each in offers] + [_NONE]
        labelled = {o.tool if tools.count(o.tool) == 1 else o.name: o for o in offers}
        lines = [_signature(label, offer) for label, offer in labelled.items()]
        asked = "\n".join(["Tools:", *lines, f"{_NONE}: No tool above does it"])
        choice = {"tool": {"enum": [*labelled, _NONE]}}
        answer = await self._ask(
            f'{asked}\n\nRequest: {self._words}\nWhich "tool"?', choice, ["tool"], {}, 40
        )
        return labelled.get(str(answer.get("tool")))

    async def fill(self, offer: Offer, zone: str) -> tuple[dict[str, Any], list[str]]:
        """The arguments, and the names of those that are not in the person's own words."""
        wanted = open_arguments(offer)
        if not wanted:
            return {}, []
        lines = [_described(name, each, name in offer.required) for name, each in wanted.items()]
        lines.insert(0, "Its arguments:")
        if any(map(is_zone, wanted)):
            lines.append(f"The user's own time zone is {zone}.")
        if len(self._prompt) == 1:
            lines.insert(0, f"Request: {self._words}\nTool: {_signature(offer.tool, offer)}")
        given = await self._ask(
            "\n".join([*lines, "Give the values that the request states."]),
            wanted,
            [name for name in wanted if name in offer.required],
            {key: offer.schema[key] for key in ("$defs", "definitions") if key in offer.schema},
            40 + 20 * len(wanted) + self._model.estimate(self._words),
        )
        arguments, invented = {}, []
        for name, value in given.items():
            if name not in wanted:
                continue
            is_said = _is_said(value, self._words)
            if is_zone(name) and isinstance(value, str):
                arguments[name] = as_zone(value)
            elif name in offer.required or (  # A small model fills in whatever it is shown.
                value not in (None, "", [], wanted[name].get("default"))
                and (is_said or _is_hinted(name, value, self._words))
            ):
                arguments[name] = value
                invented += [name] * (not is_said)
        return arguments, invented

    async def _ask(
        self,
        question: str,
        properties: Mapping[str, Any],
        required: list[str],
        definitions: Mapping[str, Any],
        most: int,
    ) -> dict[str, Any]:
        self._prompt.append(user(question))
        shape = {"type": "object", "properties": properties, "required": required, **definitions}
        done = await self._model.write(
            self._prompt,
            max_tokens=most,
            temperature=0,
            repeat_penalty=1,
            schema=_bound(shape) | {"additionalProperties": False},
        )
        self._prompt.append(assistant(done.text))
        try:
            return dict(json.loads(done.text))
        except (ValueError, TypeError):
            raise ModelError("The model's answer wasn't in the form I asked for.") from None


def _signature(label: str, offer: Offer) -> str:
    needs = ", ".join(
        excerpt(f"{name}={_choices(schema)}".removesuffix("="), 60)
        for name, schema in open_arguments(offer).items()
        if name in offer.required
    )
    return f"{excerpt(label, 70)}({excerpt(needs, 120)}): {_first_sentence(offer.description, 120)}"


def _choices(schema: Mapping[str, Any]) -> str:
    return "|".join(map(str, schema.get("enum") or ()))


def _described(name: str, schema: Mapping[str, Any], is_required: bool) -> str:
    about = _first_sentence(str(schema.get("description", "")), 120 if is_required else 50)
    if is_zone(name):
        about = "IANA name"  # A server's own text names the server's zone as the local one.
    notes = filter(None, ["" if is_required else "optional", about, excerpt(_choices(schema), 100)])
    return f"- {excerpt(name, 40)}: {', '.join(notes)}".removesuffix(": ")


def _first_sentence(text: str, most: int) -> str:
    return excerpt(re.split(r"(?<=\w\w)\.\s|\n\n", text.strip()[:1000])[0], most)


def _bound(schema: Any) -> Any:
    if isinstance(schema, Mapping):
        kept = {k: v for k, v in schema.items() if k not in _UNBOUND or isinstance(v, dict)}
        return {key: _bound(value) for key, value in kept.items()}
    return [_bound(each) for each in schema] if isinstance(schema, list) else schema


def unused_numbers(words: str, arguments: Mapping[str, Any]) -> list[str]:
    used = set(map(float, _NUMBER.findall(json.dumps(arguments, ensure_ascii=False))))
    return [each for each in _NUMBER.findall(words) if float(each) not in used]


def _is_said(value: object, words: str) -> bool:
    if isinstance(value, list):
        return all(_is_said(each, words) for each in value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return abs(value) in map(float, _NUMBER.findall(f"{words} {numbers.split(words)}"))
    if isinstance(value, str):
        return bool(re.search(rf"(?i)(?<!\w){re.escape(value)}(?!\w)", words))
    return False


def _is_hinted(name: str, value: object, words: str) -> bool:
    """As "with an image" is for includeImage, and "the last one" for a count of 1."""
    if type(value) is int and value == 1:
        return True
    if isinstance(value, str | list | dict):
        return bool(stems(str(value)) & stems(words)) or bool(
            set(keywords(name)) & set(keywords(words))
        )
    return bool(stems(re.sub(r"(?=[A-Z])", " ", name)) & stems(words))
