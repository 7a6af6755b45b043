from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.language.numbers import table
from bot.language.units import convert, read_measure, read_target

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def converted(amount, to, british=False):
    return convert(read_measure(amount), read_target(to), british)[0]


@pytest.mark.parametrize(
    ("amount", "to", "reply"),
    [
        ("180 lb", "kg", "180 lb = 81.65 kg"),
        ("5 ft 10", "cm", "5 ft 10 in = 177.8 cm"),
        ("5'11\"", "centimetres", "5 ft 11 in = 180.34 cm"),
        ("178 cm", "feet and inches", "178 cm ≈ 5 ft 10.1 in"),
        ("182.87 cm", "feet and inches", "182.87 cm ≈ 6 ft 0 in"),
        ("11 stone 4", "kilos", "11 stone 4 lb = 71.67 kg"),
        ("a quarter of an inch", "mm", "0.25 in = 6.35 mm"),
        ("an hour and a half", "minutes", "1.5 hours = 90 minutes"),
        ("inches", "cm", "1 in = 2.54 cm"),
        ("a gallon", "cups", "1 US gallon = 16 US cups"),
        ("an imperial gallon", "pints", "1 UK gallon = 8 UK pints"),
        ("a cup", "ounces", "1 US cup = 8 US fl oz"),
        ("a pound", "ounces", "1 lb = 16 oz"),
        ("2 cups of flour", "grams", "2 US cups of flour ≈ 250 g"),
        ("8 oz of flour", "cups", "8 oz of flour ≈ 1.8 US cups"),
        ("8 oz of milk", "cups", "8 US fl oz of milk = 1 US cup"),
        ("two sticks of butter", "g", "2 sticks of butter ≈ 227 g"),
        ("350 degrees", "celsius", "350 °F = 176.67 °C"),
        ("minus 40 C", "°F", "-40 °C = -40 °F"),
        ("celsius", "fahrenheit", "°F = °C × 9/5 + 32"),
        ("5k", "miles", "5 km = 3.107 miles"),
        ("300k", "c", "300 K = 26.85 °C"),
        ("100 kilometres an hour", "mph", "100 km/h = 62.14 mph"),
        ("an acre", "square feet", "1 acre = 43,560 sq ft"),
        ("50 m²", "sq. ft.", "50 m² = 538.2 sq ft"),
        ("a year", "months", "1 year = 12 months"),
        ("200 calories", "kJ", "200 kcal = 836.8 kJ"),
        ("5 miles", "metric", "5 miles = 8.047 km"),
    ],
)
def test_conversions(amount, to, reply):
    assert converted(amount, to) == reply


def test_pints_and_gallons_are_british_in_britain():
    assert converted("a pint", "fl oz", british=True) == "1 UK pint = 20 UK fl oz"
    assert converted("a US pint", "fl oz", british=True) == "1 US pint = 16 US fl oz"
    assert converted("a cup", "ml", british=True) == "1 US cup = 236.59 ml"


@pytest.mark.parametrize(
    ("amount", "to", "reason"),
    [
        ("5 kg", "miles", "one measures weight and the other length"),
        ("2 cups", "grams", "depends on the ingredient"),
        ("2 cups of gravel", "grams", "no figure for gravel"),
    ],
)
def test_what_cannot_be_converted_says_why(amount, to, reason):
    with pytest.raises(PocketdeskError, match=reason):
        converted(amount, to)


@pytest.mark.parametrize("text", ["5", "5 blorps", "100 usd", "5 km uphill", "1,5 kg", "5 6 kg"])
def test_a_measure_is_read_whole_or_not_at_all(text):
    assert read_measure(text) is None


@pytest.mark.parametrize("units", table("units")["units"].values())
def test_every_name_reads_and_every_unit_converts_there_and_back(units):
    home = read_target(next(iter(units.values())).split(", ")[0].replace("(s)", ""))
    for names in units.values():
        names = names.replace("(s)", "").split(", ")
        assert all(map(read_target, names)), names
        _, number, unit = convert(read_measure(f"7 {names[0]}"), home)
        assert convert(read_measure(f"{number} {unit}"), read_target(names[0]))[1] == Fraction(7)


PIECES = "0 5 1/2 half a an of and - ' ft in uk us cup flour degrees c k oz metric square per hour"
pieces = st.lists(st.sampled_from(PIECES.split()), max_size=4)


@seeded
@given(pieces, pieces, st.sampled_from([1, 1, 60, 2048]))
def test_odd_and_repetitive_input_ends_with_a_result_a_reason_or_none(first, second, times):
    amount, to = read_measure(" ".join(first * times)[:4096]), read_target(" ".join(second))
    with suppress(PocketdeskError):
        assert not (amount and to) or convert(amount, to)
