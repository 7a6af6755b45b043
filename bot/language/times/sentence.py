"""Tell the words that say when from the words that say what.

In "remind me at 5 to book a table for 7pm" both halves hold a time. The one beside the request
wins; one that a preposition or a noun claims stays in the subject. Where two readings are
likely, none is chosen and both come back as guesses to offer.
"""

import re
from dataclasses import dataclass, replace
from datetime import date

from bot.language.times.grammar.rule import FULL_WEEKDAY, MONTH, PART, UNIT, WEEKDAY, Grip
from bot.language.times.phrases import Phrase, Spelling, find_runs
from bot.language.times.when import CLOCK_FIELDS, When

_FILLER = r"(?:(?:[-,:;.!(]|for|please|again|me|sometime|later) ?)*"
_SUBJECT_OPENS = r"(?:to|about|that|of|re)\b"
_FINISHED = re.compile(r"(?: (?:\W|please|thanks|thank you|thx|ok|okay|instead|too))*$")
_NO_NOUN_FOLLOWS = re.compile(
    rf" (?:{_SUBJECT_OPENS}|[^\w%]|(?:regarding|so|and|with|for|at|on|in|if|when|because|before"
    r"|after|from|by|please|thanks|remind|i|but|or|as|every|today|tomorrow|tonight)\b)|$"
)
_NAMES_A_THING = re.compile(
    r"\b(?:the|an?|my|our|your|his|her|their|some|good|black|last|[$£€#]) $"
)
_GOVERNED = re.compile(r"\b(?:for|from|until|to|about|of|before|after|since|than|till) $")
_STATED = re.compile(
    r"\b(?:is|are|was|it's|due|(?:start|end|open|close|leave|land|arrive|expire|begin|come)s) $"
)
_OWN_PREPOSITION = re.compile(r"(?:at|on|in|by|every|around)\b")
_NEW_CLAUSE = re.compile(r"\b(?:about|for|that|of|i|we|from|which|who|if|whether|re)\b")
_CALENDAR = (
    rf"(?:{UNIT}|{FULL_WEEKDAY}|{MONTH}|weekend|weekday"
    r"|birthday|payday|easter|thanksgiving|holidays?)"
)
# Calendar talk that the grammar did not understand, right beside a time that it did.
_UNREAD_AFTER = re.compile(
    r"(?: ,)? (?:(?:except|excluding|unless|ago|every|next|until|between)\b"
    rf"|(?:or|and|to|-|:|/) (?:\d+(?:\W| [ap]m|$)|(?:{WEEKDAY}|tomorrow)\b)"
    r"|\d[\d:./-]*(?: [ap]m\b|$)"
    rf"|(?:on|in|of) (?:(?!{_SUBJECT_OPENS})\S+ ){{0,3}}{_CALENDAR}(?: |$)|\w+ time(?: to |$))"
)
_UNREAD_BEFORE = re.compile(
    rf"\b(?:(?:every|next|in|on) (?:(?!{_SUBJECT_OPENS})\S+ ){{0,3}}{_CALENDAR}|every|next) $"
)
_UNREAD_REQUEST = re.compile(rf"\d|\b(?:{_CALENDAR}|{PART}|every|next|last)\b")
_UP_TO_THE_SUBJECT = re.compile(r"((?:\S+ ){0,14}?)(?:to|about|that)\b")
_STILL_WHEN = re.compile(r" (?:[-,] )?(?:on|in|of|at|the|this|or|and|from|after|before)\b")


@dataclass(frozen=True)
class Reading:
    times: tuple[When, ...] = ()  # more than one for "at 8am and 8pm"
    spans: tuple[tuple[int, int], ...] = ()  # where the text says them
    guesses: tuple[When, ...] = ()  # what to offer when no time is sure


@dataclass(frozen=True)
class _Mention:
    """A run of phrases, and how it sits in the sentence."""

    times: tuple[When, ...]
    start: int
    end: int
    beside_request: bool = False
    sure: bool = False
    stated: bool = False  # "the shop closes at 5": a fact, which is the time only if none other is
    torn: bool = False  # a word at its edge may or may not belong to it


def find_time(text: str, today: date, request: tuple[int, int] = (0, 0)) -> Reading:
    """Find when a sentence asks for. `request` is where it says "remind me"."""
    spelling = Spelling(text)
    sentence = _Sentence(spelling.text, *(spelling.position(index) for index in request))
    runs = find_runs(spelling.text, today)
    mentions = [mention for run in runs if (mention := sentence.weigh(run))]
    chosen, guesses = sentence.choose(mentions)
    if not chosen:
        return Reading(guesses=tuple(guesses))
    spans = [spelling.source(m.start, m.end) for m in chosen if not m.stated]
    return Reading(_combined(chosen), tuple(sorted(spans)))


def read_time(text: str, today: date) -> When | None:
    """Read a text that says a time and nothing else, such as the answer to "When?"."""
    reading = find_time(text, today)
    if len(reading.times) != 1 or len(reading.spans) != 1:
        return None
    after = Spelling(text[reading.spans[0][1] :]).text
    before = Spelling(text[: reading.spans[0][0]]).text
    alone = re.fullmatch(_FILLER, before) and _FINISHED.match(f" {after}".rstrip())
    return reading.times[0] if alone else None


def _combined(mentions: list[_Mention]) -> tuple[When, ...]:
    """What the mentions say together; nothing if they disagree."""
    times = [When()]
    for mention in mentions:
        joined = [mine.join(theirs) for mine in times for theirs in mention.times]
        if None in joined:
            return ()
        times = [when for when in joined if when]
    return tuple(times)


@dataclass(frozen=True)
class _Sentence:
    text: str
    request_start: int
    request_end: int

    def weigh(self, run: list[Phrase]) -> _Mention | None:
        if self._beside_request(run):
            return self._weigh_expected(run)
        before = self.text[: run[0].start]
        first = run[0]
        owned = not _OWN_PREPOSITION.match(self.text, first.start)
        if first.grip == Grip.FOLLOWER or (owned and _NAMES_A_THING.search(before)):
            rest = self.weigh(run[1:]) if run[1:] else None
            # "take 2 in the morning", or "call mum 7 in the morning"?
            if rest and first.grip == Grip.FOLLOWER and _needs(rest.times[0], first.when):
                return replace(rest, times=_times(run), torn=True)
            return rest
        if run[1:] and run[-1].grip <= Grip.BARE and not self._ends_cleanly(run[-1]):
            return self.weigh(run[:-1]) if not run[-1].when.part else self._mention(run, False)
        grip = max(phrase.grip for phrase in run)
        sure = grip == Grip.FIRM or (self._ends_cleanly(run[-1]) and (grip > Grip.BARE or run[1:]))
        governed = _GOVERNED.search(before) and (owned or first.when.repeat)
        mention = self._mention(run, bool(sure and not governed))
        # "work on friday slides"
        torn = self.text.startswith("on ", first.start) and not self._ends_cleanly(run[-1])
        return replace(mention, stated=bool(_STATED.search(before)), torn=torn)

    def _weigh_expected(self, run: list[Phrase]) -> _Mention | None:
        """Right beside the request a time is expected, so even "7" or "20m" is one."""
        last = run[-1]
        mention = replace(self._mention(run, True), beside_request=True)
        if last.grip > Grip.BARE or last.when.zone or self._ends_cleanly(last):
            return mention
        if run[1:]:
            return replace(mention, torn=not (last.when.part or last.when.day))
        is_length = last.when.span and not self.text.startswith(" of", last.end)
        return self._mention(run, bool(is_length))

    def _mention(self, run: list[Phrase], sure: bool) -> _Mention:
        return _Mention(_times(run), run[0].start, run[-1].end, sure=sure)

    def _beside_request(self, run: list[Phrase]) -> bool:
        start, end = run[0].start, run[-1].end
        if start >= self.request_end:
            return bool(re.fullmatch(_FILLER, self.text[self.request_end : start]))
        return bool(re.fullmatch(_FILLER, self.text[:start])) and end <= self.request_start

    def _ends_cleanly(self, phrase: Phrase) -> bool:
        return bool(_NO_NOUN_FOLLOWS.match(self.text, phrase.end))

    def choose(self, mentions: list[_Mention]) -> tuple[list[_Mention], list[When]]:
        """The mentions that say when, or else the times worth offering."""
        guesses = [mention.times[0] for mention in mentions]
        sure = sorted((mention for mention in mentions if mention.sure), key=self._rank)
        if not sure:
            return [], guesses
        chosen = sure[:1]
        for other in sure[1:]:
            together = _combined([*chosen, other])
            if self._contradicts(chosen[0], other, bool(together)):
                return [], [chosen[0].times[0], *(together or other.times)]
            if together and self._completes(chosen, other):
                chosen.append(other)
        if any(mention.torn or self._has_unread_neighbour(mention, mentions) for mention in chosen):
            return [], guesses
        return chosen, []

    def _rank(self, mention: _Mention) -> tuple[bool, bool, bool, int]:
        ends = bool(_FINISHED.match(self.text, mention.end))
        return not mention.beside_request, mention.stated, not ends, mention.start

    def _contradicts(self, main: _Mention, other: _Mention, fit: bool) -> bool:
        if other.stated or main.times[0].shift:
            return False
        between = self.text[min(main.end, other.end) : max(main.start, other.start)]
        if not fit:
            touching = between.strip(" ,") in ("", "or")
            if main.beside_request:
                return touching or other.beside_request
            # "call Bob at 5 about dinner at 8"; but "in 10 minutes" is about now wherever it is.
            return not touching and not main.times[0].span
        # "at 9pm about the meeting tomorrow": tonight, or tomorrow night?
        moves_the_day = other.times[0].has_day and not main.times[0].has_day
        in_subject = other.start > main.end and (_NEW_CLAUSE.search(between) or other.times[0].week)
        return bool(moves_the_day and in_subject and main.times[0].has_time)

    def _completes(self, chosen: list[_Mention], other: _Mention) -> bool:
        so_far = _combined(chosen)[0]
        if so_far.shift or other.beside_request:
            return True
        if chosen[0].beside_request and (other.stated or other.end <= self.request_start):
            return False
        settled = so_far.clock and (so_far.has_day or so_far.repeat)
        return not (settled or (other.stated and not chosen[0].stated))

    def _has_unread_neighbour(self, mention: _Mention, mentions: list[_Mention]) -> bool:
        after = _UNREAD_AFTER.match(self.text, mention.end)
        before = _UNREAD_BEFORE.search(self.text, 0, mention.start)
        read = [other for other in mentions if other.sure and other is not mention]
        for unread in (after, before):
            if unread and not any(m.start < unread.end() and unread.start() < m.end for m in read):
                return True
        return self._has_unread_request(mentions)

    def _has_unread_request(self, mentions: list[_Mention]) -> bool:
        """What stands between "remind me" and "to" is about when, so all of it must be read."""
        request = _UP_TO_THE_SUBJECT.match(self.text, self.request_end)
        if not request or self.request_end == 0:
            return False
        start, end = request.span(1)
        inside = [mention for mention in mentions if start <= mention.start < end]
        if inside and not _STILL_WHEN.match(self.text, inside[0].end):
            end = inside[0].end  # "in 20 min take the 2 pizzas to the table"
        return any(
            not any(mention.start <= word.start() < mention.end for mention in inside)
            for word in _UNREAD_REQUEST.finditer(self.text, start, end)
        )


def _needs(said: When, number: When) -> bool:
    """Whether a number just before a time would fill a gap in it."""
    return bool(number.day or (number.clock and said.part and not said.clock))


def _times(run: list[Phrase]) -> tuple[When, ...]:
    """One time for each "and" in the run; what only one of them says holds for all."""
    times = [When()]
    for phrase in run:
        if phrase.another:
            times.append(When())
        times[-1] = times[-1].join(phrase.when) or times[-1]
    return tuple(_shared(when, times) for when in times)


def _shared(when: When, others: list[When]) -> When:
    for other in others:
        if not (when.has_day or when.span or when.repeat):
            when = when.but(**other.without(CLOCK_FIELDS).said)
        if not (when.has_time or when.span):
            when = when.but(**{k: v for k, v in other.said.items() if k in CLOCK_FIELDS})
    return when
