"""Edits of what a page says."""

import re
from typing import TYPE_CHECKING, Annotated

from bot.core.request import UNMARKED, Parse
from bot.pages.edit import english, mending
from bot.pages.edit.fields import (
    literal,
    unquoted,
)
from bot.pages.edit.requests.base import Edit, ForTheModel
from bot.pages.edit.requests.looks import Restyle
from bot.pages.edit.styles import read_style
from bot.pages.edit.wish import IT, Wish
from bot.pages.lexicon import (
    pattern,
    says,
)

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_HAS_HEIGHT = ("header", "hero", "footer", "nav", "image", "button", "canvas", "input")
_IS_NOW = r"is\b(?!.*\b(?:called|named|spel[lt]\w*|wrong)\b)"
_UNREAD = "?"


class SetWords(Edit):
    """The person's own words or facts, in place of what is there."""

    fact: str = ""
    """What they call it: "price", "whatsapp", "opening times"."""
    old: str = ""
    new: Annotated[str, Parse(english.price, free=True)] = ""

    def _named(self, field: str, page: "Glance") -> str:
        """What has a price and is not on the page yet is the name of a new row."""
        if field == "fact":
            return english.whole(self.fact, english.FACT) or _UNREAD
        phrase, name = super()._named(field, page), english.bare(getattr(self, field))
        is_priced = says("price", self.new) or says("number", self.new)
        return name if is_priced and page.role(phrase) is None else phrase

    def meant(self, page: "Glance") -> list[Wish]:
        if self.fact == _UNREAD:
            return [Wish("unclear")]
        old, new, part = self._mended(page)
        if new == self.new and says("further_change", new):  # The reader missed a cut.
            return [Wish("unclear")]
        if self.page and new and not old and part.removeprefix("the ") == "text":
            return [Wish("add", value=new)]  # It takes the place of the sample text.
        if not old and self._is_a_figure_for(part, new, page):
            return [Wish("set_figure", part or f"the {self.fact}", new)]
        if facts := page.giving(self.gist).setting(part, self.fact, old, new):
            return facts
        if not (old or self.fact) and (line := page.line_like(part, new)):
            return [Wish("replace", part, new, other=line)]
        return self._as_words(page, old, new, part or self.fact)

    def _is_a_figure_for(self, part: str, new: str, page: "Glance") -> bool:
        """ "Users 1,250" keeps its label. A named row of prices has its own step."""
        if not pattern("a_figure").fullmatch(new) or says("to_be_said", self.gist) or part == IT:
            return False
        if self.fact and not says("fact_price", self.fact):
            return False
        if not part:
            return bool(self.fact) and not page.has_rows() and page.role("the price") is not None
        role = page.role(part)
        if role is None:
            return new.endswith("%")
        is_counted = pattern("counted").match(part)
        if is_counted or says("quoted", part) or re.search(r"\d", part):
            return bool(is_counted) and role in ("item", "card")
        return role in ("", "item") and not page.giving(self.gist).is_priced(part, new)

    def _as_words(self, page: "Glance", old: str, new: str, part: str) -> list[Wish]:
        if page.is_role(self.old.lower()) and page.role(old) == "filler":
            old, part = "", f"{old} in {part}" if part else old
        subject = re.escape(old or part)
        if re.search(f"{subject} {_IS_NOW}", self.words) and page.role(old or part) == "item":
            return [Wish("set_text", old or part, new, detail="is")]
        if (
            not (old or page.is_role(part))
            and page.has_label(literal(part))
            and not says("to_be_said", self.gist)
        ):
            return [Wish("set_value", value=new, other=literal(part))]
        if not (old or page.is_role(part)) and page.is_quoted_by(part, new):
            old, part = mending.widened(literal(part), self.words, new, page), ""
        new = mending.in_full(old, new, page)
        if old.islower() and old.count(" ") > 1 and new.isalpha() and old == self.old:
            return [Wish("unclear")]  # One word may be meant for all of them, or for one.
        if old and not new and says("spelling", self.gist):
            return [Wish("reword", old, detail="spelling")]
        if old and page.says(old):
            part = part or (old if not self.scope and page.has_row(old) else "")
            return [Wish("replace", part, new, other=old) if new else Wish("lacks", other=old)]
        if self._is_a_style(new):
            style = english.style(f"{self.old} {self.new}") or ""
            return Restyle(part=self.part, style=style, scope=self.scope).meant(page)
        if old:
            if part or page.role(old) is None:  # The step will say that it isn't there.
                return [Wish("replace", part, new, other=old)]
            part = old
        if not (part or says("to_be_said", self.gist)):  # Nothing says what they replace.
            return [Wish("unclear")]
        return [Wish("set_text", part or IT, new) if new else Wish("lacks", other=part)]

    def _mended(self, page: "Glance") -> tuple[str, str, str]:
        """The old words, the new ones and the part."""
        old, new, part = literal(self.old), unquoted(self.new), self.part
        unmarked = self.marks.get(UNMARKED, ())
        part = "the name" if not old and pattern("the_business").fullmatch(part) else part
        for scope in self.marks.get("scope", ()) if new == self.new else ():
            new = re.sub(r" (?:on|in|for)$", "", new) if f"{new} {scope}" in self.words else new
        if self.words.endswith(f"{new}?") and says("asks", new) and not says("asks", self.words):
            new += "?"
        if (
            says("price", new)
            and (name := re.search(rf"{re.escape(new)} (in {re.escape(part)})", self.words))
            and part
        ):
            part = name[1]  # "In advance" is a kind of ticket.
        new = pattern("said_after_it").sub("", new).strip() if new == self.new else new
        if old and new.lower().startswith(f"{old.lower()} ") and page.begins_a_name(old):
            old, part = "", old  # "Kelly is Kelly Adeyemi now" is about all of her name.
        if part.istitle() and self.words.startswith(part) and not page.has_line(part):
            part = part.lower() if page.is_role(part.lower()) else part  # "Title: …"
        if word := page.misspelt(old or part, new) or ("" if old else page.byline(part)):
            return word, new, ""
        old = old or mending.left_unmarked(unmarked, page)
        if self.fact and not part and re.search(rf"(?i)\bits {re.escape(self.fact)}", self.words):
            part = IT
        if self.fact and not part:  # Where it goes is easily left unmarked.
            places = (m[1] for rest in unmarked for m in pattern("a_place_for_it").finditer(rest))
            part = next((each for each in places if page.role(each) is not None), "")
        if old and part and f"{new} {part}" in self.words and not says("place", part):
            new, part = f"{new} {part}", ""
        if new == self.new and not (self.fact or english.is_foreign()):
            new = mending.finished(new, self.words, "".join(unmarked[-1:]))
            new = mending.begun(new, self.words)
            new, part = (new, part) if part or not old else mending.parted(new, old, page)
        if old and old == self.old:
            old = mending.widened(old, self.words, new, page)
        return old, new, part

    def _is_a_style(self, new: str) -> bool:
        """As "dark blue" is, unless it is quoted or to be said."""
        if self.fact or new != self.new or not new.islower() or says("to_be_said", self.gist):
            return False
        return bool((style := read_style(english.style(new) or "")).wishes and not style.rest)


class RepriceAll(Edit):
    new: str = ""
    """Which way and by how much: "up 10%"."""

    def meant(self, page: "Glance") -> list[Wish]:
        step = re.sub(r"(?<=\d),(?=\d\d?\b)", ".", english.gist(self.new))
        by = re.search(r"(\d+(?:\.\d+)?) ?(%|per ?cent)?", step)
        up, down = says("dearer", self.gist), says("cheaper", self.gist)
        if not by or up == down:
            return [Wish("unclear")]
        if self.part and not by[2] and page.giving(self.gist).is_priced(self.part, ""):
            return [Wish("fact", self.part, self.new.rpartition(" ")[2])]
        amount = float(by[1]) * (1 if up else -1)
        return [Wish("reprice", self.part, amount=amount, detail="%" if by[2] else "")]


class LinkPart(Edit):
    link: str = ""

    def meant(self, page: "Glance") -> list[Wish]:
        if re.search(r"(?i)whats ?app|\bmap\b", self.part) and "/" not in self.link:
            return SetWords(fact=self.part, new=self.link, words=self.words).meant(page)
        return [Wish("link", self.part or IT, self.link) if self.link else Wish("unclear")]


class RewordPart(ForTheModel):
    """New words from the model."""

    def meant(self, page: "Glance") -> list[Wish]:
        ways = ("spelling", "shorter", "longer")
        way = next((name for name in ways if says(name, self.gist)), "reword")
        if way in ways[1:] and page.role(self.part) in _HAS_HEIGHT:
            return [Wish("height", self.part, amount=1 if way == "longer" else -1)]
        return [Wish("reword", self.part, detail=way)]


class TranslatePart(Edit):
    new: str = ""

    def meant(self, page: "Glance") -> list[Wish]:
        part = "" if self.part == IT else self.part
        language = english.language(self.new)
        return [Wish("translate", part, language) if language else Wish("unclear")]
