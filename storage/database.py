"""Connections and transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import Any

from aiosqlite import Connection, connect
from filelock import FileLock

from storage.errors import DamagedError, StorageError, damage_named, translated
from storage.migrate import migrate

Row = sqlite3.Row
Values = Sequence[Any] | Mapping[str, Any]


class Session:
    """One unit of work. Its first write opens a transaction, which lasts until `commit`.

    An open transaction holds up every other writer, so do slow work first and write last.
    """

    def __init__(self, reader: Connection, writer: Connection, lock: asyncio.Lock) -> None:
        self._reader, self._writer, self._lock = reader, writer, lock
        self.writing = False

    async def all(self, sql: str, values: Values = ()) -> list[Row]:
        connection = self._writer if self.writing else self._reader
        with translated():
            return list(await connection.execute_fetchall(sql, values))

    async def one(self, sql: str, values: Values = ()) -> Row | None:
        rows = await self.all(sql, values)
        return rows[0] if rows else None

    async def write(self, sql: str, values: Values = ()) -> list[Row]:
        """Run a statement that changes data, and return the rows of its RETURNING clause."""
        await self.begin()
        return await self.all(sql, values)

    defer = write  # Skills written for release 0.1.0 call it by this name.

    async def insert(self, sql: str, values: Values = ()) -> int:
        """Insert one row and return its id."""
        return int((await self.write(f"{sql} RETURNING rowid", values))[0][0])

    async def write_many(self, sql: str, rows: Iterable[Values]) -> None:
        await self.begin()
        with translated():
            await self._writer.executemany(sql, rows)

    async def begin(self) -> None:
        """Open the transaction now, so that what is read next cannot change before the commit."""
        if self.writing:
            return
        await self._lock.acquire()
        self.writing = True
        try:
            await self.all("BEGIN IMMEDIATE")
        except BaseException:
            await self.rollback()  # A cancelled BEGIN still runs.
            raise

    async def commit(self) -> None:
        if self.writing:
            try:
                await self.all("COMMIT")
            except BaseException:
                await self.rollback()
                raise
            self._end()

    async def rollback(self) -> None:
        if self.writing:
            try:
                await self._writer.rollback()
            finally:
                self._end()

    def _end(self) -> None:
        self.writing = False
        self._lock.release()


class Database:
    """One connection that writes and one that reads, so reads never wait for a commit."""

    def __init__(self, reader: Connection, writer: Connection) -> None:
        self._reader, self._writer, self._lock = reader, writer, asyncio.Lock()

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        """Commits when the block ends, and rolls back when it fails."""
        session = Session(self._reader, self._writer, self._lock)
        try:
            yield session
            await session.commit()
        finally:
            await session.rollback()

    async def check(self) -> None:
        """Read every page, so that damage shows now and not in the middle of a turn."""
        async with self.session() as db:
            ((verdict,),) = await db.all("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise DamagedError(verdict)

    async def empty_log(self) -> None:
        """SQLite's write-ahead log holds erased text until it is overwritten."""
        async with self._lock:
            with translated():
                await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")


def _create_if_missing(path: Path) -> None:
    """The file never appears empty, even after a kill, so an empty one has lost its data."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_name("create.lock")):
        if not path.exists():
            new = Path(f"{path}-new")
            for leftover in ("-new", "-wal", "-shm"):
                Path(f"{path}{leftover}").unlink(missing_ok=True)
            new.touch(mode=0o600)
            with closing(sqlite3.connect(new)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            new.replace(path)
    if not path.stat().st_size:
        raise DamagedError("it is an empty file")


@asynccontextmanager
async def _connect(path: Path) -> AsyncIterator[Connection]:
    async with connect(path, isolation_level=None, timeout=10) as connection:
        connection.row_factory = Row
        await connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        yield connection


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Create or migrate the database. Several processes may have it open."""
    async with AsyncExitStack() as stack:
        try:
            await asyncio.to_thread(_create_if_missing, path)
            with damage_named():
                writer = await stack.enter_async_context(_connect(path))
                await migrate(writer, path)
            reader = await stack.enter_async_context(_connect(path))
            await reader.execute_fetchall("PRAGMA query_only = ON")
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"The database {path} cannot be opened: {error}.") from error
        yield Database(reader, writer)
