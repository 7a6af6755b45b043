"""Reminders when the clock is wrong for a while, and when their setter is removed."""

import pytest

from tests.support.desk import OWNER
from tests.support.everyday import TUESDAY, after, waiting


@pytest.fixture(autouse=True)
def on_tuesday(desk):
    desk.clock.fixed = TUESDAY


@pytest.mark.parametrize("stopped_meanwhile", [False, True])
@pytest.mark.parametrize(
    "when", ["every day at 9am", "every day at 9am for 10 days", "tomorrow at 9am"]
)
async def test_a_reminder_goes_on_after_a_year_ahead_and_back(ann, desk, when, stopped_meanwhile):
    await ann.say(f"remind me {when} to take the pills")
    assert "take the pills" in (await after(ann, days=365)).text
    if stopped_meanwhile:
        await desk.stop()
        await desk.advance(days=-365)
        await desk.start()
    assert not await after(ann, days=0 if stopped_meanwhile else -365)
    assert await waiting(desk) == [("take the pills", "03-03 09:00")]
    (ring,) = await after(ann, hours=22, minutes=45)
    assert "take the pills" in ring.text and "late" not in ring.text


async def test_a_clock_that_is_set_back_repeats_no_ring_that_was_on_time(ann, desk):
    await ann.say("remind me in 1 hour to ring mum")
    await ann.say("remind me every day at 11:15am to take the pills")
    assert len(await after(ann, hours=1)) == 2
    assert not await after(ann, minutes=-2)
    assert not await after(ann, minutes=3)
    await desk.advance(days=-365)
    assert "ring mum" not in (await after(ann, days=365)).text


async def test_what_a_removed_person_set_in_a_group_is_held_until_they_are_back(ann, desk):
    bob, cat = await desk.member(1002, "Bob"), desk.person(1003, "Cat")
    family = await desk.group("Family", ann, bob, cat)
    await bob.at(family).say("/remind every day at 11am to take the bins out")
    await cat.at(family).say("/remind at 11am to feed the fish")
    await ann.say("/users")
    await ann.tap("Remove Bob")
    await bob.at(family).say("/remind at 11am to water the fern")  # As anyone in the group may.
    heard = (await after(ann.at(family), hours=1)).text
    assert "fish" in heard and "fern" in heard and "bins" not in heard

    code = (await ann.say("/invite")).text.split("start=")[1].split()[0]
    await bob.say(f"/start {code}")
    assert "this is late" in (await ann.at(family).sees("bins out\nSet by Bob")).text


async def test_so_is_what_an_owner_set_who_is_no_longer_listed(ann, desk):
    family = await desk.group("Family", ann)
    await ann.at(family).say("/remind at 11am to take the bins out")
    await desk.restart(telegram_allowed_users="1002")
    assert not await after(ann.at(family), days=365)
    await desk.advance(days=-365)
    await desk.restart(telegram_allowed_users=str(OWNER))
    assert "bins" in (await after(ann.at(family), hours=1)).text
