import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.media.tables import answer, describe
from bot.media.tables.answers import read_tables
from bot.media.tables.lexicon import senses
from tests.support.table_cases import SETS, TODAY, judge, saved_as, tables_in

CASES = [t for n in ("dev", "second", "third", "fifth") for t in tables_in(SETS / f"{n}.toml")]


def ask(question, text, name="x.csv"):
    return answer([(name, text.encode())], question, TODAY)


@pytest.mark.parametrize("table", CASES, ids=lambda table: table["name"])
@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_real_layouts_are_answered_or_asked_about(table, form):
    file = saved_as(table, form)
    for case in table["questions"]:
        found = answer([file], case["say"], TODAY)
        verdict = judge(case, found.text, declines=found.kind != "figures")
        assert verdict == "right" or (verdict, found.kind) == ("asked", "question"), case["say"]


@pytest.mark.parametrize(
    ("case", "text"),
    [
        ({"figures": [60]}, "Number of rows (Amount over 60): 5"),
        ({"figures": [2]}, "Highest money out: Tesco, 2 Feb 2027: 40"),
        ({"words": ["Tesco"]}, "Highest (Name is Tesco): Aldi: 40"),
        ({"words": ["Tesco"]}, "Amount by Name:\n• Aldi: 40\n• Tesco: 30"),
        ({"ask": True}, "Money out: 40"),
    ],
)
def test_the_judge_takes_no_answer_by_luck(case, text):
    assert judge(case, text, declines=False) == "wrong"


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
        "Item;Price\nTea;1 234,50\nJam;2.25\n",
        "Item,Price\nTea,1234.50\nJam,2.25\n,1236.75\n",
        "Item,Price\nTotal Cereal,1234.50\nFood total,1234.50\nJam,2.25\n",
        "Order ID,Price\n17,1.2345e3\n18,Rs. 2.25\n",
    ],
)
def test_exports_in_other_shapes_give_the_same_total(text):
    found = ask("total", text)
    assert "1,236.75" in found.text
    assert found.how.startswith("From 2 rows.")


@pytest.mark.parametrize(
    "text",
    [
        "Payee,Amount\nHall,(12.50)\nSubs,40\nTea,(1)\n",
        "Payee,Amount\nHall,12.50-\nSubs,40\nTea,1-\n",
        "Payee,Amount\nHall,12.50 Dr\nSubs,40 Cr\nTea,1 Dr\n",
        "Payee,Amount\nHall,12.50 (Dr)\nSubs,40 (Cr)\nTea,1 (Dr)\n",
        "Payee,Amount\nHall,DR 12.50\nSubs,CR 40\nTea,DR 1\n",
        "Payee,Amount\nHall,12.50\nSubs,40 CR\nTea,1\n",
        "Payee,Amount,D/C\nHall,12.50,D\nSubs,40,C\nTea,1,D\n",
        "Payee,Outflow,Inflow\nHall,12.50,0\nSubs,0,40\nTea,1,0\n",
        "Payee,Débit,Crédit\nHall,−12.50,\nSubs,,40\nTea,−1,\n",
        "Payee,Amount\nHall,12.50\nPAYMENT - THANK YOU,-40\nTea,1\n",
        "Payee,Amount,State\nHall,-13.50,Done\nSubs,40,Done\nTea,-9,DECLINED\n",
    ],
)
def test_money_in_and_out_is_told_apart(text):
    lines = ask("money in and out", text).text.splitlines()
    assert [line.rpartition(" ")[2] for line in lines] == ["40", "13.50"]


def test_a_list_that_mixes_wages_and_rent_without_signs_has_no_spending():
    assert ask("how much did I spend", "Payee,Amount\nRent,900\nSalary,2000\n").kind == "refusal"


@pytest.mark.parametrize(
    ("text", "caveat"),
    [
        ("Item,Price\nTea,1.234\nJam,2\n", "“1.234” as the decimal point"),
        ("Item;Price\nTea;1.234\nJam;2\n", "“1.234” as a thousands separator"),
        ("Item,Price\nTea,1\nJam,2\nHam,ask\n", "can't read as a number: “ask”"),
        ("Item,Price\nTea,1\nTotal,1\n", "left out the row “Total”"),
    ],
)
def test_what_was_assumed_or_left_out_is_said(text, caveat):
    assert caveat in describe([("x.csv", text.encode())])
    assert caveat in ask("total", text).how


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('Item,Price\n"Tea,1\nJam,2\n', "quotation mark out of place near line 2"),
        ("Item,Price\nTea,1\nHam,3\nJam, red,2\n", "has 3 cells"),
        (f"{',c' * 20_000}\n" * 3 + "a,b\n" * 100_000, "over 10,000,000 cells"),
    ],
    ids=range(3),
)
def test_what_cannot_be_read_for_certain_is_refused(text, complaint):
    with pytest.raises(PocketdeskError, match=complaint):
        ask("total", text)


@pytest.mark.parametrize(
    "dates",
    [
        "31/01/2026|02/03/2026",
        "1/31/26 9:05 AM|3/2/26 11:00 PM",
        "Sat 31 Jan 2026|March 2, 2026",
        "46053|46083",
        "2026-01-31T23:00:00Z|2026-03-02T01:00:00Z",
    ],
)
def test_dates_are_read_as_the_whole_column_spells_them(dates):
    text = 'Date,Price\n"{}",1\n"{}",2\n'.format(*dates.split("|"))
    assert ask("total in March", text).text.endswith("(March 2026): 2")


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("last month", 12),
        ("this year", 30),
        ("last year", 1),
        ("in the last 7 days", 24),
        ("since 10 Feb", 28),
        ("before February", 3),
        ("from December to January", 3),
        ("Feb 10 to 27", 12),
        ("up to the end of January", 3),
        ("yesterday", 16),
        ("on Saturdays", 8),
        ("on 27/02", 8),
        ("except in February", 19),
    ],
)
def test_periods(words, total):
    days = ["2026-12-30", "2027-01-05", "2027-02-10", "2027-02-27", "2027-03-01"]
    text = "Date,Amount\n" + "".join(f"{day},{2**at}\n" for at, day in enumerate(days))
    assert ask(f"total {words}", text).text.endswith(f"): {total}")


TILL = """\
Date,Day,Stylist,Paid by,Price,Tip,Dyes,Coupon
2027-02-15,Monday,Jo,Card,30,3,4,
2027-02-16,Tuesday,Al,Cash,20,0,9,SPRING
2027-02-22,Monday,Al,Card,25,5,2,
"""
TEAM = "Player,Runs,Catches\nJo,40,1\nAl,20,3\n"


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("what was the tip on the biggest payment", TILL),
        ("who has the highest median price", TILL),
        ("total of the last payment", TILL),
        ("how much will I spend", TILL),
        ("total excluding Jo and bills", TILL),
        ("total on swimming", TILL),
        ("total if Jo pays", TILL),
        ("wax, what was the total", TILL),
        ("how many catches did the player with the most runs take", TEAM),
        ("average runs per match", TEAM),
        ("who has over 2 in runs and catches", TEAM),
        ("who has more runs than catches", TEAM),
        ("how many sales were under 22 or over 28", TILL),
        ("how much did takings go up", TILL),
        ("how many matches did Jo play", TEAM),
        ("highest amount", "Name,Amount\nJo,12.50 or so\nAl,3.00 or so\n"),
    ],
)
def test_a_query_that_would_leave_a_word_idle_gives_no_figure(question, text):
    assert ask(question, text).kind == "refusal"


@pytest.mark.parametrize(
    ("question", "text", "end"),
    [
        ("how many times did Al catch", TEAM, ": 3"),
        ("average runs per player", TEAM, ": 30"),
        ("average takings a day", TILL, ": 25"),
        ("who brought in the most", TILL, "Al: 45"),
        ("how many paid by card", TILL, ": 2"),
        ("how many sales have a coupon", TILL, ": 1"),
        ("takings without tips", TILL, ": 75"),
        ("takings including tips", TILL, ": 83"),
        ("what should Al's dyes add up to", TILL, ": 11"),
    ],
)
def test_each_word_plays_the_part_that_the_question_gives_it(question, text, end):
    assert ask(question, text).text.endswith(end)


BANK = """\
Date,Payee,Amount,Status
2027-01-14,Will Turner,-60,Done
2027-01-20,GAP 0412,-45,Done
2027-01-28,GAP 0412,20,Done
2027-02-03,WHOLEFDS MKT,-8,Done
2027-02-26,June Ash,-5,Pending
"""
ORDERS = """\
Order ID,Item,Qty,Unit price,Order total,Status
17,Mug,2,8,46,Paid
17,Board,1,30,46,
18,Mug,1,8,8,Refunded
"""
ROTA = "Name,Mon,Tue,Wed\nJo,Early,Off,Late\nAl,Off,Late,Off\n"
STACKED = "Income\nSource,Amount\nFair,90\nSubs,10\n\nExpenses\nPaid to,Amount\nHall,30\nTea,4\n"


@pytest.mark.parametrize(
    ("question", "text", "ends"),
    [
        ("how much did I pay will", BANK, ["60"]),
        ("how much did I spend at whole foods", BANK, ["8"]),
        ("how much did I spend at gap", BANK, ["45", "25"]),
        ("how much did I spend", BANK, ["118", "113"]),
        ("spending minus wholefds", BANK, ["110", "105"]),
        ("order total", ORDERS, ["54", "46"]),
        ("how much money did mugs make", ORDERS, ["24", "16"]),
        ("how many items were in paid orders", ORDERS.replace("Qty", "Items"), ["3"]),
        ("how many shifts does Jo have", ROTA, ["2"]),
        ("total expenses", STACKED, ["34"]),
        ("total goals", "Player,Position,Goals\nJo,Forward,9\nAl,Defence,1\n", ["10"]),
        ("total for tea", "Day,Item,Cost,,Day,Gift,Value\nMon,Tea,2,,Mon,Hat,9\n", ["2"]),
        ("total for food", "Kind,Item,Cost\nFood,Tea,2\n,Jam,3\nCar,Oil,7\n,Wash,9\n", ["5"]),
        ("how much did we use", "Date,Reading\n2027-01-14,90\n2027-02-14,120\n", ["30"]),
        ("total for Jo", "Name,Hours,Pay\nJo,2,30\nJo,3,45\nAl,1,15\n", ["75", "5"]),
    ],
)
def test_each_reading_that_gives_another_sum_has_its_line(question, text, ends):
    lines = ask(question, text).text.splitlines()
    assert [line.rpartition(": ")[2] for line in lines] == ends


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("how much did I spend in june", BANK),
        ("how much did I spend from 20 January", BANK),
        ("how many items did I buy at gap", BANK),
        ("how long did it take to pay Will", BANK),
        ("what is the price of a mug", "Item,Qty,Total\nMug,2,16\nMug,1,8\n"),
        ("how many deliveries", ORDERS),
        ("who is the top scorer", "Team,Goals\nRovers,9\nCity,1\n"),
        ("how much did we spend on gas", "Month,Gas kWh\nJan,90\nFeb,80\n"),
        ("how far did I hike", "Type,Distance\nRun,5\nRide,20\n"),
        ("how much is this in reais", BANK),
    ],
)
def test_a_true_sum_for_another_question_is_not_given(question, text):
    assert ask(question, text).kind != "figures"


def test_a_price_beside_a_distance_may_or_may_not_be_for_each_mile():
    found = ask("how much did I spend", "Trip,Miles,Price\nBath,10,25\nYork,90,60\n")
    assert [*found.options] == ["Price", "Miles × Price"]


def test_a_remark_beside_the_question_is_passed_over_and_named():
    found = ask("I'm doing my accounting, what was Al's total?", TILL)
    assert found.text.endswith(": 45")
    assert "I passed over “I'm doing my accounting”." in found.how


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
    (table,) = read_tables([("x.csv", saved.getvalue().encode())])
    assert table.columns[1].numbers.values == [Decimal(cents) / 100 for _, cents in rows]


@settings(derandomize=True, deadline=None)
@given(st.text('a1,;.:"\n -', max_size=30), st.sampled_from(["total", "how many rows", "chart a"]))
def test_any_text_is_described_or_refused(text, question):
    try:
        about = describe([("x.csv", text.encode())])
    except PocketdeskError:
        return
    assert "column" in about
    assert ask(question, text).text


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(CASES), st.data())
def test_any_words_get_a_reply_and_a_strange_one_never_gets_a_figure(table, data):
    own = table["text"].replace(",", " ").split()[:60]
    word = st.sampled_from(sorted(senses())) | st.sampled_from([*own, "in feb", "over 5", "3"])
    words = data.draw(st.lists(word, min_size=1, max_size=6))
    assert ask(" ".join(words), table["text"]).text
    words.insert(data.draw(st.integers(0, len(words))), "giraffes")
    assert ask(" ".join(words), table["text"]).kind != "figures"


HOME = """Date,Payee,Category,Amount
2027-01-04,Tesco,Groceries,-10
2027-01-15,Mortgage,Housing,-500
2027-02-05,Tesco,Groceries,-20
2027-02-09,Aldi,Groceries,-7
2027-02-14,Luigi,Restaurants,-40
2027-02-26,Salary,Wages,900
"""


@pytest.mark.parametrize(
    "question",
    [
        "how much is unpaid on the mortgage",
        "how much is still to be paid on the mortgage",
        "how much have I not paid on the mortgage",
        "didn't I pay Tesco in January?",
        "total spending, not just Tesco",
        "no, Tesco",
        "nothing from Aldi?",
        "were there no Aldi payments",
        "how much did I pay my ex in February",
        "how much did I spend on drains",
        "how much am I setting aside for the mortgage",
        "how much is leaving for Tesco",
        "did I spend less at Tesco",
        "how much did my spending drop in February",
        "spending on groceries including restaurants",
        "how many payments include Tesco",
        "how much did I pay for my accountant",
        "how much did we spend for the committee meeting",
        "I need the total for the accountant",
        "I need total spending for the meeting on Friday",
        "total spending for the whole holiday",
        "I joined a gym. How much have I spent?",
        "starbucks is my weakness, how much did I spend in February?",
        "I was in Paris. How much on restaurants?",
        "my wife wants to know how much she spent",
        "the plumber wants the money, how much is it?",
        "total for my three Tesco payments",
    ],
)
def test_a_word_that_may_mean_something_else_gives_no_figure(question):
    assert ask(question, HOME).kind != "figures"


@pytest.mark.parametrize(
    ("question", "figure", "aside"),
    [
        ("spending apart from what I paid for the mortgage", "77", ""),
        ("leaving the mortgage aside, what did I spend", "77", ""),
        ("spending less the mortgage", "77", ""),
        ("not counting Aldi, how much on groceries", "30", ""),
        ("what did I spend, counting only Tesco", "30", ""),
        ("total for my two Tesco payments", "30", ""),
        ("I don't know how much I spent at Tesco", "30", "I don't know"),
        ("This is our Spanish account. How much came in?", "900", "This is our Spanish account"),
        ("Just got this statement. Total at Tesco?", "30", "Just got this statement"),
        ("Priya is asking how much we spent", "577", "Priya is asking"),
        ("my husband wants to know what we spent", "577", "my husband wants to know"),
        ("total spending for tomorrow's board meeting", "577", "for tomorrow's board meeting"),
        ("I need our total income for the annual report", "900", "for the annual report"),
        ("Doing the books tonight. What did we spend?", "577", "Doing the books tonight"),
        ("how much at Aldi because it feels steep", "7", "because it feels steep"),
        ("the kids are ravenous. How much on groceries?", "37", "the kids are ravenous"),
    ],
)
def test_a_plain_exclusion_or_a_reason_for_asking_is_answered(question, figure, aside):
    found = ask(question, HOME)
    assert found.text.splitlines()[0].endswith(f": {figure}")
    assert not aside or f"I passed over “{aside}”." in found.how


def test_it_asks_whether_the_one_who_wants_the_figure_is_also_its_subject():
    assert ask("Luigi wants to know the total spending", HOME).kind == "question"


FLIGHTS = """Pilot,Launch,Minutes,Load (kg),Launch fee,Air time fee
Tran,Winch,9,80,16,7
Tran,Aerotow,54,95,67,43
Jo,Winch,7,70,16,5
"""
SIDES = """Date,Payee,Amount (credit),Amount (debit),Amount
2027-02-01,Wages,90,,90
2027-02-02,Aldi,,7,-7
"""


@pytest.mark.parametrize(
    ("question", "text", "figure"),
    [
        ("what do Tran's fees come to, launch plus air time", FLIGHTS, "133"),
        ("launch fee plus air time fee for Jo", FLIGHTS, "21"),
        ("Bonjour, minutes flown by Tran?", FLIGHTS, "63, or 1.05 hours"),
        ("how many were over 75 kilos", FLIGHTS, "2"),
        ("how much did I spend", SIDES, "7"),
        ("how much did I spend", "Дата,Приход,Расход\n2027-02-01,90,\n2027-02-02,,7\n", "7"),
        ("how many miel did I sell", "Produit,Qté\nMiel,4\nMiel,5\nCire,1\n", "9"),
        ("I'm trying to get organised lol, how much on groceries", HOME, "37"),
    ],
)
def test_other_headings_and_wordings_give_the_figure(question, text, figure):
    assert ask(question, text).text.endswith(f": {figure}")


def test_a_column_of_words_that_is_added_is_no_grouping():
    assert ask("total of amount plus category", HOME).kind == "refusal"


def test_it_asks_whether_unknown_whole_numbers_are_a_quantity():
    found = ask("how many hunaja did I sell", "Tuote,Kpl\nHunaja,4\nHunaja,5\nVaha,1\n")
    assert [*found.options] == ["Add up Kpl", "Count the rows"]
