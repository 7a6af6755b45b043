"""Parts that are known by a label, a list or a box, and new ones made like their neighbours."""

import re

import pytest

from bot.pages.browser import Browser
from bot.pages.edit.editor import Editor
from bot.pages.edit.errors import EditError
from bot.pages.edit.requests import AddPart, LinkPart, MovePart, RemovePart, SetWords, SwapParts

MENU = '<nav><a href="index.html" class="active">Home</a><a href="news.html">News</a></nav>'
TILE = '<div class="tile"><p>{}</p><p>{}</p></div>'
CARD = """<div class="card"><img src="{0}.jpg"><h3>{0} {1}</h3><p>{2}</p>
<a class="btn" href="#">Book</a></div>"""
PAGE = f"""<body>{MENU}{MENU}
<header><h1>Fenwick Forge?</h1><p>Gates · Railings · Repairs</p></header>
<section id="figures"><h2>Figures</h2>
{TILE.format(12, "Anvils")}{TILE.format(7, "Hammers")}</section>
<section><h2>Smiths</h2>
{CARD.format("Ida", "Barclay", "Master")}{CARD.format("Bo", "Lind", "Striker")}
</section>
<section><h2>Write</h2><p class="lead">We answer on weekdays - most of the time.</p><form>
<div><label for="who">Full name</label><input id="who" type="text"><i>A name is needed</i></div>
<div><label for="tel">Phone number</label><input id="tel" type="tel"></div></form></section>
<footer><div>© Forge · <a href="#">Privacy</a> <a href="#">Terms</a> <a href="#">Help</a></div>
</footer></body>"""


@pytest.fixture
def edit(writer):
    return lambda *edits: Editor(Browser(None), writer).edit(PAGE, edits)


@pytest.mark.parametrize(
    ("request_", "has", "lacks"),
    [
        (SetWords(part="hammers", new="9"), "<p>9</p><p>Hammers", "<p>7<"),
        (SetWords(part="Ida", new="Barkley"), "Ida Barkley", "Barclay"),
        (SetWords(part="Bo", new="Bo Ek"), ">Bo Ek<", "Lind"),
        (SetWords(part="Bo's job", new="Farrier"), "Bo Lind</h3><p>Farrier", "Striker"),
        (RemovePart(part="Privacy and Terms", anchor="the bottom"), "Help", "Privacy|Terms"),
        (RemovePart(part="railings"), "Gates · Repairs", "Railings"),
        (RemovePart(part='"most of the time"'), "weekdays.<", "most of"),
        (RemovePart(part="the question mark", anchor="the title"), "Fenwick Forge<", "Forge\\?"),
        (RemovePart(part="News", anchor="the menu"), "Home", "News"),
        (RemovePart(part="phone number", words="don't ask for it"), "Full name", "Phone"),
        (LinkPart(part="the Book buttons", link="book.html"), 'href="book.html"', '"#">Book'),
        (LinkPart(part="Help", link="the figures section"), '"#figures">Help', '"#">Help'),
        (SwapParts(part="the two cards"), "Striker[^§]*Master", "Master[^§]*Striker"),
        (MovePart(part="Bo", place="at the top of", anchor="the crew"), "Bo.jpg[^§]*Ida", "§"),
        (
            AddPart(new="Shop", place="below", anchor="Home", link="shop.html"),
            'Home</a><a href="shop.html" class="">Shop</a>',
            'active">Shop',
        ),
        (
            AddPart(part="a company field", place="below", anchor="full name", words="a field"),
            '"company">Company</label><input type="text" id="company"[^>]*></div>\\s*<div><label',
            "needed[^§]*needed",
        ),
        (
            AddPart(new="Do call.", place="at the end of", anchor="the paragraph about weekdays"),
            "time. Do call.</p>",
            "<p>Do",
        ),
    ],
)
async def test_the_page_gets_just_that(edit, ollama, request_, has, lacks):
    edited = await edit(request_)
    assert re.search(has, edited.html) and not re.search(lacks, edited.html)
    assert "⚠️" not in edited.remark and not ollama.requests


async def test_a_thing_with_nothing_to_copy_is_not_called_done(edit):
    edited = await edit(AddPart(part="another podcast", new="Sparks"))
    assert "Not confirmed: I found nothing like it to copy" in edited.remark


async def test_a_link_that_leads_nowhere_is_refused(edit):
    with pytest.raises(EditError, match="couldn't read “the moon” as the link"):
        await edit(LinkPart(part="Help", link="the moon"))
