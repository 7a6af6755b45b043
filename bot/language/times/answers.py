"""What resolving gives: a moment, or the one question that would settle it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from bot.core.translation import _
from bot.language.times.recurrence import Schedule
from bot.language.times.when import When
from bot.language.times.wording import day_name, short_moment


@dataclass(frozen=True)
class Due:
    at: datetime  # in UTC
    zone: ZoneInfo
    schedule: Schedule | None = None
    other_half: "Choice | None" = None  # the other reading of "at 7", to offer as a correction


@dataclass(frozen=True)
class Choice:
    label: str
    answer: str  # in English that the grammar reads, so a tap and a typed answer take one path

    @staticmethod
    def day(day: date, today: date) -> "Choice":
        return Choice(day_name(day, today), day.isoformat())

    @staticmethod
    def clock(clock: time) -> "Choice":
        half = "am" if clock.hour < 12 else "pm"
        return Choice(f"{clock:%H:%M}", f"{clock.hour % 12 or 12}:{clock.minute:02}{half}")

    @staticmethod
    def moment(wall: datetime, today: date) -> "Choice":
        answer = f"{wall.date().isoformat()} {Choice.clock(wall.time()).answer}"
        return Choice(short_moment(wall, today), answer)


def in_an_hour() -> Choice:
    return Choice(_("In 1 hour"), "in 1 hour")


@dataclass(frozen=True)
class Question:
    text: str
    choices: Sequence[Choice]
    known: When  # what the answer adds to
    for_routine: str = ""  # where the text speaks of reminding


class Unsettled(Exception):
    """Carries a question out of the step that met it."""

    def __init__(
        self, text: str, choices: Sequence[Choice], known: When, for_routine: str = ""
    ) -> None:
        self.question = Question(text, choices, known, for_routine)
