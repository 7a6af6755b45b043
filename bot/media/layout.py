"""What the place of words on a page adds to them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

PAGE_BREAK = "\f"
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
"""For a footnote's mark, so that £500¹ is not £5001."""
STRUCK_OUT = re.compile(r"\[struck out: [^\]]*\]")


class Box(NamedTuple):
    text: str
    start: complex
    """The middle of its left edge: rightwards, and downwards as the imaginary part."""
    height: float


def in_lines(boxes: Iterable[Box]) -> str:
    """Line by line, so that a price or a filled field stands beside its label."""
    lines: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.start.imag):
        first = lines[-1][0] if lines else None
        if first and (box.start - first.start).imag < (box.height + first.height) / 4:
            lines[-1].append(box)
        else:
            lines.append([box])
    return "\n".join(
        " ".join(box.text for box in sorted(line, key=lambda box: box.start.real)) for line in lines
    )


def struck_out(text: str) -> str:
    return f"[struck out: {text.strip().replace(']', ')')}] " if text.strip() else text
