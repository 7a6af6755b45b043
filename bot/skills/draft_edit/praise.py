"""A kind word about the page just shown. The model has not seen the page, so the host answers."""

import re
from collections.abc import Sequence

from bot.core.record import Handling
from bot.core.reply import Reply
from bot.core.request import Request
from bot.core.route import Route
from bot.core.translation import _
from bot.language.phrasing import is_question, tidy
from bot.pages.edit.requests import Edit, Remark
from bot.pages.lexicon import says
from bot.pages.telling import tells_a_fact
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn

_LONGEST = 200
_MISTAKEN_FOR = ("chat", "revise", "edit_page", "send_it", "send_draft", "save_note", "search")


async def answer(turn: Turn, requests: Sequence[Request]) -> Outcome | None:
    """Both taggers must have found nothing to do in it."""
    text = tidy(turn.text)
    is_kind = says("praise", text)
    if len(text) > _LONGEST or not (is_kind or says("of_the_result", text)):
        return None
    if says("more_than_praise", text):
        return None
    if any(each.kind() not in _MISTAKEN_FOR for each in requests) or re.search(r"\d|[\"“]", text):
        return None
    if is_question(turn.text) or tells_a_fact(turn.text):
        return None
    if not all(type(each) in (Remark, Edit) for each in await turn.host.edits_in(turn.text)):
        return None
    await turn.open_draft(turn.conversation.draft_id)
    said = _("Tell me if there is anything else to change.")
    said = f"{_('Glad you like it.')} {said}" if is_kind else said
    return Outcome([Reply(said)], Handling.CONVERSATION, route=Route.CHAT)
