from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from bot.core.route import Context, Route
from bot.language.times.answers import Question
from bot.language.times.resolve import resolve
from bot.language.times.sentence import read_time
from bot.language.times.when import When
from bot.skills.reminders.requests import StartTimer
from tests.support.understanding import reader

pytestmark = pytest.mark.needs("encoder")

LONDON = ZoneInfo("Europe/London")


def cases():
    for line in Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            now = datetime.fromisoformat(line[2:]).replace(tzinfo=LONDON)
        elif not line.startswith("#"):
            sentence, result, subject = (part.strip() for part in f"{line}|".split("|")[:3])
            yield pytest.param(now, sentence, result, subject, id=sentence)


def described(due):
    if isinstance(due, Question):
        return "?"
    times = [due.at]
    while due.schedule and len(times) < 3 and (following := due.schedule.next_after(times[-1])):
        times.append(following)
    walls = (f"{at.astimezone(LONDON):%Y-%m-%d %H:%M:%S}" for at in times)
    return ", ".join(wall.removeprefix("2027-").removesuffix(":00") for wall in walls)


def times(sentence, now):
    """The times that the sentence asks for, and the subject."""
    context = Context(False, None, today=now.date())
    (request,) = reader().understand_as(Route.REMINDER, sentence, context).requests
    assert request.kind() in ("remind", "set_alarm", "start_timer"), sentence
    is_timer = isinstance(request, StartTimer)
    return [When(span=request.length)] if is_timer else request.when, request.about


def read(sentence, now):
    whens, subject = times(sentence, now)
    result = "; ".join(described(resolve(when, now, LONDON)) for when in whens) or "?"
    return result, "" if result == "?" else subject


@pytest.mark.parametrize(("now", "sentence", "result", "subject"), list(cases()))
def test_sentence(now, sentence, result, subject):
    assert read(sentence, now) == (result, subject)


@pytest.mark.parametrize(
    "habit",
    [
        "{}.".format,
        "{}!!".format,
        "{}, please".format,
        "{} 🙏".format,
        "Hi! {}. Thanks".format,
        " {}\n".format,
        str.upper,
        lambda text: text.replace("'", "’"),
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    ],
)
def test_habits_of_typing_do_not_change_the_time(habit):
    typed = [(habit(case.values[1]), case.values[0], case.values[2]) for case in cases()]
    assert [text for text, now, result in typed if read(text, now)[0] != result] == []


@pytest.mark.parametrize(("now", "sentence", "result", "subject"), list(cases()))
def test_every_button_of_a_question_leads_to_a_time(now, sentence, result, subject):
    def follow(when, taps_left):
        due = resolve(when, now, LONDON)
        if not isinstance(due, Question):
            assert due.at > now
            return
        assert taps_left and due.choices, due
        for choice in due.choices:
            follow(due.known.amended(read_time(choice.answer, now.date())), taps_left - 1)

    for when in times(sentence, now)[0]:
        follow(when, 3)
