"""Who is heard in a group, and how often the bot introduces itself."""

import pytest


async def test_another_bot_is_ignored_and_people_behind_a_placeholder_are_not(ann, desk, api):
    family = await desk.group("Family", ann, privacy=False)
    rival = desk.api.person(9, "Rival", is_bot=True)
    async with desk.watching(family) as seen:
        rival.at(family).say("tell me a joke", reply_to=family.last)
        rival.at(family).say(f"/help@{api.username}")
        rival.say("hello")
    assert not seen
    assert not rival.chat.sent
    assert await ann.at(family, anonymous=True).say("/ask tell me a joke")
    assert await ann.at(family).say_as_channel("/ask tell me a joke")
    assert not await ann.at(family).say_as_channel("/ask tell me a joke", automatic=True)


@pytest.mark.parametrize(("by_owner", "words"), [(True, "Hello!"), (False, "private bot")])
@pytest.mark.parametrize("start_first", [False, True])
async def test_a_link_that_adds_the_bot_brings_one_message(
    ann, desk, api, by_owner, words, start_first
):
    adder = ann if by_owner else desk.person(2, "Bob")
    club = api.group("Club", adder.raw, joined=start_first)
    if start_first:
        await adder.at(club).say(f"/start@{api.username} add")
        club.bot_status = "left"
        await adder.at(club).add_bot()
    else:
        await adder.at(club).add_bot_by_link("add")
    (message,) = club.sent
    assert words in message.text


async def test_an_upgrade_brings_no_second_greeting(ann, desk, api):
    here = ann.at(await desk.group("Family", ann))
    assert here.chat.last.button("Copy").copies == f"/ask@{api.username} "
    await here.say("/ask add milk to the shopping list")
    upgraded = here.raw.upgrade(joins_first=True)
    await desk.settle()
    assert not upgraded.sent
    assert "milk" in (await here.say(f"/ask@{api.username} show the shopping list")).text


async def test_a_hidden_member_list_is_not_taken_for_absence(ann, desk):
    club = await desk.group("Book club", ann)
    await ann.say("add milk to the shopping list")
    club.hides_members = True
    assert "only if I am an admin" in (await ann.say("send the shopping list to book club")).text
