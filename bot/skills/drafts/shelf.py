"""A chat's drafts: list, open, close, rename and delete."""

import re

from bot.core.errors import PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, excerpt
from bot.core.translation import _, pgettext
from bot.language.gloss import glossed
from bot.skills import asking
from bot.skills.drafts import delivery, new
from bot.skills.drafts.requests import DeleteDraft, RenameDraft, ShowDraft
from bot.skills.everyday.paging import Page
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn
from storage import drafts
from storage.drafts import Draft

LONGEST_TITLE = 60


async def list_all(turn: Turn) -> Outcome:
    wanted = turn.numbers(1)[0] if turn.message.button else 0
    found = await drafts.in_chat(turn.db, turn.place.chat_id)
    page = Page(len(found), delivery.LISTED_AT_ONCE, wanted)
    shown, more = (
        found[page.items],
        page.buttons(
            "draft-list:{}", back=pgettext("button", "Newer"), on=pgettext("button", "Older")
        ),
    )
    text: list[str | Span] = [bold(_("Drafts"))]
    rows = []
    for draft in shown:
        state = (
            " · " + pgettext("state of a draft", "open")
            if draft.id == turn.conversation.draft_id
            else ""
        )
        text.append(f"\n• {draft.title} · {delivery.version_name(draft.version)}{state}")
        rows.append(
            [
                Button(excerpt(draft.title, 24), f"draft-open:{draft.id}"),
                Button(pgettext("button", "Rename"), f"draft-rename:{draft.id}"),
                Button(pgettext("button", "Delete"), f"draft-delete:{draft.id}"),
            ]
        )
    none = _("No drafts yet. Try “make a page for my bakery”, or send an .html file.")
    reply = Reply(text, [*rows, *more]) if found else Reply(none)
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, tool=delivery.TOOL, summary=_("listed the drafts"))


async def called(turn: Turn, words: str) -> Draft | None:
    """The latest draft whose title or request has all of these words."""
    wanted = set(re.findall(r"\w+", words.lower()))
    found = await drafts.requests(turn.db, turn.place.chat_id)
    for use_request in (False, True):
        for draft, request in found:
            if wanted <= set(re.findall(r"\w+", f"{draft.title} {request * use_request}".lower())):
                return draft
    return None


async def reopen(turn: Turn, draft_id: int) -> Outcome:
    await turn.queue(Lane.DRAFT)
    version = await delivery.load(turn, draft_id)
    return await delivery.show(turn, version, _("This draft is open. Tell me what to change."))


async def open_tapped(turn: Turn) -> Outcome:
    return await reopen(turn, *turn.numbers(1))


async def close(turn: Turn) -> Outcome:
    tapped = turn.numbers(1)[0] if turn.message.button else None
    await turn.queue(Lane.DRAFT)
    draft_id = turn.conversation.draft_id
    if draft_id is None or tapped not in (None, draft_id):
        return say(_("That draft is already closed.") if tapped else _("No draft is open."))
    draft = await _draft(turn, draft_id)
    await turn.open_draft(None)
    said = _("Closed {title}. It stays in /drafts.", title=draft.title)
    # Translators: completes “I …”.
    return _done(said, _("closed the draft"), undo=f"draft-open:{draft.id}")


async def set_aside(turn: Turn) -> Outcome:
    """Take back a new page that was not wanted: what was open before is open again."""
    draft_id, earlier_id = turn.numbers(2)
    await turn.queue(Lane.DRAFT)
    draft = await _draft(turn, draft_id)
    earlier = await drafts.get(turn.db, turn.place.chat_id, earlier_id)
    await turn.open_draft(earlier.id if earlier else None)
    return _done(
        _("I put {title} aside. It stays in /drafts.", title=draft.title),
        # Translators: completes “I …”.
        _("put the new page aside"),
    )


async def _meant(turn: Turn, name: str) -> Draft | None:
    if name:
        return await called(turn, name)
    says_draft = "draft" in glossed(turn.text, "page").lower()
    in_hand = turn.has_draft or delivery.quotes_draft(turn) or says_draft
    return (await delivery.addressed(turn)).draft if in_hand else None


async def show(turn: Turn, request: ShowDraft) -> Outcome | None:
    if request.name and turn.conversation.draft_id:
        site = await delivery.addressed(turn)
        if path := await delivery.page_named(site, request.words):
            return await delivery.look_at_page(turn, site, path)
    draft = await _meant(turn, request.name)
    return await reopen(turn, draft.id) if draft else None


async def delete(turn: Turn, request: DeleteDraft) -> Outcome | None:
    draft = await _meant(turn, request.name)
    return ask_to_delete(turn, draft) if draft else None


async def repair(turn: Turn) -> Outcome | None:
    meant, draft_id = await delivery.quoted(turn), turn.conversation.draft_id
    if not meant and draft_id and turn.conversation.turns_since_draft <= 2:
        meant = await delivery.load(turn, draft_id)
    return await new.repair(turn) if meant and meant.page.fault else None


async def rename_tapped(turn: Turn) -> Outcome:
    return await _ask_for_name(turn, await _draft(turn, *turn.numbers(1)))


async def _ask_for_name(turn: Turn, draft: Draft) -> Outcome:
    return await asking.ask_for(
        turn,
        RenameDraft(marks={"draft_id": [str(draft.id)]}),
        "to",
        _("What shall I call {title}?", title=draft.title),
        [Button(_("Keep the name"), f"draft-keep:{draft.id}")],
        never_mind=_("I left it as it is."),
    )


async def rename(turn: Turn, request: RenameDraft) -> Outcome:
    meant = delivery.load(turn, request.draft_id) if request.draft_id else delivery.addressed(turn)
    draft, title = (await meant).draft, " ".join(request.to.split()).strip('"“”')
    if not request.to:
        return await _ask_for_name(turn, draft)
    if not 0 < len(title) <= LONGEST_TITLE:
        raise PocketdeskError(_("A draft's name needs 1 to {most} characters.", most=LONGEST_TITLE))
    await drafts.rename(turn.db, draft, title)
    return _done(
        _("Renamed {old} to {new}. The page is unchanged.", old=draft.title, new=title),
        # Translators: completes “I …”.
        _("renamed the draft"),
    )


async def delete_tapped(turn: Turn) -> Outcome:
    return ask_to_delete(turn, await _draft(turn, *turn.numbers(1)))


def ask_to_delete(turn: Turn, draft: Draft) -> Outcome:
    _check_may_delete(turn)
    question = _("Delete {title} and all its versions? That can't be undone.", title=draft.title)
    if turn.services.settings.publish_to:
        question += " " + _("If it is published, it stays online until you take it down.")
    return say(
        question,
        [
            Button(_("Yes, delete it"), f"draft-erase:{draft.id}"),
            Button(_("Keep it"), f"draft-keep:{draft.id}"),
        ],
        status=Status.WAITING,
    )


async def erase(turn: Turn) -> Outcome:
    _check_may_delete(turn)
    (draft_id,) = turn.numbers(1)
    await turn.queue(Lane.DRAFT)
    draft = await _draft(turn, draft_id)
    await drafts.delete(turn.db, draft)
    reply = Reply(_("Deleted {title}.", title=draft.title), replaces=turn.message.message_id)
    # Translators: completes “I …”.
    return Outcome([reply], Handling.ACTION, tool=delivery.TOOL, summary=_("deleted a draft"))


async def keep(turn: Turn) -> Outcome:
    draft = await _draft(turn, *turn.numbers(1))
    await asking.close(turn, RenameDraft)
    return Outcome(
        [Reply(_("{title} stays as it is.", title=draft.title), replaces=turn.message.message_id)]
    )


def _check_may_delete(turn: Turn) -> None:
    if turn.place.is_group:  # It holds other people's work too.
        turn.require_owner()


async def _draft(turn: Turn, draft_id: int) -> Draft:
    return (await delivery.load(turn, draft_id)).draft


def _done(text: str, summary: str, undo: str | None = None) -> Outcome:
    return Outcome([Reply(text)], Handling.ACTION, tool=delivery.TOOL, summary=summary, undo=undo)
