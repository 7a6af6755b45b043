"""Read a web address as text."""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from bot.media.documents import read_document
from bot.tools.web.fetch import Fetcher


@dataclass(frozen=True)
class WebPage:
    title: str
    url: str
    text: str
    caveat: str = ""


async def read_page(url: str, fetcher: Fetcher) -> WebPage:
    """Fetch a page, text file or PDF. The result's `url` is where the redirects ended."""
    download = await fetcher.fetch(url)
    place = urlsplit(download.url)
    document = await read_document(
        download.body, "That page", download.media_type, download.charset
    )
    title = document.title or unquote(f"{place.hostname}{place.path}").rstrip("/")
    return WebPage(" ".join(title.split())[:120], download.url, document.text, document.caveat)
