"""Standing grants: the calls that a routine may make without a card."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

from storage.database import Session

Standing = Literal["pending", "active", "suspended", "revoked"]


@dataclass(frozen=True, kw_only=True)
class StandingGrant:
    chat_id: int
    routine_id: int
    terms: str
    preview: str
    folder: str | None
    state: Standing = "pending"
    expires_at: float
    last_turn: int


_NAMES = [each.name for each in fields(StandingGrant)]
_COLUMNS = ", ".join(_NAMES)


async def _select(db: Session, condition: str, *values: object) -> list[StandingGrant]:
    rows = await db.all(f"SELECT {_COLUMNS} FROM grants WHERE {condition} ORDER BY id", values)
    return [StandingGrant(**dict(row)) for row in rows]


async def of_routine(db: Session, routine_id: int) -> list[StandingGrant]:
    return await _select(db, "routine_id = ?", routine_id)


async def of_waiting_routines(db: Session, chat_id: int | None) -> list[StandingGrant]:
    """Of every chat, if none is named."""
    waiting = "SELECT id FROM reminders WHERE state = 'waiting' AND chat_id = coalesce(?, chat_id)"
    return await _select(db, f"routine_id IN ({waiting})", chat_id)


async def put(db: Session, routine_id: int, grants: Sequence[StandingGrant]) -> None:
    """In place of all that the routine had."""
    await db.write("DELETE FROM grants WHERE routine_id = ?", (routine_id,))
    await db.write_many(
        f"INSERT INTO grants ({_COLUMNS}) VALUES ({', '.join(f':{name}' for name in _NAMES)})",
        map(vars, grants),
    )


async def activate(db: Session, routine_id: int, now: float) -> bool:
    rows = await db.write(
        """UPDATE grants SET state = 'active'
           WHERE routine_id = ? AND state = 'pending' AND expires_at > ? RETURNING id""",
        (routine_id, now),
    )
    return bool(rows)


async def revoke(db: Session, routine_id: int) -> None:
    await db.write("UPDATE grants SET state = 'revoked' WHERE routine_id = ?", (routine_id,))


async def suspend(db: Session, path: str) -> None:
    """Where the grant's folder holds the path or lies in it. Both end in a slash, or are empty."""
    await db.write(
        """UPDATE grants SET state = 'suspended' WHERE state IN ('pending', 'active')
           AND (instr(:path, folder) = 1 OR instr(folder, :path) = 1)""",
        {"path": path},
    )


async def unused(db: Session, routine_id: int, terms: str, run: int) -> int | None:
    """An active grant on these terms, which neither this run nor a later one has used."""
    row = await db.one(
        """SELECT id FROM grants WHERE routine_id = ? AND terms = ? AND state = 'active'
           AND last_turn < ?""",
        (routine_id, terms, run),
    )
    return row["id"] if row else None


async def use(db: Session, grant_id: int, run: int) -> None:
    await db.write("UPDATE grants SET last_turn = ? WHERE id = ?", (run, grant_id))
