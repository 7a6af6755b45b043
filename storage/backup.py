"""Copying the database out while it is in use, and putting a copy back. These calls block."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from storage.errors import DamagedError, StorageError, damage_named
from storage.lock import sole_user
from storage.migrate import LATEST

# A tap that was waiting when the copy was made has probably run its command since.
_DROP_WAITING_TAPS = "UPDATE inbox SET message = NULL WHERE json_extract(message, '$.button') != ''"


def back_up(database: Path, target: Path) -> None:
    """Write one self-contained file holding everything committed so far."""
    if not database.exists():
        raise StorageError(f"There is nothing to back up yet: {database} does not exist.")
    if problem := damage(database):
        raise DamagedError(problem)
    if target.exists():
        raise StorageError(f"{target} already exists. Choose another name.")
    with _explained(f"The backup {target} could not be made"), _copy(database, target) as copy:
        copy.replace(target)


def restore(backup: Path, database: Path, keep_as: Path) -> None:
    """Replace the database with the backup, and keep the one it replaces as `keep_as`."""
    with (
        sole_user(database.parent),
        sole_user(database.parent, "chat"),
        _explained(f"{backup} could not be restored"),
        _copy(backup, database) as copy,
    ):
        with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
            _require_ours(connection, backup)
            connection.execute(_DROP_WAITING_TAPS)
        # Moved rather than copied, since it may be damaged. Its log must not meet the new file.
        for suffix in ("-shm", "-wal", ""):
            if (part := Path(f"{database}{suffix}")).exists():
                part.replace(f"{keep_as}{suffix}")
        copy.replace(database)


def damage(database: Path) -> str | None:
    """What SQLite's integrity check finds wrong, if anything."""
    with _explained(f"{database} cannot be read"):
        if not database.stat().st_size:
            return "it is an empty file"
        try:
            with damage_named(), closing(sqlite3.connect(database)) as connection:
                (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        except DamagedError as error:
            verdict = str(error.__cause__)
    return None if verdict == "ok" else " ".join(verdict.split())


def _require_ours(connection: sqlite3.Connection, backup: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    if version > LATEST and "inbox" in tables:
        raise StorageError(f"{backup} comes from a newer Pocketdesk. Upgrade first.")
    if not version or not {"inbox", "outbox", "conversations"} <= tables:
        raise StorageError(f"{backup} is not a Pocketdesk backup. Nothing was changed.")


@contextmanager
def _copy(source: Path, beside: Path) -> Iterator[Path]:
    """A checked, private snapshot on the same disk as `beside`, ready to be renamed."""
    beside.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=beside.parent, prefix=".copying-") as folder:
        copy = Path(folder) / "copy.db"
        copy.touch(mode=0o600)
        with closing(sqlite3.connect(source)) as origin, closing(sqlite3.connect(copy)) as snapshot:
            origin.backup(snapshot)  # In one step, so it is one moment's state.
            snapshot.execute("PRAGMA journal_mode = DELETE")
        if problem := damage(copy):
            raise StorageError(f"{source} is damaged ({problem}). Nothing was changed.")
        yield copy
    directory = os.open(beside.parent, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{failure}: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise StorageError(f"{failure}: {error}.") from error
