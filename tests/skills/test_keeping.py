"""How long words are kept: in the journal, for Undo, and across a jump of the clock."""

import pytest

from tests.support.everyday import TUESDAY, note_texts, stored


@pytest.fixture(autouse=True)
async def on_tuesday(desk):
    await desk.stop()
    desk.clock.fixed = TUESDAY
    await desk.start(data_dir=desk.settings["data_dir"].with_name("tuesday"))


async def journal(desk):
    async with desk.session() as db:
        return [" ".join(row) for row in await db.all("SELECT message, summary FROM journal")]


async def in_journal(desk, words):
    return words in str(await journal(desk))


async def live_through(desk, days):
    """The clock moves on, and stays there for the week that it takes to be believed."""
    for step in [days - 7] + [1] * 7:
        await desk.advance(days=step)
        await desk.runtime.tidy()


@pytest.mark.parametrize(
    ("stores", "deletes"),
    [
        (["note: the quokka is in the shed"], "delete note 2"),
        (["note: a pet", "add to note 2: it is a quokka"], "delete note 2"),
        (["add task: feed the quokka", "/todo"], "remove 1"),
        (["add task: feed the quokka"], "undo"),
        (
            [
                "add task: feed the cat",
                "/todo",
                "change item 1 on my to-do list to feed the quokka",
            ],
            "clear my to-do list",
        ),
        (["remind me tomorrow at 9am to feed the quokka"], "cancel all my reminders"),
        (["remind me to feed the quokka", "tomorrow at 9am"], "cancel all my reminders"),
        (["add quokka food to the shopping list and remind me at 4pm to ring mum"], "undo"),
    ],
)
async def test_deleting_a_thing_blanks_the_words_that_stored_it(ann, desk, stores, deletes):
    for words in ["note: the wombat likes oats", *stores]:
        await ann.say(words)
    assert "quokka" in str(await stored(desk, "journal"))
    said = await ann.say(deletes)
    assert not await in_journal(desk, "quokka"), said.text
    assert await in_journal(desk, "wombat")


async def test_a_misread_message_is_taken_back_and_still_redone(ann, desk):
    await ann.say("note: call the quokka tomorrow at 9am")
    await ann.forge(f"meant:{(await desk.last_turn()).id}:reminder")
    assert not await note_texts(desk)
    assert "call the quokka" in (await stored(desk, "reminders"))[0]["text"]


async def test_deleting_a_draft_blanks_its_request_and_its_edits(ann, desk):
    await ann.say("make a landing page for my bakery called Quokka")
    await ann.say('change the page\'s title to "Quokka Loaves"')
    await ann.say("/drafts")
    await ann.tap("Delete")
    assert await in_journal(desk, "Quokka Loaves")
    await ann.tap("Yes, delete it")
    assert not await stored(desk, "drafts")
    assert not await in_journal(desk, "a landing page")
    assert not await in_journal(desk, "title to")


async def test_a_deleted_note_leaves_no_trace_in_the_files_after_400_days(ann, desk):
    await ann.say("note: the quokka is in the shed")
    await ann.say("delete note 1")
    await live_through(desk, 400)
    files = desk.settings["data_dir"].glob("pocketdesk.db*")
    assert not [file for file in files if b"quokka" in file.read_bytes()]


async def test_words_go_after_90_days_and_rows_stay(ann, desk):
    await ann.say("note: the quokka is in the shed")
    await live_through(desk, 89)
    await ann.say("note: the wombat is in the loft")
    assert await in_journal(desk, "quokka")
    await live_through(desk, 9)
    assert [each["text"] for each in await stored(desk, "journal")] == [
        "note: the wombat is in the loft"
    ]
    assert len(await journal(desk)) == len(await note_texts(desk)) == 2


async def test_a_pending_button_keeps_its_words_until_it_is_used(ann, desk, ollama):
    await ollama.stop()
    await ann.say("tell me about the quokka")
    await ollama.start()
    await live_through(desk, 100)
    await ann.tap("Retry")
    assert "quokka" in ollama.requests[-1]["messages"][-1]["content"]
    await live_through(desk, 100)
    assert not await in_journal(desk, "quokka")


async def test_a_forward_can_still_be_saved_after_100_days(ann, desk):
    await ann.say("the quokka arrives on Friday", forward_from="Sam")
    await live_through(desk, 100)
    await ann.tap("Save as a note")
    assert await note_texts(desk) == ["the quokka arrives on Friday"]


@pytest.mark.parametrize("days", [365, -365])
async def test_a_jump_of_the_clock_and_back_erases_nothing(ann, desk, days):
    await ann.say("note: the quokka is in the shed")
    await ann.say("note: the wombat is in the loft")
    (deleted,) = await ann.say("delete note 2")
    await desk.advance(days=days)
    await desk.restart()
    await ann.say("add task: feed the numbat")
    await desk.runtime.tidy()
    await desk.advance(days=-days)
    await desk.runtime.tidy()
    assert await in_journal(desk, "quokka") and await in_journal(desk, "numbat")
    assert "Brought back" in (await ann.tap("Undo", deleted)).text


async def test_what_was_said_while_the_clock_was_behind_is_not_taken_for_old(ann, desk):
    await ann.say("note: the quokka is in the shed")
    await desk.advance(days=-365)
    await ann.say("add task: feed the numbat")
    await live_through(desk, 365 + 8)
    assert await in_journal(desk, "numbat")
