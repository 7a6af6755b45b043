"""Requests to search the web or read a link."""

from typing import Any

from bot.core.errors import NotAllowedError
from bot.core.record import Status
from bot.core.registry import Ability, Permission
from bot.core.request import Spoken
from bot.core.route import Route
from bot.core.translation import N_, _, ngettext
from bot.skills.actions import propose_web
from bot.skills.everyday.zone import today_of
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.reading import browsing
from bot.skills.reading.browsing import READ, RESULTS, SEARCH
from bot.skills.search import wording
from bot.skills.search.follow_up import varied
from bot.skills.skill import Command, Skill, in_words
from bot.skills.turn import Turn
from bot.tools import web
from bot.tools.tool import Tool
from bot.tools.web.urls import without_urls

_QUERY = "search query"


async def _handle(turn: Turn) -> Outcome:
    if outcome := await _certain(turn):
        return outcome
    urls = web.find_urls(turn.text)
    if urls and not wording.asks_to_search(turn.text):
        return await _read_first(turn, urls)
    if wording.chosen_result(turn.text) and not wording.asks_to_search(turn.text):
        return say(_("I have no search results to open. Search for something first."))
    return await _search(turn, wording.query_in(turn.text) or _pointed_at(turn))


def call_for(text: str) -> Tool:
    """What these words ask for by themselves, with no earlier results to point at."""
    if (urls := web.find_urls(text)) and not wording.asks_to_search(text):
        return browsing.page_at(urls[0])
    if not (query := wording.query_in(text)):
        raise NotAllowedError(_("Say what to search for."))
    return browsing.search_for(query)


async def _command(turn: Turn) -> Outcome:
    if not without_urls(turn.text) and (urls := web.find_urls(turn.text)):
        return await _read(turn, urls[0], "", len(urls))
    return await _search(turn, " ".join(turn.text.split()))


def _pointed_at(turn: Turn) -> str:
    """What "look it up" means: the message replied to, else the last thing asked here."""
    if turn.message.quote:
        return " ".join(turn.message.quote.text.split())
    last = turn.conversation.previous
    if last and last.route is Route.CHAT and not last.message.forwarded:
        return wording.query_in(last.message.text)
    return ""


async def _certain(turn: Turn) -> Outcome | None:
    message = turn.message
    if message.forwarded:
        return None
    if (urls := web.find_urls(turn.text)) and wording.asks_to_read(turn.text):
        return await _read_first(turn, urls)
    if (choice := wording.chosen_result(turn.text)) and (
        held := turn.recall(RESULTS, just_now=not choice.called_a_result)
    ):
        return await _open_result(turn, held, choice.number, choice.question)
    quoted = message.quote.text if message.quote and not message.quote.from_bot else ""
    urls = web.find_urls(quoted)
    if urls and wording.points_at_link(turn.text, quoted):
        return await _read_first(turn, urls)
    return None


async def _tapped(turn: Turn) -> Outcome:
    search_id, number = turn.numbers(2)
    held = turn.recall(RESULTS)
    if not held or held["id"] != search_id:
        raise NotAllowedError(
            _("Those results are no longer the latest. Send me the link instead.")
        )
    return await _open_result(turn, held, number, "")


async def _open_result(turn: Turn, held: dict[str, Any], number: int, question: str) -> Outcome:
    urls = held["urls"]
    if not 0 <= number <= len(urls):
        return say(
            ngettext("That search had {n} result.", "That search had {n} results.", len(urls)),
            status=Status.REFUSED,
        )
    outcome = await _read(turn, urls[number - 1], question)
    await turn.remember(RESULTS, held)  # "and the third one" may follow.
    return outcome


async def _needs_a_card(turn: Turn, call: Tool) -> bool:
    return await turn.services.registry.permission(turn.db, call.permission) is Permission.ASK


async def _read(turn: Turn, url: str, request: str, links: int = 1) -> Outcome:
    if await _needs_a_card(turn, call := browsing.page_at(url)):
        return await propose_web(turn, call.url, is_url=True)
    return await browsing.read(turn, call, request, links)


async def _read_first(turn: Turn, urls: list[str]) -> Outcome:
    return await _read(turn, urls[0], wording.about_the_page(turn.text), len(urls))


async def _search(turn: Turn, query: str) -> Outcome:
    if not query:
        return say(_("What shall I search for? Try “search for train times to Leeds”."))
    if await _needs_a_card(turn, call := browsing.search_for(query)):
        return await propose_web(turn, query, is_url=False)
    outcome = await browsing.search(turn, call)
    await turn.remember(_QUERY, query)
    return outcome


class Search(Spoken):
    route = Route.SEARCH
    continues = ("pick",)


class OpenLink(Spoken):
    """A link to read, or one of the results just shown."""

    route = Route.SEARCH


class SearchAgain(Spoken):
    """The last search with one part changed: "and in York?"."""

    route = Route.SEARCH

    change: str = ""


async def _again(turn: Turn, request: SearchAgain) -> Outcome | None:
    if any(other.route is Route.SEARCH for other in turn.lanes.turns if other.id < turn.id):
        await turn.queue(Lane.TALK)  # The search to vary is still running.
    if not (query := turn.recall(_QUERY, just_now=True)):
        return None
    return await _search(turn, varied(query, request.change, await today_of(turn)))


SKILL = Skill(
    route=Route.SEARCH,
    abilities=[
        Ability(
            SEARCH,
            N_("Web"),
            N_("search the web and answer with sources"),
            N_("search for train times to Leeds"),
            ("search", "internet", "online", "google", "news", "weather"),
            is_tool=True,
        ),
        Ability(
            READ,
            N_("Web"),
            N_("read a link and summarise it"),
            N_("summarise example.com"),
            ("link", "url", "article", "browse"),
            is_tool=True,
        ),
    ],
    requests={Search: in_words(_handle), SearchAgain: _again, OpenLink: in_words(_certain)},
    commands=[Command("search", N_("Search the web"), _command)],
    buttons={"web": _tapped},
)
