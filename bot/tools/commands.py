"""The terminal's tools."""

import asyncio
import re
import shlex
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import Field

from bot.core.reply import excerpt, filled
from bot.core.settings import env_file
from bot.core.translation import N_, _, figure
from bot.tools import outputs, sandbox, terminal
from bot.tools.sandbox import Mode
from bot.tools.tool import Desk, Job, PathName, Preview, Result, Tool, Words, guarded, shown
from bot.tools.workspace import Workspace

_WHERE = {
    Mode.SANDBOX: N_(
        "Sandboxed: it can change only the workspace, can't see your other files, and has no "
        "network."
    ),
    Mode.NETWORK: N_(
        "Sandboxed, with the network: it can change only the workspace and can't see your other "
        "files, but it can reach the internet and this machine's services."
    ),
    Mode.OUTSIDE: N_("⚠️ Not sandboxed: it can do whatever your account can."),
}
_NO_SANDBOX = N_("The sandbox needs bubblewrap, which isn't available here.")
# For these programs exit code 1 is an answer: nothing matched, or the files differ.
_ANSWERS_WITH_ONE = re.compile(r"(?:^|\| *)(?:grep|pgrep|diff|cmp|which) [^|;&]*$")
_RUNS_TESTS = re.compile(r"^(?!cat|grep|tail|head|git|ls|find).*(?:test|jest|mocha|spec)")


class RunCommand(Tool):
    tool: Literal["run_command"] = "run_command"
    command: Annotated[str, Field(min_length=1, max_length=30_000, pattern=r"^[^\x00]+$")]
    mode: Mode | None = None
    """None stands for the owner's default, until the gate fills that in."""
    folder: PathName = "."
    ability = guarded(
        "run_command",
        N_("Terminal"),
        N_("run commands"),
        N_("run `git status`"),
        "command shell bash script",
    )
    is_slow = True

    def _mode(self, desk: Desk) -> Mode:
        return (self.mode or Mode.SANDBOX) if desk.has_sandbox else Mode.OUTSIDE

    def preview(self, desk: Desk) -> Preview:
        folder, mode = str(desk.workspace.existing(self.folder)), self._mode(desk)
        where = _(_WHERE[mode]) + ("" if desk.has_sandbox else f" {_(_NO_SANDBOX)}")
        notes: list[Words] = [filled(_("In {folder}"), folder=shown(folder)), [where]]
        return Preview([_("Run this command")], self.command, "bash", notes, f"{mode}:{folder}")

    async def perform(self, desk: Desk, job: Job) -> Result:
        root, mode, settings = desk.workspace.root, self._mode(desk), desk.settings
        folder, hidden = desk.workspace.existing(self.folder), (settings.data_dir, env_file())
        program = sandbox.command_line(self.command, root, mode, hidden, folder)
        seconds = settings.command_seconds
        code = await terminal.run(program, folder, sandbox.environment(mode), seconds, job.output)
        ran = self._ran(None if folder == root else desk.workspace.name_of(folder), mode)
        if code is None:
            # Translators: {ran} is a summary such as “ran {command}”.
            ended = _("{ran} and ended it at the time limit of {seconds} s")
            ran = filled(ended, ran=ran, seconds=figure(f"{seconds:g}"))
            return Result(ran, ok=False, output=job.output.text())
        needs = sandbox.mode_needed(self.command, job.output.tail(8000), folder, mode)
        answered = code == 1 and not needs and _ANSWERS_WITH_ONE.search(self.command)
        ok = code == 0 or bool(answered)
        ran += [" ", _("(exit code {code})", code=code)]
        output = job.output.text()
        if _RUNS_TESTS.search(self.command) and (tests := outputs.tally(output[-200_000:])):
            ok = ok and tests.passed > 0 and not tests.failed
            ran += [f": {tests}"] * (ok or bool(tests.failed) or not tests.passed)
        paths = await asyncio.to_thread(self._subjects, desk.workspace, output)
        return Result(ran, ok, output, paths=paths, needs=None if ok else needs)

    def _ran(self, folder: str | None, mode: Mode) -> Words:
        if folder and mode is Mode.OUTSIDE:
            ran = _("ran {command} in {folder} outside the sandbox")
        elif folder:
            ran = _("ran {command} in {folder}")
        elif mode is Mode.OUTSIDE:
            ran = _("ran {command} outside the sandbox")
        else:
            ran = _("ran {command}")
        return filled(ran, command=shown(excerpt(self.command, 200)), folder=shown(folder or ""))

    def _subjects(self, workspace: Workspace, output: str) -> list[str]:
        """The file that the command worked on, else those that it printed, else its folder."""
        try:
            words = shlex.split(self.command.rpartition(" && ")[2])
        except ValueError:
            return []
        if words[:1] in (["cp"], ["mv"]):
            words = [words[-1], f"{words[-1]}/{PurePosixPath(words[len(words) - 2]).name}"]
        elif words[:1] in (["zip"], ["tar"]):
            words.reverse()
        labels = {label.rstrip("/"): label for label in workspace.labels()}

        def existing(names: list[str]) -> list[str]:
            tidy = (
                PurePosixPath(self.folder, name).as_posix() for name in names if name.strip(".")
            )
            return [labels[name] for name in tidy if name in labels]

        named = existing(words)
        lines = output.split("\n", 200)[:200]
        printed = existing([re.sub(r"^\s*[\d.:+-]+\w?\s+", "", line) for line in lines])
        return [name for name in named if not name.endswith("/")][-1:] or printed or named[-1:]


class ReadOutput(Tool):
    tool: Literal["read_output"] = "read_output"
    run: int
    command: str
    ability = guarded(
        "read_output",
        N_("Terminal"),
        N_("show a command's output"),
        N_("show the output"),
        "command output",
    )
    is_read = True

    def preview(self, desk: Desk) -> Preview:
        return Preview([_("Show the output of this command")], self.command, "bash")

    async def perform(self, desk: Desk, job: Job) -> Result:
        output = await job.output_of(self.run)
        if output:
            did = _("fetched the output of {command}")
        else:
            did = _("fetched the output of {command}, and there is none")
        return Result(filled(did, command=shown(excerpt(self.command, 200))), output=output)
