"""A conversation's open draft, history and memory."""

from dataclasses import dataclass

from storage import journal
from storage.database import Session

_HERE = "chat_id = :chat AND topic_id = :topic"


@dataclass(frozen=True)
class State:
    draft_id: int | None
    draft_touched_at: float
    turns_since_draft: int
    memory: str


@dataclass(frozen=True)
class Exchange:
    id: int
    asked: str
    answer: str


async def ensure_chat(db: Session, chat_id: int, *others: int) -> None:
    await db.write_many("INSERT OR IGNORE INTO chats VALUES (?)", zip((chat_id, *others)))


async def forget_chat(db: Session, chat_id: int) -> None:
    """Delete every row, in any table, that belongs to the chat."""
    await db.write("DELETE FROM chats WHERE id = ?", (chat_id,))
    await ensure_chat(db, chat_id)


async def state(db: Session, chat_id: int, topic_id: int) -> State:
    (row,) = await db.all(
        f"""SELECT draft_id, coalesce(draft_touched_at, 0),
              (SELECT count(*) FROM (SELECT 1 FROM journal
                 WHERE {_HERE} AND background = 0 AND id > draft_turn LIMIT 50)),
              (SELECT json_group_object(key, json_array(turn_id, json(value)))
                 FROM memory WHERE {_HERE})
            FROM (SELECT 1) LEFT JOIN conversations ON {_HERE}""",
        {"chat": chat_id, "topic": topic_id},
    )
    return State(*row)


async def _change(db: Session, chat_id: int, topic_id: int, **columns: float | None) -> None:
    await db.write(
        f"""INSERT INTO conversations (chat_id, topic_id, {", ".join(columns)})
            VALUES (?, ?{", ?" * len(columns)})
            ON CONFLICT DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in columns)}
        """,
        (chat_id, topic_id, *columns.values()),
    )


async def open_draft(
    db: Session, chat_id: int, topic_id: int, draft_id: int | None, turn_id: int, now: float
) -> None:
    await _change(
        db, chat_id, topic_id, draft_id=draft_id, draft_turn=turn_id, draft_touched_at=now
    )
    if draft_id:
        await journal.link(db, turn_id, "draft", draft_id)


async def close_draft_everywhere(db: Session, draft_id: int) -> None:
    await db.write("UPDATE conversations SET draft_id = NULL WHERE draft_id = ?", (draft_id,))


async def remember(
    db: Session, chat_id: int, topic_id: int, key: str, turn_id: int, value: str
) -> None:
    await db.write(
        "INSERT OR REPLACE INTO memory VALUES (?, ?, ?, ?, ?)",
        (chat_id, topic_id, key, turn_id, value),
    )


async def forget(db: Session, chat_id: int, topic_id: int, key: str) -> None:
    await db.write(
        "DELETE FROM memory WHERE chat_id = ? AND topic_id = ? AND key = ?",
        (chat_id, topic_id, key),
    )


async def add_exchange(
    db: Session, chat_id: int, topic_id: int, asked: str, answer: str, now: float
) -> None:
    await db.write(
        "INSERT INTO history (chat_id, topic_id, asked, answer, at) VALUES (?, ?, ?, ?, ?)",
        (chat_id, topic_id, asked, answer, now),
    )


async def history(db: Session, chat_id: int, topic_id: int) -> list[Exchange]:
    """The exchanges that prompts still carry, oldest first."""
    rows = await db.all(
        f"""SELECT id, asked, answer FROM history WHERE {_HERE}
            AND id >= coalesce((SELECT history_from FROM conversations WHERE {_HERE}), 0)
            ORDER BY id DESC LIMIT 1000""",
        {"chat": chat_id, "topic": topic_id},
    )
    return [Exchange(*row) for row in reversed(rows)]


async def trim_history(db: Session, chat_id: int, topic_id: int, first_kept: int) -> None:
    await _change(db, chat_id, topic_id, history_from=first_kept)


async def reset(db: Session, chat_id: int, topic_id: int, turn_id: int) -> None:
    here = {"chat": chat_id, "topic": topic_id}
    await db.write(f"DELETE FROM memory WHERE {_HERE}", here)
    await db.write(f"DELETE FROM history WHERE {_HERE}", here)
    await _change(db, chat_id, topic_id, draft_id=None, reset_turn=turn_id)
