"""What a message wants from the web."""

import re
from typing import NamedTuple

from bot.language.phrasebook import Phrasebook
from bot.language.phrasing import without_opening
from bot.tools.web.urls import without_urls

_PHRASES = Phrasebook(__package__)
_POINTER = re.compile(r"(?i)(?:(?:look|search) )?(?:it|this|that)(?: up)?\W*")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_CHOICE = re.compile(
    r"(?i)(?:(?:open|read|show(?: me)?|summari[sz]e|visit|try|what about|what does|go to"
    r"|(?:tell me )?more (?:about|on|from)) )?(?:the )?(?:"
    rf"(?P<place>{'|'.join(_ORDINALS)}|top|last|\d\d?(?:st|nd|rd|th))"
    r"(?: (?:search )?(?P<noun>result|link|source|hit)| one| page| site| article)?"
    r"|(?:(?P<label>result|link|source) )?(?:number |no\.? ?|#)?"
    rf"(?P<number>\d\d?|{'|'.join(_CARDINALS)}))"
    r"(?: say)?(?:,? please)?(?:[\s.!?]*$|(?:,? and|[,:]) (?P<question>.+))"
)
_OPENING = re.compile(
    r"(?i)^(?:read|open|visit|fetch|check(?: out)?|look at|go to)\b(?: this| that| it)?[\s,:\0]*"
    r"(?:and\b)?"
)
_READING = re.compile(
    r"(?i)^(?:read|open|visit|fetch|summari[sz]e|summary|tl;?dr|explain|look at|according to"
    r"|check (?:out|and|for)|what(?:['’]s| is) (?:this|on|at)|what does\b.*\bsay)\b|^\W*$"
)


def query_in(text: str) -> str:
    """The words to search for; empty if the message only points at something else."""
    query = " ".join(without_opening(text).split())
    query = query[len(lead[0]) :] if (lead := _PHRASES.start("lead_in", query)) else query
    query = (query[: tail.start()] if (tail := _PHRASES.find("tail", query)) else query).strip()
    return "" if _POINTER.fullmatch(query) else query


class Choice(NamedTuple):
    number: int
    """0 is the last."""
    called_a_result: bool
    question: str


def chosen_result(text: str) -> Choice | None:
    if not (choice := _CHOICE.match(without_opening(text))):
        return None
    word = (choice["place"] or choice["number"]).lower()
    numbers = {"top": 1, "last": 0}
    numbers |= {name: n for names in (_ORDINALS, _CARDINALS) for n, name in enumerate(names, 1)}
    number = numbers[word] if word in numbers else int(word.rstrip("stndrh"))
    return Choice(number, bool(choice["noun"] or choice["label"]), choice["question"] or "")


def asks_to_read(text: str) -> bool:
    """For a message with a link in it or under it."""
    return bool(_READING.search(without_opening(without_urls(text))))


def about_the_page(text: str) -> str:
    """What the message asks, without the link and the words that introduce it."""
    rest = re.sub(r"^\0[\s,:-]*|(?<=[?:.!]) \0$", "", without_opening(without_urls(text, "\0")))
    return _OPENING.sub("", rest).replace("\0", "it").strip()


def asks_to_search(text: str) -> bool:
    """As "search for reviews of example.com" does, though it holds an address."""
    return bool(_PHRASES.start("lead_in", without_opening(text))) and not re.search(
        r"(?i)https?://", text
    )


def points_at_link(text: str, quoted: str) -> bool:
    """Whether a reply means the link in the quoted message, rather than that message's words."""
    names_it = re.search(r"(?i)\b(?:link|page|article|site|url|open|visit)\b", text)
    is_all_link = len(without_urls(quoted).split()) < 12
    return bool(re.search(r"\w", text)) and asks_to_read(text) and bool(names_it or is_all_link)
