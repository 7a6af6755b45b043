"""Pages whose looks come from a linked sheet, and which differ between phones and computers."""

import pytest

from bot.model.profile import Findings, Score
from bot.pages.assets import Assets
from bot.pages.browser import PHONE_WIDTH, WIDE_WIDTH
from bot.pages.edit.editor import Editor
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Ambiguous
from bot.pages.edit.requests import MovePart, RemovePart, Restyle, SetWords
from bot.pages.outline import Outline
from bot.pages.page import look_at
from bot.pages.target import find
from tests.pages.judge import judge
from tests.pages.samples import FIXTURES, sample
from tests.support.trust import PASSED

pytestmark = pytest.mark.needs("chromium")
PAGE = sample("template")


@pytest.fixture(scope="module")
def site(browser):
    return browser.serving(Assets(files={"template.css": (FIXTURES / "template.css").read_bytes()}))


@pytest.fixture
def edit(site, writer):
    async def run(request, html=PAGE, **more):
        return await Editor(site, writer, series="template").edit(html, [request], **more)

    return run


async def test_parts_are_found_by_what_people_call_them(site):
    outline = Outline(await look_at(PAGE, site))
    for phrase, starts in {
        "the big writing at the top": ["Paddle"],
        "the line above the title": ["Since"],
        "the website logo": ["Tidewater"],
        "the grey strip in the middle": ["Closed"],
        "the black bar at the bottom": ["©"],
        "the grey text under Routes": ["Three"],
        "the three boxes": ["Ines", "Tom", "Mei"],
        "the middle card": ["Tom"],
        "the card with the bird watcher": ["Mei"],
        "the menu links": ["Guides", "Shop"],
        "the instagram link": [""],
        "the purple strip": [],
        "the card with the plumber": [],
    }.items():
        nodes = [node for target in find(outline, phrase) for node in target.nodes]
        assert [outline.source.text(node).partition(" ")[0] for node in nodes] == starts, phrase


@pytest.mark.parametrize(
    ("request_", "on_a_phone", "on_a_computer"),
    [
        (Restyle(part="the footer", style="lighter"), "light(bg('footer')) > 0.04", ""),
        (Restyle(part="the text under Routes", style="darker"), "fg('#routes p')[0] < 100", ""),
        (
            Restyle(part="the title", style="bigger"),
            "px('.headline') == 44",
            "px('.headline') == 100",
        ),
        (
            Restyle(part="the title", style="bit big", words="the title is a bit big"),
            "px('.headline') < 35",
            "",
        ),
        (Restyle(part="the menu", style="yellow"), "contrast('nav a') > 4", "contrast('li a') > 4"),
        (Restyle(part="the menu links", style="bold"), "", "css('li a', 'fontWeight') == 700"),
        (Restyle(style="swap the blue for green"), "hue(bg('.card .btn')) == 'green'", ""),
        (
            Restyle(part="the title", style="smaller", screen="phone"),
            "px('.headline') < 35",
            "px('.headline') == 80",
        ),
        (
            Restyle(part="the footer", style="white", screen="wide"),
            "light(bg('footer')) < 0.1 && contrast('footer p') > 4.5",
            "light(bg('footer')) == 1 && contrast('footer p') > 4.5",
        ),
        (RemovePart(part="the cards", screen="phone"), "!has('Ines')", "has('Ines')"),
        (
            Restyle(part="the buttons", style="green", keep="the top one"),
            "hue(bg('.card .btn')) == 'green' && hue(bg('header .btn')) == 'blue'",
            "",
        ),
        (
            Restyle(part="everything", style="italic", keep="the footer"),
            "css('h2', 'fontStyle') == 'italic' && css('footer p', 'fontStyle') == 'normal'",
            "",
        ),
        (RemovePart(part="the guides", keep="Mei"), "has('Mei Tan') && !has('Ines')", ""),
        (RemovePart(part="Ines", anchor="the guides"), "$$('.col').length == 2 && has('Tom')", ""),
        (RemovePart(part="Shop", anchor="the menu"), "has('the shop')", "$$('li').length == 1"),
        (
            RemovePart(part="the Profile button", scope="on all of them"),
            "!has('Profile') && has('Book')",
            "",
        ),
        (
            MovePart(part="Mei", place="before", anchor="Ines"),
            "above('~Mei', '~Ines') && $$('.col > .card').length == 3",
            "",
        ),
        (MovePart(part="the sidebar"), "", "box('.col-side').left < box('.col-main').left"),
        (SetWords(old="Shop", new="Store"), "has('the shop')", "has('Store')"),
        (
            SetWords(part="Ines", new="Head Instructor", words="Ines is Head Instructor now"),
            "has('Ines Moura') && has('Head Instructor') && !has('Senior')",
            "",
        ),
        (SetWords(part="the three boxes", new="A, B and C"), "$$('h3').map(says) == 'A,B,C'", ""),
    ],
)
async def test_an_edit_is_right_at_both_widths(edit, site, request_, on_a_phone, on_a_computer):
    html = (await edit(request_)).html
    loses = "" if isinstance(request_, RemovePart | SetWords) else "(?!)"
    for check, width in ((on_a_phone, PHONE_WIDTH), (on_a_computer, WIDE_WIDTH)):
        if check:
            assert await judge(site, PAGE, html, {"check": check, "loses": loses}, width) == (
                True,
                [],
            )


@pytest.mark.parametrize(
    ("request_", "why"),
    [
        (SetWords(part="the title", new="Hi", screen="phone"), "one kind of screen"),
        (
            Restyle(part="the buttons", style="red", keep="the gondola"),
            "couldn't find “the gondola”",
        ),
        (RemovePart(part="Ines", anchor="the footer"), "couldn't find"),
        (SetWords(old="Routes", new="Trips", part="the footer"), "not in the footer"),
    ],
)
async def test_a_qualifier_that_cannot_be_met_stops_the_edit(edit, request_, why):
    with pytest.raises(EditError, match=why):
        await edit(request_)


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
async def test_only_an_edit_that_makes_a_page_too_wide_is_refused(edit, direction):
    start = f"<!doctype html><html dir={direction}><body style='overflow: hidden'>"
    with pytest.raises(EditError, match="off the side"):
        await edit(
            Restyle(part="the title", style="90px"), f"{start}<h1>Incomprehensibilities</h1>"
        )
    wide = f"<html dir={direction}><table><tr>{'<td>Dutch</td>' * 14}</tr></table>"
    edited = await edit(SetWords(old="Dutch", new="Spanish", scope="everywhere"), wide)
    assert edited.html == wide.replace("Dutch", "Spanish")


async def test_a_long_table_is_drawn_in_part_and_edited_whole(edit):
    rows = "".join(f"<tr><td>Item {n}x</td><td>Dutch</td></tr>\n" for n in range(1500))
    html = f"<!doctype html><table><tr><th>Name</th><th>Language</th></tr>\n{rows}</table>"
    assert "#1d4ed8" in (await edit(Restyle(part="the header", style="blue"), html)).html
    assert "Dutch" not in (await edit(SetWords(old="Dutch", new="Irish"), html)).html
    edited = await edit(RemovePart(part="Item 700x", words="remove Item 700x"), html)
    assert edited.html == html.replace("<tr><td>Item 700x</td><td>Dutch</td></tr>\n", "")


async def probed(writer, score):
    found = Findings(
        reading_speed=30, writing_speed=8, always_thinks=False, requests=score, instructions=score
    )
    (await writer._engine.described()).adopt(found)


def choosing(words):
    def answer(request):
        outline = request["messages"][0]["content"].splitlines()
        return f'{{"part": "{next(line for line in outline if words in line).split()[0]}"}}'

    return answer


async def test_the_model_names_a_part_that_the_host_cannot_find(edit, writer, ollama):
    await probed(writer, PASSED)
    ollama.default = choosing("Closed in January")
    edited = await edit(Restyle(part="the winter warning notice", style="red"))
    assert "I took “the winter warning notice” to mean" in edited.remark
    assert "Closed in January" in edited.remark
    assert ollama.requests[-1]["messages"][-1]["content"] == "the winter warning notice"


async def test_the_models_choice_is_not_removed_without_a_question(edit, writer, ollama):
    await probed(writer, PASSED)
    ollama.default, request = choosing("Closed in January"), RemovePart(part="the winter warning")
    with pytest.raises(Ambiguous) as asked:
        await edit(request)
    assert "Closed in January" in asked.value.choices[-1]
    ollama.default = choosing("Routes")  # The answer holds, though the model now says otherwise.
    edited = await edit(request, picks=[len(asked.value.choices) - 1])
    assert "Closed in" not in edited.html
    assert "seal colony" in edited.html


@pytest.mark.parametrize(("score", "calls"), [(PASSED, 1), (Score(of=1), 0)])
async def test_none_or_a_weak_model_leaves_the_part_unfound(edit, writer, ollama, score, calls):
    await probed(writer, score)
    ollama.default = '{"part": "none"}'
    with pytest.raises(EditError, match="couldn't find “the gondola”"):
        await edit(Restyle(part="the gondola", style="red"))
    assert len(ollama.requests) == calls
