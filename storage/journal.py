"""One row for each finished turn. The row stays for good; its words do not."""

from dataclasses import dataclass, fields
from typing import Literal

from storage.database import Session


@dataclass(frozen=True)
class Entry:
    id: int
    chat_id: int
    topic_id: int
    at: float
    message: str
    background: bool
    route: str | None
    decided_by: str
    handled_as: str
    status: str
    tool: str | None
    summary: str
    undo: str | None
    correction: bool
    draft_open: bool
    inferences: int
    estimated_tokens: int
    prompt_tokens: int
    answer_tokens: int
    first_words_ms: float | None
    total_ms: float
    blanked: bool = False


_INSERT = f"INSERT INTO journal VALUES ({', '.join(f':{each.name}' for each in fields(Entry))})"
_BLANK = """UPDATE journal SET blanked = 1,
      message = json_replace(json_remove(message, '$.text', '$.quote'), '$.part.marks', json('{}')),
      -- "Undo all" tells what it took back in these words.
      summary = iif(json_extract(message, '$.part.reported_by') AND undo IS NOT NULL, summary, '')
    WHERE NOT blanked AND NOT EXISTS (
      SELECT 1 FROM journal_links WHERE kind = 'button' AND thing_id = 0 AND turn_id = id)"""


async def add(db: Session, entry: Entry) -> None:
    await db.write(_INSERT, vars(entry))


async def settle(db: Session, turn_id: int, status: str, summary: str) -> None:
    """Record how a turn that was left waiting came out."""
    await db.write(
        "UPDATE journal SET status = ?, summary = ? WHERE id = ?", (status, summary, turn_id)
    )


async def get(db: Session, chat_id: int, turn_id: int) -> Entry | None:
    row = await db.one("SELECT * FROM journal WHERE id = ? AND chat_id = ?", (turn_id, chat_id))
    return Entry(*row) if row else None


async def before(db: Session, chat_id: int, topic_id: int, turn_id: int, limit: int) -> list[Entry]:
    """The conversation's turns before this one and since its last reset, newest first."""
    rows = await db.all(
        """SELECT * FROM journal
           WHERE chat_id = :chat AND topic_id = :topic AND background = 0 AND id < :turn
             AND id > coalesce((SELECT reset_turn FROM conversations
                                WHERE chat_id = :chat AND topic_id = :topic), 0)
           ORDER BY id DESC LIMIT :limit""",
        {"chat": chat_id, "topic": topic_id, "turn": turn_id, "limit": limit},
    )
    return [Entry(*row) for row in rows]


async def previous(db: Session, chat_id: int, topic_id: int, turn_id: int) -> Entry | None:
    return next(iter(await before(db, chat_id, topic_id, turn_id, 1)), None)


async def latest(db: Session, limit: int) -> list[Entry]:
    rows = await db.all("SELECT * FROM journal ORDER BY id DESC LIMIT ?", (limit,))
    return [Entry(*row) for row in reversed(rows)]


async def totals(db: Session) -> dict[str, int]:
    (row,) = await db.all(
        """SELECT count(*) AS turns,
                  total(inferences = 0) AS without_model,
                  total(status = 'failed') AS failures,
                  total(correction) AS corrections,
                  total(route = 'action' AND draft_open) AS actions_with_draft_open,
                  total(inferences) AS inferences,
                  total(estimated_tokens) AS estimated_tokens,
                  total(prompt_tokens) AS prompt_tokens,
                  total(answer_tokens) AS answer_tokens,
                  total(total_ms) AS total_ms
           FROM journal WHERE background = 0"""
    )
    return {name: round(value) for name, value in dict(row).items()}


async def link(
    db: Session, turn_id: int, kind: Literal["note", "todo", "draft"], thing_id: int
) -> None:
    """The turn's words go when this thing is deleted. Triggers link new items and reminders."""
    await db.write(
        "INSERT OR IGNORE INTO journal_links VALUES (?, ?, ?, 0)", (kind, thing_id, turn_id)
    )


async def hold(db: Session, turn_id: int) -> None:
    """Keep the turn's words for a button, until `release`."""
    await db.write("INSERT OR IGNORE INTO journal_links VALUES ('button', 0, ?, 0)", (turn_id,))


async def release(db: Session, turn_id: int) -> None:
    await db.write(
        "DELETE FROM journal_links WHERE kind = 'button' AND thing_id = 0 AND turn_id = ?",
        (turn_id,),
    )


async def blank_deleted(db: Session) -> None:
    """Blank the turns whose things are deleted, and the messages that those were cut from."""
    makers = "SELECT turn_id FROM journal_links WHERE deleted"
    wholes = f"SELECT json_extract(message, '$.part.of') FROM journal WHERE id IN ({makers})"
    await db.write(f"{_BLANK} AND id IN ({makers} UNION ALL {wholes})")


async def blank_older(db: Session, than: float, now: float) -> None:
    """A turn that follows a recent one is recent, whatever a wrong clock said at the time."""
    await db.write(
        f"""{_BLANK} AND id <= (
              SELECT max(id) FROM journal WHERE NOT blanked AND at < :than AND id < (
                SELECT coalesce(min(id), 1 << 62) FROM journal INDEXED BY journal_with_words
                WHERE NOT blanked AND at BETWEEN :than AND :now))""",
        {"than": than, "now": now},
    )
    await db.write(
        """DELETE FROM journal_links
           WHERE NOT EXISTS (SELECT 1 FROM journal WHERE id = turn_id AND NOT blanked)
             AND NOT EXISTS (SELECT 1 FROM inbox WHERE id = turn_id AND message IS NOT NULL)"""
    )
