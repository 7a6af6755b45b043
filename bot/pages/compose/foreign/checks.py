"""What a model's words in another language must not hold."""

import re

from bot.pages.compose.foreign.wording import after, found, has, stated
from bot.pages.facts import CONTACT, Kind

_ENGLISH = {"the", "and", "with", "of", "from", "that", "is", "we", "our", "you", "your"}


def is_unfit(text: str, request: str, *, any_number: bool) -> bool:
    """It names a price, slips into English, or states something that the request does not."""
    facts = stated(text)
    is_priced = any(fact.kind is Kind.PRICE for fact in facts)
    if is_priced or is_chatter(text) or (has("money", text) and not any_number):
        return True
    claims = [fact.text for fact in facts if fact.kind in (*CONTACT, Kind.ADDRESS)]
    numbers: list[str] = []
    if not any_number:
        claims = [fact.text for fact in facts if fact.kind is not Kind.PLACE]
        claims += [match[0] for match in found(r"(?<!\w){boast}(?!\w)", text)]
        numbers = re.findall(r"\d+", text)
    is_invented = any(claim.lower() not in request.lower() for claim in claims)
    return is_invented or not {*numbers} <= _words(request) or is_english(text, request)


def is_english(text: str, request: str) -> bool:
    return not _ENGLISH & _words(text) <= _words(request)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\d+|[^\W\d]+", text.lower()))


def is_chatter(line: str) -> bool:
    return after(r"\W*{chatter}(?!\w)", line) != line
