"""The `pocketdesk` command. With no subcommand it sets up what is missing and runs the bot."""

import asyncio
import importlib
from typing import Any

import click

from bot.core.errors import PocketdeskError
from bot.core.network import check_network, respell_proxies
from storage.errors import StorageError

# Each command's module is imported only when it runs, which keeps the bot's start quick.
COMMANDS = {
    "backup": "bot.cli.backup",
    "chat": "bot.cli.chat",
    "doctor": "bot.cli.doctor",
    "export": "bot.cli.export",
    "journal": "bot.cli.journal",
    "model": "bot.cli.model",
    "restore": "bot.cli.backup",
    "route": "bot.cli.route",
    "service": "bot.cli.service",
    "setup": "bot.cli.setup",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(COMMANDS[cmd_name]), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (PocketdeskError, StorageError) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("-y", "--yes", is_flag=True, help="Accept every offer to install or download.")
@click.version_option(package_name="pocketdesk")
@click.pass_context
def main(context: click.Context, yes: bool) -> None:
    """A personal assistant in Telegram, on a small local model.

    With no command, sets up what is missing and runs the bot.
    """
    respell_proxies()
    if context.invoked_subcommand is None:
        _run_bot(context, yes)


def _run_bot(context: click.Context, yes: bool) -> None:
    from bot.cli.app import run_bot
    from bot.cli.setup import Asker, prepared, with_token
    from bot.cli.setup.pairing import show_pairing
    from bot.core.settings import env_file, load_settings

    settings = load_settings()
    check_network()
    asker = Asker(settings.data_dir, yes)
    settings = with_token(settings, asker)
    if settings.token:
        with prepared(settings, asker) as settings:
            asyncio.run(run_bot(settings, show_pairing))
    elif asker.attended:
        from bot.cli.chat import chat

        context.invoke(chat)
    else:
        raise PocketdeskError(
            f"TELEGRAM_BOT_TOKEN is not set. Put @BotFather's token in {env_file()}, or run "
            "pocketdesk in a terminal to be asked for it. “pocketdesk chat” needs no token."
        )
