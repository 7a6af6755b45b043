"""How quickly a search answers among many notes, and how often meaning finds the right one.

    python -m tests.bench.notes [--notes 10000] [--tuning] [--release CHECKOUT]

The time is a whole turn: from the message to the reply's arrival at the test Bot API server.
The CPU time includes that server's, and depends less on what else the machine is doing.
"""

import asyncio
import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import click

from bot.skills.notes.search import Finder
from storage import conversations, notes
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
TUNING = tomllib.loads(Path(__file__).with_name("notes_tuning.toml").read_text("utf-8"))
ROUNDS = 5

# Runs in the other checkout: its bot makes the database, and its encoder the vectors.
FILL_IN_A_RELEASE = """
import asyncio, json, sys
from tests.bench.notes import CASES, BotApi, Desk, Path, ScriptedOllama, fill

async def main(folder, count, cases):
    CASES.update(json.loads(cases))
    async with BotApi() as api, ScriptedOllama() as ollama:
        desk = Desk(api, ollama, Path(folder))
        await desk.start(cache_dir=Path(folder) / "cache")
        await asyncio.to_thread(desk.services.encoder.load)
        await fill(desk, int(count))
        await desk.stop()

asyncio.run(main(*sys.argv[1:]))
"""


async def fill(desk, count):
    """The notes to find, among filler that repeats 1,200 sentences under different references."""
    sentences = [" ".join(parts) for parts in itertools.product(*CASES["filler"].values())]
    distinct = [*CASES["notes"], *sentences]
    finder = Finder(desk.services.database, desk.services.encoder, OWNER)
    vectors = dict(zip(distinct, await finder.vectors(distinct), strict=True))
    chosen = [*CASES["notes"], *random.Random(1).choices(sentences, k=count - len(CASES["notes"]))]
    async with desk.session() as db:
        await conversations.ensure_chat(db, OWNER)
        await db.write_many(
            "INSERT INTO notes (chat_id, number, text, created_at) VALUES (?, ?, ?, 0)",
            [(OWNER, number, f"{text}, ref {number}") for number, text in enumerate(chosen, 1)],
        )
        saved = await notes.newest(db, OWNER)
        await notes.save_vectors(db, [(note, vectors[chosen[note.number - 1]]) for note in saved])


async def written_by(release, folder, count):
    """The data folder that an earlier release leaves."""
    folder.mkdir()
    arguments = ["-c", FILL_IN_A_RELEASE, folder, str(count), json.dumps(CASES)]
    process = await asyncio.create_subprocess_exec(sys.executable, *arguments, cwd=release)
    if await process.wait():
        raise click.ClickException(f"{release} could not write a database.")
    return folder / "data"


async def recomputed(desk, ann):
    """Wait until every note has a new vector, and time the turns taken meanwhile."""
    started, waits = time.monotonic(), []
    while True:
        waits += [(await timed(ann, f"/notes {who}"))[1] for who in CASES["filler"]["who"][:2]]
        async with desk.session() as db:
            if not await notes.without_vector(db, OWNER, 1):
                break
        await asyncio.sleep(1)
    seconds = time.monotonic() - started
    print(f"vectors recomputed in {seconds:.0f} s; a search by word meanwhile: {spread(waits)}")


async def timed(ann, text):
    started, cpu_started = time.monotonic(), time.process_time()
    seen = await ann.say(text)
    return seen.text, (seen[-1].at - started) * 1000, (time.process_time() - cpu_started) * 1000


def spread(times):
    slow = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms"


async def measure(desk, count, upgraded):
    ann = desk.person(OWNER, "Ann")
    await asyncio.to_thread(desk.services.encoder.load)
    cases = CASES["notes"]
    await (recomputed(desk, ann) if upgraded else fill(desk, count))
    await ann.say("what did I note about warming up")
    kinds = {
        "by word": [(note, asks[0]) for note, asks in cases.items()],
        "by meaning": [(note, asks[1]) for note, asks in cases.items()],
        "a word in a tenth of the notes": [(word, word) for word in CASES["filler"]["who"]],
    }
    for kind, searches in kinds.items():
        results = [
            (note, *await timed(ann, f"what did I note about {words}"))
            for note, words in searches * ROUNDS
        ]
        found = sum(note in reply for note, reply, *_ in results) // ROUNDS
        wall, cpu = ([result[column] for result in results] for column in (2, 3))
        print(f"{kind}: found {found} of {len(searches)}; wall {spread(wall)}; CPU {spread(cpu)}")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    absent = [(await ann.say(f"what did I note about {each}")).text for each in TUNING["absent"]]
    shown = sum("no note" not in reply for reply in absent)
    print(
        f"searches that no note answers, shown the closest all the same: {shown} of {len(absent)}"
    )
    answered = [note in (await ann.say(asks[2])).text for note, asks in cases.items()]
    print(f"questions answered from the right note: {sum(answered)} of {len(answered)}")
    general = {text: (await ann.say(text)).text for text in CASES["general"]}
    taken = [text for text, reply in general.items() if "Note " in reply or "no note" in reply]
    print(
        f"general questions taken for lookups: {len(taken)} of {len(general)}", *taken, sep="\n  "
    )


async def run(count, release):
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api, ScriptedOllama() as ollama:
            desk = Desk(api, ollama, Path(folder))
            if release:
                desk.settings["data_dir"] = await written_by(release, Path(folder, "old"), count)
            await desk.start()
            try:
                await measure(desk, count, upgraded=bool(release))
            finally:
                await desk.stop()


@click.command(help=__doc__)
@click.option("--notes", "count", type=click.IntRange(100), default=10_000)
@click.option("--tuning", is_flag=True, help="Use the cases that the thresholds were set on.")
@click.option(
    "--release",
    type=click.Path(exists=True, file_okay=False),
    help="A checkout of an earlier release, to write the database.",
)
def main(count, tuning, release):
    if tuning:
        CASES.update(TUNING)
    asyncio.run(run(count, release))


if __name__ == "__main__":
    main()
