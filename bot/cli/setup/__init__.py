"""First-run set-up: find what is missing, and offer to get it."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from bot.cli.setup import programs
from bot.cli.setup.asker import Asker, say
from bot.cli.setup.models import with_model
from bot.cli.setup.server import answers, can_run_here, running_ollama
from bot.cli.setup.token import with_token
from bot.core.errors import PocketdeskError
from bot.core.network import check_network
from bot.core.settings import Settings, load_settings
from bot.media import ocr, speech
from bot.model.encoder import DOWNLOAD, Encoder
from bot.pages.browser import find_browser

__all__ = ["Asker", "after_setup", "prepared", "setup", "with_token"]

_FETCHING = f"Downloading the sentence encoder, which tells requests apart: {DOWNLOAD}."

_yes_option = click.option(
    "-y", "--yes", is_flag=True, help="Accept every offer to install or download."
)


@contextmanager
def prepared(settings: Settings, asker: Asker) -> Iterator[Settings]:
    """The settings to run with. An Ollama that had to be started stops when the block ends.

    Nothing here is fatal: the bot does what it can with the parts that it has.
    """
    programs.add_own_to_path(settings.cache_dir)
    if not asker.can_offer:
        with running_ollama(settings):
            yield settings
        return
    if can_run_here(settings) and not answers(settings):
        programs.offer(programs.OLLAMA, asker, settings.cache_dir)
    with running_ollama(settings):
        settings = with_model(settings, asker)
        if not find_browser(settings.browser):
            programs.offer(programs.CHROMIUM, asker, settings.cache_dir)
        programs.offer(programs.BUBBLEWRAP, asker, settings.cache_dir)
        yield settings


def _asker(settings: Settings, yes: bool) -> Asker:
    """`--yes` counts before the subcommand as well as after it."""
    yes = yes or click.get_current_context().find_root().params["yes"]
    return Asker(settings.data_dir, yes)


def after_setup(command: Callable[..., None]) -> Callable[..., None]:
    """Give a click command `--yes`, run set-up first, and pass it the settings."""

    @_yes_option
    @functools.wraps(command)
    def wrapper(yes: bool, **options: Any) -> None:
        settings = load_settings()
        asker = _asker(settings, yes)
        with prepared(settings, asker) as settings:
            if asker.can_offer and not Encoder(settings.cache_dir).cached:
                say(f"\n{_FETCHING} Meanwhile, only plainly worded requests work.")
            command(settings, **options)

    return wrapper


@click.command()
@_yes_option
def setup(yes: bool) -> None:
    """Offer again whatever is missing, without running the bot."""
    settings = load_settings()
    asker = _asker(settings, yes)
    if not asker.can_offer:
        raise PocketdeskError("There is no terminal to ask in. Add --yes to accept every offer.")
    check_network()
    asker.forget_refusals()
    with prepared(with_token(settings, asker), asker):
        _fetch_encoder(Encoder(settings.cache_dir))
    if not speech.is_installed():
        say(f"\nTo have voice messages transcribed, {speech.INSTALL_HINT}.")
    if not ocr.is_installed():
        say(f"\nTo have scans and photos of text read, {ocr.INSTALL_HINT}.")
    say("\nThat is all. “pocketdesk doctor” checks each part.")


def _fetch_encoder(encoder: Encoder) -> None:
    """The bot would fetch it by itself; having it now lets the first start be offline."""
    if not encoder.cached:
        say(f"\n{_FETCHING}")
        try:
            encoder.load()
        except PocketdeskError as error:
            say(str(error))
