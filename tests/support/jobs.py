"""Jobs for `run_apart`, in a module that its process can import."""

import time

from bot.core.errors import PocketdeskError


async def visit(door, busy, waiting):
    try:
        async with door.opened() as inside:
            time.sleep(busy)
            first = await inside.knock(waiting)
    except PocketdeskError as error:
        first = str(error)
    return [first, await door.knock()]
