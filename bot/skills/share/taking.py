import re
from dataclasses import replace

from bot.core.errors import PocketdeskError
from bot.core.translation import _
from bot.skills.drafts import delivery
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.share import names
from bot.skills.share.requests import SendDraft, SendUpdate, TakeBack
from bot.skills.share.sending import TOOL, ask_which, require_member, share
from bot.skills.turn import Turn
from storage import drafts, people
from storage.people import Group

_THEIRS = re.compile(r"\b(?:groups?|their|they|others|shared)\b", re.IGNORECASE)


async def _holders(turn: Turn) -> list[Group]:
    """The groups that have a copy of the open draft."""
    copies = await drafts.copies(turn.db, turn.conversation.draft_id or 0)
    return [g for g in await people.groups(turn.db) if any(c.chat_id == g.id for c in copies)]


async def send_update(turn: Turn, request: SendUpdate) -> Outcome | None:
    if not (groups := await _holders(turn)):
        return None
    only = "" if groups[1:] else groups[0].title
    return await share(turn, SendDraft(group=request.group if names.words(request.group) else only))


async def take_back(turn: Turn, request: TakeBack) -> Outcome | None:
    draft_id, groups = turn.conversation.draft_id, await _holders(turn)
    group = names.named(request.group or request.whose, groups)
    if not (draft_id and groups and (group or _THEIRS.search(request.words))):
        return None
    if group or len(groups) == 1:
        return await _take_back(turn, draft_id, (group or groups[0]).id)
    return await ask_which(turn, _("Which group's version?"), groups, f"share-back:{draft_id}")


async def tapped(turn: Turn) -> Outcome:
    return await _take_back(turn, *turn.numbers(2))


async def _take_back(turn: Turn, draft_id: int, group_id: int) -> Outcome:
    await turn.queue(Lane.DRAFT)
    mine = await delivery.load(turn, draft_id)
    group = await require_member(turn, await people.group(turn.db, group_id), "fetch it")
    copy = next((c for c in await drafts.copies(turn.db, draft_id) if c.chat_id == group.id), None)
    theirs = await drafts.version(turn.db, copy) if copy else None
    if theirs is None:
        raise PocketdeskError(_("{group} has no copy of this draft.", group=group.title))
    if theirs.page.files == mine.page.files:
        return say(_("Their version in {group} is the same as yours.", group=group.title))
    page = replace(theirs.page, request=mine.page.request)
    summary = _("took back the version from {group}", group=group.title)
    return await delivery.save_and_deliver(turn, mine, page, summary, tool=TOOL)
