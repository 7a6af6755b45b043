"""Edits of other people's pages, through the chat, judged in the browser at two widths.

    python -m tests.bench.others OUT [--cases FILE] [--only 3,7,agency] [--model NAME]

With no model, a scripted one answers everything uselessly. A real one, at OLLAMA_HOST, first takes
the probe, unless --probe gives its result. OUT gets each case's transcript, picture, page and
result. Cases that have a result there are skipped, so a long run can be made in slices.
"""

import argparse
import asyncio
import json
import mimetypes
import os
import re
import statistics
import tempfile
import time
import tomllib
from collections import Counter
from contextlib import AsyncExitStack, aclosing
from fnmatch import fnmatch
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

from bot.core.settings import CDN_HOSTS
from bot.pages.assets import Assets
from bot.pages.browser import WIDE_WIDTH, Browser, find_browser
from bot.pages.cdn import Asset
from bot.pages.upload import zipped
from bot.runtime.probe import Probe
from bot.skills.drafts import delivery
from storage import drafts
from tests.pages.judge import judge
from tests.support import npm
from tests.support.botapi import BotApi
from tests.support.desk import OWNER, Desk
from tests.support.ollama import ScriptedOllama
from tests.support.trust import trust

CASES = Path(__file__).parent / "others_sets/dev.toml"
VERDICTS = ("right", "asked", "declined", "wrongly called done")
_OWNS_UP = re.compile(r"Not (?:done|confirmed|changed)")
_MOST_QUESTIONS = 3


def files_of(name):
    """Of PACKAGE@VERSION."""
    return npm.package(*name.rsplit("@", 1))


class StandIn:
    """Answers for the CDNs from npm's packages, and calls no host."""

    hosts = CDN_HOSTS

    def __init__(self):
        self.prefixes = {}

    async def get(self, url, *, may_fetch=True):
        address = re.sub(r"^https?:|[?#].*", "", url)
        for prefix, stands_for in self.prefixes.items():
            if address.startswith(start := re.sub(r"^https?:|[?#].*", "", prefix)):
                name, inside = re.fullmatch(r"(.+?@[^/]+)/?(.*)", stands_for).groups()
                path = f"{inside}/{address.removeprefix(start)}".replace("//", "/").strip("/")
                if body := files_of(name).get(path):
                    return Asset(mimetypes.guess_type(path)[0] or "font/woff2", body)
        return None

    async def aclose(self):
        pass


def upload_of(page):
    """The name and bytes of the file that the owner sends."""
    files, path = dict(files_of(f"{page['package']}@{page['version']}")), page["path"]
    if page.get("drop_integrity"):
        files[path] = re.sub(rb'\s+integrity="[^"]*"', b"", files[path])
    if "folder" not in page:
        return Path(path).name, files[path]
    top = "" if page["folder"] == "." else page["folder"] + "/"
    inside = {each.removeprefix(top): files[each] for each in files if each.startswith(top)}
    globs = page.get("only", ["*"])
    return "site.zip", zipped({p: inside[p] for p in inside if any(fnmatch(p, g) for g in globs)})


async def stored(desk, person, page):
    """The chat's newest draft, with the case's page in view."""
    async with desk.session() as db:
        newest = max(await drafts.in_chat(db, person.chat.id), key=lambda draft: draft.id)
        site = (await drafts.version(db, newest)).page
    own = [path for path in site.paths if f"/{page['path']}".endswith(f"/{path}")]
    return site.at(max(own, key=len)) if own else site


async def converse(person, case, stem):
    """Say it, and answer any question that the case has an answer to."""
    lines, started = [f"> {case['say']}"], time.monotonic()
    seen = await person.say(case["say"])
    for _ in range(_MOST_QUESTIONS):
        start = case.get("pick", "\0").lower()[:16]  # A button shows only a part's first words.
        fitting = [label for label in seen.buttons if start in label.lower()]
        if seen.files("document") or not fitting:
            break
        lines += [seen.text, str(seen.buttons), f"> [{fitting[0]}]"]
        seen = await person.tap(fitting[0])
    seconds = time.monotonic() - started
    lines += [seen.text] if seen.files("document") else [seen.text, str(seen.buttons)]
    stem.with_suffix(".txt").write_text("\n".join(lines) + "\n")
    for photo in seen.files("photo"):
        stem.with_suffix(".jpg").write_bytes(photo.data)
    return seen, seconds


async def judged(browser, before, after, case):
    if after.files == before.files or case.get("unchanged"):
        return (after.files == before.files) == case.get("unchanged", False), []
    right, damage = await judge(browser, before.html, after.html, case)
    if "check_wide" in case:
        wide = case | {"check": case["check_wide"]}
        also, more = await judge(browser, before.html, after.html, wide, WIDE_WIDTH)
        right, damage = right and also, damage + more
    return right, damage


async def attempt(desk, person, browser, cdn, page, case, stem):
    cdn.prefixes = page.get("cdn", {})
    for stands_for in cdn.prefixes.values():  # Fetching one would outlast a page's time to load.
        files_of(re.match(r".+?@[^/]+", stands_for)[0])
    await person.send_document(*upload_of(page))
    before = await stored(desk, person, page)
    seen, seconds = await converse(person, case, stem)
    after, every = await stored(desk, person, page), StandIn()
    stem.with_suffix(".html").write_bytes(after.content)
    # The judge sees the page as a visitor would, with hosts that the bot does not list.
    every.prefixes, every.hosts = cdn.prefixes, {urlsplit(each).netloc for each in cdn.prefixes}
    serving = browser.serving(Assets(after.path, after.files, every))
    right, damage = await judged(serving, before, after, case)
    if after.files != before.files:
        verdict = "declined" if _OWNS_UP.search(seen.text) else "wrongly called done"
    else:
        verdict = "asked" if seen.buttons else "declined"
    return {"verdict": "right" if right else verdict, "damage": damage, "seconds": seconds}


async def measure(book, numbers, options):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        api, cdn = await stack.enter_async_context(BotApi()), StandIn()
        ollama = await stack.enter_async_context(ScriptedOllama())
        browser = await stack.enter_async_context(
            aclosing(Browser(find_browser(None), time_limit=120))
        )
        stack.enter_context(patch.object(delivery, "Cdn", lambda *_: cdn))
        desk = Desk(api, ollama, folder)
        stack.enter_context(patch.object(Desk.settle, "__defaults__", (900,)))
        real = {"ollama_host": os.environ.get("OLLAMA_HOST", ""), "ollama_model": options.model}
        owners = ",".join(str(OWNER + number) for number in numbers)
        await desk.start(telegram_allowed_users=owners, **(real if options.model else {}))
        stack.push_async_callback(desk.stop)
        if options.model and not options.probe:
            await Probe(desk.services.engine, desk.services.database).run(options.model)
        else:
            await trust(desk, options.probe == "passed")
        for number in numbers:
            case, stem = book["case"][number], options.out / f"{number:02}"
            person, page = desk.person(OWNER + number, "Ann"), book["pages"][case["page"]]
            result = await attempt(desk, person, browser, cdn, page, case, stem)
            stem.with_suffix(".json").write_text(json.dumps(result))


def report(out, numbers):
    results = {n: json.loads((out / f"{n:02}.json").read_text()) for n in numbers}
    for number, result in results.items():
        if result["verdict"] != "right" or result["damage"]:
            print(f"{number:02} {result['verdict']} {result['damage'] or ''}")
            print((out / f"{number:02}.txt").read_text())
    counts = Counter(result["verdict"] for result in results.values())
    print(
        f"Of {len(results)}: {', '.join(f'{counts[each]} {each}' for each in VERDICTS)};",
        f"{sum(bool(result['damage']) for result in results.values())} damaged;",
        f"median {statistics.median(result['seconds'] for result in results.values()):.1f} s",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--only", default="", help="numbers of cases or names of pages")
    parser.add_argument("--model")
    parser.add_argument("--probe", choices=("passed", "failed"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    book, only = tomllib.loads(options.cases.read_text()), set(options.only.split(",")) - {""}
    numbers = [n for n, c in enumerate(book["case"]) if not only or only & {str(n), c["page"]}]
    if left := [n for n in numbers if not (options.out / f"{n:02}.json").exists()]:
        asyncio.run(measure(book, left, options))
    report(options.out, numbers)


if __name__ == "__main__":
    main()
