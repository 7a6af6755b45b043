"""What a task needs of the conversation that it runs in."""

from typing import Protocol

from bot.model.writer import Writer
from bot.tasks.job import Job
from bot.tasks.task import Explain, Keep, Recall, Say, Step
from bot.tools.tool import Result, Tool
from bot.tools.workspace import Workspace


class Host(Protocol):
    model: Writer
    workspace: Workspace

    async def job_in(self, clause: str) -> Job: ...

    async def act(self, call: Tool) -> Result | None:
        """Pass the gate, run the call and show its result. None if its card must wait."""

    async def tell(self, step: Say | Explain) -> None: ...

    async def recall(self, step: Keep | Recall) -> Step: ...

    async def output_of(self, run: int | None) -> str: ...

    async def usable_tools(self) -> set[str]: ...

    async def checkpoint(self) -> None: ...

    def status(self, text: str) -> None: ...
