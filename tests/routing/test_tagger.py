import random
from dataclasses import replace

import numpy as np
import pytest

from bot.core.route import Context, Route
from bot.language.phrasing import spoken
from bot.language.tongue import OTHER, reading
from bot.pages.edit.requests import EDITS
from bot.routing.kinds import FRAGMENTS, JOBS
from bot.routing.spelling import SPELLING_WEIGHTS
from bot.routing.train.examples import Examples
from bot.routing.train.languages import ANSWERS, AllEdits, AllLanguages
from bot.skills.catalog import SKILLS
from tests.bench.routing import FRESH_CASES, OWN_CASES, figures, read_cases, routed
from tests.support.understanding import decided, reader, route

pytestmark = pytest.mark.needs("encoder")

EXAMPLES, EDIT_EXAMPLES = Examples(random.Random(0)), AllEdits(random.Random(0))
LANGUAGE_EXAMPLES = AllLanguages(random.Random(0))
EDITING = Context(True, Route.DRAFT_EDIT)


def after(previous, draft_open=True):
    return Context(draft_open, previous, turns_since_draft=1)


@pytest.mark.parametrize(
    "examples", [EXAMPLES, EDIT_EXAMPLES, LANGUAGE_EXAMPLES], ids=["requests", "edits", "languages"]
)
def test_the_weights_are_those_of_the_examples_and_small_enough_to_commit(examples):
    with np.load(examples.weights) as stored:
        assert stored["fingerprint"] == examples.fingerprint, "run: python -m bot.routing.train"
    assert examples.weights.stat().st_size < 10_000_000


def test_the_spelling_weights_are_those_of_the_examples():
    with np.load(SPELLING_WEIGHTS) as stored:
        assert stored["fingerprint"] == LANGUAGE_EXAMPLES.fingerprint, "train with --languages"


def test_every_example_of_an_edit_marks_only_its_fields():
    types = {each.kind(): each for each in EDITS}
    assert set(EDIT_EXAMPLES.kinds) == types.keys()
    for kind, each in types.items():
        assert EDIT_EXAMPLES.fields_of(kind) <= each.parsers().keys(), kind


@pytest.mark.parametrize("examples", [EXAMPLES, LANGUAGE_EXAMPLES], ids=["english", "others"])
def test_every_example_is_of_a_known_kind_and_marks_only_its_fields(examples):
    types = {each.kind(): each for skill in SKILLS for each in skill.requests}
    talk = {"question", "smalltalk", "draft_talk", "cannot", "foreign", "bare"}
    assert set(examples.kinds) <= types.keys() | talk | {*FRAGMENTS, *JOBS, *ANSWERS}
    for kind in set(examples.kinds) & types.keys():
        assert examples.fields_of(kind) <= types[kind].parsers().keys(), kind


def test_messages_it_was_not_trained_on():
    cases = read_cases(OWN_CASES) + read_cases(FRESH_CASES)
    # An example is a template, so it is compared as it is filled in.
    lines = [line for lines in EXAMPLES.lines.values() for line in lines]
    taught = {spoken(EXAMPLES.plain(line)) for line in lines * 8}
    cases = [case for case in cases if spoken(case["text"]) not in taught]
    assert len(cases) > 440
    share = {name: hit / of for name, (hit, of) in figures(routed(reader(), cases)).items()}
    assert share["routed right"] >= 0.90
    assert share["draft edits found"] >= 0.92
    assert share["others taken as edits"] <= 0.03


@pytest.mark.parametrize(
    "text",
    [
        "make it pop",
        "bigger please",
        "too much pink 😅",
        "price is 45 not 40",
    ],
)
def test_a_vague_edit_needs_an_open_draft(text):
    assert decided(text, EDITING) == (Route.DRAFT_EDIT, "classifier")
    assert route(text, Context(False, None)) is not Route.DRAFT_EDIT


def test_a_wish_about_an_apps_tasks_never_touches_the_to_do_list():
    reading = reader().understand("let me delete tasks by swiping them in the app", EDITING)
    assert Route.DRAFT_EDIT in (*reading.options, *(each.route for each in reading.requests))


@pytest.mark.parametrize(
    ("text", "previous", "meant"),
    [
        ("add muffins", Route.TODO, Route.TODO),
        ("add muffins", Route.DRAFT_EDIT, Route.DRAFT_EDIT),
        ("actually make it 6pm", Route.REMINDER, Route.REMINDER),
        ("make it shorter", Route.CHAT, Route.CHAT),
        ("make it shorter", Route.DRAFT_NEW, Route.DRAFT_EDIT),
        ("what else lives in the sea?", Route.CHAT, Route.CHAT),
        ("will it rain in Oslo tomorrow?", Route.CHAT, Route.SEARCH),
        ("change $3 to $4", Route.DRAFT_EDIT, Route.DRAFT_EDIT),
        ("swap apples for plums", Route.DRAFT_NEW, Route.DRAFT_EDIT),
        ("Monday -> Friday", Route.DRAFT_EDIT, Route.DRAFT_EDIT),
        ("open the second one", Route.SEARCH, Route.SEARCH),
    ],
)
def test_a_follow_up_continues_the_previous_turn(text, previous, meant):
    assert route(text, after(previous)) is meant


@pytest.mark.parametrize("lapse", [{"turns_since_draft": 6}, {"seconds_since_draft": 86_400}])
def test_the_pull_fades_but_naming_a_part_or_replying_still_works(lapse):
    faded = replace(after(Route.CHAT), **lapse)
    assert route("bigger please", faded) in (Route.CHAT, Route.UNSURE)
    assert route("make the header blue", faded) is Route.DRAFT_EDIT
    replying = replace(faded, replying_to_draft=True)
    assert route("bigger please", replying) is Route.DRAFT_EDIT
    for order in ("we're out of milk", "replace butter with oil", "add 3 to 19"):
        assert route(order, replying) is Route.DRAFT_EDIT
    assert route("what is sourdough?", replying) is Route.CHAT


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("elimina todos mis archivos", "es"),
        ("удали все мои файлы", "ru"),
        ("verwijder al mijn bestanden", OTHER),
        ("明日の七時に起こしてください", OTHER),
        ("zmień kolor nagłówka na zielony", OTHER),
    ],
)
def test_an_order_that_cannot_be_read_in_its_language_is_declined(text, language):
    assert reader().language_of(text) == language
    with reading(language):
        (request,) = reader().understand(text, Context(False, None)).requests
    assert request.kind() == "decline"


@pytest.mark.parametrize(
    "text",
    [
        "buy quinoa",
        "add chorizo, gnocchi and pain au chocolat",
        "call Giovanni Russo",
        "todo: pain au levain",
        "ls -la",
        "7",
        "lasagne",
    ],
)
def test_a_foreign_word_does_not_make_a_message_foreign(text):
    assert reader().language_of(text) == "en"


def test_a_correction_carries_over_to_a_similar_message():
    taught = replace(EDITING, corrections=[("we are out of rye bread", Route.DRAFT_EDIT)])
    similar = "we are out of spelt bread"
    assert route(similar, EDITING) is Route.TODO
    assert decided(similar, taught) == (Route.DRAFT_EDIT, "correction")


@pytest.mark.parametrize("text", ["", "   ", "\ud83d", "a" * 200_000, "ok " * 60_000], ids=range(5))
def test_odd_input_does_nothing(text):
    assert route(text, Context(False, None)) is Route.CHAT


def test_a_fact_that_changes_is_searched_for_or_offered():
    reading = reader().understand(
        "who is the current prime minister of Japan?", Context(False, None)
    )
    assert Route.SEARCH in (*reading.options, *(request.route for request in reading.requests))
