"""Who gets in. An update leaves here as a message for the assistant, a short notice, or nothing."""

import logging
import secrets
from collections.abc import Callable, Collection
from dataclasses import replace

import telegram

from bot.core.front import Parcel
from bot.core.message import HOST, Message, Place, Role, Sender
from bot.core.reply import Reply
from bot.core.translation import _, speaking
from bot.telegram.chats import follow_upgrade, is_present
from bot.telegram.reading import Reading, language_of, read, replied_to, topic_of
from storage import outbox, people
from storage.database import Session
from storage.people import Group, Person

log = logging.getLogger(__name__)

_PAIRING_SECONDS = 24 * 3600
_FIRST_SUPERGROUP_ID = -(10**12)


class Access:
    def __init__(
        self,
        me: telegram.User,
        owners: Collection[int],
        commands: Collection[str],
        answer_tap: Callable[[str, str], None],
    ) -> None:
        self._me, self._owners, self._commands, self._answer_tap = me, owners, commands, answer_tap
        self._album_for_me: str | None = None
        self.posted_notice = False

    async def pairing_code(self, db: Session, now: float) -> str | None:
        """A fresh code that makes its user the owner, while there is none."""
        await people.withdraw_invitations(db, Role.OWNER)
        if self._owners or await people.with_role(db, Role.OWNER):
            return None
        code = secrets.token_urlsafe(16)
        await people.invite(db, code, Role.OWNER, now + _PAIRING_SECONDS)
        return code

    async def admit(self, db: Session, update: telegram.Update, now: float) -> Message | None:
        language = language_of(update.effective_user)
        with speaking(language):
            message = await self._admit(db, update, now)
        return message and replace(message, language=language)

    async def _admit(self, db: Session, update: telegram.Update, now: float) -> Message | None:
        if update.my_chat_member:
            return await self._membership_changed(db, update.my_chat_member)
        if update.callback_query:
            return await self._tapped(db, update.callback_query, now)
        source = update.message or update.edited_message
        if source is None or source.from_user is None:
            return None
        if source.migrate_to_chat_id or source.migrate_from_chat_id:
            here = source.chat.id
            old, new = source.migrate_from_chat_id or here, source.migrate_to_chat_id or here
            await follow_upgrade(db, old, new)
            return None
        # Two bots would answer each other for ever. Behind a `sender_chat` there is a person.
        if source.from_user.is_bot and not source.sender_chat:
            return None
        if source.chat.type == telegram.Chat.PRIVATE:
            message = await self._in_private(db, source, source.from_user, now)
        else:
            message = await self._in_group(db, source, source.from_user)
        if message and update.edited_message:
            is_words = not (message.attachments or message.signal)
            return replace(message, signal="edited") if is_words else None
        return message

    async def _role(self, db: Session, user_id: int) -> Role | None:
        role = await people.role_of(db, user_id, self._owners)
        return Role(role) if role else None

    async def _read(
        self, db: Session, source: telegram.Message, chat_id: int, sender: Sender
    ) -> Reading | None:
        target = replied_to(source)
        ref = await outbox.ref_of(db, chat_id, target.message_id) if target else None
        return read(source, self._me, Place(chat_id, topic_of(source)), sender, ref)

    async def _in_private(
        self, db: Session, source: telegram.Message, user: telegram.User, now: float
    ) -> Message | None:
        role = await self._role(db, user.id) or await self._redeem(db, source, user, now)
        if role:
            reading = await self._read(db, source, user.id, Sender(user.id, user.first_name, role))
            return reading.message if reading else None
        known = await people.person(db, user.id)
        if known is None:
            await people.save_person(db, Person(user.id, "", people.STRANGER))
            log.info("Refused a stranger, user id %d.", user.id)
            await self._notice(
                db, user.id, _("Sorry, this is a private bot. Ask its owner for an invite.")
            )
        return None

    async def _redeem(
        self, db: Session, source: telegram.Message, user: telegram.User, now: float
    ) -> Role | None:
        command, _space, code = (source.text or "").partition(" ")
        if command != "/start" or not (role := await people.redeem(db, code.strip(), now)):
            return None
        await people.save_person(db, Person(user.id, user.full_name, role))
        log.info("User id %d joined as %s.", user.id, role)
        return Role(role)

    async def _in_group(
        self, db: Session, source: telegram.Message, user: telegram.User
    ) -> Message | None:
        chat = source.chat
        known = await people.group(db, chat.id)
        group = known or Group(chat.id, chat.id, chat.title or "", served=False)
        if known and chat.title and chat.title != known.title:
            await people.save_group(db, group := replace(known, title=chat.title))
        sender = await self._group_sender(db, user, source.sender_chat)
        reading = await self._read(db, source, group.id, sender)
        if reading is None or source.is_automatic_forward or not self._is_for_me(reading):
            return None
        # A link that adds the bot also sends "/start its-code", before or after the joining.
        by_link = reading.message.command == "start" and bool(reading.message.text)
        if group.served:
            return None if by_link else reading.message
        if sender.is_owner and reading.message.command in ("start", "enable"):
            return await self._serve(db, group, reading.message.place, sender)
        if (known is None and not by_link) or sender.is_owner:
            await self._decline(db, group)
        return None

    def _is_for_me(self, reading: Reading) -> bool:
        message = reading.message
        if reading.names_the_bot or message.command in self._commands:
            self._album_for_me = message.album or self._album_for_me
            return True
        return message.album is not None and message.album == self._album_for_me

    async def _group_sender(
        self, db: Session, user: telegram.User, disguise: telegram.Chat | None = None
    ) -> Sender:
        if disguise:
            return Sender(
                disguise.id, disguise.title or _("Anonymous"), Role.MEMBER, anonymous=True
            )
        return Sender(user.id, user.first_name, await self._role(db, user.id) or Role.MEMBER)

    async def _tapped(self, db: Session, tap: telegram.CallbackQuery, now: float) -> Message | None:
        user, source = tap.from_user, tap.message
        chat_id, sender = user.id, None
        if source and source.chat.type == telegram.Chat.PRIVATE:
            role = await self._role(db, user.id) if source.chat.id == user.id else None
            sender = Sender(user.id, user.first_name, role) if role else None
        elif source and (group := await people.group(db, source.chat.id)) and group.served:
            chat_id, sender = group.id, await self._group_sender(db, user)
        if source is None or sender is None or not tap.data:
            self._answer_tap(tap.id, _("Sorry, this is a private bot."))
            return None
        place = Place(chat_id, topic_of(source))
        return Message(
            place, sender, button=tap.data, message_id=source.message_id, tap_id=tap.id, sent_at=now
        )

    async def _membership_changed(
        self, db: Session, change: telegram.ChatMemberUpdated
    ) -> Message | None:
        chat = change.chat
        if chat.type not in (telegram.Chat.GROUP, telegram.Chat.SUPERGROUP):
            return None
        group = await people.group(db, chat.id) or Group(chat.id, chat.id, chat.title or "", False)
        if not is_present(change.new_chat_member):
            if group.address == chat.id:  # Leaving the old id is part of an upgrade.
                await people.save_group(db, replace(group, served=False))
        elif not is_present(change.old_chat_member) and not group.served:
            sender = await self._group_sender(db, change.from_user)
            if await self._may_be_an_upgrade(db, chat):
                await people.save_group(db, replace(group, served=sender.is_owner))
            elif sender.is_owner:
                return await self._serve(db, group, Place(group.id), sender)
            else:
                await self._decline(db, group)
        return None

    @staticmethod
    async def _may_be_an_upgrade(db: Session, chat: telegram.Chat) -> bool:
        """The bot may hear that it is in the supergroup before it hears which group that was."""
        is_new = chat.type == chat.SUPERGROUP and await people.group(db, chat.id) is None
        plain_groups = (g for g in await people.groups(db) if g.address > _FIRST_SUPERGROUP_ID)
        return is_new and any(group.title == chat.title for group in plain_groups)

    async def _serve(self, db: Session, group: Group, place: Place, sender: Sender) -> Message:
        await people.save_group(db, replace(group, served=True))
        return Message(place, sender, signal=f"joined:{self._me.username}")

    async def _decline(self, db: Session, group: Group) -> None:
        await people.save_group(db, group)
        text = _(
            "I'm a private bot. My owner can turn me on here with /enable@{username}.",
            username=self._me.username,
        )
        await self._notice(db, group.id, text)

    async def _notice(self, db: Session, chat_id: int, text: str) -> None:
        place = Place(chat_id)
        await outbox.add(db, chat_id, *Parcel(Reply(text), place, place, HOST).pack())
        self.posted_notice = True
