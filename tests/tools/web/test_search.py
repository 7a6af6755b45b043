import socket

import pytest

from bot.core.errors import PocketdeskError
from bot.tools.web import SearchResult, search
from bot.tools.web.fetch import MAX_BYTES
from tests.support.engines import FOUND, search_engines
from tests.support.website import Website


@pytest.fixture
async def site():
    async with Website() as site:
        yield site


async def test_searxng_results_are_tidied(site):
    site.finds(
        ("Tides\n today", "https://a.test/", None),
        ("Again", "https://a.test/#top", "the same page"),
        ("Trap", "javascript:alert(1)", ""),
        *((f"Page {n}", f"https://b.test/{n}", "words") for n in range(9)),
    )
    results = await search("tides & moon", site.url + "/")
    assert dict(site.requests[0].query) == {"q": "tides & moon", "format": "json"}
    assert site.requests[0].headers["Accept-Language"]
    assert results[0] == SearchResult("Tides today", "https://a.test/", "")
    assert [result.title for result in results[1:]] == [f"Page {n}" for n in range(4)]


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ({"status": 403}, "search.formats"),
        ({"status": 429}, "pass_ip"),
        ({"status": 502}, r"error \(502\)"),
        ({"body": ""}, "not with search results"),
        ({"body": "[]"}, "not with search results"),
        ({"body": '{"results": [], "unresponsive_engines": [["a", "timeout"]]}'}, "didn't answer"),
        ({"body": bytes(MAX_BYTES + 1)}, "limit of 10 MB"),
    ],
)
async def test_a_bad_searxng_reply_is_explained(site, reply, complaint):
    site.serve("/search", **reply)
    with pytest.raises(PocketdeskError, match=complaint):
        await search("tides", site.url)


async def test_a_slow_search_is_dropped(site):
    site.hang("/search")
    with pytest.raises(PocketdeskError, match="took too long"):
        await search("tides", site.url, seconds=0.2)


async def test_a_stopped_searxng_is_explained():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(PocketdeskError, match="couldn't reach SearXNG"):
            await search("tides", f"http://127.0.0.1:{not_listening.getsockname()[1]}")


@pytest.fixture
async def engines(monkeypatch):
    async with search_engines(monkeypatch) as site:
        yield site


async def test_engines_are_asked_in_turn_until_one_has_results(engines):
    engines.hang("/duckduckgo")
    engines.serve("/brave", status=429)
    engines.serve("/mojeek", FOUND)
    assert await search("tides", None) == [SearchResult("Tides", "https://a.test/", "High at six")]
    assert "/yahoo" not in engines.paths


async def test_a_search_is_empty_only_if_every_engine_answered(engines):
    assert await search("tides", None) == []
    engines.serve("/brave", status=403)
    with pytest.raises(PocketdeskError, match="may be blocked: 1 of 5"):
        await search("tides", None)
