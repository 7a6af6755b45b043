import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.media.tables import compute, overview, read_table

SPENDING = """\
Date,Shop,Category,Amount
2026-01-05,Mill Bakery,Food,12.50
2026-01-20,Rail Co,Travel,1200.00
2026-02-02,Mill Bakery,Food,7.25
2026-02-14,"Smith, Jones & Co",Gifts,40.00
2026-03-01,Corner Shop,Food,-2.00
"""


def ask(question, text=SPENDING):
    return compute(read_table(text, "x.csv"), question)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("what's the total?", "Total Amount: 1,257.75, from 5 rows."),
        ("How much did I spend on food?", "Total Amount (Category is Food): 17.75, from 3 rows."),
        ("average amount at mill bakery", "Average Amount (Shop is Mill Bakery): 9.88"),
        ("how much in February?", "Total Amount (Date in February): 47.25"),
        ("how many rows are there", "5 rows."),
        ("how many amounts are over 10?", "3 rows (Amount over 10)."),
        ("total by category", "• Travel: 1,200\n• Gifts: 40\n• Food: 17.75"),
        ("which shop did I spend the least at", "by Shop:\n• Corner Shop: -2"),
        ("what was the biggest amount?", "1,200, from 5 rows.\n• Date: 2026-01-20, Shop: Rail Co"),
        ("which category has the highest amount", "• Food: 17.75\nHighest Amount: 1,200"),
        ("what columns are there?", "5 rows, 4 columns."),
        ("how many categories", "Category has 3 different values."),
        ("total for travel in March", "No row has a"),
    ],
)
def test_the_host_does_the_arithmetic(question, answer):
    assert answer in ask(question)


@pytest.mark.parametrize(
    "question",
    [
        "total except food",
        "total last week",
        "total for shoes",
        "who is Smith?",
        "total after March",
        "May total",
    ],
)
def test_a_condition_that_is_not_understood_is_never_dropped(question):
    assert ask(question) is None


@pytest.mark.parametrize(
    "text",
    [
        "Item;Price\nTea;1.234,50\nJam;2,25\n",
        "sep=|\nItem|Price\nTea|1234.5\nJam|2.25\n",
        "Item\tPrice\nTea\t1 234,50\nJam\t2,25\n",
        'Shopping,,\nExported today,,\n,,\nItem,Price,\nTea,"1,234.50",\n,,\nJam,2.25,\n',
        "Item, Price\nTea, 1234.50\nItem, Price\nJam, 2.25\nMilk, n/a\nTotal, 1236.75\nEnd\n",
        "Item,Price\n,$\nTea,１２３４.50\nJam,2.25\n",
        "Tea,1234.50\nJam,2.25\n",
        "Order ID,Price\n17,1240\n18,(3.25)\n",
    ],
)
def test_exports_in_other_shapes_give_the_same_total(text):
    assert "1,236.75, from 2 rows" in ask("total", text)


@pytest.mark.parametrize(
    ("text", "caveat"),
    [
        ("Item,Price\nTea,1.234\nJam,2\n", "“1.234” as the decimal point"),
        ("Item;Price\nTea;1.234\nJam;2\n", "“1.234” as a thousands separator"),
        ("Item,Price\nTea,1\nJam,2\nHam,ask\n", "can't read as a number: “ask”"),
        ("Item,Price\nTea,£1\nJam,€2\n", "mixes £ and €"),
        ("Item,Price\nTea,1\nTotal,1\n", "left out 1 line"),
    ],
)
def test_what_was_assumed_or_left_out_is_said(text, caveat):
    assert caveat in overview(read_table(text, "x.csv"))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('Item,Price\n"Tea,1\nJam,2\n', "quotation mark out of place near line 2"),
        ("Item,Price\nTea,1\nHam,3\nJam, red,2\n", "has 3 cells"),
        ("Day,Price\n01/02/2026,1\n03/04/2026,2\n", "day or the month first"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(text, complaint):
    with pytest.raises(PocketdeskError, match=complaint):
        ask("total in March", text)


@pytest.mark.parametrize(
    "dates", ["31/01/2026|02/03/2026", "1/31/26|3/2/26", "31 Jan 2026|March 2, 2026", "46053|46083"]
)
def test_dates_are_read_as_the_whole_column_spells_them(dates):
    text = 'Date,Price\n"{}",1\n"{}",2\n'.format(*dates.split("|"))
    assert "March 2026): 2, from 1 row" in ask("total in March 2026", text)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.text('ab ,;"\n'), st.integers(-(10**9), 10**9)), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_amounts_survive_any_separator_and_locale(rows, delimiter, marks):
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=delimiter, lineterminator="\n")
    writer.writerow(["Item", "Price"])
    for item, cents in rows:
        amount = f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
        writer.writerow([f"x{item}x", amount])
    price = read_table(saved.getvalue(), "x.csv").columns[1]
    assert price.numbers.values == [Decimal(cents) / 100 for _, cents in rows]


@settings(derandomize=True, deadline=None)
@given(st.text('a1,;."\n -', max_size=30), st.sampled_from(["total", "how many rows", "top a"]))
def test_any_text_is_described_or_refused(text, question):
    try:
        table = read_table(text, "x.csv")
    except PocketdeskError:
        return
    assert "column" in overview(table)
    assert compute(table, question) != ""


def test_a_short_file_of_billions_of_empty_cells_is_refused():
    header = ",".join(f"c{n}" for n in range(20_000))
    with pytest.raises(PocketdeskError, match="over 3,000,000 cells"):
        read_table(f"{header}\n" * 3 + "a,b\n" * 100_000, "wide.csv")
