"""The earlier files that Undo puts back, each named by its approval's id."""

import asyncio
import contextlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from bot.core.settings import Settings
from bot.tools.workspace import is_folder
from storage import approvals
from storage.database import Session


def folder(settings: Settings) -> Path:
    return settings.data_dir / "undo"


async def drop_for_chat(db: Session, settings: Settings, chat_id: int) -> None:
    names = map(str, await approvals.ids_in_chat(db, chat_id))
    await asyncio.to_thread(_remove, (folder(settings) / name for name in names))


async def drop_expired_before(db: Session, settings: Settings, moment: float) -> None:
    """Also drops those of no approval: after a restore, new approvals take their ids."""
    # Listed first, so that a copy which another task makes meanwhile is not among them.
    copies = await asyncio.to_thread(lambda: list(folder(settings).glob("*")))
    wanted = set(map(str, await approvals.ids_expiring_from(db, moment)))
    await asyncio.to_thread(_remove, (copy for copy in copies if copy.name not in wanted))


def _remove(copies: Iterable[Path]) -> None:
    for copy in copies:
        with contextlib.suppress(OSError):
            shutil.rmtree(copy) if is_folder(copy) else copy.unlink()
