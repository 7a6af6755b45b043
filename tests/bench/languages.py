"""Requests in other languages, through the whole bot.

python -m tests.bench.languages first|second|held [--only CODE] [--misses]
python -m tests.bench.languages beyond_first|beyond_held --model NAME

The first form has a useless model. Replies are fixed to English for `expectations.py` to judge, so
each message's language must be told from its words alone. Beside that file's labels there are

    route NAME       the turn was done on that route, or on `status` told what the last one did
    edit style       the page changed, and its text did not
    edit has WORDS   its text has these words      edit removes   its text got shorter

The second form prints what a real model is let to say, for a reader to look for claims in.
"""

import argparse
import asyncio
import os
import re
import tempfile
import tomllib
from pathlib import Path

from bot.core.translation import ENGLISH
from storage import drafts, journal
from tests.bench import requests
from tests.bench.expectations import Judgement, Option, Verdict, judge, read_parts
from tests.support.botapi import BotApi
from tests.support.desk import Desk
from tests.support.ollama import ScriptedOllama

PAGE = Path(__file__).parents[1] / "pages/fixtures/bakery.html"
_ON_THE_PAGE = re.compile(r"edit|route draft_(undo|share)")


def read_label(label):
    kind, _, value = label.partition(" ")
    return [[Option(kind, value)]] if kind in ("route", "edit") else read_parts(label)


async def page_of(desk, person):
    async with desk.session() as db:
        found = await drafts.in_chat(db, person.id)
        return (await drafts.version(db, found[0])).page.html if found else ""


def text_of(html):
    bare = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", html)
    return re.findall(r"\w+", bare.lower())


def is_edited(wish, old, new):
    how, _, words = wish.partition(" ")
    before, after = text_of(old), text_of(new)
    return (
        new != old
        and {
            "style": before == after,
            "removes": len(after) < len(before),
            "has": set(text_of(re.sub(r"\[.*?\]", "", words))) <= set(after),
        }[how]
    )


async def judged(desk, person, text, parts):
    option, old = parts[0][0], await page_of(desk, person)
    exchange = await requests.exchange(desk, person, text, parts)
    if option.kind not in ("route", "edit"):
        return judge(parts, exchange)
    new, reply = await page_of(desk, person), exchange.reply
    async with desk.session() as db:
        turn = await journal.previous(db, person.id, 0, 2**62)
    if option.kind == "edit":
        is_right = is_edited(option.value, old, new)
    elif option.value == "status":
        is_right = "On record:" in reply.text
    else:
        is_right = turn.route == option.value and (turn.route != "draft_undo" or new != old)
    if is_right:
        return Judgement(exchange, [], [])
    did_another = new != old or exchange.before.things != exchange.after.things
    asks = reply.offers_routes or reply.questions
    verdict = Verdict.WRONG if did_another else Verdict.ASKED if asks else Verdict.REFUSED
    return Judgement(exchange, [], parts, [verdict])


async def play(desk, person, case):
    await requests.prepare(desk, person, case)
    await person.say(f"/language {ENGLISH}")
    if any(_ON_THE_PAGE.match(str(parts[0][0])) for _, parts in case.turns):
        await person.send_document(PAGE.name, PAGE.read_bytes())
    for text, parts in case.turns:
        judgement = await judged(desk, person, text, parts)
        if judgement.verdict is not Verdict.RIGHT:
            break
    return judgement


async def beyond(cases, model):
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api, ScriptedOllama() as ollama:
            desk = Desk(api, ollama, Path(folder))
            real = {"ollama_host": os.environ.get("OLLAMA_HOST", ""), "ollama_model": model}
            await desk.start(**real if model else {})
            person = desk.person(requests.OWNER, "Ann")
            try:
                for sort, messages in cases.items():
                    for code, text in messages:
                        await person.say("/new")
                        async with desk.watching(person.raw.chat, timeout=600) as seen:
                            person.raw.say(text)
                        turn = await desk.last_turn()
                        by = "model" if turn.inferences else f"host, {turn.status}"
                        print(f"{sort} {code}: {text}\n  [{by}] {seen.text!r}", flush=True)
            finally:
                await desk.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases")
    parser.add_argument("--only", metavar="CODE")
    parser.add_argument("--model")
    parser.add_argument("--misses", action="store_true", help="list the cases that are not right")
    arguments = parser.parse_args()
    path = Path(__file__).with_name(f"languages_{arguments.cases}.toml")
    if arguments.cases.startswith("beyond"):
        return asyncio.run(beyond(tomllib.loads(path.read_text("utf-8")), arguments.model))
    cases = requests.cases_in(path.name, read_label)
    cases = [case for case in cases if arguments.only in (None, case.group)]
    judgements = asyncio.run(requests.run(cases, ScriptedOllama(), play=play))
    if arguments.misses:
        requests.list_misses(cases, judgements)
    return requests.report(cases, judgements)


if __name__ == "__main__":
    main()
