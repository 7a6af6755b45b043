"""One turn moves a routine's schedule on and queues its steps, which are turns of their own.

So a crash can neither lose a run nor start it twice, and a replayed step finds its grants used.
"""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.core.errors import PocketdeskError
from bot.core.message import Message, Part
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, excerpt, filled, local_moment, pieces
from bot.core.route import Entrance
from bot.core.translation import N_, _
from bot.language.times.recurrence import wall_clock
from bot.language.times.wording import full_moment
from bot.language.tongue import reading
from bot.skills import actions, several
from bot.skills.actions.cards import result_of
from bot.skills.everyday.zone import today_of
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book, ringing
from bot.skills.routines import card
from bot.skills.routines.conditions import Condition
from bot.skills.routines.plan import ABILITY, Plan, Step, author_of, needed_grants, occasion_of
from bot.skills.turn import Turn
from bot.tools.gate import Request
from bot.tools.tool import Result, Tool, Words
from storage import approvals, grants, inbox, reminders
from storage.reminders import Reminder

MOST_FAILURES = 3
_WHY = {
    "pending": N_("This routine is due, but it hasn't been approved."),
    "active": N_("This routine is due, but it is no longer exactly what you approved."),
    "suspended": N_(
        "This routine is due, but the model has changed its folder since you approved it."
    ),
    "revoked": N_("This routine is due, but its approval was revoked."),
}


async def fall_due(turn: Turn) -> Outcome:
    if not (found := await ringing.take_if_due(turn)):
        return Outcome()
    routine, due = found
    missed = [_missed(turn, routine, due)] if ringing.is_late(turn, due) else []
    following = book.ring_after(routine, turn.now)
    routine = replace(routine, said=None, state="waiting" if following else "done")
    routine = await book.keep(turn, replace(routine, due_at=(following or due).timestamp()))
    try:
        outcome = await _hindrance(turn, routine)
    except PocketdeskError as error:  # Raising would roll the schedule back.
        text = _("I couldn't run it. {cause}", cause=error)
        outcome = _headed(turn, routine, say(text, status=Status.FAILED))
    outcome = await _failed(turn, routine, outcome) if outcome else await begin(turn, routine)
    return replace(outcome, replies=[*missed, *outcome.replies])


def _missed(turn: Turn, routine: Reminder, due: datetime) -> Reply:
    zone, second = ZoneInfo(routine.zone), book.ring_after(routine, due)
    was_due = local_moment(
        full_moment(wall_clock(due, zone), turn.now.astimezone(zone).date()), due
    )
    # Translators: {time} is like “tomorrow, Wed 3 Mar at 09:00”.
    message = _("🔁 Sorry, this is late: I missed the routine {name} when it was due {time}.")
    if second and second <= turn.now:
        message = _(
            "🔁 Sorry, this is late: I missed the routine {name} when it was due {time}, and "
            "since. One run makes up for them all."
        )
    return Reply(filled(message, name=_name(routine), time=was_due), silent=True)


async def _hindrance(turn: Turn, routine: Reminder) -> Outcome | None:
    parts = (other.message.part for other in turn.lanes.turns)
    if any(part and part.kind == _kind(routine) for part in parts):
        raise PocketdeskError(_("Its last run is still going."))
    needed, given = await needed_grants(turn, routine), await grants.of_routine(turn.db, routine.id)
    if {each.terms for each in needed} <= {each.terms for each in given if each.state == "active"}:
        return None
    why = _WHY[next((each.state for each in given if each.state != "active"), "active")]
    return await card.ask(turn, routine, needed, _(why), due=True)


async def begin(turn: Turn, routine: Reminder) -> Outcome:
    plan, steps = Plan.of(routine), []
    for number, step in enumerate(plan.steps):
        depends = number > 0 and step.points_back
        part = Part(turn.id, _kind(routine), {}, Entrance.SIGNAL, depends=depends)
        signal = f"step:{routine.id}:{number}"
        steps.append(Message(turn.place, plan.author, signal=signal, part=part))
    stored = [each.to_json() for each in steps]
    await inbox.add_parts(turn.db, turn.id, turn.place.chat_id, stored, turn.now.timestamp())
    # Translators: completes “I …”.
    return Outcome(tool=ABILITY, summary=_("started a routine"), parts=steps)


def _kind(routine: Reminder) -> str:
    return f"routine {routine.id}"


async def take_step(turn: Turn) -> Outcome:
    signal, part, (routine_id, number) = turn.message, turn.message.part, turn.numbers(2)
    routine = await reminders.get(turn.db, turn.place.chat_id, routine_id)
    if not (part and routine and routine.plan) or routine.state == "cancelled":
        return Outcome()
    plan = Plan.of(routine)
    # While it runs it is a message like any other, which Stop can end.
    turn.sender = await author_of(turn, routine)
    turn.message = Message(turn.place, turn.sender, plan.steps[number].words, part=part)
    try:
        await several.wait_for_earlier_parts(turn, part)
        unattended = gate_of(turn).unattended(turn.db, occasion_of(routine, part.of))
        with reading(plan.steps[number].language), unattended:
            if plan.condition:
                outcome = await _watch(turn, routine, plan.steps[0], plan.condition, part.of)
            else:
                outcome = await _do(turn, plan.steps[number])
    except PocketdeskError as error:
        await turn.db.rollback()
        outcome = say(str(error), status=Status.FAILED)
    finally:
        turn.message = signal
    routine = await reminders.get(turn.db, turn.place.chat_id, routine_id) or routine
    outcome = _headed(turn, routine, outcome)
    if plan.steps[number + 1 :]:
        return outcome
    earlier = [(await turn.record_of(part.of + 1 + each)).status for each in range(number)]
    if Status.FAILED in (*earlier, outcome.status):
        return await _failed(turn, routine, outcome)
    if routine.failures and outcome.status is Status.DONE:
        await reminders.note_run(turn.db, replace(routine, failures=0))
    return outcome


async def _do(turn: Turn, step: Step) -> Outcome:
    if step.task:
        return await actions.start(turn, step.task)
    if step.kind == "mcp":
        return await actions.propose(turn, *step.calls)
    kinds = {each.kind(): each for skill in turn.services.skills for each in skill.requests}
    kind = kinds.get(step.kind)
    request = kind.read(step.words, step.marks, await today_of(turn)) if kind else None
    if not (request and (outcome := await turn.host.carry_out(turn, request))):
        raise PocketdeskError(_("I couldn't do “{words}” this time.", words=excerpt(step.words)))
    return outcome


async def _watch(
    turn: Turn, routine: Reminder, step: Step, condition: Condition, run: int
) -> Outcome:
    """With no progress message and no trace in the conversation, as it may have nothing to say."""
    given = await grants.of_routine(turn.db, routine.id)
    if turn.replays and any(each.last_turn >= run for each in given):
        raise PocketdeskError(_("I was interrupted, so the outcome of this run is unknown."))
    turn.step_aside()
    outputs, done = [], Words()
    for call in step.calls:
        request, result = await _call(turn, call)
        outputs.append(result.output)
        # Translators: completes “I …” with two things that were done.
        both = _("{first}, then {second}")
        done = filled(both, first=done, second=result.summary) if done else [*result.summary]
        if turn.stopped or not result.ok:
            break
    if turn.stopped:
        return Outcome(status=Status.STOPPED)
    result = replace(result, summary=done, output="\n".join(outputs), undo=None, needs=None)
    holds, output, seen = condition.check(result, routine.seen)
    is_broken = not result.ok and (bool(result.error) or not condition.expects_failure)
    if is_broken:
        return Outcome([result_of(request, result)], Handling.ACTION, Status.FAILED, ABILITY)
    await reminders.note_run(turn.db, replace(routine, seen=seen))
    if not holds:
        # Translators: completes “I …”.
        return Outcome(tool=ABILITY, summary=_("checked, and had nothing to tell"))
    reply = result_of(request, replace(result, output=output))
    # Translators: completes “I …”.
    return Outcome([reply], Handling.ACTION, tool=ABILITY, summary=_("told what a routine found"))


async def _call(turn: Turn, call: Tool) -> tuple[Request, Result]:
    gate, db = gate_of(turn), turn.db
    call, preview = await gate.inspect(db, call, turn.sender)
    request = await gate.submit(db, call, preview, turn.place, turn.sender, None)
    request = await gate.waive(db, request, reads_allowed=False) or request
    ran = await gate.run(
        db, request, turn.sender, db.commit, lambda _text: None, lambda: turn.stopped
    )
    await approvals.drop_details(db, request.approval.id)  # A week of copies of a log is too much.
    return ran


def _name(routine: Reminder) -> Span:
    return bold(excerpt(routine.text, 100))


def _headed(turn: Turn, routine: Reminder, outcome: Outcome) -> Outcome:
    """Nobody has just asked, so the first new message says what it is for."""
    replies = list(outcome.replies)
    at = next((n for n, each in enumerate(replies) if not (each.replaces or each.to)), None)
    if at is None:
        return outcome
    first, name = replies[at], pieces(_name(routine))
    if turn.place.is_group:
        name = filled(_("{name} (set by {person})"), name=name, person=Plan.of(routine).author.name)
    repeats = routine.state == "waiting" and outcome.status is not Status.WAITING
    replies[at] = replace(
        first,
        text=["🔁 ", *name, "\n", *pieces(first.text)],
        buttons=[
            *first.buttons,
            *[[Button(_("Stop repeating"), f"rem:{routine.id}:drop")]] * repeats,
        ],
        ref=first.ref or f"reminder:{routine.id}",
    )
    return replace(outcome, replies=replies)


async def _failed(turn: Turn, routine: Reminder, outcome: Outcome) -> Outcome:
    if routine.failures + 1 < MOST_FAILURES or routine.state != "waiting":
        await reminders.note_run(turn.db, replace(routine, failures=routine.failures + 1))
        return outcome
    await book.keep(turn, replace(routine, failures=0, paused_at=turn.now.timestamp()))
    await book.note_as_latest(turn, routine)
    message = _(
        "⏸ I paused {name}, as it failed or couldn't run {count} times in a row. "
        "Say “resume it” to go on."
    )
    notice = filled(message, name=_name(routine), count=str(MOST_FAILURES))
    return replace(outcome, replies=[*outcome.replies, Reply(notice, ref=f"reminder:{routine.id}")])
