"""ddgs's own engines, with each of their requests sent to a loopback server instead."""

from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from ddgs.http_client import HttpClient

from bot.tools.web.search import ENGINE_NAMES
from tests.support.website import Website

FOUND = (
    '<ul class="results"><li><h2><a href="https://a.test/">Tides</a></h2>'
    '<p class="s">High at six</p></li></ul>'
)
"""A page of results as ddgs expects it from Mojeek."""


@asynccontextmanager
async def search_engines(monkeypatch):
    """Each engine is a path, such as /brave, and finds nothing until it is told otherwise."""
    send = HttpClient.request

    def to_loopback(client, _method, url, params=None, data=None):
        name = urlsplit(url).hostname.split(".")[-2]
        return send(client, "GET", f"{site.url}/{name}", params=params or data)

    async with Website() as site:
        for name in ENGINE_NAMES:
            site.serve(f"/{name}", "<p>No results.</p>")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("DDGS_PROXY", raising=False)
        monkeypatch.setattr(HttpClient, "request", to_loopback)
        yield site
