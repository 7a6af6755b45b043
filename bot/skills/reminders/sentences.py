"""What a sentence asks of the reminders."""

import re
from dataclasses import dataclass, replace
from datetime import date

from bot.language.times.sentence import find_time, read_time
from bot.language.times.when import CLOCK_FIELDS, Part, When
from bot.skills.everyday.naming import Target, read_target
from bot.skills.everyday.phrasebook import Phrasebook
from bot.skills.everyday.phrasing import (
    bare,
    is_question,
    keywords,
    single_spaced,
    unquoted,
    without_closing,
    without_opening,
)

PHRASES = Phrasebook(__package__)
_HINTED_PARTS: tuple[Part, ...] = ("morning", "evening")
_MOST_WORDS_IN_A_TIME = 14


@dataclass(frozen=True)
class Create:
    subject: str
    times: tuple[When, ...] = ()
    guesses: tuple[When, ...] = ()
    also: "Create | None" = None


@dataclass(frozen=True)
class Show:
    about: str = ""
    day: When | None = None


@dataclass(frozen=True)
class Cancel:
    target: Target


@dataclass(frozen=True)
class Finish:
    target: Target


@dataclass(frozen=True)
class Move:
    target: Target
    to: When | None  # None when the new time is missing or unreadable
    snooze: bool = False


@dataclass(frozen=True)
class Reword:
    target: Target
    subject: str


@dataclass(frozen=True)
class Recall:
    """ "Remind me what the gate code is": a question for whoever can answer it."""


Request = Create | Show | Cancel | Finish | Move | Reword | Recall


def parse(text: str, today: date) -> Request:
    text = single_spaced(text)
    request = bare(text)
    cue = PHRASES.find("cue", request)
    opens_with_cue = bool(cue and cue.start() == 0)
    if again := _again(request, today):
        return again
    may_change = not (opens_with_cue or PHRASES.find("cue_last", request))
    if may_change and (change := _change(request, today)):
        return change
    several = PHRASES.find("several", request)
    # "Did I ask you to remind me…?" is a question; "Are you there? Remind me…" is not.
    if opens_with_cue or (cue and (not is_question(text) or re.search(r"[,.;?] ", request))):
        new = creation(text, today)
        about_the_list = several and not keywords(PHRASES.without("around_a_topic", new.subject))
        if not about_the_list and (new.times or not PHRASES.start("asks_a_fact", new.subject)):
            return new
        return _show(request, today) if several else Recall()
    if is_question(text) or several or request.isdigit() or PHRASES.start("wants_to_see", request):
        return _show(request, today)
    if when := read_answer(text, today):
        return Move(Target(), when)
    return creation(text, today)


def creation(text: str, today: date) -> Create:
    """Read a text as a new reminder, with or without "remind me" in it."""
    if halves := PHRASES.whole("two_requests", text):
        first = _creation(text[: halves.end("first")], today)
        second = _creation(f"remind me {text[halves.start('second') :]}", today)
        if first.subject and first.times and second.times:
            day = first.times[0].without(CLOCK_FIELDS)
            times = (w if w.has_day or w.span else day.join(w) or w for w in second.times)
            return replace(first, also=replace(second, times=tuple(times)))
    return _creation(text, today)


def _creation(text: str, today: date) -> Create:
    text = without_opening(text)
    cue = PHRASES.find("cue", text)
    start, end = cue.span() if cue else (0, 0)
    reading = find_time(text, today, (start, end))
    times, kind = reading.times, (cue and cue["kind"]) or ""
    if kind and (qualifier := read_time(kind, today)):  # "a daily reminder", "a 10 minute timer"
        times, kind = tuple(when.join(qualifier) or when for when in times) or (qualifier,), ""
    for first, last in reading.spans:
        text = text[:first] + "\0" * (last - first) + text[last:]
    before, after = _subject(text[:start]), _subject(text[end:])
    turned = PHRASES.whole("occasion_first", text[end:].replace("\0", "").strip())
    if cue and turned:
        after = f"{_subject(turned['subject'])} ({turned['occasion']})"
    if not keywords(before) or PHRASES.whole("only_a_wish", before):
        before = ""
    subject = before if before and read_target(after).is_that else after
    subject = subject or ("wake up" if cue and cue["wake"] else kind.strip())
    hint = f"{subject} {cue[0] if cue else ''}"
    return Create(subject, tuple(_hinted(when, hint) for when in times), reading.guesses)


def read_answer(text: str, today: date) -> When | None:
    """A time on its own, or wrapped as a correction: "no, make it 6pm"."""
    said = PHRASES.whole("answer", bare(text))
    return read_time(said["time"], today) if said else None


def _subject(text: str) -> str:
    """What is left once the time is blanked out, less the words that only joined the two."""
    text = re.sub(r"[ ,]{0,3}\0[\0 ,]*", " ", text).strip()
    lead = PHRASES.start("before_a_subject", text)
    text = without_closing(text[lead.end() if lead else 0 :]) + " "
    tail = PHRASES.find("after_a_subject", text)
    text = unquoted(text[: tail.start() if tail else None])
    return "" if PHRASES.whole("no_subject", text) else text


def _hinted(when: When, words: str) -> When:
    """Nobody means the morning by "dinner at 7"."""
    for part in _HINTED_PARTS:
        if when.open_half and not when.part and PHRASES.find(part, words):
            return when.but(part=part)
    return when


def _again(request: str, today: date) -> Move | None:
    again = PHRASES.whole("again", request)
    when = read_time(again["time"], today) if again else None
    return Move(Target(), when, snooze=True) if again and (when or not again["time"]) else None


def _change(request: str, today: date) -> Request | None:
    if cancel := PHRASES.whole("cancel", request):
        return Cancel(_target(cancel["which"]))
    if finish := PHRASES.whole("finish", request):
        return Finish(_target(finish["which"]))
    if reword := PHRASES.whole("reword", request):
        return Reword(_target(reword["which"]), unquoted(reword["subject"]))
    move = PHRASES.whole("move", request)
    if not move:
        return None
    verb, rest = move["verb"].lower(), move["rest"]
    if PHRASES.whole("loose_verb", verb) and not PHRASES.find("points_back", rest):
        return None
    return _move(verb, rest, today) or _vague_change(verb, rest, today)


def _move(verb: str, rest: str, today: date) -> Move | None:
    """Split "the dentist one to friday 5pm" where all the rest is a time."""
    words = rest.split()
    for cut in range(max(0, len(words) - _MOST_WORDS_IN_A_TIME), len(words)):
        named, said = " ".join(words[:cut]), " ".join(words[cut:])
        new = PHRASES.whole("new_time", said)
        when = read_time(new["time"], today) if new else None
        # "Move reminder 5 to 6" is not about five to six.
        if (
            not (new and when)
            or said.lower().startswith("from ")
            or re.fullmatch(r"\d+ to \d+(?: ?[ap]m)?", said)
        ):
            continue
        by = new["way"] or new["link"] == "by" or said.lower().endswith("later")
        by = by or (PHRASES.whole("later_verb", verb) and not said.lower().startswith("in "))
        if when.span and by and verb != "snooze":
            earlier = new["way"] in ("up", "earlier") or (verb, new["way"]) == ("bring", "forward")
            when = When(shift=-when.span if earlier else when.span)
        return Move(_target(named), when, snooze=verb == "snooze")
    return None


def _vague_change(verb: str, rest: str, today: date) -> Move | Reword:
    """A change with no readable time in it: new words, or a time to ask for."""
    named, _, said = rest.partition(" to ")
    timeless = not re.search(r"\d", said) and not find_time(said, today).guesses
    if said and timeless and PHRASES.whole("edit_verb", verb):
        return Reword(_target(named), unquoted(said))
    target = Target() if named.lower().split()[:1] in (["it"], ["that"]) else _target(named)
    return Move(target, None, snooze=verb == "snooze")


def _target(text: str) -> Target:
    target = read_target(PHRASES.without("around_a_name", text))
    return Target(everything=True) if target.is_that and PHRASES.find("several", text) else target


def _show(request: str, today: date) -> Show:
    reading = find_time(request, today)
    if day := next((when for when in reading.times or reading.guesses if when.has_day), None):
        return Show(day=day)
    topic = PHRASES.find("topic", request)
    return Show(
        " ".join(keywords(PHRASES.without("around_a_topic", topic["words"] if topic else "")))
    )
