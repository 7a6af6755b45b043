"""Set a reminder, ask for what its time lacks, and move it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, excerpt, filled
from bot.core.translation import ENGLISH, _, figure
from bot.language.naming import read_target
from bot.language.times.answers import Choice, Due, Question
from bot.language.times.recurrence import wall_clock
from bot.language.times.resolve import resolve
from bot.language.times.sentence import find_time, read_time
from bot.language.times.single import is_too_long, moved
from bot.language.times.when import CLOCK_FIELDS, When
from bot.language.times.wording import length
from bot.language.tongue import reading
from bot.skills import asking
from bot.skills.everyday.paging import in_rows
from bot.skills.everyday.turns import check_length, decline, language_of_that, tapped_message
from bot.skills.everyday.zone import today_of, zone_of
from bot.skills.outcome import Outcome
from bot.skills.reckoning import answers
from bot.skills.reminders import book, wording
from bot.skills.reminders.requests import MAX_LENGTH, MoveReminder, Remind, ShowRoutine, StartTimer
from bot.skills.turn import STALE_BUTTON, Turn
from storage import reminders
from storage.reminders import Reminder, Sort

MOST_TIMES_AT_ONCE = 10
_NEAR = timedelta(hours=3)


async def command(turn: Turn) -> Outcome:
    words = "remind me " + re.sub(r"(?i)^\s*(?:me|us)\b", "", turn.text)
    return await create(turn, Remind.read(words, {}, await today_of(turn)))


async def create(turn: Turn, request: Remind) -> Outcome:
    check_length(request.words, MAX_LENGTH, "reminder")
    subject, times, quote = request.about, request.when, turn.message.quote
    if request.anchored and times and (anchor := await _anchor(turn)):
        at, name = anchor
        times = tuple(
            when.join(at.without(CLOCK_FIELDS) if when.has_time else at) or when for when in times
        )
        subject = subject or name
    elif read_target(subject).is_that:
        meant = turn.it if subject else quote and not quote.from_bot and quote.text
        subject = excerpt(meant, MAX_LENGTH) if meant else subject
    if not (subject or times or request.sort == "alarm"):
        question = _("What should I remind you about, and when?")
        return await asking.ask_for(
            turn, Remind(), "about", question, never_mind=_("All right, no reminder.")
        )
    return await schedule(turn, await blank(turn, subject, request.sort), times, request.guesses)


async def schedule(
    turn: Turn, new: Reminder, times: Sequence[When], guesses: Sequence[When] = ()
) -> Outcome:
    if len(times) > MOST_TIMES_AT_ONCE:
        raise PocketdeskError(
            _("I set up to {limit} times from one message.", limit=MOST_TIMES_AT_ONCE)
        )
    waiting = await reminders.waiting(turn.db, turn.place.chat_id)
    # Asking again in full answers the open question, and must not leave a twin behind.
    twin = next(
        (r for r in waiting if (r.due_at, r.text, r.user_id) == (None, new.text, new.user_id)), new
    )
    first, *others = times or (When(),)
    first = await _on_the_same_day(turn, first)
    outcome = await settle(turn, replace(new, id=twin.id), first, guesses)
    for when in others:
        outcome = _both(outcome, await settle(turn, new, when))
    return outcome


async def start_timer(turn: Turn, request: StartTimer) -> Outcome:
    check_length(request.words, MAX_LENGTH, "timer")
    if not request.length:
        return await asking.ask_for(turn, request, "length", _("How long should the timer run?"))
    lasts = length(timedelta(request.length.days, request.length.seconds))
    # Translators: a timer's subject, such as “5 min timer”.
    subject = _("{length} timer", length=lasts)
    if request.about:
        # Translators: a timer's subject, such as “pasta timer”.
        subject = _("{name} timer", name=request.about)
    timer = await blank(turn, subject, "timer")
    return await settle(turn, timer, When(span=request.length))


async def blank(turn: Turn, subject: str, sort: Sort) -> Reminder:
    if len(await reminders.waiting(turn.db, turn.place.chat_id)) >= book.MAX_WAITING:
        raise PocketdeskError(
            _(
                "This chat has {limit} reminders, which is my limit. Cancel some first.",
                limit=figure(f"{book.MAX_WAITING:,}"),
            )
        )
    return Reminder(
        chat_id=turn.place.chat_id,
        topic_id=turn.place.topic_id,
        user_id=turn.sender.id,
        text=subject,
        created_at=turn.now.timestamp(),
        zone=(await zone_of(turn)).key,
        sort=sort,
    )


async def _anchor(turn: Turn) -> tuple[When, str] | None:
    """The time and name of the reminder just set, or the one day that the last answer names."""
    if (last := await book.latest(turn, "set", just_now=True)) and not last.repeat:
        return _as_said(last, ZoneInfo(last.zone)), last.text
    today, text = await today_of(turn), (turn.that or "")[: 2 * MAX_LENGTH].replace("*", "")
    language = language_of_that(turn)
    if language != ENGLISH and (day := answers.last(turn, "day")):  # surer than reading it back
        return When.on(date.fromisoformat(day)), excerpt(text, 200)
    # Some languages write an ordinal with a point.
    ends = r"(?<=[.!?])\s|\n" if language == ENGLISH else r"(?<=[.!?])(?<!\d\.)\s|\n"
    named: dict[When, str] = {}
    for sentence in re.split(ends, text):
        with reading(language):
            found = find_time(sentence, today)
        named |= {when: sentence for when in found.times or found.guesses if when.has_day}
    dated = [when for when in named if when.day] or list(named)
    return (dated[0], excerpt(named[dated[0]], 200)) if len(dated) == 1 else None


async def _on_the_same_day(turn: Turn, when: When) -> When:
    """In "tomorrow at 9 to call Sam and at 11 to pay rent", the day holds for both."""
    part = turn.message.part
    if not part or when.has_day or when.span or when.repeat or not when.has_time:
        return when
    before = turn.conversation.previous
    if not (
        before
        and before.turn_id > part.of
        and before.message.part
        and before.message.part.kind == part.kind
    ):
        return when
    said = Remind.read(before.message.text, before.message.part.marks, await today_of(turn)).when
    return (said[0].without(CLOCK_FIELDS).join(when) if said and not said[0].span else None) or when


def _both(first: Outcome, second: Outcome) -> Outcome:
    return replace(second, replies=[*first.replies, *second.replies])


async def settle(
    turn: Turn, reminder: Reminder, when: When, guesses: Sequence[When] = ()
) -> Outcome:
    """Give the reminder this time, or keep what is known of it and ask for the rest."""
    zone = ZoneInfo(reminder.zone) if reminder.repeat else await zone_of(turn)
    result = resolve(when, turn.now, zone)
    if isinstance(result, Due):
        return await confirm(turn, reminder, result)
    dues = (resolve(guess, turn.now, zone) for guess in guesses[:2])
    today = turn.now.astimezone(zone).date()
    likely = [
        Choice.moment(wall_clock(due.at, zone), today)
        for due in dues
        if isinstance(due, Due) and not due.schedule
    ]
    return await _ask(turn, reminder, replace(result, choices=[*likely, *result.choices]))


async def confirm(turn: Turn, reminder: Reminder, due: Due, heading: str = "") -> Outcome:
    old, is_new = reminder, reminder.due_at is None
    if is_new:
        reminder = await book.keep(turn, replace(book.timed(reminder, due), earlier=None))
        await book.note_as_latest(turn, reminder)
    else:
        reminder = await book.change(turn, old, book.timed(reminder, due))
    usual, summary = (wording.set_for if is_new else wording.moved_to)(reminder.sort)
    cancel = _cancel_button(reminder)
    buttons = [cancel]
    if other := due.other_half:
        # Translators: a button that corrects 07:00 to 19:00.
        label = _("I meant {clock}", clock=other.label)
        buttons.insert(0, _answer_button(reminder, replace(other, label=label)))
    undo = (cancel if is_new else book.undo_button(turn)).data
    if reminder.plan and (shown := await turn.host.carry_out(turn, ShowRoutine(routine=reminder))):
        (reply,) = shown.replies
        rows = [*reply.buttons, *([each] for each in buttons[:-1])]
        reply = replace(reply, buttons=rows, replaces=tapped_message(turn))
        return replace(shown, replies=[reply], undo=undo)
    text = ["⏰ ", *filled(heading or usual, time=book.stated_time(reminder, turn.now))]
    text += [*_subject_line(reminder), *await book.readers_time(turn, due.at)]
    return Outcome(
        [Reply(text, [buttons], ref=f"reminder:{reminder.id}", replaces=tapped_message(turn))],
        Handling.ACTION,
        tool=book.ABILITY,
        summary=summary,
        undo=undo,
    )


async def _ask(turn: Turn, reminder: Reminder, question: Question) -> Outcome:
    reminder = await book.keep(
        turn, replace(reminder, said=question.known.model_dump_json(exclude_none=True))
    )
    await book.note_as_latest(turn, reminder)
    await asking.expect(turn, MoveReminder(marks={"asked_about": [str(reminder.id)]}), "when", "")
    rows = in_rows(
        [_answer_button(reminder, choice) for choice in dict.fromkeys(question.choices)], 3
    )
    cancel = _cancel_button(reminder)
    asked = (reminder.plan and question.for_routine) or question.text
    text = [f"{asked} ", _("Tap or type it."), *_subject_line(reminder)]
    # Translators: completes “I …”.
    summary = _("asked when to remind you")
    if reminder.plan:
        # Translators: completes “I …”, about a routine.
        summary = _("asked when to run it")
    return Outcome(
        [
            Reply(
                text,
                [*rows, [cancel]],
                ref=f"reminder:{reminder.id}",
                replaces=tapped_message(turn),
            )
        ],
        status=Status.WAITING,
        tool=book.ABILITY,
        summary=summary,
        undo=cancel.data if reminder.due_at is None else None,
    )


def _subject_line(reminder: Reminder) -> list[str | Span]:
    return ["\n", bold(reminder.text)] if reminder.text else []


def _cancel_button(reminder: Reminder) -> Button:
    return Button(wording.cancel_label(reminder.sort), f"rem:{reminder.id}:cancel")


def _answer_button(reminder: Reminder, choice: Choice) -> Button:
    return Button(choice.label, f"rem:{reminder.id}:{choice.answer}:answer")


async def on_answer_button(turn: Turn) -> Outcome:
    reminder = await book.tapped(turn)
    with reading(ENGLISH):
        answer = read_time(turn.argument.partition(":")[2].rpartition(":")[0], await today_of(turn))
    if answer is None:
        raise NotAllowedError(_(STALE_BUTTON))
    if reminder.state != "waiting":
        return decline(turn, _("That reminder is already over."))
    return await move(turn, reminder, answer)


async def move(turn: Turn, reminder: Reminder, answer: When | None) -> Outcome:
    """Change the parts of a reminder's time that `answer` names, and keep the others."""
    book.require_right(turn, reminder)
    zone = ZoneInfo(reminder.zone) if reminder.repeat else await zone_of(turn)
    known = When.model_validate_json(reminder.said) if reminder.said else _as_said(reminder, zone)
    if answer is None:
        question = resolve(When(), turn.now, zone)
        assert isinstance(question, Question)
        return await _ask(turn, reminder, replace(question, known=known))
    due = book.due_of(reminder)
    if due and answer.shift and reminder.sort == "timer" and not is_too_long(answer.shift):
        left = (moved(due, answer.shift, zone) - turn.now).total_seconds()
        if left <= 0:
            raise PocketdeskError(
                _("That timer has only {length} left.", length=length(due - turn.now))
            )
        return await confirm(turn, reminder, Due(moved(due, answer.shift, zone), zone))
    if due and answer.shift and len(answer.said) == 1 and not is_too_long(answer.shift):
        wall = wall_clock(moved(due, answer.shift, zone), zone)
        same_day = known.repeat and wall.date() == wall_clock(due, zone).date()
        answer = (When() if same_day else When.on(wall.date())).but(clock=wall.time())
    return await settle(turn, reminder, _corrected(known, answer))


def _as_said(reminder: Reminder, zone: ZoneInfo) -> When:
    """A time that is already set, as if somebody had just said it."""
    due, schedule = book.due_of(reminder), book.schedule_of(reminder)
    if due is None:
        return When()
    wall = wall_clock(due, zone)
    if schedule is None:
        return When.on(wall.date()).but(clock=wall.time())
    repeat = schedule.repeat
    keeps_its_day = repeat.unit == "year" or (repeat.every > 1 and not repeat.elapses)
    day = When.on(wall.date()) if keeps_its_day else When()
    return day.but(repeat=repeat, clock=None if repeat.elapses else schedule.start.time())


def _corrected(known: When, answer: When) -> When:
    repeat = known.repeat
    if answer.open_half and answer.clock and known.clock and not answer.part:
        # After 17:00, "make it 7" is in the evening; after 07:00, "make it 6" is in the morning.
        for hour in (answer.clock.hour % 12, answer.clock.hour % 12 + 12):
            if abs(timedelta(hours=hour - known.clock.hour)) <= _NEAR:
                answer = answer.but(clock=answer.clock.replace(hour=hour), open_half=None)
                break
    if repeat and answer.has_day and not answer.repeat and repeat.unit in ("week", "month", "year"):
        # A repeat follows its new day: "move it to Tuesday".
        known = known.but(repeat=repeat.but(weekdays=(), days=(), nth=None))
    if repeat and answer.span and answer.span.seconds and not repeat.elapses:
        return answer
    return known.amended(answer)
