"""Web search: the owner's SearXNG if there is one, else public engines through ddgs."""

import asyncio
import json
import logging
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urldefrag

import httpx

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.core.translation import N_, _
from bot.tools.web.fetch import HEADERS, read_body, tls_context

log = logging.getLogger(__name__)

MAX_RESULTS = 5
MAX_QUERY = 400
ENGINE_NAMES = ("duckduckgo", "brave", "startpage", "mojeek", "yahoo")
_SECONDS_FOR_A_REQUEST = 5
_HEAD_START_SECONDS = 2
_OFFER = N_(
    "Try again later, or use a SearXNG of your own: my owner can set POCKETDESK_SEARXNG_URL to it."
)
_SEARXNG_REFUSALS = {
    403: N_("SearXNG refused me. Add `json` to `search.formats` in its settings.yml."),
    429: N_(
        "SearXNG's limiter blocked the search. It allows a program four an hour, unless this "
        "machine's address is under `pass_ip` in its limiter.toml."
    ),
}
_WEB_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(?:[/?#]\S{0,1500})?", re.IGNORECASE)


@dataclass(frozen=True)
class SearchResult:
    title: str
    url: str
    snippet: str


async def search(
    query: str, searxng_url: str | None, seconds: float = 15, country: str = "US"
) -> list[SearchResult]:
    """The best few results. None means that there are none: a blocked search raises."""
    try:
        async with asyncio.timeout(seconds):
            if searxng_url:
                return _results(await _ask_searxng(query, searxng_url), "url", "content")
            return await _ask_engines(query, country)
    except TimeoutError as error:
        raise PocketdeskError(_("The search took too long. Try again in a moment.")) from error


async def _ask_searxng(query: str, address: str) -> list[Any]:
    # The owner set this address, and it is usually local, so the address guard does not apply.
    url = address.rstrip("/").removesuffix("/search") + "/search"
    client = httpx.AsyncClient(verify=await tls_context(), timeout=None, trust_env=False)
    headers = HEADERS | {"Accept-Language": "en"}  # Its limiter turns away a client with none.
    request = client.stream("GET", url, params={"q": query, "format": "json"}, headers=headers)
    try:
        async with client, request as reply:
            if not reply.is_success:
                failure = _(
                    "SearXNG answered with an error ({status_code}).", status_code=reply.status_code
                )
                raise PocketdeskError(_(_SEARXNG_REFUSALS.get(reply.status_code, "")) or failure)
            found = json.loads(await read_body(reply, "SearXNG"))
            results = list(found["results"])
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise PocketdeskError(
            _("I couldn't reach SearXNG. Check that it runs at POCKETDESK_SEARXNG_URL.")
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise PocketdeskError(
            _("POCKETDESK_SEARXNG_URL answered, but not with search results. Check the address.")
        ) from error
    if not results and found.get("unresponsive_engines"):
        raise PocketdeskError(
            _("SearXNG's search engines didn't answer, so it may be blocked. Try again later.")
        )
    return results


async def _ask_engines(query: str, country: str) -> list[SearchResult]:
    """The first results that any engine gives. Each has a head start on the next."""
    region = f"{'uk' if country == 'GB' else country.lower()}-en"
    waiting, asked, failed = list(ENGINE_NAMES), set[asyncio.Task[list[SearchResult] | None]](), 0
    try:
        while waiting or asked:
            if waiting:
                asked.add(
                    asyncio.create_task(asyncio.to_thread(_ask, waiting.pop(0), query, region))
                )
            done, asked = await asyncio.wait(
                asked, timeout=_HEAD_START_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            for rows in (task.result() for task in done):
                if rows:
                    return rows
                failed += rows is None
    finally:
        for task in asked:
            task.cancel()
    if failed == len(ENGINE_NAMES):
        raise PocketdeskError(
            _(
                "I couldn't reach the search engines: search may be blocked, or I am offline. "
                "{offer}",
                offer=_(_OFFER),
            )
        )
    if failed:
        raise PocketdeskError(
            _(
                "Search may be blocked: {failed} of {total} engines didn't answer, and the rest "
                "found nothing. {offer}",
                failed=failed,
                total=len(ENGINE_NAMES),
                offer=_(_OFFER),
            )
        )
    return []


def _ask(name: str, query: str, region: str) -> list[SearchResult] | None:
    """None if the engine refused. `DDGS.text` would report that as a search with no results."""
    from ddgs.engines import ENGINES

    try:
        proxy = os.environ.get("DDGS_PROXY")
        engine = ENGINES["text"][name](proxy=proxy, timeout=_SECONDS_FOR_A_REQUEST)
        found = engine.search(query, region=region)
    except Exception as error:  # noqa: BLE001 - A scraper fails in any way; the next may work.
        log.info("The search engine %s failed: %s", name, type(error).__name__)
        return None
    return None if found is None else _results(map(vars, found), "href", "body")


def _results(rows: Iterable[Any], url_key: str, snippet_key: str) -> list[SearchResult]:
    found: dict[str, SearchResult] = {}
    for row in rows:
        if isinstance(row, Mapping) and _WEB_ADDRESS.fullmatch(url := str(row.get(url_key))):
            title, snippet = _line(row.get("title") or url, 120), _line(row.get(snippet_key), 400)
            found.setdefault(urldefrag(url).url, SearchResult(title, url, snippet))
    return list(found.values())[:MAX_RESULTS]


def _line(value: object, width: int) -> str:
    return excerpt(str(value or "")[: width * 2], width)
