"""What a price looks like, in a brief, a request or a page, and how a new one is written."""

import re

from bot.language.numbers import table

FREE = "Free"
UNSAID = "¤"
"""Marks a bare number as a price while a request is sorted."""
_SIGNS = f"$€£¥₹₽₩₦{UNSAID}"
AMOUNT = r"\d++(?:[,.]\d++){0,6}(?:k\b)?"
_NAMES = r"(?:dollars?|euros?|pounds?|quid|bucks|usd|eur|gbp|chf|kr|zł|yen|rupees)\b"
_USED_IN = {
    "£": "GB",
    "$": "US CA AU NZ SG MX",
    "€": "IE DE FR ES IT NL BE PT AT FI GR LU MT CY EE LV LT SK SI HR",
    "₹": "IN",
    "¥": "JP",
    "₦": "NG",
}

SIGN = rf"[{_SIGNS}]"
PRICE = (
    rf"(?i:(?:{SIGN}|\b(?:rs\.?|chf|usd|eur|gbp|r\$))\s?{AMOUNT}"
    rf"|\b{AMOUNT}\s?(?:{SIGN}(?!\d)|{_NAMES})|\b\d\dp\b)"
)
PER = (
    r"(?i: ?/ ?[a-z]+| per (?:half |\d+ )?[a-z]+"
    r"| an? (?:hour|hr|day|night|week|month|term|year|person|head|session"
    r"|class|lesson|visit|child|dozen|slice"
    r"|table|stall|pitch|team|car|dog|bag|box|jar|load|go|ticket|walk|tray|portion|metre|mile)\b"
    r"| each\b| ?pp\b| ?ph\b| ?pcm\b)"
)
# As it is offered: "£5-8", "$20/hour", "£3 each".
_FROM = r"(?i:from |start(?:s|ing)? (?:at|from) )"
OFFER = rf"{_FROM}?{PRICE}(?:[-–]{SIGN}?{AMOUNT}| (?:[-–]|to) {SIGN}{AMOUNT})?{PER}?"
_BARE = re.compile(
    r"(?i)\b(?P<word>[^\W\d_]+)\)?[ :=–-]++(?!(?:19|20)\d\d\b|0\d)(?P<number>\d{1,4}(?:[.,]\d\d)?)"
    rf"(?={PER}?(?: *(?:[;\n]|[,.](?!\d)|$)| and\b"
    r"| (?!(?:min|hour|hr|day|week|month|year|people|guest|mile|km|kg|ml|inch|to|or)\w{0,5}\b)"
    r"(?:[^\W\d_]+ ){1,3}\d))"
)
_COUNTS_SOMETHING = re.compile(
    r"(?i)since|est\w*|in|of|to|at|by|on|an?|the|and|or|with|am|have|till?|until|age[ds]?|over"
    r"|under"
    r"|top|serves|sleeps|seats|room|unit|flat|stall|no|number|floor|size|level|year|grade|class"
    r"|capacity|max|rated|team|route|bus"
)


def with_prices_marked(text: str, masked: str) -> str:
    """Mark the numbers of "gel 30, acrylics 45". `masked` hides what is known to be no price."""
    found = [m for m in _BARE.finditer(masked) if not _COUNTS_SOMETHING.fullmatch(m["word"])]
    if len(found) > 1 or re.search(rf"(?i){PRICE}|price|cost|charge|\d\.\d\d\b", text):
        for at in reversed([match.start("number") for match in found]):
            text = text[:at] + UNSAID + text[at:]
    return text


def sign_in(text: str) -> str:
    """The first currency sign; empty when there is none."""
    found = re.search(SIGN, text)
    return found[0] if found else ""


def sign_of(region: str) -> str:
    return next((sign for sign, regions in _USED_IN.items() if region in regions.split()), "")


def regions_using(sign: str) -> list[str]:
    return _USED_IN.get(sign, "").split()


def written(price: str, like: str) -> str:
    """ "20" and "20 quid" as "£20", where `like` is another price in pounds, or only their sign."""
    number, named = re.search(AMOUNT, price), re.search(rf"(?i) ?{_NAMES}", price)
    if not (number and like):
        return price
    if named and table("numbers")["currencies"].get(named[0].strip().lower()) == sign_in(like):
        price = price.replace(named[0], "")
    if re.search(PRICE, price):
        return price
    model = re.search(PRICE, re.sub(r"\dp\b", "", like))
    dressed = re.sub(AMOUNT, number[0], model[0], count=1) if model else sign_in(like) + number[0]
    return price.replace(number[0], dressed, 1)
