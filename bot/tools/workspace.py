"""The one folder that file tools may touch. Every method blocks, so call it in a thread."""

import contextlib
import difflib
import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from bot.core.errors import PocketdeskError
from bot.core.text import decode_text
from bot.core.translation import _, figure, ngettext
from bot.tools.textfile import TextFile

MAX_TEXT_BYTES = 2 * 2**20
MAX_FILE_BYTES = 49 * 2**20
MAX_ENTRIES = 20_000
_NOT_SEARCHED = {".git", ".venv", "node_modules", "__pycache__"}


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def locate(self, name: str, *, follow: bool = True) -> Path:
        """Where `name` really is. With `follow` off, a link stands for itself."""
        given = self.root / os.path.expanduser(name)  # noqa: PTH111 (Path's raises on ~nobody)
        if follow or given.name == "..":
            path = Path(os.path.realpath(given))
        else:
            path = Path(os.path.realpath(given.parent), given.name)
        if not path.is_relative_to(self.root):
            raise PocketdeskError(
                _("{name} is outside the workspace, so I won't touch it.", name=name)
            )
        return path

    def existing(self, name: str, *, follow: bool = True) -> Path:
        path = self.locate(name, follow=follow)
        if not os.path.lexists(path):
            labels = self.labels()
            similar = difflib.get_close_matches(name, labels, n=1, cutoff=0.75)
            similar += [label for label in labels if label.endswith(f"/{name}")]
            hint = " " + _("Did you mean {name}?", name=similar[-1]) if similar else ""
            raise PocketdeskError(_("There is no {name} in the workspace.", name=name) + hint)
        return path

    def name_of(self, path: Path) -> str:
        return os.fsencode(path.relative_to(self.root)).decode(errors="replace")

    def label(self, path: Path) -> str:
        return self.name_of(path) + ("/" if is_folder(path) else "")

    def labels(self) -> list[str]:
        return [self.label(path) for path in self.walk(self.root)]

    def walk(self, folder: Path) -> Iterator[Path]:
        """What is below `folder`, shallow entries first, without tooling folders' insides."""
        queue, seen = [folder], 0
        while queue and seen < MAX_ENTRIES:
            with contextlib.suppress(OSError):
                for entry in sorted(queue.pop(0).iterdir())[: MAX_ENTRIES - seen]:
                    seen += 1
                    yield entry
                    if is_folder(entry) and entry.name not in _NOT_SEARCHED:
                        queue.append(entry)

    def size_of(self, path: Path, limit: int = MAX_FILE_BYTES) -> int:
        """Raises unless this is an ordinary file within the limit."""
        name, facts = self.name_of(path), path.lstat()
        if not stat.S_ISREG(facts.st_mode):
            raise PocketdeskError(
                _("{name} is a folder.", name=name)
                if path.is_dir()
                else _("{name} is not an ordinary file.", name=name)
            )
        if facts.st_size > limit:
            raise PocketdeskError(
                _(
                    "{name} is over my limit of {limit} for that. A command such as tail, grep "
                    "or split can work on it.",
                    name=name,
                    limit=size_in_words(limit),
                )
            )
        return facts.st_size

    def read(self, path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
        self.size_of(path, limit)
        with self._folder_of(path) as folder:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with os.fdopen(os.open(path.name, flags, dir_fd=folder), "rb") as file:
                return file.read(limit)

    def read_text(self, path: Path) -> TextFile:
        return TextFile(decode_text(self.read(path, MAX_TEXT_BYTES), self.name_of(path)))

    def write(self, path: Path, data: bytes) -> None:
        """Replace the file in one step, so that a crash leaves the old or the new content."""
        with self._folder_of(path, create=True) as folder:
            draft = f".pocketdesk-{secrets.token_hex(8)}"
            handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder)
            try:
                with os.fdopen(handle, "wb") as file:
                    with contextlib.suppress(FileNotFoundError):
                        os.fchmod(handle, stat.S_IMODE(os.stat(path.name, dir_fd=folder).st_mode))
                    file.write(data)
                    file.flush()
                    os.fsync(handle)
                os.replace(draft, path.name, src_dir_fd=folder, dst_dir_fd=folder)
                os.fsync(folder)
            finally:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(draft, dir_fd=folder)

    def move(self, source: Path, target: Path) -> None:
        with self._folder_of(source) as old, self._folder_of(target, create=True) as new:
            os.rename(source.name, target.name, src_dir_fd=old, dst_dir_fd=new)

    def take_out(self, path: Path, keep_as: Path) -> None:
        with self._folder_of(path):
            shutil.move(path, keep_as)

    def put_back(self, kept: Path, path: Path) -> None:
        with self._folder_of(path, create=True):
            shutil.move(kept, path)

    def fingerprint(self, path: Path) -> str:
        """A value that changes when anything at or below `path` does."""
        if not os.path.lexists(path):
            return f"{self.name_of(path)}:absent"
        digest = hashlib.sha256(os.fsencode(path))
        for entry in contents(path):
            facts = entry.lstat()
            digest.update(os.fsencode(entry))
            if entry == path and stat.S_ISREG(facts.st_mode) and facts.st_size <= MAX_FILE_BYTES:
                digest.update(self.read(entry))
            elif not stat.S_ISDIR(facts.st_mode):
                digest.update(f"{facts.st_size}:{facts.st_mtime_ns}".encode())
        return digest.hexdigest()

    @contextlib.contextmanager
    def _folder_of(self, path: Path, *, create: bool = False) -> Iterator[int]:
        """Open the parent one level at a time: a running command may have planted a link."""
        folder = os.open(self.root, os.O_RDONLY | os.O_DIRECTORY)
        try:
            for part in path.relative_to(self.root).parent.parts:
                if create:
                    with contextlib.suppress(FileExistsError):
                        os.mkdir(part, dir_fd=folder)
                flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
                outer, folder = folder, os.open(part, flags, dir_fd=folder)
                os.close(outer)
            yield folder
        finally:
            os.close(folder)


def is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def contents(path: Path) -> list[Path]:
    """`path` and everything below it."""
    found = [path]
    for entry in found:
        if is_folder(entry):
            found += sorted(entry.iterdir())
        if len(found) > MAX_ENTRIES:
            raise PocketdeskError(
                _(
                    "{name} holds over {most} files, more than I can keep track of. You can ask "
                    "me to run a command on it.",
                    name=path.name,
                    most=figure(f"{MAX_ENTRIES:,}"),
                )
            )
    return found


def size_in_words(size: int) -> str:
    if size < 1024:
        return ngettext("{n} byte", "{n} bytes", size)
    amount = figure(f"{size / (1024 if size < 2**20 else 2**20):,.1f}".removesuffix(".0"))
    return _("{amount} KB", amount=amount) if size < 2**20 else _("{amount} MB", amount=amount)
