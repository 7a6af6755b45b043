from datetime import UTC, datetime
from itertools import pairwise

import pytest

from bot.skills.chat.signature import Signature, asked_for
from tests.support.ollama import count_tokens

LONG_ANSWER = "The tide comes in and goes out again twice a day. " * 20


async def test_requests_hold_one_window_and_forbid_truncation(ann, ollama):
    await ann.say("tell me a joke")
    (warm_up,), (request,) = ollama.warm_ups, ollama.requests
    assert warm_up["messages"] == request["messages"][:1]
    for sent in (warm_up, request):
        assert (sent["options"]["num_ctx"], sent["truncate"], sent["shift"]) == (4096, False, False)
    assert count_tokens(request["messages"]) <= 120


async def test_history_survives_a_restart_and_new_clears_it(ann, ollama):
    await ann.say("tell me about walruses")
    await ann.desk.restart()
    await ann.say("how big do they get?")
    assert "walruses" in ollama.prompt
    await ann.say("/new")
    await ann.say("tell me a joke")
    assert "walruses" not in ollama.prompt


async def test_a_paste_past_the_window_gets_an_honest_size_message(ann, ollama):
    for _ in range(7):
        ann.raw.say("Explain this text. " + "The tide comes in and out. " * 140)
    await ann.desk.settle()
    (answer,) = ann.chat.visible
    assert "too long" in answer.text
    assert "4,096" in answer.text
    assert not ollama.requests


async def test_thirty_turns_grow_at_the_end_trim_rarely_and_leave_room_for_each_feature(
    ann, ollama
):
    ollama.default = LONG_ANSWER
    for number in range(30):
        await ann.say(f"what is fact number {number} about the sea?")
    prompts = [request["messages"] for request in ollama.requests]
    trims = sum(now[: len(then)] != then for then, now in pairwise(prompts))
    assert 1 <= trims <= 4
    for request in ("make a landing page for my bakery", "add a section about parking"):
        await ann.say(request)
    await ann.say("make a snake game")
    await ann.say("tidy up the files in my workspace")
    assert len(ollama.requests) > 33
    for request in ollama.requests:
        assert count_tokens(request["messages"]) + request["options"]["num_predict"] <= 4096


async def test_a_slow_reader_gets_less_history_once_its_cache_is_gone(ann, desk, ollama):
    ollama.default, ollama.reading_speed = LONG_ANSWER[:350], 30
    for number in range(6):
        await ann.say(f"what is fact number {number} about the sea?")
    assert "number 0" in ollama.prompt
    await (await desk.member(2, "Bob")).say("tell me a joke")
    await ann.say("what else lives in the sea?")
    assert "number 0" not in ollama.prompt
    assert "number 5" in ollama.prompt
    for number in range(6, 20):
        await ann.say(f"what is fact number {number} about the sea?")
    assert max(count_tokens(request["messages"]) for request in ollama.requests) < 1200


@pytest.mark.parametrize("claim", ["Saved!", "Running it now.", '{"name": "run", "arguments": {}}'])
async def test_a_claim_with_no_action_behind_it_is_withheld(ann, ollama, api, claim):
    ollama.says(claim, piece=1, delay=0.01)
    assert "didn't save, change or run anything" in (await ann.say("tell me a joke")).text
    assert not any(claim[:5] in text for m in ann.chat.sent for text in [*m.earlier, m.text])


async def test_withholding_a_claim_does_not_deny_what_was_really_done(ann, ollama):
    await ann.say("add task: mend the gate")
    ollama.says("Saved!")
    answer = (await ann.say("tell me a joke")).text
    assert "mend the gate" in answer
    assert "didn't save" not in answer


async def test_the_model_picker_switches_and_the_choice_outlives_a_restart(ann, ollama):
    long_name = "hub.example/" + "very-long-name-" * 5 + ":q4"
    ollama.models |= {long_name: ["completion"], "embedder": ["embedding"]}
    await ann.say("/model")
    assert "can't hold a conversation" in (await ann.tap("embedder")).text
    assert "Now using" in (await ann.tap(long_name)).text
    await ann.desk.restart()
    await ann.say("tell me a joke")
    assert ollama.requests[-1]["model"] == long_name


async def test_the_date_and_time_come_from_the_clock(ann, ollama):
    ann.desk.clock.fixed = datetime(2027, 3, 1, 2, 30, tzinfo=UTC)
    await ann.say("/timezone New York")
    for question in ("what time is it?", "What's the date today"):
        assert "21:30 on Sunday 28 February 2027" in (await ann.say(question)).text
    assert not ollama.requests
    assert "21:30" not in (await ann.say("what time is it on Mars?")).text


async def test_the_clock_names_an_offset_as_it_was_typed(ann):
    await ann.say("/timezone UTC+2")
    assert (await ann.say("what time is it?")).text.endswith("(UTC+2).")


def asked(ollama):
    return ollama.requests[-1]["messages"][-1]["content"]


async def test_the_prompt_ends_with_what_matters_and_still_only_grows(ann, ollama):
    ann.desk.clock.fixed = datetime(2027, 3, 1, tzinfo=UTC)
    await ann.say("remember that I'm allergic to nuts")
    await ann.say("note: the gate code is 4412")
    await ann.say("note: Mum likes gardening and crime novels")
    await ann.say("/new")
    await ann.say("give me a snack idea")
    assert "allergic to nuts" in asked(ollama)
    assert "4412" not in asked(ollama)
    await ann.say("suggest a dessert")
    assert "allergic to nuts" in asked(ollama)
    await ann.say("suggest a present for mum")
    assert "gardening" in asked(ollama)
    await ann.say("add tahini to the shopping list")
    await ann.say("is that a healthy thing?")
    assert "“add tahini to the shopping list”, and you added 1 item" in asked(ollama)
    await ann.say("how old is someone born in 1990?")
    assert "Today is Monday 1 March 2027." in asked(ollama)
    await ann.say("add foil to the shopping list")
    await ann.say("what is the capital of Peru?")
    assert asked(ollama) == "what is the capital of Peru?"
    prompts = [request["messages"] for request in ollama.requests]
    assert len(prompts) == 6
    assert all(now[: len(then)] == then for then, now in pairwise(prompts))


async def test_in_a_group_the_model_is_told_who_speaks_and_no_notes(ann, desk, ollama):
    await ann.say("remember that I'm allergic to nuts")
    ann = ann.at(await desk.group("Club", ann))
    await ann.say(f"/ask@{desk.api.username} remember that I'm allergic to nuts")
    await ann.say(f"/ask@{desk.api.username} give me a snack idea")
    assert asked(ollama) == "give me a snack idea\n\n(Ann is speaking.)"


LETTER = "Dear Ms Lee,\n\nTom was ill on Monday, and so he stayed at home.\n\nKind regards,\n"


@pytest.fixture
async def letter(ann, ollama):
    ollama.says(LETTER + "[Your Name]")
    await ann.say("write a short letter to the teacher saying Tom was ill")


async def test_the_host_signs_and_the_signature_survives(ann, ollama, letter):
    ollama.says("Dear Ms Lee,\n\nTom was ill on Monday.\n\nBest,\n[Parent]")
    assert (await ann.say("shorter and sign it from Priya")).text.endswith(
        "Monday.\n\nBest,\nPriya"
    )
    assert asked(ollama) == "shorter"
    ollama.says("Dear Ms Lee,\n\nTom was unwell.")
    assert (await ann.say("make it more formal")).text.endswith("unwell.\n\nPriya")
    assert (await ann.say("sign it from me")).text.endswith("unwell.\n\nAnn")
    assert len(ollama.requests) == 3


async def test_an_unchanged_text_is_never_offered_as_a_revision(ann, ollama, letter):
    ollama.default = "Here is a shorter version:\n\n" + LETTER + "[Your Name]"
    seen = await ann.say("make it shorter")
    assert seen.text.startswith("The model gave the same text back twice.")
    assert len(ollama.requests) == 3
    assert "I only signed it" in (await ann.say("shorter and sign it from Priya")).text
    ollama.says(LETTER + "Priya")
    ollama.says("Tom was ill.")
    assert (await ann.say("make it shorter")).text == "Tom was ill.\n\nPriya"


@pytest.mark.parametrize(
    ("words", "signature", "rest"),
    [
        ("can you sign it as mr and mrs shah please", Signature("Mr and Mrs Shah"), ""),
        ("sign it from Dr. Okoye and make it warmer", Signature("Dr. Okoye"), "make it warmer"),
        ("end it with kind regards, alex", Signature("Alex", "Kind regards"), ""),
        ("sign off with love from all of us", Signature("All of us", "Love"), ""),
        ("put my name at the bottom of the letter, it's dana", Signature("Dana"), ""),
        ("less formal, signed Priya", Signature("Priya"), "less formal"),
        ("sign it from Jo, not Joe", Signature("Jo"), ""),
        ("say that I will sign it on Monday", None, "say that I will sign it on Monday"),
        ("sign it off with a joke", None, "sign it off with a joke"),
    ],
)
def test_a_signing_clause_is_taken_out(words, signature, rest):
    assert asked_for(words, "Ann") == (signature, rest)


@pytest.mark.parametrize(
    ("text", "signed"),
    [
        ("Hi.\n\nSincerely,\nJo Bloggs\n\nP.S. Hello.", "Hi.\n\nSincerely,\nPriya\n\nP.S. Hello."),
        ("See you soon. Love, Mum", "See you soon.\n\nLove,\nPriya"),
        ("I am [Your Name].\n\n[Your Name]\n[Phone]", "I am Priya.\n\nPriya"),
        ("[Child's Name] was ill.\n\nThanks,", "[Child's Name] was ill.\n\nThanks,\nPriya"),
        ("Thanks, Sam\nBring:\n- Milk", "Thanks, Sam\nBring:\n- Milk\n\nPriya"),
        ("Hi Sam. Thank you, Sam, for it.", "Hi Sam. Thank you, Sam, for it.\n\nPriya"),
    ],
)
def test_a_signature_takes_the_place_of_any_other(text, signed):
    assert Signature("Priya").under(text) == signed
