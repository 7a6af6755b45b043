"""Every other test trusts this server to be as strict as Telegram."""

import asyncio
import io
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, NetworkError


@pytest.fixture
async def client(api):
    async with Bot(api.token, f"{api.url}/bot", f"{api.url}/file/bot") as client:
        yield client


@pytest.fixture
def ann(api):
    ann = api.person(1, "Ann")
    ann.say("/start")
    return ann


def keyboard(data):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Go", callback_data=data)]])


def moment(length, days=0):
    at = datetime.now(UTC) + timedelta(days)
    return MessageEntity("date_time", 0, length, unix_time=at, date_time_format="t")


def picture(width, height):
    Image.new("RGB", (width, height)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def test_a_message_a_tap_and_an_edit(api, client, ann):
    sent = await client.send_message(1, "😀 hi", entities=[MessageEntity("bold", 3, 2)])
    assert ann.chat.last.marked("bold") == ["hi"]
    await sent.edit_text("ready", reply_markup=keyboard("go"))
    tap = ann.tap("Go")
    (update,) = await client.get_updates(offset=tap)
    await update.callback_query.answer("Done")
    assert (update.callback_query.data, api.answers[tap]) == ("go", "Done")
    assert ann.chat.last.earlier == ["😀 hi"]
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("ready", reply_markup=keyboard("go"))


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"text": "x" * 4097}, "too long"),
        ({"text": " \n"}, "non-empty"),
        ({"parse_mode": "HTML"}, "parse_mode"),
        ({"entities": [MessageEntity("bold", 1, 1)]}, "middle"),
        ({"entities": [MessageEntity("bold", 0, 3)]}, "after the end"),
        ({"entities": [MessageEntity("text_link", 0, 2, "http://localhost")]}, "is invalid"),
        ({"entities": [moment(2, days=1100)]}, "date_invalid"),
        ({"text": "x" * 32, "entities": [moment(32)]}, "date_too_long"),
        ({"reply_markup": keyboard("é" * 33)}, "Button_data_invalid"),
        ({"reply_to_message_id": 99}, "to be replied not found"),
        ({"message_thread_id": 1}, "thread not found"),
    ],
)
async def test_refusals(api, client, ann, options, refusal):
    with pytest.raises(BadRequest, match=refusal):
        await client.send_message(1, **{"text": "😀"} | options)
    assert len(api.refusals) == 1
    assert not ann.chat.sent


async def test_files_go_both_ways(client, ann):
    await client.send_document(1, b"<p>", filename="pages/café & co.html")
    assert (ann.chat.last.file.name, ann.chat.last.file.data) == ("café   co.html", b"<p>")
    await client.send_photo(1, picture(40, 30))
    with pytest.raises(BadRequest, match="dimensions"):
        await client.send_photo(1, picture(10, 300))
    first = ann.send_document("a.txt", b"abc")
    ann.send_album([picture(4, 3)] * 2)
    ann.send_voice(b"OggS")
    ann.send_sticker(forward_from="Sam")
    document, *others = await client.get_updates(offset=first)
    assert await (await document.message.document.get_file()).download_as_bytearray() == b"abc"
    assert all(update.message.effective_attachment for update in others)


async def test_a_newer_poll_ends_the_older(api, client):
    older = asyncio.create_task(client.get_updates(timeout=10))
    await api.until(lambda: api.updates.polling)
    async with Bot(api.token, f"{api.url}/bot") as rival:
        await rival.get_updates()
    with pytest.raises(Conflict):
        await older


async def test_groups(api, client, ann):
    group = api.group("Family", ann, joined=False)
    there = ann.at(group)
    there.add_bot()
    assert there.say(f"@{api.username} hi") is None
    assert there.say(f"/help@{api.username}")
    await client.send_message(group.id, "hi")
    assert there.say("/help")
    api.person(9, "Rival", is_bot=True).at(group).say("beep")
    assert there.say("/help") is None
    assert (await client.get_chat(group.id)).title == "Family"
    assert (await client.get_chat_member(group.id, ann.id)).status == "creator"
    upgraded = there.upgrade()
    with pytest.raises(ChatMigrated):
        await client.send_message(group.id, "hi")
    there.promote_bot()
    there.mute_bot()
    there.kick_bot()
    with pytest.raises(Forbidden, match="kicked from the supergroup"):
        await client.send_message(upgraded.id, "hi")
    changes = [u.my_chat_member for u in await client.get_updates() if u.my_chat_member]
    statuses = [change.new_chat_member.status for change in changes]
    assert statuses == ["member", "administrator", "restricted", "kicked"]


async def test_topics(api, client, ann):
    forum = api.group("Work", ann, forum=True, privacy=False)
    topic = ann.at(forum).open_topic("Site")
    (update,) = await client.get_updates(offset=ann.at(forum, topic).say("hi"))
    assert update.message.reply_to_message.forum_topic_created.name == "Site"
    await client.send_message(forum.id, "hello", message_thread_id=topic)
    assert forum.last.thread == topic


async def test_faults(api, client, ann):
    for kind in ("error", "reset", "drop"):
        api.faults.next("sendMessage", kind)
        with pytest.raises(NetworkError):
            await client.send_message(1, kind)
    assert [message.text for message in ann.chat.sent] == ["drop"]
    (first,) = await client.get_updates()
    assert not await client.get_updates(offset=first.update_id + 1)
    api.faults.next("getUpdates", "repeat")
    assert await client.get_updates(offset=first.update_id + 1) == (first,)
