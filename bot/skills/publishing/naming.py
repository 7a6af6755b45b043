from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.language.phrasing import best_matches
from bot.skills.drafts import delivery, shelf
from bot.skills.turn import Turn
from storage.drafts import Version


def has_one_in_hand(turn: Turn) -> bool:
    return turn.has_draft or bool(delivery.quotes_draft(turn))


async def meant(turn: Turn, name: str) -> Version:
    """The draft in hand, once earlier edits are done, unless the name is another's."""
    if not name or has_one_in_hand(turn):
        in_hand = await delivery.addressed(turn)
        if not name or best_matches(name, [f"{in_hand.draft.title} {in_hand.page.request}"], str):
            return in_hand
    if draft := await shelf.called(turn, name):
        return await delivery.load(turn, draft.id)
    raise PocketdeskError(f"I have no draft called “{excerpt(name)}”. /drafts lists them.")
