"""What is known of a chat's language."""

from dataclasses import dataclass

from storage.conversations import ensure_chat
from storage.database import Session


@dataclass(frozen=True)
class Known:
    fixed: str = ""
    written: str = ""
    client: str = ""


async def of(db: Session, chat_id: int) -> Known:
    row = await db.one(
        "SELECT fixed, written, client FROM chat_languages WHERE chat_id = ?", (chat_id,)
    )
    return Known(*row) if row else Known()


async def change(db: Session, chat_id: int, **codes: str) -> None:
    """Set some of the fields of `Known`."""
    await ensure_chat(db, chat_id)
    await db.write(
        f"""INSERT INTO chat_languages (chat_id, {", ".join(codes)}) VALUES (?{", ?" * len(codes)})
            ON CONFLICT DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in codes)}""",
        (chat_id, *codes.values()),
    )
