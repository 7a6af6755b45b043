"""Questions about the open draft. Nothing here changes it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from bot.core.record import Handling
from bot.core.reply import Reply
from bot.core.route import Route
from bot.core.translation import _
from bot.media import passages
from bot.media.apart import lend, run_apart
from bot.pages.browser import Browser, BrowserError
from bot.skills.drafts import delivery
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome
from bot.skills.reading import answering
from bot.skills.turn import Turn

T = TypeVar("T")
_QUESTION = re.compile(
    r"(?i)(?:(?:ok|so|and|hey|wait)\W+)*(?=what|which|how|why|when|where|who|is |are |"
    r"does |do (?:the|you think)|will (?:it|this)|tell me (?:what|how|about)"
    r"|explain|describe|summari[sz]e|list )"
)
_A_WISH = re.compile(r"(?i)(?:what if|(?:how|what) about|why (?:not|don))")
_OF_LOOKS = re.compile(r"(?i)\b(?:colou?r|font|size|big|large|background|phone|mobile|responsive)")
_OF_CODE = re.compile(r"(?i)\b(?:works?|code|script|function|scor\w+|calculat\w+|happens)\b")
_OPINION = re.compile(r"(?i)\bthe (?:colou?rs|fonts?|layout|design)\b(?! of)")


async def claim(turn: Turn) -> Outcome | None:
    opening = _QUESTION.match(turn.text)
    if not opening or _A_WISH.match(turn.text, opening.end()):
        return None
    version = await delivery.quoted(turn)
    if version is None and turn.conversation.draft_id is not None:
        version = await delivery.load(turn, turn.conversation.draft_id)
    if version is None:
        return None
    # Imported here to keep the parsers out of the bot's start-up.
    from bot.pages import questions

    version = delivery.turned_to(version, await delivery.page_named(version, turn.text))
    question, html = turn.text[opening.end() :], version.page.html

    async def read(how: Callable[[Any], T], browser: Browser | None = None) -> T:
        job = partial(questions.read, html, how, lend(browser or Browser(None)))
        return await run_apart(job, what="that page", warm=True)

    exact = await read(answer := partial(questions.answer, question=question))
    if exact and _OF_LOOKS.search(question) and turn.services.browser.available:
        await turn.queue(Lane.MEDIA)
        with suppress(BrowserError):  # its CSS gave an answer that will do
            exact = await read(answer, await delivery.browser_for(turn, version.page)) or exact
    if exact:
        await turn.remember_answer(exact, asked=turn.text)
        return _outcome(Reply(exact), Handling.LOOKUP)
    if not (
        questions.names_the_page(question)
        or _OPINION.search(question)
        or delivery.quotes_draft(turn)
    ):
        return None
    await turn.queue(Lane.TALK)
    text = await read(partial(questions.readable, with_code=bool(_OF_CODE.search(question))))
    preface = await read(questions.overview) if _OPINION.search(question) else ""
    found = await answering.reader(turn).answer(question, passages.split(text), preface)
    await turn.remember_answer(found.text, asked=turn.text)
    return _outcome(Reply(answering.shown(found), streamed=True), Handling.CONVERSATION)


def _outcome(reply: Reply, handling: Handling) -> Outcome:
    summary = _("answered from the draft, without changing it")
    return Outcome([reply], handling, summary=summary, route=Route.CHAT)
