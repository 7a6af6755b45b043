"""Calls into one chat: at its present address, within its rate, with refusals put plainly."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from telegram import (
    Bot,
    ChatMember,
    ChatMemberRestricted,
    CopyTextButton,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    ReplyParameters,
)
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
)

from bot.core.errors import UndeliverableError
from bot.core.message import Place
from bot.core.reply import Button
from bot.core.translation import N_
from bot.telegram.connection import flood_seconds, persistently
from bot.telegram.pacing import Pacer
from bot.telegram.styled import Styled
from storage import outbox, people
from storage.database import Database, Session

Result = TypeVar("Result")
Call = Callable[[int], Awaitable[Result]]
Buttons = Sequence[Sequence[Button]]

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_STYLES = {"green": "success", "red": "danger"}
_REASONS = {
    # Translators: this reason and those that follow complete “I couldn't send it: …”.
    "user is deactivated": N_("their account was deleted"),
    "can't initiate conversation": N_("they have never written to me"),
    "too large": N_("it is too large for the Bot API server"),
    "member list is inaccessible": N_("Telegram shows me its members only if I am an admin there"),
    "chat_admin_required": N_("Telegram shows me its members only if I am an admin there"),
    "blocked by the user": N_("they have blocked me"),
    "kicked": N_("I was removed from that group"),
    "not a member": N_("I am no longer in that group"),
    "chat was deleted": N_("that group was deleted"),
    "chat not found": N_("that chat no longer exists"),
    "not enough rights": N_("I am not allowed to post that there"),
}


def keyboard(buttons: Buttons) -> InlineKeyboardMarkup | None:
    rows = [[_key(button) for button in row] for row in buttons if row]
    return InlineKeyboardMarkup(rows) if rows else None


def _key(button: Button) -> InlineKeyboardButton:
    return InlineKeyboardButton(
        button.label,
        url=button.url or None,
        callback_data=button.data or None,
        copy_text=CopyTextButton(button.copies) if button.copies else None,
        style=_STYLES.get(button.colour or ""),
    )


def answering(place: Place, message_id: int | None) -> ReplyParameters | None:
    """In a group, an answer quotes its question."""
    if place.is_group and message_id:
        return ReplyParameters(message_id, allow_sending_without_reply=True)
    return None


def says(error: TelegramError, *phrases: str) -> bool:
    return any(phrase in error.message.lower() for phrase in phrases)


def plain_refusal(error: TelegramError) -> str:
    known = (why for sign, why in _REASONS.items() if sign in error.message.lower())
    return next(known, f"Telegram said “{error.message}”")


def is_present(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


async def follow_upgrade(db: Session, old: int, new: int) -> None:
    if (group := await people.group(db, old)) and group.address != new:
        await people.save_group(db, replace(group, address=new))
        await outbox.forget_names(db, group.id)  # A supergroup numbers its messages afresh.


class Chats:
    def __init__(self, bot: Bot, database: Database, pacer: Pacer) -> None:
        self.bot, self.database, self.pacer = bot, database, pacer

    async def address(self, chat_id: int) -> int:
        if chat_id > 0:
            return chat_id
        async with self.database.session() as db:
            group = await people.group(db, chat_id)
        return group.address if group else chat_id

    async def once(self, chat_id: int, call: Call[Result]) -> Result:
        try:
            return await call(await self.address(chat_id))
        except RetryAfter as error:
            self.pacer.flooded(chat_id, flood_seconds(error))
            raise
        except ChatMigrated as error:
            async with self.database.session() as db:
                await follow_upgrade(db, chat_id, error.new_chat_id)
            return await call(error.new_chat_id)
        except NetworkError as error:
            if says(error, "too large"):  # The library takes a 413 for a passing fault.
                raise BadRequest(error.message) from error
            raise

    async def surely(self, chat_id: int, call: Call[Result], *, spaced: bool = False) -> Result:
        async def paced() -> Result:
            await self.pacer.wait(chat_id, spaced=spaced)
            return await self.once(chat_id, call)

        try:
            return await persistently("Sending", paced)
        except InvalidToken:
            await asyncio.Event().wait()  # Polling stops the bot; the reply stays in the outbox.
            raise
        except (BadRequest, Forbidden) as error:
            if isinstance(error, Forbidden) and chat_id < 0:
                await self._stop_serving(chat_id)
            raise UndeliverableError(plain_refusal(error)) from error

    async def _stop_serving(self, chat_id: int) -> None:
        async with self.database.session() as db:
            if group := await people.group(db, chat_id):
                await people.save_group(db, replace(group, served=False))

    async def send_text(
        self,
        address: int,
        place: Place,
        text: Styled,
        buttons: Buttons,
        *,
        silent: bool,
        answers: int | None,
    ) -> int:
        sent = await self.bot.send_message(
            chat_id=address,
            text=text.text,
            entities=text.entities(),
            reply_markup=keyboard(buttons),
            disable_notification=silent,
            message_thread_id=place.topic_id or None,
            reply_parameters=answering(place, answers),
            link_preview_options=_NO_PREVIEW,
        )
        return sent.message_id

    async def edit_text(
        self, address: int, message_id: int, text: Styled, buttons: Buttons
    ) -> None:
        try:
            await self.bot.edit_message_text(
                text.text,
                address,
                message_id,
                entities=text.entities(),
                reply_markup=keyboard(buttons),
                link_preview_options=_NO_PREVIEW,
            )
        except BadRequest as error:
            if not says(error, "not modified"):
                raise
