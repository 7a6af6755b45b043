"""Questions about a table, which the host works out before any model is asked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from bot.core.record import Handling
from bot.core.reply import Reply
from bot.media import tables
from bot.media.apart import run_apart
from bot.media.documents import Document, read_document
from bot.media.tables import Table
from bot.skills.outcome import Outcome
from bot.skills.reading import hand
from bot.skills.turn import Turn
from storage.readings import Reading

T = TypeVar("T")
_SUFFIXES = (".csv", ".tsv")


def is_table(file: Reading) -> bool:
    """One from the web, the workspace or an older database has its text and no `data`."""
    return file.data is not None or (file.url or file.name).lower().endswith(_SUFFIXES)


async def opened(data: bytes, name: str) -> Document | None:
    """What a model may read of a file that has just been sent; None if it is no table."""
    return await read_document(data, name) if name.lower().endswith(_SUFFIXES) else None


async def overview(file: Reading) -> str:
    return await _apart(tables.overview, await _table(file))


async def concerns(turn: Turn, file: Reading) -> bool:
    """Whether the message is a question that this table answers."""
    return await _apart(tables.compute, await _table(file), turn.text) is not None


async def answer(turn: Turn, files: Sequence[Reading], question: str) -> Outcome | None:
    """An empty question asks for a summary. None leaves it to the model, which reads the text."""
    if len(files) > 1:
        return None
    (file,) = files
    table = await _table(file)
    exact = await (
        _apart(tables.compute, table, question) if question else _apart(tables.overview, table)
    )
    if not exact:
        return None
    ref = await hand.turn_to(turn, files)
    await turn.remember_answer(exact, asked=question or f"Summarise {file.name}")
    reply = Reply(f"{exact}\n{file.caveat}".strip(), ref=ref)
    summary = f"worked that out from {file.name}"
    return Outcome([reply], Handling.LOOKUP, tool="documents", summary=summary)


async def _table(file: Reading) -> Table:
    return await _apart(tables.read_table, file.text, file.name)


async def _apart(work: Callable[..., T], *given: object) -> T:
    return await run_apart(partial(work, *given), what="that table", warm=True)
