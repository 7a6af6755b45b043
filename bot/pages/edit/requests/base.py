"""What every edit has."""

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field

from bot.core.request import UNMARKED, Parse, Request
from bot.pages.edit import english, mending
from bot.pages.edit.fields import (
    page_of,
    part_of,
    place_of,
    scope_of,
    screen_of,
    unquoted,
)
from bot.pages.edit.styles import read_style
from bot.pages.edit.wish import IT, Screen, Wish
from bot.pages.lexicon import (
    idle_words,
    says,
)

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_NAMES = ("part", "anchor", "keep", "fact")


class Edit(Request):
    """One change to a page."""

    exact = True

    part: Annotated[str, Parse(part_of)] = ""
    page: Annotated[str, Parse(page_of, free=True)] = ""
    """Which page of a site: "the contact page"."""
    scope: Annotated[str, Parse(scope_of)] = ""
    """Words such as "everywhere" and "on every page"."""
    screen: Annotated[Screen, Parse(screen_of)] = ""
    keep: Annotated[str, Parse(joint=" and ")] = ""
    """What is to stay as it is."""
    guessed: bool = Field(False, exclude=True)
    """The reader found this reading only the least unlikely."""
    rivals: tuple["Edit", ...] = Field((), exclude=True)
    """The next likeliest ways to mark the same words. The page may bear one out better."""

    @property
    def gist(self) -> str:
        """The words in which to look for an English cue."""
        return english.gist(self.words)

    def wishes(self, page: "Glance") -> list[Wish]:
        edit, more = self._with_its_label(page).in_english(page), {}
        if english.is_foreign():
            written = {getattr(edit, n): getattr(self, n) for n in _NAMES if hasattr(self, n)}
            more = {"english": self.gist, "written": written}
        everywhere = bool(self.scope) or "everywhere" in " ".join(self.marks.get(UNMARKED, ()))
        everywhere |= bool(re.match(r"(?i)(?:all|every|each|both)\b", getattr(self, "anchor", "")))
        qualified = partial(replace, screen=self.screen, keep=edit.keep, said=self.words, **more)
        return [qualified(w, everywhere=everywhere, guessed=self.guessed) for w in edit.meant(page)]

    def _with_its_label(self, page: "Glance") -> Self:
        """The first word of "clear all button" looks like an order, and the page knows better."""
        *label, _noun = self.part.split() or [""]
        for rest in self.marks.get(UNMARKED, ()) if label else ():
            word = rest.rpartition(" ")[2]
            if f"{word} {self.part}" in self.words and page.has_line(" ".join([word, *label])):
                is_needed = word.lower() not in idle_words() and not page.has_line(" ".join(label))
                return (
                    self.model_copy(update={"part": f"{word} {self.part}"}) if is_needed else self
                )
        return self

    def in_english(self, page: "Glance") -> Self:
        """With its parts named as the steps know them. Which words are the page's, it settles."""
        if not english.is_foreign():
            return self
        given = (name for name in _NAMES if getattr(self, name, "") not in ("", IT))
        return self.model_copy(update={name: self._named(name, page) for name in given})

    def _named(self, field: str, page: "Glance") -> str:
        phrase = getattr(self, field)
        if page.has_row(english.bare(phrase)):
            return english.bare(phrase)
        return english.part(phrase, lambda words: page.role(words) is not None)

    def meant(self, page: "Glance") -> list[Wish]:
        """Words that fit no kind may still quote the page, or be nothing but a style."""
        if swap := mending.quoting_the_page(self.words, page):
            new, place = mending.parted(swap[1], swap[0], page)
            return [Wish("replace", place, unquoted(new), other=swap[0])]
        if (style := read_style(english.style(self.words) or "")).wishes and not style.rest:
            return [wish.on("" if style.is_general else IT) for wish in style.wishes]
        if [wish.kind for wish in style.wishes] == ["speed"] and says("contrary_speed", self.words):
            return list(style.wishes)  # A game has one speed, whatever is said to move.
        return page.giving(self.words).stating() or [Wish("unclear")]


class ForTheModel(Edit):
    """All its words go on, so none needs to lie in a field."""

    exact = False


class Placed(Edit):
    place: Annotated[str, Parse(place_of)] = ""
    anchor: Annotated[str, Parse(part_of)] = ""

    def _anchor(self, page: "Glance") -> str:
        """Between two things is after the first. "In the menu" may stand apart from its name."""
        is_between = "between" in " ".join(self.marks.get("place", ())).lower()
        anchor = self.anchor.partition(" and ")[0] if is_between else self.anchor
        of_the_menu = says("in_the_menu", " ".join(self.marks.get(UNMARKED, ())))
        placed = f"{anchor} in the top menu"
        return placed if anchor and of_the_menu and page.role(placed) is not None else anchor
