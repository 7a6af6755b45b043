"""Edits of which parts a page has, and where."""

import re
from typing import TYPE_CHECKING, Annotated

from bot.core.request import Parse
from bot.pages.edit import english, mending
from bot.pages.edit.fields import (
    literal,
    one_line,
    unquoted,
)
from bot.pages.edit.requests.base import Edit, ForTheModel, Placed
from bot.pages.edit.requests.looks import Restyle
from bot.pages.edit.styles import read_style
from bot.pages.edit.wish import IT, Wish
from bot.pages.lexicon import (
    pattern,
    says,
    singular,
    table,
    words_of,
)

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance


class AddPart(Placed):
    """`part` describes the new thing, and `new` gives its words."""

    new: str = ""
    price: Annotated[str, Parse(english.price, free=True)] = ""
    link: str = ""

    def _named(self, field: str, page: "Glance") -> str:
        if field != "part":
            return super()._named(field, page)
        return (
            english.bare(self.part) if self.price and not self.new else english.new_thing(self.part)
        )

    def meant(self, page: "Glance") -> list[Wish]:
        thing, words, anchor = self.part, self._new_words(), self._anchor(page)
        if words.startswith("And "):  # The reader cut the message in the wrong place.
            return [Wish("unclear")]
        if self.price and not (
            says("price", self.price) or says("number", self.price.split("/")[0])
        ):
            return [Wish("add", anchor, f"{words}\n{self.price}", detail=self.place, other=thing)]
        if self.price and says("before_an_amount", words):  # "free over £50" is a sentence
            return [Wish("add", anchor, f"{words} {self.price}", detail=self.place)]
        if self.price and (words or thing):
            name = words or unquoted(thing)
            return [
                Wish(
                    "row",
                    anchor,
                    one_line(self.price),
                    detail=self.place,
                    other=one_line(name),
                )
            ]
        is_quoted = words.lower() != self.new.lower()
        is_a_line = anchor and not thing and re.search(r"(?i)\b(?:me|us) (?:on|at) ", words)
        giving = page.giving(self.gist)
        is_an_entry = words and self.link and page.is_among_links(anchor)
        if not (is_quoted or is_a_line or is_an_entry) and (
            facts := giving.adding(thing, self.new, self.link, anchor, self.place)
        ):
            return facts
        if widget := page.widget(thing):
            return [Wish("widget", anchor, detail=self.place, other=widget)]
        only_one = pattern("only_one").fullmatch(thing)
        if only_one and not (anchor or words) and page.role(only_one[1]):
            return [Wish("reword", only_one[1], detail="reword")]
        times = 1
        if several := pattern("several").match(thing):
            thing, times = f"another {singular(several['what'])}", 2 if several["two"] else 3
        if not (thing or words or self.link):
            return [Wish("unclear")]
        thing = " to ".join(filter(None, [thing or ("a link" if self.link else ""), self.link]))
        return [Wish("add", anchor, words, detail=self.place, other=thing)] * times

    def _new_words(self) -> str:
        thing, words = self.part, unquoted(self.new)
        if self.price and (
            lead := re.search(rf"(?i)\b(?:on|at) (?=the ){re.escape(words)}", self.words)
        ):
            words = lead[0][0].upper() + lead[0][1:]  # "On the door" is a kind of ticket.
        words = words.removesuffix(" to") if f"{words} the " in self.words else words
        if self.price and thing and words and f"{words} {thing}" in self.words:
            words = f"{words} {thing}"  # "A reserved table" is one name.
        if words.startswith(self.new) and not re.match(r"\S*[@./]\w", words):
            words = words[:1].upper() + words[1:]
        return pattern("its_text").sub("\n", words, 1) if thing else words


class RemovePart(Edit):
    anchor: str = ""
    """Where it is."""

    def meant(self, page: "Glance") -> list[Wish]:
        if says("keeps_only", self.gist) and not self.keep:
            return [Wish("unclear")]
        if labels := mending.counted_out(self.words, page):
            return [Wish("remove", each, amount=len(labels), other=self.anchor) for each in labels]
        if re.search(r"(?i)\b(?:form|ask\w*|field)\b", self.gist) and "form" not in words_of(
            self.part
        ):
            field = f"{self.part} field"
            if page.role(field) == "input":
                return [Wish("remove", field)]
        if page.role(self.part) == "input":
            return [Wish("remove", self.part, other=self.anchor)]
        if pattern("the_emoji").fullmatch(self.part):
            return [Wish("remove_emoji")]
        both = re.search(rf"{re.escape(self.part)} n?or \w+", self.words) if self.part else None
        named = both[0] if both else unquoted(self.part)
        if facts := page.giving(self.gist).removing(named, self.anchor):
            return facts
        unwanted = f"no {english.style(self.part) or self.part}"
        style = read_style(unwanted)
        is_a_line = pattern("a_line_near_it").fullmatch(self.part)
        if style.wishes and not (style.rest or is_a_line) and page.role(self.part) is None:
            return Restyle(part=self.anchor, style=unwanted).meant(page)
        words = table("words")["marks"].get(" ".join(words_of(self.part)[1:])) or literal(self.part)
        is_literal = words != self.part.removeprefix("the ") or says("the_word", self.gist)
        if page.says(words) and (is_literal or page.is_a_piece(words, self.anchor)):
            return [Wish("remove_text", self.anchor, other=words)]
        # "The visitor fee" is all of its row, and "buttons" may be for sale.
        name = re.sub(r"(?i)^the | (?:fee|rate|charge)$", "", self.part)
        if (page.is_role(name) or self.part.endswith(("fee", "rate", "charge"))) and page.has_row(
            name
        ):
            return [Wish("remove", f"the {name} row", other=self.anchor)]
        part = unquoted(pattern("the_bit_about").sub("", self.part))
        part = (
            pattern("points_at_one").match(part) and page.named_before(part, self.words)
        ) or part
        part = re.sub(" n?or ", " and ", part) if page.role(part) is None else part
        return [Wish("remove", part, other=self.anchor) if part else Wish("unclear")]


class MovePart(Placed):
    def meant(self, page: "Glance") -> list[Wish]:
        side = re.search(r"(?i)\bthe (left|right)\b|\bother side\b", self.gist)
        if side and not self.anchor:
            return [Wish("move", self.part or IT, detail=(side[1] or "").lower())]
        return [Wish("move", self.part or IT, detail=self.place, other=self._anchor(page))]


class SwapParts(Placed):
    def meant(self, page: "Glance") -> list[Wish]:
        first, second = self.part, self.anchor
        if pair := not second and re.fullmatch(
            r"(?i)(?:the |those |these )?(?:two|2) (.+)s", first
        ):
            first, second = f"the first {pair[1]}", f"the second {pair[1]}"
            is_a_pair = page.role(f"the third {pair[1]}") is None
            return [Wish("swap", first, other=second) if is_a_pair else Wish("unclear")]
        if not (first and second):
            return [Wish("unclear")]
        if pattern("ordinal").search(first):  # "the 2nd and 3rd cards"
            second = second.removesuffix("s")
            first += " " + second.split()[-1]
        return [Wish("swap", first, other=second)]


class ReshapePart(ForTheModel):
    """New markup from the model: "turn the list into a table"."""

    def meant(self, page: "Glance") -> list[Wish]:
        order = re.search(
            r"(?i)(by price|cheap|lowest|dearest|expensive|highest)|alphabet|a[ to-]+z\b",
            self.gist,
        )
        if order and page.role("the prices"):
            by = "price" if order[1] else "name"
            is_falling = re.search(
                r"(?i)(?:dearest|expensive|highest) first|high\w* to low", self.gist
            )
            return [Wish("sort", self.part, amount=-1 if is_falling else 1, detail=by)]
        is_whole = not self.part or page.role(self.part) == "page" or says("anew", self.gist)
        return [Wish("whole_page") if is_whole else Wish("fragment", self.part)]


class ChangeBehaviour(ForTheModel):
    def meant(self, page: "Glance") -> list[Wish]:
        return [Wish("script", IT if says("pronoun", self.gist) else "")]
