import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.pages.compose.plan import MOST_SECTIONS, plan_page
from bot.pages.compose.render import render_page
from bot.pages.compose.request import read_request
from bot.pages.compose.subject import subject_of
from bot.pages.facts import facts_in


def planned(request):
    return plan_page(read_request(request))


def rows(request, section_id):
    (section,) = [each for each in planned(request).sections if each.id == section_id]
    return [(item.title, item.aside) for item in section.items]


@pytest.mark.parametrize(
    ("request_", "title", "theme"),
    [
        ("a site for my ramen shop Kumo with a menu", "Kumo", "noir"),
        (
            "Could you create an elegant website for Petal & Stem, a florist?",
            "Petal & Stem",
            "elegant",
        ),
        ('landing page for "Bean There" coffee shop', "Bean There", "warm"),
        ("gym website called IRONWORKS", "IRONWORKS", "bold"),
        ("I run a pottery studio in Bath called Mud & Fire. Make me a site", "Mud & Fire", "warm"),
        ("Wedding invitation: Priya & Rahul, 14.02.2027", "Priya & Rahul", "elegant"),
        ("make a page for my Italian restaurant", "Our Italian restaurant", "warm"),
        ("page for Lost Sheep Coffee", "Lost Sheep Coffee", "warm"),
        ("page for our habit app in purple", "Our habit app", "violet"),
        ("make a page about octopuses", "Octopuses", "paper"),
        ("make a website", "Welcome", "ocean"),
        ("I'm a vet in Hull, make a site for my surgery Good Paws", "Good Paws", "sunny"),
        ("page for Tock, a bike repair shop, with reviews", "Tock", "sunny"),
        ("page for Fern House, our holiday cottage, with amenities", "Fern House", "garden"),
    ],
)
def test_title_and_theme(request_, title, theme):
    plan = planned(request_)
    assert (plan.title, plan.theme) == (title, theme)


@pytest.mark.parametrize(
    ("request_", "headings"),
    [
        ("site for Kumo with a menu, faq and reviews", ["Menu", "FAQ", "Reviews", "Get in touch"]),
        ("a menu for Luigi's with starters, mains and desserts", ["Starters", "Mains", "Desserts"]),
        ("page for Kumo with a section about parking", ["About", "Parking", "Get in touch"]),
        ("site with a gallery and contact for my cafe", ["About", "Gallery", "Contact"]),
        (
            "page for Kumo with a menu and directions: 9 Elm Road",
            ["About", "Menu", "Directions", "Get in touch"],
        ),
        ("one page listing 5 plants that are safe with cats", ["The list"]),
    ],
)
def test_named_sections_keep_their_names_and_order(request_, headings):
    assert [each.heading for each in planned(request_).sections] == headings


def test_prices_stay_with_their_items():
    request = "page for my cafe, open Tue-Sat 9am-6pm, fish and chips £8, tea is £1.50 and pie £4"
    assert rows(request, "menu") == [("Fish and chips", "£8"), ("Tea", "£1.50"), ("Pie", "£4")]
    assert rows(request, "hours") == [("Tue–Sat", "9am–6pm")]


def test_a_pasted_menu_keeps_its_courses():
    request = "make a menu for Luna\nDrinks:\n- latte 3.50\nCakes:\n- carrot cake 4"
    assert rows(request, "menu") == [("Latte", "3.50")]
    assert rows(request, "menu-2") == [("Carrot cake", "4")]


def test_an_event_gets_its_schedule_and_its_remarks():
    request = "page for our fair, June 3. 10am parade, 4pm raffle. Dress code: hats. no dogs"
    assert rows(request, "schedule") == [("Parade", "10am"), ("Raffle", "4pm")]
    assert rows(request, "details") == [
        ("June 3", "When"),
        ("Place and address", "Where"),
        ("Hats", "Dress code"),
        ("No dogs", ""),
    ]


def test_only_what_was_not_given_is_a_sample():
    assert [each.to_fill_in for each in planned("page for Kumo with hours").sections][-2:] == [
        "opening hours",
        "contact details",
    ]
    page = render_page(planned("page for Kumo, call 01904 555012"))
    assert 'href="tel:01904555012"' in page
    assert "example.com" not in page


def test_sections_past_the_limit_are_named():
    names = [f"topic{letter}" for letter in "abcdefghijklmn"]
    plan = planned(f"page for Kumo. sections: {', '.join(names)}")
    assert plan.left_out == [name.capitalize() for name in names[MOST_SECTIONS:]]


FACTS = [
    *("$4.50", "£1,200", "18 kr", "€9/month", "Saturday 14 March", "June 12, 2027", "7:30pm"),
    *("9am-5pm", "14 Orchard Lane", "+49 151 2345678", "(217) 555-0142", "jo@example.org"),
]
FRAMES = ["{}", "tickets {}", "we meet {}", "note: {}", "rsvp {}", "add {}", "it is {} for kids"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(["page for Kumo", "party invitation", "cv for Jo Park", "article about bees"]),
    st.lists(
        st.tuples(
            st.sampled_from([", ", ". ", " and ", " with ", "\n", "; ", ": "]),
            st.sampled_from(FRAMES),
            st.sampled_from(FACTS),
        ),
        max_size=5,
    ),
)
def test_every_given_fact_reaches_the_page_exactly(opening, details):
    request = opening + "".join(joint + frame.format(fact) for joint, frame, fact in details)
    body = render_page(planned(request)).partition("<body>")[2]
    shown = html.unescape(re.sub(r"<[^>]*>", "", body))
    assert [fact for *_, fact in details if fact not in shown] == []


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [*FACTS, *',:.()\n"<', "with", "and", "menu", "page", "for", "called", "Jo"]
        )
        | st.text(max_size=4)
    ).map(" ".join)
)
def test_any_text_gives_a_page_with_unique_ids(request_):
    ids = re.findall(r'<\w+[^>]* id="([^"]*)"', render_page(planned(request_)))
    assert len(ids) == len(set(ids)) > 1


@pytest.mark.parametrize("text", ["sun cream", "you may come", "1941-2026", "a 30 min walk"])
def test_ordinary_words_are_no_facts(text):
    assert facts_in(text) == []


def test_a_job_after_a_name_is_no_section_and_a_label_may_close_a_list_of_sections():
    plan = planned("cv for Al Roy, maths teacher, with skills")
    assert (plan.eyebrow, [each.id for each in plan.sections]) == (
        "Maths teacher",
        ["about", "skills", "contact"],
    )
    plan = planned("page for our fair, with what to bring and contact: jo@example.org")
    assert {"bring", "contact"} <= {each.id for each in plan.sections}


@pytest.mark.parametrize(
    ("request_", "named", "unnamed"),
    [
        ("site for Crumb, a bakery in York", "Crumb, a bakery in York", "a bakery in York"),
        ("portfolio for Al Roy, illustrator", "Al Roy, an illustrator", "an illustrator"),
        ("wedding page for Jo and Sam", "Jo and Sam’s wedding", "Jo and Sam’s wedding"),
        ("recipe page for onion soup", "onion soup", "onion soup"),
        ("recipe page for an onion tart", "onion tart", "onion tart"),
        (
            "page for Rota, scheduling software",
            "Rota, scheduling software",
            "scheduling software",
        ),
        ("site for Pell Joinery in Hull", "Pell Joinery in Hull", "Pell Joinery in Hull"),
    ],
)
def test_the_subject_fits_into_a_question(request_, named, unnamed):
    subject = subject_of(read_request(request_))
    assert (subject.named, subject.unnamed) == (named, unnamed)
