"""The reader knows nothing of the page, so the page chooses among its likeliest readings."""

from typing import TYPE_CHECKING

from bot.pages.edit import english
from bot.pages.edit.fields import literal
from bot.pages.edit.requests import AddPart, Edit, SetWords
from bot.pages.edit.wish import IT
from bot.pages.lexicon import idle_words, words_of

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_MISSING, _FOUND, _EXACT = range(3)


def best_founded(edit: Edit, page: "Glance") -> Edit:
    """A rival may move or add words but drops none, since fewer words always fit the page."""
    if english.is_foreign() or not edit.rivals or (own := _footing(edit, page)) == _EXACT:
        return edit
    whole = [rival for rival in edit.rivals if _placed(rival) >= _placed(edit)]
    return next((rival for rival in whole if _footing(rival, page) > own), edit)


def _placed(edit: Edit) -> set[str]:
    values = (getattr(edit, name) for name in edit.parsers())
    return set(words_of(" ".join(map(str, values)))) - idle_words()


def _footing(edit: Edit, page: "Glance") -> int:
    """How well the page bears out the least founded of its names."""
    old, part = literal(getattr(edit, "old", "")), "" if isinstance(edit, AddPart) else edit.part
    names = [name for name in (part, getattr(edit, "anchor", "")) if name not in ("", IT)]
    if isinstance(edit, SetWords) and not (edit.new and (old or edit.part or edit.fact)):
        return _MISSING
    footings = [_MISSING if page.role(name) is None else _EXACT for name in names]
    if old:
        footings.append(_EXACT if page.has_line(old) else _FOUND if page.says(old) else _MISSING)
    return min(footings, default=_EXACT if edit.part or isinstance(edit, SetWords) else _FOUND)
