"""A request is done as it was meant, or the report says that it was not."""

import pytest

from tests.support.projects import furnish, git

pytestmark = pytest.mark.needs("encoder", "bwrap")

INVITATION, TODO = "invitation.md", "notes/todo.txt"


@pytest.fixture
def office(desk):
    """Someone has changed its to-do list, and not committed that."""
    return furnish(desk.workspace, "fifth_documents")


@pytest.fixture
def kiln(desk):
    return furnish(desk.workspace, "fifth_python")


def committed(project):
    return git(project, "diff", "--name-only", "origin/main", "HEAD").split()


@pytest.mark.parametrize(
    ("request_", "files"),
    [
        ("commit both of them please", [INVITATION, TODO]),
        ("commit the invitation and the todo list", [INVITATION, TODO]),
        ("commit the notes too", [INVITATION, TODO]),
        ("commit that", [INVITATION]),
        ("commit all but the todo list", [INVITATION]),
        ("commit invitation.md, todo.txt isn't ready yet", [INVITATION]),
    ],
)
async def test_a_commit_covers_what_was_meant_and_says_what_it_left(ask, office, request_, files):
    await ask("replace Maple with Oak in staff-training/invitation.md")
    said = await ask(request_)
    assert committed(office) == files
    assert (f"Left uncommitted: {TODO}" in said) == (TODO not in files)


async def test_after_a_status_that_is_not_clear_and_the_message_waits(ask, office):
    await ask("replace Maple with Oak in staff-training/invitation.md")
    await ask("git status")
    assert "Which should I commit?" in await ask('commit that as "New room"')
    assert not committed(office)
    await ask("commit everything")
    assert git(office, "log", "-1", "--format=%s") == "New room\n"


async def test_a_commit_keeps_to_its_condition(ask, kiln):
    await ask("replace Marguerite with Joost in kilnlog/README.md")
    assert "Not done: “commit”" in await ask("commit if the tests pass")
    assert "only plain commits" in await ask("commit it on a new branch")
    assert not committed(kiln)


@pytest.mark.parametrize(
    ("request_", "line"),
    [
        (
            "in staff-training/invitation.md replace Maple with Oak and 09:30 with 10:00",
            "10:00 in the Oak Room.\n",
        ),
        (
            "in staff-training/invitation.md change Maple to Oak, we lost the booking",
            "the Oak Room.\n",
        ),
        ('replace "Dear colleagues" by "Hello" in the staff-training invitation', "\nHello,\n"),
        ("in staff-training/invitation.md change the date from 16 to 23 October", "23 October at"),
    ],
)
async def test_each_word_of_a_change_has_its_place(ask, office, ollama, request_, line):
    await ask(request_)
    assert line in (office / INVITATION).read_text() and not ollama.requests


async def test_a_change_to_one_place_is_not_made_in_all(ask, office, ollama):
    first = (office / INVITATION).read_text().replace("Maple", "Oak", 1)
    ollama.says(first)
    await ask("change Maple to Oak in staff-training/invitation.md but only the first one")
    assert (office / INVITATION).read_text() == first


async def test_an_edit_without_the_figure_asked_for_is_left_out(ask, office, ollama):
    ollama.says((office / INVITATION).read_text().replace("12:30", "14:00"))
    assert "lacks “13:00”" in await ask(
        "change the lunch time to 13:00 in staff-training/invitation.md"
    )
    assert "12:30" in (office / INVITATION).read_text()


async def test_the_models_done_after_only_looking_is_a_failure(ask, office, desk, ollama):
    ollama.says('{"tool":"run_command","command":"git status"}')
    ollama.says('{"tool":"done"}')
    assert "changed nothing" in await ask("throw away my changes in staff-training")
    assert (await desk.last_turn()).status == "failed"


@pytest.mark.parametrize("question", ["kilnlog tests green?", "is the kilnlog suite still red"])
async def test_a_terse_question_about_the_tests_runs_them(ask, kiln, question):
    assert "1 of 4 tests failed" in await ask(question)


async def test_a_question_goes_to_the_code_that_decides_it(ask, kiln, ollama):
    await ask("explain how kilnlog decides if the kiln can be opened")
    assert "OPEN_BELOW = 90" in ollama.prompt
    assert "nothing on that" in await ask("how does kilnlog handle payments")
    assert len(ollama.requests) == 1


async def test_a_question_on_the_file_in_hand_is_not_for_the_clock(ask, office, ollama):
    await ask("read staff-training/policies/cancelling.md")
    await ask("if someone drops out the day before what does it cost us")
    assert "85 euros" in ollama.prompt
    await ask("read staff-training/invitation.md")
    await ask("what day is it on")
    assert "16 October" in ollama.prompt and "invitation.md" in ask.cards
    assert "UTC" in await ask("what time is it")


async def test_a_question_after_a_run_is_answered_from_its_output(ask, kiln, ollama):
    await ask("run plan.py in kilnlog and tell me what the peak is")
    assert "peak 1220 C" in ollama.prompt and "Read" not in ask.cards


async def test_nothing_is_committed_unless_the_words_say_so(ask, office):
    await ask("replace Maple with Oak in staff-training/invitation.md")
    assert "+" in await ask("we were tinkering with bits in there on Sunday, git diff please")
    assert not committed(office)


async def test_a_story_leads_in_to_its_correction(ask, office, ollama):
    await ask("I've named the room wrongly in the staff-training invitation. Correct Maple to Oak.")
    assert "Maple" not in (office / INVITATION).read_text() and not ollama.requests


async def test_a_models_stray_space_is_no_edit(ask, office, ollama):
    before = (office / INVITATION).read_text()
    ollama.says(before.replace("\n", " \n", 1))
    assert "made no change" in await ask("make staff-training/invitation.md friendlier")
    assert (office / INVITATION).read_text() == before


async def test_asking_to_see_a_file_or_ones_changes_shows_them(ask, office, ollama):
    assert "Maple Room" in await ask("Can I see the invitation for staff-training")
    await ask("replace Maple with Oak in staff-training/invitation.md")
    assert "Oak Room" in await ask("what did i change in staff-training")
    assert not ollama.requests
