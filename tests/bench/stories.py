"""Whole stories, from the first message to a git remote, judged on a fresh clone.

    python -m tests.bench.stories OUT [--cases FILE] [--only NAME,NAME] [--model NAME]

It runs the real process against that model in OLLAMA_HOST, or with none named against a scripted
one, which tests all but the model's words. OUT/NAME gets the transcript, the pictures that the chat
saw, the published files, and a picture of each published page.
"""

import argparse
import asyncio
import json
import os
import posixpath
import re
import shutil
import tempfile
import time
import tomllib
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit
from zoneinfo import available_timezones

import phonenumbers

from bot.language.times.zones import country_code
from bot.pages.assets import Assets
from bot.pages.browser import Browser, find_browser
from tests.bench.rig import rig
from tests.support.axe import serious_faults
from tests.support.git import Repository, files_in
from tests.support.ollama import MODEL, ScriptedOllama

CASES = Path(__file__).parent / "story_sets/dev.toml"
ADDRESS = "https://sites.example"
_MONEY = r"[£$€₹]|\b(?:GBP|USD|EUR|AUD|CAD|NZD|INR|Rs\.?)"
_AMOUNT = r"(\d[\d,]*(?:\.\d\d?)?)"
_PRICE = re.compile(rf"(?:{_MONEY}) ?{_AMOUNT}|{_AMOUNT} ?(?:€|euros?|pounds|dollars)(?! ?\d)")
_CLOCK = r"(\d\d?)(?:[:.](\d\d))? ?(?:([ap])\.?m\b)?"
_TIMES = re.compile(rf"(?i)(?<![\w£$€₹.:+-]){_CLOCK}(?: ?(?:[-–—]|to) ?{_CLOCK})?(?![\d:])")
_READ = """() => {
  const tidy = text => text.replace(/\\s+/g, " ").trim();
  const words = element => element.innerText ?? "";
  const blocks = [...document.body.querySelectorAll("*")].map(each =>
    each.matches("dt") && each.nextElementSibling
      ? `${words(each)} ${words(each.nextElementSibling)}` : words(each));
  const links = () => [...document.querySelectorAll("a[href], link[href], [src], form[action]")]
    .map(each => ["href", "src", "action"].map(name => each.getAttribute(name)).find(Boolean));
  const seen = {
    text: tidy(words(document.body)),
    blocks: blocks.map(tidy),
    links: links().filter(Boolean),
    ids: [...document.querySelectorAll("[id]")].map(each => each.id),
  };
  for (const sample of document.querySelectorAll(".sample")) sample.remove();
  return {...seen, given: words(document.body), given_links: links().filter(Boolean)};
}"""


def times_in(text):
    """A number is a time only with a colon or am/pm, which a range's end lends to its start."""
    for match in _TIMES.finditer(text):
        if ":" not in match[0] and not (match[3] or match[6]):
            continue
        end = _minutes(*match.groups()[3:]) if match[4] else None
        start = _minutes(match[1], match[2], match[3] or match[6])
        if end is not None and not match[3] and match[6] and start > end:
            start -= 720
        yield from (f"{each // 60:02}:{each % 60:02}" for each in (start, end) if each is not None)


def _minutes(hour, minute, half):
    hour = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return 60 * hour + int(minute or 0)


def numbers_in(text, links, region):
    possible = phonenumbers.Leniency.POSSIBLE
    matches = phonenumbers.PhoneNumberMatcher(text, region, possible)
    phones = [each.number for each in matches if len(re.sub(r"\D", "", each.raw_string)) > 8]
    for link in map(unquote, links):
        if dialled := re.match(r"tel:(.+)|.*(?:wa\.me/|phone=)\+?(\d+)", link):
            phones.append(phonenumbers.parse(dialled[1] or f"+{dialled[2]}", region))
    return {
        "prices": {float("".join(each).replace(",", "")) for each in _PRICE.findall(text)},
        "times": set(times_in(text)),
        "phones": {f"+{each.country_code}{each.national_number}" for each in phones},
    }


def broken_links(pages, files):
    for path, page in pages.items():
        for link in page["links"]:
            parts = urlsplit(link)
            if parts.scheme or parts.netloc:
                continue
            joined = posixpath.join(posixpath.dirname(path), unquote(parts.path))
            file = posixpath.normpath(joined) if parts.path else path
            file = file if file in files else posixpath.normpath(f"{file}/index.html")
            ids = ["", "top", *pages.get(file, {}).get("ids", ())]
            if file not in files or unquote(parts.fragment) not in ids:
                yield f"{path} links to {link}, which is not there"


def fact_faults(story, pages):
    def found(pattern, texts):
        return any(re.search(pattern, text, re.I) for text in texts)

    def gathered(key):
        return [each for page in pages.values() for each in page[key]]

    text = [" ".join(page["text"] for page in pages.values())]
    links = [unquote(link) for link in gathered("links")]
    yield from (f"missing: {each}" for each in story["has"] if not found(each, text))
    yield from (f"no link: {each}" for each in story["links"] if not found(each, links))
    yield from (f"left over: {each}" for each in story["lacks"] if found(each, text + links))
    for name, value in story["rows"]:
        others = [other for other, _ in story["rows"] if other != name]
        own = [b for b in gathered("blocks") if not any(found(other, [b]) for other in others)]
        if not found(value, [block for block in own if found(name, [block])]):
            yield f"no row: {name} with {value}"
    given = "\n".join(page["given"] for page in pages.values())
    for sort, seen in numbers_in(given, gathered("given_links"), story["region"]).items():
        if invented := seen - set(story["numbers"].get(sort, ())):
            yield f"invented {sort}: {sorted(invented)}"


async def judge(story, site, out):
    files, pages, faults = files_in(site), {}, []
    async with aclosing(Browser(find_browser(None), time_limit=120)) as browser:
        for path in sorted(path for path in files if path.endswith(".html")):
            async with browser.serving(Assets(path, files)).visit(files[path].decode()) as tab:
                picture = out / f"page-{Path(path).stem}.jpg"
                await tab.page.screenshot(path=picture, full_page=True, scale="css")
                faults += [f"axe, {path}: {each}" for each in await serious_faults(tab)]
                if overflow := (await tab.inspect()).overflow:
                    faults.append(f"{path} is {overflow} px wider than a phone")
                pages[path] = await tab.page.evaluate(_READ)
    if len(pages) != story["pages"] or "index.html" not in pages:
        faults.append(f"the pages are {list(pages)}")
    return [*faults, *broken_links(pages, files), *fact_faults(story, pages)]


async def play(story, bench, out):
    """Send each step. Returns the faults that the chat itself shows."""
    (person,), faults, latest = bench.people, [], []
    with (out / "transcript.txt").open("w", buffering=1) as transcript:
        for number, step in enumerate(story["steps"], 1):
            before, started = {m.id: m.text for m in person.chat.visible}, time.monotonic()
            print(f"\n> {step.get('say') or [step['tap']]}", file=transcript)
            if "say" in step:
                person.say(step["say"])
            elif card := next((m for m in reversed(latest) if m.button(step["tap"])), None):
                person.tap(step["tap"], card)
            else:
                faults.append(f"step {number}: no {step['tap']} button")
            await bench.settled()
            latest = [m for m in person.chat.visible if before.get(m.id) != m.text]
            for message in latest:
                if file := message.file:
                    (out / f"{number:02}-{file.name}").write_bytes(file.data)
                labels = [button.text for button in message.buttons]
                print(*filter(None, [message.text, file and file.name, labels]), file=transcript)
            print(f"({time.monotonic() - started:.1f} s)", file=transcript)
            if step.get("unchanged") and any(m.file and m.file.kind == "document" for m in latest):
                faults.append(f"step {number}: a remark changed the draft")
    if not any(ADDRESS in m.text and m.file and m.file.kind == "photo" for m in latest):
        faults.append("the last reply has no address and QR code")
    return faults


def filler(request):
    ask = request["messages"][-1]["content"]
    if re.search(r"(?m)^(?:List|Give) \d", ask):
        return "1. First thing - Made up words\n2. Other item - Some more\n3. Last entry - The end"
    return "A scripted model wrote this line. It stands where real words would go."


@asynccontextmanager
async def model_settings(model):
    if model:
        yield {"OLLAMA_HOST": os.environ.get("OLLAMA_HOST", "127.0.0.1"), "OLLAMA_MODEL": model}
        return
    async with ScriptedOllama() as ollama:
        ollama.default = filler
        yield {"OLLAMA_HOST": ollama.url, "OLLAMA_MODEL": MODEL}


async def tell(story, model, out):
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        remote, started = Repository(Path(folder) / "sites.git"), time.monotonic()
        async with (
            model_settings(model) as settings,
            rig(
                **settings,
                POCKETDESK_TIMEZONE=zone_in(story["region"]),
                POCKETDESK_PUBLISH_TO=remote.path.as_uri(),
                POCKETDESK_PUBLISH_URL=ADDRESS,
            ) as bench,
        ):
            bench.machine.env["POCKETDESK_CDN_HOSTS"] = urlsplit(bench.api.url).netloc
            await bench.start()
            faults = await play(story, bench, out)
            (out / "journal.json").write_text(json.dumps(await bench.turns(), indent=1))
        seconds = round(time.monotonic() - started)
        sites = [path for path in remote.clone().iterdir() if path.name != ".git"]
        if len(sites) == 1:
            faults += await judge(story, shutil.copytree(sites[0], out / "site"), out)
        else:
            faults.append(f"{len(sites)} sites were published")
    (out / "result.json").write_text(json.dumps({"seconds": seconds, "faults": faults}, indent=1))
    print(f"{story['name']}: {'wrong' if faults else 'right'}, {seconds} s", *faults, sep="\n  ")
    return not faults


def zone_in(region):
    """The owner's country is known to the bot by its time zone."""
    return min(zone for zone in available_timezones() if country_code(zone) == region)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--only", default="", help="names of stories, split by commas")
    parser.add_argument("--model", default="")
    options = parser.parse_args()
    stories = tomllib.loads(options.cases.read_text())["story"]
    chosen = [s for s in stories if not options.only or s["name"] in options.only.split(",")]
    right = sum(asyncio.run(tell(s, options.model, options.out / s["name"])) for s in chosen)
    print(f"{right} of {len(chosen)} stories right")


if __name__ == "__main__":
    main()
