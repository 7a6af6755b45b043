"""Tell a question about the document in hand from a change of subject."""

import asyncio
import re

from bot.media import passages
from bot.model.encoder import Encoder
from bot.skills.reading import tables, wording
from bot.skills.reading.hand import IN_HAND
from bot.skills.turn import Turn
from storage.readings import Reading

_STILL_FRESH_SECONDS = 15 * 60
_SOMEWHAT_ALIKE, _ALIKE = 0.2, 0.33
_MOST_EMBEDDED = 40
_FILE_NAME = re.compile(r"\b\w{2,80}\.[a-z]{2,4}\b")


async def is_about(turn: Turn, reading: Reading, *, unclaimed: bool) -> bool:
    """`unclaimed` means that no other skill wants the message, so weaker signs will do."""
    text = turn.text
    just_now = turn.recall(IN_HAND, just_now=True) is not None
    fresh = turn.now.timestamp() - turn.recall(IN_HAND)["at"] < _STILL_FRESH_SECONDS
    if any(name not in reading.name + reading.text for name in _FILE_NAME.findall(text)):
        return False
    if wording.names_it(text, reading.name, loosely=just_now):
        return just_now or fresh or reading.name in text
    if not wording.is_question(text) or not (just_now or fresh):
        return False
    if just_now and (wording.wants_summary(text, reading.name) or wording.needs_a_text(text)):
        return True
    if just_now and unclaimed and wording.points_back(text):
        return True
    if just_now and tables.is_table(reading) and await tables.concerns(turn, reading):
        return True
    return await asyncio.to_thread(
        _shares_a_subject, text, reading.text, turn.services.encoder, just_now, unclaimed
    )


def _shares_a_subject(
    question: str, text: str, encoder: Encoder, just_now: bool, unclaimed: bool
) -> bool:
    topics, parts = wording.topics(question), passages.split(text)
    # Within one passage, since a long text holds almost every word somewhere.
    shared = max(len(topics & passage.terms.keys()) for passage in parts)
    if not just_now:
        is_definite = re.search(r"(?i)\bthe\b", question) is not None
        return shared == len(topics) > 0 and (is_definite or (unclaimed and shared > 1))
    if shared > len(topics) / 2 or (unclaimed and shared >= len(topics) / 2):
        return True
    if not encoder.ready:
        return False
    sample = parts[:: 1 + len(parts) // _MOST_EMBEDDED]
    vectors = encoder.encode([question, *(passage.text for passage in sample)])
    return float((vectors[1:] @ vectors[0]).max()) > (_SOMEWHAT_ALIKE if unclaimed else _ALIKE)
