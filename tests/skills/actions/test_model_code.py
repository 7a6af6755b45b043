"""Everything is set to allow, and still the model's code waits for a card."""

import pytest

CODE = "```bash\ntouch ran\n```"
WRITE = "write a script job.sh that makes a marker"


@pytest.fixture(autouse=True)
async def everything_allowed(ann):
    await ann.say("/permissions")
    for tool in ("read_file", "write_file", "edit_file", "move_file", "delete_file", "run_command"):
        await ann.forge(f"permit:{tool}:allow")


def waits(seen, desk):
    return seen[-1].button("Approve") and not (desk.workspace / "ran").exists()


async def test_fixing_a_bug_and_running_it(ann, desk, ollama):
    script = desk.workspace / "hello.py"
    script.write_text('opn("ran", "w")\n')
    ollama.default = '```python\nopen("ran", "w")\n```'
    seen = await ann.say("fix the bug in hello.py and run it")
    assert script.read_text() == 'open("ran", "w")\n'
    assert waits(seen, desk) and "The model wrote in hello.py" in seen[-1].text


@pytest.mark.parametrize("command", ["sh job.sh", "cat j* | sh", "echo $(sh ./j?b.sh)"])
async def test_in_a_later_turn_after_a_restart(ann, desk, ollama, command):
    ollama.says(CODE)
    await ann.say(WRITE)
    await desk.restart()
    assert waits(await ann.say(f"run `{command}`"), desk)
    await ann.tap("Approve")
    assert (desk.workspace / "ran").exists()


async def test_an_approval_covers_that_command_until_the_model_writes_again(ann, desk, ollama):
    ollama.says(CODE)
    await ann.say(WRITE)
    await ann.say("run `true`")
    await ann.tap("Approve")
    assert "exit code 0" in (await ann.say("run `true`")).text
    assert waits(await ann.say("run `sh job.sh`"), desk)
    await ann.tap("Deny")
    ollama.says(CODE)
    await ann.say("write a script other.sh that makes a marker")
    assert waits(await ann.say("run `true`"), desk)


async def test_the_file_is_followed_through_a_move_a_delete_and_undo(ann, desk, ollama):
    ollama.says(CODE)
    await ann.say(WRITE)
    await ann.say("rename job.sh to job.txt")
    assert waits(await ann.say("run `sh job.txt`"), desk)
    await ann.tap("Deny")
    deleted = await ann.say("delete job.txt")
    assert "exit code 0" in (await ann.say("run `true *`")).text
    await ann.tap("Undo", deleted[-1])
    assert waits(await ann.say("run `sh *`"), desk)


async def test_a_command_of_the_models_own(ann, desk, ollama):
    ollama.says({"tool": "run_command", "command": "shuf guests.txt > ran"})
    (desk.workspace / "guests.txt").write_text("Mia\n")
    assert waits(await ann.say("run something that shuffles guests.txt"), desk)


async def test_allow_still_covers_the_owners_own_code_and_plain_looking(ann, desk, ollama):
    await ann.say('create mine.sh with the text "touch ran"')
    await ann.say("run `sh mine.sh`")
    assert (desk.workspace / "ran").exists()
    ollama.says(CODE)
    await ann.say(WRITE)
    assert "touch ran" in (await ann.say("run `cat job.sh`")).text
