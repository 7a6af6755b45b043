"""Every tool."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from bot.tools.browsing import WebRead, WebSearch
from bot.tools.commands import ReadOutput, RunCommand
from bot.tools.connected import McpCall
from bot.tools.publishing import PublishSite, TakeSiteDown
from bot.tools.reading import ListFiles, ReadFile, SearchFiles, SendFile
from bot.tools.writing import DeleteFile, EditFile, MoveFile, SaveDraft, SaveUpload, Undo, WriteFile

Local = (
    ListFiles
    | SearchFiles
    | ReadFile
    | WriteFile
    | EditFile
    | MoveFile
    | DeleteFile
    | SendFile
    | SaveDraft
    | SaveUpload
    | RunCommand
    | ReadOutput
)
Call = Annotated[
    Local | Undo | WebSearch | WebRead | PublishSite | TakeSiteDown | McpCall,
    Field(discriminator="tool"),
]
CALL: TypeAdapter[Call] = TypeAdapter(Call)
