"""Reminders, the time zone that they are read in, and the day's agenda."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.everyday.turns import by_action
from bot.skills.reminders import (
    book,
    changing,
    listing,
    requests,
    ringing,
    setting,
    timezone,
    today,
)
from bot.skills.skill import Command, Skill, in_words

SKILL = Skill(
    route=Route.REMINDER,
    abilities=[
        Ability(
            book.ABILITY,
            N_("Reminders"),
            # Translators: completes “I can …”.
            N_("remind you of things, once or on a schedule, and run timers and alarms"),
            # Translators: an example of what to type.
            N_("remind me tomorrow at 9 to call the bank"),
            topics=("remind", "reminder", "alarm", "timer", "snooze", "timezone"),
        )
    ],
    requests={
        requests.Remind: setting.create,
        requests.SetAlarm: setting.create,
        requests.StartTimer: setting.start_timer,
        requests.ShowReminders: listing.show,
        requests.ShowDay: today.show_day,
        requests.MoveReminder: changing.move,
        requests.Snooze: changing.move,
        requests.CancelReminder: changing.change,
        requests.FinishReminder: changing.change,
        requests.RewordReminder: changing.change,
        requests.SkipReminder: changing.change,
        requests.PauseReminder: changing.change,
        requests.ResumeReminder: changing.change,
        requests.ExtendTimer: changing.change,
        requests.ShortenTimer: changing.change,
        requests.NameReminder: changing.name,
        requests.VagueTime: in_words(changing.vague_time),
        requests.DropQuestion: in_words(changing.drop_question),
        requests.ShowZone: in_words(timezone.show),
        requests.SetZone: timezone.set_zone,
    },
    commands=[
        Command("today", N_("What is due today"), today.command),
        Command("remind", N_("Set a reminder"), setting.command),
        Command("reminders", N_("List your reminders"), listing.command),
        Command("timezone", N_("Show or set your time zone"), timezone.command),
    ],
    buttons={
        "rem": by_action(
            {
                "answer": setting.on_answer_button,
                "cancel": listing.on_cancel_button,
                "drop": listing.on_cancel_button,
                "restore": listing.on_restore_button,
                "page": listing.on_page_button,
                "done": ringing.on_done_button,
                "snooze": ringing.on_snooze_button,
            }
        ),
        "zone": timezone.on_button,
    },
    signals={"ring": ringing.ring, "rang": ringing.on_delivered, "rewind": ringing.rewind},
)
