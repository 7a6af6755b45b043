"""The facts of a first message, and what the page then tells other programs."""

import json
from contextlib import aclosing

import pytest

from bot.pages.browser import Browser, find_browser
from bot.pages.compose import answers, themes
from bot.pages.compose.opening import kinds
from bot.pages.compose.page import compose
from bot.pages.compose.plan import plan_page
from bot.pages.compose.request import read_request
from bot.pages.contacts import ASK_COUNTRY
from bot.pages.source import Source
from tests.pages.compose.test_page import EVERYTHING
from tests.support.axe import serious_faults


def given_rows(request, region=""):
    plan = plan_page(read_request(request, region))
    items = (item for each in plan.sections for item in each.items if not item.is_sample)
    return plan.title, {f"{item.title}|{item.aside}" for item in items}


@pytest.mark.parametrize(
    ("request_", "title", "rows"),
    [
        (
            "need a site for my barbers Sal's Chair trim £14 fade £17 open tue-sat 9-6 "
            "call 0113 496 0372",
            "Sal's Chair",
            ["Trim|£14", "Fade|£17", "Tue–Sat|9am–6pm", "0113 496 0372|Phone"],
        ),
        (
            "Morning! Jo sent me. I'd like a website for my dog walking business, Tails. I charge "
            "$15 for a short walk and $25 for a hike. We are insured. My insta is @tails.walks",
            "Tails",
            [
                *("Short walk|$15", "Hike|$25", "We are insured|", "@tails.walks|Instagram"),
            ],
        ),
        (
            "website for Raj's Tiffin\nMenu:\nThali - 120\nLassi - 40\nTimings: 11am to 3pm daily\n"
            "Call/WhatsApp +91 98765 43210\nAddress: Lake View Complex",
            "Raj's Tiffin",
            [
                *("Thali|₹120", "Lassi|₹40", "Every day|11am–3pm", "+91 98765 43210|Phone"),
                *("+91 98765 43210|WhatsApp", "Lake View Complex|Where"),
            ],
        ),
        (
            "page for Fern cafe, est 2015, 14 hill street bath ba1 2qt. closed sundays and bank "
            "holidays. buns £3 each or 4 for £10, tea 2",
            "Fern",
            [
                *("Est 2015|", "14 Hill Street Bath BA1 2QT|Where", "Sunday|Closed"),
                *("Closed bank holidays|", "Buns|£3 each or 4 for £10", "Tea|£2"),
            ],
        ),
        (
            "page for Rollo. knots (6) $5, ovens from 12. mon-sat 8 til 6. tel 614 555 0188 we "
            "deliver to Bexley",
            "Rollo",
            [
                *("Knots (6)|$5", "Ovens|from $12", "Mon–Sat|8am–6pm"),
                *("614 555 0188|Phone", "We deliver to Bexley|"),
            ],
        ),
        (
            "page for our fair on 12 June at Oak School. tickets £3 adults £1 kids",
            "Our fair",
            ["12 June|When", "Oak School|Where", "Adults|£3", "Kids|£1"],
        ),
        (
            "page for yoga with Lena, classes mon 6-7pm and thursday 7-8pm",
            "Yoga with Lena",
            ["Classes mon 6-7pm and thursday 7-8pm|"],
        ),
    ],
)
def test_every_fact_has_its_row_and_there_is_no_other(request_, title, rows):
    assert given_rows(request_) == (title, set(rows))


async def test_the_nail_studio_gets_its_name_a_price_list_and_a_whatsapp_button(writer):
    composed = await compose(
        writer,
        "nail studio Polished by Ana, gel manicure 30, acrylics 45, in Leeds, book on whatsapp "
        "07700 900123. i hate computers",
        str,
    )
    page = Source(composed.html)
    assert composed.title == "Polished by Ana"
    assert [*map(page.text, page.select(".prices li"))] == ["Gel manicure £30", "Acrylics £45"]
    assert page.select("a.button[href='https://wa.me/447700900123']")
    assert "tel:" not in composed.html
    assert composed.caveats[-2:] == [
        "I left these words off the page: “i hate computers”.",
        "The WhatsApp link opens a chat with +44 7700 900123.",
    ]


@pytest.mark.parametrize(
    ("details", "region", "chat"),
    [
        ("whatsapp 0491 570 156", "AU", "61491570156"),
        ("whatsapp +44 (0)7700 900123", "US", "447700900123"),
        ("phone +1 407 555 0163, whatsapp 407 555 0164", "", "14075550164"),
        ("whatsapp 07700 900123", "US", None),
        ("whatsapp 07700 900123", "", None),
    ],
)
async def test_a_whatsapp_numbers_country_is_known_or_asked_for(writer, details, region, chat):
    composed = await compose(writer, f"page for Kumo, {details}", str, region)
    links = {a.get("href") for a in Source(composed.html).select("a[href*='wa.me']")}
    assert links == ({f"https://wa.me/{chat}"} if chat else set())
    assert (ASK_COUNTRY in " ".join(composed.caveats)) == (not chat)


async def test_the_head_says_what_was_given_and_no_sample(writer):
    request = 'page for "Tea </script> & Co" with hours, scone £3, pot £2, 9 Elm Road'
    page = Source((await compose(writer, request, str)).html)
    data = json.loads(page.inner(page.select("script")[0]))
    assert (data["name"], data["address"]) == ("Tea </script> & Co", "9 Elm Road")
    assert [(o["name"], o["price"], o["priceCurrency"]) for o in data["makesOffer"]] == [
        ("Scone", "3", "GBP"),
        ("Pot", "2", "GBP"),
    ]
    assert data.keys().isdisjoint({"email", "telephone", "openingHoursSpecification"})
    assert page.select("meta[property='og:title']")[0].get("content") == data["name"]
    assert page.select("meta[name=description]")[0].get("content").startswith(data["name"])


@pytest.mark.parametrize(
    "claim", ["20% off your first visit", "We are open late", "Here seven days a week", "Open 24/7"]
)
def test_the_model_may_promise_no_offer_or_hours(claim):
    assert not answers.Known("page for Kumo").allows(f"{claim}, so come by.")


@pytest.mark.needs("chromium", "npm", "registry")
async def test_axe_finds_no_serious_fault_in_any_kind_or_theme(writer):
    facts = "tea £2, open mon-fri 9-5, whatsapp +447700900123, 9 Elm Road, 3 May 2027"
    everything = (await compose(writer, f"{EVERYTHING}, {facts}", str)).html
    pages = {name: themes.switch_theme(everything, name) for name in themes.theme_names()}
    for name, kind in kinds().items():
        request = f"a {kind.words.split()[0].replace('_', ' ')} for Paris"
        assert read_request(request).kind.sections == kind.sections
        pages[name] = (await compose(writer, request, str)).html
    unlabelled = "<html><body><input><img src='data:,'></body></html>"
    browser = Browser(find_browser(None), time_limit=300)
    async with aclosing(browser), browser.visit(unlabelled) as tab:
        assert await serious_faults(tab)
        for name, page in pages.items():
            await tab.page.set_content(page)
            assert await serious_faults(tab) == [], name
