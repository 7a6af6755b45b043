"""A request for several pages: an offer at once, and the work when Build is tapped."""

import asyncio
import re
from dataclasses import replace

from bot.core.errors import NotAllowedError
from bot.core.message import Message
from bot.core.record import Status
from bot.core.reply import Button, excerpt, listed
from bot.core.route import Route
from bot.core.translation import ENGLISH, _, languages, ngettext, pgettext
from bot.language.tongue import reading, tongue
from bot.pages import wishes
from bot.pages.compose.language import gist, is_foreign
from bot.pages.compose.opening import without_asking
from bot.pages.compose.themes import theme_of
from bot.skills.drafts import delivery, new
from bot.skills.everyday.zone import region_of
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.turn import STALE_BUTTON, Turn


async def offer(turn: Turn) -> Outcome:
    # Imported here to keep the parsers out of the bot's start-up.
    from bot.pages.site.build import MOST_PAGES, plan_site

    new.check_length(turn.text)
    one_page = [Button(_("Make one page with those sections"), f"draft-one:{turn.id}{_mark()}")]
    if turn.conversation.draft_id and wishes.is_about_the_draft(turn.text):
        base = await delivery.load(turn, turn.conversation.draft_id)
        if not theme_of(base.page.html):
            said = _("I add pages only to a draft that I composed, so I haven't started on that.")
            return say(said, one_page, status=Status.REFUSED)
        lines = [
            _(
                "That would add pages to {title}, with the same look and menu.",
                title=base.draft.title,
            )
        ]
        data = f"draft-build:{turn.id}:{base.draft.id}"
    else:
        plan = await asyncio.to_thread(plan_site, turn.text)
        names = listed(
            [pgettext("page", "Home"), *(excerpt(each.heading, 40) for each in plan.pages)]
        )
        lines = [
            ngettext(
                "That would be one site of {n} linked page: {names}.",
                "That would be one site of {n} linked pages: {names}.",
                len(plan.pages) + 1,
                names=names,
            )
            if plan.pages
            else _(
                "That would be one site: a home page and {count} more.",
                count=min(plan.asked_for, MOST_PAGES),
            )
        ]
        if plan.asked_for > MOST_PAGES:
            lines.append(_("I build a home page and {most} others at most.", most=MOST_PAGES))
        data = f"draft-build:{turn.id}:0"
    lines.append(
        _("I haven't started. Tap Build and I'll write it page by page, and send it as a zip.")
    )
    return say(
        "\n".join(lines),
        [Button(pgettext("button", "Build"), data + _mark())],
        one_page,
        status=Status.REFUSED,
    )


def _mark() -> str:
    """A tap has no words, so its button carries the language of the request."""
    return f":{tongue()}" if is_foreign() else ""


def _marked(turn: Turn) -> str:
    code = turn.argument.rpartition(":")[2]
    return code if code in languages() else ENGLISH


async def make_one_page(turn: Turn) -> Outcome:
    with reading(_marked(turn)):
        return await _make_one_page(turn)


async def _make_one_page(turn: Turn) -> Outcome:
    asked = await _asked(turn, *turn.numbers(1))
    if turn.conversation.draft_id and re.match(r"(?i)add\b", without_asking(gist(asked.text))):
        as_sections = re.sub(r"(?i)\b(?:sub)?page(?=s?\b)", "section", asked.text)
        return await turn.handle(replace(asked, text=as_sections), Route.DRAFT_EDIT)
    return await turn.handle(replace(asked, text=wishes.as_one_page(asked.text)), Route.DRAFT_NEW)


async def build(turn: Turn) -> Outcome:
    with reading(_marked(turn)):
        return await _build(turn)


async def _build(turn: Turn) -> Outcome:
    from bot.pages.site import build as building

    asked_in, draft_id = turn.numbers(2)
    request = (await _asked(turn, asked_in)).text
    await turn.queue(Lane.DRAFT)
    if draft_id:
        base = await delivery.load(turn, draft_id)
        site, names, samples = await building.extend(
            turn.model, base.page, request, turn.progress.status
        )
        # Translators: completes “I …”.
        summary = _("added pages for {names}", names=listed(names))
        if not names[1:]:
            # Translators: completes “I …”.
            summary = _("added a page for {name}", name=listed(names))
        remark = "\n".join(new.warnings(turn, samples))
        return await delivery.save_and_deliver(turn, base, site, summary, remark=remark)
    plan = await asyncio.to_thread(building.plan_site, request, await region_of(turn))
    site, composed = await building.build(turn.model, plan, turn.progress.status)
    lines = [
        ngettext(
            "The zip holds {n} page. Unpack it and open index.html.",
            "The zip holds {n} pages. Unpack it and open index.html.",
            len(site.paths),
        ),
        *composed.caveats,
        *new.warnings(turn, composed.to_fill_in),
        _("Tell me what to change, and on which page."),
    ]
    site = replace(site, request=request)
    # Translators: completes “I …”.
    return await new.start(turn, composed.title, site, _("built the site"), lines)


async def page_tapped(turn: Turn) -> Outcome:
    draft_id, number, place = turn.numbers(3)
    await turn.queue(Lane.DRAFT)
    paths = (await delivery.load(turn, draft_id, number)).page.paths
    now = await delivery.load(turn, draft_id)
    if not (0 <= place < len(paths) and paths[place] in now.page.paths):
        return say(_("The site no longer has that page."))
    return await delivery.look_at_page(turn, now, paths[place])


async def _asked(turn: Turn, turn_id: int) -> Message:
    record = await turn.record_of(turn_id)
    if record.route is not Route.DRAFT_MULTI:
        raise NotAllowedError(STALE_BUTTON)
    return record.message
