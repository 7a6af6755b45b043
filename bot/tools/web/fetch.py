"""Download from the public web, bounded in size, time and redirects."""

import asyncio
import contextlib
import functools
import ssl
import zlib
from collections.abc import Collection
from dataclasses import dataclass

import httpx

from bot.core.errors import PocketdeskError
from bot.core.translation import _
from bot.tools.web.guard import Resolver, checked_addresses, system_resolver

MAX_BYTES = 10_000_000
MAX_REDIRECTS = 5
_CONNECT_SECONDS = 4
_ADDRESSES_TRIED = 3
HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Pocketdesk)",
    "Accept": "text/html,application/xhtml+xml,text/plain,application/pdf,*/*;q=0.5",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Download:
    url: str
    media_type: str
    charset: str | None
    body: bytes


@dataclass(frozen=True)
class Fetcher:
    """Connects only to addresses that it has checked, so DNS cannot change its answer between."""

    allowed_hosts: Collection[str] = ()
    seconds: float = 15
    resolve: Resolver = system_resolver
    transport: httpx.AsyncBaseTransport | None = None
    only_hosts: Collection[str] | None = None
    """If given, the only `host` or `host:port` entries that it calls, after a redirect too."""
    refused_types: tuple[str, ...] = ("image/", "audio/", "video/", "font/")

    async def fetch(self, address: str) -> Download:
        url = _web_url(address)
        try:
            async with asyncio.timeout(self.seconds):
                for _hop in range(MAX_REDIRECTS + 1):
                    reply = await self._get(url)
                    if isinstance(reply, Download):
                        return reply
                    url = reply
        except (TimeoutError, httpx.TimeoutException) as error:
            raise PocketdeskError(_("{host} took too long to answer.", host=url.host)) from error
        except httpx.ConnectError as error:
            if "CERTIFICATE" in str(error):
                why = _("I couldn't connect to {host}; its certificate isn't valid.", host=url.host)
            else:
                why = _("I couldn't connect to {host}; it may be down.", host=url.host)
            raise PocketdeskError(why) from error
        except httpx.TransportError as error:
            raise PocketdeskError(_("{host} broke off its reply.", host=url.host)) from error
        raise PocketdeskError(
            _("{host} redirected me more than {most} times.", host=url.host, most=MAX_REDIRECTS)
        )

    async def _get(self, url: httpx.URL) -> Download | httpx.URL:
        """Return the page, or where it redirects to."""
        if self.only_hosts is not None and url.netloc.decode("ascii") not in self.only_hosts:
            raise PocketdeskError(_("{host} is not a host that I fetch this from.", host=url.host))
        addresses = await checked_addresses(url, self.resolve, self.allowed_hosts)
        # A transport of its own for each hop: no proxy, no cookies, and no connection that was
        # verified for one name is reused for another.
        transport = self.transport or httpx.AsyncHTTPTransport(verify=await tls_context())
        async with transport, contextlib.aclosing(await _send(transport, url, addresses)) as reply:
            if reply.has_redirect_location:
                return _web_url(reply.headers["location"], base=url)
            if not reply.is_success:
                raise PocketdeskError(_explain_status(url.host, reply.status_code))
            media_type = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
            if media_type.startswith(self.refused_types):
                raise PocketdeskError(
                    _(
                        "That link is {media_type}; I read pages, text and PDFs.",
                        media_type=media_type,
                    )
                )
            body = await read_body(reply, url.host)
            return Download(str(url), media_type, reply.charset_encoding, body)


async def tls_context() -> ssl.SSLContext:
    return await asyncio.to_thread(_load_certificates)


@functools.cache
def _load_certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def read_body(reply: httpx.Response, sender: str) -> bytes:
    """Read a streamed reply, never holding much more than the limit, packed or unpacked."""
    too_large = PocketdeskError(
        _("{host} sent more than my limit of {most} MB.", host=sender, most=MAX_BYTES // 10**6)
    )
    length = reply.headers.get("content-length", "")
    if length.isdecimal() and int(length) > MAX_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in reply.aiter_raw():
        body += chunk
        if len(body) > MAX_BYTES:
            raise too_large
    if reply.headers.get("content-encoding", "").lower() not in ("gzip", "x-gzip"):
        return bytes(body)
    try:
        unpacker = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
        unpacked = await asyncio.to_thread(unpacker.decompress, body, MAX_BYTES + 1)
    except zlib.error as error:
        raise PocketdeskError(_("{host} sent a damaged reply.", host=sender)) from error
    if len(unpacked) > MAX_BYTES:
        raise too_large
    return unpacked


async def _send(
    transport: httpx.AsyncBaseTransport, url: httpx.URL, addresses: list[str]
) -> httpx.Response:
    def request(address: str) -> httpx.Request:
        return httpx.Request(
            "GET",
            url.copy_with(host=address),
            headers={**HEADERS, "Host": url.netloc.decode("ascii")},
            extensions={
                "sni_hostname": url.raw_host.decode("ascii"),
                "timeout": {"connect": _CONNECT_SECONDS},
            },
        )

    # IPv4 first: many home networks resolve IPv6 addresses that they cannot reach.
    *first, last = sorted(addresses, key=lambda address: ":" in address)[:_ADDRESSES_TRIED]
    for address in first:
        with contextlib.suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await transport.handle_async_request(request(address))
    return await transport.handle_async_request(request(last))


def _web_url(address: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(address) if base else httpx.URL(address)
        valid = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 65536
    except (httpx.InvalidURL, ValueError):
        valid = False
    if not valid:
        raise PocketdeskError(
            _("That doesn't lead to a web page. I open http and https addresses.")
        )
    if url.userinfo:
        raise PocketdeskError(_("I don't open addresses that hold a user name or password."))
    return url


def _explain_status(host: str, status: int) -> str:
    if status in (404, 410):
        return _("{host} has no such page ({status}).", host=host, status=status)
    if status in (401, 402, 403, 429, 451):
        return _("{host} won't let me read that page ({status}).", host=host, status=status)
    return _("{host} answered with an error ({status}).", host=host, status=status)
