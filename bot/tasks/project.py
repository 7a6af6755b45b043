"""Which folder a request is about, and its own ways to be tested and run."""

import json
import os
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from bot.core.errors import PocketdeskError
from bot.language.phrasing import stems
from bot.tasks.phrase import QUOTED
from bot.tasks.rules import argument, data
from bot.tools.commands import RunCommand
from bot.tools.workspace import Workspace

_MARKERS = (
    ".git",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "Cargo.toml",
    "Makefile",
)
_NOT_ITS_OWN = re.compile(r"(?:^|/)(?:\.\w[^/]*|target|dist|venv|vendor)/|[.-]lock(?:\.json)?$")
_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__|spec)(?:/|[_.-])|[._-](?:test|spec)\.\w+$")
_TO_BUILD = stems("build compile")
_TO_START = stems("run start launch execute try app program project main script repo thing output")


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def project_of(workspace: Workspace, path: str, markers: Collection[str] = _MARKERS) -> str | None:
    """The nearest folder at or above `path` that holds a project. The workspace itself is ""."""
    place = PurePosixPath(path)
    for folder in (place, *place.parents):
        if any(os.path.lexists(workspace.root / folder / marker) for marker in markers):
            return f"{folder}/".removeprefix("./")
    return None


def projects_in(labels: list[str]) -> list[str]:
    places = (label.rstrip("/").rpartition("/") for label in labels if "/" in label.rstrip("/"))
    return list({f"{top}/": None for top, _, name in places if name in _MARKERS})


def folder_named(words: str, labels: list[str]) -> tuple[str, str] | None:
    """The project or top folder that the words name, and the words without "in that folder"."""
    projects = projects_in(labels)
    tops = [label for label in labels if label.find("/") == len(label) - 1]
    unquoted = re.sub(QUOTED, lambda quote: "\0" * len(quote[0]), words)
    for folder in sorted(
        {*projects[:200], *tops[:200]}, key=lambda f: (f not in projects, -len(f), f)
    ):
        parts = re.findall(r"[^\W_]+", PurePosixPath(folder).name)
        spelt = f"(?:{re.escape(folder[:-1])}|{'[-_ .]?'.join(parts) or '$^'})"
        name = rf"(?:the |my |our )?{spelt}/?(?: (?:repo\w*|project|folder|directory|app))?"
        placed = rf"(?:^| )(?:over )?(?:in|inside|from|for|on|of) {name}(?:,|(?=[ .?!:]|$)(?!\.\w))"
        owner = rf"(?i)(?:(?<=the )|(?<=our )){spelt} (?=(\w+))|(?<= ){spelt} (?=(\w+)[\w/-]*\.\w)"
        if found := re.search(owner, unquoted):  # "the shop readme" is the readme in the shop.
            own = " ".join(
                label.removeprefix(folder) for label in labels if label.startswith(folder)
            )
            if stems(found[1] or found[2]) & stems(own):
                return folder, words[: found.start()] + words[found.end() :]
        if found := re.search(rf"{placed}|^{name}(?: ?[:,–—]| -)", unquoted, re.IGNORECASE):
            return folder, (words[: found.start()] + words[found.end() :]).strip()
        found = re.search(rf"(?i)(?<![\w.-])(?<!\ba ){spelt}\b(?![.-]\w)", unquoted)
        if found and folder in projects:
            return folder, words
    return None


@dataclass
class Project:
    workspace: Workspace
    folder: str
    labels: list[str]
    """Of the whole workspace."""

    @property
    def name(self) -> str:
        return self.folder.rstrip("/") or "the workspace"

    @cached_property
    def files(self) -> list[str]:
        inside = (label for label in self.labels if label.startswith(self.folder))
        return [f for f in inside if not (f.endswith("/") or _NOT_ITS_OWN.search(self.within(f)))]

    def within(self, path: str) -> str:
        return path.removeprefix(self.folder)

    def has(self, name: str) -> bool:
        return os.path.lexists(self.workspace.root / self.folder / name)

    def text(self, name: str) -> str:
        try:
            return self.workspace.read_text(self.workspace.locate(self.folder + name)).text
        except (PocketdeskError, OSError):
            return ""

    def command(self, line: str) -> RunCommand:
        return RunCommand(command=line, folder=self.folder.rstrip("/") or ".")

    @cached_property
    def scripts(self) -> dict[str, str]:
        """The commands that it names itself. Only plain names are taken from its files."""
        targets = re.findall(r"(?m)^(\w[\w-]*) ?:(?!=)", self.text("Makefile"))
        found = {name: f"make {name}" for name in targets}
        try:
            names = [*json.loads(self.text("package.json"))["scripts"].keys()]
        except (ValueError, LookupError, TypeError, AttributeError):
            names = []
        tool = "pnpm" if self.has("pnpm-lock.yaml") else "yarn" if self.has("yarn.lock") else "npm"
        for name in filter(re.compile(r"\w[\w:-]*").fullmatch, names):
            found[name] = f"{tool} {name}" if name in ("test", "start") else f"{tool} run {name}"
        for marker, commands in data("rules")["toolchains"].items():
            found = (commands if self.has(marker) else {}) | found
        return found

    @property
    def _python(self) -> str:
        found = (f"{name}/bin/python" for name in (".venv", "venv"))
        source = "PYTHONPATH=src " * any(
            re.match(r"src/.*\.py$", self.within(f)) for f in self.files
        )
        return source + next(filter(self.has, found), "python3")

    def tests(self, named: Collection[str] = ()) -> str | None:
        """`named` narrows it, where the runner takes files."""
        if "test" in self.scripts:
            return self.scripts["test"]
        found = [name for name in map(self.within, self.files) if is_test(name)]
        only = "".join(f" {argument(name)}" for name in map(self.within, named) if name in found)
        python = [name for name in found if re.search(r"(?:^|/)test.*\.py$|_test\.py$", name)]
        if not python:
            is_node = any(name.endswith((".js", ".mjs", ".cjs")) for name in found)
            return f"node --test{only}" if is_node else self.scripts.get("check")
        if any(re.search(r"(?m)^(?:async )?def test|pytest", self.text(f)) for f in python[:20]):
            return f"{self._python} -m pytest -q{only}"
        top = PurePosixPath(python[0]).parent
        is_found = only or not top.name or self.has(f"{top}/__init__.py")
        where = only if is_found else f" discover -s {argument(str(top))}"
        return f"{self._python} -m unittest{where}"

    def is_tested(self, path: str) -> bool:
        return is_test(self.within(path)) or PurePosixPath(path).stem in self._imported_by_tests

    @cached_property
    def _imported_by_tests(self) -> set[str]:
        tests = [name for name in map(self.within, self.files) if is_test(name)][:100]
        lines = re.findall(
            r"(?m)^.{0,200}\b(?:import|require|from)\b.*", "".join(map(self.text, tests))
        )
        return set(re.findall(r"[\w-]+", " ".join([*lines, *tests]).replace("_test.", ".")))

    def runner(self, path: str) -> str | None:
        name = PurePosixPath(self.within(path))
        if name.suffix != ".py":
            program = data("rules")["runners"].get(name.suffix[1:])
            return f"{program} {argument(str(name))}" if program else None
        if name.parent.name and self.has(f"{name.parent}/__init__.py"):
            module = ".".join(name.with_suffix("").parts).removeprefix("src.")
            return f"{self._python} -m {shlex.quote(module)}"
        return f"{self._python} {argument(str(name))}"

    def program(self, words: str, *, untested: bool = False) -> str | None:
        """The script that these words name. Its main one, if they name none and nothing else."""
        said = stems(words) - stems(self.folder)
        said |= {"build"} if said & _TO_BUILD else {"lint"} if "linter" in said else set()
        paths = [f for f in self.files if not (self.is_tested(f) if untested else is_test(f))]
        files = {PurePosixPath(f).stem: line for f in paths[::-1] if (line := self.runner(f))}
        known = files | self.scripts
        named = [name for name in known if stems(name) and stems(name) <= said - _TO_START]
        if named:
            return known[max(named, key=lambda name: (name in self.scripts, len(name)))]
        if said & _TO_BUILD and self.has("Makefile"):
            return "make"
        usual = ("start", "run", "main", "__main__", "app", "index", "cli")
        return next((known[name] for name in usual if name in known and said <= _TO_START), None)
