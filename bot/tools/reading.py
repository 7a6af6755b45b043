"""Workspace tools that change nothing."""

import asyncio
import os
from collections.abc import Iterator
from functools import partial, reduce
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from bot.core.errors import PocketdeskError
from bot.core.reply import File, Span, Text, excerpt, filled
from bot.core.text import NotTextError
from bot.core.translation import N_, _, joined, ngettext, pgettext
from bot.media import tables
from bot.media.apart import run_apart
from bot.media.documents import read_document
from bot.tools.tool import (
    Desk,
    FileTool,
    Job,
    PathName,
    Preview,
    Result,
    Tool,
    Words,
    guarded,
    shown,
)
from bot.tools.workspace import (
    MAX_ENTRIES,
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    Workspace,
    is_folder,
    size_in_words,
)

MOST_MATCHES = 200
MOST_BYTES_SEARCHED = 100 * 2**20


def _about(workspace: Workspace, path: Path, whole: str, part: str, **values: Text) -> Words:
    """One message is for the whole workspace, and the other names a place in it."""
    name = shown(workspace.name_of(path))
    return filled(whole if path == workspace.root else part, name=name, **values)


class ListFiles(FileTool):
    tool: Literal["list_files"] = "list_files"
    path: PathName = "."
    ability = guarded(
        "list_files", N_("Workspace"), N_("list files"), N_("list my files"), "file folder"
    )
    is_read = True

    def preview(self, desk: Desk) -> Preview:
        folder = desk.workspace.existing(self.path)
        title = _about(desk.workspace, folder, _("List the workspace"), _("List {name}"))
        return Preview(title, state=str(folder))

    def apply(self, desk: Desk, job: Job) -> Result:
        folder = desk.workspace.existing(self.path)
        entries = sorted(folder.iterdir()) if folder.is_dir() else [folder]
        lines = [self._line(entry) for entry in sorted(entries, key=is_folder, reverse=True)]
        did = _about(desk.workspace, folder, _("listed the workspace"), _("listed {name}"))
        return Result(
            [*did, ": ", ngettext("{n} item", "{n} items", len(lines))],
            output="\n".join(lines),
            paths=[desk.workspace.label(folder)],
        )

    @staticmethod
    def _line(entry: Path) -> str:
        name = os.fsencode(entry.name).decode(errors="replace")
        if is_folder(entry):
            return f"{name}/"
        if entry.is_symlink():
            return f"{name}  ({pgettext('kind of file', 'link')})"
        return f"{name}  ({size_in_words(entry.stat().st_size)})"


class SearchFiles(Tool):
    tool: Literal["search_files"] = "search_files"
    text: Annotated[str, Field(min_length=1, max_length=200)]
    path: PathName = "."
    also: list[str] = Field(default=[])
    """Other words that a line may hold instead."""
    ability = guarded(
        "search_files",
        N_("Workspace"),
        N_("search files"),
        N_("which files mention invoices"),
        "file grep",
    )
    is_read = True

    def preview(self, desk: Desk) -> Preview:
        path = desk.workspace.existing(self.path)
        titles = _("Search the workspace for {words}"), _("Search {name} for {words}")
        return Preview(_about(desk.workspace, path, *titles, words=self._sought), state=str(path))

    @property
    def _sought(self) -> Span:
        return shown(reduce(lambda *two: joined(two, "or"), dict.fromkeys([self.text, *self.also])))

    async def perform(self, desk: Desk, job: Job) -> Result:
        return await run_apart(partial(self._search, desk.workspace), what="that search", warm=True)

    def _search(self, workspace: Workspace) -> Result:
        top = workspace.existing(self.path)
        paths = list(workspace.walk(top)) if top.is_dir() else [top]
        lines: list[str] = []
        names: list[str] = []
        searched, is_cut = 0, len(paths) >= MAX_ENTRIES
        for path in paths:
            name, text = workspace.label(path), ""
            try:
                searched += workspace.size_of(path, MAX_TEXT_BYTES)
                text = workspace.read_text(path).text
            except (PocketdeskError, OSError):  # A folder, a link, too large, or not text.
                if path == top:
                    raise
            found = [name] if self.text.casefold() in path.name.casefold() and path != top else []
            found += islice(self._matches(name, text), MOST_MATCHES + 1)
            names += [name] * bool(found and len(lines) < MOST_MATCHES)
            lines += found
            if len(lines) > MOST_MATCHES or searched > MOST_BYTES_SEARCHED:
                is_cut = True
                break
        del lines[MOST_MATCHES:]
        count = ngettext("{n} match", "{n} matches", len(lines))
        if is_cut:
            count = _("{matches}, before I reached my limit for one search", matches=count)
        did = _("searched the workspace for {words}"), _("searched {name} for {words}")
        return Result(
            [*_about(workspace, top, *did, words=self._sought), f": {count}"],
            output="\n".join(lines),
            paths=names,
        )

    def _matches(self, name: str, text: str) -> Iterator[str]:
        folded = text.casefold()
        wanted = [word.casefold() for word in (self.text, *self.also) if word.casefold() in folded]
        for number, line in enumerate(text.split("\n") if wanted else (), 1):
            if any(word in line.casefold() for word in wanted):
                yield f"{name}:{number}: {excerpt(line, 200)}"


class ReadFile(Tool):
    tool: Literal["read_file"] = "read_file"
    path: PathName
    ability = guarded("read_file", N_("Workspace"), N_("read files"), N_("read plan.txt"), "file")
    is_read = True

    @property
    def _is_document(self) -> bool:
        return self.path.lower().endswith((".pdf", ".docx", *tables.SUFFIXES[2:]))

    def preview(self, desk: Desk) -> Preview:
        path = desk.workspace.existing(self.path)
        desk.workspace.size_of(path, MAX_FILE_BYTES if self._is_document else MAX_TEXT_BYTES)
        title = filled(_("Read {name}"), name=shown(desk.workspace.name_of(path)))
        return Preview(title, state=str(path))

    async def perform(self, desk: Desk, job: Job) -> Result:
        workspace = desk.workspace
        path = workspace.existing(self.path)
        name = workspace.name_of(path)
        try:
            if self._is_document:
                data = await asyncio.to_thread(workspace.read, path)
                if name.lower().endswith(tables.SUFFIXES):
                    text, _caveat = await run_apart(
                        partial(tables.for_a_model, name, data), what=name
                    )
                else:
                    text = (await read_document(data, name)).text
            else:
                text = (await asyncio.to_thread(workspace.read_text, path)).text
        except NotTextError as error:
            raise PocketdeskError(
                _("{error} Say “send me {name}” to get it as it is.", error=error, name=name)
            ) from error
        did = _("read {name}") if text.strip() else _("read {name}, which is empty")
        return Result(filled(did, name=shown(name)), output=text, paths=[name])


class SendFile(FileTool):
    tool: Literal["send_file"] = "send_file"
    path: PathName
    ability = guarded(
        "send_file",
        N_("Workspace"),
        N_("send a file to this chat"),
        N_("send me report.pdf"),
        "file download",
    )

    def preview(self, desk: Desk) -> Preview:
        path = desk.workspace.existing(self.path)
        name, size = desk.workspace.name_of(path), desk.workspace.size_of(path)
        if not size:
            raise PocketdeskError(_("{name} is empty, and an empty file can't be sent.", name=name))
        title = filled(
            _("Send {name} ({size}) to this chat"), name=shown(name), size=size_in_words(size)
        )
        return Preview(title, state=desk.workspace.fingerprint(path))

    def apply(self, desk: Desk, job: Job) -> Result:
        path = desk.workspace.existing(self.path)
        name = desk.workspace.name_of(path)
        file = File(path.name, desk.workspace.read(path))
        return Result(filled(_("attached {name}"), name=shown(name)), file=file, paths=[name])
