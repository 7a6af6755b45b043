"""Dates, prices, addresses and contact details, found in a message or on a page."""

import re
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cache, lru_cache
from itertools import pairwise

from bot.language.times.phrases import Spelling, find_runs
from bot.language.times.when import When
from bot.language.tongue import tongue
from bot.pages.calendar_words import InEnglish
from bot.pages.prices import OFFER, SIGN


class Kind(StrEnum):
    EMAIL = "Email"
    WEB = "Web"
    HANDLE = "Social"
    PRICE = "Price"
    DATE = "Date"
    TIME = "Time"
    ADDRESS = "Address"
    PHONE = "Phone"
    WHATSAPP = "WhatsApp"
    PLACE = "Place"


CONTACT = (Kind.PHONE, Kind.WHATSAPP, Kind.EMAIL, Kind.WEB, Kind.HANDLE)
WHEN = (Kind.DATE, Kind.TIME)
WHERE = (Kind.ADDRESS, Kind.PLACE)
NETWORKS = {  # what people call each, its hosts, and where an account's name leads
    "Instagram": ("instagram|insta|ig", "instagram.com", "instagram.com/"),
    "Facebook": ("face ?book|fb", "facebook.com fb.com fb.me", "facebook.com/"),
    "TikTok": ("tik ?tok", "tiktok.com", "tiktok.com/@"),
    "X": (r"twitter|(?<=on )x|^x", "x.com twitter.com", "x.com/"),
    "YouTube": ("you ?tube", "youtube.com youtu.be", "youtube.com/@"),
    "LinkedIn": ("linked ?in", "linkedin.com", "linkedin.com/in/"),
    "GitHub": ("git ?hub", "github.com", "github.com/"),
    "Pinterest": ("pinterest", "pinterest.com", "pinterest.com/"),
    "Etsy": ("etsy", "etsy.com", "etsy.com/shop/"),
    "Telegram": ("telegram", "t.me", "t.me/"),
}
NETWORK = rf"\b(?i:{'|'.join(words for words, _, _ in NETWORKS.values())})\b"
WHATSAPP = re.compile(r"(?i)\bwh?at['’]?s ?app?\w*|\bwa\b(?! \d{4,5}\b(?! ?\d))")
_CALLING_TOO = re.compile(
    r"(?i)\b(?:call|ring|phone|tel|text)\w*\W+(?:(?:me|us) )?(?:or|and|&|/|wh?at)"
    r"|app\w*(?: or |/| and )(?:call|phone|text)"
)

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
_FULL_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"
TO = r"(?: ?[-–—] ?| to | until | till? | through )"
_NTH = r"\d{1,2}(?:st|nd|rd|th)?"
CLOCK = r"(?i:\d{1,2}(?:[:.]\d\d)?\s?[ap](?:m\b|\.m\.)|\d{1,2}[:h]\d\d|noon\b|midnight\b)"
_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-ŽА-Я]"
_NAME_WORD = (
    rf"(?!(?i:{_FULL_DAY}|{DAY}{TO}|{_MONTH} \d|whatsapp)|(?:I|CV|FAQ|RSVP|HTML|CSS)\b)"
    rf"(?:(?:St|Dr|Mr|Mrs|Ms|Co)\.|{_CAPITAL}[\w'’-]*)"
)
_WITHIN_A_NAME = "&|and|by|of|of the|the|de l[ao]s?|van de[rn]|d[aeiu]|del|della|l[ae]|v[ao]n|y"
NAME = rf"{_NAME_WORD}(?: (?:(?:{_WITHIN_A_NAME}) )?{_NAME_WORD})*"
DAYS = rf"(?:{DAY}{TO}{DAY}|daily|every day|weekdays|weekends)"
CALENDAR = (
    rf"(?i:(?:{DAY},? )?(?:the )?(?:{_NTH}(?:{TO}{_NTH})? (?:of )?{_MONTH}"
    rf"|{_MONTH}\.? {_NTH}(?:{TO}{_NTH})?(?![\d:]|\.\d| ?[ap]m))(?:,? (?:19|20)\d\d\b)?"
    r"|\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2}/\d{2,4}|\d\d?\.\d\d?\.\d{4})"
)
_STREET = (
    "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|square|terrace|crescent|highway|hwy|parade"
    "|mews|parkway|esplanade|wharf|wynd|brae|cres|tce|pde|gdns|promenade|broadway|causeway"
)
_ALSO_A_STREET = (
    "Drive|Dr|Way|Place|Pl|Court|Ct|Close|Row|Hill|Gardens|Park|Quay|Walk|Grove|Green|Yard|Rise"
    "|View|Circle|Market|Estate|Centre|Center|Plaza|Gate|Loan|End|Bank|Fields?|Meadows?|Trail|Loop"
    "|Pike|Heights|Vale|Chase|Cross|Circuit|Bypass|Mall|Strand|Arcade|Passage|Alley|Cottages"
)
_IN_ADDRESS = r"(?!(?i:in|at|on|near|and|for|to|from|off|the|an?|we|is|by|mins?|call|tel)\b)"
_WORD = rf"{_IN_ADDRESS}[^\W\d][\w'’.-]*"
A_POSTCODE = (
    r"(?:(?i:[A-Z]{1,2}\d[A-Z\d]? ?\d(?![ap]m)[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
    r"|(?:NSW|VIC|QLD|SA|WA|TAS|NT|ACT) \d{4})|[A-Z]\d\d [A-Z\d]{4}"
    r"|[1-9]\d{4,5}(?:-\d{4})?(?![ -]?\d{3}))\b"
)
_TO_POSTCODE = rf"(?:,? {_WORD}){{0,5}}?,? {A_POSTCODE}"

# Earlier patterns win where two overlap.
_PATTERNS = {
    Kind.EMAIL: r"[\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)+",
    Kind.WEB: r"(?i:(?:https?://|www\.)[^\s<>\"“”\0\1]*[\w/=]|(?<![.-])[a-z\d][\w.-]{0,60}\."
    r"(?:com|org|net|io|dev|app|co|uk|de|fr|me|au|nz|ca|ie|za|eu|nl|info|biz|example)\b"
    r"(?:/[^\s<>\"“”,\0\1]*[\w/=])?)",
    Kind.HANDLE: rf"@[^\W\d](?:[\w.]*\w)?|{NETWORK}(?: page| handle| name)?"
    r"(?:(?: is|:) (?=[\w.]+(?:[,.]?$|[,.]?\n|[,.] ))| (?=\w*(?:_|\.\w)))(?P<own>\w[\w.]*\w)",
    Kind.PRICE: OFFER,
    Kind.DATE: rf"{CALENDAR}|(?i:{_MONTH} \d{{4}}\b|{DAYS}"
    rf"|(?:(?:every|this|next) (?:\w+ )?)?{_FULL_DAY}(?: the {_NTH})?|{DAY}(?= \d))",
    Kind.TIME: rf"(?i:(?:(?:{CLOCK}|\d{{1,2}}(?:\.\d\d)?){TO})?{CLOCK})",
    Kind.ADDRESS: r"(?:(?i:unit|flat|suite|shop) (?:\d+\w?,? (?=\d))?)?"
    rf"(?:\d{{1,5}}[a-zA-Z]?(?:[/-]\d{{1,4}})?,? (?:(?:{_IN_ADDRESS}(?!\d+ )[\w'’.]+ ){{1,3}}?"
    rf"(?i:{_STREET}|(?:{_ALSO_A_STREET})(?={_TO_POSTCODE}))"
    rf"|(?:{_NAME_WORD} ){{1,3}}(?:{_ALSO_A_STREET})"
    rf"|(?:{_NAME_WORD} ){{1,3}}{_NAME_WORD}(?=,{_TO_POSTCODE})"
    rf"|(?i:rue|via|calle|rua) (?:\w+ )?{NAME})\b"
    rf"|(?:{_NAME_WORD} ){{1,3}}(?:Street|St|Road|Rd|Lane|Avenue)\b(?={_TO_POSTCODE})"
    rf"|{_CAPITAL}\w+(?:straße|strasse|weg|platz|gatan|straat) \d+\w?)"
    rf"(?:{_TO_POSTCODE})?(?:,? {NAME}(?=[,.\n\0\1]| [·|•–(-]|$))*",
    Kind.PHONE: rf"(?<![/-]|{SIGN})(?<!\d[.,:])(?!(?:19|20)\d\d ?[-–] ?(?:(?:19|20)\d\d|\d\d-)"
    r"|\d\d?\.\d\d ?- ?\d\d?\.)\+?\(?\d(?:[ \xa0().-]{0,2}\d){6,14}\b",
    Kind.PLACE: rf"(?:(?<=\bat )|(?<=\bin )|(?<=\bnear ))(?!(?i:{_MONTH}))(?:the )?{NAME}",
}
HIDDEN = "\ue000"
_SENTENCE_END = re.compile(r"[.!?;]\s|\n(?!$)")
_HABITUAL = ("daily", "every day")  # as in "baked daily"
_PROMISE = re.compile(
    r"(?i)\b(?:\d+ ?(?:%|percent) off|half[- ]price|discount\w*|special offers?|two for one"
    r"|buy (?:one|two|\d)|(?:\w+ty|ten|five|twelve|fifteen|hundred) (?:pounds|dollars|euros)"
    r"|24/7|24[- ]hours?|(?:a?round|around)[- ]the[- ]clock|(?:7|seven|six|five) days a week"
    r"|open (?:daily|every \w+|late|all \w+|from|until|till)|(?:nine|9)[- ]to[- ](?:five|5))\b"
)
_NO_NAME = re.compile(r"(?i)\b(?:or|for|was|now|not|to|and|tickets?|entry|prices?|are|is)\b")
_BESIDE = re.compile(
    r"(?i)^(?:[\s,.:;=)–-]|(?:and|or|an?|the|for|plus|also|(?:(?:my|our) )?prices(?: are)?"
    r"|(?:i|we) (?:charge|do|sell)|it['’]?s)\b)+"
    r"|(?:[\s,.:;=(–-]|\b(?:is|are|costs?|at|on|for|only|just|and|or)\b){1,12}$"
)
_TRAILS = re.compile(r"(?i) ?(?:\(| on | via )[^,.\n)]*")


@dataclass(frozen=True)
class Fact:
    kind: Kind
    text: str
    start: int = 0
    network: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def label(self) -> str:
        return self.network or self.kind.value


@cache
def pattern_of(kind: Kind) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w@])(?:{_PATTERNS[kind]})")


def facts_in(text: str) -> list[Fact]:
    return list(_facts_in(text, tongue()))


@lru_cache(maxsize=32)  # each way of sorting a clause asks again
def _facts_in(text: str, language: str) -> list[Fact]:
    found: list[Fact] = []
    rest = text
    for kind in _PATTERNS:
        english = InEnglish(rest) if kind is Kind.DATE else None
        matches = pattern_of(kind).finditer(english.text if english else rest)
        spans = (
            english.source(*m.span()) if english else m.span(m.lastgroup or 0) for m in matches
        )
        new = [Fact(kind, rest[start:end], start) for start, end in spans]
        found += new
        rest = hide(rest, new)
    found.sort(key=lambda fact: fact.start)
    gaps = _gaps(text, found)
    return [each for at, fact in enumerate(found) for each in _typed(fact, *gaps[at : at + 2])]


def _gaps(text: str, facts: list[Fact]) -> list[str]:
    starts, ends = [0, *(fact.end for fact in facts)], [*(fact.start for fact in facts), None]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _typed(fact: Fact, before: str, after: str) -> list[Fact]:
    """The words around a number or a handle say what it is for, which may be several things."""
    before = _SENTENCE_END.split(before[-70:])[-1]
    before = _TRAILS.sub("", before, count=1) if _TRAILS.match(before) else before
    trail = _TRAILS.match(after)
    around = f"{before} {trail[0] if trail else ''}"
    if fact.kind is Kind.PHONE and WHATSAPP.search(around):
        is_both = _CALLING_TOO.search(around) or (trail and "also" in trail[0])
        return [fact] * bool(is_both) + [replace(fact, kind=Kind.WHATSAPP)]
    if fact.kind is Kind.WEB and (network := network_at(fact.text)):
        return [replace(fact, kind=Kind.HANDLE, network=network)]
    if fact.kind is Kind.WEB and re.search(r"(?i)\bwa\.me/\+?\d", fact.text):
        return [replace(fact, kind=Kind.WHATSAPP)]
    if fact.kind is Kind.HANDLE:
        return [replace(fact, network=network) for network in networks_in(around)] or [fact]
    return [fact]


def has_a_date(text: str) -> bool:
    """With a day and a month."""
    return re.search(CALENDAR, InEnglish(text).text) is not None


def claims_in(text: str) -> list[str]:
    """The prices, offers, hours, dates and contact details that a text states."""
    facts = [fact.text for fact in facts_in(text) if fact.kind is not Kind.PLACE]
    return [each for each in facts if each.lower() not in _HABITUAL] + _PROMISE.findall(text)


def cut_at_prices(text: str) -> list[str]:
    """Part "cut £14 fade £17", or "£5 for adults £3 for kids", into a piece for each price."""
    facts = facts_in(text)
    gaps, prices = _gaps(text, facts), [n for n, f in enumerate(facts) if f.kind is Kind.PRICE]
    if not prices or len(facts) < 2:
        return [text]
    named = [bool(re.search(r"[^\W\d]", _NO_NAME.sub("", gap))) for gap in gaps]
    if named[prices[-1] + 1] and (
        not named[prices[0]] or all(gaps[n + 1].startswith(" for ") for n in prices)
    ):
        cuts = [facts[n].start for n in prices[1:]]
    else:
        cuts = [facts[n - 1].end for n in prices if n and named[n]]
        is_followed = {n - 1 for n, fact in enumerate(facts) if fact.kind in CONTACT}
        cuts += [facts[n].end for n in prices if (named[n + 1] and prices[1:]) or n in is_followed]
    edges = sorted({0, *cuts, len(text)})
    return [piece for a, b in pairwise(edges) if (piece := text[a:b].strip(" ,;/|&\n"))]


def name_beside(fact: Fact, text: str) -> str:
    """What a price or a date is for: the "gel nails" of "I charge £30 for gel nails"."""
    sides = (text[: fact.start], text[fact.end :])
    name = " ".join(filter(None, (_BESIDE.sub("", side).strip() for side in sides)))
    return re.sub(r"(?i)^tickets ", "", name)


def networks_in(words: str) -> list[str]:
    return [name for name, row in NETWORKS.items() if re.search(rf"(?i)\b(?:{row[0]})\b", words)]


def network_at(address: str) -> str:
    host = re.sub(r"^(?:https?://)?(?:(?:www|m|\w\w)\.(?=\w+\.))?|/.*", "", address.lower())
    return next((name for name, row in NETWORKS.items() if host in row[1].split()), "")


def when_of(text: str) -> When:
    """The year, month, day and first time of day that a text spells out."""
    when, text = When(), InEnglish(text[:200]).text
    first_day = re.sub(rf"(?i)(?<=\d)(?:\w\w)?{TO}{_NTH}(?= (?:of )?{_MONTH})", "", text)
    for run in find_runs(Spelling(first_day).text, date(2000, 1, 1)):
        for phrase in run:
            when = when.join(phrase.when) or when
    return when


def hide(text: str, facts: list[Fact]) -> str:
    """Blank out the facts and keep every position, so that patterns cannot match inside them."""
    for fact in facts:
        text = text[: fact.start] + HIDDEN * len(fact.text) + text[fact.end :]
    return text
