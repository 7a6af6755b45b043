"""What a rule of the grammar is, and the words that rules share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from functools import cached_property

from bot.language.times.when import When

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
FULL_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
SHORT_WEEKDAY = (
    "(?:wed|sat(?! (?:nav|exam|test|prep|score))|sun(?! (?:cream|screen|block|hat|lotion|glasses)))"
)
WEEKDAY = f"(?:{FULL_WEEKDAY}|{SHORT_WEEKDAY})"
MONTH = f"(?:{'|'.join(MONTHS)}|mar)"
PART = "(?:morning|afternoon|evening|night)"
UNIT = "(?:second|minute|hour|day|week|fortnight|month|year)"
# A number before a plural or a unit counts things: "at 7 20 pushups".
NOT_A_COUNT = rf"(?! (?:{UNIT}|%|(?!this |\w+days )[a-z]+[^\Ws]s)(?: |$))"


class Grip(IntEnum):
    """How surely a phrase is about time, whatever surrounds it."""

    FOLLOWER = 0  # "7", "morning": only after another phrase, or where the time is expected
    BARE = 1  # "sat", "the 3rd": only beside another phrase, or where the time is expected
    PLAIN = 2  # "friday", "at 7": unless a noun follows
    FIRM = 3  # "tomorrow", "in 5 minutes"


Match = re.Match[str]
Build = Callable[[Match, date], When | None]


@dataclass(frozen=True)
class Rule:
    pattern: str
    build: Build  # given the match and today; None turns the match down
    grip: Grip
    lead: str = ""  # the prepositions that may come first, and that make the phrase surer

    @cached_property
    def regex(self) -> re.Pattern[str]:
        lead = f"(?P<lead>(?:{self.lead}) )?" if self.lead else ""
        return re.compile(f"{lead}(?:{self.pattern})(?= |$)")

    def grip_of(self, match: Match) -> Grip:
        if not (self.lead and match["lead"]):
            return self.grip
        return Grip.FIRM if self.grip >= Grip.PLAIN else Grip.PLAIN


class Rules(list[Rule]):
    def reads(self, pattern: str, grip: Grip, lead: str = "") -> Callable[[Build], Build]:
        def add(build: Build) -> Build:
            self.append(Rule(pattern, build, grip, lead))
            return build

        return add


def weekday_number(word: str) -> int:
    return [name[:3] for name in WEEKDAYS].index(word[:3])


def month_number(word: str) -> int:
    return [name[:3] for name in MONTHS].index(word[:3]) + 1
