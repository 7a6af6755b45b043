"""Saves a database with buttons that are yet to be tapped. Run it on the release to keep.

python -m tests.storage.releases.make_pending
"""

import asyncio
import tempfile
from pathlib import Path

from storage.backup import back_up
from tests.storage.releases.make import MADE_AT
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama

TARGET = Path(__file__).with_name("pending.sqlite")


async def make(folder):
    async with BotApi() as api, ScriptedOllama() as ollama:
        desk = Desk(api, ollama, folder)
        desk.clock.fixed = MADE_AT
        await desk.start()
        ann = desk.person(OWNER, "Ann")
        for words in ("note: the quokka is in the shed", "note: the wombat is in the loft"):
            await ann.say(words)
            await desk.advance(seconds=1)
        await ann.say("delete note 2")
        await ann.say("the numbat arrives on Friday", forward_from="Sam")
        await ollama.stop()
        await ann.say("tell me about the bilby")
        await ollama.start()
        await ann.say("create a file called hello.txt containing hello")
        await desk.stop()
    for message in ann.chat.visible:
        print(*(f"{button.text}={button.data}" for button in message.buttons))
    TARGET.unlink(missing_ok=True)
    back_up(desk.services.settings.database, TARGET)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(make(Path(scratch)))
