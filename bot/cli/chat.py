"""`pocketdesk chat`: the same assistant in the terminal."""

import asyncio
import mimetypes
import os
import re
import shlex
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import click

from bot.cli.console import Console
from bot.cli.setup import after_setup
from bot.core.clock import Clock
from bot.core.errors import PocketdeskError
from bot.core.logs import start_logging
from bot.core.message import TERMINAL_CHAT, Attachment, Message, Place, Role, Sender
from bot.core.settings import Settings
from bot.runtime.runtime import Runtime, running
from storage import inbox
from storage.database import open_database
from storage.lock import sole_user

_BLANK = Message(Place(TERMINAL_CHAT), Sender(TERMINAL_CHAT, "there", Role.OWNER))
_LARGEST_FILE = 20 * 1024 * 1024
_WELCOME = (
    "Pocketdesk. Type a message; to press a button, type its number or label.\n"
    "/attach FILE [words] sends a file. Ctrl-C stops an answer. /quit leaves."
)


def _attached(words: str) -> Message:
    try:
        name, *caption = shlex.split(words)
        path = Path(name).expanduser().resolve()
        size = path.stat().st_size
    except (ValueError, OSError):
        raise PocketdeskError("/attach needs the path of a file that exists.") from None
    if not path.is_file() or size > _LARGEST_FILE:
        raise PocketdeskError("/attach takes an ordinary file of up to 20 MB.")
    mime = mimetypes.guess_type(path)[0] or ""
    kind: Literal["photo", "voice", "document"] = (
        "photo" if mime.startswith("image/") else "voice" if "audio/" in mime else "document"
    )
    attachment = Attachment(kind, str(path), path.name, mime, size)
    return replace(_BLANK, text=" ".join(caption), attachments=(attachment,))


def _is_label(line: str, label: str) -> bool:
    """As it is shown, or without its icon, or without any of its signs."""
    shown = label.replace(" ", "").lower()
    spellings = (shown, re.sub(r"^\W+", "", shown), "".join(filter(str.isalnum, shown)))
    return line.replace(" ", "").lower() in spellings


def _understood(line: str, console: Console) -> Message:
    for number, button in enumerate(console.buttons, 1):
        if line == str(number) or _is_label(line, button.label):
            return replace(_BLANK, button=button.data)
    name, _, rest = line.partition(" ")
    if name == "/attach":
        return _attached(rest)
    if name.startswith("/") and name[1:].isidentifier():
        return replace(_BLANK, command=name[1:].lower(), text=rest.strip())
    return replace(_BLANK, text=line)


def _typed_lines() -> asyncio.Queue[str | None]:
    """Standard input, read by a daemon thread so that it never holds up leaving."""
    lines: asyncio.Queue[str | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def read() -> None:
        with (
            suppress(RuntimeError),  # The loop has closed.
            os.fdopen(os.dup(sys.stdin.fileno()), encoding="utf-8-sig", errors="replace") as typed,
        ):
            for line in typed:
                loop.call_soon_threadsafe(lines.put_nowait, line.strip())
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return lines


async def _send(runtime: Runtime, message: Message) -> None:
    now = runtime.services.clock.now().timestamp()
    async with runtime.services.database.session() as db:
        await inbox.add(db, TERMINAL_CHAT, replace(message, sent_at=now).to_json(), now)
    await runtime.collect()


async def _converse(runtime: Runtime, console: Console) -> None:
    lines = _typed_lines()

    def interrupted() -> None:
        if runtime.idle:
            lines.put_nowait(None)
        else:
            runtime.spawn(_send(runtime, replace(_BLANK, command="stop")))

    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, interrupted)
    click.secho(_WELCOME, dim=True)
    while True:
        await runtime.until_idle()
        click.echo("\n> ", nl=False)
        line = await lines.get()
        if not sys.stdin.isatty() or line is None:
            click.echo(line or "")
        if line is None or line in ("/quit", "/exit"):
            return
        try:
            if line:
                await _send(runtime, _understood(line, console))
        except PocketdeskError as error:
            click.echo(error)


async def _run(settings: Settings) -> None:
    console = Console(settings.data_dir / "files")
    async with (
        open_database(settings.database) as database,
        running(settings, database, console, Clock(), terminal=True) as runtime,
    ):
        await _converse(runtime, console)


@click.command()
@after_setup
def chat(settings: Settings) -> None:
    """Talk to the assistant here in the terminal. Needs no token."""
    start_logging("DEBUG" if settings.log_level == "DEBUG" else "ERROR", settings.token)
    with sole_user(settings.data_dir, "chat"):
        asyncio.run(_run(settings))
