"""Search or read a link, and answer from the pages that were really fetched."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from pydantic import ValidationError

from bot.core.errors import ModelError, PocketdeskError
from bot.core.record import Handling
from bot.core.registry import Permission
from bot.core.reply import Button, Reply, Span, excerpt, italic, plain
from bot.core.translation import _, pgettext
from bot.media import passages
from bot.media.passages import Passage
from bot.skills.gated import run_allowed
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome
from bot.skills.reading import answering, hand
from bot.skills.reading.wording import is_question
from bot.skills.turn import Turn
from bot.tools.browsing import WebRead, WebSearch
from bot.tools.tool import Words
from bot.tools.web import SearchResult, WebPage
from bot.tools.web.search import MAX_QUERY
from storage.readings import Reading

log = logging.getLogger(__name__)

SEARCH, READ = "web_search", "web_read"
RESULTS = "search results"
_PAGES_READ = 3
_SECONDS_FOR_A_RESULT = 6
_MOST_OF_A_PAGE = 200_000


def page_at(url: str) -> WebRead:
    scheme, _colon, rest = url.partition(":")
    try:
        return WebRead(url=f"{scheme.lower()}:{rest}")
    except ValidationError:
        raise PocketdeskError(_("That isn't a web address that I can open.")) from None


def search_for(query: str) -> WebSearch:
    if len(query) > MAX_QUERY:
        raise PocketdeskError(
            _("That's too long to search for. Keep it to {most} characters.", most=MAX_QUERY)
        )
    return WebSearch(query=query)


async def read(turn: Turn, call: WebRead, request: str, links: int = 1) -> Outcome:
    await turn.queue(Lane.TALK)
    turn.progress.status(_("Opening the page…"))
    page = (await run_allowed(turn, call)).page
    assert page
    caveat = _("I opened only the first of the {links} links.", links=links) if links > 1 else ""
    reading = Reading(turn.id, page.title, page.url, f"{caveat} {page.caveat}".strip(), page.text)
    await hand.take(turn, [reading])
    await turn.checkpoint()
    return replace(await answering.answer(turn, reading, request), tool=READ)


async def search(turn: Turn, call: WebSearch) -> Outcome:
    await turn.queue(Lane.TALK)
    query = call.query
    turn.progress.status(_("Searching for “{query}”…", query=excerpt(query)))
    results = (await run_allowed(turn, call)).found
    summary = _("searched the web for “{query}”", query=excerpt(query))
    if not results:
        reply = Reply(_("I found nothing for “{query}”. Try other words.", query=excerpt(query)))
        return Outcome([reply], Handling.ACTION, tool=SEARCH, summary=summary)
    # Something to read while the model does.
    turn.progress.status([_("Reading the results…"), *_listed(results, snippets=True)])
    pages = await _fetch(turn, results)
    try:
        words = await _answer(turn, query, results, pages)
    except ModelError as error:
        words = [f"{error} ", _("Here is what the search found:"), *_listed(results, snippets=True)]
    await turn.remember(RESULTS, {"id": turn.id, "urls": [result.url for result in results]})
    await turn.remember_answer(_with_addresses(words), asked=turn.text)
    buttons = [
        Button(pgettext("button", "Read {number}", number=n), f"web:{turn.id}:{n}")
        for n in range(1, len(results) + 1)
    ]
    reply = Reply(words, [buttons], streamed=True)
    return Outcome([reply], Handling.ACTION, tool=SEARCH, summary=summary)


async def _fetch(turn: Turn, results: Sequence[SearchResult]) -> dict[int, WebPage]:
    """The top results that open in good time, by their index."""
    if await turn.services.registry.permission(turn.db, READ) is not Permission.ALLOW:
        return {}

    async def attempt(result: SearchResult) -> WebPage | None:
        try:
            return (await run_allowed(turn, page_at(result.url), _SECONDS_FOR_A_RESULT)).page
        except PocketdeskError as error:
            log.debug("A search result stays unread: %s", error)
            return None

    pages = await asyncio.gather(*map(attempt, results[:_PAGES_READ]))
    return {index: page for index, page in enumerate(pages) if page}


async def _answer(
    turn: Turn, query: str, results: Sequence[SearchResult], pages: dict[int, WebPage]
) -> Words:
    parts = [
        passage
        for index, page in pages.items()
        for passage in passages.split(page.text[:_MOST_OF_A_PAGE], index)
    ] or [Passage(f"{result.title}: {result.snippet}\n") for result in results]
    question = query if is_question(query) else f"What does the text say about {query}?"
    found = await answering.reader(turn).answer(question, parts)
    words = answering.shown(found)
    if not pages:
        basis = italic(_("I opened none of these pages, so this comes from the search's snippets."))
        return [*words, "\n\n", basis, *_listed(results)]
    used = {passage.source for passage in found.used}
    results = [
        replace(result, url=pages[index].url) if index in pages else result
        for index, result in enumerate(results)
    ]
    words += ["\n\n" + _("Sources:"), *_listed(results, only=used)]
    if others := set(range(len(results))) - used:
        words += ["\n\n" + _("Also found, but not used:"), *_listed(results, only=others)]
    return words


def _listed(
    results: Sequence[SearchResult], only: set[int] | None = None, snippets: bool = False
) -> Words:
    words: Words = []
    for index, result in enumerate(results):
        if only is None or index in only:
            words += [f"\n{index + 1}. ", *answering.source(result.title, result.url)]
            if snippets and result.snippet:
                words.append(f"\n{excerpt(result.snippet, 140)}")
    return words


def _with_addresses(words: Words) -> str:
    """The answer and its first source, for "save that as a note"."""
    first = next((w.detail for w in words if isinstance(w, Span) and w.style == "link"), "")
    return f"{plain(words[:1])}\n{first}"
