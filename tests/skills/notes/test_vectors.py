import asyncio

import pytest

from storage import conversations, notes
from tests.support.desk import OWNER

GROUP = -5


@pytest.mark.needs("encoder")
async def test_notes_without_vectors_all_get_them_at_the_start(ann, desk):
    async with desk.session() as db:  # as the upgrade leaves them
        for chat in (OWNER, GROUP):
            await conversations.ensure_chat(db, chat)
            await notes.add(db, chat, "Tom is allergic to shellfish", 0)
            last = [await notes.add(db, chat, f"invoice {n} is paid", 0) for n in range(70)][-1]
        await notes.delete(db, [last], turn_id=1, now=0)
    await desk.restart()
    async with asyncio.timeout(60), desk.session() as db:
        while await notes.any_without_vector(db, None, 1):
            await asyncio.sleep(0.05)
    assert "shellfish" in (await ann.say("/notes seafood reaction")).text
