"""The longest that repetitive text of Telegram's greatest length holds each reader and parser.

python -m tests.bench.parsers [GROUP ...] [--texts 300] [--seed 0]

Times are CPU time. A call is stopped after a second, and a slow one is shown with the line that it
was on. The exit status is 1 if any call took over 200 ms.
"""

import argparse
import random
import re
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from bot.core.errors import PocketdeskError
from bot.core.route import Asked, Context, Route
from bot.language.phrasing import best_matches
from bot.media import tables
from bot.pages import photos as placing
from bot.pages import questions, wishes
from bot.pages.compose import answers, article, opening, plan, recipe, request
from bot.pages.edit.glance import Glance
from bot.pages.edit.joining import wishes_of
from bot.pages.freeform import source as freeform
from bot.pages.outline import Outline
from bot.pages.page import Page
from bot.pages.target import mentioned
from bot.routing.rules import compile_all
from bot.routing.train.examples import Examples
from bot.skills import claims, photos
from bot.skills.actions import requests as actions
from bot.skills.catalog import SKILLS
from bot.skills.draft_edit import questions as draft_questions
from bot.skills.draft_edit.editing import LONGEST_REQUEST
from bot.skills.drafts import new, versions
from bot.skills.reading import follow_up
from bot.skills.reading import wording as reading
from bot.skills.search import wording as search
from bot.skills.todos.items import listed_in
from bot.tasks import editing as revising
from bot.tasks import rules, shell
from bot.tasks.phrase import clauses, phrase_of
from bot.tasks.project import folder_named
from bot.tasks.task import MOST_CLAUSES, Focus
from bot.telegram.markup import render_markdown
from tests.pages.samples import sample
from tests.support.understanding import edits, reader

ROOT = Path(__file__).parents[2]
TODAY = date(2027, 3, 2)
GOAL_MS, SHOWN_MS, CAP_MS, TICK_MS = 200, 50, 1000, 20
REFUSALS = (PocketdeskError, ValidationError)
SIZES = [190, 590, 990, 1190, 1990, 3990, 4096]  # just inside each limit
MARKS = [
    *" \n\t.,;:!?-–'\"“‘`([{<>*_#/|&@$£1aA😀",
    *(", ", ". ", " \n", " ,", "1 ", "1,", "1.", "a.", "a-", "a/", "A ", "^9", "* ", " '", "- "),
]

# Each of these once took from a quarter of a second to many minutes.
ONCE_SLOW = {
    "workspace": ["list" + "\n" * 1190 + "x", "read a.txt" + " \n" * 590 + "x"],
    "editing": [
        "remove the " + ", " * 900 + "x",
        "make the title" + " " * 1900 + "x",
        "make it " + "1" * 1900 + "x",
        "make it " + "red on blue with " * 110 + "x",
        "remove the " + "card below " * 6 + "x",
        "change the footer year" + " to 2026" * 240,
        "add a paragraph saying " + "".join(f"word{n} comes next, " for n in range(95)),
        "".join(f"make a{n} red, " for n in range(130)),
        "make the title " + " 'a" * 650,
        "x" * 1990,
    ],
    "briefs": [
        "a site for Kumo " + "with x " * 560,
        "a cafe " + '"a" 5pm ' * 490,
        "a cafe " + "." * 3900 + "x",
        "a cafe " + "1," * 1950 + "x",
    ],
    "copy": ["Tea" + "-" * 4000 + "x", "1. Tea" + " " * 4000 + "x", "Tea " + "1," * 2000 + "x"],
}


@dataclass
class Group:
    parsers: dict
    sentences: list
    vocabulary: list


def _read(globs):
    return "\n".join(p.read_text("utf-8") for g in globs.split() for p in sorted(ROOT.glob(g)))


def group(parsers, code, tests, sentences=()):
    """The sentences are those that `tests` quote, and the words those that `code` looks for."""
    quoted = re.findall(r'"([^"\n]{1,200} [^"\n]{1,200})"', _read(tests))
    words = re.findall(r"(?<=[|:(])[a-z][a-z' ]*(?=[|)])", _read(code))
    said = [*sentences, *(each.replace("\\n", "\n") for each in quoted)]
    return Group(parsers, said, sorted(set(words)) or ["a"])


def texts(source, count, seed=0):
    """A sentence's start, one or two runs of a few words or marks over and over, and an end."""
    chance = random.Random(seed)

    def unit(words):
        own = "".join(words[: chance.randint(1, 3)])
        word, other = chance.choices(source.vocabulary, k=2)
        mark = chance.choice(MARKS)
        return chance.choice([own, own, mark, mark, f"{word} ", f"{word} {other} ", word + mark])

    for _ in range(count):
        words = re.findall(r"\S+\s?", chance.choice(source.sentences) + " ") or ["a "]
        at, size = chance.randrange(len(words)), chance.choice(SIZES)
        start, end = "".join(words[:at]), chance.choice(["x", "".join(words[at:])[:100]])
        units = [unit(words[at:]) for _ in range(chance.choice([1, 1, 2]))]
        room = max(size - len(start) - len(end), 0) // len(units)
        yield start + "".join(each * (room // len(each)) for each in units) + end


def searches(*modules):
    """The patterns of modules whose reading is part of a handler."""
    return {
        f"{module.__name__.rpartition('.')[2]}.{name}": value.search
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, re.Pattern)
    }


def named(*functions):
    return {function.__name__: function for function in functions}


def routing():
    compile_all()
    needs = re.findall(r"^needs = .*", _read("bot/routing/rules.toml"), re.M)
    facts = re.findall(r'"([a-z ]+)"', "".join(needs))
    asked = [Asked("move_reminder", "when", {}, 0, "", just_now=True)]
    contexts = [  # between them, every rule holds
        Context(True, previous, today=TODAY, facts=facts, questions=asked)
        for previous in (Route.DRAFT_EDIT, Route.TODO, Route.REMINDER, Route.ACTION)
    ]
    types = [each for skill in SKILLS for each in skill.requests]
    remind = next(kind for kind in types if kind.kind() == "remind")
    fields = {parse: (kind, name) for kind in types for name, parse in kind.parsers().items()}
    parsers = {
        "understand": lambda text: reader().understand(text, contexts[len(text) % 4]),
        "understand, no encoder": lambda t: reader(False).understand(t, contexts[t.count("e") % 4]),
        "remind": lambda text: remind.read(text, {}, TODAY),
        "items in an answer": lambda text: listed_in(text, "ingredients"),
        "naming": lambda text: best_matches(text, [text[::-1], "milk"], str),
    } | {
        f"{kind.kind()}.{name}": lambda t, k=kind, n=name: k.read(t, {n: [t]}, TODAY)
        for parse, (kind, name) in fields.items()
        if parse.parser not in (int, Route)  # only the host fills these
    }
    examples = Examples(random.Random(0))
    lines = [examples.plain(line) for kind in examples.kinds for line in examples.lines[kind][:150]]
    return group(parsers, "bot/routing/*.toml bot/language/*.toml", "", lines)


def workspace():
    known = ["docs/", "notes.txt", "plan.txt", "my file.txt", "docs/a.md"]
    focus = Focus(file=known[1], folder=known[0], latest=known[:2])

    def steps(text):
        found = [] if shell.explicit(text) else clauses(text)
        for clause in found if len(found) <= MOST_CLAUSES else ():
            rules.steps_for(phrase_of(clause, known, focus))
            folder_named(clause[: rules.LONGEST_MATCHED], known)

    def revision(text):
        revising._by_rule("port = 80\ndebug = true\n", " ".join(text[:1000].split()))

    parsers = named(steps, revision, shell.is_about_the_machine, shell.asks_to_remove)
    code = "bot/skills/actions/*.py bot/tasks/*.py bot/tasks/data/rules.toml"
    return group(parsers | searches(actions), code, "tests/tasks/test_rules.py")


def editing():
    outline = Outline(Page(sample("garage")))
    parsers = {
        "wishes": lambda text: (
            len(text) > LONGEST_REQUEST or wishes_of(edits(text), Glance(outline))
        ),
        "question": partial(questions.answer, outline),
        "place of a photo": lambda text: mentioned(outline, placing._NOT_A_PLACE.sub(" ", text)),
    }
    tests = "tests/pages/edit/requests.toml tests/pages/test_questions.py tests/bench/edits.toml"
    return group(parsers, "bot/pages/data/*.toml bot/pages/questions.py", tests)


def briefs():
    def new_page(text):
        is_read = wishes.given_text(text) is None and len(text) <= new.LONGEST_REQUEST
        if is_read and not wishes.is_free_form(text):
            plan.plan_page(request.read_request(text))

    def new_section(text):
        request.read_addition(text[:LONGEST_REQUEST], opening.kind_of("a cafe"))

    parsers = named(new_page, new_section, wishes.as_one_page)
    parsers["set_out"] = lambda text: article.set_out(text, text, text)
    tests = "tests/pages/compose/test_request.py tests/pages/test_wishes.py"
    return group(parsers, "bot/pages/compose/*.py bot/pages/facts.py bot/pages/wishes.py", tests)


def copy():
    known = answers.Known("a page for a cafe")
    parsers = {
        "tagline": lambda text: answers.tagline(text, False, known, "Cafe"),
        "prose": lambda text: answers.prose(text, True, known),
        "recipe": lambda text: recipe._read(text, known),
        "definition": answers.definition,
    } | {
        layout: partial(answers.items, cut_off=True, layout=layout, known=known)
        for layout in ("cards", "faq", "quotes", "tags")
    }
    tests = "tests/pages/compose/test_page.py tests/pages/compose/test_recipe.py"
    return group(parsers, "bot/pages/compose/answers.py", tests)


def html():
    parsers = named(freeform.page_in, freeform.script_in, freeform.fault_in, freeform.for_phones)
    parsers |= {"joined": partial(freeform.joined, "<html><body><p>"), "page": Page}
    lines = [line for line in sample("counter").splitlines() if line.strip()]
    return group(parsers, "bot/pages/freeform/source.py", "tests/pages/test_freeform.py", lines)


def documents():
    table = b"date,shop,amount\n2027-01-05,Aldi,4\n2027-05-01,IT,9\n"
    parsers = {
        "table question": partial(tables.answer, [("a.csv", table)], today=TODAY),
        "wants_summary": partial(reading.wants_summary, name="lease.pdf"),
        "names_it": partial(reading.names_it, name="lease.pdf"),
        "save_path": partial(reading.save_path, name="lease.pdf"),
    }
    parsers |= named(reading.is_question, reading.says_something, reading.is_for_another_skill)
    parsers |= named(reading.needs_a_text, reading.pages_named, search.query_in)
    parsers |= named(search.chosen_result, search.asks_to_read, search.about_the_page)
    parsers |= named(search.asks_to_search)
    parsers |= searches(photos, versions, new, follow_up, draft_questions)
    parsers["questions._QUESTION"] = draft_questions._QUESTION.match  # as its handler uses it
    code = "bot/skills/*/wording.py bot/skills/photos.py bot/skills/drafts/*.py bot/media/*/*.py"
    tests = "tests/media/test_tables.py tests/skills/test_photos.py tests/skills/test_documents.py"
    return group(parsers, code, tests, ["go back to version 2", "open the second result"])


def replies():
    parsers = {"claims": partial(claims.screen, final=True), "markdown": render_markdown}
    tests = "tests/skills/test_claims.py tests/telegram/test_markup.py"
    return group(parsers, "bot/skills/claims.py", tests)


GROUPS = named(routing, workspace, editing, briefs, copy, html, documents, replies)


class Stopped(BaseException):
    pass


def timed(parse, text):
    """Milliseconds of CPU time, and the line of ours that took most of them."""
    lines = Counter()

    def tick(_, frame):
        places = ((each.f_code.co_filename, line) for each, line in traceback.walk_stack(frame))
        ours = (f"{name.split('/bot/')[-1]}:{line}" for name, line in places if "/bot/" in name)
        lines[next(ours, "")] += 1
        if (time.thread_time() - started) * 1000 > CAP_MS:
            raise Stopped

    signal.signal(signal.SIGPROF, tick)
    started = time.thread_time()
    with suppress(Stopped, *REFUSALS):
        signal.setitimer(signal.ITIMER_PROF, TICK_MS / 1000, TICK_MS / 1000)
        try:
            parse(text)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return (time.thread_time() - started) * 1000, max(lines, key=lines.get, default="")


def measure(name, count, seed):
    source, worst = GROUPS[name](), {}
    for sentence in source.sentences[:: len(source.sentences) // 20 + 1]:
        for parse in source.parsers.values():
            with suppress(*REFUSALS):
                parse(sentence)  # compiles its patterns
    for text in [*ONCE_SLOW.get(name, ()), *texts(source, count, seed)]:
        for parser, parse in source.parsers.items():
            ms, line = timed(parse, text)
            worst[parser, line] = max(worst.get((parser, line), (0, "")), (ms, text))
    ranked = sorted(worst.items(), key=lambda item: -item[1][0])
    for rank, ((parser, line), (ms, text)) in enumerate(ranked):
        if ms > SHOWN_MS or not rank:
            brief = re.sub(r"(?s)(.{1,40}?)\1{5,}", r"⟨\1⟩…", text)[-110:]
            print(f"{ms:6.0f} ms  {name}: {parser}  {line}  {len(text)} {brief!r}", flush=True)
    return ranked[0][1][0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    parser.add_argument("--texts", type=int, default=300, help="for each group")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    return max(measure(name, asked.texts, asked.seed) for name in asked.groups or GROUPS) > GOAL_MS


if __name__ == "__main__":
    sys.exit(main())
