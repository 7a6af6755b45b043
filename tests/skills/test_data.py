import asyncio
import io
import json
import os
import sys
import zipfile
from datetime import UTC, datetime

from dateutil.rrule import rrulestr
from icalendar import Calendar

from storage import drafts
from tests.support.desk import OWNER
from tests.support.everyday import TUESDAY, after, note_texts, stored

KINDS = ["notes", "todos", "reminders", "drafts", "conversations", "journal"]


async def fill(ann, desk, ollama):
    desk.clock.fixed = TUESDAY
    await ann.say("/timezone New York")
    await ann.say("note: the café's gate code is 4412")
    await ann.say("todo: file taxes")
    await ann.say("remind me every friday at 9 to pay Jo, Al; and Bo")
    ollama.says("A star.")
    await ann.say("what is the sun?")
    async with desk.session() as db:
        page, change = drafts.Page(b"<h1>Hi</h1>"), drafts.Change("made it", "Ann", 0)
        await drafts.create(db, OWNER, "Hi", page, change)


async def test_export_gives_everything_back(ann, desk, ollama):
    await fill(ann, desk, ollama)
    await (await desk.member(1002, "Bob")).say("note: Bob's secret")
    everything, ics = (await ann.say("/export")).files("document")
    data = json.loads(everything.data)
    assert list(data) == KINDS
    assert [note["text"] for note in data["notes"]] == ["the café's gate code is 4412"]
    assert data["todos"][0]["text"] == "file taxes"
    assert data["drafts"][0]["versions"][0]["html"] == "<h1>Hi</h1>"
    assert data["conversations"][0]["exchanges"][-1]["answer"] == "A star."
    assert data["journal"][-1]["text"] == "what is the sun?"
    assert "Bob" not in str(data)

    calendar = Calendar.from_ical(ics.data)
    (event,) = calendar.events
    assert ics.name.endswith(".ics") and not calendar.get_missing_tzids()
    assert event["summary"] == "pay Jo, Al; and Bo"
    fridays = rrulestr(event["rrule"].to_ical().decode(), dtstart=event.start)[:3]
    assert [day.astimezone(UTC) for day in fridays] == [
        datetime(2027, 3, day, hour, tzinfo=UTC) for day, hour in ((5, 14), (12, 14), (19, 13))
    ]


async def test_the_calendar_leaves_out_what_is_skipped_or_paused(ann, desk):
    desk.clock.fixed = TUESDAY
    await ann.say("/timezone New York")
    await ann.say("remind me every thursday at 7pm to put the bins out")
    await ann.say("remind me every monday at 6pm to go to choir")
    assert "Skipped" in (await ann.say("skip the bins next week")).text
    assert "Paused" in (await ann.say("pause choir")).text
    seen = await ann.say("/export")
    assert "I left 1 paused reminder out" in seen.text
    (event,) = Calendar.from_ical(seen.files("document")[1].data).events
    thursdays = rrulestr(event["rrule"].to_ical().decode(), dtstart=event.start)[:3]
    assert [day.day for day in thursdays if day not in event.exdates] == [4, 18]

    await ann.say("pause the bins")
    assert len((await ann.say("/export")).files("document")) == 1


async def test_a_large_export_is_zipped_and_a_huge_one_explained(ann, monkeypatch):
    await ann.say("/note " + "la " * 1000)
    monkeypatch.setattr("bot.skills.data.LARGEST_FILE", 1000)
    with zipfile.ZipFile(io.BytesIO((await ann.say("/export")).document.data)) as archive:
        assert json.loads(archive.read(archive.namelist()[0]))["notes"]
    monkeypatch.setattr("bot.skills.data.LARGEST_FILE", 10)
    assert "pocketdesk export" in (await ann.say("/export")).text


async def test_the_command_line_exports_while_the_bot_runs(ann, desk, ollama, tmp_path):
    await fill(ann, desk, ollama)
    environment = {
        "POCKETDESK_DATA_DIR": str(desk.settings["data_dir"]),
        "PYTHONIOENCODING": "ascii",
    }
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from bot.cli.main import main; main()", "export"),
        env=os.environ | environment,
        stdout=asyncio.subprocess.PIPE,
    )
    data = json.loads((await process.communicate())[0])
    assert data == {kind: await stored(desk, kind) for kind in KINDS}
    assert all(data.values())


async def test_forget_asks_and_then_erases_this_chat_alone(ann, desk, ollama):
    await fill(ann, desk, ollama)
    await (await desk.member(1002, "Bob")).say("note: Bob's gate")
    assert "1 note, 1 to-do, 1 reminder, 1 draft" in (await ann.say("/forget")).text
    await ann.tap("No, keep it")
    assert await note_texts(desk)
    (asked,) = await ann.say("/forget")
    yes = asked.button("Yes, delete everything").data
    assert (await ann.tap("Yes, delete everything")).text.startswith("Deleted.")
    assert not any([await stored(desk, kind) for kind in KINDS])
    assert not await after(ann, days=7)
    assert "UTC" in (await ann.say("/timezone")).text
    assert await note_texts(desk, 1002) == ["Bob's gate"]
    await ann.say("note: a new start")
    assert "expired" in (await ann.forge(yes)).toast
    assert await note_texts(desk) == ["a new start"]


async def test_forget_reaches_the_work_of_every_topic(ann, desk, ollama, api):
    forum = await desk.group("Club", ann, forum=True, privacy=False)
    talk, paste, here = (ann.at(forum, topic=ann.at(forum).raw.open_topic(n)) for n in "ABC")
    (asked,) = await here.say("/forget")
    answer = ollama.stalls("The quokka is a small wallaby.", after=3)
    talk.raw.say("/ask tell me about the quokka")
    talk.raw.say("/ask and what does a quokka eat?")
    await talk.sees("The quokka is")
    paste.raw.say("/note " + "quokka " * 300)  # It waits for the rest of a long paste.
    here.raw.tap("Yes, delete everything", asked)
    await here.sees("Deleted.")
    talk.raw.say("/note sent afterwards")
    answer.gate.set()
    await desk.settle()
    assert "I also stopped 3 requests" in asked.text
    assert await note_texts(desk, forum.id) == ["sent afterwards"]
    assert not any(message.button("Stop") for message in forum.visible)
    files = desk.settings["data_dir"].glob("pocketdesk.db*")
    assert not [file for file in files if b"quokka" in file.read_bytes()]


async def test_forget_erases_the_undo_copies_of_every_topic(ann, desk):
    forum = await desk.group("Club", ann, forum=True, privacy=False)
    there, here = (ann.at(forum, topic=ann.at(forum).raw.open_topic(name)) for name in "AB")
    (locked := desk.workspace / "diary" / "locked").mkdir(parents=True)
    (locked / "monday.txt").write_text("quokka")
    locked.chmod(0o500)
    await there.say("/ask delete the folder diary")
    await there.tap("Approve")
    copies = desk.settings["data_dir"] / "undo"
    assert list(copies.rglob("monday.txt"))
    await here.say("/forget")
    await here.tap("Yes, delete everything")
    assert not list(copies.iterdir())


async def test_an_old_confirmation_does_not_work(ann, desk):
    await ann.say("note: keep me")
    await ann.say("/forget")
    await desk.advance(minutes=11)
    assert "expired" in (await ann.tap("Yes, delete everything")).toast
    assert await note_texts(desk) == ["keep me"]


async def test_in_a_group_only_an_owner_forgets_and_nothing_private_is_exported(ann, desk):
    bob = desk.person(1002, "Bob")
    group = await desk.group("Family", ann, bob, privacy=False)
    await ann.say("note: private")
    await bob.at(group).say("/note shared")
    assert "owner" in (await bob.at(group).say("/forget")).text
    await ann.at(group).say("/forget")
    assert "owner" in (await bob.at(group).tap("Yes, delete everything")).toast
    data = json.loads((await ann.at(group).say("/export")).document.data)
    assert [note["text"] for note in data["notes"]] == ["shared"]
