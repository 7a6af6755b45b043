"""Tell a question about the files in hand from a change of subject."""

import asyncio
import re
from collections.abc import Sequence

from bot.core.errors import PocketdeskError
from bot.core.route import Route
from bot.media import passages
from bot.model.encoder import Encoder
from bot.skills.reading import hand, pointing, tables, wording
from bot.skills.reading.hand import IN_HAND
from bot.skills.reading.wording import PHRASES
from bot.skills.turn import Turn
from storage import conversations
from storage.readings import Reading

_SOMEWHAT_ALIKE, _ALIKE = 0.2, 0.33
_MOST_EMBEDDED = 40
_MOST_SEARCHED = 200_000
_ERRANDS = (Route.NOTE, Route.TODO, Route.REMINDER)
_FILE_NAME = re.compile(r"\b\w{2,80}\.[a-z]{2,4}\b")


async def asked_of(
    turn: Turn, usual: Sequence[int], *, unclaimed: bool, compared: bool
) -> tuple[list[Reading], str] | None:
    """The files that the message is about, and the question for them.

    `unclaimed` means that no other skill wants the message, so weaker signs will do, and
    `compared` that the tagger took it for a comparison."""
    text, quote, previous = turn.text, turn.message.quote, turn.conversation.previous
    meant = await pointing.meant(turn, text, usual, compared=compared)
    is_recent = quote or turn.recall(IN_HAND, just_now=True) or PHRASES.find("files", text)
    # An errand may come between, but after other talk "which is cheaper?" is about that talk.
    if previous and previous.route in _ERRANDS and hand.is_fresh(turn):
        is_recent = is_recent or unclaimed or wording.has_subject(text)
    if meant.by_name or (meant.by_place and is_recent):
        if not (files := await hand.load(turn, meant.ids)):
            raise PocketdeskError("I don't have that many files in hand. Name the one you mean.")
        carries_on = PHRASES.whole("carries_on", meant.rest)
        return files, await _last_question(turn) if carries_on else meant.rest
    if meant.together and (is_recent or (hand.is_fresh(turn) and PHRASES.find("several", text))):
        files = await hand.load(turn, meant.ids)
        if files and (compared or await is_compared(text, files)):
            return files, text
    files = await hand.load(turn, usual)
    if files and not quote and not tables.is_table(files[-1]):
        files = await _with_any_that_knows_more(text, files, await hand.load(turn, meant.others))
    for file in reversed(files):
        if quote or await _is_about(turn, file, unclaimed=unclaimed):
            return files, text
    return None


async def is_compared(text: str, files: Sequence[Reading]) -> bool:
    """Whether it sets these files side by side, and not frogs and toads."""
    subject = wording.topics(wording.subject_compared(text))
    return 2 * len(await _found_in(files, subject)) >= len(subject)


async def _with_any_that_knows_more(
    text: str, files: list[Reading], others: Sequence[Reading]
) -> list[Reading]:
    """ "What does Alder charge?" must not be answered from Birch's quote alone."""
    subject = wording.topics(text)
    found = await _found_in(files, subject) if others else subject
    more = [file for file in others if await _found_in([file], subject) > found]
    return sorted([*more, *files], key=lambda file: file.id)


async def _found_in(files: Sequence[Reading], subject: set[str]) -> set[str]:
    words = " ".join(f"{file.name} {file.text[:_MOST_SEARCHED]}" for file in files)
    return subject and subject.intersection(await asyncio.to_thread(passages.terms, words))


async def _last_question(turn: Turn) -> str:
    """For "and in the first one?". Empty, which asks for a summary, if there is none to repeat."""
    history = await conversations.history(turn.db, turn.place.chat_id, turn.place.topic_id)
    if not history or hand.only_opened(turn) or not turn.recall(IN_HAND, just_now=True):
        return ""
    asked = await pointing.meant(turn, history[-1].asked, hand.last_used(turn))
    return "" if asked.together else asked.rest


async def _is_about(turn: Turn, reading: Reading, *, unclaimed: bool) -> bool:
    text = turn.text
    just_now = turn.recall(IN_HAND, just_now=True) is not None
    fresh = hand.is_fresh(turn)
    if unclaimed and tables.is_table(reading) and await tables.wants_words(turn):
        return True  # Unlike chat, an answer from the file drops unfounded figures.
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
