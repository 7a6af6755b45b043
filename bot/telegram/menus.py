"""The command menu. Another language's is set once it is spoken, so its catalog loads no sooner."""

import asyncio
import logging
from collections.abc import Sequence

from telegram import BotCommandScope, BotCommandScopeAllGroupChats, BotCommandScopeChat
from telegram.error import TelegramError

from bot.core.translation import ENGLISH, _, languages, speaking
from bot.skills.services import Listed
from bot.telegram.chats import Chats
from bot.telegram.connection import REFUSALS, persistently
from storage import languages as stored
from storage import preferences
from storage.errors import StorageUnavailableError

log = logging.getLogger(__name__)


class Menus:
    def __init__(self, chats: Chats, skills: Sequence[Listed]) -> None:
        self._chats = chats
        self._commands = sorted(
            (
                skill.owners_only or each.owners_only,
                each.name != "help",
                each.name,
                each.description,
            )
            for skill in skills
            for each in skill.commands
        )
        self._published = {ENGLISH}
        self._own: dict[int, tuple[int, str]] = {}
        """For each chat seen since the start: its address, and its own menu's language, if any."""
        self._one_at_a_time = asyncio.Lock()

    async def publish(self, language: str = ENGLISH) -> None:
        """For every app in this language. English is for all the others too."""
        code = None if language == ENGLISH else language
        await self._set(language, None, code, is_group=False)
        await self._set(language, BotCommandScopeAllGroupChats(), code, is_group=True)

    async def follow(self, chat_id: int) -> None:
        """A chat that is answered in another language than its app's gets a menu of its own."""
        try:
            async with self._one_at_a_time:
                await self._follow(chat_id)
        except (TelegramError, StorageUnavailableError) as error:
            log.warning("The command menu of chat %d stays as it is: %s", chat_id, error)

    async def _follow(self, chat_id: int) -> None:
        database, is_group = self._chats.database, chat_id < 0
        async with database.session() as db:
            known = await stored.of(db, chat_id)
        if known.client in languages() and known.client not in self._published:
            self._published.add(known.client)
            await self.publish(known.client)
        own = known.fixed or known.written
        # A group's members have apps in several languages.
        usual = ("" if known.fixed else ENGLISH) if is_group else known.client or ENGLISH
        own = "" if own == usual else own
        address = await self._chats.address(chat_id) if own or is_group else chat_id
        if self._own.get(chat_id) == (address, own):
            return
        # Telegram keeps a chat's menu, so the mark of one must outlive a restart and /forget.
        key, scope = f"own menu {chat_id}", BotCommandScopeChat(address)
        async with database.session() as db:
            if own:
                await preferences.put(db, key, own)
                await db.commit()
                await self._set(own, scope, None, is_group=is_group)
            elif await preferences.get(db, key):
                bot = self._chats.bot
                await persistently("Setting the menu", lambda: bot.delete_my_commands(scope))
                await preferences.drop(db, key)
        self._own[chat_id] = address, own

    async def _set(
        self, language: str, scope: BotCommandScope | None, code: str | None, *, is_group: bool
    ) -> None:
        with speaking(language):
            menu = [
                (name, _(description))
                for is_reserved, _order, name, description in self._commands
                if not (is_group and is_reserved)
            ]
        bot = self._chats.bot
        try:
            await persistently("Setting the menu", lambda: bot.set_my_commands(menu, scope, code))
        except REFUSALS as error:
            log.warning("Telegram refused the command menu: %s", error)
