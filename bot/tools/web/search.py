"""Web search: the owner's SearXNG if there is one, else public engines through ddgs."""

import asyncio
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urldefrag

import httpx

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.tools.web.fetch import HEADERS, read_body, tls_context

MAX_RESULTS = 5
MAX_QUERY = 400
_ENGINES = "duckduckgo,brave,mojeek,startpage,yahoo"
_WEB_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(?:[/?#]\S{0,1500})?", re.IGNORECASE)


@dataclass(frozen=True)
class SearchResult:
    title: str
    url: str
    snippet: str


async def search(query: str, searxng_url: str | None, seconds: float = 15) -> list[SearchResult]:
    """Return the best few results, or none."""
    if len(query) > MAX_QUERY:
        raise PocketdeskError(f"That's too long to search for. Keep it to {MAX_QUERY} characters.")
    try:
        async with asyncio.timeout(seconds):
            if searxng_url:
                return _results(await _ask_searxng(query, searxng_url), "url", "content")
            return _results(await asyncio.to_thread(_ask_ddgs, query), "href", "body")
    except TimeoutError as error:
        raise PocketdeskError("The search took too long. Try again in a moment.") from error


async def _ask_searxng(query: str, address: str) -> list[Any]:
    # The owner set this address, and it is usually local, so the address guard does not apply.
    url = address.rstrip("/").removesuffix("/search") + "/search"
    client = httpx.AsyncClient(verify=await tls_context(), timeout=None, trust_env=False)
    request = client.stream("GET", url, params={"q": query, "format": "json"}, headers=HEADERS)
    try:
        async with client, request as reply:
            if reply.status_code == httpx.codes.FORBIDDEN:
                raise PocketdeskError(
                    "SearXNG refused me. Add `json` to `search.formats` in its settings.yml."
                )
            if not reply.is_success:
                raise PocketdeskError(f"SearXNG answered with an error ({reply.status_code}).")
            found = json.loads(await read_body(reply, "SearXNG"))
            results = list(found["results"])
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise PocketdeskError(
            "I couldn't reach SearXNG. Check that it runs at POCKETDESK_SEARXNG_URL."
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise PocketdeskError(
            "POCKETDESK_SEARXNG_URL answered, but not with search results. Check the address."
        ) from error
    if not results and found.get("unresponsive_engines"):
        raise PocketdeskError("SearXNG's search engines didn't answer. Try again in a moment.")
    return results


def _ask_ddgs(query: str) -> list[Any]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        return DDGS(timeout=5).text(query, backend=_ENGINES, max_results=MAX_RESULTS)
    except DDGSException as error:
        if str(error).startswith("No results"):
            return []
        raise PocketdeskError(
            "I couldn't reach the search engines. I may be offline, or they may be limiting me."
        ) from error


def _results(rows: Iterable[Any], url_key: str, snippet_key: str) -> list[SearchResult]:
    found: dict[str, SearchResult] = {}
    for row in rows:
        if isinstance(row, Mapping) and _WEB_ADDRESS.fullmatch(url := str(row.get(url_key))):
            title, snippet = _line(row.get("title") or url, 120), _line(row.get(snippet_key), 400)
            found.setdefault(urldefrag(url).url, SearchResult(title, url, snippet))
    return list(found.values())[:MAX_RESULTS]


def _line(value: object, width: int) -> str:
    return excerpt(str(value or "")[: width * 2], width)
