"""What goes out. A plain string is always shown as it is; only a Span is styled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.core.message import Place
from bot.core.translation import joined

Style = Literal[
    "bold", "italic", "strike", "code", "block", "link", "markdown", "time", "local time"
]


@dataclass(frozen=True)
class Span:
    text: str
    style: Style
    detail: str = ""
    """A link's address, a block's language or a time's Unix seconds."""


Text = str | Span | Sequence[str | Span]


def bold(text: str) -> Span:
    return Span(text, "bold")


def italic(text: str) -> Span:
    return Span(text, "italic")


def strike(text: str) -> Span:
    return Span(text, "strike")


def code(text: str) -> Span:
    return Span(text, "code")


def block(text: str, language: str = "") -> Span:
    return Span(text, "block", language)


def link(text: str, url: str) -> Span:
    return Span(text, "link", url)


def markdown(text: str) -> Span:
    """For a model's words."""
    return Span(text, "markdown")


def stated_moment(text: str, moment: datetime) -> Span:
    """Words for a time that stay as they are. A tap shows it in the reader's own zone."""
    return Span(text, "time", str(int(moment.timestamp())))


def local_moment(text: str, moment: datetime) -> Span:
    """A time shown in the reader's own zone. `text` stands in where that is unknown."""
    return Span(text, "local time", str(int(moment.timestamp())))


def pieces(text: Text) -> Sequence[str | Span]:
    return [text] if isinstance(text, str | Span) else text


def plain(text: Text) -> str:
    return "".join(piece if isinstance(piece, str) else piece.text for piece in pieces(text))


def filled(message: str, /, **values: Text) -> list[str | Span]:
    """A translated message with styled values in its braces."""
    stretches = enumerate(re.split(r"\{(\w+)\}", message))
    return [p for at, each in stretches for p in pieces(values[each] if at % 2 else each) if p]


def excerpt(text: str, length: int = 60) -> str:
    """One short line, with a visible mark where it was cut."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def listed(names: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return joined(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


@dataclass(frozen=True)
class Button:
    label: str
    data: str = ""
    """`prefix:argument`, at most 64 bytes. The prefix picks the handler."""
    url: str = ""
    copies: str = ""
    """What a tap puts on the clipboard; see `copy_buttons`."""
    colour: Literal["green", "red"] | None = None

    def __post_init__(self) -> None:
        if not (self.url or self.copies) and not 1 <= len(self.data.encode()) <= 64:
            raise ValueError(f"button data must be 1 to 64 bytes: {self.data!r}")


def copy_buttons(label: str, text: str) -> list[Button]:
    """One, or none for more than Telegram's 256 characters: half a command would be a trap."""
    fits = 0 < len(text.encode("utf-16-le", "replace")) <= 2 * 256
    return [Button(label, copies=text)] if fits else []


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    as_picture: bool = False


@dataclass(frozen=True)
class Reply:
    """One message. Text of any length is split; beside a file it is the caption."""

    text: Text = ""
    buttons: Sequence[Sequence[Button]] = ()
    file: File | None = None
    silent: bool = False
    ref: str | None = None
    """A name for this message. It comes back in `Quote.ref`, and `replaces` can use it."""
    replaces: int | str | None = None
    """Edit the text message with this id or ref, or send anew if it is gone.

    With no text, only that message's buttons change."""
    streamed: bool = False
    """The finished form of what the turn streamed; it takes the stream's place."""
    to: Place | None = None
    """Another conversation than the turn's own."""
    receipt: str | None = None
    """A signal for the turn's conversation once delivery ends: its text is empty, or says why
    the reply was refused."""
