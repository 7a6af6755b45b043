"""However the tests were started, a signal reaches the process, and none outlives its test."""

import signal

import pytest

from tests.support.machine import Machine


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGINT])
async def test_a_signal_that_the_tests_ignore_still_ends_a_process(tmp_path, how):
    before = signal.signal(how, signal.SIG_IGN)
    try:
        async with Machine(tmp_path, "/bin/sleep") as machine:
            run = await machine.start(600)
            assert await run.stop(how, timeout=20) == -how
    finally:
        signal.signal(how, before)


@pytest.mark.parametrize("terminal", [False, True])
async def test_a_process_that_will_not_stop_fails_one_test_and_is_killed(tmp_path, terminal):
    machine, runs = Machine(tmp_path, "/bin/sh"), []
    machine.patience = 0.1
    with pytest.raises(AssertionError, match="SIGTERM did not end"):
        async with machine:
            for _ in range(2):
                deaf = "trap '' TERM HUP; echo ready; /bin/sleep 600"
                runs.append(await machine.start("-c", deaf, terminal=terminal))
                await runs[-1].expect("ready")
            with pytest.raises(TimeoutError):
                await runs[0].stop(timeout=0.1)
    assert [run.process.returncode for run in runs] == [-signal.SIGKILL] * 2
