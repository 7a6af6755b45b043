"""Connections and transactions."""

import sqlite3
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from storage.connection import Connection, Statement
from storage.connection import Row as Row
from storage.connection import Values as Values
from storage.errors import StorageError, translated
from storage.migrate import migrate
from storage.transactions import Transactions


class Session:
    """One unit of work. Its first write opens a transaction, which lasts until `commit`.

    An open transaction holds up every other writer, so do slow work first and write last.
    """

    def __init__(self, reader: Connection, transactions: Transactions) -> None:
        self._reader, self._writer = reader, transactions.connection
        self._transactions = transactions
        self._deferred: list[Statement] = []
        self.writing = False

    async def all(self, sql: str, values: Values = ()) -> list[Row]:
        connection = self._writer if self.writing else self._reader
        statements, self._deferred = [*self._deferred, (sql, values)], []
        with translated():
            return await connection.run(statements)

    async def one(self, sql: str, values: Values = ()) -> Row | None:
        rows = await self.all(sql, values)
        return rows[0] if rows else None

    async def write(self, sql: str, values: Values = ()) -> list[Row]:
        """Run a statement that changes data, and return the rows of its RETURNING clause."""
        await self.begin()
        return await self.all(sql, values)

    async def defer(self, sql: str, values: Values = ()) -> None:
        """A write that travels with the next statement or the commit, and fails only then.

        For bookkeeping: a trip to the database's thread costs more than such a write."""
        await self.begin()
        self._deferred.append((sql, values))

    async def _catch_up(self) -> None:
        if self._deferred:
            await self.all(*self._deferred.pop())

    async def insert(self, sql: str, values: Values = ()) -> int:
        """Insert one row and return its id."""
        return int((await self.write(f"{sql} RETURNING rowid", values))[0][0])

    async def write_many(self, sql: str, rows: Iterable[Values]) -> None:
        await self.begin()
        await self._catch_up()
        with translated():
            await self._writer.executemany(sql, rows)

    async def begin(self) -> None:
        """Open the transaction now, so that what is read next cannot change before the commit."""
        if not self.writing:
            await self._transactions.begin()
            self.writing = True

    async def commit(self) -> None:
        if self.writing:
            await self._catch_up()
            self.writing = False
            await self._transactions.commit()

    async def rollback(self) -> None:
        if self.writing:
            self.writing, self._deferred = False, []
            await self._transactions.rollback()


class Database:
    """One connection that writes and one that reads, so reads never wait for a commit."""

    def __init__(self, reader: Connection, writer: Connection) -> None:
        self._reader, self._transactions = reader, Transactions(writer)

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        """Commits when the block ends, and rolls back when it fails."""
        session = Session(self._reader, self._transactions)
        try:
            yield session
            await session.commit()
        finally:
            await session.rollback()


@asynccontextmanager
async def _connect(path: Path) -> AsyncIterator[Connection]:
    async with (connection := Connection(path)):
        await connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        yield connection


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Create or migrate the database. Several processes may have it open."""
    async with AsyncExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            writer = await stack.enter_async_context(_connect(path))
            await migrate(writer, path)
            reader = await stack.enter_async_context(_connect(path))
            await reader.execute_fetchall("PRAGMA query_only = ON")
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"The database {path} cannot be opened: {error}.") from error
        yield Database(reader, writer)
