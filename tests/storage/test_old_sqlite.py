import sqlite3

import pytest

from storage.database import open_database
from storage.errors import StorageError


async def test_a_sqlite_without_returning_is_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
        with pytest.raises(StorageError, match=r"needs 3\.35 or newer"):
            async with open_database(tmp_path / "db"):
                pass
    async with open_database(tmp_path / "db") as database, database.session() as db:
        assert await db.all("SELECT * FROM notes") == []
