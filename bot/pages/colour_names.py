"""Colours as people name them: "pale yellow", "burgundy", "sky blue"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bot.pages.colours import Colour, parse_colour
from bot.pages.lexicon import table

_LIGHTNESS = {
    "pale": 0.89,
    "pastel": 0.85,
    "light": 0.82,
    "soft": 0.8,
    "lighter": 0.72,
    "bright": 0.52,
    "neon": 0.55,
    "vivid": 0.5,
    "darker": 0.28,
    "deep": 0.26,
    "dark": 0.22,
}
_CALMER = {"blue": "#1d4ed8", "red": "#c81e1e", "green": "#15803d", "purple": "#6b21a8"}
_WORD = re.compile(r"#\w+|(?:rgb|hsl)a?\([^()]*\)|[a-z]+")
_HUES = (
    (14, "red"),
    (42, "orange"),
    (68, "yellow"),
    (165, "green"),
    (192, "teal"),
    (252, "blue"),
    (305, "purple"),
    (354, "pink"),
    (361, "red"),
)


@lru_cache(maxsize=1024)
def named_colour(name: str) -> tuple[Colour, str] | None:
    """The colour of that name, and how to write it in CSS."""
    name = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", name)
    own = table("words")["colours"]
    css = own.get(name) or own.get(re.sub(r"d?ish$", "", name))
    css = css or (name if "(" in name else name.replace(" ", "").removesuffix("ish"))
    if (colour := parse_colour(css)) and colour.alpha:
        return colour, css
    shade, _, rest = name.partition(" ")
    if shade not in _LIGHTNESS or not (base := named_colour(rest)):
        return None
    hue, saturation, _ = base[0].hsl
    most = 1 if shade in ("bright", "neon", "vivid") else 0.8
    colour = Colour.from_hsl(hue, min(saturation, most), _LIGHTNESS[shade])
    return colour, colour.css


def calm_colour(name: str) -> tuple[Colour, str] | None:
    """The same for a band or a whole page, where CSS's own are too loud."""
    return named_colour(_CALMER.get(name, name))


def colour_names_in(text: str) -> Iterator[tuple[int, int]]:
    """Where colours are named in lower-case text."""
    words, taken = list(_WORD.finditer(text)), 0
    for at, first in enumerate(words):
        for last in reversed(words[at : at + 3]):
            if first.start() >= taken and named_colour(text[first.start() : last.end()]):
                taken = last.end()
                yield first.start(), taken


def family(colour: Colour) -> str:
    """The everyday word for it."""
    hue, _, lightness = colour.hsl
    if colour.chroma < 0.045:
        return "white" if lightness > 0.94 else "black" if lightness < 0.12 else "grey"
    name = next(name for end, name in _HUES if hue < end)
    return "brown" if name == "orange" and lightness < 0.4 else name


def might_be_called(colour: Colour) -> set[str]:
    """Every family that someone might put it in, and "dark" or "light"."""
    hue, saturation, lightness = colour.hsl
    names = {"dark" if colour.is_dark else "light"}
    if colour.chroma < 0.12:
        spans = {"black": (0, 0.25), "grey": (0.18, 0.985), "white": (0.93, 1)}
        names |= {name for name, (least, most) in spans.items() if least <= lightness <= most}
    if colour.chroma >= 0.12 or saturation > 0.25:
        names |= {family(Colour.from_hsl(hue + by, saturation, lightness)) for by in (-10, 0, 10)}
    return names
