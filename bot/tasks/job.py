"""The common jobs, as the tagger reads them from one clause."""

from collections.abc import Mapping
from enum import StrEnum

from pydantic import BaseModel

from bot.core.request import Marks
from bot.language.phrasing import unquoted


class Kind(StrEnum):
    """Each value is a kind in the tagger's examples."""

    TEST = "run_tests"
    RUN = "run_program"
    AGAIN = "again"
    WHY = "why_failed"
    FIX = "fix_code"
    CHANGE = "change_text"
    FIND = "find_text"
    ERRORS = "find_errors"
    ASK = "ask_files"
    SHOW = "show_file"
    STATUS = "git_status"
    DIFF = "git_diff"
    LOG = "git_log"
    COMMIT = "git_commit"
    REMARK = "smalltalk"
    OTHER = "action"


FIELDS = ("pattern", "old", "new", "message")
# What other kinds come to, once the words are known to be about the workspace.
_ALSO = {
    "mend": (Kind.FIX, 1.0),
    "failure": (Kind.WHY, 1.0),
    "question": (Kind.ASK, 0.5),
    "edit_page": (Kind.CHANGE, 0.5),
    "reword_item": (Kind.CHANGE, 0.5),
    "search": (Kind.FIND, 0.5),
    "who_changed": (Kind.STATUS, 1.0),
}
_LEAST = 0.05


class Job(BaseModel):
    """Files and folders are no fields: they are found by their real names."""

    kind: Kind = Kind.OTHER
    pattern: str = ""
    old: str = ""
    new: str = ""
    message: str = ""

    @classmethod
    def read(cls, chances: Mapping[str, float], marks: Marks) -> "Job":
        """The likeliest job, given that the clause is about the workspace."""
        odds = {kind: chances.get(kind, 0) for kind in Kind}
        for kind, (job, weight) in _ALSO.items():
            odds[job] += weight * chances.get(kind, 0)
        odds[Kind.OTHER] *= 0.6  # It has the most examples.
        best = max(odds, key=odds.__getitem__)
        fields = {name: unquoted(marks[name][0]) for name in FIELDS if name in marks}
        return cls.model_validate({"kind": best if odds[best] > _LEAST else Kind.OTHER} | fields)
