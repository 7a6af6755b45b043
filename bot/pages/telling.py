"""Whether a message states something that a page could show."""

import re

from bot.core.translation import ENGLISH
from bot.language.phrasing import is_question
from bot.language.tongue import tongue
from bot.pages.facts import CONTACT, DAY, Kind, facts_in, has_a_date
from bot.pages.hours import ANY_DAY, hours_in

_LONGEST, _BRIEF = 2000, 14  # characters, words
_ASKS_INSIDE = re.compile(
    r"(?i)\b(?:how (?:many|much|long|do|to(?! (?:book|find|order|join)))"
    r"|what(?:['’]?s(?! ?app| on)| (?:is|are|was|do|does|day|time|counts))|can i (?!add|have"
    r"|get))\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_OF_A_TIME = re.compile(r"(?i)\b(?:open\w*|clos\w+|shuts?|starts?|begins?|finish\w*|ends?|doors)\b")
_NAMES_A_PLACE = re.compile(
    r"(?i)(?:^|\b(?:the|our|my) )(?:address|venue|location|post ?code)(?: is |['’]s |:)"
)
_DAYS_OFF = re.compile(
    r"(?i)(?:\w+,? ){0,2}(?:i|we)\S{0,3} (?:am |are |will |have )?"
    r"(?:not|no longer|don['’]?t|do not|won['’]?t|stopped) (?:be )?(?:open|work|trad|do)\w* "
    r"(?:on )?"
    rf"(?P<days>(?:{DAY}|weekends)(?:(?:,| and| or) {DAY})*)(?<=s)(?: any ?more| now"
    rf"| from now on)?\W*"
)
_SURE = {Kind.PRICE, Kind.ADDRESS, *CONTACT}


def tells_a_fact(text: str) -> bool:
    """In English alone: only there do the rules know the words that ask for something else."""
    if tongue() != ENGLISH or len(text) > _LONGEST:
        return False
    sentences = _SENTENCE_END.split(text)
    if any(map(_asks, sentences)):
        return False
    return any(_has_one(each, is_brief=len(text.split()) <= _BRIEF) for each in sentences)


def _asks(sentence: str) -> bool:
    """A label such as "When:" does not, nor does "can we add…?"."""
    is_a_wish = re.match(
        r"(?i)(?:wh\w+:|(?:can|could|shall) (?:we|it|the|i (?:add|have|get)))", sentence
    )
    return not is_a_wish and bool(is_question(sentence) or _ASKS_INSIDE.search(sentence))


def days_off(text: str) -> str:
    """The days of "we don't open on Mondays any more", if it says no more than that."""
    found = _DAYS_OFF.fullmatch(text.strip())
    return found["days"].replace(" or ", " and ") if found else ""


def _has_one(sentence: str, *, is_brief: bool) -> bool:
    kinds = {fact.kind for fact in facts_in(sentence)}
    if not re.search(r"(?i)\b(?:my|our) (?:web ?)?site\b", sentence):
        kinds.discard(Kind.WEB)
    if (
        kinds & _SURE
        or has_a_date(sentence)
        or _NAMES_A_PLACE.search(sentence)
        or days_off(sentence)
    ):
        return True
    stretches = hours_in(sentence)
    if any(ANY_DAY not in each.hours.days for each in stretches):
        return True
    return bool(is_brief and (stretches or Kind.TIME in kinds) and _OF_A_TIME.search(sentence))
