"""The page and the whole message settle, and check, what the reader marked."""

import pytest

from bot.pages.browser import Browser
from bot.pages.edit.editor import Editor
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Ambiguous
from bot.pages.edit.requests import AddPart, Edit, RemovePart, Restyle, SetWords
from bot.pages.source import Source

PLAN = """<div class="plan"><h3>{}</h3><p><span>${}</span> <span>/ mo.</span></p>
<ul><li>{} seats</li><li>2GB storage</li></ul><a class="btn" href="#">Choose</a></div>"""
JOB = """<div class="entry"><p class="years">{}</p><p class="post">{}</p><p class="firm">{}</p>
<p class="town">York</p></div>"""
PAGE = f"""<body><nav><a href="#">Home</a><a href="#">About</a><a href="#">Shop</a></nav>
<header><h1>Come On Over</h1><p>Made in the north</p><img src="img/apple-store.png"></header>
<section><h2>Plans</h2>{PLAN.format("Solo", 4, 1)}{PLAN.format("Crew", 9, 5)}</section>
<section><h2>Experience</h2>{JOB.format("2019 - 2022", "Line Cook", "Tansy Hotel")}
{JOB.format("2016 - 2019", "Kitchen Intern", "Wren Bistro")}</section>
<section><h2>Cakes</h2><ul><li>Carrot cake</li><li>Plum tart</li></ul><p>Ref: AB-12</p></section>
<footer><p>© Your Website 2023</p></footer></body>"""


@pytest.fixture
def edit(writer):
    async def edited(*edits, **more):
        return await Editor(Browser(None), writer).edit(PAGE, edits, **more)

    return edited


def text_of(edited):
    page = Source(edited.html)
    return page.text(page.body)


@pytest.mark.parametrize(
    ("request_", "old", "new"),
    [
        (Edit(words="Crew has 8 seats now"), "5 seats", "8 seats"),
        (AddPart(new="9GB storage", words="the solo plan gets 9GB storage"), "2GB", "9GB"),
        (Edit(words="at Tansy I was made Senior Line Cook"), "Line Cook", "Senior Line Cook"),
        (Edit(words="wren bistro was 2015 to 2019"), "2016 - 2019", "2015 - 2019"),
        (Edit(words="Made in the north should say Made to last"), "in the north", "to last"),
        (SetWords(part="Crew", new="$12", words="Crew is going up to $12"), "$9", "$12"),
        (SetWords(part="Tansy", new="Head Line Cook", words="…"), "Line Cook", "Head Line Cook"),
        (SetWords(part="Ref", new="CD-34", words="Ref is CD-34"), "AB-12", "CD-34"),
        (
            SetWords(old="On Over", new="Hi", words="Come On Over should be Hi"),
            "Come On Over",
            "Hi",
        ),
        (SetWords(part="the name in the footer", new="Pell"), "Your Website", "Pell"),
        (
            SetWords(
                old="Plum tart",
                new="Best pie",
                words="Plum tart is Best pie ever",
                marks={"": ["ever"]},
            ),
            "Plum tart",
            "Best pie ever",
        ),
        (
            Edit(words="change York to Hull for the Tansy job"),
            "Tansy Hotel York",
            "Tansy Hotel Hull",
        ),
        (RemovePart(part="the Home and About links"), "Home" + "About", ""),
        (
            RemovePart(part="the internship", words="remove the internship"),
            " 2016 - 2019 Kitchen Intern Wren Bistro York",
            "",
        ),
    ],
)
async def test_only_the_words_that_are_meant_change(edit, ollama, request_, old, new):
    page = Source(PAGE)
    assert text_of(await edit(request_)) == page.text(page.body).replace(old, new, 1).strip()
    assert ollama.requests == []


async def test_a_picture_is_known_by_its_file(edit):
    edited = await edit(RemovePart(part="the Apple Store badge"))
    assert "<img" not in edited.html
    assert "I took “the Apple Store badge” to mean" in edited.remark


async def test_a_new_entry_takes_the_given_words_line_by_line(edit):
    new = "Porter at Elm Inn, Leeds, 2014 - 2016"
    edited = await edit(AddPart(part="a job", new=new, words=f"add a job: {new}"))
    assert "York 2014 - 2016 Porter Elm Inn Leeds Cakes" in text_of(edited)


async def test_the_item_that_is_named_in_passing_settles_which(edit):
    edited = await edit(SetWords(part="the button", new="Go", words="for Crew the button says Go"))
    assert "1 seats 2GB storage Choose" in text_of(edited)
    assert "5 seats 2GB storage Go" in text_of(edited)


@pytest.mark.parametrize(
    ("request_", "lost"),
    [
        (RemovePart(part="the lemon tart", words="remove the lemon tart"), "Plum tart"),
        (RemovePart(part="Plum tart", words="Plum tart is our favourite"), "Plum tart"),
        (SetWords(part="the footer", new="Hi", words="at Tansy, the footer is Hi"), "Website"),
    ],
)
async def test_words_are_not_lost_on_a_doubtful_reading(edit, request_, lost):
    with pytest.raises(Ambiguous) as asked:
        await edit(request_)
    assert lost in asked.value.choices[-1]
    assert lost not in (await edit(request_, picks=[len(asked.value.choices) - 1])).html


@pytest.mark.parametrize(
    "request_",
    [
        RemovePart(part="the first plan", words="only keep the first plan"),
        SetWords(old="Crew", new="Team and cost $3", words="Crew should be Team and cost $3"),
    ],
)
async def test_a_reading_that_its_words_speak_against_is_not_followed(edit, request_):
    with pytest.raises(EditError, match="didn't follow"):
        await edit(request_)


@pytest.mark.parametrize(
    ("request_", "doubt"),
    [
        (Restyle(part="the chef at the top", style="smaller"), "I guessed that “the chef"),
        (Restyle(part="the footer", style="red", words="footer red for Tansy"), "“Tansy Hotel”"),
        (SetWords(part="title", new="Hi", words="title is Hi, with Big Bakes"), "“Big Bakes”"),
    ],
)
async def test_words_that_went_unused_are_named(edit, request_, doubt):
    remark = (await edit(request_)).remark
    assert "Not confirmed" in remark
    assert doubt in remark


async def test_a_figure_that_a_script_keeps_is_not_rewritten_as_text(writer):
    html = '<h1>Tap</h1><p id="score">Score: 0</p><script>score.textContent = 1</script>'
    with pytest.raises(EditError, match="didn't follow"):
        await Editor(Browser(None), writer).edit(html, [Edit(words="a hit should score 5")])
