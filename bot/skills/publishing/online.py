"""Publishing a draft, taking it down, and saying what is live. The target itself is the record."""

import asyncio
import hashlib
import re
import unicodedata
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Handling, Status
from bot.core.registry import Permission
from bot.core.reply import Button, Reply, excerpt, listed
from bot.core.route import Route
from bot.core.translation import N_, _
from bot.language.phrasing import best_matches
from bot.media.apart import run_apart
from bot.pages.compose.section import slug
from bot.skills.actions import propose
from bot.skills.outcome import Outcome, say
from bot.skills.publishing import naming
from bot.skills.publishing.requests import OfADraft, Publish, TakeDown, WhereLive
from bot.skills.turn import Turn
from bot.tools.publishing import ABILITY, PublishSite, TakeSiteDown, address_of, qr_code
from bot.tools.publishing.folders import Folders, Mark
from bot.tools.publishing.targets import target_of
from bot.tools.tool import Tool, Words
from storage import drafts
from storage.drafts import Draft, Version

MOST_LISTED = 30
_OFF = N_(
    "Publishing isn't set up, so I know of nothing that is online. “Publish it” explains how."
)


async def command(turn: Turn) -> Outcome:
    return await publish(turn, Publish(name=turn.text.strip()))


async def publish(turn: Turn, request: Publish) -> Outcome:
    from bot.pages.readiness import warnings  # keeps the parser out of the bot's start-up

    turn.require_owner()
    target_of(turn.services.settings)  # With none, how to set one up comes first.
    version = await naming.meant(turn, request)
    draft, everything = version.draft, version.page.files
    files = {path: content for path, content in everything.items() if "/." not in f"/{path}"}
    notes = await run_apart(partial(warnings, version.page, online=True), what="that page")
    if hidden := sorted(everything.keys() - files.keys()):
        notes.append(_("I leave out hidden files: {names}", names=excerpt(listed(hidden), 200)))
    key = await _key(turn, draft)
    async with _opened(turn) as there:
        folder = await asyncio.to_thread(there.name_for, key, _folder_name(draft.title))
        altered = await asyncio.to_thread(there.altered, folder, files)
        live = there.mark(folder)
    if live and live.files:
        notes.insert(
            0, _("This replaces version {number}, which is there now.", number=live.version)
        )
    home = re.sub(r"(?<![^/])index\.html$", "", version.page.paths[0])
    mark = Mark(bot=_this_bot(turn), draft=key, version=version.number, home=home)
    call = PublishSite(
        folder=folder, mark=mark, altered=altered, title=draft.title, files=files, notes=notes
    )
    return await _ask(turn, call)


async def take_down(turn: Turn, request: TakeDown) -> Outcome:
    turn.require_owner()
    if not turn.services.settings.publish_to:
        return say(_(_OFF), status=Status.REFUSED)
    version = await _named(turn, request)
    async with _opened(turn) as there:
        live = await _live(turn, there)
        found = await _among(turn, live, request.name, version)
        if len(found) != 1:
            return _listing(turn, found or live, _why_none(request.name, version, found))
        call = await _removal(there, *found.popitem())
    return await _ask(turn, call)


async def take_down_tapped(turn: Turn) -> Outcome:
    turn.require_owner()
    async with _opened(turn) as there:
        if not (mark := (await _live(turn, there)).get(turn.argument)):
            raise NotAllowedError(_("That is no longer published."))
        call = await _removal(there, turn.argument, mark)
    return await _ask(turn, call)


async def where_live(turn: Turn, request: WhereLive) -> Outcome | None:
    settings = turn.services.settings
    if not settings.publish_to:
        return say(_(_OFF)) if request.name or naming.has_one_in_hand(turn) else None
    version = await _named(turn, request)
    async with _opened(turn) as there:
        live = await _live(turn, there)
        found = await _among(turn, live, request.name, version)
        if len(found) != 1:
            return _listing(turn, found or live, _why_none(request.name, version, found))
        folder, mark = found.popitem()
        altered = await asyncio.to_thread(there.altered, folder)
    address = address_of(settings, folder, mark)
    title = version.draft.title if version else folder
    text: Words = [
        _("Version {number} of {title} is published:", number=mark.version, title=title) + " ",
        _where(turn, folder, mark),
    ]
    if altered:
        text.append(
            "\n"
            + _("⚠️ These files there differ from it: {names}", names=excerpt(listed(altered), 200))
        )
    if version and (current := version.draft.version) != mark.version:
        text.append(
            "\n"
            + _("The draft is at version {number}. “Publish it” puts that online.", number=current)
        )
    if live.keys() - {folder}:
        text.append(
            "\n"
            + _(
                "Also published: {names}",
                names=excerpt(listed(sorted(live.keys() - {folder})), 300),
            )
        )
    picture = qr_code(folder, address) if address else None
    return _looked_up(Reply(text, file=picture))


@asynccontextmanager
async def _opened(turn: Turn) -> AsyncIterator[Folders]:
    if await turn.services.registry.permission(turn.db, ABILITY.name) is Permission.OFF:
        raise NotAllowedError(_("“publish” is switched off. /permissions turns it on."))
    target = target_of(turn.services.settings)
    turn.step_aside()
    turn.progress.working()
    try:
        async with target.opened() as there:
            yield there
    except OSError as error:
        raise PocketdeskError(
            _("I couldn't look in {place}: {reason}.", place=target.name, reason=error.strerror)
        ) from error


async def _ask(turn: Turn, call: Tool) -> Outcome:
    """On the route of cards, where a typed "yes" or "cancel" is understood."""
    return replace(await propose(turn, call), route=Route.ACTION)


async def _removal(there: Folders, folder: str, mark: Mark) -> TakeSiteDown:
    altered = await asyncio.to_thread(there.altered, folder)
    return TakeSiteDown(folder=folder, mark=mark, altered=altered)


async def _live(turn: Turn, there: Folders) -> dict[str, Mark]:
    """This chat's sites. An owner in private also sees other chats', and deleted drafts'."""
    keys = [await _key(turn, draft) for draft in await drafts.in_chat(turn.db, turn.place.chat_id)]
    sees_all = turn.sender.is_owner and not turn.place.is_group
    return {
        folder: mark
        for folder, mark in (await asyncio.to_thread(there.marks)).items()
        if mark.files and (mark.draft in keys or (sees_all and mark.bot == _this_bot(turn)))
    }


async def _named(turn: Turn, request: OfADraft) -> Version | None:
    with suppress(PocketdeskError):  # A site outlives its draft.
        return await naming.meant(turn, request)
    return None


async def _among(
    turn: Turn, live: dict[str, Mark], name: str, version: Version | None
) -> dict[str, Mark]:
    if version:
        key = await _key(turn, version.draft)
        return {folder: mark for folder, mark in live.items() if mark.draft == key}
    return {folder: live[folder] for folder in (best_matches(name, live, str) if name else live)}


def _why_none(name: str, version: Version | None, found: dict[str, Mark]) -> str:
    if found:
        return _("Several pages are published.")
    if version:
        return _("{title} is not published.", title=version.draft.title)
    return (
        _("Nothing called “{name}” is published.", name=excerpt(name))
        if name
        else _("Nothing is published.")
    )


def _listing(turn: Turn, live: dict[str, Mark], heading: str) -> Outcome:
    shown = dict([*live.items()][:MOST_LISTED])
    text: Words = [heading, " " + _("These are live:") if live else ""]
    for folder, mark in shown.items():
        text += ["\n• ", _where(turn, folder, mark)]
    if len(live) > len(shown):
        text.append(
            "\n"
            + _("There are {count} more. Ask for one by its name.", count=len(live) - len(shown))
        )
    rows = [
        [Button(_("Take down {name}…", name=folder), f"unpublish:{folder}")] for folder in shown
    ]
    return _looked_up(Reply(text, rows if turn.sender.is_owner else []))


def _looked_up(reply: Reply) -> Outcome:
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, summary=_("looked up what is published"))


def _where(turn: Turn, folder: str, mark: Mark) -> str:
    return address_of(turn.services.settings, folder, mark) or folder


def _folder_name(title: str) -> str:
    return slug(unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()) or "page"


async def _key(turn: Turn, draft: Draft) -> str:
    """An id alone could be another bot's, or come round again after a restore."""
    return _digest(f"{draft.id} {(await drafts.history(turn.db, draft))[1].at}")


def _this_bot(turn: Turn) -> str:
    return _digest(str(turn.services.settings.data_dir))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
