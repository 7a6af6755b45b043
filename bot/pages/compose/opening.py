"""The opening of a request: what kind of page it wants, about what, and under which name."""

import re
from dataclasses import dataclass
from functools import cache

from bot.core.translation import N_
from bot.pages.compose.library import any_of, table
from bot.pages.compose.section import capitalised, design_named
from bot.pages.compose.themes import STYLE_WORDS
from bot.pages.facts import HIDDEN, NAME, WHERE, Kind, facts_in, hide

_ASKING = re.compile(
    r"(?i)^(?:\W*\b(?:(?:hi+|hey+|hello)(?: there| all)?|hiya|howdy|yo|dear \w+|kia ora|g['’]?day"
    r"|ok|okay|so|now|please|pls"
    r"|good (?:morning|afternoon|evening|day)|(?:morning|afternoon|evening)(?=[,.!])"
    r"|just|also|then|(?:can|could|would|will)"
    r" (?:you|u)|i(?:'d|’d| would)? (?:need|want|like|love)(?: you)?(?: to)?|we (?:need|want)"
    r"|(?:i['’]?m |we['’]?re )?(?:after|looking for|need|want)(?= an? )"
    r"|let'?s|help(?: me)?|(?:make|create|build|design|write|draft|generate|give|do|code|whip up"
    r"|put together|set up|start)(?: me| us)?)\b)+\W*?(?=[\w\"“$€£]|$)"
)
PAGE = (
    r"(?:(?:landing|web|home|html|one|single|event|fan)[ -]?)?"
    r"(?:pages?|pager|websites?|web(?:iste|stie|sit|sight)|(?<=a )web(?= for)|price list"
    r"(?= online)|"
    r"sites?|invitation|invite|portfolio|cv|resume|résumé|article"
    r"|essay|blog post|flyer|poster|draft|html|something(?:(?: \w+)? online)?)"
)
ABOUT = r"for|about|on|to|of|listing|explaining|showing|promoting|announcing|advertising"
_LEAD_IN = re.compile(
    rf"(?i)^(?P<before>.{{0,60}}?)\b(?:{PAGE}\b ?){{1,5}}(?:(?:{ABOUT})\b ?|$)"
    rf"|^(?P<alone>(?:an? )?(?:menu|recipe|(?:\w+ )?guide)) (?:for|to) "
)
SELF = re.compile(r"(?i)^(?:i['’]?m|i am|we['’]?re|we are|it['’]?s|(?:i|we) (?:run|own|have)) an? ")
_DOES = re.compile(
    r"(?i)^(?:i['’]?m |i am |this is )?(?:and )?"
    r"(?:i|we) (?:do|run|make|offer|sell|own|am)(?: an?)? "
)
_FILLER = re.compile(
    r"(?i)\b(?:an?|the|my|our|one|new|another|quick|simple|small|little|nice|beautiful|pretty"
    r"|proper|real|decent|actual|brand|wee|tiny|cheap|good|great|lovely|own|professional"
    r"|cool|short|basic|responsive|personal|pages?|landing|looking|themed?|style|and)\b"
)
_QUOTED = re.compile(r"[\"“«]([^\"“”«»\n]{1,80})[\"”»]|(?<!\w)['‘]([^'‘’\n]{2,60})['’](?!\w)")
# Small words belong to a name where a capital follows: "Jazz in the Park".
WHOLE_NAME = (
    rf"(?:the |\d[\w/]* (?=[A-Z])|(?:[A-Z]\. )+)?{NAME}"
    rf"(?: (?:(?:at|on|for|with|to|n|['’]n['’]?|\+|(?:of )?\d+)(?: the| a)?|(?:in|under|by"
    rf"|over) the)"
    rf" {NAME})*(?: \d+[A-Z]?(?!\w| ?[ap]m|[:.]\d| (?!is\b)\w))?"
)
CALLED = re.compile(
    r"(?i:\b(?:(?:it['’]?s|it is|we['’]?re|we are) )?(?:call(?:ed(?: it)?|ing it| it| ourselves)"
    r"|named|titled"
    r"|trad(?:e|ing) (?:as|under(?: the name)?)|known as|go by"
    r"|(?:my |the |our )?name(?: of (?:the|my|our|it) ?\w*)?(?:(?: is| will be|['’]?s):?|:| -))"
    r"|\b(?:(?:the |a )?(?:heading|headline|title|name)(?: is|:| should (?:be|say))?|that says"
    r"|saying|it to say|go with|(?:business|company|event|club):)"
    r"(?= (?-i:[\"“'‘A-Z]))) "
    rf"(?:[\"“'‘](?P<quoted>[^\"”\n]{{1,80}}?)[\"”'’](?!\w)|(?P<name>{WHOLE_NAME})"
    r"|(?P<plain>[^\s,.;:!?()]+"
    r"(?: (?!(?:in|at|on|with|that|which|for|i|we|its|im|please|pls|btw|can|thanks|-"
    r"|and (?:i|we|it|its|im|need))\b)[^\s,.;:!?()]+){0,4}))"
)
_NAMED = re.compile(rf"(?<![\w'’/-])(?:\d[\w/]* (?=[A-Z]\w* [A-Z]))?{NAME}(?: \d{{4}}\b)?")
_TRAVEL = re.compile(
    r"(?i:travel|trip|itinerary|weekend|holiday|visit|touris|city|days? in)|\b(?:to|in|for) [A-Z]"
)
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


def kind_of(words: str) -> PageKind:
    unnamed = _QUOTED.sub("", CALLED.sub("", words))
    # A name is no evidence of the kind: "Lost Sheep Coffee" is not a notice.
    unnamed = re.sub(rf"(?<=for ){NAME}", "", unnamed) if unnamed != unnamed.title() else unnamed
    unnamed = re.sub(r"(?i)\b(?:weddings|parties|events|birthdays|festivals|fairs)\b", "", unnamed)
    matching = [kind for kind in kinds().values() if any_of(kind.words).search(unnamed)]
    if re.search(r"(?i)\babout (?:my|our)\b", unnamed):
        matching = [kind for kind in matching if kind.name != "article"]
    if re.search(r"(?i)\binvit", unnamed):
        return kinds()["invitation"]
    if matching and matching[0].name == "guide" and not _TRAVEL.search(words):
        return kinds()["article"]
    if not matching or matching[0].name == "cause":  # Some names end in what they are.
        heads = re.findall(r"(?<=\w )[A-Z][\w-]+\b(?! [A-Z])", words)
        told = (kinds()[name] for name in ("invitation", "event", "club"))
        matching[:0] = [each for each in told if any(map(any_of(each.words).fullmatch, heads))]
        if any(map(any_of(table("talk")["ends_an_events_name"]).fullmatch, heads)):
            matching.insert(0, kinds()["event"])
    if matching and matching[0].name == "cause" and kinds()["event"] in matching:
        return kinds()["event"]
    return matching[0] if matching else kinds()["business"]


def read_opening(words: str, kind: PageKind, *, is_named: bool = False) -> Opening:
    """`is_named` says that the name is elsewhere, so that no capital here is taken for it."""
    colour = re.search(
        rf"(?i) in (?-i:(?=[a-z])){any_of(STYLE_WORDS).pattern}(?: and \w+)?$", words
    )
    words = SELF.sub("", words[: colour.start()] if colour else words)
    lead_in = _LEAD_IN.match(words)
    before = (lead_in["before"] or lead_in["alone"] or "") if lead_in else ""
    rest = words[lead_in.end() :] if lead_in else words
    has_name = _NAMED.search(before, 1) and not rest
    style = "" if has_name else " ".join(any_of(STYLE_WORDS).findall(before))
    style += colour[0] if colour else ""
    if not has_name:
        before = tidy(_FILLER.sub(" ", any_of(STYLE_WORDS).sub(" ", before)))
    if kind.titled_by == "subject":
        rest = re.sub(r"(?i)^(?:my|our) |\bdifferent ", "", rest)
        rest = re.sub("^an? ", "", rest) if kind.name == "recipe" else rest
        return Opening(
            kind, capitalised(tidy(rest or before, edges=False)), before * bool(rest), style
        )
    plain = without_facts(rest or before)
    name, subject = ("", tidy(plain)) if is_named else _split_name(plain, kind)
    subject = tidy(re.sub(rf"(?i)\b(?:{PAGE}|(?<!about )me|myself|us)\b", "", subject))
    subject = _DOES.sub("", subject)
    if kind.name == "greeting" and name:
        subject = before
    return Opening(kind, name, subject or (before if rest else ""), style, before)


def name_in(match: re.Match[str]) -> str:
    name = next(filter(None, match.groups()))
    return as_a_name(name) if match.lastgroup == "plain" or name.startswith("the ") else name


def as_a_name(words: str) -> str:
    """With capitals, if it was typed with none."""
    small = ("and", "of", "the", "n", "for", "a")
    typed = [w if w in small or not words.islower() else capitalised(w) for w in words.split()]
    return capitalised(" ".join(typed))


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
        is_plain_word = is_plain_word or any_of(table("talk")["never_begins_a_name"]).fullmatch(
            name
        )
        if re.search(r"\b(?:in|from) (?:the )?$", before) or is_adjective or is_plain_word:
            continue
        if before.endswith(" with ") and len(before.split()) < 4:  # "yoga with Lena"
            return capitalised(f"{tidy(before)} {name}"), tidy(after)
        if not before and re.fullmatch(rf" with {NAME}", after) and not design_named(after[6:]):
            return name + after, ""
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
