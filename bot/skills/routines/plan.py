"""What a routine does. It is settled at set-up, so that no later conversation changes it."""

from dataclasses import replace

from pydantic import BaseModel

from bot.core.message import TERMINAL_CHAT, Role, Sender
from bot.core.request import Marks
from bot.core.translation import ENGLISH
from bot.skills.actions import Task
from bot.skills.gated import gate_of
from bot.skills.routines.conditions import Condition
from bot.skills.turn import Turn
from bot.tools.catalog import Call
from bot.tools.gate import Occasion
from bot.tools.sandbox import Mode
from storage import people
from storage.grants import StandingGrant
from storage.reminders import Reminder

ABILITY = "routines"


class Step(BaseModel):
    """One request, as it was read."""

    kind: str
    words: str
    marks: Marks = {}
    language: str = ENGLISH
    """Of the words and marks, which are read again at each run."""
    points_back: bool = False
    task: Task | None = None
    calls: list[Call] = []
    """Those that are known beforehand."""
    goes_on: bool = False
    """The model may choose more after them."""


class Plan(BaseModel):
    author: Sender
    steps: list[Step]
    condition: Condition | None = None
    mode: Mode | None = None
    """Chosen on the card, for its commands."""

    @staticmethod
    def of(routine: Reminder) -> "Plan":
        return Plan.model_validate_json(routine.plan or "")


async def author_of(turn: Turn, routine: Reminder) -> Sender:
    """With the role that they have now, whoever changed the routine last."""
    author, owners = Plan.of(routine).author, turn.services.settings.telegram_allowed_users
    if routine.chat_id == TERMINAL_CHAT:
        return author
    return replace(author, role=Role(await people.role_of(turn.db, author.id, owners) or "member"))


def occasion_of(routine: Reminder, turn_id: int) -> Occasion:
    """A series follows its person to another time zone, so the zone is no part of its terms."""
    schedule = f"{routine.repeat} from {routine.repeats_from}" if routine.repeat else routine.due_at
    return Occasion(routine.id, str(schedule), turn_id, Plan.of(routine).mode)


async def needed_grants(turn: Turn, routine: Reminder) -> list[StandingGrant]:
    """Raises if a call can't be made, as when its file is gone or its tool is off."""
    calls = [call for step in Plan.of(routine).steps for call in step.calls]
    occasion, author = occasion_of(routine, turn.id), await author_of(turn, routine)
    return await gate_of(turn).draft_grants(turn.db, occasion, calls, turn.place, author)
