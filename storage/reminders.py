"""Reminders, and each person's time zone. The timers that ring them are in `inbox`."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from storage.database import Session

Sort = Literal["reminder", "timer", "alarm", "routine"]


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
    by_known_person: bool = False
    plan: str | None = None
    failures: int = 0
    seen: str | None = None


_NAMES = [each.name for each in fields(Reminder)]
_COLUMNS = ", ".join(_NAMES)
_SAVE = f"""INSERT OR REPLACE INTO reminders ({_COLUMNS}, changed_by, changed_at)
            VALUES ({", ".join(f":{name}" for name in _NAMES)}, :turn, :now)"""


async def _select(db: Session, condition: str, *values: object) -> list[Reminder]:
    sql = f"SELECT {_COLUMNS} FROM reminders WHERE {condition} ORDER BY due_at NULLS LAST, id"
    return [Reminder(**dict(row)) for row in await db.all(sql, values)]


async def save(db: Session, reminder: Reminder, turn_id: int, now: float) -> Reminder:
    values = vars(reminder) | {"id": reminder.id or None, "turn": turn_id, "now": now}
    return replace(reminder, id=await db.insert(_SAVE, values))


async def note_run(db: Session, routine: Reminder) -> None:
    """Unlike `save`, it leaves the last change open to Undo."""
    sql = "UPDATE reminders SET failures = :failures, seen = :seen WHERE id = :id"
    await db.write(sql, vars(routine))


async def erase_closed(db: Session, before: float) -> None:
    await db.write("DELETE FROM reminders WHERE state != 'waiting' AND changed_at < ?", (before,))


async def get(db: Session, chat_id: int, reminder_id: int) -> Reminder | None:
    return next(iter(await _select(db, "chat_id = ? AND id = ?", chat_id, reminder_id)), None)


async def waiting(db: Session, chat_id: int) -> list[Reminder]:
    """Soonest first; those with no time yet come last."""
    return await _select(db, "chat_id = ? AND state = 'waiting'", chat_id)


async def overdue(db: Session, chat_id: int, user_id: int | None, now: float) -> list[Reminder]:
    """Those of the chat, and those that the person set in any chat."""
    condition = "(chat_id = ? OR user_id = ?) AND state = 'waiting' AND due_at <= ?"
    return await _select(db, condition, chat_id, user_id, now)


async def timed_by_a_later_clock(
    db: Session, soon: float, held_until: float, *, terminal: bool
) -> list[tuple[Reminder, str]]:
    """Each that rang, was changed or was held at a time still to come, with the stored message
    of the turn that last saved it. A one-off that rang on time had a clock that was right."""
    rows = await db.all(
        f"""SELECT {_COLUMNS}, (SELECT message FROM journal WHERE id = changed_by) AS message
            FROM reminders WHERE (chat_id = 0) = :terminal AND message IS NOT NULL
              AND due_at IS NOT NULL AND paused_at IS NULL AND (
                changed_at > :soon AND repeat IS NOT NULL AND state IN ('waiting', 'sent')
                OR state = 'sent' AND due_at > :soon AND changed_at > due_at + 3600
                OR EXISTS (
                  SELECT 1 FROM timers WHERE chat_id = reminders.chat_id
                    AND signal IN ('ring:' || id, 'due:' || id)
                    AND timers.due_at > max(reminders.due_at, :held_until)))""",
        {"soon": soon, "held_until": held_until, "terminal": terminal},
    )
    return [(Reminder(**{name: row[name] for name in _NAMES}), row["message"]) for row in rows]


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
