"""Coins and dice."""

import re
import secrets
from typing import Annotated

from bot.core.errors import PocketdeskError
from bot.core.reply import counted
from bot.core.request import Parse, Request
from bot.core.route import Route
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
    count: Annotated[int | None, Parse(_count)] = None


class RollDice(Request):
    route = Route.CHAT
    exact = True
    count: Annotated[int | None, Parse(_count)] = None
    sides: Annotated[tuple[int, int, int] | None, Parse(_dice)] = None


async def flip_coin(turn: Turn, request: FlipCoin) -> Outcome:
    flips = [("heads", "tails")[throw - 1] for throw in _throw(request.count or 1, 2)]
    text = ", ".join(flips).capitalize()
    if len(flips) > 2:
        text += (
            f": {counted(flips.count('heads'), 'head')}, {counted(flips.count('tails'), 'tail')}"
        )
    return await answer(turn, request, f"{text}.", "flipped a coin")


async def roll_dice(turn: Turn, request: RollDice) -> Outcome:
    dice, sides, bonus = request.sides or (1, 6, 0)
    rolls = _throw(dice * (request.count or 1), sides)
    total, added = sum(rolls) + bonus, f" {'+' if bonus > 0 else '−'} {abs(bonus)}" if bonus else ""
    working = f"{' + '.join(map(str, rolls))}{added} = " if len(rolls) > 1 or bonus else ""
    what = f"{len(rolls)} dice" if len(rolls) > 1 else "a die"
    text = f"Rolled {what} with {counted(sides, 'side')}: {working}{total}"
    return await answer(turn, request, text, "rolled dice", number=str(total))


def _throw(count: int, sides: int) -> list[int]:
    if count > _MOST:
        raise PocketdeskError(f"I can throw up to {_MOST} at a time.")
    return [secrets.randbelow(sides) + 1 for _ in range(count)]
