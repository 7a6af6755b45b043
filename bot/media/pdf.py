"""A PDF's pages as a reader sees them. Everything here blocks."""

import ctypes
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from bot.core.errors import PocketdeskError
from bot.media import ocr
from bot.media.layout import RAISED, Box, in_lines

_A_STAMP, _A_FEW_LINES = 60, 400
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_LINE_OF_A_FIELD = 16
_TYPESETTING = str.maketrans(
    {"\0": "", "\r": "", "\f": "\n", "\2": "-", "\ufffe": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl"}
)


def opened(data: bytes, name: str) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(data)
        pdf.init_forms()
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise PocketdeskError(
                f"{name} is locked with a password. Send an unlocked copy."
            ) from error
        raise PocketdeskError(f"{name} is a damaged PDF, so I can't read it.") from error
    return pdf


def pages(pdf: pdfium.PdfDocument) -> Iterator[tuple[str, bool]]:
    """Each page's text, and whether it is a scan that has more to say."""
    for page in pdf:
        letters = page.get_textpage()
        text = _characters(letters)
        if filled := list(_filled_in(page, text)):
            words = [
                _box(page, word[0], *letters.get_charbox(word.start(), loose=True))
                for word in re.finditer(r"[^\s_]+", text)
            ]
            text = in_lines([*words, *filled])
        else:
            text = _in_paragraphs(letters, text)
        text = _tidy(text)
        yield text, _is_scan(page, len(text))
        page.close()


def scanned(
    data: bytes, name: str, numbers: Sequence[int], on_status: Callable[[str], object]
) -> list[str]:
    """What OCR finds on these pages, beside the text that they have."""
    pdf, found = opened(data, name), []
    for count, number in enumerate(numbers, 1):
        on_status(f"Reading scanned page {count} of {len(numbers)}…")
        page = pdf[number - 1]
        for known in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFPageObj_SetIsActive(known, False)
        picture = page.render(ocr.LONGEST_SIDE / max(page.get_size()), may_draw_forms=False)
        found.append(_tidy(ocr.words_in(picture.to_pil())))
        page.close()
    return found


def _characters(letters: pdfium.PdfTextPage) -> str:
    """One for each of PDFium's, so that an index finds its box. Raised digits are shown raised."""
    shown = [chr(raw.FPDFText_GetUnicode(letters, at)) for at in range(letters.count_chars())]
    last_raised = None
    for found in re.finditer(r"(?=(\S\s{0,2})[0-9])", "".join(shown)):
        before, at = found.span(1)
        _, base, right, top = letters.get_charbox(before, loose=True)
        left, bottom, _, _ = letters.get_charbox(at, loose=True)
        height, rise = top - base, bottom - base
        least, most = (-0.1, 0.1) if before == last_raised else (0.2, 0.8)
        if least * height < rise < most * height and abs(left - right) < 0.2 * height:
            shown[at], last_raised = shown[at].translate(RAISED), at
    return "".join(shown)


def _in_paragraphs(letters: pdfium.PdfTextPage, text: str) -> str:
    """With an empty line wherever the page leaves more room than usual."""
    lines = list(re.finditer(r"\S[^\r\n]*", text))
    levels = [letters.get_charbox(line.start(), loose=True)[1] for line in lines]
    gaps = [abs(above - below) for above, below in pairwise(levels)]
    wide = 1.4 * statistics.median_low(gaps or [0])
    return "".join(
        line[0] + ("\n\n" if gap > wide else "\n")
        for line, gap in zip(lines, [*gaps, 0], strict=False)
    )


def _filled_in(page: pdfium.PdfPage, printed: str) -> Iterator[Box]:
    """Form fields, and words typed over the page."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        mark, place = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        sort, text = raw.FPDFAnnot_GetSubtype(mark), ""
        if sort == raw.FPDF_ANNOT_FREETEXT:
            text = _string(raw.FPDFAnnot_GetStringValue, mark, b"Contents")
        elif sort == raw.FPDF_ANNOT_WIDGET and page.formenv:
            text = _field(page.formenv, mark, printed)
        if text and not raw.FPDFAnnot_GetFlags(mark) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            raw.FPDFAnnot_GetRect(mark, place)
            yield _box(page, text, place.left, place.bottom, place.right, place.top)
        raw.FPDFPage_CloseAnnot(mark)


def _field(form: object, mark: object, printed: str) -> str:
    if raw.FPDFAnnot_GetFormFieldType(form, mark) in _TICKED:
        value = "☒" if raw.FPDFAnnot_IsChecked(form, mark) else "☐"
    else:
        value = _string(raw.FPDFAnnot_GetFormFieldValue, form, mark)
    # A field's own name helps where it is words, unlike "Text12", that the page does not print.
    label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, mark)
    label = label or _string(raw.FPDFAnnot_GetFormFieldName, form, mark).replace("_", " ")
    helps = re.fullmatch(r"[^\d\[]+", label) and label.casefold() not in printed.casefold()
    return f"{value} ({label})" if value and helps else value


def _string(getter: Callable[..., int], *given: object) -> str:
    size = getter(*given, None, 0)
    getter(*given, held := (ctypes.c_ushort * (size // 2))(), size)
    return " ".join(bytes(held).decode("utf-16-le", "replace").rstrip("\0").split())


def _box(page: pdfium.PdfPage, text: str, x1: float, y1: float, x2: float, y2: float) -> Box:
    turn = 1j ** (page.get_rotation() // 90)
    one, other = complex(x1, -y1) * turn, complex(x2, -y2) * turn
    height = min(abs((one - other).imag), _LINE_OF_A_FIELD)
    corner = complex(min(one.real, other.real), min(one.imag, other.imag))
    return Box(text, corner + height / 2 * 1j, height)


def _is_scan(page: pdfium.PdfPage, characters: int) -> bool:
    """A scanner app or a fax may have put a line or two of real text over the picture."""
    if characters > _A_FEW_LINES:
        return False
    if not characters:
        return bool(raw.FPDFPage_CountObjects(page))
    bounds = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    share: float = covered / (page.get_width() * page.get_height())
    return share > (0.1 if characters <= _A_STAMP else 0.5)


def _tidy(page: str) -> str:
    """Undo typesetting: ligatures, and lines that were broken in mid-sentence."""
    page = page.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    page = re.sub(r"[^\S\n]+", " ", page.translate(_TYPESETTING)).replace(" \n", "\n")
    broken = r"(?<=[\w,;])\n(?=[a-z]\w* ?\w)|(?<= (?:at|by|in|is|of|on|to))\n|(?<= (?:the|for))\n"
    return re.sub(broken, " ", page).strip()
