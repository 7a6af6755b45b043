"""What a message, page or file sets going ends with Stop, with SIGTERM and with a kill."""

import asyncio
import os
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from bot.pages.browser import find_browser

# Within every limit, and yet each of its 20,000 rules applies to 20,000 elements.
RULES = b"".join(b"p:not(.a%d){color:red}" % n for n in range(20_000))
ENDLESS_PAGE = b"<style>" + RULES + b"</style><header>Hi</header>" + b"<p>a</p>" * 20_000


@pytest.fixture
def ann(machine, api, ollama):
    ann = api.person(1, "Ann")
    machine.connect(api, ann, ollama=ollama)
    return ann


def processes(machine):
    """The command line of each process that the bot started, itself included."""
    mark, found = f"POCKETDESK_DATA_DIR={machine.database.parent}".encode(), {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (folder / "environ").read_bytes():
                found[int(folder.name)] = (folder / "cmdline").read_text()
    return found


def busy_readers(machine):
    def seconds(pid):
        with suppress(OSError):
            ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11]
            return int(ticks) / os.sysconf("SC_CLK_TCK")
        return 0

    return [pid for pid, line in processes(machine).items() if "apart" in line and seconds(pid) > 3]


def has_seen(person, words):
    return any(words in (message.text or "") for message in person.chat.visible)


@pytest.fixture
async def busy_bot(machine, api, ann):
    bot = await machine.start()
    ann.send_document("deep.html", ENDLESS_PAGE)
    await api.until(lambda: has_seen(ann, "open draft"), 90)
    ann.say("make the header blue")
    await poll(lambda: busy_readers(machine))
    return bot


async def test_other_messages_are_answered_and_stop_ends_the_work(busy_bot, machine, api, ann):
    ann.say("what is 6*7")
    await api.until(lambda: has_seen(ann, "42"), 30)
    ann.say("/stop")
    await poll(lambda: not busy_readers(machine), 20)


async def test_sigterm_ends_the_work(busy_bot, machine):
    assert await busy_bot.stop(timeout=30) == 0
    assert "Traceback" not in busy_bot.output
    assert not processes(machine)


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("how", ["asked", "killed", "killed with all that it started"])
async def test_the_browser_leaves_nothing_in_the_temporary_folder(machine, api, ann, how):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        machine.env |= {"TMPDIR": folder, "POCKETDESK_BROWSER": str(find_browser(None))}
        machine.env["PATH"] = os.defpath
        bot = await machine.start()
        ann.send_document("page.html", b"<h1>Hello</h1>")
        await api.until(lambda: has_seen(ann, "open draft"), 90)
        assert list(Path(folder).rglob("playwright_chromium*"))
        if how == "asked":
            await bot.stop()
        elif how == "killed":
            os.killpg(bot.process.pid, signal.SIGKILL)
        else:
            for pid in list(family(bot.process.pid)):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            await bot.finished()
            assert any(Path(folder).iterdir())
            await machine.start()
        await poll(lambda: not any(Path(folder).iterdir()), 30)


def family(pid):
    """Children first, so that none of them sees its parent end."""
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{pid}\n" in status.read_text():
                yield from family(int(status.parent.name))
    yield pid


async def poll(holds, timeout=90):
    async with asyncio.timeout(timeout):
        while not holds():
            await asyncio.sleep(0.1)
