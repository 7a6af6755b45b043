"""Remarks, complaints, corrections and dictated text."""

import pytest

from tests.pages.samples import sample

pytestmark = pytest.mark.needs("encoder")


@pytest.fixture
async def owner(desk, ann, tmp_path):
    await desk.restart(browser=tmp_path / "no-browser")
    await ann.send_document("garage.html", sample("garage").encode())
    return ann


async def test_a_remark_changes_nothing(owner, desk):
    await owner.say("make the footer navy")
    assert not (await owner.say("my wife loves the new background")).files("document")
    assert (await desk.last_turn()).route == "chat"


async def test_a_complaint_is_asked_about_and_the_answer_is_for_that_part(owner):
    asked = await owner.say("the header looks cheap, like a red flag")
    assert "Another colour" in asked.buttons and not asked.files("document")
    assert "Made the header navy" in (await owner.say("make it navy")).text


async def test_a_correction_takes_the_last_edit_back(owner):
    await owner.say("make the header purple")
    seen = await owner.say("no, I meant the footer")
    assert "Took back the last change, and made the footer purple" in seen.text
    assert seen.document.data.decode().count("#6b21a8") == 1


async def test_a_correction_that_quotes_the_misread_words_builds_on_them(owner):
    await owner.say('change "Oil change" to "Oil and filter and Tyres"')
    seen = await owner.say('no! change "Oil and filter and Tyres" to "Oil and filter"')
    assert ">Oil and filter<" in seen.document.data.decode()


async def test_a_dictated_passage_is_not_cut_at_its_own_clauses(owner):
    passage = "We began in a shed, and we still work by hand. Come and see, the kettle is on."
    assert passage in (await owner.say(f"add a paragraph saying {passage}")).document.data.decode()


async def test_one_mended_word_leaves_the_rest_of_its_phrase(owner):
    seen = await owner.say('"at fair prices" is wrong, should be price')
    assert "Honest repairs at fair price<" in seen.document.data.decode()


async def test_a_sentence_that_ends_in_an_amount_is_no_price_row(owner):
    seen = await owner.say("under the form put Free collection for jobs over £50")
    assert ">Free collection for jobs over £50<" in seen.document.data.decode()
