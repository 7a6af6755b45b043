import pytest

from bot.core.errors import ModelError
from bot.pages.browser import Browser, find_browser
from bot.pages.colours import parse_colour
from bot.pages.compose import answers, themes
from bot.pages.compose.opening import kinds
from bot.pages.compose.page import compose, new_section
from bot.pages.compose.section import Section, designs
from bot.pages.compose.subject import Subject
from bot.pages.compose.words import Copywriter

EVERYTHING = (
    "page for Donaudampfschifffahrtsgesellschaft with about, features, menu, skills, schedule, "
    "gallery, steps, tips, reviews, faq, hours and a contact form. "
    "a.very.long.address.that.never.breaks@subdomain.example.org"
)
READ_ON = {
    "text": ("bg", "surface", "soft"),
    "muted": ("bg", "surface", "soft"),
    "accent": ("bg", "surface", "soft"),
    "on-button": ("button",),
    "hero-text": ("hero-bg",),
}


@pytest.mark.parametrize("name", themes.theme_names())
def test_every_theme_has_aa_contrast(name):
    values = themes.properties(name)
    assert values.keys() == themes.properties("warm").keys()
    for ink, papers in READ_ON.items():
        for paper in papers:
            assert parse_colour(values[ink]).contrast(parse_colour(values[paper])) >= 4.5, (
                ink,
                paper,
            )


@pytest.mark.needs("chromium")
async def test_every_layout_fits_a_phone_in_every_theme_and_needs_nothing_outside(writer):
    page = (await compose(writer, EVERYTHING, lambda _: None)).html
    assert not [sign for sign in ("<script>", "src=", "url(", "@import", "<link") if sign in page]
    browser = Browser(find_browser(None), time_limit=120)
    try:
        async with browser.visit(page) as tab:
            for name in themes.theme_names():
                await tab.page.set_content(themes.switch_theme(page, name))
                assert (await tab.inspect()).overflow == 0, name
    finally:
        await browser.aclose()


async def test_switching_the_theme_back_restores_every_byte(writer):
    page = (await compose(writer, "page for my bakery", lambda _: None)).html
    dark = themes.switch_theme(page, "midnight")
    assert themes.theme_of(dark) == "midnight"
    assert themes.switch_theme(dark, "warm") == page


@pytest.mark.parametrize("kind", kinds())
async def test_every_section_can_be_asked_for_on_every_kind_of_page(writer, ollama, kind):
    subject = Subject("Tock, a clock shop", "a clock shop")
    copywriter = Copywriter(writer, "", kinds()[kind], subject)
    ollama.default = (
        "1. Is it a clock? Yes - it ticks all day and all night, as every good clock does."
    )
    await copywriter.tagline("Tock")
    for design in filter(lambda design: design.ask, designs().values()):
        await copywriter.fill(Section(design, "Heading", count=1))
    assert len(ollama.requests) > 10
    assert all("clock shop" in each["messages"][-1]["content"] for each in ollama.requests)


@pytest.mark.parametrize(
    "answer",
    ["1. Rye - Good bread\n2. Bun - Good bread", "1. Rye - Rye is nice\n2. Bun - Buns are nice"],
)
def test_descriptions_that_say_nothing_are_dropped(answer):
    found = answers.items(answer, False, "cards", answers.Known(""))
    assert [(item.title, item.text) for item in found] == [("Rye", ""), ("Bun", "")]


async def test_a_short_list_says_that_it_is_short(writer):
    composed = await compose(writer, "one page listing 4 boats", lambda _: None)
    assert composed.caveats == ["“The list” has 2 of 4 items."]


@pytest.mark.parametrize(
    ("wish", "section_id", "words"),
    [
        ("add an FAQ at the end", "faq-2", "Do boats sail?"),
        ("add a section about parking", "parking", "<h2>Parking</h2>"),
        ("add prices: tea £2, cake £4", "pricing", "£4"),
        ("add opening hours: Mon-Fri 9-5", "hours", "9am–5pm"),
        ("add a contact section with jo@example.org", "contact", "mailto:jo@example.org"),
        ("add a location section, 14 Orchard Lane", "location", "14 Orchard Lane"),
    ],
)
async def test_one_more_section(writer, wish, section_id, words):
    added = await new_section(writer, wish, "Kumo - Noodles", taken_ids=["faq"])
    assert added.id == section_id
    assert words in added.html


async def test_a_section_without_words_is_not_added(writer, ollama):
    ollama.default = "{}"
    with pytest.raises(ModelError, match="no usable words"):
        await new_section(writer, "add an FAQ", "Kumo")


@pytest.mark.parametrize(
    "answer",
    [
        "1. Rye - Dark and dense\n2. Bun - Sticky",
        "Sure! Here are two:\n\n- **Rye**: dark and dense.\n- **Bun**: sticky.",
        '1) "Rye" – Dark and dense ($4)\n2) "Bun" – Sticky',
        "1. Rye\n   - Dark and dense\n2. Bun\n   - Sticky",
        "Rye: Dark and dense\nBun: Sticky",
    ],
)
def test_lists_are_read_in_any_usual_format(answer):
    found = answers.items(answer, False, "cards", answers.Known(""))
    assert [(item.title, item.text) for item in found] == [
        ("Rye", "Dark and dense"),
        ("Bun", "Sticky"),
    ]


def test_sentences_lose_the_quotation_marks_around_them():
    (kept,) = answers.prose('"Come and play with us." Bring a hat.', False, answers.Known(""))
    assert kept.title == "Come and play with us. Bring a hat."


def test_a_cut_off_sentence_is_dropped():
    (kept,) = answers.prose("We bake by hand daily. Come and tas", True, answers.Known(""))
    assert kept.title == "We bake by hand daily."


@pytest.mark.parametrize(
    "sentence",
    [
        "We have served the town for over a decade.",
        "Our award-winning team is here.",
        "Both cuts together cost $30.",
        "Join us, in two warm sentences.",
        "This response is short.",
        "Come and touch our moon rock.",
        "I write website text.",
    ],
)
def test_boasts_prices_and_echoes_of_the_prompt_are_dropped(sentence):
    known = answers.Known(
        "a barber, haircut $30", prompts="You write website text.\nMoon rock - Touch it"
    )
    (kept,) = answers.prose(f"We cut hair with care. {sentence}", False, known)
    assert kept.title == "We cut hair with care."


@pytest.mark.parametrize(
    "said", ["Good bread.", "Bread rises when yeast from the air eats all of its salt."]
)
def test_a_headline_is_neither_a_label_nor_a_lecture(said):
    assert not answers.tagline(said, False, answers.Known(""), "")


@pytest.mark.parametrize(("is_small", "text"), [(True, ""), (False, "A castle with a castle")])
def test_only_a_small_models_repeats_are_taken_for_babble(is_small, text):
    known = answers.Known("", is_small=is_small)
    (found,) = answers.items("1. Keep - A castle with a castle", False, "prices", known)
    assert (found.title, found.text) == ("Keep", text)


TREES = "a page listing 2 garden trees"


async def test_a_description_is_found_under_a_shortened_name(writer, ollama):
    ollama.says("1. Crabapple\n2. Rowan")
    ollama.says("1. Rowan - Red berries\n2. Crab - Pink blossom")
    page = (await compose(writer, TREES, str)).html
    assert page.index("Crabapple") < page.index("Pink blossom") < page.index("Rowan")


async def test_a_list_that_stays_bare_is_described_one_by_one(writer, ollama):
    for _ in range(3):
        ollama.says("1. Crabapple\n2. Rowan")
    ollama.says("A crabapple is a small tree with pink blossom, making it ideal.")
    ollama.says("The rowan is a slim tree with red berries.")
    page = (await compose(writer, TREES, str)).html
    assert ">A small tree with pink blossom<" in page
    assert ">A slim tree with red berries<" in page


async def test_a_short_list_is_asked_for_again_with_other_examples(writer, ollama):
    ollama.says("1. Birch-birch - Pale bark\n2. Rowan - Red berries")
    ollama.says("1. Maple - Autumn colour\n2. Rowan - Red berries")
    assert "Autumn colour" in (await compose(writer, TREES, str)).html
    first, second = ollama.requests
    assert first["messages"][1] != second["messages"][1]
    assert second["options"]["temperature"] == 0


async def test_a_sight_that_the_model_makes_up_as_it_goes_is_left_out(writer, ollama):
    ollama.says("Canals and quiet squares.")
    sights = "1. The Belfry - Bells\n2. Grand Zorp - A palace\n3. Old Harbour - Guild houses"
    ollama.says(sights, doubts="Zorp")
    page = (await compose(writer, "travel guide to Ghent with sights", str)).html
    assert "The Belfry" in page
    assert "Old Harbour" in page
    assert "Zorp" not in page
    assert len(ollama.requests) == 4  # The headline, the list, and each sight that is kept.


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Waterzooi is a creamy Flemish stew, first made in 1300.", "A creamy Flemish stew"),
        ("It is a Flemish stew made with fish, and with gravel.", "A Flemish stew made with fish"),
        (
            "It is a traditional Flemish sweet and sour stew.",
            "A traditional Flemish sweet and sour",
        ),
        ("Go and try it!", "Stew"),
    ],
)
async def test_each_dish_is_explained_alone_and_only_the_gist_is_kept(writer, ollama, said, kept):
    ollama.says("Canals and quiet squares.")
    ollama.says("1. Waterzooi - Stew\n2. Cuberdon - A sweet")
    ollama.says(said)
    page = (await compose(writer, "travel guide to Ghent with food and tips", str)).html
    assert f">{kept}" in page
    assert "gravel" not in page
    assert "Cuberdon is, for Ghent" in ollama.prompt


async def test_reviews_are_asked_for_one_at_a_time_and_never_repeat(writer, ollama):
    ollama.default = "I love how my clock keeps time again."
    added = await new_section(writer, "add 3 reviews", "Tock - a clock shop")
    asks = {request["messages"][-1]["content"] for request in ollama.requests}
    assert (len(asks), added.html.count("keeps time")) == (3, 1)


def test_descriptions_that_all_open_alike_are_dropped():
    answer = "1. Taps - Keep it dry\n2. Pipes - Keep it safe\n3. Tanks - Keep it warm"
    found = answers.items(answer, False, "cards", answers.Known(""))
    assert [item.text for item in found] == ["", "", ""]


async def test_a_halting_headline_gives_way_to_a_fluent_one(writer, ollama):
    ollama.says("Purple hours taste sideways", doubts="Purple hours sideways")
    ollama.says("Clocks mended with care")
    page = (await compose(writer, "page for my clock shop", str)).html
    assert "Clocks mended with care" in page
    assert "Purple hours" not in page
