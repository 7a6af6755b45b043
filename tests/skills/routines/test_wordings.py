import random

import pytest

from bot.skills.routines.conditions import read_condition
from bot.skills.routines.requests import Routine
from bot.tools.commands import RunCommand
from tests.support.everyday import TUESDAY
from tests.support.understanding import requests

TODAY = TUESDAY.date()


@pytest.mark.needs("encoder")
@pytest.mark.parametrize(
    ("text", "about", "condition"),
    [
        ("every morning at 7 send me my day", "send me my day", ""),
        ("in 10 minutes run the tests", "run the tests", ""),
        ("run report.py in invoicer every friday at 5pm", "run report.py in invoicer", ""),
        ("run `git pull --rebase` every 2 hours", "run `git pull --rebase`", ""),
        (
            "could you search for news about mars every sunday at 9",
            "search for news about mars",
            "",
        ),
        ("show me my shopping list on saturdays at 10am", "show me my shopping list", ""),
        (
            "every hour run `make -s` and ping me if it fails",
            "run `make -s`",
            "and ping me if it fails",
        ),
        ("in 10 minutes run `cat nope`", "run `cat nope`", ""),
        ("every weekday at 8:30 tell me a joke", "tell me a joke", ""),
        (
            "each hour check the log and tell me only if there are errors",
            "check the log",
            "and tell me only if there are errors",
        ),
        (
            "run the tests nightly at 2am, only let me know if they fail",
            "run the tests",
            "only let me know if they fail",
        ),
    ],
)
def test_routines(text, about, condition):
    (routine,) = requests(text)
    assert (routine.kind(), routine.about, routine.condition) == ("routine", about, condition)
    assert routine.when


@pytest.mark.needs("encoder")
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("remind me to run the tests at 5", "remind"),
        ("call mum at 5", "remind"),
        ("every morning take pills", "remind"),
        ("in 20 minutes check the oven", "remind"),
        ("run `echo every day at 5`", "action"),
        ("search for trains to Leeds tomorrow at 9", "search"),
        ("is it bad to run every day?", "chat"),
        ("give me a 20 minute morning routine", "chat"),
        ("note: backups run every night at 2", "save_note"),
    ],
)
def test_what_only_looks_like_one(text, kind):
    assert [each.kind() for each in requests(text)] == [kind]


@pytest.mark.parametrize(
    ("words", "test"),
    [
        ("and tell me only if the tests fail", "fails"),
        ("if something goes wrong, let me know", "fails"),
        ("but don't bother me unless there's an error", "errors"),
        ("and ping me when it passes", "passes"),
        ("and tell me if the output has changed please", "changes"),
        ("and tell me if it prints anything", "output"),
        ("and warn me if there are warnings", "contains"),
        ("and tell me unless it fails", None),
        ("and tell me if there are no errors", None),
        ("and tell me if it fails twice", None),
        ("and tell me if it fails or takes too long", None),
        ("if it fails", None),
    ],
)
def test_conditions(words, test):
    condition = read_condition(words, "run the tests", [RunCommand(command="make test")])
    assert (condition and condition.test) == test


def test_a_command_stays_as_typed_whatever_it_holds():
    chance = random.Random(16)
    parts = [
        "echo",
        "at 5",
        "every hour",
        "only if",
        "a  b",
        "'x'",
        "&&",
        "--to",
        "please",
        ",",
        "run",
    ]
    for _ in range(60):
        about = f"run `{' '.join(chance.choices(parts, k=5))}`"
        text = chance.choice([f"every hour {about}", f"{about} every hour"])
        for marks in ({}, {"when": ["every hour"], "about": [about]}):
            routine = Routine.read(text, marks, TODAY)
            assert (routine.about, routine.condition, len(routine.when)) == (about, "", 1), text
