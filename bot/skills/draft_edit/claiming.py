"""A message that only the open page can show to be an edit: "Larry has left, take him off"."""

import re
from collections.abc import Sequence
from functools import partial

from bot.core.request import Request
from bot.core.route import Layer, Route
from bot.media.apart import run_apart
from bot.pages.edit.corrections import in_sequence
from bot.pages.edit.joining import wishes_of
from bot.pages.edit.requests import (
    AddPart,
    Edit,
    LinkPart,
    MovePart,
    RemovePart,
    Restyle,
    SetWords,
)
from bot.pages.edit.wish import IT
from bot.skills.draft_edit import editing
from bot.skills.drafts import delivery
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn

_OF_THE_PAGE = (Route.DRAFT_NEW, Route.DRAFT_EDIT, Route.DRAFT_UNDO)
_RECENT_SECONDS = 3600
_MISTAKEN_FOR = (Route.CHAT, Route.SEARCH, Route.TODO, Route.NOTE, Route.ACTION)
_ELSEWHERE = re.compile(
    r"(?i)\b(?:(?!the |price )\w+ list|to-?do|notes?|remind\w*|remember|draft|files?|workspace)\b"
)


async def instead(turn: Turn, requests: Sequence[Request], by: str) -> Outcome | None:
    """Straight after work on a page, words that name what is on it outweigh the tagger's guess."""
    previous, draft_id = turn.conversation.previous, turn.conversation.draft_id
    if not (draft_id and previous and previous.route in _OF_THE_PAGE and by == Layer.CLASSIFIER):
        return None
    if turn.now.timestamp() - turn.conversation.draft_touched_at > _RECENT_SECONDS:
        return None
    if any(each.route not in _MISTAKEN_FOR for each in requests) or turn.message.part:
        return None
    if len(turn.text) > editing.LONGEST_REQUEST or _ELSEWHERE.search(turn.text):
        return None
    # Talk is full of colours and sizes, so there a style does not count.
    is_talk = any(each.kind() == "chat" for each in requests)
    kinds = (
        Edit,
        SetWords,
        AddPart,
        RemovePart,
        MovePart,
        LinkPart,
        *(() if is_talk else (Restyle,)),
    )
    edits = in_sequence(await turn.host.edits_in(turn.text))
    if not all(type(each) in kinds for each in edits) or (is_talk and type(edits[0]) is Edit):
        return None
    html = (await delivery.load(turn, draft_id)).page.html
    is_there = await run_apart(partial(_are_on, html, edits), what="that page", warm=True)
    return await editing.edit(turn) if is_there else None


def _are_on(html: str, edits: Sequence[Edit]) -> bool:
    # Imported here to keep the parsers out of the bot's start-up.
    from bot.pages.edit.glance import Glance
    from bot.pages.outline import Outline
    from bot.pages.page import Page

    page = Glance(Outline(Page(html)))
    return all(
        page.says(wish.other)
        if wish.kind in ("replace", "remove_text")
        else wish.kind in ("recolour", "restate", "set_value")
        or (wish.where != IT and page.role(wish.where) not in (None, "page", "text", "list"))
        for wish in wishes_of(edits, page)
    )
