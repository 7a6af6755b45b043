"""Find notes by their words and by their meaning."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from bot.language.phrasing import keywords
from bot.media.passages import terms
from bot.model.encoder import DIMENSIONS, Encoder
from storage import notes
from storage.database import Database, Session
from storage.notes import Note

MOST_KEYWORDS = 12
RELATED = 0.28  # the least likeness at which a note is worth showing
_BEHIND_THE_BEST = 0.1
_FOR_ITS_WORDS = 0.2  # the encoder rates a shared subject almost as highly as an answer
_LONGEST_COMPARED = 2000
_SCALE = 127 / 0.4  # a unit vector's parts stay under 0.4, so each fits a byte
_CATCH_UP = 32


@dataclass(frozen=True)
class Hit:
    note: Note
    has_every_word: bool = False
    likeness: float = 0


def _share_in(note: Note, query: str) -> float:
    """How much of the query's wording the note has, from 0 to 1."""
    wanted = set(terms(query))
    return len(wanted.intersection(terms(note.text[:_LONGEST_COMPARED]))) / (len(wanted) or 1)


def _without_figures(text: str) -> str:
    """A phone number drowns out what a short note is about, and the word index finds it anyway."""
    words = text[:_LONGEST_COMPARED].split()
    return " ".join(word for word in words if any(map(str.isalpha, word))) or text


async def fill_in_vectors(database: Database, encoder: Encoder) -> None:
    """Give a vector to every note that lacks one: after an upgrade, that is all of them."""
    reached = None
    while True:
        async with database.session() as db:
            behind = await notes.any_without_vector(db, reached, _CATCH_UP)
        if not behind:
            return
        await _give_vectors(database, encoder, behind)
        reached = behind[-1].id


async def _give_vectors(database: Database, encoder: Encoder, behind: Sequence[Note]) -> None:
    vectors = await _vectors(encoder, [note.text for note in behind])
    # Not in a turn's own session, which may yet go on to wait for the model.
    async with database.session() as db:
        await notes.save_vectors(db, list(zip(behind, vectors, strict=True)))


async def _vectors(encoder: Encoder, texts: Sequence[str]) -> list[bytes]:
    rows = await asyncio.to_thread(encoder.encode, [_without_figures(text) for text in texts])
    return [row.tobytes() for row in (rows * _SCALE).round().clip(-127, 127).astype("int8")]


@dataclass(frozen=True)
class Finder:
    database: Database
    encoder: Encoder
    chat_id: int

    async def search(self, db: Session, query: str, limit: int) -> list[Hit]:
        """Notes that have all the words; or else those near in meaning, or with some of them."""
        words = keywords(query)[:MOST_KEYWORDS]
        exact = await notes.with_words(db, self.chat_id, words, limit)
        exact = exact or await notes.with_words(db, self.chat_id, words, limit, prefix=True)
        if not (exact or (words and query.isascii())):
            exact = await notes.containing(db, self.chat_id, query, limit)
        if exact:
            return [Hit(note, has_every_word=True) for note in exact]
        has_meaning = not all(map(str.isdigit, words))
        if has_meaning and (near := await self.by_meaning(db, query, limit)):
            return near
        return [
            Hit(note)
            for note in await notes.with_words(db, self.chat_id, words, limit, every=False)
        ]

    async def by_meaning(self, db: Session, query: str, limit: int) -> list[Hit]:
        if not self.encoder.ready:
            return []
        await self._catch_up(db)
        numbers, vectors = await notes.vectors(db, self.chat_id)
        likeness = await asyncio.to_thread(self._nearest, query, numbers, vectors, limit)
        found = await notes.numbered(db, self.chat_id, list(likeness))
        return [
            Hit(note, likeness=likeness[note.number] + _FOR_ITS_WORDS * _share_in(note, query))
            for note in found
        ]

    async def _catch_up(self, db: Session) -> None:
        """For a note whose edit was undone, and those that `fill_in_vectors` has yet to reach."""
        if behind := await notes.without_vector(db, self.chat_id, _CATCH_UP):
            await _give_vectors(self.database, self.encoder, behind)

    async def vectors(self, texts: Sequence[str]) -> list[bytes]:
        """A vector for each text; none at all while the encoder is not ready."""
        return await _vectors(self.encoder, texts) if self.encoder.ready else []

    def _nearest(
        self, query: str, numbers: list[int], vectors: bytes, limit: int
    ) -> dict[int, float]:
        import numpy as np

        table = np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS)
        scores = np.einsum("nd,d->n", table, self.encoder.encode([query])[0]) / _SCALE
        best = np.argsort(-scores)[:limit]
        least = max(RELATED, scores.max(initial=0) - _BEHIND_THE_BEST)
        return {numbers[row]: float(scores[row]) for row in best if scores[row] >= least}
