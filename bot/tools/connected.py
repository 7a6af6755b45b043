"""A call of a server's tool, as the gate takes it."""

import json
import mimetypes
from base64 import b64decode
from hashlib import sha256
from typing import Any, Literal
from urllib.parse import urlsplit

from bot.core.errors import PocketdeskError
from bot.core.reply import File, excerpt
from bot.tools.mcp.servers import Servers, full_name
from bot.tools.tool import Desk, Job, Preview, Result, Tool, Words, shown

MOST_ARGUMENT_BYTES = 30_000  # They fit a pipe, so a server that reads nothing blocks nobody.


class McpCall(Tool):
    tool: Literal["mcp"] = "mcp"
    server: str
    name: str
    arguments: dict[str, Any]
    cautions: tuple[str, ...] = ()
    """Why it gets a card even where it is allowed."""
    is_slow = True

    @property
    def permission(self) -> str:
        return full_name(self.server, self.name)

    def find_in(self, servers: Servers) -> None:
        """Raises if the tool is gone. A card may be older than the server's first answer."""
        server = servers.named(self.server)
        if server.offers is None:
            server.register(self.name)
        elif self.name not in server.offers:
            raise PocketdeskError(f"The server “{self.server}” no longer has that tool.")

    @property
    def _what(self) -> Words:
        return [shown(excerpt(self.name, 130)), " on the MCP server ", shown(self.server)]

    def preview(self, desk: Desk) -> Preview:
        server = desk.servers.named(self.server)
        if (entry := server.entry) is None:
            raise server.failure()
        arguments = json.dumps(self.arguments, indent=2, ensure_ascii=False)
        if len(arguments.encode()) > MOST_ARGUMENT_BYTES:
            raise PocketdeskError(
                f"A tool's arguments can be {MOST_ARGUMENT_BYTES:,} bytes at most."
            )
        warning = "⚠️ This server is not sandboxed: it can do whatever your account can."
        if entry.url:
            host = urlsplit(entry.url).hostname
            warning = f"⚠️ This server is not sandboxed, and the arguments go to {host}."
        # A digest, since keys stand among these.
        program = sha256(repr((entry.command, entry.args, entry.cwd, entry.url)).encode())
        notes: list[Words] = [[note] for note in (*self.cautions, warning)]
        return Preview(["Call ", *self._what], arguments, "json", notes, program.hexdigest())

    async def perform(self, desk: Desk, job: Job) -> Result:
        server = desk.servers.named(self.server)
        answer = await server.call(self.name, self.arguments, desk.settings.command_seconds)
        lines, file = [], None
        for block in answer.content:
            part = block.model_dump(mode="json")
            part = part.get("resource", part)
            if not (data := part.get("data") or part.get("blob")):
                lines.append(part.get("text", part.get("uri", "")))
            elif file or not (file := _as_file(data, part["mime_type"] or "")):
                lines.append(f"[A file is left out: {part['mime_type']}]")
        if not answer.content and answer.structured_content is not None:
            lines.append(json.dumps(answer.structured_content, indent=2, ensure_ascii=False))
        job.output.add("\n".join(lines).encode(errors="replace"))
        did: Words = ["called ", *self._what]
        if self.arguments:
            did += [" with ", shown(excerpt(json.dumps(self.arguments, ensure_ascii=False), 200))]
        if answer.is_error:
            did.append(", and it reported an error")
        return Result(did, not answer.is_error, job.output.text(), file)


def _as_file(data: str, kind: str) -> File | None:
    try:
        content = b64decode(data)
    except ValueError:
        return None
    return File(f"result{mimetypes.guess_extension(kind) or '.bin'}", content) if content else None
