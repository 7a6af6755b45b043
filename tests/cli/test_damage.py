"""The real process meets a database that has been damaged."""

import sqlite3
from contextlib import closing

import pytest

from storage import conversations, notes
from storage.database import open_database


def spoil_a_page(path):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'notes'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


DAMAGE = {
    "one page": spoil_a_page,
    "no bytes": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
}


@pytest.mark.parametrize("kind", DAMAGE)
async def test_one_line_names_restore_and_restore_mends_it(machine, api, ollama, kind):
    machine.connect(api, api.person(1, "Ann"), ollama=ollama)
    async with open_database(machine.database) as database, database.session() as db:
        await conversations.ensure_chat(db, 1)
        await notes.add(db, 1, "the gate code is 4412", 0)
    backup = (await machine.run("backup")).strip()
    DAMAGE[kind](machine.database)
    before = machine.database.read_bytes()

    for command in ([], ["export"], ["backup"]):
        printed = (await machine.run(*command, status=1)).splitlines()
        assert [line for line in printed if "damaged" in line] == printed[-1:]
        assert "pocketdesk restore FILE" in printed[-1]
    assert machine.database.read_bytes() == before

    await machine.run("restore", backup)
    assert "4412" in await machine.run("export")


async def test_damage_that_appears_while_it_runs_loses_no_message(machine, api, ollama):
    ann = api.person(1, "Ann")
    machine.connect(api, ann, ollama=ollama)
    first = await machine.start()
    ann.say("note: the gate code is 4412")
    await api.until(lambda: ann.chat.sent, 60)
    await first.stop()

    polls, bot = len(api.called("getUpdates")), await machine.start()
    await api.until(lambda: len(api.called("getUpdates")) > polls, 60)
    spoil_a_page(machine.database)
    ann.say("/notes")
    assert await bot.finished() == 1
    assert "pocketdesk restore FILE" in bot.output and "Traceback" not in bot.output
    with closing(sqlite3.connect(machine.database)) as db:
        assert db.execute("SELECT 1 FROM inbox WHERE message LIKE '%notes%'").fetchall()
