"""The one message that shows a running turn. Best effort: the outbox has the last word.

It gets its Stop button only once its id is stored. A message whose id is lost, to a kill or a
dropped connection, can never be tidied away, so it must not offer a button that does nothing.
"""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace

from telegram.constants import ChatAction
from telegram.error import BadRequest, TelegramError

from bot.core.message import Message
from bot.core.reply import Button, Text, excerpt, markdown
from bot.core.translation import _, pgettext
from bot.telegram.chats import Chats
from bot.telegram.markup import render
from bot.telegram.styled import Styled
from storage import outbox
from storage.errors import StorageUnavailableError
from storage.outbox import ProgressMessage

log = logging.getLogger(__name__)

# Work that ends this soon needs no progress message at all.
_STREAM_DELAY = 0.1
_STATUS_DELAY = 1.0
_THINKING_DELAY = 10.0
_TYPING_DELAY = 0.3
_TYPING_LASTS = 4.5
_REST_AFTER_A_FAULT = 3.0


class LiveMessage:
    def __init__(self, chats: Chats, turn_id: int, message: Message) -> None:
        self._chats, self._turn_id, self._place = chats, turn_id, message.place
        self._answers = None if message.button else message.message_id
        self._stop = [[Button(pgettext("button", "Stop"), f"stop:{turn_id}")]]
        self._wanted: Text | None = None
        self._is_answer = self._frozen = self._is_stored = self._lacks_button = False
        self._shown: Text | None = None
        self._sent: ProgressMessage | None = None
        self._due = self._typing_due = float("inf")
        self._resting_until = 0.0
        self._born = time.monotonic()
        self._changed = asyncio.Event()
        self.task: asyncio.Task[None] | None = None

    def status(self, text: Text) -> None:
        self._want(text, _STATUS_DELAY, is_answer=False)

    def stream(self, text: str, /) -> None:
        delay = self._born + _STREAM_DELAY - time.monotonic()
        self._want(markdown(text), delay, is_answer=True)

    def working(self) -> None:
        if self._wanted is None:
            self._typing_due = time.monotonic() + _TYPING_DELAY
            self._want(_("Working on it…"), _THINKING_DELAY, is_answer=False)

    def freeze(self) -> None:
        self._frozen = True
        self._changed.set()

    def _want(self, text: Text, delay: float, *, is_answer: bool) -> None:
        self._wanted, self._is_answer = text, is_answer
        self._due = max(min(self._due, time.monotonic() + delay), self._resting_until)
        self._changed.set()
        if self.task is None and not self._frozen:
            self.task = asyncio.create_task(self._keep_up())

    async def _keep_up(self) -> None:
        async with self._chats.database.session() as db:
            self._sent = await outbox.progress_of(db, self._turn_id)  # From before a restart.
        self._is_stored = self._sent is not None
        while not self._frozen:
            self._changed.clear()
            now = time.monotonic()
            show_in = self._delay(now)
            type_in = float("inf") if self._sent else self._typing_due - now
            try:
                if show_in <= 0:
                    await self._show()
                elif type_in <= 0:
                    await self._type()
                else:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(min(show_in, type_in, 60)):
                            await self._changed.wait()
            except (TelegramError, StorageUnavailableError) as error:
                log.info("A progress update was skipped: %s", excerpt(str(error), 120))
                self._due = self._resting_until = time.monotonic() + _REST_AFTER_A_FAULT

    def _delay(self, now: float) -> float:
        if self._wanted == self._shown and not self._lacks_button:
            return float("inf")
        pacer, chat_id = self._chats.pacer, self._place.chat_id
        urgent = self._lacks_button or (self._is_answer and self._shown is None)
        return max(self._due - now, pacer.progress_delay(chat_id, urgent=urgent))

    async def _type(self) -> None:
        self._typing_due = time.monotonic() + _TYPING_LASTS
        topic = self._place.topic_id or None
        await self._chats.once(
            self._place.chat_id,
            lambda address: self._chats.bot.send_chat_action(address, ChatAction.TYPING, topic),
        )

    async def _show(self) -> None:
        self._shown = self._wanted
        parts = render(self._shown or "").split()
        if not parts:
            self._lacks_button = False
            return
        await self._chats.pacer.wait(self._place.chat_id)
        if self._sent and self._is_stored:
            await self._edit(self._sent.message_id, parts[-1])
            self._lacks_button = False
            return
        self._sent = self._sent or await self._send(parts[-1])
        self._lacks_button = True
        async with self._chats.database.session() as db:
            await outbox.open_progress(db, self._turn_id, self._sent)
        self._is_stored = True

    async def _send(self, text: Styled) -> ProgressMessage:
        chats, place, notify = self._chats, self._place, self._is_answer
        if not text.text.endswith("…"):  # Should it be left behind, it reads as broken off.
            text = replace(text, text=f"{text.text}…").split()[-1]
        message_id = await chats.once(
            place.chat_id,
            lambda address: chats.send_text(
                address, place, text, (), silent=not notify, answers=self._answers
            ),
        )
        return ProgressMessage(message_id, notify)

    async def _edit(self, message_id: int, text: Styled) -> None:
        try:
            await self._chats.once(
                self._place.chat_id,
                lambda address: self._chats.edit_text(address, message_id, text, self._stop),
            )
        except BadRequest:  # Someone deleted it. The answer will come as a new message.
            self._frozen = True
