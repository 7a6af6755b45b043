"""Where a tap on a contact detail leads, and which country a phone number is in."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from urllib.parse import quote, quote_plus

from bot.core.translation import N_, _
from bot.language.times.zones import country_code, find_zones, towns_called
from bot.pages.facts import NETWORKS, WHERE, Fact, Kind, facts_in, network_at
from bot.pages.prices import regions_using, sign_in

MAP = "https://www.google.com/maps/search/?api=1&query="
CHAT = "https://wa.me/"
_LABELS = (
    *(N_("Phone"), N_("Email"), N_("Web"), N_("Social"), N_("Address")),
    *(N_("Date"), N_("Time"), N_("Price")),
)
ASK_COUNTRY = N_(
    "Which country is the WhatsApp number in? Tell me, as in “UK” or “+44”, and I'll link it."
)
_NOT_A_COUNTRY = re.compile(r"(?i)^(?:(?:it['’]?s|it is|i['’]?m|we['’]?re|in|an?|the) )+| number$")


def label_of(fact: Fact) -> str:
    """What stands before it on a page. A network's name is the same in every language."""
    return _(fact.label) if fact.label in _LABELS else fact.label


def link_of(fact: Fact, regions: Sequence[str] = ()) -> str:
    """Empty when it leads nowhere, as a WhatsApp number of no known country does."""
    text = fact.text
    if fact.kind is Kind.EMAIL:
        return f"mailto:{quote(text, safe='@+')}"
    if fact.kind is Kind.PHONE:
        return "tel:" + re.sub(r"\(0\)|[^\d+]", "", text)
    if fact.kind is Kind.WHATSAPP and "/" not in text:
        number = international(text, regions)
        return number and CHAT + re.sub(r"\D", "", number)
    if fact.kind is Kind.ADDRESS:
        return MAP + quote_plus(text)
    if fact.kind is Kind.HANDLE and not network_at(text):
        is_a_name = fact.network and re.fullmatch(r"@?[\w.-]+", text)
        return f"https://{NETWORKS[fact.network][2]}{quote(text.lstrip('@'))}" if is_a_name else ""
    if fact.kind in (Kind.WEB, Kind.HANDLE, Kind.WHATSAPP):
        address = text if re.match("(?i)https?://", text) else f"https://{text}"
        return quote(address, safe=":/?&=#%+~@")
    return ""


def chat_remark(fact: Fact, regions: Sequence[str]) -> str:
    """Says which country a WhatsApp number was taken to be in, or asks."""
    if fact.text.startswith("+") or "/" in fact.text:
        return ""
    number = international(fact.text, regions)
    if number:
        return _("The WhatsApp link opens a chat with {number}.", number=number)
    doubt = _(
        "{number} has too few or too many digits for the country that I tried.", number=fact.text
    )
    return f"{doubt} " * bool(regions) + _(ASK_COUNTRY)


def shown(fact: Fact) -> str:
    """An account's address needs no "https://www." or tracking code to be known by."""
    if fact.kind is Kind.ADDRESS and fact.text.islower():
        return re.sub(r"[\w'’]+", _as_in_an_address, fact.text)
    is_an_account = fact.kind is Kind.HANDLE and "profile.php" not in fact.text
    return re.sub(r"^https?://(?:www\.)?|/?\?.*|/$", "", fact.text) if is_an_account else fact.text


def _as_in_an_address(word: re.Match[str]) -> str:
    is_a_code = re.fullmatch(r"[a-z]{1,2}\d\w{0,5}|\d(?!st|nd|rd|th)[a-z]{2}|nsw|vic|qld", word[0])
    is_small = word.start() and word[0] in ("on", "upon", "of", "the", "and", "in", "de", "la")
    return word[0].upper() if is_a_code else word[0] if is_small else word[0].capitalize()


def international(number: str, regions: Iterable[str] = ()) -> str:
    """As in "+44 7700 900123", in the region that it fits best; empty if it is possible in none."""
    import phonenumbers as phones

    number, fits = re.sub(r"^00", "+", number), []
    for region in [None] if number.startswith("+") else filter(None, regions):
        with suppress(phones.NumberParseException):
            read = phones.parse(number, region)
            at_home = phones.format_number(read, phones.PhoneNumberFormat.NATIONAL)
            is_whole = phones.is_possible_number_with_reason(read) == 0
            if is_whole and (at_home.lstrip("(")[0] == "0" or number.lstrip("(")[0] != "0"):
                fits.append(read)
    best = max(fits, key=phones.is_valid_number, default=None)
    return phones.format_number(best, phones.PhoneNumberFormat.INTERNATIONAL) if best else ""


def regions_for(text: str, region: str) -> list[str]:
    """The person's country and those of the text's + numbers, else its town's or its money's."""
    facts = facts_in(text[:20_000])
    codes = (international(fact.text).partition(" ")[0] for fact in facts if fact.text[0] == "+")
    if known := [*filter(None, [region, *map(region_named, codes)])]:
        return known
    parts = (part for fact in facts if fact.kind in WHERE for part in fact.text.split(", "))
    towns = [re.sub(r" \w*\d.*", "", part) for part in parts][:8]
    zones = [zone for town in towns for zone in find_zones(town) or towns_called(town)]
    paying = regions_using(sign_in(text))
    found = {code for code in map(country_code, zones) if code and (code in paying or not paying)}
    return next(([*each] for each in (found, paying) if len(each) == 1), [])


def region_named(words: str) -> str | None:
    """The "GB" of "UK", "England" and "+44"."""
    import phonenumbers as phones

    if code := re.search(r"(?:\+|\b00|^)(\d{1,3})\b", words):
        region = phones.region_code_for_country_code(int(code[1]))
        return region if region in phones.SUPPORTED_REGIONS else None
    name = _NOT_A_COUNTRY.sub("", words.strip(" .!"))
    regions = {country_code(zone) for zone in find_zones(name)}
    return regions.pop() if len(regions) == 1 else None
