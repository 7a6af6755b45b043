"""Sums, units, dates, clocks and chance: worked out by the host, never by the model."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.reckoning import chance, clocks, dates, figures
from bot.skills.skill import Skill

SKILL = Skill(
    route=Route.CHAT,
    abilities=[
        Ability(
            "calculate",
            # Translators: a heading for sums, units, dates and clocks.
            N_("Reckoning"),
            # Translators: completes “I can …”.
            N_("work out sums, split a bill and convert units"),
            # Translators: an example of what to type.
            N_("180 lb in kg"),
            ("math", "maths", "arithmetic", "calculator", "calculate", "sum", "convert", "unit"),
        ),
        Ability(
            "clocks",
            N_("Reckoning"),
            # Translators: completes “I can …”.
            N_("count days, tell the time in other places, flip coins and roll dice"),
            # Translators: an example of what to type.
            N_("what time is it in Tokyo?"),
            ("date", "clock", "coin", "dice"),
        ),
    ],
    requests={
        figures.Calculate: figures.calculate,
        figures.SplitBill: figures.split_bill,
        figures.Convert: figures.convert,
        dates.TellDate: dates.tell_date,
        dates.CountDays: dates.count_days,
        clocks.TellTime: clocks.tell_time,
        clocks.TellZone: clocks.tell_zone,
        clocks.TimeDifference: clocks.time_difference,
        clocks.ConvertTime: clocks.convert_time,
        chance.FlipCoin: chance.flip_coin,
        chance.RollDice: chance.roll_dice,
    },
)
