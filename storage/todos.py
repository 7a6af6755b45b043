"""A chat's named lists and their items."""

from collections.abc import Sequence
from dataclasses import dataclass

from storage.database import Session

_OF_CHAT = "list_id IN (SELECT id FROM todo_lists WHERE chat_id = :chat)"


@dataclass(frozen=True)
class TodoList:
    id: int
    name: str


@dataclass(frozen=True)
class Item:
    id: int
    list_id: int
    text: str
    done: bool


async def lists(db: Session, chat_id: int) -> list[TodoList]:
    rows = await db.all("SELECT id, name FROM todo_lists WHERE chat_id = ? ORDER BY id", (chat_id,))
    return [TodoList(*row) for row in rows]


async def add_list(db: Session, chat_id: int, name: str) -> TodoList:
    sql = "INSERT INTO todo_lists (chat_id, name) VALUES (?, ?)"
    return TodoList(await db.insert(sql, (chat_id, name)), name)


async def items(db: Session, chat_id: int) -> list[Item]:
    rows = await db.all(
        f"""SELECT id, list_id, text, done_at IS NOT NULL FROM todos
            WHERE {_OF_CHAT} AND deleted_at IS NULL ORDER BY id""",
        {"chat": chat_id},
    )
    return [Item(item_id, list_id, text, bool(done)) for item_id, list_id, text, done in rows]


async def add(db: Session, list_id: int, texts: Sequence[str], turn_id: int, now: float) -> None:
    await db.write_many(
        "INSERT INTO todos (list_id, text, created_at, added_by) VALUES (?, ?, ?, ?)",
        [(list_id, text, now, turn_id) for text in texts],
    )


async def tick(db: Session, ticked: Sequence[Item], done_at: float | None, turn_id: int) -> None:
    """With no time, the items are open again."""
    await db.write_many(
        "UPDATE todos SET done_at = ?, ticked_by = ? WHERE id = ?",
        [(done_at, turn_id, item.id) for item in ticked],
    )


async def reword(db: Session, item_id: int, text: str) -> None:
    await db.write("UPDATE todos SET text = ? WHERE id = ?", (text, item_id))


async def delete(db: Session, doomed: Sequence[Item], turn_id: int, now: float) -> None:
    """Hide these items, for an Undo to bring back."""
    await db.write_many(
        "UPDATE todos SET deleted_by = ?, deleted_at = ? WHERE id = ?",
        [(turn_id, now, item.id) for item in doomed],
    )


async def erase_deleted(db: Session, before: float) -> None:
    await db.write("DELETE FROM todos WHERE deleted_at < ?", (before,))


async def undo(db: Session, chat_id: int, turn_id: int, now: float) -> set[int]:
    """Take back what a turn added, ticked and deleted. Returns the lists that changed."""
    changes = {
        "added_by": "DELETE FROM todos",
        "ticked_by": "UPDATE todos SET done_at = iif(done_at, NULL, :now), ticked_by = NULL",
        "deleted_by": "UPDATE todos SET deleted_by = NULL, deleted_at = NULL",
    }
    values = {"chat": chat_id, "turn": turn_id, "now": now}
    changed = set()
    for column, change in changes.items():
        sql = f"{change} WHERE {column} = :turn AND {_OF_CHAT} RETURNING list_id"
        changed |= {row["list_id"] for row in await db.write(sql, values)}
    return changed
