"""The model as the last reader."""

import pytest

from bot.routing import weighing
from tests.support.trust import trust

pytestmark = pytest.mark.needs("encoder")
SURE = weighing._SURE_OF_THE_ROUTE
LIMES = {"request": "add_items", "items": "limes", "list_name": "shopping"}


@pytest.fixture(autouse=True)
async def trusted(desk, monkeypatch):
    """And the tagger is never sure enough, whatever its present weights make of these words."""
    monkeypatch.setattr(weighing, "_SURE_OF_THE_ROUTE", 1.01)
    await trust(desk)


def offered(ollama):
    shapes = (each["properties"] for each in ollama.requests[-1]["format"]["anyOf"])
    return {shape["request"]["const"]: shape for shape in shapes}


async def test_the_host_acts_on_a_proposal_and_says_who_read_it(ann, ollama):
    ollama.says(LIMES)
    assert "Added “limes” to your shopping list" in (await ann.say("need limes")).text
    assert (await ann.desk.last_turn()).decided_by == "model"
    assert "the model read it" in (await ann.say("/why")).text
    assert {"chat", "add_items"} <= offered(ollama).keys()
    assert not {"remind", "convert", "remove_items", "edit_page"} & offered(ollama).keys()


async def test_a_model_that_has_not_passed_is_not_asked(ann, desk, ollama):
    await desk.restart()
    assert "Just chat" in (await ann.say("need limes")).buttons
    assert not ollama.requests


async def test_ordinary_chat_and_sure_requests_pay_for_no_reading(ann, ollama, monkeypatch):
    monkeypatch.setattr(weighing, "_SURE_OF_THE_ROUTE", SURE)
    await ann.say("tell me a joke")
    await ann.say("add jam to the shopping list")
    assert ["format" in request for request in ollama.requests] == [False]


@pytest.mark.parametrize(
    "answer",
    [
        {"text": LIMES | {"items": "lemons"}},
        {"text": LIMES | {"list_name": "secrets"}},
        {"text": {"request": "clear_list"}},
        {"text": ["add_items"]},
        {"text": "limes, I think"},
        {"text": LIMES, "piece": 1, "doubts": "d"},
        {"text": "server busy", "status": 503},
    ],
)
async def test_a_proposal_that_fails_a_check_leaves_the_buttons(ann, ollama, answer):
    ollama.says(**answer)
    assert "Just chat" in (await ann.say("need limes")).buttons
    assert "empty" in (await ann.say("/todo")).text


@pytest.mark.parametrize(
    ("proposed", "reply"),
    [
        ({"request": "calculate", "sum": "85 + 85 * 0.2"}, "= 102"),
        ({"request": "calculate", "sum": "85 + 17"}, "I didn't follow"),
        ({"request": "calculate", "sum": "85 * 85"}, "I didn't follow"),
        ({"request": "chat"}, "I didn't follow"),
    ],
)
async def test_a_sum_has_the_messages_numbers_and_the_host_works_it_out(
    ann, ollama, proposed, reply
):
    ollama.says(proposed)
    assert reply in (await ann.say("stick 20% on top of 85")).text


async def test_a_time_is_chosen_from_the_message_and_a_subject_keeps_its_words(ann, ollama):
    ollama.says({"request": "remind", "when": "12:40pm", "about": "turn off the oven"})
    seen = await ann.say("oven off 12:40pm, don't let me forget")
    assert offered(ollama)["remind"]["when"] == {"enum": ["12:40pm"]}
    assert "12:40" in seen.text and seen.text.endswith("\noven off")


async def test_a_saved_thing_is_named_by_the_host(ann, ollama):
    await ann.say("/todo oil the hinges")
    await ann.say("/new")
    ollama.says({"request": "remove_items", "which": "everything"})
    assert "Removed “oil the hinges”" in (await ann.say("zap the hinges task")).text
    assert ollama.prompt.endswith("(on the list: oil the hinges)")
