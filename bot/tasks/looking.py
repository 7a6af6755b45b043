"""The host's own look at a project's text, to choose what to ask to read. No model sees it."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.core.errors import PocketdeskError
from bot.language.phrasing import stems
from bot.tasks.project import Project, is_test

MOST_FILES, MOST_CHARACTERS, LARGEST_FILE = 1000, 4_000_000, 200_000
_SETTING = re.compile(
    r"""(?m)^[^\S\n]*+(?:(?:export|const|let|var|pub|static|final) )*["']?(?P<key>[\w.-]++)["']?"""
    r"""(?:: ?\w+(?= =))? *+[=:] *+["']?"""
    r"""(?P<value>(?:(?! //)[^"',#;\n=]){0,200}[^"',#;\s=])(?P<rest>.*)"""
)
_DEFINED = re.compile(r"(?m)\b(?:def|class|function|func|fn) \w+|^(?:\w+ ){0,2}\w{3,} =|^#+ .*")
_ORDER = re.compile(r"(?i)^(?:bump|raise|lower|set|change|make|show|read|open|fix|update)\b")
_ASKING = stems(
    "explain summarise summary gist file use work decide handle calculate say tell code"
)


def terms(text: str) -> set[str]:
    """The stems of its words, those inside camelCase included."""
    return stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))


def texts(project: Project, about: str) -> dict[str, str]:
    """Within fixed limits, so first the files that `about` names. One that is no text is ""."""
    found, size = {}, 0
    for path in sorted(project.files, key=lambda f: f.rpartition("/")[2] not in about)[:MOST_FILES]:
        found[path] = ""
        with contextlib.suppress(PocketdeskError, OSError):
            file = project.workspace.locate(path)
            if size < MOST_CHARACTERS and project.workspace.size_of(file, LARGEST_FILE):
                found[path] = project.workspace.read_text(file).text
                size += len(found[path])
    return found


def spaced(text: str) -> str:
    """In lower case, with a space before each word, also inside an identifier."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", f" {text}").lower()


def topics(project: Project, words: str) -> set[str]:
    """The starts of the words that matter, so that "cancellation" meets "cancelling"."""
    said = terms(_ORDER.sub("", words)) - terms(project.folder) - _ASKING
    return {f" {word[:6]}" for word in said if len(word) > 2}


def ranked(project: Project, files: Mapping[str, str], words: str) -> list[str]:
    """The files that share words with these, best first. The rarer a word, the more it counts:
    most in a file's name, then in what the file defines, then in its text."""
    wanted, scores = topics(project, words), dict.fromkeys(files, 0.0)
    names = {path: {f" {word[:6]}" for word in terms(project.within(path))} for path in files}
    own = {path: text.replace(project.name, "") for path, text in files.items()}
    lowered = {path: spaced(text) for path, text in own.items()}
    defined = {path: spaced(" ".join(_DEFINED.findall(text))) for path, text in own.items()}
    for word in wanted:
        for weight, holders in (
            (2, [path for path in files if word in names[path]]),
            (1, [path for path in files if word in defined[path]]),
            (1, [path for path in files if word in lowered[path]]),
        ):
            for path in holders:
                is_aside = is_test(project.within(path)) and " test" not in wanted
                scores[path] += weight / len(holders) / (8 if is_aside else 1)
    return sorted(filter(scores.get, files), key=lambda path: -scores[path])


def by_name(project: Project, words: str) -> list[str]:
    return ranked(project, dict.fromkeys(project.files, ""), words)


def function_named(files: Mapping[str, str], words: str) -> tuple[str, str]:
    """The first of these words that names a function, and the file that defines it."""
    for word in re.findall(r"\w{4,}", words)[:30]:
        defines = re.compile(rf"\b(?:def|function|func|fn) {word}\b|\b{word} = .*=>").search
        if home := next((p for p, text in files.items() if word in text and defines(text)), ""):
            return word, home
    return "", ""


def spellings(files: Mapping[str, str], phrase: str) -> list[str]:
    """How the files write a phrase: "hourly rate" as HOURLY_RATE or hourlyRate."""
    loose = re.compile("[ _-]?".join(map(re.escape, re.split("[ _-]", phrase))), re.IGNORECASE)
    found = {each.lower(): each for text in files.values() for each in loose.findall(text)}
    return list(found.values())


class Setting(NamedTuple):
    path: str
    line: re.Match[str]
    is_sure: bool
    """Every word of its key was said."""
    shared: int


def setting(files: Mapping[str, str], words: str, new: str = "") -> Setting | None:
    """The one `key = value` line that the words fit best, and that could take the new value."""
    said, is_number = terms(words), re.match(r"\W?\d", new)

    def fitting() -> Iterator[tuple[tuple[int, bool, int], Setting]]:
        for path, text in files.items():
            is_prose = len(files) > 1 and (is_test(path) or path.endswith((".md", ".log")))
            for line in () if is_prose else _SETTING.finditer(text):
                key, value = terms(line["key"]), line["value"]
                is_plain = (
                    re.match(r"-?\d", value) if is_number else not re.search(r"[(\[{]", value)
                )
                if key & said and is_plain:
                    near = said & terms(f"{PurePosixPath(path).stem} {line['rest']}") - key
                    yield (
                        (len(key & said), key <= said, len(near)),
                        Setting(path, line, key <= said, len(key & said)),
                    )

    best = sorted(fitting(), key=lambda each: each[0], reverse=True)[:2]
    return best[0][1] if best and not (best[1:] and best[0][0] == best[1][0]) else None
