"""What is understood without a model, and what must not be taken for a command."""

import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.tasks import committing, rules, shell
from bot.tasks.job import Job
from bot.tasks.phrase import clauses, phrase_of
from bot.tasks.task import Focus

KNOWN = ["README.md", "My Report.pdf", "notes.txt", "old/", "recipes/", "recipes/bread.md"]
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def understood(request, known=KNOWN):
    steps = rules.steps_for(phrase_of(clauses(request)[0], known, Focus()))
    steps = [steps] if isinstance(steps, Job) else steps or ()
    values = (step.model_dump(exclude={"folder"}).values() for step in steps)
    return "; ".join(" ".join(str(value) for value in each if value) for each in values)


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("ls -la", "ls -la"),
        ("Ls —all", "ls --all"),
        ("run `make it so`", "make it so"),
        ("run ```bash\ncd a\nls\n```", "cd a\nls"),
        ("$ echo “a b” | wc -w", 'echo "a b" | wc -w'),
        ("run for i in 1 2; do echo $i; done", "for i in 1 2; do echo $i; done"),
        ("find . -name x", "find . -name x"),
        ("find my tax papers", None),
        ("make tea", None),
        ("sort the names", None),
        ("which branch am I on", None),
        ("run the tests", None),
        ("which files mention $5", None),
        ("grep SPRING20", None),
        ("cat food is in the cupboard", None),
    ],
)
def test_commands_are_told_from_english(typed, command):
    call = shell.explicit(typed)
    assert (call and call.command) == command


@pytest.mark.parametrize(
    ("request_", "steps"),
    [
        ("Could you read Notes.txt, please?", "read_file notes.txt"),
        ("open the readme", "read_file README.md"),
        ("show bread.md", "read_file recipes/bread.md"),
        ("send me My Report.pdf", "send_file My Report.pdf"),
        ("what's in my workspace?", "list_files ."),
        ("go to the recipes folder and list the files", "list_files recipes/"),
        ("delete a.log and b.log", "delete_file a.log; delete_file b.log"),
        ("rename my notes to ideas", "move_file notes.txt ideas.txt"),
        ("move notes.txt into a new folder called done", "move_file notes.txt done/"),
        ('create a directory named "Tax 2026"', "run_command mkdir -p 'Tax 2026/'"),
        ("create a.txt in old with the text see notes.txt", "write_file old/a.txt see notes.txt"),
        ("make a.md saying stop and check the oven!", "write_file a.md stop and check the oven!"),
        ("add a line saying buy milk to notes.txt", "edit_file notes.txt buy milk"),
        ("create q.txt saying who is it?", "write_file q.txt who is it?"),
        ("create a.txt with x, y and z on separate lines", "write_file a.txt x\ny\nz"),
        ("count the errors in notes.txt", "run_command grep -ciF -e error notes.txt"),
        ("copy all csv files to old", "run_command mkdir -p old/ && cp -v ./*.csv old/"),
        ("what's the port in app.ini", "search_files port app.ini"),
        ("what's the point in notes.txt", ""),
        ("put a poem about rain in poem.txt", "compose_file poem.txt"),
        ("edit notes.txt and fix the spelling", "change_text"),
        ("first five lines of notes.txt", "run_command head -n 5 notes.txt"),
        ("how many .txt files are there", "run_command find . -type f -name '*.txt' | wc -l"),
        ("don't delete notes.txt", ""),
        ("delete everything except notes.txt", ""),
        ("free up some disk space", ""),
        ("add today's date to notes.txt", ""),
    ],
)
def test_common_requests_need_no_model(request_, steps):
    assert understood(request_) == steps


@pytest.mark.parametrize(
    ("request_", "parts"),
    [
        ("First read a.txt. Then delete it", ["read a.txt", "delete it"]),
        ("zip a.txt and b.txt, and send it", ["zip a.txt and b.txt", "send it"]),
        ('write "stop and run" to a.txt', ['write "stop and run" to a.txt']),
        ("find the bug and fix it", ["find the bug and fix it"]),
        ("commit with message a and add b, then push", ["commit with message a and add b", "push"]),
        ("write a joke and save it as a.txt", ["write a joke and save it as a.txt"]),
        ("write a script to read and print a file", ["write a script to read and print a file"]),
    ],
)
def test_requests_are_cut_into_steps(request_, parts):
    assert clauses(request_) == parts


@pytest.mark.parametrize(
    ("clause", "old", "new"),
    [
        ("fix the typo, amout should be amount", "amout", "amount"),
        ("date moved. in the rota swap 7 June for 14 June", "7 June", "14 June"),
        ('change "sign in" to "log in now" in app.js', "sign in", "log in now"),
        ("the readme says teh, it should say the", "teh", "the"),
        ("it should be Thursday, not Tuesday", "Tuesday", "Thursday"),
        ("raise the fee from 4 to 5.50.", "4", "5.50"),
        ("bump the free shipping limit to 75", "", "75"),
    ],
)
def test_the_words_of_a_change(clause, old, new):
    assert rules.swap_in(clause) == {"old": old, "new": new}


WORDS = (
    "read delete move copy rename create write add run the a it them there to in into and then "
    'folder file called saying notes.txt old old/ recipes ../x / . .. "a b" \' ` , : \n é {x} $(x)'
)


@quick
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=9).map(" ".join))
def test_any_jumble_is_parsed_or_passed_on_and_its_words_are_kept(request_):
    focus = Focus(file="notes.txt", folder="old/", latest=["notes.txt", "README.md"])
    names = re.compile(r'notes\.txt|old/|\.\./x|"a b"|é|\{x\}|\$\(x\)')
    assert names.findall(" ".join(clauses(request_))) == names.findall(request_)
    for clause in clauses(request_):
        phrase = phrase_of(clause, KNOWN, focus)
        assert phrase.as_typed(phrase.text) == clause
        assert rules.steps_for(phrase) != []


@quick
@given(st.text("ab $;&|()<>*-'", min_size=1, max_size=8))
def test_a_file_name_stays_one_argument(stem):
    name = f"{stem}.txt"
    [step] = rules.steps_for(phrase_of("count the lines in it", [name], Focus(latest=[name])))
    assert shlex.split(step.command) == ["wc", "-l", f"./{name}" if name[0] == "-" else name]


def test_long_dictated_content_is_kept_whole():
    content = "import os.path\n\nif it:\n    run(that), and then show it\n" * 300 + "end"
    assert (
        understood(f"create big.py:\n```python\n{content}\n```") == f"write_file big.py {content}"
    )


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("commit it as 'fix vat and tax', don't push", "fix vat and tax"),
        ("commit that with message fix vat but don't push", "fix vat"),
        ("commit 'my notes.txt' as well", ""),
    ],
)
def test_a_commits_message(request_, message):
    assert committing.message_in(clauses(request_)[0], "") == message
