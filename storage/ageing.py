"""The time by which old data is erased. It follows the wall clock, but not across a jump.

A wrong clock looks just like a long absence, so either is believed once it has lasted a week.
"""

import json
from dataclasses import astuple, dataclass

from storage import preferences
from storage.database import Session

_KEY = "clock"
_LONGEST_STEP = 25 * 3600
_DOUBTED_FOR = 7 * 24 * 3600


@dataclass(frozen=True)
class _Reading:
    shown: float
    believed: float
    doubted_since: float | None = None

    def followed_by(self, now: float) -> "_Reading":
        believed, since = self.believed, self.doubted_since
        if since is not None and now - since >= _DOUBTED_FOR:
            believed, since = self.shown, None  # Not `now`, which may be another jump.
        if now - believed <= _LONGEST_STEP:
            return _Reading(now, now)
        return _Reading(now, believed, now if since is None else min(since, now))


async def _read(db: Session, now: float) -> _Reading:
    if stored := await preferences.get(db, _KEY):
        return _Reading(*json.loads(stored)).followed_by(now)
    last_turn = await db.one("SELECT at FROM journal ORDER BY id DESC LIMIT 1")
    then = last_turn["at"] if last_turn else now
    return _Reading(then, then).followed_by(now)


async def believed(db: Session, now: float) -> float:
    return (await _read(db, now)).believed


async def observe(db: Session, now: float) -> float:
    """Record a reading of the clock, and return the time believed."""
    reading = await _read(db, now)
    await preferences.put(db, _KEY, json.dumps(astuple(reading)))
    return reading.believed
