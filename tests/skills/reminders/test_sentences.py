from datetime import date, time

import pytest

from bot.core.route import Route
from bot.language.times.when import Span, When
from bot.skills.reminders import requests as r
from bot.skills.reminders.fields import Period, Which
from tests.support.understanding import fields, requests

pytestmark = pytest.mark.needs("encoder")

TODAY = date(2027, 3, 2)
SIX_PM = When(clock=time(18))
GYM = Which(words="gym")


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("what were you going to remind me about?", r.ShowReminders()),
        ("when is my dentist reminder", r.ShowReminders(about="dentist")),
        ("do i have any reminders for tomorrow?", r.ShowReminders(when=When.on(date(2027, 3, 3)))),
        ("can i get a reminder at 6pm to leave", r.Remind(about="leave", when=(SIX_PM,))),
        ("stop the roast at 6pm, remind me", r.Remind(about="stop the roast", when=(SIX_PM,))),
        (
            "remind me to check my reminders at 6pm",
            r.Remind(about="check my reminders", when=(SIX_PM,)),
        ),
        ("i don't want to forget the cake", r.Remind(about="the cake")),
        ("cancel 2 and 3", r.CancelReminder(which=Which((2, 3)))),
        ("delete all reminders", r.CancelReminder(which=Which(everything=True))),
        ("stop reminding me about the gym", r.CancelReminder(which=Which(words="the gym"))),
        ("don't remind me about bins anymore", r.CancelReminder(which=Which(words="bins"))),
        ("done with 2", r.FinishReminder(which=Which((2,)))),
        ("move reminder 5 to 6pm", r.MoveReminder(which=Which((5,)), when=SIX_PM)),
        ("change the gym reminder from 5 to 6pm", r.MoveReminder(which=GYM, when=SIX_PM)),
        ("make it 30 minutes earlier", r.MoveReminder(when=When(shift=Span(seconds=-1800)))),
        ("postpone it by 2 days", r.MoveReminder(when=When(shift=Span(days=2)))),
        ("make it 25:99", r.MoveReminder(when=When(fault="There's no such time as 25:99."))),
        ("move the gym reminder", r.MoveReminder(which=GYM)),
        ("change it to call dad", r.RewordReminder(to="call dad")),
        ("timer, 90 seconds", r.StartTimer(length=Span(seconds=90))),
        (
            "skip gym tomorrow",
            r.SkipReminder(which=GYM, when=Period(date(2027, 3, 3), date(2027, 3, 3))),
        ),
    ],
)
def test_meaning(text, request_):
    assert fields(*requests(text, Route.REMINDER, today=TODAY)) == fields(request_)
