"""Real Ollama with SmolLM2-135M. Its words are nonsense, so these check the protocol."""

import os

import httpx
import pytest

from bot.core.errors import PocketdeskError, TooLongError
from bot.core.settings import Settings
from bot.model import library
from bot.model.prompt import Line
from bot.model.server import Call
from bot.model.writer import Writer
from tests.support.machine import Machine, free_port

pytestmark = pytest.mark.needs("ollama")

MODEL = "smollm2-135m"
ESSAY = "Write a very long essay about the history of bread."


@pytest.fixture
def host():
    return Settings(ollama_host=os.environ["POCKETDESK_TEST_OLLAMA"]).ollama_host


@pytest.fixture(autouse=True)
async def real_model(desk, host):
    await desk.restart(ollama_host=host, ollama_model=MODEL)


async def test_an_answer_is_counted_by_the_server(desk, ann, api, host):
    seen = await ann.say("What is the capital of France?")
    turn = await desk.last_turn()
    assert seen.text
    assert (turn.status, turn.inferences) == ("done", 1)
    assert 0 < turn.prompt_tokens <= 120
    assert not api.refusals
    async with httpx.AsyncClient(trust_env=False) as client:
        loaded = (await client.get(f"{host}/api/ps")).json()["models"]
    assert [m["context_length"] for m in loaded if m["name"].startswith(MODEL)] == [4096]


async def test_stop_frees_the_model(desk, ann, api):
    ann.raw.say(ESSAY)
    await api.until(lambda: ann.chat.last and ann.chat.last.button("Stop"), 120)
    await ann.tap("Stop")
    assert not desk.services.engine.busy
    assert not any(message.button("Stop") for message in ann.chat.visible)
    assert (await ann.say("What is the capital of France?")).text


async def test_a_page_and_an_edit(ann):
    first = (await ann.say("make a landing page for my bakery")).document
    second = (await ann.say("make the header blue")).document
    assert first.name.endswith(".html")
    assert first.data.rstrip().endswith(b"</html>")
    assert second.data != first.data


async def test_ollama_refuses_to_truncate(desk):
    engine = desk.services.engine
    prompt = [Line("user", "1, 2, 3. " * 2000)]
    call = Call(MODEL, (await engine.described()).info, prompt, 4096, 1, (120, 120))
    with pytest.raises(TooLongError):
        await anext(engine.server.chat(call))


async def test_a_missing_model_is_named_and_another_can_be_picked(desk, ann):
    await desk.restart(ollama_model="not-installed")
    seen = await ann.say("What is the capital of France?")
    assert "ollama pull not-installed" in seen.text
    await ann.say("/model")
    assert MODEL in (await ann.tap(MODEL)).text
    await ann.tap("Retry")
    assert (await desk.last_turn()).answer_tokens > 0


def test_a_failed_pull_gives_ollamas_reason(host):
    name = f"127.0.0.1:{free_port()}/nobody/nothing"
    with pytest.raises(PocketdeskError, match="connection refused"):
        library.pull(host, name, lambda *_: None)


async def test_doctor_reads_the_real_model(host, tmp_path):
    async with Machine(tmp_path / "home") as machine:
        machine.env |= {"OLLAMA_HOST": host, "OLLAMA_MODEL": MODEL, "POCKETDESK_NUM_CTX": "16384"}
        output = await machine.run("doctor", status=1)  # It has no token.
    assert f"{MODEL} is installed" in output
    assert "reads only 8,192 tokens" in output


async def test_ollama_gives_the_odds_of_each_piece(desk):
    answer = await Writer(desk.services.engine).write(
        [Line("user", ESSAY)], max_tokens=12, with_odds=True
    )
    assert "".join(text for text, _ in answer.pieces).strip() == answer.text.strip()
    assert 0 < answer.fluency(answer.text) < 1
