"""Writers that queue up share a commit, and still succeed or fail alone."""

import asyncio
import random
import sqlite3
from contextlib import suppress

import pytest

from storage import preferences
from storage.database import open_database
from storage.errors import StorageUnavailableError

PUT = "INSERT INTO preferences VALUES (?, 'v')"


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path / "db") as database:
        yield database


async def put(database, key, then=None):
    async with database.session() as db:
        await db.write(PUT, (key,))
        if then:
            await then(db)


async def keys(database):
    async with database.session() as db:
        return set(await preferences.with_prefix(db, ""))


async def fail(db):
    raise ZeroDivisionError


async def test_a_crowd_shares_one_commit_and_a_failure_takes_back_only_its_own(database):
    committed_before_the_last = []

    async def look(db):
        committed_before_the_last.extend(await keys(database))

    work = [put(database, "a"), put(database, "b", fail), put(database, "c", look)]
    results = await asyncio.gather(*work, return_exceptions=True)
    assert [type(result) for result in results] == [type(None), ZeroDivisionError, type(None)]
    assert committed_before_the_last == []
    assert await keys(database) == {"a", "c"}


async def test_when_sqlite_takes_back_everything_no_writer_is_told_it_is_saved(database):
    async def lose_all(db):
        await db.write("INSERT OR ROLLBACK INTO preferences VALUES ('a', 'again')")

    work = [put(database, "a"), put(database, "b", lose_all), put(database, "c")]
    results = await asyncio.gather(*work, return_exceptions=True)
    assert [type(result) for result in results] == [
        StorageUnavailableError,
        sqlite3.IntegrityError,
        StorageUnavailableError,
    ]
    await put(database, "d")
    assert await keys(database) == {"d"}


async def test_a_deferred_write_is_read_back_and_its_failure_saves_nothing(database):
    with pytest.raises(sqlite3.IntegrityError):
        async with database.session() as db:
            await db.defer(PUT, ("a",))
            assert await preferences.get(db, "a") == "v"
            await db.defer(PUT, ("a",))
            await db.defer(PUT, ("b",))
    assert await keys(database) == set()


@pytest.mark.parametrize("seed", range(5))
async def test_cancelled_and_failing_writers_leave_each_session_whole_or_absent(database, seed):
    chance, confirmed, failed = random.Random(seed), set(), set()

    async def write(name):
        await asyncio.sleep(chance.random() / 50)
        with suppress(ZeroDivisionError):
            async with database.session() as db:
                await db.write(PUT, (f"{name} first",))
                await db.defer(PUT, (f"{name} second",))
                if chance.random() < 0.2:
                    failed.add(name)
                    await fail(db)
            assert f"{name} second" in await keys(database)
            confirmed.add(name)

    tasks = [asyncio.create_task(write(str(number))) for number in range(150)]
    for task in chance.sample(tasks, 50):
        asyncio.get_running_loop().call_later(chance.random() / 20, task.cancel)
    results = await asyncio.gather(*tasks, return_exceptions=True)
    assert not [result for result in results if isinstance(result, Exception)]
    stored = await keys(database)
    names = {key.split()[0] for key in stored}
    assert stored == {f"{name} {half}" for name in names for half in ("first", "second")}
    assert confirmed and confirmed <= names and not failed & names
