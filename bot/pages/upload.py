"""An .html file from elsewhere. Its bytes are kept exactly; this works out how to read them."""

import html
import re

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.core.text import decode_text
from bot.pages.freeform.source import CUT_OFF, ends_mid_tag
from storage.drafts import Page

MOST_BYTES = 5 * 1024 * 1024
MOST_ELEMENTS = 250_000


def is_html_file(name: str, mime: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml")) or mime == "text/html"


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise PocketdeskError(
            f"{name} is over {MOST_BYTES >> 20} MB, the most that a draft can be."
        )


def read_upload(name: str, data: bytes) -> Page:
    check_size(name, len(data))
    decoded = decode_text(data, name)
    if not decoded.text.strip():
        raise PocketdeskError(f"{name} is empty.")
    if decoded.text.startswith("{\\rtf"):
        raise PocketdeskError(f"{name} was saved as rich text. Save it again as plain text.")
    elements = sum(1 for _ in re.finditer(r"<[a-zA-Z]", decoded.text))
    if elements > MOST_ELEMENTS:
        raise PocketdeskError(f"{name} has over {MOST_ELEMENTS:,} elements, too many to edit.")
    if not elements:
        raise PocketdeskError(f"{name} has no HTML in it. Send it as .txt if it is plain text.")
    return Page(data, decoded.encoding, fault=CUT_OFF if ends_mid_tag(decoded.text) else "")


def title_of(page: str) -> str:
    """The page's own title or first heading; empty when it has neither."""
    for tag in ("title", "h1"):
        if found := re.search(rf"(?is)<{tag}\b[^<>]*>(.{{0,500}}?)</{tag}", page):
            title = excerpt(html.unescape(re.sub(r"<[^<>]*>", " ", found[1])))
            if title and title.lower() not in ("document", "untitled"):
                return title
    return ""
