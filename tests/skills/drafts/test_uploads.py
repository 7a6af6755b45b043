import pytest

PAGE = "<html>\n<title>Café Zoë</title>\n<h1>Hello</h1>\n<p>Crème brûlée – 5 €\n"
SAVED = {
    "utf-8": PAGE.encode(),
    "with a mark": PAGE.encode("utf-8-sig"),
    "windows": PAGE.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": PAGE.encode("utf-16"),
    "old mac line ends": PAGE.replace("\n", "\r").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
async def test_an_upload_is_the_open_draft_byte_for_byte(ann, ollama, data):
    seen = await ann.send_document("index.HTML", data)
    assert seen.text.startswith("Café Zoë · version 1")
    assert "incomplete" not in seen.text
    assert (await ann.say("show me the draft")).document.data == data
    assert not ollama.requests


async def test_a_three_megabyte_page_is_taken(ann):
    data = PAGE.encode() + b"<p>filler</p>\n" * 230_000
    assert (await ann.send_document("big.html", data)).document.data == data


@pytest.mark.parametrize(
    ("data", "size", "reason"),
    [
        (b"<p>x", 6_000_000, "over 5 MB"),
        (b"\x89PNG\r\n\x1a\n\0\0", None, "isn't a text file"),
        (b" \r\n", None, "is empty"),
        (b"just words", None, "no HTML"),
        (rb"{\rtf1 <html>}", None, "rich text"),
        pytest.param(b"<div>" * 250_001, None, "250,000 elements", id="too many elements"),
    ],
)
async def test_a_file_that_is_no_page_is_refused_with_the_reason(ann, data, size, reason):
    assert reason in (await ann.send_document("x.html", data, size=size)).text
    assert "No drafts yet" in (await ann.say("/drafts")).text


async def test_a_file_that_breaks_off_is_kept_and_labelled(ann):
    data = b"<h1>Hi</h1><script>let a = "
    seen = await ann.send_document("x.html", data)
    assert seen.document.data == data
    assert "🔧 Repair" in seen.buttons


async def test_a_caption_is_handled_after_the_file_is_open(ann):
    seen = await ann.send_document("x.html", PAGE.encode(), caption="rename the draft to Flyer")
    assert "Renamed Café Zoë to Flyer" in seen.text


async def test_a_request_that_names_the_uploaded_file_edits_the_draft(ann):
    await ann.send_document("my cafe.html", PAGE.encode())
    assert b"Welcome" in (await ann.say("change Hello to Welcome in my cafe.html")).document.data
    assert "version 3" in (await ann.say("in café-zoë-v2.html, make the title red")).text
    assert "version" not in (await ann.say("change Hello to Welcome in other.html")).text
