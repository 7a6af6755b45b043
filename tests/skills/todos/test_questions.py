"""Asking about a list never changes it."""

import random

import pytest

from bot.core.route import Route
from tests.support.everyday import lists
from tests.support.understanding import requests

pytestmark = pytest.mark.needs("encoder")

FRAMES = [
    *("is {item} on {list}", "is {item} still on {list}", "is there {item} on {list}"),
    *("did I add {item}", "did I add {item} to {list}", "did I already put {item} on {list}"),
    *(
        "have I added {item} to {list}",
        "have we got {item} on {list}",
        "do I have {item} on {list}",
    ),
    *("did you add {item} to {list}", "did anyone remove {item} from {list}"),
    *("did I tick off {item}", "has {item} been ticked off {list}", "was {item} taken off {list}"),
    *("who added {item} to {list}", "when did I add {item}", "why is {item} on {list}"),
    *("does {list} have {item}", "which list is {item} on", "isn't {item} on {list} already"),
    *("what's on {list}", "how many things are on {list}", "did I clear {list}", "is {list} empty"),
    *("can you check if {item} is on {list}", "tell me whether {item} is on {list}"),
]
ON_THE_LIST = ["milk", "dog food", "batteries"]
ITEMS = [*ON_THE_LIST, "saffron", "a birthday card", "oat milk and jam"]
LISTS = ["the list", "my list", "the shopping list", "my to-do list", "our packing list"]


def questions(count, seed):
    chance = random.Random(seed)
    for number in range(count):
        frame = FRAMES[number % len(FRAMES)]
        asked = frame.format(item=chance.choice(ITEMS), list=chance.choice(LISTS))
        asked = chance.choice(["", "", "hey, ", "so ", "wait "]) + asked + chance.choice(["?", ""])
        yield chance.choice([str, str.lower, str.capitalize])(asked)


def is_read_as_a_change(text):
    read = (request for previous in (None, Route.TODO) for request in requests(text, previous))
    return any(request.route is Route.TODO and not request.looks for request in read)


async def test_the_lists_are_the_same_after_each_question(ann, desk, ollama):
    """Two of each frame go to the bot, and any of many more that the reader takes for a change."""
    ollama.default = "I don't know."
    await ann.say(f"add {', '.join(ON_THE_LIST)} to the shopping list")
    risky = filter(is_read_as_a_change, questions(20 * len(FRAMES), seed=1))
    for text in [*questions(2 * len(FRAMES), seed=2), *risky]:
        await ann.say(text)
        assert await lists(desk) == {"shopping": ON_THE_LIST}, text


@pytest.mark.parametrize(
    "text",
    ["is it possible to add jam to the shopping list?", "can you add jam to the shopping list?"],
)
async def test_an_order_put_as_a_question_is_still_done(ann, desk, text):
    await ann.say(text)
    assert await lists(desk) == {"shopping": ["jam"]}
