from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.numbers import priced, read_number, written

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,250.5", "1250.5"),
        ("1,00,000", "100000"),
        (".75", "3/4"),
        ("-12", "-12"),
        ("negative seven", "-7"),
        ("Twenty-four", "24"),
        ("a hundred and twenty", "120"),
        ("fifteen hundred", "1500"),
        ("two hundred and five thousand and ten", "205010"),
        ("two billion three hundred million", "2300000000"),
        ("a dozen", "12"),
        ("half a dozen", "6"),
        ("2k", "2000"),
        ("3.5 million", "3500000"),
        ("one point five million", "1500000"),
        ("two and a half million", "2500000"),
        ("a million and a half", "1500000"),
        ("a quarter of a million", "250000"),
        ("six point oh five", "6.05"),
        ("one and a half", "3/2"),
        ("1½", "3/2"),
        ("2 1/4", "9/4"),
        ("two-thirds", "2/3"),
        ("$64.20", "64.2"),
        ("80 quid", "80"),
        ("forty two dollars and five cents", "42.05"),
        ("sixty pounds twenty", "60.2"),
    ],
)
def test_numbers(text, value):
    assert read_number(text) == Fraction(value)


@pytest.mark.parametrize(
    "text",
    ["", "1,5", "1.250.5", "5 apples", "ninety five fifty", "twenty fifth", "1/0", "٣", "a", "5m"],
)
def test_what_is_not_one_number(text):
    assert read_number(text) is None


def test_currencies_are_not_mixed():
    assert priced("$5 + 3 dollars") == ("5 + 3", "$")
    assert priced("$5 + £3") == ("", "")


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (Fraction(2500, 2), ("1,250", True)),
        (Fraction(2, 3), ("0.666667", False)),
        (Fraction(1, 30000), ("0.0000333333", False)),
        (Fraction(10**30), ("1 × 10^30", True)),
    ],
)
def test_writing(value, shown):
    assert written(value) == shown


@seeded
@given(st.decimals(-(10**12), 10**12, places=3))
def test_what_is_written_reads_back(decimal):
    assert read_number(written(Fraction(decimal))[0]) == decimal


@seeded
@given(st.text(max_size=30))
def test_any_text_is_a_number_or_none(text):
    assert isinstance(read_number(text), Fraction | None)
