"""/today: the day's reminders and the open to-dos, on one screen."""

from datetime import datetime, time

from bot.core.record import Handling
from bot.core.reply import Reply, Span, bold, excerpt, stated_moment
from bot.core.translation import _
from bot.language.times.recurrence import instant
from bot.language.times.wording import calendar_day
from bot.language.times.zones import zone_label
from bot.skills.everyday.zone import today_of, zone_of
from bot.skills.outcome import Outcome
from bot.skills.reminders import book
from bot.skills.reminders.fields import days_of
from bot.skills.reminders.listing import rings_on, show
from bot.skills.reminders.requests import ShowDay, ShowReminders
from bot.skills.todos.views import overview
from bot.skills.turn import Turn
from storage import reminders

_MOST_SHOWN = 30


async def show_day(turn: Turn, request: ShowDay) -> Outcome | None:
    today = await today_of(turn)
    if not request.when.has_day or list(days_of(request.when, today)) == [today]:
        return await command(turn)
    return await show(turn, ShowReminders(when=request.when))


async def command(turn: Turn) -> Outcome:
    zone, chat_id = await zone_of(turn), turn.place.chat_id
    today = turn.now.astimezone(zone).date()
    midnight = instant(datetime.combine(today, time()), zone).timestamp()
    waiting = [each for each in await reminders.waiting(turn.db, chat_id) if not each.plan]
    due = await reminders.unanswered(turn.db, chat_id, midnight)
    due += [reminder for reminder in waiting if rings_on(reminder, today, zone)]
    text: list[str | Span] = [
        bold(_("Today, {date}", date=calendar_day(today, today))),
        f" ({zone_label(zone.key)})",
    ]
    for reminder in due[:_MOST_SHOWN]:
        clock = datetime.fromtimestamp(reminder.due_at or 0, zone)
        subject = excerpt(book.subject_of(reminder), 100)
        if reminder.state == "sent":
            subject = _("{subject} (not marked done)", subject=subject)
        text += ["\n⏰ ", stated_moment(f"{clock:%H:%M}", clock), f" {subject}"]
    if not due:
        text += ["\n", _("No reminders are due today.")]
    if len(due) > _MOST_SHOWN:
        text += ["\n", _("And {count} more: /reminders", count=len(due) - _MOST_SHOWN)]
    if untimed := sum(reminder.due_at is None for reminder in waiting):
        text += ["\n", _("Still without a time: {count}. See /reminders.", count=untimed)]
    open_items, buttons = await overview(turn)
    reply = Reply(text + open_items, buttons)
    return Outcome(
        [reply],
        Handling.LOOKUP,
        tool=book.ABILITY,
        # Translators: completes “I …”.
        summary=_("showed what is due today"),
    )
