"""Run a program and end everything it started, when it exits or when standard input closes.

The bot holds the other end of standard input, so the tree also ends if the bot is killed.
After `--relay`, the program gets that input, and a moment to end by itself once it closes.
This file runs as a script, on the standard library alone.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


def _children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(stat.parent.name))
    return found


def _kill(pid: int) -> bool:
    try:
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _end_group_when_told(process: "subprocess.Popen[bytes]") -> None:
    while chunk := os.read(0, 2**16):
        with contextlib.suppress(OSError):
            if process.stdin:
                process.stdin.write(chunk)
    if process.stdin:
        process.stdin.close()
        time.sleep(1)
    _kill(-process.pid)


def main(program: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans become our children, so a daemon cannot slip away by leaving the group.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    relays = program[0] == "--relay"
    stdin = subprocess.PIPE if relays else subprocess.DEVNULL
    process = subprocess.Popen(program[relays:], stdin=stdin, bufsize=0, start_new_session=True)
    threading.Thread(target=_end_group_when_told, args=(process,), daemon=True).start()
    code = process.wait()
    _kill(-process.pid)
    while killed := [child for child in _children() if _kill(child)]:
        for child in killed:
            os.waitpid(child, 0)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
