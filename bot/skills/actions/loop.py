"""The task loop: plan a step, pass the gate, run it, until a card must wait or nothing is left."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from pydantic import ValidationError

from bot.core.errors import ModelError, PocketdeskError, TooLongError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, excerpt, plain
from bot.skills.actions import cards, model_code
from bot.skills.actions.chooser import as_answer
from bot.skills.actions.planning import Planner
from bot.skills.actions.task import Explain, Mistake, Revise, Task
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome
from bot.skills.reading.browsing import RESULTS
from bot.skills.turn import Turn
from bot.tools.commands import RunCommand
from bot.tools.gate import Request
from bot.tools.tool import Result, Tool, Words
from storage import conversations, tasks
from storage.approvals import State

FOCUS = "workspace focus"
_MOST_REMEMBERED = 8000


def timer_of(request: Request) -> str:
    return f"approval:{request.approval.id}"


class Loop:
    """One turn's share of a task."""

    def __init__(self, turn: Turn, task: Task, replies: Sequence[Reply] = ()) -> None:
        self._turn, self._task, self._gate = turn, task, gate_of(turn)
        self._replies = list(replies)
        self._ran: Request | None = None
        self._undo: str | None = None

    async def advance(self, approved: Request | None = None) -> Outcome:
        """Go as far as possible, starting with a call that was just approved."""
        try:
            return await self._steps(approved)
        except asyncio.CancelledError:
            if not (self._turn.stopped and self._task.id):
                raise
            await self._turn.db.rollback()
            return await self._end(Status.STOPPED, "Stopped.")
        except ValidationError as error:
            fault = error.errors()[0]
            return await self._end(Status.REFUSED, f"I can't use that: {fault['msg']}.")
        except PocketdeskError as error:
            if not self._task.id:
                raise
            self._task.paused = isinstance(error, ModelError) and type(error) is not TooLongError
            return await self._end(Status.FAILED, str(error))

    async def ask(self, call: Tool, why: str = "") -> Outcome:
        """Show a card for this call, whatever its permission."""
        return await self._wait_for(await self._submit(call), why)

    async def run_tapped(self, call: Tool) -> Outcome:
        """Run a call that the tapped button itself described."""
        turn = self._turn
        return await self.advance(
            await self._gate.approve(turn.db, await self._submit(call), turn.sender)
        )

    async def _steps(self, approved: Request | None) -> Outcome:
        task = self._task
        while approved or task.has_more:
            tapped = approved is not None
            if approved is None:
                step = await Planner(self._turn, self._gate, task).next()
                if isinstance(step, Outcome):
                    await self._answered(step)
                    continue
                request = await self._submit(step)
                if not step.is_read and (warning := await self._warning_for(request.call)):
                    return await self._wait_for(request, warning)
                reads = task.reads_allowed
                approved = await self._gate.waive(self._turn.db, request, reads_allowed=reads)
                if approved is None:
                    return await self._wait_for(request)
            workspace = (await self._gate.desk()).workspace
            await model_code.note(
                self._turn.db,
                workspace,
                approved.call,
                by_model=task.worded_by_model,
                tapped=tapped,
            )
            status = await self._run(approved)
            if status is not Status.DONE:
                return await self._end(status)
            approved = None
            if task.has_more:
                await self._checkpoint()
        return await self._end(Status.DONE)

    async def _warning_for(self, call: Tool) -> str:
        workspace = (await self._gate.desk()).workspace
        return self._task.warning or await model_code.warning_for(self._turn.db, workspace, call)

    async def _submit(self, call: Tool) -> Request:
        turn, task = self._turn, self._task
        call, preview = await self._gate.inspect(turn.db, call, turn.sender)
        if not task.id:
            await self._gate.tidy(turn.db)
            await self._save()
        request = await self._gate.submit(turn.db, call, preview, turn.place, turn.sender, task.id)
        task.approval_id = request.approval.id
        return request

    async def _wait_for(self, request: Request, why: str = "") -> Outcome:
        turn, task = self._turn, self._task
        has_sandbox = (await self._gate.desk()).has_sandbox
        due = datetime.fromtimestamp(request.approval.expires_at, UTC)
        await turn.set_timer(timer_of(request), due)
        await self._save()
        card = cards.asking(
            request,
            why=why,
            in_group=turn.place.is_group,
            offer_reads=request.call.is_read and bool(task.clauses or task.steps[1:]),
            has_sandbox=has_sandbox,
        )
        return Outcome(
            [*(replace(reply, silent=True) for reply in self._replies), *card],
            Handling.ACTION,
            Status.WAITING,
            request.call.permission,
            f"asked for your approval of “{excerpt(request.approval.subject)}”",
            undo=f"deny:{request.approval.id}",
        )

    async def _run(self, request: Request) -> Status:
        turn, task, call = self._turn, self._task, request.call
        if call.is_slow:
            self._replies += cards.updated(request)
        # If the process dies and this turn is never replayed, the timer finds the call.
        limit = timedelta(seconds=turn.services.settings.command_seconds + 60)
        await turn.set_timer(timer_of(request), turn.now + limit)

        async def commit() -> None:
            await self._checkpoint()
            if call.is_slow:  # Hold no lane, so that the rest of the conversation goes on.
                turn.step_aside()

        self._ran, result = await self._gate.run(
            turn.db,
            request,
            turn.sender,
            commit,
            lambda output: turn.progress.status(cards.running(request, output.tail(900))),
            lambda: turn.stopped,
        )
        await turn.cancel_timer(timer_of(request))
        await self._report(self._ran, result)
        if turn.stopped:
            return Status.STOPPED
        if result.ok:
            task.mistakes = []
            return Status.DONE
        return Status.DONE if self._tries_again(call, result) else Status.FAILED

    async def _report(self, request: Request, result: Result) -> None:
        turn, task, number = self._turn, self._task, request.approval.id
        is_for_the_model = bool(task.steps) and isinstance(task.steps[0], Revise | Explain)
        self._replies += cards.updated(request)
        if not (is_for_the_model and result.ok):
            self._replies.append(cards.result_of(request, result))
        task.done.append(result.summary)
        if result.output or is_for_the_model:
            task.output_id, task.answer = number, ""
        if result.output and not is_for_the_model:
            fits = len(result.output) <= _MOST_REMEMBERED
            await turn.remember_answer(result.output if fits else "")
        if result.ok and not is_for_the_model:
            task.focus = task.focus.on(result.paths)
            await turn.remember(FOCUS, task.focus.model_dump())
        if result.found:
            await turn.remember(
                RESULTS, {"id": turn.id, "urls": [each.url for each in result.found]}
            )
        self._undo = f"unwrite:{number}" if result.undo else None

    def _tries_again(self, call: Tool, result: Result) -> bool:
        """Hand the model its own failed command, once."""
        task = self._task
        if not (task.chosen_by_model and isinstance(call, RunCommand) and result.output):
            return False
        if result.needs or task.mistakes:
            return False
        fault = f"That failed: {excerpt(result.output[-300:], 300)}"
        task.mistakes.append(Mistake(answer=as_answer(call), fault=fault))
        task.clauses.insert(0, task.clause)
        return True

    async def _answered(self, answer: Outcome) -> None:
        self._task.answer = plain(answer.replies[0].text)
        if self._task.has_more:
            self._replies += (replace(reply, streamed=False) for reply in answer.replies)
            await self._checkpoint()
        else:
            self._replies += answer.replies

    async def _save(self) -> None:
        turn, task, now = self._turn, self._task, self._turn.now.timestamp()
        if not task.id:
            await conversations.ensure_chat(turn.db, turn.place.chat_id)
            task.id = await tasks.add(turn.db, turn.place.chat_id, turn.id, now)
        await tasks.save(turn.db, task.id, turn.id, task.model_dump_json(), now)

    async def _checkpoint(self) -> None:
        await self._save()
        replies, self._replies = self._replies, []
        await self._turn.checkpoint(*(replace(reply, silent=True) for reply in replies))

    async def _end(self, status: Status, reason: str = "") -> Outcome:
        task, ran = self._task, self._ran
        await self._save()
        if closing := closing_words(task, status, reason):
            retry = [[Button("Retry", f"resume:{task.id}")]] * task.paused
            earlier = (replace(reply, silent=True) for reply in self._replies)
            self._replies = [*earlier, Reply(closing, retry)]
        return Outcome(
            self._replies,
            Handling.ACTION,
            status,
            ran.call.permission if ran else None,
            ", then ".join(map(plain, task.done)),
            self._undo,
        )


def closing_words(task: Task, status: Status, reason: str = "") -> Words:
    """Built from what really ran. A lone step's own result says enough."""
    text: Words = [reason] if reason else []
    if len(task.done) > 1 or (task.done and reason):
        heading = "Done:" if status is Status.DONE else "So far:"
        text += ["\n\n" if text else "", *cards.summary(task.done, heading)]
    if task.clauses and status is not Status.DONE:
        left = ", ".join(f"“{excerpt(clause)}”" for clause in task.clauses)
        text += ["\n\n" if text else "", f"Not done: {left}."]
    return text


async def interrupted(turn: Turn, request: Request) -> Outcome | None:
    """The honest end of a call that a crash cut short, or None if it was not."""
    lost = await gate_of(turn).mark_if_interrupted(turn.db, request)
    if lost is None:
        return None
    await turn.cancel_timer(timer_of(lost))
    what = excerpt(lost.approval.subject, 200)
    notice = Reply(
        f"I was interrupted during “{what}”, so its outcome is unknown: it may have done all, "
        "part or none of its work. I won't run it again unless you ask."
    )
    summary = f"was interrupted during “{what}”"
    replies = [*cards.updated(lost), notice]
    return Outcome(replies, Handling.ACTION, Status.FAILED, lost.call.permission, summary)


async def replayed(turn: Turn) -> Outcome | None:
    """If this very turn began before a crash, go on from what it had committed."""
    stored = await tasks.advanced_by(turn.db, turn.id)
    if stored is None:
        return None
    task = Task.model_validate_json(stored)
    last = await gate_of(turn).find(turn.db, turn.place, task.approval_id or 0)
    if last and last.approval.status in (State.RUNNING, State.UNKNOWN):
        return await interrupted(turn, last) or Outcome(status=Status.FAILED)
    return await Loop(turn, task).advance()
