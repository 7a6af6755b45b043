"""Numbered migrations. `PRAGMA user_version` holds the number of the last one applied."""

import sqlite3
from pathlib import Path

import aiosqlite

from storage.errors import StorageError

MIGRATIONS = {
    int(script.name[:3]): script
    for script in sorted((Path(__file__).parent / "migrations").glob("[0-9][0-9][0-9]_*.sql"))
}
LATEST = max(MIGRATIONS)


async def _version(connection: aiosqlite.Connection) -> int:
    (row,) = await connection.execute_fetchall("PRAGMA user_version")
    return int(row[0])


async def migrate(connection: aiosqlite.Connection, path: Path) -> None:
    if sqlite3.sqlite_version_info < (3, 35):  # The first with RETURNING.
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Pocketdesk needs 3.35 or newer. "
            "Use a Python from uv or conda, which bring their own."
        )
    found = await _version(connection)
    if found > LATEST:
        raise StorageError(
            f"The database {path} comes from a newer Pocketdesk (format {found}; this release "
            f"reads up to {LATEST}). Upgrade Pocketdesk. Nothing was changed."
        )
    await connection.execute_fetchall("PRAGMA journal_mode = WAL")
    if found == LATEST:
        return
    steps = "\n".join(
        script.read_text("utf-8") for number, script in MIGRATIONS.items() if number > found
    )
    try:
        await connection.executescript(
            f"BEGIN IMMEDIATE; {steps}\nPRAGMA user_version = {LATEST}; COMMIT"
        )
    except sqlite3.Error:
        await connection.rollback()
        if await _version(connection) != LATEST:  # Else another process got there first.
            raise
