"""How a message becomes a task."""

import asyncio
import re
from dataclasses import replace
from pathlib import Path

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Status
from bot.skills.actions import rules, shell
from bot.skills.actions.loop import FOCUS, Loop, replayed
from bot.skills.actions.phrase import Focus, clauses, phrase_of
from bot.skills.actions.task import MOST_STEPS, Explain, Task, with_reading
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn
from bot.tools.browsing import WebRead, WebSearch
from bot.tools.tool import Tool
from bot.tools.writing import SaveUpload

LONGEST_REQUEST = 30_000
_THIS_MACHINE = re.compile(r"\b(?:my|this|the) (?:machine|computer|server|disk|ram|cpu)\b", re.I)
_YES = re.compile(r"(?:yes|yep|yeah|ok|okay|sure|approved?|go ahead|do it|run it)\W*", re.I)
_NO = re.compile(r"(?:no|nope|deny|don['’]?t|never ?mind|cancel(?: it| that)?)\W*", re.I)
_DID_IT_WORK = re.compile(r"(?:did (?:it|that) (?:work|succeed|finish)|is it done)\W*", re.I)
_VERDICTS = {Status.DONE: "Yes.", Status.WAITING: "Not yet.", Status.FAILED: "It didn't end well."}
_UNDO = re.compile(r"(?:please )?(?:undo|revert|put it back)(?: (?:it|that|the change))?\W*", re.I)


async def start(turn: Turn, task: Task) -> Outcome:
    if turn.message.forwarded:
        raise NotAllowedError("Forwarded text can't start an action. Ask me in your own words.")
    return await replayed(turn) or await Loop(turn, task).advance()


async def act(turn: Turn) -> Outcome:
    text = turn.text.strip()
    if len(text) > LONGEST_REQUEST:
        raise PocketdeskError(
            f"That is over {LONGEST_REQUEST:,} characters. Send it as a file, and I can save it."
        )
    steps = [text] if shell.explicit(text) else await asyncio.to_thread(clauses, text)
    if not steps:
        return say("What should I do? For example: run ls -la, or read plan.txt")
    if len(steps) > MOST_STEPS:
        raise PocketdeskError(f"That is more than {MOST_STEPS} steps. Ask for it in parts.")
    focus = Focus.model_validate(turn.recall(FOCUS, just_now=True) or {})
    return await start(turn, Task(asker_id=turn.sender.id, clauses=steps, focus=focus))


async def propose(turn: Turn, *calls: Tool) -> Outcome:
    """Take ready-made calls through the gate, in order: card, run, report."""
    return await start(turn, Task(asker_id=turn.sender.id, steps=list(calls)))


async def foresee(turn: Turn, words: str) -> tuple[Task, list[Tool], bool]:
    """A task for `start`, the calls known beforehand, and whether more would follow them."""
    known = await asyncio.to_thread((await gate_of(turn).desk()).workspace.labels)
    said = [words] if shell.explicit(words) else clauses(words)
    calls: list[Tool] = []
    for clause in said:
        for step in rules.steps_for(phrase_of(clause, known, Focus())) or [Explain(path=".")]:
            if not isinstance(step, Tool):
                return Task(asker_id=turn.sender.id, clauses=said), calls, True
            calls.append(step)
    return Task(asker_id=turn.sender.id, steps=list(calls)), calls, False


async def propose_upload(turn: Turn, name: str, data: bytes) -> Outcome:
    """Save `data` in the workspace as `name`, through the gate. Raises unless an owner asks."""
    return await propose(turn, SaveUpload(path=name, data=data, source="your file"))


async def propose_web(turn: Turn, query_or_url: str, is_url: bool) -> Outcome:
    """Search or read a page through the gate, for when an owner has set that tool to ask."""
    steps = with_reading(WebRead(url=query_or_url) if is_url else WebSearch(query=query_or_url))
    return await start(turn, Task(asker_id=turn.sender.id, clause=turn.text, steps=steps))


async def follow_up(turn: Turn) -> Outcome | None:
    """Words never approve."""
    previous = turn.conversation.previous
    if previous is None:
        return None
    text = turn.text.strip()
    if previous.summary and _DID_IT_WORK.fullmatch(text):
        verdict = _VERDICTS.get(previous.status, "No.")
        answer = say(f"{verdict} I {previous.summary}.", status=previous.status)
        return replace(answer, summary=previous.summary, undo=previous.undo)
    if not previous.undo:
        return None
    is_card = previous.undo.startswith("deny:")
    if is_card and _YES.fullmatch(text):
        reminder = say("Tap Approve on the card. Nothing runs on words alone.")
        return replace(reminder, status=Status.WAITING, undo=previous.undo)
    if _UNDO.fullmatch(text) or (is_card and _NO.fullmatch(text)):
        return await turn.press(previous.undo)
    return None


async def overlooked(turn: Turn) -> Outcome | None:
    text = turn.text.strip()
    is_ours = await asyncio.to_thread(_is_about_here, text, turn.services.settings.workspace)
    return await act(turn) if is_ours else None


def _is_about_here(text: str, workspace: Path) -> bool:
    if text.lower().startswith("run ") and shell.explicit(text):
        return True
    if _THIS_MACHINE.search(text) and rules.machine_question(text):
        return True
    words = re.findall(r"(?<![\w/.:@-])\w[\w/-]{0,50}(?:\.\w{1,9}){0,2}", text)
    if any("." in word and (workspace / word).is_file() for word in words):
        return True
    folders = [f"{word}/" for word in words if (workspace / word).is_dir()]
    if not (folders or re.search(r"\bdraft\b", text)):
        return False
    return any(rules.steps_for(phrase_of(each, folders, Focus())) for each in clauses(text)[:1])
