"""Routines: reminders that carry a request, which the assistant does when they fall due."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.everyday.turns import by_action
from bot.skills.reminders.requests import ShowRoutine
from bot.skills.routines import card, plan, running, setting, taps
from bot.skills.routines.requests import AgreeInWords, Routine
from bot.skills.skill import Command, Skill, in_words

SKILL = Skill(
    route=Route.REMINDER,
    abilities=[
        Ability(
            plan.ABILITY,
            N_("Routines"),
            # Translators: completes “I can …”.
            N_("do a request later, once or on a schedule"),
            # Translators: an example of what to type.
            N_("every morning at 7 send me my day"),
            topics=("routine", "schedule", "cron", "automate"),
        )
    ],
    requests={Routine: setting.create, ShowRoutine: card.show, AgreeInWords: in_words(card.insist)},
    commands=[Command("routines", N_("List your routines, or set one"), setting.command)],
    buttons={
        "routine": by_action(
            {
                "approve": taps.approve,
                "deny": taps.deny,
                "mode": taps.choose_mode,
                "review": taps.review,
                "revoke": taps.revoke,
                "remind": taps.only_remind,
            }
        )
    },
    signals={"due": running.fall_due, "step": running.take_step},
)
