"""What only a browser can tell: that a change shows, and what it would break."""

import pytest

from bot.pages.edit.errors import EditError
from tests.pages.editing import WordEditor
from tests.pages.judge import judge
from tests.pages.samples import sample

pytestmark = pytest.mark.needs("chromium", "encoder")


@pytest.mark.parametrize(
    ("page", "said", "check"),
    [
        (
            "garage",
            "make the header yellow",
            "hue(bg('header p')) == 'yellow' && contrast('nav a') > 4.5",
        ),
        ("garage", "dark mode", "['h2', 'h3', 'footer p'].every(e => light(bg(e)) < 0.1)"),
        ("garage", "center the send button", "centred('form button')"),
        (
            "garage",
            "add a search box",
            "($('#search-box').value = 'oil', $('#search-box').dispatchEvent(new "
            "Event('input')), has('Oil') && !has('Brake'))",
        ),
        (
            "florist",
            "navy background",
            "hue(bg('#about')) == 'blue' && contrast('.prices p') > 4.5",
        ),
        (
            "florist",
            "pin the menu",
            "(scrollTo({top: 1200, behavior: 'instant'}), box('nav').top == 0)",
        ),
        ("counter", "make the laps green", "hue(fg('.lap')) == 'green'"),
    ],
)
async def test_a_change_shows_and_harms_nothing(browser, writer, page, said, check):
    edited = await WordEditor(browser, writer).edit(sample(page), said)
    assert await judge(browser, sample(page), edited.html, {"check": check}) == (True, [])


COVERED = """<header style="position: relative"><h1>Hi</h1></header><p>There</p>
<div style="position: absolute; inset: 0; background: linear-gradient(red, pink)"></div>"""


@pytest.mark.parametrize(
    ("html", "said", "why"),
    [
        (COVERED, "make the header blue", "painted over"),
        ("<center><h1>Hi</h1></center>", "centre the title", "no difference"),
        ("<h1>Incomprehensibilities</h1>", "make the title 90px", "off the side"),
        (
            "<p>Hi</p><footer id=f>A</footer><script>f.title = 1</script>",
            "remove the footer",
            "broke the page's script",
        ),
        (
            "<style>footer ~ p { display: none }</style><p>Hi</p><footer>A</footer>",
            "move the footer to the top",
            "“Hi” disappear",
        ),
    ],
)
async def test_a_change_that_fails_its_checks_is_refused(browser, writer, html, said, why):
    with pytest.raises(EditError, match=why):
        await WordEditor(browser, writer).edit(html, said)


async def test_a_page_that_is_too_wide_is_made_to_fit(browser, writer):
    html = "<title>T</title><div style='width: 1200px; padding: 20px'><h1>Wide</h1></div>"
    edited = await WordEditor(browser, writer).edit(html, "it doesn't fit on my phone")
    assert (await browser.inspect(edited.html)).overflow == 0


def add_item(body):
    return f'function addItem() {{ const entry = document.getElementById("entry"); {body} }}'


ADDS = "items.push(entry.value); render();"


@pytest.mark.parametrize(
    ("said", "wrong", "right", "seen"),
    [
        (
            "clear the box when an item is added",
            f"if (!entry.value) return; {ADDS}",
            f'{ADDS} entry.value = "";',
            "the field was empty after use",
        ),
        (
            "when I add an item, don't allow duplicates",
            f"{ADDS} entry.value = '';",
            f"if (items.includes(entry.value)) return; {ADDS}",
            "taken only once",
        ),
        (
            "ask for confirmation before adding an item",
            f'confirm("Sure?"); {ADDS}',
            f'if (!confirm("Sure?")) return; {ADDS}',
            "it asked first",
        ),
        (
            "don't add an item if the box is empty",
            "if (entry) return;",
            f"if (!entry.value) return; {ADDS}",
            "turned down",
        ),
        (
            'when an item is added, alert "Got it"',
            f'{ADDS} alert("Done");',
            f'{ADDS} alert("Got it");',
            "a new message showed",
        ),
    ],
)
async def test_code_counts_only_once_it_is_seen_to_do_what_was_asked(
    browser, writer, ollama, said, wrong, right, seen
):
    ollama.default = add_item(wrong)
    with pytest.raises(EditError, match=r"didn't see|“Add” button|left out"):
        await WordEditor(browser, writer).edit(sample("shopping"), said)
    ollama.says(add_item(right))
    assert seen in (await WordEditor(browser, writer).edit(sample("shopping"), said)).remark


async def test_code_that_cannot_be_confirmed_says_so(browser, writer, ollama):
    ollama.says(add_item("items.unshift(entry.value); render();"))
    edited = await WordEditor(browser, writer).edit(
        sample("shopping"), "when I add an item it goes on top"
    )
    assert edited.summary == "tried a change to the code of addItem"
    assert "Not confirmed" in edited.remark


@pytest.mark.parametrize(
    ("page", "said", "code", "why"),
    [
        (
            "shopping",
            "when I add an item it goes on top",
            add_item("items.push(entry); render();"),
            "no longer showed",
        ),
        (
            "shopping",
            "adding an item should clear the box",
            add_item(f'entry.value = "" + ""; {ADDS}'),
            "no longer showed",
        ),
        (
            "counter",
            "every tap on lap should beep",
            "function increase() { show(); }",
            "with count",
        ),
        (
            "counter",
            "alert me when I reach 4 laps",
            "function increase() { count++; show(); alert(4 - count + ' to go'); }",
            "came at 4",
        ),
        (
            "counter",
            "each tap on lap should add 7",
            "function increase() { count += 2; show(); }",
            "the 7",
        ),
    ],
)
async def test_code_that_runs_but_is_plainly_wrong_is_refused(
    browser, writer, ollama, page, said, code, why
):
    ollama.default = code
    with pytest.raises(EditError, match=why):
        await WordEditor(browser, writer).edit(sample(page), said)


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("if (count >= 4) alert('Done'); count++; show();", "came at 4"),
        ("count++; show(); if (count == 4) confirm('Done');", "asks a question"),
    ],
)
async def test_a_message_must_be_a_message_and_come_at_its_number(
    browser, writer, ollama, body, why
):
    ollama.default, said = f"function increase() {{ {body} }}", "alert me when I reach 4 laps"
    with pytest.raises(EditError, match=why):
        await WordEditor(browser, writer).edit(sample("counter"), said)
    ollama.says("function increase() { count++; show(); if (count == 4) alert('Done'); }")
    assert "came at 4" in (await WordEditor(browser, writer).edit(sample("counter"), said)).remark


async def test_enter_taps_the_button_with_no_model(browser, writer, ollama):
    edited = await WordEditor(browser, writer).edit(
        sample("tips"), "pressing enter should work it out"
    )
    assert (edited.remark, ollama.requests) == ("When I tried it, the Enter key worked.", [])
