"""A chat's notes, their word index and their vectors."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from storage.database import Session

_COLUMNS = "notes.id, number, notes.text, created_at"
_KEPT = "chat_id = :chat AND deleted_at IS NULL"


@dataclass(frozen=True)
class Note:
    id: int
    number: int
    text: str
    created_at: float


async def _select(db: Session, chat_id: int, rest: str, **values: object) -> list[Note]:
    sql = f"SELECT {_COLUMNS} FROM notes WHERE {_KEPT} {rest}"
    return [Note(*row) for row in await db.all(sql, {"chat": chat_id, **values})]


async def add(db: Session, chat_id: int, text: str, now: float) -> Note:
    (row,) = await db.write(
        f"""INSERT INTO notes (chat_id, number, text, created_at)
            SELECT :chat, coalesce(max(number), 0) + 1, :text, :now FROM notes WHERE chat_id = :chat
            RETURNING {_COLUMNS}""",
        {"chat": chat_id, "text": text, "now": now},
    )
    return Note(*row)


async def count(db: Session, chat_id: int) -> int:
    (row,) = await db.all(f"SELECT count(*) FROM notes WHERE {_KEPT}", {"chat": chat_id})
    return int(row[0])


async def newest(db: Session, chat_id: int, limit: int = -1, skip: int = 0) -> list[Note]:
    rest = "ORDER BY number DESC LIMIT :limit OFFSET :skip"
    return await _select(db, chat_id, rest, limit=limit, skip=skip)


async def saved_between(
    db: Session, chat_id: int, start: float, end: float, limit: int
) -> list[Note]:
    rest = "AND created_at >= :start AND created_at < :end ORDER BY number DESC LIMIT :limit"
    return await _select(db, chat_id, rest, start=start, end=end, limit=limit)


async def numbered(db: Session, chat_id: int, numbers: Sequence[int]) -> list[Note]:
    """In the order asked for."""
    rest = "AND number IN (SELECT value FROM json_each(:numbers))"
    found = {n.number: n for n in await _select(db, chat_id, rest, numbers=json.dumps(numbers))}
    return [found[number] for number in numbers if number in found]


async def with_words(
    db: Session,
    chat_id: int,
    words: Sequence[str],
    limit: int,
    *,
    every: bool = True,
    prefix: bool = False,
) -> list[Note]:
    """Notes with every one of these words, or with any, in any of their forms; best first."""
    if not words:
        return []
    terms = ('"' + word.replace('"', '""') + '"' + "*" * prefix for word in words)
    rows = await db.all(
        f"""SELECT {_COLUMNS} FROM note_words CROSS JOIN notes ON notes.id = note_words.rowid
            WHERE note_words MATCH :query AND {_KEPT} ORDER BY rank, number DESC LIMIT :limit""",
        {"chat": chat_id, "query": (" AND " if every else " OR ").join(terms), "limit": limit},
    )
    return [Note(*row) for row in rows]


async def containing(db: Session, chat_id: int, text: str, limit: int) -> list[Note]:
    """For what the word index cannot see: part of a word, an emoji, a script without spaces."""
    rest = "AND instr(lower(text), lower(:text)) ORDER BY number DESC LIMIT :limit"
    return await _select(db, chat_id, rest, text=text, limit=limit)


async def edit(db: Session, note_id: int, text: str) -> None:
    await db.write("UPDATE notes SET earlier_text = text, text = ? WHERE id = ?", (text, note_id))


async def undo_edit(db: Session, chat_id: int, number: int) -> Note | None:
    rows = await db.write(
        f"""UPDATE notes SET text = earlier_text, earlier_text = NULL
            WHERE {_KEPT} AND number = :number AND earlier_text IS NOT NULL RETURNING {_COLUMNS}""",
        {"chat": chat_id, "number": number},
    )
    return Note(*rows[0]) if rows else None


async def delete(db: Session, doomed: Sequence[Note], turn_id: int, now: float) -> None:
    """Hide these notes, for an Undo to bring back."""
    await db.write_many(
        "UPDATE notes SET deleted_by = ?, deleted_at = ? WHERE id = ?",
        [(turn_id, now, note.id) for note in doomed],
    )


async def erase_deleted(db: Session, before: float) -> None:
    if await db.write("DELETE FROM notes WHERE deleted_at < ? RETURNING id", (before,)):
        await purge_index(db)


async def restore(db: Session, chat_id: int, turn_id: int) -> list[Note]:
    rows = await db.write(
        f"""UPDATE notes SET deleted_by = NULL, deleted_at = NULL
            WHERE chat_id = ? AND deleted_by = ? RETURNING {_COLUMNS}""",
        (chat_id, turn_id),
    )
    return [Note(*row) for row in rows]


async def purge_index(db: Session) -> None:
    """The index keeps the words of erased notes until it is rewritten."""
    await db.write("INSERT INTO note_words (note_words) VALUES ('optimize')")


async def vectors(db: Session, chat_id: int) -> tuple[list[int], bytes]:
    """The numbers of the notes that have a vector, and those vectors end to end.

    SQLite joins them: handing over 10,000 rows one by one would take most of a search's time.
    """
    (row,) = await db.all(
        f"""SELECT json_group_array(number), CAST(group_concat(vector, '') AS BLOB)
            FROM notes JOIN note_vectors ON note_id = id WHERE {_KEPT}""",
        {"chat": chat_id},
    )
    return json.loads(row[0]), row[1] or b""


async def without_vector(db: Session, chat_id: int, limit: int) -> list[Note]:
    rest = "AND id NOT IN (SELECT note_id FROM note_vectors) ORDER BY number DESC LIMIT :limit"
    return await _select(db, chat_id, rest, limit=limit)


async def any_without_vector(db: Session, below_id: int | None, limit: int) -> list[Note]:
    """Of every chat, newest first, and with those that an Undo could bring back."""
    rows = await db.all(
        f"""SELECT {_COLUMNS} FROM notes
            WHERE id < coalesce(?, 1 << 62) AND id NOT IN (SELECT note_id FROM note_vectors)
            ORDER BY id DESC LIMIT ?""",
        (below_id, limit),
    )
    return [Note(*row) for row in rows]


async def save_vectors(db: Session, made: Sequence[tuple[Note, bytes]]) -> None:
    """Skips a note that was edited or erased while its vector was being made."""
    await db.write_many(
        "INSERT OR REPLACE INTO note_vectors SELECT id, ? FROM notes WHERE id = ? AND text = ?",
        [(vector, note.id, note.text) for note, vector in made],
    )
