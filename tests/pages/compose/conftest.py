import pytest

from bot.core.settings import Settings
from bot.model.engine import Engine
from bot.model.writer import Writer
from tests.support.ollama import MODEL


@pytest.fixture
async def writer(ollama):
    ollama.default = "1. Do boats sail? Yes - all year\n2. Is lunch served? Yes - on deck"
    engine = Engine(Settings(ollama_host=ollama.url, ollama_model=MODEL))
    yield Writer(engine)
    await engine.aclose()
