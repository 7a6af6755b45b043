"""The parser of a style: "a bit darker", "no shadow", "white text on navy"."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from bot.pages.colour_names import colour_names_in
from bot.pages.edit.wish import Wish
from bot.pages.lexicon import idle_words, listed, pattern, respelled, table, words_of

_MEANS_NO_MORE = re.compile(
    r"\b(?:align\w*|between|on (?:my |the |a )?(?:phone|mobile|iphone)|shade|different|other|new"
    r"|another|effect|slightly|subtle|soft|gentle|faint|see|scroll\w*|when|while"
    r"|increase|decrease|reduce|visible|sure|lines?|swap|replace)\b"
)
_SIDE = re.compile(r"\b(?:between|above|before|below|under|after|inside|around|sides|margin)")
_TAKES_A_COLOUR = ("border", "shadow", "gradient")


class _Clause:
    def __init__(self, text: str) -> None:
        self.whole = self.rest = respelled(text).strip(" .!?")

    def take(self, regex: re.Pattern[str] | str) -> re.Match[str] | None:
        match = re.search(regex, self.rest)
        if match:
            self.strike(*match.span())
        return match

    def strike(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + " " * (end - start) + self.rest[end:]

    def has(self, name: str, before: int | None = None) -> bool:
        return pattern(name).search(self.whole[:before]) is not None

    @property
    def strength(self) -> float:
        return 0.5 if self.has("slightly") else 2 if self.has("greatly") else 1


@cache
def _cues() -> list[tuple[re.Pattern[str], dict[str, Any]]]:
    return [(re.compile(rf"\b(?:{cue['match']})\b"), cue) for cue in table("cues")["cue"]]


@dataclass(frozen=True)
class Style:
    wishes: list[Wish]
    rest: str
    """The words that no cue explains."""
    is_general: bool = False
    """With no part named, it is for the whole page and not for whatever was edited last."""


def read_style(text: str) -> Style:
    """Two colours, "blue with white text" or "white on blue", each get a wish."""
    halves = re.split(r"(?i) (?:with|(on)) ", text, maxsplit=1)
    first, second = (_one(halves[0]), _one(halves[-1])) if halves[1:] else (_one(text),) * 2
    if first is second or not (first.wishes and second.wishes):
        return _one(text)
    if halves[1] and first.wishes[0].kind == second.wishes[0].kind == "colour":
        ground = replace(second.wishes[0], detail="background")
        wishes = [ground, *(replace(wish, where="text", detail="text") for wish in first.wishes)]
    else:
        wishes = [*first.wishes, *second.wishes]
    return Style(wishes, f"{first.rest} {second.rest}".strip())


def _one(text: str) -> Style:
    clause = _Clause(text)
    if clause.take(pattern("black_and_white")):
        return Style([Wish("greyscale")], _rest(clause), is_general=True)
    clause.rest = clause.rest.replace("white space", " whitespace")
    hover = clause.take(pattern("hover"))
    font = _font(clause)
    colours = _colours(clause)
    measure = clause.take(pattern("measure"))
    cued, general = _cued(clause, measure[0] if measure else "")
    of_text = clause.take(r"\b(?:text|font|writing|letters|lettering)\b") if colours else None
    cued, coloured = _with_colours(clause, cued, colours)
    if of_text:
        coloured = [replace(wish, where="text", detail="text") for wish in coloured]
    wishes = [*coloured, *font, *cued]
    if measure and not wishes and re.search("px|pt|em", measure[0]):
        wishes = [Wish("size", value=measure[0])]
    if hover:
        colour = next((wish for wish in wishes if wish.kind == "colour"), None)
        plain = not wishes and "effect" in clause.whole
        wishes = [Wish("hover", value=colour.value if colour else "")] * bool(colour or plain)
    is_for_all = any(w.kind == "recolour" or w.detail == "background" for w in wishes)
    return Style(wishes, _rest(clause), general or is_for_all or bool(font))


def _rest(clause: _Clause) -> str:
    rest = _MEANS_NO_MORE.sub(" ", pattern("off").sub(" ", clause.rest))
    return " ".join(word for word in words_of(rest) if word not in idle_words())


def _cued(clause: _Clause, measure: str) -> tuple[list[Wish], bool]:
    wishes: list[Wish] = []
    general = False
    for regex, cue in _cues():
        if not (match := clause.take(regex)):
            continue
        amount = _amount(clause, cue, match)
        side = _SIDE.search(clause.whole) if cue["kind"] == "spacing" else None
        if side:
            clause.take(rf"{side[0]}\w*")
        wish = Wish(
            cue["kind"], "", cue.get("value", measure), amount, side[0] if side else match[0]
        )
        if wish.kind == "shade" and "too" in clause.whole.split():
            wish = replace(wish, detail="")  # one step, where plain "dark" goes all the way
        if not any((w.kind, w.value) == (wish.kind, wish.value) for w in wishes):
            wishes.append(wish)
        general = general or cue.get("general", False)
    return wishes, general


def _amount(clause: _Clause, cue: dict[str, Any], match: re.Match[str]) -> float:
    """Which way and how far: "too small" and "less bold" mean the opposite of their cue."""
    amount: float = cue.get("amount", 1) * clause.strength
    if "enough" in clause.whole or cue["kind"] in ("fit", "contrast"):
        return -amount if cue["kind"] == "spacing" and amount < 0 else amount
    if cue.get("noun"):
        up, down = clause.take(pattern("up")), clause.take(pattern("down"))
        way = up or down or re.search(r"\b(?:much|many|small|tight|little)\b", clause.whole)
        if way and re.search(r"\btoo\b", clause.whole):
            return amount if way[0] in ("small", "tight", "little") else -amount
        if up or down:
            return -amount if down else amount
    if (cue.get("noun") or cue.get("switch")) and clause.has("off", match.start()):
        return -amount if cue["kind"] == "scheme" else 0
    comparative = re.match(r"(?!center)\w+er\b", match[0])
    wanted = re.search(r"\b(?:so|sure|if|want|like)\b", clause.whole[: match.start()])
    contrary = pattern("contrary").search(clause.whole[: match.start()])
    if contrary and not comparative and (not wanted or "too" in contrary[0]):
        return -amount if amount else clause.strength
    return -amount if match[0] in ("cramped", "crowded", "squashed", "squished") else amount


def _colours(clause: _Clause) -> list[tuple[str, int]]:
    """The colours asked for, and where each starts."""
    spans = list(colour_names_in(clause.rest))
    for span in spans:
        clause.strike(*span)
    return [(clause.whole[start:end], start) for start, end in spans]


def _with_colours(
    clause: _Clause, cued: list[Wish], colours: list[tuple[str, int]]
) -> tuple[list[Wish], list[Wish]]:
    """Gives the colours to a border or the like, or else makes a wish of them."""
    names = [name for name, _ in colours]
    background = clause.take(r"\bbackground\b")
    aspect = "background" if background else ""
    for at, wish in enumerate(cued):
        if wish.kind in _TAKES_A_COLOUR and names and wish.amount:
            return [*cued[:at], replace(wish, other=",".join(names)), *cued[at + 1 :]], []
    cued = [replace(w, other=aspect) if w.kind == "shade" else w for w in cued]
    if not colours:
        if background and not cued and clause.has("off"):
            return cued, [Wish("colour", amount=0, detail=aspect)]
        return cued, [Wish("colour", detail=aspect)] * (clause.has("any_colour") and not cued)
    if len(colours) == 1 and clause.has("dislike", colours[0][1]):
        clause.take(r"\b(?:rid|like)\b")
        return cued, [Wish("recolour", other=names[0])]
    if clause.take(pattern("accent")) or re.match(r"(?:\w+ )?more \w+$", clause.whole):
        return cued, [Wish("recolour", value=names[0])]
    if len(colours) == 1:
        return cued, [Wish("colour", value=names[0], detail=aspect)]
    old, new = names[1::-1] if clause.has("former", colours[1][1]) else names[:2]
    clause.take(r"\b(?:swap|replace|everywhere|everything)\b")
    if background or _rest(clause):
        return cued, [Wish("colour", value=new, detail=aspect)]
    if re.search(rf"{re.escape(old)} (?:and|&) ", clause.whole):
        return cued, [Wish("recolour", value=old)]
    return cued, [Wish("recolour", value=new, other=old)]


def _font(clause: _Clause) -> list[Wish]:
    fonts = table("cues")["fonts"]
    says_font = re.search(r"\b(?:fonts?|typeface|lettering)\b", clause.whole)
    for kind, font in fonts.items():
        for name in listed(font["names"]):
            short = re.sub(r" (?:MS|MT|New|Display)$", "", name).lower()
            common_word = short in ("impact", "lobster", "inter") and "use" not in clause.whole
            if (says_font or not common_word) and clause.take(rf"\b(?:{name.lower()}|{short})\b"):
                return _font_wish(clause, kind, name)
    for kind, font in fonts.items():
        moods = "|" + "|".join(listed(font["moods"])) if says_font else ""
        if clause.take(rf"\b(?:{font['match']}{moods})\b"):
            return _font_wish(clause, kind)
    return _font_wish(clause, "") if clause.has("any_font") else []


def _font_wish(clause: _Clause, kind: str, name: str = "") -> list[Wish]:
    clause.take(r"\b(?:fonts?|typeface|lettering)(?: family)?\b")
    clause.take(r"\bbetter\b")
    return [Wish("font", value=kind, detail=name)]
