"""What a list is called."""

from collections.abc import Collection
from difflib import get_close_matches

from bot.core.translation import pgettext
from bot.language.phrasebook import Phrasebook
from bot.language.phrasing import unquoted

PHRASES = Phrasebook(__package__)
TASKS = "to-do"
SHOPPING = "shopping"
_LONGEST_NAME = 40


def canonical(name: str, known: Collection[str] = ()) -> str:
    name = PHRASES.without("around_a_list", unquoted(name[: 4 * _LONGEST_NAME]).casefold())
    if name in known:
        return name
    if PHRASES.whole("tasks", name):
        return TASKS
    if PHRASES.whole("shopping", name):
        return SHOPPING
    # "Week 1" and "week 2" are two lists; "shoping" and "chore" are slips.
    slips = get_close_matches(name, [*known, SHOPPING], n=1, cutoff=0.88) if name.isalpha() else []
    return slips[0] if slips else name[:_LONGEST_NAME]


def one_name(names: str) -> str | None:
    """Two different lists are two requests, which were not told apart."""
    said = names.split("\0")
    outright = [name for name in said if name.lower().removeprefix("to ") not in ("do", "buy")]
    found = set(map(canonical, outright or said)) - {""}
    return None if len(found) > 1 else next(iter(found), "")


def title(name: str) -> str:
    built_in = {
        SHOPPING: pgettext("list title", "Shopping"),
        TASKS: pgettext("list title", "To-do"),
    }
    return built_in.get(name, name[:1].upper() + name[1:])
