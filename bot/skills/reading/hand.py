"""The files that a conversation has in hand."""

from collections.abc import Iterable, Sequence

from bot.skills.turn import Turn
from storage import readings
from storage.readings import Reading

IN_HAND = "reading"


async def take(turn: Turn, files: Sequence[Reading]) -> None:
    """Add what has just been sent to the conversation's last few files."""
    place, now = turn.place, turn.now.timestamp()
    for file in files:
        await readings.keep(turn.db, place.chat_id, file, place.topic_id, now)
    await turn_to(turn, files)


async def turn_to(turn: Turn, files: Sequence[Reading]) -> str:
    """Make these what follow-up questions are about. Returns the `ref` for a reply about them."""
    ids = [file.id for file in files]
    if (await readings.get(turn.db, turn.place.chat_id, ids[-1])) is None:
        await readings.keep(turn.db, turn.place.chat_id, files[-1])
    await turn.remember(IN_HAND, {"id": ids[-1], "with": ids[:-1], "at": turn.now.timestamp()})
    return f"reading:{','.join(map(str, ids))}"


def last_used(turn: Turn) -> list[int]:
    held = turn.recall(IN_HAND)
    return [*held.get("with", ()), held["id"]] if held else []


def replied_to(turn: Turn) -> list[int]:
    sort, _, ids = (turn.message.quote.ref or "" if turn.message.quote else "").partition(":")
    return list(map(int, ids.split(","))) if sort == "reading" else []


async def load(turn: Turn, ids: Iterable[int]) -> list[Reading]:
    """Those that are still kept."""
    found = [await readings.get(turn.db, turn.place.chat_id, each) for each in ids]
    return [file for file in found if file]
