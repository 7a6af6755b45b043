import logging

import pytest

from bot.core.errors import SettingsError
from bot.telegram import connection


async def test_a_stalled_poll_is_logged_and_the_next_message_answered(
    ann, api, caplog, monkeypatch
):
    monkeypatch.setattr(connection, "_STALL_SECONDS", 0.2)
    await ann.desk.stop()
    api.faults.next("getUpdates", "hang", seconds=600)
    await ann.desk.start(poll_seconds=1)
    assert "Here's what I can do" in (await ann.say("/help")).text
    assert "Polling: the request stalled" in caplog.text


async def test_a_competing_poller_is_named_in_the_log_and_survived(ann, api, caplog):
    await api.until(lambda: api.updates.polling)
    api.updates.compete()
    await api.until(lambda: "another program is polling" in caplog.text)
    assert await ann.say("/help")


async def test_an_outage_is_logged_and_waited_out(ann, api, caplog):
    caplog.set_level(logging.INFO, "bot")
    await api.stop()
    await api.until(lambda: "Telegram can't be reached" in caplog.text)
    await api.start()
    assert await ann.say("/help")
    assert "Polling works again" in caplog.text


async def test_a_leftover_webhook_is_removed(ann, api):
    await ann.desk.stop()
    api.webhook = "https://example.org/hook"
    await ann.desk.start()
    assert await ann.say("/help")


async def test_a_flood_wait_is_kept(ann, api):
    api.faults.next("sendMessage", "flood", seconds=1)
    assert len(await ann.say("/help")) == 1
    refused, accepted = api.called("sendMessage")
    assert accepted.at - refused.at >= 1


async def test_a_send_accepted_but_unanswered_costs_one_extra_copy_at_most(ann, api):
    api.faults.next("sendMessage", "drop")
    assert len(await ann.say("/help")) == 2


async def test_server_errors_lose_no_reply(ann, api):
    api.faults.next("sendMessage", "error", times=2)
    assert len(await ann.say("/help")) == 1


async def test_a_repeated_update_has_one_effect_even_across_a_restart(ann, api, ollama):
    update = ann.raw.say("tell me a joke")
    await ann.desk.settle()
    await ann.desk.stop()
    api.updates.repeat(update)
    await ann.desk.start()
    await ann.say("/status")
    assert len(ollama.requests) == 1
    assert len(ann.chat.sent) == 2


async def test_an_update_that_cannot_be_read_blocks_nothing(ann, api, caplog):
    api.updates.push("message", {"message_id": "nonsense", "chat": 7})
    assert await ann.say("/help")
    assert "set aside" in caplog.text


async def test_a_refused_token_is_explained_without_showing_it(desk):
    with pytest.raises(SettingsError, match="TELEGRAM_BOT_TOKEN") as refusal:
        await desk.restart(telegram_bot_token="123456:wrong-but-well-formed")
    assert "wrong-but" not in str(refusal.value)


async def test_the_group_menu_leaves_out_what_is_for_owners(desk, api):
    await api.until(lambda: len(api.commands) == 2)
    private, group = ({entry["command"] for entry in menu} for menu in api.commands.values())
    assert {"help", "stop", "new", "ask"} <= group
    assert "model" in private - group


async def test_a_description_is_set_unless_the_owner_wrote_one(desk, api):
    await api.until(lambda: api.short_description)
    assert "reminders" in api.description
    api.description, api.short_description = "Ann's own words.", ""
    await desk.restart()
    await api.until(lambda: api.short_description)
    assert api.description == "Ann's own words."
