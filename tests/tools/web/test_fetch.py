"""Names resolve through a stub, and every connection goes to the test's own server."""

import asyncio
import gzip
import socket
import ssl
import subprocess
from dataclasses import replace

import httpx
import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.tools.web import Fetcher, find_urls, read_page
from bot.tools.web.fetch import MAX_BYTES
from bot.tools.web.guard import PrivateAddressError, is_public
from tests.support.files import pdf
from tests.support.website import Website, article

PUBLIC = "11.22.33.44"


class Switchboard(httpx.AsyncHTTPTransport):
    """Notes the address that was asked for, and connects to one loopback port whatever it was."""

    def __init__(self, port):
        super().__init__(verify=False)
        self.port, self.dialled = port, []

    async def handle_async_request(self, request):
        self.dialled.append(request.url.host)
        request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self.port)
        return await super().handle_async_request(request)


@pytest.fixture
async def site():
    async with Website() as site:
        yield site


def fetcher(port, seconds=15, allowed=(), **names):
    """Each of `names` is a host under .test, with the answers that DNS gives in turn."""
    answers = {"news": [[PUBLIC]], **names}

    async def resolve(host):
        if (queue := answers.get(host.removesuffix(".test"))) is None:
            raise socket.gaierror
        return queue.pop(0) if len(queue) > 1 else queue[0]

    return Fetcher(allowed, seconds, resolve, Switchboard(port))


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "127.8.9.10",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.1",
        "255.255.255.255",
        "::1",
        "::",
        "fe80::1",
        "fd12::1",
        "fec0::1",
        "ff02::1",
        "::ffff:127.0.0.1",
        "::127.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:c0a8:101::1",
    ],
)
def test_private_and_local_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", [PUBLIC, "2a00:1234::1", f"64:ff9b::{PUBLIC}"])
def test_ordinary_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "[::1]", "[::ffff:7f00:1]", "home.test", "both.test"]
)
async def test_a_local_address_is_refused_directly_and_after_a_redirect(site, host):
    site.serve("/secret", "secret")
    site.serve("/hop", status=302, Location=f"http://{host}:{site.port}/secret")
    client = fetcher(site.port, home=[["127.0.0.1"]], both=[[PUBLIC, "127.0.0.1"]])
    for url in (f"http://{host}:{site.port}/secret", "http://news.test/hop"):
        with pytest.raises(PrivateAddressError, match="private or local"):
            await client.fetch(url)
    assert site.paths == ["/hop"]


async def test_the_connection_goes_to_the_address_that_was_checked(site):
    site.serve("/", "hello")
    client = fetcher(site.port, fickle=[[PUBLIC], ["127.0.0.1"]])
    assert (await client.fetch("https://fickle.test/")).body == b"hello"
    assert client.transport.dialled == [PUBLIC]
    assert site.requests[0].host == "fickle.test"


@pytest.mark.needs("openssl")
async def test_a_certificate_is_checked_against_the_name_and_not_the_address(tmp_path):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
    names = "-subj /CN=wiki.test -addext subjectAltName=DNS:wiki.test"
    subprocess.run(f"{make} {names}".split(), cwd=tmp_path, check=True, capture_output=True)
    served = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    served.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    trusting = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    async with Website(served) as site:
        site.serve("/", "wiki")
        right, wrong = hosts = [f"{name}.test:{site.port}" for name in ("wiki", "other")]
        client = fetcher(site.port, allowed=hosts, wiki=[["127.0.0.1"]], other=[["127.0.0.1"]])
        client = replace(client, transport=httpx.AsyncHTTPTransport(verify=trusting))
        assert (await client.fetch(f"https://{right}/")).body == b"wiki"
        with pytest.raises(PocketdeskError, match="certificate isn't valid"):
            await client.fetch(f"https://{wrong}/")
        with pytest.raises(PocketdeskError, match="certificate isn't valid"):
            await replace(client, transport=None).fetch(f"https://{right}/")


async def test_an_allowed_host_opens_on_its_own_port_only(site):
    site.serve("/", "wiki")
    client = fetcher(site.port, allowed={"wiki.test:8080"}, wiki=[["127.0.0.1"]])
    assert (await client.fetch("http://wiki.test:8080/")).body == b"wiki"
    with pytest.raises(PrivateAddressError):
        await client.fetch("http://wiki.test:8081/")


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ({"status": 404}, "no such page"),
        ({"status": 403}, "won't let me read"),
        ({"status": 503}, r"error \(503\)"),
        ({"status": 302, "Location": "/"}, "redirected me more than 5 times"),
        ({"status": 302, "Location": "file:///notes.txt"}, "http and https"),
        ({"status": 302, "Location": "http://ann:pw@news.test/"}, "password"),
        ({"status": 302, "Location": "http://gone.test/"}, "couldn't find gone.test"),
        ({"kind": "video/mp4"}, "video/mp4"),
        ({"body": bytes(MAX_BYTES + 1)}, "limit of 10 MB"),
        ({"body": gzip.compress(bytes(MAX_BYTES + 1)), "Content_Encoding": "gzip"}, "limit of"),
        ({"body": b"not packed", "Content_Encoding": "gzip"}, "damaged"),
    ],
)
async def test_a_bad_reply_is_explained(site, reply, complaint):
    site.serve("/", **reply)
    with pytest.raises(PocketdeskError, match=complaint):
        await fetcher(site.port).fetch("http://news.test/")


@pytest.mark.parametrize(
    ("chunk", "pause", "seconds", "complaint"),
    [(b"x", 0.02, 0.3, "too long to answer"), (bytes(500_000), 0, 60, "limit of 10 MB")],
    ids=["dripping", "endless"],
)
async def test_a_reply_that_never_ends_is_dropped(site, chunk, pause, seconds, complaint):
    async def for_ever(request):
        reply = web.StreamResponse()
        await reply.prepare(request)
        while True:
            await reply.write(chunk)
            await asyncio.sleep(pause)

    site.handle("/", for_ever)
    with pytest.raises(PocketdeskError, match=complaint):
        await fetcher(site.port, seconds).fetch("http://news.test/")


async def test_a_refused_connection_is_explained():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(PocketdeskError, match=r"couldn't connect to news\.test"):
            await fetcher(not_listening.getsockname()[1]).fetch("http://news.test/")


async def test_a_page_is_read_without_its_furniture_from_where_it_moved_to(site):
    html = article("Café life", "The café by the harbour opens at six each morning. " * 8)
    site.serve("/old", status=301, Location="/new")
    packed = gzip.compress(html.encode("cp1252"))
    site.serve("/new", packed, "text/html; charset=iso-8859-1", Content_Encoding="gzip")
    page = await read_page("http://news.test/old", fetcher(site.port))
    assert (page.title, page.url) == ("Café life", "http://news.test/new")
    assert "The café by the harbour" in page.text
    assert not any(word in page.text for word in ("tracker", "Cookie", "Shop"))


async def test_a_pdf_link_is_read(site):
    site.serve("/tides.pdf", pdf("High tide is at 06:12."), "application/pdf")
    page = await read_page("http://news.test/tides.pdf", fetcher(site.port))
    assert (page.title, page.text.strip()) == ("news.test/tides.pdf", "High tide is at 06:12.")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [("", "is empty"), ('<html><body><div id="app"></div></body></html>', "JavaScript")],
)
async def test_a_page_without_words_is_explained(site, body, complaint):
    site.serve("/", body)
    with pytest.raises(PocketdeskError, match=complaint):
        await read_page("http://news.test/", fetcher(site.port))


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("see (https://a.test/x).", ["https://a.test/x"]),
        ("https://a.test/wiki/Mercury_(planet), ok", ["https://a.test/wiki/Mercury_(planet)"]),
        ("read example.com/a?b=1!", ["https://example.com/a?b=1"]),
        ("www.a.test or www.a.test", ["https://www.a.test"]),
        ("read notes.txt, setup.py and site/example.com, then mail ann@example.com", []),
    ],
)
def test_addresses_are_found_in_words(text, urls):
    assert find_urls(text) == urls


@settings(derandomize=True, deadline=None)
@given(st.text("htps:/.w[]()com@ ", max_size=30))
def test_every_address_found_was_typed(noise):
    text = f"{noise} https://example.com/a {noise}"
    assert "https://example.com/a" in find_urls(text)
    assert all(url.removeprefix("https://") in text for url in find_urls(text))
