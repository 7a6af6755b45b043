"""Saves a database in which each person was just asked something. Run it on the release to keep.

python -m tests.storage.releases.make_questions
"""

import asyncio
import tempfile
from pathlib import Path

from storage.backup import back_up
from tests.storage.releases.make import MADE_AT
from tests.support.botapi import BotApi
from tests.support.desk import Desk
from tests.support.ollama import ScriptedOllama

TARGET = Path(__file__).with_name("questions.sqlite")
SAID = {
    2001: ["take a note"],
    2002: ["note: gate 1", "edit note 1"],
    2003: ["remind me"],
    2004: ["remind me to water the fern"],
    2005: ["make a landing page for my bakery", "/drafts", "tap Rename"],
    2006: ["add milk to my shopping list", "you didn't save a note, did you?"],
}


async def make(folder):
    async with BotApi() as api, ScriptedOllama() as ollama:
        desk = Desk(api, ollama, folder)
        desk.clock.fixed = MADE_AT
        await desk.start()
        for user_id, messages in SAID.items():
            person = await desk.member(user_id, "Member")
            for words in messages:
                await (person.tap(words[4:]) if words.startswith("tap ") else person.say(words))
        await desk.stop()
    TARGET.unlink(missing_ok=True)
    back_up(desk.services.settings.database, TARGET)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(make(Path(scratch)))
