"""What a request needs to know of the page, to settle what its words mean there."""

import re
from dataclasses import dataclass

from bot.pages.edit.giving import Giving
from bot.pages.edit.rows import rows_on
from bot.pages.edit.text_search import occurrences
from bot.pages.edit.widgets import widget_named
from bot.pages.facts import Kind
from bot.pages.lexicon import stems
from bot.pages.outline import Outline
from bot.pages.target import find, role_names


@dataclass(frozen=True)
class Glance:
    outline: Outline

    def role(self, phrase: str) -> str | None:
        """Of the part that it names; None if it names none."""
        found = find(self.outline, phrase) if phrase else []
        return found[0].role if found else None

    def is_role(self, phrase: str) -> bool:
        """ "The menu" is a part even where the page has that word."""
        return (bare := re.sub("^[Tt]he ", "", phrase)).islower() and tuple(
            stems(bare)
        ) in role_names()

    def says(self, words: str) -> bool:
        return bool(occurrences(self.outline.source, words))

    def has_row(self, name: str) -> bool:
        """Whether a price is for exactly that."""
        return any(stems(row.name) == stems(name) for row in rows_on(self.outline, Kind.PRICE))

    def giving(self, said: str) -> Giving:
        return Giving(self.outline, said)

    def widget(self, phrase: str) -> str | None:
        return widget_named(phrase)
