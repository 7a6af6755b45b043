"""Erases what has been kept long enough."""

from datetime import datetime

from storage import ageing, inbox, journal, notes, reminders, todos
from storage.database import Database

_DAY = 24 * 3600
# Telegram may repeat an update for 24 hours.
_UPDATE_IDS_DAYS = 2
_UNDO_DAYS = 7
_CLOSED_REMINDER_DAYS = 30
_JOURNAL_WORDS_DAYS = 90


async def tidy(database: Database, wall_clock: datetime) -> None:
    async with database.session() as db:
        now = await ageing.observe(db, wall_clock.timestamp())
        await inbox.prune(db, now - _UPDATE_IDS_DAYS * _DAY)
        await notes.erase_deleted(db, now - _UNDO_DAYS * _DAY)
        await todos.erase_deleted(db, now - _UNDO_DAYS * _DAY)
        await reminders.erase_closed(db, now - _CLOSED_REMINDER_DAYS * _DAY)
        await journal.blank_deleted(db)
        await journal.blank_older(db, now - _JOURNAL_WORDS_DAYS * _DAY, now)
    await database.empty_log()
