"""Messages with several requests, and questions that stay open."""

import asyncio

import pytest

from bot.skills.reminders import setting
from tests.support.everyday import TUESDAY, lists, note_texts, waiting

pytestmark = pytest.mark.needs("encoder")

BOTH = "add nappies to the list and remind me at 4 to ring mum"


@pytest.fixture(autouse=True)
def on_tuesday(desk):
    desk.clock.fixed = TUESDAY


@pytest.mark.parametrize("typed", [False, True])
async def test_one_reply_reports_both_and_one_undo_takes_both_back(ann, desk, typed):
    (reply,) = await ann.say(BOTH)
    assert "nappies" in reply.text and "16:00" in reply.text
    assert await lists(desk) == {"to-do": ["nappies"]}
    assert await waiting(desk) == [("ring mum", "03-02 16:00")]
    undone = await (ann.say("undo") if typed else ann.tap("Undo all"))
    assert undone.text.count("Taken back") == 2
    assert (await lists(desk), await waiting(desk)) == ({}, [])


async def test_only_the_asker_can_undo_them(ann, desk):
    bob = desk.person(2002, "Bob")
    chat = await desk.group("Family", ann, bob)
    await ann.at(chat).say(f"/ask {BOTH}")
    assert "Only the person" in (await bob.at(chat).tap("Undo all")).toast
    assert await lists(desk, chat.id) == {"to-do": ["nappies"]}


async def test_a_question_about_one_request_comes_last_and_its_answer_finds_it(ann, desk):
    seen = await ann.say(
        "remind me to pay for the trip on monday and book the dentist tuesday at 11"
    )
    assert "dentist" in seen[0].text and "?" in seen[1].text and "trip" in seen[1].text
    await ann.say("9am")
    assert await waiting(desk) == [
        ("pay for the trip", "03-08 09:00"),
        ("book the dentist", "03-02 11:00"),
    ]


async def test_what_cannot_be_done_is_named(ann, desk, ollama):
    seen = await ann.say("add rice to my shopping list and turn on the kitchen lights")
    assert "I didn't follow: “turn on the kitchen lights”" in seen.text
    assert await lists(desk) == {"shopping": ["rice"]} and not ollama.requests


async def test_the_model_gets_only_its_own_part_and_a_later_part_can_use_the_answer(
    ann, desk, ollama
):
    ollama.says("Roses are red.")
    seen = await ann.say("write me a short poem about the sea and save it as a note")
    assert "save it" not in str(ollama.requests[-1]["messages"][-1])
    assert len(seen) == 2 and await note_texts(desk) == ["Roses are red."]


async def test_a_failure_undoes_no_other_request(ann, desk, monkeypatch):
    async def broken(*_):
        raise RuntimeError("a bug")

    with monkeypatch.context() as patch:
        patch.setattr(setting, "settle", broken)
        seen = await ann.say(BOTH)
    assert "nappies" in seen[0].text and "went wrong" in seen[1].text
    await ann.tap("Retry")
    assert await lists(desk) == {"to-do": ["nappies"]}
    assert await waiting(desk) == [("ring mum", "03-02 16:00")]


async def test_a_restart_between_two_requests_repeats_neither(ann, desk, monkeypatch):
    reached = asyncio.Event()

    async def stuck(*_):
        reached.set()
        await asyncio.Event().wait()

    with monkeypatch.context() as patch:
        patch.setattr(setting, "settle", stuck)
        ann.raw.say("remember that the bins are green and remind me at 4pm to ring mum")
        await asyncio.wait_for(reached.wait(), 20)
        await desk.stop()
    await desk.start()
    assert "bins are green" in (await ann.sees("ring mum")).text
    assert await note_texts(desk) == ["the bins are green"]
    assert await waiting(desk) == [("ring mum", "03-02 16:00")]


async def test_a_message_sent_straight_after_sees_the_last_request(ann, desk):
    ann.raw.say(BOTH)
    await ann.say("actually make it 6pm")
    assert await waiting(desk) == [("ring mum", "03-02 18:00")]


async def test_a_request_is_not_an_answer_and_the_question_stays_open(ann, desk):
    await ann.say("can you do me a timer")
    await ann.say("add jam to my shopping list")
    assert "Timer set" in (await ann.say("5 minutes")).text
    assert await waiting(desk) == [("5 min timer", "03-02 10:20")]


@pytest.mark.needs("chromium")
async def test_a_draft_is_not_named_after_a_request(ann, desk):
    await ann.say("make a landing page for my bakery")
    await ann.say("/drafts")
    await ann.tap("Rename")
    await ann.say("remind me at 5pm to call mum")
    assert await waiting(desk) == [("call mum", "03-02 17:00")]
    assert "to Spring menu." in (await ann.say("Spring menu")).text
    assert "Closed Spring menu" in (await ann.say("would you close the draft, thanks")).text


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("we're out of foil so could you stick that on the list", "foil"),
        ("add jam unless it's already there", "jam"),
    ],
)
async def test_a_reason_or_a_condition_is_not_the_item(ann, desk, text, item):
    await ann.say(text)
    assert list((await lists(desk)).values()) == [[item]]


async def test_the_ingredients_are_those_of_the_last_answer(ann, desk, ollama):
    ollama.says("Ingredients:\n- 2 eggs\n- flour\n\nMethod:\n1. Mix.\n2. Fry.")
    await ann.say("give me a recipe for pancakes")
    await ann.say("add the ingredients to my shopping list")
    assert await lists(desk) == {"shopping": ["2 eggs", "flour"]}


async def test_it_is_what_was_just_stored(ann, desk):
    await ann.say("put stamps on my shopping list and remind me about it at 5pm")
    assert await waiting(desk) == [("stamps", "03-02 17:00")]


@pytest.mark.parametrize(
    ("text", "reminders"),
    [
        ("two alarms please, 6:30 and 6:45", [("", "03-03 06:30"), ("", "03-03 06:45")]),
        (
            "remind me at 5 to stretch and at 7",
            [("stretch", "03-02 17:00"), ("stretch", "03-02 19:00")],
        ),
    ],
)
async def test_a_second_time_is_a_second_reminder(ann, desk, text, reminders):
    await ann.say(text)
    assert await waiting(desk) == reminders


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("2+2 and 3+3", ["= 4", "= 6"]),
        ("how much is 15% of 240 and split 96 between 4", ["36", "24"]),
    ],
)
async def test_two_sums_are_not_one(ann, text, results):
    seen = await ann.say(text)
    assert all(result in seen.text for result in results)


async def test_a_note_is_cut_only_from_a_harmless_request_at_its_end(ann, desk):
    await ann.say("todo: stamps")
    await ann.say("note: eggs. clear my to-do list and remind me at 7pm to stir")
    assert await note_texts(desk) == ["eggs. clear my to-do list"]
    assert await lists(desk) == {"to-do": ["stamps"]}
    assert await waiting(desk) == [("stir", "03-02 19:00")]


async def test_sentences_that_only_sound_like_requests_stay_in_a_note(ann, desk):
    note = "went well. The task list is long. Sam will cancel the contract. Timer broke again."
    await ann.say(f"note: {note}")
    assert await note_texts(desk) == [note]


async def test_a_question_with_its_background_is_one_question(ann, desk, ollama):
    text = "I have an interview tomorrow. Can you list five questions? Note that it's a sales role."
    await ann.say(text)
    assert text in ollama.prompt and not await note_texts(desk)


@pytest.mark.parametrize(
    ("said", "order"),
    [
        ("note that the sweep is Mr Pike remind me to pay him", "remind me to pay him"),
        ("note: fuses are 5 amp\nmatches on the shopping list", "matches on the shopping list"),
        ("remind me at 5pm to add milk to the shopping list", None),
        ("remind me tomorrow at 1pm to call Al and the optician at 3pm", "the optician at 3pm"),
        ("note: the alarm code is 1234", None),
    ],
)
async def test_stored_words_that_read_like_a_request_are_pointed_out(ann, said, order):
    _, _, remark = (await ann.say(said)).text.partition("I didn't follow")
    assert f"“{order}”" in remark if order else not remark


async def test_a_plain_request_in_the_middle_of_chatter_is_done(ann):
    seen = await ann.say(
        "Kids have eaten us out of house and home again. Add cereal to the shopping list. "
        "Honestly I don't know where it goes. Could you also remind me at 5:15pm to pick up Noor?"
    )
    assert "Added “cereal”" in seen.text and "pick up Noor" in seen.text


async def test_a_remark_clears_no_list_and_a_note_keeps_its_end(ann):
    await ann.say("add task: mend the gate")
    await ann.say("nothing to do today, bliss")
    assert "mend the gate" in (await ann.say("/todo")).text
    seen = await ann.say("before I forget, the new neighbour's name is Istvan")
    assert "neighbour's name is Istvan" in seen.text


async def test_two_lists_before_a_loosely_worded_request_stay_apart(ann):
    seen = await ann.say(
        "ok so, add mow the lawn to my todos, add twine to shopping, and ping me at 11am about it"
    )
    assert "“mow the lawn” to your to-do" in seen.text and "“twine” to your shopping" in seen.text


@pytest.mark.parametrize(
    ("answer", "reply"), [("uh, tomorrow at 9:30 I guess", "09:30"), ("nope, forget it", "Cancel")]
)
async def test_an_answer_may_hesitate(ann, ollama, answer, reply):
    await ann.say("remind me to ring the bank")
    assert reply in (await ann.say(answer)).text
    assert not ollama.requests
