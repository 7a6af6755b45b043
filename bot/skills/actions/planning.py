"""From a task's next clause to its next tool call."""

import asyncio
import re

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.skills.actions import rules, shell, wording
from bot.skills.actions.chooser import ABOUT_THE_WEB, Chooser
from bot.skills.actions.phrase import Phrase, phrase_of
from bot.skills.actions.task import (
    MOST_STEPS,
    Compose,
    Explain,
    Keep,
    Recall,
    Revise,
    Step,
    Task,
    with_reading,
)
from bot.skills.drafts import delivery
from bot.skills.outcome import Outcome
from bot.skills.reading import answering
from bot.skills.services import Services
from bot.skills.turn import Turn
from bot.tools.browsing import WebRead, WebSearch
from bot.tools.commands import ReadOutput, RunCommand
from bot.tools.gate import Gate
from bot.tools.tool import Tool
from bot.tools.writing import EditFile, SaveDraft, WriteFile
from storage import approvals
from storage.readings import Reading

_LEANS = re.compile(r"\b(?:it|its|that|them|those|this)\b", re.IGNORECASE)
_ABOUT_MORE = re.compile(
    r"\b(?:files|folders?|director\w+|workspace|every\w*|git|commit\w*|branch\w*|tests)\b", re.I
)


def _chooser(services: Services) -> Chooser:
    return Chooser(services.encoder)


class Planner:
    def __init__(self, turn: Turn, gate: Gate, task: Task) -> None:
        self._turn, self._gate, self._task = turn, gate, task

    async def next(self) -> Tool | Outcome:
        """Take the next step off the task: a call to make, or an answer from what was read.

        If this raises, the step stays on the task."""
        task = self._task
        if not task.steps:
            steps = await self._steps_for(task.clauses[0])
            task.clause, task.steps = task.clauses.pop(0), steps
        if len(task.done) + len(task.steps) > MOST_STEPS:
            raise PocketdeskError(
                f"That takes more than {MOST_STEPS} steps. Ask for it in parts, or as one command."
            )
        ready = await self._ready(task.steps[0])
        is_worded = isinstance(task.steps.pop(0), Compose | Revise | Keep)
        task.worded_by_model = is_worded or task.chosen_by_model
        return ready

    async def _phrase(self, clause: str) -> Phrase:
        workspace = (await self._gate.desk()).workspace
        focus = self._task.focus
        return await asyncio.to_thread(lambda: phrase_of(clause, workspace.labels(), focus))

    async def _steps_for(self, clause: str) -> list[Step]:
        task = self._task
        task.chosen_by_model, task.warning = False, ""
        if call := shell.explicit(clause):
            return [call]
        phrase = await self._phrase(clause)
        if steps := await asyncio.to_thread(rules.steps_for, phrase):
            return steps
        if ABOUT_THE_WEB.search(clause):  # Here "it" is something in the text, not the file.
            phrase = Phrase(clause)
        elif task.focus.file and not phrase.paths():  # "… and fix the typos"
            implied = await self._phrase(f"{clause} in the file")
            steps = await asyncio.to_thread(rules.steps_for, implied)
            follows_on = task.done and task.focus.latest == [task.focus.file]
            if steps or (follows_on and not _ABOUT_MORE.search(clause)):
                phrase, task.clauses[0] = implied, f"{clause} in the file"
            if steps:
                return steps
        return await self._chosen(phrase)

    async def _chosen(self, phrase: Phrase) -> list[Step]:
        turn, task = self._turn, self._task
        turn.progress.status("Working out how…")
        usable = await turn.services.registry.usable_by(turn.db, turn.sender)
        # Output goes to the model only when the clause leans on it: less to read, less to obey.
        leans = not phrase.paths() and _LEANS.search(phrase.text)
        step = await turn.services.shared(_chooser).choose(
            turn.model,
            phrase,
            {ability.name for ability in usable},
            await self._output() if leans else "",
            task.mistakes,
        )
        workspace = (await self._gate.desk()).workspace
        if isinstance(step, Compose) and workspace.locate(step.path).exists():
            step = Revise(path=step.path)  # Unread, its content would be replaced by invention.
        task.chosen_by_model = True
        if task.output_id:
            task.warning = "The model chose this after seeing a file, output or page, so check it."
        elif isinstance(step, WebSearch | WebRead):
            task.warning = "The model chose this, and it leaves your machine."
        elif isinstance(step, RunCommand):
            task.warning = "The model wrote this command, so check it."
        return with_reading(step)

    async def _ready(self, step: Step) -> Tool | Outcome:
        model = self._turn.model
        match step:
            case Compose():
                self._turn.progress.status(f"Writing {step.path}…")
                request = (await self._phrase(self._task.clause)).spelled_out()
                content = await wording.compose(model, step.path, request)
                return WriteFile(path=step.path, content=content)
            case Revise():
                return await self._revised(step)
            case Explain():
                return await self._explained(step)
            case Keep():
                return await (self._draft(step) if step.what == "draft" else self._kept(step))
            case Recall(what="quoted"):
                return self._quoted()
            case Recall():
                return await self._recalled(step)
        return step

    async def _output(self) -> str:
        run_id = self._task.output_id
        return await self._gate.output_of(self._turn.db, run_id) if run_id else ""

    async def _revised(self, step: Revise) -> Tool:
        def on_part(number: int, count: int) -> None:
            part = f", part {number} of {count}" if count > 1 else ""
            self._turn.progress.status(f"Editing {step.path}{part}…")

        request = (await self._phrase(self._task.clause)).spelled_out()
        text = await self._output()
        return await wording.revise(self._turn.model, step.path, text, request, on_part)

    async def _explained(self, step: Explain) -> Outcome:
        turn = self._turn
        text = await self._output()
        if not text.strip():
            raise PocketdeskError(f"{step.path} is empty.")
        reading = Reading(turn.id, step.path, step.url, "", text)
        answer = await answering.answer(turn, reading, self._task.clause)
        # The file may change, so a later question reads it afresh.
        await turn.remember(answering.IN_HAND, None)
        return answer

    async def _draft(self, step: Keep) -> Tool:
        version = await delivery.addressed(self._turn)
        self._turn.step_aside()
        path, file = step.path, await delivery.as_file(version)
        if path == "." or path.endswith("/"):
            path = f"{path.rstrip('/')}/{file.name}"
        elif version.page.others and not path.lower().endswith(".zip"):
            raise PocketdeskError("That draft is a whole site. Name a folder or a .zip to save it.")
        source = f"version {version.number} of “{excerpt(version.draft.title)}”"
        return SaveDraft(path=path, data=file.data, source=source)

    async def _kept(self, step: Keep) -> Tool:
        is_page = step.path.endswith((".html", ".htm")) and not self._task.done
        if is_page and self._turn.conversation.draft_id:
            return await self._draft(step)
        text = (self._task.answer or await self._output()) if self._task.done else self._turn.that
        if not text:
            raise PocketdeskError("There is no output or answer to save yet.")
        if step.append:
            return EditFile(path=step.path, append=text)
        return WriteFile(path=step.path, content=text)

    def _quoted(self) -> Tool:
        said = self._turn.that or ""
        found = re.findall(r"```.+?```", said, re.DOTALL) or re.findall(r"`[^`]+`", said) or [said]
        call = shell.explicit(found[0]) if len(found) == 1 else None
        if call is None:
            raise PocketdeskError("Which command? Give it to me whole, as in: run ls -la")
        self._task.warning = "I took this from the earlier message, so check it."
        return call

    async def _recalled(self, step: Recall) -> Tool:
        turn, place = self._turn, self._turn.place
        last = await approvals.last_started(turn.db, place.chat_id, place.topic_id, "run_command")
        request = await self._gate.find(turn.db, place, last.id) if last else None
        if request is None or not isinstance(request.call, RunCommand):
            raise PocketdeskError("I haven't run a command here lately.")
        if step.what == "output":
            return ReadOutput(run=request.approval.id, command=request.call.command)
        _, mode = shell.place_asked(self._task.clause)
        return RunCommand(command=request.call.command, mode=mode or request.call.mode)
