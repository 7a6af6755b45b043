"""A part that will not load is one line in the log and in doctor, and the rest goes on."""

import os
import re
import socket

import pytest

from bot.core.settings import Settings
from bot.pages.browser import find_browser
from bot.runtime import runtime
from tests.support.desk import OWNER
from tests.support.files import pdf


@pytest.fixture
def ann(machine, api, ollama):
    ann = api.person(1, "Ann")
    machine.connect(api, ann, ollama=ollama)
    ollama.default = "Warm bread and buttery pastries, baked fresh in our bakery every morning."
    return ann


def spoil(machine, library, fault="ImportError"):
    """Put a module that fails in front of the installed library."""
    (folder := machine.home / "spoilt").mkdir(exist_ok=True)
    (folder / f"{library}.py").write_text(f"raise {fault}('built for another version\\nMore')")
    machine.env["PYTHONPATH"] += f"{os.pathsep}{folder}"


def use_downloaded_models(machine):
    machine.env["POCKETDESK_CACHE_DIR"] = str(Settings().cache_dir)


async def sees(ann, words, times=1):
    def seen():
        return sum(words in message.text for message in ann.chat.visible) >= times

    await ann.api.until(seen, 60)


async def complaint(bot):
    """Stop the bot, and return the one line in its log that is not news."""
    assert await bot.stop() == 0
    (line,) = [line for line in bot.output.splitlines() if " INFO " not in line]
    return line


async def finding(machine, part):
    (line,) = re.findall(rf"(?m)^warn +{part} .*", await machine.run("doctor"))
    return line


@pytest.mark.needs("encoder")
@pytest.mark.parametrize(
    ("library", "fault"), [("onnxruntime", "ImportError"), ("sentencepiece", "AttributeError")]
)
async def test_the_encoder(machine, ann, library, fault):
    use_downloaded_models(machine)
    spoil(machine, library, fault)
    bot = await machine.start()
    ann.say("What does a bakery sell?")
    await sees(ann, "Warm bread")
    for line in (await complaint(bot), await finding(machine, "Encoder")):
        assert f"encoder won't load ({fault}: built for another version)" in line


async def test_no_turn_waits_for_the_encoders_download(desk, monkeypatch, tmp_path):
    monkeypatch.setattr(runtime, "_ENCODER_WAIT_SECONDS", 3600)
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent_hub.getsockname()[1]}")
        await desk.stop()
        await desk.start(cache_dir=tmp_path / "empty")
        assert "4412" in (await desk.person(OWNER, "Ann").say("note: the code is 4412")).text


@pytest.mark.needs("voice", "encoder")
@pytest.mark.parametrize(("library", "fault"), [("av", "OSError"), ("tokenizers", "TypeError")])
async def test_speech(machine, ann, library, fault):
    use_downloaded_models(machine)
    spoil(machine, library, fault)
    bot = await machine.start()
    ann.send_voice(b"OggS", 2)
    await sees(ann, "Speech recognition won't load")
    for line in (await complaint(bot), await finding(machine, "Voice")):
        assert f"won't load ({fault}: built for another version)" in line


@pytest.mark.needs("encoder")
async def test_a_reader_of_documents(machine, ann):
    use_downloaded_models(machine)
    spoil(machine, "pypdfium2")
    bot = await machine.start()
    ann.send_document("a.pdf", pdf("Hello"))
    await sees(ann, "won't load")
    for line in (await complaint(bot), await finding(machine, "Documents")):
        assert "won't load (ImportError: built for another version)" in line


@pytest.mark.needs("encoder")
@pytest.mark.parametrize("broken", ["Playwright", "The browser"])
async def test_the_browser(machine, ann, broken):
    use_downloaded_models(machine)
    machine.install("chromium", "exit 1")
    if broken == "Playwright":
        spoil(machine, "greenlet")
    bot = await machine.start()
    ann.say("make a landing page for my bakery")
    await sees(ann, "version 1")
    ann.say("make the header blue")
    await sees(ann, "version 2")
    assert len(machine.commands) <= 1  # The failed start was not repeated.
    for line in (await complaint(bot), await finding(machine, "Browser")):
        assert re.search(f"{broken}.* won't load", line)


@pytest.mark.needs("chromium")
async def test_a_browser_that_works_only_under_its_links_name_as_snaps_does(machine):
    real = find_browser(None)
    machine.install("snap", f'[ "${{0##*/}}" = browser ] && exec {real} "$@"')
    (machine.bin / "browser").symlink_to("snap")
    machine.env["POCKETDESK_BROWSER"] = "~/bin/browser"
    assert re.search(r"ok +Browser", await machine.run("doctor", status=1))
