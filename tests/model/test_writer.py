import asyncio
from contextlib import aclosing

import pytest
from pydantic import BaseModel

from bot.core.errors import ModelError, TooLongError
from bot.core.settings import Settings
from bot.model.engine import Engine
from bot.model.prompt import user
from bot.model.writer import Writer
from tests.support.ollama import MODEL, count_tokens


class Colour(BaseModel):
    name: str


@pytest.fixture
async def engine(ollama):
    made = Engine(Settings(ollama_host=ollama.url, ollama_model=MODEL))
    async with aclosing(made):
        yield made


async def test_schema_bound_output_is_validated(engine, ollama):
    ollama.says({"name": "teal"})
    ollama.says({"shade": 3})
    assert await Writer(engine).fill([user("Pick")], Colour, max_tokens=20) == Colour(name="teal")
    assert ollama.requests[0]["format"] == Colour.model_json_schema()
    with pytest.raises(ModelError, match="form"):
        await Writer(engine).fill([user("Pick")], Colour, max_tokens=20)


@pytest.mark.parametrize(
    ("version", "thinks"), [("0.24.0", [False, True, True]), ("0.31.2", [False, False])]
)
async def test_a_model_thinks_under_a_schema_only_if_it_must(engine, ollama, version, thinks):
    ollama.models[MODEL], ollama.version = ["completion", "thinking"], version
    ollama.has_parser.add(MODEL)
    for name in ("teal", "gold"):
        ollama.says({"name": name}, thinking="Hmm")
        assert (await Writer(engine).fill([user("Pick")], Colour, max_tokens=20)).name == name
    assert [request["think"] for request in ollama.requests] == thinks


@pytest.mark.parametrize("version", ["0.24.0", "0.40.0"])
async def test_each_versions_overflow_is_known(engine, ollama, version):
    ollama.version = version
    with pytest.raises(TooLongError, match="at once"):
        await Writer(engine).write([user(" " * 20_000)], max_tokens=5)


async def test_repeats_cost_the_same_on_every_version_unless_the_model_says(engine, ollama):
    await Writer(engine).write([user("Hi")], max_tokens=5)
    await Writer(engine).write([user("Hi")], max_tokens=5, repeat_penalty=1)
    ollama.shown[MODEL] = {"parameters": "repeat_penalty 1.05"}
    await engine.described(afresh=True)
    await Writer(engine).write([user("Hi")], max_tokens=5)
    assert [r["options"].get("repeat_penalty") for r in ollama.requests] == [1.1, 1, None]


async def test_the_models_own_shorter_window_is_respected(engine, ollama):
    ollama.trained_window = 1024
    with pytest.raises(TooLongError):
        await Writer(engine).write([user("word " * 900)], max_tokens=200)
    assert not ollama.requests


async def test_estimates_follow_the_servers_counts(engine, ollama):
    writer, prompt = Writer(engine), [user("1234567890 " * 200)]
    for _ in range(6):
        await writer.write(prompt, max_tokens=10)
    counted = count_tokens(ollama.requests[0]["messages"])
    assert abs(writer.estimate(prompt) - counted) < abs(writer.usage.estimated_tokens / 6 - counted)


async def test_conversations_take_turns_and_a_cancelled_one_leaves_the_queue(engine, ollama):
    held = ollama.stalls("First")
    asks = [("a", "a1"), ("a", "a2"), ("a", "a3"), ("b", "b1"), ("c", "c1")]
    tasks = [
        asyncio.create_task(Writer(engine, who).write([user(text)], max_tokens=5))
        for who, text in asks
    ]
    await asyncio.sleep(0)
    tasks.pop().cancel()
    held.gate.set()
    await asyncio.gather(*tasks)
    assert [r["messages"][0]["content"] for r in ollama.requests] == ["a1", "b1", "a2", "a3"]
    assert not engine.busy
