from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum


class Route(StrEnum):
    CHAT = "chat"
    CAPABILITIES = "capabilities"
    STATUS = "status"
    NOTE = "note"
    TODO = "todo"
    REMINDER = "reminder"
    DRAFT_NEW = "draft_new"
    DRAFT_MULTI = "draft_multi"
    DRAFT_EDIT = "draft_edit"
    DRAFT_UNDO = "draft_undo"
    DRAFT_SHARE = "draft_share"
    SEARCH = "search"
    ACTION = "action"
    UNSURE = "unsure"


class Layer(StrEnum):
    """The reader that decided a turn."""

    CORRECTION = "correction"
    RULE = "rule"
    CLASSIFIER = "classifier"
    MODEL = "model"
    FALLBACK = "fallback"


class Entrance(StrEnum):
    """What decided a turn when no reader did."""

    COMMAND = "command"
    BUTTON = "button"
    SIGNAL = "signal"
    CLAIM = "skill"
    CHOICE = "choice"


@dataclass(frozen=True)
class Asked:
    """A question that waits for its answer: a request that lacks one field."""

    kind: str
    field: str
    marks: Mapping[str, Sequence[str]]
    until: float
    """How long it stays open once other turns have followed it."""
    never_mind: str
    """What to say if the person backs out."""
    key: str = ""
    just_now: bool = False


@dataclass(frozen=True)
class Context:
    """All that understanding knows beside the text."""

    draft_open: bool
    previous: Route | None
    turns_since_draft: int = 0
    seconds_since_draft: float = 0
    replying_to_draft: bool = False
    corrections: Sequence[tuple[str, Route]] = ()
    today: date = field(default_factory=date.today)
    questions: Sequence[Asked] = ()
    """Newest first."""
    facts: Collection[str] = ()
    """What a rule may need: each remembered key, "just KEY" if the last turn set it, and more."""


@dataclass(frozen=True)
class Decision:
    route: Route
    by: Layer | Entrance
    options: tuple[Route, ...] = ()
    """The likeliest routes, to offer when unsure."""
