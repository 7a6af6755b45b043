"""The earlier files that Undo puts back, each named by its approval's id."""

import asyncio
import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from bot.core.errors import PocketdeskError
from bot.core.settings import Settings
from bot.core.translation import _
from bot.tools.workspace import is_folder
from storage import approvals
from storage.database import Session


def folder(settings: Settings) -> Path:
    return settings.data_dir / "undo"


async def drop_for_chat(db: Session, settings: Settings, chat_id: int) -> None:
    copies = [folder(settings) / str(each) for each in await approvals.ids_in_chat(db, chat_id)]
    if left := await asyncio.to_thread(_remove, copies):
        raise PocketdeskError(
            _(
                "I couldn't erase {name}, a copy kept for Undo, so this chat's data is still "
                "here. Remove that, then send /forget again.",
                name=left[0],
            )
        )


async def drop_expired_before(db: Session, settings: Settings, moment: float) -> None:
    """Also drops those of no approval: after a restore, new approvals take their ids."""
    # Listed first, so that a copy which another task makes meanwhile is not among them.
    copies = await asyncio.to_thread(lambda: list(folder(settings).glob("*")))
    wanted = set(map(str, await approvals.ids_expiring_from(db, moment)))
    await asyncio.to_thread(_remove, [copy for copy in copies if copy.name not in wanted])


def _remove(copies: Sequence[Path]) -> list[Path]:
    """Returns those that are still there."""
    for copy in copies:
        with contextlib.suppress(OSError):
            _remove_folder(copy) if is_folder(copy) else copy.unlink()
    return [copy for copy in copies if os.path.lexists(copy)]


def _remove_folder(path: Path) -> None:
    path.chmod(0o700)  # A read-only folder would keep its files.
    for entry in path.iterdir():
        _remove_folder(entry) if is_folder(entry) else entry.unlink()
    path.rmdir()
