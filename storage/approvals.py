"""Tool calls: what was asked, who allowed it, and how it ended."""

from dataclasses import dataclass
from enum import StrEnum

from storage.database import Row, Session


class State(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    STOPPED = "stopped"
    UNKNOWN = "unknown"
    DENIED = "denied"
    EXPIRED = "expired"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Approval:
    id: int
    chat_id: int
    topic_id: int
    task_id: int | None
    asker_id: int
    asker_name: str
    tool: str
    subject: str
    status: State
    granted_by: str | None
    summary: str
    asked_at: float
    expires_at: float


@dataclass(frozen=True)
class Details:
    call: str
    preview: str
    output: str
    undo: str | None


def _approval(row: Row) -> Approval:
    return Approval(**{**dict(row), "status": State(row["status"])})


async def add(
    db: Session,
    *,
    place: tuple[int, int],
    task_id: int | None,
    asker: tuple[int, str],
    tool: str,
    subject: str,
    call: str,
    preview: str,
    asked_at: float,
    expires_at: float,
) -> Approval:
    [row] = await db.write(
        "INSERT INTO approvals (chat_id, topic_id, task_id, asker_id, asker_name, tool, subject,"
        " status, asked_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, 'pending', ?, ?) RETURNING *",
        (*place, task_id, *asker, tool, subject, asked_at, expires_at),
    )
    await db.write(
        "INSERT INTO approval_details (id, call, preview) VALUES (?, ?, ?)",
        (row["id"], call, preview),
    )
    return _approval(row)


async def get(db: Session, chat_id: int, approval_id: int) -> Approval | None:
    row = await db.one(
        "SELECT * FROM approvals WHERE id = ? AND chat_id = ?", (approval_id, chat_id)
    )
    return _approval(row) if row else None


async def details(db: Session, approval_id: int) -> Details | None:
    row = await db.one(
        "SELECT call, preview, output, undo FROM approval_details WHERE id = ?", (approval_id,)
    )
    return Details(*row) if row else None


async def advance(
    db: Session, approval_id: int, was: State, becomes: State, granted_by: str | None = None
) -> Approval | None:
    """Move one step, or return None if it is no longer in the state `was`."""
    rows = await db.write(
        "UPDATE approvals SET status = ?, granted_by = coalesce(?, granted_by)"
        " WHERE id = ? AND status = ? RETURNING *",
        (becomes, granted_by, approval_id, was),
    )
    return _approval(rows[0]) if rows else None


async def finish(
    db: Session, approval_id: int, status: State, summary: str, output: str, undo: str | None
) -> None:
    await db.write(
        "UPDATE approvals SET status = ?, summary = ? WHERE id = ?", (status, summary, approval_id)
    )
    await db.write(
        "UPDATE approval_details SET output = ?, undo = ? WHERE id = ?", (output, undo, approval_id)
    )


async def drop_undo(db: Session, approval_id: int) -> None:
    await db.write("UPDATE approval_details SET undo = NULL WHERE id = ?", (approval_id,))


async def drop_details(db: Session, approval_id: int) -> None:
    await db.write("DELETE FROM approval_details WHERE id = ?", (approval_id,))


async def drop_details_expired_before(db: Session, moment: float) -> None:
    await db.write(
        "DELETE FROM approval_details WHERE"
        " (SELECT expires_at FROM approvals WHERE approvals.id = approval_details.id) < ?",
        (moment,),
    )


async def ids_in_chat(db: Session, chat_id: int) -> list[int]:
    rows = await db.all("SELECT id FROM approvals WHERE chat_id = ?", (chat_id,))
    return [row[0] for row in rows]


async def ids_expiring_from(db: Session, moment: float) -> list[int]:
    rows = await db.all("SELECT id FROM approvals WHERE expires_at >= ?", (moment,))
    return [row[0] for row in rows]


async def last_started(db: Session, chat_id: int, topic_id: int, tool: str) -> Approval | None:
    row = await db.one(
        "SELECT * FROM approvals WHERE chat_id = ? AND topic_id = ? AND tool = ?"
        " AND granted_by IS NOT NULL ORDER BY id DESC LIMIT 1",
        (chat_id, topic_id, tool),
    )
    return _approval(row) if row else None


async def recent(db: Session, chat_id: int | None, limit: int) -> list[Approval]:
    """Up to `limit` of the web's and of the rest, newest first; of every chat if none is named."""
    latest = (
        "SELECT * FROM approvals WHERE (:chat IS NULL OR chat_id = :chat) AND status != 'replaced'"
        " AND (tool GLOB 'web_*') = :web ORDER BY id DESC LIMIT :limit"
    )
    rows: list[Row] = []
    for web in (False, True):
        rows += await db.all(latest, {"chat": chat_id, "web": web, "limit": limit})
    return sorted(map(_approval, rows), key=lambda approval: -approval.id)


async def count_pending(db: Session, chat_id: int, now: float) -> int:
    [row] = await db.all(
        "SELECT count(*) FROM approvals WHERE chat_id = ? AND status = 'pending'"
        " AND expires_at > ?",
        (chat_id, now),
    )
    return int(row[0])
