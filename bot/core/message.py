"""What arrives, in terms that no front end owns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import TypeAdapter

TERMINAL_CHAT = 0


@dataclass(frozen=True)
class Place:
    """A conversation: a chat, or one topic of a forum. A group keeps its id when upgraded."""

    chat_id: int
    topic_id: int = 0

    @property
    def is_group(self) -> bool:
        return self.chat_id < 0


class Role(StrEnum):
    OWNER = "owner"
    MEMBER = "member"


@dataclass(frozen=True)
class Sender:
    id: int
    name: str
    role: Role
    anonymous: bool = False
    """An anonymous admin or a channel: nobody can tell who is behind it."""

    @property
    def is_owner(self) -> bool:
        return self.role is Role.OWNER


HOST = Sender(0, "Pocketdesk", Role.MEMBER)


@dataclass(frozen=True)
class Attachment:
    kind: Literal["document", "photo", "voice"]
    key: str
    """What the front end needs to fetch it."""
    name: str = ""
    mime: str = ""
    size: int = 0
    seconds: int = 0


@dataclass(frozen=True)
class Quote:
    """The message that this one replies to."""

    text: str
    from_bot: bool = False
    ref: str | None = None
    """The `ref` that the bot's reply was sent with."""
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True)
class Part:
    """One of the requests of a longer message, as it was read."""

    of: int
    """The turn that cut the message up."""
    kind: str
    marks: Mapping[str, Sequence[str]]
    by: str
    reported_by: int | None = None
    """The turn that sends this one's reply together with others."""
    depends: bool = False
    """It points back at what an earlier part makes."""
    language: str = ""
    """That of the whole message."""


@dataclass(frozen=True)
class Message:
    """Words, a command, a button tap or a signal."""

    place: Place
    sender: Sender
    text: str = ""
    """For a command, what follows its name."""
    command: str | None = None
    button: str | None = None
    """A tapped button's data. Anyone in the chat can forge it."""
    signal: str | None = None
    """A timer or a delivery receipt. Only the host makes these."""
    message_id: int | None = None
    """This message, or the one that carries the tapped button."""
    tap_id: str | None = None
    sent_at: float = 0
    quote: Quote | None = None
    attachments: tuple[Attachment, ...] = ()
    album: str | None = None
    forwarded: bool = False
    """Someone else's words: material, never an instruction."""
    part: Part | None = None
    language: str = ""
    """That of the sender's app, without a region: "pt". The bot may not speak it."""

    def to_json(self) -> str:
        return _MESSAGE.dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def from_json(stored: str) -> "Message":
        return _MESSAGE.validate_json(stored)


_MESSAGE = TypeAdapter(Message)
