import base64
import io
import re

import pytest
from PIL import Image

from tests.pages.samples import sample
from tests.support.files import phone_photo

PHOTO = phone_photo()


def pictures(seen):
    found = re.findall(rb"base64,([\w+/=]+)", seen.document.data)
    return [Image.open(io.BytesIO(base64.b64decode(data))) for data in found]


@pytest.fixture
async def bakery(ann):
    await ann.send_document("bakery.html", sample("bakery").encode())


async def test_a_header_image_is_upright_small_and_without_its_location(ann, bakery, ollama):
    seen = await ann.send_photo(PHOTO, "use this as the header image")
    assert "Added the header image." in seen.text
    (picture,) = pictures(seen)
    assert picture.size == (933, 1400)
    assert picture.getpixel((400, 10))[0] > 200 > picture.getpixel((400, 1390))[0]
    assert not picture.getexif()
    assert "comment" not in picture.info
    assert re.sub(r"<img[^>]*>", "", seen.document.data.decode()) == sample("bakery")

    await ann.say("make the tagline funnier")
    await ann.say("what do you think of the page?")
    assert ollama.requests
    assert "base64" not in str(ollama.requests)


async def test_an_iphones_own_file_is_used_the_right_way_up(ann, bakery):
    heic = phone_photo((300, 200), kind="HEIF")
    seen = await ann.send_document("IMG_1.HEIC", heic, "use this as the header image")
    (picture,) = pictures(seen)
    assert (picture.format, picture.size, dict(picture.getexif())) == ("JPEG", (200, 300), {})
    assert picture.getpixel((100, 10))[0] > 200 > picture.getpixel((100, 290))[0]


async def test_an_album_makes_a_gallery_that_later_photos_join(ann, bakery):
    album = [phone_photo((900, 600), colour) for colour in ("teal", "gold", "navy")]
    seen = await ann.send_album(album, "add these to the gallery")
    assert "Added 3 photos in a new gallery." in seen.text
    assert "Gallery" in (await ann.send_photo(PHOTO)).buttons
    seen = await ann.tap("Gallery")
    assert len(pictures(seen)) == 4
    assert seen.document.data.count(b"<h2>Gallery") == 1
    assert len(pictures(await ann.tap("Undo"))) == 3


async def test_the_request_may_come_after_the_photo_or_in_reply_to_it(ann):
    assert "No draft is open" in (await ann.send_photo(PHOTO, "put this in the menu")).text
    photo = ann.said
    await ann.send_document("bakery.html", sample("bakery").encode())
    assert "Added the logo" in (await ann.say("use that photo as the logo")).text
    assert "to the “Menu” section" in (await ann.say("put this in the menu", reply_to=photo)).text
    assert not (await ann.say("add milk to my list")).files("document")


async def test_a_place_that_the_page_lacks_is_asked_about(ann, bakery):
    seen = await ann.send_photo(PHOTO, "put this in the kennel")
    assert "Where in the draft?" in seen.text
    assert not seen.files("document")
    assert (await ann.forge("photo:999:header")).toast == "That button no longer works."


async def test_a_question_in_reply_to_a_draft_is_not_about_an_attachment(ann, bakery, desk):
    await ann.say("why is it brown?", reply_to=ann.chat.last)
    assert (await desk.last_turn()).tool not in ("documents", "photos")


async def test_a_picture_that_will_not_open_changes_nothing(ann, bakery):
    seen = await ann.send_document("a.heic", b"ftypheic", "header", mime_type="image/heic")
    assert "Send it as a photo" in seen.text
    assert not seen.files("document")


async def test_a_question_goes_to_a_vision_model_only_if_there_is_one(ann, ollama):
    assert "no vision model" in (await ann.send_photo(PHOTO, "what is this?")).text
    assert not ollama.requests

    ollama.models["eyes:latest"] = ["completion", "vision"]
    await ann.send_photo(PHOTO)
    ollama.says("A red and teal flag.")
    assert (await ann.say("what colour is it?")).text == "A red and teal flag."
    (request,) = ollama.requests
    assert request["model"] == "eyes:latest"
    (image,) = request["messages"][-1]["images"]
    assert Image.open(io.BytesIO(base64.b64decode(image))).size == (512, 768)
