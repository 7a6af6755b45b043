"""The browser's temporary folder, which holds its profiles and must not outlive the bot."""

import asyncio
import contextlib
import fcntl
import os
import shutil
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

_PREFIX = "pocketdesk-browser-"
# Its input ends when the bot does, however that is. The pause lets the browser end first.
_JANITOR = 'trap "" HUP INT TERM; read _; sleep 2; rm -rf -- "$0"'


@contextlib.asynccontextmanager
async def scratch_folder() -> AsyncIterator[str]:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        )
        stack.callback(os.close, _locked(folder))
        janitor = await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", _JANITOR, folder),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
            env={"PATH": os.defpath},
            start_new_session=True,
        )
        try:
            yield folder
        finally:
            with contextlib.suppress(ProcessLookupError):
                janitor.kill()
            await janitor.wait()


def sweep() -> None:
    """Remove the folders of bots that died together with their janitors."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):  # It is in use, or another account's.
            # An empty one may be so new that it is not locked yet.
            if any(folder.iterdir()):
                os.close(_locked(folder))
                shutil.rmtree(folder)


def _locked(folder: str | Path) -> int:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(handle)
        raise
    return handle
