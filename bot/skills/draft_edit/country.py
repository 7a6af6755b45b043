"""The answer to "Which country is the WhatsApp number in?"."""

from bot.pages.edit.requests import SetWords
from bot.skills.draft_edit import editing
from bot.skills.drafts import delivery
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn


async def link_whatsapp(turn: Turn, request: delivery.NameCountry) -> Outcome:
    edits = [SetWords(fact="whatsapp", words=turn.text)]
    base = await delivery.addressed(turn)
    return await editing.carry_out(turn, base, turn.text, edits, (), request.country)
