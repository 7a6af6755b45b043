import pytest

from bot.core.settings import Settings
from bot.model.engine import Engine
from bot.model.writer import Writer
from bot.pages.browser import Browser, find_browser


@pytest.fixture(scope="module")
async def browser():
    browser = Browser(find_browser(None))
    yield browser
    await browser.aclose()


@pytest.fixture
async def writer(ollama):
    engine = Engine(Settings(ollama_host=ollama.url, ollama_model=next(iter(ollama.models))))
    yield Writer(engine)
    await engine.aclose()
