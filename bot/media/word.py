"""A Word file as a reader of its pages sees it. Everything here blocks.

python-docx opens it. Its own text would leave out notes, list numbers, text boxes and tracked
insertions, and would run a raised digit into the figure before it.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE as RELATED
from docx.oxml.ns import nsmap, qn
from docx.oxml.parser import parse_xml
from docx.package import Package

from bot.media.layout import PAGE_BREAK, RAISED, struck_out

Element = Any
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "instrText", "sectPr"}
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A text box, and the parts of an equation.
_AROUND = {"txbxContent": "\n{}", "num": " {}/", "den": "{} ", "sup": "^{} ", "sub": "_{} "}
_WINGDINGS = {"F06F": "☐", "F0A8": "☐", "F078": "☒", "F0FD": "☒", "F0FE": "☒", "F0FC": "✓"}
_SHIFTED = {"superscript": RAISED, "subscript": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")}
_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)
_MOST_COLUMNS, _LEVELS = 64, 9


def _value(element: Element, path: str, otherwise: str = "") -> str:
    """A setting that is there with no value is on."""
    found = None if element is None else element.find(path, nsmap)
    return otherwise if found is None else str(found.get(qn("w:val"), "1"))


def _is_on(value: str) -> bool:
    return value not in ("", "0", "false", "off")


def _by(parent: Element, tag: str, key: str) -> dict[str, Element]:
    children = () if parent is None else parent.iterfind(tag, nsmap)
    return {child.get(qn(key)): child for child in children}


def _numeral(number: int, style: str) -> str:
    shown = ""
    if style.endswith("Letter") and 0 < number < 1000:
        shown = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 4000:
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            shown += letters * times
    return (shown.upper() if style.startswith("upper") else shown) or str(number)


class WordFile:
    def __init__(self, data: bytes) -> None:
        self._package = Package.open(io.BytesIO(data))
        self._main = self._package.main_document_part
        self._root = parse_xml(self._main.blob)
        self._styles = _by(self._part(RELATED.STYLES), "w:style", "w:styleId")
        self._lists = _Lists(self._part(RELATED.NUMBERING))
        self._notes = {
            "footnoteReference": _by(self._part(RELATED.FOOTNOTES), "w:footnote", "w:id"),
            "endnoteReference": _by(self._part(RELATED.ENDNOTES), "w:endnote", "w:id"),
        }
        self._notes_met: dict[str, int] = defaultdict(int)
        self._notes_due: list[str] = []

    @property
    def paragraphs(self) -> int:
        return sum(1 for _ in self._root.iter(qn("w:p")))

    def text(self) -> str:
        """With page breaks only if Word left its own, and they add up to its count of pages."""
        top, bottom = self._margin("header"), self._margin("footer")
        text = f"{top}\n\n{self._inside(self._root).strip(chr(10))}\n\n{bottom}".strip("\n")
        text = re.sub(r"\n{3,}", "\n\n", text)
        about = self._part(RELATED.EXTENDED_PROPERTIES, self._package)
        counted = about is not None and about.findtext("{*}Pages")
        if PAGE_BREAK in text and counted == str(text.count(PAGE_BREAK) + 1):
            return text + PAGE_BREAK
        return text.replace(PAGE_BREAK, "")

    def _part(self, relation: str, owner: Any = None) -> Element:
        related = (each for each in (owner or self._main).rels.values() if each.reltype == relation)
        return next((parse_xml(each.target_part.blob) for each in related), None)

    def _margin(self, sort: str) -> str:
        """Every header or footer that some page shows, once."""
        has_even = _is_on(_value(self._part(RELATED.SETTINGS), "w:evenAndOddHeaders"))
        parts = []
        for used in self._root.iter(qn(f"w:{sort}Reference")):
            has_first = _is_on(_value(used.getparent(), "w:titlePg"))
            if {"first": has_first, "even": has_even}.get(used.get(qn("w:type")), True):
                parts.append(self._main.related_parts[used.get(qn("r:id"))])
        texts = (self._inside(parse_xml(part.blob)).strip() for part in dict.fromkeys(parts))
        return "\n".join(dict.fromkeys(texts)).strip()

    def _inside(self, element: Element) -> str:
        return "".join(map(self._shown, element.iterchildren("{*}*")))

    def _shown(self, element: Element) -> str:
        match tag := element.tag.rpartition("}")[2]:
            case "t":
                return element.text or ""
            case "p":
                return self._paragraph(element)
            case "r":
                return self._run(element)
            case "tbl":
                return "".join(self._rows(element))
            case "sym":
                return _WINGDINGS.get(element.get(qn("w:char"), "").upper(), " ")
            case "checkBox":
                ticked = _value(element, "w:checked", _value(element, "w:default"))
                return "☒" if _is_on(ticked) else "☐"
            case "lastRenderedPageBreak":
                return PAGE_BREAK
        if tag in self._notes:
            return self._note(tag, element.get(qn("w:id")))
        if tag in _UNSEEN or tag in _SIGNS:
            return _SIGNS.get(tag, "")
        return _AROUND.get(tag, "{}").format(self._inside(element))

    def _setting(self, element: Element, path: str) -> str:
        """Of a run (rPr/…) or a paragraph (pPr/…): its own, else that of its style."""
        style = _value(element, f"w:{path[0]}Pr/w:{path[0]}Style")
        for _ in range(_LEVELS):  # Styles can be based on each other in a ring.
            if (found := _value(element, "w:" + path.replace("/", "/w:"))) or not style:
                break
            element = self._styles.get(style)
            style = _value(element, "w:basedOn")
        return found

    def _run(self, run: Element) -> str:
        if run.find(qn("w:rPr")) is None:
            return self._inside(run)
        if _is_on(self._setting(run, "rPr/vanish")):
            return ""
        text = self._inside(run).translate(_SHIFTED.get(self._setting(run, "rPr/vertAlign"), {}))
        is_struck = any(_is_on(self._setting(run, f"rPr/{line}")) for line in ("strike", "dstrike"))
        return struck_out(text) if is_struck else text

    def _paragraph(self, paragraph: Element) -> str:
        text = self._inside(paragraph)
        if not text and paragraph.find("w:pPr/w:rPr/w:del", nsmap) is not None:
            return ""
        label = self._lists.next_label(
            self._setting(paragraph, "pPr/numPr/numId"),
            int(self._setting(paragraph, "pPr/numPr/ilvl") or 0),
        )
        is_heading = self._setting(paragraph, "pPr/outlineLvl") not in ("", "9")
        start = PAGE_BREAK * text.startswith(PAGE_BREAK) + "\n" * is_heading
        notes, self._notes_due = "".join(self._notes_due), []
        return f"{start}{label}{text.removeprefix(PAGE_BREAK)}\n{notes}"

    def _note(self, sort: str, key: str) -> str:
        """Its mark. The note follows the paragraph, so that the two are read together."""
        self._notes_met[sort] += 1
        number = self._notes_met[sort]
        is_footnote = sort.startswith("foot")
        mark = str(number).translate(RAISED) if is_footnote else f"[{_numeral(number, 'Roman')}]"
        if (note := self._notes[sort].pop(key, None)) is not None:
            due, self._notes_due = self._notes_due, []
            self._notes_due = [*due, f"{mark} {' '.join(self._inside(note).split())}\n"]
        return mark

    def _rows(self, table: Element) -> Iterator[str]:
        """Each cell stays under its heading, and one merged downwards is repeated."""
        above: list[str] = []
        for row in _own(table, "w:tr"):
            if row.find("w:trPr/w:del", nsmap) is not None:
                continue
            cells = [""] * min(int(_value(row, "w:trPr/w:gridBefore", "0")), _MOST_COLUMNS)
            turns_page = False
            for cell in _own(row, "w:tc"):
                text = self._inside(cell)
                turns_page |= PAGE_BREAK in text
                if _value(cell, "w:tcPr/w:vMerge", "restart") != "restart":
                    text = "".join(above[len(cells) : len(cells) + 1])
                span = min(int(_value(cell, "w:tcPr/w:gridSpan", "1")), _MOST_COLUMNS)
                cells += [" ".join(text.split()), *[""] * (span - 1)]
            above = cells
            yield f"{PAGE_BREAK * turns_page}{' | '.join(cells)}\n"


def _own(parent: Element, tag: str) -> Iterator[Element]:
    """Its rows or cells, also those inside a content control, but none of an inner table."""
    for child in parent:
        yield from [child] if child.tag == qn(tag) else _own(child, tag)


class _Lists:
    """The numbers that Word puts before paragraphs, which the file does not hold as text."""

    def __init__(self, numbering: Element) -> None:
        self._lists = _by(numbering, "w:num", "w:numId")
        self._designs = _by(numbering, "w:abstractNum", "w:abstractNumId")
        self._by_style = {_value(each, "w:styleLink"): each for each in self._designs.values()}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, key: str, depth: int) -> str:
        design = self._designs.get(_value(self._lists.get(key), "w:abstractNumId"))
        if design is None or not 0 <= depth < _LEVELS:
            return ""
        if linked := _value(design, "w:numStyleLink"):
            design = self._by_style.get(linked, design)
        changes = _by(self._lists[key], "w:lvlOverride", "w:ilvl")
        levels = _by(design, "w:lvl", "w:ilvl")
        for change in changes.values():
            levels |= _by(change, "w:lvl", "w:ilvl")
        counts, level = self._counts[design], levels.get(str(depth))

        def first(at: int) -> int:
            usual = _value(levels.get(str(at)), "w:start", "1")
            return int(_value(changes.get(str(at)), "w:startOverride", usual))

        def numeral(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = (
                "" if _is_on(_value(level, "w:isLgl")) else _value(levels.get(str(at)), "w:numFmt")
            )
            return _numeral(counts.setdefault(at, first(at)), style)

        restarts = _value(changes.get(str(depth)), "w:startOverride")
        is_new = depth not in counts or (restarts and (key, depth) not in self._begun)
        counts[depth] = first(depth) if is_new else counts[depth] + 1
        self._begun.add((key, depth))
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)
        if _value(level, "w:numFmt") == "bullet":
            return "• "
        return (re.sub(r"%([1-9])", numeral, _value(level, "w:lvlText")[:100]) + " ").lstrip()
