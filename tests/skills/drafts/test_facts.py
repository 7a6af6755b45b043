"""A trader finishes a page."""

import pytest

from bot.pages.source import Source

START = (
    "make a page for my dog grooming business Suds, small dog £35, medium £45, large £60, "
    "phone 07700 900123, jo@suds.example"
)


def texts(seen, selector):
    page = Source(seen.document.data.decode())
    return [page.text(node) for node in page.select(selector)]


@pytest.fixture
async def jo(desk, ann, tmp_path):
    await desk.restart(browser=tmp_path / "no-browser", timezone="Europe/London")
    await ann.say(START)
    return ann


async def test_rows_are_added_renamed_moved_and_removed_without_the_model(jo, ollama):
    asked = len(ollama.requests)
    await jo.say("add puppy intro groom £20 and teeth clean £8")
    await jo.say("medium should say Medium dog and large Large dog")
    await jo.say("move teeth clean to the top")
    seen = await jo.say("remove small dog")
    assert texts(seen, ".prices li") == [
        *("Teeth clean £8", "Medium dog £45", "Large dog £60", "Puppy intro groom £20")
    ]
    assert len(ollama.requests) == asked


async def test_hours_become_a_table(jo):
    seen = await jo.say("add my hours, tues to fri 9-5, sat 9-1, closed sun and mon")
    assert texts(seen, "table tr") == [
        *("Monday Closed", "Tue–Fri 9am–5pm", "Saturday 9am–1pm", "Sunday Closed")
    ]


async def test_a_whatsapp_link_opens_a_chat(jo):
    seen = await jo.say("add a whatsapp link for 07700 900123")
    assert texts(seen, "a[href='https://wa.me/447700900123']") == [
        *("07700 900123", "Message on WhatsApp")
    ]
    seen = await jo.say("the whatsapp link just rings me")
    assert "already opens a chat" in seen.text
    assert not seen.files("document")


async def test_an_unknown_country_is_asked_for_and_the_answer_taken(desk, ann, tmp_path):
    await desk.restart(browser=tmp_path / "no-browser", timezone="UTC")
    seen = await ann.say("make a page for my dog grooming business Suds, whatsapp 0491 570 156")
    assert "Which country" in seen.text
    seen = await ann.say("Australia")
    assert len(texts(seen, "a[href='https://wa.me/61491570156']")) == 2


async def test_only_the_email_leaves_the_address_line(ann):
    line = '<p>4 Elm Road, Stroud, <a href="mailto:jo@suds.example">jo@suds.example</a></p>'
    await ann.send_document("page.html", f"<h1>Suds</h1>{line}".encode())
    seen = await ann.say("the address line has my email next to it, take that off")
    assert seen.document.data.decode() == "<h1>Suds</h1><p>4 Elm Road, Stroud</p>"


async def test_a_removal_that_names_a_row_is_about_the_page(jo):
    await jo.say("add family pass £30")
    assert "Family pass £30" not in texts(await jo.say("Remove the family pass."), ".prices li")


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("folk can ring me on 0113 496 0111", "0113 496 0111"),
        ("im at 7 Tanner Street, Leeds LS1 4AB", "7 Tanner Street"),
        ("open mon to thurs 8am till 4pm and sundays 10am till 2pm", "10am–2pm"),
        ('add this sentence: "Nervous dogs get extra time."', "Nervous dogs get extra time."),
        ("It will be on Friday May 7, 2027 from 6pm to 8pm", "May 7, 2027"),
    ],
)
async def test_a_bare_fact_is_for_the_page_in_hand(jo, said, shown):
    assert shown in texts(await jo.say(said), "body")[0]


@pytest.mark.parametrize(
    "said",
    [
        "remind me at 5 to ring 0113 496 0111",
        "note: the vet is at 7 Tanner Street",
        "what is 1234567890 * 2",
    ],
)
async def test_a_fact_with_another_purpose_leaves_the_page_alone(jo, said):
    assert "version 2" not in (await jo.say(said)).text
