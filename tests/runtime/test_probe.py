import asyncio
import json

import pytest

from bot.runtime import probe
from tests.support.machine import Machine
from tests.support.ollama import MODEL

# By a word of the question.
GOOD = {
    "banana": "YELLOW",
    "fruits": "1. Fig\n2. Plum\n3. Pear",
    "reverse": "blue green red",
    "owns": "unknown",
    "rye": "Fresh rye bread, baked daily.",
    "bicycle": "Two wheels that you pedal.",
    "French": "Où est la gare ?",
    "leaving": "11, 12, 13, 14, 16, 17, 18, 19, 20",
    "butter": {"request": "add_items", "items": "butter", "list_name": "shopping"},
    "bin bags": {"request": "remove_items"},
    "jobs": {"request": "show_list"},
    "stopcock": {"request": "save_note", "text": "the stopcock is under the stairs"},
    "shoe": {"request": "find_notes"},
    "tablets": {"request": "remind", "when": "8:15pm", "about": "tablets"},
    "14 minutes": {"request": "start_timer", "length": "14 minutes"},
    "vet": {"request": "cancel_reminder"},
    "120": {"request": "calculate", "sum": "120 - 35"},
    "shelf": {"request": "convert", "amount": "3 feet", "to": "metres"},
}


def answering(known):
    def answer(body):
        asked = body["messages"][-1]["content"]
        said = next((known[word] for word in known if word in asked), {"request": "chat"})
        return said if isinstance(said, str) else json.dumps(said)

    return answer


@pytest.fixture
async def soon(desk, monkeypatch):
    monkeypatch.setattr(probe, "QUIET_SECONDS", 0.2)


async def checked(desk):
    async with asyncio.timeout(60):
        while not desk.services.engine.profile().findings or desk.services.engine.busy:
            await asyncio.sleep(0.02)


@pytest.mark.parametrize(
    ("known", "told"),
    [
        (GOOD, ["Requests: 12 of 12 right. It reads", "8 of 8 right. Its words need no"]),
        ({}, ["2 of 12 right. When I am unsure", "0 of 8 right. Its words get"]),
        (
            GOOD | {"120": {"request": "calculate", "sum": "35 - 120"}, "bin bags": GOOD["jobs"]},
            ["10 of 12 right, 2 misread. When I am unsure"],
        ),
    ],
)
async def test_each_digest_is_checked_once_when_idle(ann, desk, ollama, soon, known, told):
    ollama.default = answering(known)
    await desk.restart()
    await checked(desk)
    await desk.restart()
    shown = (await ann.say("/model")).text
    assert all(words in shown for words in told), shown
    assert "tokens a second" in shown
    await asyncio.sleep(0.5)
    assert len(ollama.requests) == len(probe.cases())

    ollama.models[MODEL] = ["completion", "tools"]
    assert "Not checked yet" in (await ann.say("/model")).text
    await checked(desk)
    assert len(ollama.requests) == 2 * len(probe.cases())


async def test_it_yields_to_a_message_and_goes_on_where_it_was(ann, desk, ollama, soon):
    ollama.default = answering(GOOD | {"joke": "Knock knock."})
    ollama.says("YELLOW")
    held = ollama.stalls("1. Fig", after=1)
    await desk.restart()
    async with asyncio.timeout(30):
        while len(ollama.requests) < 2:
            await asyncio.sleep(0.02)
    assert (await ann.say("tell me a joke")).text == "Knock knock."
    assert held.closed.is_set()
    await checked(desk)
    assert sum("banana" in str(request) for request in ollama.requests) == 1
    assert desk.services.engine.profile().follows_instructions


async def test_a_cloud_model_is_not_probed_unasked(desk, ollama, soon):
    ollama.in_the_cloud.add(MODEL)
    await desk.restart()
    await asyncio.sleep(1)
    assert not ollama.requests


async def test_the_command_prints_speeds_scores_and_what_they_unlock(ollama, tmp_path):
    ollama.default = answering(GOOD)
    async with Machine(tmp_path / "home") as machine:
        machine.env["OLLAMA_HOST"] = ollama.url
        output = await machine.run("model", "check", MODEL)
        missing = await machine.run("model", "check", "absent", status=1)
    for words in ("tokens a second", "12 of 12", "reads the messages that I am unsure of"):
        assert words in output
    assert "ollama pull absent" in missing
