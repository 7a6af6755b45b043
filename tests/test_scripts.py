"""scripts/start on machines that lack wheels. The Pythons pose as others, and pip only records."""

import shutil
import sys

import pytest

from tests.support.machine import ROOT, Machine

PYTHON = """#!{real} -IS
import os, pathlib, platform, runpy, shutil, subprocess, sys
version, system, release, chip = {facts!r}
words = [word for word in sys.argv[1:] if word not in ("-W", "ignore")]
home = pathlib.Path(os.environ["HOME"])
if words[:2] == ["-m", "venv"]:
    shutil.rmtree(".venv", ignore_errors=True)
    os.makedirs(".venv/bin")
    shutil.copy({path!r}, ".venv/bin/python")
elif words[:3] == ["-m", "pip", "install"]:
    print(version, *words[5:], file=open(home / "installs", "a"))
    if (home / "pip fails").exists():
        sys.exit((home / "pip fails").read_text())
    pathlib.Path(".venv/bin/pocketdesk").write_text("#!/bin/sh\\necho Running on " + version)
    os.chmod(".venv/bin/pocketdesk", 0o755)
elif words[0] != "-m":
    import sysconfig; sysconfig.get_config_vars()
    sys.version, sys.version_info = version, tuple(map(int, version.split(".")))
    sys._base_executable = {path!r}
    platform.system, platform.machine = lambda: system, lambda: chip
    platform.mac_ver, platform.libc_ver = lambda: (release,), lambda: release.partition(" ")[::2]
    exec(words[1] if words[0] == "-c" else open(words[0]).read())
"""
DEBIAN = ("Linux", "glibc 2.36", "x86_64")


@pytest.fixture
async def machine(tmp_path):
    checkout = tmp_path / "my checkout"
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    for name in ("pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, checkout)
    async with Machine(tmp_path / "home", checkout / "scripts/start") as machine:
        for name in ("cat", "cksum", "dirname", "rm", "tr"):
            (machine.bin / name).symlink_to(shutil.which(name))
        yield machine


def add_python(machine, name, version, system=DEBIAN):
    path = machine.bin / name
    path.write_text(PYTHON.format(real=sys.executable, facts=(version, *system), path=str(path)))
    path.chmod(0o755)


def installs(machine):
    return (machine.home / "installs").read_text().splitlines()


@pytest.mark.parametrize("default", ["3.10", "3.15"])
async def test_a_python_with_wheels_is_picked_and_installed_once(machine, default):
    add_python(machine, "python3", default)
    add_python(machine, "python3.12", "3.12")
    for _ in range(2):
        assert "Running on 3.12" in await machine.run()
    assert installs(machine) == ["3.12 --constraint requirements.lock --editable ."]


@pytest.mark.parametrize("mac", [("Darwin", "13.6", "arm64"), ("Darwin", "15.1", "x86_64")])
async def test_an_older_mac_gets_the_versions_that_have_wheels(machine, mac):
    machine.install("xcode-select")
    add_python(machine, "python3", "3.14", mac)
    add_python(machine, "python3.13", "3.13", mac)
    assert "Running on 3.13" in await machine.run()
    assert installs(machine) == ["3.13 --prefer-binary --editable ."]


@pytest.mark.parametrize(
    ("version", "system", "cause", "cure"),
    [
        ("3.15", DEBIAN, "no wheel for Python 3.15", "Install Python 3.13"),
        ("3.9", DEBIAN, "needs 3.11", "Install Python 3.13"),
        ("3.12", ("Linux", "", "x86_64"), "Alpine", "Debian"),
        ("3.12", ("Linux", "glibc 2.17", "x86_64"), "older than 2.28", "Debian"),
        ("3.12", ("Linux", "glibc 2.36", "armv7l"), "64-bit Arm alone", "Debian"),
        ("3.12", ("Darwin", "12.7", "arm64"), "macOS 12", "Upgrade"),
        ("3.14", ("Darwin", "13.6", "arm64"), "3.14 on Intel Macs or macOS 13", "Python 3.13"),
        ("3.12", ("Darwin", "15.1", "x86_64"), "Intel Macs", "xcode-select --install"),
    ],
)
async def test_with_no_wheels_it_names_the_cause_and_the_cure(
    machine, version, system, cause, cure
):
    machine.install("xcode-select", "exit 2")
    add_python(machine, "python3", version, system)
    (line,) = (await machine.run(status=1)).splitlines()
    assert cause in line
    assert cure in line


async def test_python_counts_after_a_failed_first_try(machine):
    add_python(machine, "python3", "3.14")
    add_python(machine, "my python", "3.12")
    (fault := machine.home / "pip fails").write_text("No matching distribution")
    assert "No matching distribution" in await machine.run(status=1)
    fault.unlink()
    machine.env["PYTHON"] = "bin/my python"
    assert "Running on 3.12" in await machine.run()
    del machine.env["PYTHON"]
    assert "Running on 3.12" in await machine.run()


async def test_a_change_of_python_keeps_the_extras_and_a_bad_one_changes_nothing(machine):
    for version in ("3.11", "3.13", "3.15"):
        add_python(machine, f"python{version}", version)
    start, machine.program = machine.program, machine.program.with_name("venv")
    await machine.run("voice")
    machine.program = start
    for unusable, words in (("python3.15", "no wheel"), ("pyhton", "no Python at pyhton")):
        machine.env["PYTHON"] = unusable
        assert words in await machine.run(status=1)
    del machine.env["PYTHON"]
    assert await machine.run() == "Running on 3.13\n"
    machine.env["PYTHON"] = "python3.11"
    assert "Running on 3.11" in await machine.run()
    assert installs(machine)[-1].endswith(".[voice]")


async def test_pip_behind_a_socks_proxy_gets_its_cure(machine):
    add_python(machine, "python3", "3.12")
    (machine.home / "pip fails").write_text("OSError: Missing dependencies for SOCKS support.")
    assert "with an HTTP proxy or none" in await machine.run(status=1)
