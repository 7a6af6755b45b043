"""Start a draft: composed, free-form, from an earlier answer, or from an uploaded file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from bot.core.errors import PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, excerpt, listed
from bot.core.route import Route
from bot.core.translation import _, figure, ngettext
from bot.media.apart import run_apart
from bot.pages import upload, wishes
from bot.pages.compose.article import set_out
from bot.pages.compose.foreign.wording import unasked
from bot.pages.compose.language import gist, is_foreign, language_asked, language_of
from bot.pages.compose.opening import without_asking
from bot.pages.compose.page import Composed, compose
from bot.pages.freeform.build import Builder
from bot.pages.freeform.faults import in_words
from bot.skills.drafts import delivery
from bot.skills.everyday.zone import region_of
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn
from storage import conversations, drafts
from storage.drafts import Page

LONGEST_REQUEST = 4000
_FOR_ANOTHER_SKILL = re.compile(r"(?i)\b(?:workspace|summar\w+)\b|^save\b")
_NO_SUBJECT = re.compile(r"(?i)(?:an? )?(?:new )?(?:web ?)?(?:page|site|draft)\W*")


async def make(turn: Turn) -> Outcome:
    await turn.queue(Lane.DRAFT)
    request, quote = turn.text, turn.message.quote
    given = wishes.given_text(request)
    if given is None and quote and not quote.ref and _NO_SUBJECT.fullmatch(gist(_unasked(request))):
        given = ""
    if given is not None:
        return await _from_text(turn, given or turn.that)
    check_length(request)
    if wishes.is_free_form(request):
        return await _free_form(turn)
    composed = await compose(turn.model, request, turn.progress.status, await region_of(turn))
    return await _send_composed(turn, composed)


def _unasked(request: str) -> str:
    return unasked(request) if is_foreign() else without_asking(request)


def check_length(request: str) -> None:
    if len(request) > LONGEST_REQUEST:
        raise PocketdeskError(
            _(
                "A request for a page can be {most} characters at most. To set out a longer "
                "text word for word, begin with “turn this into a page:”.",
                most=figure(f"{LONGEST_REQUEST:,}"),
            )
        )


async def receive(turn: Turn) -> Outcome | None:
    """An .html file or a zipped site becomes the open draft. Its caption is then a message."""
    files = [
        each
        for each in turn.message.attachments
        if each.kind == "document"
        and (upload.is_html_file(each.name, each.mime) or upload.is_zip_file(each.name))
    ]
    if len(files) < len(turn.message.attachments) or _FOR_ANOTHER_SKILL.search(turn.text):
        return None
    for file in files:
        if not upload.is_zip_file(file.name):
            upload.check_size(file.name or _("That file"), file.size)
    await turn.queue(Lane.DRAFT)
    for file in files:
        name = file.name or _("That file")
        page, caption = await _opened(name, await turn.download(file))
        title = await run_apart(partial(upload.title_of, page.html), what=name, warm=True)
        title = title or PurePath(file.name).stem or _("Page")
        # Translators: completes “I …”.
        outcome = await start(turn, title, page, _("opened {file}", file=name), [caption])
        if file is files[-1] and not turn.text.strip():
            return outcome
        await turn.checkpoint(*outcome.replies)
    return await turn.handle(replace(turn.message, attachments=(), quote=None))


async def _opened(name: str, data: bytes) -> tuple[Page, str]:
    if not upload.is_zip_file(name):
        page = await run_apart(partial(upload.read_upload, name, data), what=name, warm=True)
        return page, _(
            "This is the open draft now, exactly as you sent it. Tell me what to change."
        )
    page, left_out = await run_apart(partial(upload.read_zip, name, data), what=name, warm=True)
    pages, rest = len(page.paths), len(page.files) - len(page.paths)
    caption = _(
        "This site is the open draft now, with {pages} and {files}. Tell me what to change.",
        pages=ngettext("{n} page", "{n} pages", pages),
        files=ngettext("{n} other file", "{n} other files", rest),
    )
    if left_out:
        caption += "\n" + _(
            "I left out what is no part of a site: {names}.", names=excerpt(listed(left_out), 200)
        )
    return page, caption


async def repair(turn: Turn) -> Outcome:
    if turn.message.button:
        draft_id, number = turn.numbers(2)
        await turn.queue(Lane.DRAFT)
        base = await delivery.load(turn, draft_id)
        if base.number != number and not base.page.fault:
            return say(
                _(
                    "{title} is whole at version {number}: nothing to repair.",
                    title=base.draft.title,
                    number=base.number,
                )
            )
    else:
        base = await delivery.addressed(turn)
    if not base.page.fault:
        return say(_("I know of nothing to repair on that page. Tell me what is wrong with it."))
    request = base.page.request or f"A page called {base.draft.title}."
    builder = _builder(turn, request, language_of(base.page.html))
    built = await builder.repair(base.page.html)
    if built.html == base.page.html and built.fault:
        return say(
            _(
                "I couldn't repair it, so version {number} is unchanged: {fault}",
                number=base.number,
                fault=in_words(built.fault),
            ),
            [Button(_("🔧 Repair"), f"draft-repair:{base.draft.id}:{base.number}")],
            status=Status.FAILED,
        )
    page = replace(base.page.with_html(built.html), fault=built.fault)
    # Translators: each completes “I …”.
    summary = _("wrote more of the page") if built.fault else _("repaired the page")
    return await delivery.save_and_deliver(turn, base, page, summary)


def _builder(turn: Turn, request: str, language: str) -> Builder:
    return Builder(turn.model, turn.services.browser, request, turn.progress.status, language)


async def _free_form(turn: Turn) -> Outcome:
    built = await _builder(turn, turn.text, language_asked(turn.text)[0]).write()
    title = upload.title_of(built.html) or excerpt(_unasked(turn.text), 40)
    page = Page(built.html.encode(errors="replace"), request=turn.text, fault=built.fault)
    lines = [_("The model wrote this one free-form, so try it out and tell me what to change.")]
    if built.overflow:
        lines.append(_("It is {pixels} px too wide for a phone.", pixels=built.overflow))
    if "<script" in built.html:
        lines.append(_("Open it in a browser: a phone's file preview may not run it."))
    # Translators: completes “I …”.
    return await start(turn, title, page, _("wrote the page"), lines)


async def _from_text(turn: Turn, text: str | None) -> Outcome:
    if not text:
        raise PocketdeskError(
            _(
                "I have no earlier answer to make a page from. Reply to the message you "
                "mean, or tell me what the page should be about."
            )
        )
    history = await conversations.history(turn.db, turn.place.chat_id, turn.place.topic_id)
    question = next((each.asked for each in reversed(history) if each.answer == text), "")
    request = turn.text.replace(text, "")
    job = partial(set_out, text, request, question)
    return await _send_composed(turn, await run_apart(job, what="that text", warm=True))


def warnings(turn: Turn, samples: Sequence[str]) -> list[str]:
    """Which of the words are not the user's."""
    lines = (
        [_("Still sample text, for you to fill in: {things}.", things=", ".join(samples))]
        if samples
        else []
    )
    if turn.model.usage.inferences:
        lines.append(_("The model made up the other words, so read them before you send it on."))
    return lines


async def _send_composed(turn: Turn, composed: Composed) -> Outcome:
    lines = [*composed.caveats, *warnings(turn, composed.to_fill_in)]
    page = Page(composed.html.encode(errors="replace"), request=turn.text[:LONGEST_REQUEST])
    lines.append(_("Tell me what to change, or ask for another theme."))
    # Translators: completes “I …”.
    return await start(turn, composed.title, page, _("made the page"), lines)


async def start(turn: Turn, title: str, page: Page, summary: str, lines: Sequence[str]) -> Outcome:
    picture = await delivery.picture_of(turn, page)
    change = delivery.change(turn, summary)
    version = await drafts.create(turn.db, turn.place.chat_id, excerpt(title), page, change)
    undo = f"draft-aside:{version.draft.id}:{turn.conversation.draft_id or 0}"
    await turn.open_draft(version.draft.id)
    if turn.place.is_group:
        # Translators: who asked for the page.
        lines = [_("For {name}.", name=turn.sender.name), *lines]
    replies = await delivery.replies_for(turn, version, "\n".join(lines), picture)
    status = Status.FAILED if page.fault else Status.DONE
    if page.fault:
        # Translators: completes “I …”; {done} is such as “wrote the page”.
        summary = _("{done}, but it is incomplete", done=summary)
    return Outcome(replies, Handling.ACTION, status, delivery.TOOL, summary, undo, Route.DRAFT_NEW)
