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
from tests.support.files import pdf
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
QUOTES = {
    "alder.txt": b"From Alder Roofing. The price is 4200 pounds. The guarantee is five years.",
    "birch.txt": b"From Birch Roofing. The price is 3900 pounds. The guarantee is two years.",
}
GYM = pdf(
    "Terms of membership.", "Membership costs 38 pounds a month. Give 30 days' notice to leave."
)
# The message, the files that come with it, and what a right answer holds.
CASES = [
    ("search for how much the Karst Island ferry costs", {}, r"18\.50"),
    ("open the third result", {}, r"(?s)1858.*1987|Thorne"),
    ("how tall is it?", {}, r"31"),
    ("look up whether I can take my car to Karst Island", {}, r"not allowed|cannot|can't"),
    ("what happens if I pay the rent late?", {LEASE.name: LEASE.read_bytes()}, r"interest"),
    ("can my sister stay for a month?", {}, r"three weeks"),
    ("does the flat have a dishwasher?", {}, r"(?:not|n't) (?:\w+ly )?(?:say|mention|specif)"),
    ("compare the two quotes", QUOTES, r"(?s)4,?200.*3,?900"),
    (
        "which is cheaper?",
        {},
        r"Birch(?: Roofing)? is cheaper|it is birch",
    ),
    ("who gives the longer guarantee?", {}, r"Alder[^.,]* (?:the longer|five)|it is alder"),
    ("how long is the guarantee in the second one?", {}, r"(?:two|2) years"),
    ("and in the first one?", {}, r"(?:five|5) years"),
    ("what does a month cost?", {"gym.pdf": GYM}, r"38"),
    ("what does a year cost?", {}, r"38|left it out|(?:not|n't) "),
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
            for text, files, wanted in CASES[first:last]:
                for name, data in files.items():
                    await ann.send_document(name, data)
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
