import pytest

from tests.support.everyday import TUESDAY, after, stored, waiting

pytestmark = pytest.mark.needs("encoder")

BINS = "bins go out every thursday night, remind me at 7"


@pytest.fixture(autouse=True)
def on_tuesday(desk):
    desk.clock.fixed = TUESDAY


@pytest.mark.parametrize("text", ["set the timer to 8 minutes", "start a 8 minute timer"])
async def test_a_timer_leaves_reminders_alone(ann, desk, text):
    await ann.say("remind me at 6pm to take my pills")
    assert (
        await ann.say(text)
    ).text == "⏰ Timer set for today, Tue 2 Mar at 10:23 (UTC), in 8 min\n8 min timer"
    assert await waiting(desk) == [("take my pills", "03-02 18:00"), ("8 min timer", "03-02 10:23")]
    assert (await after(ann, minutes=8)).text == "🔔 8 min timer"


async def test_timers_are_named_listed_extended_and_cancelled(ann, desk):
    await ann.say("remind me at 6pm to cook pasta")
    await ann.say("set a pasta timer for 10 minutes")
    await ann.say("set a timer for 20 minutes called laundry")
    await after(ann, minutes=4)
    listed = (await ann.say("how long is left on my timers?")).text
    assert "10:25, 6 min left" in listed and "cook" not in listed
    await ann.say("add 5 minutes to the pasta timer")
    await ann.say("cancel the laundry timer")
    assert await waiting(desk) == [("cook pasta", "03-02 18:00"), ("pasta timer", "03-02 10:30")]


async def test_a_paused_timer_keeps_what_was_left(ann):
    await ann.say("timer for 10 minutes")
    await after(ann, minutes=4)
    await ann.say("pause the timer")
    assert not await after(ann, minutes=30)
    assert "in 6 min" in (await ann.say("resume the timer")).text
    assert await after(ann, minutes=6)


async def test_an_alarm_is_a_reminder_in_the_export(ann, desk):
    assert "Alarm set for tomorrow" in (await ann.say("wake me up at 6:30")).text
    await ann.say("remind me at 5pm to test the smoke alarm")
    assert [each["sort"] for each in await stored(desk, "reminders")] == ["alarm", "reminder"]
    await ann.say("cancel all my alarms")
    assert await waiting(desk) == [("test the smoke alarm", "03-02 17:00")]


async def test_a_schedule_stated_as_a_fact_repeats_and_one_week_can_be_skipped(ann, desk):
    assert "19:00, then every Thursday" in (await ann.say(BINS)).text
    assert "Thu 11 Mar" in (await ann.say("skip the bins this week")).text
    await ann.tap("Undo")
    assert [at for _, at in await waiting(desk)] == ["03-04 19:00"]


async def test_skipping_a_later_week_keeps_this_one(ann, desk):
    await ann.say(BINS)
    await ann.say("skip the bins next week")
    assert await after(ann, days=3)
    assert [at for _, at in await waiting(desk)] == ["03-18 19:00"]


async def test_a_series_pauses_for_a_while_or_until_it_is_resumed(ann, desk):
    await ann.say("remind me every wednesday at 6pm about choir")
    await ann.say("pause the choir reminder for two weeks")
    assert await waiting(desk) == [("choir", "03-17 18:00")]
    await ann.say("pause the choir reminder")
    assert not await after(ann, days=21)
    assert "choir — paused" in (await ann.say("/reminders")).text
    assert "Wed 24 Mar" in (await ann.say("resume the choir reminder")).text


async def test_a_correction_finds_its_reminder_three_messages_later(ann):
    await ann.say("remind me at 7pm to put the bins out")
    for words in ("thanks", "add jam to my shopping list", "what is 2+2"):
        await ann.say(words)
    assert "19:00, then every Thursday" in (await ann.say("no not today, every thursday")).text


async def test_a_time_counts_from_the_day_that_the_last_answer_named(ann, desk, ollama):
    ollama.says("The fair opens on Friday 9 April. It is free.")
    await ann.say("tell me about the fair")
    assert "What time" in (await ann.say("remind me 2 days before that")).text
    await ann.say("9am")
    assert await waiting(desk) == [("The fair opens on Friday 9 April.", "04-07 09:00")]
