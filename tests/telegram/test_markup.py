from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.telegram.markup import render_markdown

FRAGMENTS = [
    *("**", "*", "_", "__", "`", "```", "~~", "\n", "\n\n", "> ", "- ", "1. ", "# ", "|", "|---|"),
    *("[", "](", ")", "![", "<b>", "&amp;", "\\", "    ", " ", "\r\n", "\x00", "\ud83d", "😀", "é"),
    *("word", "42", "https://example.org/a", "http://localhost", '"title"', "x" * 70),
]
MARKDOWN = st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join)


def letters(text):
    return Counter(filter(str.isalnum, text))


def visible(text):
    return "".join(text.split())


@settings(max_examples=400, derandomize=True, deadline=None)
@given(MARKDOWN, st.integers(20, 200))
def test_any_markdown_splits_into_valid_parts_that_lose_nothing(source, limit):
    whole = render_markdown(source)
    assert not letters(source) - letters(whole.text + "".join(m.detail for m in whole.marks))
    parts = whole.split(limit)
    assert visible("".join(part.text for part in parts)) == visible(whole.text)
    for part in parts:
        units = len(part.text.encode("utf-16-le")) // 2
        assert part.text.strip()
        assert units <= limit
        assert all(0 <= e.offset < e.offset + e.length <= units for e in part.entities())


def test_long_text_is_split_between_paragraphs():
    paragraphs = [f"Paragraph {n}. " + "Some more words. " * 50 + "End." for n in range(9)]
    parts = render_markdown("\n\n".join(paragraphs)).split()
    assert len(parts) > 1
    assert [p for part in parts for p in part.text.split("\n\n")] == paragraphs


def test_lists_keep_their_numbers_and_nesting():
    shown = render_markdown("3. Boil\n   - salted\n4. Drain")
    assert shown.text == "3. Boil\n    • salted\n4. Drain"


def test_a_link_that_telegram_would_drop_shows_its_address():
    assert render_markdown("[app](http://localhost:80)").text == "app (http://localhost:80)"


def test_nesting_past_the_parsers_depth_is_shown_as_written():
    source = "> " * 500 + "deep"
    assert render_markdown(source).text == source


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"So $x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}$.", "So x = (-b ± √(b²-4ac))/(2a)."),
        (r"\(\dfrac{a+b}{2}\) and \( 3 \div \frac12 \)", "(a+b)/2 and 3 ÷ (1/2)"),
        (r"$\frac{1}{2}mv^2$, $2\frac{1}{2}$ cups", "(1/2)mv², 2 1/2 cups"),
        (r"$\frac{\frac{1}{2}}{3}$", "(1/2)/3"),
        (r"$\sqrt[3]{8} = 2$ and $e^{i\pi} + 1 = 0$", "³√8 = 2 and e^(iπ) + 1 = 0"),
        (
            "$$\n\\text{speed} = 50\\% \\times a_1\n- b_2 * c * d\n$$",
            "speed = 50% × a₁ - b₂ * c * d",
        ),
        ("\\[\n\\boxed{90^\\circ}\n\\]", "90°"),
        (r"**$ E = mc^2 $** where $c$ is $3 \times 10^{8}$", "E = mc² where c is 3 × 10⁸"),
        (r"$\sum_{i=1}^{n} i$, $\binom{n}{k}$, $\sin x$", "∑ᵢ₌₁ⁿ i, C(n, k), sin x"),
        (r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$", "a = 1\nb = 2"),
        (r"$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$", "(1, 2; 3, 4)"),
        (r"It is \boxed{42}, or $\$5 + 10% = \$5.50$", "It is 42, or $5 + 10% = $5.50"),
        (r"$\sqrt{2}x + \text{file_name} + a\_{1}$", "√2·x + file_name + a_1"),
        ("> $$\n> x^2\n> $$", "x²"),
        (r"It costs $5, so $x = 5$.", "It costs $5, so x = 5."),
        ("`$x^2$` is $x^2$\n\n```\n$y^2$\n```\n\n$y^2$", "$x^2$ is x²\n\n$y^2$\n\ny²"),
    ],
)
def test_latex_becomes_text_that_means_the_same(source, shown):
    assert render_markdown(source).text == shown


@pytest.mark.parametrize(
    "source",
    [
        "It is $5 or $6",
        "From $5-$6, or $1,000.50/$2,000",
        "$5 + $6 = $11",
        "Between 5 $ and 10 $, or $ 5 + $ 6",
        "$5 (US$) or 5$/6$",
        "Cheap: $, dear: $$, dearer: $$$, and $$ again",
        "Try echo $HOME/$USER and $PATH",
        r"$\unheardof{x} + 1$",
        r"\(\frac{1}{\)",
        "$" + "{" * 240 + "x^2" + "}" * 239 + "$",
    ],
)
def test_money_and_what_cannot_be_converted_stay_as_written(source):
    assert render_markdown(source).text == source


@pytest.mark.parametrize("url", ["http://a..b/", "http://a.test:port/", "https://a,b.test"])
def test_a_malformed_link_is_no_entity(url):
    assert not render_markdown(f"[here]({url})").marks
