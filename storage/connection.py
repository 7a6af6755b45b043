"""aiosqlite's connection, with a way to run several statements in one trip to its thread."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import aiosqlite

Row = sqlite3.Row
Values = Sequence[Any] | Mapping[str, Any]
Statement = tuple[str, Values]


class Connection(aiosqlite.Connection):
    def __init__(self, path: Path) -> None:
        def connect() -> sqlite3.Connection:
            connection = sqlite3.connect(path, isolation_level=None, timeout=10)
            connection.row_factory = Row
            return connection

        super().__init__(connect, iter_chunk_size=64)

    async def run(self, statements: Sequence[Statement]) -> list[Row]:
        """The rows of the last. None runs after one that fails."""

        def in_order(connection: sqlite3.Connection) -> list[Row]:
            return [connection.execute(*each).fetchall() for each in statements][-1]

        rows: list[Row] = await self._execute(in_order, self._conn)  # type: ignore[no-untyped-call]
        return rows
