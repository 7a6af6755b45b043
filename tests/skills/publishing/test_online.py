import asyncio
import os

import pytest

from bot.core.registry import Permission
from bot.pages.upload import zipped
from bot.tools.publishing import qr_code
from tests.support.git import files_in, git

pytestmark = pytest.mark.needs("git")

PAGE = "<title>Café Zoë</title>\r\n<h1>Hello</h1>\r\n<p>Crème – 5 €</p>\r\n".encode("cp1252")
ADDRESS = "https://ann.example/sites/cafe-zoe/"
HOME = "cafe-zoe/index.html"
EDIT = 'replace "Hello" with "Welcome"'


def unmarked(files):
    return {path: content for path, content in files.items() if not path.endswith(".pocketdesk")}


async def published(person, page=PAGE, name="index.html"):
    await person.send_document(name, page)
    await person.say("publish it")
    return await person.tap("Approve")


async def test_with_nothing_set_it_says_how_to_set_it_up(ann, ollama):
    await ann.send_document("index.html", PAGE)
    seen = await ann.say("publish it")
    assert "POCKETDESK_PUBLISH_TO=" in seen.text and "POCKETDESK_PUBLISH_URL=" in seen.text
    assert "isn't set up" in (await ann.say("take it down")).text
    assert not seen.buttons and not ollama.requests


async def test_publish_update_and_take_down(ann, remote):
    theirs = {".gitattributes": b"* text=auto\n", ".gitignore": b"*.html\n", "CNAME": b"x\n"}
    remote.push(theirs)
    await ann.send_document("index.html", PAGE)
    card = await ann.say("publish it")
    assert "version 1 of “Café Zoë”" in card.text and ADDRESS in card.text and "⚠️" not in card.text
    assert "Tap Approve" in (await ann.say("yes")).text
    assert remote.files() == theirs

    seen = await ann.tap("Approve")
    assert f"I published version 1 of “Café Zoë” at {ADDRESS}" in seen.text
    assert [file.data for file in seen.files("photo")] == [qr_code("", ADDRESS).data]
    assert unmarked(remote.files()) == theirs | {HOME: PAGE}

    await ann.say(EDIT)
    await ann.say("rename the draft to Summer")
    assert "replaces version 1" in (await ann.say("/publish")).text
    assert ADDRESS in (await ann.tap("Approve")).text
    assert b"Welcome" in remote.files()[HOME]

    assert "history keeps a copy" in (await ann.say("take it down")).text
    assert "I took down cafe-zoe" in (await ann.tap("Approve")).text
    assert remote.files() == theirs and len(remote.log()) == 4
    assert "Summer is not published" in (await ann.say("take it down")).text


async def test_the_same_version_again_makes_no_commit(ann, remote):
    await published(ann)
    await ann.say("publish it")
    assert ADDRESS in (await ann.tap("Approve")).text
    assert remote.log() == ["Publish cafe-zoe, version 1"]


@pytest.mark.needs("encoder")
async def test_a_draft_that_is_named_need_not_be_open(ann, folder):
    await ann.send_document("index.html", b"<title>Muddy Paws</title><p>Dogs")
    await ann.send_document("index.html", PAGE)
    assert "“Muddy Paws”" in (await ann.say("publish the muddy paws page")).text
    await ann.tap("Approve")
    assert [path.name for path in folder.iterdir()] == ["muddy-paws"]


async def test_it_asks_whatever_the_permissions_say(desk, ann, folder):
    await ann.send_document("index.html", PAGE)
    await ann.say("/permissions")
    assert "no longer works" in (await ann.forge("permit:publish:allow")).toast
    async with desk.session() as db:
        await desk.services.registry.set_permission(db, "publish", Permission.ALLOW)
        await db.commit()
    assert "Approval needed" in (await ann.say("publish it")).text
    await ann.tap("Deny")
    await ann.forge("permit:publish:off")
    assert "switched off" in (await ann.say("publish it")).text
    assert not folder.exists()


async def test_members_cannot_publish_or_take_down(desk, ann, folder):
    bob = desk.person(2, "Bob")
    group = await desk.group("Club", ann, bob, privacy=False)
    ann, bob = ann.at(group), bob.at(group)
    name = f"@{desk.api.username}"
    await ann.send_document("index.html", PAGE, caption=name)
    for words in ("publish it", "unpublish it"):
        assert "owner alone" in (await bob.say(f"{name} {words}")).text
    await ann.say(f"{name} publish it")
    assert "owner alone" in (await bob.tap("Approve")).toast
    assert not folder.exists()


async def test_what_was_approved_goes_out_though_the_draft_moves_on(desk, ann, remote):
    await ann.send_document("index.html", PAGE)
    await ann.say("publish it")
    assert "version 2" in (await ann.say(EDIT)).text
    await desk.restart()
    assert "published version 1" in (await ann.tap("Approve")).text
    assert remote.files()[HOME] == PAGE


async def test_another_target_since_the_card_asks_again(desk, ann, folder, tmp_path):
    await ann.send_document("index.html", PAGE)
    await ann.say("publish it")
    await desk.restart(publish_to=str(tmp_path / "other"))
    assert "changed since I showed you" in (await ann.tap("Approve")).text
    assert not folder.exists() and not (tmp_path / "other").exists()


async def test_a_folder_that_is_not_this_drafts_is_left_alone(ann, remote):
    remote.push({"Cafe-Zoe/index.html": b"theirs"})
    assert "cafe-zoe-2/" in (await published(ann)).text
    assert "cafe-zoe-3/" in (await published(ann, PAGE + b"<p>twin")).text
    await ann.say("take it down")
    await ann.tap("Approve")
    kept = {"Cafe-Zoe/index.html": b"theirs", "cafe-zoe-2/index.html": PAGE}
    assert unmarked(remote.files()) == kept


async def test_a_folder_taken_between_card_and_tap(ann, remote):
    await ann.send_document("index.html", PAGE)
    await ann.say("publish it")
    remote.push({HOME: b"theirs"})
    assert "now holds something else" in (await ann.tap("Approve")).text
    assert remote.files() == {HOME: b"theirs"}


async def test_changes_made_by_hand_are_kept_or_named(ann, folder):
    await published(ann)
    (folder / "cafe-zoe/menu.pdf").write_bytes(b"mine")
    await ann.say("publish it")
    (folder / HOME).write_bytes(b"by hand")
    assert "Someone changed index.html" in (await ann.tap("Approve")).text
    assert "will be lost, in: index.html" in (await ann.say("take it down")).text
    await ann.tap("Approve")
    assert unmarked(files_in(folder)) == {"cafe-zoe/menu.pdf": b"mine"}
    await ann.say("publish it")
    assert ADDRESS in (await ann.tap("Approve")).text


async def test_a_site_goes_whole_and_readable_and_never_through_a_link(ann, folder, tmp_path):
    site = {"dist/index.html": PAGE + b"<img src=img/a.svg>", "dist/img/a.svg": b"<svg/>"}
    site["notes.txt"] = b"x"
    mask = os.umask(0o077)
    try:
        seen = await published(ann, zipped(site), "site.zip")
    finally:
        os.umask(mask)
    assert f"{ADDRESS}dist/" in seen.text
    assert unmarked(files_in(folder / "cafe-zoe")) == site
    assert all(path.stat().st_mode & 0o004 for path in folder.rglob("*"))
    (folder / "cafe-zoe/dist/img").rename(tmp_path / "outside")
    (folder / "cafe-zoe/dist/img").symlink_to(tmp_path / "outside")
    assert "through a link" in (await ann.say("take it down")).text
    assert (tmp_path / "outside/a.svg").exists()


async def test_the_card_warns_of_sample_text_and_missing_files(ann, folder):
    extra = b"<p class=sample>Your phone number<p>Lorem ipsum</p><img src=dog.jpg><a href=#top>Up"
    await ann.send_document("index.html", PAGE + extra)
    card = (await ann.say("publish it")).text
    assert "sample text: “Your phone number” and “Lorem ipsum”" in card
    assert "won't be there: dog.jpg" in card


async def test_without_an_address_it_publishes_and_says_what_is_missing(desk, ann, folder):
    await desk.restart(publish_url=None)
    seen = await published(ann)
    assert "POCKETDESK_PUBLISH_URL" in seen.text and not seen.files("photo")
    assert (folder / HOME).read_bytes() == PAGE


async def test_a_site_can_be_taken_down_after_its_draft_is_forgotten(ann, folder):
    await published(ann)
    await published(ann, b"<title>Quiz night</title><p>Friday")
    assert "stay online" in (await ann.say("/forget")).text
    await ann.tap("Yes, delete")
    assert ADDRESS in (await ann.say("take the site down")).text
    await ann.tap("Take down cafe-zoe")
    await ann.tap("Approve")
    assert [path.name for path in folder.iterdir()] == ["quiz-night"]


async def test_a_push_that_is_overtaken_goes_on_top(ann, remote):
    remote.push({"CNAME": b"x"})
    remote.push({"late.txt": b"theirs"}, "late")
    remote.hook(
        "update", "[ -e seen ] || { touch seen; git update-ref refs/heads/main refs/heads/late; }"
    )
    assert ADDRESS in (await published(ann)).text
    assert unmarked(remote.files()) == {"CNAME": b"x", "late.txt": b"theirs", HOME: PAGE}


async def test_a_rejected_push_gives_the_reason(ann, remote):
    remote.hook("pre-receive", "echo main is protected; exit 1")
    seen = await published(ann)
    assert "rejected the push" in seen.text and "main is protected" in seen.text
    assert not remote.log() and not seen.files("photo")


@pytest.mark.parametrize(("suffix", "branch"), [("#pages", "pages"), ("", "trunk")])
async def test_a_named_branch_or_the_only_one(desk, ann, remote, suffix, branch):
    remote.push({"README": b"x"}, "trunk")
    if suffix:
        git(remote.path, "symbolic-ref", "HEAD", "refs/heads/trunk")
    await desk.restart(publish_to=f"{remote.path}{suffix}")
    await published(ann)
    files = unmarked(remote.files("-b", branch))
    assert files == {HOME: PAGE} | ({} if suffix else {"README": b"x"})


async def test_a_missing_git_or_repository_is_named(desk, ann, remote, monkeypatch, tmp_path):
    await ann.send_document("index.html", PAGE)
    await desk.restart(publish_to=str(tmp_path / "typo.git"))
    assert "There is no repository at" in (await ann.say("publish it")).text
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "I need git" in (await ann.say("publish it")).text


async def test_over_http_the_password_is_used_and_never_shown(desk, ann, remote, caplog):
    async with remote.served("ann:s3cr@t/w#rd") as server:
        for password, outcome in (
            ("s3cr-old", "refused my key or token"),
            ("s3cr@t/w#rd", ADDRESS),
        ):
            await desk.restart(
                publish_to=f"http://ann:{password}@127.0.0.1:{server.port}/sites.git"
            )
            assert outcome in (await published(ann)).text
    assert "couldn't reach" in (await ann.say("publish it")).text
    await ann.say("/audit")
    assert remote.files()[HOME] == PAGE
    assert "s3cr" not in caplog.text + str([call.params for call in desk.api.calls])
    assert not any(b"s3cr" in each for each in files_in(desk.settings["data_dir"]).values())


async def test_a_crash_during_the_push_publishes_once(desk, ann, remote):
    remote.hook("post-receive", "touch pushed; sleep 60")
    await ann.send_document("index.html", PAGE)
    await ann.say("publish it")
    ann.raw.tap("Approve")
    async with asyncio.timeout(60):
        while not (remote.path / "pushed").exists():
            await asyncio.sleep(0.02)
    await desk.restart()
    await ann.sees("outcome is unknown")
    await ann.say("publish it")
    assert ADDRESS in (await ann.tap("Approve")).text
    assert remote.log() == ["Publish cafe-zoe, version 1"]


@pytest.mark.needs("encoder")
async def test_where_it_is_live(ann, folder):
    await ann.send_document("index.html", PAGE)
    assert "Café Zoë is not published" in (await ann.say("is it live yet?")).text
    await ann.say("publish it")
    await ann.tap("Approve")
    await ann.say(EDIT)
    seen = await ann.say("what's the link again?")
    assert f"Version 1 of Café Zoë is published: {ADDRESS}" in seen.text
    assert "The draft is at version 2" in seen.text and seen.files("photo")
