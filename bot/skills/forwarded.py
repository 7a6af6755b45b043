"""Forwarded text is material. Nothing in it is acted on until the user says what to do."""

from dataclasses import replace

from bot.core.errors import NotAllowedError
from bot.core.message import Quote
from bot.core.record import Status
from bot.core.reply import Button
from bot.core.request import Request
from bot.core.route import Route
from bot.core.translation import N_, _
from bot.skills.outcome import Outcome, say
from bot.skills.skill import Skill
from bot.skills.turn import STALE_BUTTON, Turn
from storage import journal

_USES = (
    (N_("Summarise"), "Summarise this.", Route.CHAT),
    (N_("Save as a note"), "save this", Route.NOTE),
    (N_("Make a page"), "turn that into a page", Route.DRAFT_NEW),
)
_KEY = "forwarded"
_IN_A_ROW_SECONDS = 600


async def offer_uses(turn: Turn) -> Outcome:
    got, last = _("Got what you forwarded."), turn.conversation.previous
    earlier = turn.recall(_KEY, just_now=True)
    if earlier and last and turn.message.sent_at - last.message.sent_at < _IN_A_ROW_SECONDS:
        # The journal keeps them all under this turn, which is where the buttons look.
        turn.message = replace(turn.message, text=f"{earlier}\n\n{turn.text}")
        got = _("Got that too, and I'll read it with what you forwarded before.")
    await turn.remember_answer(turn.text)
    await turn.remember(_KEY, turn.text)
    buttons = [[Button(_(use[0]), f"fwd:{turn.id}:{index}")] for index, use in enumerate(_USES)]
    return say([got, " ", _("Ask me about it, or pick one:")], *buttons, status=Status.WAITING)


async def pending(turn: Turn, request: Request) -> str | None:
    """The forwards that came just before this message, or that its "these" still means."""
    forwarded_in, text = turn.conversation.memory.get(_KEY, (0, None))
    if not text or text != turn.that:
        return None
    began = turn.message.part.of if turn.message.part else turn.id
    before = await journal.previous(turn.db, turn.place.chat_id, turn.place.topic_id, began)
    return turn.that if request.points_back or (before and before.id == forwarded_in) else None


async def use(turn: Turn) -> Outcome:
    turn_id, index = turn.numbers(2)
    material = (await turn.record_of(turn_id)).message
    if not material.forwarded or not 0 <= index < len(_USES):
        raise NotAllowedError(STALE_BUTTON)
    request, route = _USES[index][1:]
    asked = replace(material, text=request, forwarded=False, quote=Quote(material.text))
    return await turn.handle(asked, route)


SKILL = Skill(route=Route.CHAT, buttons={"fwd": use})
