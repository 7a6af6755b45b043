"""Making sure that there is a model to talk to."""

import asyncio
from contextlib import aclosing

from bot.cli.setup.asker import Asker, say
from bot.cli.setup.envfile import save_setting
from bot.cli.setup.progress import progress_bars
from bot.core.errors import PocketdeskError
from bot.core.settings import DEFAULT_MODEL, Settings
from bot.model import library
from bot.model.engine import server_of
from bot.model.server import same_model
from bot.skills.models.stored import chosen_model
from storage.database import open_database
from storage.errors import StorageError

FALLBACK_REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_WITHOUT = "I'm going on without a model: notes, to-dos and reminders work; chat and pages don't."


async def wanted_model(settings: Settings) -> str:
    """The model that the bot will ask for."""
    try:
        async with open_database(settings.database) as database, database.session() as db:
            return await chosen_model(db, settings)
    except StorageError:  # Reported by whatever opens the database next.
        return settings.ollama_model


def with_model(settings: Settings, asker: Asker) -> Settings:
    if settings.model_url or asker.declined("model"):
        return settings
    try:
        wanted = asyncio.run(wanted_model(settings))
        others = asyncio.run(_alternatives(settings, wanted))
        name = wanted if others is None else _obtain(wanted, others, settings, asker)
        if name and name != wanted:
            say(f"Using {name}; it is OLLAMA_MODEL in {save_setting('OLLAMA_MODEL', name)}.")
            return settings.model_copy(update={"ollama_model": name})
    except PocketdeskError as error:
        say(f"{error}\n{_WITHOUT}")
    return settings


async def _alternatives(settings: Settings, wanted: str) -> list[str] | None:
    """The installed models that could stand in, or None if the wanted one is installed."""
    async with aclosing(server_of(settings)) as ollama:
        installed = await ollama.installed()
        if any(same_model(wanted, each.name) for each in installed):
            return None
        if wanted != DEFAULT_MODEL:
            return []  # Someone asked for this very model.
        facts = {each.name: await ollama.show(each.name) for each in installed if not each.remote}
    return [n for n, info in facts.items() if "completion" in info.capabilities and not info.remote]


def _obtain(wanted: str, others: list[str], settings: Settings, asker: Asker) -> str | None:
    say(f"\nThe model {wanted} is not installed. Chat and pages need a model.")
    download = f"Download {wanted}" + (" (2.5 GB)" if wanted == DEFAULT_MODEL else "")
    if others:
        options = [*(f"Use {name}, which is installed" for name in others), download]
        choice = asker.choose("model", "Which one?", options)
        if choice != len(others):
            return None if choice is None else others[choice]
    elif not asker.confirm("model", f"{download}?"):
        return None
    try:
        with progress_bars() as report:
            library.pull(settings.ollama_host, wanted, report, settings.server_key)
    except PocketdeskError as error:
        if wanted != DEFAULT_MODEL:
            hint = "“pocketdesk model import REPO” builds a model from Hugging Face instead."
            raise PocketdeskError(f"{error}\n{hint}") from error
        say(str(error))
        return _import_fallback(settings, asker)
    return wanted


def _import_fallback(settings: Settings, asker: Asker) -> str | None:
    say("A smaller model can be built from Hugging Face instead (3.4 GB to download):")
    say(f"  pocketdesk model import {FALLBACK_REPOSITORY}")
    if not asker.confirm("model", "Run that now?"):
        return None
    with progress_bars() as report:
        return library.import_model(settings, FALLBACK_REPOSITORY, report)
