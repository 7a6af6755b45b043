"""What every skill that touches a draft needs: which version is meant, and sending the next."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import unescape
from typing import Annotated, Any, NamedTuple

from bot.core.errors import PocketdeskError
from bot.core.message import Place
from bot.core.record import Handling, Status
from bot.core.registry import Permission
from bot.core.reply import Button, File, Reply, bold, excerpt
from bot.core.request import Parse, Request
from bot.core.route import Route
from bot.core.translation import N_, _, pgettext
from bot.media.apart import run_apart
from bot.pages.assets import Assets
from bot.pages.browser import Browser, BrowserError
from bot.pages.cdn import Cdn
from bot.pages.compose.section import slug
from bot.pages.contacts import ASK_COUNTRY, region_named
from bot.pages.freeform.faults import in_words
from bot.pages.lexicon import stems
from bot.pages.upload import name_of, zipped
from bot.skills.asking import expect
from bot.skills.everyday.paging import in_rows
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome
from bot.skills.services import Services
from bot.skills.turn import Turn
from storage import drafts, people
from storage.drafts import Change, Page, Version

TOOL = "drafts"
LISTED_AT_ONCE = 8
NO_DRAFT = N_("No draft is open. Ask me for a page, send an .html file, or pick one from /drafts.")
DELETED = N_("That draft has been deleted. /drafts lists the others.")
_IN_VIEW = "page in view"
_MOST_PAGE_BUTTONS = 15
_LATELY = 2  # turns
_ROW = re.compile(r'<h3>([^<]{2,80})</h3>\s{0,20}<span class="price"')
_REF = re.compile(r"draft:(\d+):(\d+)")


async def addressed(turn: Turn) -> Version:
    """Wait for the draft lane, and return the replied-to version, else the open draft's."""
    meant = await quoted(turn)
    await turn.queue(Lane.DRAFT)
    draft_id = meant.draft.id if meant else turn.conversation.draft_id
    if draft_id is None:
        raise PocketdeskError(_(NO_DRAFT))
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


async def mentions(turn: Turn) -> list[str]:
    """For the readers: whether the message names the open draft's file, or one of its pages."""
    draft_id = turn.conversation.draft_id
    if not (draft_id and re.search(r"(?i)(?:\.x?html?|\.zip|page)\b", turn.text)):
        return []
    if not (draft := await drafts.get(turn.db, turn.place.chat_id, draft_id)):
        return []
    files = await drafts.file_names(turn.db, draft)
    sent_as = rf"{slug(draft.title) or 'page'}(?:-v\d+)?\.(?:html|zip)"
    names = {"names the draft": [sent_as, *map(re.escape, files)]}
    if files[1:]:
        names["names a page"] = [f"{re.escape(name_of(each) or 'home')} ?page" for each in files]
    return [
        f for f in names if re.search(rf"(?i)(?<![\w/.-])(?:{'|'.join(names[f])})\b", turn.text)
    ]


async def bearings(turn: Turn) -> list[str]:
    """For the readers: how lately the open draft was worked on, and if a row of it is named."""
    draft_id, turns = turn.conversation.draft_id, turn.conversation.turns_since_draft
    draft = (
        draft_id and turns <= _LATELY and await drafts.get(turn.db, turn.place.chat_id, draft_id)
    )
    if not (draft and (version := await drafts.version(turn.db, draft, None))):
        return []
    site, said = version.page, f" {' '.join(stems(turn.text[:1000]))} "
    names = (name for path in site.paths for name in _ROW.findall(site.at(path).html))
    is_named = any(f" {' '.join(stems(unescape(name)))} " in said for name in names)
    return ["one turn from the draft"] * (turns == 1) + ["names a row"] * is_named


async def load(turn: Turn, draft_id: int, number: int | None = None) -> Version:
    """A version of one of this chat's drafts, by default the current one."""
    draft = await drafts.get(turn.db, turn.place.chat_id, draft_id)
    if draft is None:
        raise PocketdeskError(_(DELETED))
    version = await drafts.version(turn.db, draft, number)
    if version is None:
        newest = max(await drafts.history(turn.db, draft))
        raise PocketdeskError(
            _(
                "{title} has no version {number}. Its newest is {newest}.",
                title=draft.title,
                number=number,
                newest=newest,
            )
        )
    *seen, path = turn.recall(_IN_VIEW) or [None]
    return turned_to(version, path) if seen == [draft_id, version.number] else version


def turned_to(version: Version, path: str | None) -> Version:
    """With another of its pages in view, if it has that one."""
    if path is None or path == version.page.path or path not in version.page.paths:
        return version
    return replace(version, page=version.page.at(path), note=None)


async def page_named(version: Version, words: str) -> str | None:
    if not version.page.paths[1:]:
        return None
    from bot.pages.site.choosing import named_in  # The parsers would slow the start.

    return await run_apart(partial(named_in, version.page, words), what="that site", warm=True)


class Picture(NamedTuple):
    jpeg: bytes | None = None
    caveat: str = ""


def _cdn(services: Services) -> Cdn:
    cdn = Cdn(services.settings.data_dir / "cdn", services.settings.cdn_hosts)
    services.cleanup.push_async_callback(cdn.aclose)
    return cdn


async def browser_for(turn: Turn, page: Page) -> Browser:
    """One that also serves the page its site's files and what it takes from a CDN."""
    services = turn.services
    may_fetch = await services.registry.permission(turn.db, "web_read") is Permission.ALLOW
    return services.browser.serving(Assets(page.path, page.files, services.shared(_cdn), may_fetch))


async def picture_of(turn: Turn, page: Page, top: int = 0) -> Picture:
    """Empty when there is no browser or it cannot show the page. Slow: call it before writing."""
    browser = await browser_for(turn, page)
    if not browser.available:
        return Picture()
    turn.progress.working()
    try:
        return Picture(await browser.picture(page.html, top), browser.caveat)
    except BrowserError:  # The browser has logged why.
        return Picture()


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
    seen = Picture(picture) if picture else await picture_of(turn, page, top)
    await turn.db.begin()
    await load(turn, base.draft.id)  # Another topic of the chat may have deleted it meanwhile.
    saved = await drafts.add_version(turn.db, base, page, change(turn, summary), note)
    await turn.open_draft(saved.draft.id)
    lines = [attributed(turn, summary), remark]
    if base.number != base.draft.version:
        lines.append(
            _("I started from version {number}, the one you replied to.", number=base.number)
        )
    replies = await replies_for(turn, saved, "\n".join(filter(None, lines)), seen)
    status = Status.FAILED if page.fault and base.page.fault != page.fault else Status.DONE
    undo = f"draft-undo:{saved.draft.id}:{saved.number}"
    return Outcome(replies, Handling.ACTION, status, tool, summary, undo)


async def show(turn: Turn, version: Version, caption: str, extra: Sequence[Button] = ()) -> Outcome:
    """Open a stored version's draft and send that version again."""
    picture = await picture_of(turn, version.page)
    await turn.open_draft(version.draft.id)
    await load(turn, version.draft.id)  # Another topic of the chat may have deleted it meanwhile.
    await _keep_in_view(turn, version)
    replies = await replies_for(turn, version, caption, picture, extra=extra)
    # Translators: completes “I …”.
    return Outcome(replies, Handling.LOOKUP, tool=TOOL, summary=_("sent the draft"))


async def look_at_page(turn: Turn, version: Version, path: str) -> Outcome:
    """Only its picture, since the zip is the same."""
    version = turned_to(version, path)
    picture = await picture_of(turn, version.page)
    if picture.jpeg is None:
        raise PocketdeskError(_("I can't show that page here. Open it from the zip."))
    await turn.open_draft(version.draft.id)
    await load(turn, version.draft.id)  # Another topic of the chat may have deleted it meanwhile.
    await _keep_in_view(turn, version)
    photo = File(f"{file_stem(version)}.jpg", picture.jpeg, as_picture=True)
    caption = f"{path} · {version_name(version.number)}\n{picture.caveat}".strip()
    ref = f"draft:{version.draft.id}:{version.number}"
    reply = Reply(caption, _page_buttons(version), photo, ref=ref)
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, tool=TOOL, summary=_("showed a page of the site"))


async def _keep_in_view(turn: Turn, version: Version) -> None:
    """The next edit is to the page last seen."""
    seen = [version.draft.id, version.number, version.page.path]
    await turn.remember(_IN_VIEW, seen if version.page.others else None)


def _page_buttons(version: Version) -> list[list[Button]]:
    data = f"draft-page:{version.draft.id}:{version.number}"
    buttons = [
        Button(excerpt(name_of(path), 20) if at else pgettext("page", "Home"), f"{data}:{at}")
        for at, path in enumerate(version.page.paths[:_MOST_PAGE_BUTTONS])
        if path != version.page.path
    ]
    return in_rows(buttons, 3)


class NameCountry(Request):
    """Only ever the answer to a question."""

    route = Route.DRAFT_EDIT
    quick = False
    country: Annotated[str, Parse(region_named)] = ""


async def expect_country(turn: Turn, said: str) -> None:
    if _(ASK_COUNTRY) in said:
        await expect(turn, NameCountry(), "country")


async def replies_for(
    turn: Turn,
    version: Version,
    caption: str,
    picture: Picture,
    *,
    to: Place | None = None,
    receipt: str | None = None,
    extra: Sequence[Button] = (),
) -> list[Reply]:
    """The picture, silently, then the file with its caption and buttons."""
    draft = version.draft
    ref, ids = f"draft:{draft.id}:{version.number}", f"{draft.id}:{version.number}"
    extra = list(extra)
    if picture.caveat and picture.caveat not in caption:
        caption += f"\n{picture.caveat}"
    await expect_country(turn, caption)
    if version.page.fault:
        caption += "\n\n" + _(
            "⚠️ This page is incomplete: {fault}", fault=in_words(version.page.fault)
        )
        extra.append(Button(_("🔧 Repair"), f"draft-repair:{ids}"))
    if not (to or turn.place).is_group and await people.groups(turn.db):
        extra.append(Button(pgettext("button", "Send"), f"share:{draft.id}"))
    always = [
        Button(pgettext("button", "Undo"), f"draft-undo:{ids}"),
        Button(pgettext("button", "Versions"), f"draft-versions:{draft.id}:0"),
        Button(pgettext("button", "Close"), f"draft-close:{draft.id}"),
    ]
    document = Reply(
        [bold(draft.title), f" · {version_name(version.number)}\n{caption}"],
        [extra, always] if extra else [always],
        await as_file(version),
        ref=ref,
        to=to,
        receipt=receipt,
    )
    if picture.jpeg is None:
        return [document]
    photo = File(f"{file_stem(version)}.jpg", picture.jpeg, as_picture=True)
    pages = _page_buttons(version)
    caption = version.page.path if pages else ""
    return [Reply(caption, pages, photo, silent=True, ref=ref, to=to), document]


async def as_file(version: Version) -> File:
    if not version.page.others:
        return File(f"{file_stem(version)}.html", version.page.content)
    return File(f"{file_stem(version)}.zip", await asyncio.to_thread(zipped, version.page.files))


def file_stem(version: Version) -> str:
    """Such as `rise-shine-v2`, within what Telegram leaves of a name."""
    stem = slug(version.draft.title) or "page"
    return stem if version.number == 1 else f"{stem}-v{version.number}"


def version_name(number: int) -> str:
    return _("version {number}", number=number)


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "!", "?")) else ".")


def attributed(turn: Turn, summary: str) -> str:
    """In a group, a caption says who did it."""
    if turn.place.is_group:
        # Translators: {did} is worded to complete “I …”. If it cannot follow a name, add a colon.
        summary = _("{name} {did}", name=turn.sender.name, did=summary)
    return sentence(summary)
