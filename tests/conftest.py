import pytest

from bot.runtime import probe, runtime
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama
from tests.support.understanding import shared_encoder

pytest_plugins = ["tests.support.needs"]


@pytest.fixture
async def api():
    async with BotApi() as server:
        yield server


@pytest.fixture
async def ollama():
    async with ScriptedOllama() as server:
        yield server


@pytest.fixture
async def desk(api, ollama, tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "Encoder", shared_encoder)
    monkeypatch.setattr(probe, "QUIET_SECONDS", 3600)  # It would use up the scripted answers.
    running = Desk(api, ollama, tmp_path)
    await running.start()
    yield running
    await running.stop()


@pytest.fixture
def ann(desk):
    """The owner, in her private chat."""
    return desk.person(OWNER, "Ann")
