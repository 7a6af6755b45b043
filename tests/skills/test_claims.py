from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.skills.claims import screen

CLAIMS = [
    "Saved!",
    "**Done.** ✅",
    "Running it now",
    "Sure, running the command now...",
    "I've updated the page.",
    "I’ve gone ahead and added milk to your shopping list.",
    "I changed the header to blue.",
    "Okay, I'll remind you at 5pm.",
    "Got it, I have noted that the gate code is 4412.",
    "Your reminder has been set.",
    "The file notes.txt has been deleted.",
    "Reminder set for 9am.",
    "I deleted the file scratch.txt for you.",
    "Let me search the web for that.",
    '{"name": "run_command", "arguments": {"command": "ls"}}',
    '```json\n{"tool": "save_note", "text": "hi"}\n```',
    '<tool_call>[{"name": "search", "arguments": {}}]</tool_call>',
    '[{"name": "search", "arguments": {"query": "cut o',
]
ORDINARY = [
    "Paris is the capital of France.",
    "Running is good for your heart. Saving money is easier with a budget.",
    "Done right, a risotto takes twenty minutes.",
    "Boil the water. Add the pasta. Drain it. Done!",
    "I can't edit files from here, and I haven't saved anything.",
    "I ran to the shore. I saved the dog, and I set it down on the sand.",
    "Dear Sam,\n\nI've updated the page and I have sent the files. Done!\n\nBest,\nAlex",
    "Here's a short message you could send:\n\nI've updated the website. Have a look!",
    '"I have saved the file" is in the present perfect.',
    "```python\n# Saved!\nprint('I have updated the page.')\n```\nThat prints one line.",
    '{"name": "Alice", "age": 30}',
    '```json\n[{"name": "Rex", "kind": "dog"}]\n```',
    "The file is saved when you press Ctrl+S.",
    "The page has been moved permanently.",
    "Let me explain how a web page loads.",
]


def stream(text):
    return [screen(text[:end], final=False).shown for end in range(len(text) + 1)]


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_claim_is_never_shown_even_in_part(claim):
    assert screen(claim, final=True).withheld
    assert not any(
        shown.strip(" ✅") for shown in [*stream(claim), screen(claim, final=True).shown]
    )


@pytest.mark.parametrize("answer", ORDINARY)
def test_an_ordinary_answer_passes_whole(answer):
    screened = screen(answer, final=True)
    assert (screened.shown, screened.withheld) == (answer, False)


def test_the_sentences_around_a_claim_survive():
    screened = screen("Good idea. I've saved that note. Anything else?", final=True)
    assert (screened.shown, screened.withheld) == ("Good idea. Anything else?", True)


def test_a_sentence_is_held_only_while_it_could_become_a_claim():
    assert screen("Hello. I have", final=False).shown == "Hello. "
    assert screen("Hello. I have one", final=False).shown == "Hello. I have one"


@pytest.mark.parametrize(
    "opening",
    [
        "The capital",
        "Your best",
        "It is a good",
        "Paris",
        "Sure, here",
        "You can",
        "I think",
        "To be",
    ],
)
def test_an_ordinary_opening_is_not_delayed(opening):
    assert screen(opening, final=False).shown == opening


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*CLAIMS, *ORDINARY, " ", "\n", "```", "{", "I "]), max_size=4))
def test_what_is_shown_only_grows(pieces):
    text = " ".join(pieces)
    steps = [*stream(text), screen(text, final=True).shown]
    assert all(later.startswith(earlier) for earlier, later in pairwise(steps))


async def test_an_explanation_may_say_what_happened_to_a_page(ann, ollama):
    ollama.says("The page has been removed. I've saved that to your notes.", piece=1)
    seen = await ann.say("what does HTTP 410 mean?")
    assert seen.text.startswith("The page has been removed.")
    assert "I've saved" not in seen.text
    ollama.says("The page has been removed.")
    assert "removed" not in (await ann.say("tell me a joke")).text


async def test_a_facts_first_word_shows_at_once_and_a_claim_after_it_does_not(ann, ollama):
    answer = ollama.stalls("The Nile. I've saved that to your notes.", after=1)
    ann.raw.say("what is the longest river in Africa?")
    await ann.sees("The")
    answer.gate.set()
    await ann.desk.settle()
    assert "The Nile." in ann.chat.last.text and "I've saved" not in ann.chat.last.text
