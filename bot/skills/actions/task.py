"""A task as it is stored between its steps."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from bot.skills.actions.phrase import Focus
from bot.tools.browsing import WebRead
from bot.tools.catalog import Call
from bot.tools.reading import ReadFile
from bot.tools.tool import PathName, Words

MOST_STEPS = 12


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


Intent = Revise | Explain | Compose | Keep | Recall
"""A step that the host has yet to turn into a tool call or an answer."""
Step = Annotated[Call | Intent, Field(discriminator="tool")]
STEP: TypeAdapter[Step] = TypeAdapter(Step)


def with_reading(step: Step) -> list[Step]:
    """The model sees a file or page only after the gate has let it be read."""
    if isinstance(step, WebRead):
        return [step, Explain(path=step.url[:500], url=step.url)]
    return [ReadFile(path=step.path), step] if isinstance(step, Revise | Explain) else [step]


class Mistake(BaseModel):
    answer: str
    fault: str


class Task(BaseModel):
    id: int = 0
    asker_id: int
    clauses: list[str] = []
    """Not begun yet."""
    clause: str = ""
    steps: list[Step] = []
    """What is left of `clause`."""
    chosen_by_model: bool = False
    worded_by_model: bool = False
    """What the latest call writes may be the model's words."""
    warning: str = ""
    """Why this clause's steps get a card whatever their permission."""
    mistakes: list[Mistake] = []
    approval_id: int | None = None
    """The latest call. Only its buttons can take the task further."""
    output_id: int | None = None
    """The latest call that gave any text."""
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
