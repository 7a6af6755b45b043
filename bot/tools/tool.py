"""What a tool is. One pydantic model holds a call's arguments, and so feeds the model's schema,
the validation, the stored approval and the card."""

import asyncio
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from bot.core.message import Sender
from bot.core.registry import Ability, Permission
from bot.core.reply import File, Span, code
from bot.core.settings import Settings
from bot.core.translation import pgettext
from bot.tools.mcp.servers import Servers
from bot.tools.sandbox import Mode
from bot.tools.terminal import Output
from bot.tools.web import SearchResult, WebPage
from bot.tools.workspace import Workspace

Words = list[str | Span]
PathName = Annotated[str, Field(min_length=1, max_length=500, pattern=r"^[^\x00]+$")]

# Letters and signs by category, yet they draw nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def visible(text: str, *, keep: str = "\n\t") -> str:
    """Spell out every character that draws nothing, or that changes how others are drawn."""

    def spelled(match: re.Match[str]) -> str:
        char = match[0]
        is_hidden = unicodedata.category(char)[0] in "CZ" or _BLANK.match(char)
        return f"⟨U+{ord(char):04X}⟩" if is_hidden and char not in keep else char

    return re.sub(r"[^ -~]", spelled, text)


def name_shown(tool: str) -> str:
    """A tool as /permissions names it. An MCP server's tool keeps its own name."""
    name = tool.replace("_", " ")
    return {
        "run command": pgettext("tool", "run command"),
        "read output": pgettext("tool", "read output"),
        "list files": pgettext("tool", "list files"),
        "search files": pgettext("tool", "search files"),
        "read file": pgettext("tool", "read file"),
        "send file": pgettext("tool", "send file"),
        "write file": pgettext("tool", "write file"),
        "edit file": pgettext("tool", "edit file"),
        "move file": pgettext("tool", "move file"),
        "delete file": pgettext("tool", "delete file"),
        "save draft": pgettext("tool", "save draft"),
        "save upload": pgettext("tool", "save upload"),
        "publish": pgettext("tool", "publish"),
        "web search": pgettext("tool", "web search"),
        "web read": pgettext("tool", "web read"),
    }.get(name, name)


def shown(name: str) -> Span:
    return code(visible(name, keep=""))


@dataclass(frozen=True)
class Preview:
    """Exactly what a call will do."""

    title: Words
    detail: str = ""
    language: str = ""
    notes: list[Words] = field(default_factory=list)
    state: str = ""
    """What the call relies on. If it differs when the owner approves, they are asked again."""


@dataclass(frozen=True)
class Result:
    summary: Words
    """Completes "I …"."""
    ok: bool = True
    output: str = ""
    file: File | None = None
    paths: list[str] = field(default_factory=list)
    """What "it" means next. Folders end in a slash."""
    found: list[SearchResult] = field(default_factory=list)
    """What "the second result" means next."""
    page: WebPage | None = None
    error: str = ""
    """Why the tool could not do its work."""
    undo: "Tool | None" = None
    needs: Mode | None = None
    """The looser mode to offer, when the sandbox caused a failure."""


@dataclass(frozen=True)
class Desk:
    """What tools work with."""

    settings: Settings
    workspace: Workspace
    has_sandbox: bool
    undo_folder: Path
    servers: Servers


@dataclass(frozen=True)
class Job:
    """One approved run."""

    id: int
    output: Output
    output_of: Callable[[int], Awaitable[str]]
    asker: Sender
    seconds: float | None = None
    """Less patience than the tool's own, for work that the asker can do without."""


class Tool(BaseModel, ABC):
    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64"
    )

    tool: str
    ability: ClassVar[Ability]
    is_read: ClassVar[bool] = False
    """Covered by "allow reads for this task"."""
    is_slow: ClassVar[bool] = False
    """Stop can end it. Any other tool but a read runs to its end once it has begun."""
    is_web: ClassVar[bool] = False
    """It needs no workspace, and members may use it while it is set to allow."""

    @property
    def permission(self) -> str:
        return self.tool

    @abstractmethod
    def preview(self, desk: Desk) -> Preview:
        """Changes nothing, and raises if the call cannot work. Runs in a thread."""

    @abstractmethod
    async def perform(self, desk: Desk, job: Job) -> Result:
        """Only the gate calls this."""


class FileTool(Tool):
    async def perform(self, desk: Desk, job: Job) -> Result:
        return await asyncio.to_thread(self.apply, desk, job)

    @abstractmethod
    def apply(self, desk: Desk, job: Job) -> Result: ...


def guarded(name: str, kind: str, does: str, example: str, topics: str) -> Ability:
    """The registry's entry for a tool that asks first and serves owners alone."""
    return Ability(
        name,
        kind,
        does,
        example,
        tuple(topics.split()),
        default=Permission.ASK,
        is_tool=True,
        owners_only=True,
    )
