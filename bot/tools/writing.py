"""Workspace tools that change something. Each one leaves what is needed to take it back."""

import os
import re
from abc import abstractmethod
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt, filled
from bot.core.text import DecodedText, decode_text
from bot.core.translation import N_, _, ngettext
from bot.tools.textfile import TextFile, diff
from bot.tools.tool import Desk, FileTool, Job, PathName, Preview, Result, Words, guarded, shown
from bot.tools.workspace import (
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    Workspace,
    contents,
    is_folder,
    size_in_words,
)

MOST_BYTES_DELETED = 500 * 2**20
Content = Annotated[str, Field(max_length=MAX_TEXT_BYTES)]


class _Replaces(FileTool):
    """Gives one file new bytes."""

    path: PathName

    @abstractmethod
    def _bytes(self, workspace: Workspace, path: Path) -> bytes: ...

    def _did(self, name: str) -> Words:
        return filled(_("wrote {name}"), name=shown(name))

    def apply(self, desk: Desk, job: Job) -> Result:
        workspace = desk.workspace
        path = workspace.locate(self.path)
        data, existed = self._bytes(workspace, path), path.exists()
        if existed:
            (desk.undo_folder / str(job.id)).write_bytes(workspace.read(path))
        workspace.write(path, data)
        name = workspace.name_of(path)
        undo = Undo(
            of=self.tool,
            path=name,
            state=workspace.fingerprint(path),
            kept=job.id if existed else None,
        )
        return Result(self._did(name), paths=[name], undo=undo)


class _ChangesText(_Replaces):
    @abstractmethod
    def changed(self, text: str) -> str: ...

    @staticmethod
    def _file(workspace: Workspace, path: Path) -> TextFile:
        return workspace.read_text(path) if path.exists() else TextFile(DecodedText(""))

    def _bytes(self, workspace: Workspace, path: Path) -> bytes:
        file = self._file(workspace, path)
        return file.encode(self.changed(file.text))

    def preview(self, desk: Desk) -> Preview:
        workspace = desk.workspace
        path = workspace.locate(self.path)
        name, state = workspace.name_of(path), workspace.fingerprint(path)
        file = self._file(workspace, path)
        after = self.changed(file.text)
        if not path.exists():
            title = filled(
                _("Create {name}") if after else _("Create {name}, empty"), name=shown(name)
            )
            return Preview(title, after.removesuffix("\n"), state=state)
        if file.encode(after) == file.encode(file.text):
            raise PocketdeskError(
                _("{name} is already like that, so there is nothing to change.", name=name)
            )
        return Preview(
            filled(_("Change {name}"), name=shown(name)),
            diff(file.text, after),
            "diff",
            state=state,
        )


class WriteFile(_ChangesText):
    tool: Literal["write_file"] = "write_file"
    content: Content
    ability = guarded(
        "write_file",
        N_("Workspace"),
        N_("write files"),
        N_("write “milk” to list.txt"),
        "file create save",
    )

    def changed(self, text: str) -> str:
        if text and not self.content:
            raise PocketdeskError(
                _("{path} already exists, so I left it as it is.", path=self.path)
            )
        return self.content.removesuffix("\n") + "\n" if self.content else ""


class EditFile(_ChangesText):
    tool: Literal["edit_file"] = "edit_file"
    replace: list[tuple[Annotated[str, Field(min_length=1)], Content]] = Field(default=[])
    prepend: Content = ""
    append: Content = ""
    ability = guarded(
        "edit_file",
        N_("Workspace"),
        N_("edit files"),
        N_("fix the typo in notes.txt"),
        "file change",
    )

    def preview(self, desk: Desk) -> Preview:
        if self.replace:
            desk.workspace.existing(self.path)
        return super().preview(desk)

    def _did(self, name: str) -> Words:
        return filled(
            _("edited {name}") if self.replace else _("added to {name}"), name=shown(name)
        )

    def changed(self, text: str) -> str:
        for old, new in self.replace:
            text = self._replaced(text, old, new)
        if self.prepend:
            text = f"{self.prepend}\n{text}"
        if self.append:
            text = text.removesuffix("\n") + "\n" if text else ""
            text += self.append.removesuffix("\n") + "\n"
        return text

    def _replaced(self, text: str, old: str, new: str) -> str:
        """Whole words in the same case if there are any, so that "cat" spares "category"."""
        part = re.escape(old)
        whole = rf"(?<!\w){part}" + (r"(?!\w)" if old[-1].isalnum() else "")
        for pattern in (whole, f"(?i){whole}", part):
            if re.search(pattern, text):
                return re.sub(pattern, lambda _match: new, text)
        raise PocketdeskError(
            _("I can't find “{old}” in {path}.", old=excerpt(old), path=self.path)
        )


class _SavesBytes(_Replaces):
    data: Annotated[bytes, Field(max_length=MAX_FILE_BYTES)]
    source: str
    """What the bytes are, for the card: "version 3 of the draft"."""

    def _bytes(self, workspace: Workspace, path: Path) -> bytes:
        return self.data

    def _did(self, name: str) -> Words:
        return filled(_("saved {source} as {name}"), source=self.source, name=shown(name))

    def preview(self, desk: Desk) -> Preview:
        workspace = desk.workspace
        path = workspace.locate(self.path)
        state, size = workspace.fingerprint(path), size_in_words(len(self.data))
        name = shown(workspace.name_of(path))
        # Translators: {source} is “your file” or “version 3 of “Menu””.
        title = filled(
            _("Save {source} ({size}) as {name}"), source=self.source, size=size, name=name
        )
        if not path.exists():
            return Preview(title, state=state)
        note: Words = [
            _("This replaces the {size} there now.", size=size_in_words(workspace.size_of(path)))
        ]
        return Preview(title, self._diff(workspace, path), "diff", [note], state)

    def _diff(self, workspace: Workspace, path: Path) -> str:
        try:
            before, after = workspace.read_text(path), TextFile(decode_text(self.data))
        except PocketdeskError:
            return ""
        return diff(before.text, after.text)


class SaveDraft(_SavesBytes):
    tool: Literal["save_draft"] = "save_draft"
    ability = guarded(
        "save_draft",
        N_("Workspace"),
        N_("save the open draft as a file"),
        N_("save the draft as site/index.html"),
        "file save",
    )


class SaveUpload(_SavesBytes):
    tool: Literal["save_upload"] = "save_upload"
    ability = guarded(
        "save_upload", N_("Workspace"), N_("save files that you send"), "", "file upload"
    )


def _movable(workspace: Workspace, name: str) -> Path:
    path = workspace.existing(name, follow=False)
    if path == workspace.root:
        raise PocketdeskError(_("That is the workspace itself. Name a file or a folder inside it."))
    return path


class MoveFile(FileTool):
    tool: Literal["move_file"] = "move_file"
    path: PathName
    to: PathName
    ability = guarded(
        "move_file",
        N_("Workspace"),
        N_("move and rename files"),
        N_("rename a.txt to b.txt"),
        "file rename",
    )

    def ends(self, workspace: Workspace) -> tuple[Path, Path]:
        source, target = _movable(workspace, self.path), workspace.locate(self.to)
        if target.is_dir() or (self.to.endswith("/") and not is_folder(source)):
            target /= source.name
        if os.path.lexists(target):
            raise PocketdeskError(
                _(
                    "{name} already exists. Choose another name, or delete it.",
                    name=workspace.name_of(target),
                )
            )
        if target.is_relative_to(source):
            raise PocketdeskError(_("A folder can't be moved into itself."))
        return source, target

    def preview(self, desk: Desk) -> Preview:
        source, target = ends = self.ends(desk.workspace)
        old, new = map(desk.workspace.name_of, ends)
        return Preview(
            filled(_("Move {old} to {new}"), old=shown(old), new=shown(new)),
            state=f"{source}\0{target}",
        )

    def apply(self, desk: Desk, job: Job) -> Result:
        source, target = ends = self.ends(desk.workspace)
        desk.workspace.move(source, target)
        old, new = map(desk.workspace.name_of, ends)
        return Result(
            filled(_("moved {old} to {new}"), old=shown(old), new=shown(new)),
            paths=[desk.workspace.label(target)],
            undo=Undo(of=self.tool, path=old, state=desk.workspace.fingerprint(source), moved=new),
        )


class DeleteFile(FileTool):
    tool: Literal["delete_file"] = "delete_file"
    path: PathName
    ability = guarded(
        "delete_file", N_("Workspace"), N_("delete files"), N_("delete old.txt"), "file remove"
    )

    def preview(self, desk: Desk) -> Preview:
        workspace = desk.workspace
        path = _movable(workspace, self.path)
        name, inside = workspace.label(path), contents(path)
        size = sum(entry.lstat().st_size for entry in inside if not is_folder(entry))
        if size > MOST_BYTES_DELETED:
            raise PocketdeskError(
                _(
                    "{name} is over {size}, too much to keep for Undo. To delete it for good, "
                    "ask me to run rm on it.",
                    name=name,
                    size=size_in_words(MOST_BYTES_DELETED),
                )
            )
        title = _("Delete {name} ({size})")
        if inside[1:]:
            title = ngettext(
                "Delete {name} and the {n} item in it ({size})",
                "Delete {name} and the {n} items in it ({size})",
                len(inside) - 1,
                name="{name}",
                size="{size}",
            )
        return Preview(
            filled(title, name=shown(name), size=size_in_words(size)),
            "\n".join(map(workspace.label, inside[1:])),
            state=workspace.fingerprint(path),
        )

    def apply(self, desk: Desk, job: Job) -> Result:
        workspace = desk.workspace
        path = _movable(workspace, self.path)
        name = workspace.name_of(path)
        workspace.take_out(path, desk.undo_folder / str(job.id))
        undo = Undo(of=self.tool, path=name, state=workspace.fingerprint(path), kept=job.id)
        return Result(filled(_("deleted {name}"), name=shown(name)), undo=undo)


class Undo(FileTool):
    """Takes one change back, under the permission of the tool that made it."""

    tool: Literal["undo"] = "undo"
    of: str
    path: PathName
    state: str
    """The path's fingerprint just after the change."""
    kept: int | None = None
    moved: PathName | None = None

    @property
    def permission(self) -> str:
        return self.of

    def preview(self, desk: Desk) -> Preview:
        workspace = desk.workspace
        if workspace.fingerprint(workspace.locate(self.path, follow=False)) != self.state:
            raise PocketdeskError(
                _("{path} has changed since, so I left it as it is.", path=self.path)
            )
        if self.kept and not os.path.lexists(desk.undo_folder / str(self.kept)):
            raise PocketdeskError(_("I no longer have the earlier {path}.", path=self.path))
        return Preview(
            filled(_("Undo the change to {name}"), name=shown(self.path)), state=self.state
        )

    def apply(self, desk: Desk, job: Job) -> Result:
        workspace = desk.workspace
        path, kept = workspace.locate(self.path, follow=False), desk.undo_folder / str(self.kept)
        if self.moved:
            workspace.move(_movable(workspace, self.moved), path)
        elif not self.kept:
            workspace.take_out(path, desk.undo_folder / str(job.id))
            return Result(filled(_("removed {name} again"), name=shown(self.path)))
        elif path.exists():
            workspace.write(path, kept.read_bytes())
        else:
            workspace.put_back(kept, path)
        return Result(
            filled(_("put {name} back as it was"), name=shown(self.path)),
            paths=[workspace.label(path)],
        )
