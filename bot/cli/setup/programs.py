"""Installing outside programs with a package manager that is already there."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from bot.cli.setup.asker import Asker, say

Command = list[str]

_SYSTEM_INSTALL = {
    "apt-get": ["update", "install -y"],
    "dnf": ["install -y"],
    "zypper": ["--non-interactive install"],
    "pacman": ["-S --needed --noconfirm"],
    "apk": ["add"],
}
_CONDAS = ("micromamba", "mamba", "conda")


@dataclass(frozen=True)
class Program:
    name: str
    executable: str
    loss: str
    by_hand: str
    system: str | None = None
    brew: str | None = None
    conda: str | None = None
    conda_cuda: str | None = None
    linux_only: bool = False


OLLAMA = Program(
    "Ollama",
    "ollama",
    "Without it, notes, to-dos and reminders work, but chat and pages don't.",
    "Get it from https://ollama.com/download.",
    brew="ollama",
    # Left to itself, the solver picks a build with no regard to the hardware.
    conda="ollama=0.24.*=cpu*",
    conda_cuda="ollama>=0.17,<0.25=cuda*",
)
CHROMIUM = Program(
    "Chromium",
    "chromium",
    "Without it, pages arrive with no picture and are not tried in a browser first.",
    "Install Chromium or Google Chrome.",
    system="chromium",
    brew="--cask google-chrome" if sys.platform == "darwin" else None,
)
BUBBLEWRAP = Program(
    "bubblewrap",
    "bwrap",
    "Without it, a command that you approve runs with all your rights, not in a sandbox.",
    "Install your system's bubblewrap package.",
    system="bubblewrap",
    brew="bubblewrap",
    conda="bubblewrap",
    linux_only=True,
)


def add_own_to_path(cache_dir: Path) -> None:
    """Let this process find what conda installed for it. The user's own programs come first."""
    path = os.environ.get("PATH", os.defpath).split(os.pathsep)
    own = [str(folder) for folder in cache_dir.glob("programs/*/bin")]
    os.environ["PATH"] = os.pathsep.join(dict.fromkeys(path + own))


def install_commands(program: Program, cache_dir: Path, *, attended: bool = True) -> list[Command]:
    """How this machine would install the program; empty if it has no way."""
    as_root = _as_root(attended)
    manager = next(filter(shutil.which, _SYSTEM_INSTALL), None)
    if program.system and manager and as_root is not None:
        commands = [[*as_root, manager, *step.split()] for step in _SYSTEM_INSTALL[manager]]
        commands[-1].append(program.system)
        return commands
    if program.brew and shutil.which("brew"):
        return [["brew", "install", *program.brew.split()]]
    conda = next(filter(shutil.which, _CONDAS), None)
    if program.conda and conda:
        folder = str(cache_dir / "programs" / program.executable)
        source = ["--override-channels", "-c", "conda-forge"]
        package = program.conda_cuda if program.conda_cuda and _has_nvidia_gpu() else program.conda
        return [[conda, "create", "-y", "-q", "-p", folder, *source, package]]
    return []


def _has_nvidia_gpu() -> bool:
    """The driver's own tool knows whether there is a card that it can drive."""
    return output_of("nvidia-smi", "-L").startswith("GPU ")


def output_of(*command: str) -> str:
    """What a quick query prints; "" if its program is missing or fails."""
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return ""


def _as_root(attended: bool) -> Command | None:
    if os.geteuid() == 0:
        return []
    if shutil.which("sudo"):
        return ["sudo"] if attended else ["sudo", "-n"]
    return None


def as_typed(commands: list[Command]) -> str:
    return " && ".join(map(shlex.join, commands))


def offer(program: Program, asker: Asker, cache_dir: Path) -> None:
    """If the program is missing, say what is lost and offer to install it."""
    unsuited = program.linux_only and sys.platform != "linux"
    if unsuited or shutil.which(program.executable) or asker.declined(program.executable):
        return
    say(f"\n{program.name} is not installed.\n{program.loss}")
    commands = install_commands(program, cache_dir, attended=asker.attended)
    if not commands:
        say(program.by_hand)
    elif asker.confirm(program.executable, f"  {as_typed(commands)}\nInstall it this way?"):
        # Only the last status counts: one dead source fails `apt-get update`, but not the install.
        if [_run(command, asker.attended) for command in commands][-1]:
            add_own_to_path(cache_dir)
            say(f"{program.name} is installed.")
        else:
            say(f"The install failed, so I'm going on without {program.name}. {program.by_hand}")


def environment_without_token() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if k.upper() != "TELEGRAM_BOT_TOKEN"}


def _run(command: Command, attended: bool) -> bool:
    try:
        finished = subprocess.run(
            command,
            stdin=None if attended else subprocess.DEVNULL,
            stdout=sys.stderr,
            env=environment_without_token(),
        )
    except OSError as error:
        say(f"{command[0]} would not start: {error.strerror}.")
        return False
    return finished.returncode == 0
