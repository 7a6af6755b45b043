import pytest

from bot.model.profile import Profile
from bot.model.server import ModelInfo, Totals
from tests.support.ollama import MODEL, count_tokens

LONG_ANSWER = "The tide comes in and goes out again twice a day. " * 60
REPORT = "".join(f"Clause {n} says that the tenant sweeps step {n} daily.\n\n" for n in range(500))


async def converse(ann, ollama, window, reading_speed, writing_speed):
    ollama.trained_window, ollama.default = window, LONG_ANSWER
    ollama.reading_speed, ollama.writing_speed = reading_speed, writing_speed
    await ann.desk.restart()
    for number in range(12):
        await ann.say(f"what is fact number {number} about the sea?")
    talk = ollama.requests[-1]
    await ann.send_document("lease.txt", REPORT.encode(), "summarise this")
    for request in ollama.requests:
        asked = count_tokens(request["messages"]) + request["options"]["num_predict"]
        assert asked <= request["options"]["num_ctx"] * 1.02
    return talk, ollama.requests[-1]


async def test_a_fast_long_model_gets_all_the_history_and_the_whole_document(ann, ollama):
    talk, reading = await converse(ann, ollama, 32_768, 3000, 60)
    assert len(talk["messages"]) == 24
    assert REPORT.strip() in reading["messages"][-1]["content"]
    assert reading["options"]["num_predict"] == 1200
    windows = [request["options"]["num_ctx"] for request in ollama.requests]
    assert windows == sorted(windows) and (windows[0], windows[-1]) == (4096, 16_384)


@pytest.mark.parametrize(("window", "speeds"), [(32_768, (30, 6)), (8192, (3000, 60))])
async def test_a_slow_or_short_model_keeps_the_small_window(ann, ollama, window, speeds):
    talk, reading = await converse(ann, ollama, window, *speeds)
    assert len(talk["messages"]) < 12
    assert reading["options"]["num_predict"] == 300
    assert {request["options"]["num_ctx"] for request in ollama.requests} == {4096}


async def test_a_window_that_was_set_never_changes(ann, ollama):
    await ann.desk.restart(num_ctx=6000)
    await converse(ann, ollama, 32_768, 3000, 60)
    assert {request["options"]["num_ctx"] for request in ollama.requests} == {6000}


def test_a_window_that_slows_the_model_is_given_up():
    profile = Profile(MODEL, info=ModelInfo(longest_window=32_768), writing_speed=60)
    profile.budget.reading_speed = 3000
    assert profile.load_for(10_000) == 16_384
    profile.learn([], Totals(answer_tokens=50, writing_seconds=10))
    assert profile.window == profile.load_for(10_000) == 8192
