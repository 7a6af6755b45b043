import io
import re

import pytest
from PIL import Image

from bot.core.errors import PocketdeskError
from bot.media.photos import prepare_photo
from bot.pages.browser import Browser, find_browser
from bot.pages.photos import place_photos
from tests.pages.samples import sample
from tests.support.files import phone_photo

pytestmark = pytest.mark.needs("chromium")
ONE, OTHER = (prepare_photo(phone_photo((600, 900), colour), 900) for colour in ("teal", "gold"))


@pytest.fixture(scope="module")
async def browser():
    browser = Browser(find_browser(None))
    yield browser
    await browser.aclose()


@pytest.mark.parametrize("name", ["article", "gym", "invitation", "startup"])
async def test_a_second_header_image_replaces_the_first_and_the_words_stay(browser, name):
    first = await place_photos(sample(name), [ONE], "use this as the header image", browser)
    second = await place_photos(first.html, [OTHER], "use this as the banner", browser)
    assert second.summary == "replaced the header image"
    assert second.picture.startswith(b"\xff\xd8")
    assert OTHER.data_url in second.html
    assert ONE.data_url not in second.html
    assert re.sub(r"<img[^>]*>|\s", "", second.html) == re.sub(r"<img[^>]*>|\s", "", sample(name))


async def test_dark_words_turn_light_over_a_background_photo(browser):
    html = "<style>h1{color:#111}</style><header><h1>Pots</h1></header><p>Made by hand.</p>"
    first = await place_photos(html, [ONE], "use this as the background", browser)
    second = await place_photos(first.html, [OTHER], "use this as the background", browser)
    assert '<h1 style="color:#fff">' in second.html
    assert ONE.data_url not in second.html


async def test_a_photo_that_would_stay_hidden_is_not_reported_as_added(browser):
    html = "<style>img{display:none!important}</style><h1>Pots</h1><p>Made by hand.</p>"
    with pytest.raises(PocketdeskError, match="wouldn't show"):
        await place_photos(html, [ONE], "put it at the top", browser)


@pytest.mark.parametrize(
    ("mode", "kind", "becomes"),
    [
        ("RGBA", "PNG", "png"),
        ("P", "GIF", "jpeg"),
        ("CMYK", "JPEG", "jpeg"),
        ("I;16", "PNG", "jpeg"),
    ],
)
def test_only_a_see_through_picture_stays_a_png(mode, kind, becomes):
    saved = io.BytesIO()
    Image.new(mode, (40, 30)).save(saved, kind)
    photo = prepare_photo(saved.getvalue(), 100)
    assert (photo.media_type, photo.width) == (f"image/{becomes}", 40)
