import csv
import io
import zipfile
from datetime import date

import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

from tests.support.sheets import WRITERS, xlsx
from tests.support.trust import trust

BANK = b"""\
Date,Description,Category,Amount,Balance
2026-01-13,Rent,Home,-900.00,100.00
2026-01-14,Salary,Pay,2000.00,2100.00
2026-01-20,Tesco,Groceries,-40.50,2059.50
2026-02-03,Aldi,Groceries,-20.00,2039.50
2026-03-09,Tesco,Groceries,-12.25,2027.25
2026-03-15,Shell,Fuel,-50.00,1977.25
"""
SIGNED = (
    b"Date,Description,Amount\n2026-01-13,Rent,-900\n2026-01-14,Salary,2000\n2026-02-15,Tea,-5\n"
)


def figures(seen):
    return seen.text.partition("\n\n")[0]


@pytest.mark.parametrize(
    ("data", "answers"),
    [
        (
            SIGNED,
            {
                "how much did I spend?": "Money out: 905\n\nFrom 2 rows with a negative Amount.",
                "how much did I earn?": "Money in: 2,000",
                "what did I spend the most on?": "Rent: 900",
            },
        ),
        (
            b"Category,Amount\nFood,10\nRent,20\nTotal expenses,30\n",
            {"what is the total amount?": "30\n\nFrom 2 rows. I left out the row “Total expenses”"},
        ),
        (
            b"Date,Payee,Amount,Type\n2026-01-13,Shell,10,DR\n2026-01-14,Salary,2000,CR\n",
            {"how much did I spend?": "Money out: 10\n\nFrom 1 row where Type is DR."},
        ),
        (
            b"Payee,Amount,Currency\nShell,10,GBP\nHotel,20000,JPY\n",
            {"what is the total amount?": ": 10 GBP and 20,000 JPY\n"},
        ),
        (
            b"Item,Quantity,Price\nApple,10,2\nPear,3,5\n",
            {"how many Apple did I buy?": "Quantity (Item is Apple): 10\n"},
        ),
        (
            b"Team,Month,Balance\nIT,May,-8\nIT,June,-2\nSales,May,1500\nSales,June,3\n",
            {
                "what is the total for IT?": "(Team is IT): -10\n",
                "total in may": "(Month is May): 1,492\n",
                "what is it in total?": "Total Balance: 1,493\n",
                "how many are below -5?": "(Balance under -5): 1\n",
            },
        ),
    ],
    ids=["signs", "total row", "DR and CR", "currencies", "quantity", "small words"],
)
async def test_the_host_works_it_out_and_says_how(ann, ollama, data, answers):
    await ann.send_document("table.csv", data)
    for question, answer in answers.items():
        assert answer in (await ann.say(question)).text
    assert not ollama.requests


async def test_a_file_alone_is_described_and_a_caption_is_answered(ann, ollama):
    saved = "Laden;Betrag\r\nBäckerei;1.200,50 €\r\nKäse;3,25 €\r\nBäckerei;2,00 €\r\n"
    seen = await ann.send_document("AUSGABEN.CSV", saved.encode("cp1252"))
    assert "3 rows" in seen.text
    assert "total €1,205.75" in seen.text
    assert "€1,202.50" in (await ann.say("how much did I spend at backerei?")).text
    assert "Money in: 2,000" in (await ann.send_document("bank.csv", BANK, "what came in?")).text
    assert not ollama.requests


async def test_a_follow_up_keeps_what_it_leaves_unsaid(ann, desk, ollama):
    await ann.send_document("bank.csv", BANK)
    for question, answer in {
        "how much did I spend on groceries in January?": "January 2026): 40.50",
        "and in March?": "Money out (Category is Groceries; March 2026): 12.25",
        "what about fuel": "Money out (March 2026; Category is Fuel): 50",
        "how much did I spend in January?": "Money out (January 2026): 940.50",
        "is that more than in March?": "• Difference: 878.25",
        "how much did I spend?": "Money out: 1,022.75",
        "by month": "• February 2026: 20",
        "without rent": "• January 2026: 40.50",
    }.items():
        assert answer in figures(await ann.say(question))
    await desk.restart()
    assert figures(await ann.say("and what came in?")) == "Money in by month: January 2026: 2,000"
    assert not ollama.requests


async def test_a_doubt_is_asked_about_only_when_it_matters(ann):
    await ann.send_document("shop.csv", b"Date,Amount\n01/02/2026,5\n03/02/2026,7\n02/03/2026,11\n")
    assert "23" in figures(await ann.say("total in 2026"))
    seen = await ann.say("total in February")
    assert seen.text == "Does 01/02/2026 have the day or the month first?"
    assert figures(await ann.tap("Day first")).endswith("(February 2026): 12")
    assert figures(await ann.say("and March?")).endswith("(March 2026): 11")
    assert "no longer works" in (await ann.forge("table:1:0")).toast


@pytest.mark.parametrize("words", ["card", "the second one", "Card please"])
async def test_its_question_can_be_answered_in_words(ann, words):
    await ann.send_document("stall.csv", b"Stall,Cash,Card\nA,5,30\nB,7,40\n")
    assert (await ann.say("what's the total?")).buttons == ["Cash", "Card"]
    assert figures(await ann.say(words)) == "Total Card: 70"


async def test_a_word_that_finds_no_place_is_named_and_a_guess_is_only_offered(ann, ollama):
    await ann.send_document("bank.csv", BANK)
    seen = await ann.say("how much did I spend on food in January?")
    assert figures(seen) == "I can't place “food” in bank.csv, so I didn't work that out."
    assert figures(await ann.tap("I mean Groceries")).endswith("January 2026): 40.50")
    await ann.say("how much did I flipping spend at Aldi?")
    assert figures(await ann.tap("Leave out “flipping”")).endswith("(Description is Aldi): 20")
    assert not ollama.requests


async def test_a_model_that_passed_the_probe_picks_among_the_real_values(ann, desk, ollama):
    await trust(desk)
    await ann.send_document("bank.csv", BANK)
    ollama.says('{"means": "Rent"}')
    seen = await ann.say("how much did I spend on zzyzx?")
    assert "Shell" in ollama.requests[-1]["format"]["properties"]["means"]["enum"]
    assert seen.buttons == ["I mean Rent", "Leave out “zzyzx”"]
    ollama.says('{"means": "Yachts"}')
    assert (await ann.say("how much did I spend on zzyzx?")).buttons == ["Leave out “zzyzx”"]


async def test_chart_it(ann):
    await ann.send_document("bank.csv", BANK)
    await ann.say("spending by category")
    seen = await ann.say("chart it")
    assert seen.text.startswith("Money out by Category")
    picture = Image.open(io.BytesIO(seen.files("photo")[0].data)).convert("RGB")
    lengths = {
        sum(picture.getpixel((x, y)) == (47, 111, 179) for x in range(picture.width))
        for y in range(0, picture.height, 13)
    }
    fuel, groceries, home = sorted(lengths - {0})
    assert (fuel / home, groceries / home) == pytest.approx((50 / 900, 72.75 / 900), abs=0.005)


async def test_rows_come_back_as_a_file_in_which_text_stays_text(ann):
    data = b"Date,Payee,Amount\n2026-01-13,=1+1,-90\n2026-01-14,{=A1},-70.5\n2026-01-15,Tea,-2\n"
    await ann.send_document("bank.csv", data)
    await ann.say("which payments were over 50?")
    saved = (await ann.say("send those as a spreadsheet")).document.data
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(saved)).read("xl/worksheets/sheet1.xml")
    assert CalamineWorkbook.from_filelike(io.BytesIO(saved)).get_sheet_by_index(0).to_python() == [
        ["Date", "Payee", "Amount"],
        [date(2026, 1, 13), "=1+1", -90],
        [date(2026, 1, 14), "{=A1}", -70.5],
    ]
    text = (await ann.say("and as a csv")).document.data.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1] == ["2026-01-13", "'=1+1", "-90"]


@pytest.mark.parametrize("form", WRITERS)
async def test_every_sheet_of_a_workbook_is_read(ann, form):
    sheets = {
        "Read me": [["Kept by the treasurer"]],
        "Jan": [["Date", "Payee", "Amount"], [date(2026, 1, 2), "Hall", -30.1]],
        "Feb": [["Date", "Payee", "Amount"], [date(2026, 2, 1), "Hall", -1.234]],
        "Members": [["Name", "Age"], ["Ann", 30], ["Bob", 41], ["Cy", 35.5]],
    }
    assert "Members" in (await ann.send_document(f"club.{form}", WRITERS[form](sheets))).text
    assert figures(await ann.say("how much did we spend?")) == "Money out: 31.33"
    assert figures(await ann.say("and in January?")).endswith(": 30.10")
    assert figures(await ann.say("what is the average age?")) == "Average Age: 35.50"
    assert (await ann.say("how many rows are there?")).text == "Which table do you mean?"


async def test_two_statements_are_set_side_by_side(ann):
    await ann.send_document("old.csv", SIGNED)
    await ann.send_document("new.csv", b"Date,Description,Amount\n2026-03-13,Rent,-950\n")
    assert figures(await ann.say("how much did I spend?")) == "Money out: 950"
    assert figures(await ann.say("and in the first one?")) == "Money out: 905"
    assert figures(await ann.say("how much did I spend in both files?")) == "Money out: 1,855"
    seen = await ann.say("compare the two")
    assert "• new: 950\n• old: 905" in seen.text


async def test_other_requests_stay_with_their_skills(ann, desk, ollama):
    data = b"Item,Notes,Quantity,Price\nApples,red,10,2\nMilk,,3,5\n"
    for text, route in {
        "add milk to my shopping list": "todo",
        "buy apples": "todo",
        "show my notes": "note",
        "remind me at 5pm to count the apples": "reminder",
        "what's 15% of 80?": "chat",
        "how many people live in France?": "chat",
        "how high is Mount Everest?": "chat",
    }.items():
        await ann.send_document("order.csv", data)
        await ann.say(text)
        turn = await desk.last_turn()
        assert (turn.route, turn.tool == "tables") == (route, False), text
    assert figures(await ann.say("how many apples did I buy?")).endswith(": 10")


async def test_the_next_question_is_the_tables_until_it_has_declined_one(ann, desk):
    await ann.send_document("bank.csv", BANK)
    assert "I can't place" in (await ann.say("when is the next one due")).text
    assert "no reminders" in (await ann.say("when is the next one due")).text
    await ann.send_document("bank.csv", BANK)
    assert "January 2026: 40.50" in (await ann.say("tesco each month")).text
    await ann.say("tell me the news every Monday at 8am")
    assert (await desk.last_turn()).tool != "tables"


async def test_a_figure_that_it_cannot_give_is_not_left_to_the_model_unasked(ann, ollama):
    await ann.send_document("bank.csv", BANK)
    for question in "how much did I spend on holidays?", "what is the average overdraft?":
        assert "I can't place" in (await ann.say(question)).text
    assert not ollama.requests
    await ann.tap("Ask the model instead")
    assert "what is the average overdraft?" in ollama.prompt


async def test_a_fragment_that_names_a_value_is_not_left_to_the_model(ann, ollama):
    await ann.send_document("bank.csv", BANK)
    assert "I can't place" in (await ann.say("groceries in jan for the narrowboat")).text
    assert "I can't place" in (await ann.say("how much did I spend at Google?")).text
    assert "900" in (await ann.say("what was my biggest day for spending?")).text
    assert not ollama.requests


async def test_what_wants_words_goes_to_the_model(ann, ollama):
    await ann.send_document("bank.csv", BANK)
    await ann.say("is anything in this file unusual?")
    assert "Description: Shell" in ollama.prompt


def bomb():
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " ")
        archive.infolist()[0].file_size = 10**9
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("a.xlsx", xlsx({"A": [["x", 1]]})[:-200], "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        ("a.xlsx", bomb(), "too large once unpacked"),
        ("a.xls", b"<html><table></table></html>", "a web page inside"),
        ("a.csv", b"Date,Amount\n", "no rows"),
    ],
    ids=range(5),
)
async def test_a_file_that_is_no_table_gets_one_helpful_line(ann, name, data, complaint):
    assert complaint in (await ann.send_document(name, data, "total?")).text


@pytest.mark.parametrize(
    "question",
    [
        "can I afford a new car?",
        "how many kwh did we use?",
        "predict my spending for April",
        "I keep meaning to look at this and never get round to it. " * 8 + "What is the total?",
    ],
    ids=range(4),
)
async def test_a_figure_that_the_table_lacks_is_not_made_up(ann, desk, ollama, question):
    await ann.send_document("bank.csv", BANK)
    await ann.say(question)
    assert (await desk.last_turn()).tool == "tables"
    assert not ollama.requests


async def test_a_sum_in_the_models_explanation_is_left_out(ann, ollama):
    await ann.send_document("bank.csv", BANK)
    ollama.says("You spent 4,321 in January.")
    assert "4,321" not in (await ann.say("why did I spend so much in january?")).text
    assert "Description: Shell" in ollama.prompt
