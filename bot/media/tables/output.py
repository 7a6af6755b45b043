"""An answer as a picture or as a file."""

import csv
import io
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from bot.core.reply import excerpt
from bot.media.tables.column import Column
from bot.media.tables.doubt import Picks
from bot.media.tables.figures import MOST_LINES, Figures
from bot.media.tables.table import Table

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont, ImageFont

Cell = str | Decimal | date | None
_WIDTH, _MARGIN, _LINE = 1200, 48, 52
_COLOURS = ("#2f6fb3", "#3a9a6b", "#8a63b8")
_BELOW_NOUGHT, _INK = "#c8553d", "#1d2430"
_MOST_PANELS = 4


def chart(all_figures: Sequence[Figures]) -> bytes:
    """Bars with their names and figures. Each currency has a panel and a scale of its own."""
    from PIL import Image, ImageDraw

    panels = [
        (figures.heading, [each for each in figures.parts if each.unit == unit])
        for figures in all_figures
        for unit in dict.fromkeys(each.unit for each in figures.parts)
    ][:_MOST_PANELS]
    height = _MARGIN + sum(_LINE * (2 + min(len(bars), MOST_LINES + 1)) for _, bars in panels)
    picture = Image.new("RGB", (_WIDTH, height), "white")
    draw, font, top = ImageDraw.Draw(picture), _font(26), _MARGIN
    drawn = [bar for _, bars in panels for bar in bars[:MOST_LINES]]
    left = _MARGIN + 20 + max(draw.textlength(excerpt(bar.label, 30), font) for bar in drawn)
    room = _WIDTH - _MARGIN - 14 - left - max(draw.textlength(bar.figure, font) for bar in drawn)
    for number, (heading, bars) in enumerate(panels):
        title = excerpt(heading, 100)
        size = int(34 * (_WIDTH - 2 * _MARGIN) / draw.textlength(title, _font(34)))
        draw.text((_MARGIN, top), title, _INK, _font(min(size, 34)))
        values = [0, *(float(bar.value or 0) for bar in drawn if bar.unit == bars[0].unit)]
        scale = max(room, 1) / (max(values) - min(values) or 1)
        nought, top = left - min(values) * scale, top + _LINE * 3 // 2
        for bar in bars[:MOST_LINES]:
            start, end = sorted((nought, nought + float(bar.value or 0) * scale))
            colour = _BELOW_NOUGHT if start < nought else _COLOURS[number % len(_COLOURS)]
            draw.text((left - 20, top + 18), excerpt(bar.label, 30), _INK, font, "rm")
            draw.rectangle((start, top, end, top + 36), colour)
            draw.text((end + 14, top + 18), bar.figure, _INK, font, "lm")
            top += _LINE
        if more := len(bars[MOST_LINES:]):
            draw.text((left, top), f"and {more:,} more, not drawn", _INK, font)
        top += _LINE // 2 + _LINE * bool(more)
    picture.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def _font(size: int) -> "FreeTypeFont | ImageFont":
    """Pillow's own has no accents or currency signs, so the system's comes first."""
    from PIL import ImageFont

    for name in "DejaVuSans.ttf", "Arial.ttf", "LiberationSans-Regular.ttf", "NotoSans-Regular.ttf":
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)


def rows_of(table: Table, all_figures: Sequence[Figures], picks: Picks) -> list[Sequence[Cell]]:
    """The groups if there are any, else the rows behind the answer, under a header."""
    if by := all_figures[0].query.by:
        parts = ((*each, figures.heading) for figures in all_figures for each in figures.parts)
        return [[by.name, "Figure", "Unit", "Of"], *parts]
    rows = list(dict.fromkeys(row for figures in all_figures for row in figures.rows))
    rows = rows if all_figures[0].query.order else sorted(rows)
    columns = [column for column in table.columns if column.key]
    typed = [_typed(table, column, picks) for column in columns]
    return [[c.name for c in columns], *([cells[row] for cells in typed] for row in rows)]


def _typed(table: Table, column: Column, picks: Picks) -> Sequence[Cell]:
    """A cell stays text where a number or a date would lose its currency or its time."""
    values: Sequence[Cell] = column.cells
    if column.kind == "date" and ":" not in column.sample[0]:
        values = table.dates(column, picks)
    elif column.kind == "number" and column.numbers.units in ("", *"£$€₹¥"):
        values = column.numbers.values
    return [
        cell if value is None else value for cell, value in zip(column.cells, values, strict=True)
    ]


def as_workbook(rows: Sequence[Sequence[Cell]]) -> bytes:
    import xlsxwriter

    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(
        saved := io.BytesIO(), options | {"default_date_format": "yyyy-mm-dd"}
    ) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # "{=…}" too
        sheet.set_column(0, len(rows[0]) - 1, 18)
        sheet.freeze_panes(1, 0)
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row, None if at else book.add_format({"bold": True}))
    return saved.getvalue()


def as_csv(rows: Sequence[Sequence[Cell]]) -> bytes:
    def inert(cell: Cell) -> Cell:
        is_a_formula = isinstance(cell, str) and cell.lstrip().startswith((*"=+-@",))
        return f"'{cell}" if is_a_formula else cell

    csv.writer(saved := io.StringIO()).writerows(map(inert, row) for row in rows)
    return saved.getvalue().encode("utf-8-sig")
