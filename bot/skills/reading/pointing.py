"""Which of a conversation's files some words mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.language.naming import at_number, read_target
from bot.language.numbers import read_number
from bot.language.phrasebook import pattern
from bot.skills.reading import hand
from bot.skills.reading.wording import PHRASES
from bot.skills.turn import Turn
from storage import readings
from storage.readings import Sent

_ONE_SITTING_SECONDS = 3600
_LATEST = ("last", "latest", "newest", "new", "newer")


@dataclass(frozen=True)
class Meant:
    ids: Sequence[int]
    rest: str
    """The words, without those that point at one file."""
    by_name: bool = False
    by_place: bool = False
    """Such as "the first one", which might be the first of anything."""
    together: bool = False
    """It compares them, or asks about each."""
    others: Sequence[int] = ()
    """The files that were sent with these."""


async def meant(turn: Turn, text: str, usual: Sequence[int], *, compared: bool = False) -> Meant:
    """`usual` are the files that it is about if it points at none."""
    sent = await readings.sent(turn.db, turn.place.chat_id, turn.place.topic_id)
    if len(sent) < 2:
        return Meant(usual, text)
    group = _together(turn, sent)
    named, rest = _named(text, sent)
    placed = [found["place"].lower() for found in _by_place().finditer(rest)]
    ids = [*named, *(_at(place, group, usual) for place in placed)]
    if 0 in ids:
        return Meant((), text, by_place=True)
    rest = _by_place().sub(_as_it, rest)
    several, compared = (
        PHRASES.find("several", rest),
        compared or bool(PHRASES.find("comparing", rest)),
    )
    if len(set(ids)) == 1 and (compared or PHRASES.find("against", rest)):
        ids.append(usual[-1] if usual[-1] not in ids else _at("other", group, ids))
    elif not ids and several and (several["count"] or several["both"]):
        count = int(read_number(several["count"] or "2") or 2)
        ids = (group if len(group) >= count else [each.id for each in sent])[-count:]
    elif not ids and (several or compared):
        ids = group
    if not (ids := sorted(set(ids))):
        return Meant(usual, text, others=[each for each in group if each not in usual])
    together = len(ids) > 1
    return Meant(ids, text if together else rest, bool(named), bool(placed), together)


def _by_place() -> re.Pattern[str]:
    return pattern(PHRASES.source("by_place"))


def _as_it(found: re.Match[str]) -> str:
    """ "The price in the first one" is "the price", and "summarise the first one" needs an "it"."""
    return "" if (PHRASES.start("preposition", found[0]) or [""])[0] else "it"


def _together(turn: Turn, sent: Sequence[Sent]) -> list[int]:
    """Those last used together unless another has come since, else those of the last sitting."""
    ids = [each.id for each in sent]
    if (together := hand.last_together(turn, since=ids[-1])) and set(together) <= set(ids):
        return together
    gaps = [b.id for a, b in pairwise(sent) if b.at - a.at > _ONE_SITTING_SECONDS]
    return ids[min(ids.index(gaps[-1]) if gaps else 0, len(ids) - 2) :]


def _named(text: str, sent: Sequence[Sent]) -> tuple[list[int], str]:
    """By "alder.txt" or "the Alder quote". Of two with one name, the later is meant."""
    ids = []
    words = [
        set(re.findall(r"[^\W\d_]{3,}", each.name.rpartition(".")[0].lower())) for each in sent
    ]
    for place, file in reversed(list(enumerate(sent))):
        own = words[place].difference(*words[:place], *words[place + 1 :])
        called = "|".join(own) or "(?!)"
        as_said = rf"(?:(?:the|my) (?:{called})|(?:{called})'s) {{one}}"
        either = f"{re.escape(file.name)}|{PHRASES.expand(as_said)}"
        calling = rf"{PHRASES.source('preposition')}(?<!\w)(?:{either})(?!\w)"
        text, count = re.subn(calling, _as_it, text, flags=re.IGNORECASE)
        ids += [file.id] * bool(count)
    return ids, text


def _at(place: str, group: Sequence[int], usual: Sequence[int]) -> int:
    """Zero if there are not that many."""
    if place in _LATEST:
        return group[-1]
    if not (numbers := read_target(place).numbers):  # "the other", "the old one"
        others = [each for each in group if each != usual[-1]]
        return others[-1] if place == "other" else group[-2]
    return at_number(group, numbers[0]) or 0
