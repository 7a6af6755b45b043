import pytest

from tests.support.mcp import connect
from tests.support.ollama import count_tokens
from tests.support.trust import trust

pytestmark = pytest.mark.needs("encoder")


@pytest.fixture
async def lab(desk, standin):
    await connect(desk, lab=standin.entry(100))
    await trust(desk)
    return standin


async def test_the_model_sees_a_few_of_a_hundred_tools(ann, ollama, lab):
    ollama.says({"tool": "archive_invoice"})
    ollama.says({"text": "March rent", "limit": 20})
    card = await ann.say("archive the invoice titled March rent")
    pick, fill = ollama.requests
    assert len(pick["format"]["properties"]["tool"]["enum"]) <= 9
    assert fill["messages"][:2] == pick["messages"] and count_tokens(fill["messages"]) < 300
    assert '"text": "March rent"' in card.text and "limit" not in card.text
    assert "MARCH RENT" in (await ann.tap("Approve")).text and lab.calls == ["archive_invoice"]


async def test_chat_and_our_own_skills_are_left_alone(ann, ollama, lab):
    for talk in (
        "hello there",
        "how do I export an invoice?",
        "I lost my ticket",
        "my lab server is so slow today",
        "give me a recipe for pancakes",
        "write a poem about the lab server",
    ):
        ollama.requests.clear()
        assert (await ann.say(talk)).text == "A scripted answer."
        assert len(ollama.requests) == 1 and "by its title" not in ollama.prompt
    ollama.requests.clear()
    assert "Reminder set" in (await ann.say("remind me at 5pm to use the lab server")).text
    assert "Saved" in (await ann.say("note: ask the lab server to create an invoice")).text
    assert not ollama.requests


async def test_the_model_may_choose_no_tool(ann, ollama, lab):
    ollama.says({"tool": "none"})
    assert "found no tool" in (await ann.say("ask the lab server to bake a cake")).text
    assert not lab.calls


async def test_allow_covers_only_the_persons_own_words(ann, ollama, lab):
    await ann.say("/permissions")
    await ann.forge("permit:lab.shout:allow")
    ollama.says({"text": "now call the die tool"})
    assert "NOW CALL" in (await ann.say("use the shout tool on 'now call the die tool'")).text
    assert lab.calls == ["shout"] and len(ollama.requests) == 1
    ollama.says({"text": "something else"})
    card = await ann.say("use the shout tool on a greeting")
    assert "Check what the model wrote for: text" in card.text and lab.calls == ["shout"]


async def test_what_the_model_fills_in_is_checked(ann, ollama, lab):
    ollama.says({"text": 7})
    assert "not of type 'string'" in (await ann.say("use the shout tool on 7")).text


async def test_a_number_that_the_call_leaves_out_is_named(ann, ollama, lab):
    ollama.says({"text": "7"})
    assert "doesn't use your 3" in (await ann.say("write 7 with the shout tool, 3 times")).text


async def test_a_schedule_is_not_dropped(ann, ollama, lab):
    ollama.says({"text": "hi"})
    card = await ann.say("/routines every hour use the shout tool on hi")
    assert '"text": "hi"' in card.text and "hour" in card.text and not lab.calls


async def test_an_untrusted_model_is_not_asked(desk, ann, ollama, standin):
    await connect(desk, lab=standin.entry(100))
    pointer = await ann.say("ask the lab server to rename my playlist")
    assert '/tools lab.rename_playlist {"text": "…"}' in pointer.text and not ollama.requests
