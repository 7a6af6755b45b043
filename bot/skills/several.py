"""A message with several requests: each is a turn of its own, and one reply reports them."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.message import Part
from bot.core.record import Handling, Record, Status, deed
from bot.core.reply import Button, Reply, Span, excerpt, italic, listed, pieces
from bot.core.request import Request
from bot.core.route import Route
from bot.core.translation import _, pgettext
from bot.language.tongue import tongue
from bot.skills.asking import NeverMind, never_mind
from bot.skills.outcome import Outcome, say
from bot.skills.record.account import took_effect
from bot.skills.skill import Skill
from bot.skills.turn import Turn
from storage import inbox, journal

_HELD = TypeAdapter(list[tuple[Reply, Status, bool]])
"""A reply that waits for the report, how its turn ended, and whether that can be undone."""


class Undo(Request):
    route = None
    erases = True


def not_followed(unread: Sequence[str]) -> str:
    quoted = [_("“{words}”", words=excerpt(words, 120)) for words in unread]
    return _("I didn't follow: {words}.", words=listed(quoted))


def with_remark(outcome: Outcome, words: str) -> Outcome:
    """For stored words that may have been meant as a request of their own."""
    if not (outcome.undo and outcome.replies and outcome.status is Status.DONE):
        return outcome
    *earlier, last = outcome.replies
    remark = _(
        "I didn't follow “{words}” as a request. If it was one, send it by itself.",
        words=excerpt(words),
    )
    text = [*pieces(last.text), "\n\n", italic(remark)]
    return replace(outcome, replies=[*earlier, replace(last, text=text)])


async def split(turn: Turn, requests: Sequence[Request], unread: Sequence[str], by: str) -> Outcome:
    """Quick requests go first, unless they point back at what a slow one makes."""
    if len(requests) > inbox.MOST_PARTS:
        raise PocketdeskError(
            _(
                "That is more than {most} requests, so I did none. Send them in parts.",
                most=inbox.MOST_PARTS,
            )
        )
    quick: list[Request] = []
    later: list[Request] = []
    for request in requests:
        (quick if request.quick and not (later and request.points_back) else later).append(request)
    messages = []
    for number, request in enumerate(quick + later):
        reporter = turn.id + len(quick) if number < len(quick) else None
        depends = number > len(quick) and request.points_back
        part = Part(turn.id, request.kind(), request.marks, by, reporter, depends, tongue())
        messages.append(replace(turn.message, text=request.words, part=part))
    stored = [message.to_json() for message in messages]
    await inbox.add_parts(turn.db, turn.id, turn.place.chat_id, stored, turn.now.timestamp())
    remarks = [Reply(not_followed(unread))] if unread else []
    if quick and remarks:
        await _hold(turn, turn.id, [(remarks.pop(), Status.REFUSED, False)])
    return Outcome(remarks, parts=messages)


async def wait_for_earlier_parts(turn: Turn, part: Part) -> None:
    if turn.id > part.of + inbox.MOST_PARTS:  # a retry, long after
        return
    if running := [other for other in turn.lanes.turns if part.of < other.id < turn.id]:
        await turn.wait_for(running)
    if part.depends and (await turn.record_of(turn.id - 1)).status is not Status.DONE:
        raise PocketdeskError(
            _("I left out “{text}”, as what came before it isn't done.", text=excerpt(turn.text))
        )


async def report(turn: Turn, part: Part, outcome: Outcome) -> Sequence[Reply]:
    """Hold a quick part's replies. The last part sends them all, with questions at the end."""
    held = _HELD.validate_python(turn.recall(f"report {part.of}") or [])
    held += [(reply, outcome.status, bool(outcome.undo)) for reply in outcome.replies]
    if part.reported_by != turn.id:
        await _hold(turn, part.of, held)
        return []
    await turn.remember(f"report {part.of}", None)
    apart = [
        reply for reply, status, _can_undo in held if status in (Status.WAITING, Status.FAILED)
    ]
    told = [each for each in held if each[0] not in apart]
    told.sort(key=lambda each: each[1] is not Status.DONE)
    if len(told) < 2:
        return [*(reply for reply, *_rest in told), *apart]
    undoable = sum(can_undo for *_rest, can_undo in told)
    label = pgettext("button", "Undo all") if undoable > 1 else pgettext("button", "Undo")
    undo = [[Button(label, f"undo:{part.of}")]] if undoable else []
    ref = next((reply.ref for reply, *_rest in reversed(told) if reply.ref), None)
    return [Reply(_together([reply for reply, *_rest in told]), undo, ref=ref), *apart]


async def _hold(turn: Turn, message_id: int, held: list[tuple[Reply, Status, bool]]) -> None:
    await turn.remember(f"report {message_id}", _HELD.dump_python(held, mode="json"))


def _together(replies: Sequence[Reply]) -> list[str | Span]:
    return [piece for reply in replies for piece in ["\n\n", *pieces(reply.text)]][1:]


async def undo_all(turn: Turn) -> Outcome:
    (of,) = turn.numbers(1)
    tapped = turn.message
    entries = await journal.before(
        turn.db,
        turn.place.chat_id,
        turn.place.topic_id,
        of + inbox.MOST_PARTS + 1,
        inbox.MOST_PARTS,
    )
    records = [r for r in map(Record.of, entries) if r.message.part and r.message.part.of == of]
    if not records or records[0].message.sender.id != turn.sender.id:
        raise NotAllowedError(_("Only the person who asked can undo that."))
    lines, took_back = [], False
    for record in records:
        if not (record.message.part and record.message.part.reported_by):
            continue
        undone = await _press(turn, record.undo) if record.undo else None
        if undone and undone.status is Status.DONE:
            took_back = True
            # Translators: a deed is a whole clause, as in “I saved a note”.
            lines.append(_("Taken back: {deed}.", deed=deed(record.summary)))
        elif took_effect(record) and not record.undo:
            lines.append(_("{deed}, and I can't take that back.", deed=deed(record.summary)))
    if not took_back:
        raise NotAllowedError(_("There's nothing left to undo."))
    reply = Reply("\n".join(reversed(lines)), replaces=tapped.message_id if tapped.tap_id else None)
    return Outcome([reply], Handling.ACTION, summary=_("took back what your message changed"))


async def _press(turn: Turn, button: str) -> Outcome | None:
    """Each commits by itself, since one whose thing is gone must not hold up the others."""
    try:
        undone = await turn.press(button)
    except NotAllowedError:
        return None
    await turn.checkpoint()
    return undone


async def undo(turn: Turn, request: Undo) -> Outcome:
    """The word "undo" presses the previous turn's Undo button."""
    previous = turn.conversation.previous
    if previous and previous.message.part and previous.message.part.reported_by:
        return await turn.press(f"undo:{previous.message.part.of}")
    if previous and previous.undo:
        return await turn.press(previous.undo)
    if previous and previous.route is Route.ACTION:
        return say(_("There is no file change to undo just now, and a command can't be undone."))
    return say(_("There's nothing to undo from my last reply."), status=Status.REFUSED)


SKILL = Skill(requests={Undo: undo, NeverMind: never_mind}, buttons={"undo": undo_all})
