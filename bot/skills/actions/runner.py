"""One turn's share of a task: its cards, timers and checkpoints, and what the chat is told."""

import asyncio
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import reduce

from pydantic import ValidationError

from bot.core.errors import ModelError, PocketdeskError, TooLongError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, excerpt, markdown, plain
from bot.core.translation import _, pgettext
from bot.media.tables import SUFFIXES
from bot.skills import claims
from bot.skills.actions import cards, model_code
from bot.skills.drafts import delivery
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome
from bot.skills.reading import answering, hand
from bot.skills.reading.browsing import RESULTS
from bot.skills.turn import Turn
from bot.tasks import loop, planning, shell
from bot.tasks.job import Job
from bot.tasks.task import Explain, Keep, Recall, Say, Step, Task
from bot.tools.commands import ReadOutput, RunCommand
from bot.tools.gate import Request
from bot.tools.tool import Result, Tool, Words
from bot.tools.workspace import Workspace
from bot.tools.writing import EditFile, SaveDraft, WriteFile
from storage import approvals, conversations, tasks
from storage.approvals import State
from storage.readings import Reading

FOCUS = "workspace focus"
_MOST_REMEMBERED = 8000


def timer_of(request: Request) -> str:
    return f"approval:{request.approval.id}"


class Runner:
    """The `Host` of bot/tasks."""

    def __init__(self, turn: Turn, task: Task) -> None:
        self._turn, self._task, self._gate = turn, task, gate_of(turn)
        self.model, self.workspace = turn.model, Workspace(turn.services.settings.workspace)
        self._replies: list[Reply] = []
        self._card: Outcome | None = None
        self._ran: Request | None = None
        self._undo: str | None = None

    async def advance(self, approved: Request | None = None) -> Outcome:
        """Go as far as possible, starting with a call that was just approved."""
        task, status = self._task, Status.DONE
        try:
            if approved:
                result = await self._run(approved, tapped=True)
                if not await loop.goes_on(self, task, approved.call, result):
                    status = Status.FAILED
                elif task.has_more:
                    await self.checkpoint()
            if status is Status.DONE:
                status = await loop.work(self, task)
            return self._card or await self._end(Status.STOPPED if self._turn.stopped else status)
        except asyncio.CancelledError:
            if not (self._turn.stopped and task.id):
                raise
            await self._turn.db.rollback()
            return await self._end(Status.STOPPED, _("Stopped."))
        except ValidationError as error:
            return await self._end(
                Status.REFUSED, _("I can't use that: {why}.", why=error.errors()[0]["msg"])
            )
        except PocketdeskError as error:
            if not task.id:
                raise
            task.paused = isinstance(error, ModelError) and type(error) is not TooLongError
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

    async def act(self, call: Tool) -> Result | None:
        db, task = self._turn.db, self._task
        request, why = await self._submit(call), ""
        if not (call.is_read or await self._gate.is_granted(db, request)):
            why = task.warning or await model_code.warning_for(db, self.workspace, request.call)
        reads = task.reads_allowed
        if not why and (approved := await self._gate.waive(db, request, reads_allowed=reads)):
            return await self._run(approved, tapped=False)
        self._card = await self._wait_for(request, why)
        return None

    async def tell(self, step: Say | Explain) -> None:
        turn, task = self._turn, self._task
        if isinstance(step, Say):
            said = claims.screen(step.by_model, final=True, explaining=True).shown.strip()
            words: Words = [markdown(said), "\n\n" * bool(step.text)] if said else []
            replies = [Reply([*words, step.text] if said or step.text else _("I have no answer."))]
            if said:
                await turn.remember_answer(said, asked=task.clause)
        elif (text := await self.output_of(task.output_id)).strip():
            replies = list((await self._answered(step, text)).replies)
        else:
            raise PocketdeskError(_("{path} is empty.", path=step.path))
        task.answer = plain(replies[0].text)
        is_last = not (task.steps[1:] or task.clauses)
        self._replies += (replace(reply, streamed=reply.streamed and is_last) for reply in replies)

    async def _answered(self, step: Explain, text: str) -> Outcome:
        turn, task, space = self._turn, self._task, self.workspace
        reading, question = Reading(turn.id, step.path, step.url, "", text), task.clause
        if is_table := step.path.lower().endswith(SUFFIXES) and not step.url:
            data = await asyncio.to_thread(space.read, space.existing(step.path))
            reading = replace(reading, data=data)
            question = planning.without_place(question, step.path)
        outcome = await answering.answer(turn, reading, question)
        # A file may change, so a later question reads it afresh. A table's talk goes on.
        if is_table:
            task.focus.table = turn.id
        else:
            await turn.remember(hand.IN_HAND, None)
        task.focus.turn_to([] if step.url else [step.path])
        return outcome

    async def recall(self, step: Keep | Recall) -> Step:
        turn, task, place = self._turn, self._task, self._turn.place
        if isinstance(step, Keep):
            return await self._kept(step)
        if step.what == "quoted":
            said = turn.that or ""
            found = re.findall(r"(?s)```.+?```", said) or re.findall(r"`[^`]+`", said) or [said]
            if found[1:] or not (call := shell.explicit(found[0])):
                raise PocketdeskError(_("Which command? Give it to me whole, as in: run ls -la"))
            task.warning = _("I took this from the earlier message, so check it.")
            return call
        last = await approvals.last_started(turn.db, place.chat_id, place.topic_id, "run_command")
        request = await self._gate.find(turn.db, place, last.id) if last else None
        if request is None or not isinstance(request.call, RunCommand):
            raise PocketdeskError(_("I haven't run a command here lately."))
        if step.what == "output":
            return ReadOutput(run=request.approval.id, command=request.call.command)
        mode = shell.place_asked(task.clause)[1]
        return request.call.model_copy(update={"mode": mode or request.call.mode})

    async def _kept(self, step: Keep) -> Step:
        turn, task, path = self._turn, self._task, step.path
        is_page = path.endswith((".html", ".htm")) and not task.done and turn.conversation.draft_id
        if step.what == "draft" or is_page:
            version = await delivery.addressed(turn)
            turn.step_aside()
            if path == "." or path.endswith("/") or self.workspace.locate(path).is_dir():
                path = f"{path.rstrip('/')}/{delivery.file_stem(version)}.html"
            source = _(
                "version {number} of “{title}”",
                number=version.number,
                title=excerpt(version.draft.title),
            )
            return SaveDraft(path=path, data=version.page.content, source=source)
        text = (task.answer or await self.output_of(task.output_id)) if task.done else turn.that
        if not text:
            raise PocketdeskError(_("There is no output or answer to save yet."))
        return (
            EditFile(path=path, append=text) if step.append else WriteFile(path=path, content=text)
        )

    async def job_in(self, clause: str) -> Job:
        return await self._turn.host.job_in(clause)

    async def output_of(self, run: int | None) -> str:
        return await self._gate.output_of(self._turn.db, run) if run else ""

    async def usable_tools(self) -> set[str]:
        turn = self._turn
        return {each.name for each in await turn.services.registry.usable_by(turn.db, turn.sender)}

    def status(self, text: str) -> None:
        self._turn.progress.status(text)

    async def checkpoint(self) -> None:
        await self._save()
        replies, self._replies = self._replies, []
        await self._turn.checkpoint(*(replace(reply, silent=True) for reply in replies))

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
            _("asked for your approval of “{subject}”", subject=excerpt(request.approval.subject)),
            undo=f"deny:{request.approval.id}",
        )

    async def _run(self, request: Request, tapped: bool) -> Result:
        turn, task, call = self._turn, self._task, request.call
        by_model = task.worded_by_model and not model_code.only_looks(call)
        await model_code.note(turn.db, self.workspace, call, by_model=by_model, tapped=tapped)
        if by_model and (place := getattr(call, "path", None) or getattr(call, "folder", None)):
            await self._gate.suspend_grants(turn.db, place)
        if not call.is_read and hand.last_used(turn) == [task.focus.table]:
            await turn.remember(hand.IN_HAND, None)
        if call.is_slow:
            self._replies += cards.updated(request)
        # If the process dies and this turn is never replayed, the timer finds the call.
        limit = timedelta(seconds=turn.services.settings.command_seconds + 60)
        await turn.set_timer(timer_of(request), turn.now + limit)

        async def commit() -> None:
            await self.checkpoint()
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
            task.steps = [Say(text=_("Stopped."), ok=False)] * task.has_more
        return result

    async def _report(self, request: Request, result: Result) -> None:
        turn, is_private = self._turn, self._task.reads_for_the_model and result.ok
        self._replies += cards.updated(request)
        if not is_private:
            self._replies.append(cards.result_of(request, result))
        if result.output and not is_private:
            fits = len(result.output) <= _MOST_REMEMBERED
            await turn.remember_answer(result.output if fits else "")
        if result.found:
            await turn.remember(
                RESULTS, {"id": turn.id, "urls": [each.url for each in result.found]}
            )
        self._undo = f"unwrite:{request.approval.id}" if result.undo else self._undo

    async def _save(self) -> None:
        turn, task, now = self._turn, self._task, self._turn.now.timestamp()
        if not task.id:
            await conversations.ensure_chat(turn.db, turn.place.chat_id)
            task.id = await tasks.add(turn.db, turn.place.chat_id, turn.id, now)
        await tasks.save(turn.db, task.id, turn.id, task.model_dump_json(), now)
        if not turn.message.signal:  # A routine's work is not the conversation's.
            await turn.remember(FOCUS, task.focus.model_dump(mode="json"))

    async def _end(self, status: Status, reason: str = "") -> Outcome:
        task, ran = self._task, self._ran
        await self._save()
        if closing := closing_words(task, status, reason):
            retry = [[Button(pgettext("button", "Retry"), f"resume:{task.id}")]] * task.paused
            earlier = (replace(reply, silent=True) for reply in self._replies)
            self._replies = [*earlier, Reply(closing, retry)]
        return Outcome(
            self._replies,
            Handling.ACTION,
            status,
            ran.call.permission if ran else None,
            reduce(_in_order, map(plain, task.done)) if task.done else "",
            self._undo,
        )


def _in_order(first: str, second: str) -> str:
    # Translators: joins two summaries, as in “read a.txt, then wrote b.txt”.
    return _("{first}, then {second}", first=first, second=second)


def closing_words(task: Task, status: Status, reason: str = "") -> Words:
    """Built from what really ran. A lone step's own result says enough, and so does an answer."""
    text: Words = [reason] if reason else []
    if (len(task.done) > 1 and not task.answer) or (task.done and reason):
        heading = _("Done:") if status is Status.DONE else _("So far:")
        text += ["\n\n" if text else "", *cards.summary(task.done, heading)]
    if task.clauses and status is not Status.DONE:
        left = ", ".join(_("“{words}”", words=excerpt(clause)) for clause in task.clauses)
        text += ["\n\n" if text else "", _("Not done: {left}.", left=left)]
    return text


async def interrupted(turn: Turn, request: Request) -> Outcome | None:
    """The honest end of a call that a crash cut short, or None if it was not."""
    lost = await gate_of(turn).mark_if_interrupted(turn.db, request)
    if lost is None:
        return None
    await turn.cancel_timer(timer_of(lost))
    what = excerpt(lost.approval.subject, 200)
    notice = Reply(
        _(
            "I was interrupted during “{what}”, so its outcome is unknown: it may have done all, "
            "part or none of its work. I won't run it again unless you ask.",
            what=what,
        )
    )
    summary = _("was interrupted during “{what}”", what=what)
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
    return await Runner(turn, task).advance()
