"""What the server remembers: chats, messages, files and calls."""

import time
from dataclasses import dataclass, field


class Refusal(Exception):
    """An `ok: false` answer."""

    def __init__(self, description, code=400, **parameters):
        prefix = {400: "Bad Request: ", 403: "Forbidden: ", 409: "Conflict: "}.get(code, "")
        self.description = prefix + description
        self.code = code
        self.parameters = parameters
        super().__init__(self.description)


@dataclass
class Call:
    method: str
    params: dict
    at: float = field(default_factory=time.monotonic)
    error: str | None = None
    fault: str | None = None


@dataclass(frozen=True)
class Button:
    text: str
    data: str | None = None
    url: str | None = None
    style: str | None = None
    copies: str | None = None


@dataclass
class File:
    kind: str
    name: str | None
    data: bytes = field(repr=False)
    id: str = field(repr=False)
    size: int
    details: dict = field(default_factory=dict, repr=False)

    def wire(self):
        body = {"file_id": self.id, "file_unique_id": f"u{self.id}", "file_size": self.size}
        body |= self.details
        if self.name and self.kind != "photo":
            body["file_name"] = self.name
        return [body] if self.kind == "photo" else body


@dataclass(eq=False)
class Message:
    """A message as it stands now. `text` is the caption when there is a file."""

    id: int
    chat: "Chat" = field(repr=False)
    sender: dict = field(repr=False)
    text: str = ""
    entities: list = field(default_factory=list, repr=False)
    markup: dict | None = field(default=None, repr=False)
    file: File | None = None
    silent: bool = False
    deleted: bool = False
    thread: int | None = None
    reply_to: "Message | None" = field(default=None, repr=False)
    earlier: list[str] = field(default_factory=list, repr=False)
    date: int = field(default_factory=lambda: int(time.time()), repr=False)
    at: float = field(default_factory=time.monotonic, repr=False)
    extra: dict = field(default_factory=dict, repr=False)

    @property
    def rows(self):
        return [
            [
                Button(
                    b["text"],
                    b.get("callback_data"),
                    b.get("url"),
                    b.get("style"),
                    b.get("copy_text", {}).get("text"),
                )
                for b in row
            ]
            for row in (self.markup or {}).get("inline_keyboard", [])
        ]

    @property
    def buttons(self):
        return [button for row in self.rows for button in row]

    def button(self, label):
        """The button with exactly this label, or else the first that contains it."""
        found = [b for b in self.buttons if b.text == label]
        found = found or [b for b in self.buttons if label in b.text]
        return found[0] if found else None

    def marked(self, kind):
        """The stretches of text that entities of this type cover."""
        units = self.text.encode("utf-16-le")
        return [
            units[2 * e["offset"] : 2 * (e["offset"] + e["length"])].decode("utf-16-le")
            for e in self.entities
            if e["type"] == kind
        ]

    def wire(self, nested=False):
        body = {"message_id": self.id, "date": self.date, "chat": self.chat.wire()}
        body |= {"from": self.sender, **self.extra}
        if self.file:
            body[self.file.kind] = self.file.wire()
        if self.text:
            body["caption" if self.file else "text"] = self.text
        if self.entities:
            body["caption_entities" if self.file else "entities"] = self.entities
        if self.buttons:
            body["reply_markup"] = self.markup
        if self.thread:
            body |= {"message_thread_id": self.thread, "is_topic_message": True}
        elif self.reply_to and self.chat.type == "supergroup" and not self.chat.forum:
            body["message_thread_id"] = self.reply_to.id
        # In a forum topic, a message that replies to nothing points at the topic's first message.
        target = self.reply_to or (self.chat.forum and self.chat.messages.get(self.thread))
        if target and not nested:
            body["reply_to_message"] = target.wire(nested=True)
        return body


@dataclass(eq=False)
class Chat:
    """`sent` holds the bot's messages, deleted ones too; `members` maps user id to status."""

    id: int
    type: str
    title: str
    forum: bool = False
    privacy: bool = True
    bot_status: str = "member"
    migrated_to: int | None = None
    hides_members: bool = False
    gone: bool = False
    members: dict[int, str] = field(default_factory=dict, repr=False)
    topics: set[int] = field(default_factory=set, repr=False)
    messages: dict[int, Message] = field(default_factory=dict, repr=False)
    sent: list[Message] = field(default_factory=list, repr=False)

    @property
    def private(self):
        return self.type == "private"

    @property
    def visible(self):
        return [message for message in self.sent if not message.deleted]

    @property
    def last(self):
        """The bot's newest message that is still there."""
        return next((m for m in reversed(self.sent) if not m.deleted), None)

    def add(self, sender, **fields):
        message = Message(len(self.messages) + 1, self, sender, **fields)
        self.messages[message.id] = message
        return message

    def wire(self):
        body = {"id": self.id, "type": self.type}
        body["first_name" if self.private else "title"] = self.title
        return body | ({"is_forum": True} if self.forum else {})
