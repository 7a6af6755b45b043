"""Answers that stand in their source, several files at once, and passages that go on."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.skills.test_documents import LEASE
from tests.storage.releases import make
from tests.support.files import pdf, printed, saved_as, scan

ALDER = b"Quote from Alder Roofing. The price is 4200 pounds. The guarantee lasts five years."
BIRCH = b"Quote from Birch Roofing. The price is 3900 pounds. The guarantee lasts two years."
RECIPE = b"Pancakes\n\nIngredients\n200 g flour\n2 eggs\n\nMethod\n1. Whisk it.\n2. Fry it.\n"
RECEIPT = printed(
    "Corner Cafe, Mill Lane", "Flat white\t3.40", "Almond croissant\t3.25", "Total to pay\t6.65"
)


@pytest.fixture
async def quotes(ann):
    await ann.send_document("alder.txt", ALDER)
    await ann.send_document("birch.txt", BIRCH)


def read(ollama):
    return {name for name in ("Alder", "Birch") if f"from {name} Roofing" in ollama.prompt}


async def test_an_answer_names_its_page_and_a_made_up_figure_is_never_shown(ann, ollama):
    lease = pdf("Between Jo and Sam.", "The rent is 1,150 a month. Notice is two months.")
    ollama.says("It is 1150 a month.")
    seen = await ann.send_document("lease.pdf", lease, "what is the rent?")
    assert seen.text == "It is 1150 a month.\n\nPage 2: “The rent is 1,150 a month.”"
    ollama.says("Notice is 2 months. After that you owe 13,800 for the year.")
    seen = await ann.say("what is the notice?")
    assert seen.text.startswith("Notice is 2 months.\n\nThe model said something that")
    assert "Notice is two months.”" in seen.text
    assert "13,800" not in seen.text


async def test_nor_is_it_shown_while_the_answer_streams(ann, ollama):
    held = ollama.stalls("It is 999 a month. Pay on time. Or else.", after=9)
    ann.raw.send_document("lease.txt", LEASE.encode(), "what is the rent?")
    await ann.sees("Pay on time")
    assert "999" not in ann.chat.last.text
    held.gate.set()


async def test_two_files_are_compared_with_their_own_words_beside_the_answer(ann, quotes, ollama):
    ollama.says("Birch is cheaper, at £3,900 against £4,200.")
    assert (await ann.say("compare the two quotes")).text == (
        "Birch is cheaper, at £3,900 against £4,200.\n\n"
        "alder.txt: “The price is 4200 pounds.”\n\nbirch.txt: “The price is 3900 pounds.”\n\n"
        "From alder.txt and birch.txt."
    )
    ollama.says("Alder asks 3900, and Birch asks 4200.")
    assert "Alder asks" not in (await ann.say("what is the price in each?")).text
    ollama.says("Alder Roofing is cheaper than Birch Roofing.")
    assert (await ann.say("which is cheaper?")).text.startswith(
        "Going by the figures below, it is birch.txt.\n\nalder.txt: “The price is 4200 pounds.”"
    )


@pytest.mark.parametrize(
    ("text", "used"),
    [
        ("which is cheaper?", {"Alder", "Birch"}),
        ("who gives the longer guarantee", {"Alder", "Birch"}),
        ("what's the difference between them?", {"Alder", "Birch"}),
        ("is it dearer than the first one?", {"Alder", "Birch"}),
        ("is the second one cheaper?", {"Alder", "Birch"}),
        ("what does Alder charge?", {"Alder", "Birch"}),
        ("summarise both", {"Alder", "Birch"}),
        ("how long is the guarantee?", {"Birch"}),
        ("what is the price in alder.txt?", {"Alder"}),
        ("summarise the other one", {"Alder"}),
        ("how much is the Alder quote?", {"Alder"}),
        ("what's the difference between a frog and a toad?", set()),
        ("what is the first letter of the alphabet?", set()),
    ],
)
async def test_a_question_uses_the_files_that_it_means(ann, quotes, ollama, text, used):
    await ann.say(text)
    assert read(ollama) == used


async def test_a_question_is_put_to_another_file_without_being_said_again(
    ann, quotes, ollama, desk
):
    await ann.say("how long is the guarantee?")
    await desk.restart()
    assert "This is about alder.txt." in (await ann.say("and in the first one?")).text
    assert read(ollama) == {"Alder"}
    assert "Question: how long is the guarantee?" in ollama.prompt
    assert "that many files" in (await ann.say("and the third one?")).text
    await ann.say("/new")
    await ann.send_document("birch.txt", BIRCH, "is this cheaper than the other one?")
    assert read(ollama) == {"Birch"}
    await ann.send_document("alder.txt", ALDER, "is this cheaper?")
    assert read(ollama) == {"Alder", "Birch"}


async def test_files_that_release_14de1fc_remembered_are_still_in_hand(ann, desk, ollama, tmp_path):
    (folder := tmp_path / "old").mkdir()
    old = shutil.copy(Path(make.__file__).with_name("0.1.0.db"), folder / "pocketdesk.db")
    with closing(sqlite3.connect(old)) as db, db:
        turns = db.execute("SELECT id, chat_id FROM journal ORDER BY id DESC LIMIT 2").fetchall()
        for turn, name, text in zip(turns, ("birch", "alder"), (BIRCH, ALDER), strict=True):
            db.execute("UPDATE journal SET route = 'chat' WHERE id = ?", turn[:1])
            row = (*turn, f"{name}.txt", text.decode())
            db.execute("INSERT INTO readings VALUES (?, ?, ?, '', '', ?)", row)
        held = json.dumps({"id": turns[0][0], "at": make.MADE_AT.timestamp()})
        db.execute(
            "INSERT INTO memory (turn_id, chat_id, topic_id, key, value)"
            " VALUES (?, ?, 0, 'reading', ?)",
            (*turns[0], held),
        )
    desk.clock.fixed = make.MADE_AT
    desk.api.updates.next_id += 1000
    await desk.restart(data_dir=folder)
    await ann.say("how long is the guarantee?")
    assert read(ollama) == {"Birch"}
    await ann.say("compare the two")
    assert read(ollama) == {"Alder", "Birch"}


async def test_long_files_and_tables_share_the_window(ann, ollama):
    filler = "".join(f"Term {n} applies to every job that we take on.\n" for n in range(900))
    await ann.send_document("lease.txt", LEASE.encode())
    await ann.send_document("alder.txt", filler.encode() + ALDER)
    await ann.send_document("cedar.csv", b"Work,Price\nRoof,5100\n")
    seen = await ann.say("which of the two is cheaper?")
    assert "4200" in ollama.prompt
    assert "5100" in ollama.prompt
    assert "From parts of alder.txt and cedar.csv" in seen.text


async def test_an_album_is_compared_though_one_of_its_files_cannot_be_read(ann, ollama):
    for name, data in {"alder.txt": ALDER, "empty.txt": b" ", "birch.txt": BIRCH}.items():
        ann.raw.send_document(name, data, extra={"media_group_id": "quotes"})
    await ann.sees("empty.txt is empty")
    await ann.sees("or to compare them")
    await ann.say("how long is the guarantee?")
    assert read(ollama) == {"Alder", "Birch"}


@pytest.mark.parametrize(
    ("text", "kept", "left"),
    [
        ("save the part about pets as a note", "5. Pets\nOne cat", "deposit"),
        ("note down clause 5", "5. Pets\nOne cat", "6."),
        ("save what it says about a lost key to my notes", "a lost key costs £45", "Pets"),
        ("save that as a note", "a lost key costs £45", "It begins"),
    ],
)
async def test_a_passage_becomes_a_note_word_for_word(ann, ollama, text, kept, left):
    await ann.send_document("lease.txt", LEASE.encode())
    await ann.say(text)
    note = (await ann.say("/notes 1")).text
    assert kept in note
    assert left not in note
    assert not ollama.requests


async def test_a_passage_goes_on_to_a_list_a_reminder_and_a_page(ann):
    await ann.send_document("pancakes.txt", RECIPE, "add the ingredients to my shopping list")
    listed = (await ann.say("show my shopping list")).text
    assert "200 g flour" in listed
    assert "Whisk" not in listed
    assert "Ingredients" not in listed
    page = (await ann.say("turn the method section into a page")).document.data
    assert b"Whisk it" in page
    assert b"flour" not in page

    await ann.send_document("school.txt", b"Dear parents. Bring wellies for the farm trip. Thanks.")
    assert "can't tell which words" in (await ann.say("note down the part about fees")).text
    seen = await ann.say("remind me about the trip in the letter tomorrow at 8am")
    assert "Bring wellies for the farm trip" in seen.text + (await ann.say("/reminders")).text


async def test_an_order_of_ones_own_is_left_alone(ann):
    await ann.send_document("lease.txt", LEASE.encode())
    assert "£1,150" not in (await ann.say("remind me about the rent tomorrow at 9am")).text
    assert "the cat food" in (await ann.say("add the cat food to my shopping list")).text.lower()


@pytest.mark.needs("ocr")
async def test_a_scan_is_answered_from_its_picture_and_not_its_stamp(ann, ollama):
    ollama.says("It is 900.")
    seen = await ann.send_document(
        "scan.pdf", scan(printed("The rent is 900")), "what is the rent?"
    )
    assert seen.text.startswith("It is 900.\n\nPage 1: “The rent is 900”\n\nI read this by OCR")


@pytest.mark.needs("ocr")
async def test_a_photo_of_a_receipt_is_a_document(ann, ollama):
    seen = await ann.send_document("IMG_2.heic", saved_as(RECEIPT, "HEIF"))
    assert "It begins “Corner Cafe" in seen.text
    ollama.models["eyes:latest"] = ["completion", "vision"]
    for question in ("what is the total?", "how much was it?"):
        await ann.say(question)
        assert "Total to pay 6.65" in ollama.prompt
    await ann.say("what colour is this photo?")
    assert ollama.requests[-1]["model"] == "eyes:latest"
