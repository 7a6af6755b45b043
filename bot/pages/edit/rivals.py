"""The reader knows nothing of the page, so the page chooses among its likeliest readings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bot.pages.edit import english
from bot.pages.edit.fields import literal
from bot.pages.edit.requests import AddPart, Edit, SetWords
from bot.pages.edit.wish import IT
from bot.pages.lexicon import idle_words, words_of
from bot.pages.target import find

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_MISSING, _FOUND, _EXACT = range(3)


def best_founded(edit: Edit, page: "Glance") -> Edit:
    """A rival may move or add words but drops none, since fewer words always fit the page."""
    lacks_its_part = isinstance(edit, SetWords) and not (edit.old or edit.part or edit.fact)
    own = min(_footings(edit, page), default=_FOUND if lacks_its_part else _EXACT)
    if english.is_foreign() or own == _EXACT:
        return edit
    whole = (rival for rival in edit.rivals if _placed(rival) >= _placed(edit))
    whole = (rival for rival in whole if getattr(rival, "new", "") or not getattr(edit, "new", ""))
    best = next((r for r in whole if min(_footings(r, page), default=_MISSING) > own), edit)
    # Only the page speaks for such a part, so the change is shown first.
    is_a_guess = lacks_its_part and best is not edit and not getattr(best, "old", "")
    return best.model_copy(update={"guessed": True}) if is_a_guess else best


def _placed(edit: Edit) -> set[str]:
    values = (getattr(edit, name) for name in edit.parsers())
    return set(words_of(" ".join(map(str, values)))) - idle_words()


def _footings(edit: Edit, page: "Glance") -> Iterator[int]:
    """How well the page bears out each of its names."""
    for name in ("" if isinstance(edit, AddPart) else edit.part, getattr(edit, "anchor", "")):
        if name not in ("", IT):
            found = [] if name.endswith(("'s", "’s")) else find(page.outline, name)
            is_plain = len(found) == 1 and (found[0].role or page.has_line(literal(name)))
            yield _EXACT if is_plain else _FOUND if found else _MISSING
    if old := literal(getattr(edit, "old", "")):
        yield _EXACT if page.has_line(old) else _FOUND if page.says(old) else _MISSING
