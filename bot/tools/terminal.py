"""Running one command, with bounded time and bounded memory."""

import asyncio
import contextlib
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

HEAD_BYTES = 2**20
TAIL_BYTES = 64 * 2**10
KEEPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py")))
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[@-_])")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Output:
    """What a command printed: its beginning and its end, however much came between."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._tail = bytearray()
        self.size = 0

    def add(self, chunk: bytes) -> None:
        room = HEAD_BYTES - len(self._head)
        self._head += chunk[:room]
        self._tail += chunk[room:]
        del self._tail[:-TAIL_BYTES]
        self.size += len(chunk)

    def text(self) -> str:
        missing = self.size - len(self._head) - len(self._tail)
        gap = f"\n[… {missing:,} bytes left out …]\n".encode() if missing else b""
        return _as_displayed(self._head + gap + self._tail)

    def tail(self, size: int) -> str:
        return _as_displayed((self._head[-size:] + self._tail)[-size:])


def _as_displayed(raw: bytearray) -> str:
    """Drop colours, and keep only the last state of a line that a progress bar redrew."""
    text = _ESCAPES.sub("", raw.decode(errors="replace"))
    if "\r" in text:
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return _CONTROLS.sub("\ufffd", text).rstrip()


async def run(
    program: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    seconds: float,
    output: Output,
) -> int | None:
    """Return the exit code, or None at the time limit. No process outlives this call."""
    process = await asyncio.create_subprocess_exec(
        *(*KEEPER, *program),
        cwd=folder,
        env=environment,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    try:
        async with asyncio.timeout(seconds):
            await collect(process.stdout, output)
            return await process.wait()
    except TimeoutError:
        return None
    finally:
        process.stdin.close()
        # Bounded, because a process that took another user's rights cannot be ended.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(5):
                await collect(process.stdout, output)
                await process.wait()


async def collect(stream: asyncio.StreamReader, output: Output) -> None:
    while chunk := await stream.read(2**18):
        output.add(chunk)
        if output.size > HEAD_BYTES:
            await asyncio.sleep(0.005)  # A flood waits on the pipe instead of taking the CPU.
