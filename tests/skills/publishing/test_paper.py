import io

import pytest
from pypdf import PdfReader

from bot.pages.upload import zipped

needs_chromium = pytest.mark.needs("chromium")


def sheets(seen):
    return PdfReader(io.BytesIO(seen.document.data)).pages


@needs_chromium
@pytest.mark.parametrize(("zone", "width"), [("Europe/London", 595), ("America/Chicago", 612)])
async def test_all_of_a_page_is_on_the_local_paper(desk, ann, ollama, zone, width):
    await desk.restart(timezone=zone)
    page = b"""<title>Paws</title><nav><a href=#a>Jump</a></nav><h1 id=a>Full groom</h1>
      <details><summary>Parking</summary>Round the back</details>
      <a href=https://wa.me/447700900123>WhatsApp</a>
      <p class=sample>Your phone number</p><div style="height: 950px"></div><p>Last line"""
    await ann.send_document("paws.html", page)
    seen = await ann.say("send it as a pdf")
    (sheet,) = sheets(seen)
    text = " ".join(sheet.extract_text().split())
    assert "Round the back" in text and "Last line" in text and "Jump" not in text
    assert "WhatsApp +447700900123" in text
    assert abs(sheet.mediabox.width - width) < 2
    assert seen.document.name == "paws.pdf" and "1 sheet of" in seen.text
    assert "sample text" in seen.text and not ollama.requests


@needs_chromium
async def test_a_site_is_one_file_in_the_order_of_its_links(ann):
    site = {
        "index.html": b"<h1>Home</h1><a href=prices.html>P</a> <a href=about.html>A</a>",
        "about.html": b"<link rel=stylesheet href=s.css><h1>About</h1>",
        "prices.html": b"<h1>Prices</h1>",
        "s.css": b"h1 { text-transform: uppercase }",
    }
    await ann.send_document("club.zip", zipped(site))
    seen = await ann.say("as a pdf")
    assert [each.extract_text().split()[0] for each in sheets(seen)] == ["Home", "Prices", "ABOUT"]
    assert "3 sheets" in seen.text and b"draft.invalid" not in seen.document.data


@pytest.mark.needs("chromium", "encoder")
async def test_a_text_that_was_just_written(ann, ollama):
    await ann.send_document("paws.html", b"<h1>Paws</h1>")
    ollama.says("Dear Mr Lee,\n\nThe <b>tap</b> drips.\n\nYours,\nAnn")
    await ann.say("write a short letter to my landlord about the dripping tap")
    (sheet,) = sheets(await ann.say("send it as a pdf so i can print it"))
    assert "<b>tap</b>" in sheet.extract_text()


async def test_without_a_browser_it_says_so(ann):
    await ann.send_document("paws.html", b"<h1>Paws</h1>")
    assert "No Chromium" in (await ann.say("send it as a pdf")).text
