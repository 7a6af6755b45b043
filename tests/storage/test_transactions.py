"""Writers take turns, and each succeeds or fails alone."""

import asyncio
import random
from contextlib import suppress

import pytest

from storage import preferences
from storage.database import open_database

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


async def lose_the_transaction(db):
    await db.write("INSERT OR ROLLBACK INTO preferences VALUES ('a', 'again')")


async def fail_at_commit(db):
    await db.write("PRAGMA defer_foreign_keys = ON")
    await db.write("INSERT INTO refs VALUES (404, 1, 'no such chat')")


@pytest.mark.parametrize("failure", [fail, lose_the_transaction, fail_at_commit])
async def test_a_failure_takes_back_only_its_own_writes(database, failure):
    work = [put(database, "a"), put(database, "b", failure), put(database, "c")]
    results = await asyncio.gather(*work, return_exceptions=True)
    assert [result is None for result in results] == [True, False, True]
    assert await keys(database) == {"a", "c"}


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
