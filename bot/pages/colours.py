"""Colours as CSS writes them: reading, mixing, and WCAG contrast."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tinycss2 import color4

_CANDIDATE = re.compile(
    r"""url\([^)]*\)|"[^"]*"|'[^']*'|--[\w-]+"""  # skipped whole: a name in here is no colour
    r"|(?P<colour>\#[0-9a-f]{3,8}\b|\b(?:rgba?|hsla?|hwb|color)\([^()]*\)|\b[a-z]{3,20}\b(?![-(]))",
    re.I,
)


class Colour(NamedTuple):
    """sRGB, each part from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1

    @classmethod
    def from_hsl(cls, hue: float, saturation: float, lightness: float, alpha: float = 1) -> Colour:
        lightness, saturation = min(1, max(0, lightness)), min(1, max(0, saturation))
        return cls(*colorsys.hls_to_rgb(hue % 360 / 360, lightness, saturation), alpha)

    @property
    def hsl(self) -> tuple[float, float, float]:
        hue, lightness, saturation = colorsys.rgb_to_hls(*self[:3])
        return hue * 360, saturation, lightness

    @property
    def chroma(self) -> float:
        """0 for greys, 1 for the most vivid colours."""
        return max(self[:3]) - min(self[:3])

    @property
    def luminance(self) -> float:
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in self[:3])
        return float(0.2126 * r + 0.7152 * g + 0.0722 * b)

    @property
    def is_dark(self) -> bool:
        """Whether white text reads better on it than black."""
        return self.luminance < 0.179

    @property
    def css(self) -> str:
        parts = self if self.alpha < 1 else self[:3]
        return "#" + "".join(f"{round(part * 255):02x}" for part in parts)

    def with_lightness(self, lightness: float) -> Colour:
        hue, saturation, _ = self.hsl
        return Colour.from_hsl(hue, saturation, lightness, self.alpha)

    def faded(self, alpha: float) -> Colour:
        return self._replace(alpha=alpha)

    def over(self, below: Colour) -> Colour:
        r, g, b = (self[i] * self.alpha + below[i] * (1 - self.alpha) for i in range(3))
        return Colour(r, g, b)

    def contrast(self, backdrop: Colour) -> float:
        darker, lighter = sorted((self.over(backdrop).luminance, backdrop.luminance))
        return (lighter + 0.05) / (darker + 0.05)

    def distance(self, other: Colour) -> float:
        return max(abs(mine - theirs) for mine, theirs in zip(self, other, strict=True))

    def hue_gap(self, other: Colour) -> float:
        return abs((self.hsl[0] - other.hsl[0] + 180) % 360 - 180)

    def readable_on(self, backdrops: Iterable[Colour], ratio: float) -> Colour:
        """The nearest shade of this colour with that contrast, or failing that the best one."""
        return _readable(self.faded(1), frozenset(backdrops), ratio)


WHITE, BLACK = Colour(1, 1, 1), Colour(0, 0, 0)


@lru_cache(maxsize=64)
def _readable(colour: Colour, backdrops: frozenset[Colour], ratio: float) -> Colour:
    steps = sorted(range(101), key=lambda step: abs(step / 100 - colour.hsl[2]))
    shades = [colour, *(colour.with_lightness(step / 100) for step in steps)]
    # The margin survives rounding to eight bits.
    return max(shades, key=lambda shade: min(ratio + 0.05, *map(shade.contrast, backdrops)))


@lru_cache(maxsize=1024)
def parse_colour(css: str) -> Colour | None:
    parsed = color4.parse_color(css)
    if not isinstance(parsed, color4.Color) or parsed.space not in ("srgb", "hsl", "hwb"):
        return None
    r, g, b = (min(1, max(0, part or 0)) for part in parsed.to("srgb").coordinates)
    return Colour(r, g, b, parsed.alpha)


def colours_in(value: str) -> Iterator[tuple[Colour, int, int]]:
    """Each colour written in a CSS value, with its start and end."""
    for match in _CANDIDATE.finditer(value):
        if match["colour"] and (colour := parse_colour(match["colour"])):
            yield colour, match.start(), match.end()
