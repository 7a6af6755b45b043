import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from storage.errors import DamagedError, StorageUnavailableError

log = logging.getLogger(__name__)

Result = TypeVar("Result")


async def until_stored(attempt: Callable[[], Awaitable[Result]]) -> Result:
    """Wait out a full disk or a locked database. Nothing is dropped meanwhile."""
    pause = 0.5
    while True:
        try:
            return await attempt()
        except DamagedError:
            raise
        except StorageUnavailableError as error:
            log.error("%s Is the disk full? Trying again in %g s.", error, pause)
            await asyncio.sleep(pause)
            pause = min(pause * 2, 15)
