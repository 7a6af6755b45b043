"""A developer away from the desk: real repositories, real test runners, a scripted model."""

import json

import pytest

from tests.support.projects import furnish, git, repository, write
from tests.support.trust import trust

pytestmark = pytest.mark.needs("encoder", "bwrap")

VAT = "RATE = 0.2\n\n\ndef with_vat(net):\n    return net * RATE\n"
RIGHT = "def with_vat(net):\n    return net * (1 + RATE)"
INVOICER = {
    "report.py": 'amount = 30\nprint("Total", amout)\n',
    "vat.py": VAT,
    "tests/test_vat.py": "import unittest\n\nfrom vat import with_vat\n\n\n"
    "class Vat(unittest.TestCase):\n    def test_vat(self):\n"
    "        self.assertEqual(with_vat(100), 120)\n",
    "logs/app.log": "INFO up\n" * 50 + "ERROR disk full\nINFO up\nFATAL gave up\n",
    "data/expenses.csv": "what,amount\ntrain,12.50\nlunch,7.25\n",
    "prices.md": "Postage is $5.\n",
}


def fix(code):
    return f"The sum is wrong.\n```\n{code}\n```"


@pytest.fixture
def invoicer(desk):
    return repository(desk.workspace / "invoicer", INVOICER)


async def test_a_script_runs_in_its_project_and_its_failure_is_explained(ask, invoicer, ollama):
    said = await ask("run report.py in invoicer")
    assert ask.commands == ["python3 report.py"] and str(invoicer) in ask.cards
    assert "NameError" in said and "network" not in said and not ollama.requests

    assert "report.py has “amount”" in await ask("why did that fail")
    assert "Read invoicer/report.py" in ask.cards and not ask.commands
    assert "Total 30" in await ask("fix it") and not ollama.requests


async def test_the_model_explains_and_fixes_what_the_host_cannot(ask, invoicer, ollama):
    write(invoicer, {"report.py": 'amount = 30\nprint("Total " + amount)\n'})
    await ask("run report.py in invoicer")
    ollama.says("A number is added to a string.")
    assert "added to a string" in await ask("why did that fail")
    assert "TypeError" in ollama.prompt and "amount = 30" in ollama.prompt

    explained = ollama.prompt.rpartition("\n")[0]
    ollama.says(fix('print("Total", amount)'))
    assert "Total 30" in await ask("fix it")
    assert ollama.prompt.startswith(explained) and ask.commands == ["python3 report.py"]


async def test_a_typo_is_fixed_in_the_file_just_read_and_committed(ask, invoicer, ollama, desk):
    await trust(desk, passed=False)
    write(invoicer, {"prices.md": "Staged by someone else.\n", "scratch.txt": "mine"})
    git(invoicer, "add", "prices.md")
    await ask("read invoicer/report.py")
    await ask("fix the typo, amout should be amount")
    assert '+print("Total", amount)' in ask.cards

    await ask("commit that with message fix vat")
    assert git(invoicer, "show", "--format=%s", "--name-only").split() == [
        "fix",
        "vat",
        "report.py",
    ]
    assert git(invoicer, "status", "-s") == "M  prices.md\n?? scratch.txt\n"
    assert "push" not in ask.cards and not ollama.requests


async def test_the_projects_own_tests_run_twice(ask, invoicer, desk):
    for request in ("run the tests", "run the tests again", "again"):
        assert "the tests failed" in await ask(request)
        assert ask.commands == ["python3 -m unittest discover -s tests"]
        await desk.restart()


async def test_no_tests_is_no_success(ask, invoicer):
    assert "no tests ran" in await ask("run `python3 -m unittest` in invoicer")
    assert "❌" in ask.cards and "✅" not in ask.cards


async def test_the_errors_in_a_log(ask, invoicer, ollama):
    said = await ask("any errors in logs/app.log?")
    assert "disk full" in said and "gave up" in said and "INFO" not in said and not ollama.requests


async def test_a_total_comes_from_the_table_reader(ask, invoicer, ollama):
    question = "total of the amount column in invoicer/data/expenses.csv"
    assert "19.75" in await ask(question)
    write(invoicer, {"data/expenses.csv": "what,amount\ntaxi,31\nbus,2\n"})
    assert "33" in await ask(question) and not ollama.requests


async def test_a_price_is_searched_for_and_not_run(ask, invoicer):
    assert "prices.md:1: Postage is $5." in await ask("which files mention $5")
    assert not ask.commands


@pytest.mark.parametrize("parts_done", [99, 1])
async def test_a_rewrite_is_whole_or_says_how_much_was_done(ask, desk, ollama, parts_done):
    long = desk.workspace / "long.txt"
    long.write_text("".join(f"Line {n} says good morning to everyone here.\n" for n in range(80)))

    def french(request):
        text = request["messages"][-1]["content"].partition("Text:\n")[2].partition("\n\nEdit")[0]
        return text.replace("Line", "Ligne") if len(ollama.requests) <= parts_done else "Ligne."

    ollama.default = french
    said, done = await ask("rewrite long.txt in French"), long.read_text().count("Ligne")
    assert long.read_text().count("\n") == 80
    if parts_done > 1:
        assert done == 80 and "partial" not in said
    else:
        assert 0 < done < 80 and f"{done} of the 80 lines" in said


async def test_a_fix_that_fails_is_taken_back_and_another_is_tried(ask, invoicer, ollama):
    ollama.says(fix("def with_vat(net):\n    return net + RATE"))
    ollama.says(fix(f"{RIGHT}\n\nprint(with_vat(100))  # 120"))
    said = await ask("make the tests pass in invoicer")
    assert "The code gave 20.0, and the test expects 120." in ollama.prompt
    assert "100.2" in ollama.prompt and "1 test passed" in said
    assert (invoicer / "vat.py").read_text() == f"RATE = 0.2\n\n\n{RIGHT}\n"


async def test_with_no_fix_the_code_stays_and_tests_are_never_edited(ask, invoicer, desk, ollama):
    await trust(desk, passed=False)
    ollama.says(fix("self.assertEqual(with_vat(100), 20)"))
    ollama.says(fix("def with_vat(net):\n    return net"))
    said = await ask("fix the failing test in invoicer")
    assert "needs a larger model" in said and not git(invoicer, "status", "-s")
    assert (await desk.last_turn()).status == "failed"


async def test_a_fix_waits_for_its_cards_whatever_is_allowed(ann, invoicer, desk, ollama):
    await ann.say("/permissions")
    for tool in ("read_file", "edit_file", "run_command"):
        await ann.forge(f"permit:{tool}:allow")
    ollama.says(fix(RIGHT))
    seen = await ann.say("run the tests in invoicer and fix whatever fails")
    assert "on a copy" in seen[-1].text
    seen = await ann.tap("Approve")
    assert "+    return net * (1 + RATE)" in seen[-1].text and seen[-1].button("Approve")
    await desk.restart()
    assert "Run this command" in (await ann.tap("Approve"))[-1].text
    assert "1 test passed" in (await ann.tap("Approve")).text


@pytest.mark.needs("node", "npm")
async def test_among_several_projects_it_asks_which_and_remembers(ask, desk, invoicer, ollama):
    cart = furnish(desk.workspace, "dev_node")
    assert "Which project?" in await ask("run the tests") and not ask.cards
    assert "1 of 4 tests failed" in await ask("cartcalc")
    assert "all 4 tests passed" in await ask("fix it")
    assert "item.qty, 0);" in ask.cards and not ollama.requests
    assert "lib/cart.js" in await ask("git status")
    await ask("raise the base fee to 5")
    assert "BASE_FEE = 5;" in (cart / "lib/shipping.js").read_text()


@pytest.mark.needs("node", "npm")
async def test_a_missing_file_is_matched_with_the_one_that_is_there(ask, desk, ollama):
    furnish(desk.workspace, "dev_node")
    said = await ask("why does npm run check fail in cartcalc")
    assert ask.commands == ["npm run check"] and "sample-order.json is there" in said


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"go.mod": "module a\n", "a_test.go": ""}, "go test ./..."),
        ({"Cargo.toml": "", "src/lib.rs": ""}, "cargo test"),
        ({"Makefile": "all:\n\ntest: all\n\ttrue\n", "go.mod": ""}, "make test"),
        ({"package.json": '{"scripts": {"test": "jest"}}', "yarn.lock": ""}, "yarn test"),
        ({"package.json": "{", "test/a.test.mjs": ""}, "node --test"),
        (
            {"src/a.py": "", "tests/test_a.py": "def test_a(): ..."},
            "PYTHONPATH=src python3 -m pytest -q",
        ),
        ({"tests/__init__.py": "", "tests/test_a.py": "import unittest"}, "python3 -m unittest"),
    ],
)
async def test_each_kind_of_project_has_its_test_command(ann, desk, files, command):
    folder = repository(desk.workspace / "clients" / "Tax 2026", files)
    card = (await ann.say("run the tests in tax 2026"))[-1]
    assert card.marked("pre") == [command] and str(folder) in card.text


async def test_a_project_at_the_top_whose_tests_lack_their_program(ask, desk, ollama):
    repository(desk.workspace, {"Makefile": "test:\n\tno-such-runner\n", "my notes.txt": "a\n"})
    said = await ask("do the tests pass?")
    assert "no-such-runner" in said and "passed" not in said and "❌" in ask.cards
    write(desk.workspace, {"my notes.txt": "b\n", "Makefile": ""})
    await ask("commit only my notes.txt")
    assert git(desk.workspace, "status", "-s") == " M Makefile\n"


async def test_documents_are_found_by_loose_names_and_asked_about(ask, desk, ollama):
    club = furnish(desk.workspace, "dev_documents")
    await ask("summarise the agm minutes in the rowing club folder")
    assert "Beatriz was elected" in ollama.prompt
    await ask("who is the treasurer now?")
    assert "Read rowing-club/minutes/agm.md" in ask.cards
    await ask("what is the capital of Peru?")
    assert not ask.cards
    await ask("in the rowing-club newsletter change 7 June to 14 June")
    await ask("commit everything except volunteers.txt")
    assert git(club, "status", "-s") == "?? volunteers.txt\n"
    assert git(club, "show", "HEAD:newsletter.md").count("14 June") == 2


async def test_a_phrase_is_found_as_the_code_spells_it(ask, desk):
    furnish(desk.workspace, "dev_python")
    assert "settings.py:1: HOURLY_RATE" in await ask("where is the hourly rate set in timesheet")
    assert "pay.py:1" in await ask("search for WEEK_HOURS in timesheet")


async def test_a_task_that_the_last_release_stored_goes_on(ann, desk, ollama):
    write(desk.workspace, {"notes.txt": "I did not recieve it.\n"})
    await ann.say("read notes.txt")
    stored = {
        "id": 1,
        "asker_id": ann.raw.user["id"],
        "clauses": ["count the lines in it"],
        "clause": "fix the typo in notes.txt",
        "steps": [{"tool": "revise_file", "path": "notes.txt"}],
        "chosen_by_model": False,
        "mistakes": [],
        "approval_id": 1,
        "focus": {"file": "", "folder": "", "latest": []},
    }
    async with desk.session() as db:
        await db.write("UPDATE tasks SET state = ?", (json.dumps(stored),))
    ollama.says("I did not receive it.")
    for _ in range(3):
        seen = await ann.tap("Approve")
    assert "1 notes.txt" in seen.text and "receive" in (desk.workspace / "notes.txt").read_text()


async def test_words_around_a_change_are_not_part_of_it(ask, invoicer, ollama):
    await ask("in invoicer/prices.md replace Postage with Delivery everywhere")
    await ask("also add 'Returns are free.' to prices.md")
    assert (invoicer / "prices.md").read_text() == "Delivery is $5.\nReturns are free.\n"
    assert not ollama.requests


async def test_a_thing_is_found_without_its_sort_and_then_changed_as_it(ask, invoicer):
    assert "vat.py:1" in await ask("which file has the RATE constant in invoicer")
    await ask("make it 0.25")
    assert (invoicer / "vat.py").read_text().startswith("RATE = 0.25\n")


async def test_a_file_is_not_guessed_from_one_word(ask, invoicer, ollama):
    assert "Is that in invoicer/prices.md?" in await ask("in invoicer make postage sound cheaper")
    assert not ollama.requests and not ask.cards
