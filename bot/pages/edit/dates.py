"""A new date or time, put wherever the old one stands."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from html import escape

from bot.core.translation import _
from bot.pages import labels
from bot.pages.calendar_words import InEnglish
from bot.pages.edit import contacts, hours, rows, wording
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import IT, Change, Job
from bot.pages.edit.sections import place_named
from bot.pages.edit.stated import Stated, when_lines
from bot.pages.facts import (
    DAY,
    TO,
    Fact,
    Kind,
    facts_in,
    has_a_date,
    when_of,
)
from bot.pages.hours import readings_of
from bot.pages.lexicon import words_of
from bot.pages.source import Splice
from bot.pages.target import Target

_DAY_NUMBER = re.compile(r"\b\d{1,2}(st|nd|rd|th)?\b")
ONLY_A_DAY = re.compile(r"(?i)(?:the )?(\d\d?(?:st|nd|rd|th))")


def set_when(job: Job, fact: Fact) -> Change:
    source, wish, noun = job.page.source, job.wish, labels.called(fact.label.lower())
    if fact.kind is Kind.DATE and not (facts_in(fact.text) or ONLY_A_DAY.fullmatch(fact.text)):
        raise EditError(
            _("Give me the day and the month, as in “14 March”, so that it stays true.")
        )
    there = rows.rows_on(job.outline, fact.kind, with_weekdays=True)
    there = [row for row in there if not row.value.sample]
    if not wish.other:
        opening = [(each.start, each.end) for each in hours.on_the_page(job.page)]
        there = [r for r in there if not any(a <= r.value.span[0] < b for a, b in opening)]
    if fact.kind is Kind.DATE and re.search(r"\d", fact.text):
        lines = when_lines(source)
        there = [r for r in there if re.search(r"\d", r.value.fact.text) or r.value.is_in(lines)]
    if wish.where == IT and (place := place_named(job)):
        there = [row for row in there if row.value.is_in(place.nodes)] or there
    spots = _whens_meant(job, there)
    if not spots:
        return _first_when(job, fact)
    texts = [_in_the_form_of(each.fact.text, fact, _cues(job, each)) for each in spots]
    splices = [
        one
        for each, text in zip(spots, texts, strict=True)
        for one in wording.swapped(job, each.span, text)
    ]
    old, new = (each.replace(" to ", "–") for each in (spots[0].fact.text, texts[0]))
    summary = _("changed {part} from {old} to {new}", part=noun, old=old, new=new)
    target = Target(tuple(each.node for each in spots), noun)
    return Change(splices, summary, target, _weekday_doubt(texts[0], fact.text), says=texts[0])


def _cues(job: Job, old: Stated) -> str:
    """In "10 not 9", the old time says which end is meant."""
    _start, *end = re.split(TO, old.fact.text)
    is_the_end = end and {*readings_of(job.wish.other)} & {*readings_of(end[-1])}
    return "until" if is_the_end else job.wish.gist


def _whens_meant(job: Job, there: list[rows.Row]) -> list[Stated]:
    """The same date is changed wherever it is. None means that this one is new to the page."""
    wish, spots = job.wish, [row.value for row in there]
    lines = when_lines(job.page.source)
    old = set(words_of(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bthe ", "", wish.other)))
    named = [
        each
        for each in spots
        if old and old <= {*words_of(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", each.fact.text))}
    ]
    named = named or [row.value for row in rows.resembling(there, wish.where)[0]]
    if not named and wish.where and wish.where != IT:
        near = wording.near_what_is_named(job, [each.span for each in spots])
        named = [each for each in spots if each.span in near]
        if not named and _is_another_occasion(job):
            return []
    meant = named or ([each for each in spots if each.is_in(lines)] if lines else spots)
    unique = {_identity(each.fact): each.span for each in meant}
    picked = wording.chosen(job, [*unique.values()]) if unique else []
    same = {identity for identity, span in unique.items() if span in picked}
    is_a_row = named and any(
        row.nodes and row.value in named and not row.value.is_in(lines) for row in there
    )
    return [each for each in (named if is_a_row else spots) if _identity(each.fact) in same]


def _is_another_occasion(job: Job) -> bool:
    """ "Open Day" is, but "the party" is what the page is about."""
    name, own = job.wish.where, rows.name_words(job.outline.about)
    words = rows.name_words(name) - {"start", "finish", "end", "event", "kick"}
    return bool(words) and not (re.match(r"(?i)(?:the|our|my|it)\b", name) or words <= own)


def _identity(fact: Fact) -> object:
    when = when_of(fact.text) if fact.kind is Kind.DATE else None
    return (when.month, when.day) if when and when.day else "".join(words_of(fact.text))


def _first_when(job: Job, fact: Fact) -> Change:
    source = job.page.source
    if ONLY_A_DAY.fullmatch(fact.text):
        raise EditError(_("Which month is that? Give me both, as in “14 March”."))
    if re.match("an? [a-z]", job.wish.where):  # "A countdown to 14 March" is no occasion.
        raise EditError(_("I couldn't find “{text}” on the page.", text=job.wish.where))
    fact = replace(fact, text=_in_the_form_of("", fact, ""))
    if _is_another_occasion(job) and job.wish.where != IT and has_a_date(fact.text):
        return rows.add_row(job, job.wish.where, fact.text)
    lines = [n for n in when_lines(source) if not any("sample" in c.classes for c in n.children)]
    if not lines:
        return replace(contacts.added(job, fact), remark=_weekday_doubt(fact.text, fact.text))
    splices, text = [], escape(fact.text, quote=False)
    for line in lines:
        joint, (start, end) = " · " if "when" in line.classes else ", ", source.own_spans(line)[-1]
        is_date = fact.kind is Kind.DATE
        splices.append(
            Splice(start, start, text + joint) if is_date else Splice(end, end, joint + text)
        )
    summary = _("added {fact}, {text}", fact=contacts.noun_of(fact), text=fact.text)
    return Change(splices, summary, says=fact.text)


def _in_the_form_of(old: str, fact: Fact, said: str) -> str:
    """What the person left unsaid is kept: the month, the year, the other end of a range."""
    new = fact.text
    if fact.kind is Kind.TIME:
        ends = re.split(f"({TO})", old)
        at = -1 if re.search(r"(?i)\b(?:ends?|finish\w*|until|till)\b", said) else 0
        if not facts_in(new):
            if not (clock := when_of(f"at {new}").clock):
                raise EditError(_("I couldn't read that as a time. Try one like “7:30pm”."))
            half = re.findall(r"(?i)[ap]m", ends[at]) or re.findall(r"(?i)[ap]m", old)
            new = f"{clock.hour}:{clock.minute:02}"
            new = new.removesuffix(":00") + half[0] if half and clock.hour < 13 else new
        if at and len(ends) == 1 and old:
            return f"{old} to {new}"
        ends[at] = new
        return new if re.search(TO, new) else "".join(ends)
    if day := ONLY_A_DAY.fullmatch(new):
        new = _DAY_NUMBER.sub(lambda was: day[1] if was[1] else day[1][:-2], old, count=1)
        return _with_true_weekday(new)
    if has_a_date(old) and not re.search(r"\d", new):
        raise EditError(_("Which date is that? Give me the day and the month, as in “14 March”."))
    year = None if re.search(r"\d{4}", new) else re.search(r",? 20\d\d$", old)
    if InEnglish(new).text == new:  # Other languages have capitals of their own.
        new = re.sub(r"\b(?!the\b|every|next|this)[a-z]{3,}", lambda w: w[0].title(), new)
    return new + (year[0] if year else "")


def _weekday_of(text: str) -> str:
    when = when_of(re.sub(rf"(?i)^{DAY}", "", text))
    with suppress(ValueError):
        return f"{date(when.year or 0, when.month or 0, when.day or 0):%A}"
    return ""


def _with_true_weekday(text: str) -> str:
    return re.sub(rf"(?i)^{DAY}", lambda was: _weekday_of(text) or was[0], text)


def _weekday_doubt(text: str, given: str) -> str:
    named, true = re.match(rf"(?i){DAY}", text), _weekday_of(text)
    if named and true and not true.lower().startswith(named[0][:3].lower()):
        return _("Check the date: that day is a {weekday}.", weekday=true)
    is_kept = named and not true and not re.match(rf"(?i){DAY}", given)
    return _("Check that the day of the week still fits.") if is_kept else ""
