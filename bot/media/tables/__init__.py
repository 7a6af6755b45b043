"""Tables. The host does the arithmetic, because a small model cannot.

    file   sheets → layout → table, ledger                   what it holds
    words  marks, values, periods → question → reading       what was said
    both   measuring → selecting → settling → query          what is meant
           figures, output                                   the answer

`answers` runs these once for each way that a `doubt` could go.
"""

from datetime import date
from functools import partial

from bot.core.errors import PocketdeskError
from bot.media.apart import run_apart
from bot.media.tables.answers import LONGEST_QUESTION, Answer, answer, describe, for_a_model
from bot.media.tables.reading import Grip
from bot.media.tables.sheets import SUFFIXES

__all__ = [
    "LONGEST_QUESTION",
    "SUFFIXES",
    "Answer",
    "Grip",
    "answer",
    "ask_table",
    "describe",
    "for_a_model",
]


async def ask_table(name: str, data: bytes, question: str, today: date) -> str:
    """The answer and how it was counted, where nobody can be asked back. Raises if in doubt."""
    found = await run_apart(partial(answer, [(name, data)], question, today), what=name, warm=True)
    if found.kind != "figures":
        options = f" ({' or '.join(found.options)})" if found.options else ""
        raise PocketdeskError(f"{found.text}{options} {found.how}".strip())
    return f"{found.text}\n\n{found.how}".strip()
