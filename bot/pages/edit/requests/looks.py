"""Edits of how a part looks."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from bot.core.request import UNMARKED, Parse
from bot.pages.colour_names import named_colour
from bot.pages.edit import english
from bot.pages.edit.fields import (
    literal,
)
from bot.pages.edit.requests.base import Edit, ForTheModel
from bot.pages.edit.styles import read_style
from bot.pages.edit.wish import IT, Wish
from bot.pages.lexicon import (
    idle_words,
    is_a_noun,
    pattern,
    says,
    words_of,
)

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_INLINE = ("colour", "declare", "size")


class Restyle(Edit):
    style: Annotated[str, Parse(english.style, free=True)] = ""
    anchor: str = ""
    """The part that it is to match."""

    @property
    def gist(self) -> str:
        return f"{super().gist} {self.style}" if english.is_foreign() else self.words

    def meant(self, page: "Glance") -> list[Wish]:
        part, aspect = self._part_and_aspect()
        if self.anchor and re.search(r"\bas \w+(?: as)?$", self.style):  # "As wide as the form"
            whole = f"{self.style.removesuffix(' as')} as {self.anchor}"
            return Restyle(part=self.part, style=whole, words=self.words).meant(page)
        if self.anchor and not says("place", self.style):
            return [Wish("colour", part or IT, detail=aspect, other=self.anchor)]
        if not (self.style or aspect):
            return super().meant(page)
        style = read_style(f"{aspect} {self._as_a_fault()}{self.style}")
        if not part and page.role(style.rest) is not None:
            part, style = style.rest, replace(style, rest="")
        part = part or self._unmarked_part()
        if (words := literal(part)) != part.removeprefix("the ") and page.says(words):
            is_inline = all(wish.kind in _INLINE for wish in style.wishes)
            if is_inline and (style.wishes or "highlight" in self.style.lower()):
                return [Wish("words", value=self.style, other=words)]
        if not style.wishes:
            return ChangeLook(part=part, words=self.words).meant(page)
        hue = part.lower().removeprefix("all ").removeprefix("the ")
        if named_colour(hue) and [wish.kind for wish in style.wishes] == ["colour"]:
            return [Wish("recolour", value=style.wishes[0].value, other=hue)]
        is_general = style.is_general and not says("possessive", self.style)
        where = part or ("page" if self.scope else "" if is_general else IT)
        wishes = [wish.on(where) for wish in style.wishes]
        if part and page.role(part) not in (None, "page"):  # "The stars gold, not grey"
            wishes = [Wish("colour", part, w.value) if w.kind == "recolour" else w for w in wishes]
        return [*wishes, *[Wish("unclear", other=style.rest)] * bool(style.rest)]

    def _unmarked_part(self) -> str:
        """A name that the reader missed must not leave the style to the whole page."""
        rests = self.marks.get(UNMARKED, ())
        if english.is_foreign():
            glosses = (english.gist(rest, english.PART) for rest in rests)
            return next((each for each in glosses if any(map(is_a_noun, each.split()))), "")
        named = (re.search(r"(?i)\bthe .+", rest) for rest in rests[:1])
        return next((m[0] for m in named if m and set(words_of(m[0])) - idle_words()), "")

    def _as_a_fault(self) -> str:
        """ "The titles are a bit big" asks for the opposite, though its verb lies in no field."""
        before = self.words.rpartition(self.style)[0] if self.style else ""
        is_a_wish = re.search(r"(?i)\b(?:make|so|sure|if|want|like|should)\b", before)
        states = re.search(r"(?i)\b(?:is|are|looks?|seems?|feels?)(?: a)? $", before)
        return "is " if states and not is_a_wish else ""

    def _part_and_aspect(self) -> tuple[str, str]:
        """ "The header background" is the header, and which of its colours is meant."""
        if " behind " in self.part:
            return self.part, "background"
        found = pattern("aspect").search(self.part)
        rest = pattern("aspect").sub(" ", self.part).strip()
        names_a_part = rest == IT or set(words_of(rest)) - idle_words()
        return rest if names_a_part else "", found[0] if found else ""


class ChangeLook(ForTheModel):
    """A wish about looks that names no style: "make it pop"."""

    def meant(self, page: "Glance") -> list[Wish]:
        is_whole = self.part in ("", IT) or page.role(self.part) == "page"
        return [Wish("theme") if is_whole else Wish("restyle", self.part)]
