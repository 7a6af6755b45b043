"""A real llama-server, on the file that Ollama holds for SmolLM2-135M."""

import asyncio
import os
import re
import subprocess

import httpx
import pytest
from pydantic import BaseModel

from bot.core.errors import TooLongError
from bot.core.settings import DEFAULT_MODEL, Settings
from bot.model.prompt import user
from bot.model.server import Call
from bot.model.writer import Writer
from tests.support.machine import Machine, free_port

pytestmark = pytest.mark.needs("ollama", "llama-server")

KEY = "sk-hunter2hunter2"
ESSAY = "Write a very long essay about the history of bread."


class Verdict(BaseModel):
    is_true: bool


@pytest.fixture(scope="module")
async def url():
    host, port = Settings(ollama_host=os.environ["POCKETDESK_TEST_OLLAMA"]).ollama_host, free_port()
    async with httpx.AsyncClient(trust_env=False) as client:
        shown = await client.post(f"{host}/api/show", json={"model": "smollm2-135m"})
        weights = re.search(r"(?m)^FROM (/.+)", shown.json()["modelfile"])[1]
        command = f"llama-server --port {port} --api-key {KEY} -a tiny -c 4096 -np 2 -t 1 -m"
        with subprocess.Popen([*command.split(), weights], stderr=subprocess.DEVNULL) as server:
            try:
                while not await is_up(client, port):
                    assert server.poll() is None
                    await asyncio.sleep(0.2)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.kill()


async def is_up(client, port):
    try:
        return (await client.get(f"http://127.0.0.1:{port}/health")).is_success
    except httpx.TransportError:
        return False


@pytest.fixture
async def writer(desk, url):
    await desk.restart(model_url=url, model_key=KEY, model_parallel=2, ollama_model=DEFAULT_MODEL)
    return Writer(desk.services.engine)


async def test_chat_status_and_a_page(desk, ann, ollama, writer):
    assert (await ann.say("What is the capital of France?")).text
    turn = await desk.last_turn()
    assert turn.status == "done" and 0 < turn.prompt_tokens <= 120
    assert "tiny (ready), 2,048-token window" in (await ann.say("/status")).text
    page = (await ann.say("make a landing page for my bakery")).document
    assert page.data.rstrip().endswith(b"</html>")
    assert not ollama.requests


async def test_schemas_limits_stops_and_odds(writer):
    assert isinstance(await writer.fill([user("Is ice cold?")], Verdict, max_tokens=60), Verdict)
    begun = await writer.write([user(ESSAY)], max_tokens=12, with_odds=True, temperature=0)
    assert begun.cut_off and 0 < begun.fluency(begun.text) < 1
    stopped = await writer.write([user(ESSAY)], max_tokens=12, stop=[" "], temperature=0)
    assert (stopped.text, stopped.cut_off) == (begun.text.split(" ")[0], False)


async def test_an_overflow_is_known(desk, writer):
    engine = desk.services.engine
    profile, prompt = await engine.described(), [user("1, 2, 3. " * 2000)]
    with pytest.raises(TooLongError):
        await anext(engine.server.chat(Call("tiny", profile.info, prompt, 2048, 1, (120, 120))))


async def test_two_answers_run_at_once_and_stop_frees_both(desk, writer):
    begun = [asyncio.Event(), asyncio.Event()]
    tasks = [
        asyncio.create_task(
            Writer(desk.services.engine, who).write(
                [user(ESSAY)], max_tokens=1500, ignore_eos=True, on_text=lambda _, e=event: e.set()
            )
        )
        for who, event in enumerate(begun)
    ]
    await asyncio.gather(*(event.wait() for event in begun))
    assert all(task.cancel() for task in tasks)
    await asyncio.wait(tasks)
    assert (await writer.write([user(ESSAY)], max_tokens=5)).text


async def test_doctor_and_a_wrong_key(desk, ann, url, tmp_path):
    async with Machine(tmp_path / "home") as machine:
        machine.env |= {"POCKETDESK_MODEL_URL": url, "POCKETDESK_MODEL_KEY": KEY}
        output = await machine.run("doctor", status=1)  # It has no token.
    assert "tiny is installed" in output and KEY not in output
    await desk.restart(model_url=url, model_key="wrong", ollama_model="tiny")
    assert "POCKETDESK_MODEL_KEY" in (await ann.say("tell me a joke")).text
