import os
import shutil

import pytest

from tests.support.git import Repository
from tests.support.standin_ollama import CHAT_MODEL


def findings(output):
    rows = [line.split(None, 2) for line in output.splitlines()]
    return {name: f"{mark} {text}" for mark, name, text in rows if mark in ("ok", "warn", "FAIL")}


@pytest.mark.needs("chromium", "bwrap")
async def test_a_healthy_machine(machine, api):
    machine.connect(api, api.person(1))
    machine.install_ollama(["qwen3:4b-instruct"])
    machine.env["PATH"] += os.pathsep + os.environ["PATH"]
    found = findings(await machine.run("doctor"))
    for part in ("Token", "Ollama", "Model", "Window", "Database", "Browser", "Sandbox"):
        assert found[part].startswith("ok"), found[part]
    assert api.username in found["Token"]


async def test_each_broken_part_says_how_to_mend_it(machine):
    token = machine.env["TELEGRAM_BOT_TOKEN"] = "12345:revoked-revoked-revoked"
    machine.env["POCKETDESK_BROWSER"] = str(machine.install("chromium", "exit 1"))
    machine.install("bwrap", "echo no namespaces >&2; exit 1")
    machine.database.parent.mkdir()
    machine.database.write_text("not a database" * 100)
    output = await machine.run("doctor", status=1)
    found = findings(output)
    assert token not in output
    assert found["Token"].startswith("FAIL") and "BotFather" in found["Token"]
    assert found["Ollama"].startswith("FAIL") and "ollama serve" in found["Ollama"]
    assert found["Database"].startswith("FAIL") and "restore" in found["Database"]
    assert found["Browser"].startswith("warn") and "POCKETDESK_BROWSER" in found["Browser"]
    assert found["Sandbox"].startswith("warn") and "no namespaces" in found["Sandbox"]


async def test_a_missing_model_and_a_small_window(machine):
    small = {"model_info": {"general.architecture": "llama", "llama.context_length": 2048}}
    machine.install_ollama({"tiny:latest": CHAT_MODEL | small})
    found = findings(await machine.run("doctor", status=1))
    assert "ollama pull qwen3:4b-instruct" in found["Model"]
    machine.env["OLLAMA_MODEL"] = "tiny"
    found = findings(await machine.run("doctor", status=1))
    assert found["Window"].startswith("warn The model reads only 2,048 tokens")


async def test_without_the_encoder_only_the_rules_work(machine):
    found = findings(await machine.run("doctor", status=1))["Encoder"]
    assert found.startswith("warn Missing, so only the rules work") and "480 MB" in found


@pytest.mark.needs("git")
@pytest.mark.parametrize(("password", "finding"), [("s3cret", "ok"), ("s3cret-old", "FAIL")])
async def test_a_push_is_rehearsed_and_its_password_hidden(machine, tmp_path, password, finding):
    remote = Repository(tmp_path / "sites.git")
    (machine.bin / "git").symlink_to(shutil.which("git"))
    async with remote.served("ann:s3cret") as server:
        place = f"127.0.0.1:{server.port}/sites.git"
        machine.env["POCKETDESK_PUBLISH_TO"] = f"http://ann:{password}@{place}"
        machine.env["POCKETDESK_PUBLISH_URL"] = "https://ann.example"
        output = await machine.run("doctor", status=1)
    assert findings(output)["Publish"].startswith(f"{finding} http://{place}")
    assert "s3cret" not in output and not remote.log()
