import asyncio
import json
import os
from contextlib import asynccontextmanager

import pytest

from tests.support.machine import free_port
from tests.support.mcp import REAL, connect, git, make_repository
from tests.support.trust import trust


async def approved(ann, words):
    card = await ann.say(words)
    assert "Approve" in " ".join(card.buttons), card.text
    return await ann.tap("Approve")


@asynccontextmanager
async def everything_over(transport, port):
    process = await asyncio.create_subprocess_exec(
        *("mcp-server-everything", transport),
        env={"PATH": os.environ["PATH"], "PORT": str(port)},
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        async for line in process.stderr:
            if str(port).encode() in line:
                break
        yield
    finally:
        process.kill()
        await process.communicate()


@pytest.mark.needs("mcp-server-time", "encoder")
async def test_the_time_server(desk, ann, ollama):
    await connect(desk, time=REAL["time"])
    card = await ann.say('/tools time.get_current_time {"timezone": "Asia/Tokyo"}')
    for part in (
        "get_current_time",
        "MCP server time",
        '"timezone": "Asia/Tokyo"',
        "not sandboxed",
    ):
        assert part in card.text
    assert "+09:00" in (await ann.tap("Approve")).text
    failed = await approved(ann, "/tools get_current_time {“timezone”: “Mars/Olympus”}")
    assert "reported an error" in failed.text and "Mars/Olympus" in failed.text
    assert "Tokyo" in (await ann.say("what time is it in Tokyo?")).text
    assert not ollama.requests

    await trust(desk)
    await ann.say("/timezone Europe/Paris")
    ollama.says({"tool": "convert_time"})
    zones = {"source_timezone": "Europe/Paris", "target_timezone": "America/San_Francisco"}
    ollama.says(zones | {"time": "18:00"})
    done = await approved(ann, "what is 6pm my time in San Francisco?")
    assert "Europe/Paris" in ollama.prompt and "Los_Angeles" in done.text and "done." in done.text
    for ours in ("what time is it?", "convert 180 lb to kg", "set a timer for 10 minutes"):
        assert "Approval" not in (await ann.say(ours)).text
    assert len(ollama.requests) == 2


@pytest.mark.needs("mcp-server-git", "git", "encoder")
async def test_the_git_server(desk, ann, ollama):
    shop, blog = (make_repository(desk.workspace / name) for name in ("shop", "blog"))
    await connect(desk, git=REAL["git"])
    await trust(desk)
    ollama.says({"tool": "git_log"})
    asked = await ann.say("show me the last two commits")
    assert asked.text == "Which repository? I know blog and shop."
    ollama.says({"tool": "git_log"})
    ollama.says({"max_count": 2, "start_timestamp": "2024-01-15T14:30:25"})
    log = await approved(ann, "shop")
    assert "Add app.py" in log.text and "Add README.md" not in log.text
    assert str(shop) in log.text and "2024" not in log.text

    ollama.says({"tool": "git_commit"})
    ollama.says({"message": "Tidy up"})
    await ann.say('git server: commit with message "Tidy up" and then push it')
    assert "this is left out: “push it”" in ann.raw.chat.visible[-1].text
    assert "Tidy up" not in git(shop, "log")
    await ann.tap("Approve")
    assert "Tidy up" in git(shop, "log") and "Tidy up" not in git(blog, "log")

    await ann.say(f"/tools git_reset {json.dumps({'repo_path': str(blog)})}")
    await ann.tap("Deny")
    assert "README.md" in git(blog, "diff", "--cached")
    audit = (await ann.say("/audit")).text
    assert "git_commit on the MCP server git" in audit and "denied by Ann" in audit
    assert "git status" in (await ann.say("run `git status`")).text and len(ollama.requests) == 5
    await approved(ann, "read blog/app.py")
    assert str(blog) in (await ann.say("/tools git_status {}")).text


@pytest.mark.needs("mcp-server-everything")
async def test_everything_over_stdio(desk, ann, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", desk.api.token)
    monkeypatch.setenv("UNNAMED_SECRET", "hunter2")
    monkeypatch.setenv("NAMED_KEY", "sesame")
    await connect(desk, everything=REAL["everything"] | {"env": {"KEY": "${NAMED_KEY}"}})
    await approved(ann, "/tools get-env")
    seen = json.loads("{" + ann.raw.chat.visible[-1].text.partition("{")[2])
    assert seen["KEY"] == "sesame"
    assert seen.keys() <= {"KEY", "PATH", "HOME", "USER", "LOGNAME", "LC_CTYPE"}
    assert "42" in (await approved(ann, '/tools get-sum {"a": 40, "b": 2}')).text
    assert (await approved(ann, "/tools get-tiny-image")).document.data.startswith(b"\x89PNG")
    for typed, cause in {
        '{"a": 1}': "'b' is a required property",
        '{"a": 1, "b": "two"}': "b: 'two' is not of type 'number'",
        '{"a": 1, "b": 2, "c": 3}': "'c' was unexpected",
        '{"a": 1, "b": NaN}': "JSON cannot carry",
        "a=1 b=2": "arguments as JSON",
        '{"a": 1': "isn't valid JSON",
        "": '/tools everything.get-sum {"a": "…", "b": "…"}',
    }.items():
        refusal = await ann.say(f"/tools get-sum {typed}")
        assert cause in refusal.text and "Approval" not in refusal.text


@pytest.mark.needs("mcp-server-everything")
@pytest.mark.parametrize(("transport", "path"), [("streamableHttp", "mcp"), ("sse", "sse")])
async def test_everything_over_http_and_across_its_restart(desk, ann, transport, path):
    port, echo = free_port(), '/tools echo {"message": "<b>hi</b>"}'
    async with everything_over(transport, port):
        await connect(desk, web={"url": f"http://127.0.0.1:{port}/{path}"})
        done = await approved(ann, echo)
        assert "Echo: <b>hi</b>" in done.text and "the arguments go to 127.0.0.1" in done.text
    assert "The MCP server “web” failed" in (await approved(ann, echo)).text
    async with everything_over(transport, port):
        assert "Echo: <b>hi</b>" in (await approved(ann, echo)).text
        await desk.stop()
