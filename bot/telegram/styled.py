"""Text with styled ranges, and how to split it within Telegram's limits."""

import re
import time
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import accumulate
from urllib.parse import urlsplit

from telegram import MessageEntity

MESSAGE_LIMIT = 4096
CAPTION_LIMIT = 1024
STATED_TIME, LOCAL_TIME = "stated time", "local time"
# The most UTF-16 units that Telegram lets each cover, and how it writes the time in their place.
_TIMES = {STATED_TIME: (127, None), LOCAL_TIME: (31, "wDt")}
_FURTHEST_TIME_SECONDS = 1097 * 86_400
_HOST = re.compile(r"(?:[^\W_][\w-]*\.)+[^\W_][\w-]*\.?")
_MOST_MARKS = 90
_MOST_MARK_BYTES = 8000
_LONGEST_LINK = 2000
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")
_BREAKS = ("\n\n", "\n", ". ", " ")


@dataclass(frozen=True)
class Mark:
    """A Telegram entity, counted in code points."""

    kind: str
    start: int
    end: int
    detail: str = ""


def can_link(url: str) -> bool:
    """Telegram refuses the whole message for any other link."""
    try:
        parts = urlsplit(url)
        dotted = bool(_HOST.fullmatch(parts.hostname or "")) and parts.port != 0
    except ValueError:
        return False
    short = len(url.encode(errors="replace")) <= _LONGEST_LINK
    return parts.scheme in ("http", "https") and dotted and short and not re.search(r"\s", url)


@dataclass
class Styled:
    text: str = ""
    marks: list[Mark] = field(default_factory=list)

    def add(self, text: str, kind: str = "", detail: str = "") -> None:
        start = len(self.text)
        self.text += _UNSENDABLE.sub("\ufffd", text)
        if kind:
            self.mark(kind, start, detail)

    def mark(self, kind: str, start: int, detail: str = "") -> None:
        """Style everything from `start` to the present end."""
        if self.text[start:].strip():
            self.marks.append(Mark(kind, start, len(self.text), detail))

    def extend(self, other: "Styled") -> None:
        shift = len(self.text)
        self.text += other.text
        self.marks += [replace(m, start=m.start + shift, end=m.end + shift) for m in other.marks]

    def entities(self) -> list[MessageEntity]:
        units = _units_before(self.text) if self.marks else []
        marks = sorted(self.marks, key=lambda mark: (mark.start, -mark.end))
        found = (_entity(m, units[m.start], units[m.end] - units[m.start]) for m in marks)
        return [entity for entity in found if entity]

    def unstyled(self) -> "Styled":
        """The same words with no entities, and each link's address after it."""
        text = self.text
        for mark in sorted(self.marks, key=lambda mark: -mark.end):
            if mark.kind == MessageEntity.TEXT_LINK and text[mark.start : mark.end] != mark.detail:
                text = f"{text[: mark.end]} ({mark.detail}){text[mark.end :]}"
        return Styled(text)

    def split(self, limit: int = MESSAGE_LIMIT) -> list["Styled"]:
        """Parts that are each valid alone. Only white space between them is dropped."""
        parts, start = [], 0
        marks = sorted(self.marks, key=lambda mark: mark.start)
        while start < len(self.text):
            marks = [mark for mark in marks if mark.end > start]
            end = self._end_of_part(start, limit, marks)
            piece = self.text[start:end]
            if piece.strip():
                blank_lines = piece[: len(piece) - len(piece.lstrip())].rfind("\n") + 1
                parts.append(self._cut(start + blank_lines, start + len(piece.rstrip()), marks))
            start = end
        return parts

    def _end_of_part(self, start: int, limit: int, marks: list[Mark]) -> int:
        window = self.text[start : start + limit]
        if not window.isascii():
            window = window[: bisect_right(_units_before(window), limit) - 1]
        weight = 0
        for count, mark in enumerate(marks, 1):
            weight += 24 + len(mark.detail.encode(errors="replace"))
            if mark.start > start and (count > _MOST_MARKS or weight > _MOST_MARK_BYTES):
                window = window[: mark.start - start]
                break
        if start + len(window) == len(self.text):
            return len(self.text)
        for separator in _BREAKS:
            if (at := window.rfind(separator, len(window) // 2)) >= 0:
                return start + at + len(separator)
        return start + len(window)

    def _cut(self, start: int, end: int, marks: list[Mark]) -> "Styled":
        inside = [
            replace(mark, start=max(mark.start, start) - start, end=min(mark.end, end) - start)
            for mark in marks
            if mark.start < end and mark.end > start
        ]
        return Styled(self.text[start:end], inside)


def _entity(mark: Mark, offset: int, length: int) -> MessageEntity | None:
    if mark.kind not in _TIMES:
        url = mark.detail if mark.kind == MessageEntity.TEXT_LINK else None
        language = (mark.detail or None) if mark.kind == MessageEntity.PRE else None
        return MessageEntity(mark.kind, offset, length, url=url, language=language)
    (longest, shape), seconds = _TIMES[mark.kind], int(mark.detail)
    if length > longest or not 0 <= seconds <= time.time() + _FURTHEST_TIME_SECONDS:
        return None
    moment = datetime.fromtimestamp(seconds, UTC)
    return MessageEntity(
        MessageEntity.DATE_TIME, offset, length, unix_time=moment, date_time_format=shape
    )


def _units_before(text: str) -> list[int]:
    """For each position, the UTF-16 units before it."""
    return list(accumulate((2 if char > "\uffff" else 1 for char in text), initial=0))
