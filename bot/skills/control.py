"""Stopping, starting afresh and trying again."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.core.errors import NotAllowedError
from bot.core.record import Record, Status
from bot.core.reply import Button, Reply, excerpt
from bot.core.request import Request
from bot.core.route import Entrance
from bot.core.translation import N_, _, ngettext
from bot.skills.outcome import Outcome, say, toast
from bot.skills.skill import Command, Skill, in_words
from bot.skills.turn import STALE_BUTTON, Turn
from storage import conversations, journal

_UNROUTED = (Entrance.COMMAND, Entrance.BUTTON, Entrance.SIGNAL, Entrance.CLAIM, "")
_SURELY_SEEN_SECONDS = 30


class Stop(Request):
    pass


def _running(turn: Turn) -> list[Turn]:
    return [other for other in turn.lanes.turns if other is not turn and not other.message.signal]


def _may_stop(turn: Turn, other: Turn) -> bool:
    return turn.sender.is_owner or other.sender.id == turn.sender.id


async def _stop_all(turns: Sequence[Turn]) -> None:
    await asyncio.gather(*(each.stop() for each in turns))


async def _stopped(turns: Sequence[Turn]) -> Outcome:
    await _stop_all(turns)
    text = ngettext("Stopped.", "Stopped {n} requests.", len(turns))
    return Outcome([Reply(text, silent=True)], summary=_("stopped what was running"))


async def stop(turn: Turn) -> Outcome:
    if own := [other for other in _running(turn) if _may_stop(turn, other)]:
        return await _stopped(own)
    return say(_("Nothing of yours is running.") if _running(turn) else _("Nothing is running."))


async def stop_tapped(turn: Turn) -> Outcome:
    (turn_id,) = turn.numbers(1)
    target = next((other for other in _running(turn) if other.id == turn_id), None)
    if target is None:
        await _tidy_orphan(turn, turn_id)
        return toast(_("That has already ended."))
    if not _may_stop(turn, target):
        return toast(_("Only the person who asked can stop that."))
    return await _stopped([target])


async def _tidy_orphan(turn: Turn, turn_id: int) -> None:
    """A progress message whose id was lost with a dropped connection is known only by this tap.

    Just after a turn's end, the tapped message may already be its answer, with other buttons."""
    ended = await journal.get(turn.db, turn.place.chat_id, turn_id)
    if ended and turn.now.timestamp() - ended.at > _SURELY_SEEN_SECONDS:
        await turn.post(Reply(replaces=turn.message.message_id))


async def start_afresh(turn: Turn) -> Outcome:
    running = _running(turn)
    if not all(_may_stop(turn, other) for other in running):
        raise NotAllowedError(
            _("Someone else's request is still running here. Try again after it.")
        )
    await _stop_all(running)
    await conversations.reset(turn.db, turn.place.chat_id, turn.place.topic_id, turn.id)
    return say(_("Fresh start. Your notes, to-dos, reminders and /drafts are all still there."))


async def _own_record(turn: Turn) -> Record:
    """The turn that a one-use button names."""
    record = await turn.record_of(*turn.numbers(1))
    if record.message.sender.id != turn.sender.id:
        raise NotAllowedError(_("Only the person who asked can do that."))
    await turn.rerun_once(record)
    await turn.checkpoint(Reply(replaces=turn.message.message_id))
    return record


async def retry(turn: Turn) -> Outcome:
    if (await turn.record_of(*turn.numbers(1))).status is not Status.FAILED:
        raise NotAllowedError(STALE_BUTTON)
    record = await _own_record(turn)
    return await turn.handle(record.message, None if record.by in _UNROUTED else record.route)


async def message_edited(turn: Turn) -> Outcome:
    """An edit never acts by itself. Telegram also reports edits that changed no text."""
    entries = await journal.before(turn.db, turn.place.chat_id, turn.place.topic_id, turn.id, 50)
    known = [other.message for other in _running(turn)] + [Record.of(e).message for e in entries]
    versions = [m for m in known if m.message_id == turn.message.message_id and not m.button]
    parts = [m.text in turn.text for m in versions if m.part]
    if not versions or turn.text in [m.text for m in versions] or (parts and all(parts)):
        return Outcome()
    text = _(
        "You changed that to “{text}”. I haven't acted on the new wording.", text=excerpt(turn.text)
    )
    return Outcome([Reply(text, [[Button(_("Send it as new"), f"edited:{turn.id}")]], silent=True)])


async def use_edit(turn: Turn) -> Outcome:
    if (await turn.record_of(*turn.numbers(1))).message.signal != "edited":
        raise NotAllowedError(STALE_BUTTON)
    return await turn.handle(replace((await _own_record(turn)).message, signal=None))


async def unsupported(turn: Turn) -> Outcome:
    text = _(
        "I can't read {kind}. I take text, voice notes, photos and documents.",
        kind=_(turn.argument),
    )
    return say(text, status=Status.REFUSED)


SKILL = Skill(
    commands=[
        Command("new", N_("Start a fresh conversation"), start_afresh),
        Command("stop", N_("Stop what is running"), stop),
    ],
    buttons={"stop": stop_tapped, "retry": retry, "edited": use_edit},
    signals={"edited": message_edited, "unsupported": unsupported},
    requests={Stop: in_words(stop)},
)
