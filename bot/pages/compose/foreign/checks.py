"""What a model's words in another language must not hold."""

import re

from bot.pages.compose.foreign.wording import after, found, has, stated
from bot.pages.facts import CONTACT, Kind

_ENGLISH = re.compile(r"(?i)\b(?:the|and|with|of|from|that|is|we|our|you|your)\b")


def is_unfit(text: str, request: str, *, any_number: bool) -> bool:
    """It names a price, slips into English, or states something that the request does not."""
    facts = stated(text)
    is_priced = any(fact.kind is Kind.PRICE for fact in facts)
    if is_priced or is_chatter(text) or (has("money", text) and not any_number):
        return True
    claims = [fact.text for fact in facts if fact.kind in (*CONTACT, Kind.ADDRESS)]
    words = _ENGLISH.findall(text)
    if not any_number:
        claims = [fact.text for fact in facts if fact.kind is not Kind.PLACE]
        claims += [match[0] for match in found(r"(?<!\w){boast}(?!\w)", text)]
        words += re.findall(r"\d+", text)
    given = request.lower()
    has_new_words = not {word.lower() for word in words} <= set(re.findall(r"\d+|[^\W\d]+", given))
    return has_new_words or any(claim.lower() not in given for claim in claims)


def is_chatter(line: str) -> bool:
    return after(r"\W*{chatter}(?!\w)", line) != line
