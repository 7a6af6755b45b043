"""Files, as an owner asks for them."""

import codecs

import pytest


@pytest.fixture
def put(desk):
    def write(name, content):
        path = desk.workspace / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


async def approved(ann, request):
    assert "Approval needed" in (await ann.say(request)).text
    return await ann.tap("Approve")


async def test_reading_asks_first_too(ann, put):
    put("docs/plan.txt", "Open <b>in</b> June")
    for request, answer in {
        "read plan.txt": "Open <b>in</b> June",
        "list the files in docs": "plan.txt  (19 bytes)",
        "which files mention june": "docs/plan.txt:1: Open <b>in</b> June",
    }.items():
        assert answer not in (await ann.say(request)).text
        assert (await ann.tap("Approve"))[-1].marked("pre") == [answer]


async def test_a_file_is_sent_byte_for_byte(ann, put):
    put("My Report.pdf", b"%PDF-\0\xff")
    assert (await approved(ann, "send me My Report.pdf")).document.data == b"%PDF-\0\xff"


async def test_a_long_file_arrives_whole(ann, put):
    text = "".join(f"line {number}\n" for number in range(2000))
    put("long.txt", text)
    assert (await approved(ann, "read long.txt")).document.data == text.encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"caf\xe9\r\ntea\r\n", b"caf\xe9\r\nmilk\r\n"),
        (codecs.BOM_UTF8 + b"a\r\nb\ntea", codecs.BOM_UTF8 + b"a\r\nb\nmilk"),
        ("é\r\ntea\r\n".encode("utf-16"), "é\r\nmilk\r\n".encode("utf-16")),
    ],
)
async def test_an_edit_keeps_encoding_line_ends_and_mode(ann, put, before, after):
    path = put("list.txt", before)
    path.chmod(0o750)
    await approved(ann, "replace tea with milk in list.txt")
    assert path.read_bytes() == after and path.stat().st_mode & 0o777 == 0o750
    await ann.tap("Undo")
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "request_",
    [
        "write hello to new.txt",
        "add eggs to list.txt",
        "rename list.txt to other.txt",
        "move list.txt to the old folder",
        "delete list.txt",
        "delete the old folder",
    ],
)
async def test_every_change_can_be_undone_once(ann, desk, put, request_):
    put("list.txt", "tea\n")
    put("old/deep/a.txt", "a")

    def files():
        return {path: path.read_bytes() for path in desk.workspace.rglob("*") if path.is_file()}

    before = files()
    result = (await approved(ann, request_))[-1]
    assert files() != before
    await ann.tap("Undo", result)
    assert files() == before
    assert "nothing left to undo" in (await ann.forge("unwrite:1", result)).toast


async def test_undo_spares_a_later_change(ann, put):
    path = put("list.txt", "tea\n")
    await approved(ann, "add eggs to list.txt")
    path.write_text("mine")
    assert "has changed since" in (await ann.say("undo that")).text
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    "request_",
    [
        "read ../beside.txt",
        "read link.txt",
        "send me door/beside.txt",
        "write gone to link.txt",
        "write gone to door/new.txt",
        "read ../data/pocketdesk.db",
        "rename link.txt to ../moved.txt",
        "delete door/beside.txt",
    ],
)
async def test_nothing_outside_the_workspace_is_reached(ann, desk, request_):
    beside = desk.workspace.parent / "beside.txt"
    beside.write_text("secret")
    (desk.workspace / "link.txt").symlink_to(beside)
    (desk.workspace / "door").symlink_to(beside.parent)
    seen = await ann.say(request_)
    assert "outside the workspace" in seen.text and not seen.buttons


async def test_a_search_does_not_follow_links_and_deleting_one_spares_its_target(ann, desk):
    beside = desk.workspace.parent / "beside.txt"
    beside.write_text("secret")
    (desk.workspace / "link.txt").symlink_to(beside)
    (desk.workspace / "door").symlink_to(beside.parent)
    assert "0 matches" in (await approved(ann, "search my files for secret")).text
    await approved(ann, "delete link.txt")
    assert beside.exists() and not (desk.workspace / "link.txt").is_symlink()


async def test_a_link_planted_after_the_card_is_not_followed(ann, desk, put):
    path, beside = put("plan.txt", "plan"), desk.workspace.parent / "beside.txt"
    beside.write_text("secret")
    await ann.say("read plan.txt")
    path.unlink()
    path.symlink_to(beside)
    seen = await ann.tap("Approve")
    assert "outside the workspace" in seen.text and "secret" not in seen.text


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ("read plans.txt", "Did you mean plan.txt?"),
        ("rename plan.txt to empty.txt", "already exists"),
        ("create a file called plan.txt", "already exists"),
        ("send me empty.txt", "is empty"),
        ("replace cake with tea in plan.txt", "can't find “cake”"),
    ],
)
async def test_what_cannot_work_is_refused_without_a_card(ann, put, request_, reason):
    put("plan.txt", "plan")
    put("empty.txt", "")
    seen = await ann.say(request_)
    assert reason in seen.text and not seen.buttons


async def test_the_open_draft_is_saved_exactly(ann, desk):
    page = b"<!doctype html><html><title>Shop</title><body><h1>Shop</h1></body></html>\r\n"
    await ann.send_document("shop.html", page)
    await approved(ann, "save the draft as site/index.html")
    assert (desk.workspace / "site/index.html").read_bytes() == page


def undo_copies(desk):
    kept = (desk.settings["data_dir"] / "undo").rglob("*")
    return sorted(path.read_text() for path in kept if path.is_file())


async def test_forget_erases_the_undo_copies_of_that_chat_alone(ann, desk, api, put):
    put("diary.txt", "private")
    put("old/letter.txt", "private too")
    put("rota.txt", "shared")
    in_group = ann.at(await desk.group("Family", ann))
    await approved(in_group, f"/ask@{api.username} delete rota.txt")
    await approved(ann, "add eggs to diary.txt")
    await approved(ann, "delete the old folder")
    assert undo_copies(desk) == ["private", "private too", "shared"]
    await ann.say("/forget")
    await ann.tap("Yes, delete everything")
    assert undo_copies(desk) == ["shared"]
    assert (desk.workspace / "diary.txt").read_text() == "private\neggs\n"


async def test_undo_copies_last_a_week(ann, desk, put):
    put("old.txt", "old")
    await approved(ann, "delete old.txt")
    for days, left in ((6, ["old"]), (365, ["old"]), (-365, ["old"]), (1, ["old"]), (1, [])):
        await desk.advance(days=days)
        await desk.runtime.tidy()
        await ann.say("list my files")
        assert undo_copies(desk) == left


async def test_undo_is_not_misled_by_a_copy_from_before_a_restore(ann, desk, put):
    (desk.settings["data_dir"] / "undo" / "1").mkdir(parents=True)
    path = put("list.txt", "tea")
    await approved(ann, "delete list.txt")
    await ann.tap("Undo")
    assert path.read_text() == "tea"


@pytest.mark.parametrize(
    ("wish", "left"),
    [
        ("remove Caroline from guests.txt", "Al (second cousin)\nCaroline's mum\n"),
        ("delete the second line of guests.txt", "Al (second cousin)\nCaroline's mum\n"),
        ("remove the lines with Caroline from guests.txt", "Al (second cousin)\n"),
    ],
)
async def test_only_the_named_lines_are_removed(ann, put, wish, left):
    path = put("guests.txt", "Al (second cousin)\nCaroline\nCaroline's mum\n")
    await approved(ann, wish)
    await ann.tap("Approve")
    assert path.read_text() == left


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.txt": b"tea\n" * 200}, ": 200 matches."),
        ({"a.txt": b"tea\n" * 5000}, ": 200 matches, before I reached my limit"),
        ({f"{n}.bin": 2 * 2**20 for n in range(52)} | {"z.txt": b"tea"}, ": 0 matches, before"),
        ({f"{n}": b"" for n in range(20_000)} | {"z.txt": b"tea"}, ": 0 matches, before"),
    ],
    ids=["at the limit", "matches", "bytes", "entries"],
)
async def test_a_search_keeps_its_limits_and_says_so(ann, desk, files, said):
    for name, content in files.items():
        with (desk.workspace / name).open("wb") as file:
            file.truncate(content) if isinstance(content, int) else file.write(content)
    assert said in (await approved(ann, "search my files for tea")).text
