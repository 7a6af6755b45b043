import pytest

from storage import drafts

BAKERY = "make a landing page for my bakery Crumb with a menu and an faq"
APP = "<!DOCTYPE html>\n<html><head><title>Clicker</title></head><body>\n{}\n</body></html>"
WORKS = "<button onclick='add()'>0</button><script>function add() { document.title++ }</script>"
BROKEN = WORKS.replace("function add", "function plus")


async def stored(desk, ann):
    async with desk.session() as db:
        (draft, *_) = await drafts.in_chat(db, ann.id)
        return await drafts.version(db, draft)


@pytest.mark.needs("chromium")
async def test_a_page_arrives_as_a_picture_and_the_stored_bytes(ann, desk):
    seen = await ann.say(BAKERY)
    assert [message.file.kind for message in seen] == ["photo", "document"]
    assert seen.document.name == "crumb.html"
    assert seen.document.data == (await stored(desk, ann)).page.content
    assert seen.buttons == ["Undo", "Versions", "Close"]
    for words in ("Warm from the oven", "Sourdough", "we deliver by bike"):
        assert words.encode() in seen.document.data
    assert "fill in: prices" in seen.text
    assert "contact details" in seen.text


async def test_each_question_names_the_subject_and_carries_no_earlier_answer(ann, ollama):
    await ann.say(BAKERY)
    prompts = [request["messages"] for request in ollama.requests]
    assert len(prompts) == 5
    assert all("bakery" in prompt[-1]["content"] for prompt in prompts)
    assert "Warm from the oven" not in str(prompts)
    assert prompts[3][:-1] == prompts[4][:-1]  # so the second reply finds its start in the cache


async def test_invented_prices_and_numbers_never_reach_the_page(ann, ollama):
    ollama.says("Call 020 7946 0123 today")
    ollama.says("Bread worth waking for")
    ollama.says("Baking since 1984. We mill our own flour. Write to us at hi@crumb.com.")
    ollama.says("Our award-winning loaves took a decade.")
    ollama.says("1. Sourdough - Slow and tangy - $7.50\n2. Rye ($6) - Dark\n3. Bun - Sticky")
    page = (await ann.say("make a page for my bakery Crumb with a menu")).document.data.decode()
    for invented in ("7946", "1984", "hi@crumb", "7.50", "$6", "award"):
        assert invented not in page
    for kept in ("Bread worth waking for", "We mill our own flour.", "Slow and tangy"):
        assert kept in page


@pytest.mark.parametrize("rubbish", ["", "{}", "I'm sorry, I can't help.", APP.format(WORKS)])
async def test_a_model_that_writes_rubbish_is_reported(ann, ollama, rubbish):
    ollama.default = rubbish
    seen = await ann.say(BAKERY)
    assert "no usable words for: About, Menu, FAQ" in seen.text
    assert b"sorry" not in seen.document.data
    assert b"<script>" not in seen.document.data


async def test_without_a_model_no_draft_is_made(ann, ollama):
    await ollama.stop()
    seen = await ann.say(BAKERY)
    assert not seen.files("document")
    assert seen.buttons == ["Retry"]
    assert "No drafts yet" in (await ann.say("/drafts")).text


async def test_progress_names_the_section_and_stop_ends_the_work(ann, desk, ollama):
    ollama.says("Warm from the oven")
    stalled = ollama.stalls("We bake")
    ann.raw.say(BAKERY)
    await ann.sees("“About” (2 of 4)")
    await ann.tap("Stop")
    await stalled.closed.wait()
    assert "No drafts yet" in (await ann.say("/drafts")).text


async def test_markup_in_a_request_stays_text(ann):
    seen = await ann.say('make a page for my shop called "<img src=x onerror=alert(1)>"')
    assert b"<img" not in seen.document.data
    assert b"&lt;img src=x" in seen.document.data


async def test_an_overlong_request_is_refused_at_once(ann, ollama):
    seen = await ann.say("make a page for my bakery. " + "It is very nice. " * 236)
    assert "4,000 characters" in seen.text
    assert not ollama.requests


async def test_many_pages_are_offered_as_one(ann, ollama):
    seen = await ann.say("make 4 separate pages for my bakery: home, menu, gallery and contact")
    assert not seen.files("document")
    assert not ollama.requests
    page = (await ann.tap("one page")).document.data.decode()
    assert all(f'<section id="{name}">' in page for name in ("menu", "gallery", "contact"))
    assert "<h1>Our bakery</h1>" in page


async def test_the_last_answer_becomes_a_page_word_for_word(ann, ollama):
    ollama.says("Otters hold hands.\n\n## Diet\n- crabs & <urchins>\n\n![x](https://x.example/a)")
    await ann.say("tell me about otters")
    page = (await ann.say("turn that into a page")).document.data.decode()
    assert len(ollama.requests) == 1
    for part in ("<h1>Otters</h1>", "<h2>Diet</h2>", "<li>crabs &amp; &lt;urchins&gt;</li>"):
        assert part in page
    assert "<img" not in page


async def test_a_quoted_message_becomes_the_page(ann):
    await ann.say("Picnic plan\n\nMeet at the gate at 11. Bring £5.")
    seen = await ann.say("turn this into a page", reply_to=ann.said)
    assert seen.document.name == "picnic-plan.html"
    assert "Meet at the gate at 11. Bring £5." in seen.document.data.decode()


async def test_that_with_nothing_before_it_is_explained(ann):
    assert "no earlier answer" in (await ann.say("turn that into a page")).text


async def test_an_app_loses_its_chatter_and_fences(ann, ollama):
    ollama.says(f"Sure! Here it is:\n```html\n{APP.format(WORKS)}\n```\nEnjoy!")
    seen = await ann.say("make a clicker game")
    page = seen.document.data.decode()
    assert page.startswith("<!DOCTYPE html>")
    assert page.endswith("</html>")
    assert WORKS in page
    assert "viewport" in page
    assert "incomplete" not in seen.text


async def test_a_cut_off_app_is_continued(ann, ollama):
    whole = APP.format(WORKS)
    ollama.says(whole[:120], end="length")
    ollama.says(whole[100:])
    seen = await ann.say("make a clicker game")
    assert seen.document.data.decode().endswith(whole[whole.index("<body>") :])
    assert "incomplete" not in seen.text


@pytest.mark.parametrize("how", ["tap", "say"])
async def test_an_app_that_stays_cut_off_is_labelled_and_can_be_repaired(ann, desk, ollama, how):
    whole = APP.format(WORKS)
    for piece in (whole[:120], whole[120:125], whole[125:130]):
        ollama.says(piece, end="length")
    seen = await ann.say("make a clicker game")
    assert "incomplete" in seen.text
    assert len(ollama.requests) == 3
    assert (await desk.last_turn()).status == "failed"

    ollama.says(whole[130:])
    seen = await (ann.tap("Repair") if how == "tap" else ann.say("fix it"))
    assert "Repaired the page" in seen.text
    assert WORKS in seen.document.data.decode()
    assert seen.buttons == ["Undo", "Versions", "Close"]


@pytest.mark.needs("chromium")
async def test_an_error_that_only_a_press_shows_is_repaired(ann, ollama):
    ollama.says(APP.format(BROKEN))
    ollama.says("```js\nfunction add() { document.title += 1 }\n```")
    seen = await ann.say("make a clicker game")
    assert "add is not defined" in ollama.prompt
    assert b"document.title += 1" in seen.document.data
    assert "incomplete" not in seen.text


@pytest.mark.needs("chromium")
async def test_repairs_are_bounded_and_a_failed_one_changes_nothing(ann, desk, ollama):
    ollama.default = APP.format(BROKEN)
    seen = await ann.say("make a clicker game")
    assert len(ollama.requests) == 3
    assert "incomplete: its script fails (ReferenceError" in seen.text

    ollama.default = "I fixed it!"
    assert "couldn't repair it" in (await ann.tap("Repair")).text
    assert (await stored(desk, ann)).number == 1


async def test_an_answer_with_no_page_makes_no_draft(ann, ollama):
    ollama.says("Games are fun.")
    seen = await ann.say("make a snake game")
    assert "without a page" in seen.text
    assert seen.buttons == ["Retry"]


async def test_send_appears_once_there_is_a_group(ann, desk):
    await desk.group("Family", ann)
    assert "Send" in (await ann.say(BAKERY)).buttons
