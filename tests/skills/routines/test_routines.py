"""Routines that need no approval, and what they share with reminders."""

import pytest

from tests.support.everyday import TUESDAY, after, lists, stored, waiting
from tests.support.ollama import Answer

pytestmark = pytest.mark.needs("encoder")


@pytest.fixture(autouse=True)
def on_tuesday(desk):
    desk.clock.fixed = TUESDAY


async def test_the_summary_of_the_day_comes_daily_with_no_model(ann, desk, ollama):
    await ann.say("remind me tomorrow at 9am to call the bank")
    await ann.say("todo: fix the gate")
    set_up = await ann.say("send me a summary of my day every morning at 7")
    assert "Routine set for tomorrow, Wed 3 Mar at 07:00, then every day" in set_up.text
    assert "reminders and your open to-dos" in set_up.text and "Approve" not in set_up.buttons
    (day,) = await after(ann, hours=20, minutes=45)
    assert "09:00 call the bank" in day.text and "fix the gate" in day.text
    await desk.advance(hours=2)
    assert "Thu 4 Mar" in (await after(ann, hours=22)).text
    assert "fix the gate" in (await ann.say("give me a summary of my day")).text
    assert (await desk.last_turn()).inferences == 0


async def test_a_missing_time_is_asked_for_and_can_be_corrected(ann, desk):
    assert "Tap or type it" in (await ann.say("/routines every day show my shopping list")).text
    assert "Routine set for today, Tue 2 Mar at 17:00" in (await ann.say("5pm")).text
    assert "Routine set for" in (await ann.say("actually make it 6pm")).text
    assert await waiting(desk) == [("show my shopping list", "03-02 18:00")]


async def test_any_request_and_several(ann, desk, ollama):
    await ann.say("/routines in 10 minutes add milk to my shopping list and what's 12*12")
    await ann.say("/routines in 10 minutes tell me a joke about owls")
    await ann.say("set a timer")  # An open question, which no routine answers.
    ollama.says("Owl be there.")
    seen = await after(ann, minutes=10)
    assert "144" in seen.text and "🔁 tell me a joke about owls\nOwl be there." in seen.text
    assert await lists(desk) == {"shopping": ["milk"]}
    assert "Timer set" in (await ann.say("5 minutes")).text
    assert "No routines" in (await ann.say("/routines")).text


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("every day at 7 blorp the flange", "I don't know how to do “blorp the flange”"),
        ("every day at 7 order me a pizza", "I don't know how to do"),
        ("every day at 7 undo that", "I don't know how to do"),
        ("every morning read nope.log", "no nope.log"),
        ("every day at 7 show my day, only if it's going to rain", "can't check “only if it's"),
        ("every hour run `touch x` only if the tests pass", "I can't check"),
        ("every hour run `true` and tell me if the website is broken", "I can't check"),
        ("every day at 7", "Say when and what"),
        ("every day at 7 tell me " + "why " * 300, "a routine holds up to 1,000"),
    ],
)
async def test_what_cannot_be_done_is_refused_at_set_up(ann, desk, words, said):
    assert said in (await ann.say(f"/routines {words}")).text
    assert not await waiting(desk)


async def test_listed_paused_skipped_exported_and_cancelled_like_a_reminder(ann, desk):
    await ann.say("remind me tomorrow at 3pm to call mum")
    await ann.say("/routines every day at 11am show my shopping list")
    listed = (await ann.say("show my routines")).text
    assert "1. 🔁 show my shopping list — today" in listed and "mum" not in listed
    assert "Paused" in (await ann.say("pause the shopping routine")).text
    assert not await after(ann, minutes=45)
    assert "Next: tomorrow" in (await ann.say("resume it")).text
    assert "Next: Thu 4 Mar" in (await ann.say("skip the shopping routine tomorrow")).text
    assert (await stored(desk, "reminders"))[1]["plan"]["steps"][0]["kind"] == "show_list"
    assert "Cancelled" in (await ann.say("cancel my shopping routine")).text
    assert "🔁" not in (await after(ann, days=3)).text


async def test_it_becomes_a_reminder_at_a_tap(ann):
    await ann.say("/routines in 5 minutes flip a coin")
    await ann.tap("Just remind me")
    assert [each.text for each in await after(ann, minutes=5)] == ["🔔 flip a coin"]


async def test_missed_times_are_told_and_made_up_once(ann, desk):
    await ann.say("/routines every hour flip a coin")
    await desk.stop()
    await desk.advance(hours=5, minutes=30)
    await desk.start()
    seen = await after(ann, seconds=1)
    texts = [each.text for each in ann.chat.visible[-2:]]
    assert (
        "I missed the routine flip a coin when it was due" in texts[0] and "and since" in texts[0]
    ), seen
    assert texts[1].startswith("🔁 flip a coin\n")
    assert await waiting(desk) == [("flip a coin", "03-02 16:15")]


async def test_it_pauses_after_three_failures_in_a_row(ann, desk, ollama):
    await ann.say("/routines every hour tell me a joke about owls")
    broken = Answer("no such model", status=404)
    for answer in (broken, broken, "Hoo.", broken, broken):
        ollama.default = answer
        assert "paused" not in (await after(ann, hours=1)).text
    assert "I paused tell me a joke about owls" in (await after(ann, hours=1)).text
    assert not await after(ann, hours=1)
    assert "Resumed" in (await ann.say("resume it")).text
