"""What the host says, in the language of the turn in hand. English is the source text.

A message names its values in braces, and is whole: word order differs between languages.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

ENGLISH = "en"
LANGUAGES = Path(__file__).parents[1] / "language" / "data"
"""Holds a folder for each other language, named by its code."""
CATALOG = "messages.po"

_spoken = ContextVar("spoken", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(path.parent.name for path in LANGUAGES.glob(f"*/{CATALOG}"))


def spoken() -> str:
    """The code of the language that replies are in."""
    return _spoken.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Tasks and threads that are started inside go on speaking it."""
    token = _spoken.set(language if language in languages() else ENGLISH)
    try:
        yield
    finally:
        _spoken.reset(token)


def _(message: str, /, **values: object) -> str:
    """With no values, the braces stay for `reply.filled`."""
    text = _catalog(spoken()).gettext(message) if message else ""
    return text.format(**values) if values else text


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For short words with several meanings, such as "Open"."""
    return _catalog(spoken()).pgettext(context, message).format(**values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """`{n}` is the count."""
    return _catalog(spoken()).ngettext(one, many, count).format(n=figure(f"{count:,}"), **values)


def N_(message: str) -> str:
    """Marks a constant for the catalogs. Whoever shows it calls `_`."""
    return message


def figure(english: str) -> str:
    """A number such as "1,234.5" with the language's own marks, and every digit kept."""
    return english if spoken() == ENGLISH else english.translate(_marks(spoken()))


def joined(names: Sequence[str], word: str = "and") -> str:
    """As in "a, b and c", or with "or"."""
    if spoken() == ENGLISH:
        return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    from babel.lists import format_list

    return format_list(names, "or" if word == "or" else "standard", spoken())


def name_of(language: str, said_in: str = ENGLISH) -> str:
    from babel import Locale

    return Locale(language).get_language_name(said_in) or language


@cache
def _marks(language: str) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord(","): get_group_symbol(language), ord("."): get_decimal_symbol(language)}


@cache
def _catalog(language: str) -> NullTranslations:
    """Compiled on first use, so that a corrected catalog needs only a restart."""
    if language == ENGLISH:
        return NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with (LANGUAGES / language / CATALOG).open("rb") as source:
        write_mo(compiled, read_po(source, language))
    compiled.seek(0)
    return GNUTranslations(compiled)
