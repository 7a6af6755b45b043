"""A message that only the open page can show to be an edit: "Larry has left, take him off"."""

import re
from collections.abc import Sequence
from functools import partial

from bot.core.request import Request
from bot.core.route import Layer, Route
from bot.language.phrasing import is_question
from bot.media.apart import run_apart
from bot.pages.edit import english
from bot.pages.edit.corrections import in_sequence
from bot.pages.edit.fields import unquoted
from bot.pages.edit.joining import wishes_of
from bot.pages.edit.requests import (
    AddPart,
    Edit,
    LinkPart,
    MovePart,
    RemovePart,
    Restyle,
    SetWords,
    SwapParts,
)
from bot.pages.edit.wish import IT
from bot.pages.lexicon import says
from bot.skills.draft_edit import editing, praise
from bot.skills.drafts import delivery
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn

_OF_THE_PAGE = (Route.DRAFT_NEW, Route.DRAFT_EDIT, Route.DRAFT_UNDO)
_RECENT_SECONDS, _MOST_PAGES = 3600, 13
_MISTAKEN_FOR = (Route.CHAT, Route.SEARCH, Route.TODO, Route.NOTE, Route.ACTION)
_ALSO_MISTAKEN_FOR = ("rename_draft", "take_down", "where_live", "send_it", "capabilities")
_KINDS = (Edit, SetWords, AddPart, RemovePart, MovePart, SwapParts, LinkPart, Restyle)
_A_WISH = re.compile(r"(?i)(?:can|could) (?:the|my|our|all)\b")
_A_PAGES_LIST = re.compile(r"(?i)\bthe (?!shopping|grocer|packing|to-?do|task|wish)\w+ list\b")
_ELSEWHERE = re.compile(
    r"(?i)\b(?:(?!the |price )\w+ list|to-?do|^notes?|(?-i:notes?)"
    r"|remind\w*|remember|draft|files?|workspace)\b"
)


async def instead(turn: Turn, requests: Sequence[Request], by: str) -> Outcome | None:
    """Straight after work on a page, words that name what is on it outweigh the tagger's guess."""
    previous, draft_id = turn.conversation.previous, turn.conversation.draft_id
    is_in_hand = previous and (
        previous.route in _OF_THE_PAGE
        or (previous.route is Route.CHAT and not turn.conversation.turns_since_draft)
    )
    if not (draft_id and is_in_hand) or turn.message.part:
        return None
    if turn.now.timestamp() - turn.conversation.draft_touched_at > _RECENT_SECONDS:
        return None
    if outcome := await praise.answer(turn, requests):
        return outcome
    others = [each for each in requests if each.route is not Route.DRAFT_EDIT]
    if (requests and not others) or not all(map(_may_be_an_edit, others)):
        return None
    gist = english.gist(turn.text, english.PART)
    # A rule takes "the Elsewhere list" for one of the person's own.
    if by != Layer.CLASSIFIER and not (_A_PAGES_LIST.search(gist) and len(requests) < 3):
        return None
    if len(turn.text) > editing.LONGEST_REQUEST or _ELSEWHERE.search(_A_PAGES_LIST.sub("", gist)):
        return None
    if is_question(turn.text) and not _A_WISH.match(turn.text):
        return None
    edits = in_sequence(await turn.host.edits_in(turn.text))
    if not all(type(each) in _KINDS for each in edits):
        return None
    is_talk = any(each.kind() == "chat" for each in requests)
    site = (await delivery.load(turn, draft_id)).page
    pages = [site.at(path).html for path in dict.fromkeys([site.path, *site.paths])][:_MOST_PAGES]
    is_there = await run_apart(
        partial(_are_on_any, pages, edits, is_talk, not requests), what="that page", warm=True
    )
    return await editing.edit(turn) if is_there else None


def _may_be_an_edit(request: Request) -> bool:
    return request.route in _MISTAKEN_FOR or request.kind() in _ALSO_MISTAKEN_FOR


def _are_on_any(pages: list[str], edits: Sequence[Edit], is_talk: bool, is_unsure: bool) -> bool:
    return any(_are_on(html, edits, is_talk, is_unsure) for html in pages)


def _are_on(html: str, edits: Sequence[Edit], is_talk: bool, is_unsure: bool) -> bool:
    # Imported here to keep the parsers out of the bot's start-up.
    from bot.pages.edit.glance import Glance
    from bot.pages.outline import Outline
    from bot.pages.page import Page

    page = Glance(Outline(Page(html)))
    # Talk is full of colours and sizes, so there a style needs the page's own words, or an order.
    styles = [each for each in edits if isinstance(each, Restyle)] if is_talk else []
    if not all(page.has_line(unquoted(s.part)) or says("orders_a_style", s.gist) for s in styles):
        return False
    wishes = wishes_of(edits, page)
    leans = [w for w in wishes[1:] if w.kind != "unclear" and w.where in ("", IT) and not w.other]
    facts = [wish for wish in wishes if is_unsure and wish.kind in ("fact", "row") and wish.value]
    borne_out = [page.bears_out(wish) for wish in wishes if wish not in (*leans, *facts)]
    return all(borne_out) or (is_unsure and any(borne_out))
