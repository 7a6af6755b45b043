"""Texts that once held a parser for a long time. `tests.bench.parsers` says how long they take."""

import signal
from contextlib import suppress

import pytest

from bot.core.errors import PocketdeskError
from bot.pages.compose import answers
from bot.pages.compose.request import read_request
from bot.tasks.phrase import clauses
from tests.bench.parsers import GROUPS, ONCE_SLOW
from tests.support.understanding import edits


class CountedOut(BaseException):
    pass


def count_out(*_):
    raise CountedOut


@pytest.mark.parametrize("name", ONCE_SLOW)
def test_repetitive_text_is_read_or_refused(name):
    """The limit is on processor time, so a busy machine does not reach it; a runaway does."""
    runaways, usual = [], signal.signal(signal.SIGPROF, count_out)
    for parser, parse in GROUPS[name]().parsers.items():
        for text in ONCE_SLOW[name]:
            signal.setitimer(signal.ITIMER_PROF, 10)
            try:
                with suppress(PocketdeskError):
                    parse(text)
            except CountedOut:
                runaways.append((parser, text[:40]))
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
    signal.signal(signal.SIGPROF, usual)
    assert runaways == []


def test_blank_lines_still_part_steps_and_stay_in_a_files_contents():
    gap = " \n" * 200
    assert clauses(f"read a.txt{gap}list the files") == ["read a.txt", "list the files"]
    assert clauses(f"create a.txt saying a{gap}b") == [f"create a.txt saying a{gap}b"]


@pytest.mark.needs("encoder")
def test_a_long_text_for_a_page_stays_exact_and_the_change_after_it_is_read():
    words = "Then  " + ", ".join(f"word{n} comes next" for n in range(90))
    said = f"add a paragraph saying {words}, make the footer red"
    added, painted = edits(said)
    assert (added.kind(), added.new) == ("add_part", words)
    assert (painted.part, painted.style) == ("the footer", "red")


def test_a_brief_of_hundreds_of_things_is_refused_with_the_limit():
    with pytest.raises(PocketdeskError, match="over 300 things"):
        read_request("a cafe with " + "tea, " * 400)


def test_an_empty_place_in_a_models_list_is_passed_over():
    found = answers.items("1. Tea, , Cake", False, "tags", answers.Known("a cafe"))
    assert found[0].title == "Tea"
