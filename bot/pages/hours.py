"""Opening hours: read from a message or a page, merged, and written as rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from bot.core.translation import ENGLISH, N_, _, pgettext, spoken
from bot.language.times.grammar.rule import MONTH, WEEKDAYS, weekday_number
from bot.language.times.phrases import Spelling
from bot.pages.calendar_words import InEnglish

Shift = tuple[int | None, int | None]
"""Minutes after midnight at which it opens and closes; None for one that was not said."""
Day = str | tuple[Shift, ...]
ANY_DAY, CLOSED, _LATE, _NOON = 7, N_("Closed"), -1, 720
_A_WHOLE_WEEK, _A_SMALL_CHANGE = 4, 150

# These are matched in the spelling of the time grammar.
_DAY = rf"(?:(?:{'|'.join(WEEKDAYS)})s?|wed|sats?|suns?)"
_PART_OF_DAY = r"(?:morning|afternoon|evening|night)"
_TO = r"(?:-|to|until|through|thru)"
_CLOCK = (
    r"(?:(?:half (?:past )?)?(?:\d\d?(?:[:.][0-5]\d)?|\d\d?[0-5][05])"
    r"(?: oclock)?(?: [ap]m| hour(?: \d\d)?)?|noon|midnight)"
)
_WHOLE = {"weekday": range(5), "m - f": range(5), "weekend": range(5, 7)}
_STATES = {"24": N_("Open 24 hours"), "appoint": N_("By appointment")}
_GLUE = (
    r"[-,;:./()|·\u2022-\U0010ffff]|and|also|then|but|on|at|are|is|be|will|now|we|we're|were"
    r"|i|i'm|im|it's|the|every|all day|early|from|open\w*|start\w*|stay|late|only|a week"
)
_TOKEN = re.compile(
    rf"(?:(?P<always>24/7)|(?P<days>{_DAY}(?: {_TO} {_DAY})?|week ?days?|week ?ends?|m - f|daily"
    r"|every ?day|7 day|all week)"
    rf"(?! (?:{_PART_OF_DAY}(?!s? (?:, )?(?:from |between )?\d)|lunch"
    rf"|(?:, |the )?(?:\d+º? (?:of )?)?{MONTH}\b|the \d))"
    rf"|(?P<between>between )?(?P<opens>{_CLOCK}) ?(?(between)and|{_TO}) ?"
    rf"(?P<closes>(?:12 )?(?:noon|midnight)|{_CLOCK}|late)"
    r"|(?P<state>24 hour|(?:by )?appointments?(?: only)?)"
    rf"|(?P<part>{_PART_OF_DAY}s?)|(?P<shut>close[ds]?|shuts?|closing|finish)"
    rf"|(?P<until>until)|(?P<except>except|apart from)|(?P<clock>{_CLOCK})|(?P<glue>{_GLUE})"
    r"|(?P<other>\S+))(?= |$)"
)
_AND_HOLIDAYS = re.compile(r"(?i) (?:and|&) (?=(?:\w+ ){0,2}hol|christmas|easter)")
_LEAD_IN = re.compile(
    r"(?i)(?:\b(?:and|also|add|with|we|we['’]?re|i['’]?m|i|it['’]?s|our|my|the|shop|are|am|is|now"
    r"|open(?:ing)?|business|work(?:ing)?|available|hours|times|timings?"
    r"|from|on|new)\b[ :–-]*){1,8}$"
)


@dataclass(frozen=True)
class Hours:
    days: dict[int, Day] = field(default_factory=dict)
    is_24_hour: bool = False

    @property
    def is_complete(self) -> bool:
        shifts = (shift for day in self.days.values() if isinstance(day, tuple) for shift in day)
        return ANY_DAY not in self.days and all(None not in shift for shift in shifts)

    def merged(self, new: "Hours") -> "Hours":
        """Most of a week replaces the rows that it overlaps; less changes only its own days."""
        changes = dict(new.days)
        if ANY_DAY in changes and self.days:
            open_days = (at for at, day in self.days.items() if isinstance(day, tuple))
            changes = dict.fromkeys(open_days, changes[ANY_DAY])
        days = {at: day for at, day in self.days.items() if at != ANY_DAY}
        if new.is_complete and len(changes) >= _A_WHOLE_WEEK:
            for run in self._runs():
                if changes.keys() & run and self.days[run[0]] != CLOSED:
                    days = {at: day for at, day in days.items() if at not in run}
        for at, day in changes.items():
            days[at] = _completed(day, self.days.get(at) or self.days.get(ANY_DAY))
        return Hours(days, self.is_24_hour if self.days else new.is_24_hour)

    def in_the_halves_of(self, old: "Hours") -> "Hours":
        """For times with no am or pm: an evening's "from 7" is in the evening still."""
        days = dict(self.days)
        for at, day in self.days.items():
            was = old.days.get(at)
            if isinstance(day, tuple) and isinstance(was, tuple) and not (day[1:] or was[1:]):
                days[at] = ((_nearest(day[0][0], was[0][0]), _nearest(day[0][1], was[0][1])),)
        is_sound = all(
            not (opens and closes) or opens < closes or closes == _LATE
            for day in days.values()
            if isinstance(day, tuple)
            for opens, closes in day
        )
        return Hours(days, self.is_24_hour) if is_sound else self

    def rows(self) -> list[tuple[str, str]]:
        """As in ("Tue–Fri", "9am–5pm")."""
        rows = []
        for run in self._runs():
            name = "–".join(
                _name_of(at, is_short=bool(run[1:])) for at in dict.fromkeys([run[0], run[-1]])
            )
            day = self.days[run[0]]
            said = _(day) if isinstance(day, str) else ", ".join(map(self._shift, day))
            rows.append((_("Every day") if len(run) == 7 else name, said))
        return rows

    def _runs(self) -> list[list[int]]:
        runs = groupby(range(8), key=lambda at: (self.days.get(at), at == ANY_DAY))
        return [list(run) for (day, _), run in runs if day]

    def _shift(self, shift: Shift) -> str:
        opens, closes = (self._clock(each) if each is not None else "" for each in shift)
        if opens and closes:
            return f"{opens}–{closes}"
        return _("From {time}", time=opens) if opens else _("Until {time}", time=closes)

    def _clock(self, minutes: int) -> str:
        hour, minute = divmod(minutes % 1440, 60)
        if minutes == _LATE:
            return pgettext("closing time", "late")
        if self.is_24_hour or spoken() != ENGLISH:
            return f"{hour:02}:{minute:02}"
        return f"{hour % 12 or 12}{f':{minute:02}' * bool(minute)}{'pm' if hour > 11 else 'am'}"


def _nearest(new: int | None, old: int | None) -> int | None:
    is_close = (
        new and old and new > 0 and old > 0 and abs(abs(new - old) - _NOON) <= _A_SMALL_CHANGE
    )
    return new + _NOON * (1 if old > new else -1) if new and old and is_close else new


def _name_of(day: int, *, is_short: bool) -> str:
    if day == ANY_DAY:
        return pgettext("opening hours", "Open")
    if spoken() == ENGLISH:
        return WEEKDAYS[day].title()[: 3 if is_short else None]
    from babel.dates import get_day_names

    names = get_day_names("abbreviated" if is_short else "wide", "stand-alone", spoken())
    return str(names[day]).rstrip(".").capitalize()


@dataclass(frozen=True)
class Stretch:
    start: int
    end: int
    hours: Hours


@dataclass
class _Piece:
    """Some days, or what holds on them."""

    days: list[int]
    day: Day
    start: int
    end: int
    after_comma: bool = False

    @property
    def sort(self) -> str | int:
        """Neighbours of one sort belong together, but each "closed" stands alone."""
        return "days" if self.days else self.start if isinstance(self.day, str) else "shifts"


def hours_in(text: str) -> list[Stretch]:
    """Each stretch of the text that says nothing but days and their hours."""
    # A line break parts two entries as a comma does.
    english = InEnglish(re.sub("[\n\1]", ";", re.sub("[\0\2]", " ", text)))
    spelling, found = Spelling(english.text), []
    for pieces in _runs_of_pieces(spelling.text):
        days: dict[int, Day] = {}
        pairs = list(_paired(pieces))
        for named, values in pairs:
            day, ats = _joined(values), [at for each in named for at in each.days] or [ANY_DAY]
            was = days.get(ats[0])
            if isinstance(was, tuple) and isinstance(day, tuple) and _follows(was, day):
                day = was + day
            days |= dict.fromkeys(ats, day)
        if used := [piece for pair in pairs for side in pair for piece in side]:
            start, end = min(each.start for each in used), max(each.end for each in used)
            is_24_hour = _is_24_hour(spelling.text[start:end])
            found.append(
                Stretch(*english.source(*spelling.source(start, end)), Hours(days, is_24_hour))
            )
    return found


def readings_of(clock: str) -> list[int]:
    """The minutes after midnight that a lone time may mean."""
    spelt = Spelling(clock).text.strip()
    return _readings(spelt) if re.fullmatch(_CLOCK, spelt) else []


def taken_from(text: str, *, is_a_shop: bool) -> tuple[Hours, str]:
    """The opening hours that a message gives, and the message without them.

    Those of something else, as in "breakfast mon-fri 8-11", stay in it. Only a shop's need no
    word such as "open"."""
    hours, rest, at = Hours(), "", 0
    for each in hours_in(text):
        before, days = text[at : each.start], each.hours.days
        lead = _lead_in(before[-80:])
        before = before.removesuffix(lead)
        own = InEnglish(lead + text[each.start : each.end]).text
        says_so = re.search("(?i)open|hours|tim|clos|shut", own)
        stands_alone = re.search(r"(?:^|[,.;!\n(\d]| [-–])\s*$", before[-20:])
        is_of_a_part = re.search(r"(?i)\b(?:kitchen|bar|happy|lines?|doors) $", before[-20:])
        is_weekly = is_a_shop and stands_alone and len(days) > 1
        if (says_so or is_weekly) and not is_of_a_part and not (ANY_DAY in days and hours.days):
            hours = Hours(hours.days | days, hours.is_24_hour or each.hours.is_24_hour)
            rest, at = f"{rest}{before}\n", each.end
            # "Closed Sundays and bank holidays" goes on past its days.
            if CLOSED in days.values() and (joint := _AND_HOLIDAYS.match(text, at)):
                rest, at = f"{rest}closed ", joint.end()
    return hours, rest + text[at:]


def _lead_in(before: str) -> str:
    english = InEnglish(before)
    match = _LEAD_IN.search(english.text)
    return before[english.source(*match.span())[0] :] if match else ""


def _runs_of_pieces(spelt: str) -> Iterator[list[_Piece]]:
    pieces: list[_Piece] = []
    cue, cued_at, comma = "", 0, False  # `cue` says whether a lone time opens or closes
    is_late = False  # "evenings 7-9"
    for token in _TOKEN.finditer(spelt):
        piece = _piece(token, cue)
        is_late = not token["part"].startswith("morning") if token["part"] else is_late
        if piece and token["opens"]:
            piece.day, is_late = _after_noon(piece.day, token[0]) if is_late else piece.day, False
        if token["other"] or (not piece and (token["clock"] or token["opens"])):
            yield _without_exceptions(pieces)
            pieces, cue = [], ""
        elif piece:
            if token["clock"]:  # "Shut at 3" is not closed.
                piece.start = cued_at
                pieces = [each for each in pieces if each.start != cued_at]
            piece.after_comma, comma = comma, False
            pieces.append(piece)
            if token["always"]:
                pieces.append(_Piece([*range(7)], "", *token.span()))
            if not token["days"]:
                cue, cued_at = "until" if token["shut"] else "", token.start()
        elif token["until"] or re.match("open|start|from", token[0]):
            cue, cued_at = "until" if token["until"] else "from", token.start()
        elif token[0] in ",;.":
            comma, cue = True, ""
    yield _without_exceptions(pieces)


def _after_noon(day: Day, said: str) -> Day:
    if isinstance(day, str) or re.search(r"am\b|\b0\d", said):
        return day
    opens, closes = day[0]
    if not (opens and closes) or opens >= _NOON:
        return day
    return ((opens + _NOON, closes + _NOON * (0 < closes <= opens + _NOON)),)


def _piece(token: re.Match[str], cue: str) -> _Piece | None:
    day: Day | None = None
    if token["days"]:
        return _Piece(_days(token["days"]), "", *token.span())
    if token["shut"] or token["except"]:
        day = CLOSED if token["shut"] else "except"
    elif token["state"] or token["always"]:
        day = next(said for word, said in _STATES.items() if word in token[0])
    elif token["opens"] and (shift := _shift(token["opens"], token["closes"])):
        day = (shift,)
    elif token["clock"] and cue and (readings := _readings(token["clock"])):
        day = ((_opening(readings), None),) if cue == "from" else ((None, readings[-1] or 1440),)
    return _Piece([], day, *token.span()) if day else None


def _without_exceptions(pieces: list[_Piece]) -> list[_Piece]:
    """ "Except Sunday" closes that day, unless it has hours of its own."""
    at = next((at for at, piece in enumerate(pieces) if piece.day == "except"), None)
    if at is None:
        return pieces
    end = next((n for n in range(at + 1, len(pieces)) if not pieces[n].days), len(pieces))
    if pieces[end:] and not pieces[end].after_comma and any(each.day for each in pieces[:at]):
        return _without_exceptions(pieces[:at] + pieces[at + 1 :])
    pieces[at].day = CLOSED
    return _without_exceptions(pieces[:at] + pieces[end:]) + pieces[at:end]


def _paired(pieces: list[_Piece]) -> Iterator[tuple[list[_Piece], list[_Piece]]]:
    """Days with their hours, whichever came first."""
    runs = [list(run) for _, run in groupby(pieces, key=lambda piece: piece.sort)]
    if len(runs) == 1 and runs[0][0].sort == "shifts":
        yield [], runs[0]
    while len(runs) > 1:
        first = runs.pop(0)
        if not (first[0].days or runs[0][0].days):
            continue
        has_its_own = runs[1:] and runs[0][0].after_comma and not runs[1][0].after_comma
        if has_its_own and not first[0].days and not runs[1][0].days:  # "ages 5-11, Mon 3-6"
            continue
        second = runs.pop(0)
        # In "closed Sun, Mon 9-5" the last day belongs to what follows, which has no other.
        if second[1:] and runs and not runs[0][0].after_comma:
            is_other_sort = bool(runs[0][0].days) != bool(second[0].days)
            if is_other_sort and (not runs[1:] or runs[1][0].after_comma):
                runs.insert(0, [second.pop()])
        yield (first, second) if first[0].days else (second, first)


def _joined(values: list[_Piece]) -> Day:
    if isinstance(values[0].day, str):
        return values[0].day
    shifts = [shift for each in values if isinstance(each.day, tuple) for shift in each.day]
    if len(shifts) == 2 and shifts[0][1] is None and shifts[1][0] is None:
        return ((shifts[0][0], shifts[1][1]),)  # "open at 9 and close at 5"
    for at, (opens, closes) in enumerate(shifts[1:], 1):
        if opens and closes and opens < min(shifts[at - 1][1] or 0, _NOON):  # "12-2 and 6-10"
            shifts[at] = opens + _NOON, closes + _NOON * (0 < closes <= opens + _NOON)
    return tuple(shifts)


def _follows(first: tuple[Shift, ...], second: tuple[Shift, ...]) -> bool:
    return 0 < (first[-1][1] or 0) <= (second[0][0] or 0)


def _completed(new: Day, old: Day | None) -> Day:
    """ "Until 3" keeps the time at which it opened."""
    if isinstance(new, str) or not isinstance(old, tuple) or new[1:]:
        return new
    ((opens, closes),) = new
    if opens is None:
        return (*old[:-1], (old[-1][0], closes))
    return ((opens, old[0][1]), *old[1:]) if closes is None else new


def _days(words: str) -> list[int]:
    if named := re.findall(_DAY, words):
        first, last = weekday_number(named[0]), weekday_number(named[-1])
        return [(first + step) % 7 for step in range((last - first) % 7 + 1)]
    return [*_WHOLE.get(re.sub(r"(?<=week) |s$", "", words), range(7))]


def _readings(clock: str) -> list[int]:
    """What it could mean: one time, or with no am or pm two. Nothing if it is no time."""
    digits = re.search(r"(\d\d??)(?:[:.]| hour )?(\d\d)?\b", clock)
    if not digits or clock.endswith(("noon", "midnight")):
        return [_NOON if "noon" in clock else 0]
    hour, minute = int(digits[1]), int(digits[2] or 0) + 30 * ("half" in clock)
    if hour > 24 or minute > 59:
        return []
    if hour > 12 or (digits[1][0] == "0" and not clock.endswith("m")):
        return [hour * 60 + minute]
    both = [hour % 12 * 60 + minute + half for half in (0, _NOON)]
    return both[:1] if clock.endswith("am") else both[1:] if clock.endswith("pm") else both


def _opening(readings: list[int]) -> int:
    """Nothing opens before six in the morning unless it says so."""
    return next((each for each in readings if each >= 360), readings[-1])


def _shift(start: str, end: str) -> Shift | None:
    starts, ends = _readings(start), [_LATE] if end == "late" else _readings(end)
    if not (starts and ends):
        return None
    opens = _opening(starts)
    if end.endswith("pm") and starts[1:] and ends[0] - starts[1] > 60:  # "6-10pm", not "8-9pm"
        opens = starts[1]
    elif _is_24_hour(f"{start} {end}") and end[-1].isdigit() and len(end) > 2:
        opens, ends = starts[-start.startswith("12")], [ends[-end.startswith("12")]]
    if end == "late":
        return opens, _LATE
    shortest = (
        60 * len(ends[1:]) * (opens < _NOON and len(end) < 3)
    )  # "8-9" is a long day, and no short one
    return opens, min(each for each in (*ends, ends[0] + 1440) if each > opens + shortest)


def _is_24_hour(spelt: str) -> bool:
    return bool(re.search(r"(?<![\d:.])(?:1[3-9]|2[0-3]|0\d)[:.]?\d\d\b(?! ?[ap]m)", spelt))
