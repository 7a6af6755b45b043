import base64

import pytest

from tests.pages.samples import sample

BAKERY, GARAGE, COUNTER = map(sample, ("bakery", "garage", "counter"))
chromium = pytest.mark.needs("chromium")


@pytest.fixture
async def no_browser(desk, tmp_path):
    await desk.restart(browser=tmp_path / "none")


async def upload(person, html):
    await person.send_document("page.html", html.encode())


def html_of(seen):
    return seen.document.data.decode()


async def test_a_colour_needs_neither_model_nor_browser(no_browser, ann, ollama):
    await upload(ann, BAKERY)
    seen = await ann.say("make the header blue")
    assert html_of(seen) == BAKERY.replace(
        "header { background: #8a4b20", "header { background: #1d4ed8"
    )
    assert "Made the header blue." in seen.text
    assert "checked only its source" in seen.text
    assert ollama.requests == []
    assert html_of(await ann.say("undo")) == BAKERY


@chromium
async def test_an_edit_comes_with_a_picture_and_can_be_followed_up(ann):
    await upload(ann, BAKERY)
    seen = await ann.say("make the title bigger")
    assert "h1 { font-size: 40px;" in html_of(seen)
    assert len(seen.files("photo")) == 1
    assert "h1 { font-size: 36px;" in html_of(await ann.say("a bit less"))


async def test_an_ambiguous_part_is_asked_about_even_across_a_restart(no_browser, desk, ann):
    await upload(ann, GARAGE)
    seen = await ann.say("make the button green")
    assert seen.buttons == ["“Book a slot” button", "“Send” button", "All 2"]
    await desk.restart()
    question = seen[-1]
    data = question.button("“Send” button").data
    assert "closed" in (await ann.forge(data[:-1] + "9", question)).toast
    assert "button.cta-button { background: #15803d; }" in html_of(await ann.tap("“Send” button"))
    assert question.buttons == []
    assert "closed" in (await ann.forge(data, question)).toast


async def test_an_answer_about_an_older_page_changes_nothing(no_browser, ann):
    await upload(ann, GARAGE)
    await ann.say("make the button green")
    await ann.say("remove the footer")
    seen = await ann.tap("All 2")
    assert "has changed" in seen.text
    assert seen.files("document") == []


async def test_what_could_not_be_done_is_said(no_browser, desk, ann):
    await upload(ann, BAKERY)
    seen = await ann.say("remove the testimonials")
    assert "couldn't find “the testimonials”" in seen.text
    assert "still version 1" in seen.text
    assert (await desk.last_turn()).status == "failed"
    seen = await ann.say("make the footer green and the sidebar red")
    assert "Made the footer green." in seen.text
    assert "Not done: “the sidebar red”" in seen.text


async def test_the_model_sees_one_text_of_a_huge_page_and_no_photo(no_browser, ann, ollama):
    photo = base64.b64encode(bytes(range(256)) * 5000).decode()
    html = sample("catalogue").replace("<main>", f'<main><img src="data:image/png;base64,{photo}">')
    await upload(ann, html)
    ollama.says('Sure! Here is the new text:\n"Wood & wonder, 1 < 2"')
    seen = await ann.say("make the tagline catchier")
    assert html_of(seen) == html.replace(
        "We sell things made of wood", "Wood &amp; wonder, 1 &lt; 2"
    )
    assert len(ollama.prompt) < 500


@pytest.mark.parametrize(
    ("answer", "end", "told"),
    [
        ("Fresh bread every morning", "stop", "no better words"),
        ("Bread so fresh that", "length", "cut off"),
        ("<h1>Crumb</h1><!-- other sections unchanged -->", "stop", "no usable words"),
        ("Fresh bread, only $2", "stop", "changed a price"),
    ],
)
async def test_a_bad_answer_keeps_the_page(no_browser, ann, ollama, answer, end, told):
    await upload(ann, BAKERY)
    for _ in range(2):
        ollama.says(answer, end=end)
    seen = await ann.say("make the tagline funnier")
    assert told in seen.text
    assert seen.files("document") == []


@pytest.mark.parametrize("said", ["write a better tagline", "make the tagline funnier"])
async def test_the_old_words_with_a_tail_are_not_a_rewording(no_browser, ann, ollama, said):
    await upload(ann, BAKERY)
    ollama.says("Fresh bread every morning, just for you")
    ollama.says("Wake up to a warm loaf")
    assert "<p>Wake up to a warm loaf</p>" in html_of(await ann.say(said))


async def test_a_whole_page_rewrite_must_keep_every_word(no_browser, ann, ollama):
    await upload(ann, BAKERY)
    ollama.says(BAKERY.replace("<footer>12 Mill Lane</footer>", ""))
    assert (
        "“12 Mill Lane” disappear"
        in (await ann.say("change the page: restructure its markup")).text
    )
    ollama.says(BAKERY.split("<section")[0] + "<!-- other sections unchanged --></body></html>")
    assert (
        "a comment stands where" in (await ann.say("change the page: restructure its markup")).text
    )
    wrapped = BAKERY.replace("</header>", "</header><main>").replace("<footer>", "</main><footer>")
    ollama.says(f"Here you go:\n```html\n{wrapped}```")
    assert html_of(await ann.say("change the page: restructure its markup")) == wrapped.strip()


@chromium
async def test_new_code_is_tried_out_before_it_is_kept(ann, ollama):
    await upload(ann, COUNTER)
    ollama.says("```js\nfunction decrease() {\n    cuont--;\n    show();\n}\n```")
    ollama.says("```js\nfunction decrease() {\n    count -= 1;\n    show();\n}\n```")
    request = "change the app so the count can't go below zero"
    assert "behaved just as before" in (await ann.say(request)).text
    assert "function increase" not in ollama.prompt
    ollama.says("```js\nfunction decrease() {\n    if (count > 0) count--;\n    show();\n}\n```")
    assert html_of(await ann.say(request)) == COUNTER.replace("count--", "if (count > 0) count--")


async def test_questions_are_answered_without_a_new_version(no_browser, desk, ann, ollama):
    await upload(ann, BAKERY)
    assert "brown (#8a4b20)" in (await ann.say("what colour is the header?")).text
    assert "Georgia" in (await ann.say("what font is that")).text
    assert ollama.requests == []
    ollama.says("It is closed on Mondays.")
    seen = await ann.say("why would the page put people off on a Monday?")
    assert "closed on Mondays" in seen.text
    assert "Tue to Sun" in ollama.prompt
    assert seen.files("document") == []
    assert (await desk.last_turn()).route == "chat"


async def test_a_group_members_900_commas_are_refused(no_browser, desk, ann):
    bob = desk.person(2, "Bob")
    club = await desk.group("Club", ann, bob)
    greeting = club.sent[-1]
    sent = await ann.at(club).send_document("page.html", GARAGE.encode(), reply_to=greeting)
    seen = await bob.at(club).say("remove the " + ", " * 900 + "x", reply_to=sent[-1])
    assert "didn't follow" in seen.text and "The page is unchanged" in seen.text
