"""Source code as indented blocks, whatever its language: which to show, and how to swap them."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import filterfalse
from operator import itemgetter

from bot.tasks.project import is_test
from bot.tasks.task import Piece

MOST_FILES, _MOST_LINES, _ALIKE = 3, 40, 0.55
_DEFINES = re.compile(
    r"\s*+(?:(?:export|default|pub|async|static|public|private) )*"
    r"(?:(?:def|function|func|fn) (?:\([^)]*\) )?(\w+)|(?!if|for|while|switch)(\w+)\(.*\) \{$)"
    r"|(?:export |pub )?(?:const |let |var |static )?([\w.]+)(?:: [^=]+)? = "
)
_CLOSES = re.compile(r"\s*(?:[)\]}{]|(?:end|else|elif|except|finally|fi|done)\b)")
_FRAME = re.compile(r"""(?<![^\s"'(])([^\s"'(:]*+(?:://[^\s"'(:]++)?)(?:", line |:)(\d{1,7})""")
# A class is swapped method by method, so that those left out of an answer stay.
_OPENS_NOTHING = re.compile(r"\s*(?:[.)\]};]*$|#|//|(?:export |public )?(?:class|impl) )")
_A_TEST = re.compile(r"\s*(?:test|it)\(")
_IMPORT = re.compile(r"(?:import|from|use) |.*\brequire\(")
Lines = Mapping[str, list[str]]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def name_in(line: str) -> str:
    found = _DEFINES.match(line[:200])
    return found[found.lastindex or 0].rpartition(".")[2] if found else ""


def _end(lines: list[str], start: int) -> int:
    """Where the block that this line opens ends."""
    depth, end = len(_indent(lines[start])), start + 1
    for at in range(start + 1, min(len(lines), start + 500)):
        if lines[at].strip():
            if len(_indent(lines[at])) < depth + (not _CLOSES.match(lines[at])):
                break
            end = at + 1
    return end


def end_of_imports(lines: list[str]) -> int | None:
    """The last line of the last import, or of a "#!" line."""
    heads = [at for at, line in enumerate(lines[:80]) if _IMPORT.match(line) or line[:2] == "#!"]
    return max((_end(lines, at) - 1 for at in heads if not _indent(lines[at])), default=None)


def _around(path: str, lines: list[str], at: int) -> Piece:
    """The function or test that holds this line, else the lines near it."""
    for start in range(at, max(at - _MOST_LINES, -1), -1):
        end, opens = _end(lines, start), name_in(lines[start])
        if at < end and ((end > start + 1 and opens) or _A_TEST.match(lines[start])):
            return Piece(path=path, start=start, end=min(end, start + _MOST_LINES))
    return Piece(path=path, start=max(at - 6, 0), end=min(at + 3, len(lines)))


def frames(files: Lines, output: str) -> list[tuple[str, int]]:
    """The project's own lines that the output points to, the innermost first."""
    found = []
    for said, number in _FRAME.findall(output.replace("%20", " "))[:200]:
        said = said.removeprefix("./")
        fits = (
            f for f in files if f"/{f}".endswith((f"/{said}", f" {said}")) or said.endswith(f"/{f}")
        )
        if (path := next(fits, None)) and 0 < int(number) <= len(files[path]):
            found.append((path, int(number) - 1))
    return list(dict.fromkeys(found[::-1] if "most recent call last" in output else found))


def _definitions(files: Lines) -> dict[tuple[str, str], Piece]:
    """By file and name. Under the file "" are those that other files can mean."""
    defined: dict[tuple[str, str], Piece] = {}
    for path, lines in files.items():
        for at, line in enumerate(lines):
            if name := name_in(line):
                piece = Piece(path=path, start=at, end=min(_end(lines, at), at + _MOST_LINES))
                defined.setdefault((path, name), piece)
                is_local = name.islower() and re.search(rf"{name} = (?!.*(?:=> |function))", line)
                if not (is_local or is_test(path) or _IMPORT.match(line)):
                    defined.setdefault(("", name), piece)
        if 0 < len(lines) <= 15 and re.search(r"\.(?:json|ya?ml|toml|ini|csv|txt)$", path):
            defined["", path.rpartition("/")[2]] = Piece(path=path, start=0, end=len(lines))
    return defined


def _used(defined: Mapping[tuple[str, str], Piece], text: str, path: str = "") -> list[Piece]:
    names = re.findall(r"\w+", text) + re.findall(r"[\w-]+\.\w+", text) + ["setUp"]
    found = (defined.get(("", name)) or defined.get((path, name)) for name in names)
    return [piece for piece in found if piece]


def suspects(files: Lines, output: str, words: str, size: int) -> list[Piece]:
    """Where the output points, what the request names, and what those lines use, nearest first."""
    used, places = partial(_used, _definitions(files)), frames(files, output)
    own = [(path, at) for path, at in places if not is_test(path)][:2]
    tests = [(path, at) for path, at in places if is_test(path)][:1]
    queue = [_around(path, files[path], at) for path, at in own + tests]
    queue += [piece for path, at in own[:1] + tests for piece in used(files[path][at], path)]
    queue += used(" ".join(re.findall(r"\w+[_A-Z]\w+", words)) if places else words)
    queue += [] if places else used(re.sub(r"\b[Tt]est_?", "", output))
    return _with_what_they_use(files, queue, used, size)


def about(files: Lines, path: str, fit: Callable[[str], int], size: int) -> list[Piece]:
    """A short file, or the definitions that fit best in a long one, and what they use."""
    defined, whole = _definitions(files), Piece(path=path, start=0, end=len(files[path]))
    used, own = partial(_used, defined), [p for (home, _), p in defined.items() if home == path]
    if len(text := text_of(files, whole)) <= size:
        return _with_what_they_use(files, [whole, *used(text)], used, size)
    fits = {each: fit(files[path][each.start]) + fit(text_of(files, each)) for each in own}
    best = sorted(filter(fits.get, own), key=lambda each: -fits[each])[:2]
    return _with_what_they_use(files, best, used, size)


def _with_what_they_use(
    files: Lines, queue: list[Piece], used: Callable[[str, str], list[Piece]], size: int
) -> list[Piece]:
    chosen: list[Piece] = []
    for piece in queue:
        text, paths = text_of(files, piece), {each.path for each in (*chosen, piece)}
        fits = len(paths) <= MOST_FILES and (len(text) <= size or len(chosen) < 2)
        if fits and not any(map(piece.overlaps, chosen)):
            chosen.append(piece)
            size -= len(text)
            queue += used(text, piece.path) if is_test(piece.path) or name_in(text) else []
    return chosen


def text_of(files: Lines, piece: Piece) -> str:
    return "".join(files[piece.path][piece.start : piece.end])


def _blocks(code: str) -> Iterator[str]:
    lines, at = f"{code}\n".splitlines(keepends=True), 0
    while at < len(lines):
        start, at = at, at + 1
        if not _OPENS_NOTHING.match(lines[start]):
            at = _end(lines, start)
            yield textwrap.dedent("".join(lines[start:at]))


def _bare(code: str) -> str:
    return "".join(re.sub(r"(?m)(?:^|\s)(?:#|//) .*", "", code).split())


def _likeness(old: str, new: str) -> float:
    names, ratio = (
        {name_in(old), name_in(new)},
        SequenceMatcher(None, _bare(old)[:900], _bare(new)[:900], False).ratio(),
    )
    if "" in names:
        return ratio
    return ratio - 0.35 if len(names) > 1 else ratio + 1


def _is_in_a_test(files: Lines, place: Piece) -> bool:
    return is_test(place.path) or "#[cfg(test)]\n" in files[place.path][: place.start]


def spliced(files: Lines, pieces: Sequence[Piece], code: str) -> dict[str, str]:
    """Each changed file's text, with the blocks of `code` in place of those most like them.

    A model sends one line, one function or the whole file, and often an example after it."""
    places = {
        (place := Piece(path=piece.path, start=at, end=_end(lines, at))): text_of(files, place)
        for piece, lines in ((each, files[each.path]) for each in pieces)
        for at in range(len(lines))[piece.start : piece.end]
        if not _OPENS_NOTHING.match(lines[at])
    }
    unchanged = {_bare(block) for lines in files.values() for block in _blocks("".join(lines))}
    swaps: dict[Piece, str] = {}
    new: list[str] = []
    for block in _blocks(code) if places else ():
        fit, best = max(
            ((_likeness(old, block), p) for p, old in places.items()), key=itemgetter(0)
        )
        if _bare(block) != _bare(places[best]) and (fit < _ALIKE or _bare(block) in unchanged):
            new += [block] * (_bare(block) not in unchanged)
        elif not (_is_in_a_test(files, best) or any(best.overlaps(other) for other in swaps)):
            if imports := "".join(filter(_IMPORT.match, new)):
                at = next((n for n, line in enumerate(files[best.path]) if _IMPORT.match(line)), 0)
                swaps[Piece(path=best.path, start=at, end=at)] = imports
            whole, new = "".join([*filterfalse(_IMPORT.match, new), block]), []
            if _bare(whole) != _bare(places[best]):
                swaps[best] = textwrap.indent(whole, _indent(places[best]))
    after = {place.path: list(files[place.path]) for place in swaps}
    for place in sorted(swaps, key=lambda place: (-place.start, -place.end)):
        after[place.path][place.start : place.end] = [swaps[place]]
    return {path: "".join(lines) for path, lines in after.items()}
