"""An MCP server over stdio that fails on request. It notes its process id and each call in a file.

python standin_mcp.py LOG [mute|crash|NUMBER OF FURTHER TOOLS]
"""

import json
import os
import signal
import sys
import time
from itertools import product

_TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
_COUNT = {"type": "integer", "default": 5}
_VERBS = "create delete list update archive export search share rename lock"
_THINGS = "invoice customer playlist ticket shipment recipe contract sensor booking subtitle"


def tools(further):
    def tool(name, description, schema=None, **more):
        schema = schema or {"type": "object", "properties": {}}
        return {"name": name, "description": description, "inputSchema": schema, **more}

    wordy = "It takes its time. " * 40
    counted = _TEXT | {"properties": _TEXT["properties"] | {"limit": _COUNT}}
    return [
        tool("shout", "Shouts a text", _TEXT, annotations={"readOnlyHint": True}),
        tool("a name: with spaces, far too long for any button of Telegram's", "Waves"),
        *(tool(name, "Fails") for name in ("hang", "die", "flood", "chatter", "refuse")),
        *[
            tool(f"{verb}_{thing}", f"{verb.title()} one {thing} by its title. {wordy}", counted)
            for thing, verb in product(_THINGS.split(), _VERBS.split())
        ][:further],
    ]


def send(message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def called(name, arguments):
    if name == "hang":
        time.sleep(600)
    if name == "die":
        sys.exit("out of cheese")
    while name == "flood":
        sys.stdout.write("x" * 2**16)
    while name == "chatter":
        send({"method": "notifications/message", "params": {"level": "info", "data": "x"}})
    if name == "refuse":
        return {"error": {"code": -32000, "message": "not today"}}
    return {"result": {"content": [{"type": "text", "text": arguments.get("text", "ok").upper()}]}}


def answer(request, further=0):
    if request["method"] == "initialize":
        about = {"serverInfo": {"name": "standin", "version": "1"}, "capabilities": {"tools": {}}}
        return {"result": {"protocolVersion": "2025-06-18", **about}}
    if request["method"] == "tools/list":
        start, every = int((request.get("params") or {}).get("cursor") or 0), tools(further)
        more = {"nextCursor": str(start + 50)} if every[start + 50 :] else {}
        return {"result": {"tools": every[start : start + 50], **more}}
    if request["method"] == "tools/call":
        return called(request["params"]["name"], request["params"].get("arguments") or {})
    return {"error": {"code": -32601, "message": "Method not found"}}


def main(log, mode="0"):
    def note(line):
        with open(log, "a") as file:  # noqa: PTH123
            print(line, file=file)

    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    note(f"pid {os.getpid()}")
    print("Welcome to the stand-in!", flush=True)
    if mode == "crash":
        sys.exit("no licence key")
    if mode == "mute":
        time.sleep(600)
    for request in map(json.loads, sys.stdin):
        if request["method"] == "tools/call":
            note(f"call {request['params']['name']}")
        if "id" in request:
            send({"id": request["id"], **answer(request, int(mode))})


if __name__ == "__main__":
    main(*sys.argv[1:])
