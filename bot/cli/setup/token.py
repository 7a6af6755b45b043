"""Asking for the bot's token."""

import asyncio
import re

import click
from pydantic import SecretStr

from bot.cli.setup.asker import Asker, say
from bot.cli.setup.envfile import save_setting
from bot.core.errors import PocketdeskError, SettingsError
from bot.core.settings import Settings

# People paste the words around it too.
_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)


def with_token(settings: Settings, asker: Asker) -> Settings:
    """The settings with a token, unless there is nobody to ask or they give none."""
    if settings.token or not asker.attended:
        return settings
    say("Pocketdesk needs a Telegram bot of your own:")
    say("  1. Open https://t.me/BotFather and send /newbot.")
    say("  2. Answer its two questions, and copy the token that it gives you.")
    say("To try Pocketdesk in this terminal instead, just press Enter.")
    while typed := _ask():
        token = max(_TOKEN.findall(typed), key=len, default=None)
        if token is None:
            say("That isn't a token. A token looks like 123456:ABC-def.")
            continue
        trial = settings.model_copy(update={"telegram_bot_token": SecretStr(token)})
        if _passes(trial):
            say(f"Saved in {save_setting('TELEGRAM_BOT_TOKEN', token)}, which only you can read.")
            return trial
    return settings


def _ask() -> str:
    typed = click.prompt("Token (stays hidden)", "", hide_input=True, show_default=False, err=True)
    return str(typed).strip()


def _passes(settings: Settings) -> bool:
    from bot.telegram.service import check_token

    try:
        say(f"That is @{asyncio.run(check_token(settings))}.")
    except SettingsError:
        say("Telegram doesn't know that token. Copy all of it from @BotFather and try again.")
        return False
    except PocketdeskError as error:
        say(f"{error} I'll keep it all the same.")
    return True
