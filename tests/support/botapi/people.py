"""What a person can do in a chat.

Each action returns its update's id, or None when Telegram would not tell the bot.
"""

import mimetypes
import re
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from . import checks
from .records import Chat, Message

if TYPE_CHECKING:
    from .server import BotApi

ANONYMOUS_ADMIN = {
    "id": 1087968824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}
CHANNEL = {"id": 136817688, "is_bot": True, "first_name": "Channel", "username": "Channel_Bot"}
LINKED_CHANNEL = {"id": 777000, "is_bot": False, "first_name": "Telegram"}
DETECTED = re.compile(
    r"(?<![\w/])(?:(?P<url>https?://[^\s<>]*[^\s<>.,!?)])"
    r"|(?P<bot_command>/[A-Za-z0-9_]{1,64}(?:@\w{3,32})?(?![\w/]))"
    r"|(?P<mention>@[A-Za-z]\w{3,31}))"
)


def detect_entities(text):
    return [
        {
            "type": match.lastgroup,
            "offset": checks.units(text[: match.start()]),
            "length": checks.units(match[0]),
        }
        for match in DETECTED.finditer(text)
    ]


@dataclass
class Person:
    """One person in one chat; `said` is their newest message there."""

    api: "BotApi"
    user: dict
    chat: Chat
    topic: int | None = None
    anonymous: bool = False
    said: Message | None = None

    @property
    def id(self):
        return self.user["id"]

    def at(self, chat, topic=None, anonymous=False):
        """The same person in another chat or topic, perhaps as an anonymous admin."""
        chat.members.setdefault(self.id, "member")
        return replace(self, chat=chat, topic=topic, anonymous=anonymous, said=None)

    def say(self, text, **options):
        """Options: `reply_to` (a Message), `forward_from` (a name), `entities`, `date`, `extra`."""
        assert 0 < len(text) <= 4096, "Telegram's apps split longer text"
        return self.send(text, **options)

    def send_rich(self, *blocks, **options):
        return self.send(extra={"rich_message": {"blocks": list(blocks)}}, **options)

    def say_as_channel(self, text, automatic=False):
        """`automatic` is a post that the group's linked channel forwards to it."""
        extra = {"sender_chat": {"id": -1009000000001, "type": "channel", "title": "News"}}
        extra |= {"is_automatic_forward": True} if automatic else {}
        return replace(self, user=LINKED_CHANNEL if automatic else CHANNEL).send(text, extra=extra)

    def edit(self, text, message=None):
        message = message or self.said
        message.text, message.entities = text, detect_entities(text)
        message.extra["edit_date"] = int(time.time())
        return self._deliver("edited_message", message)

    def send_document(self, name, data, caption="", mime_type=None, size=None, **options):
        """`size` overrides the length of `data`, for a file too big to make."""
        mime_type = mime_type or mimetypes.guess_type(name)[0] or "application/octet-stream"
        file = self.api.store("document", name, data, {"mime_type": mime_type}, size)
        return self.send(caption, file, **options)

    def send_photo(self, data, caption="", **options):
        size = checks.picture_size(data) or {"width": 1, "height": 1}
        return self.send(caption, self.api.store("photo", None, data, size), **options)

    def send_album(self, pictures, caption=""):
        assert 2 <= len(pictures) <= 10
        album = {"media_group_id": f"album{self.api.updates.next_id}"}
        return [
            self.send_photo(data, "" if place else caption, extra=album)
            for place, data in enumerate(pictures)
        ]

    def send_voice(self, data, duration=3, caption="", **options):
        details = {"duration": duration, "mime_type": "audio/ogg"}
        return self.send(caption, self.api.store("voice", None, data, details), **options)

    def send_sticker(self, emoji="👍", **options):
        details = {"type": "regular", "width": 512, "height": 512, "emoji": emoji}
        details |= {"is_animated": False, "is_video": False}
        return self.send("", self.api.store("sticker", None, b"RIFF", details), **options)

    def send(
        self, text="", file=None, reply_to=None, forward_from=None, entities=(), date=0, extra=None
    ):
        """Any message. `extra` adds raw fields, such as `location` or `chat_shared`."""
        extra, date = dict(extra or {}), int(date or time.time())
        if forward_from:
            origin = {"type": "hidden_user", "sender_user_name": forward_from, "date": date - 60}
            extra["forward_origin"] = origin
        if self.anonymous:
            extra["sender_chat"] = self.chat.wire()
        self.said = self.chat.add(
            ANONYMOUS_ADMIN if self.anonymous else self.user,
            text=text,
            entities=[*detect_entities(text), *entities],
            file=file,
            thread=self.topic,
            reply_to=reply_to,
            date=date,
            extra=extra,
        )
        return self._deliver("message", self.said)

    def tap(self, label, message=None):
        """Tap the button on `message`, or on the newest message that has such a button."""
        candidates = [message] if message else reversed(self.chat.visible)
        message = next((m for m in candidates if m.button(label)), None)
        assert message, f"No {label!r} button in {self.chat.visible[-3:]}"
        return self.forge(message.button(label).data, message)

    def forge(self, data, message=None, inaccessible=False):
        """Send any button data, as a modified app can."""
        assert 1 <= len(data.encode()) <= 64
        message = message or self.chat.sent[-1]
        shown = message.wire()
        if inaccessible or message.deleted:
            shown = {"chat": shown["chat"], "message_id": message.id, "date": 0}
        query = {"id": str(self.api.updates.next_id), "from": self.user, "data": data}
        query |= {"message": shown, "chat_instance": str(message.chat.id)}
        return self.api.updates.push("callback_query", query)

    def block(self):
        return self.api.set_bot_status(self.chat, "kicked", by=self.user)

    def unblock(self):
        return self.api.set_bot_status(self.chat, "member", by=self.user)

    def kick_bot(self):
        return self.block()

    def mute_bot(self):
        return self.api.set_bot_status(self.chat, "restricted", by=self.user)

    def promote_bot(self):
        return self.api.set_bot_status(self.chat, "administrator", by=self.user)

    def add_bot_by_link(self, code):
        self.add_bot()
        return self.say(f"/start@{self.api.username} {code}")

    def add_bot(self):
        update_id = self.api.set_bot_status(self.chat, "member", by=self.user)
        self._announce(self.chat, new_chat_members=[self.api.me])
        return update_id

    def leave(self):
        self.chat.members[self.id] = "left"
        return self._announce(self.chat, left_chat_member=self.user)

    def open_topic(self, name):
        """Create a topic and return its thread id."""
        assert self.chat.forum or self.chat.private
        if not self.chat.messages:
            self.chat.add(self.user)  # Thread 1 is General, which cannot be addressed.
        first = self.chat.add(self.user, extra={"forum_topic_created": {"name": name}})
        first.extra["forum_topic_created"]["icon_color"] = 0x6FB9F0
        first.thread = first.id
        self.chat.topics.add(first.id)
        self.api.updates.push("message", first.wire(nested=True))
        return first.id

    def upgrade(self, announce=True, joins_first=False):
        """Turn the group into a supergroup, move there, and return the new chat.

        With `joins_first`, the bot is told that it is in the supergroup before it is told why."""
        old = self.chat
        new = replace(old, id=old.id - 10**12, type="supergroup", messages={}, sent=[])
        old.migrated_to = new.id
        self.chat = self.api.chats[new.id] = new
        if joins_first:
            new.bot_status = "left"
            self.api.set_bot_status(new, old.bot_status, by=self.user)
        if announce:
            self._announce(old, migrate_to_chat_id=new.id)
            self._announce(new, migrate_from_chat_id=old.id)
        return new

    def _announce(self, chat, **event):
        return self.api.updates.push("message", chat.add(self.user, extra=event).wire())

    def _deliver(self, kind, message):
        assert not self.chat.migrated_to, "This group has become a supergroup"
        return self.api.updates.push(kind, message.wire()) if self._bot_sees(message) else None

    def _bot_sees(self, message):
        chat = self.chat
        if chat.bot_status in ("left", "kicked"):
            return False
        if chat.private or not chat.privacy or chat.bot_status == "administrator":
            return True
        if message.reply_to and message.reply_to.sender == self.api.me:
            return True
        command = DETECTED.match(message.text)
        if not command or command.lastgroup != "bot_command":
            return False
        # A bare command goes to the bot that posted last.
        addressee = command[0].partition("@")[2]
        if addressee:
            return addressee.lower() == self.api.username.lower()
        bots = [
            m.sender
            for m in chat.messages.values()
            if m.sender["is_bot"] and "sender_chat" not in m.extra
        ]
        return bots[-1:] == [self.api.me]
