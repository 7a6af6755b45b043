"""What the host does by itself, judged by the source alone."""

import tomllib
from pathlib import Path

import pytest

from bot.pages.browser import Browser
from bot.pages.edit.errors import EditError
from tests.pages.editing import WordEditor
from tests.pages.samples import sample

pytestmark = pytest.mark.needs("encoder")
REQUESTS = tomllib.loads(Path(__file__).with_name("requests.toml").read_text(encoding="utf-8"))


@pytest.fixture
def edit(writer):
    return WordEditor(Browser(None), writer).edit


@pytest.mark.parametrize(
    ("page", "said"), [(page, said) for page in REQUESTS for said in REQUESTS[page]]
)
async def test_a_request_is_met_without_the_model(edit, ollama, page, said):
    html = (await edit(sample(page), said)).html
    for expected in REQUESTS[page][said]:
        assert expected[1:] not in html if expected[0] == "!" else expected in html
    assert ollama.requests == []


@pytest.mark.parametrize(
    ("said", "why"),
    [
        ("remove the vegan option from the services", "couldn't find"),
        ("make the logo in the footer bigger", "couldn't find"),
        ('change "Tea" to "Coffee"', "couldn't find “Tea”"),
        ("remove everything", "empty"),
        ("make the footer text black", "hard to read"),
        ("move the about section to the top", "already there"),
        ("a bit more", "no earlier change"),
    ],
)
async def test_a_request_that_cannot_be_met_says_why(edit, said, why):
    with pytest.raises(EditError, match=why):
        await edit(sample("garage"), said)


async def test_sections_move_whole(edit):
    garage = sample("garage")
    moved = (await edit(garage, "put the contact section above the services")).html
    assert moved.index("Get in touch") < moved.index("Oil change")
    assert (await edit(moved, "swap the 2nd and 3rd section")).html == garage


async def test_repeated_edits_reuse_their_rules(edit):
    first = (await edit(sample("garage"), "make the services heading purple and bigger")).html
    html = first
    for said in ("navy", "smaller", "maroon", "bigger", "purple"):
        html = (await edit(html, f"make the services heading {said}")).html
    assert html == first


async def test_a_new_item_copies_its_neighbours_and_invents_no_price(edit, ollama):
    ollama.says("All four wheels set straight.")
    edited = await edit(sample("garage"), "add wheel alignment to the services")
    assert edited.html.count('class="service-card"') == 4
    assert "<h3>Wheel alignment</h3>\n                    <p>All four wheels" in edited.html
    assert "£0.00" in edited.html
    assert "Tell me its price" in edited.remark


async def test_rewording_keeps_a_link(edit, ollama):
    html = '<h1>Hi</h1><p>If you like, ask our <a href="/t">team</a> about it.</p>'
    ollama.says("Do write in!")
    ollama.says("Our team would love to help!")
    edited = await edit(html, "reword the paragraph")
    assert edited.html == '<h1>Hi</h1><p>Our <a href="/t">team</a> would love to help!</p>'


async def test_a_new_tagline_replaces_the_old(edit, ollama):
    ollama.says("Fixed right, first time")
    garage = sample("garage")
    edited = await edit(garage, "I need a snappy new slogan")
    assert edited.html == garage.replace("Honest repairs at fair prices", "Fixed right, first time")


async def test_proofreading_takes_only_corrections(edit, ollama):
    html = "<h1>Hi</h1><p>The bus stpo is a short walk from our door.</p>"
    ollama.says("The bus stop is a shor wlak from oure lovely shop.")
    edited = await edit(html, "fix the typo")
    assert edited.html == html.replace("stpo", "stop")
    assert edited.remark.startswith("stpo → stop.")


async def test_the_dictionary_mends_what_the_model_missed_and_names_its_doubts(edit, ollama):
    text = "Our favourite colour is avalable in the centre of Bathe, with wifi, matcha and zqxv."
    ollama.says(text)
    edited = await edit(f"<h1>Hi</h1><p>{text}</p>", "fix the spelling")
    assert text.replace("avalable", "available") in edited.html
    assert "zqxv" in edited.remark


async def test_a_described_paragraph_is_not_added_as_the_paragraph(edit, ollama):
    ollama.default = "A closing paragraph that thanks the reader."
    with pytest.raises(EditError, match="only repeated the request"):
        await edit(sample("article"), "add a closing paragraph that thanks the reader")


async def test_a_models_style_loses_its_unasked_extras(edit, ollama):
    ollama.says("color: red; background: url(x.png); transform: rotate(2deg); margin: 9em;")
    garage = sample("garage")
    edited = await edit(garage, "tilt the cards")
    assert edited.html == garage.replace(",.15); }", ",.15); transform: rotate(2deg); }")
