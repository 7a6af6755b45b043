import asyncio
from contextlib import aclosing

import click

from bot.cli.setup.envfile import save_setting
from bot.cli.setup.programs import add_own_to_path
from bot.cli.setup.progress import progress_bars
from bot.cli.setup.server import running_ollama
from bot.core.settings import Settings, load_settings
from bot.model import library
from bot.model.engine import Engine
from bot.model.report import described
from bot.runtime.probe import Probe, cases
from bot.skills.models import stored
from storage.database import open_database


@click.group()
def model() -> None:
    """Get a model into Ollama, or measure one."""


@model.command("import")
@click.argument("repo")
@click.option("--name", default="", help="Its name in Ollama. By default, the repository's.")
@click.option(
    "--quantize",
    type=click.Choice(["auto", "none", "q4_K_M", "q8_0"], case_sensitive=False),
    default="auto",
    help="auto means q4_K_M for weights over 1 GB.",
)
@click.option("--use", is_flag=True, help="Also save it as OLLAMA_MODEL.")
def import_(repo: str, name: str, quantize: str, use: bool) -> None:
    """Build a model from a Hugging Face safetensors repository, or from a folder.

    For example: pocketdesk model import HuggingFaceTB/SmolLM2-1.7B-Instruct
    """
    settings = load_settings()
    add_own_to_path(settings.cache_dir)
    with running_ollama(settings), progress_bars() as report:
        name = library.import_model(settings, repo, report, name, quantize)
    if use:
        click.echo(f"Built {name}. It is OLLAMA_MODEL in {save_setting('OLLAMA_MODEL', name)}.")
    else:
        click.echo(f"Built {name}. Pick it with /model, or set OLLAMA_MODEL={name}")


@model.command()
@click.argument("name", default="")
def check(name: str) -> None:
    """Measure a model, by default the one in use: its speeds, scores and what they unlock."""
    settings = load_settings()
    add_own_to_path(settings.cache_dir)
    with running_ollama(settings):
        lines = asyncio.run(_checked(settings, name))
    click.echo("\n".join(lines))


async def _checked(settings: Settings, name: str) -> list[str]:
    async with open_database(settings.database) as database, aclosing(Engine(settings)) as engine:
        async with database.session() as db:
            engine.name = await stored.chosen_model(db, settings)
            await stored.restore(db, engine)
        engine.findings.clear()
        profile = await engine.described(name)
        click.echo(
            f"Asking {len(cases())} short questions, which takes minutes on a CPU…", err=True
        )
        await Probe(engine, database).run(profile.name)
    return [profile.name, *described(profile)]
