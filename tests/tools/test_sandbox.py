"""The sandbox with the bubblewrap of other systems."""

import os
import shutil

import pytest

from bot.tools import sandbox
from tests.support.machine import Machine

pytestmark = pytest.mark.needs("bwrap")


@pytest.fixture
def bubblewrap(tmp_path, monkeypatch):
    """Puts a shell script in front of the real program."""
    machine, real = Machine(tmp_path / "home"), shutil.which("bwrap")
    monkeypatch.setenv("PATH", f"{machine.bin}{os.pathsep}{os.environ['PATH']}")

    def install(script):
        (machine.bin / "bwrap").write_text(f'#!/bin/sh\n{script}\nexec {real} "$@"\n')
        (machine.bin / "bwrap").chmod(0o755)

    return install


async def test_one_without_size_as_on_ubuntu_22_04_still_sandboxes(bubblewrap, ann, tmp_path):
    bubblewrap('case " $* " in *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1; esac')
    card = await ann.say(f"run `test -e {tmp_path}/home || echo walled-$((1 + 1))`")
    assert "Sandboxed" in card.text
    await ann.tap("Approve")
    assert any("walled-2" in message.text for message in ann.chat.visible)


async def test_a_newer_one_limits_the_scratch_folder(ann):
    await ann.say("run `df -m /tmp`")
    await ann.tap("Approve")
    assert any(" 512 " in message.text for message in ann.chat.visible)


@pytest.mark.parametrize(
    "complaint",
    [
        "setting up uid map: Permission denied",
        "loopback: Failed RTM_NEWADDR: Operation not permitted",
    ],
)
async def test_apparmor_as_on_ubuntu_24_04_gets_its_cure(bubblewrap, complaint):
    bubblewrap(f'echo "bwrap: {complaint}" >&2; exit 1')
    result = await sandbox.check()
    assert not result.works
    assert complaint in result.problem
    assert "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict" in result.problem
