"""What the model needs to know beside the question. An ordinary turn gets nothing."""

import asyncio

from bot.core.reply import excerpt
from bot.core.route import Route
from bot.core.translation import ENGLISH, name_of, spoken
from bot.language.phrasing import keywords
from bot.language.tongue import OTHER, tongue
from bot.model.encoder import DIMENSIONS
from bot.skills.chat.signature import PHRASES
from bot.skills.everyday.zone import today_of
from bot.skills.notes.keeping import finder
from bot.skills.record.account import took_effect
from bot.skills.turn import Turn
from storage import notes
from storage.notes import Note

# The least likeness to the question at which a note is told: any note, and a fact about the person.
_BEARS_ON_IT, _MAY_MATTER = 0.5, 0.3
_MOST_NOTES, _LONGEST_NOTE, _LONGEST_QUESTION = 3, 200, 500
_MOST_FACTS = 200
_FACT_WORDS = ("i", "im", "we", "allergic", "allergy", "intolerant", "vegan", "vegetarian")


async def background(turn: Turn, words: str) -> str:
    lines, words = [_deed(turn, words)], words[:_LONGEST_QUESTION]
    if PHRASES.find("needs_the_date", words):
        today = await today_of(turn)
        lines.append(f"Today is {today:%A} {today.day} {today:%B %Y}.")
    if turn.place.is_group:
        lines.append(f"{excerpt(turn.sender.name, 40)} is speaking.")
    elif found := await _notes(turn, words):
        told = "; ".join(f"“{excerpt(note.text, _LONGEST_NOTE)}”" for note in found)
        lines.append(f"From my notes, if it matters here: {told}.")
    if tongue() == OTHER:
        lines.append("Answer in the language of this message.")
    elif not tongue() == spoken() == ENGLISH:
        lines.append(f"Answer in {name_of(spoken())}.")
    return "\n".join(f"({line})" for line in lines if line)


def _deed(turn: Turn, words: str) -> str:
    """What the host just did, if these words may be about it. A search is in the history."""
    last = turn.conversation.previous
    if not (last and last.summary and took_effect(last)) or last.route is Route.SEARCH:
        return ""
    said = excerpt(last.message.text, 100)
    if not (PHRASES.find("about_the_deed", words) or set(keywords(said)) & set(keywords(words))):
        return ""
    return (f"I said “{said}”, and you" if said else "You") + f" {last.summary.rstrip('.')}."


async def _notes(turn: Turn, question: str) -> list[Note]:
    if not (keywords(question) and await notes.count(turn.db, turn.place.chat_id)):
        return []
    near = await finder(turn).by_meaning(turn.db, question, _MOST_NOTES)
    found = [*await _facts(turn, question), *(h.note for h in near if h.likeness >= _BEARS_ON_IT)]
    return list({note.id: note for note in found}.values())[:_MOST_NOTES]


async def _facts(turn: Turn, question: str) -> list[Note]:
    """Standing facts about the person, which note search would rank too low."""
    db, chat_id, encoder = turn.db, turn.place.chat_id, turn.services.encoder
    some = await notes.with_words(db, chat_id, _FACT_WORDS, _MOST_FACTS, every=False)
    facts = {note.number: note for note in some if PHRASES.start("standing_fact", note.text)}
    # To the encoder, an allergy is no more like a dessert than like a joke.
    about_food = PHRASES.find("food", question)
    diet = [note for note in facts.values() if about_food and PHRASES.find("diet", note.text)]
    if not (facts and encoder.ready):
        return diet
    import numpy as np

    numbers, vectors = await notes.vectors(db, chat_id)
    (asked,) = await asyncio.to_thread(encoder.encode, [question])
    rows = zip(numbers, np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS), strict=True)
    likeness = {n: row @ asked / np.linalg.norm(row) for n, row in rows if n in facts}
    best = sorted(likeness, key=lambda number: -likeness[number])
    return diet + [facts[number] for number in best if likeness[number] >= _MAY_MATTER]
