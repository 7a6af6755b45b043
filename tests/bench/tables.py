"""Questions about tables, through the front door and with no useful model; or their speed.

python -m tests.bench.tables [--cases PATH] [--only NAME,…] [--as csv,xlsx,xls,ods] [--misses]
python -m tests.bench.tables --write FOLDER    # the cases' files, to save again in other ways
python -m tests.bench.tables --copies FOLDER   # each file below it that has a case's name
python -m tests.bench.tables --speed
"""

import argparse
import asyncio
import csv
import io
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from bot.core.errors import PocketdeskError
from bot.core.record import Status
from bot.media import tables
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama
from tests.support.table_cases import SETS, TODAY, judge, saved_as, tables_in

TIMED = (
    "how much did I spend?",
    "how much did I spend at Tesco in March 2025?",
    "spending by category",
    "what was my biggest expense?",
)


# In a process of its own: the bot's objects would slow its garbage collector, and flatter us.
READ_IT = """
import csv, io, sys, time
data, began = sys.stdin.buffer.read(), time.perf_counter()
rows = list(csv.reader(io.StringIO(data.decode())))
print(time.perf_counter() - began)
"""


@asynccontextmanager
async def running():
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api, ScriptedOllama() as ollama:
            ollama.default = "It comes to 987,654."  # A question that reaches the model is wrong.
            desk = Desk(api, ollama, Path(folder))
            desk.clock.fixed = datetime(TODAY.year, TODAY.month, TODAY.day, 10, tzinfo=UTC)
            await desk.start()
            try:
                yield desk, desk.person(OWNER, "Ann")
            finally:
                await desk.stop()


async def by_the_front_door(desk, ann, name, data, question):
    """The whole reply, the answer in it, and whether it asks or declines."""
    await ann.say("/new")
    await ann.send_document(name, data)
    reply, turn = (await ann.say(question)).text, await desk.last_turn()
    if turn.tool == "tables":
        return reply, reply.rpartition("\n\n")[0] or reply, turn.status != Status.DONE
    return reply, "", not re.search(r"\d", reply)


def directly(name, data, question):
    try:
        found = tables.answer([(name, data)], question, TODAY)
    except PocketdeskError as error:
        return str(error), "", True
    return f"{found.text}\n\n{found.how}", found.text, found.kind != "figures"


def copies_of(table, folder):
    """Less those that a .tsv list in the folder marks as changed on purpose, or made from one."""
    lines = [line for each in folder.glob("*.tsv") for line in each.read_text().splitlines()]
    marked = {line.split("\t")[0] for line in lines if "changed on purpose" in line}
    changed = {folder / line.split("\t")[0] for line in lines if marked & {*line.split("\t")}}
    stem = Path(table["name"]).stem
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.stem == stem and path not in changed:
            yield path.parent.name, (path.name, path.read_bytes())


async def run(cases, arguments):
    counts, lines = defaultdict(Counter), []
    async with running() as (desk, ann):
        for table in cases:
            files = [(form, saved_as(table, form)) for form in arguments.forms.split(",")]
            files += copies_of(table, arguments.copies) if arguments.copies else ()
            for case in table["questions"]:
                first = None
                for at, (form, file) in enumerate(files):
                    if at and arguments.quick:
                        reply, answer, declines = directly(*file, case["say"])
                    else:
                        reply, answer, declines = await by_the_front_door(
                            desk, ann, *file, case["say"]
                        )
                    verdict = judge(case, answer, declines=declines)
                    first = first or verdict
                    row = form if form in arguments.forms.split(",") else "other copies"
                    counts[row].update([verdict, *["differs"] * (verdict != first)])
                    lines.append(
                        f"[{verdict}] {table['name']} ({form})\n> {case['say']}\n{reply}\n"
                    )
                    if arguments.misses and verdict != (first if at else "right"):
                        print(lines[-1])
    if arguments.transcript:
        arguments.transcript.write_text("\n".join(lines))
    print(f"{len(cases)} tables")
    for form, each in counts.items():
        total = each["right"] + each["asked"] + each["wrong"]
        print(
            f"{form:13}{total:6} questions: {each['right']} right ({each['right'] / total:.1%}), "
            f"{each['asked']} asked or declined, {each['wrong']} wrong; "
            f"{each['differs']} unlike the first form"
        )


def statement(size):
    chance, saved, balance = random.Random(size), io.StringIO(), 0
    shops = ["TESCO STORES", "ALDI", "SHELL", "NETFLIX.COM", "PRET A MANGER", "AMAZON MKTPLACE"]
    writer = csv.writer(saved)
    writer.writerow(["Date", "Description", "Category", "Amount", "Balance", "Reference"])
    for row in range(size):
        day, shop = date(2024, 1, 1) + timedelta(row * 1000 // size), chance.randrange(len(shops))
        cents = chance.randrange(1, 90_000) if row % 10 == 0 else -chance.randrange(1, 10_000)
        balance += cents
        name = f"{shops[shop]} {chance.randrange(1000)}"
        money = [f"{each / 100:.2f}" for each in (cents, balance)]
        writer.writerow([f"{day:%d/%m/%Y}", name, f"Kind {'ABCDEF'[shop]}", *money, f"TX{row:08}"])
    return saved.getvalue().encode()


async def speed():
    """From the question's arrival to its reply's. Each question reads the whole file again."""
    medians = {}
    async with running() as (desk, ann):
        for size in 10_000, 100_000:
            data = statement(size)
            await ann.send_document("big.csv", data)
            for question in TIMED:
                ours, theirs = [], []
                for _ in range(5):
                    timed = subprocess.check_output([sys.executable, "-c", READ_IT], input=data)
                    theirs.append(float(timed))
                    before, update = len(desk.api.calls), ann.raw.say(question)
                    await desk.settle()
                    sent = next(
                        c for c in desk.api.calls[before:] if "From" in c.params.get("text", "")
                    )
                    ours.append(sent.at - desk.api.updates.made_at[update])
                took, read = medians[size, question] = (
                    statistics.median(ours),
                    statistics.median(theirs),
                )
                print(
                    f"{size:8,} rows {took * 1000:5.0f} ms, "
                    f"{took / read:4.1f} × csv ({read * 1000:.0f} ms)  {question}"
                )
    for question in TIMED:
        times = medians[100_000, question][0] / medians[10_000, question][0]
        print(f"ten times the rows: {times:4.1f} × the time  {question}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--cases", type=Path, default=SETS / "dev.toml")
    parser.add_argument("--only", default="", help="parts of tables' names, with commas between")
    parser.add_argument("--as", dest="forms", default="csv")
    parser.add_argument("--write", type=Path)
    parser.add_argument("--copies", type=Path)
    parser.add_argument(
        "--quick", action="store_true", help="the front door for the first form only"
    )
    parser.add_argument("--misses", action="store_true", help="show what is not right")
    parser.add_argument("--transcript", type=Path)
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    wanted = arguments.only.lower().split(",")
    cases = [t for t in tables_in(arguments.cases) if any(w in t["name"].lower() for w in wanted)]
    if arguments.write:
        arguments.write.mkdir(parents=True, exist_ok=True)
        for table in cases:
            for form in arguments.forms.split(","):
                name, data = saved_as(table, form)
                (arguments.write / name).write_bytes(data)
    else:
        asyncio.run(speed() if arguments.speed else run(cases, arguments))


if __name__ == "__main__":
    main()
