"""Dates, prices, addresses and contact details in a text, found with their exact spelling."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from urllib.parse import quote

from bot.pages.prices import OFFER


class Kind(StrEnum):
    EMAIL = "Email"
    WEB = "Web"
    HANDLE = "Social"
    PRICE = "Price"
    DATE = "Date"
    TIME = "Time"
    ADDRESS = "Address"
    PHONE = "Phone"
    PLACE = "Place"


CONTACT = (Kind.PHONE, Kind.EMAIL, Kind.WEB, Kind.HANDLE)
WHEN = (Kind.DATE, Kind.TIME)
WHERE = (Kind.ADDRESS, Kind.PLACE)

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b"
_FULL_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"
_TO = r"(?: ?[-–—] ?| to | until | till | through )"
_NTH = r"\d{1,2}(?:st|nd|rd|th)?"
_CLOCK = r"(?:\d{1,2}(?:[:.]\d\d)? ?[ap](?:m\b|\.m\.)|\d{1,2}[:h]\d\d|noon|midnight)"
_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-ŽА-Я]"
_NAME_WORD = (
    rf"(?!(?i:{_FULL_DAY}|{_DAY}{_TO}|{_MONTH} \d)|(?:I|CV|FAQ|RSVP|HTML|CSS)\b)"
    rf"(?:(?:St|Dr|Mr|Mrs|Ms|Co)\.|{_CAPITAL}[\w'’-]*)"
)
NAME = rf"{_NAME_WORD}(?: (?:(?:&|and|of|of the|the|de|la|van|von|da|di) )?{_NAME_WORD})*"
DAYS = rf"(?:{_DAY}{_TO}{_DAY}|daily|every day|weekdays|weekends)"
_STREET = "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|square|terrace|crescent"
_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|\d{5}(?:-\d{4})?)\b"

# Earlier patterns win where two overlap.
_PATTERNS = {
    Kind.EMAIL: r"[\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)+",
    Kind.WEB: r"(?i:(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)]"
    r"|[a-z\d][\w.-]{0,60}\.(?:com|org|net|io|dev|app|co|uk|de|fr|me)\b(?:/[\w/-]*)?)",
    Kind.HANDLE: r"@\w(?:[\w.]*\w)?",
    Kind.PRICE: OFFER,
    Kind.DATE: rf"(?i:(?:{_DAY},? )?(?:the )?(?:{_NTH}(?:{_TO}{_NTH})? (?:of )?{_MONTH}"
    rf"|{_MONTH}\.? {_NTH}(?:{_TO}{_NTH})?(?![\d:]| ?[ap]m))(?:,? \d{{4}}\b)?"
    rf"|{_MONTH} \d{{4}}\b|\d{{4}}-\d\d-\d\d|\d{{1,2}}/\d{{1,2}}/\d{{2,4}}|\d\d?\.\d\d?\.\d{{4}}"
    rf"|{DAYS}|(?:(?:every|this|next) (?:\w+ )?)?{_FULL_DAY}(?: the {_NTH})?)",
    Kind.TIME: rf"(?i:(?:(?:{_CLOCK}|\d{{1,2}}){_TO})?{_CLOCK})",
    Kind.ADDRESS: rf"(?:\d{{1,5}}[a-zA-Z]?,? (?:(?:[\w'’.]+ ){{1,3}}?(?i:{_STREET})"
    rf"|(?:{_NAME_WORD} ){{1,3}}(?:Drive|Way|Place|Court|Close|Row|Hill|Gardens|Park|Quay)"
    rf"|(?i:rue|via|calle|rua) (?:\w+ )?{NAME})\b"
    rf"|{_CAPITAL}\w+(?:straße|strasse|weg|platz|gatan|straat) \d+\w?)"
    rf"(?:,? {_POSTCODE}|, {NAME}(?=[,.\n]|$| {_POSTCODE}))*",
    Kind.PHONE: r"(?!(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d)\+?\(?\d(?:[ ().-]{0,2}\d){6,14}\b",
    Kind.PLACE: rf"(?:(?<=\bat )|(?<=\bin )|(?<=\bnear ))(?!(?i:{_MONTH}))(?:the )?{NAME}",
}
_COMPILED = {kind: re.compile(rf"(?<![\w@])(?:{rule})") for kind, rule in _PATTERNS.items()}
HIDDEN = "\ue000"


@dataclass(frozen=True)
class Fact:
    kind: Kind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def link(self) -> str:
        """Where a tap on it leads; empty when nowhere."""
        if self.kind is Kind.EMAIL:
            return f"mailto:{self.text}"
        if self.kind is Kind.PHONE:
            return "tel:" + re.sub(r"[^\d+]", "", self.text)
        if self.kind is Kind.WEB:
            address = self.text if re.match("(?i)https?://", self.text) else f"https://{self.text}"
            return quote(address, safe=":/?&=#%+~@")
        return ""


def facts_in(text: str) -> list[Fact]:
    return list(_facts_in(text))


@lru_cache(maxsize=32)  # each way of sorting a clause asks again
def _facts_in(text: str) -> list[Fact]:
    found: list[Fact] = []
    for kind, pattern in _COMPILED.items():
        new = [Fact(kind, match[0], match.start()) for match in pattern.finditer(text)]
        found += new
        text = hide(text, new)
    return sorted(found, key=lambda fact: fact.start)


def hide(text: str, facts: list[Fact]) -> str:
    """Blank out the facts and keep every position, so that patterns cannot match inside them."""
    for fact in facts:
        text = text[: fact.start] + HIDDEN * len(fact.text) + text[fact.end :]
    return text
