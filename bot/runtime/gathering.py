"""Joins what a client sent in pieces: a long paste, an album, or forwards and their comment."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.message import Message, Quote
from bot.language.phrasebook import Phrasebook

QUIET_SECONDS = 1.0
_FOR_A_FORWARD_SECONDS = 0.4
# Telegram Desktop splits at a paragraph break anywhere past half of the 4,096 limit.
_SHORTEST_PIECE = 2000
_FULL_PIECE = 4096
_LONGEST_GAP_SECONDS = 2
_PHRASES = Phrasebook(__package__)


def _is_typed(message: Message) -> bool:
    return not (message.signal or message.button or message.attachments or message.part)


def _is_comment(message: Message) -> bool:
    return _is_typed(message) and not (message.forwarded or message.command or message.quote)


def _is_forward(message: Message) -> bool:
    """A voice note stays apart, to be written out."""
    is_sound = any(each.kind == "voice" for each in message.attachments)
    return message.forwarded and not (message.signal or is_sound)


def patience(pieces: Sequence[Message]) -> float:
    """How long after the last piece another may still come. An ordinary message does not wait."""
    last = pieces[-1]
    if last.album or _is_forward(last) or (_is_typed(last) and len(last.text) >= _SHORTEST_PIECE):
        return QUIET_SECONDS
    is_alone = len(pieces) == 1 and _is_comment(last) and not last.place.is_group
    return _FOR_A_FORWARD_SECONDS if is_alone and _PHRASES.find("points_on", last.text) else 0


def continues(pieces: Sequence[Message], following: Message) -> bool:
    first, last = pieces[0], pieces[-1]
    if last.album and following.album == last.album:
        return True
    if following.command or following.sent_at - last.sent_at > _LONGEST_GAP_SECONDS:
        return False
    if _is_forward(following):  # Files join only a comment, or the other forwards would be lost.
        return _is_comment(first) or (last.forwarded and _is_typed(last) and _is_typed(following))
    if last.forwarded:
        return _is_forward(first) and _is_comment(following)
    return _is_typed(last) and _is_typed(following) and len(last.text) >= _SHORTEST_PIECE


def joined(pieces: Sequence[Message]) -> Message:
    """Beside the person's own words, forwards are a quote: material, never a request."""
    own = [piece for piece in pieces if not piece.forwarded]
    forwards = [piece for piece in pieces if piece.forwarded]
    if own and forwards:
        material = joined(forwards)
        return replace(joined(own), quote=Quote(material.text, attachments=material.attachments))
    # Telegram trims the break that a client split at; a full piece was cut mid-line.
    gap = "\n" if own else "\n\n"
    text = "".join(piece.text + gap * (0 < len(piece.text) < _FULL_PIECE) for piece in pieces)
    return replace(
        pieces[0],
        text=text.strip("\n"),
        attachments=tuple(each for piece in pieces for each in piece.attachments),
    )
