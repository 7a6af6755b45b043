"""What the page and its history say about a message."""

import pytest

from tests.pages.samples import sample

pytestmark = pytest.mark.needs("encoder")


@pytest.fixture
async def open_page(desk, ann, tmp_path):
    await desk.restart(browser=tmp_path / "none")

    async def send(name):
        await ann.send_document("page.html", sample(name).encode())

    return send


@pytest.mark.parametrize("undone", [False, True])
async def test_a_colour_after_a_new_price_is_for_the_page(open_page, ann, undone):
    await open_page("florist")
    await ann.say("bouquets are £25")
    if undone:
        await ann.say("make the footer bigger")
        await ann.say("undo")
    assert "Made the main colour sage green." in (await ann.say("make it sage green")).text


async def test_after_undo_it_is_not_the_part_that_was_edited_before(open_page, ann):
    await open_page("florist")
    await ann.say("make the title bigger")
    await ann.say("make the footer bigger")
    await ann.say("undo")
    assert "main colour" in (await ann.say("make it sage green")).text


async def test_a_size_for_phones_is_kept_to_them(open_page, ann):
    await open_page("florist")
    seen = await ann.say("make the title smaller, but only on phones")
    assert "Made the title smaller on phones only." in seen.text
    assert b"@media (max-width: 767px) { h1 { font-size:" in seen.document.data


async def test_a_name_on_the_page_makes_it_an_edit_and_any_other_does_not(open_page, ann):
    await open_page("template")
    seen = await ann.say("Tom has left, can you take him off the team")
    assert b"Okafor" not in seen.document.data
    assert b"Mei Tan" in seen.document.data
    assert not (await ann.say("take Mei off my birthday list")).files("document")
