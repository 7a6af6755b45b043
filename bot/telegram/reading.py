"""Reads a Telegram message into the assistant's own terms."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

import telegram

from bot.core.message import Attachment, Message, Place, Quote, Sender
from bot.core.translation import N_
from bot.telegram import rich

_COMMAND = re.compile(r"/([A-Za-z0-9_]{1,64})(?:@(\w+))?(?:\s+|$)")
_RICH = "rich_message"
# Translators: this kind of message and those that follow complete “I can't read …”.
_UNSUPPORTED = {
    "sticker": N_("stickers"),
    "animation": N_("GIFs"),
    "video": N_("videos"),
    "location": N_("locations"),
    "contact": N_("contacts"),
    "poll": N_("polls"),
    "dice": N_("dice"),
    "story": N_("stories"),
    "game": N_("games"),
    "checklist": N_("checklists"),
    "paid_media": N_("paid media"),
    "invoice": N_("invoices"),
    "giveaway": N_("giveaways"),
}
_UNKNOWN_KIND = N_("that kind of message")


@dataclass(frozen=True)
class Reading:
    message: Message
    names_the_bot: bool
    """By a mention, a reply, or a command with its username."""


def topic_of(source: telegram.MaybeInaccessibleMessage) -> int:
    """A thread id alone may be a mere chain of replies."""
    if isinstance(source, telegram.Message) and source.is_topic_message:
        return source.message_thread_id or 0
    return 0


def language_of(user: telegram.User | None) -> str:
    """Without its region: "pt-br" gives "pt"."""
    return (user.language_code or "").partition("-")[0].lower() if user else ""


def replied_to(source: telegram.Message) -> telegram.Message | None:
    """In a topic, a message that replies to nothing points at the topic's creation."""
    target = source.reply_to_message
    return None if target is None or target.forum_topic_created else target


def _attachments(source: telegram.Message) -> tuple[Attachment, ...]:
    if (blocks := source.api_kwargs.get(_RICH)) and not rich.text_of(blocks):
        bare = {"message_id": source.message_id, "date": 0, "chat": source.chat.to_dict()}
        parts = (telegram.Message.de_json(bare | field) for field in rich.media_in(blocks))
        return tuple(each for part in parts for each in _attachments(part))
    if source.photo:
        largest = max(source.photo, key=lambda size: size.width * size.height)
        size = largest.file_size or 0
        return (Attachment("photo", largest.file_id, "photo.jpg", "image/jpeg", size),)
    if sound := source.voice or source.audio or source.video_note:
        length = sound.duration
        seconds = int(length.total_seconds()) if isinstance(length, timedelta) else length
        mime, size = getattr(sound, "mime_type", None) or "", sound.file_size or 0
        return (Attachment("voice", sound.file_id, "voice.ogg", mime, size, seconds),)
    if (file := source.document) and not source.animation:
        name, mime = file.file_name or "file", file.mime_type or ""
        return (Attachment("document", file.file_id, name, mime, file.file_size or 0),)
    return ()


def _typed(source: telegram.Message) -> str:
    """The text with what clients turn into entities: backticks, and the addresses behind words."""
    if not (source.text or source.caption):
        return rich.text_of(source.api_kwargs.get(_RICH, {}))
    units = (source.text or source.caption or "").encode("utf-16-le", "surrogatepass")
    marks: list[tuple[int, str]] = []
    for entity in source.entities or source.caption_entities:
        start, end = entity.offset * 2, (entity.offset + entity.length) * 2
        if entity.type == entity.CODE:
            marks += [(start, "`"), (end, "`")]
        elif entity.type == entity.PRE:
            marks += [(start, "```\n"), (end, "\n```")]
        else:
            words = units[start:end].decode("utf-16-le", "replace")
            marks.append((end, rich.address_after(words, entity.url)))
    for at, mark in sorted(marks, key=lambda each: each[0])[::-1]:
        units = units[:at] + mark.encode("utf-16-le", "surrogatepass") + units[at:]
    return units.decode("utf-16-le", "replace")


def _quote(source: telegram.Message, me: telegram.User, ref: str | None) -> Quote | None:
    selected = source.quote.text if source.quote else ""
    if not (target := replied_to(source)):
        return Quote(selected) if selected else None
    from_bot = target.from_user is not None and target.from_user.id == me.id
    whole = (target.text or target.caption or "") if from_bot else _typed(target)
    return Quote(selected or whole, from_bot, ref, _attachments(target))


def read(
    source: telegram.Message, me: telegram.User, place: Place, sender: Sender, ref: str | None
) -> Reading | None:
    """None for what is not a person's message to this bot, such as a service message."""
    forwarded = source.forward_origin is not None
    text, quote = _typed(source), _quote(source, me, ref)
    named, command = bool(quote and quote.from_bot), None
    if not forwarded and (found := _COMMAND.match(text)):
        if found[2] and found[2].lower() != (me.username or "").lower():
            return None
        command, text, named = found[1].lower(), text[found.end() :], named or bool(found[2])
    elif not forwarded and place.is_group:
        bare, mentions = re.subn(rf"(?<!\w)@{me.username}\b[,:]? ?", "", text, flags=re.IGNORECASE)
        if mentions:
            text, named = bare.strip(), True
            command = None if text or _attachments(source) else "help"
    message = Message(
        place,
        sender,
        text,
        command,
        message_id=source.message_id,
        sent_at=source.date.timestamp(),
        quote=quote,
        attachments=_attachments(source),
        album=source.media_group_id,
        forwarded=forwarded,
    )
    has_content = text or command or message.attachments
    kind = next((name for key, name in _UNSUPPORTED.items() if getattr(source, key, None)), None)
    if kind or (_RICH in source.api_kwargs and not has_content):
        signal = f"unsupported:{kind or _UNKNOWN_KIND}"
        return Reading(replace(message, signal=signal, album=None), named)
    return Reading(message, named) if has_content else None
