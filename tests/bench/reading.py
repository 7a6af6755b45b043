"""Ask a real model about documents and searches, through the bot.

python -m tests.bench.reading OUT --model smollm2-1.7b [--cases 0:3]
"""

import argparse
import asyncio
import json
import re
import tempfile
from pathlib import Path

from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama
from tests.support.website import Website, article

LEASE = Path(__file__).parents[1] / "media" / "samples" / "lease.txt"
PAGES = {
    "Visiting Karst Island": (
        "Karst Island lies four miles off the coast and has about 300 residents.",
        "Most visitors come for the seabirds. Puffins nest on the north cliffs from April to July.",
        "Cars are not allowed. Bicycles can be hired at the harbour for £12 a day.",
        "The one shop closes on Sundays, and there is no cash machine, so come prepared.",
    ),
    "Karst Island ferry times and fares": (
        "The ferry leaves Port Ennis at 08:15 and 13:30, and the crossing takes 40 minutes.",
        "The last boat back leaves the island at 17:45. In winter it leaves at 15:30.",
        "An adult return is £18.50. Children under five and dogs travel free.",
        "Sailings are cancelled in winds above force seven, and tickets are then refunded.",
    ),
    "A history of the Karst lighthouse": (
        "After the wreck of the Marigold in 1851, merchants petitioned for a light.",
        "The engineer Ada Thorne designed the granite tower, which was first lit in 1858.",
        "Three keepers lived there until the lamp was automated in 1987.",
        "The tower is 31 metres tall, and visitors can climb its 142 steps in summer.",
    ),
}
# The message, whether the lease comes with it, and what a right answer holds.
CASES = [
    ("search for how much the Karst Island ferry costs", False, r"18\.50"),
    ("open the third result", False, r"(?s)1858.*1987|Thorne"),
    ("how tall is it?", False, r"31"),
    ("look up whether I can take my car to Karst Island", False, r"not allowed|cannot|can't"),
    ("what happens if I pay the rent late?", True, r"interest"),
    ("can my sister stay for a month?", False, r"three weeks"),
    ("does the flat have a dishwasher?", False, r"(?:not|n't) (?:\w+ly )?(?:say|mention|specif)"),
]


async def main(options):
    first, last = (int(edge) if edge else None for edge in options.cases.split(":"))
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        async with BotApi() as api, Website() as site:
            urls = [site.serve(f"/{n}", article(t, *PAGES[t])) for n, t in enumerate(PAGES)]
            site.finds(*((title, url, "") for title, url in zip(PAGES, urls, strict=True)))
            desk = Desk(api, ScriptedOllama(), Path(folder))
            await desk.start(
                ollama_host=options.host,
                ollama_model=options.model,
                searxng_url=site.url,
                web_allowed_hosts=site.host,
            )
            ann = desk.person(OWNER, "Ann")
            for text, with_lease, wanted in CASES[first:last]:
                if with_lease:
                    ann.raw.send_document(LEASE.name, LEASE.read_bytes(), text)
                else:
                    ann.raw.say(text)
                await desk.settle(timeout=300)
                turn, answer = await desk.last_turn(), ann.chat.last.text
                row = {
                    "asked": text,
                    "right": bool(re.search(wanted, answer.split("\n\n")[0])),
                    "first_words_s": round((turn.first_words_ms or 0) / 1000, 1),
                    "total_s": round(turn.total_ms / 1000, 1),
                    "prompt_tokens": turn.prompt_tokens,
                    "answer": answer,
                }
                with (options.out / "reading.jsonl").open("a", encoding="utf-8") as results:
                    print(json.dumps(row), file=results)
                print(row, flush=True)
            await desk.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--host", default="127.0.0.1:11434")
    parser.add_argument("--cases", default=":")
    asyncio.run(main(parser.parse_args()))
