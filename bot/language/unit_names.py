"""What a reply calls the units, their kinds and the ingredients of units.toml."""

import re
from decimal import Decimal

from bot.core.translation import ENGLISH, N_, _, figure, ngettext, pgettext, spoken
from bot.language.numbers import table

INGREDIENTS = (
    # Translators: this and those after it are ingredients, for “{amount} of {ingredient}”.
    N_("water"),
    N_("stock"),
    N_("wine"),
    N_("beer"),
    N_("juice"),
    N_("milk"),
    N_("cream"),
    N_("oil"),
    N_("olive oil"),
    N_("vegetable oil"),
    N_("flour"),
    N_("plain flour"),
    N_("all purpose flour"),
    N_("self raising flour"),
    N_("bread flour"),
    N_("sugar"),
    N_("white sugar"),
    N_("granulated sugar"),
    N_("caster sugar"),
    N_("brown sugar"),
    N_("icing sugar"),
    N_("powdered sugar"),
    N_("butter"),
    N_("peanut butter"),
    N_("rice"),
    N_("oats"),
    N_("rolled oats"),
    N_("cocoa"),
    N_("cocoa powder"),
    N_("chocolate chips"),
    N_("honey"),
    N_("salt"),
    N_("yogurt"),
    N_("yoghurt"),
)


def ingredient_name(stuff: str) -> str:
    return _(stuff) if stuff in INGREDIENTS else stuff


def kind_name(kind: str) -> str:
    return {
        "length": pgettext("what a unit measures", "length"),
        "weight": pgettext("what a unit measures", "weight"),
        "volume": pgettext("what a unit measures", "volume"),
        "temperature": pgettext("what a unit measures", "temperature"),
        "speed": pgettext("what a unit measures", "speed"),
        "area": pgettext("what a unit measures", "area"),
        "data": pgettext("what a unit measures", "data"),
        "time": pgettext("what a unit measures", "time"),
        "pressure": pgettext("what a unit measures", "pressure"),
        "energy": pgettext("what a unit measures", "energy"),
        "power": pgettext("what a unit measures", "power"),
    }[kind]


def amount_in_words(number: str, unit: str, label: str) -> str:
    """`number` and `label` are as English writes them. With no number, it is the unit's name."""
    if spoken() == ENGLISH:
        return f"{number} {label}".strip()
    # Only its plural form is wanted, as Babel would round the digits.
    size = Decimal(number.strip("-").replace(",", "") if number and "×" not in number else 100)
    if not (cldr := table("units")["cldr"].get(unit)):
        return _without_babel(figure(number), size, unit, label).strip()
    from babel.units import format_unit, get_unit_name

    amount = get_unit_name(cldr, "long", spoken()) or label
    if number:
        amount = re.sub(r"\d+", figure(number), format_unit(size, cldr, "long", "0", spoken()))
    if label.startswith("US "):
        # Translators: says whose measure it is, as in “2 gallons (US)”.
        return _("{amount} (US)", amount=amount)
    is_metric_spoon = label.startswith("metric ") and "metric" not in cldr
    return _("{amount} (metric)", amount=amount) if is_metric_spoon else amount


def _without_babel(number: str, size: Decimal, unit: str, label: str) -> str:
    count = 2 if size % 1 else int(size)
    return {
        # Translators: the American measure of butter.
        "butter_stick": ngettext("{number} stick", "{number} sticks", count, number=number),
        "long_ton": ngettext("{number} UK ton", "{number} UK tons", count, number=number),
        "imperial_pint": ngettext("{number} UK pint", "{number} UK pints", count, number=number),
        "imperial_cup": ngettext("{number} UK cup", "{number} UK cups", count, number=number),
        "fortnight": ngettext("{number} fortnight", "{number} fortnights", count, number=number),
        "long_year": ngettext("{number} leap year", "{number} leap years", count, number=number),
    }.get(unit, f"{number} {label}")
