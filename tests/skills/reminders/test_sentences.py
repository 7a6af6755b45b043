from datetime import date, time

import pytest

from bot.language.times.when import Span, When
from bot.skills.everyday.naming import Target
from bot.skills.reminders.sentences import Cancel, Create, Finish, Move, Recall, Reword, Show, parse

TODAY = date(2027, 3, 2)
SIX_PM = When(clock=time(18))


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("reminders", Show()),
        ("what were you going to remind me about?", Show()),
        ("remind me of my reminders", Show()),
        ("when is my dentist reminder", Show("dentist")),
        ("do i have any reminders for tomorrow?", Show(day=When.on(date(2027, 3, 3)))),
        ("remind me what the gate code is", Recall()),
        ("can i get a reminder at 6pm to leave", Create("leave", (SIX_PM,))),
        ("stop the roast at 6pm, remind me", Create("stop the roast", (SIX_PM,))),
        ("put the bins out at 6pm", Create("put the bins out", (SIX_PM,))),
        ("remind me to check my reminders at 6pm", Create("check my reminders", (SIX_PM,))),
        ("i don't want to forget the cake", Create("the cake")),
        ("cancel 2 and 3", Cancel(Target((2, 3)))),
        ("delete all reminders", Cancel(Target(everything=True))),
        ("stop reminding me about the gym", Cancel(Target(words="the gym"))),
        ("don't remind me about bins anymore", Cancel(Target(words="bins"))),
        ("done with 2", Finish(Target((2,)))),
        ("move reminder 5 to 6pm", Move(Target((5,)), SIX_PM)),
        ("change the gym reminder from 5 to 6pm", Move(Target(words="the gym"), SIX_PM)),
        ("make it 30 minutes earlier", Move(Target(), When(shift=Span(seconds=-1800)))),
        ("postpone it by 2 days", Move(Target(), When(shift=Span(days=2)))),
        ("make it 25:99", Move(Target(), When(fault="There's no such time as 25:99."))),
        ("move the gym reminder", Move(Target(words="the gym"), None)),
        ("remind me again in 5", Move(Target(), When(span=Span(seconds=300)), snooze=True)),
        ("change it to call dad", Reword(Target(), "call dad")),
    ],
)
def test_meaning(text, request_):
    assert parse(text, TODAY) == request_
