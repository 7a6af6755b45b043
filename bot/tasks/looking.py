"""The host's own look at a project's text, to choose what to ask to read. No model sees it."""

import contextlib
import re
from collections import Counter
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
_VERBS = stems(
    "bump raise lower set change make show read open explain summarise file fix use work"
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


def ranked(project: Project, files: Mapping[str, str], words: str) -> list[str]:
    """The files that share words with these, best first. A name counts most, then a rare word."""
    wanted = {word for word in terms(words) - terms(project.folder) - _VERBS if len(word) > 2}
    lowered = {path: text.lower() for path, text in files.items()}
    holds = {path: {word for word in wanted if word in text} for path, text in lowered.items()}
    spread = Counter(word for each in holds.values() for word in each)

    def score(path: str) -> float:
        name = project.within(path)
        fit = 2 * len(wanted & terms(name)) + sum(1 / spread[word] for word in holds[path])
        return fit / (4 if is_test(name) and "test" not in wanted else 1)

    return sorted(filter(score, files), key=score, reverse=True)


def by_name(project: Project, words: str) -> list[str]:
    return ranked(project, dict.fromkeys(project.files, ""), words)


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
                        Setting(path, line, key <= said),
                    )

    best = sorted(fitting(), key=lambda each: each[0], reverse=True)[:2]
    return best[0][1] if best and not (best[1:] and best[0][0] == best[1][0]) else None
