"""Empties the outbox: in order within a chat, and chats side by side."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.core.errors import UndeliverableError
from bot.core.front import Parcel
from bot.core.message import Message
from bot.core.reply import Reply
from bot.core.translation import ENGLISH, N_, _, speaking
from bot.runtime.patience import until_stored
from bot.skills.language import language_of
from bot.skills.services import Services
from storage import inbox, outbox
from storage.errors import DamagedError

log = logging.getLogger(__name__)


class Courier:
    def __init__(
        self,
        services: Services,
        tasks: asyncio.TaskGroup,
        on_receipt: Callable[[], Awaitable[None]],
    ) -> None:
        self._services, self._tasks, self._on_receipt = services, tasks, on_receipt
        self._more_to_send: dict[int, bool] = {}

    @property
    def idle(self) -> bool:
        return not self._more_to_send

    def wake(self, chat_id: int) -> None:
        if chat_id not in self._more_to_send:
            self._tasks.create_task(self._serve(chat_id))
        self._more_to_send[chat_id] = True

    async def _serve(self, chat_id: int) -> None:
        while self._more_to_send[chat_id]:
            self._more_to_send[chat_id] = False
            if waiting := await until_stored(partial(self._first, chat_id)):
                await self._deliver(waiting)
                self._more_to_send[chat_id] |= not waiting.is_last
        del self._more_to_send[chat_id]

    async def _first(self, chat_id: int) -> outbox.Waiting | None:
        async with self._services.database.session() as db:
            return await outbox.first(db, chat_id)

    async def _deliver(self, waiting: outbox.Waiting) -> None:
        parcel = Parcel.unpack(waiting.parcel, waiting.file)
        message_id, refusal = None, ""
        try:
            steps = self._services.front.steps(parcel)
            for done, step in enumerate(steps[waiting.steps_done :], waiting.steps_done + 1):
                message_id = await until_stored(step)
                if done < len(steps):
                    await until_stored(partial(self._advance, waiting.id, parcel, message_id, done))
        except UndeliverableError as error:
            refusal = str(error)
            log.warning("A reply to chat %d was not delivered: %s.", parcel.place.chat_id, error)
        except DamagedError:
            raise
        except Exception:  # One parcel must not block its chat, now and after every restart.
            refusal = N_("something went wrong on my side")
            log.exception("A reply to chat %d is set aside.", parcel.place.chat_id)
        await until_stored(partial(self._finish, waiting.id, parcel, message_id, refusal))
        if parcel.reply.receipt:
            await self._on_receipt()

    async def _advance(self, row: int, parcel: Parcel, message_id: int | None, done: int) -> None:
        async with self._services.database.session() as db:
            if message_id and parcel.reply.ref:
                await outbox.name_message(db, parcel.place.chat_id, message_id, parcel.reply.ref)
            await outbox.advance(db, row, done)

    async def _finish(self, row: int, parcel: Parcel, message_id: int | None, refusal: str) -> None:
        reply, place = parcel.reply, parcel.place
        async with self._services.database.session() as db:
            language = (await language_of(db, parcel.origin.chat_id)).code if refusal else ENGLISH
            with speaking(language):
                refusal, name = _(refusal), reply.file.name if reply.file else ""
                notice = Reply(_("I couldn't send {name}: {why}.", name=name, why=refusal))
            await outbox.remove(db, row)
            if message_id and reply.ref:
                await outbox.name_message(db, place.chat_id, message_id, reply.ref)
            if parcel.ends_progress:
                await outbox.close_progress(db, parcel.ends_progress)
            if reply.receipt:
                receipt = Message(parcel.origin, parcel.sender, refusal, signal=reply.receipt)
                now = self._services.clock.now().timestamp()
                await inbox.add(db, parcel.origin.chat_id, receipt.to_json(), now)
            elif refusal and reply.file and place == parcel.origin:
                await outbox.add(
                    db, place.chat_id, *Parcel(notice, place, place, parcel.sender).pack()
                )
                self.wake(place.chat_id)
