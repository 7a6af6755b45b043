"""Telegram's rules for text, entities, buttons and uploads."""

import io
import re
import time
from urllib.parse import urlsplit

from .records import Refusal

ENTITY_TYPES = {
    *("mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number"),
    *("bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre"),
    *("blockquote", "expandable_blockquote", "text_link", "text_mention"),
    *("custom_emoji", "date_time"),
}
ENTITY_NEEDS = {
    "text_link": "url",
    "text_mention": "user",
    "custom_emoji": "custom_emoji_id",
    "date_time": "unix_time",
}
BUTTON_ACTIONS = {"callback_data", "url", "copy_text", "switch_inline_query", "web_app"}
MEGABYTE = 1024 * 1024


def units(text):
    return len(text.encode("utf-16-le")) // 2


def message_text(params, too_long="message is too long"):
    if not params.get("text"):
        raise Refusal("message text is empty")
    text, entities = _formatted(params, "text", "entities")
    if not text:
        raise Refusal("text must be non-empty")
    if len(text) > 4096:
        raise Refusal(too_long)
    return text, entities


def caption(params):
    text, entities = _formatted(params, "caption", "caption_entities")
    if len(text) > 1024:
        raise Refusal("message caption is too long")
    return text, entities


def _formatted(params, text_key, entities_key):
    if params.get("parse_mode"):
        raise Refusal("this server takes entities, not parse_mode")
    text, entities = params.get(text_key, ""), params.get(entities_key, [])
    if len(text.encode()) > 32768:
        raise Refusal("text is too long")
    encoded = text.encode("utf-16-le")
    for entity in entities:
        _check_entity(entity, encoded)
    if sum(12 + len(e.get("url", "").encode()) for e in entities[:100]) > 9500:
        raise Refusal("ENTITIES_TOO_LONG")
    return _trimmed(text, entities[:100])


def _check_entity(entity, encoded):
    kind = entity.get("type")
    if kind not in ENTITY_TYPES:
        raise Refusal("can't parse MessageEntity: Unsupported type specified")
    if kind in ENTITY_NEEDS and ENTITY_NEEDS[kind] not in entity:
        raise Refusal(f"can't parse MessageEntity: Can't find field \"{ENTITY_NEEDS[kind]}\"")
    if kind == "text_link" and not _valid_url(entity["url"]):
        raise Refusal(f"entity URL '{entity['url']}' is invalid: Wrong HTTP URL")
    if kind == "date_time":
        _check_time(entity)
    start, end = entity["offset"], entity["offset"] + entity["length"]
    if start < 0 or end < start or 2 * end > len(encoded):
        raise Refusal(f"entity beginning at UTF-16 offset {start} ends after the end of the text")
    for edge in (start, end):
        if 2 * edge < len(encoded) and 0xDC <= encoded[2 * edge + 1] <= 0xDF:
            raise Refusal(f"entity has an edge in a middle of a UTF-16 symbol at offset {edge}")


def _check_time(entity):
    shape = entity.get("date_time_format", "")
    if not re.fullmatch(r"r|w?[dD]?[tT]?", shape):
        raise Refusal("ENTITY_DATE_FORMAT_INVALID")
    if not 0 <= entity["unix_time"] <= time.time() + 1098 * 86400:
        raise Refusal("ENTITY_DATE_INVALID")
    if entity["length"] > (31 if shape else 127):
        raise Refusal("ENTITY_DATE_TOO_LONG")


def _valid_url(url):
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        host = parts.port != 0 and re.fullmatch(r"[\w-]+(\.[\w-]+)+\.?", parts.hostname or "")
    except ValueError:
        return False
    web = parts.scheme in ("http", "https") and host
    return web or parts.scheme == "tg"


def _trimmed(text, entities):
    """White space goes from both ends, except where an entity starts in it."""
    text = text.rstrip(" \t\r\n")
    cut = min([len(text) - len(text.lstrip(" \t\r\n")), *(e["offset"] for e in entities)])
    size = units(text)
    moved = [
        e | {"offset": e["offset"] - cut, "length": min(e["length"], size - e["offset"])}
        for e in entities
    ]
    return text[cut:], [e for e in moved if e["length"] > 0]


def markup(params, chat):
    keyboard = params.get("reply_markup")
    if not keyboard or keyboard.get("inline_keyboard") == []:
        return None
    buttons = [button for row in keyboard.get("inline_keyboard", []) for button in row]
    if len(buttons) > 100:
        raise Refusal("reply markup is too long")
    for button in buttons:
        _check_button(button)
    keys = [key for row in keyboard.get("keyboard", []) for key in row if isinstance(key, dict)]
    if not chat.private and any("request_chat" in key for key in keys):
        raise Refusal("chats can be requested in private chats only")
    return keyboard


def _check_button(button):
    if not button.get("text"):
        raise Refusal("can't parse inline keyboard button: Can't find field \"text\"")
    if not BUTTON_ACTIONS & button.keys():
        raise Refusal("text buttons are unallowed in the inline keyboard")
    if "copy_text" in button and not 1 <= len(button["copy_text"]["text"]) <= 256:
        raise Refusal("BUTTON_COPY_TEXT_INVALID")
    if "callback_data" in button and not 1 <= len(button["callback_data"].encode()) <= 64:
        raise Refusal("BUTTON_DATA_INVALID")
    if "url" in button and not _valid_url(button["url"]):
        raise Refusal("BUTTON_URL_INVALID")
    if button.get("style") not in (None, "danger", "success", "primary"):
        raise Refusal("can't parse inline keyboard button: invalid button style specified")


def commands(menu):
    if len(menu) > 100:
        raise Refusal("BOT_COMMANDS_TOO_MUCH")
    for item in menu:
        if not re.fullmatch(r"[a-z0-9_]{1,32}", item["command"]):
            raise Refusal("BOT_COMMAND_INVALID")
        if not 1 <= len(item["description"]) <= 256:
            raise Refusal("BOT_COMMAND_DESCRIPTION_INVALID")
    return menu


def description(text, longest):
    if len(text) > longest:
        raise Refusal("BOT_DESC_INVALID")
    return text


def upload(kind, data):
    if not data:
        raise Refusal("file must be non-empty")
    if len(data) > 50 * MEGABYTE:
        raise Refusal("Request Entity Too Large", 413)
    if kind != "photo":
        return {}
    if len(data) > 10 * MEGABYTE:
        raise Refusal("file is too big for a photo")
    size = picture_size(data)
    if size is None:
        raise Refusal("IMAGE_PROCESS_FAILED")
    if sum(size.values()) > 10_000 or max(size.values()) > 20 * min(size.values()):
        raise Refusal("PHOTO_INVALID_DIMENSIONS")
    return size


def picture_size(data):
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as picture:
            return {"width": picture.width, "height": picture.height}
    except OSError:
        return None


def file_name(name):
    """The name that the receiver sees."""
    name = re.split(r"[/\\]", name)[-1]
    name = "".join(
        c if c.isalnum() or (c.isascii() and c not in "<>:\"|?*&'`") else " " for c in name
    )
    stem, dot, extension = name.lstrip(". ").rpartition(".")
    return f"{stem[:64].strip()}.{extension[:16]}" if dot else extension[:64].strip()
