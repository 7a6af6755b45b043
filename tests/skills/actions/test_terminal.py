"""Commands, on real bubblewrap where the sandbox is the point."""

import asyncio
import fcntl
import sys

import pytest

from bot.tools import sandbox, terminal

needs_sandbox = pytest.mark.needs("bwrap")


async def run(ann, command, where=""):
    await ann.say(f"run `{command}` {where}")
    return (await ann.tap("Approve"))[-1]


@needs_sandbox
async def test_a_file_beside_the_workspace_is_hidden_until_the_owner_says_so(ann, desk):
    (desk.workspace.parent / "beside.txt").write_text("private words")
    result = await run(ann, "cat ../beside.txt")
    assert "private words" not in result.text and "The sandbox hides" in result.text

    card = (await ann.tap("Outside the sandbox"))[-1]
    assert "Not sandboxed" in card.text and "private words" not in card.text
    assert "private words" in (await ann.tap("Approve")).text


@needs_sandbox
async def test_only_the_workspace_is_writable(ann, desk):
    result = await run(ann, "echo a > in.txt; ls ..; echo b > ../out.txt")
    assert result.marked("pre")[0].split("\n")[0] == "workspace"
    assert "Read-only" in result.text
    assert (desk.workspace / "in.txt").exists()
    assert not (desk.workspace.parent / "out.txt").exists()


@needs_sandbox
@pytest.mark.parametrize("where", ["", "with the network", "outside the sandbox"])
async def test_the_environment_holds_no_secrets(ann, api, monkeypatch, where):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", api.token)
    monkeypatch.setenv("SOME_KEY", "made-up-key")
    output = (await run(ann, "env", where)).text
    assert "TERM=dumb" in output
    assert api.token not in output and "made-up-key" not in output


@needs_sandbox
async def test_there_is_no_network_until_the_owner_says_so(ann):
    visits = []

    def visited(reader, writer):
        visits.append(1)
        writer.close()

    async with await asyncio.start_server(visited, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        result = await run(ann, f"echo hi > /dev/tcp/127.0.0.1/{port}")
        assert "has no network" in result.text and not visits
        await ann.tap("With the network", result)
        assert "exit code 0" in (await ann.tap("Approve")).text and visits


@needs_sandbox
async def test_a_question_about_the_machine_proposes_running_outside(ann):
    await ann.say("/permissions")
    await ann.forge("permit:run_command:allow")
    [card] = await ann.say("how much disk space is left")
    assert card.marked("pre") == ["df -h"] and "Not sandboxed" in card.text


@needs_sandbox
async def test_another_mode_takes_a_new_card_and_the_default_can_change(ann):
    [old] = await ann.say("run `pwd`")
    data = old.button("Approve").data
    assert "with the network" in (await ann.tap("With the network"))[-1].text
    assert "Replaced" in (await ann.forge(data, old)).toast

    await ann.say("/permissions")
    await ann.tap("No sandbox")
    assert "Not sandboxed" in (await ann.say("run `pwd`")).text


async def test_without_bubblewrap_the_card_says_so(ann, monkeypatch):
    which = sandbox.shutil.which
    monkeypatch.setattr(
        sandbox.shutil,
        "which",
        lambda name, **more: None if name == "bwrap" else which(name, **more),
    )
    assert not (await sandbox.check()).works
    seen = await ann.say("run `echo hi`")
    assert "Not sandboxed" in seen.text and "bubblewrap" in seen.text
    assert seen.buttons == ["✅ Approve", "🚫 Deny", "Copy command"]


def is_locked(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@needs_sandbox
@pytest.mark.parametrize("where", ["", "outside the sandbox"])
async def test_the_time_limit_ends_even_a_daemon(ann, desk, where):
    await desk.restart(command_seconds=2)
    daemon = "(setsid flock held sh -c 'echo holding; sleep 60' &); sleep 60"
    result = await run(ann, daemon, where)
    assert "time limit of 2 s" in result.text and result.marked("pre") == ["holding"]
    assert not is_locked(desk.workspace / "held")


@pytest.mark.needs("flock")
async def test_a_command_dies_with_the_process_that_started_it(tmp_path):
    script = (
        "import asyncio, os, sys; from bot.tools import terminal as t\n"
        "command = ['flock', 'held', 'sh', '-c', 'touch begun; sleep 60']\n"
        "asyncio.run(t.run(command, sys.argv[1], os.environ, 60, t.Output()))"
    )
    host = await asyncio.create_subprocess_exec(sys.executable, "-c", script, tmp_path)
    async with asyncio.timeout(30):
        while not (tmp_path / "begun").exists():
            await asyncio.sleep(0.05)
        assert is_locked(tmp_path / "held")
        host.kill()
        await host.wait()
        while is_locked(tmp_path / "held"):
            await asyncio.sleep(0.05)


async def test_a_running_command_shows_its_tail_and_can_be_read_and_stopped(ann, desk):
    [card] = await ann.say("run `echo step$((1+1)); sleep 60; touch late`")
    ann.raw.tap("Approve")
    progress = await ann.sees("step2")

    ann.raw.say("show the output")
    await ann.sees("Show the output of this command")
    ann.raw.tap("Approve")
    await ann.sees("touch late.\nstep2")

    await ann.tap("Stop", progress)
    assert "stopped before it finished" in card.text
    assert not (desk.workspace / "late").exists()


async def test_a_failure_gives_its_exit_code_and_ends_the_task(ann, desk):
    await ann.say("run `echo bad >&2; exit 3` and then create after.txt")
    seen = await ann.tap("Approve")
    assert "exit code 3" in seen.text and "Not done: “create after.txt”" in seen.text
    assert not seen.buttons


async def test_endless_output_is_bounded_and_comes_as_a_file(ann, desk):
    await desk.restart(command_seconds=2)
    output = (await run(ann, "echo first; yes")).file.data
    assert output.startswith(b"first\ny\n") and b"bytes left out" in output
    assert len(output) < terminal.HEAD_BYTES + terminal.TAIL_BYTES + 100


async def test_colours_and_progress_bars_are_tidied_and_no_input_is_awaited(ann):
    result = await run(ann, r"cat; printf '\033[31mred\033[0m\n1%%\r99%%\n\377'")
    assert result.marked("pre") == ["red\n99%\n\ufffd"]
