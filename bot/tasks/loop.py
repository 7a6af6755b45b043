"""Look, decide, act, read the result, and go on until a card must wait or nothing is left."""

import time

from bot.core.errors import PocketdeskError
from bot.core.record import Status
from bot.tasks import choosing, committing, editing, mending, planning
from bot.tasks.host import Host
from bot.tasks.job import Kind
from bot.tasks.project import Project, project_of
from bot.tasks.task import (
    MOST_SECONDS,
    MOST_STEPS,
    Commit,
    Compose,
    Decide,
    Diagnose,
    Explain,
    Intent,
    Keep,
    Mend,
    Recall,
    Revise,
    Say,
    Step,
    Study,
    Task,
    Verify,
)
from bot.tools.commands import RunCommand
from bot.tools.reading import ReadFile
from bot.tools.tool import Result, Tool


async def work(host: Host, task: Task) -> Status:
    """If this raises, the step in hand stays on the task."""
    deadline = time.monotonic() + MOST_SECONDS
    while task.has_more:
        if not task.steps:
            await planning.begin_clause(host, task)
        if len(task.done) + sum(isinstance(each, Tool) for each in task.steps) > MOST_STEPS:
            raise PocketdeskError(
                f"That takes more than {MOST_STEPS} steps. Ask for it in parts, or as one command."
            )
        step = task.steps[0]
        if isinstance(step, Tool):
            del task.steps[0]
            if (result := await host.act(step)) is None:
                return Status.WAITING
            if not await goes_on(host, task, step, result):
                return Status.FAILED
        elif isinstance(step, Say | Explain):
            await host.tell(step)
            del task.steps[0]
            if isinstance(step, Say) and not step.ok:
                return Status.FAILED
        elif time.monotonic() > deadline:
            raise PocketdeskError(f"I stopped at my limit of {MOST_SECONDS // 60} minutes.")
        else:
            task.steps[:1] = await _worked_out(host, task, step)
            continue
        if task.has_more:
            await host.checkpoint()
    return Status.DONE


async def _worked_out(host: Host, task: Task, step: Intent) -> list[Step]:
    task.worded_by_model |= isinstance(step, Compose | Revise | Keep | Mend | Decide)
    match step:
        case Compose():
            return await editing.compose(host, task, step.path)
        case Revise():
            return await editing.revise(host, task, step.path)
        case Diagnose():
            return await mending.diagnose(host, task, step)
        case Mend():
            return await mending.mend(host, task, step)
        case Verify():
            return await mending.verify(host, task, step)
        case Study():
            return await mending.study(host, task, step)
        case Commit():
            here = Project(host.workspace, step.project, [])
            return committing.steps(here, step, task.focus, await host.output_of(task.approval_id))
        case Decide():
            return await choosing.decide(host, task, step)
    assert isinstance(step, Keep | Recall)
    return [await host.recall(step)]


async def goes_on(host: Host, task: Task, call: Tool, result: Result) -> bool:
    """Take in what a call did. A failure ends the task, unless the next step is about it."""
    focus, run = task.focus, task.approval_id or 0
    task.done.append(result.summary)
    if result.output or task.reads_for_the_model:
        task.output_id, task.answer = run, ""
    if isinstance(call, ReadFile):
        task.read[call.path] = run
    if result.ok and not (task.steps and task.reads_for_the_model):
        focus.turn_to(result.paths)
    for path in result.paths[:1] if result.ok else ():
        focus.project = project_of(host.workspace, path) or focus.project
    focus.take_in(call, result, run)
    if result.ok or result.needs or not isinstance(call, RunCommand):
        return result.ok
    if task.steps:
        return isinstance(task.steps[0], Diagnose | Verify | Decide)
    return bool(task.clauses) and (await host.job_in(task.clauses[0])).kind in (Kind.WHY, Kind.FIX)
