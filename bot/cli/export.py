"""`pocketdesk export`: everybody's data, as one JSON object."""

import asyncio
import json

import click

from bot.core.settings import load_settings
from storage.database import open_database
from storage.export import Plain, everything


async def _read() -> dict[str, list[Plain]]:
    async with open_database(load_settings().database) as database, database.session() as db:
        return await everything(db)


@click.command()
def export() -> None:
    """Print all notes, to-dos, reminders, drafts, conversations and messages as JSON.

    It is safe to run while the bot is running.
    """
    # As bytes, so that the output is UTF-8 whatever the terminal's encoding.
    click.echo(json.dumps(asyncio.run(_read()), ensure_ascii=False, indent=2).encode())
