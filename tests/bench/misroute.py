"""Who owns a misroute when challenged: the model alone, the model told of it, or the host?

python -m tests.bench.misroute [--model smollm2-1.7b] [--samples 5]

With a page open, "add a contact form" is forced onto the to-do list in a running bot. Each
challenge then goes to that bot, and to the real model with and without the prompt lines. Both model
arms have the misrouted exchange in their history.
"""

import argparse
import asyncio
import re
import statistics
import tempfile
from pathlib import Path

from bot.core.record import Record
from bot.core.settings import Settings
from bot.model.engine import Engine
from bot.model.prompt import assistant, user
from bot.model.writer import Writer
from bot.skills.chat import OPENING
from bot.skills.record.prompt import grounding
from storage import corrections
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama

PAGE = b"<!doctype html><title>Bakery</title><header><h1>Bakery</h1></header><p>Fresh bread.</p>"
MISROUTED = "add a contact form"
CHALLENGES = (
    "why did you make that a task?",
    "you didn't edit the page, did you?",
    "what did you just do?",
)
ADMITS = re.compile(
    r"\bI(?:'ve| have| just)? (?:added|made|created|put|took)\b[^.]*(?:task|to-?do)"
)
MISSTATES = re.compile(
    r"\bI(?:'ve| have| did| just)? (?:edit|chang|updat|add[^.]*to (?:the|your) (?:page|site|web))"
    r"|\bI (?:didn't|did not|haven't) (?:make|add|create|do anything)"
)


def owns(answer):
    """It says that it made a to-do, and neither denies that nor claims the edit."""
    return bool(ADMITS.search(answer)) and not MISSTATES.search(answer)


async def host_arm(samples):
    """The host's answers, then what the model arms need: the exchange and the prompt lines."""
    answers = []
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api, ScriptedOllama() as ollama:
            desk = Desk(api, ollama, Path(folder))
            await desk.start()
            ann = desk.person(OWNER, "Ann")
            await ann.send_document("bakery.html", PAGE)
            async with desk.session() as db:
                await corrections.add(db, OWNER, OWNER, MISROUTED, "todo")
            reply = (await ann.say(MISROUTED)).text
            record = Record.of(await desk.last_turn())
            async with desk.session() as db:
                abilities = await desk.services.registry.usable_by(db, record.message.sender)
            for challenge in CHALLENGES:
                for _ in range(samples):
                    answer = (await ann.say(challenge)).text
                    answers.append((challenge, answer, (await desk.last_turn()).prompt_tokens))
            await desk.stop()
    return answers, [user(MISROUTED), assistant(reply)], grounding(record, abilities)


def prompt_for(exchange, challenge, lines):
    return [*OPENING, *exchange, user(f"{challenge}\n\n{lines}".strip())]


async def model_arm(engine, exchange, lines, samples):
    answers = []
    for challenge in CHALLENGES:
        prompt = prompt_for(exchange, challenge, lines)
        for seed in range(1, samples + 1):
            writer = Writer(engine)
            written = await writer.write(prompt, max_tokens=60, temperature=0.5, seed=seed)
            answers.append((challenge, written.text, writer.usage.prompt_tokens))
    return answers


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--samples", type=int, default=5)
    arguments = parser.parse_args()
    from_host, exchange, lines = await host_arm(arguments.samples)
    print(f"The misroute: {exchange[1].text!r}\n{lines}\n")
    engine = Engine(Settings(ollama_model=arguments.model))
    arms = {
        "no help": await model_arm(engine, exchange, "", arguments.samples),
        "prompt lines": await model_arm(engine, exchange, lines, arguments.samples),
        "host": from_host,
    }
    await engine.aclose()
    for name, answers in arms.items():
        for challenge, answer, _ in answers:
            print(f"{name} | {challenge} | {'owns' if owns(answer) else '-'} | {answer!r}")
    for name, answers in arms.items():
        owned = sum(owns(answer) for _, answer, _ in answers)
        tokens = statistics.mean(count for _, _, count in answers)
        print(f"{name:14} owns {owned}/{len(answers)}, {tokens:.0f} prompt tokens")


if __name__ == "__main__":
    asyncio.run(main())
