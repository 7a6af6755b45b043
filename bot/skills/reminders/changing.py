"""Find the reminder that a request is about, and change it."""

from dataclasses import replace
from datetime import timedelta

from bot.core.errors import NotAllowedError
from bot.core.reply import bold, filled
from bot.core.translation import _
from bot.language.phrasing import bare, unquoted
from bot.language.times.single import is_too_long
from bot.language.times.when import When
from bot.skills import asking
from bot.skills.everyday.turns import check_length
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book, listing, pausing, requests, ringing, setting
from bot.skills.reminders.fields import PHRASES
from bot.skills.turn import Turn
from storage import reminders
from storage.reminders import Reminder

_FRESH = timedelta(hours=1)


async def change(turn: Turn, request: requests.Change) -> Outcome | None:
    check_length(request.words, requests.MAX_LENGTH, "reminder")
    found = await listing.find(turn, request)
    if not isinstance(found, list):
        return found
    reminder = found[0]
    book.require_right(turn, reminder)
    match request:
        case requests.CancelReminder():
            return await listing.cancel(turn, found)
        case requests.FinishReminder():
            return await ringing.finish(turn, reminder)
        case requests.RewordReminder():
            return await _reword(turn, reminder, request)
        case requests.MoveReminder():
            return await _move(turn, reminder, request)
        case requests.SkipReminder():
            return await pausing.skip(turn, found, request)
        case requests.ExtendTimer():
            return await _extend(turn, reminder, request)
        case _:
            return await pausing.resume(turn, found)


async def move(turn: Turn, request: requests.MoveReminder) -> Outcome | None:
    if request.asked_about:
        asked = await reminders.get(turn.db, turn.place.chat_id, request.asked_about)
        still_open = asked and asked.said and asked.state == "waiting"
        return await setting.move(turn, asked, request.when) if asked and still_open else None
    if (
        request.which.is_that
        and not request.which.sort
        and (meant := await _just_meant(turn, request))
    ):
        return await _move(turn, meant, request)
    return None if request.hunch else await change(turn, request)


async def _just_meant(turn: Turn, request: requests.MoveReminder) -> Reminder | None:
    """The reminder that a time with no name beside it is for."""
    if isinstance(request, requests.Snooze):
        rung = await book.latest(turn, "rung")
        return rung if rung and rung.sent_at else None
    corrects = PHRASES.find("corrects", request.words) or turn.message.quote
    if request.hunch and not (
        request.when and (corrects or PHRASES.whole("only_a_time", bare(request.words)))
    ):
        return None
    # A reminder that rang in between does not take over "actually make it 6pm".
    meant = await book.latest(turn, "set", just_now=True) or await book.latest(
        turn, "rung", just_now=True
    )
    if not meant and corrects:
        last = await book.latest(turn, "set")
        is_fresh = last and turn.now.timestamp() - last.created_at < _FRESH.total_seconds()
        meant = last if is_fresh and last and last.state == "waiting" else None
    return meant if meant and meant.state in ("waiting", "sent") else None


async def _move(turn: Turn, reminder: Reminder, request: requests.MoveReminder) -> Outcome:
    when, snoozes = request.when, isinstance(request, requests.Snooze)
    just_set = not turn.message.quote and await book.latest(turn, "set", just_now=True) == reminder
    if reminder.state == "sent" or (
        reminder.sent_at and (snoozes or (request.hunch and not just_set))
    ):
        return await ringing.snooze(
            turn, reminder, When(span=when.shift) if when and when.shift else when
        )
    puts_off = PHRASES.find("puts_off", request.words) and " in " not in request.words
    if when and when.span and puts_off:
        when = When(shift=when.span)
    if when and when.shift and PHRASES.find("brings_forward", request.words):
        when = When(shift=-when.shift)
    return await setting.move(turn, reminder, when)


async def _reword(turn: Turn, reminder: Reminder, request: requests.RewordReminder) -> Outcome:
    if reminder.plan:
        raise NotAllowedError(_("I can't change what a routine does. Cancel it and set a new one."))
    if not request.to:
        return await asking.ask_for(turn, request, "to", _("What should it say?"))
    reminder = await book.change(turn, reminder, replace(reminder, text=unquoted(request.to)))
    time = book.stated_time(reminder, turn.now)
    text = filled(_("⏰ It now says {subject}: {time}"), subject=bold(reminder.text), time=time)
    # Translators: completes “I …”.
    return book.changed(turn, text, _("reworded a reminder"))


async def name(turn: Turn, request: requests.NameReminder) -> Outcome | None:
    latest = await book.latest(turn, "set", just_now=True)
    unnamed = latest and latest.state == "waiting" and not latest.text
    return await _reword(turn, latest, request) if latest and unnamed else None


async def _extend(turn: Turn, timer: Reminder, request: requests.ExtendTimer) -> Outcome:
    shortens = isinstance(request, requests.ShortenTimer)
    if not request.length or is_too_long(request.length):
        return await asking.ask_for(turn, request, "length", _("By how long?"))
    if timer.state == "sent" and not shortens:
        return await ringing.snooze(turn, timer, When(span=request.length))
    return await setting.move(
        turn, timer, When(shift=-request.length if shortens else request.length)
    )


async def _asked(turn: Turn) -> Reminder | None:
    latest = await book.latest(turn, "set", just_now=True)
    return latest if latest and latest.said and latest.state == "waiting" else None


async def vague_time(turn: Turn) -> Outcome | None:
    fault = When(fault=_("I need a time on the clock for that."))
    return await setting.move(turn, asked, fault) if (asked := await _asked(turn)) else None


async def drop_question(turn: Turn) -> Outcome | None:
    if not (reminder := await _asked(turn)):
        return None
    if reminder.due_at is None:
        return await listing.cancel(turn, [reminder])
    book.require_right(turn, reminder)
    await book.keep(turn, replace(reminder, said=None))
    time = book.stated_time(reminder, turn.now)
    # Translators: {time} is like “tomorrow, Wed 3 Mar at 09:00”.
    return say(filled(_("All right. It stays at {time}."), time=time))
