"""The installed process does the main job, in Telegram and in the terminal."""

import asyncio
import json
import os
import signal

import pytest

from bot.core.settings import Settings

WORDS = "Warm bread and buttery pastries, baked fresh in our bakery every morning."


@pytest.fixture
def ann(machine, api, ollama):
    ann = api.person(1, "Ann")
    machine.connect(api, ann, ollama=ollama)
    machine.env |= {"PATH": os.environ["PATH"], "POCKETDESK_CACHE_DIR": str(Settings().cache_dir)}
    ollama.default = WORDS
    return ann


def pages(ann):
    return [m.file for m in ann.chat.visible if m.file and m.file.kind == "document"]


async def sees(ann, words):
    return await ann.api.until(lambda: [m for m in ann.chat.visible if words in m.text], 90)


async def test_chat_draft_edit_restart_and_approval(machine, api, ollama, ann):
    bot = await machine.start()
    ollama.says("Ulaanbaatar.")
    ann.say("what is the capital of mongolia?")
    await sees(ann, "Ulaanbaatar.")

    ann.say("make a landing page for my bakery")
    (first,) = await api.until(lambda: pages(ann), 90)
    assert first.name.endswith(".html")
    assert b"</html>" in first.data

    ann.say("make the header blue")
    await sees(ann, "version 2")
    assert pages(ann)[1].data != first.data
    assert not any(message.button("Approve") for message in ann.chat.sent)

    ann.say("run `echo ok > made.txt`")
    (card,) = await sees(ann, "echo ok > made.txt")
    assert card.button("Approve")
    assert card.button("Deny")
    await asyncio.sleep(0.3)  # For the delivery to be noted, or the card would come twice.
    await bot.stop(signal.SIGKILL)
    assert not (machine.workspace / "made.txt").exists()

    await machine.start()
    ann.tap("Approve", card)
    await api.until(
        lambda: not card.button("Approve") and (machine.workspace / "made.txt").exists(), 90
    )
    ann.say("undo the last edit to the page")
    await api.until(lambda: len(pages(ann)) == 3, 90)
    assert pages(ann)[2].data == first.data
    assert (machine.workspace / "made.txt").read_text() == "ok\n"
    assert not api.refusals

    exported = json.loads(await machine.run("export"))
    assert (len(exported["drafts"]), exported["todos"]) == (1, [])
    journal = json.loads(await machine.run("journal", "--json"))
    assert [t["route"] for t in journal["turns"]][:4] == [
        "chat",
        "draft_new",
        "draft_edit",
        "action",
    ]
    assert journal["totals"]["actions_with_draft_open"] >= 1
    assert "Answered without the model" in await machine.run("journal")


async def test_the_terminal_chat_does_the_same_without_a_token(machine, ollama, ann):
    del machine.env["TELEGRAM_BOT_TOKEN"]
    ollama.says("Ulaanbaatar \x1b]0;title\x07.")
    chat = await machine.start("chat", stdin=asyncio.subprocess.PIPE)
    chat.process.stdin.write(
        b"what is the capital of mongolia?\nmake a landing page for my bakery\n"
        b"make the header blue\nrun `echo no > denied.txt`\n2\nrun `echo ok > made.txt`\napprove\n"
    )
    chat.process.stdin.close()
    assert await chat.finished() == 0
    assert chat.output.count("Ulaanbaatar") == 1
    assert "\x1b" not in chat.output
    assert len(list((machine.database.parent / "files").glob("*.html"))) == 2
    assert [path.name for path in machine.workspace.iterdir()] == ["made.txt"]


async def test_a_button_is_pressed_by_its_label_as_shown(machine):
    chat = await machine.start("chat", stdin=asyncio.subprocess.PIPE)
    chat.process.stdin.write(b"/forget\nNo, keep it\n")
    chat.process.stdin.close()
    assert await chat.finished() == 0
    assert "Kept. Nothing was deleted." in chat.output


@pytest.mark.parametrize("level", ["INFO", "DEBUG"])
async def test_the_token_reaches_no_log(machine, api, ann, level):
    machine.env["POCKETDESK_LOG_LEVEL"] = level
    api.faults.next("sendMessage", "error", description=f"Bad Gateway at /bot{api.token}/")
    api.faults.next("download", "reset")
    bot = await machine.start()
    ann.send_document("page.html", b"<!DOCTYPE html><title>Hello</title><p>Hello")
    ann.say("/status")
    await api.until(lambda: pages(ann), 90)
    await sees(ann, "Queue")
    assert await bot.stop() == 0
    assert "Bad Gateway" in bot.output
    assert api.token.partition(":")[2] not in bot.output
