from tests.support.everyday import TUESDAY, after


async def test_a_stranger_gets_one_refusal_and_reaches_nothing(desk, ollama):
    eve = desk.person(666, "Eve")
    assert "private bot" in (await eve.say("hello")).text
    assert not await eve.say("run `ls`")
    assert not await eve.say("/start guess")
    assert "private bot" in (await eve.forge("retry:1")).toast
    assert not ollama.requests


async def test_the_pairing_link_makes_one_owner_for_good(desk):
    await desk.restart(telegram_allowed_users="")
    (link,) = desk.pairing_links
    code = link.partition("?start=")[2]
    bea, eve = desk.person(7, "Bea"), desk.person(666, "Eve")
    await bea.say("hello")
    assert "Hi Bea" in (await bea.say(f"/start {code}")).text
    assert "private bot" in (await eve.say(f"/start {code}")).text
    await desk.restart()
    assert desk.pairing_links == [link]
    assert (await bea.say("/model")).buttons


async def test_allowed_users_replace_an_earlier_pairing(desk):
    await desk.restart(telegram_allowed_users="")
    bea = desk.person(7, "Bea")
    await bea.say("/start " + desk.pairing_links[0].partition("?start=")[2])
    await desk.restart(telegram_allowed_users="1001")
    assert not (await bea.say("/model")).buttons


async def invitation(ann):
    return (await ann.say("/invite")).text.partition("?start=")[2].split()[0]


async def test_an_invitation_admits_one_member_until_removed(ann, desk):
    code = await invitation(ann)
    bob, eve = desk.person(2, "Bob"), desk.person(666, "Eve")
    assert "Hi Bob" in (await bob.say(f"/start {code}")).text
    assert "private bot" in (await eve.say(f"/start {code}")).text
    assert "owner alone" in (await bob.say("/invite")).text
    assert "Bob" in (await ann.say("/users")).text
    assert "Removed Bob" in (await ann.tap("Remove Bob")).text
    assert "private bot" in (await bob.say("hello")).text


async def test_an_invitation_expires(ann, desk):
    code = await invitation(ann)
    await desk.advance(days=8)
    assert "private bot" in (await desk.person(2, "Bob").say(f"/start {code}")).text


async def test_a_removed_members_reminders_wait_for_a_new_invitation(ann, desk):
    desk.clock.fixed = TUESDAY
    bob = await desk.member(2, "Bob")
    await bob.say("remind me every day at 5pm to feed the cat")
    await ann.say("/users")
    await ann.tap("Remove Bob")
    assert not await after(bob, days=1)
    assert not await after(bob, days=2)
    async with desk.watching(bob.raw.chat) as seen:
        await bob.say(f"/start {await invitation(ann)}")
        await desk.advance(seconds=1)
    assert seen.text.count("🔔 feed the cat") == 1
    assert "late: it was due Tue 2 Mar at 17:00" in seen.text
    assert (await after(bob, hours=6, minutes=45)).text == "🔔 feed the cat"


async def test_a_removed_groups_reminders_wait_until_it_is_enabled(ann, desk, api):
    group = await desk.group("Family", ann)
    await ann.at(group).say(f"/remind@{api.username} in 1 hour put the bins out")
    await ann.say("/users")
    await ann.tap("Remove Family")
    assert not await after(ann.at(group), hours=2)
    async with desk.watching(group) as seen:
        await ann.at(group).say(f"/enable@{api.username}")
        await desk.advance(seconds=1)
    assert "🔔 put the bins out" in seen.text and "late" in seen.text


async def test_reminders_follow_the_allowed_users(ann, desk):
    await ann.say("remind me in 1 hour to stretch")
    await desk.restart(telegram_allowed_users="7")
    assert not await after(ann, hours=2)
    await desk.restart(telegram_allowed_users="1001")
    assert "🔔 stretch" in (await after(ann, days=1)).text
