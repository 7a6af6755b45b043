"""A page, a site or a text as a PDF."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import unquote

from bot.pages.browser import Browser

_ON_LETTER_PAPER = frozenset({"US", "CA", "MX", "CL", "CO", "CR", "GT", "PA", "PH", "PR", "VE"})
_SHRUNK = (0.85, 0.7)
_MOST_SHEETS_TO_SHRINK = 4
_PLAIN = """<!doctype html><style>@page { margin: 22mm } body { font: 11pt/1.5 sans-serif }
pre { white-space: pre-wrap } table { border-collapse: collapse }
td, th { border: 1px solid #999; padding: 0.2em 0.6em }</style><body dir="auto">"""


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    links: list[str]
    """The site's own files that the page links to, in order."""

    @property
    def sheets(self) -> int:
        return _sheets(self.pdf)


def paper_in(country: str | None) -> str:
    return "Letter" if country in _ON_LETTER_PAPER else "A4"


async def printed(browser: Browser, html: str, paper: str, *, may_shrink: bool) -> Printed:
    """A short page is shrunk a little where that saves a sheet."""
    async with browser.visit(html) as tab:
        await tab.page.set_viewport_size({"width": 794, "height": 1123})
        script = files(__package__).joinpath("data/print.js").read_text("utf-8")
        links = await tab.page.evaluate(script)
        await tab.settle()
        tries: list[bytes] = []
        for scale in (1, *_SHRUNK):
            pdf = await tab.page.pdf(
                format=paper, scale=scale, print_background=True, prefer_css_page_size=True
            )
            tries.append(pdf)
            if not (may_shrink and 1 < _sheets(pdf) <= _MOST_SHEETS_TO_SHRINK):
                break
    return Printed(min(tries, key=_sheets), [unquote(each) for each in links])


def _sheets(pdf: bytes) -> int:
    return len(re.findall(rb"<</Type /Page\n", pdf))


def joined(pdfs: Sequence[bytes]) -> bytes:
    from pypdfium2 import PdfDocument

    whole, saved = PdfDocument(pdfs[0]), io.BytesIO()
    for pdf in pdfs[1:]:
        whole.import_pages(PdfDocument(pdf))
    whole.save(saved)
    return saved.getvalue()


def text_as_page(markdown: str) -> str:
    from markdown_it import MarkdownIt

    return _PLAIN + str(MarkdownIt("js-default", {"breaks": True}).render(markdown))
