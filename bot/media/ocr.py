"""Read the words in a picture, with the models that the `ocr` extra brings."""

import asyncio
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

from bot.core.parts import loading
from bot.media.apart import run_apart
from bot.media.layout import Box, in_lines
from bot.media.photos import upright

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")
INSTALL_HINT = "run “scripts/venv ocr” (or pip install '.[ocr]') in the Pocketdesk folder"
CAVEAT = "I read this by OCR, which can mistake a digit, so check what matters."
LONGEST_SIDE = 2000
_SECONDS_FOR_A_PAGE = 60
_THE_RIGHT_WAY_UP, _LEGIBLE = 0.9, 0.7
_PAPER, _FRAME = 230, 40
# It fills every core and most of a gigabyte.
_one_at_a_time = asyncio.Lock()


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


async def run(job: Callable[[], T], what: str, pages: int = 1) -> T:
    """Do a job that calls `words_in` for so many pages."""
    async with _one_at_a_time:
        return await run_apart(job, what=what, seconds=_SECONDS_FOR_A_PAGE * (pages + 1))


async def read_photo(data: bytes) -> str:
    return await run(partial(_in_photo, data), "that picture")


async def check() -> bool:
    return "1234" in await run(_in_sample, "a sample picture")


def _in_photo(data: bytes) -> str:
    from PIL import Image

    picture = upright(data, LONGEST_SIDE).convert("RGBA")
    return words_in(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture))


def _in_sample() -> str:
    from PIL import Image, ImageDraw

    ImageDraw.Draw(sample := Image.new("RGB", (400, 300), "white")).text(
        (20, 20), "Total 1234", "black", font_size=40
    )
    return words_in(sample)


@cache
def _engine() -> Any:
    with loading("OCR"):
        from rapidocr import RapidOCR

        # Its own turning goes line by line, which can make 006 of 900 and leaves lines unordered.
        return RapidOCR(params={"Global.use_cls": False, "Global.text_score": 0})


def words_in(picture: "Image") -> str:
    """Whichever way up it lies. Blocks."""
    picture = _trimmed(picture.convert("RGB"))
    boxes, sure, is_sideways = _read(picture)
    if is_sideways:
        picture = picture.rotate(90, expand=True)
        boxes, sure, _ = _read(picture)
    if boxes and sure < _THE_RIGHT_WAY_UP and (turned := _read(picture.rotate(180)))[1] > sure:
        boxes, sure, _ = turned
    return in_lines(boxes) if sure >= _LEGIBLE else ""


def _trimmed(picture: "Image") -> "Image":
    """The ink alone, in a white frame: a few words on an empty page are overlooked."""
    from PIL import ImageOps

    ink = picture.crop(picture.convert("L").point(lambda level: level < _PAPER).getbbox())
    return ImageOps.expand(ink, max(_FRAME, max(ink.size) // 6 - min(ink.size) // 2), "white")


def _read(picture: "Image") -> tuple[list[Box], float, bool]:
    """The lines, how sure it is of them, and whether they run up or down."""
    found = _engine()(picture)
    if not getattr(found, "txts", None):
        return [], 0, False
    corners = [[complex(*point) for point in box] for box in found.boxes.tolist()]
    along, down = (sum(box[corner] - box[0] for box in corners) for corner in (1, 3))
    level = abs(along) / along  # A photo is rarely straight.
    boxes = [
        Box(text if score >= _LEGIBLE else "[illegible]", (a + d) / 2 * level, abs(d - a))
        for text, score, (a, _, _, d) in zip(found.txts, found.scores, corners, strict=True)
    ]
    return boxes, sum(found.scores) / len(boxes), abs(down) > abs(along)
