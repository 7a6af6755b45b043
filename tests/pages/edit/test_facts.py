"""Facts given to a page that exists, as typed requests."""

import json

import pytest

from bot.pages.browser import Browser
from bot.pages.compose.page import compose
from bot.pages.edit.editor import Editor
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Ambiguous
from bot.pages.edit.requests import AddPart, RemovePart, ReshapePart, SetWords
from bot.pages.source import Source

THEIRS = """<body><h1>Pell</h1>
<h2>Menu</h2>
{menu}
<h2>Opening hours</h2>
{hours}
<h2>Contact</h2>
<p class="reach"><b>Phone:</b> <a class="on" href="tel:01134960372">0113 496 0372</a></p>
<p><a href="#"><i class="fa-facebook"></i></a></p>
<footer><p>12 Mill Lane, Leeds · Email: <a href="mailto:a@b.example">a@b.example</a></p></footer>
"""
PLAIN = THEIRS.format(menu="<ul><li>Tea – £2</li><li>Cake – £4</li></ul>", hours="<p>Daily 9-5</p>")


@pytest.fixture
def edit(writer):
    async def edited(html, *edits, **more):
        return (await Editor(Browser(None), writer, region="GB").edit(html, edits, **more)).html

    return edited


def texts(html, selector):
    page = Source(html)
    return [page.text(node) for node in page.select(selector)]


@pytest.mark.parametrize(
    ("holder", "row"),
    [
        ("ul", "<li>{} – {}</li>"),
        ("table", '<tr><td class="n">{}</td><td><b>{}</b></td></tr>'),
        ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ("div", '<div class="col"><div><h3>{}</h3>{}</div><a href="#">Buy</a></div>'),
        ("div", "<p>{}: {}</p>"),
    ],
)
async def test_rows_take_the_markup_and_money_of_their_neighbours(edit, holder, row):
    def page(*rows):
        menu = "".join(row.format(*each) for each in rows)
        return THEIRS.format(menu=f"<{holder}>{menu}</{holder}>", hours="")

    html = await edit(
        page(("Tea", "2,50 €"), ("Cake", "4 €")),
        AddPart(new="fish & chips", price="9"),
        SetWords(part="iced tea cake", new="3 euros"),
        picks=[2],
    )
    html = await edit(html, SetWords(part="the cake", new="5"), SetWords(old="tea", new="Chai"))
    rows = ("Chai", "2,50 €"), ("Cake", "5 €"), ("Fish &amp; chips", "9 €")
    assert html == page(*rows, ("Iced tea cake", "3 €"))


async def test_a_name_that_only_resembles_a_row_is_asked_about(edit):
    with pytest.raises(Ambiguous) as doubt:
        await edit(PLAIN, SetWords(part="mint tea", new="£3"))
    assert doubt.value.choices == ["Tea (£2)", "A new row, “mint tea”"]


@pytest.mark.parametrize(
    ("request_", "rows"),
    [
        (SetWords(old="Cake", new="£5"), ["Tea – £2", "Cake – £5"]),
        (SetWords(new="Cake £5"), ["Tea – £2", "Cake – £5"]),
        (SetWords(part="Menu", new="Pie £5"), ["Tea – £2", "Cake – £4", "Pie – £5"]),
    ],
)
async def test_a_price_is_never_taken_for_a_name(edit, request_, rows):
    assert texts(await edit(PLAIN, request_), "li") == rows


async def test_a_long_list_goes_in_at_once_and_can_be_sorted(edit):
    rows = [SetWords(part=f"bun {n}", new=f"£{40 - n}") for n in range(30)]
    html = await edit(await edit(PLAIN, *rows), ReshapePart(words="sort the menu by price"))
    assert texts(html, "li") == ["Tea – £2", "Cake – £4"] + [
        f"Bun {n} – £{40 - n}" for n in reversed(range(30))
    ]


@pytest.mark.parametrize(
    ("holder", "row", "joint"),
    [
        ("table", "<tr><th>{}</th><td>{}</td></tr>", ""),
        ("dl", "<dt>{}:</dt><dd>{}</dd>", ""),
        ("ul", "<li><b>{}</b> <span>{}</span></li>", ""),
        ("p", "{}: {}", "<br>"),
        ("p", "{} {}", ", "),
    ],
)
async def test_one_days_hours_merge_into_the_pages_own_markup(edit, holder, row, joint):
    def page(*rows):
        hours = joint.join(row.format(*each) for each in rows)
        return THEIRS.format(menu="", hours=f"<{holder}>{hours}</{holder}>")

    html = await edit(
        page(("Mon-Fri", "09:00-17:00"), ("Sat", "closed")), SetWords(new="close at 3 on fridays")
    )
    rows = ("Mon–Thu", "09:00–17:00"), ("Friday", "09:00–15:00"), ("Saturday", "Closed")
    assert html == page(*rows)


@pytest.mark.parametrize(
    ("request_", "old", "new"),
    [
        (
            SetWords(fact="whatsapp", new="07700 900123"),
            "0372</a></p>",
            '0372</a></p>\n<p class="reach"><b>WhatsApp:</b> '
            '<a href="https://wa.me/447700900123" class="on">07700 900123</a></p>',
        ),
        (
            SetWords(fact="number", new="+44 20 7946 0533"),
            '01134960372">0113 496 0372',
            '+442079460533">+44 20 7946 0533',
        ),
        (SetWords(fact="fb", new="pell.cafe"), '"#"', '"https://facebook.com/pell.cafe"'),
        (
            SetWords(fact="moved", new="The Old Mill, Hull"),
            "12 Mill Lane, Leeds",
            "The Old Mill, Hull",
        ),
        (
            RemovePart(part="my email", anchor="the address line"),
            ' · Email: <a href="mailto:a@b.example">a@b.example</a>',
            "",
        ),
        (RemovePart(part="the address"), "12 Mill Lane, Leeds · ", ""),
    ],
)
async def test_a_contact_detail_changes_and_nothing_else(edit, request_, old, new):
    assert await edit(PLAIN, request_) == PLAIN.replace(old, new)


async def test_a_second_number_does_not_silently_replace_the_first(edit):
    two = SetWords(fact="phone", new="020 7946 0533"), SetWords(fact="mobile", new="07700 900123")
    assert texts(await edit(PLAIN, *two), ".reach a") == ["020 7946 0533", "07700 900123"]
    with pytest.raises(Ambiguous) as doubt:
        await edit(PLAIN, two[1])
    assert doubt.value.choices == ["Replace 0113 496 0372", "Keep both numbers"]


async def test_a_whatsapp_link_that_rings_is_made_to_open_a_chat(edit):
    html = '<h1>Pell</h1><p><a href="tel:07700900123">Whatsapp</a></p>'
    edited = await edit(html, SetWords(fact="whatsapp link"))
    assert edited == html.replace("tel:0", "https://wa.me/44")


@pytest.mark.parametrize(
    ("request_", "why"),
    [
        (SetWords(fact="email", new="jo at gmail"), "couldn't read “jo at gmail”"),
        (SetWords(fact="date", new="tomorrow"), "the day and the month"),
        (SetWords(fact="instagram"), "What is the Instagram link"),
        (SetWords(fact="hours", new="every day 9am to 5pm"), "already gives those hours"),
    ],
)
async def test_a_fact_that_cannot_be_used_says_why(edit, request_, why):
    with pytest.raises(EditError, match=why):
        await edit(PLAIN, request_)


async def test_the_model_may_write_no_offer_into_a_page(edit, ollama):
    ollama.default = "Get a full groom for £4 this week."
    with pytest.raises(EditError, match="£4"):
        await edit(PLAIN, AddPart(part="a note that welcomes people", words="add a note"))
    ollama.default = "<p>Half price on Mondays</p>"
    with pytest.raises(EditError, match="made up"):
        await edit(PLAIN, AddPart(part="a ribbon", words="add a ribbon"))


async def test_given_facts_replace_the_samples_and_reach_the_head(edit, writer, ollama):
    ollama.default = "Come and see us, we would love to meet you all there."
    html = (await compose(writer, "page for our fair with tickets, hours and contact", str)).html
    html = await edit(
        html,
        SetWords(new="Saturday, March 13, 2027, from 12pm to 4pm"),
        SetWords(fact="address", new="410 Alder Avenue, Dayton"),
        SetWords(part="Adults", new="£12"),
        SetWords(fact="email", new="fair@oak.example"),
        SetWords(fact="hours", new="sat 12-4"),
    )
    assert "sample" not in html.partition("<main>")[2].lower()
    html = await edit(html, SetWords(new="the 21st"), SetWords(old="Dayton", new="Xenia"))
    assert texts(html, ".when") == ["Sunday, March 21, 2027 · 12pm to 4pm"]
    page = Source(html)
    data = json.loads(page.inner(page.select("script")[0]))
    assert (data["startDate"], data["offers"][0]["price"]) == ("2027-03-21T12:00", "12")
    assert "Dayton" not in html
    assert "query=410+Alder+Avenue%2C+Xenia" in html
