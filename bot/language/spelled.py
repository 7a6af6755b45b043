"""Another language's numbers, respelled as English readers take them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from bot.language.tongue import loosened, words_of

_TOKEN = re.compile(r"(?<![\d.:/])\d{1,15}(?:\.\d+)?(?![\d:/]|\.\d)|[^\W\d_]+(?:-[^\W\d_]+)*")
_LONGEST_WORD = 60
_ORDINAL = "º"


@dataclass
class _Number:
    """One that is being read, part by part."""

    start: int
    end: int
    done: Decimal = Decimal(0)
    """Its thousands and millions."""
    rest: Decimal = Decimal(0)
    room: int = 1000
    """What a further word must be less than: 10 after "twenty", and none after "eight"."""
    is_ordinal: bool = False

    def takes(self, value: int) -> bool:
        multiplies = value >= 1000 or (value == 100 and 0 < self.rest < 10)
        return not self.is_ordinal and (multiplies or 0 < value < self.room)

    def add(self, value: int) -> None:
        if value >= 1000:
            whole = self.done + self.rest
            small = (whole or 1) if self.done < value else self.rest
            self.done, self.rest = self.done * (self.done >= value) + small * value, Decimal(0)
        elif value == 100 and self.rest < 10:
            self.rest = (self.rest or Decimal(1)) * 100
        else:
            self.rest += value
        rounds = (size for size in (1000, 100, 10) if value % size == 0 and value > 10)
        self.room = value if value >= 1000 else next(rounds, 0)

    def __str__(self) -> str:
        return f"{(self.done + self.rest).normalize():f}{_ORDINAL * self.is_ordinal}"


def with_digits(text: str, language: str) -> str:
    """ "fünfundzwanzig" is 25 and "tercero" is 3º. The text is in lower case."""
    for number in reversed(list(_numbers(text, language))):
        if not re.fullmatch(r"[\d.]+", text[number.start : number.end]):
            text = f"{text[: number.start]}{number}{text[number.end :]}"
    return text


def with_english_marks(text: str, language: str) -> str:
    from babel.numbers import get_decimal_symbol

    return text if get_decimal_symbol(language) == "." else with_decimal_points(text)


def with_decimal_points(text: str) -> str:
    """ "1.000,50" is 1000.50. A point that groups no three digits stays a decimal point."""
    grouped = r"(?<![\d.,])[1-9]\d{0,2}(?:[.\s]\d{3})+(?!\d|\.\d)"
    text = re.sub(grouped, lambda number: re.sub(r"\D", "", number[0]), text)
    return re.sub(r"(?<![\d.,])(\d+),(\d+)(?![.,]?\d)", r"\1.\2", text)


def _numbers(text: str, language: str) -> Iterator[_Number]:
    number, joints = None, ["", *words_of(language).get("numbers", {}).get("joint", "").split("|")]
    for token in _TOKEN.finditer(text):
        in_digits = token[0][0].isdigit()
        if not (parts := () if in_digits else _parts(token[0].replace("-", ""), language)):
            if in_digits:
                yield from [number] if number else []
                number = _Number(*token.span(), rest=Decimal(token[0]), room=0)
            continue
        word = _Number(*token.span())
        for value, _ in parts:
            word.add(value)
        between = text[number.end : token.start()].strip() if number else None
        size = parts[0][0] if len(parts) == 1 else int(word.done + word.rest)
        goes_on = number and (size < number.room if between else number.takes(size))
        if number and between in joints and goes_on and not number.is_ordinal:
            # After "two million", a one-word "three hundred thousand" is added, not multiplied.
            for value in [value for value, _ in parts] if 1000 < size < number.room else [size]:
                number.add(value)
        else:
            yield from [number] if number else []
            number = word
        number.end, number.is_ordinal = token.end(), parts[-1][1]
    yield from [number] if number else []


@lru_cache(maxsize=4096)
def _parts(word: str, language: str) -> tuple[tuple[int, bool], ...]:
    """The numbers that make up the whole word, each with whether it is an ordinal."""
    for end in range(len(word), 0, -1) if len(word) <= _LONGEST_WORD else ():
        if not (found := _number_words(language).fullmatch(word[:end])) or not found.lastgroup:
            continue
        part = int(found.lastgroup[1:]), found.lastgroup[0] == "o"
        if end == len(word):
            return (part,)
        joint = words_of(language)["numbers"].get("joint", "")
        for rest in () if part[1] else (word[end:], re.sub(f"^(?:{joint})", "", word[end:])):
            if later := _parts(rest, language):
                return part, *later
    return ()


@cache
def _number_words(language: str) -> re.Pattern[str]:
    groups = (
        f"(?P<{table[0]}{value}>{loosened(words)})"
        for table in ("numbers", "ordinals")
        for value, words in words_of(language).get(table, {}).items()
        if value.isdigit()
    )
    return re.compile("|".join(groups))
