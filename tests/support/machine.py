"""A new user's machine: an empty home, an empty PATH, and the real `pocketdesk` process."""

import asyncio
import fcntl
import json
import os
import pty
import re
import shlex
import signal
import socket
import sys
import termios
from contextlib import suppress
from pathlib import Path

from tests.support import standin_ollama
from tests.support.ollama import MODEL

ROOT = Path(__file__).resolve().parents[2]
POCKETDESK = Path(sys.executable).with_name("pocketdesk")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Run:
    """A running command. `output` is all that it has printed, less colours."""

    def __init__(self, process, stream, pipe, keyboard=None):
        self.process = process
        self._pipe = pipe
        self._keyboard = keyboard
        self._printed = bytearray()
        self._seen = 0
        self._reading = asyncio.create_task(self._read(stream))

    @property
    def output(self):
        text = self._printed.decode(errors="replace").replace("\r\n", "\n")
        return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", text)

    async def _read(self, stream):
        with suppress(OSError):  # How a terminal ends.
            while data := await stream.read(65536):
                self._printed += data

    async def expect(self, pattern, timeout=60):
        """Wait for the pattern to be printed after the last one that was waited for."""
        deadline = asyncio.get_running_loop().time() + timeout
        while not (match := re.compile(pattern).search(self.output, self._seen)):
            over = self._reading.done() or asyncio.get_running_loop().time() > deadline
            assert not over, f"{pattern!r} did not appear in:\n{self.output}"
            await asyncio.sleep(0.02)
        self._seen = match.end()
        return match

    async def answer(self, pattern, text):
        await self.expect(pattern)
        os.write(self._keyboard, text.encode() + b"\n")

    async def finished(self, timeout=120):
        async with asyncio.timeout(timeout):
            await asyncio.shield(self._reading)  # A later wait needs it, if this one times out.
            return await self.process.wait()

    async def stop(self, how=signal.SIGTERM, timeout=120):
        with suppress(ProcessLookupError):
            self.process.send_signal(how)
        return await self.finished(timeout)

    async def end(self, patience):
        """Leave nothing behind for a later test to trip on. True if SIGTERM was enough."""
        try:
            await self.stop(timeout=patience)
        except TimeoutError:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self._pipe.close()  # A child in a session of its own may still hold the other end.
            await self.finished()
            return False
        return True


class Machine:
    patience = 30

    def __init__(self, home, program=POCKETDESK):
        self.home = home
        self.program = program
        self.bin = home / "bin"
        self.bin.mkdir(parents=True)
        self.env_file = home / "settings" / ".env"
        self.database = home / "data" / "pocketdesk.db"
        self.workspace = home / "pocketdesk-workspace"
        self.env = {
            "HOME": str(home),
            "PATH": str(self.bin),
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "PYTHONPATH": str(ROOT),
            "HF_HUB_OFFLINE": "1",
            "OLLAMA_HOST": f"127.0.0.1:{free_port()}",
            "POCKETDESK_ENV_FILE": str(self.env_file),
            "POCKETDESK_DATA_DIR": str(self.database.parent),
            "POCKETDESK_CACHE_DIR": str(home / "cache"),
        }
        self._runs = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        deaf = [run.output for run in self._runs if not await run.end(self.patience)]
        assert not deaf, f"SIGTERM did not end the process that printed:\n{deaf[0]}"

    def connect(self, api, *owners, ollama=None):
        if ollama:
            self.env |= {"OLLAMA_HOST": ollama.url, "OLLAMA_MODEL": MODEL}
        self.env |= {"TELEGRAM_API_URL": api.url, "TELEGRAM_BOT_TOKEN": api.token}
        self.env["TELEGRAM_ALLOWED_USERS"] = ",".join(str(owner.id) for owner in owners)

    def install(self, name, script="", folder=None):
        """Add a program that records its arguments in `commands`, then runs the shell script."""
        path = (folder or self.bin) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        record = f'echo "{name} $*" >> "$HOME/commands"'
        path.write_text(f"#!/bin/sh\nPATH=$PATH:/bin:/usr/bin\n{record}\n{script}\n")
        path.chmod(0o755)
        return path

    def install_ollama(self, models=(), library=(), folder=None):
        """`models` is a list of chat models' names, or maps names to what /api/show says."""
        if not isinstance(models, dict):
            models = dict.fromkeys(models, standin_ollama.CHAT_MODEL)
        state = {"models": models, "library": list(library), "created": []}
        (self.home / "ollama.json").write_text(json.dumps(state))
        serve = shlex.join([sys.executable, "-I", standin_ollama.__file__])
        return self.install("ollama", f"exec {serve}", folder)

    @property
    def ollama(self):
        return json.loads((self.home / "ollama.json").read_text())

    @property
    def commands(self):
        log = self.home / "commands"
        return log.read_text().splitlines() if log.exists() else []

    async def start(self, *arguments, terminal=False, preexec_fn=None, **options):
        options = {"cwd": self.home, "env": self.env, "start_new_session": True, **options}
        command = [self.program, *map(str, arguments)]
        ours, theirs = pty.openpty() if terminal else os.pipe()
        process = await asyncio.create_subprocess_exec(
            *command,
            stdout=theirs,
            stderr=theirs,
            preexec_fn=lambda: _as_from_a_shell(terminal, preexec_fn),
            **{"stdin": theirs if terminal else asyncio.subprocess.DEVNULL, **options},
        )
        os.close(theirs)
        stream = asyncio.StreamReader()
        pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(stream), os.fdopen(ours, "rb", 0)
        )
        self._runs.append(Run(process, stream, pipe, ours if terminal else None))
        return self._runs[-1]

    async def run(self, *arguments, status=0):
        """Run a command to its end with no terminal, and return what it printed."""
        run = await self.start(*arguments)
        assert await run.finished() == status, run.output
        assert "Traceback" not in run.output, run.output
        return run.output


def _as_from_a_shell(terminal, then):
    # A child inherits what its parent ignores: SIGHUP under nohup, and SIGINT in the background.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)
    if terminal:
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    if then:
        then()
