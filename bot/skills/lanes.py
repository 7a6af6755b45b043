"""The turns of one conversation that are still running.

Turns start one at a time, in order of arrival. A slow one steps aside into a lane, where it
waits only for earlier turns of the same lane, and the next message starts at once.
"""

from collections import defaultdict
from enum import Enum, auto
from typing import Generic, TypeVar

from bot.core.fair import FairLock

Running = TypeVar("Running")


class Lane(Enum):
    TALK = auto()
    DRAFT = auto()
    ACTION = auto()
    MEDIA = auto()


class WholeChat(Generic[Running]):
    """What the topics of one chat share."""

    def __init__(self) -> None:
        self.turns: list[Running] = []
        self.taken_over_by: Running | None = None


class Lanes(Generic[Running]):
    def __init__(self, chat: WholeChat[Running]) -> None:
        self.chat = chat
        self.turns: list[Running] = []
        self.locks: defaultdict[Lane, FairLock] = defaultdict(FairLock)

    def add(self, turn: Running) -> None:
        self.turns.append(turn)
        self.chat.turns.append(turn)

    def remove(self, turn: Running) -> None:
        self.turns.remove(turn)
        self.chat.turns.remove(turn)

    def busy(self, lane: Lane) -> bool:
        return self.locks[lane].locked
