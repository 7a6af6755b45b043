"""A page gets its name and its facts from people who talk as they please."""

import pytest

from bot.pages.edit.statements import rows_in
from bot.pages.source import Source
from tests.skills.drafts.test_facts import texts
from tests.skills.drafts.test_sites import changed, pages_of


@pytest.fixture
async def kim(desk, ann, tmp_path):
    await desk.restart(browser=tmp_path / "no-browser", timezone="Europe/London")
    return ann


@pytest.fixture
async def trader(kim):
    await kim.say("make a page for my bike repair shop Cog")
    await kim.say("Prices: one wheel £9, both wheels £16, gear tune £18")
    await kim.say("open tues to fri 9am-5pm")
    return kim


@pytest.fixture
async def club(kim):
    await kim.say(
        "Our choir needs a site. We're the Vale Singers. Pages: home, dues, concerts, contact"
    )
    await kim.tap("Build")
    return kim


@pytest.mark.parametrize(
    ("said", "header", "headings"),
    [
        (
            "hiya i do cat sitting and need a little page with my rates on, "
            "business is called Purr Pals",
            ["Cat sitting", "Purr Pals"],
            ["About", "Rates", "Get in touch"],
        ),
        (
            "Hello, please make web page for our school fundraiser. "
            "Its name is Soup Night at Elm Park",
            ["School fundraiser", "Soup Night at Elm Park"],
            ["About", "The details", "What to expect", "Get in touch"],
        ),
        (
            "So I just started a cake stall called Tier & Tin and really need a little website lol",
            ["Cake stall", "Tier & Tin"],
            ["About", "Menu", "Get in touch"],
        ),
        (
            "I'm a wedding singer, not good with computers. Could I have a website? "
            "Velvet Jo Sings. I'll send photos later",
            ["Wedding singer", "Velvet Jo Sings"],
            ["About", "What we do", "Get in touch"],
        ),
    ],
)
async def test_the_talk_around_a_request_stays_off_the_page(kim, said, header, headings):
    seen = await kim.say(said)
    assert (texts(seen, ".eyebrow, h1"), texts(seen, "h2")) == (header, headings)


async def test_a_detail_in_a_chatty_request_is_kept_and_other_talk_is_named(kim):
    seen = await kim.say(
        "hi, can you make a page for my stall Pip, cash only, my son set me up here"
    )
    assert texts(seen, "#details li p") == ["Cash only"]
    assert "left these words off the page: “my son set me up here”" in seen.text


async def test_praise_is_answered_by_the_host_and_the_page_stays_in_hand(trader, ollama):
    asked = len(ollama.requests)
    for praise in ("Very nice, the other traders will like it", "not bad at all mate"):
        seen = await trader.say(praise)
        assert seen.text.startswith("Glad you like it.")
    assert len(ollama.requests) == asked
    assert "0113 496 0111" in texts(await trader.say("ring 0113 496 0111"), "#contact")[0]


async def test_praise_with_an_order_is_not_only_thanked(trader):
    assert "Glad" not in (await trader.say("lovely, now make the title bigger")).text


async def test_real_prices_take_the_place_of_a_made_up_offer(kim):
    assert texts(await kim.say("make a page for my bike repair shop Cog"), "#services .card")
    seen = await kim.say("puncture £9, gear tune £18")
    assert texts(seen, "#services h3") == ["Puncture", "Gear tune"]


async def test_an_offer_that_was_edited_stays(kim):
    await kim.say("make a page for my bike repair shop Cog")
    await kim.say('change "All butter" to "While you wait"')
    seen = await kim.say("puncture £9, gear tune £18")
    assert "While you wait" in texts(seen, "#services")[0]


@pytest.mark.parametrize(
    ("said", "rows"),
    [
        ("fridays i finish at 2pm now", ["Tue–Thu 9am–5pm", "Friday 9am–2pm"]),
        ("sorry 6pm close not 5", ["Tue–Fri 9am–6pm"]),
        ("we don't open on Fridays any more", ["Tue–Thu 9am–5pm", "Friday Closed"]),
    ],
)
async def test_one_end_of_the_hours_changes(trader, said, rows):
    assert texts(await trader.say(said), ".hours tr") == rows


async def test_a_price_goes_up_by_a_step_in_the_row_of_that_whole_name(trader):
    seen = await trader.say("both wheels has gone up by £3")
    assert texts(seen, ".price") == ["£9", "£19", "£18"]


async def test_a_new_name_is_everywhere_and_a_sentence_goes_with_its_subject(trader):
    await trader.say('add a line saying "All prices include parts."')
    seen = await trader.say("change the name to Chainring")
    assert "Cog" not in texts(seen, "body")[0]
    assert texts(seen, ".prices + p") == ["All prices include parts."]


async def test_an_event_gets_its_venue_and_its_tickets(kim):
    await kim.say("make a page for our quiz night")
    await kim.say("at the Ship Hotel, 52 Marine Parade, Whitby YO21 3PU")
    await kim.say("Postcode is YO21 3PX sorry")
    seen = await kim.say("Tickets: adults £5, under 5s free")
    assert texts(seen, "#details a") == ["the Ship Hotel, 52 Marine Parade, Whitby YO21 3PX"]
    assert texts(seen, "#tickets li") == ["Adults £5", "Under 5s Free"]


async def test_each_fact_goes_to_the_page_where_it_belongs(club):
    pages = {}
    for said, page in [
        ("Membership is £90 for adults, £45 for students and £140 for couples", None),
        ("That's in the Parish Centre, 6 Weir Road, Stroud", "contact.html"),
        ("Easter Voices 27 March 2027 and Summer Songs 19 June 2027", "concerts.html"),
        ("We rehearse Wednesdays 7.30pm to 9.30pm", "contact.html"),
        ("Wednesday rehearsal now starts at 7", "contact.html"),
        ("Take out the couples rate, nobody ever used it", "dues.html"),
        ("drop students from the prices", "dues.html"),
    ]:
        seen = await club.say(said)
        assert not page or changed(pages, seen) == [page], said
        pages = pages_of(seen)
    shown = {name: Source(html) for name, html in pages.items()}
    rows = {
        n: [s.text(row) for row in s.select(".prices li, tr, article")] for n, s in shown.items()
    }
    assert rows == {
        "index.html": [],
        "dues.html": ["Adults £90"],
        "concerts.html": ["Easter Voices 27 March 2027", "Summer Songs 19 June 2027"],
        "contact.html": ["Wednesday 7pm–9:30pm"],
    }
    assert shown["index.html"].select("main p")


async def test_dictated_words_take_the_place_of_sample_ones(kim):
    await kim.say("make a 3 page website for Vale Singers: home, history, contact")
    await kim.tap("Build")
    seen = await kim.say('History page text: "We began in a barn."')
    page = Source(pages_of(seen)["history.html"])
    assert [page.text(node) for node in page.select("main p")] == ["We began in a barn."]


async def test_a_club_is_heard_in_its_own_words(kim):
    seen = await kim.say(
        "Hi, coach at Elm Judo Club here. "
        "Can you set us up a site with home, shows and contact pages?"
    )
    assert "3 linked pages: Home, Shows and Contact" in seen.text
    await kim.tap("Build")
    await kim.say("club nights are Tuesday evenings 7-9")
    await kim.say("Shows: Spring Open 17 April 2027, Winter Cup 10 July 2027")
    await kim.say("Spring Open has been pushed back to 1 May")
    seen = await kim.say('Shows page should say "Anyone may come along and watch."')
    shows, contact = (Source(pages_of(seen)[f"{name}.html"]) for name in ("shows", "contact"))
    assert [shows.text(node) for node in shows.select("h1, main li, main p")] == [
        *("Elm Judo Club", "Spring Open 1 May 2027", "Winter Cup 10 July 2027"),
        "Anyone may come along and watch.",
    ]
    assert [contact.text(row) for row in contact.select("tr")] == ["Tuesday 7pm–9pm"]


async def test_an_events_date_time_and_prices_are_not_taken_for_each_other(kim):
    await kim.say("make a page for our quiz night")
    await kim.say("Date is 27 March 2027 and timing is 1pm to 4pm")
    await kim.say("Tickets £4 in advance or £6 on the door")
    await kim.say("RSVP to Anil on 07700 900146 by 20 March")
    seen = await kim.say("ends at 5 not 4")
    assert texts(seen, ".when") == ["27 March 2027 · 1pm to 5pm"]
    assert texts(seen, ".prices li") == ["In advance £4", "On the door £6"]


async def test_putting_it_up_is_publishing(trader):
    seen = await trader.say("That'll do. Put it up where folks can see it")
    assert "POCKETDESK_PUBLISH_TO" in seen.text


async def test_an_occasion_and_its_date_make_one_row(club):
    seen = await club.say(
        "Under Concerts, kindly list the Spring Gala on 16 May 2027 and the Carol Night on 18 "
        "December 2027."
    )
    page = Source(pages_of(seen)["concerts.html"])
    assert [page.text(node) for node in page.select("h3")] == ["Spring Gala", "Carol Night"]


async def test_second_thoughts_and_a_quoted_line_are_for_the_page(trader, ollama):
    await trader.say("gear tune is £30 now")
    assert "£30" not in (await trader.say("No, is too much. Undo this")).document.data.decode()
    seen = await trader.say('Put please this phrase "You need not bring your own tools."')
    assert "You need not bring your own tools." in seen.document.data.decode()


async def test_a_price_belongs_to_the_name_after_its_for(club):
    seen = await club.say(
        "Dues run £40 for adults, £15 for students, and £60 for couples, and a taster is £3."
    )
    page = Source(pages_of(seen)["dues.html"])
    rows = [page.text(node) for node in page.select(".prices li")]
    assert rows == ["Adults £40", "Students £15", "Couples £60", "Taster £3"]


@pytest.mark.parametrize(
    "said", ["Trim £9 for men, shave £6, wash £3", "£5 for tea, toast, soup £4, pie £6"]
)
def test_prices_whose_names_are_uncertain_are_not_paired(said):
    assert rows_in(said) == []


async def test_an_added_row_may_have_a_number_in_its_name(trader):
    seen = await trader.say("Add a tandem for two at £24!")
    assert texts(seen, ".prices li")[3:] == ["Tandem for two £24"]


async def test_a_sentences_first_word_does_not_beat_a_name(kim):
    seen = await kim.say(
        "Serving people so I'll be brief. Shoe repair shop, Sole Co. One page with prices please"
    )
    assert texts(seen, ".eyebrow, h1") == ["Shoe repair shop", "Sole Co."]


async def test_a_site_keeps_its_name_when_its_pages_are_listed_later(kim):
    await kim.say(
        "Hello, I'm president of the Larch Rowing Club and the members voted for a website. "
        "We'd like Home, Events, Membership, and Contact, so four pages."
    )
    home = Source(pages_of(await kim.tap("Build"))["index.html"])
    assert [home.text(node) for node in home.select("h1")] == ["Larch Rowing Club"]
    assert "like Home" not in home.text(home.body)
