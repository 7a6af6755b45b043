"""The last reader: a model that passed the probe fills in one of the likeliest requests."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from functools import cache

from bot.core.reply import excerpt
from bot.core.request import Request
from bot.model.prompt import Prompt, exchanges, system, user
from bot.model.writer import Writer
from bot.routing.forms import SAVED, Saved, book, forms
from bot.routing.reading import CHAT, Words

MOST_OFFERED = 8
_SURE_ENOUGH = 0.5
_SURE_BESIDE_A_VALUE = 0.2  # A time or a measure that parses is evidence too.
_SURELY_THE_SUM = 0.3  # Its signs are the one thing that cannot be checked against the message.


def likeliest(shares: Mapping[str, float]) -> list[str]:
    def share(kind: str) -> float:
        return sum(shares.get(each, 0) for each in (kind, *forms()[kind].also))

    return sorted(filter(share, forms()), key=lambda kind: (kind != CHAT, -share(kind)))


async def propose(
    writer: Writer,
    words: Words,
    kinds: Sequence[str],
    saved: Saved,
    most: int | None = None,
) -> Request | None:
    """Of the first `most` kinds that the message could fill. None if a check fails."""
    schemas = await asyncio.to_thread(lambda: {k: forms()[k].schema(words, saved) for k in kinds})
    offered = [kind for kind, schema in schemas.items() if schema][:most]
    asked = "\n".join([words.text, *(f"({SAVED[sort]}: {excerpt(saved[sort])})" for sort in saved)])
    done = await writer.write(
        [*_opening(), user(asked)],
        max_tokens=40 + writer.estimate(words.text),
        temperature=0,
        repeat_penalty=1,
        schema={"anyOf": [schemas[kind] for kind in offered]},
        with_odds=True,
    )
    try:
        given = json.loads(done.text)
        kind = offered[offered.index(given["request"])]
    except (ValueError, KeyError, TypeError):
        return None
    # The odds are the model's own, so a kind that only the schema forced on it has low ones.
    has_a_value = "value" in forms()[kind].fields.values()
    if done.sureness(f'"{kind}') < (_SURE_BESIDE_A_VALUE if has_a_value else _SURE_ENOUGH):
        return None
    if "sum" in given and done.sureness(f'"{given["sum"]}') < _SURELY_THE_SUM:
        return None
    return forms()[kind].read(given, words, saved)


@cache
def _opening() -> Prompt:
    """The same for every message, so that a server that has read it once need not again."""
    lines = (f"{form.kind}({', '.join(form.asked)}): {form.means}" for form in forms().values())
    shown = [(said, json.dumps(form, separators=(",", ":"))) for said, form in book()["examples"]]
    return [system("\n".join([book()["instruction"], *lines])), *exchanges(shown)]
