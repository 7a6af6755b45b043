"""Telegram, as the assistant sees a front end."""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from pathlib import Path
from typing import Any

from telegram import Bot, ChatMember
from telegram.error import BadRequest, TelegramError

from bot.core.errors import PocketdeskError, UndeliverableError
from bot.core.front import Parcel, Step
from bot.core.message import Attachment, Message
from bot.core.reply import excerpt
from bot.core.translation import N_, _
from bot.skills.services import Listed
from bot.telegram.chats import Chats, is_present, plain_refusal, says
from bot.telegram.connection import REFUSALS, persistently
from bot.telegram.menus import Menus
from bot.telegram.pacing import Pacer
from bot.telegram.progress import LiveMessage
from bot.telegram.sending import Sending
from storage import outbox
from storage.database import Database

log = logging.getLogger(__name__)

_LARGEST_DOWNLOAD = 100 * 1024 * 1024
"""A file is held in memory whole. Only a server run with --local gives more than 20 MB."""
_OUT_OF_REACH = N_(
    "Your Bot API server keeps that file on its own disk, where I can't read it. Let my user "
    "read the server's working folder, at the same path as the server sees it."
)
_TOO_BIG = N_("That file is over 20 MB, the most that Telegram lets a bot fetch.")
_PATIENCE_SECONDS = 120
_LAST_CALLS_SECONDS = 1


class TelegramFront:
    def __init__(self, bot: Bot, database: Database, *, pacing: bool) -> None:
        self._bot, self._chats = bot, Chats(bot, database, Pacer(enabled=pacing))
        self._live: dict[int, LiveMessage] = {}
        self._errands: set[asyncio.Task[None]] = set()
        self._menus: Menus | None = None

    async def aclose(self) -> None:
        tasks = [*self._errands, *(live.task for live in self._live.values() if live.task)]
        if tasks:  # A progress message that is on its way must get its id stored.
            await asyncio.wait(tasks, timeout=_LAST_CALLS_SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def keep_menus(self, skills: Sequence[Listed]) -> None:
        """Set the command menu, and from now on keep it in each chat's language."""
        self._menus = Menus(self._chats, skills)
        await self._menus.publish()

    def steps(self, parcel: Parcel) -> Sequence[Step]:
        if self._menus:
            self._run_beside(self._menus.follow(parcel.place.chat_id))
        return Sending(self._chats, parcel, self._settled_progress).steps()

    def progress(self, turn_id: int, message: Message) -> LiveMessage:
        self._live[turn_id] = LiveMessage(self._chats, turn_id, message)
        return self._live[turn_id]

    async def _settled_progress(self, turn_id: int) -> outbox.ProgressMessage | None:
        if (live := self._live.get(turn_id)) and live.task:
            await asyncio.wait([live.task])  # Its last call may still be on the way.
        self._live.pop(turn_id, None)
        async with self._chats.database.session() as db:
            return await outbox.progress_of(db, turn_id)

    def acknowledge(self, message: Message, toast: str) -> None:
        if message.tap_id:
            self.answer_tap(message.tap_id, toast)

    def answer_tap(self, tap_id: str, toast: str) -> None:
        async def answer() -> None:
            try:
                await self._bot.answer_callback_query(tap_id, excerpt(toast, 200) or None)
            except TelegramError as error:
                log.debug("A tap could not be acknowledged: %s", error)

        self._run_beside(answer())

    def _run_beside(self, errand: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(errand)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)

    async def download(self, attachment: Attachment) -> bytes:
        if attachment.size > _LARGEST_DOWNLOAD:
            raise PocketdeskError(_("That file is over 100 MB, which is more than I can take."))

        async def fetch() -> bytes:
            # A server run with --local answers only once the whole file is on its disk.
            file = await self._bot.get_file(attachment.key, read_timeout=_PATIENCE_SECONDS)
            path = Path((file.file_path or "").removeprefix(f"{self._bot.base_file_url}/"))
            if not path.is_absolute():
                return bytes(await file.download_as_bytearray(read_timeout=60))
            try:
                return await asyncio.to_thread(path.read_bytes)
            except OSError:  # The path holds the token, so it is not shown.
                raise PocketdeskError(_(_OUT_OF_REACH)) from None

        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await persistently("Downloading", fetch)
        except (TelegramError, TimeoutError) as error:
            if isinstance(error, BadRequest) and says(error, "too big"):
                raise PocketdeskError(_(_TOO_BIG)) from None
            raise PocketdeskError(
                _("Telegram wouldn't give me that file. Send it again.")
            ) from None

    async def is_member(self, chat_id: int, user_id: int) -> bool:
        async def ask() -> ChatMember:
            return await self._chats.once(
                chat_id, lambda address: self._bot.get_chat_member(address, user_id)
            )

        try:
            member = await persistently("Checking a membership", ask)
        except REFUSALS as error:
            if isinstance(error, BadRequest) and says(
                error, "user not found", "member not found", "participant"
            ):
                return False
            raise UndeliverableError(plain_refusal(error)) from error
        return is_present(member)

    def link(self, code: str, *, to_group: bool = False) -> str:
        return f"https://t.me/{self._bot.username}?{'startgroup' if to_group else 'start'}={code}"
