"""A bare "remove the family pass" is about the open draft if that has something of the name."""

import re
from html import escape

from bot.core.request import Request
from bot.core.route import Route
from bot.skills.drafts import delivery
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn


class RemoveFromDraft(Request):
    quick = False
    name: str = ""


async def remove_if_there(turn: Turn, request: RemoveFromDraft) -> Outcome | None:
    if not (draft_id := turn.conversation.draft_id):
        return None
    page = (await delivery.load(turn, draft_id)).page
    named = re.compile(rf"(?i)> ?{re.escape(escape(request.name, quote=False))} ?<")
    if not any(named.search(page.at(path).html) for path in page.paths):
        return None
    return await turn.handle(turn.message, Route.DRAFT_EDIT)
