"""List reminders, find the one that is meant, and cancel it or bring it back."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.core.errors import PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, excerpt, filled, strike
from bot.core.route import Route
from bot.core.translation import N_, _, ngettext
from bot.language.gloss import respelled
from bot.language.naming import Target, at_number
from bot.language.phrasing import best_matches, keywords
from bot.language.times.recurrence import instant, wall_clock
from bot.language.times.sentence import read_time
from bot.language.times.when import When
from bot.language.times.wording import length
from bot.language.times.zones import zone_label
from bot.skills.asking import expect
from bot.skills.everyday.paging import Page, in_rows
from bot.skills.everyday.turns import decline, tapped_message
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome
from bot.skills.reminders import book, requests, wording
from bot.skills.reminders.fields import PHRASES, Which, days_of
from bot.skills.turn import Turn
from storage import grants, reminders
from storage.reminders import Reminder

SEEN = "reminders seen"
_PAGE_SIZE = 10
_NONE = N_("You have no reminders. Try “remind me in 20 minutes to check the oven”.")


async def show(turn: Turn, request: requests.ShowReminders) -> Outcome | None:
    waiting, zone = await reminders.waiting(turn.db, turn.place.chat_id), await zone_of(turn)
    sort, about = request.which.sort, PHRASES.without("around_a_name", request.about)
    if request.hunch:
        found = best_matches(about, [each for each in waiting if each.due_at], book.subject_of)
        return await numbered(turn, found, _("From your reminders:")) if found else None
    found = [each for each in waiting if sort in (None, each.sort)]
    missing = wording.none_at_all(sort or "reminder")
    if found and request.when.has_day:
        found = [r for r in found if _falls_on(r, request.when, turn.now, zone)]
        missing = _("Nothing is due then.")
    elif found and keywords(about):
        found = best_matches(about, found, book.subject_of)
        missing = _("No reminder matches “{words}”.", words=excerpt(about))
    return await numbered(turn, found or waiting, "" if found or not (waiting or sort) else missing)


async def command(turn: Turn) -> Outcome:
    if turn.text.strip():
        return await turn.handle(replace(turn.message, command=None), Route.REMINDER)
    return await numbered(turn, await reminders.waiting(turn.db, turn.place.chat_id))


async def numbered(
    turn: Turn, shown: Sequence[Reminder], lead: str = "", page_number: int = 0
) -> Outcome:
    """Show these under numbers, which later messages may use."""
    await turn.remember(SEEN, [reminder.id for reminder in shown])
    zone, page = await zone_of(turn), Page(len(shown), _PAGE_SIZE, page_number)
    text: list[str | Span] = [f"{lead}\n\n"] if lead else []
    heading = _("Routines") if _are_routines(shown) else _("Reminders")
    text += [bold(heading), f" ({zone_label(zone.key)}){page.label}"] if shown else [_(_NONE)]
    given = await grants.of_waiting_routines(turn.db, turn.place.chat_id)
    unapproved, buttons = {each.routine_id for each in given if each.state != "active"}, []
    for number, reminder in list(enumerate(shown, 1))[page.items]:
        subject = excerpt(book.subject_of(reminder), 200)
        text += [f"\n{number}. ", "🔁 " if reminder.plan else "", bold(subject), " — "]
        text += book.time_of(reminder, turn.now, zone)
        if reminder.id in unapproved:
            # Translators: follows a routine's time in a list.
            text += [", ", _("needs approval")]
        if reminder.sort == "timer" and not reminder.paused_at and (due := book.due_of(reminder)):
            # Translators: follows a timer in a list: “5 min left”.
            text += [", ", _("{length} left", length=length(due - turn.now))]
        # Translators: a button that cancels the reminder with this number.
        label = _("Cancel {number}", number=number)
        buttons.append(Button(label, f"rem:{reminder.id}:drop"))
    reply = Reply(
        text, in_rows(buttons, 4) + page.buttons("rem:{}:page"), replaces=tapped_message(turn)
    )
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, tool=book.ABILITY, summary=_("listed your reminders"))


def _are_routines(some: Sequence[Reminder]) -> bool:
    return all(each.plan for each in some)


async def on_page_button(turn: Turn) -> Outcome:
    waiting = await reminders.waiting(turn.db, turn.place.chat_id)
    return await numbered(turn, waiting, page_number=turn.numbers(1)[0])


async def find(turn: Turn, request: requests.Change) -> list[Reminder] | Outcome | None:
    """The reminders that are meant, or the list with a question if that is unclear.

    None if the words name no reminder and do not speak of one: "no yoga this week"."""
    target, waiting = request.which, await reminders.waiting(turn.db, turn.place.chat_id)
    sort = target.sort or ("timer" if isinstance(request, requests.ExtendTimer) else None)
    found = await _candidates(turn, replace(target, sort=sort), waiting)
    if isinstance(request, requests.ResumeReminder) and found[1:]:
        found = [each for each in found if each.paused_at or each.skips] or found
    spoken_of = PHRASES.find("speaks_of_one", request.words) or turn.recall(SEEN, just_now=True)
    named = found and target.words
    if not named and (request.hunch or (target.words and not spoken_of)):
        return None
    takes_several = (requests.CancelReminder, requests.SkipReminder, requests.ResumeReminder)
    several_named = (target.everything or target.numbers) and isinstance(request, takes_several)
    if len(found) == 1 or (found and several_named):
        return found
    missing = "" if found or not sort else wording.no_such(sort)
    if target.words and not found:
        missing = _("No reminder matches “{words}”.", words=excerpt(target.words))
    if waiting:
        await expect(turn, request, "which", stays_open=False)
    question = _("Which one? Say its number.") if waiting else ""
    lead = f"{missing} {question}".strip()
    return replace(await numbered(turn, found or waiting, lead), status=Status.WAITING)


async def _candidates(turn: Turn, target: Which, waiting: list[Reminder]) -> list[Reminder]:
    of_sort = [each for each in waiting if target.sort in (None, each.sort)]
    if target.everything:
        return [reminder for reminder in of_sort if book.may_change(turn, reminder)]
    if target.numbers:
        return await _by_number(turn, target, waiting)
    if target.words:
        return await _by_words(turn, target.words, of_sort or waiting)
    if (shown := turn.recall(SEEN, just_now=True)) and not turn.message.quote:
        return [reminder for reminder in of_sort if reminder.id in shown]
    latest = await book.latest(turn, "set", "rung", just_now=bool(target.sort and of_sort))
    if latest and latest.state in ("waiting", "sent") and target.sort in (None, latest.sort):
        return [latest]
    return of_sort if target.sort or (not latest and len(waiting) == 1) else []


async def _by_number(turn: Turn, target: Target, waiting: list[Reminder]) -> list[Reminder]:
    seen = turn.recall(SEEN)
    if target.numbers == (-1,) and not turn.recall(SEEN, just_now=True):
        return sorted(waiting, key=lambda reminder: reminder.id)[-1:]
    by_id = {reminder.id: reminder for reminder in waiting}
    ids = [at_number(seen or [], number) for number in target.numbers]
    if gone := [
        number for number, i in zip(target.numbers, ids, strict=True) if i and i not in by_id
    ]:
        raise PocketdeskError(
            _("Reminder {number} is already over or cancelled.", number=abs(gone[0]))
        )
    return [] if None in ids else [by_id[each] for each in ids if each]


async def _by_words(turn: Turn, words: str, waiting: list[Reminder]) -> list[Reminder]:
    if found := best_matches(words, waiting, book.subject_of):
        return found
    zone = await zone_of(turn)
    said = " ".join(
        w.removesuffix("'s") for w in words.lower().split() if w not in ("the", "my", "one")
    )
    when = respelled("time", read_time)(said, turn.now.astimezone(zone).date())
    return [r for r in waiting if when and _falls_on(r, when, turn.now, zone)]


def _falls_on(reminder: Reminder, when: When, now: datetime, zone: ZoneInfo) -> bool:
    """Whether it rings on that day and at that time, as far as either is said."""
    due = book.due_of(reminder)
    if due is None or not (when.has_day or when.clock):
        return False
    if when.clock:
        clock, cycle = wall_clock(due, zone).time(), 12 if when.open_half else 24
        if (clock.hour - when.clock.hour) % cycle or clock.minute != when.clock.minute:
            return False
    days = days_of(when, now.astimezone(zone).date())
    return not when.has_day or any(rings_on(reminder, day, zone) for day in days)


def rings_on(reminder: Reminder, day: date, zone: ZoneInfo) -> bool:
    due = None if reminder.paused_at else book.due_of(reminder)
    start = instant(datetime.combine(day, time()), zone)
    if due and reminder.repeat and due < start:
        due = book.ring_after(reminder, start - timedelta(seconds=1))
    return due is not None and due.astimezone(zone).date() == day


async def cancel(turn: Turn, doomed: Sequence[Reminder], in_place: bool = False) -> Outcome:
    for reminder in doomed:
        book.require_right(turn, reminder)
        await book.keep(turn, replace(reminder, state="cancelled", sent_at=None, earlier=None))
    count = len(doomed)
    if _are_routines(doomed):
        several = ngettext("{n} routine", "{n} routines", count)
        # Translators: completes “I …”.
        summary = ngettext("cancelled {n} routine", "cancelled {n} routines", count)
    else:
        several = ngettext("{n} reminder", "{n} reminders", count)
        # Translators: completes “I …”.
        summary = ngettext("cancelled {n} reminder", "cancelled {n} reminders", count)
    names = strike(book.subject_of(doomed[0])) if count == 1 else several
    # Translators: {what} is a reminder's subject, or like “3 reminders”.
    text = filled(_("Cancelled: {what}"), what=names)
    return book.changed(turn, text, summary, tapped_message(turn) if in_place else None)


async def on_cancel_button(turn: Turn) -> Outcome:
    """Under a list the list stays; under one reminder's own message, that message changes."""
    reminder = await book.tapped(turn)
    if reminder.state != "waiting":
        return decline(turn, _("That reminder is already over or cancelled."))
    return await cancel(turn, [reminder], in_place=turn.argument.endswith("cancel"))


async def on_restore_button(turn: Turn) -> Outcome:
    changed = await reminders.changed_by(turn.db, turn.place.chat_id, turn.numbers(1)[0])
    restored = [
        Reminder(**json.loads(each.earlier)) if each.earlier else replace(each, state="waiting")
        for each in changed
        if each.earlier or each.state == "cancelled"
    ]
    if not restored:
        return decline(turn, _("There's nothing left to bring back."))
    for reminder in restored:
        book.require_right(turn, reminder)
        await book.keep(turn, reminder)
    # Translators: cancelled reminders are active again.
    outcome = await numbered(turn, restored, _("Back on."))
    # Translators: completes “I …”.
    return replace(outcome, handled_as=Handling.ACTION, summary=_("brought back a reminder"))
