"""The buttons on a routine's card, and beside its grant in /permissions."""

from dataclasses import replace

from bot.core.errors import NotAllowedError
from bot.core.record import Handling
from bot.core.reply import Reply, bold, filled
from bot.core.translation import _
from bot.skills.outcome import Outcome
from bot.skills.reminders import book, listing
from bot.skills.routines import card, running
from bot.skills.routines.plan import ABILITY, Plan, needed_grants
from bot.skills.turn import STALE_BUTTON, Turn
from bot.tools.sandbox import Mode
from storage import grants, reminders
from storage.reminders import Reminder


async def _own(turn: Turn) -> Reminder:
    routine = await book.tapped(turn)
    if not routine.plan or routine.state == "cancelled" or routine.topic_id != turn.place.topic_id:
        raise NotAllowedError(STALE_BUTTON)
    if routine.user_id != turn.sender.id:
        raise NotAllowedError(_("Only the person who asked can decide this."))
    return routine


async def _undecided(turn: Turn) -> tuple[Reminder, bool]:
    """The routine whose latest card was tapped, and whether that card came as it fell due."""
    routine, (shown_in, due) = await _own(turn), turn.numbers(3)[1:]
    given = await grants.of_routine(turn.db, routine.id)
    if not any(g.last_turn == shown_in and g.state in ("pending", "suspended") for g in given):
        raise NotAllowedError(_("That no longer waits for a decision."))
    return routine, bool(due)


async def _ask_anew(turn: Turn, routine: Reminder, due: bool, why: str = "") -> Outcome:
    asking = await card.ask(turn, routine, await needed_grants(turn, routine), why, due)
    old = Reply(_("↪️ Replaced by a newer card."), replaces=turn.message.message_id, silent=True)
    return replace(asking, replies=[old, *asking.replies])


async def approve(turn: Turn) -> Outcome:
    routine, due = await _undecided(turn)
    needed, shown = await needed_grants(turn, routine), await grants.of_routine(turn.db, routine.id)
    is_unchanged = {each.terms for each in needed} <= {each.terms for each in shown}
    if not (is_unchanged and await grants.activate(turn.db, routine.id, turn.now.timestamp())):
        why = _("That card has expired, or something has changed since I showed it.")
        return await _ask_anew(turn, routine, due, why)
    await reminders.note_run(turn.db, replace(routine, failures=0))
    await book.note_as_latest(turn, routine)
    started = await running.begin(turn, routine) if due else Outcome()
    reply = card.approved(turn, routine, shown, due)
    # Translators: completes “I …”.
    summary = _("set a routine with your approval")
    return Outcome([reply], Handling.ACTION, tool=ABILITY, summary=summary, parts=started.parts)


async def deny(turn: Turn) -> Outcome:
    routine = (await _undecided(turn))[0]
    await grants.revoke(turn.db, routine.id)
    return await listing.cancel(turn, [routine], in_place=True)


async def choose_mode(turn: Turn) -> Outcome:
    routine, due = await _undecided(turn)
    if not (mode := dict(enumerate(Mode)).get(turn.numbers(4)[3])):
        raise NotAllowedError(STALE_BUTTON)
    plan = Plan.of(routine).model_copy(update={"mode": mode})
    routine = await book.keep(turn, replace(routine, plan=plan.model_dump_json()))
    return await _ask_anew(turn, routine, due)


async def review(turn: Turn) -> Outcome:
    routine = await _own(turn)
    if routine.state != "waiting" or not (needed := await needed_grants(turn, routine)):
        raise NotAllowedError(STALE_BUTTON)
    return await card.ask(turn, routine, needed)


async def revoke(turn: Turn) -> Outcome:
    """Any owner may, and from a private chat for any chat."""
    turn.require_owner()
    routine_id, here = turn.numbers(1)[0], turn.place.chat_id if turn.place.is_group else None
    given = await grants.of_waiting_routines(turn.db, here)
    chat_id = next((g.chat_id for g in given if g.routine_id == routine_id), None)
    if chat_id is None or not (routine := await reminders.get(turn.db, chat_id, routine_id)):
        raise NotAllowedError(STALE_BUTTON)
    await grants.revoke(turn.db, routine_id)
    # Translators: a routine's approval was revoked.
    revoked = filled(_("Revoked: {subject}"), subject=bold(routine.text))
    reply = Reply([*revoked, "\n", _("I'll ask when it next falls due.")])
    return Outcome(
        [reply],
        Handling.ACTION,
        tool=ABILITY,
        # Translators: completes “I …”.
        summary=_("revoked a routine's approval"),
    )


async def only_remind(turn: Turn) -> Outcome:
    routine = await _own(turn)
    if routine.state != "waiting":
        raise NotAllowedError(STALE_BUTTON)
    await grants.put(turn.db, routine.id, [])
    reminder = await book.change(turn, routine, replace(routine, sort="reminder", plan=None))
    heading = filled(_("Reminder set for {time}"), time=book.stated_time(reminder, turn.now))
    text = ["⏰ ", *heading, "\n", bold(reminder.text)]
    # Translators: completes “I …”.
    return book.changed(turn, text, _("made a routine a reminder"), turn.message.message_id)
