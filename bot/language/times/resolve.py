"""Settle what was said into a moment, or into a question."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.language.times.answers import Due, Question, Unsettled
from bot.language.times.series import Series
from bot.language.times.single import Single
from bot.language.times.when import When


def resolve(when: When, now: datetime, zone: ZoneInfo) -> Due | Question:
    """`zone` is the speaker's; one that the words name comes first."""
    zone = ZoneInfo(when.zone) if when.zone else zone
    try:
        if when.repeat:
            return Series(when, now, zone).settle(when.repeat)
        return Single(when, now, zone).settle()
    except Unsettled as unsettled:
        return unsettled.question
