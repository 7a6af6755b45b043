"""Coins and dice."""

import re
import secrets
from typing import Annotated

from bot.core.errors import PocketdeskError
from bot.core.request import Parse, Request
from bot.core.route import Route
from bot.core.translation import _, ngettext, pgettext
from bot.language.gloss import respelled
from bot.language.numbers import read_number
from bot.skills.outcome import Outcome
from bot.skills.reckoning.answers import answer
from bot.skills.turn import Turn

_MOST = 100
_COUNTS = {"a": 1, "once": 1, "twice": 2, "thrice": 3, "a pair": 2, "a couple": 2, "pair": 2}


def _count(text: str) -> int | None:
    number = _COUNTS.get(text.lower().removesuffix(" of")) or read_number(text)
    return int(number) if number and number > 0 and number.denominator == 1 else None


def _dice(text: str) -> tuple[int, int, int] | None:
    """How many, their sides, and what is added: "2d6+3", "d20", "six-sided"."""
    if code := re.fullmatch(r"(?i)([1-9]\d{0,5})?d([1-9]\d{0,8})s?(?: ?([+-]) ?(\d{1,6}))?", text):
        return int(code[1] or 1), int(code[2]), int(code[3] + code[4]) if code[3] else 0
    sides = _count(re.sub(r"(?i)[- ]side[ds]$", "", text))
    return (1, sides, 0) if sides else None


class FlipCoin(Request):
    route = Route.CHAT
    count: Annotated[int | None, Parse(respelled("sum", _count))] = None


class RollDice(Request):
    route = Route.CHAT
    exact = True
    count: Annotated[int | None, Parse(respelled("sum", _count))] = None
    sides: Annotated[tuple[int, int, int] | None, Parse(respelled("sum", _dice))] = None


async def flip_coin(turn: Turn, request: FlipCoin) -> Outcome:
    flips = _throw(request.count or 1, 2)
    sides = {1: pgettext("side of a coin", "heads"), 2: pgettext("side of a coin", "tails")}
    text = ", ".join(sides[flip] for flip in flips)
    if len(flips) > 2:
        # Translators: how often a coin fell on that side.
        heads = ngettext("{n} head", "{n} heads", flips.count(1))
        # Translators: how often a coin fell on that side.
        tails = ngettext("{n} tail", "{n} tails", flips.count(2))
        text += f": {heads}, {tails}"
    # Translators: completes “I …”.
    return await answer(turn, request, f"{text[0].upper()}{text[1:]}.", _("flipped a coin"))


async def roll_dice(turn: Turn, request: RollDice) -> Outcome:
    dice, sides, bonus = request.sides or (1, 6, 0)
    rolls = _throw(dice * (request.count or 1), sides)
    total, added = sum(rolls) + bonus, f" {'+' if bonus > 0 else '−'} {abs(bonus)}" if bonus else ""
    working = f"{' + '.join(map(str, rolls))}{added} = " if len(rolls) > 1 or bonus else ""
    if len(rolls) > 1:
        text = ngettext(
            "Rolled {dice} dice with {n} side",
            "Rolled {dice} dice with {n} sides",
            sides,
            dice=len(rolls),
        )
    else:
        text = ngettext("Rolled a die with {n} side", "Rolled a die with {n} sides", sides)
    text += f": {working}{total}"
    # Translators: completes “I …”.
    return await answer(turn, request, text, _("rolled dice"), number=str(total))


def _throw(count: int, sides: int) -> list[int]:
    if count > _MOST:
        raise PocketdeskError(_("I can throw up to {limit} at a time.", limit=_MOST))
    return [secrets.randbelow(sides) + 1 for _each in range(count)]
