"""Reading a test runner's output, and putting a model's code in its place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.tasks import source
from bot.tasks.task import Piece
from bot.tools.outputs import gist, tally
from bot.tools.textfile import lines_of

GO_FAILS = "--- FAIL: TestArea (0.00s)\n    shape_test.go:4: got 5, want 6\nFAIL\n"
GO = {
    "app/shape.go": "package a\n\nfunc Edge(a int) int {\n\treturn a\n}\n\n"
    "func Area(a, b int) int {\n\treturn a + b\n}\n",
    "app/shape_test.go": "package a\n\nfunc TestArea(t *testing.T) {\n"
    "\tcheck(t, Area(2, 3), 6)\n}\n",
}
CLASS = """import os


class Basket:
    def size(self):
        return len(self.items) + 1

    def empty(self):
        self.items = []
"""


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        ("Ran 0 tests in 0.000s\n\nOK", "no tests ran"),
        ("Ran 2 tests in 0.001s\n\nOK (skipped=2)", "no tests ran"),
        (
            "FAIL: test_a (t.T.test_a)\nRan 5 tests in 0.1s\nFAILED (failures=1)",
            "1 of 5 tests failed",
        ),
        ("1 failed, 3 passed in 0.02s", "1 of 4 tests failed"),
        ("no tests ran in 0.01s", "no tests ran"),
        ("ℹ tests 0\nℹ pass 0\nℹ fail 0", "no tests ran"),
        ("Test Suites: 1 passed, 1 total\nTests:  7 passed, 7 total", "all 7 tests passed"),
        (
            "test result: ok. 2 passed; 0 failed\ntest result: ok. 0 passed; 0 failed",
            "all 2 tests passed",
        ),
        ("?   \ta\t[no test files]", "no tests ran"),
        ("?   \ta\t[no test files]\nok  \ta/b\t0.002s", "None"),
        (GO_FAILS, "the tests failed"),
    ],
)
def test_a_runners_count(output, verdict):
    assert str(tally(output)) == verdict


def test_the_gist_of_a_long_output_keeps_its_cause():
    output = "compiling\n" * 900 + "src/a.rs:3:5: error: no field `x`\n" + "cleaning up\n" * 900
    assert gist(output, 200) == "src/a.rs:3:5: error: no field `x`"


def test_a_failing_test_leads_to_the_function_that_it_calls():
    files = {path: lines_of(text) for path, text in GO.items()}
    shown = "".join(source.text_of(files, p) for p in source.suspects(files, GO_FAILS, "", 900))
    assert "return a + b" in shown and "Area(2, 3)" in shown and "Edge" not in shown


def spliced(code):
    whole = Piece(path="a.py", start=0, end=CLASS.count("\n"))
    return source.spliced({"a.py": lines_of(CLASS)}, [whole], code).get("a.py", CLASS)


@pytest.mark.parametrize(
    "code",
    [
        "return len(self.items)",
        "def size(self):\n    return len(self.items)",
        "    def size(self):\n        return len(self.items)\n\n# Example\nprint(Basket().size())",
        "class Basket:\n    def size(self):\n        return len(self.items)",
        CLASS.replace(" + 1", ""),
    ],
)
def test_code_lands_in_its_place_however_much_of_it_is_sent(code):
    assert spliced(code) == CLASS.replace(" + 1", "")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from([*lines_of(CLASS), "}\n", "x = 1\n", "  ...\n"]), max_size=8))
def test_no_answer_loses_a_method_that_it_does_not_mention(lines):
    code = "".join(lines)
    assert "empty" in code or "def empty(self):" in spliced(code)
