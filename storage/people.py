"""Who may use the bot: people, groups and unused invitations."""

from collections.abc import Collection
from dataclasses import dataclass

from storage.database import Session

STRANGER = "stranger"


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    role: str


@dataclass(frozen=True)
class Group:
    id: int
    address: int
    title: str
    served: bool


async def person(db: Session, user_id: int) -> Person | None:
    row = await db.one("SELECT * FROM people WHERE id = ?", (user_id,))
    return Person(*row) if row else None


async def role_of(db: Session, user_id: int, owners: Collection[int]) -> str | None:
    """None for a stranger. `owners`, if there are any, replace pairing, past pairings too."""
    if user_id in owners:
        return "owner"
    known = await person(db, user_id)
    if known is None or known.role == STRANGER or (known.role == "owner" and owners):
        return None
    return known.role


async def with_role(db: Session, role: str) -> list[Person]:
    rows = await db.all("SELECT * FROM people WHERE role = ? ORDER BY name", (role,))
    return [Person(*row) for row in rows]


async def save_person(db: Session, who: Person) -> None:
    await db.write("INSERT OR REPLACE INTO people VALUES (:id, :name, :role)", vars(who))


async def remove_member(db: Session, user_id: int) -> Person | None:
    rows = await db.write(
        "DELETE FROM people WHERE id = ? AND role = 'member' RETURNING *", (user_id,)
    )
    return Person(*rows[0]) if rows else None


async def groups(db: Session) -> list[Group]:
    """The groups that are served."""
    return [Group(*row) for row in await db.all("SELECT * FROM groups WHERE served ORDER BY title")]


async def group(db: Session, id_or_address: int) -> Group | None:
    row = await db.one(
        "SELECT * FROM groups WHERE id = :key OR address = :key", {"key": id_or_address}
    )
    return Group(*row) if row else None


async def save_group(db: Session, changed: Group) -> None:
    """Also drops any other row at this address: a supergroup first seen before its upgrade."""
    await db.write(
        "INSERT OR REPLACE INTO groups VALUES (:id, :address, :title, :served)", vars(changed)
    )


async def invite(db: Session, code: str, role: str, expires_at: float) -> None:
    await db.write("INSERT INTO invitations VALUES (?, ?, ?)", (code, role, expires_at))


async def withdraw_invitations(db: Session, role: str) -> None:
    await db.write("DELETE FROM invitations WHERE role = ?", (role,))


async def redeem(db: Session, code: str, now: float) -> str | None:
    """Use up an invitation and return the role that it gives."""
    rows = await db.write(
        "DELETE FROM invitations WHERE code = ? AND expires_at > ? RETURNING role", (code, now)
    )
    return rows[0]["role"] if rows else None
