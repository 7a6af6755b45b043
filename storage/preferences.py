"""Choices made in chat that hold for the whole bot."""

from storage.database import Session


async def get(db: Session, key: str) -> str | None:
    row = await db.one("SELECT value FROM preferences WHERE key = ?", (key,))
    return row["value"] if row else None


async def put(db: Session, key: str, value: str) -> None:
    await db.write("INSERT OR REPLACE INTO preferences VALUES (?, ?)", (key, value))


async def drop(db: Session, key: str) -> None:
    await db.write("DELETE FROM preferences WHERE key = ?", (key,))


async def with_prefix(db: Session, prefix: str) -> dict[str, str]:
    rows = await db.all("SELECT key, value FROM preferences WHERE key GLOB ? || '*'", (prefix,))
    return {row["key"]: row["value"] for row in rows}
