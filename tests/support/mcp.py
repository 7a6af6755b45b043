"""MCP servers for the bot to connect to. `scripts/mcp-servers` installs the real ones."""

import json
import subprocess
import sys
from pathlib import Path

from bot.skills.gated import servers_of
from tests.support import standin_mcp

REAL = {name: {"command": f"mcp-server-{name}"} for name in ("time", "git", "everything")}


class Standin:
    def __init__(self, folder):
        self._log = folder / "standin.log"

    def entry(self, mode="0", **more):
        arguments = ["-IS", standin_mcp.__file__, str(self._log), str(mode)]
        return {"command": sys.executable, "args": arguments, **more}

    def _noted(self, kind):
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        return [line.partition(" ")[2] for line in lines if line.startswith(kind)]

    @property
    def calls(self):
        return self._noted("call")

    @property
    def running(self):
        return [int(pid) for pid in self._noted("pid") if Path("/proc", pid).exists()]


def write_config(folder, **entries):
    path = folder / "mcp.json"
    path.write_text(json.dumps({"mcpServers": entries}))
    return path


async def connect(desk, **entries):
    """Restart the bot with these servers, and wait until they have started or failed."""
    await desk.restart(mcp_config=write_config(desk.workspace.parent, **entries))
    await servers_of(desk.services).refresh()


def git(folder, *arguments):
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def make_repository(folder):
    """Three commits, a branch develop, and a staged, an unstaged and an untracked change."""
    folder.mkdir(parents=True)
    git(folder, "init", "--initial-branch", "main")
    git(folder, "config", "user.name", "Ann")
    git(folder, "config", "user.email", "ann@example.com")
    for name in ("README.md", "app.py", "prices.csv"):
        (folder / name).write_text("one\n")
        git(folder, "add", name)
        git(folder, "commit", "--message", f"Add {name}")
    git(folder, "branch", "develop")
    for name in ("README.md", "app.py", "notes.txt"):
        (folder / name).write_text("two\n")
    git(folder, "add", "README.md")
    return folder
