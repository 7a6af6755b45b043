"""Reminders, and each person's time zone. The timers that ring them are in `inbox`."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from storage.database import Session

CLOSED_SECONDS = 30 * 24 * 3600
Sort = Literal["reminder", "timer", "alarm"]


@dataclass(frozen=True, kw_only=True)
class Reminder:
    id: int = 0  # until it is saved
    chat_id: int
    topic_id: int
    user_id: int
    text: str
    created_at: float
    zone: str
    state: Literal["waiting", "sent", "done", "cancelled"] = "waiting"
    due_at: float | None = None
    repeat: str | None = None
    repeats_from: str | None = None
    said: str | None = None
    sent_at: float | None = None
    sort: Sort = "reminder"
    paused_at: float | None = None
    skips: str | None = None
    earlier: str | None = None


_NAMES = [each.name for each in fields(Reminder)]
_COLUMNS = ", ".join(_NAMES)
_SAVE = f"""INSERT OR REPLACE INTO reminders ({_COLUMNS}, changed_by, changed_at)
            VALUES ({", ".join(f":{name}" for name in _NAMES)}, :turn, :now)"""


async def _select(db: Session, condition: str, *values: object) -> list[Reminder]:
    sql = f"SELECT {_COLUMNS} FROM reminders WHERE {condition} ORDER BY due_at NULLS LAST, id"
    return [Reminder(**dict(row)) for row in await db.all(sql, values)]


async def save(db: Session, reminder: Reminder, turn_id: int, now: float) -> Reminder:
    """Also erases reminders that have been closed for too long to be snoozed or brought back."""
    await db.write(
        "DELETE FROM reminders WHERE state != 'waiting' AND changed_at < ?", (now - CLOSED_SECONDS,)
    )
    values = vars(reminder) | {"id": reminder.id or None, "turn": turn_id, "now": now}
    return replace(reminder, id=await db.insert(_SAVE, values))


async def get(db: Session, chat_id: int, reminder_id: int) -> Reminder | None:
    return next(iter(await _select(db, "chat_id = ? AND id = ?", chat_id, reminder_id)), None)


async def waiting(db: Session, chat_id: int) -> list[Reminder]:
    """Soonest first; those with no time yet come last."""
    return await _select(db, "chat_id = ? AND state = 'waiting'", chat_id)


async def unanswered(db: Session, chat_id: int, since: float) -> list[Reminder]:
    """Delivered, and neither done nor snoozed."""
    return await _select(db, "chat_id = ? AND state = 'sent' AND due_at >= ?", chat_id, since)


async def changed_by(db: Session, chat_id: int, turn_id: int) -> list[Reminder]:
    return await _select(db, "chat_id = ? AND changed_by = ?", chat_id, turn_id)


async def repeating_for(db: Session, user_id: int, zone: str) -> list[Reminder]:
    """In every chat."""
    condition = "user_id = ? AND zone = ? AND state = 'waiting' AND repeat IS NOT NULL"
    return await _select(db, condition, user_id, zone)


async def zone(db: Session, user_id: int) -> str | None:
    row = await db.one("SELECT zone FROM time_zones WHERE user_id = ?", (user_id,))
    return row["zone"] if row else None


async def set_zone(db: Session, user_id: int, name: str) -> None:
    await db.write("INSERT OR REPLACE INTO time_zones VALUES (?, ?)", (user_id, name))


async def forget_zone(db: Session, user_id: int) -> None:
    await db.write("DELETE FROM time_zones WHERE user_id = ?", (user_id,))
