"""Styles, scripts and fonts from a few public hosts, fetched once and kept for the browser."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bot.core.errors import PocketdeskError
from bot.core.settings import CDN_HOSTS
from bot.tools.web import Fetcher

log = logging.getLogger(__name__)

MOST_KEPT_BYTES = 200_000_000
MOST_KEPT_FILES = 2000
_RETRY_SECONDS = 300


class Asset(NamedTuple):
    media_type: str
    body: bytes


class Cdn:
    def __init__(self, folder: Path, hosts: Collection[str]) -> None:
        self.hosts, self._folder = hosts, folder
        # A host that the owner added may be a mirror at home. The usual ones must be public.
        self._fetcher = Fetcher(set(hosts) - CDN_HOSTS, only_hosts=hosts, refused_types=())
        self._fetching: dict[str, asyncio.Task[None]] = {}
        self._retry_at: dict[str, float] = {}

    async def get(self, url: str, *, may_fetch: bool = True) -> Asset | None:
        """A download outlives a caller that gives up, so the next one finds it kept."""
        file = self._folder / hashlib.sha256(url.encode()).hexdigest()
        if may_fetch and not file.exists() and self._retry_at.get(url, 0) < time.monotonic():
            if url not in self._fetching:
                self._fetching[url] = asyncio.create_task(self._fetch(url, file))
            await asyncio.shield(self._fetching[url])
        with suppress(FileNotFoundError):
            media_type, _, body = (await asyncio.to_thread(file.read_bytes)).partition(b"\n")
            return Asset(media_type.decode(), body)
        return None

    async def aclose(self) -> None:
        for task in self._fetching.values():
            task.cancel()
        await asyncio.gather(*self._fetching.values(), return_exceptions=True)

    async def _fetch(self, url: str, file: Path) -> None:
        try:
            got = await self._fetcher.fetch(url)
            await asyncio.to_thread(self._keep, file, f"{got.media_type}\n".encode() + got.body)
        except (PocketdeskError, OSError) as error:
            log.info("A page goes without a file: %s", error)
            now = time.monotonic()
            self._retry_at = {each: at for each, at in self._retry_at.items() if at > now}
            self._retry_at[url] = now + _RETRY_SECONDS
        finally:
            del self._fetching[url]

    def _keep(self, file: Path, data: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (partial := file.with_suffix(".part")).write_bytes(data)
        partial.replace(file)
        with suppress(FileNotFoundError):  # Another download is tidying too.
            newest_first = sorted(self._folder.iterdir(), key=lambda each: -each.stat().st_mtime)
            room = MOST_KEPT_BYTES
            for count, each in enumerate(newest_first):
                room -= each.stat().st_size
                if room < 0 or count >= MOST_KEPT_FILES:
                    each.unlink()
