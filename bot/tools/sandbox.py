"""Where a command runs: inside bubblewrap, with or without the network, or outside it."""

import asyncio
import functools
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Mode(StrEnum):
    SANDBOX = "sandbox"
    NETWORK = "network"
    OUTSIDE = "outside"


@dataclass(frozen=True)
class SandboxCheck:
    works: bool
    problem: str = ""


_PROGRAM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# All of /etc would include credentials, so only what ordinary programs need is shown.
_ETC_ENTRIES = (
    "alternatives ca-certificates crypto-policies fonts group hosts ld.so.cache ld.so.conf "
    "ld.so.conf.d localtime magic mime.types nsswitch.conf os-release passwd pki/ca-trust "
    "pki/tls/certs protocols resolv.conf services ssl/cert.pem ssl/certs ssl/openssl.cnf timezone"
)
_INHERITED = ("LANG", "LC_ALL", "LC_CTYPE", "LOGNAME", "TZ", "USER")
_INHERITED_OUTSIDE = ("HOME", "TMPDIR", "XDG_RUNTIME_DIR")
_SCRATCH_BYTES = 512 * 2**20

_STOPPED_BY_APPARMOR = re.compile(r"uid map: Permission denied|RTM_NEW\w+: Operation not permitted")
_APPARMOR_CURE = (
    "On Ubuntu 24.04, AppArmor forbids it until its profile is loaded. Run: "
    "sudo apt install bubblewrap apparmor-profiles && sudo install -m 644 "
    "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
    "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"
)

_NO_NETWORK = re.compile(
    r"network is unreachable|could not resolve|name resolution|name or service not known"
    r"|(?:failed|unable|couldn.t) to connect|connection refused|EAI_AGAIN|ENOTFOUND",
    re.IGNORECASE,
)
_WALLED_IN = re.compile(
    r"read-only file system|operation not permitted|please tell me who you are"
    r"|no new privileges|(?:failed to|cannot) connect to (?:\w+ )*(?:bus|daemon)|^bwrap:",
    re.IGNORECASE | re.MULTILINE,
)
_MISSING_PROGRAM = re.compile(r"(\S+): (?:command )?not found")
_MISSING_PATH = re.compile(r"((?:\.\./|/)[^\s'\"’:]+)['\"’]?: (?:\[.*\] )?No such file")
_HOME = re.compile(r"(?<![\w/])~(?:/|\s|$)|\$\{?HOME\b")


def shell() -> str:
    return shutil.which("bash", path="/bin:/usr/bin:/usr/local/bin") or "/bin/sh"


def environment(mode: Mode) -> dict[str, str]:
    """The variables a command sees: a short list of harmless ones, so never a secret."""
    names = _INHERITED + (_INHERITED_OUTSIDE if mode is Mode.OUTSIDE else ())
    # A relative entry would let a file in the workspace stand in for a program, bwrap included.
    folders = [folder for folder in os.get_exec_path() if folder.startswith("/")]
    return {
        "PATH": os.pathsep.join(folders),
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "PAGER": "cat",
        "GIT_TERMINAL_PROMPT": "0",
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",  # Python misses an edit made within the same second.
    } | {name: os.environ[name] for name in names if name in os.environ}


def command_line(
    command: str, workspace: Path, mode: Mode, hidden: Iterable[Path], folder: Path | None = None
) -> list[str]:
    """The program and arguments that run `command`. `hidden` is masked wherever it lies."""
    run = [shell(), "-c", command]
    if mode is Mode.OUTSIDE:
        return run
    line = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    if mode is Mode.NETWORK:
        line.append("--share-net")
    line.append("--clearenv")
    for name, value in environment(mode).items():
        line += ["--setenv", name, value]
    return [*line, *_mounts(workspace, hidden), "--chdir", str(folder or workspace), "--", *run]


def _mounts(workspace: Path, hidden: Iterable[Path]) -> list[str]:
    shown = [*_PROGRAM_FOLDERS, *(f"/etc/{entry}" for entry in _ETC_ENTRIES.split())]
    mounts = [word for path in shown for word in ("--ro-bind-try", path, path)]
    mounts += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
    mounts += [*_scratch_limit(environment(Mode.SANDBOX)["PATH"]), "--tmpfs", "/tmp"]
    for path in (path.resolve() for path in hidden):
        if path.exists() and any(path.is_relative_to(folder) for folder in shown):
            mask = ["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]
            mounts += [*mask, str(path)]
    # An empty read-only parent hides the neighbours, and makes a write to ../ fail aloud.
    parent = [] if str(workspace.parent) in ("/", "/tmp", *shown) else [str(workspace.parent)]
    mounts += [word for path in parent for word in ("--tmpfs", path)]
    mounts += ["--bind", str(workspace), str(workspace)]
    return mounts + [word for path in (*parent, "/") for word in ("--remount-ro", path)]


@functools.cache
def _scratch_limit(path: str) -> list[str]:
    """Before 0.7, as on Ubuntu 22.04, there is no --size, and the kernel's own limit applies."""
    limit = ["--size", str(_SCRATCH_BYTES)]
    tried = subprocess.run(["bwrap", *limit, "--version"], env={"PATH": path}, capture_output=True)
    return [] if tried.returncode else limit


async def check() -> SandboxCheck:
    """Start a real sandbox, because many systems install bubblewrap and then forbid it."""
    if shutil.which("bwrap") is None:
        return SandboxCheck(
            works=False,
            problem="bubblewrap is not installed, so commands are not sandboxed. "
            "On Linux, install the bubblewrap package.",
        )
    with tempfile.TemporaryDirectory() as folder:
        process = await asyncio.create_subprocess_exec(
            *command_line("true", Path(folder).resolve(), Mode.SANDBOX, ()),
            stdin=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
            env=environment(Mode.SANDBOX),
        )
        _, complaint = await process.communicate()
    if process.returncode == 0:
        return SandboxCheck(works=True)
    said = " ".join(complaint.decode(errors="replace").split())
    cure = "It needs unprivileged user namespaces to be allowed."
    return SandboxCheck(
        works=False,
        problem=f"bubblewrap cannot start a sandbox ({said}), so commands are not sandboxed. "
        + (_APPARMOR_CURE if _STOPPED_BY_APPARMOR.search(said) else cure),
    )


def mode_needed(command: str, output: str, workspace: Path, mode: Mode) -> Mode | None:
    """The looser mode that a failed command needs, if the sandbox is why it failed."""
    if mode is Mode.OUTSIDE:
        return None
    if _WALLED_IN.search(output) or _HOME.search(command):
        return Mode.OUTSIDE
    if mode is Mode.SANDBOX and _NO_NETWORK.search(output):
        return Mode.NETWORK
    hidden_program = any(shutil.which(name) for name in _MISSING_PROGRAM.findall(output))
    hidden_file = any(os.path.lexists(workspace / path) for path in _MISSING_PATH.findall(output))
    return Mode.OUTSIDE if hidden_program or hidden_file else None
