import asyncio

import pytest


async def test_an_answer_arrives_as_one_message_that_notifies(ann, ollama):
    ollama.says("**Ulaanbaatar** is the capital.")
    (answer,) = await ann.say("what is the capital of mongolia?")
    assert answer.text == "Ulaanbaatar is the capital."
    assert answer.marked("bold") == ["Ulaanbaatar"]
    assert not answer.silent
    assert not answer.buttons


@pytest.mark.parametrize(
    "words",
    [
        "**Total: 2 * 3 in my_file.py",
        "Use List<int> inside a <div> & go",
        "2*3*4 is 24, and __init__ runs first",
        "[1]: http://localhost/notes",
        "Write &lt; for a bracket",
    ],
)
async def test_broken_or_accidental_markup_arrives_whole(ann, ollama, api, words):
    ollama.says(words)
    assert (await ann.say("tell me a joke")).text == words
    assert not api.refusals


async def test_a_long_code_block_is_split_into_parts_that_are_each_code(ann, ollama, api):
    lines = [f"if a < {n} && b: print('😀 {n}')" for n in range(200)]
    ollama.says("```python\n" + "\n".join(lines) + "\n```", piece=500)
    parts = await ann.say("tell me a joke")
    assert len(parts) == 2
    assert "\n".join(part.marked("pre")[0] for part in parts).splitlines() == lines
    assert [part.silent for part in parts] == [False, True]
    assert not api.refusals


async def test_a_stream_edits_one_message_that_carries_stop(ann, ollama):
    answer = ollama.stalls("Once upon a time there was a fox.", after=3)
    ann.raw.say("tell me a story")
    streaming = await ann.sees("Once upon a")
    await ann.sees_stop_button()
    assert [button.text for button in streaming.buttons] == ["Stop"]
    answer.gate.set()
    await ann.desk.settle()
    assert ann.chat.sent == [streaming]
    assert streaming.text == "Once upon a time there was a fox."
    assert not streaming.buttons


@pytest.mark.parametrize("how", ["command", "button", "words"])
async def test_stop_closes_the_model_connection_and_keeps_what_was_written(ann, ollama, how):
    answer = ollama.stalls("Once upon a time there was a fox.", after=3)
    ann.raw.say("tell me a story")
    streaming = await ann.sees("Once upon a")
    await {
        "command": lambda: ann.say("/stop"),
        "button": lambda: ann.tap("Stop"),
        "words": lambda: ann.say("Stop!"),
    }[how]()
    await asyncio.wait_for(answer.closed.wait(), 10)
    assert [message.text for message in ann.chat.visible] == ["Once upon a", "Stopped."]
    assert not streaming.buttons
    assert len(ollama.requests) == 1


async def test_a_stop_button_that_outlived_its_turn_goes_when_tapped(ann, desk):
    await ann.say("note: the gate code is 4412")
    message, data = ann.chat.last, f"stop:{(await desk.last_turn()).id}"
    assert "already ended" in (await ann.forge(data, message)).toast
    assert message.buttons  # So soon, they may be the answer's own.
    await desk.advance(minutes=5)
    await ann.forge(data, message)
    assert not message.buttons


async def test_a_wide_table_becomes_labelled_rows_and_a_narrow_one_a_grid(ann, ollama):
    ollama.says("| Tea | Mins |\n|---|---|\n| Green | 2 |\n| Black | 4 |")
    (grid,) = await ann.say("tell me about tea")
    assert grid.marked("pre") == ["Tea    Mins\n─────  ────\nGreen  2\nBlack  4"]
    ollama.says(
        "| Tea | Taste |\n|---|---|\n| Green | grassy, light and a little sweet at the end |"
    )
    rows = await ann.say("tell me more about tea")
    assert rows.text == "Tea: Green\nTaste: grassy, light and a little sweet at the end"


async def test_hundreds_of_links_keep_their_addresses(ann, ollama, api):
    links = [f"https://example.org/{'x' * 120}/{n}" for n in range(150)]
    ollama.says(" ".join(f"[link {n}]({url})" for n, url in enumerate(links)), piece=5000)
    parts = await ann.say("tell me a joke")
    assert [entity["url"] for part in parts for entity in part.entities] == links
    assert not api.refusals


async def test_a_stream_keeps_to_one_edit_a_second(ann, ollama, api):
    await ann.desk.restart(pacing=True)
    ollama.says("word " * 120, delay=0.02)
    await ann.say("tell me a story")
    times = [call.at for call in api.calls if call.method in ("sendMessage", "editMessageText")]
    assert len(times) >= 3
    assert len(times) <= times[-1] - times[0] + 3  # The first, its Stop button and the last.


async def test_a_deleted_stream_is_answered_in_a_new_message(ann, ollama):
    answer = ollama.stalls("Once upon a time.", after=2)
    ann.raw.say("tell me a story")
    (await ann.sees("Once upon")).deleted = True
    answer.gate.set()
    await ann.desk.settle()
    assert [message.text for message in ann.chat.visible] == ["Once upon a time."]
