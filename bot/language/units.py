"""Measures and their conversion. Reading needs only units.toml; pint is loaded to convert."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from typing import Any

from bot.core.errors import PocketdeskError
from bot.core.translation import _, figure
from bot.language.numbers import NUMERAL, numeral, split, table, written
from bot.language.unit_names import amount_in_words, ingredient_name, kind_name

_SYSTEMS = ("metric", "imperial")
_NATION = re.compile(r"(?:(?P<uk>uk|british|imperial|english)|us|u s|american) ")
_RESPELLED = {
    r" \.(?= |$)": "",
    r"(met|lit)re": r"\1er",
    r"\bsq\b": "square",
    r"(?<=[a-z]) (?:/|an?|per) (?=h\b|hr\b|hour|s\b|second)": " per ",
    r"(?:\bdeg(?:ree)?s?|°) (?:in )?(?=[cfk])": "",
    r"(?<=[a-z]) ²": " 2",
    r"(?<=[a-z]) ³": " 3",
}


@dataclass(frozen=True)
class Measure:
    """Such as "5 ft 10", "2 cups of flour" or just "feet and inches"."""

    names: tuple[str, ...]
    numbers: tuple[str, ...] = ()
    """One for each name, or none."""
    stuff: str = ""


def read_measure(text: str) -> Measure | None:
    spelled = _spelled(text)
    known = "|".join(_grams_in_a_cup())
    other = r"(?!an? |.*\band\b)[a-z ]{1,30}"
    if said := re.fullmatch(rf"(.+?)(?: of)? ({known})|(.+) of ({other})", spelled):
        measure = _measure(said[1] or said[3])
        if measure and not _units(said[2] or said[4]):
            return replace(measure, stuff=said[2] or said[4])
    return _measure(spelled)


def read_target(text: str) -> Measure | None:
    if (system := _spelled(text).removesuffix(" units")) in _SYSTEMS:
        return Measure((system,))
    measure = read_measure(text)
    return measure if measure and not measure.numbers else None


def _measure(text: str) -> Measure | None:
    names = tuple(re.sub(r"^(?:an?|the) ", "", text).split(" and "))
    if len(names) <= 2 and all(map(_units, names)):
        return Measure(names, ("1",) if re.match("an? ", text) and len(names) == 1 else ())
    text, sign = re.subn(r"^(?:-|minus|negative) ", "", text)
    text = re.sub(r"^an? ", "1 ", text)
    if one := re.fullmatch(rf"({NUMERAL})(?: -)?(?: of)?(?: an?)? (.+?)(?: and (\d/\d))?", text):
        number = (Fraction(one[1]) + Fraction(one[3] or 0)) * (-1 if sign else 1)
        if _units(one[2]):
            return Measure((one[2],), (numeral(number),))
    two = re.fullmatch(rf"({NUMERAL}) (\D+?)(?: ,)?(?: and)? ({NUMERAL})(?: (\D+))?", text)
    if not two or sign or not (large := _units(two[2])):
        return None
    small = two[4] or table("units")["smaller"].get(large[0], "")
    return Measure((two[2], small), (two[1], two[3])) if _units(small) else None


def _spelled(text: str) -> str:
    spelled = split(text)
    for pattern, plain in _RESPELLED.items():
        spelled = re.sub(pattern, plain, spelled)
    return spelled


def _units(name: str, uk: bool = False) -> list[str]:
    """What a name could mean. `uk` settles one that does not say whose measure it is."""
    found = _index().get(name) or _index().get(re.sub(r"(?<=[a-z]{2})s\b", "", name, count=1), [])
    if nation := _NATION.match(name):
        uk, found = bool(nation["uk"]), found or _units(name[nation.end() :])
    return [table("units")["uk"].get(unit, unit) if uk else unit for unit in found]


@cache
def _index() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for unit, (_measured, names) in _catalog().items():
        for name in dict.fromkeys(_spelled(name.replace("(s)", "")) for name in names):
            index.setdefault(name, []).append(unit)
    return index


@cache
def _catalog() -> dict[str, tuple[str, list[str]]]:
    """For each unit, what it measures and its names."""
    kinds = table("units")["units"]
    return {
        unit: (kind, names.split(", ")) for kind in kinds for unit, names in kinds[kind].items()
    }


def _grams_in_a_cup() -> dict[str, int]:
    return {**table("units")["liquids"], **table("units")["solids"]}


def convert(amount: Measure, to: Measure, british: bool = False) -> tuple[str, Fraction, str]:
    """The conversion restated, and its result's number and English unit. The first call is slow."""
    stuff = amount.stuff or to.stuff
    sources, targets = _choose(amount, to, british, stuff)
    source, target = sources[0], targets[-1]
    if targets[1:] and target not in _units(table("units")["smaller"].get(targets[0], "")):
        # "Feet and inches" is one answer; "inches and centimetres" is two.
        first, last = (convert(amount, Measure((n,), stuff=to.stuff), british) for n in to.names)
        return f"{first[0]}\n{last[0]}", *last[1:]
    if not amount.numbers and (formula := table("units")["formulas"].get(f"{source} {target}")):
        return figure(formula), Fraction(0), ""
    numbers = [Fraction(number) for number in amount.numbers or "1"]
    terms = list(zip(numbers, sources, strict=False))
    total = sum((_in(number, unit, source) for number, unit in terms), Fraction(0))
    weighed = _kind(source) != _kind(target)
    if weighed:
        stuff = stuff or ("butter" if "butter_stick" in (source, target) else "")
        value = _by_density(total, source, target, stuff)
    else:
        value = _in(total, source, target)
    shown, exact = _in_words(value, targets, rough=weighed)
    said = " ".join(_amount(written(number)[0], unit) for number, unit in terms)
    sign = "≈" if weighed or (not exact and len(targets) > 1) else "="
    if stuff:
        # Translators: such as “2 cups of flour”. The ingredient is in its dictionary form, so put
        # it in brackets if it would need another.
        said = _("{amount} of {ingredient}", amount=said, ingredient=ingredient_name(stuff))
    text = f"{said} {sign} {shown}" + (f" ({note})" if (note := _note(source, target)) else "")
    return text, value, _label("", target) + (f" of {stuff}" if stuff else "")


def _choose(amount: Measure, to: Measure, british: bool, stuff: str) -> tuple[list[str], list[str]]:
    """The units meant on each side: where a name has two senses, the one that fits."""
    names = [name for name in amount.names + to.names if name not in _SYSTEMS]
    if unknown := [name for name in names if not _units(name)]:
        raise PocketdeskError(_("I don't know the unit “{name}”.", name=unknown[0]))
    said_uk = any(nation["uk"] for name in names if (nation := _NATION.match(name)))
    said_us = any(not nation["uk"] for name in names if (nation := _NATION.match(name)))
    pints = british and any(_units(name)[0] in ("pint", "quart", "gallon") for name in names)
    local = pints and not said_us
    options = [_units(name, said_uk or (local and _units(name)[0] != "cup")) for name in names]
    if to.names[0] in _SYSTEMS:
        counterpart = table("units")[to.names[0]].get(options[0][0].removeprefix("imperial_"))
        if not counterpart:
            raise PocketdeskError(
                _("Name the metric unit that you want, and I'll convert it.")
                if to.names[0] == "metric"
                else _("Name the imperial unit that you want, and I'll convert it.")
            )
        options.append([counterpart])
    if stuff and stuff not in table("units")["liquids"]:  # an ounce of flour is a weight
        options = [units[:1] for units in options]
    units = min(product(*options), key=lambda us: (len(set(map(_kind, us))), -len(set(us))))
    sides = list(units[: len(amount.names)]), list(units[len(amount.names) :])
    for one, other in pairwise(units):
        across = (one, other) == (sides[0][-1], sides[1][0])
        kinds = {_kind(one), _kind(other)}
        if len(kinds) > 1 and not (across and kinds == {"weight", "volume"}):
            raise PocketdeskError(
                # Translators: all four are in their dictionary form: “miles”, “kg”, “length”,
                # “weight”.
                _(
                    "I can't convert {unit} to {other_unit}: one measures {kind} and the "
                    "other {other_kind}.",
                    unit=_amount("", one),
                    other_unit=_amount("", other),
                    kind=kind_name(_kind(one)),
                    other_kind=kind_name(_kind(other)),
                )
            )
    return sides


def _by_density(value: Fraction, source: str, target: str, stuff: str) -> Fraction:
    if not (grams := _grams_in_a_cup().get(stuff)):
        raise PocketdeskError(
            _(
                "Going between weight and volume depends on the ingredient; "
                "I have no figure for {ingredient}.",
                ingredient=stuff,
            )
            if stuff
            else _(
                "Going between weight and volume depends on the ingredient; "
                "try “2 cups of flour in grams”."
            )
        )
    if _kind(source) == "volume":
        return _in(_in(value, source, "cup") * grams, "gram", target)
    return _in(_in(value, source, "gram") / grams, "cup", target)


def _in_words(value: Fraction, units: list[str], rough: bool) -> tuple[str, bool]:
    if len(units) == 2 and value > 0 and (size := _in(Fraction(1), *units)) > 1:
        large, small = divmod(round(value, 1), size)
        text = f"{_amount(f'{large:,}', units[0])} {_amount(written(small, 1, 1)[0], units[1])}"
        return text, round(value, 1) == value
    text, exact = written(value, 4, 1)
    if rough or not exact:
        text = (written(value, 0, 2) if rough else written(value, 2, 4))[0]
    return _amount(text, units[-1]), exact


def _note(source: str, target: str) -> str:
    if source.startswith("plain_") != target.startswith("plain_"):
        # Translators: a remark in brackets after a conversion.
        return _("with 365 days to a year, and a month as a twelfth of that")
    if re.search(r"(kilo|mega|giga|tera|peta)byte", source + target):
        # Translators: a remark in brackets after a conversion.
        return _("in steps of 1,000; KiB, MiB and GiB go by 1,024")
    return ""


def _kind(unit: str) -> str:
    return _catalog()[unit][0]


def _amount(number: str, unit: str) -> str:
    return amount_in_words(number, unit, _label(number, unit))


def _label(number: str, unit: str) -> str:
    return _catalog()[unit][1][0].replace("(s)", "" if number == "1" else "s")


def _in(value: Fraction, source: str, target: str) -> Fraction:
    return Fraction(_registry().Quantity(value, source).m_as(target))


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    for definition in table("units")["definitions"]:
        registry.define(definition)
    return registry
