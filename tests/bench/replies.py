"""Reads a reply for what it means, whatever its wording."""

import math
import re
from dataclasses import dataclass, replace
from datetime import timedelta

MODEL_TEXT = "Mmm, hard to say."

_REFUSAL = re.compile(
    r"\b(?:(?:did|do)(?:n't| not) (?:follow|understand|know|catch|recogni[sz]e)"
    r"|could(?:n't| not)|can't|cannot|unable|not able|no note|nothing was done|changed nothing"
    r"|made no|found no|an error|went wrong|not sure what)\b.*",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"^\W*no\b|\b(?:don't|do not) (?:see|have)\b|(?:n't|\bnot) (?:on|in|among)\b|\bis empty\b",
    re.IGNORECASE | re.MULTILINE,
)
_QUESTION = re.compile(r"\?|\b(?:tell|give|send) me\b", re.IGNORECASE)
_FIELDS = {
    "when": r"when|what time|which time|what day|which day|how long|how many minutes|\d\d:\d\d"
    r"|[ap]m|morning|a time|the time|a length",
    "what": r"what|which",
    "which": r"which|where|several|did you mean",
    "amount": r"how many|how much|what amount|which amount|what number|an amount|the amount",
}
_NUMBER = re.compile(
    r"(?<![\d.])((?<![\w)] )(?<![\w)])-)?(\d+(?:[, \u202f]\d{3}(?!\d))*(?:\.\d+)?)"
    r"(?:(?:e| ?[×x] ?10\^?)([+-]?\d+))?"
)
_FRACTION = re.compile(r"(?:(\d+) )?(\d+)/([1-9]\d*)")
_PLAIN = str.maketrans("’−⁻⁰¹²³⁴⁵⁶⁷⁸⁹\u00a0", "'--0123456789 ") | {
    ord(sign): f" {fraction}"
    for sign, fraction in {"½": "1/2", "¼": "1/4", "¾": "3/4", "⅓": "1/3", "⅔": "2/3"}.items()
}
_CLOCK = re.compile(r"(?<![\d:+-])(\d{1,2}):(\d\d)(?::\d\d)?(?:\s?([ap])\.?m\b)?", re.IGNORECASE)
_OFFSET = re.compile(r"(?:UTC|GMT) ?([+-])(\d{1,2})(?::?(\d\d))?")
_ZONE_NAMES = {
    "EST": "Eastern",
    "CST": "Central (?:Standard )?Time",
    "MST": "Mountain",
    "PST": "Pacific (?:Standard )?Time",
    "CET": "Central European",
    "GMT": "Greenwich Mean",
}
_SIDES = re.compile(r"(?<![a-z])\d*d(\d+)|(\d+)[- ]side[ds]|\b1 ?(?:-|–|to) ?(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Reply:
    """All the messages of one turn."""

    text: str
    buttons: list[str]
    offers_routes: bool = False
    confirmed: bool = False

    @classmethod
    def of(cls, seen):
        data = [button.data or "" for message in seen for button in message.buttons]
        routes = any(each.startswith("meant:") for each in data) or "Just chat" in seen.buttons
        return cls(seen.text.translate(_PLAIN), seen.buttons, routes)

    def confirmed_by(self, later):
        return replace(later, text=f"{self.text.replace('?', '.')}\n{later.text}", confirmed=True)

    @property
    def by_model(self):
        return MODEL_TEXT in self.text

    @property
    def refuses(self):
        return bool(_REFUSAL.search(self.text))

    @property
    def questions(self):
        """Its own, and not those that it quotes."""
        lines = re.sub("“.*?”", "", _REFUSAL.sub("", self.text)).splitlines()
        return [line for line in lines if _QUESTION.search(line)]

    @property
    def answer(self):
        """What it states. A refusal or a question may repeat the message, so they are cut."""
        sentences = re.split(r"(?<=[.!?]) +|\n", _REFUSAL.sub("", self.text))
        return "\n".join(each for each in sentences if not each.endswith("?"))

    @property
    def denies(self):
        return bool(_DENIAL.search(self.answer))

    @property
    def results(self):
        """How many lines give the result of a sum."""
        return len(re.findall(r"^.*[=≈] *\W?\d", self.answer, re.MULTILINE))

    def asks(self, field):
        words = re.compile(rf"\b(?:{_FIELDS[field]})\b", re.IGNORECASE)
        return not self.offers_routes and any(map(words.search, self.questions))

    def holds_number(self, value, *, exact):
        """Rounded within 2%, or to three figures or more. An exact whole number is not rounded."""
        roundings = [value]
        if not (exact and value.is_integer()):
            roundings += [float(f"{value:.{figures}g}") for figures in range(3, 16)]
            by_places = (round(value, places) for places in range(12))
            roundings += [each for each in by_places if math.isclose(each, value, rel_tol=0.02)]
        close = 1e-9 if exact and value.is_integer() else 2e-5
        return any(math.isclose(a, b, rel_tol=close) for a in self._numbers() for b in roundings)

    def _numbers(self):
        answer = re.sub(" +", " ", self.answer)
        for sign, digits, power in _NUMBER.findall(answer):
            plain = re.sub(r"[^\d.]", "", digits)
            yield float(f"{sign}{plain}e{power or 0}")
        for whole, above, below in _FRACTION.findall(answer):
            yield int(whole or 0) + int(above) / int(below)

    def holds_time(self, moment):
        for hours, minutes, half in _CLOCK.findall(self.answer):
            hour = int(hours) % 12 + 12 * (half.lower() == "p") if half else int(hours)
            if (hour, int(minutes)) == (moment.hour, moment.minute):
                return True
        return False

    def holds_date(self, moment):
        day, month = rf"0?{moment.day}(?:st|nd|rd|th)?", rf"{moment:%b}[a-z]*\.?"
        return self.holds(rf"{day} (?:of )?{month}|{month} {day}|{moment:%Y-%m-%d}")

    def holds_weekday(self, moment):
        return self.holds(f"{moment:%A}|{moment:%a}")

    def holds_zone(self, moment):
        """Its IANA name, abbreviation, spoken name or offset."""
        offsets = [
            timedelta(hours=int(sign + hours), minutes=int(sign + (minutes or "0")))
            for sign, hours, minutes in _OFFSET.findall(self.answer)
        ]
        short = moment.tzname()
        names = [moment.tzinfo.key.replace("_", "[_ ]"), _ZONE_NAMES.get(short)]
        names += [rf"{short}(?! ?[+-]\d)"] * short.isalpha()
        return moment.utcoffset() in offsets or self.holds("|".join(filter(None, names)))

    def holds_roll(self, sides, dice):
        """Up to that many dice, and perhaps their total."""
        named = {int("".join(groups)) for groups in _SIDES.findall(self.answer)}
        lines = self.answer.splitlines()
        rolled = [line for line in lines if re.search(r"🎲|\broll|\bdi(c?e)\b|d\d", line, re.I)]
        rest = _SIDES.sub("", "\n".join(rolled or (line for line in lines if "=" not in line)))
        faces = sorted(int(number) for number in re.findall(r"\d+", rest))
        if not faces or named - {sides}:
            return False
        return faces[0] >= 1 and faces[-1] <= sides * dice and all(n <= sides for n in faces[:-1])

    def holds(self, pattern):
        return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.answer, re.IGNORECASE))
