import pytest

from bot.pages.facts import Kind, facts_in
from bot.pages.lexicon import pattern


@pytest.mark.parametrize(
    "price", ["£4", "$1,200.50", "3,50 €", "₩9000", "CHF 12", "Rs. 450", "20 quid", "45 zł", "$5k"]
)
def test_the_composer_and_the_editor_read_the_same_prices(price):
    text = f"Table 2 has tea for {price}, from 9 to 5."
    assert [fact.text for fact in facts_in(text) if fact.kind is Kind.PRICE] == [price]
    assert pattern("price").findall(text) == [price]


def test_a_number_before_a_price_is_no_part_of_it():
    assert pattern("price").findall("hours 9, size 12 £30") == ["£30"]
