"""What is said of each sort of reminder."""

from bot.core.reply import Span, Text, filled
from bot.core.translation import _
from storage.reminders import Sort


def sort_name(sort: Sort) -> str:
    return {
        "reminder": _("Reminder"),
        "timer": _("Timer"),
        # Translators: an alarm clock's, as everywhere.
        "alarm": _("Alarm"),
        # Translators: a request that the assistant carries out by itself on a schedule.
        "routine": _("Routine"),
    }[sort]


def cancel_label(sort: Sort) -> str:
    return {
        "reminder": _("Cancel reminder"),
        "timer": _("Cancel timer"),
        "alarm": _("Cancel alarm"),
        "routine": _("Cancel routine"),
    }[sort]


def set_for(sort: Sort) -> tuple[str, str]:
    """A message with `{time}` in it, and the summary."""
    return {
        "reminder": (
            # Translators: {time} is like “tomorrow, Wed 3 Mar at 09:00, then every day (UTC)”, here
            # and below.
            _("Reminder set for {time}"),
            # Translators: completes “I …”.
            _("set a reminder"),
        ),
        "timer": (
            _("Timer set for {time}"),
            # Translators: completes “I …”.
            _("set a timer"),
        ),
        "alarm": (
            _("Alarm set for {time}"),
            # Translators: completes “I …”.
            _("set an alarm"),
        ),
        "routine": (
            _("Routine set for {time}"),
            # Translators: completes “I …”.
            _("set a routine"),
        ),
    }[sort]


def moved_to(sort: Sort) -> tuple[str, str]:
    return {
        "reminder": (
            _("Reminder moved to {time}"),
            # Translators: completes “I …”.
            _("moved a reminder"),
        ),
        "timer": (
            _("Timer moved to {time}"),
            # Translators: completes “I …”.
            _("moved a timer"),
        ),
        "alarm": (
            _("Alarm moved to {time}"),
            # Translators: completes “I …”.
            _("moved an alarm"),
        ),
        "routine": (
            _("Routine moved to {time}"),
            # Translators: completes “I …”.
            _("moved a routine"),
        ),
    }[sort]


def none_at_all(sort: Sort) -> str:
    return {
        "reminder": _("You have no reminders."),
        "timer": _("You have no timers."),
        "alarm": _("You have no alarms."),
        "routine": _("You have no routines."),
    }[sort]


def no_such(sort: Sort) -> str:
    return {
        "reminder": _("You have no such reminder."),
        "timer": _("You have no such timer."),
        "alarm": _("You have no such alarm."),
        "routine": _("You have no such routine."),
    }[sort]


def next_ring(time: Text) -> list[str | Span]:
    # Translators: when a reminder next rings.
    return filled(_("Next: {time}"), time=time)
