"""Drafts and their versions. A version's content never changes once it is saved."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from storage import conversations
from storage.database import Session

HOME = "index.html"
_BOM = "\ufeff"


@dataclass(frozen=True)
class Draft:
    id: int
    chat_id: int
    title: str
    version: int
    origin_id: int | None
    updated_at: float


class Stored(NamedTuple):
    content: bytes
    encoding: str = ""
    """Empty unless it is a page."""


@dataclass(frozen=True)
class Page:
    """The page in view: its exact bytes, what is known about them, and the rest of its site."""

    content: bytes
    encoding: str = "utf-8"
    request: str = ""
    fault: str = ""
    """Why the page is incomplete; empty when it is whole."""
    path: str = HOME
    others: Mapping[str, Stored] = field(default_factory=dict)
    """By path. A path is relative, has forward slashes and never leaves the site."""

    @property
    def files(self) -> dict[str, bytes]:
        """The whole site, this page included."""
        return {path: each.content for path, each in self.others.items()} | {
            self.path: self.content
        }

    @property
    def paths(self) -> list[str]:
        """The site's pages, its home page first."""
        pages = [self.path, *(path for path, each in self.others.items() if each.encoding)]
        return sorted(pages, key=home_first)

    def at(self, path: str) -> Self:
        """The same site with another page in view."""
        if path == self.path:
            return self
        others = {**self.others, self.path: Stored(self.content, self.encoding)}
        content, encoding = others.pop(path)
        return replace(self, content=content, encoding=encoding, path=path, others=others)

    @property
    def html(self) -> str:
        return self.content.decode(self.encoding).removeprefix(_BOM)

    def with_html(self, html: str) -> Self:
        """Other text, saved the same way. What the encoding lacks becomes `&#…;`."""
        mark = _BOM if self.content[:4].decode(self.encoding, "ignore").startswith(_BOM) else ""
        return replace(self, content=(mark + html).encode(self.encoding, "xmlcharrefreplace"))


def home_first(path: str) -> tuple[bool, int, str]:
    return not path.rpartition("/")[2].lower().startswith("index."), path.count("/"), path


@dataclass(frozen=True)
class Change:
    """Who made a version, when, and what they did."""

    summary: str
    author: str
    at: float


@dataclass(frozen=True)
class Version:
    draft: Draft
    number: int
    parent: int | None
    child: int | None
    change: Change
    note: Any
    page: Page


async def get(db: Session, chat_id: int, draft_id: int) -> Draft | None:
    row = await db.one("SELECT * FROM drafts WHERE chat_id = ? AND id = ?", (chat_id, draft_id))
    return Draft(*row) if row else None


async def in_chat(db: Session, chat_id: int) -> list[Draft]:
    """The latest changed first."""
    rows = await db.all(
        "SELECT * FROM drafts WHERE chat_id = ? ORDER BY updated_at DESC, id DESC", (chat_id,)
    )
    return [Draft(*row) for row in rows]


async def requests(db: Session, chat_id: int) -> list[tuple[Draft, str]]:
    """Each draft with the words that asked for it, the latest changed first."""
    rows = await db.all(
        """SELECT drafts.*, request FROM drafts JOIN draft_versions ON draft_id = id AND number = 1
           WHERE chat_id = ? ORDER BY updated_at DESC, id DESC""",
        (chat_id,),
    )
    return [(Draft(*draft), request) for *draft, request in rows]


async def copies(db: Session, draft_id: int) -> list[Draft]:
    """The drafts, in any chat, that began as a copy of this one."""
    rows = await db.all(
        "SELECT * FROM drafts WHERE origin_id = ? ORDER BY updated_at DESC, id DESC", (draft_id,)
    )
    return [Draft(*row) for row in rows]


async def version(db: Session, draft: Draft, number: int | None = None) -> Version | None:
    """The draft's current version, unless another is named."""
    row = await db.one(
        "SELECT * FROM draft_versions WHERE draft_id = ? AND number = ?",
        (draft.id, draft.version if number is None else number),
    )
    if row is None:
        return None
    change = Change(row["summary"], row["author"], row["created_at"])
    files = await db.all(
        """SELECT path, content, encoding FROM draft_files JOIN draft_contents
           USING (draft_id, digest) WHERE draft_id = ? AND number = ?""",
        (draft.id, row["number"]),
    )
    others = {path: Stored(*stored) for path, *stored in files}
    page = Page(row["content"], row["encoding"], row["request"], row["fault"], row["path"], others)
    note = json.loads(row["note"])
    return Version(draft, row["number"], row["parent"], row["child"], change, note, page)


async def history(db: Session, draft: Draft) -> dict[int, Change]:
    """Every version's change by its number, the newest first."""
    rows = await db.all(
        """SELECT number, summary, author, created_at FROM draft_versions
           WHERE draft_id = ? ORDER BY number DESC""",
        (draft.id,),
    )
    return {number: Change(*change) for number, *change in rows}


async def lineage(db: Session, draft: Draft) -> set[int]:
    """The current version's number, and those of the versions that it was made from."""
    rows = await db.all(
        """WITH RECURSIVE line(number) AS (VALUES (?) UNION
             SELECT parent FROM draft_versions JOIN line USING (number) WHERE draft_id = ?)
           SELECT number FROM line WHERE number""",
        (draft.version, draft.id),
    )
    return {number for (number,) in rows}


async def file_names(db: Session, draft: Draft) -> list[str]:
    """Of the file that it came as, and of its pages if it has several."""
    rows = await db.all(
        """SELECT substr(summary, 8) FROM draft_versions
           WHERE draft_id = :id AND number = 1 AND summary GLOB 'opened *'
           UNION SELECT path FROM draft_files WHERE draft_id = :id AND encoding != ''
           UNION SELECT path FROM draft_versions WHERE draft_id = :id
             AND EXISTS (SELECT 1 FROM draft_files WHERE draft_id = :id)""",
        {"id": draft.id},
    )
    return [name.rpartition("/")[2] for (name,) in rows]


async def create(
    db: Session, chat_id: int, title: str, page: Page, change: Change, origin_id: int | None = None
) -> Version:
    await conversations.ensure_chat(db, chat_id)
    (row,) = await db.write(
        """INSERT INTO drafts (chat_id, title, version, origin_id, updated_at)
           VALUES (?, ?, 1, ?, ?) RETURNING *""",
        (chat_id, title, origin_id, change.at),
    )
    return await _insert(db, Version(Draft(*row), 1, None, None, change, None, page))


async def copy(db: Session, source: Version, chat_id: int, change: Change) -> Version:
    """Start a draft in another chat from one version. Only its title and bytes travel."""
    page = replace(source.page, request="")
    return await create(db, chat_id, source.draft.title, page, change, source.draft.id)


async def add_version(
    db: Session, base: Version, page: Page, change: Change, note: Any = None
) -> Version:
    """Save what was made from `base`, as the draft's newest and current version."""
    (row,) = await db.write(
        """UPDATE drafts SET updated_at = :at,
             version = (SELECT max(number) + 1 FROM draft_versions WHERE draft_id = :id)
           WHERE id = :id RETURNING *""",
        {"at": change.at, "id": base.draft.id},
    )
    draft = Draft(*row)
    saved = await _insert(db, Version(draft, draft.version, base.number, None, change, note, page))
    await mark_redo(db, saved)
    return saved


async def mark_redo(db: Session, target: Version) -> None:
    """Make redo lead from this version's parent to it."""
    await db.write(
        "UPDATE draft_versions SET child = ? WHERE draft_id = ? AND number = ?",
        (target.number, target.draft.id, target.parent),
    )


async def make_current(db: Session, target: Version, now: float) -> None:
    await db.write(
        "UPDATE drafts SET version = ?, updated_at = ? WHERE id = ?",
        (target.number, now, target.draft.id),
    )


async def rename(db: Session, draft: Draft, title: str) -> None:
    await db.write("UPDATE drafts SET title = ? WHERE id = ?", (title, draft.id))


async def delete(db: Session, draft: Draft) -> None:
    await db.write("DELETE FROM drafts WHERE id = ?", (draft.id,))
    await conversations.close_draft_everywhere(db, draft.id)


async def _insert(db: Session, new: Version) -> Version:
    await db.write(
        """INSERT INTO draft_versions VALUES (:draft, :number, :parent, NULL, :summary, :author,
             :at, :note, :request, :fault, :encoding, :content, :path)""",
        {
            "draft": new.draft.id,
            "number": new.number,
            "parent": new.parent,
            "note": json.dumps(new.note),
            **vars(new.change),
            **vars(new.page),
        },
    )
    files = {
        path: (hashlib.sha256(each.content).hexdigest(), each.encoding)
        for path, each in new.page.others.items()
    }
    held = await db.all("SELECT digest FROM draft_contents WHERE draft_id = ?", (new.draft.id,))
    paths = {digest: path for path, (digest, _) in files.items()}
    for digest in paths.keys() - {digest for (digest,) in held}:
        content = new.page.others[paths[digest]].content
        await db.write(
            "INSERT INTO draft_contents VALUES (?, ?, ?)", (new.draft.id, digest, content)
        )
    await db.write(
        """INSERT INTO draft_files SELECT ?, ?, key, json_extract(value, '$[0]'),
             json_extract(value, '$[1]') FROM json_each(?)""",
        (new.draft.id, new.number, json.dumps(files)),
    )
    return new
