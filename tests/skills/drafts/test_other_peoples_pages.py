"""Pages styled from a CDN, right-to-left pages and zipped sites."""

import base64
import hashlib
import io
import json
import mimetypes
import stat
import zipfile

import pytest
from PIL import Image

from bot.core.registry import Permission
from bot.pages import assets, cdn
from bot.pages.upload import zipped
from tests.support import npm
from tests.support.website import Website

chromium = pytest.mark.needs("chromium")
real_packages = pytest.mark.needs("chromium", "npm", "registry")
RED, RED_PAGE = (255, 0, 0), "body { background: red }"


@pytest.fixture
async def host(desk):
    """A CDN that the owner has listed."""
    async with Website() as server:
        await desk.restart(cdn_hosts=server.host)
        yield server


def put(host, name, version, *paths):
    files = npm.package(name, version)
    return [host.serve(f"/{each}", files[each], mimetypes.guess_type(each)[0]) for each in paths]


def page(head, body="<h1>Hello</h1>"):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>".encode()


def link(url):
    return f'<link rel="stylesheet" href="{url}">'


def shows(seen, colour, at=(770, 30)):
    (photo,) = seen.files("photo")
    pixel = Image.open(io.BytesIO(photo.data)).getpixel(at)
    return all(abs(a - b) < 12 for a, b in zip(pixel, colour, strict=True))


def unzipped(seen):
    with zipfile.ZipFile(io.BytesIO(seen.document.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@real_packages
async def test_a_bootstrap_page_is_edited_with_its_real_styles(ann, desk, host):
    (css,) = put(host, "bootstrap", "5.3.3", "dist/css/bootstrap.min.css")
    digest = hashlib.sha384(npm.package("bootstrap", "5.3.3")["dist/css/bootstrap.min.css"])
    integrity = f"sha384-{base64.b64encode(digest.digest()).decode()}"
    head = f'<link rel=stylesheet href="{css}" integrity="{integrity}" crossorigin=anonymous>'
    body = '<footer class="bg-dark text-white p-5">Open daily</footer><h1>Hello</h1>'
    seen = await ann.send_document("shop.html", page(head, body))
    assert shows(seen, (33, 37, 41))
    await desk.restart()
    seen = await ann.say("make the footer lighter")
    assert "version 2" in seen.text
    assert "⚠️" not in seen.text
    assert not shows(seen, (33, 37, 41))
    assert len(host.requests) == 1


@real_packages
async def test_a_tailwind_page_is_edited_with_its_real_styles(ann, host):
    (script,) = put(host, "@tailwindcss/browser", "4.1.11", "dist/index.global.js")
    body = '<footer class="bg-black text-white p-12">Open daily</footer><h1>Hello</h1>'
    seen = await ann.send_document("shop.html", page(f'<script src="{script}"></script>', body))
    assert shows(seen, (0, 0, 0))
    seen = await ann.say("make the footer lighter")
    assert "version 2" in seen.text
    assert not shows(seen, (0, 0, 0))


@real_packages
async def test_a_web_font_is_in_the_picture(ann, host):
    font = "files/lobster-latin-400-normal.woff2"
    css, _ = put(host, "@fontsource/lobster", "5.2.6", "latin.css", font)
    style = "<style>h1 { font-family: Lobster }</style>"
    plain = await ann.send_document("a.html", page(style))
    lettered = await ann.send_document("b.html", page(link(css) + style))
    assert host.paths == ["/latin.css", f"/{font}"]
    assert plain.files("photo")[0].data != lettered.files("photo")[0].data


@chromium
async def test_a_page_makes_the_bot_call_no_other_address(ann, desk, host):
    async with Website() as private:
        await desk.restart(web_allowed_hosts=private.host)
        secret = private.serve("/secret.css", RED_PAGE, "text/css")
        head = [
            link(secret),
            link(host.serve("/moved.css", status=302, Location=secret)),
            link(host.serve("/imports.css", f"@import url({secret});", "text/css")),
            link(f"http://{host.host}@{private.host}/secret.css"),
            f'<link rel=prefetch href="{secret}"><script src="{secret}"></script>',
            f"<script>fetch('{secret}'); fetch('{host.url}/data'); new Image().src = '{secret}'",
            f"</script><style>@font-face {{ font-family: a; src: url({secret}) }}",
            "h1 { font-family: a }</style>",
        ]
        seen = await ann.send_document("x.html", page("".join(head)))
        assert private.requests == []
    assert sorted(host.paths) == ["/imports.css", "/moved.css"]
    assert "without secret.css" in seen.text
    assert "POCKETDESK_CDN_HOSTS" in seen.text
    assert "without moved.css, which I couldn't fetch" in seen.text


async def test_a_usual_host_that_leads_to_this_machine_is_not_called(tmp_path, monkeypatch):
    async with Website() as server:
        monkeypatch.setattr(cdn, "CDN_HOSTS", {server.host})
        url = server.serve("/a.css", RED_PAGE, "text/css")
        assert await cdn.Cdn(tmp_path, {server.host}).get(url) is None
        assert server.requests == []


@chromium
async def test_nothing_is_fetched_without_the_web_permission(ann, desk, host):
    async with desk.session() as db:
        await desk.services.registry.set_permission(db, "web_read", Permission.ASK)
    await ann.send_document("x.html", page(link(host.serve("/a.css", RED_PAGE, "text/css"))))
    seen = await ann.say("make the title blue")
    assert "without a.css, so its looks are unchecked" in seen.text
    assert "/permissions" in seen.text
    assert host.requests == []


@chromium
async def test_a_page_gets_only_so_many_files_and_waits_only_so_long(ann, host, monkeypatch):
    monkeypatch.setattr(assets, "MOST_FROM_CDNS", 3)
    monkeypatch.setattr("bot.pages.browser._FETCHING_SECONDS", 2)
    urls = [host.hang("/slow.css"), *(host.serve(f"/{n}.css", "", "text/css") for n in range(9))]
    seen = await ann.send_document("x.html", page("".join(map(link, urls))))
    assert seen.files("photo")
    assert "I couldn't fetch" in seen.text
    assert len(host.requests) == 3


async def test_the_cache_drops_its_oldest_files(tmp_path, monkeypatch):
    monkeypatch.setattr(cdn, "MOST_KEPT_BYTES", 250)
    async with Website() as server:
        cache = cdn.Cdn(tmp_path / "cdn", {server.host})
        for number in range(5):
            assert await cache.get(server.serve(f"/{number}.css", "a" * 100, "text/css"))
    assert len(list((tmp_path / "cdn").iterdir())) == 2


@chromium
async def test_a_stylesheet_that_did_not_come_with_its_page_is_named(ann):
    seen = await ann.send_document("x.html", page(link("css/site.css")))
    assert "without site.css, which did not come with it" in seen.text


@chromium
async def test_a_right_to_left_page_is_pictured_from_its_right_edge(ann):
    html = """<!doctype html><html dir=rtl lang=ar><meta charset=utf-8><body style="margin:0">
    <a style="position:absolute;left:-999px" href=#a>تخطي</a>
    <header style="background:red;padding:40px"><h1>مخبز الياسمين</h1></header><p>خبز طازج</p>"""
    assert shows(await ann.send_document("x.html", html.encode()), RED)
    seen = await ann.say("make the header blue")
    assert "version 2" in seen.text
    assert not shows(seen, RED)


SITE = {
    "index.html": page(link("css/sité.css"), "<h1>Hello</h1><a href=about.html>About</a>"),
    "about.html": page(link("/css/sité.css"), "<h1>About us</h1>"),
    "css/sité.css": RED_PAGE.encode(),
    "img/logo.png": bytes(range(256)) * 400,
}


@chromium
async def test_a_zipped_site_is_shown_edited_and_sent_back_whole(ann, desk):
    extras = {"__MACOSX/shop/._index.html": b"\0", "shop/.git/config": b"x", "shop/.env": b"x"}
    seen = await ann.send_document(
        "shop.zip", zipped({f"shop/{path}": data for path, data in SITE.items()} | extras)
    )
    assert "2 pages and 2 other files" in seen.text
    assert "no part of a site: .env and .git" in seen.text
    assert shows(seen, RED)
    assert unzipped(seen) == SITE
    edited = unzipped(await ann.say('change "Hello" to "Welcome"'))
    assert edited == SITE | {"index.html": SITE["index.html"].replace(b"Hello", b"Welcome")}
    assert unzipped(await ann.tap("Undo")) == SITE
    async with desk.session() as db:
        assert len(await db.all("SELECT * FROM draft_contents")) == 3
    (draft,) = json.loads((await ann.say("/export")).document.data)["drafts"]
    kept = draft["files_base64"][draft["versions"][1]["other_files"]["img/logo.png"]]
    assert base64.b64decode(kept) == SITE["img/logo.png"]


async def test_a_zip_with_backslashes_and_a_link_opens_without_the_link(ann):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path, content in SITE.items():
            archive.writestr(".\\" + path.replace("/", "\\"), content)
        entry = zipfile.ZipInfo("shortcut")
        entry.external_attr = stat.S_IFLNK << 16
        archive.writestr(entry, "../elsewhere")
    seen = await ann.send_document("site.ZIP", data.getvalue())
    assert unzipped(seen) == SITE
    assert "shortcut" in seen.text


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: zipped(SITE | {"../a.css": b""}), "leads outside"),
        (lambda: zipped(SITE | {"css\\..\\..\\a.css": b""}), "leads outside"),
        (lambda: zipped(SITE | {"/a.css": b""}), "leads outside"),
        (lambda: zipped(SITE | {"big.bin": bytes(41 << 20)}), "over 40 MB"),
        (lambda: zipped(SITE | {f"{n}.txt": b"" for n in range(5000)}), "over 5,000 files"),
        (lambda: zipped({"notes.txt": b"hi"}), "no .html page"),
        (lambda: zipped({}), "no .html page"),
        (lambda: zipped(SITE)[:-30], "damaged"),
    ],
)
async def test_a_zip_that_is_no_site_is_refused_with_the_reason(ann, make, reason):
    assert reason in (await ann.send_document("x.zip", make())).text
    assert "No drafts yet" in (await ann.say("/drafts")).text
