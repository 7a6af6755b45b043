"""Small real projects in a workspace, and a person who approves every card."""

import subprocess
import tomllib
from pathlib import Path

PROJECTS = Path(__file__).parents[1] / "bench" / "projects"


def git(folder, *arguments):
    identity = ["-c", "user.name=Ann", "-c", "user.email=ann@example.invalid"]
    line = ["git", *identity, "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=", *arguments]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=True).stdout


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def repository(folder, files):
    """With one commit, and no identity of its own."""
    git(write(folder, files), "init", "-qb", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start")
    return folder


def furnish(workspace, name):
    """One of tests/bench/projects, pushed to an origin beside the workspace."""
    project = tomllib.loads((PROJECTS / f"{name}.toml").read_text())
    folder, origin = workspace / project["name"], workspace.parent / f"{project['name']}.git"
    git(workspace, "init", "-qb", "main", folder)
    for commit in project["commits"]:
        write(folder, {path: project["files"][path] for path in commit["files"]})
        git(folder, "add", "-A")
        git(folder, "commit", "-qm", commit["message"])
    git(workspace, "clone", "-q", "--bare", folder, origin)
    git(folder, "remote", "add", "origin", origin)
    git(folder, "fetch", "-q")
    git(folder, "branch", "-u", "origin/main")
    return write(folder, project.get("uncommitted", {}))


async def approving(ann, request, may_run=lambda card: True):
    """All that the bot says to a request: its cards, and apart from them its other messages."""
    before, cards = len(ann.chat.visible), []
    await ann.say(request)
    while card := next((m for m in ann.chat.visible[before:] if m.button("Approve")), None):
        cards.append(card)
        await ann.tap("Approve" if may_run(card) else "Deny", card)
    new = [m for m in ann.chat.visible[before:] if m.sender["is_bot"]]
    return cards, [m for m in new if not any(m is card for card in cards)]
