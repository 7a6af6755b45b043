"""A headless Chromium that shows untrusted pages at phone width, cut off from everything else."""

from __future__ import annotations

import asyncio
import copy
import itertools
import logging
import os
import shutil
import time
from collections.abc import AsyncIterator, Hashable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from bot.core.errors import PocketdeskError
from bot.core.parts import LoadError, loading
from bot.core.translation import _
from bot.pages import scratch
from bot.pages.assets import Assets

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium
    from playwright.async_api import BrowserContext, Page, Playwright, Request, Route

log = logging.getLogger(__name__)

PHONE_WIDTH, WIDE_WIDTH = 390, 1280
PHONE_HEIGHT = 844
# Telegram scales a photo's long side down to 1,280 px, so anything taller loses legibility.
PICTURE_HEIGHT = 1200

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# A service's PATH may lack this folder. The link works only under its own name: never resolve it.
_SNAP = "/snap/bin/chromium"
_MAC_APPS = ("Chromium", "Google Chrome")
_START_SECONDS = 20
_RETRY_SECONDS = 600
_ANOTHER = "Set POCKETDESK_BROWSER to one that works."
_FETCHING_SECONDS = 8  # of a visit's time limit
_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
    "--disable-gpu",
    # Each profile would otherwise draw an address bar of its own. This list replaces Playwright's.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "DestroyProfileOnBrowserClose,MediaRouter,OptimizationHints,PaintHolding,Translate",
)
_LONGEST_FOLDER = 55
_VISITS = itertools.count()
# With the same dice and nothing stored, two versions of a page differ only by their edit.
_FRESH_START = """
Math.random = (seed => () => (seed = seed * 16807 % 2147483647) / 2147483647)(1e6);
try { if (window == top) { localStorage.clear(); sessionStorage.clear(); } } catch {}"""
_LOADED = """() => document.readyState == "complete" || new Promise(done =>
  document.addEventListener("readystatechange", () => document.readyState == "complete" && done())
)"""
_SETTLE = """() => new Promise(done => setTimeout(async () => {
  await document.fonts.ready;
  for (const animation of document.getAnimations()) {
    try { animation.finish(); } catch { /* endless animations have no end to jump to */ }
  }
  done();
}, 30))"""
# A right-to-left page overflows on the left, and a picture is measured from that far edge.
_LEFT_EDGE = """() => getComputedStyle(document.body ?? document.documentElement).direction == "rtl"
  ? document.documentElement.scrollWidth - document.documentElement.clientWidth : 0"""
_MEASURE = """() => [
  document.documentElement.scrollWidth - document.documentElement.clientWidth,
  document.body ? document.body.innerText : "",
]"""


class BrowserError(PocketdeskError):
    """The browser is missing, would not start, or lost the page."""


class PageHangs(BrowserError):
    """The page kept the browser busy past the time limit."""


@dataclass(frozen=True)
class Inspection:
    """What a page does when opened on a phone."""

    script_errors: tuple[str, ...]
    overflow: int  # pixels by which the page scrolls sideways; 0 when it fits
    text: str


@dataclass
class Tab:
    """One loaded page, valid inside `Browser.visit`."""

    page: Page
    script_errors: list[str] = field(default_factory=list)
    _assets: Assets = field(default_factory=Assets)
    _unserved: bytes | None = None
    _fetch_until: float = 0
    _width: int = PHONE_WIDTH

    @classmethod
    async def open(cls, profile: BrowserContext) -> Tab:
        await profile.add_init_script(_FRESH_START)
        tab = cls(await profile.new_page())
        await profile.route("**/*", tab._answer)
        tab.page.on("pageerror", lambda e: tab.script_errors.append(f"{e.name}: {e.message}"[:300]))
        tab.page.on("requestfailed", tab._note_failure)
        return tab

    async def resize(self, width: int) -> None:
        if width != self._width:
            self._width = width
            await self.page.set_viewport_size({"width": width, "height": PHONE_HEIGHT})

    async def load(self, html: str, assets: Assets) -> None:
        self.script_errors, self._unserved = [], html.encode(errors="replace")
        self._assets = assets
        self._fetch_until = asyncio.get_running_loop().time() + _FETCHING_SECONDS
        # The query makes it a new address, which starts at the top and is never a reload.
        await self.page.goto(f"{assets.address}?{next(_VISITS)}", wait_until="commit")
        await self.page.evaluate(_LOADED)
        await self.settle()

    async def _answer(self, route: Route) -> None:
        request, assets = route.request, self._assets
        if self._unserved is not None and request.url.startswith(f"{assets.address}?"):
            body, self._unserved = self._unserved, None
            policy = {"Content-Security-Policy": assets.policy}
            await route.fulfill(body=body, content_type="text/html; charset=utf-8", headers=policy)
        elif request.is_navigation_request():
            await route.fulfill(status=204)  # a page that navigates away stays where it is
        elif asset := await assets.get(request.url, self._fetch_until):
            shared = {"Access-Control-Allow-Origin": "*"}  # as fonts and `integrity` need
            await route.fulfill(body=asset.body, content_type=asset.media_type, headers=shared)
        else:
            await route.abort()

    def _note_failure(self, request: Request) -> None:
        if request.failure != "net::ERR_ABORTED":  # The page itself withdrew that one.
            self._assets.note_failure(request.url, request.resource_type)

    async def settle(self) -> None:
        """Let timers fire, and jump to the end of fades and slides."""
        await self.page.evaluate(_SETTLE)

    async def inspect(self) -> Inspection:
        overflow, text = await self.page.evaluate(_MEASURE)
        return Inspection(tuple(dict.fromkeys(self.script_errors)), max(0, overflow), text)

    async def picture(self, top: int = 0) -> bytes:
        """A JPEG of the page from `top` pixels down, or as near as its length allows."""
        top, height = await self.frame(top)
        left = await self.page.evaluate(_LEFT_EDGE)
        return await self.page.screenshot(
            type="jpeg",
            quality=88,
            full_page=True,
            scale="device" if self._width == PHONE_WIDTH else "css",
            clip={"x": left, "y": top, "width": self._width, "height": height},
        )

    async def frame(self, top: int) -> tuple[int, int]:
        """Where a picture asked for from `top` really starts, and its height."""
        length = await self.page.evaluate("document.documentElement.scrollHeight")
        height = min(max(length, PHONE_HEIGHT), PICTURE_HEIGHT)
        return max(0, min(top, length - height)), height


def find_browser(configured: Path | None) -> Path | None:
    """The configured browser if it can run; with none configured, an installed one."""
    if configured is not None:
        candidates = [str(configured.expanduser())]
    else:
        folders = (Path("/Applications"), Path.home() / "Applications")
        apps = [f"{dir}/{app}.app/Contents/MacOS/{app}" for dir in folders for app in _MAC_APPS]
        candidates = [*_COMMANDS, _SNAP, *apps]
    found = next(filter(None, map(shutil.which, candidates)), None)
    return Path(found) if found else None


class Browser:
    """Starts on first use and stops when idle. No two pages share a profile."""

    def __init__(
        self, executable: Path | None, *, time_limit: float = 20, idle_after: float = 120
    ) -> None:
        self._process = _Process(executable, time_limit, idle_after)
        self._assets: Assets | None = None

    @property
    def available(self) -> bool:
        """False for a while after a failed start, so that no turn waits for another."""
        return self._process.available

    @property
    def running(self) -> bool:
        return self._process.running

    @property
    def caveat(self) -> str:
        return self._assets.caveat if self._assets else ""

    def serving(self, assets: Assets) -> Browser:
        """The same browser, for a page that needs other files."""
        other = copy.copy(self)
        other._assets = assets
        return other

    async def inspect(self, html: str) -> Inspection:
        """A page that never finishes loading is reported as a script error."""
        try:
            async with self.visit(html) as tab:
                return await tab.inspect()
        except PageHangs:
            return Inspection(("A script never finishes (an endless loop).",), 0, "")

    async def picture(self, html: str, top: int = 0) -> bytes:
        async with self.visit(html) as tab:
            return await tab.picture(top)

    @asynccontextmanager
    async def visit(
        self, html: str, series: Hashable = None, width: int = PHONE_WIDTH
    ) -> AsyncIterator[Tab]:
        """Load `html`. The time limit covers the whole `with` block.

        Opening a profile is most of a visit's cost, so visits of one `series`, which must all be
        of one draft, share theirs.
        """
        async with self._process.tab(series) as tab:
            await tab.resize(width)
            await tab.load(html, self._assets or Assets())
            yield tab

    async def aclose(self) -> None:
        await self._process.aclose()


class _Process:
    def __init__(self, executable: Path | None, time_limit: float, idle_after: float) -> None:
        self._executable = executable
        self._time_limit = time_limit
        self._idle_after = idle_after
        self._playwright: Playwright | None = None
        self._chromium: Chromium | None = None
        self._lifecycle = asyncio.Lock()
        self._scratch = AsyncExitStack()
        self._chromium_folder: dict[str, str] = {}
        if executable:
            scratch.sweep()
        self._tabs = asyncio.Semaphore(2)
        self._kept: dict[Hashable, Tab] = {}
        self._visitors = 0
        self._fault, self._retry_at = "", 0.0
        self._idle_timer: asyncio.Task[None] | None = None

    @property
    def available(self) -> bool:
        return self._executable is not None and time.monotonic() >= self._retry_at

    @property
    def running(self) -> bool:
        return self._playwright is not None

    @asynccontextmanager
    async def tab(self, series: Hashable) -> AsyncIterator[Tab]:
        self._visitors += 1
        try:
            async with self._tabs, self._tab(series) as tab:
                yield tab
        finally:
            self._visitors -= 1
            self._restart_idle_timer()

    async def aclose(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        await self._stop()

    @asynccontextmanager
    async def _tab(self, series: Hashable) -> AsyncIterator[Tab]:
        chromium = await self._start()
        from playwright.async_api import Error

        tab = self._kept.pop(series, None)
        profile = tab.page.context if tab else None
        try:
            async with asyncio.timeout(self._time_limit):
                profile = profile or await _new_profile(chromium)
                tab = tab or await Tab.open(profile)
                yield tab
                if series is not None and len(profile.pages) == 1:
                    await tab.load("", Assets())  # so that the page's timers stop
                    older, self._kept = [*self._kept.values()], {series: tab}
                    profile = older[0].page.context if older else None
        except TimeoutError:
            log.warning("A page froze the browser.")
            raise PageHangs(_("The page froze the browser: a script never finishes.")) from None
        except Error as error:
            log.warning("The browser lost a page: %s", error.message.partition("\n")[0])
            raise BrowserError(_("The browser couldn't show this page.")) from error
        finally:
            if profile is not None:
                await asyncio.shield(self._discard(profile))

    async def _discard(self, profile: BrowserContext) -> None:
        from playwright.async_api import Error

        try:
            async with asyncio.timeout(10):
                await profile.close()
        except (TimeoutError, Error):
            await self._stop()

    async def _start(self) -> Chromium:
        if self._executable is None:
            raise BrowserError(_("No Chromium or Chrome is installed, so I can't show pages."))
        if self.available:
            try:
                # Shielded, so that a cancelled turn cannot leave a half-started browser behind.
                async with asyncio.timeout(_START_SECONDS):
                    chromium = await asyncio.shield(self._launch(self._executable))
            except TimeoutError:
                self._set_aside(f"The browser at {self._executable} is slow to start. {_ANOTHER}")
            else:
                if chromium:
                    return chromium
        raise BrowserError(self._fault)

    def _set_aside(self, fault: str) -> None:
        if self.available:
            log.warning("%s Pages go without pictures for now.", fault)
        self._fault, self._retry_at = fault, time.monotonic() + _RETRY_SECONDS

    async def _launch(self, executable: Path) -> Chromium | None:
        async with self._lifecycle:
            if self._chromium is not None and self._chromium.is_connected():
                return self._chromium
            self._kept = {}
            if not self.available:  # It failed for the visit before this one.
                return None
            try:
                with loading("Playwright, which drives the browser,"):
                    await asyncio.to_thread(__import__, "playwright.async_api")
                    self._playwright = self._playwright or await self._start_driver()
                with loading(f"The browser at {executable}", _ANOTHER):
                    self._chromium = await self._playwright.chromium.launch(
                        executable_path=executable,
                        args=_FLAGS,
                        env={**os.environ, **self._chromium_folder},
                        chromium_sandbox=os.geteuid() != 0,  # Chromium refuses its sandbox as root
                        timeout=60_000,
                    )
            except LoadError as error:
                log.debug("The browser did not start.", exc_info=True)
                self._set_aside(str(error))
                return None
            self._retry_at = 0  # A slow start is good for later turns.
            return self._chromium

    async def _start_driver(self) -> Playwright:
        from playwright.async_api import async_playwright

        folder = await self._scratch.enter_async_context(scratch.scratch_folder())
        # Chromium makes a socket in its own, and fails if that path is too long.
        self._chromium_folder = {"TMPDIR": folder} if len(folder) <= _LONGEST_FOLDER else {}
        # Playwright takes the place for profiles from our environment alone.
        usual, os.environ["TMPDIR"] = os.environ.get("TMPDIR"), folder
        try:
            return await async_playwright().start()
        finally:
            del os.environ["TMPDIR"]
            os.environ.update({"TMPDIR": usual} if usual else {})

    async def _stop(self) -> None:
        async with self._lifecycle, self._scratch:
            playwright, chromium = self._playwright, self._chromium
            self._playwright = self._chromium = None
            self._kept = {}
            if playwright is None:
                return
            from playwright.async_api import Error

            if chromium is not None:
                with suppress(TimeoutError, Error):
                    async with asyncio.timeout(5):
                        await chromium.close()
            await playwright.stop()  # also kills a browser that would not close

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.create_task(self._stop_when_idle()) if self.running else None

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(self._idle_after)
        if not self._visitors:
            await asyncio.shield(self._stop())


async def _new_profile(chromium: Chromium) -> BrowserContext:
    profile = await chromium.new_context(
        viewport={"width": PHONE_WIDTH, "height": PHONE_HEIGHT},
        device_scale_factor=2,
        offline=True,
        accept_downloads=False,
        service_workers="block",
    )
    profile.set_default_timeout(0)
    return profile
