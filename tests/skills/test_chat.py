from datetime import UTC, datetime
from itertools import pairwise

import pytest

from tests.support.ollama import count_tokens

LONG_ANSWER = "The tide comes in and goes out again twice a day. " * 20


async def test_requests_hold_one_window_and_forbid_truncation(ann, ollama):
    await ann.say("tell me a joke")
    (warm_up,), (request,) = ollama.warm_ups, ollama.requests
    assert warm_up["messages"] == request["messages"][:1]
    for sent in (warm_up, request):
        assert (sent["options"]["num_ctx"], sent["truncate"], sent["shift"]) == (4096, False, False)
    assert count_tokens(request["messages"]) <= 120


async def test_history_survives_a_restart_and_new_clears_it(ann, ollama):
    await ann.say("tell me about walruses")
    await ann.desk.restart()
    await ann.say("how big do they get?")
    assert "walruses" in ollama.prompt
    await ann.say("/new")
    await ann.say("tell me a joke")
    assert "walruses" not in ollama.prompt


async def test_a_paste_past_the_window_gets_an_honest_size_message(ann, ollama):
    for _ in range(7):
        ann.raw.say("Explain this text. " + "The tide comes in and out. " * 140)
    await ann.desk.settle()
    (answer,) = ann.chat.visible
    assert "too long" in answer.text
    assert "4,096" in answer.text
    assert not ollama.requests


async def test_thirty_turns_grow_at_the_end_trim_rarely_and_leave_room_for_each_feature(
    ann, ollama
):
    ollama.default = LONG_ANSWER
    for number in range(30):
        await ann.say(f"what is fact number {number} about the sea?")
    prompts = [request["messages"] for request in ollama.requests]
    trims = sum(now[: len(then)] != then for then, now in pairwise(prompts))
    assert 1 <= trims <= 4
    for request in ("make a landing page for my bakery", "add a section about parking"):
        await ann.say(request)
    await ann.say("make a snake game")
    await ann.say("tidy up the files in my workspace")
    assert len(ollama.requests) > 33
    for request in ollama.requests:
        assert count_tokens(request["messages"]) + request["options"]["num_predict"] <= 4096


async def test_a_slow_reader_gets_less_history_once_its_cache_is_gone(ann, desk, ollama):
    ollama.default, ollama.reading_speed = LONG_ANSWER[:350], 30
    for number in range(6):
        await ann.say(f"what is fact number {number} about the sea?")
    assert "number 0" in ollama.prompt
    await (await desk.member(2, "Bob")).say("tell me a joke")
    await ann.say("what else lives in the sea?")
    assert "number 0" not in ollama.prompt
    assert "number 5" in ollama.prompt
    for number in range(6, 20):
        await ann.say(f"what is fact number {number} about the sea?")
    assert max(count_tokens(request["messages"]) for request in ollama.requests) < 1200


@pytest.mark.parametrize("claim", ["Saved!", "Running it now.", '{"name": "run", "arguments": {}}'])
async def test_a_claim_with_no_action_behind_it_is_withheld(ann, ollama, api, claim):
    ollama.says(claim, piece=1, delay=0.01)
    assert "didn't save, change or run anything" in (await ann.say("tell me a joke")).text
    assert not any(claim[:5] in text for m in ann.chat.sent for text in [*m.earlier, m.text])


async def test_withholding_a_claim_does_not_deny_what_was_really_done(ann, ollama):
    await ann.say("add task: mend the gate")
    ollama.says("Saved!")
    answer = (await ann.say("tell me a joke")).text
    assert "mend the gate" in answer
    assert "didn't save" not in answer


async def test_the_model_picker_switches_and_the_choice_outlives_a_restart(ann, ollama):
    long_name = "hub.example/" + "very-long-name-" * 5 + ":q4"
    ollama.models |= {long_name: ["completion"], "embedder": ["embedding"]}
    await ann.say("/model")
    assert "can't hold a conversation" in (await ann.tap("embedder")).text
    assert "Now using" in (await ann.tap(long_name)).text
    await ann.desk.restart()
    await ann.say("tell me a joke")
    assert ollama.requests[-1]["model"] == long_name


async def test_the_date_and_time_come_from_the_clock(ann, ollama):
    ann.desk.clock.fixed = datetime(2027, 3, 1, 2, 30, tzinfo=UTC)
    await ann.say("/timezone New York")
    for question in ("what time is it?", "What's the date today"):
        assert "21:30 on Sunday 28 February 2027" in (await ann.say(question)).text
    assert not ollama.requests
    assert "21:30" not in (await ann.say("what time is it on Mars?")).text


async def test_the_clock_names_an_offset_as_it_was_typed(ann):
    await ann.say("/timezone UTC+2")
    assert (await ann.say("what time is it?")).text.endswith("(UTC+2).")
