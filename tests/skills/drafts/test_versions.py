import pytest

from bot.language.tongue import reading
from bot.skills.drafts import versions
from storage import drafts


def content(number):
    return f"<title>Flyer</title>\r\n<h1>Take {number}</h1>".encode()


@pytest.fixture
async def first(ann, desk):
    """The message that carried version 1 of a draft that is now at version 4."""
    (message,) = await ann.send_document("flyer.html", content(1))
    async with desk.session() as db:
        version = await drafts.version(db, *await drafts.in_chat(db, ann.id))
        for number in (2, 3, 4):
            change = drafts.Change(f"wrote take {number}", "Ann", 0)
            version = await drafts.add_version(db, version, drafts.Page(content(number)), change)
    return message


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("undo", 3),
        ("undo twice", 2),
        ("undo the last two changes", 2),
        ("go back to version 2", 2),
        ("v1 please", 1),
        ("back to the original", 1),
        ("go back to the second version", 2),
    ],
)
async def test_going_back_restores_exactly(ann, ollama, first, words, number):
    assert (await ann.say(words)).document.data == content(number)
    assert not ollama.requests


async def test_undo_and_redo_survive_a_restart(ann, desk, first):
    assert "Undid “wrote take 4”" in (await ann.say("undo")).text
    assert (await ann.tap("Undo")).document.data == content(2)
    await desk.restart()
    assert (await ann.say("redo")).document.data == content(3)
    assert (await ann.tap("Redo")).document.name == "flyer-v4.html"
    assert "nothing to redo" in (await ann.say("redo")).text


async def test_the_ends_of_history_are_explained(ann, first):
    assert "no version 9. Its newest is 4" in (await ann.say("go back to version 9")).text
    assert "nothing to undo" in (await ann.tap("Undo", first)).text


async def test_an_old_undo_button_never_drops_later_changes_unasked(ann, first):
    (third,) = await ann.say("undo")
    await ann.say("redo")
    assert "now at version 4" in (await ann.tap("Undo", third)).text
    assert (await ann.tap("Go back to version 2")).document.data == content(2)
    assert "already undone" in (await ann.tap("Undo", third)).text


async def test_versions_are_listed_and_chosen(ann, first):
    assert "4. Wrote take 4. ← current" in (await ann.tap("Versions")).text
    assert (await ann.tap("v2")).document.data == content(2)


async def test_drafts_are_closed_listed_and_reopened(ann, first):
    await ann.send_document("menu.html", b"<h1>Lunch menu</h1>")
    assert "Closed Lunch menu" in (await ann.say("close the draft")).text
    assert "No draft is open" in (await ann.say("/versions")).text
    assert "Flyer · version 4" in (await ann.say("/drafts")).text
    assert (await ann.tap("Flyer")).document.data == content(4)
    assert (await ann.say("open the lunch draft")).document.name == "lunch-menu.html"
    assert "already closed" in (await ann.tap("Close", first)).text


async def test_renaming_changes_the_file_name_and_not_the_page(ann, first):
    await ann.say("/drafts")
    await ann.tap("Rename")
    assert "Renamed Flyer to Summer fête" in (await ann.say("Summer fête")).text
    file = (await ann.say("show me the draft")).document
    assert (file.name, file.data) == ("summer-fête-v4.html", content(4))


async def test_deleting_asks_first(ann, first):
    await ann.say("delete the draft")
    assert "stays as it is" in (await ann.tap("Keep it")).text
    await ann.say("delete the flyer draft")
    assert "Deleted Flyer" in (await ann.tap("Yes, delete it")).text
    assert "has been deleted" in (await ann.tap("Versions", first)).text
    assert "No drafts yet" in (await ann.say("/drafts")).text


async def test_another_chat_cannot_reach_a_draft(ann, desk, first):
    bob = await desk.member(7, "Bob")
    await bob.say("/drafts")
    for prefix in ("go", "open", "undo", "versions", "erase", "rename", "repair", "aside", "one"):
        seen = await bob.forge(f"draft-{prefix}:1:2")
        assert not seen.files("document")
        assert "Flyer" not in seen.text
    assert (await ann.say("show me the draft")).document.data == content(4)


async def test_in_a_group_only_an_owner_deletes(ann, desk):
    bob = desk.person(7, "Bob")
    bob = bob.at(await desk.group("Family", ann, bob))
    assert "For Bob." in (await bob.say("/ask make a page for our picnic party")).text
    assert "owner" in (await bob.forge("draft-erase:1")).toast


async def test_a_reply_to_an_older_file_edits_that_one(ann, first):
    seen = await ann.say('change the heading to "Try 1"', reply_to=first)
    assert seen.document.data == content(1).replace(b"Take", b"Try")
    assert "version 5" in seen.text
    assert "started from version 1" in seen.text
    assert (await ann.tap("Undo")).document.data == content(1)


async def test_quick_replies_to_the_same_file_both_apply(ann, ollama):
    (message,) = await ann.send_document("x.html", b"<h1>Apples</h1><p>Pears</p>")
    async with ann.desk.watching(ann.raw.chat) as seen:
        ann.raw.say('change the heading to "Plums"', reply_to=message)
        ann.raw.say('change the text "Pears" to "Figs"', reply_to=message)
    assert seen.files("document")[-1].data == b"<h1>Plums</h1><p>Figs</p>"


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("deshaz el cambio de color", "undo"),
        ("no, déjalo como estaba", "undo"),
        ("deshaz los últimos 2 cambios", "undo 2 times"),
        ("rehazlo", "redo"),
        ("vuelve a la versión 2", "version 2"),
        ("deshaz todo", "original"),
        ("muestra las versiones", "versions"),
        ("no lo deshagas", None),
        ("no quiero la anterior", None),
        ("deshaz la versión 3", None),
        ("vuelve a la última versión", None),
        ("vuelve a ponerlo", None),
    ],
)
def test_another_language_is_read_only_where_it_is_plain(words, meant):
    with reading("es"):
        assert versions.in_english(words) == meant


async def test_words_that_are_not_understood_bring_a_question(ann, first, monkeypatch):
    monkeypatch.setattr(versions, "tongue", lambda: "es")
    monkeypatch.setattr(versions, "in_english", lambda text: None)
    assert "Which version do you mean? The draft is at version 4" in (await ann.say("undo")).text
    assert (await ann.tap("Undo")).document.data == content(3)
