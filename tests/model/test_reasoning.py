import asyncio
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.model.prompt import user
from bot.model.reasoning import parted
from bot.model.writer import Writer
from bot.telegram.progress import LiveMessage
from tests.support.ollama import MODEL, Answer

BLOCKS = [
    "<think>MARK</think>",
    "<THINKING>\nMARK\n</THINKING>\n\n",
    "[THINK]MARK[/THINK]",
    "<|channel|>analysis<|message|>MARK<|end|><|start|>assistant<|channel|>final<|message|>",
]


@pytest.fixture
def streamed(monkeypatch):
    """Every text offered to the progress message, of which pacing would show only a few."""
    offered, stream = [], LiveMessage.stream

    def spy(self, text):
        offered.append(text)
        stream(self, text)

    monkeypatch.setattr(LiveMessage, "stream", spy)
    return offered


@pytest.mark.parametrize("block", BLOCKS)
async def test_marked_reasoning_never_shows(ann, ollama, api, streamed, block):
    ollama.says(f"{block}Hi", piece=1, delay=0.002)
    assert (await ann.say("tell me a joke")).text == "Hi"
    assert set(streamed) <= {"H", "Hi"}
    assert "MARK" not in str([call.params for call in api.calls])


@pytest.fixture
async def thinker(desk, ollama):
    ollama.models[MODEL] = ["completion", "thinking"]
    ollama.always_thinks.add(MODEL)
    await desk.restart()


def limits(ollama):
    return [request["options"]["num_predict"] for request in ollama.requests]


async def test_a_model_that_cannot_stop_is_then_asked_to_mark_it(ann, ollama, streamed, thinker):
    ollama.says("Hi", thinking="MARK, so I greet.", piece=1)
    ollama.says("Bye", thinking="MARK")
    assert (await ann.say("tell me a joke")).text == "Hi"
    assert (await ann.say("tell me another joke")).text == "Bye"
    assert [request["think"] for request in ollama.requests] == [False, True]
    assert "MARK" not in "".join(streamed) + ollama.prompt


async def test_reasoning_that_outlasts_the_first_limit_is_not_the_answer(ann, ollama, thinker):
    ollama.says("Never sent", thinking="MARK " * 2100)
    ollama.default = lambda _: Answer("Hi", thinking="MARK")
    assert (await ann.say("tell me a joke")).text == "Hi"


async def test_a_model_that_merely_lists_thinking_keeps_its_limits(ann, desk, ollama):
    ollama.models[MODEL] = ["completion", "thinking"]
    await desk.restart()
    ollama.says("It began well", end="length")
    assert (await ann.say("tell me a story")).text.startswith("It began well")
    await ann.say("tell me a joke")
    assert limits(ollama)[-1] == limits(ollama)[0] == max(limits(ollama))
    assert not any(request["think"] for request in ollama.requests)


@pytest.mark.parametrize(
    "sample",
    [
        "```xml\n<reasoning>why</reasoning>\n<answer>42</answer>\n```\nThat is all.",
        "~~~\n<reasoning>\n~~~\nThat is all.",
        "Some models write `<think>` and `</think>` around it. That is all.",
        "Put it in a <reasoning> tag. That is all.",
        "Close it with </reasoning> at the end. That is all.",
    ],
)
async def test_a_mark_that_is_talked_about_stays_and_teaches_nothing(ann, ollama, sample):
    ollama.says(sample, piece=3)
    shown = (await ann.say("how do I tag a prompt's parts?")).text
    assert re.findall("<.*?>", shown) == re.findall("<.*?>", sample)
    assert shown.endswith("That is all.")
    await ann.say("tell me a joke")
    assert len(set(limits(ollama))) == 1


@pytest.mark.parametrize("lists_thinking", [True, False])
async def test_stop_strings_and_limits_hold_for_the_answer_alone(desk, ollama, lists_thinking):
    ollama.models[MODEL] = ["completion", "thinking"][: 1 + lists_thinking]
    ollama.shown[MODEL] = {"template": "<think>"}
    ollama.always_thinks.add(MODEL)
    await desk.restart()
    thinking = "1. MARK\n2. MARK\n3. MARK\n```\n" * 9
    ollama.default = lambda _: Answer("1. Tea\n2. Jam\n3. Rye", thinking=thinking)
    for _ in range(2):
        writer = Writer(desk.services.engine)
        listed = await writer.write([user("List two")], max_tokens=20, stop=["\n3."])
        assert (listed.text, listed.cut_off) == ("1. Tea\n2. Jam", False)
    short = await writer.write([user("List two")], max_tokens=2)
    assert short.cut_off and "Rye" not in short.text


async def test_a_thinker_makes_and_edits_a_page(ann, ollama, thinker):
    thinking = "MARK\n1. a\n2. b\n3. c\n4. d\n5. e\n```\n" * 20
    ollama.default = lambda _: Answer("Warm loaves every single morning.", thinking=thinking)
    page = (await ann.say("make a landing page for my bakery")).document.data
    assert b"Warm loaves" in page and b"MARK" not in page
    ollama.default = lambda _: Answer("Bread worth getting up for.", thinking=thinking)
    assert b"worth getting up" in (await ann.say("make the tagline funnier")).document.data


@pytest.mark.parametrize(
    "shown",
    [
        {"model_info": {"general.architecture": "gptoss"}},
        {"thinking": {"values": ["high", "medium", "low"], "default": "medium"}},
    ],
)
async def test_a_model_with_levels_is_asked_for_the_lowest(ann, desk, ollama, shown):
    ollama.models[MODEL], ollama.shown[MODEL] = ["completion", "thinking"], shown
    await desk.restart()
    await ann.say("tell me a joke")
    assert ollama.requests[0]["think"] == "low"


async def test_thinking_shows_and_stop_ends_it(ann, ollama, thinker):
    ollama.says("Hi", thinking="MARK")
    await ann.say("tell me a joke")
    answer = ollama.says("Never", thinking="MARK " * 9, gate=asyncio.Event(), gate_after=3)
    ann.raw.say("tell me another joke")
    await ann.sees("Thinking…")
    await ann.tap("Stop")
    await answer.closed.wait()
    assert not any("Thinking" in message.text for message in ann.chat.visible)


async def test_endless_reasoning_is_closed_for_it_once(ann, ollama, thinker):
    ollama.says("Hi", thinking="MARK")
    await ann.say("tell me a joke")
    ollama.says("Never", thinking="MARK " * 5000)
    ollama.says("At last.")
    assert (await ann.say("tell me another joke")).text == "At last."
    closed = ollama.requests[-1]["messages"][-1]
    assert (closed["role"], closed["content"], "MARK" in closed["thinking"]) == (
        "assistant",
        "",
        True,
    )
    ollama.says("Never", thinking="MARK " * 5000)
    ollama.says("<|im_start|>user")
    assert "room thinking" in (await ann.say("tell me a third joke")).text


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*BLOCKS, "a", " b", "<", "[", "<thi", "\n"]), max_size=6))
def test_no_prefix_of_a_stream_shows_reasoning(pieces):
    text = "".join(pieces)
    for end in range(len(text) + 1):
        assert "M" not in parted(text[:end], final=False).answer


async def test_one_block_that_was_asked_for_does_not_make_a_thinker_for_good(ann, ollama):
    ollama.says("<reasoning>As you asked.</reasoning>Hi")
    for _ in range(3):
        await ann.say("tell me a joke")
    assert limits(ollama)[2] == limits(ollama)[0] < limits(ollama)[1]
