"""The buttons on cards and results, and the timer behind each card."""

from dataclasses import replace

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Reply, excerpt
from bot.core.translation import _
from bot.skills.actions import cards
from bot.skills.actions.requests import focus_of
from bot.skills.actions.runner import Runner, closing_words, interrupted, replayed, timer_of
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome, toast
from bot.skills.turn import STALE_BUTTON, Turn
from bot.tasks.task import Task
from bot.tools.catalog import CALL
from bot.tools.commands import RunCommand
from bot.tools.gate import ChangedError, Request
from bot.tools.sandbox import Mode
from storage import approvals, tasks
from storage.approvals import State


async def _task(turn: Turn, task_id: int | None) -> Task:
    stored = await tasks.get(turn.db, turn.place.chat_id, task_id or 0)
    if stored is None:
        raise NotAllowedError(STALE_BUTTON)
    task = Task.model_validate_json(stored)
    if task.asker_id != turn.sender.id:
        raise NotAllowedError(_("Only the person who asked can decide this."))
    return task


async def _tapped(turn: Turn) -> tuple[Request, Task]:
    """What the button names, provided that it is this conversation's and this person's."""
    request = await gate_of(turn).find(turn.db, turn.place, turn.numbers(1)[0])
    if request is None or request.approval.topic_id != turn.place.topic_id:
        raise NotAllowedError(STALE_BUTTON)
    return request, await _task(turn, request.approval.task_id)


async def _close(turn: Turn, request: Request, state: State) -> list[Reply]:
    closed = await gate_of(turn).close(turn.db, request, state)
    if closed is None:
        raise NotAllowedError(_("That was decided already."))
    await turn.cancel_timer(timer_of(request))
    return cards.updated(closed)


async def _too_late(turn: Turn, request: Request) -> Outcome | None:
    """The answer to a tap on a card that no longer waits."""
    if request.approval.status is not State.PENDING:
        return await interrupted(turn, request) or toast(excerpt(cards.ending(request), 190))
    if gate_of(turn).has_expired(request):
        expired = await _expire(turn, request)
        return replace(expired, toast=_("That has expired, so I did nothing."))
    return None


async def _expire(turn: Turn, request: Request) -> Outcome:
    summary = _("let the card for “{subject}” expire", subject=excerpt(request.approval.subject))
    replies = await _close(turn, request, State.EXPIRED)
    return Outcome(replies, Handling.ACTION, Status.REFUSED, request.call.permission, summary)


async def approve(turn: Turn, *, allow_reads: bool = False) -> Outcome:
    if outcome := await replayed(turn):
        return outcome
    request, task = await _tapped(turn)
    if outcome := await _too_late(turn, request):
        return outcome
    try:
        approved = await gate_of(turn).approve(turn.db, request, turn.sender)
    except ChangedError:
        return await _ask_anew(turn, request, task)
    except PocketdeskError as error:
        return await _withdraw(turn, request, error)
    if approved is None:
        return toast(_("That no longer waits for a decision."))
    task.reads_allowed |= allow_reads and request.call.is_read
    return await Runner(turn, task).advance(approved)


async def approve_reads(turn: Turn) -> Outcome:
    return await approve(turn, allow_reads=True)


async def _ask_anew(turn: Turn, request: Request, task: Task) -> Outcome:
    asking = await Runner(turn, task).ask(request.call, _("That changed since I showed you."))
    return replace(asking, replies=[*await _close(turn, request, State.REPLACED), *asking.replies])


async def _withdraw(turn: Turn, request: Request, error: PocketdeskError) -> Outcome:
    """Approved, but the file is gone or the tool has been switched off meanwhile."""
    replies = [
        *await _close(turn, request, State.WITHDRAWN),
        Reply(_("I did nothing. {error}", error=error)),
    ]
    return Outcome(replies, Handling.ACTION, Status.FAILED, request.call.permission)


async def deny(turn: Turn) -> Outcome:
    request, task = await _tapped(turn)
    if outcome := await _too_late(turn, request):
        return outcome
    replies = await _close(turn, request, State.DENIED)
    if task.done or task.clauses or turn.message.tap_id is None:
        replies.append(Reply(closing_words(task, Status.REFUSED, _("Denied, so I stopped there."))))
    summary = _(
        "left “{subject}” undone, as you denied it", subject=excerpt(request.approval.subject)
    )
    return Outcome(replies, Handling.ACTION, Status.REFUSED, request.call.permission, summary)


async def again(turn: Turn) -> Outcome:
    """A new card for the same call: after expiry, or to run a command in another mode."""
    request, task = await _tapped(turn)
    call, state, mode = request.call, request.approval.status, turn.argument.partition(":")[2]
    if mode and isinstance(call, RunCommand) and mode in tuple(Mode):
        call, fits = call.model_copy(update={"mode": Mode(mode)}), [State.PENDING, State.FAILED]
    elif not mode:
        fits = [State.EXPIRED]
    else:
        raise NotAllowedError(STALE_BUTTON)
    if state not in fits or task.approval_id != request.approval.id:
        raise NotAllowedError(STALE_BUTTON)
    task.reads_allowed &= state is not State.EXPIRED
    asking = await Runner(turn, task).ask(call)
    if state is State.PENDING:
        old = await _close(turn, request, State.REPLACED)
    else:
        old = [Reply(replaces=turn.message.message_id)]
    return replace(asking, replies=[*old, *asking.replies])


async def resume(turn: Turn) -> Outcome:
    """Retry after the model failed, without repeating what has run."""
    if outcome := await replayed(turn):
        return outcome
    task = await _task(turn, turn.numbers(1)[0])
    if not task.paused:
        raise NotAllowedError(STALE_BUTTON)
    task.paused = False
    await tasks.save(turn.db, task.id, turn.id, task.model_dump_json(), turn.now.timestamp())
    await turn.checkpoint(Reply(replaces=turn.message.message_id))
    return await Runner(turn, task).advance()


async def undo(turn: Turn) -> Outcome:
    """The tap is the approval: the button says exactly what it takes back."""
    if outcome := await replayed(turn):
        return outcome
    request, _its_task = await _tapped(turn)
    details = await approvals.details(turn.db, request.approval.id)
    if details is None or details.undo is None:
        raise NotAllowedError(_("There is nothing left to undo there."))
    task = Task(asker_id=turn.sender.id, focus=focus_of(turn))
    outcome = await Runner(turn, task).run_tapped(CALL.validate_json(details.undo))
    if outcome.status is not Status.DONE:
        return outcome
    await approvals.drop_undo(turn.db, request.approval.id)
    without_button = [Reply(replaces=turn.message.message_id)] if turn.message.tap_id else []
    return replace(outcome, replies=[*without_button, *outcome.replies])


async def on_timer(turn: Turn) -> Outcome:
    request = await gate_of(turn).find(turn.db, turn.place, turn.numbers(1)[0])
    if request is None:
        return Outcome()
    if request.approval.status is State.PENDING:
        return await _expire(turn, request)
    return await interrupted(turn, request) or Outcome()
