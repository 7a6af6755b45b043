"""Code that the model wrote never runs without a card, in this task or any later one.

Nobody can tell which files `make` or `pytest` will run. So while the workspace holds such code,
allow covers only commands that just look, and those approved since the model last wrote.
"""

import hashlib
import os
import re
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from bot.core.reply import listed
from bot.core.translation import _, pgettext
from bot.tools.commands import RunCommand
from bot.tools.tool import Tool, visible
from bot.tools.workspace import Workspace
from bot.tools.writing import EditFile, MoveFile, SaveDraft, WriteFile
from storage import preferences
from storage.database import Session

_KEY = "written by the model"
_MOST_APPROVED, _MOST_NAMED = 100, 3
_ONLY_LOOKS = re.compile(
    r"(?:cat|date|df|diff|du|echo|free|grep|head|ls|pwd|stat|tail|uname|uptime|wc|whoami)"
    r"(?: [\w .,/*:=+%'\"-]*)?"
)
# Prose counts only for a command that names it or has a wildcard.
_PROSE = re.compile(r"(?i)(?!cmakelists|requirements).*\.(?:txt|md|rst|csv|tsv|log|html?)")


class _Record(BaseModel):
    files: list[str] = []
    """A deleted file stays listed, since Undo brings it back."""
    approved: list[str] = []


def only_looks(call: Tool) -> bool:
    return call.is_read or bool(
        isinstance(call, RunCommand) and _ONLY_LOOKS.fullmatch(call.command)
    )


async def warning_for(db: Session, workspace: Workspace, call: Tool) -> str:
    """Why this call needs a card whatever its permission; empty if it does not."""
    if not isinstance(call, RunCommand) or only_looks(call):
        return ""
    record = await _load(db)
    if _digest(call) in record.approved:
        return ""
    names = [
        visible(name, keep="")
        for name in reversed(record.files)
        if _could_run(call.command, name) and os.path.lexists(workspace.root / name)
    ]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = [pgettext("ends a list of files", "more")]
    return (
        _("The model wrote in {names}, which this could run.", names=listed(names)) if names else ""
    )


async def note(
    db: Session, workspace: Workspace, call: Tool, *, by_model: bool, tapped: bool
) -> None:
    """Call it before `call` runs, so that a crash cannot leave its file unlisted."""
    record = await _load(db)
    new: list[str] = []
    if by_model and isinstance(call, WriteFile | EditFile | SaveDraft):
        new = [workspace.name_of(workspace.locate(call.path))]
    elif isinstance(call, MoveFile) and record.files:
        old, to = (Path(workspace.name_of(end)) for end in call.ends(workspace))
        moved = (path for path in map(Path, record.files) if path.is_relative_to(old))
        new = [str(to / path.relative_to(old)) for path in moved]
    if new:
        record = _Record(files=[*(name for name in record.files if name not in new), *new])
    elif tapped and isinstance(call, RunCommand) and record.files:
        record.approved = [*record.approved, _digest(call)][-_MOST_APPROVED:]
    else:
        return
    await preferences.put(db, _KEY, record.model_dump_json())


def _could_run(command: str, name: str) -> bool:
    base = PurePosixPath(name).name
    return not _PROSE.fullmatch(base) or base in command or bool(re.search(r"[*?\[]", command))


def _digest(call: RunCommand) -> str:
    """The record outlives /forget, so it holds no command."""
    return hashlib.sha256(f"{call.mode}:{call.folder}:{call.command}".encode()).hexdigest()


async def _load(db: Session) -> _Record:
    return _Record.model_validate_json(await preferences.get(db, _KEY) or "{}")
