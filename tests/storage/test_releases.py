"""A database from each release must still open, with everything in it."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from storage.database import open_database
from tests.storage.releases import make_pending
from tests.storage.releases.make import MADE_AT
from tests.support.desk import OWNER
from tests.support.everyday import stored

each_release = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("releases/*.db")), ids=lambda path: path.stem
)


async def columns(path):
    async with open_database(path) as database, database.session() as db:
        rows = await db.all(
            """SELECT part.name, c.name, c.type, c."notnull" FROM sqlite_master AS part
               LEFT JOIN pragma_table_info(part.name) AS c"""
        )
    return {tuple(row) for row in rows}


@each_release
async def test_migrating_gives_the_schema_of_a_new_database(release, tmp_path):
    """If this fails, a released migration was edited. Add a new one instead."""
    old = Path(shutil.copy(release, tmp_path))
    assert await columns(old) == await columns(tmp_path / "new.db")


@each_release
async def test_migrating_keeps_every_row(release, tmp_path):
    old = Path(shutil.copy(release, tmp_path))
    with closing(sqlite3.connect(old)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        before = {name: db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables}
    del before["note_vectors"]  # They are made again, by the present encoder.
    async with open_database(old) as database, database.session() as db:
        await database.check()
        for name, rows in before.items():
            after = await db.all(f"SELECT * FROM {name}")
            assert [new[: len(row)] for new, row in zip(after, rows, strict=True)] == rows, name


@each_release
async def test_the_bot_carries_on(release, desk, ann, ollama, tmp_path):
    (folder := tmp_path / "old").mkdir()
    shutil.copy(release, folder / "pocketdesk.db")
    desk.clock.fixed = MADE_AT
    desk.api.updates.next_id += 1000  # Past the updates that it has seen.
    await desk.restart(data_dir=folder)
    assert b"Crumbs" in (await ann.say("make the header blue")).document.data
    assert "4412" in (await ann.say("/notes")).text
    assert "oat milk" in (await ann.say("show my shopping list")).text
    assert "made.txt" in (await ann.say("/audit")).text
    await desk.advance(hours=2)
    assert "stretch" in ann.chat.last.text


async def start_on_pending_buttons(desk, folder):
    folder.mkdir()
    shutil.copy(make_pending.TARGET, folder / "pocketdesk.db")
    desk.clock.fixed = MADE_AT + timedelta(minutes=1)
    desk.api.updates.next_id += 1000
    await desk.restart(data_dir=folder)
    await desk.person(OWNER, "Ann").say("/status")  # A message for the old buttons to sit on.


async def test_the_buttons_that_release_14de1fc_left_still_work(desk, ann, ollama, tmp_path):
    await start_on_pending_buttons(desk, tmp_path / "old")
    await ann.forge("approve:1")
    assert (desk.workspace / "hello.txt").read_text().strip() == "hello"
    assert "wombat" in (await ann.forge("note:3:restore")).text
    for days in (100, 7):
        await desk.advance(days=days)
        await desk.runtime.tidy()
    assert "numbat" in (await ann.forge("fwd:4:1")).text
    await ann.forge("retry:5")
    assert "bilby" in ollama.requests[-1]["messages"][-1]["content"]


async def test_its_journal_follows_its_notes(desk, ann, tmp_path):
    await start_on_pending_buttons(desk, tmp_path / "old")
    words = str(await stored(desk, "journal"))
    assert "quokka" in words and "wombat" not in words
    await ann.forge("note:1:1:delete")
    assert "quokka" not in str(await stored(desk, "journal"))
