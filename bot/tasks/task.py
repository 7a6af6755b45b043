"""A task as it is stored between its steps."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bot.tools.browsing import WebRead
from bot.tools.catalog import Call
from bot.tools.commands import RunCommand
from bot.tools.reading import ReadFile
from bot.tools.tool import PathName, Result, Tool, Words
from bot.tools.writing import EditFile, Undo

MOST_CLAUSES, MOST_STEPS, MOST_SECONDS = 12, 24, 900


class Focus(BaseModel):
    """What the conversation remembers of its work. Folders end in a slash."""

    project: str = ""
    file: str = ""
    folder: str = ""
    latest: list[str] = []
    """What "it" and "them" mean."""
    asked: str = ""
    """The last clause, if it only looked, or lacked its project."""
    setting: str = ""
    """The key that this clause found or changed."""
    table: int = 0
    """The turn that put one of its tables in hand."""
    changed: list[str] = []
    """Since the last commit."""
    message: str = ""
    """For the commit that it asked about."""
    failed: RunCommand | None = None
    """The last command to fail, until it passes."""
    failure: int = 0
    """That run, unless a file has changed since."""

    def turn_to(self, paths: Sequence[str]) -> None:
        self.file = next((path for path in paths if not path.endswith("/")), self.file)
        self.folder = next((path for path in paths if path.endswith("/")), self.folder)
        self.latest = list(paths) or self.latest

    def take_in(self, call: Tool, result: Result, run: int) -> None:
        if result.undo:
            self.changed = sorted({*self.changed, *result.paths, getattr(result.undo, "path", "")})
        if isinstance(call, Undo) and not call.kept:
            self.changed = [path for path in self.changed if path not in (call.path, call.moved)]
        if result.undo or isinstance(call, Undo):
            self.failure, self.message = 0, ""
        if isinstance(call, RunCommand):
            this = call.model_copy(update={"mode": None})
            if not result.ok:
                self.failed, self.failure = this, run
            elif this == self.failed:
                self.failed, self.failure = None, 0
            if result.ok and " commit " in call.command:
                self.changed = []
            if call.command.startswith("git status"):
                self.asked = call.command


class Revise(BaseModel):
    """Edit the text that was just read, as the clause asks."""

    tool: Literal["revise_file"] = "revise_file"
    path: PathName


class Explain(BaseModel):
    """Answer the clause from the text that was just read."""

    tool: Literal["explain_file"] = "explain_file"
    path: PathName
    url: str = ""


class Compose(BaseModel):
    """Write the file that the clause describes."""

    tool: Literal["compose_file"] = "compose_file"
    path: PathName


class Keep(BaseModel):
    """Put something that the conversation already holds in a file."""

    tool: Literal["keep"] = "keep"
    what: Literal["draft", "that"]
    path: str = ""
    append: bool = False


class Recall(BaseModel):
    """Go back to the last command, or to the one in the message just before."""

    tool: Literal["recall"] = "recall"
    what: Literal["output", "command", "quoted"]


class Say(BaseModel):
    tool: Literal["say"] = "say"
    text: str = ""
    by_model: str = ""
    ok: bool = True


class Piece(BaseModel, frozen=True):
    """The lines `[start:end]` of a file."""

    path: str
    start: int
    end: int

    def overlaps(self, other: "Piece") -> bool:
        return self.path == other.path and self.start < other.end and other.start < self.end


class Swap(BaseModel, frozen=True):
    """New text for the line at this index of a file."""

    path: str
    at: int
    new: str


class Study(BaseModel):
    """Answer the clause from this code, now read."""

    tool: Literal["study"] = "study"
    pieces: list[Piece]


class Commit(BaseModel):
    """Choose what to commit, from the status that git has just given."""

    tool: Literal["commit"] = "commit"
    project: str
    words: str
    paths: list[str]
    message: str
    after_a_look: bool
    """ "That" may be what was just shown, and not what the bot changed."""


class Diagnose(BaseModel):
    """Find the code behind a command's failure, to explain or to fix it."""

    tool: Literal["diagnose"] = "diagnose"
    fix: bool
    command: RunCommand
    path: str = ""
    """The file that the request names, or that defines `name`."""
    name: str = ""


class Mend(BaseModel):
    """Put that code, now read, to the model."""

    tool: Literal["mend"] = "mend"
    about: Diagnose
    run: int
    pieces: list[Piece]
    hint: str = ""
    guess: Swap | None = None
    """The host's own fix, which goes before the model's."""
    slips: list[Swap] = []
    """Those that the command just before has tried."""
    may_try: bool = False
    turns: list[tuple[str, str]] = []
    """The model's earlier answers, and what was wrong with each."""


class Verify(BaseModel):
    """Judge a fix by the run that followed it."""

    tool: Literal["verify"] = "verify"
    mend: Mend
    answer: str
    back: list[EditFile]


class Decide(BaseModel):
    """The model picks the next step, having seen what came of its last."""

    tool: Literal["decide"] = "decide"
    project: str
    named: list[str] = []
    files: list[str] = []
    tests: str | None = None
    turns: list[tuple[str, str]] = []
    chosen: str = ""
    has_only_looked: bool = True


_OnCode = Study | Diagnose | Mend | Verify | Commit
Intent = Revise | Explain | Compose | Keep | Recall | Say | Decide | _OnCode
"""A step that has yet to become tool calls or an answer."""
Step = Annotated[Call | Intent, Field(discriminator="tool")]


def with_reading(step: Step) -> list[Step]:
    """The model sees a file or page only after the gate has let it be read."""
    if isinstance(step, WebRead):
        return [step, Explain(path=step.url[:500], url=step.url)]
    return [ReadFile(path=step.path), step] if isinstance(step, Revise | Explain) else [step]


class Task(BaseModel):
    id: int = 0
    asker_id: int
    clauses: list[str] = []
    """Not begun yet."""
    clause: str = ""
    steps: list[Step] = []
    """What is left of `clause`."""
    worded_by_model: bool = False
    """What this clause writes or runs may be the model's words."""
    warning: str = ""
    """Why this clause's steps get a card whatever their permission."""
    approval_id: int | None = None
    """The latest call. Only its buttons can take the task further."""
    output_id: int | None = None
    """The latest call that gave any text."""
    read: dict[str, int] = {}
    """The call that read each file."""
    answer: str = ""
    """What the model made of that text."""
    done: list[Words] = []
    focus: Focus = Focus()
    reads_allowed: bool = False
    paused: bool = False
    """The model failed, and Retry goes on from here."""

    @property
    def has_more(self) -> bool:
        return bool(self.steps or self.clauses)

    @property
    def reads_for_the_model(self) -> bool:
        after = next((step for step in self.steps if not isinstance(step, ReadFile)), None)
        return isinstance(after, Mend | Study | Commit) or any(
            isinstance(step, Revise | Explain) for step in self.steps[:1]
        )
