from datetime import date

import pytest

from bot.core.errors import PocketdeskError
from bot.language.times.zones import region_in, zones_across
from bot.skills.reckoning import SKILL
from bot.skills.reckoning.days import read_days
from tests.support.everyday import TUESDAY

TODAY = TUESDAY.date()


@pytest.fixture
async def ann(ann, ollama):
    """In London at 10:15 on Tuesday 2 March 2027. The model is never asked."""
    ann.desk.clock.fixed = TUESDAY
    await ann.say("/timezone London")
    yield ann
    assert not ollama.requests


async def replies(person, expected):
    assert {text: (await person.say(text)).text for text in expected} == expected


async def test_sums(ann):
    await replies(
        ann,
        {
            "14.50*2+5*2": "14.5 × 2 + 5 × 2 = 39",
            "what's 15% of 80?": "15% of 80 = 12",
            "that divided by 4": "12 ÷ 4 = 3",
            "what is 1/0": "That divides by zero, so it has no answer.",
        },
    )


async def test_that_is_never_an_older_number(ann):
    await ann.say("6 times 7")
    await ann.say("what time is it")
    assert "What is the whole sum?" in (await ann.say("that times 2")).text
    assert (await ann.say("42 times 2")).text == "42 × 2 = 84"


async def test_measures(ann):
    await replies(
        ann,
        {
            "convert 180 lb to kg": "180 lb = 81.65 kg",
            "how many ml in a pint": "1 UK pint = 568.26 ml",
            "12 inches to cm": "12 in = 30.48 cm",
            "convert 5 kg to smoots": "I don't know the unit “smoots”.",
        },
    )


async def test_counting_days(ann):
    await replies(
        ann,
        {
            "how many days til 21 march": "19 days until Sun 21 Mar 2027",
            "weeks until easter": "3 weeks and 5 days until Sun 28 Mar 2027",
            "days until 30 feb": "There's no 30 February.",
            "days until 03/04": "Do you mean Thu 4 Mar 2027 or Sat 3 Apr 2027?",
            "3 april": "32 days until Sat 3 Apr 2027",
        },
    )


async def test_the_time_elsewhere(ann):
    await replies(
        ann,
        {
            "what time is it in Tokyo": "It's 19:15 on Tuesday 2 March 2027 (Asia/Tokyo).",
            "what time is it in Tokio": "I don't know the time zone of “Tokio”. "
            "Did you mean Asia/Tokyo?",
        },
    )
    seen = await ann.say("what time is it in Texas?")
    assert "04:15" in seen.text and "03:15" in seen.text
    assert "I went by Ohio" in (await ann.say("what time is it in Xenia Ohio")).text


async def test_chance(ann):
    assert (await ann.say("flip a coin")).text in ("Heads.", "Tails.")
    working, total = (await ann.say("roll 3d4")).text.partition(": ")[2].split(" = ")
    rolls = [int(roll) for roll in working.split(" + ")]
    assert len(rolls) == 3 and set(rolls) <= {1, 2, 3, 4} and sum(rolls) == int(total)
    assert "up to 100" in (await ann.say("roll 5000 dice")).text


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("3 weeks ago", "2027-02-09"),
        ("45 days from tomorrow", "2027-04-17"),
        ("in a week's time", "2027-03-09"),
        ("in 10 working days", "2027-03-16"),
        ("the day before yesterday", "2027-02-28"),
        ("4 july 1990", "1990-07-04"),
        ("25/11/92", "1992-11-25"),
        ("03/04/1990", "1990-03-04 1990-04-03"),
        ("29 feb", "2028-02-29"),
        ("last christmas", "2026-12-25"),
        ("good friday next year", "2028-04-14"),
        ("thanksgiving", "2027-11-25"),
        ("the weekend", "2027-03-06"),
        ("the last friday of march", "2027-03-26"),
        ("friday with bob", ""),
        ("monday and friday", ""),
        ("every friday", ""),
        ("a day from " * 400, ""),
    ],
)
def test_days(text, days):
    assert read_days(text, TODAY, TODAY) == list(map(date.fromisoformat, days.split()))


@pytest.mark.parametrize("text", ["29 feb 2027", "monday 3 march 2027", "in 99999999 days"])
def test_days_that_do_not_exist(text):
    with pytest.raises(PocketdeskError):
        read_days(text, TODAY, TODAY)


@pytest.mark.parametrize(
    ("place", "zones"),
    [
        ("dallas texas", "America/Chicago"),
        ("El Paso, TX", "America/Denver"),
        ("new orleans la", "America/Chicago"),
        ("portland maine", "America/New_York"),
        ("tucson usa", "America/Phoenix"),
        ("the eastern time zone", "America/New_York"),
        ("pacific standard time", "America/Los_Angeles"),
        ("Queensland", "Australia/Brisbane"),
        ("Georgia", "America/New_York Asia/Tbilisi"),
        ("south america", ""),
        ("tokyo london", ""),
    ],
)
def test_places(place, zones):
    assert zones_across(place) == zones.split()


def test_an_unknown_town_leaves_its_region():
    assert (region_in("xenia oh"), region_in("south america")) == ("ohio", None)


def test_every_value_can_be_stored():
    said = {"sum": "1/3 of 9", "amount": "5 pounds", "to": "kg", "when": "friday", "sides": "2d6"}
    for kind in SKILL.requests:
        marks = {name: [said[name]] for name in kind.parsers() if name in said}
        request = kind.read("", marks, TODAY) or kind.read("", {"when": ["3pm"]}, TODAY)
        stored = request.model_dump(mode="json")
        assert kind.model_validate(stored).model_dump(mode="json") == stored


@pytest.mark.needs("encoder")
@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("split £90 between 4 of us with a 10% tip", "24.75"),
        ("what's the date in 3 weeks?", "23 March"),
        ("how many days has it been since 1 february", "29 days"),
        ("what's 3pm london time in tokyo", "00:00"),
        ("what's the time zone of Denver?", "America/Denver"),
        ("what time is it in Swindon?", "Europe/London"),
        ("what's the time difference between London and New York", "5 h"),
        ("10 feet in inches and centimetres", "120 in\n10 ft = 304.8 cm"),
    ],
)
async def test_what_the_tagger_marks(ann, text, answer):
    assert answer in (await ann.say(text)).text
