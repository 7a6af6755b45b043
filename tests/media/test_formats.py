"""What the bot reads of a file is what a person sees in it."""

import io
import zipfile

import pytest
from docx.opc.constants import RELATIONSHIP_TYPE as RELATED
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, read_object

from bot.core.errors import PocketdeskError
from bot.media import documents, ocr
from bot.media.documents import read_document
from bot.media.word import WordFile
from tests.support.files import pdf, printed, scan, word

W = nsdecls("w")


def body(*elements):
    def build(document):
        for xml in elements:
            (element,) = parse_xml(f"<w:body {W}>{xml}</w:body>")
            document.element.body.insert(-1, element)

    return build


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def repacked(data, name, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old:
        with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
            for each in old.namelist():
                new.writestr(each, change(old.read(each)) if each == name else old.read(each))
        return saved.getvalue()


@pytest.mark.parametrize(
    ("inside", "seen"),
    [
        (run("3") + "<w:r><w:noBreakHyphen/><w:softHyphen/></w:r>" + run("5 days"), "3-5 days"),
        (run("£500") + run("1", "<w:vertAlign w:val='superscript'/>"), "£500¹"),
        (run("£90", "<w:strike/>") + run("£70", "<w:strike w:val='0'/>"), "[struck out: £90] £70"),
        (run("60") + run("0", "<w:vanish/>"), "60"),
        (f"<w:del>{run('30')}</w:del><w:ins>{run('60')}</w:ins>", "60"),
        (
            f"<w:sdt><w:sdtContent><w:hyperlink>{run('Jo')}</w:hyperlink></w:sdtContent></w:sdt>",
            "Jo",
        ),
        (f"{run('5')}<w:r><w:txbxContent><w:p>{run('7')}</w:p></w:txbxContent></w:r>", "5\n7"),
        ("<w:r><w:sym w:font='Wingdings' w:char='F0FE'/></w:r>" + run(" Pets"), "☒ Pets"),
    ],
)
def test_a_line_of_a_word_file(inside, seen):
    assert WordFile(word(build=body(f"<w:p>{inside}</w:p>"))).text() == seen


async def test_a_word_file_keeps_its_margins_notes_numbers_and_columns():
    def build(document):
        section = document.sections[0]
        section.header.paragraphs[0].text = "Invoice 7781"
        section.footer.paragraphs[0].text = "Pay by May"
        section.first_page_header.paragraphs[0].text = "Switched off"
        for text in ("Book", "Pay"):
            document.add_paragraph(text, "List Number")
        document.add_paragraph("Towel", "List Bullet")
        table = document.add_table(3, 3)
        table.cell(1, 0).merge(table.cell(1, 1))
        table.cell(1, 2).merge(table.cell(2, 2))
        cells = {(0, 0): "Item", (0, 1): "Jan", (0, 2): "Feb", (1, 0): "Rent", (1, 2): "900"}
        for place, text in (cells | {(2, 0): "Gas", (2, 1): "40"}).items():
            table.cell(*place).text = text
        note = f"<w:footnotes {W}><w:footnote w:id='7'><w:p>{run('Refundable')}</w:p></w:footnote>"
        part = Part(PackURI("/word/footnotes.xml"), "text/xml", f"{note}</w:footnotes>".encode())
        document.part.relate_to(part, RELATED.FOOTNOTES)
        body(f"<w:p>{run('£500')}<w:r><w:footnoteReference w:id='7'/></w:r></w:p>")(document)

    assert (await read_document(word(build=build), "fees.docx")).text == (
        "Invoice 7781\n\n1. Book\n2. Pay\n• Towel\n"
        "Item | Jan | Feb\nRent |  | 900\nGas | 40 | 900\n"
        "£500¹\n¹ Refundable\n\nPay by May"
    )


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.lists(st.integers(0, 3), max_size=3), min_size=1, max_size=3))
def test_clauses_are_numbered_as_word_numbers_them(outline):
    depths, labels = [], []
    for a, clauses in enumerate(outline, 4):
        depths, labels = [*depths, 0], [*labels, f"{a}."]
        for b, points in enumerate(clauses, 1):
            depths += [1] + [2] * points
            labels += [f"{a}.{b}", *("(i)", "(ii)", "(iii)")[:points]]
    levels = "".join(
        f"<w:lvl w:ilvl='{depth}'><w:start w:val='{start}'/><w:numFmt w:val='{style}'/>"
        f"<w:lvlText w:val='{label}'/></w:lvl>"
        for depth, (start, style, label) in enumerate(
            [(4, "decimal", "%1."), (1, "decimal", "%1.%2"), (1, "lowerRoman", "(%3)")]
        )
    )
    design = f"<w:abstractNum {W} w:abstractNumId='99'>{levels}</w:abstractNum>"

    def build(document):
        numbering = document.part.numbering_part.element
        numbering.insert(0, parse_xml(design))
        key = numbering.add_num(99).numId
        for depth in depths:
            numbered = f"<w:numPr><w:ilvl w:val='{depth}'/><w:numId w:val='{key}'/></w:numPr>"
            body(f"<w:p><w:pPr>{numbered}</w:pPr>{run('x')}</w:p>")(document)

    assert WordFile(word(build=build)).text().splitlines() == [f"{label} x" for label in labels]


@pytest.mark.parametrize(("counted", "text"), [(b"2", "One\n\fTwo\f"), (b"3", "One\nTwo")])
def test_a_word_file_has_pages_only_where_its_breaks_add_up(counted, text):
    data = word("One", build=body(f"<w:p><w:r><w:lastRenderedPageBreak/></w:r>{run('Two')}</w:p>"))
    data = repacked(data, "docProps/app.xml", lambda x: x.replace(b"Pages>1", b"Pages>" + counted))
    assert WordFile(data).text() == text


def changed(data, change):
    change(writer := PdfWriter(clone_from=io.BytesIO(data)))
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


async def test_a_filled_form_has_each_value_beside_its_label():
    def fill(writer):
        fields = ArrayObject()
        for field in (
            b"/FT /Tx /T (Text1) /V (Jo Bloggs) /Rect [110 796 200 810]",
            b"/FT /Tx /T (per_month) /V (950) /Rect [110 772 200 786]",
            b"/FT /Btn /T (B3) /V /On /AS /On /AP << /N << /On << >> >> >> /Rect [70 750 80 760]",
            b"/FT /Tx /T (Text4) /V (Unseen) /F 2 /Rect [110 700 200 714]",
        ):
            widget = read_object(io.BytesIO(b"<< /Subtype /Widget " + field + b" >>"), writer)
            fields.append(writer.add_annotation(0, widget).indirect_reference)
        form = DictionaryObject({NameObject("/Fields"): fields})
        writer.root_object[NameObject("/AcroForm")] = form
        writer.add_annotation(0, FreeText(text="1 May", rect=(110, 724, 200, 738)))

    form = changed(pdf("Name: ____\n\nRent:\n\nPets\n\nDate:"), fill)
    assert (await read_document(form, "form.pdf")).text == (
        "Name: Jo Bloggs\nRent: 950 (per month)\nPets ☒\nDate: 1 May\f"
    )


async def test_a_raised_mark_does_not_join_the_figure_in_a_pdf_or_on_the_web():
    def write(writer):
        content = writer.pages[0].get_contents()
        content.set_data(
            b"BT /F1 10 Tf 40 800 Td (Deposit 500) Tj /F1 7 Tf 4 Ts (12) Tj"
            b" /F1 10 Tf 0 Ts ( or 1,250.75) Tj ET"
        )
        writer.pages[0].replace_contents(content)

    read = await read_document(changed(pdf(""), write), "a.pdf")
    assert read.text.split() == ["Deposit", "500¹²", "or", "1,250.75"]
    page = (
        b"<html><body><p>The deposit is 500<sup><a href='#n'>1</a></sup> in all.</p></body></html>"
    )
    assert "500¹in" in "".join((await read_document(page, "a.html")).text.split())


async def test_without_ocr_a_scan_is_called_one(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    scanned = scan(printed("The rent is 900"))
    with pytest.raises(PocketdeskError, match=r"a.pdf is a scan.*scripts/venv ocr"):
        await read_document(scanned, "a.pdf")
    mixed = changed(pdf("Dear Jo"), lambda writer: writer.append(io.BytesIO(scanned)))
    assert "can't read the scan on page 2" in (await read_document(mixed, "a.pdf")).caveat


@pytest.mark.needs("ocr")
async def test_scans_are_read_whichever_way_up_and_those_past_the_limit_are_named(monkeypatch):
    monkeypatch.setattr(documents, "MAX_SCANNED_PAGES", 2)
    slip = printed("Rent\t900", "Deposit\t1,250")

    def add(writer):
        for angle in (90, 180, 0):
            writer.append(io.BytesIO(scan(slip.rotate(angle, expand=True), "App")))

    read = await read_document(changed(pdf("Dear Jo"), add), "a.pdf")
    assert read.text.split("\f") == ["Dear Jo", *["Rent 900\nDeposit 1,250\nApp"] * 2, "App", ""]
    assert "OCR" in read.caveat
    assert "so not page 4" in read.caveat


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda xml: xml + b" " * 41_000_000, "too large once unpacked"),
        (lambda xml: xml.replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 200_001), "too long"),
        (lambda xml: xml[:-9], "damaged Word file"),
    ],
)
async def test_a_word_file_past_a_limit_is_refused(change, complaint):
    with pytest.raises(PocketdeskError, match=complaint):
        await read_document(repacked(word("Hello"), "word/document.xml", change), "a.docx")


async def test_a_pdf_of_too_many_pages_is_refused():
    with pytest.raises(PocketdeskError, match="1,000 pages"):
        await read_document(pdf(*["x"] * 1001), "a.pdf")
