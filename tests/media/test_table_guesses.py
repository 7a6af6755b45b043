"""Where the host could guess, the cells or the words settle it, or it gives no figure."""

import pytest

from bot.media.tables import answer
from tests.support.table_cases import TODAY

BANK = """Date,Payee,Category,Amount
2027-01-04,Tesco,Groceries,-10
2027-01-25,Acme Salary,Income,900
2027-02-05,Train to York,Travel,-20
2027-02-09,Taxi,Travel,-7
"""
CLUB = """Name,Membership,Joined,Fee,Paid,Payment Method,Age
Ann,Adult,2019-03-14,120,Yes,Card,44
Bo,Junior,2025-09-15,40,No,,12
Cy,Adult,2027-01-20,120,Yes,Cash,71
"""
TILL = """Date,Item,Qty,Price,Shipping,Item Total,Date Shipped
2027-01-14,Mug,2,14,4,28,2027-01-16
2027-01-20,Vase,1,42,9,42,
2027-02-17,Mug,4,14,6,56,
"""
RUNS = """Date,Activity Type,Title,Distance (km),Avg HR
2027-01-06,Running,Canal loop,5,150
2027-01-15,Running,Long run,20,160
2027-01-16,Cycling,Commute,13,140
"""
HOURS = """Date,Employee,Project,Hours
2027-02-01,Sam,Website,2
2027-02-02,Sam,Website,3
2027-02-02,Tia,App,9
"""
LOANS = """Borrower,Title,Borrowed,Returned,Fine
Ann,Dune,2027-01-04,2027-01-20,0
Bob,Emma,2027-01-11,2027-02-10,1.80
Ann,It,2027-02-01,,
"""
PLOTS = "Plot,Tenant,Size (sq m),Rent\n1,Yara,90,60\n2,Umar,160,45\n"
TICKETS = "Buyer,Ticket Type,Quantity,Total Paid,Fees\nEd,Adult,2,30,2.10\nFay,Child,3,15,1.05\n"
BILLS = "Client,Amount,Status\nAl,10,Paid\nBo,40,Sent\nCy,50,Overdue\nDi,70,Void\n"
FEES = "Name,Grade,Total Fee,Amount Paid,Due\nAsha,5,230,230,0\nBala,6,240,100,140\n"
PLANS = "Service,Cost,Billing\nFilms,10,Monthly\nCloud,95,Yearly\nGym,30,Monthly\n"
BATTING = "Player,Runs,High Score\nAl,200,88\nBo,150,90\n"
QUOTE = "Item,Qty,Unit Cost,Extended\nNail,90,2,180\nSaw,1,30,30\n"


def ask(question, text):
    return answer([("x.csv", text.encode())], question, TODAY)


@pytest.mark.parametrize(
    ("question", "text", "ends"),
    [
        ("spending on everything but groceries", BANK, ["27"]),
        ("when was I last paid", BANK, ["900"]),
        ("how much on trains", BANK, ["20"]),
        ("tesco visits", BANK, ["1", "10"]),
        ("what is the net after everything", BANK, ["863"]),
        ("which membership type is most common", CLUB, ["2"]),
        ("how many are under 18", CLUB, ["1"]),
        ("how did Cy pay", CLUB, ["Cash"]),
        ("total including shipping", TILL, ["145"]),
        ("how many orders haven't shipped", TILL, ["2"]),
        ("mugs sold", TILL, ["84", "6"]),
        ("how many mugs sold", "Item,Quantity,Sold for\nMug,4,12\nMug,5,12\nJug,1,9\n", ["9"]),
        ("best day's total", TILL, ["56"]),
        ("total without refunded ones", "Buyer,Amount,Refunded?\nAl,5,No\nBo,7,Yes\n", ["5"]),
        ("the most units in one order", TILL, ["4"]),
        ("how many km did I run", RUNS, ["25"]),
        ("average heart rate", RUNS, ["150"]),
        ("how many projects", HOURS, ["2"]),
        ("who worked the most days", HOURS, ["2"]),
        ("who borrowed most", LOANS, ["2"]),
        ("who has the biggest plot", PLOTS, ["160"]),
        ("how much is unpaid", BILLS, ["90"]),
        ("spend by card", "Card No.,Payee,Debit,Credit\n77,Aldi,5,\n77,Lidl,7,\n", ["12"]),
        ("total monthly cost", PLANS, ["40"]),
        ("cost by billing", PLANS, ["Total Cost by Billing:", "95", "40"]),
        ("what did Al score", BATTING, ["200"]),
        ("what is Al's best score", BATTING, ["88"]),
        ("which item costs most in total", QUOTE, ["180"]),
        ("how many weigh over 10kg", "Dog,Weight (kg)\nRex,30\nBo,12\nPip,4\n", ["2"]),
        ("how many rides", RUNS, ["1"]),
        ("ticket revenue", TICKETS, ["45"]),
        ("how many children", TICKETS, ["3"]),
        ("how much does Bala need to pay", FEES, ["140"]),
        ("what is the fee for grade 6", FEES, ["240"]),
        ("how many people", "Name,Adults,Children\nLees,2,1\nGran,1,0\n", ["4"]),
        ("who scored the most goals", "Player,Team,Goals\nJo,Reds,9\nAl,Blues,1\n", ["9"]),
        ("who spent most", "Name,Billing Name,Total\nA-17,Jo,9\nA-18,Al,8\nA-19,Al,3\n", ["11"]),
    ],
)
def test_the_words_or_the_cells_settle_it(question, text, ends):
    lines = ask(question, text).text.splitlines()
    assert [line.rpartition(": ")[2] for line in lines] == ends


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("travel but taxis", BANK),
        ("how much went to people", BANK),
        ("how many paying members", CLUB),
        ("how many regular members", CLUB),
        ("how many paid on time", CLUB),
        ("fees per year", CLUB),
        ("who only worked on the app", HOURS),
        ("how many customers", HOURS),
        ("total cost", PLANS),
        ("which service is dearest", PLANS),
        ("which item costs most", QUOTE),
        ("how many laps", "Driver,Laps\nAl,52\nBo,52\nCy,51\n"),
        ("hours left", "Task,Status,Estimate (hours)\nRoof,Done,5\nDoor,Open,3\n"),
        ("books still out", LOANS),
        ("whose form is outstanding", "Name,Paid,Form signed\nAl,No,Yes\nBo,Yes,No\n"),
        ("how long did Bob keep Emma", LOANS),
        ("how much is an adult ticket", TICKETS),
        ("total deductions", "Employee,Gross Pay,Tax\nJo,2100,210\nAl,900,0\n"),
        ("how much flour", "Item,Movement,Qty\nFlour,IN,50\nFlour,OUT,20\n"),
        ("how much have I paid", "Date,Payment\n2027-02-15,500\n2027-03-15,500\n"),
        ("whose pet is Rex", "Pet,Vet,Owner\nRex,Kim,Hale\nBun,Osei,Ford\n"),
    ],
)
def test_a_guess_gives_no_figure(question, text):
    assert ask(question, text).kind != "figures"


LUNCH = "Child,Charge,Prize\nSam,£2,\nEvie,£3,\nEvie,£4,\nEvie,,£20\n"
FORMS = "Scout,Form returned,Member\nAl,Yes,No\nBo,No,Yes\n"
GAPS = "Date,Shop,Amount\n" + "2027-01-04,Aldi,5\n" * 3 + ",Aldi,7\n2027-01-09,Lidl,\n"


@pytest.mark.parametrize("text", [LUNCH, LUNCH.replace("£", "")])
def test_a_column_is_no_part_of_one_that_shares_no_row_with_it(text):
    assert ask("how much has Evie spent", text).text == "Total Charge (Child is Evie): " + (
        "£7" if "£" in text else "7"
    )


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("total", "I left out 1 row with no figure in Amount."),
        ("total at Lidl", "I left out 1 row with no figure in Amount."),
        ("total in January", "I left out 1 row where Date is blank or unreadable."),
        ("how many over 6", "I left out 1 row where Amount is blank or unreadable."),
    ],
)
def test_rows_that_could_not_be_counted_are_named(question, told):
    found = ask(question, GAPS)
    assert told in f"{found.text} {found.how}"


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("who has returned their form", "Al"),
        ("who hasn't returned their form", "Bo"),
        ("who still needs to return their form", "Bo"),
        ("who has to return the form", "Bo"),
    ],
)
def test_what_is_still_to_do_is_not_done(question, name):
    assert ask(question, FORMS).text.endswith(f": {name}")


@pytest.mark.parametrize("question", ["who needs a form", "who still has their form"])
def test_it_asks_where_yes_or_no_may_be_meant(question):
    assert len(ask(question, FORMS).options) == 2


def test_the_best_price_is_given_at_both_ends():
    assert ask("best price", "Firm,Unit price\nAsh,5\nElm,9\nOak,7\n").text.splitlines() == [
        "Highest Unit price: Elm: 9",
        "Lowest Unit price: Ash: 5",
    ]


@pytest.mark.parametrize("limit", ["an hour", "1.5 hours"])
def test_a_bound_in_hours_meets_a_column_of_minutes(limit):
    runs = "Date,Km,Minutes\n2027-01-04,8,45\n2027-01-05,17,100\n"
    assert ask(f"how many runs were over {limit}", runs).text.endswith(": 1")


def test_readings_that_agree_on_who_is_first_each_give_their_figure():
    found = ask("who earns the most", "Employee,Gross Pay,Net Pay\nJo,2100,1700\nAl,900,900\n")
    assert [line.partition(": ")[2] for line in found.text.splitlines()] == [
        "Jo: 2,100",
        "Jo: 1,700",
    ]


@pytest.mark.parametrize(
    ("question", "ends"),
    [
        ("most I ever spent on travel", ["20"]),
        ("most spent on travel", ["20"]),
        ("what is the most spent", ["20", "27"]),
        ("what did I spend most on", ["27"]),
    ],
)
def test_groups_that_nobody_named_are_never_the_only_reading_of_a_sum(question, ends):
    assert [line.rpartition(": ")[2] for line in ask(question, BANK).text.splitlines()] == ends


def test_the_last_row_is_given_with_a_count_of_those_that_have_no_date():
    rows = f"{BANK},Tesco,Groceries,-4\n2027-02-10,Taxi,Travel,-8\n"
    found = ask("when did I last pay Tesco", rows)
    assert "2027-01-04" in found.text
    assert "I left out 1 row with no date." in found.how


def test_a_need_is_not_taken_for_the_one_in_a_heading():
    trip = "Name,Consent,Needs lift\nAl,Yes,No\nBo,No,No\nCy,No,Yes\n"
    assert ask("Consent still needed from who", trip).unread == ["needed"]
    assert len(ask("who still needs consent", trip).options) == 2
    assert ask("who needs a lift", trip).text.endswith(": Cy")


LEAGUE = "Team,Won,Lost,Points\nOwls,3,0,9\nBats,2,1,6\nRats,0,3,0\n"
CLAIMS = "Bill no,Supplier,For,Amount\nB-10,Ash,Fuel,6\nB-11,Ash,Food,7\nB-12,Elm,Rope,9\n"


@pytest.mark.parametrize(
    ("question", "text", "told"),
    [
        ("teams with more than 5 points", LEAGUE, "• Bats: 6"),
        ("how many games have the owls won", LEAGUE, ": 3"),
        ("biggest bill - supplier and amount?", CLAIMS, "Elm: 9"),
        ("what was bill B-11 for", CLAIMS, "Food"),
        ("average plot size", "Plot,Size sq m\nA1,60\nA2,100\n", ": 80"),
        ("how many days over 50", "Date,Day total\n2027-01-04,60\n2027-01-05,40\n", ": 1"),
    ],
)
def test_a_noun_keeps_its_own_job_beside_another(question, text, told):
    assert told in ask(question, text).text


def test_a_currency_is_one_however_it_is_typed():
    rows = "Shop,Amount,Currency\nAsh,1,EUR\nElm,2,eur.\nOak,4,\uff25\uff35\uff32\n"
    assert ask("total", rows).text.endswith(": 7 EUR")


@pytest.mark.parametrize("sign", ["£", ""])
@pytest.mark.parametrize("rows", ["the ones who have paid", "those who paid", "ones that are paid"])
def test_a_relative_clause_picks_rows(rows, sign):
    subs = "Name,Subscription,Settled,Outings\nAl,£40,No,9\nBo,£30,Yes,2\nCy,£15,Yes,4\n"
    found = ask(f"subs total for {rows}", subs.replace("£", sign))
    assert found.text.endswith(f": {sign}45")


def test_a_relative_clause_that_picks_no_rows_stops_the_answer():
    found = ask("total for the ones who have paid", "Name,Amount\nAl,£40\nBo,£30\n")
    assert found.unread == ["paid"]


@pytest.mark.parametrize(
    "question", ["smallest claim, amount and what for", "what was the smallest claim for"]
)
def test_a_ranked_row_says_what_it_was_for(question):
    claims = "Date,Member,Purpose,Amount\n2027-01-04,Al,Stamps,£4\n2027-01-05,Bo,Tea,£9\n"
    assert "Stamps" in ask(question, claims).text
