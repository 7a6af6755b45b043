"""Messages that were accepted, and timers that will become messages.

The bot and the terminal chat may share a database; each takes only its own rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from storage import conversations
from storage.database import Session

MOST_PARTS = 12
# Ids leave room after each message, so that its parts are turns in the order of arrival too.
_LAST_ID = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'inbox'), 0)"
_NEXT_ID = f"{_LAST_ID} + {MOST_PARTS + 1}"


@dataclass(frozen=True)
class Unfinished:
    id: int
    message: str
    replays: int


async def unseen(db: Session, keys: Sequence[str]) -> set[str]:
    marks = ", ".join("?" * len(keys))
    rows = await db.all(f"SELECT key FROM inbox WHERE key IN ({marks})", keys)
    return set(keys) - {row["key"] for row in rows}


async def add(db: Session, chat_id: int, message: str, now: float, key: str | None = None) -> None:
    await add_all(db, [(key, chat_id, message)], now)


async def add_all(db: Session, arrivals: Sequence[tuple[str | None, int, str]], now: float) -> None:
    """Each is an update's key, its chat and its message."""
    await conversations.ensure_chat(db, *{chat_id for _, chat_id, _ in arrivals})
    await db.write_many(
        f"INSERT INTO inbox (id, key, chat_id, message, at) VALUES ({_NEXT_ID}, ?, ?, ?, ?)",
        [(*arrival, now) for arrival in arrivals],
    )


async def add_parts(db: Session, of: int, chat_id: int, parts: Sequence[str], now: float) -> None:
    await db.write_many(
        "INSERT INTO inbox (id, chat_id, message, at) VALUES (?, ?, ?, ?)",
        [(number, chat_id, part, now) for number, part in enumerate(parts, of + 1)],
    )


async def mark_seen(db: Session, key: str, now: float) -> None:
    """For an update that needs no turn."""
    await db.write(f"INSERT INTO inbox (id, key, at) VALUES ({_NEXT_ID}, ?, ?)", (key, now))


async def unfinished(db: Session, *, terminal: bool, after: int) -> list[Unfinished]:
    rows = await db.all(
        """SELECT id, message, replays FROM inbox INDEXED BY inbox_unfinished
           WHERE message IS NOT NULL AND id > ? AND (chat_id = 0) = ? ORDER BY id""",
        (after, terminal),
    )
    return [Unfinished(*row) for row in rows]


async def count_replay(db: Session, turn_id: int, replays: int) -> None:
    """Only the oldest turn's count grows: the others may only be queueing behind it."""
    await db.write(
        """UPDATE inbox AS turn SET replays = :replays WHERE id = :id AND NOT EXISTS (
               SELECT 1 FROM inbox INDEXED BY inbox_unfinished
               WHERE message IS NOT NULL AND id < :id AND (chat_id = 0) = (turn.chat_id = 0))""",
        {"id": turn_id, "replays": replays},
    )


async def finish(db: Session, ids: Sequence[int]) -> None:
    await db.write_many("UPDATE inbox SET message = NULL WHERE id = ?", zip(ids))


async def is_unfinished(db: Session, turn_id: int) -> bool:
    sql = "SELECT 1 FROM inbox WHERE id = ? AND message IS NOT NULL"
    return await db.one(sql, (turn_id,)) is not None


async def drop_earlier(db: Session, chat_id: int, turn_id: int) -> list[int]:
    """Finish, undone, the chat's messages that arrived before this turn. Returns their ids."""
    rows = await db.write(
        """UPDATE inbox SET message = NULL
           WHERE message IS NOT NULL AND chat_id = ? AND id < ? RETURNING id""",
        (chat_id, turn_id),
    )
    return [row["id"] for row in rows]


async def prune(db: Session, before: float) -> None:
    await db.write("DELETE FROM inbox WHERE message IS NULL AND at < ?", (before,))


async def set_timer(db: Session, chat_id: int, signal: str, due_at: float, message: str) -> None:
    await db.write(
        "INSERT OR REPLACE INTO timers VALUES (?, ?, ?, ?)", (chat_id, signal, due_at, message)
    )


async def cancel_timer(db: Session, chat_id: int, signal: str) -> None:
    await db.write("DELETE FROM timers WHERE chat_id = ? AND signal = ?", (chat_id, signal))


async def fire_timers(db: Session, now: float, *, terminal: bool) -> bool:
    """Move the timers that are due into the inbox, and say whether there were any."""
    due = "FROM timers WHERE due_at <= :now AND (chat_id = 0) = :terminal"
    values = {"now": now, "terminal": terminal}
    if not await db.one(f"SELECT 1 {due} LIMIT 1", values):
        return False
    await db.write(
        f"""INSERT INTO inbox (id, chat_id, message, at)
            SELECT {_LAST_ID} + {MOST_PARTS + 1} * row_number() OVER (ORDER BY due_at),
                   chat_id, message, :now
            {due}""",
        values,
    )
    await db.write(f"DELETE {due}", values)
    return True
