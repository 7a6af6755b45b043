"""Arithmetic, spoken or written. sums.toml holds the wording; the working is in exact fractions."""

import ast
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal, InvalidOperation, Overflow, Underflow
from fractions import Fraction
from functools import cache
from typing import Any

from bot.core.errors import PocketdeskError
from bot.core.translation import _, figure, pgettext
from bot.language.numbers import LONGEST, NUMERAL, ORDINALS, numeral, priced, table, written
from bot.language.spelled import with_decimal_points

_THAT = "n0"
_PI = "3.141592653589793238462643383279502884"
_MOST_BITS = 4000
_MOST_WORDS = 120
_LONGEST_EXPRESSION = 1500
_VALUE = r"[nfp]\d+\b"
_HOLES = {
    "N": rf"({_VALUE})",
    "P": r"(p\d+\b)",
    "L": rf"({_VALUE}(?:(?: ,)?(?: and)? {_VALUE})+)",
}
_ORDINAL_POWER = rf"(?i)\bto the (?:({'|'.join(ORDINALS)})|(\d+)(?:st|nd|rd|th)?)\b(?: power)?"
_TIMES_TABLE = r"(?i) (two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)e?s\b"
_THEN = r" (?:, )?(?:and )?then | (?:, and|,|and) (?=(?:add|subtract|multiply|divide|halve) )"
_BRACKETS = re.compile(r"((?:sqrt|cbrt|log|ln|sin|cos|tan) )?\( ([^()]+) \)")
_SHOWN = {" ** ": "^", "*": "×", " / ": " ÷ ", " - ": " − ", " % ": " mod "}
_PRECISE = Context(prec=40, Emax=999, Emin=-999, traps=[InvalidOperation, Overflow, Underflow])


@dataclass(frozen=True)
class Sum:
    expression: str
    """In Python's syntax, over the names in `numbers`."""
    numbers: dict[str, str]

    @property
    def uses_that(self) -> bool:
        return bool(re.search(rf"\b{_THAT}\b", self.expression))


def read_sum(text: str) -> Sum | None:
    """None unless every word has its place in one calculation."""
    if re.search(r"\d[.\s]\d{3},\d", text) and not any(map(str.isalpha, text)):
        text = with_decimal_points(text)  # No word gives the language, but “1.250,50” does.
    if len(text) > LONGEST or re.search(r"\d 0\d\d", text):  # 1 000 is not two numbers
        return None
    text = re.sub(_ORDINAL_POWER, lambda m: f"^ {m[2] or ORDINALS[m[1].lower()]}", text)
    text = re.sub(r"(?i)\bhalf(?= \$?\d| that| it)", "half of", text)
    text = re.sub(_TIMES_TABLE, r" times \1", text)
    reader = _Reader()
    spelled = re.sub(rf"({NUMERAL}|\bpi\b|π)( (?:%|per ?cent\b))?", reader.name, priced(text)[0])
    for pattern, word in table("sums")["words"].items():
        spelled = " ".join(re.sub(rf"(?<!\S)(?:{pattern})(?!\S)", word, spelled).split())
    if spelled.count(" ") > _MOST_WORDS:
        return None
    first, *later = re.split(_THEN, spelled.removeprefix("start with "))
    result = reader.step(first, _THAT)
    for step in later:
        result = result and reader.step(re.sub(r"^(?=[-+])", f"{_THAT} ", step), result, True)
    if not result:
        return None
    expression = ast.unparse(ast.parse(reader.parts.get(result, result)))
    return None if re.fullmatch(r"-?n\d+", expression) else Sum(expression, reader.numbers)


class _Reader:
    """Gives each number, and each stretch that is understood, a name to stand in its place."""

    def __init__(self) -> None:
        self.numbers: dict[str, str] = {}
        self.parts: dict[str, str] = {}

    def name(self, said: re.Match[str]) -> str:
        kind = "p" if said[2] else "f" if "/" in said[1] else "n"
        name = f"{kind}{len(self.numbers) + 1}"
        self.numbers[name] = said[1].replace("pi", "π") + ("%" if said[2] else "")
        return name

    def step(self, text: str, so_far: str, follows: bool = False) -> str | None:
        for pattern, fuller in table("sums")["steps"].items():
            text = re.sub(pattern, fuller, text)
        if follows and _THAT not in text.split():
            return None
        text = re.sub(r"(?<=[\d)]) \(", " * (", text.replace(_THAT, so_far))
        while inner := _BRACKETS.search(text):
            value = self._reduce(inner[2])
            if not (value := value and self._reduce((inner[1] or "") + value)):
                return None
            text = text[: inner.start()] + value + text[inner.end() :]
        return self._reduce(text)

    def _reduce(self, text: str) -> str | None:
        while not re.fullmatch(_VALUE, text):
            matches = ((found, form) for regex, form in _forms() if (found := regex.search(text)))
            found, form = next(matches, (None, ""))
            if not found:
                return None
            items = [self.parts.get(name, name) for name in re.findall(_VALUE, found[0])]
            part = form.format(
                *(self.parts.get(group, group) for group in found.groups()),
                sum=" + ".join(items),
                product=" * ".join(items),
                count=len(items),
            )
            if len(part) > _LONGEST_EXPRESSION:
                return None
            name = f"n{len(self.numbers) + len(self.parts) + 1}"
            self.parts[name] = f"({part})"
            text = text[: found.start()] + name + text[found.end() :]
        return text


@cache
def _forms() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(r"(?<!\S)" + re.sub("[NPL]", lambda hole: _HOLES[hole[0]], pattern)), form)
        for pattern, form in table("sums")["forms"].items()
    ]


def work_out(asked: Sum, that: Fraction = Fraction(0)) -> tuple[str, Fraction]:
    """The sum restated with its result, and the result."""
    labels = asked.numbers | {_THAT: numeral(that)}
    values = {name: _value(label) for name, label in labels.items()}
    result = _evaluate(asked.expression, values)
    whole = re.fullmatch(r"percent\((.*)\)", asked.expression)
    shown = re.sub(r"^abs\(([^()]*)\)$", r"|\1|", whole[1] if whole else asked.expression)
    for typed, sign in _SHOWN.items():
        shown = shown.replace(typed, sign)
    shown = re.sub(rf"factorial\(({_VALUE})\)", r"\1!", shown)
    shown = re.sub(r"_degrees\(([^()]*)\)", r"(\1°)", shown)
    shown = re.sub(
        rf"([√∛])\(({_VALUE})\)", r"\1\2", shown.replace("sqrt", "√").replace("cbrt", "∛")
    )
    tight = bool(re.search("[√∛^!]", shown))
    labels[_THAT] = written(that)[0]
    shown = re.sub(_VALUE, lambda name: _label(labels[name[0]], tight), shown)
    text, exact = written(result, 12, 1)
    if not exact:
        text = written(result)[0]
        if re.search(r"\d/\d", shown) and result.denominator < 1000 and shown != str(result):
            shown += f" = {result}"
    return _as_spoken(f"{shown} {'=' if exact else '≈'} {text}{'%' if whole else ''}"), result


def _as_spoken(line: str) -> str:
    words = {
        # Translators: as in “15% of 80 = 12”.
        "@": pgettext("in a sum", "of"),
        # Translators: a function's name, as in “round(2.567, 1) = 2.6”.
        "round": pgettext("in a sum", "round"),
        "factorial": pgettext("in a sum", "factorial"),
    }
    line = figure(line.replace(", ", "; ") if figure(".") == "," else line)
    return re.sub("|".join(words), lambda word: words[word[0]], line)


def _value(label: str) -> Fraction:
    number = Fraction(_PI if "π" in label else label.removesuffix("%"))
    return number / 100 if label.endswith("%") else number


def _label(label: str, tight: bool) -> str:
    if re.fullmatch(r"\d{5,}(\.\d+)?", label):
        return f"{Decimal(label):,f}"
    return f"({label})" if tight and re.search("[-/]", label) else label


def _evaluate(expression: str, values: dict[str, Fraction]) -> Fraction:
    from simpleeval import SimpleEval

    operators: dict[type, Callable[..., Any]] = {
        ast.Add: operator.add,
        ast.Sub: operator.sub,
        ast.USub: operator.neg,
        ast.Mult: operator.mul,
        ast.MatMult: operator.mul,
        ast.Div: operator.truediv,
        ast.Mod: operator.mod,
        ast.Pow: _power,
    }
    functions: dict[str, Callable[..., Any]] = {
        "sqrt": lambda x: _power(x, Fraction(1, 2)),
        "cbrt": lambda x: _power(x, Fraction(1, 3)),
        "log": lambda x: _PRECISE.log10(_decimal(x) or Decimal(-1)),
        "ln": lambda x: _PRECISE.ln(_decimal(x) or Decimal(-1)),
        "sin_degrees": _sine,
        "cos_degrees": lambda x: _sine(x + 90),
        "tan_degrees": lambda x: _sine(x) / _sine(x + 90),
        "round": _round,
        "factorial": _factorial,
        "abs": abs,
        "percent": lambda x: x,
    }
    evaluator = SimpleEval(
        {node: _bounded(function) for node, function in operators.items()},
        {name: _bounded(function) for name, function in functions.items()},
        values,
    )
    try:
        return Fraction(evaluator.eval(expression))
    except ZeroDivisionError:
        raise PocketdeskError(_("That divides by zero, so it has no answer.")) from None
    except (InvalidOperation, ValueError):
        raise PocketdeskError(_("That has no answer among the real numbers.")) from None
    except (OverflowError, Overflow, Underflow):
        raise PocketdeskError(_("That has too many digits for me to work out.")) from None


def _bounded(function: Callable[..., Any]) -> Callable[..., Fraction]:
    def call(*arguments: Fraction) -> Fraction:
        result = Fraction(function(*map(Fraction, arguments)))
        if _bits(result) > _MOST_BITS:
            raise OverflowError
        return result

    return call


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _decimal(value: Fraction) -> Decimal:
    return _PRECISE.divide(value.numerator, value.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if not base and exponent < 0:
        raise ZeroDivisionError
    if exponent.denominator == 1 and _bits(base) * abs(exponent) <= _MOST_BITS:
        return base**exponent.numerator
    if base < 0 and exponent.denominator % 2:
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    # Dropping the last digits makes the cube root of 27 come out as 3.
    return Fraction(Context(prec=30).plus(_PRECISE.power(_decimal(base), _decimal(exponent))))


def _factorial(value: Fraction) -> int:
    if value < 0 or value.denominator > 1:
        raise PocketdeskError(_("A factorial needs a whole number that is not negative."))
    return math.factorial(min(int(value), _MOST_BITS))


def _sine(degrees: Fraction) -> Fraction:
    return round(Fraction(math.sin(math.radians(degrees % 360))), 15)


def _round(value: Fraction, places: Fraction) -> Fraction:
    """Halves go away from zero, as at school."""
    scale = _power(Fraction(10), places)
    return math.floor(abs(value) * scale + Fraction(1, 2)) / scale * (-1 if value < 0 else 1)
