"""Whether a message states something that a page could show."""

import re

from bot.core.translation import ENGLISH
from bot.language.phrasing import is_question
from bot.language.tongue import tongue
from bot.pages.facts import CONTACT, Kind, facts_in, has_a_date
from bot.pages.hours import ANY_DAY, hours_in

_LONGEST = 2000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_OF_A_TIME = re.compile(r"(?i)\b(?:open\w*|clos\w+|shuts?|starts?|begins?|finish\w*|ends?|doors)\b")
_SURE = {Kind.PRICE, Kind.ADDRESS, *CONTACT}


def tells_a_fact(text: str) -> bool:
    """In English alone: only there do the rules know the words that ask for something else."""
    if tongue() != ENGLISH or len(text) > _LONGEST:
        return False
    return any(_has_one(each) and not is_question(each) for each in _SENTENCE_END.split(text))


def _has_one(sentence: str) -> bool:
    kinds = {fact.kind for fact in facts_in(sentence)}
    if kinds & _SURE or has_a_date(sentence):
        return True
    stretches = hours_in(sentence)
    if any(ANY_DAY not in each.hours.days for each in stretches):
        return True
    return bool((stretches or Kind.TIME in kinds) and _OF_A_TIME.search(sentence))
