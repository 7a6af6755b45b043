import asyncio
import os
import re
import time
from contextlib import asynccontextmanager
from functools import partial

import pytest

from bot.core.errors import PocketdeskError
from bot.media.apart import MOST_AT_ONCE, at_home, lend, run_apart
from tests.support.jobs import visit


async def test_what_a_job_prints_does_not_spoil_its_result():
    assert await run_apart(partial(os.write, 1, b"noise"), what="that", seconds=60) == 5


async def test_a_crash_or_an_endless_job_costs_one_reply():
    with pytest.raises(PocketdeskError, match="couldn't read that PDF"):
        await run_apart(partial(os._exit, 9), what="that PDF", seconds=60)
    with pytest.raises(PocketdeskError, match="gave up on that PDF"):
        await run_apart(partial(time.sleep, 600), what="that PDF", seconds=0.2)


async def test_stopping_ends_the_process(tmp_path):
    marker = tmp_path / "pid"
    source = f"import os, time; os.symlink(str(os.getpid()), {str(marker)!r}); time.sleep(600)"
    work = asyncio.create_task(run_apart(partial(exec, source), what="that", seconds=60))
    while not marker.is_symlink() and not work.done():
        await asyncio.sleep(0.02)
    work.cancel()
    await asyncio.wait([work])
    with pytest.raises(ProcessLookupError):
        os.kill(int(marker.readlink().name), 0)


async def test_a_warm_job_reuses_a_process_but_not_one_that_was_cut_short():
    pid = partial(run_apart, os.getpid, what="that", warm=True)
    used = {await pid() for _ in range(6)}
    assert len(used) <= 2 and os.getpid() not in used
    endless = partial(re.match, r"(a+)+$", "a" * 99 + "!")
    with pytest.raises(PocketdeskError, match="gave up"):
        await run_apart(endless, what="that", seconds=0.2, warm=True)
    assert await pid()


@pytest.mark.parametrize("warm", [False, True])
async def test_memory_is_capped(warm):
    with pytest.raises(PocketdeskError, match="that PDF, as it needs more than 2 GB"):
        await run_apart(partial(bytes, 2**31), what="that PDF", warm=warm)


async def test_only_so_many_run_at_once_and_a_job_within_a_job_does_not_wait_for_them():
    inside, all_in, go_on = [], asyncio.Event(), asyncio.Event()

    async def enter():
        inside.append(True)
        if len(inside) == MOST_AT_ONCE:
            all_in.set()
        await go_on.wait()
        return await run_apart(int, what="that", warm=True)

    jobs = [run_apart(partial(at_home, lend(enter)), what="that") for _ in range(MOST_AT_ONCE)]
    running = asyncio.gather(*jobs)
    await all_in.wait()
    another = asyncio.create_task(run_apart(int, what="that"))
    assert not (await asyncio.wait([another], timeout=1))[0]
    go_on.set()
    assert [*await running, await another] == [0] * (MOST_AT_ONCE + 1)


class Door:
    def __init__(self, seconds):
        self.seconds, self.events = seconds, []

    @asynccontextmanager
    async def opened(self):
        try:
            async with asyncio.timeout(self.seconds):
                yield self
        except TimeoutError:
            raise PocketdeskError("It slammed.") from None
        finally:
            self.events.append("shut")

    async def knock(self, seconds=0):
        await asyncio.sleep(seconds)
        self.events.append("knock")
        return len(self.events)


async def test_what_is_lent_stays_here_and_waiting_for_it_is_not_counted():
    door = Door(60)
    assert await run_apart(partial(visit, lend(door), 0, 4), what="that", seconds=3) == [1, 3]
    assert door.events == ["knock", "shut", "knock"]


@pytest.mark.parametrize(("busy", "waiting"), [(0, 60), (1, 0)])
async def test_a_lent_block_that_times_out_raises_in_the_job_which_goes_on(busy, waiting):
    job = partial(visit, lend(Door(0.2)), busy, waiting)
    assert await run_apart(job, what="that") == ["It slammed.", 2]
