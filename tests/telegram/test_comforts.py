"""Colours, copy buttons and times, and what is left of a reply that Telegram refuses."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.cli.console import Console
from bot.core.front import Parcel
from bot.core.message import HOST, Place
from bot.core.reply import Button, File, Reply, copy_buttons, link, local_moment
from storage import outbox


def times(message):
    found = (e for e in message.entities if e["type"] == "date_time")
    return [(e["unix_time"], e.get("date_time_format")) for e in found]


async def deliver(ann, reply, **more):
    place = Place(ann.id)
    await ann.say("/status")
    async with ann.desk.watching(ann.chat) as seen:
        async with ann.desk.session() as db:
            await outbox.add(db, ann.id, *Parcel(reply, place, place, HOST, **more).pack())
        await ann.desk.runtime.resume_deliveries()
    return seen


async def test_a_card_has_colours_and_copies_its_whole_command_or_nothing(ann, api):
    (card,) = await ann.say("run `echo 'a  b' | wc`")
    assert (card.button("Approve").style, card.button("Deny").style) == ("success", "danger")
    assert card.button("Copy").copies == "echo 'a  b' | wc"
    for command in (f"echo {'x' * 252}", "echo a\u202eb"):
        (card,) = await ann.say(f"run `{command}`")
        assert card.button("Approve")
        assert not card.button("Copy")
    assert not api.refusals


async def test_commands_in_an_answer_can_be_copied(ann, ollama):
    ollama.says("Try:\n```bash\ndu -sh *\n```\nor\n```python\nprint(1)\n```")
    (answer,) = await ann.say("tell me a joke")
    assert [button.copies for button in answer.buttons] == ["du -sh *"]


async def test_a_group_reads_a_reminders_time_in_each_readers_zone(ann, desk, api):
    await desk.restart(timezone="America/Argentina/Buenos_Aires")
    await desk.advance(seconds=0)
    due = pytest.approx((desk.clock.now() + timedelta(hours=5)).timestamp(), abs=60)
    (private,) = await ann.say("remind me in 5 hours to feed the cat")
    assert times(private) == times((await ann.say("/reminders"))[0]) == [(due, None)]
    family = await desk.group("Family", ann)
    (shared,) = await ann.at(family).say("/ask remind me in 5 hours to feed the cat")
    assert times(shared) == [(due, None), (due, "wDt")]
    assert shared.text.endswith(f"\nYour time: {shared.marked('date_time')[1]}")
    bob = await desk.member(2, "Bob")
    assert "Your time" in (await bob.say("remind me in 5 hours to feed the dog")).text
    await bob.say("/timezone Tokyo")
    assert "Your time" not in (await bob.say("remind me in 5 hours to walk the dog")).text
    await desk.advance(hours=6)
    assert times(family.last) == [(due, "wDt")]
    assert not api.refusals


async def test_a_time_too_far_off_for_telegram_is_plain_words(ann, api):
    (confirmation,) = await ann.say("remind me in 4 years to renew my passport")
    assert "set for" in confirmation.text
    assert not times(confirmation)
    assert not api.refusals


async def test_a_refused_link_costs_neither_the_words_nor_the_address(ann, api):
    api.faults.next("sendMessage", "delay", seconds=0)
    api.faults.next("sendMessage", "error", code=400, description="Wrong HTTP URL")
    url = f"https://a.test/{'x' * 200}"
    seen = await deliver(ann, Reply(["word " * 800, link("the map", url)]))
    assert seen.text.split() == ["word"] * 800 + ["the", "map", f"({url})"]


async def test_an_upload_that_is_too_large_for_the_server_does_not_block_the_chat(ann, api):
    api.faults.next("sendDocument", "error", times=9, code=413)
    seen = await deliver(ann, Reply(file=File("a.txt", b"abc")))
    assert seen.text == "I couldn't send a.txt: it is too large for the Bot API server."


async def test_a_progress_message_too_old_to_delete_loses_its_stop_button(ann, desk, ollama):
    ollama.stalls("Once upon a time.", after=2)
    ann.raw.say("tell me a story")
    progress = await ann.sees("Once upon")
    await desk.stop()
    progress.date -= 49 * 3600
    ollama.says("down", status=500)
    await desk.start()
    await desk.settle()
    assert not progress.deleted
    assert not progress.buttons


async def test_a_deleted_account_is_named_in_the_log(ann, desk, caplog):
    await ann.say("remind me in 5 minutes to feed the cat")
    ann.chat.gone = True
    await desk.advance(minutes=5)
    assert "their account was deleted" in caplog.text


async def test_buttons_that_an_earlier_release_left_in_the_outbox_are_sent(ann, desk):
    stored = (
        '{"reply":{"text":[{"text":"Hi","style":"bold","detail":""}],'
        '"buttons":[[{"label":"Deny","data":"deny:1","url":""}]]},'
        '"place":{"chat_id":1001,"topic_id":0},"origin":{"chat_id":1001,"topic_id":0},'
        '"sender":{"id":0,"name":"Pocketdesk","role":"member","anonymous":false}}'
    )
    await ann.say("/status")
    async with desk.session() as db:
        await outbox.add(db, ann.id, stored, None)
    await desk.restart()
    assert (await ann.sees("Hi")).button("Deny").data == "deny:1"


async def test_the_terminal_prints_times_as_words_and_numbers_no_copy_button(tmp_path, capsys):
    console, here = Console(tmp_path), Place(0)
    rows = [copy_buttons("Copy", "ls"), [Button("Approve", "approve:1", colour="green")]]
    reply = Reply(["Due ", local_moment("at 09:00", datetime.now(UTC))], rows)
    (show,) = console.steps(Parcel(reply, here, here, HOST))
    await show()
    assert capsys.readouterr().out == "Due at 09:00\n[1] Approve\n"
