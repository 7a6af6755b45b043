import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.media.evidence import Evidence
from bot.media.passages import Passage

SOURCE = (
    "Rent is £1,150 a month and a key costs 4.50. Deposit £500¹. Notice: twenty-eight days. "
    "Was [struck out: £90] £70. Insured for £1.5 million or 12 000 euros, from 01.02.2027."
)


@pytest.mark.parametrize(
    ("answer", "holds"),
    [
        ("It is 1150.00 pounds, or 1.150 in German.", True),
        ("1. Give 28 days' notice.\n2. Pay every 1 month.", True),
        ("Up to £1,500,000, or €12,000, from 1 February 2027.", True),
        ("There are three things to know.", True),
        ("Use `range(0, n + 3)` on line 14.", True),
        ("It is £150.", False),
        ("A key costs 450.", False),
        ("The deposit is £5001.", False),
        ("It is $1,150.", False),
        ("Give three months' notice.", False),
        ("Give 30 days.", False),
        ("It costs £90.", False),
        ("It covers £1.5 billion.", False),
        ("```\nRent 999\n```", False),
    ],
)
def test_a_figure_must_stand_in_the_source(answer, holds):
    assert Evidence([Passage(SOURCE)]).borne_out(answer) == (answer if holds else "")


@settings(derandomize=True, deadline=None)
@given(st.integers(2, 10**9), st.integers(2, 10**9), st.sampled_from(["{}", "{:,}", "{:,}.00"]))
def test_only_the_sentence_with_another_figure_goes(stated, other, form):
    right, wrong = (f"It is {form.format(number)}." for number in (stated, other))
    kept = Evidence([Passage(f"The fee is {stated}.")]).borne_out(f"{right} {wrong} Pay soon.")
    assert (wrong in kept, right in kept, kept.endswith("Pay soon.")) == (
        stated == other,
        True,
        True,
    )


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789.,' ٣kmx`\n", max_size=60))
def test_a_text_bears_itself_out(text):
    assert "".join(Evidence([Passage(text)]).borne_out(text).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("second", "answer", "holds"),
    [
        ("£39 a month", "Birch is cheaper, but has a shorter guarantee.", True),
        ("£39 a month", "The cheaper one is Birch, and Alder has the longer guarantee.", True),
        ("£39 a month", "Alder is more expensive than Birch.", True),
        ("£39 a month", "Alder is cheaper than Birch.", False),
        ("£39 a month", "Birch is cheaper and has a longer guarantee.", False),
        ("£390 a year", "Alder is cheaper.", False),
        ("£39 a month, and the call-out cost is £80", "Birch is cheaper.", False),
    ],
)
def test_a_small_models_ranking_stands_only_if_the_figures_settle_it(second, answer, holds):
    read = [
        Passage("Alder Cover. The price is £42 a month. The guarantee is five years.", 0),
        Passage(f"Birch Cover. The price is {second}. The guarantee is 2 years.", 1),
    ]
    assert bool(Evidence(read, ["1.pdf", "2.pdf"]).borne_out(answer)) is holds
