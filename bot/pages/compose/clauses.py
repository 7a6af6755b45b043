"""Cut a request into clauses, and tell which of them name a section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.core.errors import PocketdeskError
from bot.core.translation import _
from bot.pages.compose.asking import talk
from bot.pages.compose.library import any_of
from bot.pages.compose.opening import tidy
from bot.pages.compose.section import design_named, designs
from bot.pages.facts import (
    HIDDEN,
    Kind,
    facts_in,
    hide,
)

MOST_CLAUSES = 300
_BREAK = re.compile(
    r"(?P<stop>(?<!\b(?:St|Dr|Mr|Ms|Co|No))(?<!Mrs)[.!?]{1,20}+(?:\s+|$)|\n\s*\n)"
    r"|(?P<colon>:(?!\d)\s*)|(?P<line>\n)|[,;](?!\d)\s*"
    rf"|\s[-–—|]\s(?!{HIDDEN})|(?P<open>\()|(?P<close>\))"
    rf"|(?<={HIDDEN}) (?=(?i:we|i|our)\b)|(?<=\w) (?i:please|pls)(?: x+)? (?=[^.,]*{HIDDEN})"
    r"|(?P<with>\s(?:with|including|featuring|(?:that|which) (?:has|includes|shows))\s)"
)
_QUOTED = re.compile(r"[\"“«][^\"“”«»\n]{1,80}[\"”»]")
_BRACKETS = re.compile(r" ?\([^()\n£$€]{1,40}\)")
_BRACKETS_BEFORE = re.compile(rf"{_BRACKETS.pattern}(?=[ :–-]*$)")
ADDING = re.compile(
    r"(?i)^(?:(?:and|also|plus|please|then|it|should|must|i|we|can you)\s+)*"
    r"(?:(?:add|include|explain|show|put in|with|have|has|needs?|want|mention|describe|cover"
    r"|(?:(?:i|we)['’]d|would) (?:like|love))\s+)"
)
SECTION_WORD = re.compile(
    r"(?i)\b(?:sections?|pages?|part|block|area)\b(?: (?:about|on|for|called|with)\b)?"
)
ARTICLES = re.compile(r"(?i)^(?:(?:and|also|plus|an?|the|some|a few|a list of|one for)\s+)+")
_AFTER_A_HEADING = re.compile(
    r"(?i)(?<!what['’]s)(?<!whats)(?<!what is)(?: (?:on(?: it| there)?|in it|please|pls|etc|too"
    r"|as well"
    r"|listed|really|thanks|for now|[^\w\s&]+))+$"
)
_MY_FACTS = re.compile(
    r"(?i)^(?:all )?(?:my|our) (?=price|rate|fee|opening|hours|contact|phone|number|address)"
)
_OF_A_SENTENCE = re.compile(
    r"\b(?:[Ii]|im|we|you|u|is|are|am|it|its|needs?|wants?|can|could|would|please|called)\b(?!-)"
)
STYLING = re.compile(
    r"(?i)\b(?:themed?|style[ds]?|colou?r(?:s|ed| scheme)?|fonts?|look(?:ing)?|vibes?|mode|tone"
    r"|palette|background)\b|^(?:make|keep) it\b|^use\b"
)
OFFERS = re.compile(
    r"(?i)^(?:(?:we|i) (?:sell|serve|offer|teach|do|speciali[sz]e in)|selling|offering|serving) "
)
ASIDE = re.compile(
    r"(?i)^(?:(?:and|but|so) )?(?:he|she|it|they|i|we|you|my|our|his|her|this|that|which|who"
    r"|thanks?|please$|pls|nothing|something|don'?t|home$|hero|header|footer|nav)\b"
)
_COUNTS = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_COUNT = re.compile(rf"(?i)^(?:top )?(\d{{1,3}}|{'|'.join(_COUNTS)}) (?:different )?(?=\w)")


@dataclass(frozen=True)
class Clause:
    text: str
    follows: str
    """What precedes it: `stop`, `colon`, `line`, `with`, `open`, `close`, or empty for a comma."""
    is_label: bool


def clauses_of(text: str, first_follows: str = "stop") -> Iterator[Clause]:
    masked = _QUOTED.sub(lambda match: "x" * len(match[0]), hide(text, facts_in(text)))
    masked = _with_price_brackets_hidden(text, masked)
    cuts = list(_BREAK.finditer(masked))
    check_count(len(cuts))
    start, follows = 0, first_follows
    for cut in [*cuts, None]:
        if (
            cut
            and cut["with"]
            and not _opens_a_list(text[start : cut.start()][-80:], text[cut.end() :])
        ):
            continue
        words = re.sub(
            r"^\s*(?:[-*•]|\d\d?[.)])\s+", "", text[start : cut.start() if cut else None]
        )
        after = (cut.lastgroup or "") if cut else "stop"
        if words.strip():
            holds_items = after == "open" and names_a_section(words.rpartition(" and ")[2])
            yield Clause(words.strip(), follows, after == "colon" or holds_items)
        if cut:
            start, follows = cut.end(), after if words.strip() else after or follows


def check_count(cuts: int) -> None:
    if cuts > MOST_CLAUSES:
        raise PocketdeskError(
            _(
                "That lists over {most} things. Start with fewer, and add the rest afterwards.",
                most=MOST_CLAUSES,
            )
        )


def _with_price_brackets_hidden(text: str, masked: str) -> str:
    """Brackets beside a price say more of the same thing: "knots (6) $5"."""
    for price in (fact for fact in facts_in(text) if fact.kind is Kind.PRICE):
        before = _BRACKETS_BEFORE.search(text, max(0, price.start - 50), price.start)
        for aside in filter(None, [before, _BRACKETS.match(text, price.end)]):
            masked = masked[: aside.start()] + "x" * len(aside[0]) + masked[aside.end() :]
    return masked


def count_in(words: str) -> int:
    if not (match := _COUNT.match(words)):
        return 0
    return int(match[1]) if match[1].isdigit() else _COUNTS.index(match[1].lower()) + 1


def heading_in(words: str) -> str:
    words = _COUNT.sub("", ARTICLES.sub("", ADDING.sub("", words)))
    words = ARTICLES.sub("", SECTION_WORD.sub("", words).strip())
    words = _AFTER_A_HEADING.sub("", tidy(words, edges=False))
    return _MY_FACTS.sub("", words).strip("\"“”'")


def is_a_heading(words: str) -> bool:
    """Whether they could stand over a section, unlike a scrap of a sentence."""
    usual = any_of(" ".join(design.words for design in designs().values()))
    is_talk = talk("not_in_a_heading").search(usual.sub("", words))
    is_cut_short = re.search(r"(?i)(?:^|\s)(?:on|for|of|to|with|my|our|the|an?|and)$", words)
    return len(words.split()) <= 5 and not (is_talk or is_cut_short or words.endswith("?"))


def is_talk(words: str) -> bool:
    """Whether they are from a sentence, and so no name for a thing."""
    return bool(_OF_A_SENTENCE.search(words))


def is_of_the_asking(text: str) -> bool:
    return bool(talk("of_the_asking").search(text))


def is_for_later(text: str) -> bool:
    """As in "I'll send the prices and photos next"."""
    is_promised = talk("later").search(text) and not facts_in(text)
    names = any_of(
        " ".join(design.words for design in designs().values()) + " rest more everything"
    )
    return bool(is_promised and names.search(text) and not is_a_heading(heading_in(text)))


def names_a_section(words: str) -> bool:
    heading = heading_in(words)
    is_short = len(heading.split()) <= 4 and not re.search(r"\d", heading)
    is_remark = ASIDE.match(heading) and not re.match(r"(?i)(?:our|my) ", heading)
    is_named = not facts_in(heading) and design_named(heading) and is_a_heading(heading)
    return is_short and not is_remark and bool(is_named)


def _opens_a_list(before: str, after: str) -> bool:
    """Whether "with" starts the page's contents, unlike in "a tabby with a white chest"."""
    parts = re.split(r", ?| and |[:(]", re.split(r"[.!?\n](?:\s|$)", after[:200])[0])
    says_so = SECTION_WORD.search(parts[0]) or STYLING.search(parts[0]) or facts_in(parts[0])
    return bool(
        says_so
        or any(map(names_a_section, parts[:3]))
        or re.search(r"(?i)(?:page|site|,)\s*$|^\s*$", before)
    )
