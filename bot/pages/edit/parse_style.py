"""Reading a change of style out of a clause: its cues are struck out, and the rest says where."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from bot.pages.colour_names import colour_names_in
from bot.pages.edit.job import IT, Wish
from bot.pages.lexicon import idle_words, listed, pattern, respelled, table, words_of

_NOT_A_PLACE = re.compile(
    r"\b(?:align\w*|between|on (?:my |the |a )?(?:phone|mobile|iphone)|shade|different|other|new"
    r"|another|effect|slightly|subtle|soft|gentle|faint|see|scroll\w*|when|while)\b"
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


def style_wishes(text: str) -> list[Wish]:
    """Every change of style in one clause, all for the same part."""
    return list(_style_wishes(text))


@lru_cache(maxsize=32)  # several readers ask about the same clause
def _style_wishes(text: str) -> list[Wish]:
    clause = _Clause(text)
    if clause.take(pattern("black_and_white")):
        return [Wish("greyscale", _place(clause), said=text)]
    clause.rest = clause.rest.replace("white space", " whitespace")
    hover = clause.take(pattern("hover"))
    font = _font(clause)
    colours = _colours(clause)
    measure = clause.take(pattern("measure"))
    cued, general = _cued(clause, measure[0] if measure else "")
    cued, coloured = _with_colours(clause, cued, colours)
    wishes = [*coloured, *font, *cued]
    if measure and not wishes and re.search("px|pt|em", measure[0]):
        wishes = [Wish("size", value=measure[0])]
    if hover:
        colour = next((wish for wish in wishes if wish.kind == "colour"), None)
        plain = not wishes and "effect" in clause.whole
        wishes = [Wish("hover", value=colour.value if colour else "")] * bool(colour or plain)
    where = _place(clause)
    if not where and (clause.has("pronoun") or not (general or font)):
        where = IT
    return [replace(wish, where=where, said=text) for wish in wishes]


def names_a_style(text: str) -> bool:
    """Whether what is to be added or removed is a style, such as a shadow, and not a part."""
    text = respelled(text)
    named = (regex.search(text) for regex, cue in _cues() if cue.get("noun") or cue.get("switch"))
    ends = (text[match.end() :].strip() for match in named if match)
    is_last = any(
        not end or end.split()[0] in {*idle_words(), "between", "above", "below"} for end in ends
    )
    return is_last or re.search(r"\b(?:background|colour|hover effect|bullets)\b", text) is not None


def _place(clause: _Clause) -> str:
    rest = _NOT_A_PLACE.sub(" ", pattern("off").sub(" ", clause.rest))
    words = words_of(rest)
    telling = [at for at, word in enumerate(words) if word not in idle_words()]
    if not telling:
        return "page" if "all" in words else ""
    lead = [word for word in words[: telling[0]] if word in ("all", "every", "both", "about")]
    return " ".join([*lead, *words[telling[0] : telling[-1] + 1]])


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
    if spans and _picks_out_a_part(clause, spans):
        del spans[0]
    for span in spans:
        clause.strike(*span)
    return [(clause.whole[start:end], start) for start, end in spans]


def _picks_out_a_part(clause: _Clause, spans: list[tuple[int, int]]) -> bool:
    """Whether the first colour only says which part, as in "make the red button bigger"."""
    start, end = spans[0]
    noun = next(iter(words_of(clause.whole[end:])), "the")
    if noun in idle_words() or re.match("background|border|shadow|gradient|text", noun):
        return False
    asks_more = any(regex.search(clause.rest) for regex, _ in _cues())
    return len(spans) == 2 or (asks_more and clause.whole[:start].endswith("the "))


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
    if background or _place(clause):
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
