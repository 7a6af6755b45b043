"""Replies waiting for delivery, and the ids of sent messages that matter later."""

from dataclasses import dataclass

from storage.database import Session


@dataclass(frozen=True)
class Waiting:
    id: int
    parcel: str
    file: bytes | None
    steps_done: int
    is_last: bool = False


@dataclass(frozen=True)
class ProgressMessage:
    message_id: int
    notified: bool


async def add(db: Session, chat_id: int, parcel: str, file: bytes | None) -> None:
    await db.write(
        "INSERT INTO outbox (chat_id, parcel, file) VALUES (?, ?, ?)", (chat_id, parcel, file)
    )


async def chats_waiting(db: Session, *, terminal: bool) -> list[int]:
    rows = await db.all("SELECT DISTINCT chat_id FROM outbox WHERE (chat_id = 0) = ?", (terminal,))
    return [row["chat_id"] for row in rows]


async def first(db: Session, chat_id: int) -> Waiting | None:
    row = await db.one(
        """SELECT id, parcel, file, steps_done,
                  id = (SELECT max(id) FROM outbox WHERE chat_id = :chat)
           FROM outbox WHERE chat_id = :chat ORDER BY id LIMIT 1""",
        {"chat": chat_id},
    )
    return Waiting(*row) if row else None


async def advance(db: Session, parcel_id: int, steps_done: int) -> None:
    await db.write("UPDATE outbox SET steps_done = ? WHERE id = ?", (steps_done, parcel_id))


async def remove(db: Session, parcel_id: int) -> None:
    await db.write("DELETE FROM outbox WHERE id = ?", (parcel_id,))


async def name_message(db: Session, chat_id: int, message_id: int, ref: str) -> None:
    await db.write(
        "INSERT OR REPLACE INTO refs SELECT id, ?, ? FROM chats WHERE id = ?",
        (message_id, ref, chat_id),
    )


async def ref_of(db: Session, chat_id: int, message_id: int) -> str | None:
    row = await db.one(
        "SELECT ref FROM refs WHERE chat_id = ? AND message_id = ?", (chat_id, message_id)
    )
    return row["ref"] if row else None


async def message_named(db: Session, chat_id: int, ref: str) -> int | None:
    (row,) = await db.all(
        "SELECT max(message_id) AS id FROM refs WHERE chat_id = ? AND ref = ?", (chat_id, ref)
    )
    return None if row["id"] is None else int(row["id"])


async def forget_names(db: Session, chat_id: int) -> None:
    await db.write("DELETE FROM refs WHERE chat_id = ?", (chat_id,))


async def open_progress(db: Session, turn_id: int, shown: ProgressMessage) -> None:
    await db.write(
        "INSERT OR REPLACE INTO progress VALUES (?, ?, ?)",
        (turn_id, shown.message_id, shown.notified),
    )


async def progress_of(db: Session, turn_id: int) -> ProgressMessage | None:
    row = await db.one("SELECT message_id, notified FROM progress WHERE turn_id = ?", (turn_id,))
    return ProgressMessage(*row) if row else None


async def close_progress(db: Session, turn_id: int) -> None:
    await db.write("DELETE FROM progress WHERE turn_id = ?", (turn_id,))
