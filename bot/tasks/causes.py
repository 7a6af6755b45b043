"""What code can tell of a failure's cause, and the fixes that it can think of without a model."""

import posixpath
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.tasks import source
from bot.tasks.project import Project, is_test
from bot.tasks.rules import argument, data
from bot.tasks.source import Lines
from bot.tasks.task import Piece, Swap

MOST_TRIALS = 20
_UNKNOWN = re.compile(
    r"(?P<name>\w+)'? is not defined|KeyError: '(?P<key>[^'\n]+)'"
    r"|properties of undefined \(reading '(?P<after>\w+)'"
    r"|(?:attribute|import name|export named|keyword argument) '(?P<member>\w+)'"
    r"|No module named '(?:\w+\.)*(?P<module>\w+)'|\b(?P<call>\w+) is not a function"
    r"|(?i:no such file|cannot find module).*?'(?:[^'\n]*/)?(?P<file>[^'\n]+)'"
)
_KEY = re.compile(r"""["']([\w -]+)["']: ?|[{,]\s*(\w+): |\[["'](\w+)["']\] = """)
_UNEQUAL = re.compile(r"(?m)(?:AssertionError:|^E +assert) (.{1,80}?) [!=]= (.{1,80})$")
_NODE_SIDES = re.compile(
    r"(?m)^ *\+ +(?!actual - )(.{1,80}?),?\n(?:.*\n){0,3}? *- +(.{1,80}?),?$"
    r"|^ *expected: (?P<wanted>.{1,80})\n *actual: (.{1,80})$"
)
_TRIAL = """from=$PWD; copy=$(mktemp -d) && cd "$copy" || exit 0
tar -cf - -C "$from" --exclude=.git --exclude=__pycache__ --exclude=./{file} . | tar -xf -
try() {{
  {{ head -n $(($1 - 1)) "$from"/{file}; printf '%s\\n' "$2"; tail -n +$(($1 + 1)) "$from"/{file}; }} > {file}
  ! PYTHONDONTWRITEBYTECODE=1 timeout 10 env {command} >/dev/null 2>&1 || printf '%s %s\\n' "$1" "$2"
}}"""  # noqa: E501


class Cause(NamedTuple):
    words: str = ""
    seen: str = ""
    """The file that they quote."""
    fix: Swap | None = None


def cause_of(here: Project, files: Lines, output: str, shown: Sequence[Piece]) -> Cause:
    if not (found := _UNKNOWN.search(output)):
        return Cause(_expected(files, output))
    sort, name = found.lastgroup, found[found.lastindex or 0]
    code = [path for path in files if here.runner(path) and not is_test(here.within(path))]
    places = [(path, at) for path, at in source.frames(files, output) if path in code]
    if sort == "after":  # In `team.title.trim()` it is the title that is missing.
        lines = "".join(files[path][at] for path, at in places[:1])
        sort, name = "key", "".join(re.findall(rf"\.(\w+)\.{name}\b", lines)[:1]) or "\0"
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    places += [(p, at) for p in code for at in range(len(files[p])) if sort in ("file", "key")]
    word = re.compile(rf"""(?<=["'.]){word.pattern}""") if sort == "key" else word
    if not (place := next(((p, at) for p, at in places if word.search(files[p][at])), None)):
        return Cause()
    path, at = place
    uses = f"Line {at + 1} of {here.within(path)} uses “{name}”"
    if sort == "name" and (fix := _import(here, files, code, path, name)):
        lacks = f"{uses}, which is not defined there: the import is missing. It needs:"
        return Cause(f"{lacks}\n{fix.new.splitlines()[-1]}", fix=fix)
    if sort == "key":  # The keys that the failing code makes, then those of the data that it names.
        near = {each.path: files[each.path] for each in shown if each.path in code}
        text = "".join(line for lines in near.values() for line in lines)
        files = near | {p: files[p] for p in files if PurePosixPath(p).name in text} | dict(files)
    known = _names(files, [path] if sort == "name" else code, sort)
    if sort in ("key", "file") and name in known:
        return Cause(f"{name} is in {here.within(known[name])}.", known[name])
    if not (meant := _nearest(name, known)):
        holder = next(iter(known.values()), "") if sort == "key" else ""
        keys = ", ".join([key for key in known if known[key] == holder][:20])
        lacks = f"There is no “{name}”: the keys in {here.within(holder)} are {keys}."
        return Cause(lacks, holder) if holder else Cause()
    what = {"key": "key or column", "file": "file"}.get(sort or "", "name")
    has = f"{here.within(known[meant])} has “{meant}”" if sort != "file" else f"{meant} is there"
    words = f"{uses}, but that {what} does not exist. It looks like the wrong name: {has}."
    fix = Swap(path=path, at=at, new=word.sub(lambda _: meant, files[path][at]))
    return Cause(words, "" if sort == "file" else known[meant], fix)


def _names(files: Lines, code: list[str], sort: str | None) -> dict[str, str]:
    """Those of this sort that exist, each with its file."""
    found: dict[str, str] = {}
    is_data = re.compile(r"(?<!package)\.(?:csv|tsv|json)$").search
    for path in files:
        text, names = "".join(files[path]), list[str]()
        if sort in ("file", "module"):
            names = [PurePosixPath(path).name if sort == "file" else PurePosixPath(path).stem]
        elif sort != "key":
            names = re.findall(r"[^\W\d]\w+", text) if path in code else []
        elif path.endswith("sv"):
            names = [each.strip('" \r') for each in re.split("[,;\t]", text.partition("\n")[0])]
        elif is_data(path) or path in code:
            names = ["".join(each) for each in _KEY.findall(text)]
        found |= {name: path for name in names if name and name not in found}
    return found


def _nearest(name: str, known: Iterable[str]) -> str | None:
    """The one that is clearly nearest: a slip of the finger away, or shortened."""
    fits = []
    for other in set(known) - {name}:
        short, long = sorted((name.lower(), other.lower()), key=len)
        ratio, letters = SequenceMatcher(None, short, long[:80]).ratio(), iter(long)
        is_short_for = short in long or (short[0] == long[0] and all(c in letters for c in short))
        if ratio >= 0.72 or (ratio >= 0.5 and is_short_for) or sorted(short) == sorted(long):
            fits.append((ratio, other))
    fits.sort(reverse=True)
    return fits[0][1] if fits and not (fits[1:] and fits[0][0] - fits[1][0] < 0.15) else None


def _import(here: Project, files: Lines, code: list[str], path: str, name: str) -> Swap | None:
    defines = re.compile(rf"(?:export )?(?:async )?(?:def|class|function|const) {name}\b|{name} = ")
    homes = [p for p in code if p != path and any(map(defines.match, files[p]))]
    lines, is_python = files[path], path.endswith(".py")
    if len(homes) != 1:
        line = f"import {name}" if is_python and name in sys.stdlib_module_names else ""
    elif is_python:
        module = here.within(homes[0]).removeprefix("src/").removesuffix(".py").replace("/", ".")
        line = f"from {module} import {name}"
    else:
        home = re.sub(
            r"^(?!\.\./)", "./", posixpath.relpath(homes[0], posixpath.dirname(path) or ".")
        )
        is_module = any(each.startswith("export ") for each in files[homes[0]])
        form = 'import {{ {} }} from "{}";' if is_module else 'const {{ {} }} = require("{}");'
        line = form.format(name, home)
    if not line:
        return None
    if (at := source.end_of_imports(lines)) is None:
        return Swap(path=path, at=0, new=f"{line}\n{lines[0]}")
    return Swap(path=path, at=at, new=f"{lines[at]}{line}\n")


def _expected(files: Lines, output: str) -> str:
    """Runners do not say plainly which side is wanted, and a small model then takes the other."""
    got = wanted = ""
    if sides := _NODE_SIDES.search(output):
        got, wanted = (sides[4], sides[3]) if sides["wanted"] else (sides[1], sides[2])
    elif sides := _UNEQUAL.search(output):
        test = " ".join(files[path][at] for path, at in source.frames(files, output)[-1:])
        said = [s for s in sides.groups() if re.search(rf"(?<![\w.]){re.escape(s)}(?![\w.])", test)]
        if len(said) == 1:
            got, wanted = sides[1 + (sides[1] == said[0])], said[0]
    return wanted and f"The code gave {got}, and the test expects {wanted}."


def slips(files: Lines, pieces: Sequence[Piece]) -> list[Swap]:
    """The code under test, each time with one operator or the like changed."""
    ours = [each for each in pieces if not is_test(each.path)]
    tests = "".join(line for path in files if is_test(path) for line in files[path])
    found: dict[Swap, None] = {}
    for piece in (each for each in ours if each.path == ours[0].path):
        lines, tables = files[piece.path], data("slips")
        # A single yes or no is met by any code that says the opposite.
        is_pinned = len(re.findall(rf"\b{source.name_in(lines[piece.start])}\(", tests)) > 1
        for old, *news in tables["slips"] + tables["opposites"] * is_pinned:
            for at in range(piece.start, piece.end):
                bare = re.sub(
                    r"""(["']).*?\1|(?:#|^\s*//) .*""", lambda m: "_" * len(m[0]), lines[at]
                )
                for hit, new in (
                    (hit, new) for hit in re.finditer(old, bare[:200]) for new in news
                ):
                    line = lines[at][: hit.start()] + hit.expand(new) + lines[at][hit.end() :]
                    found[Swap(path=piece.path, at=at, new=line)] = None
    return list(found)[:MOST_TRIALS]


def trial(file: str, command: str, swaps: Sequence[Swap]) -> str:
    """A script that runs the tests on a copy with each line, and prints those that pass."""
    tries = (f"try {each.at + 1} {shlex.quote(each.new.rstrip())}" for each in swaps)
    return "\n".join([_TRIAL.format(file=argument(file), command=command), *tries])
