import asyncio
import io

import pytest
from PIL import Image

from bot.pages import browser as browsers
from bot.pages.browser import Browser, BrowserError, PageHangs, find_browser

chromium = pytest.mark.needs("chromium")


@pytest.fixture(scope="module")
async def browser():
    browser = Browser(find_browser(None))
    yield browser
    await browser.aclose()


def test_a_configured_browser_is_never_swapped_for_another(tmp_path):
    program = tmp_path / "chrome"
    assert find_browser(program) is None
    program.touch(0o755)
    assert find_browser(program) == program


def test_snaps_chromium_is_found_off_the_path_under_its_own_name(tmp_path, monkeypatch):
    (tmp_path / "snap").touch(0o755)
    (link := tmp_path / "chromium").symlink_to("snap")
    monkeypatch.setattr(browsers, "_SNAP", str(link))
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    assert find_browser(None) == link


@chromium
async def test_a_slow_start_holds_up_no_visit_and_serves_later_ones(tmp_path, monkeypatch):
    gate, program = tmp_path / "gate", tmp_path / "chromium"
    wait = f"until [ -e {gate} ]; do sleep 0.1; done"
    program.write_text(f'#!/bin/sh\n{wait}\nexec {find_browser(None)} "$@"\n')
    program.chmod(0o755)
    browser = Browser(program)
    with monkeypatch.context() as patch:
        patch.setattr(browsers, "_START_SECONDS", 0.1)
        with pytest.raises(BrowserError, match="slow to start"):
            await browser.picture("<p>Hi")
    assert not browser.available
    gate.touch()
    async with asyncio.timeout(60):
        while not browser.available:
            await asyncio.sleep(0.05)
    assert (await browser.inspect("<p>Hi")).text == "Hi"
    await browser.aclose()


async def test_without_a_browser_the_error_says_what_is_missing():
    with pytest.raises(BrowserError, match="No Chromium or Chrome"):
        await Browser(None).picture("<p>Hi")


async def test_a_browser_that_will_not_start_is_named(tmp_path):
    program = tmp_path / "chrome"
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    broken = Browser(program)
    with pytest.raises(BrowserError, match=r"chrome won't load.*POCKETDESK_BROWSER"):
        await broken.inspect("<p>Hi")
    await broken.aclose()


@chromium
async def test_inspection_reports_errors_overflow_and_visible_text(browser):
    seen = await browser.inspect(
        "<body style='margin:0'><div style='width:500px'>Café</div><p hidden>secret</p>"
        "<script>localStorage.visits = 1; alert('hi'); missing()</script>"
    )
    assert seen.script_errors == ("ReferenceError: missing is not defined",)
    assert (seen.overflow, seen.text) == (110, "Café")


@chromium
async def test_only_versions_of_one_page_share_a_profile(browser):
    async def visit(series):
        html = """<script>document.write(document.cookie, localStorage.length);
        document.cookie = "seen=1"; localStorage.seen = 1; location.hash = "end"</script>"""
        async with browser.visit(html, series) as tab:
            return (await tab.inspect()).text

    assert [await visit(series) for series in (1, 1, 2, None)] == ["0", "seen=10", "0", "0"]


@chromium
async def test_a_very_long_page_gives_a_picture_that_stays_legible(browser):
    picture = await browser.picture("<div style='height:30000px'>Long</div>")
    assert Image.open(io.BytesIO(picture)).size == (780, 2400)


@chromium
async def test_pages_reach_neither_servers_nor_files(browser, tmp_path):
    callers = []

    def note(_reader, writer):
        callers.append(writer)
        writer.close()

    (tmp_path / "private.js").write_text("document.write('private')")
    async with await asyncio.start_server(note, "127.0.0.1", 0) as server:
        host = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with browser.visit(
            f"""<link rel=preconnect href="http://{host}"><p>Here</p><img src="http://{host}/a">
            <iframe src="http://{host}/b"></iframe><script src="file://{tmp_path}/private.js">
            </script><script>fetch("http://{host}/c").catch(() => 0);
            try {{ new WebSocket("ws://{host}") }} catch {{}}
            open("http://{host}/d"); location = "http://{host}/e"</script>"""
        ) as tab:
            await asyncio.sleep(0.3)
            assert (await tab.inspect()).text.strip() == "Here"
    assert callers == []


@chromium
async def test_an_endless_script_costs_one_visit_and_an_idle_browser_closes():
    browser = Browser(find_browser(None), time_limit=4, idle_after=0.2)
    with pytest.raises(PageHangs):
        await browser.picture("<script>for (;;) {}</script>")
    assert (await browser.inspect("<p>Fine")).text == "Fine"
    async with asyncio.timeout(20):
        while browser.running:
            await asyncio.sleep(0.05)
    await browser.aclose()
