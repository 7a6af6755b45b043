"""Each language's words, with no tagger: the marks are those that its examples give."""

import random
import tomllib
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.translation import LANGUAGES
from bot.language.gloss import glossed, respelled
from bot.language.naming import read_target
from bot.language.phrasebook import Phrasebook, pattern
from bot.language.sums import read_sum
from bot.language.times.sentence import read_time
from bot.language.tongue import reading, words_of
from bot.language.units import read_measure
from bot.routing.train.examples import _MARK
from bot.routing.train.languages import InOneLanguage
from bot.skills.catalog import SKILLS
from bot.skills.reminders.requests import Remind
from bot.skills.todos.names import canonical
from tests.support.machine import ROOT

CODES = sorted(path.parents[1].name for path in LANGUAGES.glob("*/words/times.toml"))
TODAY = date(2027, 3, 2)
TYPES = {each.kind(): each for skill in SKILLS for each in skill.requests}
READERS = {
    "time": respelled("time", lambda text: read_time(text, TODAY)),
    "sum": respelled("sum", read_sum),
    "measure": respelled("measure", read_measure),
    "pick": read_target,
    "list": canonical,
}


@pytest.mark.parametrize("code", CODES)
def test_its_words_read_as_their_english_does(code):
    same = tomllib.loads((Path(__file__).with_name("same") / f"{code}.toml").read_text("utf-8"))
    faults = []
    for topic, read in READERS.items():
        for said, english in same[topic].items():
            meant = read(english)
            with reading(code):
                if not meant or read(said) != meant:
                    faults.append(f"{said!r} became {glossed(said, topic, digits=True)!r}")
    assert not faults, "\n".join(faults)


def marks_in(line):
    stretches = _MARK.split(line)
    marks = {"": [each.strip() for each in stretches[::3] if each.strip()]}
    for field, words in zip(stretches[1::3], stretches[2::3], strict=True):
        marks.setdefault(field, []).append(" ".join(words.split()))
    return marks


@pytest.mark.parametrize("code", CODES)
def test_what_its_examples_mark_is_read(code):
    folder, faults = LANGUAGES / code, {}
    examples = InOneLanguage(random.Random(0), folder / "examples.txt", folder / "slots.toml")
    for kind in sorted(examples.lines.keys() & TYPES.keys()):
        for line in examples.lines[kind] * 12:
            filled = " ".join(examples._chosen(line).split())
            marks = marks_in(filled)
            assert marks.keys() - {""} <= TYPES[kind].parsers().keys(), line
            with reading(code):
                request = TYPES[kind].read(_MARK.sub(r"\2", filled), marks, TODAY)
                timeless = isinstance(request, Remind) and "when" in marks and not request.when
                if not request or (timeless and not request.guesses):
                    said = " ".join(marks.get("when", marks.get("length", [])))
                    faults[line] = f"{filled!r} {glossed(said, 'time', digits=True)!r}"
    assert not faults, "\n".join(faults.values())


@pytest.mark.parametrize("code", CODES)
def test_it_adds_only_to_phrases_that_exist(code):
    packages = {path.parent.name: path.parent for path in (ROOT / "bot").rglob("phrases.toml")}
    for name, entries in words_of(code)["phrases"].items():
        book = Phrasebook(".".join(packages[name].relative_to(ROOT).parts))
        for entry in entries:
            english = book.source(entry)
            with reading(code):
                assert pattern(book.source(entry)).pattern != english


@pytest.mark.parametrize("code", CODES)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(whole=st.integers(0, 10**9), cents=st.integers(1, 99), other=st.integers(1, 999))
def test_a_number_as_the_language_writes_it_keeps_its_value(code, whole, cents, other):
    from babel.numbers import format_decimal

    written = format_decimal(f"{whole}.{cents:02}", "#,##0.00", code)
    meant = read_sum(f"{whole}.{cents:02} + {other}")
    with reading(code):
        assert READERS["sum"](f"{written} + {other}") == meant
