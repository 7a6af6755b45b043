"""Start a draft: composed, free-form, from an earlier answer, or from an uploaded file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from bot.core.errors import PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, counted, excerpt, listed
from bot.core.route import Route
from bot.media.apart import run_apart
from bot.pages import upload, wishes
from bot.pages.compose.article import set_out
from bot.pages.compose.opening import without_asking
from bot.pages.compose.page import Composed, compose
from bot.pages.freeform.build import Builder
from bot.skills.drafts import delivery
from bot.skills.everyday.zone import region_of
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn
from storage import conversations, drafts
from storage.drafts import Page

LONGEST_REQUEST = 4000
_HINT = "Tell me what to change, or ask for another theme."
_FOR_ANOTHER_SKILL = re.compile(r"(?i)\b(?:workspace|summar\w+)\b|^save\b")
_NO_SUBJECT = re.compile(r"(?i)(?:an? )?(?:new )?(?:web ?)?(?:page|site|draft)\W*")


async def make(turn: Turn) -> Outcome:
    await turn.queue(Lane.DRAFT)
    request, quote = turn.text, turn.message.quote
    given = wishes.given_text(request)
    if given is None and quote and not quote.ref and _NO_SUBJECT.fullmatch(without_asking(request)):
        given = ""
    if given is not None:
        return await _from_text(turn, given or turn.that)
    check_length(request)
    if wishes.is_free_form(request):
        return await _free_form(turn)
    composed = await compose(turn.model, request, turn.progress.status, await region_of(turn))
    return await _send_composed(turn, composed)


def check_length(request: str) -> None:
    if len(request) > LONGEST_REQUEST:
        raise PocketdeskError(
            f"A request for a page can be {LONGEST_REQUEST:,} characters at most. To set out a "
            "longer text word for word, begin with “turn this into a page:”."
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
            upload.check_size(file.name or "That file", file.size)
    await turn.queue(Lane.DRAFT)
    for file in files:
        name = file.name or "That file"
        page, caption = await _opened(name, await turn.download(file))
        title = await run_apart(partial(upload.title_of, page.html), what=name, warm=True)
        title = title or PurePath(file.name).stem or "Page"
        outcome = await start(turn, title, page, f"opened {name}", [caption])
        if file is files[-1] and not turn.text.strip():
            return outcome
        await turn.checkpoint(*outcome.replies)
    return await turn.handle(replace(turn.message, attachments=(), quote=None))


async def _opened(name: str, data: bytes) -> tuple[Page, str]:
    if not upload.is_zip_file(name):
        page = await run_apart(partial(upload.read_upload, name, data), what=name, warm=True)
        return page, "This is the open draft now, exactly as you sent it. Tell me what to change."
    page, left_out = await run_apart(partial(upload.read_zip, name, data), what=name, warm=True)
    pages, rest = len(page.paths), len(page.files) - len(page.paths)
    caption = (
        f"This site is the open draft now, with {counted(pages, 'page')} and "
        f"{counted(rest, 'other file')}. Tell me what to change."
    )
    if left_out:
        caption += f"\nI left out what is no part of a site: {excerpt(listed(left_out), 200)}."
    return page, caption


async def repair(turn: Turn) -> Outcome:
    if turn.message.button:
        draft_id, number = turn.numbers(2)
        await turn.queue(Lane.DRAFT)
        base = await delivery.load(turn, draft_id)
        if base.number != number and not base.page.fault:
            return say(f"{base.draft.title} is whole at version {base.number}: nothing to repair.")
    else:
        base = await delivery.addressed(turn)
    if not base.page.fault:
        return say("I know of nothing to repair on that page. Tell me what is wrong with it.")
    builder = _builder(turn, base.page.request or f"A page called {base.draft.title}.")
    built = await builder.repair(base.page.html)
    if built.html == base.page.html and built.fault:
        return say(
            f"I couldn't repair it, so version {base.number} is unchanged: {built.fault}",
            [Button("🔧 Repair", f"draft-repair:{base.draft.id}:{base.number}")],
            status=Status.FAILED,
        )
    page = replace(base.page.with_html(built.html), fault=built.fault)
    summary = "wrote more of the page" if built.fault else "repaired the page"
    return await delivery.save_and_deliver(turn, base, page, summary)


def _builder(turn: Turn, request: str) -> Builder:
    return Builder(turn.model, turn.services.browser, request, turn.progress.status)


async def _free_form(turn: Turn) -> Outcome:
    built = await _builder(turn, turn.text).write()
    title = upload.title_of(built.html) or excerpt(without_asking(turn.text), 40)
    page = Page(built.html.encode(errors="replace"), request=turn.text, fault=built.fault)
    lines = ["The model wrote this one free-form, so try it out and tell me what to change."]
    if built.overflow:
        lines.append(f"It is {built.overflow} px too wide for a phone.")
    if "<script" in built.html:
        lines.append("Open it in a browser: a phone's file preview may not run it.")
    return await start(turn, title, page, "wrote the page", lines)


async def _from_text(turn: Turn, text: str | None) -> Outcome:
    if not text:
        raise PocketdeskError(
            "I have no earlier answer to make a page from. Reply to the message you mean, or "
            "tell me what the page should be about."
        )
    history = await conversations.history(turn.db, turn.place.chat_id, turn.place.topic_id)
    question = next((each.asked for each in reversed(history) if each.answer == text), "")
    request = turn.text.replace(text, "")
    job = partial(set_out, text, request, question)
    return await _send_composed(turn, await run_apart(job, what="that text", warm=True))


def warnings(turn: Turn, samples: Sequence[str]) -> list[str]:
    """Which of the words are not the user's."""
    lines = [f"Still sample text, for you to fill in: {', '.join(samples)}."] if samples else []
    if turn.model.usage.inferences:
        lines.append("The model made up the other words, so read them before you send it on.")
    return lines


async def _send_composed(turn: Turn, composed: Composed) -> Outcome:
    lines = [*composed.caveats, *warnings(turn, composed.to_fill_in)]
    page = Page(composed.html.encode(errors="replace"), request=turn.text[:LONGEST_REQUEST])
    return await start(turn, composed.title, page, "made the page", [*lines, _HINT])


async def start(turn: Turn, title: str, page: Page, summary: str, lines: Sequence[str]) -> Outcome:
    picture = await delivery.picture_of(turn, page)
    change = delivery.change(turn, summary)
    version = await drafts.create(turn.db, turn.place.chat_id, excerpt(title), page, change)
    undo = f"draft-aside:{version.draft.id}:{turn.conversation.draft_id or 0}"
    await turn.open_draft(version.draft.id)
    if turn.place.is_group:
        lines = [f"For {turn.sender.name}.", *lines]
    replies = await delivery.replies_for(turn, version, "\n".join(lines), picture)
    status = Status.FAILED if page.fault else Status.DONE
    summary += ", but it is incomplete" if page.fault else ""
    return Outcome(replies, Handling.ACTION, status, delivery.TOOL, summary, undo, Route.DRAFT_NEW)
