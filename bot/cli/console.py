"""The terminal, as the assistant sees a front end."""

import asyncio
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from bot.core.errors import PocketdeskError
from bot.core.front import Parcel, Step
from bot.core.message import Attachment, Message
from bot.core.reply import Button, File, Span, Text, pieces, plain

# Text from models, files and the web must not be able to drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _safe(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def _styled(piece: str | Span) -> str:
    if isinstance(piece, str):
        return _safe(piece)
    text = _safe(f"{piece.text} ({piece.detail})" if piece.style == "link" else piece.text)
    match piece.style:
        case "bold":
            return click.style(text, bold=True)
        case "strike":
            return click.style(text, strikethrough=True)
        case "code" | "block":
            return click.style(text, fg="cyan")
    return text


class _Printed:
    """A running turn, printed as it grows."""

    def __init__(self) -> None:
        self.streamed = ""
        self._status = ""

    def status(self, text: Text) -> None:
        line = plain(text).strip().rpartition("\n")[2]
        if line != self._status:
            self._status = line
            click.secho(f"… {_safe(line)}", dim=True)

    def stream(self, markdown: str, /) -> None:
        if markdown.startswith(self.streamed):
            click.echo(_safe(markdown.removeprefix(self.streamed)), nl=False)
            self.streamed = markdown

    def working(self) -> None:
        """The missing prompt shows that already."""

    def freeze(self) -> None:
        """Nothing is printed in the background."""


class Console:
    def __init__(self, files: Path) -> None:
        self.buttons: list[Button] = []
        self._files = files
        self._progress: dict[int, _Printed] = {}
        self._shown = 0

    def steps(self, parcel: Parcel) -> Sequence[Step]:
        return [partial(self._show, parcel)]

    async def _show(self, parcel: Parcel) -> int:
        reply = parcel.reply
        progress = self._progress.pop(parcel.ends_progress or 0, None)
        text = "".join(map(_styled, pieces(reply.text)))
        if progress and progress.streamed:
            streamed = _safe(progress.streamed)
            click.echo(text.removeprefix(streamed) if text.startswith(streamed) else f"\n{text}")
        elif text:
            click.echo(text.rstrip())
        if reply.file:
            click.echo(f"Saved: {await asyncio.to_thread(self._save, reply.file)}")
        if offered := [button for row in reply.buttons for button in row if button.data]:
            self.buttons = offered
            labels = (
                click.style(f"[{n}] {_safe(button.label)}", fg=button.colour or "yellow")
                for n, button in enumerate(offered, 1)
            )
            click.echo("  ".join(labels))
        self._shown += 1
        return self._shown

    def _save(self, file: File) -> Path:
        self._files.mkdir(exist_ok=True)
        path = self._files / Path(file.name).name
        path.write_bytes(file.data)
        return path

    def progress(self, turn_id: int, message: Message) -> _Printed:
        return self._progress.setdefault(turn_id, _Printed())

    def acknowledge(self, message: Message, toast: str) -> None:
        if toast:
            click.echo(_safe(toast))

    async def download(self, attachment: Attachment) -> bytes:
        try:
            return await asyncio.to_thread(Path(attachment.key).read_bytes)
        except OSError as error:
            raise PocketdeskError(f"I can't read {attachment.name}: {error.strerror}.") from error

    async def is_member(self, chat_id: int, user_id: int) -> bool:
        raise PocketdeskError("Groups are reached from Telegram, not from the terminal.")

    def link(self, code: str, *, to_group: bool = False) -> str:
        raise PocketdeskError("That works in Telegram, not in the terminal.")
