"""From a clause to its steps: a typed command, a certain sentence, a common job, or the model."""

import asyncio
import re

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.language.phrasing import is_question
from bot.tasks import choosing, looking, rules, shell
from bot.tasks.host import Host
from bot.tasks.job import Job, Kind
from bot.tasks.jobs import Scene
from bot.tasks.phrase import QUOTED, gives_an_order, phrase_of
from bot.tasks.project import Project, folder_named, project_of, projects_in
from bot.tasks.task import Decide, Explain, Focus, Revise, Say, Step, Study, Task, with_reading
from bot.tools.commands import RunCommand
from bot.tools.sandbox import Mode
from bot.tools.tool import Tool
from bot.tools.workspace import Workspace
from bot.tools.writing import EditFile

GOES_ON = re.compile(r"(?i)(?:and|so|also|(?:what|how) about)\b")
CHANGES = re.compile(
    r"(?i)(?:add|append|insert|put|change|set|replace|swap|update|bump|raise|lower"
    r"|make (?:it|that)|increase|decrease|reduce|double|halve|(?:it )?should be|actually(?=,? \d))"
    r"\b(?! (?:up|me|together|check)\b)"
)
_A_WISH = re.compile(
    r"(?i)\b(?:should|must|needs?|wants?|typo|wrong|instead|to|into|re\w+|translate|shorten|tidy|it)\b"
)
_ASKS = re.compile(
    r"(?i)\b(?:wh(?:at|o|en|ere|y|ich)\w*|how|explain|summar\w+|describe|tell|show|list"
    r"|read|find|check|total|sum|count|average|know|gist|tl;?dr|rundown|overview|any\w*)\b"
)
_OF_OUTPUT = re.compile(r"(?i)(?:run|execute) .*\|tell me (?:wh|how|if)[^./]*$")
_EVERYWHERE = re.compile(r"(?i)\b(?:workspace|my files|all (?:my |the )?projects)\b")
_THE_WEB = re.compile(r"(?i)\b(?:the (?:web|internet)(?= for|\W*$)|online\W*$|^google )")
_NEEDS_A_PROJECT = ("git", "npm", "npx", "cargo", "go", "make", "pytest")
_VAGUE = (Kind.OTHER, Kind.ASK, Kind.CHANGE)
_NO_CHANGE = (Kind.ASK, Kind.SHOW, Kind.FIND, Kind.REMARK)
_ONLY_LOOK = (*_NO_CHANGE, Kind.STATUS, Kind.DIFF, Kind.LOG, Kind.ERRORS, Kind.WHY)
# Each sort of order, and the jobs that carry it out.
_ORDERS = {
    "order_to_change": (Kind.CHANGE, Kind.FIX),
    "order_to_commit": (Kind.COMMIT,),
    "order_to_test": (Kind.TEST, Kind.AGAIN, Kind.FIX, Kind.WHY),
    "other_order": (Kind.CHANGE, Kind.FIX),
}
_LEADS_IN = (Kind.REMARK, Kind.OTHER, Kind.ASK, Kind.WHY, Kind.FIX, Kind.CHANGE)


async def begin_clause(host: Host, task: Task) -> None:
    clause, *later = task.clauses
    labels, focus = await asyncio.to_thread(host.workspace.labels), task.focus
    job, named = await host.job_in(clause), folder_named(clause[:300], labels)
    # "The date moved. Change it in the rota" is one request.
    leads_in = job.kind in _LEADS_IN or rules.says("tells_a_story", clause)
    if later and leads_in and not (gives_an_order(clause) or shell.explicit(clause)):
        is_idle = job.kind is Kind.REMARK and not named and len(clause.split()) < 4
        task.clauses[:2] = [later[0] if is_idle else f"{clause}. {later[0]}"]
        await begin_clause(host, task)
        return
    only_names_it = named and not looking.terms(clause) - looking.terms(f"{named[0]} repo project")
    if focus.asked and (only_names_it or (job.kind is Kind.AGAIN and "run" not in clause.lower())):
        before = folder_named(focus.asked, labels)
        clause = f"{before[1] if before else focus.asked} in {named[0]}" if named else focus.asked
        job = await host.job_in(clause)
    if task.done:  # "Fix it and commit"
        clause = re.sub(r"(?i)^commit(?= with| as|\W*$|,? ?[\"“'])", "commit that", clause)
    steps: list[Step] = [Explain(path="the output")]
    if not (task.output_id and job.kind in _VAGUE and _OF_OUTPUT.match(f"{task.clause}|{clause}")):
        planned = await asyncio.to_thread(plan, clause, job, host.workspace, labels, focus)
        steps, task.warning = planned
    if isinstance(steps[0], Decide) and host.model.profile.has_failed_the_probe:
        raise PocketdeskError(
            f"Working out “{excerpt(clause)}” needs a larger model. With this one I can read, "
            "search, run, test, replace words and use git, or run a command that you give me."
        )
    if all(s.is_read if isinstance(s, Tool) else isinstance(s, Explain | Study) for s in steps):
        focus.asked = clause
    task.clause, task.clauses, task.steps, task.worded_by_model = clause, later, steps, False


def plan(
    clause: str, job: Job, workspace: Workspace, labels: list[str], focus: Focus
) -> tuple[list[Step], str]:
    """The steps, and why they need a card if they do. `focus` moves to the clause's project."""
    words, mode = shell.place_asked(clause)
    named = folder_named(words, labels) if len(words) < rules.LONGEST_MATCHED else None
    folder, short = named or ("" if _EVERYWHERE.search(words) else focus.project, words)
    asked_before = focus.asked if rules.says("points_back", words) else ""
    key, focus.setting = focus.setting if focus.asked and not named else "", ""
    key = key if CHANGES.match(words) or rules.says("new_value", words) else ""
    follows_on = bool(focus.asked and focus.file and (GOES_ON.match(clause) or asks_on(clause)))
    focus.asked = ""
    if named and (project := project_of(workspace, folder)):
        focus.project = project
    bare = short.rstrip(".?!")
    is_told = short != words and (words.startswith(bare) or words.endswith(short))
    if typed := (shell.explicit(bare) if is_told else None) or shell.explicit(words):
        here = Project(workspace, folder if is_told else focus.project, labels)
        return [_placed(typed, here, mode, is_told)], ""
    # As it was said; else without its project; else about the file in hand.
    is_vague = job.kind in _VAGUE and not (named or rules.swap_in(words).get("old"))
    tries = [words, short] + [f"{words} in the file"] * is_vague
    for at, each in enumerate(tries):
        found = rules.steps_for(phrase_of(each, labels, focus, folder if named else ""), folder)
        if found := found if at < 2 or isinstance(found, list) else None:
            break
    if isinstance(found, list):
        return _in_mode(_as_narrow_as_asked(found, words, workspace), mode), ""
    if found:
        job = job.model_copy(update=found.model_dump(exclude_defaults=True))
    elif not named and (question := rules.machine_question(words)):
        return [question], ""
    elif _THE_WEB.search(words):
        job = Job()
    else:
        job = _by_its_form(job, short, follows_on, bool(asked_before))
    job = _by_the_project(job, short, Project(workspace, folder, labels), focus, key)
    scene = Scene.of(clause, short, job, Project(workspace, folder, labels), focus, bool(named))
    scene.asked_before = job.pattern or asked_before if job.kind is Kind.CHANGE else asked_before
    if steps := scene.steps():
        steps = _as_narrow_as_asked(steps, words, workspace) + _left_undone(scene)
        return _in_mode(steps, mode), scene.warning
    if not scene.paths and (typed := shell.explicit(short, loosely=True)):
        return [_placed(typed, scene.project, mode, is_told=bool(named))], ""
    here = scene.project
    near = dict.fromkeys([*looking.by_name(here, short), *here.files])
    ours = [here.within(path) for path in scene.paths or phrase_of(words, labels, focus).paths()]
    others = [name for name in map(here.within, near) if name not in ours][: choosing.MOST_FILES]
    return [Decide(project=here.folder, named=ours, files=others, tests=here.tests())], ""


def changes_on(text: str, focus: Focus) -> bool:
    """Whether it changes what was just found: "make it 25", "can we go with 85"."""
    if focus.asked and focus.setting:
        return bool(CHANGES.match(text) or rules.says("new_value", text))
    return bool(CHANGES.match(text) and rules.swap_in(text))


def asks_on(question: str) -> bool:
    """Whether it can only be about what was just read: "and for children?", "when does it end"."""
    goes_on = GOES_ON.match(question) and question.endswith("?")
    return bool(goes_on or rules.says("asks_of_it", question))


def _by_its_form(job: Job, words: str, follows_on: bool, points_back: bool) -> Job:
    """An order to change is never a question, whose answer would pass for the deed."""
    if look := rules.says("git_look", words):
        return Job(kind=Kind(f"git_{look['verb'].lower()}"))
    if job.kind is Kind.COMMIT and not rules.says("asks_to_commit", words):  # never on a guess
        return Job()
    if CHANGES.match(words) and (job.kind in _NO_CHANGE or (points_back and rules.swap_in(words))):
        return job.model_copy(update={"kind": Kind.CHANGE})
    if job.kind is Kind.AGAIN and len(looking.terms(words)) > 3 and not rules.says("again", words):
        return Job()
    if job.kind in _ONLY_LOOK and (order := rules.says("other_order", words)) and not order.start():
        return Job()
    if job.kind in _ONLY_LOOK and rules.says("order_to_change", re.sub(QUOTED, "", words)):
        return job.model_copy(update={"kind": Kind.CHANGE})
    is_statement = not (is_question(words) or _ASKS.search(words) or job.pattern)
    if job.kind in (Kind.ASK, Kind.FIND) and is_statement:
        # A statement with a new figure wants it put in.
        return job.model_copy(update={"kind": Kind.CHANGE}) if re.search(r"\d", words) else job
    is_a_wish = _A_WISH.search(words) or rules.says("order_to_change", words)
    is_a_wish = is_a_wish or (re.search(r"\d", words) if is_statement else None)
    if job.kind is Kind.CHANGE and not (job.new or gives_an_order(words) or is_a_wish):
        return Job(kind=Kind.ASK)
    return Job(kind=Kind.ASK) if follows_on and job.kind in (Kind.OTHER, Kind.REMARK) else job


def _by_the_project(job: Job, words: str, here: Project, focus: Focus, key: str) -> Job:
    """What the words can only mean where there are tests, a failure or such a setting."""
    kind = job.kind
    if kind is Kind.STATUS and rules.says("own_edits", words):
        kind = Kind.DIFF
    elif kind is Kind.ASK and rules.says("asks_to_see", words) and looking.by_name(here, words):
        kind = Kind.SHOW
    elif kind in (*_NO_CHANGE, Kind.STATUS, Kind.OTHER) and rules.says("tests_well", words):
        kind = Kind.TEST if here.tests() else kind
    elif kind in _NO_CHANGE and rules.says("why_it_fails", words) and here.program(words):
        kind = Kind.WHY
    elif kind in (*_VAGUE, Kind.AGAIN, Kind.REMARK) and focus.failure and rules.says("mend", words):
        kind = Kind.FIX
    elif (key and kind in (*_VAGUE, *_NO_CHANGE)) or (
        kind in (Kind.OTHER, Kind.CHANGE) and not job.new
    ):
        figures = {*re.findall(r"(?<![\w.:])\d+(?:\.\d+)?%?(?![\w:])", words)}
        texts = looking.texts(here, words) if figures else {}
        found = looking.setting(texts, words, "0")
        if key and not (found or rules.says("other_thing", words)):
            found = looking.setting(texts, key, "0")
        elif found and not (found.is_sure and found.shared > 1):
            found = None
        if (
            found
            and len(figures := figures - {found.line["value"]}) == 1
            and not _ASKS.search(words)
        ):
            return Job(kind=Kind.CHANGE, new=figures.pop(), pattern=found.line["key"])
        kind = Kind.CHANGE if key and CHANGES.match(words) else kind
    return job.model_copy(update={"kind": kind})


def _as_narrow_as_asked(steps: list[Step], words: str, workspace: Workspace) -> list[Step]:
    """A replacement changes every place, so "only the first" is for the model."""
    edit, cue = steps[0], rules.says("narrows", re.sub(QUOTED, "", words))
    if not (cue and isinstance(edit, EditFile) and edit.replace):
        return steps
    (old, new), text = edit.replace[0], Project(workspace, "", []).text(edit.path)
    is_wide = cue[0] not in old and (cue[0] in new or text.count(old) > 1)
    return with_reading(Revise(path=edit.path)) if is_wide else steps


def _left_undone(scene: Scene) -> list[Step]:
    """An order in the clause that its job does not carry out is named, and the task fails."""
    words = re.sub(QUOTED, "", scene.words)
    found = (rules.says(cue, words) for cue, jobs in _ORDERS.items() if scene.job.kind not in jobs)
    if not (order := next(filter(None, found), None)):
        return []
    left = excerpt(words[order.start("verb") :])
    return [Say(text=f"Not done: “{left}”. Ask me for that by itself.", ok=False)]


def without_place(question: str, path: str) -> str:
    """The question without the words that say where its file is."""
    folder, _, name = path.rpartition("/")
    if folder and (named := folder_named(question, [f"{folder.partition('/')[0]}/.git"])):
        question = named[1]
    stem = re.escape(name.partition(".")[0])
    file = rf"(?:the |my |our )?(?:\S*{re.escape(name)}|(?:{stem} )?(?:csv|\w*sheet|file))\b"
    place = rf"(?i)\b(?:in|from|of|according to|going by|look at|check) {file}"
    return re.sub(place, "", question).strip(" ,:")


def _placed(typed: RunCommand, project: Project, mode: Mode | None, is_told: bool) -> RunCommand:
    """A typed command runs in the project in hand, unless its paths start at the workspace."""
    top, projects = Project(project.workspace, "", project.labels), projects_in(project.labels)
    first, *names = (word.strip("'\"").partition("/")[0] for word in typed.command[:500].split())
    is_lost = project_of(project.workspace, project.folder) is None and not is_told
    if is_lost and len(projects) == 1 and first in _NEEDS_A_PROJECT:
        project = Project(project.workspace, projects[0], project.labels)
    if not is_told and any(top.has(name) and not project.has(name) for name in names):
        project = top
    return project.command(typed.command).model_copy(update={"mode": mode})


def _in_mode(steps: list[Step], mode: Mode | None) -> list[Step]:
    if mode and isinstance(steps[0], RunCommand):
        return [steps[0].model_copy(update={"mode": mode}), *steps[1:]]
    return steps
