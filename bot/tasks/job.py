"""The common jobs, as the tagger reads them from one clause."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel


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


class Job(BaseModel):
    """Files and folders are no fields: they are found by their real names."""

    tool: Literal["job"] = "job"
    kind: Kind = Kind.OTHER
    pattern: str = ""
    old: str = ""
    new: str = ""
    message: str = ""
