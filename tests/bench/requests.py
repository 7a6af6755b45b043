"""What the running bot stores and answers for whole messages, with a useless model.

python -m tests.bench.requests --public REQUESTS.jsonl --half odd|even [--misses]
python -m tests.bench.requests --several dev|second|fresh [--misses]

The odd lines and the fresh cases are held out, so only their totals are ever printed.
`expectations.py` describes the labels and how a reply is judged.
"""

import argparse
import asyncio
import json
import logging
import re
import tempfile
import tomllib
from collections import Counter
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from storage import reminders, todos
from storage.export import everything
from tests.bench.expectations import NOW, Exchange, Part, Stored, Verdict, judge, needs, read_parts
from tests.bench.replies import MODEL_TEXT, Reply
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama

LABELS = Path(__file__).with_name("requests_labels.txt")
LEFT_OUT = "out"
AT_ONCE = 8

_POSITIONS = re.compile(r"@(\d+)(?:-(\d+))?")
_CONFIRMS = re.compile(r"\W*(yes|confirm|clear|delete|remove|empty)\b(?! finished)", re.IGNORECASE)


@dataclass
class Case:
    name: str
    group: str
    turns: list[tuple[str, list[Part]]]


def public_cases(path, half):
    """The labelled cases of that half, and how many of its lines are left out."""
    rows = [line.split(maxsplit=1) for line in LABELS.read_text(encoding="utf-8").splitlines()]
    labels = {int(row[0]): row[1] for row in rows if row and row[0] != "#"}
    lines = path.read_text(encoding="utf-8").splitlines()
    if len(lines) != len(labels):
        raise SystemExit(f"{path} has {len(lines)} lines, and the labels are for {len(labels)}.")
    numbers = range(1 if half == "odd" else 2, len(lines) + 1, 2)
    cases = []
    for number in numbers:
        row = json.loads(lines[number - 1])
        if labels[number] != LEFT_OUT:
            parts = read_parts(with_words(labels[number], row["text"]))
            cases.append(Case(f"line {number}", row["intent"], [(row["text"], parts)]))
    return cases, len(numbers) - len(cases)


def with_words(label, text):
    words = [word.strip(',;.?!"') for word in text.split()]
    return _POSITIONS.sub(lambda at: " ".join(words[int(at[1]) - 1 : int(at[2] or at[1])]), label)


def cases_in(name, read_parts=read_parts):
    path = Path(__file__).with_name(name)
    return [
        Case(f"{group} {number}", group, [(text, read_parts(label)) for text, label in turns])
        for group, cases in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for number, turns in enumerate(cases, 1)
    ]


async def prepare(desk, person, case):
    """Store what the case speaks of, and leave no conversation for "it" to point into."""
    lists, commands = needs([part for _, parts in case.turns for part in parts])
    for command in [*commands, "/new"]:
        await person.say(command)
    async with desk.session() as db:
        for name, items in lists.items():
            added = await todos.add_list(db, person.id, name)
            await todos.add(db, added.id, items, 0, NOW.timestamp())


async def stored(desk, person):
    async with desk.session() as db:
        return Stored.of(await everything(db, person.id), await reminders.zone(db, person.id))


async def exchange(desk, person, text, parts):
    before = await stored(desk, person)
    reply = Reply.of(await person.say(text))
    after = await stored(desk, person)
    clears = any(option.kind == "clear" for part in parts for option in part)
    yes = next(filter(_CONFIRMS.match, reply.buttons), None)
    if clears and yes and not reply.offers_routes:
        reply = reply.confirmed_by(Reply.of(await person.tap(yes)))
        after = await stored(desk, person)
    return Exchange(text, reply, before, after)


async def play(desk, person, case):
    """The judgement of the first turn that is not right, or else of the last."""
    await prepare(desk, person, case)
    for text, parts in case.turns:
        judgement = judge(parts, await exchange(desk, person, text, parts))
        if judgement.verdict is not Verdict.RIGHT:
            break
    return judgement


async def run(cases, ollama, set_up=None, at_once=AT_ONCE, play=play):
    ids = range(OWNER, OWNER + len(cases))
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api, ollama:
            ollama.default = MODEL_TEXT
            desk = Desk(api, ollama, Path(folder))
            desk.clock.fixed = NOW.astimezone(UTC)
            owners = ",".join(map(str, ids))
            await desk.start(timezone=NOW.tzinfo.key, telegram_allowed_users=owners)
            try:
                if set_up:
                    await set_up(desk)
                people = [desk.person(user_id, "Ann") for user_id in ids]
                pairs, judgements = list(zip(people, cases, strict=True)), []
                for start in range(0, len(pairs), at_once):
                    batch = pairs[start : start + at_once]
                    judgements += await asyncio.gather(*(play(desk, *pair) for pair in batch))
                return judgements
            finally:
                await desk.stop()


def report(cases, judgements):
    groups = {}
    for case, judgement in zip(cases, judgements, strict=True):
        groups.setdefault(case.group, Counter())[judgement.verdict] += 1
    totals = sum(groups.values(), Counter())
    print(f"{'':24}{'cases':>6}" + "".join(f"{verdict:>18}" for verdict in Verdict))
    for name, counts in (groups | {"all": totals}).items():
        print(f"{name:24}{counts.total():6}" + "".join(f"{counts[v]:18}" for v in Verdict))
    print(f"{'':30}" + "".join(f"{totals[v] / len(cases):18.1%}" for v in Verdict))
    figures = {
        "Wrong sums or conversions": sum(j.wrong_numbers for j in judgements),
        "Parts dropped without a word": sum(j.dropped for j in judgements),
        "Refused by leaving it to the model": sum(
            j.verdict is Verdict.REFUSED and j.exchange.reply.by_model for j in judgements
        ),
        "Right, but also says that it could not": sum(
            j.verdict is Verdict.RIGHT and j.exchange.reply.refuses for j in judgements
        ),
    }
    for name, count in figures.items():
        print(f"{name}: {count}")


def list_misses(cases, judgements):
    for case, judgement in zip(cases, judgements, strict=True):
        if judgement.verdict is Verdict.RIGHT:
            continue
        seen = judgement.exchange
        print(f"{case.name}: {judgement.verdict}")
        for text, _ in case.turns:
            print(f"  > {text}")
            if text == seen.text:
                break
        print(f"  reply     {seen.reply.text!r} {seen.reply.buttons or ''}")
        for part in judgement.unmet:
            print(f"  expected  {' | '.join(map(str, part))}")
        for sign, thing in judgement.strays:
            print(f"  stored    {sign} {thing}")
        print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--public", type=Path, metavar="PATH")
    source.add_argument("--several", choices=["dev", "second", "fresh"])
    parser.add_argument("--half", choices=["odd", "even"], help="lines count from 1")
    parser.add_argument("--misses", action="store_true", help="list the cases that are not right")
    arguments = parser.parse_args()
    if bool(arguments.public) != bool(arguments.half):
        parser.error("--public and --half go together")
    if arguments.half == "odd" or arguments.several == "fresh":
        if arguments.misses:
            parser.error("these cases are held out, so their misses are not shown")
        logging.disable()  # A logged error may quote the message.
    if arguments.public:
        cases, left_out = public_cases(arguments.public, arguments.half)
    else:
        cases, left_out = cases_in(f"several_{arguments.several}.toml"), 0
    judgements = asyncio.run(run(cases, ScriptedOllama()))
    if arguments.misses:
        list_misses(cases, judgements)
    report(cases, judgements)
    if arguments.public:
        print(f"Left out, as not offered: {left_out}")


if __name__ == "__main__":
    main()
