from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.core.translation import _
from bot.language.phrasing import best_matches, keywords
from bot.skills.drafts import delivery, shelf
from bot.skills.publishing.requests import OfADraft
from bot.skills.turn import Turn
from storage import drafts
from storage.drafts import Version

DRAFT_WORDS = frozenset({"page", "site", "website", "draft"})


def has_one_in_hand(turn: Turn) -> bool:
    return turn.has_draft or bool(delivery.quotes_draft(turn))


async def meant(turn: Turn, request: OfADraft) -> Version:
    """The draft in hand, once earlier edits are done, unless the request names another."""
    name = request.name or await _title_in(turn, request.words)
    if not name or has_one_in_hand(turn):
        in_hand = await delivery.addressed(turn)
        if not name or best_matches(name, [f"{in_hand.draft.title} {in_hand.page.request}"], str):
            return in_hand
    if draft := await shelf.called(turn, name):
        return await delivery.load(turn, draft.id)
    raise PocketdeskError(
        _("I have no draft called “{name}”. /drafts lists them.", name=excerpt(name))
    )


async def _title_in(turn: Turn, words: str) -> str:
    """A title is data that no reader knows, so it may be among the unmarked words."""
    said = set(keywords(words)) - DRAFT_WORDS
    titles = [draft.title for draft in await drafts.in_chat(turn.db, turn.place.chat_id)]
    found = [title for title in titles if set() < set(keywords(title)) - DRAFT_WORDS <= said]
    return max(found, key=len, default="")
