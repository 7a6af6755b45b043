from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.language.sums import read_sum, work_out

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("14.50*2+5*2", "14.5 × 2 + 5 × 2 = 39"),
        ("0.1+0.2", "0.1 + 0.2 = 0.3"),
        ("2(3+4)", "2 × (3 + 4) = 14"),
        ("2^3^2", "2^3^2 = 512"),
        ("-3^2", "-3^2 = -9"),
        ("negative three squared", "(-3)^2 = 9"),
        ("5 squared - 3 squared", "5^2 − 3^2 = 16"),
        ("2 to the tenth power", "2^10 = 1,024"),
        ("add two hundred and three hundred", "200 + 300 = 500"),
        ("two hundred and six times two", "206 × 2 = 412"),
        ("subtract 3 from 10", "10 − 3 = 7"),
        ("10 take away 3", "10 − 3 = 7"),
        ("3 less than 10", "10 − 3 = 7"),
        ("divide 90 by 4", "90 ÷ 4 = 22.5"),
        ("how many times does 4 go into 20", "20 ÷ 4 = 5"),
        ("seven sixes", "7 × 6 = 42"),
        ("add 5 plus 3", "5 + 3 = 8"),
        ("add 2 and 3 then multiply by 4", "(2 + 3) × 4 = 20"),
        ("2 + 3 * the sum of 4 and 5", "2 + 3 × (4 + 5) = 29"),
        ("the average of 2, 4 and 9", "(2 + 4 + 9) ÷ 3 = 5"),
        ("the difference between 3 and 10", "|3 − 10| = 7"),
        ("the remainder when 17 is divided by 5", "17 mod 5 = 2"),
        ("3/4 divided by 1/2", "3/4 ÷ 1/2 = 1.5"),
        ("1/2 + 1/3", "1/2 + 1/3 = 5/6 ≈ 0.833333"),
        ("half of 90", "1/2 of 90 = 45"),
        ("a third of 90", "1/3 of 90 = 30"),
        ("fifteen percent of eighty", "15% of 80 = 12"),
        ("20% off $50", "50 − 20% of 50 = 40"),
        ("80 plus 15%", "80 + 15% of 80 = 92"),
        ("what percent of 80 is 20", "20 ÷ 80 × 100 = 25%"),
        ("the square root of 81", "√81 = 9"),
        ("sqrt(2)", "√2 ≈ 1.414214"),
        ("cube root of -27", "∛(-27) = -3"),
        ("5 factorial", "5! = 120"),
        ("log(100)^3", "log(100)^3 = 8"),
        ("the sine of 30", "sin(30°) = 0.5"),
        ("round 2.345 to two decimal places", "round(2.345, 2) = 2.35"),
        ("2^100", "2^100 ≈ 1.2676506 × 10^30"),
        ("divide that by 4", "39 ÷ 4 = 9.75"),
        ("add 5", "39 + 5 = 44"),
    ],
)
def test_sums(text, reply):
    assert work_out(read_sum(text), that=Fraction(39))[0] == reply


@pytest.mark.parametrize(
    "text",
    [
        *("42", "5 apples plus 3", "$5 + £3", "5 pounds plus 3 ounces", "10:30 + 5", "2 +", "(2+3"),
        *("1,5 + 2", "add 1 000 and 2 000", "divide 4 into 20", "round 2.1 up", "$0.50 off $80"),
        *("n1 + 2", "__import__('os')", "add 2 and 3 then 4", "2 + 2 in binary"),
    ],
)
def test_a_sum_is_read_whole_or_not_at_all(text):
    assert read_sum(text) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1/0", "divides by zero"),
        ("5 mod 0", "divides by zero"),
        ("square root of -4", "real numbers"),
        ("log 0", "real numbers"),
        ("9**9**9**9", "too many digits"),
        ("999999999!", "too many digits"),
        ("2.5!", "whole number"),
    ],
)
def test_a_sum_with_no_answer_says_why(text, reason):
    with pytest.raises(PocketdeskError, match=reason):
        work_out(read_sum(text))


@seeded
@given(st.integers(0, 999), st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 999))))
def test_precedence_is_pythons(first, rest):
    rest = [("+", 0), *rest[:8]]
    text = f"{first} " + " ".join(f"{sign} {number}" for sign, number in rest)
    exact = f"F({first})" + "".join(f"{sign}F({number})" for sign, number in rest)
    assert work_out(read_sum(text))[1] == eval(exact, {"F": Fraction})


PIECES = "0 2 9 1/2 half ( ) + - * / ^ ! % of and , sqrt log add by that then round million point"


@seeded
@given(st.lists(st.sampled_from(PIECES.split()), max_size=7), st.sampled_from([7, 290, 4096]))
def test_odd_and_repetitive_input_ends_with_a_result_a_reason_or_none(pieces, length):
    text = " ".join(pieces * length)[:length] + " 2"
    with suppress(PocketdeskError):
        assert not (asked := read_sum(text)) or work_out(asked)
