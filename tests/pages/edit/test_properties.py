import random
import re
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.pages.browser import Browser
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Ambiguous
from bot.pages.page import Page
from tests.pages.editing import WordEditor
from tests.pages.samples import sample

pytestmark = pytest.mark.needs("encoder")
quick = settings(
    derandomize=True,
    max_examples=30,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
oddities = st.lists(
    st.sampled_from(
        [
            *[
                "\r\n",
                "\n",
                "\t",
                "<!-- <h2>Old</h2> -->",
                "<P CLASS=a>é😀&amp;&nbsp;</P>",
                "<br/>",
            ],
            *["<ul><li>one<li>two</ul>", "<img alt='a>b'>", "<script>let a = '<h2>';</script>"],
        ]
    ),
    max_size=6,
).map("".join)
rules = st.lists(
    st.sampled_from(
        [
            *["\r\n", "/* h2 { color: red } */", "p{margin:0}", "a::after{content:'}'}"],
            *["@media (min-width:50em){p{color:#333}}", "b{background:url(data:,a;b)}"],
        ]
    ),
    max_size=5,
).map("".join)


@quick
@given(oddities, oddities, rules, rules, st.text("abc <>&é😀", min_size=1).filter(str.strip))
async def test_bytes_outside_the_target_stay(writer, above, below, first, last, words):
    def page(colour="#222", section="<section><h2>Old news</h2></section>"):
        style = f"<style>{first}h2{{color:{colour}}}{last}</style>"
        return f"<!doctype html>{style}<h1>Top</h1>{above}<hr>{section}{below}"

    edit = WordEditor(Browser(None), writer).edit
    assert (await edit(page(), "make the h2 navy")).html == page(colour="navy")
    assert (await edit(page(), "remove the old news section")).html == page(section="")
    new = (await edit(page(), f'change "Old news" to "x{words}x"')).html
    head, tail = page().split("Old news")
    assert new.startswith(head)
    assert new.endswith(tail)
    source = Page(new).source
    assert source.text(source.select("h2")[0]) == " ".join(f"x{words}x".split())


WORDS = """make the it header title footer button cards services second last all text blue #12
bigger less no too and , not to with above in remove move swap add change say "Oil" £5 12px font
shadow center space between dark image section form link first column border round of"""


async def test_any_request_ends_in_a_change_a_question_or_a_reason(writer, caplog):
    garage, chance, ends = sample("garage"), random.Random(0), Counter()
    for _ in range(150):
        words = chance.choices(WORDS.split(), k=chance.randint(1, 6))
        try:
            edited = await WordEditor(Browser(None), writer).edit(garage, said := " ".join(words))
        except (PocketdeskError, Ambiguous) as end:
            assert "A reader exited" not in caplog.text, said
            ends[type(end)] += 1
            continue
        ends["change"] += 1
        assert edited.html != garage, said
        if edited.summary.startswith(("made ", "gave ", "centred ", "rounded ")):
            assert without_styles(edited.html) == without_styles(garage), said
    assert ends["change"] >= 15 and ends[EditError] >= 15, ends


def without_styles(html):
    return re.sub(r'(?s)<style.*?</style>| (?:style|class|id)="[^"]*"', "", html)


PARTS = {"the title": "h1", "the footer": "footer", "the links": "a", "the paragraphs": "p"}
STYLES = {
    "make {} italic": ("font-style", "italic"),
    "centre {}": ("text-align", "center"),
    "make the text of {} navy": ("color", "navy"),
    "make {} 31px": ("font-size", "31px"),
}


@settings(quick, max_examples=60)
@given(st.sampled_from(list(PARTS)), st.sampled_from(list(STYLES)), st.booleans(), rules)
async def test_a_style_reaches_the_part_named_and_no_other(writer, part, wish, shared, others):
    name, value = STYLES[wish]
    # A rule that the part shares with the others must not be the one that changes.
    rule = "h1,h2,footer,a,p{font-style:normal;text-align:left;color:#222;font-size:20px}" * shared
    html = (
        f"<!doctype html><style>a{{display:block}}{others.replace('p{', 'q{')}{rule}</style>"
        "<h1>Top</h1><h2>News</h2><p>One day.</p><p>Another day.</p>"
        "<div><a href=/a>Here</a><a href=/b>There</a></div><footer>The end</footer>"
    )
    edited = (await WordEditor(Browser(None), writer).edit(html, wish.format(part))).html
    assert without_styles(edited) == without_styles(html)
    page = Page(edited)
    changed = [node for node in page.worded if page.style(node, name) == value]
    assert changed == list(page.source.select(PARTS[part]))


async def test_a_named_colour_is_the_same_for_a_band_and_for_the_whole_page(writer):
    edit = WordEditor(Browser(None), writer).edit
    for said in ("make the header green", "change the brown to green"):
        assert "header { background: #15803d" in (await edit(sample("bakery"), said)).html
