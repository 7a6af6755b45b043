"""Get the words out of a file: text, code, CSV, HTML, PDF or Word."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from bot.core.errors import PocketdeskError
from bot.core.reply import listed
from bot.core.text import decode_text
from bot.media import ocr
from bot.media.apart import lend, run_apart
from bot.media.archives import check_archive
from bot.media.layout import PAGE_BREAK, RAISED

MAX_CHARACTERS = 2_000_000
MAX_PAGES = 1000
MAX_SCANNED_PAGES = 40
_MOST_OF_A_WORD_FILE = 40_000_000
_MOST_PARAGRAPHS = 200_000
_ONLY_A_STAMP = 100
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_OLD_OR_LOCKED_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
_SAVE_AS = {
    ".numbers": "xlsx",
    **dict.fromkeys((".doc", ".odt", ".pages", ".rtf", ".pptx", ".ppt", ".key"), "PDF"),
}


@dataclass(frozen=True)
class Document:
    """`text` has Unix line ends, and a form feed after each page if it has pages."""

    text: str
    title: str = ""
    caveat: str = ""
    scans: Sequence[int] = ()
    """The pages whose words are in a picture."""


async def read_document(
    data: bytes,
    name: str,
    media_type: str = "",
    charset: str | None = None,
    on_status: Callable[[str], object] = lambda _: None,
) -> Document:
    if better := _SAVE_AS.get(PurePosixPath(name).suffix.lower()):
        raise PocketdeskError(f"I can't read {name}. Export it as {better} and send that.")
    job = partial(_extract, data, name, media_type, charset)
    document = await run_apart(job, what=name, gigabytes=1)
    if not document.scans:
        return document
    pages = document.text.split(PAGE_BREAK)
    if not ocr.is_installed():
        remedy = f"To have scans read, {ocr.INSTALL_HINT}."
        if len(document.scans) == len(pages) - 1 and max(map(len, pages)) < _ONLY_A_STAMP:
            raise PocketdeskError(f"{name} is a scan, which I can't read yet. {remedy}")
        caveat = f"I can't read the scan on {_pages(document.scans)}. {remedy}"
        return replace(document, caveat=f"{caveat} {document.caveat}".strip())
    read, unread = document.scans[:MAX_SCANNED_PAGES], document.scans[MAX_SCANNED_PAGES:]
    found = await ocr.run(partial(_scanned, data, name, read, lend(on_status)), name, len(read))
    for number, words in zip(read, found, strict=True):
        pages[number - 1] = f"{words}\n{pages[number - 1]}".strip()
    if not any(pages):
        raise PocketdeskError(f"{name} is a scan in which I can make out no words.")
    caveats = [ocr.CAVEAT] if any(found) else []
    if blank := [number for number, words in zip(read, found, strict=True) if not words]:
        caveats.append(f"I can make out no words in the picture on {_pages(blank)}.")
    if unread:
        caveats.append(f"I read {len(read)} scanned pages at most, so not {_pages(unread)}.")
    return Document(PAGE_BREAK.join(pages), caveat=" ".join([*caveats, document.caveat]).strip())


def _pages(numbers: Sequence[int]) -> str:
    shown = list(map(str, numbers[:5])) + [f"{len(numbers) - 5} more"] * (len(numbers) > 5)
    return f"pages {listed(shown)}" if numbers[1:] else f"page {numbers[0]}"


def _extract(data: bytes, name: str, media_type: str, charset: str | None) -> Document:
    if not data.strip():
        raise PocketdeskError(f"{name} is empty.")
    if data[:1024].lstrip().startswith(b"%PDF-"):
        document = _from_pdf(data, name)
    elif data.startswith(b"PK") and b"word/document" in data:
        document = _from_word(data, name)
    elif data.startswith(_OLD_OR_LOCKED_OFFICE_FILE):
        raise PocketdeskError(f"{name} is locked with a password, or in an old Office format.")
    elif media_type in _HTML_TYPES or re.match(rb"(?i)\s*<(!doctype html|html)", data[:200]):
        document = _from_html(data, name, charset)
    else:
        document = _from_text(data, name, charset)
    if not (document.text.strip() or document.scans):
        raise PocketdeskError(f"{name} has no text in it.")
    if len(document.text) > MAX_CHARACTERS:
        raise _too_long(name)
    return document


def _too_long(name: str) -> PocketdeskError:
    return PocketdeskError(
        f"{name} is too long. I read up to {MAX_CHARACTERS:,} characters or {MAX_PAGES:,} pages."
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
    for raised in tree.iterfind(".//sup"):
        for part in raised.iter():
            part.text = part.text and part.text.translate(RAISED)
    title = tree.findtext(".//title") or tree.findtext(".//h1") or ""
    text = trafilatura.extract(tree, include_comments=False, favor_recall=True) or ""
    if not text.strip() or (len(text) < 200 and re.search(r"(?i)enable javascript", text)):
        raise PocketdeskError(f"{name} has no text that I can read. It may need JavaScript.")
    return Document(text, title.strip())


def _from_pdf(data: bytes, name: str) -> Document:
    from bot.media import pdf

    opened = pdf.opened(data, name)
    if len(opened) > MAX_PAGES:
        raise _too_long(name)
    text, scans, blank = "", [], 0
    for number, (page, is_scan) in enumerate(pdf.pages(opened), 1):
        text += page + PAGE_BREAK
        scans += [number] * is_scan
        blank += not (page or is_scan)
        if len(text) > MAX_CHARACTERS:
            raise _too_long(name)
    caveat = f"I found no text on {blank} of its {len(opened)} pages." if blank else ""
    return Document(text, caveat=caveat, scans=scans)


def _scanned(
    data: bytes, name: str, numbers: Sequence[int], on_status: Callable[[str], object]
) -> list[str]:
    from bot.media import pdf  # Only the job's process loads it.

    return pdf.scanned(data, name, numbers, on_status)


def _from_word(data: bytes, name: str) -> Document:
    from zipfile import BadZipFile

    from bot.media.word import WordFile

    check_archive(data, name, _MOST_OF_A_WORD_FILE)
    try:
        file = WordFile(data)
        if file.paragraphs > _MOST_PARAGRAPHS:
            raise _too_long(name)
        return Document(file.text())
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise PocketdeskError(f"{name} is a damaged Word file, so I can't read it.") from error
