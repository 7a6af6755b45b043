import re

import pytest

from bot.pages.compose.library import table
from bot.pages.compose.page import compose
from bot.pages.compose.section import designs


async def section(writer, request, section_id):
    page = (await compose(writer, request, str)).html
    return page.partition(f'<section id="{section_id}">')[2].partition("</section>")[0]


def test_every_wording_belongs_to_a_section_and_has_slots_that_can_be_filled():
    slots = {"name", "who", "place", "at_place", "when", "goal", *designs()}
    for name, wordings in table("usual").items():
        assert name in designs()
        for wording in wordings:
            assert set(re.findall(r"{(\w+)", " ".join(wording["items"]))) <= slots
            assert len(wording.get("hours", wording["items"])) == len(wording["items"])


@pytest.mark.parametrize(
    ("request_", "section_id", "words"),
    [
        (
            "page for our chess club, we meet every Monday at 6pm at Town Hall. add how to join",
            "join",
            "Meet us every Monday at 6pm at Town Hall",
        ),
        ("page for Ink Fair, a print fair on 2 May, with tickets", "tickets", "Ink Fair on 2 May"),
        ("fundraiser page for Oak School, we need to raise £900", "help", "closer to £900"),
        ("page for Tock, a habit app, with features and pricing", "pricing", "plus Is lunch"),
        ("wedding page for Jo and Sam at Mill House with our story", "story", "at Mill House"),
        ("page for our conference with speakers and a schedule", "schedule", "Do boats sail?"),
    ],
)
async def test_the_hosts_wording_holds_the_pages_own_facts(writer, request_, section_id, words):
    assert words in await section(writer, request_, section_id)


async def test_a_line_whose_fact_was_not_given_gives_way_to_one_without(writer):
    joining = await section(writer, "page for our chess club with how to join", "join")
    assert joining.count("Come along") == 1
    assert "Meet the others" in joining


async def test_what_the_user_gave_comes_before_the_hosts_wording(writer):
    tickets = await section(writer, "page for our fair with tickets: adult £8, child £3", "tickets")
    assert "£3" in tickets
    assert "Standard" not in tickets


async def test_the_model_answers_the_hosts_questions(writer, ollama):
    ollama.default = "Start with the rye."
    faq = await section(writer, "page for my bakery Crumb with an faq", "faq")
    assert "What should I try first at Crumb?" in faq
    assert "Start with the rye." in faq


@pytest.mark.parametrize(
    ("start", "first"), [("", "14:00"), (" at 4pm", "16:00"), (" at 11:30", "11:00")]
)
async def test_a_sample_schedule_is_in_order_and_starts_with_the_event(writer, start, first):
    request = f"wedding page for Jo and Sam on 5 June{start} with a schedule"
    times = re.findall(r"\d+:00", await section(writer, request, "schedule"))
    assert times[0] == first
    assert times == sorted(times)
