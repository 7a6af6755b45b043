import pytest

from bot.skills.turn import MOST_QUEUED_BY_A_MEMBER_OF_A_GROUP


@pytest.fixture
def bob(desk):
    return desk.person(2, "Bob")


async def test_under_privacy_mode_the_bot_explains_itself_once_and_is_usable(ann, bob, desk, api):
    family = await desk.group("Family", ann, bob)
    (greeting,) = family.sent
    assert f"/ask@{api.username}" in greeting.text
    await ann.at(family).promote_bot()
    assert family.sent == [greeting]
    bob = bob.at(family)
    (answer,) = await bob.say(f"/ask@{api.username} tell me a joke")
    assert answer.reply_to is bob.said
    assert await bob.say("tell me another joke", reply_to=answer)


async def test_with_privacy_off_only_what_addresses_the_bot_is_answered(
    ann, bob, desk, api, ollama
):
    bob = bob.at(await desk.group("Family", ann, bob, privacy=False))
    for chatter in ("who is cooking?", "/help@other_bot", "/roll", f"@{api.username}x hi"):
        assert not await bob.say(chatter)
    assert not await bob.send_sticker()
    assert await bob.say(f"@{api.username} tell me a joke")
    assert ollama.requests[0]["messages"][-1]["content"] == "tell me a joke\n\n(Bob is speaking.)"


async def test_a_group_is_served_only_once_an_owner_enables_it(ann, bob, desk, ollama):
    club = await desk.group("Club", bob, ann)
    assert "/enable" in club.last.text
    assert not await bob.at(club).say("/ask tell me a joke")
    assert not await bob.at(club).say("/enable")
    assert not await ann.at(club, anonymous=True).say("/enable")
    assert "/ask" in (await ann.at(club).say("/enable")).text
    assert await bob.at(club).say("/ask tell me a joke")
    await ann.say("/users")
    await ann.tap("Remove Club")
    assert not await bob.at(club).say("/ask tell me a joke")
    assert len(ollama.requests) == 1


async def test_being_added_back_by_someone_else_does_not_restore_service(ann, bob, desk):
    club = await desk.group("Club", ann, bob)
    await bob.at(club).kick_bot()
    await bob.at(club).add_bot()
    assert not await bob.at(club).say("/ask tell me a joke")


async def test_each_topic_is_its_own_conversation(ann, desk, ollama):
    forum = await desk.group("Forum", ann, forum=True, supergroup=True)
    topic = ann.at(forum).raw.open_topic("Walruses")
    (in_topic,) = await ann.at(forum, topic=topic).say("/ask tell me about walruses")
    assert len(ollama.requests[0]["messages"]) == 2
    (in_general,) = await ann.at(forum).say("/ask tell me a joke")
    assert "walruses" not in ollama.prompt
    assert (in_topic.thread, in_general.thread) == (topic, None)


@pytest.mark.parametrize("announced", [True, False])
async def test_history_and_reminders_follow_an_upgrade(ann, desk, ollama, announced):
    here = ann.at(await desk.group("Family", ann))
    await here.say("/ask tell me about walruses")
    await here.say("/ask remind me in 10 minutes to feed the cat")
    upgraded = here.raw.upgrade(announce=announced)
    await desk.advance(minutes=10)
    assert "feed the cat" in upgraded.last.text
    await here.say("/ask how big do they get?")
    assert "walruses" in ollama.prompt


@pytest.mark.parametrize("silence", ["kick_bot", "mute_bot"])
async def test_a_group_that_refuses_replies_is_not_retried(ann, desk, ollama, api, silence):
    here = ann.at(await desk.group("Family", ann))
    slow = ollama.stalls("Too late.")
    here.raw.say("/ask tell me a joke")
    await api.until(lambda: ollama.requests)
    getattr(here.raw, silence)()
    slow.gate.set()
    await desk.settle()
    assert 1 <= len([call for call in api.refusals if call.method == "sendMessage"]) <= 2


async def test_one_busy_member_cannot_starve_another(ann, bob, desk, ollama, api):
    family = await desk.group("Family", ann, bob)
    slow = ollama.stalls("At last.")
    for number in range(MOST_QUEUED_BY_A_MEMBER_OF_A_GROUP + 1):
        bob.at(family).raw.say(f"/ask who was king number {number} of france?")
    cat = desk.person(3, "Cat").at(family)
    cat.raw.say("/ask tell me about walruses")
    cat.raw.say("/status")
    await cat.sees("Queue")
    assert await cat.sees("I left this one out")
    slow.gate.set()
    await desk.settle()
    assert ollama.requests[1]["messages"][-1]["content"].startswith("tell me about walruses")


async def test_a_member_cannot_stop_anothers_answer(ann, bob, desk, ollama, api):
    family = await desk.group("Family", ann, bob)
    slow = ollama.stalls("Once upon a time.", after=2)
    ann.at(family).raw.say("/ask tell me a story")
    await ann.at(family).sees("Once upon")
    await bob.at(family).sees_stop_button()
    tap = bob.at(family).raw.tap("Stop")
    bob.at(family).raw.say("/new")
    await ann.at(family).sees("still running")
    assert "Only the person" in await api.until(lambda: api.answers.get(tap))
    slow.gate.set()
    assert await ann.at(family).sees("Once upon a time.")


async def test_an_anonymous_admin_is_told_why_owner_rights_do_not_apply(ann, desk):
    family = await desk.group("Family", ann)
    assert "anonymous" in (await ann.at(family, anonymous=True).say("/model")).text
