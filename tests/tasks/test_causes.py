"""What the host works out by itself: wrong names, slips, and a setting's new value."""

import os

import pytest

from tests.support.projects import furnish, git, repository

pytestmark = pytest.mark.needs("encoder", "bwrap")

TEST = "import unittest\nfrom sums import f\n\n\nclass T(unittest.TestCase):\n    def test_f(self):\n        {}\n"  # noqa: E501


def project(desk, files):
    folder = repository(desk.workspace / "shop", {".gitignore": "__pycache__\n"} | files)
    for name in files:  # Python takes a file of the same size and second for unchanged.
        os.utime(folder / name, (0, 0))
    return folder


@pytest.mark.parametrize(
    ("main", "others"),
    [
        (
            "import csv\nprint(next(csv.DictReader(open('a.csv')))['qty'])\n",
            {"a.csv": "what,quantity\nx,42\n"},
        ),
        ("print(twice(21))\n", {"sums.py": "def twice(n):\n    return n * 2\n"}),
        ("print(math.floor(42.5))\n", {}),
        ("import sums\nprint(sums.twcie(21))\n", {"sums.py": "def twice(n):\n    return n * 2\n"}),
        ("print(open('price_list.txt').read())\n", {"price-list.txt": "42\n"}),
    ],
)
async def test_a_wrong_or_missing_name_is_put_right(ask, desk, ollama, main, others):
    project(desk, {"main.py": main} | others)
    await ask("run main.py in shop")
    assert "(exit code 0).\n42" in await ask("fix it") and not ollama.requests


async def test_the_model_sees_the_real_columns_and_may_not_hide_the_error(ask, desk, ollama):
    line = "print(next(csv.DictReader(open('a.csv'))){})"
    files = {"main.py": f"import csv\n{line.format('''['cost']''')}\n", "a.csv": "what,fee\nx,42\n"}
    project(desk, files)
    ollama.says(f"```\n{line.format('''.get('cost', 0)''')}\n```")
    ollama.says(f"```\n{line.format('''['fee']''')}\n```")
    assert "(exit code 0).\n42" in await ask("fix main.py in shop")
    assert "are what, fee" in ollama.prompt and "Read shop/a.csv" in ask.cards


@pytest.mark.needs("node", "npm")
async def test_a_wrong_operator_and_a_missing_import_in_node(ask, desk, ollama):
    shift = furnish(desk.workspace, "fifth_node")
    assert "all 3 tests passed" in await ask("fix the tests in subshift")
    assert "end: cue.end + delay" in (shift / "src/cues.js").read_text()
    assert "import is missing" in await ask("why does npm run preview crash")
    assert "Bring the lantern" in await ask("fix it") and not ollama.requests


@pytest.mark.parametrize(
    ("code", "check"),
    [("a + b", "self.assertLess(f(1, 1), 2)"), ("a * 2 == b", "self.assertTrue(f(2, 5))")],
)
async def test_a_slip_is_not_guessed_from_weak_tests(ask, desk, ollama, code, check):
    body = f"def f(a, b):\n    return {code}\n"
    shop = project(desk, {"sums.py": body, "test_sums.py": TEST.format(check)})
    assert "found no fix" in await ask("fix the tests in shop")
    assert ollama.requests and not git(shop, "status", "-s")


async def test_a_wish_for_one_function_does_not_fix_another(ask, desk, ollama):
    kiln = furnish(desk.workspace, "fifth_python")
    await ask("fix the bug in may_open in kilnlog")
    assert "def may_open" in ollama.prompt and "units.py" not in git(kiln, "status", "-s")


async def test_an_explanation_follows_imports_and_gives_the_constants(ask, desk, ollama):
    furnish(desk.workspace, "fifth_node")
    said = await ask("when does subshift consider a line too quick")
    assert "MAX_CHARS_PER_SECOND = 17" in said and "MAX_CHARS_PER_SECOND = 17" in ollama.prompt


@pytest.mark.parametrize(
    ("request_", "value"),
    [("increase it by 5", 20), ("make it 2 hours", 120), ("can we go with 18", 18)],
)
async def test_a_setting_just_found_gets_the_value_meant(ask, desk, ollama, request_, value):
    kiln = furnish(desk.workspace, "fifth_python")
    await ask("which file has HOLD_MINUTES in kilnlog")
    await ask(request_)
    assert f"HOLD_MINUTES = {value}\n" in (kiln / "kiln/ramp.py").read_text()
    assert not ollama.requests


async def test_a_why_with_a_strange_name_and_no_fault_is_not_about_the_workspace(ask, ollama):
    await ask("run `echo hello >> ran.txt`")
    ollama.says("Air scatters blue light.")
    assert await ask("Why is the sky blue over Zqbbcdb?") == "Air scatters blue light."
