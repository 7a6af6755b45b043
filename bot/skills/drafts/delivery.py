"""What every skill that touches a draft needs: which version is meant, and sending the next."""

import re
from collections.abc import Sequence
from typing import Any

from bot.core.errors import PocketdeskError
from bot.core.message import Place
from bot.core.record import Handling, Status
from bot.core.reply import Button, File, Reply, bold
from bot.pages.browser import BrowserError
from bot.pages.compose.section import slug
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn
from storage import drafts, people
from storage.drafts import Change, Page, Version

TOOL = "drafts"
LISTED_AT_ONCE = 8
NO_DRAFT = "No draft is open. Ask me for a page, send an .html file, or pick one from /drafts."
DELETED = "That draft has been deleted. /drafts lists the others."
_REF = re.compile(r"draft:(\d+):(\d+)")


async def addressed(turn: Turn) -> Version:
    """Wait for the draft lane, and return the replied-to version, else the open draft's."""
    meant = await quoted(turn)
    await turn.queue(Lane.DRAFT)
    draft_id = meant.draft.id if meant else turn.conversation.draft_id
    if draft_id is None:
        raise PocketdeskError(NO_DRAFT)
    # A reply to what was the newest version follows the edits that were queued before it, so
    # that none is lost. Members of a group cannot know of each other's, so theirs always do.
    is_older = meant and meant.number != meant.draft.version and not turn.place.is_group
    return await load(turn, draft_id, meant.number if meant and is_older else None)


def quotes_draft(turn: Turn) -> re.Match[str] | None:
    quote = turn.message.quote
    return _REF.fullmatch(quote.ref or "") if quote else None


async def quoted(turn: Turn) -> Version | None:
    """Exactly the version that the message replies to."""
    match = quotes_draft(turn)
    return await load(turn, int(match[1]), int(match[2])) if match else None


async def load(turn: Turn, draft_id: int, number: int | None = None) -> Version:
    """A version of one of this chat's drafts, by default the current one."""
    draft = await drafts.get(turn.db, turn.place.chat_id, draft_id)
    if draft is None:
        raise PocketdeskError(DELETED)
    version = await drafts.version(turn.db, draft, number)
    if version is None:
        newest = max(await drafts.history(turn.db, draft))
        raise PocketdeskError(f"{draft.title} has no version {number}. Its newest is {newest}.")
    return version


async def picture_of(turn: Turn, html: str, top: int = 0) -> bytes | None:
    """None when there is no browser or it cannot show the page. Slow: call it before writing."""
    if not turn.services.browser.available:
        return None
    turn.progress.working()
    try:
        return await turn.services.browser.picture(html, top)
    except BrowserError:  # The browser has logged why.
        return None


def change(turn: Turn, summary: str) -> Change:
    return Change(summary, turn.sender.name, turn.now.timestamp())


async def save_and_deliver(
    turn: Turn,
    base: Version,
    page: Page | str,
    summary: str,
    *,
    remark: str = "",
    note: Any = None,
    picture: bytes | None = None,
    top: int = 0,
    tool: str = TOOL,
) -> Outcome:
    """Save `page` as the version after `base`, open its draft and send it.

    `summary` completes "I …" and is kept in the list of versions; `remark` is only for this
    caption. `note` is any JSON value, and comes back as `Version.note`. Without a ready
    `picture`, one is taken from `top` pixels down.
    """
    if isinstance(page, str):
        page = base.page.with_html(page)
    picture = picture or await picture_of(turn, page.html, top)
    await turn.db.begin()
    await load(turn, base.draft.id)  # Another topic of the chat may have deleted it meanwhile.
    saved = await drafts.add_version(turn.db, base, page, change(turn, summary), note)
    await turn.open_draft(saved.draft.id)
    lines = [attributed(turn, summary), remark]
    if base.number != base.draft.version:
        lines.append(f"I started from version {base.number}, the one you replied to.")
    replies = await replies_for(turn, saved, "\n".join(filter(None, lines)), picture)
    status = Status.FAILED if page.fault and base.page.fault != page.fault else Status.DONE
    undo = f"draft-undo:{saved.draft.id}:{saved.number}"
    return Outcome(replies, Handling.ACTION, status, tool, summary, undo)


async def show(turn: Turn, version: Version, caption: str, extra: Sequence[Button] = ()) -> Outcome:
    """Open a stored version's draft and send that version again."""
    picture = await picture_of(turn, version.page.html)
    await turn.open_draft(version.draft.id)
    await load(turn, version.draft.id)  # Another topic of the chat may have deleted it meanwhile.
    replies = await replies_for(turn, version, caption, picture, extra=extra)
    return Outcome(replies, Handling.LOOKUP, tool=TOOL, summary="sent the draft")


async def replies_for(
    turn: Turn,
    version: Version,
    caption: str,
    picture: bytes | None,
    *,
    to: Place | None = None,
    receipt: str | None = None,
    extra: Sequence[Button] = (),
) -> list[Reply]:
    """The picture, silently, then the file with its caption and buttons."""
    draft = version.draft
    ref, ids = f"draft:{draft.id}:{version.number}", f"{draft.id}:{version.number}"
    extra = list(extra)
    if version.page.fault:
        caption += f"\n\n⚠️ This page is incomplete: {version.page.fault}"
        extra.append(Button("🔧 Repair", f"draft-repair:{ids}"))
    if not (to or turn.place).is_group and await people.groups(turn.db):
        extra.append(Button("Send", f"share:{draft.id}"))
    always = [
        Button("Undo", f"draft-undo:{ids}"),
        Button("Versions", f"draft-versions:{draft.id}:0"),
        Button("Close", f"draft-close:{draft.id}"),
    ]
    name = file_stem(version)
    document = Reply(
        [bold(draft.title), f" · version {version.number}\n{caption}"],
        [extra, always] if extra else [always],
        File(f"{name}.html", version.page.content),
        ref=ref,
        to=to,
        receipt=receipt,
    )
    if picture is None:
        return [document]
    photo = File(f"{name}.jpg", picture, as_picture=True)
    return [Reply(file=photo, silent=True, ref=ref, to=to), document]


def file_stem(version: Version) -> str:
    """Such as `rise-shine-v2`, within what Telegram leaves of a name."""
    stem = slug(version.draft.title) or "page"
    return stem if version.number == 1 else f"{stem}-v{version.number}"


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "!", "?")) else ".")


def attributed(turn: Turn, summary: str) -> str:
    """In a group, a caption says who did it."""
    return sentence(f"{turn.sender.name} {summary}" if turn.place.is_group else summary)
