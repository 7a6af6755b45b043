import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.route import Context, Route
from bot.routing.kinds import FRAGMENTS, JOBS
from bot.routing.train.examples import Examples
from bot.skills.catalog import SKILLS
from tests.support.understanding import decided, route

EDITING = Context(True, Route.DRAFT_EDIT)
NO_DRAFT = Context(False, None)

CERTAIN = {
    "draft_edit": [
        "make the header blue",
        "Could you please remove the footer?",
        'replace "a" with "b"',
    ],
    "action": ["change the header in README.md", "can you edit notes.txt and fix the spelling"],
    "todo": ["add a task to fix the footer", "put milk on the shopping list", "done with 3"],
    "note": ["could you jot down that the gate code is 4412", "note: the header is too big"],
    "reminder": ["remind me at 5 to change the header", "in 20 min remind me to stir"],
    "capabilities": ["can you edit files?", "can you run commands / edit files / search the web?"],
    "search": ["can you search the web for bakeries", "https://example.com/a summarise"],
    "draft_multi": ["10 different pages", "make seven separate pages", "a multi-page site"],
    "draft_new": ["make one page listing 10 different dog breeds", "turn that into a page"],
    "draft_undo": ["undo", "go back to version 2"],
    "draft_share": ["send the draft to book club"],
    "status": ["status"],
}
LEFT_TO_THE_CLASSIFIER = [
    "let me delete tasks by swiping them in the app",
    "change the background of my desktop",
    "one page listing 10 different dog breeds",
    "remind me how tides work",
    "how do I change the font in Word?",
    "what is node.js",
    "add a link to menu.pdf",
    "I read 30 pages today",
]


@pytest.mark.parametrize(
    ("text", "meant"), [(text, meant) for meant, texts in CERTAIN.items() for text in texts]
)
def test_what_is_certain_needs_no_encoder(text, meant):
    assert decided(text, EDITING, False) == (Route(meant), "rule")


@pytest.mark.parametrize("text", LEFT_TO_THE_CLASSIFIER)
def test_rules_stand_aside_where_a_word_has_another_sense(text):
    assert decided(text, EDITING, False)[1] == "fallback"


def test_no_rule_takes_an_example_for_another_route():
    examples = Examples(random.Random(0))
    routes = {each.kind(): each.route for skill in SKILLS for each in skill.requests}
    routes |= dict.fromkeys(JOBS, Route.ACTION)
    wrong, right = [], 0
    for kind in sorted(set(examples.kinds) - {"foreign", "bare", "cannot", *FRAGMENTS}):
        for line in examples.lines[kind]:
            text = examples.plain(line)
            taken, by = decided(text, Context(True, Route.CHAT, 2), False)
            if kind == "routine" and taken in (Route.ACTION, Route.SEARCH):
                continue  # The tagger is asked before these rules.
            if by == "rule" and taken is not routes.get(kind, Route.CHAT):
                wrong.append((text, taken))
            right += by == "rule"
    assert not wrong, wrong
    assert right > 500  # Rules that take nothing are never wrong.


def test_undo_belongs_to_what_was_done_last():
    assert route("undo", Context(True, Route.TODO, 1), False) is Route.TODO


def test_a_correction_outranks_a_rule_and_survives_politeness():
    taught = Context(True, None, corrections=[("Look up the stairs", Route.DRAFT_EDIT)])
    assert route("please look up the stairs!", taught, False) is Route.DRAFT_EDIT


def test_a_correction_to_the_page_lapses_with_no_draft_open():
    taught = Context(False, None, corrections=[("look up the stairs", Route.DRAFT_EDIT)])
    assert route("look up the stairs", taught, False) is Route.SEARCH


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from([*CERTAIN["draft_edit"], "go back to version 2"]),
    st.sampled_from(["", "please ", "ok, ", "can you "]),
    st.sampled_from(["", "!", " thanks"]),
)
def test_with_no_draft_open_nothing_is_a_draft_edit(text, opening, closing):
    edits = (Route.DRAFT_EDIT, Route.DRAFT_UNDO)
    assert route(text, EDITING, False) in edits
    assert route(f"{opening}{text}{closing}", NO_DRAFT, False) not in edits
