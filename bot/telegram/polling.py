"""Long polling. An update is stored before the next poll tells Telegram that it arrived."""

import logging
from functools import partial
from typing import Any

from telegram import Bot, Update
from telegram.error import Conflict, NetworkError

from bot.runtime.patience import until_stored
from bot.runtime.runtime import Runtime
from bot.telegram.access import Access
from bot.telegram.connection import REFUSALS, persistently, raw_updates
from storage import inbox
from storage.database import Session
from storage.errors import StorageUnavailableError

log = logging.getLogger(__name__)


class Poller:
    def __init__(self, bot: Bot, access: Access, runtime: Runtime) -> None:
        self._bot, self._access, self._runtime = bot, access, runtime
        self._services = runtime.services

    async def run(self) -> None:
        offset = None
        while True:
            updates = await persistently("Polling", partial(self._fetch, offset))
            # After an idle week Telegram may restart its ids lower, so no offset is kept.
            offset = max((update["update_id"] + 1 for update in updates), default=None)
            if updates:
                await until_stored(partial(self._store, updates))
                await self._runtime.collect()
            if self._access.posted_notice:
                self._access.posted_notice = False
                await until_stored(self._runtime.resume_deliveries)

    async def _fetch(self, offset: int | None) -> list[dict[str, Any]]:
        try:
            return await raw_updates(self._bot, offset, self._services.settings.poll_seconds)
        except Conflict as error:
            if "webhook" not in error.message.lower():
                raise
            log.warning("A webhook was set for this bot. Removing it, to poll instead.")
            await self._bot.delete_webhook()
            return []
        except REFUSALS as error:  # Whatever is wrong, the bot cannot live without polling.
            raise NetworkError(error.message) from error

    async def _store(self, updates: list[dict[str, Any]]) -> None:
        by_key = {f"{self._bot.id}:{update['update_id']}": update for update in updates}
        now = self._services.clock.now().timestamp()
        async with self._services.database.session() as db:
            unseen = await inbox.unseen(db, list(by_key))
            arrivals = []
            for key, update in by_key.items():
                if key not in unseen:
                    continue
                if admitted := await self._admitted(db, update, now):
                    arrivals.append((key, *admitted))
                else:
                    await inbox.mark_seen(db, key, now)
            if arrivals:
                await inbox.add_all(db, arrivals, now)

    async def _admitted(
        self, db: Session, update: dict[str, Any], now: float
    ) -> tuple[int, str] | None:
        """The chat and the stored form of its message, if the update needs a turn."""
        try:
            message = await self._access.admit(db, Update.de_json(update, self._bot), now)
            return (message.place.chat_id, message.to_json()) if message else None
        except StorageUnavailableError:
            raise
        except Exception:  # One unreadable update must not block all that follow it.
            log.exception("Update %s could not be read and is set aside.", update["update_id"])
            return None
