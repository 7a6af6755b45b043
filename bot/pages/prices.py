"""What a price looks like, in a brief, a request or a page."""

import re

_SIGNS = "$€£¥₹₽₩₦"
_AMOUNT = r"\d++(?:[,.]\d++){0,6}(?:k\b)?"
_NAMES = r"(?:dollars?|euros?|pounds?|quid|bucks|usd|eur|gbp|chf|kr|zł|yen|rupees)\b"

SIGN = rf"[{_SIGNS}]"
PRICE = (
    rf"(?i:(?:{SIGN}|\b(?:rs\.?|chf|usd|eur|gbp|r\$))\s?{_AMOUNT}"
    rf"|\b{_AMOUNT}\s?(?:{SIGN}(?!\d)|{_NAMES}))"
)
# As it is offered: "£5-8", "$20/hour", "£3 each".
OFFER = (
    rf"{PRICE}(?:[-–]{SIGN}?{_AMOUNT})?"
    r"(?i: ?/ ?[a-z]+| (?:per|an?) (?:hour|day|night|week|month|year|person|head|session|class)\b"
    r"| each\b)?"
)


def sign_in(text: str) -> str:
    """The first currency sign; empty when there is none."""
    found = re.search(SIGN, text)
    return found[0] if found else ""
