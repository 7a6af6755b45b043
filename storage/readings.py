"""Each chat's latest documents, tables and web pages."""

from dataclasses import astuple, dataclass, field

from storage.database import Session

KEPT = 10


@dataclass(frozen=True)
class Reading:
    id: int
    """The turn that brought it. The files of an album count on from there."""
    name: str
    url: str
    caveat: str
    text: str = field(repr=False)
    data: bytes | None = field(default=None, repr=False)
    """A table's file as it was sent."""


@dataclass(frozen=True)
class Sent:
    """A reading without its contents."""

    id: int
    name: str
    at: float


async def keep(
    db: Session, chat_id: int, reading: Reading, topic_id: int | None = None, at: float = 0
) -> None:
    """With a topic, it counts among the files that were sent there, and only once."""
    if topic_id is not None:
        await db.write(
            """UPDATE readings SET topic_id = NULL WHERE chat_id = ? AND topic_id = ? AND id != ?
               AND name = ? AND text = ? AND data IS ?""",
            (chat_id, topic_id, reading.id, reading.name, reading.text, reading.data),
        )
    await db.write(
        "INSERT OR IGNORE INTO readings (chat_id, topic_id, at, id, name, url, caveat, text, data)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (chat_id, topic_id, at, *astuple(reading)),
    )
    await db.write(
        "DELETE FROM readings WHERE id IN"
        " (SELECT id FROM readings WHERE chat_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (chat_id, KEPT),
    )


async def get(db: Session, chat_id: int, reading_id: int) -> Reading | None:
    row = await db.one(
        "SELECT id, name, url, caveat, text, data FROM readings WHERE chat_id = ? AND id = ?",
        (chat_id, reading_id),
    )
    return Reading(*row) if row else None


async def sent(db: Session, chat_id: int, topic_id: int) -> list[Sent]:
    """Since /new, oldest first."""
    rows = await db.all(
        """SELECT id, name, at FROM readings LEFT JOIN conversations USING (chat_id, topic_id)
           WHERE chat_id = ? AND topic_id = ? AND id > coalesce(reset_turn, 0) ORDER BY id""",
        (chat_id, topic_id),
    )
    return [Sent(*row) for row in rows]
