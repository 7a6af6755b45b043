"""Sums, bills and measures."""

import asyncio
import math
import re
from datetime import date
from fractions import Fraction
from typing import Annotated, Self

from bot.core.request import Marks, Parse, Request
from bot.core.route import Route
from bot.core.translation import _, figure
from bot.language import units
from bot.language.gloss import respelled
from bot.language.numbers import NUMERAL, priced, read_number, split, written
from bot.language.sums import Sum, read_sum, work_out
from bot.language.tongue import reading
from bot.language.units import Measure, read_measure, read_target
from bot.skills.asking import ask_for
from bot.skills.everyday.turns import language_of_that
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome
from bot.skills.reckoning.answers import answer, last, points_back
from bot.skills.turn import Turn

_BRITISH = ("London", "Dublin", "Belfast", "Jersey", "Guernsey", "Isle_of_Man")
_USUAL = "usual"
_USUAL_TIPS = ("15%", "18%", "20%")
_THAT = Measure(())


def _money(text: str) -> str | None:
    number = read_number(text)
    return text if points_back(text) or (number is not None and number >= 0) else None


def _people(text: str) -> int | None:
    number = read_number(re.sub(r"(?i) (?:people|persons|ways|of us)$", "", text))
    return int(number) if number and number > 0 and number.denominator == 1 else None


def _tip(text: str) -> str | None:
    """A percentage, or with a currency an amount."""
    if text == _USUAL:
        return text
    spelled, currency = priced(text)
    said = re.fullmatch(rf"({NUMERAL})( %| per ?cent)?", spelled)
    return said and said[1] + ("" if currency and not said[2] else "%")


def _amount(text: str) -> Measure | None:
    return _THAT if points_back(text) else read_measure(text)


class Calculate(Request):
    route = Route.CHAT
    exact = True
    sum: Annotated[Sum | None, Parse(respelled("sum", read_sum))] = None


class SplitBill(Request):
    route = Route.CHAT
    exact = True
    amount: Annotated[str | None, Parse(respelled("sum", _money))] = None
    people: Annotated[int | None, Parse(respelled("sum", _people))] = None
    tip: Annotated[str | None, Parse(respelled("sum", _tip))] = None


class Convert(Request):
    route = Route.CHAT
    exact = True
    amount: Annotated[Measure | None, Parse(respelled("measure", _amount))] = None
    to: Annotated[Measure | None, Parse(respelled("measure", read_target))] = None

    @classmethod
    def read(cls, words: str, marks: Marks, today: date) -> Self | None:
        """After "convert", one known unit is enough to be told that the other is not."""
        if (request := super().read(words, marks, today)) or not re.search(r"(?i)convert\b", words):
            return request
        amount, to = (" ".join(marks.get(name, ())) for name in ("amount", "to"))
        source, target = read_measure(amount), read_target(to)
        pattern, other = (rf"{NUMERAL} ([a-z]+)", amount) if target else ("([a-z]+)", to)
        odd = re.fullmatch(pattern, split(other))
        if not odd or not (source or target) or priced(amount)[1] or priced(to)[1]:
            return None
        unknown = Measure((odd[1],))
        return cls(words=words, marks=marks, amount=source or unknown, to=target or unknown)


async def calculate(turn: Turn, request: Calculate) -> Outcome:
    if not request.sum:
        return await ask_for(turn, request, "sum", _("What should I work out?"))
    that = _last_number(turn)
    if request.sum.uses_that and that is None:
        question = _("I have no number to go on from. What is the whole sum?")
        return await ask_for(turn, request, "sum", question)
    text, result = work_out(request.sum, that or Fraction(0))
    # Translators: completes “I …”.
    return await answer(turn, request, text, _("worked out a sum"), number=str(result))


def _last_number(turn: Turn) -> Fraction | None:
    number = last(turn, "number")
    with reading(language_of_that(turn)):
        return Fraction(number) if number else respelled("sum", read_number)(turn.that or "")


async def split_bill(turn: Turn, request: SplitBill) -> Outcome:
    if not (request.tip or request.people) and re.search(r"(?i)\btip", request.words):
        marks = {**request.marks, "tip": [_USUAL]}  # marks outlast a question
        request = request.model_copy(update={"tip": _USUAL, "marks": marks})
    said = request.amount or ("it" if re.search(r"(?i)\b(?:it|that)\b", request.words) else "")
    bill = _last_number(turn) if points_back(said) else read_number(said)
    if bill is None:
        return await ask_for(turn, request, "amount", _("How much is the bill?"))
    if not (request.tip or request.people):
        return await ask_for(turn, request, "people", _("Between how many people?"))
    tips = _USUAL_TIPS if request.tip == _USUAL else (request.tip or "",)
    shares = [_share(bill, priced(said)[1], tip, request.people) for tip in tips]
    text = "\n".join(share[0] for share in shares)
    number = str(shares[0][1]) if len(shares) == 1 else ""
    # Translators: completes “I …”.
    return await answer(turn, request, text, _("worked out a bill"), number=number)


def _share(bill: Fraction, sign: str, tip: str, people: int | None) -> tuple[str, Fraction]:
    def cash(value: Fraction) -> str:
        whole, cents = divmod(math.floor(value * 100 + Fraction(1, 2)), 100)
        amount = figure(f"{whole:,}.{cents:02}")
        # Translators: where a currency's sign goes, as in “€12.50”.
        return _("{sign}{amount}", sign=sign, amount=amount) if sign else amount

    lines, total = [], bill
    if tip:
        extra = bill * Fraction(tip[:-1]) / 100 if tip.endswith("%") else Fraction(tip)
        total += Fraction(math.floor(extra * 100 + Fraction(1, 2)), 100)
        line = _("{bill} + tip of {tip} = {total}")
        if tip.endswith("%"):
            line = _("{bill} + {rate} tip of {tip} = {total}")
        lines.append(
            line.format(bill=cash(bill), rate=figure(tip), tip=cash(extra), total=cash(total))
        )
    if people:
        each = total / people
        exact = written(each, 2, 1)[1]
        working = f"{cash(total)} ÷ {people} {'=' if exact else '≈'} {cash(each)}"
        # Translators: each person's share, such as “60.00 ÷ 4 = 15.00 each”.
        lines.append(_("{working} each", working=working))
    return "\n".join(lines), total / (people or 1)


async def convert(turn: Turn, request: Convert) -> Outcome:
    amount = request.amount
    if amount == _THAT:
        amount = read_measure(last(turn, "measure") or "")
    if not amount:
        return await ask_for(
            turn, request, "amount", _("What should I convert? For example: 5 miles.")
        )
    if not request.to:
        return await ask_for(turn, request, "to", _("Into which unit?"))
    british = (await zone_of(turn)).key.rpartition("/")[2] in _BRITISH
    text, number, unit = await asyncio.to_thread(units.convert, amount, request.to, british)
    results = {"number": str(number), "measure": f"{number} {unit}"} if unit else {}
    # Translators: completes “I …”.
    return await answer(turn, request, text, _("converted a measure"), **results)
