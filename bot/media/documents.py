"""Get the words out of a file: text, code, CSV, HTML, PDF or Word."""

import io
import re
import zipfile
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from xml.etree import ElementTree

from bot.core.errors import PocketdeskError
from bot.core.parts import failed_to_load
from bot.core.text import decode_text
from bot.media.apart import run_apart

MAX_CHARACTERS = 2_000_000
MAX_PAGES = 500
PAGE_BREAK = "\f"
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SAVE_AS = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "CSV"),
    **dict.fromkeys((".doc", ".odt", ".pages", ".rtf", ".pptx", ".ppt", ".key"), "PDF"),
}


@dataclass(frozen=True)
class Document:
    """`text` has Unix line ends, and a form feed after each page of a PDF."""

    text: str
    title: str = ""
    caveat: str = ""


async def read_document(data: bytes, name: str) -> Document:
    if better := _SAVE_AS.get(PurePosixPath(name).suffix.lower()):
        raise PocketdeskError(f"I can't read {name}. Export it as {better} and send that.")
    return await run_apart(partial(extract, data, name), what=name, seconds=120)


def extract(data: bytes, name: str, media_type: str = "", charset: str | None = None) -> Document:
    """Blocks, for long on a hostile file; call it through `run_apart`."""
    if not data.strip():
        raise PocketdeskError(f"{name} is empty.")
    if data[:1024].lstrip().startswith(b"%PDF-"):
        document = _from_pdf(data, name)
    elif data.startswith(b"PK") and b"word/document.xml" in data:
        document = _from_word(data, name)
    elif media_type in _HTML_TYPES or re.match(rb"(?i)\s*<(!doctype html|html)", data[:200]):
        document = _from_html(data, name, charset)
    else:
        document = _from_text(data, name, charset)
    if not document.text.strip():
        raise PocketdeskError(f"{name} has no text in it.")
    if len(document.text) > MAX_CHARACTERS:
        raise _too_long(name)
    return document


def _too_long(name: str) -> PocketdeskError:
    return PocketdeskError(
        f"{name} is too long. I read up to {MAX_CHARACTERS:,} characters or {MAX_PAGES} pages."
    )


def _from_text(data: bytes, name: str, charset: str | None) -> Document:
    decoded = decode_text(data, name, charset)
    text = re.sub(r"\r+\n|[\r\f\x85\u2028\u2029]", "\n", decoded.text).rstrip("\x1a")
    text = re.sub(r"\x1b\[[0-9;]*m", "", text)  # A log's colours.
    caveat = f"It isn't UTF-8, so I read it as {decoded.encoding}." if decoded.guessed else ""
    return Document(text.replace("\ufeff", ""), caveat=caveat)


def _from_html(data: bytes, name: str, charset: str | None) -> Document:
    import trafilatura

    html = decode_text(data, name, charset, exact=False).text
    if (tree := trafilatura.load_html(html if "<html" in html else f"<html>{html}</html>")) is None:
        raise PocketdeskError(f"{name} has no text in it.")
    title = tree.findtext(".//title") or tree.findtext(".//h1") or ""
    text = trafilatura.extract(tree, include_comments=False, favor_recall=True) or ""
    if not text.strip() or (len(text) < 200 and re.search(r"(?i)enable javascript", text)):
        raise PocketdeskError(f"{name} has no text that I can read. It may need JavaScript.")
    return Document(text, title.strip())


def _from_pdf(data: bytes, name: str) -> Document:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, PyPdfError

    try:
        pdf = PdfReader(io.BytesIO(data))
        if pdf.is_encrypted and not pdf.decrypt(""):
            raise PocketdeskError(f"{name} is locked with a password. Send an unlocked copy.")
        if len(pdf.pages) > MAX_PAGES:
            raise _too_long(name)
        pages = [_tidy(page.extract_text()) for page in pdf.pages]
    except DependencyError as error:
        raise failed_to_load("What decrypts PDFs", error) from error
    except PyPdfError as error:
        raise PocketdeskError(f"{name} is a damaged PDF, so I can't read it.") from error
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise PocketdeskError(f"{name} holds only pictures, like a scan. I can't read those.")
    caveat = f"I found no text on {blank} of its {len(pages)} pages." if blank else ""
    return Document("".join(page + PAGE_BREAK for page in pages), caveat=caveat)


def _tidy(page: str) -> str:
    """Undo typesetting: ligatures, and lines that were broken in mid-sentence."""
    page = page.encode("utf-8", "replace").decode()
    page = page.translate({0: "", 12: "\n", 0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl"})
    page = re.sub(r"[^\S\n]+", " ", page).replace(" \n", "\n")
    return re.sub(r"(?<=[\w,;])\n(?=[a-z])", " ", page).strip()


def _from_word(data: bytes, name: str) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if archive.getinfo("word/document.xml").file_size > 20 * MAX_CHARACTERS:
                raise _too_long(name)
            root = ElementTree.fromstring(archive.read("word/document.xml"))
    except (zipfile.BadZipFile, KeyError, ElementTree.ParseError) as error:
        raise PocketdeskError(f"{name} is a damaged Word file, so I can't read it.") from error
    return Document(_word_text(root))


def _word_text(element: ElementTree.Element) -> str:
    tag = element.tag.removeprefix(_WORD)
    if tag == "t":
        return element.text or ""
    if tag == "tr":
        cells = element.iterfind(f"{_WORD}tc")
        return " | ".join(" ".join(_word_text(cell).split()) for cell in cells) + "\n"
    return "".join(map(_word_text, element)) + {"p": "\n", "br": "\n", "tab": " "}.get(tag, "")
