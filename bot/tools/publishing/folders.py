"""Published sites, each in a folder of its own under one root.

A folder is a draft's only if its mark says so, and the mark lists the files that were put there.
So the root is the whole record: it stays true through crashes, restores and changes by hand.
"""

import hashlib
import itertools
import os
import re
import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StringConstraints, ValidationError

from bot.core.errors import PocketdeskError
from bot.core.reply import listed
from bot.core.translation import _

MARK = ".pocketdesk"
_NAME = r"^[a-z0-9][a-z0-9-]{0,53}$"
Name = Annotated[str, StringConstraints(pattern=_NAME)]
Inside = Annotated[str, StringConstraints(pattern=r"^[^./\x00][^/\x00]*(/[^./\x00][^/\x00]*)*$")]
"""A path that cannot leave its folder and names nothing hidden, such as .git or .env."""
_WRITING = threading.Lock()


class Mark(BaseModel):
    bot: str
    draft: str
    version: int = 0
    home: str = ""
    """The home page's path, where the folder's address does not lead to it."""
    files: dict[Inside, str] = {}
    """Their digests. None are left once it is taken down."""


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}


@dataclass(frozen=True)
class Folders:
    root: Path
    """Resolved."""

    def mark(self, name: str) -> Mark | None:
        with suppress(OSError, ValidationError, PocketdeskError):
            if re.fullmatch(_NAME, name):
                return Mark.model_validate_json(self._inside(name, MARK).read_bytes())
        return None

    def marks(self) -> dict[str, Mark]:
        found = {path.name: self.mark(path.name) for path in self.root.glob("*")}
        return {name: mark for name, mark in sorted(found.items()) if mark}

    def name_for(self, draft: str, wanted: str) -> str:
        """The draft's own folder, else a name that nothing there has."""
        own = (name for name, mark in self.marks().items() if mark.draft == draft)
        taken = {path.stem.lower() for path in self.root.glob("*")}
        names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
        return next(own, None) or next(name for name in names if name not in taken)

    def altered(self, name: str, coming: Collection[str] = ()) -> list[str]:
        """Of the published and the coming files, those that are not as they were left."""
        mark = self.mark(name)
        published = mark.files if mark else {}
        paths = {path: self._inside(name, path) for path in sorted({*published, *coming})}
        found = _digests({path: file.read_bytes() for path, file in paths.items() if file.exists()})
        return [path for path in paths if found.get(path) != published.get(path)]

    def put(self, name: str, mark: Mark, files: Mapping[str, bytes], may_lose: list[str]) -> None:
        """Make these the folder's published files. With none, it is taken down."""
        folder = self.root / name
        with _WRITING:
            old = self.mark(name)
            if os.path.lexists(folder) and (old is None or old.draft != mark.draft):
                raise PocketdeskError(
                    _(
                        "The folder {name} now holds something else, so I left it alone. Ask me "
                        "again.",
                        name=name,
                    )
                )
            if lost := [path for path in self.altered(name, files) if path not in may_lose]:
                raise PocketdeskError(
                    _(
                        "Someone changed {names} there since I showed you, so I left it all "
                        "alone. Ask me again.",
                        names=listed(lost),
                    )
                )
            before, after = old.files if old else {}, _digests(files)
            # First, so that a crash leaves no file unlisted.
            _save(folder / MARK, _as_bytes(mark, before | after))
            for path in before.keys() - after.keys():
                _remove(self._inside(name, path), folder)
            for path, content in files.items():
                _save(self._inside(name, path), content)
            _save(folder / MARK, _as_bytes(mark, after))
            if [*folder.iterdir()] == [folder / MARK]:
                _remove(folder / MARK, self.root)

    def _inside(self, name: str, path: str) -> Path:
        file = self.root / name / path
        if file.resolve() != file:
            raise PocketdeskError(f"{name}/{path} leads through a link, so I left it all alone.")
        return file


def _as_bytes(mark: Mark, files: dict[str, str]) -> bytes:
    listing = dict(sorted(files.items()))
    return mark.model_copy(update={"files": listing}).model_dump_json(indent=1).encode()


def _save(file: Path, content: bytes) -> None:
    """Whole or not at all, and readable by a web server whatever the umask."""
    for folder in reversed(file.parents):
        if not folder.is_dir():
            folder.mkdir()
            folder.chmod(folder.stat().st_mode | 0o755)
    partial = file.with_name(f"{MARK}-partial")
    partial.unlink(missing_ok=True)
    partial.write_bytes(content)
    partial.chmod(0o644)
    partial.replace(file)


def _remove(file: Path, top: Path) -> None:
    """And the folders below `top` that this leaves empty."""
    file.unlink(missing_ok=True)
    for folder in itertools.takewhile(top.__ne__, file.parents):
        with suppress(OSError):
            folder.rmdir()
