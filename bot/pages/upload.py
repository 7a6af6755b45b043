"""An .html file or a zipped site from elsewhere. Bytes are kept exactly as they came."""

import html
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.core.text import decode_text
from bot.core.translation import _, figure
from bot.pages.freeform.faults import CUT_OFF
from bot.pages.freeform.source import ends_mid_tag
from storage.drafts import Page, Stored, home_first

MOST_BYTES = 5 * 1024 * 1024
MOST_ELEMENTS = 250_000
MOST_FILES = 5000
MOST_UNPACKED = 40 * 1024 * 1024  # so that Telegram takes it back, however badly it packs
_LITTER = re.compile(r"(?i)(?:^|/)(?:__MACOSX/|\._|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)")
# What is no part of a site, and could do harm where the site is published.
_PRIVATE = re.compile(r"(?i)(?:^|/)(node_modules(?=/)|\.(?!htaccess$|nojekyll$|well-known/)[^/]+)")
_ESCAPES = re.compile(r"^/|^\w:|(?:^|/)\.\.(?:/|$)|[\x00-\x1f]")


def is_html_file(name: str, mime: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml")) or mime == "text/html"


def is_zip_file(name: str) -> bool:
    return name.lower().endswith(".zip")


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise PocketdeskError(
            _(
                "{file} is over {most} MB, the most that a draft can be.",
                file=name,
                most=MOST_BYTES >> 20,
            )
        )


def read_upload(name: str, data: bytes) -> Page:
    check_size(name, len(data))
    decoded = decode_text(data, name)
    if not decoded.text.strip():
        raise PocketdeskError(_("{file} is empty.", file=name))
    if decoded.text.startswith("{\\rtf"):
        raise PocketdeskError(
            _("{file} was saved as rich text. Save it again as plain text.", file=name)
        )
    elements = sum(1 for _tag in re.finditer(r"<[a-zA-Z]", decoded.text))
    if elements > MOST_ELEMENTS:
        raise PocketdeskError(
            _(
                "{file} has over {most} elements, too many to edit.",
                file=name,
                most=figure(f"{MOST_ELEMENTS:,}"),
            )
        )
    if not elements:
        raise PocketdeskError(
            _("{file} has no HTML in it. Send it as .txt if it is plain text.", file=name)
        )
    return Page(data, decoded.encoding, fault=CUT_OFF if ends_mid_tag(decoded.text) else "")


def read_zip(name: str, data: bytes) -> tuple[Page, list[str]]:
    """The site with its home page in view, and the names of what was left out."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries, left_out = _entries(name, archive)
            files = {path: _unpacked(archive, entry) for path, entry in entries.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise PocketdeskError(_("{file} is damaged, or is not a zip file.", file=name)) from error
    paths = sorted((path for path in files if is_html_file(path, "")), key=home_first)
    if not paths:
        raise PocketdeskError(
            _("{file} has no .html page in it, and I open a zip only as a site.", file=name)
        )
    home = read_upload(paths[0], files.pop(paths[0]))
    others = {path: Stored(content) for path, content in files.items()}
    for path in paths[1:]:
        with suppress(PocketdeskError):  # One that can't be edited still belongs to the site.
            others[path] = Stored(files[path], read_upload(path, files[path]).encoding)
    return replace(home, path=paths[0], others=others, fault=""), left_out


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path, content in sorted(files.items()):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16  # A web server must read it.
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return data.getvalue()


def _entries(name: str, archive: zipfile.ZipFile) -> tuple[dict[str, zipfile.ZipInfo], list[str]]:
    entries, left_out = {}, []
    for entry in archive.infolist():
        path = _path_of(entry)
        if _ESCAPES.search(path):
            raise PocketdeskError(
                _(
                    "{file} has a path that leads outside it: {path}.",
                    file=name,
                    path=repr(excerpt(path)),
                )
            )
        if path.endswith("/") or _LITTER.search(path):
            continue
        if (private := _PRIVATE.search(path := str(PurePosixPath(path)))) or stat.S_ISLNK(
            entry.external_attr >> 16
        ):
            left_out.append(private[1] if private else path)
        elif entry.flag_bits & 1:
            raise PocketdeskError(_("{file} has a password. Zip it again without one.", file=name))
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise PocketdeskError(
                _("{file} is packed in an unusual way. Zip it again with Deflate.", file=name)
            )
        else:
            entries[path] = entry
    if len(entries) > MOST_FILES:
        raise PocketdeskError(
            _(
                "{file} holds over {most} files, the most a site can have.",
                file=name,
                most=figure(f"{MOST_FILES:,}"),
            )
        )
    if sum(entry.file_size for entry in entries.values()) > MOST_UNPACKED:
        raise PocketdeskError(
            _(
                "{file} unpacks to over {most} MB, the most that a site can be.",
                file=name,
                most=MOST_UNPACKED >> 20,
            )
        )
    # The folder that was zipped is no part of the site's addresses.
    root = os.path.commonpath([str(PurePosixPath(path).parent) for path in entries] or [""])
    inside = {str(PurePosixPath(path).relative_to(root)): each for path, each in entries.items()}
    return inside, list(dict.fromkeys(left_out))


def _path_of(entry: zipfile.ZipInfo) -> str:
    path = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return unicodedata.normalize("NFC", path).replace("\\", "/")


def _unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)  # With no size, a false one would go unheeded.


def name_of(path: str) -> str:
    """A page's name, as its path tells it: "Our team" for our-team.html or our-team/index.html."""
    file = PurePosixPath(path)
    return re.sub(
        "[-_]+", " ", file.parent.name if file.stem == "index" else file.stem
    ).capitalize()


def title_of(page: str) -> str:
    """The page's own title or first heading; empty when it has neither."""
    for tag in ("title", "h1"):
        if found := re.search(rf"(?is)<{tag}\b[^<>]*>(.{{0,500}}?)</{tag}", page):
            title = excerpt(html.unescape(re.sub(r"<[^<>]*>", " ", found[1])))
            if title and title.lower() not in ("document", "untitled"):
                return title
    return ""
