"""How a message becomes a task."""

import asyncio
import itertools
import re
from dataclasses import replace

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Status, deed
from bot.core.route import Route
from bot.core.translation import N_, _, figure
from bot.language.phrasing import is_question
from bot.skills.actions.runner import FOCUS, Runner, replayed
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn
from bot.tasks import looking, planning, rules, shell
from bot.tasks.job import Job, Kind
from bot.tasks.phrase import clauses, phrase_of
from bot.tasks.project import Project, folder_named, project_of
from bot.tasks.task import MOST_CLAUSES, Focus, Recall, Say, Task, with_reading
from bot.tools.browsing import WebRead, WebSearch
from bot.tools.tool import Tool
from bot.tools.workspace import Workspace
from bot.tools.writing import SaveUpload

LONGEST_REQUEST = 30_000
_THIS_MACHINE = re.compile(r"\b(?:my|this|the) (?:machine|computer|server|disk|ram|cpu)\b", re.I)
_YES = re.compile(r"(?:yes|yep|yeah|ok|okay|sure|approved?|go ahead|do it|run it)\W*", re.I)
_NO = re.compile(r"(?:no|nope|deny|don['’]?t|never ?mind|cancel(?: it| that)?)\W*", re.I)
_DID_IT_WORK = re.compile(r"(?:did (?:it|that) (?:work|succeed|finish)|is it done)\W*", re.I)
_VERDICTS = {
    Status.DONE: N_("Yes."),
    Status.WAITING: N_("Not yet."),
    Status.FAILED: N_("It didn't end well."),
}
_NO_VERDICT = "No."
_UNDO = re.compile(r"(?:please )?(?:undo|revert|put it back)(?: (?:it|that|the change))?\W*", re.I)


async def start(turn: Turn, task: Task) -> Outcome:
    if turn.message.forwarded:
        raise NotAllowedError(_("Forwarded text can't start an action. Ask me in your own words."))
    return await replayed(turn) or await Runner(turn, task).advance()


def focus_of(turn: Turn) -> Focus:
    """The project and its failure last. "It" and "again" are about the turn just before."""
    focus = Focus.model_validate(turn.recall(FOCUS) or {})
    if turn.recall(FOCUS, just_now=True) is None:
        focus.latest, focus.folder, focus.asked = [], "", ""
    if not (turn.services.settings.workspace / focus.project).is_dir():
        return Focus()
    return focus


async def _task_for(turn: Turn, text: str) -> Task:
    if len(text) > LONGEST_REQUEST:
        raise PocketdeskError(
            _(
                "That is over {most} characters. Send it as a file, and I can save it.",
                most=figure(f"{LONGEST_REQUEST:,}"),
            )
        )
    said = [text] if shell.explicit(text) else await asyncio.to_thread(clauses, text)
    if not said:
        raise PocketdeskError(_("What should I do? For example: run ls -la, or read plan.txt"))
    if len(said) > MOST_CLAUSES:
        raise PocketdeskError(
            _("That is more than {most} steps. Ask for it in parts.", most=MOST_CLAUSES)
        )
    return Task(asker_id=turn.sender.id, clauses=said, focus=focus_of(turn))


async def act(turn: Turn) -> Outcome:
    return await start(turn, await _task_for(turn, turn.text.strip()))


async def propose(turn: Turn, *calls: Tool) -> Outcome:
    """Take ready-made calls through the gate, in order: card, run, report."""
    return await start(turn, Task(asker_id=turn.sender.id, steps=list(calls), focus=focus_of(turn)))


async def foresee(turn: Turn, words: str) -> tuple[Task, list[Tool], bool]:
    """A task for `start`, the calls known beforehand, and whether more would follow them."""
    task = await _task_for(turn, words.strip())
    task.focus.failed, task.focus.failure = None, 0
    trial, calls = task.model_copy(deep=True), list[Tool]()
    while trial.clauses:
        await planning.begin_clause(runner := Runner(turn, trial), trial)
        if isinstance(first := trial.steps[0], Say):
            raise PocketdeskError(first.text)
        if isinstance(first, Recall):
            trial.steps[0] = await runner.recall(first)
        for step in trial.steps:
            if not isinstance(step, Tool):
                return task, calls, True
            calls.append(step)
    return Task(asker_id=task.asker_id, steps=list(calls), focus=trial.focus), calls, False


async def propose_upload(turn: Turn, name: str, data: bytes) -> Outcome:
    """Save `data` in the workspace as `name`, through the gate. Raises unless an owner asks."""
    return await propose(turn, SaveUpload(path=name, data=data, source=_("your file")))


async def propose_web(turn: Turn, query_or_url: str, is_url: bool) -> Outcome:
    """Search or read a page through the gate, for when an owner has set that tool to ask."""
    steps = with_reading(WebRead(url=query_or_url) if is_url else WebSearch(query=query_or_url))
    task = Task(asker_id=turn.sender.id, clause=turn.text, steps=steps, focus=focus_of(turn))
    return await start(turn, task)


async def follow_up(turn: Turn) -> Outcome | None:
    """Words never approve."""
    previous = turn.conversation.previous
    if previous is None:
        return None
    text = turn.text.strip()
    if previous.summary and _DID_IT_WORK.fullmatch(text):
        verdict = _(_VERDICTS.get(previous.status, _NO_VERDICT))
        answer = say(f"{verdict} {deed(previous.summary)}.", status=previous.status)
        return replace(answer, summary=previous.summary, undo=previous.undo)
    if not previous.undo:
        return None
    is_card = previous.undo.startswith("deny:")
    if is_card and _YES.fullmatch(text):
        reminder = say(_("Tap Approve on the card. Nothing runs on words alone."))
        return replace(reminder, status=Status.WAITING, undo=previous.undo)
    if _UNDO.fullmatch(text) or (is_card and _NO.fullmatch(text)):
        return await turn.press(previous.undo)
    return None


async def overlooked(turn: Turn) -> Outcome | None:
    """What only the workspace's own names and words show to be about it."""
    text, previous, focus = turn.text.strip(), turn.conversation.previous, focus_of(turn)
    workspace, job = Workspace(turn.services.settings.workspace), await turn.host.job_in(text)
    is_ours = await asyncio.to_thread(_is_about_here, text, job, workspace, focus)
    if not is_ours and previous and previous.route is Route.ACTION:
        is_ours = await asyncio.to_thread(_follows_on, text, job, workspace, focus)
    return await act(turn) if is_ours else None


def _is_about_here(text: str, job: Job, workspace: Workspace, focus: Focus) -> bool:
    if text.lower().startswith("run ") and shell.explicit(text):
        return True
    if _THIS_MACHINE.search(text) and rules.machine_question(text):
        return True
    if focus.failed and job.kind is Kind.WHY:
        return True
    words = re.findall(r"(?<![\w/.:@-])\w[\w/-]{0,50}(?:\.\w{1,9}){0,2}", text)
    places = [workspace.root / folder / word for word in words for folder in ("", focus.project)]
    if any("." in place.name and place.is_file() for place in places):
        return True
    tops = [workspace.label(path) for path in itertools.islice(workspace.root.glob("*"), 200)]
    named = folder_named(text, [f"{top}.git" for top in tops if project_of(workspace, top) == top])
    if named and (job.kind not in (Kind.REMARK, Kind.OTHER) or focus.asked or named[1] != text):
        return True
    folders = [f"{word}/" for word in words if (workspace.root / word).is_dir()]
    if not (folders or re.search(r"\bdraft\b", text)):
        return False
    return any(rules.steps_for(phrase_of(each, folders, Focus())) for each in clauses(text)[:1])


def _follows_on(text: str, job: Job, workspace: Workspace, focus: Focus) -> bool:
    """A question or an order in the words of the file or project in hand."""
    if focus.file and planning.changes_on(text, focus):
        return True
    if job.kind in (Kind.REMARK, Kind.OTHER) and not is_question(text):
        return False
    if focus.asked and focus.file and planning.asks_on(text):
        return True
    project = Project(
        workspace, focus.project, workspace.labels() if focus.project else [focus.file]
    )
    files = looking.texts(project, focus.file)
    said = {word for word in looking.terms(text) if len(word) > 3}
    for path in looking.ranked(project, files, text)[:2] + [focus.file] * (focus.file in files):
        shared = len(said & looking.terms(f"{project.within(path)} {files[path]}"))
        if shared and (2 * shared >= len(said) or (focus.asked and path == focus.file)):
            return True
    return False
