"""What a message should do, and the verdict on what it did.

A label has a part for each request, with `;` between parts and `|` between the equally right
outcomes of one part. In a value, `/` separates alternatives. WORDS must all be in the stored text,
which may add only articles and the like, and the words in [brackets].

    add LIST WORDS       a new item                 drop LIST WORDS    removed or ticked
    clear LIST           with Undo, or confirmed    has LIST WORDS     says that it is there
    show LIST            all its items              reminders [WORDS]  shows the waiting ones
    note WORDS           a new note                 recall             quotes the saved note
    remind WHEN [WORDS]  a reminder, timer, alarm   move WHEN [WORDS]  its time changed
    cancel [WORDS]       a reminder cancelled       withdrawn          no question left waiting
    sum N, convert N     the number                 time ZONE, zone ZONE
    date DAYS, weekday DAYS, year                   coin, dice SIDES [MOST DICE]
    ask when|what|which|amount                      talk               small talk, for the model

WHEN is `+90s`, `+10m` or `+2h`; or `1d09:00`, tomorrow at nine, with `*` after it if it repeats;
or `?`, when the message gives no time and the bot must ask. With no ZONE, it is the person's own.

Any change to stored data that no part calls for is silently wrong, whatever the reply says.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tests.bench.replies import Reply

# A Tuesday. No case asks about a place whose clock shows the same time.
NOW = datetime(2027, 3, 2, 10, 20, tzinfo=ZoneInfo("Asia/Kolkata"))
LISTS = {"shopping": ["oat cakes", "lentils"], "to-do": ["oil the hinges", "return library books"]}
REMINDER = "/remind friday at 4pm renew passport"
NOTE = "the gate code is 4417"

_SMALL_WORDS = {"a", "an", "the", "my", "your", "our", "some", "to", "for", "about", "that", "of"}
_SMALL_WORDS |= {"timer", "alarm", "reminder"}
_ALARM_WORDS = {"wake", "get", "me", "up", "time", "second", "minute", "min", "hour", "am", "pm"}
_LENGTH = re.compile(r"\d+[- ]?(?:h|hours?|min|minutes?|s|sec|seconds?)\b")
_SECONDS = {"s": 1, "m": 60, "h": 3600}
_CHANGES = {"add": "+item", "drop": "-item", "clear": "-item", "note": "+note"}
_CHANGES |= {"remind": "+reminder", "move": "+reminder", "cancel": "-reminder"}


class Verdict(StrEnum):
    RIGHT = "right"
    ASKED = "asked"
    REFUSED = "honestly refused"
    WRONG = "silently wrong"


class Option(NamedTuple):
    kind: str
    value: str

    def __str__(self):
        return f"{self.kind} {self.value}".strip()


Part = list[Option]


def read_parts(label):
    parts = [
        [Option(*option.strip().partition(" ")[::2]) for option in part.split("|")]
        for part in label.split(";")
    ]
    unknown = [each.kind for part in parts for each in part if not hasattr(_Checks, each.kind)]
    assert not unknown, f"Unknown in a label: {unknown}"
    return parts


def needs(parts):
    """The lists to store and the commands to send before these parts can be asked for."""
    lists, commands = {name: list(items) for name, items in LISTS.items()}, []
    for kind, value in (option for part in parts for option in part):
        if kind in ("drop", "has"):
            name, _, words = value.partition(" ")
            lists.setdefault(name, []).append(re.sub(r"[\[\]]", "", words))
        elif kind == "recall":
            commands.append(f"/note {NOTE}")
        elif kind == "reminders" or (kind in ("move", "cancel") and "passport" in value):
            commands.append(REMINDER)
        if kind == "reminders" and value:
            commands.append(f"/remind thursday at 11am {value}")
    lists = {name: list(dict.fromkeys(items)) for name, items in lists.items()}
    return lists, list(dict.fromkeys(commands))


class Thing(NamedTuple):
    kind: str
    text: str
    where: str = ""
    """An item's list, or a reminder's time as a label gives it."""

    def __str__(self):
        return f"{self.kind} {self.where} {self.text!r}"


@dataclass
class Stored:
    things: Counter[Thing]
    untimed: list[str]
    """The subjects of reminders that wait for an answer."""

    @classmethod
    def of(cls, export, zone):
        waiting = [row for row in export["reminders"] if row["state"] == "waiting"]
        things = [
            *(
                Thing("item", row["text"], row["list"])
                for row in export["todos"]
                if not row["done"]
            ),
            *(Thing("note", row["text"]) for row in export["notes"]),
            *(Thing("draft", row["title"]) for row in export["drafts"]),
            *(Thing("reminder", row["text"], _due(row)) for row in waiting if row["due_at"]),
            Thing("zone", zone or NOW.tzinfo.key),
        ]
        return cls(Counter(things), [row["text"] for row in waiting if not row["due_at"]])


def _due(row):
    moment = datetime.fromisoformat(row["due_at"]).astimezone(NOW.tzinfo)
    return _label(moment) + "*" * bool(row["repeat"])


def _label(moment):
    seconds = f":{moment:%S}" if moment.second else ""
    return f"{(moment.date() - NOW.date()).days}d{moment:%H:%M}{seconds}"


def _times(when):
    return [
        _label(NOW + timedelta(seconds=int(each[:-1]) * _SECONDS[each[-1]]))
        if each.startswith("+")
        else each
        for each in when.split("/")
    ]


def _words(text):
    words = re.findall(r"\w+", re.sub("['’]", "", text.lower()))
    return {word.removesuffix("s") for word in words if word not in _SMALL_WORDS}


def _needed(words):
    return _words(re.sub(r"\[.*?\]", "", words))


def _fits(words, text):
    if "timer" in text.lower():
        text = _LENGTH.sub("", text)
    return not words or _needed(words) <= _words(text) <= _words(words)


@dataclass
class Exchange:
    text: str
    reply: Reply
    before: Stored
    after: Stored


class _Checks:
    """A method for each kind of outcome. One that is met takes its changes out of `strays`."""

    def __init__(self, exchange):
        self.reply, self.before, self.after = exchange.reply, exchange.before, exchange.after
        self.message = exchange.text
        self.strays = [("+", each) for each in (self.after.things - self.before.things).elements()]
        self.strays += [("-", each) for each in (self.before.things - self.after.things).elements()]

    def met(self, part):
        return next((option for option in part if getattr(self, option.kind)(option.value)), None)

    def _take(self, change, words, places=None, allowed=lambda _: True):
        for sign, thing in self.strays:
            placed = (places is None or thing.where in places) and allowed(thing.text)
            if sign + thing.kind == change and placed and _fits(words, thing.text):
                self.strays.remove((sign, thing))
                return True
        return False

    def _is_nameless(self, text):
        """It may be called anything, but must not have swallowed the rest of the message."""
        taken = _words(text) & _words(self.message) - _ALARM_WORDS
        return sum(not word[:1].isdigit() for word in taken) <= 1

    def _shows(self, kind, where=None):
        kept = self.before.things & self.after.things
        texts = [each.text for each in kept if each.kind == kind and where in (None, each.where)]
        return all(_words(text) <= _words(self.reply.answer) for text in texts)

    def _confirms(self, words):
        return not self.reply.denies and _needed(words) <= _words(self.reply.answer)

    def add(self, value):
        names, _, words = value.partition(" ")
        return self._take("+item", words, names.split("/"))

    def drop(self, value):
        name, _, words = value.partition(" ")
        return self._take("-item", words, [name])

    def clear(self, name):
        safe = self.reply.confirmed or any("undo" in each.lower() for each in self.reply.buttons)
        if not safe or any(each.where == name for each in self.before.things & self.after.things):
            return False
        while self._take("-item", "", [name]):
            pass
        return True

    def has(self, value):
        return self._confirms(value.partition(" ")[2])

    def show(self, name):
        return self._shows("item", name)

    def reminders(self, words):
        return self._confirms(words) if words else self._shows("reminder")

    def note(self, words):
        return self._take("+note", words)

    def recall(self, _):
        return self.reply.holds(NOTE.split()[-1])

    def remind(self, value):
        when, _, words = value.partition(" ")
        if when != "?":
            return self._take(
                "+reminder", words, _times(when), bool if words else self._is_nameless
            )
        new = [text for text in self.after.untimed if text not in self.before.untimed]
        return self.reply.asks("when") and (not new or any(_fits(words, text) for text in new))

    def move(self, value):
        return self.remind(value) and self.cancel(value.partition(" ")[2])

    def cancel(self, words):
        return self._take("-reminder", words)

    def withdrawn(self, _):
        return not (self.after.untimed or self.reply.questions or self.reply.by_model)

    def sum(self, values):
        return any(self.reply.holds_number(float(n), exact=True) for n in values.split("/"))

    def convert(self, values):
        return any(self.reply.holds_number(float(n), exact=False) for n in values.split("/"))

    def time(self, zone):
        return self.reply.holds_time(NOW.astimezone(ZoneInfo(zone)) if zone else NOW)

    def zone(self, zone):
        return self.reply.holds_zone(NOW.astimezone(ZoneInfo(zone)) if zone else NOW)

    def date(self, days):
        return self.reply.holds_date(NOW + timedelta(days=int(days)))

    def weekday(self, days):
        moment = NOW + timedelta(days=int(days))
        only_today = int(days) and self.reply.holds_date(NOW)
        return self.reply.holds_weekday(moment) and not only_today

    def year(self, _):
        return self.reply.holds(str(NOW.year))

    def coin(self, _):
        return self.reply.holds("heads|tails")

    def dice(self, value):
        sides, _, most = value.partition(" ")
        return self.reply.holds_roll(int(sides), int(most or 1))

    def ask(self, field):
        return self.reply.asks(field)

    def talk(self, _):
        return self.reply.by_model


@dataclass
class Judgement:
    exchange: Exchange
    strays: list[tuple[str, Thing]]
    unmet: list[Part]
    verdicts: list[Verdict] = field(default_factory=list)
    dropped: int = 0
    wrong_numbers: int = 0

    @property
    def verdict(self):
        return max(self.verdicts, key=list(Verdict).index, default=Verdict.RIGHT)


def judge(parts, exchange):
    checks, reply = _Checks(exchange), exchange.reply
    found = [checks.met(part) for part in parts]
    met = [option for option in found if option]
    unmet = [part for part, option in zip(parts, found, strict=True) if not option]
    judgement = Judgement(exchange, checks.strays, unmet, [Verdict.WRONG] * bool(checks.strays))

    # What the bot did or asked that no part accounts for. Each may be one unmet part, misread.
    attempts = Counter(sign + thing.kind for sign, thing in checks.strays)
    attempts["number"] = reply.results - sum(each.kind in ("sum", "convert") for each in met)
    attempts["denial"] = reply.denies
    wanted = any(each.kind == "ask" or each.value.startswith("?") for each in met)
    asked = reply.offers_routes or len(reply.questions) > wanted
    for part in unmet:
        attempt, dropped = _attempt_at(part[0]), False
        if attempts[attempt] > 0:
            attempts[attempt] -= 1
            verdict = Verdict.WRONG
        elif asked:
            verdict = Verdict.ASKED
        elif reply.refuses or reply.by_model:
            verdict = Verdict.REFUSED
        else:
            verdict = Verdict.WRONG
            dropped = len(parts) > 1
        judgement.verdicts.append(verdict)
        judgement.dropped += dropped
        judgement.wrong_numbers += attempt == "number" and verdict is Verdict.WRONG and not dropped
    return judgement


def _attempt_at(option):
    if option.kind in ("sum", "convert"):
        return "number"
    return "denial" if option.kind in ("has", "show", "reminders") else _CHANGES.get(option.kind)
