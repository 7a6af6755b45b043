"""Text that is edited as plain lines and saved with its own encoding and line ends."""

import difflib
import operator
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, takewhile

from bot.core.text import DecodedText

_LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MOST_COMPARED = 2000


@dataclass(frozen=True)
class TextFile:
    stored: DecodedText

    @property
    def text(self) -> str:
        return _LINE_END.sub("\n", self.stored.text)

    def encode(self, text: str) -> bytes:
        """The bytes of this file with `text` as its content."""
        return self.stored.encode(self._with_line_ends(_LINE_END.sub("\n", text)))

    def _with_line_ends(self, text: str) -> str:
        ends = Counter(_LINE_END.findall(self.stored.text))
        usual = ends.most_common(1)[0][0] if ends else "\n"
        if len(ends) < 2:
            return text.replace("\n", usual)
        stored, wanted = lines_of(self.stored.text), lines_of(text)
        result = [line.replace("\n", usual) for line in wanted]
        matcher = _Matcher(lines_of(self.text), wanted)
        for old, new, size in matcher.get_matching_blocks():
            result[new : new + size] = stored[old : old + size]
        return "".join(result)


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `splitlines`, a form feed or U+2028 does not end one."""
    return _LINE.findall(text)


def parts_of(text: str, size: int) -> list[str]:
    """Pieces of at most `size` characters, cut between lines or words, that join to `text`."""
    parts, start = [], 0
    while len(text) - start > size:
        limit = start + size
        end = text.rfind("\n", start, limit) + 1 or text.rfind(" ", start, limit) + 1 or limit
        parts.append(text[start:end])
        start = end
    return [*parts, text[start:]]


def diff(before: str, after: str) -> str:
    old, new, lines = lines_of(before), lines_of(after), []
    for hunk in _Matcher(old, new).get_grouped_opcodes(2):
        lines.append(
            f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@\n"
        )
        for kind, start, end, new_start, new_end in hunk:
            lines += [(" " if kind == "equal" else "-") + line for line in old[start:end]]
            lines += [f"+{line}" for line in new[new_start:new_end] if kind != "equal"]
    ended = (line if line.endswith("\n") else f"{line}\n\\ no line end\n" for line in lines)
    return "".join(ended).removesuffix("\n")


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


class _Matcher(difflib.SequenceMatcher[str]):
    """difflib's search takes hours on a long file with many changes. So it gets only the stretch
    that changed, and if that is long too, lines are compared with those in the same place."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[difflib.Match]:
        head = _same_start(self._old, self._new)
        tail = _same_start(self._old[head:][::-1], self._new[head:][::-1])
        old, new = (lines[head : len(lines) - tail] for lines in (self._old, self._new))
        if max(len(old), len(new)) <= _MOST_COMPARED:
            inner = difflib.SequenceMatcher(None, old, new).get_matching_blocks()[:-1]
        else:
            runs = groupby(range(min(len(old), len(new))), lambda at: old[at] == new[at])
            same = (list(run) for is_same, run in runs if is_same)
            inner = [difflib.Match(run[0], run[0], len(run)) for run in same]
        blocks = [
            (0, 0, head),
            *((head + at, head + to, size) for at, to, size in inner),
            (head + len(old), head + len(new), tail),
            (len(self._old), len(self._new), 0),
        ]
        return [difflib.Match(*block) for block in blocks]


def _same_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, old, new)))
