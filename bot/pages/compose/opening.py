"""The opening of a request: what kind of page it wants, about what, and under which name."""

import re
from dataclasses import dataclass
from functools import cache

from bot.core.translation import N_
from bot.pages.compose.library import any_of, table
from bot.pages.compose.section import capitalised
from bot.pages.compose.themes import STYLE_WORDS
from bot.pages.facts import HIDDEN, NAME, WHERE, Kind, facts_in, hide

_ASKING = re.compile(
    r"(?i)^(?:\W*\b(?:(?:hi|hey|hello)(?: there)?|hiya|howdy|g['’]?day|ok|okay|so|now|please|pls"
    r"|(?:good )?(?:morning|afternoon|evening)(?=[,.!])|just|also|then|(?:can|could|would|will)"
    r" (?:you|u)|i(?:'d|’d| would)? (?:need|want|like|love)(?: you)?(?: to)?|we (?:need|want)"
    r"|(?:i['’]?m |we['’]?re )?(?:after|looking for|need|want)(?= an? )"
    r"|let'?s|help(?: me)?|(?:make|create|build|design|write|draft|generate|give|do|code|whip up"
    r"|put together|set up|start)(?: me| us)?)\b)+\W*?(?=[\w\"“$€£]|$)"
)
_PAGE = (
    r"(?:(?:landing|web|home|html|one|single|event|fan)[ -]?)?"
    r"(?:pages?|pager|websites?|sites?|invitation|invite|portfolio|cv|resume|résumé|article"
    r"|essay|blog post|flyer|poster|draft|html|something(?: online)?)"
)
_ABOUT = r"for|about|on|to|of|listing|explaining|showing|promoting|announcing|advertising"
_LEAD_IN = re.compile(
    rf"(?i)^(?P<before>.{{0,60}}?)\b(?:{_PAGE}\b ?){{1,5}}(?:(?:{_ABOUT})\b ?|$)"
    rf"|^(?P<alone>(?:an? )?(?:menu|recipe|(?:\w+ )?guide)) (?:for|to) "
)
_LATE_ASKING = re.compile(
    rf"(?is)(?P<before>.{{1,300}}?[.!?\n])\s*(?P<asking>[^.!?\n]{{0,60}}?\b{_PAGE} for "
    r"(?!(?:it|us|me|that|this)\b))"
)
SELF = re.compile(r"(?i)^(?:i['’]?m|i am|we['’]?re|we are|it['’]?s|(?:i|we) (?:run|own|have)) an? ")
_DOES = re.compile(
    r"(?i)^(?:i['’]?m |i am |this is )?(?:and )?"
    r"(?:i|we) (?:do|run|make|offer|sell|own|am)(?: an?)? "
)
_FILLER = re.compile(
    r"(?i)\b(?:an?|the|my|our|one|new|another|quick|simple|small|little|nice|beautiful|pretty"
    r"|cool|short|basic|responsive|personal|pages?|landing|looking|themed?|style|and)\b"
)
_QUOTED = re.compile(r"[\"“«]([^\"“”«»\n]{1,80})[\"”»]|(?<!\w)['‘]([^'‘’\n]{2,60})['’](?!\w)")
CALLED = re.compile(
    r"(?i:\b(?:(?:it'?s|it is|we'?re|we are) )?(?:call(?:ed|ing it)|named|titled"
    r"|(?:my |the |our )?name is)"
    r"|\b(?:(?:the |a )?(?:heading|headline|title)|that says|saying)(?= (?-i:[\"“'‘A-Z]))) "
    rf"(?:[\"“'‘](?P<quoted>[^\"”\n]{{1,80}}?)[\"”'’](?!\w)|(?P<name>{NAME}(?: \d+\b)?)"
    r"|(?P<plain>[^\s,.;:!?()]+(?: (?!(?:in|at|on|with|that|which|for|and)\b)[^\s,.;:!?()]+){0,4}))"
)
_NAMED = re.compile(rf"(?<![\w'’]){NAME}(?: \d{{4}}\b)?")
_TRAVEL = re.compile(
    r"(?i:travel|trip|itinerary|weekend|holiday|visit|touris|city|days? in)|\b(?:to|in|for) [A-Z]"
)
_TELLING_NAME = re.compile(r" (Festival|Conference|Hackathon|Club|Society|Choir)\b(?! [A-Z])")
_EDGE = re.compile(
    r"(?i)^(?:\W*\b(?:an?|my|our|for|is)\b)+|(?:\b(?:for|by|an?|my|please|of)\W*+){1,6}$"
)


@dataclass(frozen=True)
class PageKind:
    """One entry of `data/kinds.toml`."""

    name: str
    words: str
    sections: list[str]
    theme: str
    icons: str
    always: tuple[str, ...] = ()
    voice: str = "We"
    introduce: str = 'Say in two sentences what customers get from us at {named}. Start with "We".'
    story: str = 'Say in two sentences why {named} began. Start with "{voice}".'
    headline: str = "Write a plain headline of under 9 words for the website of {it}."
    contact: str = N_("A question about {name}? Just ask.")
    audience: str = "customers of {named}"
    sells: bool = False
    titled_by: str = "name"
    is_event: bool = False
    is_notice: bool = False
    eyebrow: str = ""
    about: str = N_("About")
    has_slogan: bool = True
    schema: str = "WebPage"

    @property
    def is_a_trade(self) -> bool:
        """It may have prices and opening hours."""
        return self.titled_by == "name" and self.name != "cv" and not self.is_notice


@dataclass(frozen=True)
class Opening:
    kind: PageKind
    name: str
    """As the user wrote it; empty when they gave none."""
    subject: str
    """What it is: "ramen shop"."""
    style: str
    """Words that describe the page, not its subject: "dark", "elegant"."""
    sort: str = ""
    """The words before "page": "faq", "contact"."""


@cache
def kinds() -> dict[str, PageKind]:
    entries = table("kinds")
    return {
        name: PageKind(name, **{**entries[entry["like"]], "words": entry["words"]})
        if "like" in entry
        else PageKind(name, **entry)
        for name, entry in entries.items()
    }


def without_asking(request: str) -> str:
    """Drop "could you make me" and the like."""
    return _ASKING.sub("", request.strip(), count=1)


def asking_first(text: str) -> str:
    """Bring the sentence that asks for the page to the front: "Morning. I'd like a site for…"."""
    late = _LATE_ASKING.match(text)
    if not late or SELF.match(text) or re.search(rf"(?i)\b{_PAGE}\b", late["before"]):
        return text
    before = late["before"] if len(late["before"].split()) > 2 else ""
    return f"{without_asking(late['asking'])} {text[late.end() :]}\n\n{before}"


def kind_of(words: str) -> PageKind:
    unnamed = _QUOTED.sub("", CALLED.sub("", words))
    # A name is no evidence of the kind: "Lost Sheep Coffee" is not a notice.
    unnamed = re.sub(rf"(?<=for ){NAME}", "", unnamed) if unnamed != unnamed.title() else unnamed
    matching = [kind for kind in kinds().values() if any_of(kind.words).search(unnamed)]
    if re.search(r"(?i)\babout (?:my|our)\b", unnamed):
        matching = [kind for kind in matching if kind.name != "article"]
    if re.search(r"(?i)\binvit", unnamed):
        return kinds()["invitation"]
    if matching and matching[0].name == "guide" and not _TRAVEL.search(words):
        return kinds()["article"]
    if not matching and (head := _TELLING_NAME.search(words)):
        return kind_of(head[1].lower())
    return matching[0] if matching else kinds()["business"]


def read_opening(words: str, kind: PageKind) -> Opening:
    colour = re.search(
        rf"(?i) in (?-i:(?=[a-z])){any_of(STYLE_WORDS).pattern}(?: and \w+)?$", words
    )
    words = SELF.sub("", words[: colour.start()] if colour else words)
    lead_in = _LEAD_IN.match(words)
    before = (lead_in["before"] or lead_in["alone"] or "") if lead_in else ""
    rest = words[lead_in.end() :] if lead_in else words
    is_named = _NAMED.search(before, 1) and not rest
    style = "" if is_named else " ".join(any_of(STYLE_WORDS).findall(before))
    style += colour[0] if colour else ""
    if not is_named:
        before = tidy(_FILLER.sub(" ", any_of(STYLE_WORDS).sub(" ", before)))
    if kind.titled_by == "subject":
        rest = re.sub(r"(?i)^(?:my|our) |\bdifferent ", "", rest)
        rest = re.sub("^an? ", "", rest) if kind.name == "recipe" else rest
        return Opening(
            kind, capitalised(tidy(rest or before, edges=False)), before * bool(rest), style
        )
    name, subject = _split_name(without_facts(rest or before), kind)
    subject = tidy(re.sub(rf"(?i)\b(?:{_PAGE}|(?<!about )me|myself|us)\b", "", subject))
    subject = _DOES.sub("", subject)
    if kind.name == "greeting" and name:
        subject = before
    return Opening(kind, name, subject or (before if rest else ""), style, before)


def name_in(match: re.Match[str]) -> str:
    return next(filter(None, match.groups()))


def tidy(words: str, *, edges: bool = True) -> str:
    words = " ".join(words.split()).strip(" ,;:!?–—-")
    return _EDGE.sub("", words).strip(" ,.;:!?–—-") if edges else words.rstrip(".")


def without_facts(words: str) -> str:
    """Dates and places have their own rows, but a town stays: "plumber in Leeds"."""
    quoted = {
        at for quote in _QUOTED.finditer(words) for at in range(quote.start() + 1, quote.end())
    }
    gone = [
        fact
        for fact in facts_in(words)
        if not (fact.kind is Kind.PLACE and words[: fact.start].endswith("in "))
        and not (fact.kind in WHERE and fact.start == 0)
        and fact.start not in quoted
    ]
    return re.sub(rf"(?i)(?:\b(?:on|at|near|from|in|for) )?{HIDDEN}+", " ", hide(words, gone))


def _split_name(words: str, kind: PageKind) -> tuple[str, str]:
    if given := CALLED.search(words) or _QUOTED.search(words):
        return name_in(given), tidy(f"{words[: given.start()]} {words[given.end() :]}")
    for match in _NAMED.finditer(words):
        before, name, after = words[: match.start()], match[0], words[match.end() :]
        is_adjective = any_of(_ORIGINS).fullmatch(name) or re.search(r"(?i)\b(an?) $", before)
        is_plain_word = not before and (name == "A" or any_of(kind.words).fullmatch(name))
        if re.search(r"\b(?:in|from) (?:the )?$", before) or is_adjective or is_plain_word:
            continue
        if before.endswith(" with ") and len(before.split()) < 4:  # "yoga with Lena"
            return capitalised(f"{tidy(before)} {name}"), tidy(after)
        if kind.titled_by == "occasion" and after.strip() and not after.startswith(" in "):
            return tidy(name + after, edges=False), tidy(before)
        if re.fullmatch(r"(?i)(?:the )?", before) and not after.startswith(" in "):
            return name, tidy(after)
        return name, tidy(f"{before} {after}")
    return "", tidy(words)


_ORIGINS = (
    "italian french thai indian chinese japanese korean mexican greek turkish spanish english "
    "irish german vietnamese lebanese american british christmas halloween"
)
