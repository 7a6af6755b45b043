"""Take a typed message to the step that it asks for."""

import re
from dataclasses import replace

from bot.core.record import Handling
from bot.core.reply import bold
from bot.core.route import Route
from bot.language.times.when import When
from bot.skills.everyday.naming import Target
from bot.skills.everyday.phrasing import backs_out, bare, best_matches, is_question
from bot.skills.everyday.turns import check_length, typed_undo
from bot.skills.everyday.zone import today_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book, listing, ringing, sentences, setting, timezone
from bot.skills.reminders.sentences import (
    PHRASES,
    Cancel,
    Create,
    Finish,
    Move,
    Recall,
    Reword,
    Show,
)
from bot.skills.turn import Turn
from storage import reminders
from storage.reminders import Reminder

_LONGEST_ANSWER = 100
_FRESH_SECONDS = 15 * 60


async def handle(turn: Turn) -> Outcome:
    check_length(turn.text, book.MAX_LENGTH, "a reminder")
    return await typed_undo(turn) or await _run(
        turn, sentences.parse(turn.text, await today_of(turn))
    )


async def remind_command(turn: Turn) -> Outcome:
    check_length(turn.text, book.MAX_LENGTH, "a reminder")
    words = re.sub(r"(?i)^\s*(?:me|us)\b", "", turn.text)
    return await setting.create(
        turn, sentences.creation(f"remind me {words}", await today_of(turn))
    )


async def reminders_command(turn: Turn) -> Outcome:
    return await handle(turn) if turn.text.strip() else await listing.show(turn, Show())


async def _run(turn: Turn, request: sentences.Request) -> Outcome:
    if isinstance(request, Create):
        return await setting.create(turn, request)
    if isinstance(request, Show):
        return await listing.show(turn, request)
    if isinstance(request, Recall):
        return await turn.handle(turn.message, Route.CHAT)
    if isinstance(request, Move) and request.snooze and request.target.is_that:
        rung = await book.latest(turn, "rung")
        if rung and rung.sent_at:
            return await ringing.snooze(turn, rung, request.to)
    if isinstance(request, Move) and request.target.is_that and not request.snooze:
        # A reminder that rang in between does not take over "actually make it 6pm".
        latest = await book.latest(turn, "set", just_now=True)
        if latest and latest.state == "waiting":
            return await setting.move(turn, latest, request.to)
    found = await listing.find(turn, request.target, just_one=not isinstance(request, Cancel))
    return found if isinstance(found, Outcome) else await _change(turn, request, found)


async def _change(
    turn: Turn, request: Cancel | Finish | Move | Reword, found: list[Reminder]
) -> Outcome:
    reminder = found[0]
    match request:
        case Cancel():
            return await listing.cancel(turn, found)
        case Finish():
            return await ringing.finish(turn, reminder)
        case Reword():
            return await _reword(turn, reminder, request.subject)
        case Move() if reminder.state == "sent":
            return await ringing.snooze(turn, reminder, request.to)
        case Move():
            return await setting.move(turn, reminder, request.to)


async def _reword(turn: Turn, reminder: Reminder, subject: str) -> Outcome:
    book.require_right(turn, reminder)
    reminder = await book.keep(turn, replace(reminder, text=subject))
    await book.note_as_latest(turn, reminder)
    said = say(["⏰ It now says ", bold(subject), f": {book.stated_time(reminder, turn.now)}"])
    return replace(
        said, handled_as=Handling.ACTION, tool=book.ABILITY, summary="reworded a reminder"
    )


async def before_routing(turn: Turn) -> Outcome | None:
    """Answers and corrections, which mean nothing without what came just before."""
    if len(turn.text) > _LONGEST_ANSWER:
        return None
    return await timezone.claim(turn) or await _follow_up(turn)


async def _follow_up(turn: Turn) -> Outcome | None:
    latest = await book.latest(turn, "set", "rung", just_now=True)
    if latest is None or latest.state not in ("waiting", "sent"):
        return None
    today, words = await today_of(turn), bare(turn.text)
    if latest.sent_at and PHRASES.whole("answers_a_ring", words):
        return await _run(turn, sentences.parse(turn.text, today))
    if latest.said and words and backs_out(words):
        return await _drop_question(turn, latest)
    answer = sentences.read_answer(turn.text, today)
    if answer and (latest.said or turn.message.quote or PHRASES.find("corrects", turn.text)):
        just_set = not turn.message.quote and await book.latest(turn, "set", just_now=True)
        if latest.sent_at and not just_set:
            return await ringing.snooze(turn, latest, answer)
        return await _run(turn, Move(Target(), answer))
    late = PHRASES.whole("late_subject", words)
    return await _reword(turn, latest, late["subject"]) if late and not latest.text else None


async def _drop_question(turn: Turn, reminder: Reminder) -> Outcome:
    if reminder.due_at is None:
        return await listing.cancel(turn, [reminder])
    book.require_right(turn, reminder)
    await book.keep(turn, replace(reminder, said=None))
    return say(f"All right. It stays at {book.stated_time(reminder, turn.now)}.")


async def before_chat(turn: Turn) -> Outcome | None:
    """What would be small talk, were it not for this chat's reminders."""
    if len(turn.text) > book.MAX_LENGTH:
        return None
    awaited = turn.recall(setting.ASKED_FOR_SUBJECT, just_now=True) == turn.sender.id
    if awaited and not is_question(turn.text):
        return (
            say("All right, no reminder.") if backs_out(turn.text) else await remind_command(turn)
        )
    return await _late_answer(turn) or await _when_is(turn)


async def _late_answer(turn: Turn) -> Outcome | None:
    """An answer or a correction that comes after "thanks", or that is not a time I can read."""
    latest = await book.latest(turn, "set")
    fresh = latest and turn.now.timestamp() - latest.created_at < _FRESH_SECONDS
    if not (latest and fresh) or latest.state != "waiting" or is_question(turn.text):
        return None
    answer = sentences.read_answer(turn.text, await today_of(turn))
    if answer and PHRASES.find("corrects", turn.text):
        return await setting.move(turn, latest, answer)
    if not latest.said:
        return None
    if answer and not bare(turn.text).isdigit():
        return await setting.move(turn, latest, answer)
    just_asked = await book.latest(turn, "set", just_now=True)
    if just_asked and PHRASES.whole("tries_to_say_when", bare(turn.text)):
        return await setting.move(turn, latest, When(fault="I need a time on the clock for that."))
    return None


async def _when_is(turn: Turn) -> Outcome | None:
    asked = PHRASES.whole("when_is", bare(turn.text))
    if not asked:
        return None
    waiting = await reminders.waiting(turn.db, turn.place.chat_id)
    found = best_matches(asked["words"], [each for each in waiting if each.due_at], book.subject_of)
    return await listing.numbered(turn, found, "From your reminders:") if found else None
