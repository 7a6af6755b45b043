import asyncio

import pytest

from bot.assistant import MOST_REPLAYS
from bot.model.engine import Engine
from bot.runtime.runtime import Runtime
from bot.skills import claims
from bot.telegram import progress
from storage import notes
from storage.errors import StorageError

PAGE = "make a landing page for my bakery"


async def test_quick_turns_are_answered_while_the_first_token_is_awaited(ann, ollama, monkeypatch):
    monkeypatch.setattr(progress, "_THINKING_DELAY", 0.1)
    slow = ollama.stalls("Worth the wait.")
    ann.raw.say("tell me a joke")
    waiting = await ann.sees("Working on it")
    assert waiting.silent
    await ann.desk.api.until(lambda: waiting.button("Stop"))
    ann.raw.say("/status")
    await ann.sees("1 in hand here")
    slow.gate.set()
    await ann.desk.settle()
    assert waiting.deleted
    assert (ann.chat.last.text, ann.chat.last.silent) == ("Worth the wait.", False)


async def test_the_previous_turn_follows_arrival_not_completion(ann, ollama):
    slow = ollama.stalls("Late.")
    ann.raw.say("tell me a joke")
    ann.raw.say("add task: mend the gate")
    await ann.sees("mend the gate")
    slow.gate.set()
    await ann.desk.settle()
    assert "mend the gate" in (await ann.say("/why")).text


async def test_an_edit_queues_behind_the_draft_being_built(ann, ollama):
    slow = ollama.stalls("Fresh bread every morning")
    ann.raw.say(PAGE)
    ann.raw.say("make the header blue")
    await ann.sees("as soon as the page in hand is finished")
    slow.gate.set()
    await ann.desk.settle()
    first, second = (m for m in ann.chat.visible if m.file and m.file.kind == "document")
    assert "version 2" in second.text
    assert first.file.data != second.file.data


async def test_new_cancels_running_and_queued_work(ann, ollama, api):
    slow = ollama.stalls("Never shown.")
    ann.raw.say("tell me about walruses")
    ann.raw.say("tell me about seals")
    await api.until(lambda: ollama.requests)
    assert "Fresh start" in (await ann.say("/new")).text
    await asyncio.wait_for(slow.closed.wait(), 10)
    await ann.say("tell me a joke")
    assert [len(request["messages"]) for request in ollama.requests] == [2, 2]


async def test_a_backlog_sent_while_the_bot_was_down_is_answered_in_order(ann, ollama):
    await ann.desk.stop()
    ollama.default = lambda request: request["messages"][-1]["content"].upper()
    questions = [f"who was king number {number} of france?" for number in range(200)]
    for question in questions:
        ann.raw.say(question)
    await ann.desk.start()
    await ann.desk.settle()
    assert [message.text for message in ann.chat.visible] == [q.upper() for q in questions]


async def test_a_stream_cut_by_a_restart_is_finished_in_the_same_message(ann, ollama, api):
    ollama.stalls("Once upon a time.", after=2)
    ann.raw.say("tell me a story")
    streaming = await ann.sees("Once upon")
    await api.until(lambda: streaming.button("Stop"))
    ollama.says("A whole story.")
    await ann.desk.restart()
    await ann.desk.settle()
    assert ann.chat.visible == [streaming]
    assert (streaming.text, streaming.buttons) == ("A whole story.", [])


async def test_a_progress_message_whose_id_is_lost_has_no_stop_button(ann, ollama, api):
    api.faults.next("sendMessage", "drop")
    answer = ollama.stalls("Once upon a time.", after=2)
    ann.raw.say("tell me a story")
    lost = await ann.sees("Once upon")
    answer.gate.set()
    await ann.desk.settle()
    assert lost.text.endswith("…")
    assert ann.chat.last.text == "Once upon a time."
    assert not any(message.buttons for message in ann.chat.visible)


async def test_a_reply_saved_but_not_sent_leaves_after_a_restart(ann, ollama, api):
    api.faults.next("sendMessage", "hang", seconds=600)
    ann.raw.say("/help")
    await api.until(lambda: api.called("sendMessage"))
    await ann.desk.restart()
    await ann.desk.settle()
    assert len(ann.chat.visible) == 1


async def test_a_turn_that_crashes_its_handler_is_set_aside(ann, monkeypatch, caplog):
    monkeypatch.setattr(claims, "screen", lambda *_, **__: 1 / 0)
    seen = await ann.say("tell me a joke")
    assert "went wrong on my side" in seen.text
    assert "ZeroDivisionError" in caplog.text
    monkeypatch.undo()
    assert "A scripted answer." in (await ann.tap("Retry")).text


@pytest.mark.parametrize("checked_at_commit", [False, True])
async def test_a_deferred_write_that_fails_ends_only_its_own_turn(
    ann, desk, monkeypatch, checked_at_commit
):
    async def add(db, chat_id, text, now):
        await db.defer(f"PRAGMA defer_foreign_keys = {checked_at_commit}")
        note = await really_add(db, chat_id, text, now)
        await db.defer("INSERT INTO refs VALUES (404, 1, 'no such chat')")
        return note

    bob, really_add = await desk.member(1002, "Bob"), notes.add
    monkeypatch.setattr(notes, "add", add)
    bob.raw.say("add task: mend the gate")
    seen = await ann.say("note: the shed code is 7731")
    assert seen.text == "Something went wrong on my side, so I didn't finish that."
    assert "You have no notes" in (await ann.say("/notes")).text
    assert "mend the gate" in bob.chat.last.text
    monkeypatch.undo()
    await ann.tap("Retry")
    assert "7731" in (await ann.say("/notes")).text


async def test_kills_during_start_up_set_nothing_aside(ann, desk, api, monkeypatch):
    async def never_loads(runtime):
        await asyncio.Event().wait()

    loads = Runtime._load_encoder
    monkeypatch.setattr(Runtime, "_load_encoder", never_loads)
    await desk.restart()
    ann.raw.say("note: the shed code is 7731")
    await api.until(lambda: not api.updates.pending)
    for _ in range(MOST_REPLAYS + 3):
        polls = len(api.called("getUpdates"))
        await desk.restart()
        await api.until(lambda polls=polls: len(api.called("getUpdates")) > polls)
    assert not ann.chat.sent
    monkeypatch.setattr(Runtime, "_load_encoder", loads)
    await desk.restart()
    await desk.settle()
    assert "7731" in ann.chat.last.text
    assert "7731" in (await ann.say("/notes")).text


async def test_a_turn_that_never_survives_a_run_is_set_aside(ann, ollama, api):
    for _ in range(MOST_REPLAYS + 1):
        ollama.stalls("Never.")
    ann.raw.say("tell me a joke")
    ann.raw.say("tell me a story")
    for attempt in range(MOST_REPLAYS + 1):
        await api.until(lambda attempt=attempt: len(ollama.requests) > attempt)
        await ann.desk.restart()
    assert (await ann.sees("set it aside")).button("Retry")
    assert await ann.sees("A scripted answer.")


async def test_kills_while_a_turn_waits_for_the_model_do_not_count_against_it(
    ann, desk, monkeypatch
):
    async def hog_the_model(engine, prompt):
        async with engine.slot("warm-up"):
            await released.wait()

    released = asyncio.Event()
    monkeypatch.setattr(Engine, "warm_up", hog_the_model)
    await desk.restart()
    ann.raw.say("tell me a joke")
    for _ in range(MOST_REPLAYS + 3):
        async with asyncio.timeout(20):
            while not desk.services.engine.waiting:
                await asyncio.sleep(0.01)
        await desk.restart()
    released.set()
    await desk.settle()
    assert ann.chat.last.text == "A scripted answer."


async def test_finished_rows_are_pruned(ann, desk):
    await ann.say("/help")
    for _ in range(3):
        await desk.advance(days=1)
        await desk.runtime.tidy()
    await ann.say("/status")
    async with desk.session() as db:
        counts = await db.one("SELECT (SELECT count(*) FROM inbox), (SELECT count(*) FROM outbox)")
    assert tuple(counts) == (1, 0)


async def test_a_second_bot_on_the_same_data_is_refused(desk):
    with pytest.raises(StorageError, match="already running"):
        await desk.start()
