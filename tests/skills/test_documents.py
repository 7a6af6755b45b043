from pathlib import Path

import pytest

from tests.support.files import pdf, word
from tests.support.ollama import count_tokens

LEASE = (Path(__file__).parents[1] / "media" / "samples" / "lease.txt").read_text("utf-8")
LOG = "".join(f"Day {n}: the ship sailed on, and the crew mended sail {n}.\n" for n in range(900))


async def test_a_document_is_summarised_and_follow_ups_survive_a_restart(ann, desk, ollama):
    seen = await ann.send_document("lease.txt", LEASE.encode("utf-16"))
    assert "It begins “Tenancy agreement" in seen.text
    assert not ollama.requests
    ollama.says("A year's lease at £1,150 a month.")
    assert (await ann.tap("Summarise")).text == "A year's lease at £1,150 a month."
    assert "a lost key costs £45" in ollama.prompt

    await desk.restart()
    await ann.say("how much is the deposit?")
    assert "£1,325" in ollama.prompt
    await ann.say("what is the capital of Peru?")
    assert "£1,325" not in ollama.prompt
    await ann.say("what does the lease say about bicycles?")
    assert "rack behind the building" in ollama.prompt
    await ann.say("/new")
    await ann.say("what does the lease say about bicycles?")
    assert "rack behind the building" not in ollama.prompt


@pytest.mark.needs("encoder")
@pytest.mark.parametrize(
    ("about_it", "texts"),
    [
        (True, ["can I have a dog?", "who pays for water", "when does it start?", "tl;dr"]),
        (True, ["what if I lose a key", "and the notice period?", "and the deposit", "any typos?"]),
        (
            False,
            [
                "thanks!",
                "what can you do?",
                "what's on my list",
                "what's the time?",
                "how do I boil an egg?",
            ],
        ),
        (
            False,
            ["remind me to pay the rent tomorrow at 9", "what is 12 times 7?", "tell me a joke"],
        ),
    ],
)
async def test_only_questions_about_the_document_are_answered_from_it(ann, desk, about_it, texts):
    (sent,) = await ann.send_document("lease.txt", LEASE.encode())
    for text in texts:
        await ann.tap("Summarise", sent)
        await ann.say(text)
        assert ((await desk.last_turn()).tool == "documents") is about_it, text


async def test_a_question_sent_straight_after_the_file_waits_for_it(ann, ollama):
    ann.raw.send_document("lease.txt", LEASE.encode())
    await ann.say("how much is the deposit?")
    assert "£1,325" in ollama.prompt


async def test_a_long_pdf_is_answered_from_the_right_page(ann, ollama):
    pages = [LOG[:3000]] * 6 + ["The treasure lies under the third palm."] + [LOG[3000:6000]] * 6
    seen = await ann.send_document("log.pdf", pdf(*pages, ""), "where is the treasure?")
    assert "under the third palm" in ollama.prompt
    assert "match best (page 7)" in seen.text
    assert "no text on 1 of its 14 pages" in seen.text
    await ann.say("summarise page 7")
    assert '"""\nThe treasure lies under the third palm.\n"""\n\nSummarise' in ollama.prompt
    assert "has 14 pages" in (await ann.say("what's on page 90?")).text


async def test_a_long_text_is_never_cut_silently_and_can_be_read_whole(ann, ollama):
    seen = await ann.send_document("log.txt", LOG.encode(), "summarise this")
    assert "comes from excerpts" in seen.text
    ollama.requests.clear()
    held = ollama.stalls("They sailed.")
    ann.raw.tap(seen.buttons[0])
    await ann.sees("Reading part 1 of")
    held.gate.set()
    await ann.sees("I read all of it")
    read = "".join(request["messages"][-1]["content"] for request in ollama.requests)
    assert all(line in read for line in LOG.splitlines())
    for request in ollama.requests:
        assert count_tokens(request["messages"]) + request["options"]["num_predict"] <= 4096


async def test_a_reply_to_an_earlier_file_means_that_file(ann, ollama):
    await ann.send_document("menu.docx", word("Lunch", "Soup 4"))
    menu = ann.said
    await ann.send_document("lease.txt", LEASE.encode())
    await ann.say("what is cheapest?", reply_to=menu)
    assert "Lunch\nSoup 4" in ollama.prompt


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("a.txt", b" \n", "a.txt is empty"),
        ("a.bin", bytes(range(256)), "isn't a text file"),
        ("a.xlsx", b"PK\3\4", "damaged"),
        ("a.pdf", pdf("Hello")[:200], "damaged"),
        ("a.pdf", pdf("", ""), "no text in it"),
        ("a.pdf", pdf("Hello", password="x"), "locked with a password"),
        ("a.csv", b'a,b\n"1,2\n', "quotation mark"),
        ("a.txt", b"word " * 500_000, "too long"),
    ],
    ids=range(8),
)
async def test_a_file_that_cannot_be_read_gets_one_helpful_line(ann, ollama, name, data, complaint):
    (reply,) = await ann.send_document(name, data, "summarise")
    assert complaint in reply.text
    assert not ollama.requests


async def test_a_file_reaches_the_workspace_unchanged_and_only_after_approval(ann, desk):
    data = "café\r\n".encode("utf-16")
    await ann.send_document("menu.txt", data, "save this as lunch/Menu.txt")
    assert not list(desk.workspace.iterdir())
    await ann.tap("Approve")
    assert (desk.workspace / "lunch" / "Menu.txt").read_bytes() == data

    await ann.send_document("tool.bin", bytes(range(256)))
    await ann.tap("Save to workspace")
    await ann.tap("Approve")
    assert (desk.workspace / "tool.bin").read_bytes() == bytes(range(256))

    await ann.send_document("plan.md", b"# Plan")
    await ann.say("save it to the workspace")
    await ann.tap("Deny")
    assert not (desk.workspace / "plan.md").exists()


async def test_another_chat_cannot_reach_a_document(ann, desk, ollama):
    (sent,) = await ann.send_document("lease.txt", LEASE.encode())
    bob = await desk.member(2002, "Bob")
    assert (await bob.send_document("a.txt", b"hello")).buttons == ["Summarise"]
    assert "no longer have" in (await bob.forge(sent.button("Summarise").data)).text
    assert "owner" in (await bob.forge(sent.button("Save to workspace").data)).toast
    assert not ollama.requests


@pytest.mark.parametrize("cipher", ["AES-128", "AES-256"])
async def test_a_pdf_that_is_encrypted_but_needs_no_password_is_read(ann, cipher):
    statement = pdf("Closing balance 412 pounds", password="", cipher=cipher)
    assert "Closing balance 412" in (await ann.send_document("statement.pdf", statement)).text
