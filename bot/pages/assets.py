"""All that the browser is given beside a page: the draft's own files, and those of a CDN."""

import asyncio
import mimetypes
import posixpath
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from bot.core.reply import excerpt, listed
from bot.core.translation import N_, _
from bot.pages.cdn import Asset, Cdn

# A real origin, so that localStorage works. It is answered from memory and never resolved.
_HOST = "draft.invalid"
MOST_FROM_CDNS = 60
MOST_BYTES_FROM_CDNS = 30_000_000
_WRITES_STYLES = re.compile(r"(?i)tailwind|unocss|twind")
_NOT_SENT = N_(
    "I see this page without {files}, which did not come with it, so its looks are unchecked. "
    "Send the whole site as a .zip."
)
_NOT_LISTED = N_(
    "I see this page without {files}, so its looks are unchecked. "
    "I fetch styles only from the hosts in POCKETDESK_CDN_HOSTS."
)
_NOT_ALLOWED = N_(
    "I see this page without {files}, so its looks are unchecked. "
    "I fetch styles only while “web read” is set to allow in /permissions."
)
_NOT_FETCHED = N_(
    "I see this page without {files}, which I couldn't fetch, so its looks are unchecked."
)


@dataclass
class Assets:
    """For one turn's work on one page. An address always gets the same answer, so that two
    versions differ only by their edit."""

    path: str = "index.html"
    files: Mapping[str, bytes] = field(default_factory=dict)
    cdn: Cdn | None = None
    may_fetch: bool = True
    _from_cdn: dict[str, asyncio.Task[Asset | None]] = field(default_factory=dict)
    _room: int = MOST_BYTES_FROM_CDNS
    _at_once: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(6))
    _lacking: dict[str, str] = field(default_factory=dict)

    @property
    def address(self) -> str:
        return f"https://{_HOST}/{quote(self.path)}"

    @property
    def policy(self) -> str:
        """The Content-Security-Policy."""
        plain = "'unsafe-inline' 'unsafe-eval' data: blob:"
        hosts = " ".join(f"http://{host} https://{host}" for host in self._hosts)
        rules = [
            f"{kind}-src {plain} 'self' {hosts}" for kind in ("style", "script", "font", "img")
        ]
        rules += [
            f"default-src {plain}",
            "worker-src data: blob:",
            "connect-src 'self' data: blob:",
        ]
        return "; ".join([*rules, "upgrade-insecure-requests"])

    @property
    def caveat(self) -> str:
        """Which styles the page has been seen without, and why; empty if it had them all."""
        names: dict[str, list[str]] = {}
        for name, sentence in [*self._lacking.items()][:3]:
            names.setdefault(sentence, []).append(name)
        return "\n".join(f"⚠️ {_(why, files=listed(each))}" for why, each in names.items())

    async def get(self, url: str, deadline: float) -> Asset | None:
        parts = urlsplit(url)
        if parts.netloc == _HOST:
            return self._own(unicodedata.normalize("NFC", unquote(parts.path)))
        if not self.cdn or parts.netloc not in self._hosts:
            return None
        if url not in self._from_cdn and len(self._from_cdn) < MOST_FROM_CDNS:
            self._from_cdn[url] = asyncio.create_task(self._fetched(self.cdn, url, deadline))
        return await self._from_cdn[url] if url in self._from_cdn else None

    def note_failure(self, url: str, kind: str) -> None:
        if kind != "stylesheet" and not (kind == "script" and _WRITES_STYLES.search(url)):
            return
        parts = urlsplit(url)
        name = excerpt(unquote(posixpath.basename(parts.path)), 40)
        if parts.netloc == _HOST or parts.scheme == "file":
            self._lacking[name] = _NOT_SENT
            return
        if not name.endswith(".css"):
            name = _("the styles from {host}", host=excerpt(parts.netloc, 40))
        if parts.netloc not in self._hosts:
            self._lacking[name] = _NOT_LISTED
        else:
            self._lacking[name] = _NOT_FETCHED if self.may_fetch else _NOT_ALLOWED

    @property
    def _hosts(self) -> list[str]:
        return [*self.cdn.hosts] if self.cdn else []

    async def _fetched(self, cdn: Cdn, url: str, deadline: float) -> Asset | None:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline), self._at_once:
                asset = await cdn.get(url, may_fetch=self.may_fetch) if self._room > 0 else None
                self._room -= len(asset.body) if asset else 0
                return asset
        return None

    def _own(self, path: str) -> Asset | None:
        """A site that was built into a folder, such as dist/, takes that folder for its root."""
        folders = self.path.split("/")[:-1]
        for depth in range(len(folders) + 1):
            body = self.files.get("/".join([*folders[:depth], path.lstrip("/")]))
            if body is not None:
                return Asset(mimetypes.guess_type(path)[0] or "application/octet-stream", body)
        return None
