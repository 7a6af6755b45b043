import asyncio
import os
import signal
import subprocess
import sys

import pytest
from aiohttp import web

from bot.tools.mcp import servers
from tests.support import standin_mcp
from tests.support.machine import Machine
from tests.support.mcp import connect, write_config

SHOUT = '/tools shout {"text": "hello"}'


async def test_with_no_servers_nothing_is_loaded(ann):
    assert "POCKETDESK_MCP_CONFIG" in (await ann.say("/tools")).text
    check = "import sys, bot.cli.app; assert not {'mcp', 'jsonschema'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)


async def test_a_tool_asks_whatever_its_server_and_entry_say(desk, ann, standin):
    await connect(desk, lab=standin.entry(alwaysAllow=["shout"], disabledTools=["die"]))
    listed = (await ann.say("/tools")).text
    assert "lab: 6 tools" in listed and "lab.shout Shouts a text" in listed and "die" not in listed
    answer = (await ann.say("what can you do?")).text.partition("lab (MCP): ")[2].split("\n")[0]
    assert answer.startswith("call shout, ") and "approval" in answer
    card = await ann.say('/tools lab/shout {"text": "a\u202eb"}')
    assert "a⟨U+202E⟩b" in card.text and not standin.calls
    await ann.say("/permissions")
    await ann.forge("permit:lab.shout:off")
    assert "switched off" in (await ann.tap("Approve")).text
    await ann.forge("permit:lab.shout:allow")
    assert "HELLO" in (await ann.say(SHOUT)).text and standin.calls == ["shout"]
    assert "There is no tool “whisper”" in (await ann.say("/tools whisper {}")).text


async def test_members_get_nothing(desk, standin, ollama):
    await connect(desk, lab=standin.entry())
    bob = await desk.member(2, "Bob")
    assert "owner alone" in (await bob.say(SHOUT)).text
    assert "shout" not in (await bob.say("what can you do?")).text
    assert "Approv" not in (await bob.say("ask the lab server to shout hello")).text
    assert not standin.calls


async def test_permissions_hold_a_hundred_tools(desk, ann, standin):
    await connect(desk, lab=standin.entry(100))
    panel, names = await ann.say("/permissions"), set()
    while "Next ›" in panel.buttons:
        assert len(panel.buttons) <= 100
        panel = await ann.tap("Next ›")
        names |= {label for label in panel.buttons if label.startswith("lab.")}
    changed = await ann.forge("permit:lab.lock_subtitle:off", panel[0])
    assert len(names) > 100 and "● off" in changed.buttons


async def test_a_card_survives_a_restart_even_before_its_server_is_up(desk, ann, standin):
    await connect(desk, lab=standin.entry())
    await ann.say(SHOUT)
    await desk.restart()
    assert "HELLO" in (await ann.tap("Approve")).text and standin.calls == ["shout"]


async def test_a_card_whose_server_has_changed_or_gone(desk, ann, standin):
    await connect(desk, lab=standin.entry())
    await ann.say(SHOUT)
    await connect(desk, lab=standin.entry(1))
    assert "changed since I showed you" in (await ann.tap("Approve")).text
    await desk.restart(mcp_config=None)
    assert "“lab” is no longer set up" in (await ann.tap("Approve")).text
    assert not standin.calls and not standin.running


@pytest.mark.parametrize(
    ("tool", "cause"),
    [
        ("hang", "no answer in 1 s"),
        ("die", "exit code 1. Its last words: “out of cheese”"),
        ("flood", "more than I take"),
        ("chatter", "more than I take"),
        ("refuse", "It refused: “not today”"),
    ],
)
async def test_a_fault_fails_that_call_alone(desk, ann, standin, tool, cause):
    await connect(desk, lab=standin.entry(timeout=1 if tool == "hang" else 60))
    await ann.say(f"/tools {tool}")
    assert cause in (await ann.tap("Approve")).text
    assert len(standin.running) == (tool == "refuse")
    await ann.say(SHOUT)
    assert "HELLO" in (await ann.tap("Approve")).text and standin.calls == [tool, "shout"]


async def test_stop_ends_a_call_and_chat_goes_on_meanwhile(desk, ann, standin):
    await connect(desk, lab=standin.entry())
    await ann.say("/tools hang")
    ann.raw.tap("Approve")
    ann.raw.say("hello there")
    await ann.sees("A scripted answer.")
    while not standin.calls:
        await asyncio.sleep(0.02)
    assert "stopped" in (await ann.say("/stop")).text and not standin.running


async def test_servers_that_do_not_start_hold_nothing_up(desk, ann, standin, monkeypatch):
    await desk.restart(mcp_config=write_config(desk.workspace.parent, mute=standin.entry("mute")))
    assert (await ann.say("hello there")).text == "A scripted answer."
    monkeypatch.setattr(servers, "START_SECONDS", 0.2)
    await connect(desk, mute=standin.entry("mute"), gone={"command": "nonesuch"}, bad={"args": 1})
    listed = (await ann.say("/tools")).text
    assert "no answer in 0.2 s" in listed and "no program “nonesuch”" in listed
    assert "args should be a valid list" in listed and not standin.running
    assert "no program" in (await ann.say("ask the gone server for news")).text


async def test_headers_are_sent_and_a_flood_over_http_is_cut_off(desk, ann):
    async def serve(request):
        if request.headers.get("Authorization") != "Bearer sesame":
            raise web.HTTPUnauthorized
        if "id" not in (body := await request.json()):
            return web.Response(status=202)
        if body["method"] == "tools/call" and body["params"]["name"] == "flood":
            response = web.StreamResponse(headers={"Content-Type": "application/json"})
            await response.prepare(request)
            while True:
                await response.write(b" " * 2**16)
        return web.json_response({"jsonrpc": "2.0", "id": body["id"], **standin_mcp.answer(body)})

    app = web.Application()
    app.router.add_post("/mcp", serve)
    runner = web.AppRunner(app, handler_cancellation=True, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    url = f"http://127.0.0.1:{runner.addresses[0][1]}/mcp"
    try:
        key = {"Authorization": "Bearer sesame"}
        await connect(desk, lab={"url": url, "headers": key}, locked={"url": url})
        assert "locked: ⚠️ It answers HTTP 401" in (await ann.say("/tools")).text
        await ann.say("/tools flood")
        assert "more than I take" in (await ann.tap("Approve")).text
        await ann.say(SHOUT)
        assert "HELLO" in (await ann.tap("Approve")).text
    finally:
        await desk.stop()
        await runner.cleanup()


async def test_no_server_outlives_a_killed_bot_and_doctor_names_faults(
    api, ollama, standin, tmp_path
):
    ann = api.person(1, "Ann")

    def sees(words):
        return api.until(lambda: any(words in each.text for each in ann.chat.visible), 60)

    async with Machine(tmp_path / "home") as machine:
        machine.connect(api, ann, ollama=ollama)
        entries = {"lab": standin.entry(), "broken": standin.entry("crash")}
        machine.env["POCKETDESK_MCP_CONFIG"] = str(write_config(tmp_path, **entries))
        bot = await machine.start()
        for tool, ending in (("die", "out of cheese"), ("hang", "Running")):
            ann.say(f"/tools {tool}")
            await sees(f"Call {tool}")
            ann.tap("Approve")
            await sees(ending)
        async with asyncio.timeout(30):
            while "hang" not in standin.calls:
                await asyncio.sleep(0.02)
            os.killpg(bot.process.pid, signal.SIGKILL)
            while standin.running:
                await asyncio.sleep(0.05)
        report = await machine.run("doctor", status=1)
    assert "“lab” starts, with 7 tools. Its last call failed. It ended with exit code 1" in report
    assert "“broken” failed. It ended with exit code 1. Its last words: “no licence key”" in report
    assert not standin.running
