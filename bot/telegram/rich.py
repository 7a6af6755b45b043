"""Reads a rich message, a tree of blocks that python-telegram-bot leaves unparsed, as text."""

from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import Any

Block = Mapping[str, Any]

# Whatever a block or a styled run is called, its words are under these keys.
_WORDS = ("summary", "text", "alternative_text", "button", "blocks", "buttons", "caption", "credit")
_MEDIA = {"photo": "photo", "document": "document", "audio": "audio", "voice_note": "voice"}
_UNREAD = (*_MEDIA, "video", "animation", "map")
_AROUND = {
    "code": "`{}`",
    "pre": "```\n{}\n```",
    "strikethrough": "~~{}~~",
    "superscript": "^({})",
    "subscript": "_({})",
}


def text_of(rich: Block) -> str:
    """Empty if it holds no words. Among words, each picture or file leaves a mark."""
    has_words = any(
        block.get("type") not in _UNREAD or block.get("caption") for block in _leaves(rich)
    )
    return _read(rich).strip() if has_words else ""


def media_in(rich: Block) -> list[dict[str, Any]]:
    """Each picture or file, as the field that an ordinary message would hold it in."""
    blocks = (block for block in _leaves(rich) if block.get("type") in _MEDIA)
    return [{_MEDIA[block["type"]]: block[block["type"]]} for block in blocks]


def _leaves(parent: Block) -> Iterator[Block]:
    for block in parent.get("blocks", ()):
        if block.get("type") in ("collage", "slideshow") and not block.get("caption"):
            yield from _leaves(block)
        else:
            yield block


def _read(node: Any) -> str:
    if isinstance(node, list):
        return "".join(map(_read, node))
    if not isinstance(node, Mapping):
        return node if isinstance(node, str) else ""
    kind = node.get("type", "")
    lines = [f"[{kind.replace('_', ' ')}, not read]"] * (kind in _UNREAD)
    lines += map(_item, node.get("items", ()))
    lines += (" | ".join(map(_read, row)) for row in node.get("cells", ()))
    lines += [f"${node['expression']}$"] if "expression" in node else []
    for key in _WORDS:
        value = node.get(key)
        lines += map(_read, value if value and key in ("blocks", "buttons") else [value])
    text = "\n".join(filter(None, lines))
    return _AROUND.get(kind, "{}").format(text) + address_after(text, node.get("url"))


def _item(item: Block) -> str:
    label = item.get("label", "")
    bullet = f"{label}{'.' * label.isalnum()}" if any(map(str.isalnum, label)) else "-"
    tick = "[x] " if item.get("is_checked") else ""
    return f"{bullet} {tick}{indent(_read(item), '  ').lstrip()}"


def address_after(words: str, url: str | None) -> str:
    """What to put after linked words, so that their address is not lost."""
    is_hidden = url and url.startswith("http") and words not in (url, url.rstrip("/"))
    return f" ({url})" if is_hidden else ""
