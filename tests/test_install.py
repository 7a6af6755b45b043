"""The package as others get it: with no lock file, far from the checkout, and not as root."""

import asyncio
import os
import pwd
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.support.files import spoken
from tests.support.machine import ROOT, Machine

pytestmark = [pytest.mark.needs("git", "registry", "python"), pytest.mark.timeout(1200)]

_DOWNLOADS = re.compile(r"(?i)^(?:HF_HUB_(?!CACHE)|HF_ENDPOINT|SSL_CERT_)|_PROXY$")


async def run(*command, cwd=None):
    process = await asyncio.create_subprocess_exec(
        *command, cwd=cwd, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    output, _ = await process.communicate()
    assert process.returncode == 0, output.decode()


@pytest.fixture(scope="module")
async def repository(tmp_path_factory):
    """The working tree, committed in a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for package in ("bot", "storage"):
        shutil.copytree(ROOT / package, folder / package, ignore=lambda *_: ["__pycache__"])
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Release"]):
        await run(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def public():
    """A folder that the ordinary user can enter, as pytest's own are private."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
async def programs(public):
    await run(os.environ["POCKETDESK_TEST_PYTHON"], "-m", "venv", public / "environment")
    return public / "environment/bin"


@pytest.fixture(scope="module")
async def wheel(repository, programs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    await run(programs / "pip", "wheel", "--no-deps", "--wheel-dir", folder, repository)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file(repository, wheel):
    files = [
        p for name in ("bot", "storage") for p in (repository / name).rglob("*") if p.is_file()
    ]
    with zipfile.ZipFile(wheel) as archive:
        assert {str(path.relative_to(repository)) for path in files} <= set(archive.namelist())


def ordinary_user(*folders):
    """Root hands the folders, and the processes started with these options, to `nobody`."""
    for folder in folders:
        folder.mkdir(exist_ok=True)
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    for folder in folders:
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@pytest.mark.needs("chromium", "bwrap", "espeak-ng", "opusenc")
@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_it_does_the_main_job(source, repository, wheel, programs, public, api, ollama):
    address = wheel.as_uri() if source == "wheel" else f"git+{repository.as_uri()}"
    await run(programs / "pip", "uninstall", "--yes", "pocketdesk")
    await run(programs / "pip", "install", f"pocketdesk[voice,ocr] @ {address}")

    async with Machine(public / source, programs / "pocketdesk") as machine:
        del machine.env["PYTHONPATH"], machine.env["HF_HUB_OFFLINE"]
        machine.env |= {name: os.environ[name] for name in os.environ if _DOWNLOADS.search(name)}
        machine.env |= {"PATH": os.environ["PATH"], "POCKETDESK_CACHE_DIR": str(public / "cache")}
        user = ordinary_user(machine.home, public / "cache")
        ann = api.person(1, "Ann")
        machine.connect(api, ann, ollama=ollama)
        setup = await machine.start("setup", "--yes", **user)
        assert await setup.finished(600) == 0, setup.output

        bot = await machine.start(**user)
        await converse(ann, ollama)
        assert (machine.workspace / "made.txt").read_text().strip() not in ("", "0")
        assert await bot.stop() == 0
        assert not re.search("Traceback|WARNING|ERROR", bot.output), bot.output

        doctor = await machine.start("doctor", **user)
        assert await doctor.finished() == 0, doctor.output
        for part in ("Browser", "Sandbox", "Encoder", "Voice", "OCR"):
            assert re.search(rf"(?m)^ok +{part}", doctor.output), doctor.output


async def converse(ann, ollama):
    def files(kind):
        return [m.file for m in ann.chat.visible if m.file and m.file.kind == kind]

    async def sees(words, seconds=120):
        def found():
            return next((m for m in ann.chat.visible if words in m.text.lower()), None)

        return await ann.api.until(found, seconds)

    ollama.default = "Warm bread and buttery pastries, baked fresh in our bakery every morning."
    ann.say("What does a bakery sell?")
    await sees(ollama.default.lower())

    ann.say("make a landing page for my bakery")
    (first,) = await ann.api.until(lambda: files("document"), 120)
    assert first.name.endswith(".html")
    assert b"--accent" in first.data  # From a theme.
    ann.say("make the header blue")
    await ann.api.until(lambda: len(files("document")) == len(files("photo")) == 2, 120)
    assert files("document")[1].data != first.data

    ann.say("run `id -u > made.txt`")
    card = await sees("sandboxed: it can change only")
    ann.tap("Approve", card)
    await sees("exit code 0")

    ann.send_voice(spoken("remind me in ten minutes to call the dentist"), 3)
    assert "dentist" in (await sees("🎤", 600)).text.lower()
    await sees("reminder set")
