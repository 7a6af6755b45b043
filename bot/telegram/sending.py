"""Turns a parcel into Telegram calls."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from telegram import InputFile
from telegram.error import BadRequest

from bot.core.errors import UndeliverableError
from bot.core.front import Parcel, Step
from bot.core.message import Place
from bot.core.reply import Button, File, Span, copy_buttons, excerpt, pieces
from bot.core.translation import N_
from bot.telegram.chats import Buttons, Chats, answering, keyboard, says
from bot.telegram.markup import render, render_markdown
from bot.telegram.styled import CAPTION_LIMIT, MESSAGE_LIMIT, Styled
from storage import outbox
from storage.outbox import ProgressMessage

_LARGEST_UPLOAD = 50_000_000
_SHELLS = ("bash", "sh", "shell", "zsh", "powershell", "cmd")
_MOST_COPY_BUTTONS = 3


def _commands(text: Styled) -> list[str]:
    blocks = (m for m in text.marks if m.kind == "pre" and m.detail.lower() in _SHELLS)
    return [text.text[mark.start : mark.end].strip() for mark in blocks]


class Sending:
    """One parcel. Its first message may notify; its last one carries the buttons."""

    def __init__(
        self,
        chats: Chats,
        parcel: Parcel,
        progress_of: Callable[[int], Awaitable[ProgressMessage | None]],
    ) -> None:
        self._chats, self._parcel, self._progress_of = chats, parcel, progress_of
        self._reply, self._chat_id = parcel.reply, parcel.place.chat_id

    def steps(self) -> list[Step]:
        reply, text = self._reply, render(self._reply.text)
        steps: list[Step] = []
        parts = text.split()
        if reply.file:
            if len(text.split(CAPTION_LIMIT)) <= 1:
                caption = parts[0] if parts else Styled()
                return [partial(self._file, reply.file, caption, reply.buttons)]
            steps.append(partial(self._file, reply.file, Styled(), ()))
        for part in parts:
            buttons = [*self._copy_rows(part), *(reply.buttons if part is parts[-1] else ())]
            if steps:
                steps.append(partial(self._text, part, buttons, silent=True))
            else:
                steps.append(partial(self._first_text, part, buttons))
        return steps or [self._without_text]

    def _copy_rows(self, part: Styled) -> list[list[Button]]:
        """For the commands that a model suggests, unless the split cut one in two."""
        answers = [
            p.text
            for p in pieces(self._reply.text)
            if isinstance(p, Span) and p.style == "markdown"
        ]
        whole = {command for each in answers for command in _commands(render_markdown(each))}
        shown = [command for command in dict.fromkeys(_commands(part)) if command in whole]
        rows = (copy_buttons(f"Copy: {excerpt(command, 30)}", command) for command in shown)
        return [row for row in rows if row][:_MOST_COPY_BUTTONS]

    async def _first_text(self, text: Styled, buttons: Buttons) -> int:
        progress = await self._progress()
        # An edit does not notify, so a progress message that never did gives way to a new one.
        target = progress.message_id if progress and progress.notified else await self._replaced()
        if target and await self._edited(target, text, buttons, spaced=progress is not None):
            return target
        message_id = await self._text(text, buttons, silent=self._reply.silent)
        await self._remove(progress)
        return message_id

    async def _without_text(self) -> None:
        await self._remove(await self._progress())
        if target := await self._replaced():
            await self._set_buttons(target, self._reply.buttons)

    async def _set_buttons(self, message_id: int, buttons: Buttons) -> None:
        with suppress(UndeliverableError):  # It is gone, or already has these buttons.
            await self._chats.surely(
                self._chat_id,
                lambda address: self._chats.bot.edit_message_reply_markup(
                    address, message_id, reply_markup=keyboard(buttons)
                ),
            )

    async def _progress(self) -> ProgressMessage | None:
        turn_id = self._parcel.ends_progress
        return await self._progress_of(turn_id) if turn_id else None

    async def _replaced(self) -> int | None:
        if not isinstance(self._reply.replaces, str):
            return self._reply.replaces
        async with self._chats.database.session() as db:
            return await outbox.message_named(db, self._chat_id, self._reply.replaces)

    async def _remove(self, progress: ProgressMessage | None) -> None:
        if not progress:
            return
        try:
            await self._chats.surely(
                self._chat_id,
                lambda address: self._chats.bot.delete_message(address, progress.message_id),
            )
        except UndeliverableError:  # After 48 hours it can only be edited, so Stop at least goes.
            await self._set_buttons(progress.message_id, ())

    async def _edited(self, target: int, text: Styled, buttons: Buttons, *, spaced: bool) -> bool:
        try:
            await self._chats.surely(
                self._chat_id,
                lambda address: self._chats.edit_text(address, target, text, buttons),
                spaced=spaced,
            )
        except UndeliverableError:
            return False
        return True

    async def _text(self, text: Styled, buttons: Buttons, *, silent: bool) -> int:
        async def send(address: int, place: Place, text: Styled) -> int:
            answers = self._parcel.answers
            return await self._chats.send_text(
                address, place, text, buttons, silent=silent, answers=answers
            )

        return await self._send(send, text, MESSAGE_LIMIT)

    async def _file(self, file: File, caption: Styled, buttons: Buttons) -> int:
        if not 0 < len(file.data) <= _LARGEST_UPLOAD:
            raise UndeliverableError(
                N_("it is over Telegram's 50 MB") if file.data else N_("it is empty")
            )

        async def send(address: int, place: Place, caption: Styled, as_picture: bool) -> int:
            bot = self._chats.bot
            try:
                sent = await (bot.send_photo if as_picture else bot.send_document)(
                    address,
                    InputFile(file.data, file.name),
                    caption=caption.text or None,
                    caption_entities=caption.entities(),
                    reply_markup=keyboard(buttons),
                    disable_notification=self._reply.silent or None,
                    message_thread_id=place.topic_id or None,
                    reply_parameters=answering(place, self._parcel.answers),
                    read_timeout=120,
                )
            except BadRequest as error:
                if as_picture and says(error, "photo", "image"):
                    return await send(address, place, caption, as_picture=False)
                raise
            return sent.message_id

        return await self._send(partial(send, as_picture=file.as_picture), caption, CAPTION_LIMIT)

    async def _send(
        self, send: Callable[[int, Place, Styled], Awaitable[int]], text: Styled, limit: int
    ) -> int:
        """The words matter more than their styling or their topic."""

        place, parts = self._parcel.place, [text]

        async def call(address: int) -> int:
            nonlocal place, parts
            try:
                return await send(address, place, parts[0])
            except BadRequest as error:
                if place.topic_id and says(error, "thread not found", "topic_"):
                    place = replace(place, topic_id=0)
                elif parts[0].marks and says(error, "entit", "url"):
                    parts = text.unstyled().split(limit)
                else:
                    raise
            return await call(address)

        message_id = await self._chats.surely(self._chat_id, call)
        for part in parts[1:]:  # Links that were spelled out made it too long for one message.
            await self._text(part, (), silent=True)
        return message_id
