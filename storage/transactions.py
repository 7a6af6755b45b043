"""The one writing connection. Writers take turns, and those that queue up share one commit.

A commit waits for the disk, which takes longer than most turns do. Each writer still rolls back
alone, and none hears that it is committed before that is so.
"""

import asyncio
import sqlite3
from contextlib import suppress

from storage.connection import Connection
from storage.errors import StorageUnavailableError, translated


class Transactions:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._lock = asyncio.Lock()
        self._commit: asyncio.Task[None] | None = None  # for the work that is finished
        self._is_shared = False

    async def begin(self) -> None:
        """Wait for this writer's turn. Once this returns, `commit` or `rollback` must end it."""
        await self._lock.acquire()
        try:
            if self._commit is None:
                await self._run("BEGIN IMMEDIATE")
                return
            if not self._is_shared:
                self._is_shared = True
                await self._run("SAVEPOINT shared")
            await self._run("SAVEPOINT own")
        except BaseException:
            if self._commit is None:
                await self.rollback()  # A cancelled BEGIN still runs.
            else:
                self._lock.release()
            raise

    async def commit(self) -> None:
        """End this writer's turn. The lock is fair, so the commit follows those now waiting."""
        self._commit = shared = self._commit or asyncio.create_task(self._commit_all())
        self._lock.release()
        try:
            await asyncio.shield(shared)
        except asyncio.CancelledError:
            await asyncio.wait([shared])  # So that what it reads next includes what it wrote.
            raise

    async def rollback(self) -> None:
        try:
            if self._commit is None:
                await self.connection.rollback()
            else:
                with suppress(sqlite3.Error):  # All is rolled back, as `_commit_all` will find.
                    await self.connection.execute_fetchall("ROLLBACK TO own")
        finally:
            self._lock.release()

    async def _commit_all(self) -> None:
        async with self._lock:
            try:
                if self._is_shared:
                    await self._require_intact()
                await self._run("COMMIT")
            except Exception:
                await self.connection.rollback()
                raise
            finally:
                self._commit, self._is_shared = None, False

    async def _require_intact(self) -> None:
        """On a full disk SQLite may roll back everyone's work for one writer's statement."""
        try:
            await self._run("RELEASE shared")
        except sqlite3.OperationalError as error:
            raise StorageUnavailableError("The database could not be written.") from error

    async def _run(self, sql: str) -> None:
        with translated():
            await self.connection.execute_fetchall(sql)
