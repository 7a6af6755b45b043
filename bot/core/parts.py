"""When a part that the bot can run without, such as speech or the browser, will not load."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt

REINSTALL = "Install Pocketdesk again; in a checkout, delete .venv and run scripts/start."


class LoadError(PocketdeskError):
    """The fault lies with the install, not with what the part was given."""


def in_one_line(error: BaseException) -> str:
    said = str(error).strip().partition("\n")[0].rstrip(".")
    return excerpt(f"{type(error).__name__}: {said}" if said else type(error).__name__, 200)


def failed_to_load(part: str, error: Exception, cure: str = REINSTALL) -> LoadError:
    return LoadError(f"{part} won't load ({in_one_line(error)}). {cure}")


@contextmanager
def loading(part: str, cure: str = REINSTALL) -> Iterator[None]:
    """A library of the wrong version or for another machine can raise anything at all."""
    try:
        yield
    except PocketdeskError:
        raise
    except Exception as error:
        raise failed_to_load(part, error, cure) from error
