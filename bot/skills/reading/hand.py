"""The files that a conversation has in hand."""

from collections.abc import Iterable, Sequence

from bot.skills.turn import Turn
from storage import readings
from storage.readings import Reading

IN_HAND = "reading"
_TOGETHER = "readings together"
_STILL_FRESH_SECONDS = 15 * 60


async def take(turn: Turn, files: Sequence[Reading]) -> str:
    """Add what has just been sent to the conversation's last few files, and `turn_to` it."""
    place, now = turn.place, turn.now.timestamp()
    for file in files:
        await readings.keep(turn.db, place.chat_id, file, place.topic_id, now)
    return await turn_to(turn, files)


async def turn_to(turn: Turn, files: Sequence[Reading]) -> str:
    """Make these what follow-up questions are about. Returns the `ref` for a reply about them."""
    ids = [file.id for file in files]
    if ids[-1] == turn.id:  # One from the workspace is new, and not among the files sent.
        await readings.keep(turn.db, turn.place.chat_id, files[-1])
    if ids[1:]:
        await turn.remember(_TOGETHER, ids)
    await turn.remember(IN_HAND, {"id": ids[-1], "with": ids[:-1], "at": turn.now.timestamp()})
    return f"reading:{','.join(map(str, ids))}"


def last_used(turn: Turn) -> list[int]:
    held = turn.recall(IN_HAND)
    return [*held.get("with", ()), held["id"]] if held else []


def last_together(turn: Turn, since: int) -> list[int]:
    """The files of the last answer about several, unless it is older than the file `since`."""
    turn_id, ids = turn.conversation.memory.get(_TOGETHER, (0, []))
    return list(ids) if turn_id >= since or since in ids else []


def is_fresh(turn: Turn) -> bool:
    held = turn.recall(IN_HAND)
    return bool(held and turn.now.timestamp() - held["at"] < _STILL_FRESH_SECONDS)


def only_opened(turn: Turn) -> bool:
    """The last turn brought the files in hand, and asked nothing about them."""
    previous = turn.conversation.previous
    return bool(
        previous and not previous.message.text and [previous.turn_id] == last_used(turn)[:1]
    )


def replied_to(turn: Turn) -> list[int]:
    sort, _, ids = (turn.message.quote.ref or "" if turn.message.quote else "").partition(":")
    return list(map(int, ids.split(","))) if sort == "reading" else []


async def load(turn: Turn, ids: Iterable[int]) -> list[Reading]:
    """Those that are still kept."""
    found = [await readings.get(turn.db, turn.place.chat_id, each) for each in ids]
    return [file for file in found if file]
