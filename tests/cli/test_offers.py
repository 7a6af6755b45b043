"""What set-up offers to install, with stand-ins for the package managers."""

import sys

import pytest

from tests.support.standin_ollama import CHAT_MODEL

DEFAULT = "qwen3:4b-instruct"


async def test_yes_installs_ollama_with_conda_and_pulls_the_default(machine):
    packaged = machine.install_ollama(library=[DEFAULT], folder=machine.home / "package")
    machine.install("micromamba", f'mkdir -p "$5/bin"; cp {packaged} "$5/bin"')
    await machine.run("--yes", "setup")
    assert machine.commands[0].endswith("--override-channels -c conda-forge ollama=0.24.*=cpu*")
    assert list(machine.ollama["models"]) == [DEFAULT]
    # It is on nobody's PATH, yet the next run finds it.
    assert f"{DEFAULT} is installed" in await machine.run("doctor", status=1)


@pytest.mark.parametrize(
    ("driver", "build"),
    [
        ("echo 'GPU 0: NVIDIA GeForce RTX 3060 (UUID: GPU-1)'", "cuda*"),
        ("echo 'No devices were found'; exit 6", "cpu*"),
    ],
)
async def test_ollamas_build_follows_the_hardware(machine, driver, build):
    machine.install("micromamba")
    machine.install("nvidia-smi", driver)
    await machine.run("--yes", "setup")
    assert next(line for line in machine.commands if "ollama" in line).endswith(f"={build}")


def system_ollama(machine, state, host=None):
    host = host or machine.env["OLLAMA_HOST"]
    facts = f"UnitFileState=enabled {state} Environment=OLLAMA_HOST={host}"
    machine.install("systemctl", f'[ "$1" = --user ] || printf "%s\\n" {facts}')


async def test_at_boot_the_systems_ollama_keeps_its_port(machine, api):
    ann = api.person(1, "Ann")
    machine.connect(api, ann)
    ollama = machine.install_ollama([DEFAULT])
    system_ollama(machine, "ActiveState=inactive Job=87")
    ann.say("Why is the sky blue?")
    bot = await machine.start()
    await bot.expect("Waiting for the system's Ollama")
    assert "ollama serve" not in machine.commands

    machine.program = ollama
    system = {"HOME": str(machine.home), "OLLAMA_HOST": f"http://{machine.env['OLLAMA_HOST']}"}
    await machine.start("serve", env=system)
    await api.until(lambda: ann.chat.last and f"Hello from {DEFAULT}" in ann.chat.last.text, 60)
    assert "I'm starting it" not in bot.output


async def test_a_stopped_system_ollama_is_named_and_not_replaced(machine):
    machine.install_ollama([DEFAULT])
    system_ollama(machine, "ActiveState=failed Job=")
    assert "sudo systemctl start ollama" in await machine.run("setup", "--yes")
    assert "ollama serve" not in machine.commands


async def test_a_system_ollama_on_another_port_is_no_obstacle(machine):
    machine.install_ollama([DEFAULT])
    system_ollama(machine, "ActiveState=active Job=", host="0.0.0.0:1")
    await machine.run("setup", "--yes")
    assert "ollama serve" in machine.commands


@pytest.mark.skipif(sys.platform != "linux", reason="Linux has these packages")
async def test_a_failed_install_says_what_is_lost_and_goes_on(machine):
    machine.install("brew", "exit 1")
    machine.install("sudo", 'shift; exec "$@"')
    machine.install("apt-get", '[ "$1" != update ]')
    output = await machine.run("setup", "--yes")
    assert "going on without Ollama" in output
    assert "chat and pages don't" in output
    assert "Chromium is installed" in output
    assert [command for command in machine.commands if not command.startswith("sudo")] == [
        "brew install ollama",
        *("apt-get update", "apt-get install -y chromium"),
        *("apt-get update", "apt-get install -y bubblewrap"),
    ]


async def test_a_refusal_holds_until_setup_is_run(machine, api):
    machine.connect(api)
    machine.install("brew")
    machine.install("chromium")
    machine.install("bwrap")
    first = await machine.start(terminal=True)
    await first.answer(r"brew install ollama\nInstall it", "n")
    await first.expect("Scan the code")
    await first.stop()
    second = await machine.start(terminal=True)
    await second.expect("Scan the code")
    assert not any(command.startswith("brew") for command in machine.commands)
    setup = await machine.start("setup", terminal=True)
    await setup.answer("Install it", "y")
    await setup.finished()
    assert "brew install ollama" in machine.commands


async def test_installed_chat_models_are_offered(machine, api):
    machine.connect(api)
    machine.install_ollama(
        {
            "embedder:latest": {"capabilities": ["embedding"]},
            "giant:cloud": CHAT_MODEL | {"remote_host": "https://example.com"},
            "gemma3:4b": CHAT_MODEL,
            "llama3.2:3b": CHAT_MODEL,
        }
    )
    setup = await machine.start("setup", terminal=True)
    await setup.answer(r"1\. Use gemma3:4b.*\n  2\. Use llama3\.2:3b.*\n  3\. Download", "2")
    assert await setup.finished() == 0
    assert machine.env_file.read_text() == "OLLAMA_MODEL=llama3.2:3b\n"


async def test_a_failed_pull_offers_the_import(machine):
    machine.install_ollama()
    folder = machine.home / "HuggingFaceTB/SmolLM2-1.7B-Instruct"  # Stands in for the download.
    folder.mkdir(parents=True)
    for name in ("config.json", "model.safetensors", "tokenizer.json", "README.md"):
        (folder / name).write_text(name)
    output = await machine.run("setup", "--yes")
    assert "no such host" in output
    assert "pocketdesk model import HuggingFaceTB/SmolLM2-1.7B-Instruct" in output
    (built,) = machine.ollama["created"]
    assert list(built["files"]) == ["config.json", "model.safetensors", "tokenizer.json"]
    assert machine.env_file.read_text() == "OLLAMA_MODEL=smollm2-1.7b-instruct\n"


async def test_a_model_asked_for_by_name_is_never_swapped(machine):
    machine.install_ollama(["gemma3:4b"])
    machine.env["OLLAMA_MODEL"] = "lama3"
    assert "could not download lama3" in await machine.run("setup", "--yes")
    assert not machine.env_file.exists()


async def test_an_ollama_that_will_not_start_is_explained(machine):
    machine.install("ollama", "echo no GPU >&2; exit 1")
    assert "Ollama did not start" in await machine.run("setup", "--yes")
    assert (machine.home / "cache/ollama.log").read_text() == "no GPU\n"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("just-a-name", "neither a folder nor a repository"),
        ("bin", "lacks config.json"),
        ("https://huggingface.co/some/model/", "some/model could not be downloaded"),
    ],
)
async def test_an_import_that_cannot_work_says_why(machine, source, reason):
    machine.install_ollama()
    assert reason in await machine.run("model", "import", source, status=1)


async def test_the_size_of_the_encoder_is_stated_before_it_is_fetched(machine):
    output = await machine.run("setup", "--yes")
    assert "480 MB" in output.partition("I couldn't download the sentence encoder")[0]
    assert "That is all." in output
