"""Requests that need no model. The sentences are in data/rules.toml and data/machine.toml."""

import re
import shlex
import sys
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import TypeAdapter

from bot.tasks.job import Job
from bot.tasks.phrase import FILE, FOLDER, PATH, QUOTED, Phrase, unquoted
from bot.tasks.task import Step, with_reading
from bot.tools.commands import RunCommand
from bot.tools.sandbox import Mode

LONGEST_MATCHED = 600
_SLOTS = {
    "file": f"(?P<path>{FILE})",
    "folder": f"(?P<path>{FOLDER})",
    "path": f"(?P<path>{PATH})",
    "paths": f"(?P<paths>{PATH}(?:(?:,|,? and)? ?{PATH})*)",
    "to": rf"(?P<to>{PATH}|[\w-]+|{QUOTED})",
    "tofile": f"(?P<to>{FILE})",
    "name": rf"(?P<name>[\w./+-]+|{PATH}|{QUOTED})",
    "anyfile": FILE,
    "anyfolder": FOLDER,
    "anypath": PATH,
    "nopath": f"(?:(?!{PATH}).)",
    "text": "(?P<text>.+?)",
    "new": "(?P<new>.+?)(?:,? <throughout>)*<aside>?",
    "count": r"(?P<count>\d+|two|three|four|five|six|seven|eight|nine|ten)",
    "kind": r"(?P<kind>\*?\.\w+|[a-z]\w*)",
}
_STEP: TypeAdapter[Step] = TypeAdapter(Step)
_NUMBERS = "two three four five six seven eight nine ten"


@dataclass(frozen=True)
class Rule:
    patterns: list[re.Pattern[str]]
    step: dict[str, Any]


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def _compiled(sentence: str) -> re.Pattern[str]:
    parts = _SLOTS | {name: f"(?:{words})" for name, words in data("rules")["words"].items()}
    while (fuller := re.sub(r"(?<!\?P)<(\w+)>", lambda m: parts[m[1]], sentence)) != sentence:
        sentence = fuller
    return re.compile(sentence, re.IGNORECASE | re.DOTALL)


@cache
def _rules() -> list[Rule]:
    return [
        Rule([_compiled(sentence) for sentence in rule["say"]], rule["do"])
        for rule in data("rules")["rule"]
    ]


def says(cue: str, words: str) -> re.Match[str] | None:
    """Where the words hold one of the `cues` of data/rules.toml."""
    return _compiled(data("rules")["cues"][cue]).search(words[:LONGEST_MATCHED])


def swap_in(clause: str) -> dict[str, str]:
    """The old and new words of a change, where it states them in a usual way."""
    searches = (_compiled(each).search(clause[:LONGEST_MATCHED]) for each in data("rules")["swaps"])
    if not (found := next(filter(None, searches), None)):
        return {}
    old, new = found.groupdict().get("text", ""), found["new"]
    return {"old": unquoted(old), "new": unquoted(q[0] if (q := re.match(QUOTED, new)) else new)}


def machine_question(text: str) -> RunCommand | None:
    """One of the fixed, read-only commands that answer a question about the machine itself."""
    questions = data("machine")
    if len(text) > 120 or re.search(questions["unless"], text, re.IGNORECASE):
        return None
    for question in questions["question"]:
        for sentence in question["say"]:
            if match := re.search(sentence, text, re.IGNORECASE):
                command = question.get(sys.platform, question["command"])
                name = match.groupdict().get("name", "").lower()
                name = questions["programs"].get(name, name)
                return RunCommand(command=command.format(name=name), mode=Mode.OUTSIDE)
    return None


def steps_for(phrase: Phrase, project: str = "") -> list[Step] | Job | None:
    """What a certain sentence asks for. Where it names no path, it is about `project`."""
    text = phrase.text
    # The first line says what to do, so a long text after it need not be matched.
    rest = text[LONGEST_MATCHED:]
    endings = dict.fromkeys([text[:LONGEST_MATCHED], text[:LONGEST_MATCHED].rstrip(".!")])
    for rule in _rules():
        for match in (each.fullmatch(said) for each in rule.patterns for said in endings):
            if match is None:
                continue
            found = {slot: value for slot, value in match.groupdict().items() if value}
            if rest and not ("text" in found and match.end("text") == LONGEST_MATCHED):
                continue
            if rest:
                found["text"] += rest
            if steps := _steps(rule, found, phrase, project.rstrip("/") or "."):
                return steps
    return None


def _steps(rule: Rule, found: dict[str, str], phrase: Phrase, here: str) -> list[Step] | Job:
    """Empty when the rule needs a value that the sentence does not give."""
    values = {slot: _value(slot, said, phrase) for slot, said in found.items()}
    steps: list[Step] = []
    for path in phrase.paths(found.get("paths", "")) or [values.get("path", here)]:
        known = _derived({"count": "10", "here": here, **values, "path": path})
        try:
            step = {key: _filled(value, key, known) for key, value in rule.step.items()}
        except KeyError:
            return []
        if "kind" in step:
            return Job.model_validate(step)
        steps += with_reading(_STEP.validate_python(step))
    return steps


def _value(slot: str, said: str, phrase: Phrase) -> str:
    if slot in ("path", "to") and phrase.paths(said):
        return phrase.paths(said)[0]
    text = phrase.as_typed(said).strip()
    if slot == "count" and not text.isdigit():
        return str(_NUMBERS.split().index(text.lower()) + 2)
    if fenced := re.fullmatch(r"```(?:\w*\n)?(.*?)\n?```", text, re.DOTALL):
        return fenced[1]
    quoted = re.match(QUOTED, text, re.DOTALL)
    return quoted[0][1:-1] if quoted and text[quoted.end() :] in ("", ".") else text


def _derived(values: dict[str, str]) -> dict[str, str]:
    """What a rule can use beside the captured values. One that makes no sense is left out."""
    tables, path = data("rules"), PurePosixPath(values["path"])
    to, kind = values.get("to", ""), values.get("kind", "").lower()
    bare, suffix = to.rstrip("/"), "" if values["path"].endswith("/") else path.suffix
    is_extension = "." in kind or kind in tables["extensions"].split()
    extension = kind.rpartition(".")[2] if is_extension else tables["kinds"].get(kind)
    items = re.split(r",? and |, ?", values.get("text", ""))
    derived = {
        "whole": path.as_posix(),
        "stem": path.with_suffix("").as_posix() if path.name else "workspace",
        "unpacker": tables["unpackers"].get(path.suffix[1:]),
        "settings": path.suffix[1:] in tables["settings"].split() and path.as_posix(),
        "destination": to.endswith("/") and to,
        "gathered": bare and f"{bare}/",
        "renamed": bare if "/" in bare else str(path.parent / (bare + suffix * ("." not in bare))),
        "extension": values.get("name", "").lstrip("."),
        "pattern": extension and f"*.{extension}",
        "glob": extension and f"*.{extension}",
        "lines": "\n".join(unquoted(item.strip()) for item in items),
    }
    return values | {name: value for name, value in derived.items() if value}


def _filled(template: Any, key: str, values: dict[str, str]) -> Any:
    if isinstance(template, list):
        return [_filled(item, key, values) for item in template]
    if not isinstance(template, str):
        return template
    if key == "command":
        values = {slot: _argument(slot, value) for slot, value in values.items()}
    return template.format_map(values)


def _argument(slot: str, value: str) -> str:
    if slot in ("glob", "unpacker"):  # Shell syntax, made of the tables' words or of letters.
        return value
    return shlex.quote(value) if slot in ("text", "name") else argument(value)


def argument(path: str) -> str:
    """One shell word that no program can take for an option."""
    return shlex.quote(f"./{path}" if path.startswith("-") else path)
