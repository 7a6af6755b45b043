"""Find where a message asks for its page. People greet and say who they are before they do."""

import re
from functools import cache

from bot.pages.compose.library import any_of, table
from bot.pages.compose.opening import PAGE, without_asking
from bot.pages.facts import NAME

_LATEST, _MOST_ADJECTIVES = 600, 5
_WORD = re.compile(r"[\w'’-]+|[^\w\s]|\n")
_A_PAGE = re.compile(rf"(?i)(?<![\w-]){PAGE}\b")
_SOMEONE_ELSE_ASKS = re.compile(
    r"(?:(?:really|badly|also) )?(?:needs|wants|is|could do|would like)\b"
)
_WHO = re.compile(rf"(?:^|(?<=[.!?,] ))(?:(?P<own>(?i:our|my|the))(?: [\w'’&-]+){{1,5}}|{NAME})$")


@cache
def talk(name: str) -> re.Pattern[str]:
    """A list of words from `data/talk.toml`."""
    return any_of(table("talk")[name])


def asking_first(request: str) -> tuple[str, str]:
    """The request from "a page for…" on, and what came before the words that ask for it."""
    for page in _A_PAGE.finditer(request, 0, _LATEST):
        found = list(_WORD.finditer(request, 0, page.start()))
        words = [re.sub("['’]", "", each[0].lower()) for each in found]
        article = _start_of_its_phrase(words)
        first = article
        while first and (
            _asks(words[first - 1]) or talk("around_asking").fullmatch(words[first - 1])
        ):
            first -= 1
        asking = " ".join(words[first:article])
        start = found[article].start() if found[article:] else page.start()
        is_there_already = re.search(table("talk")["has_one"], asking)
        is_there_already = is_there_already or talk("is_anothers").search(
            request, start, page.end()
        )
        if any(map(_asks, words[first:article])) and not is_there_already:
            before = without_asking(f"{request[: found[first].start()]} ").strip(" ,;:-–—")
            who = _SOMEONE_ELSE_ASKS.match(asking) and _WHO.search(before)
            if who and who[0].lower() not in ("he", "she", "it"):
                own = (who["own"] or "").lower()
                before = f"{before[: who.start()]}it is for {own}{who[0][len(own) :]}"
            return request[start:], before
    return without_asking(request), ""


def _asks(word: str) -> bool:
    return word in table("talk")["asks"].split()


def _start_of_its_phrase(words: list[str]) -> int:
    """Back from "page" over "a nice little"."""
    for at in range(len(words), max(0, len(words) - _MOST_ADJECTIVES - 1), -1):
        word = words[at - 1]
        if word in ("a", "an"):
            return at - 1
        if _asks(word) or word in ("me", "us", "up") or not re.match(r"[\w,]", word):
            return at
    return len(words)
