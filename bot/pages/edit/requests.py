"""The edits that a message can ask for. The reader marks their words; the page settles the rest."""

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Self

from bot.core.request import UNMARKED, Parse, Request
from bot.pages.colour_names import named_colour
from bot.pages.edit import english, mending
from bot.pages.edit.fields import (
    literal,
    one_line,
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
    is_a_noun,
    pattern,
    says,
    singular,
    table,
    words_of,
)

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_HAS_HEIGHT = ("header", "hero", "footer", "nav", "image", "button", "canvas", "input")
_IS_NOW = r"is\b(?!.*\b(?:called|named|spel[lt]\w*|wrong)\b)"

_UNREAD = "?"
_INLINE = ("colour", "declare", "size")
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
        return [qualified(wish, everywhere=everywhere) for wish in edit.meant(page)]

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
        return page.giving(self.words).stating() or [Wish("unclear")]


class Restyle(Edit):
    style: Annotated[str, Parse(english.style, free=True)] = ""
    anchor: str = ""
    """The part that it is to match."""

    @property
    def gist(self) -> str:
        return f"{super().gist} {self.style}" if english.is_foreign() else self.words

    def meant(self, page: "Glance") -> list[Wish]:
        part, aspect = self._part_and_aspect()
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


class ForTheModel(Edit):
    """All its words go on, so none needs to lie in a field."""

    exact = False


class ChangeLook(ForTheModel):
    """A wish about looks that names no style: "make it pop"."""

    def meant(self, page: "Glance") -> list[Wish]:
        is_whole = self.part in ("", IT) or page.role(self.part) == "page"
        return [Wish("theme") if is_whole else Wish("restyle", self.part)]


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
        old = old or mending.left_unmarked(unmarked, page)
        if self.fact and not part and re.search(rf"(?i)\bits {re.escape(self.fact)}", self.words):
            part = IT
        if self.fact and not part and says("at_the_foot", " ".join(unmarked)):
            part = "the footer"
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
        amount = float(by[1]) * (1 if up else -1)
        return [Wish("reprice", self.part, amount=amount, detail="%" if by[2] else "")]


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
        thing, words, anchor = self.part, unquoted(self.new), self._anchor(page)
        if self.price and (
            lead := re.search(rf"(?i)\b(?:on|at) (?=the ){re.escape(words)}", self.words)
        ):
            words = lead[0][0].upper() + lead[0][1:]  # "On the door" is a kind of ticket.
        if words == self.new and not re.match(r"\S*[@./]\w", words):
            words = words[:1].upper() + words[1:]
        words = pattern("its_text").sub("\n", words, 1) if thing else words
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


class RemovePart(Edit):
    anchor: str = ""
    """Where it is."""

    def meant(self, page: "Glance") -> list[Wish]:
        if says("keeps_only", self.gist) and not self.keep:
            return [Wish("unclear")]
        if labels := mending.counted_out(self.words, page):
            return [Wish("remove", each, amount=len(labels), other=self.anchor) for each in labels]
        if re.search(r"(?i)\bform\b", self.gist) and "form" not in words_of(self.part):
            field = f"{self.part} field"
            if page.role(field) == "input":
                return [Wish("remove", field)]
        if pattern("the_emoji").fullmatch(self.part):
            return [Wish("remove_emoji")]
        if facts := page.giving(self.gist).removing(unquoted(self.part), self.anchor):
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


class RepeatEdit(Edit):
    """ "More", "a bit less", "same for the footer"."""

    def meant(self, page: "Glance") -> list[Wish]:
        if self.part not in ("", IT):
            return [Wish("again", self.part)]
        if english.whole(self.words, english.VERBS) is None:  # An unread word may say "less".
            return [Wish("unclear")]
        amount = -0.5 if says("less", self.gist) else 0.5 if says("slightly", self.gist) else 1
        return [Wish("again", IT, amount=amount)]


class CorrectEdit(Edit):
    """The last edit was misread. With a part, it was meant for that one."""

    def meant(self, page: "Glance") -> list[Wish]:
        return [Wish("again", self.part)] if self.part not in ("", IT) else []


class FaultPart(Edit):
    """Something is wrong with it, and nothing says what to do."""

    def meant(self, page: "Glance") -> list[Wish]:
        return [Wish("fault", self.part)]


class Remark(Edit):
    exact = False

    def meant(self, page: "Glance") -> list[Wish]:
        return []


EDITS = (
    Restyle,
    ChangeLook,
    SetWords,
    RepriceAll,
    AddPart,
    RemovePart,
    MovePart,
    SwapParts,
    LinkPart,
    RewordPart,
    TranslatePart,
    ReshapePart,
    ChangeBehaviour,
    RepeatEdit,
    CorrectEdit,
    FaultPart,
    Remark,
)
